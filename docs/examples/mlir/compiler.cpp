// A compiler of one pass, which runs the same PDLL rules and C++ natives on either engine.
// Usage: compiler mlir FILE, or compiler pdlvm FILE [RULES]
#include "pdlvm/mlir.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Parser/Parser.h"

#include "rules.h.inc"

// Runs the compiled-in patterns together with those of a file.
static mlir::LogicalResult applyWithFile(mlir::ModuleOp module, mlir::RewritePatternSet patterns,
                                         const char *file) {
    pdlvm::LoadOptions options;
    options.files = {file};
    pdlvm::FrozenPatterns rules(std::move(patterns), options);
    return pdlvm::applyPatternsGreedily(module, rules);
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4)
        return 2;
    mlir::MLIRContext context;
    context.loadDialect<mlir::arith::ArithDialect, mlir::func::FuncDialect, mlir::pdl::PDLDialect,
                        mlir::pdl_interp::PDLInterpDialect>();
    auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[2], &context);
    if (!module)
        return 1;

    mlir::RewritePatternSet patterns(&context);
    populateGeneratedPDLLPatterns(patterns);
    mlir::LogicalResult result = mlir::success();
    if (llvm::StringRef(argv[1]) == "mlir")
        result = mlir::applyPatternsGreedily(*module, std::move(patterns));
    else if (argc == 3)
        result = pdlvm::applyPatternsGreedily(*module, std::move(patterns));
    else
        result = applyWithFile(*module, std::move(patterns), argv[3]);
    if (mlir::failed(result))
        return 1;
    module->print(llvm::outs());
    return 0;
}
