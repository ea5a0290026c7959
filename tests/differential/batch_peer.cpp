// Runs many pairs of rules and IR through MLIR's greedy driver in one process. Standard input holds
// rules, IR, rules, IR and so on, parted by `// -----`. For each pair it prints the IR as the
// bottom-up driver leaves it, and then as the top-down one does, each followed by that marker.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>

using namespace mlir;

namespace {

constexpr const char *kMarker = "// -----\n";

OwningOpRef<ModuleOp> parse(MLIRContext &context, StringRef text) {
    auto module = parseSourceString<ModuleOp>(text.str(), &context);
    if (!module)
        std::exit(1);
    return module;
}

// These mean what pdlvm's built-ins of the same names do, for the arguments that the rules give.
void registerNatives(PDLPatternModule &rules) {
    rules.registerConstraintFunction(
        "has_one_use", [](PatternRewriter &, Value value) { return success(value.hasOneUse()); });
    rules.registerConstraintFunction(
        "is_integer", [](PatternRewriter &, Type type) { return success(isa<IntegerType>(type)); });
    rules.registerConstraintFunction("is_power_of_two", [](PatternRewriter &, Attribute attr) {
        auto integer = dyn_cast<IntegerAttr>(attr);
        return success(integer && integer.getValue().isPowerOf2());
    });
    rules.registerConstraintFunction(
        "neg", [](PatternRewriter &, PDLResultList &results, ArrayRef<PDLValue> arguments) {
            auto integer = dyn_cast<IntegerAttr>(arguments[0].cast<Attribute>());
            if (integer)
                results.push_back(IntegerAttr::get(integer.getType(), -integer.getValue()));
            return success(bool(integer));
        });
    rules.registerRewriteFunction(
        "type_attr", [](PatternRewriter &, Type type) -> Attribute { return TypeAttr::get(type); });
}

void rewriteAndPrint(ModuleOp module, const FrozenRewritePatternSet &rules, bool topDown) {
    GreedyRewriteConfig config;
    config.enableFolding(false)
        .enableConstantCSE(false)
        .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
        .setUseTopDownTraversal(topDown);
    if (succeeded(applyPatternsGreedily(module, rules, config)))
        module->print(llvm::outs(), OpPrintingFlags().printGenericOpForm().assumeVerified());
    else
        llvm::outs() << "unsettled\n";
    llvm::outs() << kMarker;
    llvm::outs().flush();
}

} // namespace

int main() {
    MLIRContext context(MLIRContext::Threading::DISABLED);
    context.allowUnregisteredDialects();
    context.loadDialect<arith::ArithDialect, func::FuncDialect, pdl::PDLDialect,
                        pdl_interp::PDLInterpDialect>();
    auto input = llvm::MemoryBuffer::getSTDIN();
    if (!input)
        return 1;
    SmallVector<StringRef> pieces;
    (*input)->getBuffer().split(pieces, kMarker);
    for (size_t i = 0; i + 1 < pieces.size(); i += 2) {
        PDLPatternModule patterns(parse(context, pieces[i]));
        registerNatives(patterns);
        FrozenRewritePatternSet rules{RewritePatternSet(std::move(patterns))};
        for (bool topDown : {false, true})
            rewriteAndPrint(*parse(context, pieces[i + 1]), rules, topDown);
    }
}
