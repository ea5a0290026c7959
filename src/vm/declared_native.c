#include "vm/declared_native.h"

#include "dialects/constraints.h"
#include "ir/handle.h"

static term_id subject_of(pdlvm_call *call, pdlvm_kind kind) {
    if (kind == PDLVM_KIND_OP)
        return node_of_op(pdlvm_call_ir(call), pdlvm_call_op(call, 0))->name;
    return kind == PDLVM_KIND_TYPE ? pdlvm_call_type(call, 0).id : pdlvm_call_attr(call, 0).id;
}

static pdlvm_status test_condition(pdlvm_call *call, void *user) {
    const dialect_constraint *constraint = user;
    return condition_holds(pdlvm_call_context(call), constraint->condition,
                           subject_of(call, constraint->subject))
               ? PDLVM_OK
               : PDLVM_NO_MATCH;
}

native declared_native(const pdlvm_context *context, term_id name) {
    static const kind_set kinds[] = {
        [PDLVM_KIND_OP] = KINDS_OP, [PDLVM_KIND_TYPE] = KINDS_TYPE, [PDLVM_KIND_ATTR] = KINDS_ATTR};
    const dialect_constraint *constraint = dialect_constraint_find(context, name);
    if (!constraint || !constraint->condition)
        return (native){.name = name};
    return (native){.name = name,
                    .is_parallel = true,
                    .function = test_condition,
                    .user = (void *)constraint,
                    .arguments.kinds = {&kinds[constraint->subject], 1}};
}
