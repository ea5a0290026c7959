#include "engine.h"

#include "diagnostics.h"
#include "natives.h"
#include "session.h"

#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace pdlvm {

static uint64_t traitsOf(RegisteredOperationName name) {
    const std::pair<bool, uint64_t> traits[] = {
        {name.hasTrait<OpTrait::IsCommutative>(), PDLVM_OP_COMMUTATIVE},
        {name.hasTrait<OpTrait::IsTerminator>(), PDLVM_OP_TERMINATOR},
        {name.hasTrait<OpTrait::IsIsolatedFromAbove>(), PDLVM_OP_ISOLATED},
        // Only an op can say which of its regions are graphs, and MLIR's verifier will ask it.
        {name.hasInterface<RegionKindInterface>(), PDLVM_OP_GRAPH_REGION},
        {name.hasTrait<OpTrait::NoTerminator>(), PDLVM_OP_NO_TERMINATOR},
        {name.hasTrait<OpTrait::SymbolTable>(), PDLVM_OP_SYMBOL_TABLE},
        {name.hasTrait<OpTrait::ZeroResults>(), PDLVM_OP_NO_RESULTS},
        {name.hasTrait<OpTrait::OneResult>(), PDLVM_OP_ONE_RESULT},
        {name.hasTrait<OpTrait::OneRegion>(), PDLVM_OP_ONE_REGION},
        {name.hasInterface<MemoryEffectOpInterface>() ||
             name.hasTrait<OpTrait::HasRecursiveMemoryEffects>(),
         PDLVM_OP_ASK_EFFECTS},
        {name.hasTrait<OpTrait::ConstantLike>(), PDLVM_OP_ASK_CONSTANT},
        // An op is inferred before it has regions, which its C++ may take for granted.
        {name.hasInterface<InferTypeOpInterface>() && name.hasTrait<OpTrait::ZeroRegions>(),
         PDLVM_OP_ASK_RESULT_TYPES}};
    uint64_t found = 0;
    for (auto [holds, trait] : traits)
        found |= holds ? trait : 0;
    return found;
}

// A blank op shows the attributes that MLIR fills in, and how many segments it has. Its other
// properties may be in no state to be read.
static Attribute defaultsOf(RegisteredOperationName name) {
    OwningOpRef<Operation *> blank =
        Operation::create(OperationState(UnknownLoc::get(name.getContext()), name));
    return blank.get()->getAttrDictionary();
}

// Defaults matter only for the ops that rules make.
pdlvm_status Engine::defineOp(RegisteredOperationName op) {
    const char *name = op.getIdentifier().data();
    bool wantsDefaults =
        (meetsAnyOp || metOps.contains(name)) && !pdlvm_dialect_defines_op(context, name);
    return pdlvm_dialect_define_op(context, name, traitsOf(op),
                                   terms->toEngine(wantsDefaults ? defaultsOf(op) : Attribute()));
}

pdlvm_status Engine::defineOps() {
    for (RegisteredOperationName op : mlir->getRegisteredOperations())
        if (pdlvm_status status = defineOp(op))
            return status;
    definedCount = mlir->getRegisteredOperations().size();
    return PDLVM_OK;
}

pdlvm_status Engine::meetOp(const char *name) {
    if (name ? !metOps.insert(name).second : std::exchange(meetsAnyOp, true))
        return PDLVM_OK;
    if (loadsDialects && name)
        mlir->getOrLoadDialect(StringRef(name).split('.').first);
    else if (loadsDialects)
        mlir->loadAllAvailableDialects();
    auto op = name ? RegisteredOperationName::lookup(name, mlir) : std::nullopt;
    return op ? defineOp(*op) : PDLVM_OK;
}

bool Engine::openContext(const LoadOptions &options) {
    pdlvm_context_options chosen = {};
    chosen.struct_size = sizeof chosen;
    chosen.on_diagnostic = Reporter::handle;
    if (pdlvm_context_create(&chosen, &context) != PDLVM_OK)
        return false;
    terms = std::make_unique<Terms>(mlir, context);
    static constexpr auto identify = [](uint32_t &id, bool isType, void *user) {
        auto *self = static_cast<Engine *>(user);
        return self->terms->identify(id, isType, self->loadsDialects);
    };
    pdlvm_context_host host = {
        sizeof host,
        [](const void *identity, bool isType, void *self) {
            return static_cast<Engine *>(self)->terms->spell(identity, isType);
        },
        [](pdlvm_type *type, void *self) { return identify(type->id, true, self); },
        [](pdlvm_attr *attribute, void *self) { return identify(attribute->id, false, self); },
        [](const char *name, void *self) { return static_cast<Engine *>(self)->meetOp(name); },
        [](const void *identity, void *) { return Terms::readResource(identity); },
        this};
    return pdlvm_context_set_host(context, &host) == PDLVM_OK &&
           (!options.prepare || options.prepare(context) == PDLVM_OK) &&
           registerNatives(context, natives) == PDLVM_OK;
}

std::string Engine::printModule() {
    std::string text;
    llvm::raw_string_ostream out(text);
    AsmState::LocationMap places;
    if (ModuleOp module = natives.getModule()) {
        AsmState state(module, Terms::exactPrinting().enableDebugInfo(false), &places);
        module->print(out, state);
    }
    moduleLines.resize(StringRef(text).count('\n') + 2);
    for (auto [op, place] : places)
        moduleLines[place.first] = op->getLoc();
    return text;
}

bool Engine::loadProgram(const LoadOptions &options) {
    std::string moduleText = printModule();
    std::vector<pdlvm_input> inputs, preludes;
    if (options.folds)
        inputs.push_back(foldingRule());
    if (!moduleText.empty())
        inputs.push_back(
            {Reporter::kModuleName.data(), moduleText.data(), moduleText.size(), nullptr, 0});
    for (const std::string &file : options.files)
        inputs.push_back({file.c_str(), nullptr, 0, nullptr, 0});
    for (const std::string &file : options.preludes)
        preludes.push_back({file.c_str(), nullptr, 0, nullptr, 0});
    auto folders = llvm::map_to_vector(options.includeDirs,
                                       [](const std::string &each) { return each.c_str(); });
    auto defines = llvm::map_to_vector(options.defines, [](const auto &each) {
        return pdlvm_define{each.first.c_str(), each.second.c_str()};
    });
    pdlvm_load_options chosen{};
    chosen.struct_size = sizeof chosen;
    chosen.include_dirs = folders.data();
    chosen.include_dir_count = folders.size();
    chosen.on_include = options.onInclude;
    chosen.include_user = options.includeUser;
    chosen.preludes = preludes.data();
    chosen.prelude_count = preludes.size();
    chosen.defines = defines.data();
    chosen.define_count = defines.size();
    loadsDialects = options.loadsDialects;
    pdlvm_status status =
        pdlvm_program_load(context, inputs.data(), inputs.size(), &chosen, &program);
    loadsDialects = false;
    return status == PDLVM_OK && defineOps() == PDLVM_OK;
}

Engine::Engine(MLIRContext *mlir) : mlir(mlir) {}

std::shared_ptr<Engine> Engine::load(RewritePatternSet &&patterns, const LoadOptions &options) {
    auto self = std::make_shared<Engine>(patterns.getContext());
    self->natives = std::move(patterns.getPDLPatterns());
    patterns.getPDLPatterns().clear();
    self->hasNatives = options.folds || !self->natives.getConstraintFunctions().empty() ||
                       !self->natives.getRewriteFunctions().empty();
    self->hasCppPatterns = !patterns.getNativePatterns().empty();
    self->cppPatterns = std::move(patterns);
    Reporter reporter(UnknownLoc::get(self->mlir), self->moduleLines);
    if (!self->natives.takeConfigs().empty()) {
        emitError(UnknownLoc::get(self->mlir), "pdlvm takes no pattern with a PDLPatternConfig");
        return nullptr;
    }
    return self->openContext(options) && self->loadProgram(options) ? self : nullptr;
}

Engine::~Engine() {
    idleSessions.clear();
    pdlvm_program_destroy(program);
    pdlvm_context_destroy(context);
}

// Ops of dialects that were loaded since can be defined only while no run is under way.
std::unique_ptr<Session> Engine::takeSession() {
    std::lock_guard lock(mutex);
    if (!busySessions && definedCount != mlir->getRegisteredOperations().size()) {
        idleSessions.clear();
        if (defineOps() != PDLVM_OK)
            return nullptr;
    }
    busySessions++;
    if (idleSessions.empty())
        return std::make_unique<Session>(*this);
    std::unique_ptr<Session> session = std::move(idleSessions.back());
    idleSessions.pop_back();
    return session;
}

void Engine::giveBack(std::unique_ptr<Session> session) {
    std::lock_guard lock(mutex);
    busySessions--;
    idleSessions.push_back(std::move(session));
}

} // namespace pdlvm
