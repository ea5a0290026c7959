// The public entry points.
#include "session.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace pdlvm {

FrozenPatterns::FrozenPatterns(RewritePatternSet &&patterns, const LoadOptions &options)
    : engine(Engine::load(std::move(patterns), options)) {}

// Whether the op can be rewritten by itself, as a function of a module can.
static bool standsAlone(Operation &op, const pdlvm_program *program) {
    return !op.getNumOperands() && !op.getNumResults() &&
           (!op.getNumRegions() || op.hasTrait<OpTrait::IsIsolatedFromAbove>()) &&
           !wouldOpBeTriviallyDead(&op) &&
           pdlvm_program_stays_within(program, op.getName().getIdentifier().data());
}

// A mirror of one function stays in the cache, where that of a whole module would not.
static LogicalResult applyWithin(Operation *op, Session &session, const pdlvm_program *program,
                                 const RunOptions &options, Reporter &reporter, Counts &counts) {
    Block *body = op->getNumRegions() == 1 && op->getRegion(0).hasOneBlock()
                      ? &op->getRegion(0).front()
                      : nullptr;
    if (!body || (options.cleanUp & PDLVM_CLEAN_UP_SYMBOLS) ||
        !llvm::all_of(*body, [&](Operation &each) { return standsAlone(each, program); }))
        return session.run(op, options, reporter, counts);
    auto parts = llvm::map_to_vector(*body, [](Operation &each) { return &each; });
    if (options.driver == PDLVM_GREEDY)
        std::reverse(parts.begin(), parts.end());
    counts.ops += parts.size();
    for (Operation *part : parts)
        if (part->getNumRegions() &&
            failed(applyWithin(part, session, program, options, reporter, counts)))
            return failure();
    return success();
}

LogicalResult apply(Operation *op, const FrozenPatterns &patterns, const RunOptions &options,
                    Counts *counts) {
    if (!patterns)
        return op->emitError("pdlvm has no rules to apply, as they did not load");
    Engine &engine = patterns.getEngine();
    Reporter reporter(op->getLoc(), engine.moduleLines);
    std::unique_ptr<Session> session = engine.takeSession();
    if (!session)
        return failure();
    Counts unwanted;
    LogicalResult result =
        applyWithin(op, *session, engine.program, options, reporter, counts ? *counts : unwanted);
    engine.giveBack(std::move(session));
    return result;
}

namespace {

// MLIR's driver does not count the merging of constants as a change, but a rule may now match.
struct ErasureWatch : RewriterBase::ForwardingListener {
    using ForwardingListener::ForwardingListener;

    void notifyOperationErased(Operation *op) override {
        hasErased = true;
        ForwardingListener::notifyOperationErased(op);
    }

    bool hasErased = false;
};

} // namespace

// MLIR goes first, since its driver tries an op's folder before any pattern.
LogicalResult applyPatternsGreedily(Operation *op, const FrozenPatterns &patterns,
                                    GreedyRewriteConfig config, bool *changed) {
    if (config.getStrictness() != GreedyRewriteStrictness::AnyOp || config.getScope() ||
        config.getMaxNumRewrites() != GreedyRewriteConfig::kNoLimit)
        return op->emitError("pdlvm's greedy driver takes no scope, strictness or maxNumRewrites");
    if (!patterns)
        return apply(op, patterns);
    RunOptions options;
    options.driver = config.getUseTopDownTraversal() ? PDLVM_GREEDY_TOP_DOWN : PDLVM_GREEDY;
    options.listener = config.getListener();
    const Engine &engine = patterns.getEngine();
    bool needsMlir = engine.hasCppPatterns || config.isFoldingEnabled() ||
                     config.isConstantCSEEnabled() ||
                     config.getRegionSimplificationLevel() != GreedySimplifyRegionLevel::Disabled;
    bool unwanted;
    changed = changed ? changed : &unwanted;
    *changed = false;
    // One iteration of MLIR's follows a chain of rewrites to its end, but here each link of the
    // chain may take a turn.
    uint64_t opCount = 0;
    auto iterations = static_cast<uint64_t>(config.getMaxIterations());
    for (uint64_t turn = 0; turn / (opCount + 1) < iterations; turn++) {
        bool hasMlirChanged = false;
        ErasureWatch watch(options.listener);
        bool hasMlirSettled =
            !needsMlir || succeeded(mlir::applyPatternsGreedily(
                              op, engine.cppPatterns, config.setListener(&watch), &hasMlirChanged));
        *changed |= hasMlirChanged;
        if (turn && !hasMlirChanged && !watch.hasErased)
            return success(hasMlirSettled);
        Counts counts;
        bool isDone = succeeded(apply(op, patterns, options, &counts)) && hasMlirSettled;
        *changed |= counts.hasChanges();
        if (!isDone || !needsMlir || !counts.hasChanges())
            return success(isDone);
        opCount = turn ? opCount : counts.ops;
    }
    return op->emitError("pdlvm's rules and MLIR's driver keep undoing each other's work");
}

} // namespace pdlvm
