// The pass `pdlvm`, and the entry point by which mlir-opt loads it.
#include "rule_files.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <atomic>
#include <dlfcn.h>
#include <mutex>

using namespace mlir;

namespace pdlvm {
namespace {

// A plugin stays loaded, as MLIR's own do.
pdlvm_status loadPlugin(MLIRContext *mlir, pdlvm_context *context, const std::string &file) {
    void *library = dlopen((StringRef(file).contains('/') ? file : "./" + file).c_str(), RTLD_NOW);
    void *start = library ? dlsym(library, "pdlvm_plugin_init") : nullptr;
    pdlvm_status status =
        start ? reinterpret_cast<decltype(&pdlvm_plugin_init)>(start)(context) : PDLVM_ERR_IO;
    if (status != PDLVM_OK)
        emitError(UnknownLoc::get(mlir))
            << "pdlvm: cannot load the plugin '" << file
            << "': " << std::string(start ? pdlvm_status_text(status) : dlerror());
    return status;
}

// The counts of a pass and of its copies on other threads. MLIR's own statistics are compiled out
// of a release build, such as Debian's, so these follow its report when the pass goes.
class Statistics {
  public:
    Statistics() = default;
    Statistics(const Statistics &) = delete;
    Statistics &operator=(const Statistics &) = delete;

    ~Statistics() {
        auto *flag = llvm::cl::getRegisteredOptions().lookup("mlir-pass-statistics");
        if (flag && flag->getNumOccurrences())
            llvm::errs() << "pdlvm\n"
                         << "  (S) " << ops << " ops - Ops that the rules were run on\n"
                         << "  (S) " << rewrites << " rewrites - Rewrites that changed the IR\n"
                         << "  (S) " << deadOps << " dead-ops - Unused ops that were removed\n"
                         << "  (S) " << cleanUps << " clean-ups - Changes that clean-up made\n"
                         << "  (S) " << conversions
                         << " conversions - Ops and blocks whose types were converted\n";
    }

    void add(const Counts &counts) {
        ops += counts.ops;
        rewrites += counts.rewrites;
        deadOps += counts.deadOps;
        cleanUps += counts.cleanUps;
        conversions += counts.conversions;
    }

  private:
    std::atomic<uint64_t> ops = 0, rewrites = 0, deadOps = 0, cleanUps = 0, conversions = 0;
};

class PdlvmPass : public PassWrapper<PdlvmPass, OperationPass<>> {
  public:
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PdlvmPass)

    PdlvmPass() = default;
    PdlvmPass(const PdlvmPass &other)
        : PassWrapper(other), rules(other.rules), cleanUpSteps(other.cleanUpSteps),
          statistics(other.statistics) {}

    StringRef getArgument() const override {
        return "pdlvm";
    }
    StringRef getName() const override {
        return "pdlvm";
    }
    StringRef getDescription() const override {
        return "Apply PDLL, pdl or pdl_interp rules with pdlvm";
    }

    LogicalResult initialize(MLIRContext *context) override {
        if (patterns.empty() && cleanUp.empty())
            return emitError(UnknownLoc::get(context),
                             "pdlvm: the pass needs rules, as in pdlvm{patterns=FILE}");
        statistics = std::make_shared<Statistics>();
        LoadOptions options;
        options.folds = fold;
        RuleFiles files(context, *includeDirs);
        if (failed(readDefines(context, options)) || failed(readCleanUp(context)) ||
            failed(files.fill(options, *patterns, *preludes)))
            return failure();
        options.prepare = [&](pdlvm_context *engine) {
            pdlvm_status status = PDLVM_OK;
            for (const std::string &file : plugins)
                status = status ? status : loadPlugin(context, engine, file);
            return status;
        };
        // Which dialects the rules need shows only as they are read. The pass manager has declared
        // that threads are at work, but starts none until every pass is initialised.
        options.loadsDialects = true;
        context->exitMultiThreadedExecution();
        rules = FrozenPatterns(RewritePatternSet(context), options);
        context->enterMultiThreadedExecution();
        return success(bool(rules));
    }

    void runOnOperation() override {
        std::string traced;
        llvm::raw_string_ostream traceStream(traced);
        Counts counts;
        if (failed(apply(getOperation(), rules,
                         {driver, nullptr, trace ? &traceStream : nullptr, maxRewrites, maxEdits,
                          maxSteps, cleanUpSteps},
                         &counts)))
            signalPassFailure();
        statistics->add(counts);
        if (!counts.hasChanges())
            markAllAnalysesPreserved();
        if (!traced.empty()) {
            static std::mutex oneAtATime;
            std::lock_guard lock(oneAtATime);
            llvm::errs() << traced;
        }
    }

  private:
    LogicalResult readDefines(MLIRContext *context, LoadOptions &options) const {
        for (StringRef each : defines) {
            auto [name, value] = each.split('=');
            if (name.empty() || name == each)
                return emitError(UnknownLoc::get(context))
                       << "pdlvm: define takes a name and an attribute, as in define=width=4, not '"
                       << each << "'";
            options.defines.emplace_back(name, value);
        }
        return success();
    }

    LogicalResult readCleanUp(MLIRContext *context) {
        cleanUpSteps = 0;
        for (const std::string &word : cleanUp) {
            uint64_t step = word == "all" ? uint64_t{PDLVM_CLEAN_UP_ALL}
                                          : pdlvm_clean_up_named(word.data(), word.size());
            if (!step)
                return emitError(UnknownLoc::get(context))
                       << "pdlvm: clean-up takes all, or a list of cse, constants, casts, blocks, "
                          "arguments and symbols, not '"
                       << word << "'";
            cleanUpSteps |= step;
        }
        return success();
    }

    enum Driver {
        Greedy = PDLVM_GREEDY,
        TopDown = PDLVM_GREEDY_TOP_DOWN,
        SingleWalk = PDLVM_SINGLE_WALK
    };

    ListOption<std::string> patterns{*this, "patterns",
                                     llvm::cl::desc("Rule files, libraries or an image")};
    ListOption<std::string> includeDirs{*this, "include-dir",
                                        llvm::cl::desc("More folders for rule files and includes")};
    ListOption<std::string> preludes{
        *this, "prelude", llvm::cl::desc("PDLL that defines what the rules only declare")};
    ListOption<std::string> plugins{*this, "plugin",
                                    llvm::cl::desc("Shared objects with C natives")};
    ListOption<std::string> defines{*this, "define",
                                    llvm::cl::desc("Parameters of the rules, as NAME=ATTRIBUTE")};
    ListOption<std::string> cleanUp{*this, "clean-up",
                                    llvm::cl::desc("Steps of clean-up for the last phase, or all")};
    Option<Driver> driver{
        *this, "driver", llvm::cl::desc("The order of visits"), llvm::cl::init(Greedy),
        llvm::cl::values(clEnumValN(Greedy, "greedy", "Until nothing changes, last op first"),
                         clEnumValN(TopDown, "top-down", "The same, first op first"),
                         clEnumValN(SingleWalk, "single-walk", "Each op once"))};
    Option<bool> fold{*this, "fold", llvm::cl::desc("Try each op's folder before its rules")};
    Option<bool> trace{*this, "trace", llvm::cl::desc("Show each rewrite on standard error")};
    Option<uint64_t> maxRewrites{*this, "max-rewrites", llvm::cl::desc("The budget of rewrites")};
    Option<uint64_t> maxEdits{*this, "max-edits", llvm::cl::desc("The budget of the IR's growth")};
    Option<uint64_t> maxSteps{*this, "max-steps", llvm::cl::desc("The budget of work")};

    FrozenPatterns rules;
    uint64_t cleanUpSteps = 0;
    std::shared_ptr<Statistics> statistics;
};

} // namespace
} // namespace pdlvm

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo mlirGetPassPluginInfo() {
    return {MLIR_PLUGIN_API_VERSION, "pdlvm", PDLVM_VERSION,
            [] { PassRegistration<pdlvm::PdlvmPass>(); }};
}
