#include "session.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace pdlvm {

static thread_local Session *running;

static Session &sessionOf(void *user) {
    return *static_cast<Session *>(user);
}

Session &Session::current() {
    return *running;
}

Location Session::locationOf(pdlvm_op op) const {
    return (mirror.find(op) ? mirror.find(op) : scope)->getLoc();
}

// The engine has no more to say of a list that MLIR refuses, so the error is made here.
pdlvm_status Session::refuse(const pdlvm_edit_list &list, const std::string &reason) {
    bool hasRule = list.rule != PDLVM_NO_RULE;
    std::string message =
        hasRule
            ? std::string("rule '") + pdlvm_program_rule_name(list.program, list.rule) + "' failed"
            : "a change of the driver's failed";
    if (Operation *root = mirror.find(list.root))
        message += " on '" + root->getName().getStringRef().str() + "'";
    message += ": " + reason;
    reporter->report({PDLVM_ERROR, PDLVM_ERR_INVALID_IR, message.c_str(),
                      reporter->placeOf(locationOf(list.root))});
    if (hasRule)
        reporter->report({PDLVM_NOTE, PDLVM_OK, "the rule is here",
                          pdlvm_program_rule_place(list.program, list.rule)});
    return PDLVM_ERR_INVALID_IR;
}

pdlvm_status Session::finishRewrite(const pdlvm_edit_list &list) {
    bool isReplayed = !std::exchange(isBehind, false) && succeeded(mirror.replay(list));
    pdlvm_status status = LLVM_LIKELY(isReplayed) ? PDLVM_OK : refuse(list, mirror.getFailure());
    if (status == PDLVM_OK && engine.hasNatives && mirror.transaction.erasesUsedOp())
        status = refuse(list, "it erases an op that a native has put to use without the rewriter");
    if (status == PDLVM_OK)
        mirror.transaction.commit();
    else
        mirror.transaction.rollBack();
    return status;
}

// The engine has reported why the rewrite failed, but the cause may be an edit that MLIR refused.
void Session::undoRewrite() {
    if (std::exchange(isBehind, false))
        reporter->report({PDLVM_NOTE, PDLVM_OK, mirror.getFailure().c_str(), {}});
    mirror.transaction.rollBack();
}

// A refusal is reported when the rewrite ends, since only then is its rule known.
bool Session::catchUp() {
    auto take = [](const pdlvm_edit_list *list, void *user) -> pdlvm_status {
        Session &self = sessionOf(user);
        self.isBehind = self.isBehind || failed(self.mirror.replay(*list));
        return PDLVM_OK;
    };
    return pdlvm_ir_take_edits(mirror.getIr(), take, this) == PDLVM_OK && !isBehind;
}

Operation *Session::findCurrent(pdlvm_op op) {
    return catchUp() ? mirror.find(op) : nullptr;
}

pdlvm_effects Session::effectsOf(pdlvm_op handle) {
    Operation *op = findCurrent(handle);
    if (!op || !(op->hasTrait<OpTrait::IsTerminator>() ? isMemoryEffectFree(op)
                                                       : wouldOpBeTriviallyDead(op)))
        return PDLVM_HAS_EFFECTS;
    return isMemoryEffectFree(op) ? PDLVM_PURE : PDLVM_REMOVABLE;
}

pdlvm_attr Session::constantOf(pdlvm_op handle) {
    Operation *op = findCurrent(handle);
    Attribute value;
    return op && matchPattern(op, m_Constant(&value)) ? mirror.terms.toEngine(value) : pdlvm_attr{};
}

pdlvm_status Session::infer(const char *name, ArrayRef<pdlvm_value> operands, pdlvm_attr inherent,
                            pdlvm_attr attributes) {
    Mirror::Prototype *prototype =
        catchUp() ? mirror.prototypeOf(name, inherent, attributes) : nullptr;
    if (!prototype)
        return PDLVM_NO_MATCH;
    OperationName op = prototype->name;
    auto all = cast<DictionaryAttr>(prototype->properties);
    auto values =
        llvm::map_to_vector(operands, [&](pdlvm_value each) { return mirror.find(each); });
    SmallVector<uint64_t> storage(llvm::divideCeil(op.getOpPropertyByteSize(), sizeof(uint64_t)));
    OpaqueProperties properties(storage.empty() ? nullptr : storage.data());
    if (properties)
        op.initOpProperties(properties, nullptr);
    auto report = [&] { return emitError(scope->getLoc()) << "'" << op << "': "; };
    SmallVector<Type> types;
    bool isInferred =
        (!properties || succeeded(op.setOpPropertiesFromAttribute(op, properties, all, report))) &&
        succeeded(op.getInterface<InferTypeOpInterface>()->inferReturnTypes(
            engine.mlir, std::nullopt, values, all, properties, {}, types));
    if (properties)
        op.destroyOpProperties(properties);
    inferred = llvm::map_to_vector(types, [&](Type each) { return mirror.terms.toEngine(each); });
    return isInferred ? PDLVM_OK : PDLVM_NO_MATCH;
}

pdlvm_ir_host Session::asHost(pdlvm_op whole) {
    return {sizeof(pdlvm_ir_host),
            [](pdlvm_op op, void *self) { return sessionOf(self).effectsOf(op); },
            [](pdlvm_op op, void *self) { return sessionOf(self).constantOf(op); },
            [](const char *name, const pdlvm_value *operands, size_t operandCount,
               pdlvm_attr properties, pdlvm_attr attributes, const pdlvm_type **types,
               size_t *count, void *user) {
                Session &self = sessionOf(user);
                pdlvm_status status =
                    self.infer(name, {operands, operandCount}, properties, attributes);
                *types = self.inferred.data();
                *count = self.inferred.size();
                return status;
            },
            [](pdlvm_op op, void *self) {
                return sessionOf(self).reporter->placeOf(sessionOf(self).locationOf(op));
            },
            [](pdlvm_op op, void *user) {
                Session &self = sessionOf(user);
                (void)self.catchUp();
                return self.mirror.terms.toEngine(Attribute(self.locationOf(op)));
            },
            [](void *self) { sessionOf(self).undoRewrite(); },
            this,
            scope->getParentOp() ? whole : pdlvm_op{}};
}

LogicalResult Session::run(Operation *op, const RunOptions &options, Reporter &diagnostics,
                           Counts &counts) {
    if (!vm && pdlvm_vm_create(engine.program, &vm) != PDLVM_OK)
        return failure();
    llvm::SaveAndRestore restoreRunning(running, this);
    scope = op;
    reporter = &diagnostics;
    trace = options.trace;
    mirror.transaction.setObserver(options.listener);
    pdlvm_run_options run = {};
    run.struct_size = sizeof run;
    bool looksOut =
        (options.cleanUp & PDLVM_CLEAN_UP_SYMBOLS) ||
        !pdlvm_program_stays_within(engine.program, op->getName().getIdentifier().data());
    run.scope = mirror.open(op, engine.hasNatives, looksOut);
    run.max_rewrites = options.maxRewrites;
    run.max_edits = options.maxEdits;
    run.max_steps = options.maxSteps;
    run.driver = options.driver;
    run.clean_up = options.cleanUp;
    // MLIR's own verifier knows more, and sees the symbols outside the op too.
    run.flags = PDLVM_RUN_DEFER_TYPE_CHECK;
    run.user = this;
    run.on_edits = [](const pdlvm_edit_list *list, void *self) {
        return sessionOf(self).finishRewrite(*list);
    };
    if (trace)
        run.trace = [](const char *data, size_t size, void *self) -> pdlvm_status {
            sessionOf(self).trace->write(data, size);
            return PDLVM_OK;
        };
    pdlvm_ir_host host = asHost(run.scope);
    bool isReady = run.scope.id && pdlvm_ir_set_host(mirror.getIr(), &host) == PDLVM_OK;
    bool isDone = isReady && pdlvm_apply(vm, mirror.getIr(), &run) == PDLVM_OK;
    if (isReady) {
        const pdlvm_report *report = pdlvm_vm_report(vm);
        counts.ops += report->ops;
        counts.rewrites += report->rewrites;
        counts.deadOps += report->dead_ops;
        counts.cleanUps += report->clean_ups;
        counts.conversions += report->conversions;
    }
    mirror.close();
    return success(isDone);
}

} // namespace pdlvm
