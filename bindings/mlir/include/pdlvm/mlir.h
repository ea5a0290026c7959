// Runs pdlvm's rules on MLIR's own IR. docs/guides/mlir.md is the manual.
#ifndef PDLVM_MLIR_H
#define PDLVM_MLIR_H

#include "pdlvm/pdlvm.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace pdlvm {

class Engine;

// Rules beside those of a pattern set, and how to read them.
struct LoadOptions {
    // PDLL, `pdl`, or one image. They may call the natives of the set's PDLPatternModule by name.
    std::vector<std::string> files;
    std::vector<std::string> preludes;
    std::vector<std::string> includeDirs;
    std::vector<std::pair<std::string, std::string>>
        defines; // a parameter, and an attribute's text
    pdlvm_include_handler onInclude = nullptr;
    void *includeUser = nullptr;
    // Is called before the rules are read, to register C natives and load dialect files.
    std::function<pdlvm_status(pdlvm_context *)> prepare;
    // Loads the registered dialects that the rules name. No other thread may be using the context.
    bool loadsDialects = false;
    bool folds = false; // tries each op's folder before its rules
};

// Compiled rules, as mlir::FrozenRewritePatternSet is. Copies are cheap, and threads may share one.
class FrozenPatterns {
  public:
    FrozenPatterns() = default;

    // A failure is reported as a diagnostic, and makes every use of the rules fail.
    FrozenPatterns(mlir::RewritePatternSet &&patterns, const LoadOptions &options = {});

    explicit operator bool() const {
        return engine != nullptr;
    }

    Engine &getEngine() const {
        return *engine;
    }

  private:
    std::shared_ptr<Engine> engine;
};

struct RunOptions {
    pdlvm_driver driver = PDLVM_GREEDY;
    mlir::RewriterBase::Listener *listener = nullptr;
    llvm::raw_ostream *trace = nullptr;
    // As in pdlvm_run_options. Where functions are rewritten one at a time, each has them to
    // itself.
    uint64_t maxRewrites = 0, maxEdits = 0, maxSteps = 0;
    uint64_t cleanUp = 0; // PDLVM_CLEAN_UP_*, for the last phase
};

struct Counts {
    uint64_t ops = 0, rewrites = 0, deadOps = 0, cleanUps = 0, conversions = 0;

    bool hasChanges() const {
        return rewrites || deadOps || cleanUps || conversions;
    }
};

// Applies the PDL rules to the ops within `op`, and adds to `counts`. After a failure the rewrite
// that failed is undone, and those before it remain.
mlir::LogicalResult apply(mlir::Operation *op, const FrozenPatterns &patterns,
                          const RunOptions &options = {}, Counts *counts = nullptr);

// Takes the place of mlir::applyPatternsGreedily. Folding, the set's C++ patterns, the merging of
// constants and the simplification of regions are left to MLIR's driver, which takes turns with the
// rules.
mlir::LogicalResult applyPatternsGreedily(mlir::Operation *op, const FrozenPatterns &patterns,
                                          mlir::GreedyRewriteConfig config = {},
                                          bool *changed = nullptr);

} // namespace pdlvm

#endif
