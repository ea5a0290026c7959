/* Built-ins on ranges of any kind. */
#include "builtins/builtins.h"

static pdlvm_status length(pdlvm_call *call, void *user) {
    (void)user;
    return give_count(call, 0, pdlvm_call_length(call, 0));
}

static pdlvm_status element_at(pdlvm_call *call, void *user) {
    (void)user;
    size_t index;
    if (!argument_as_index(call, 1, pdlvm_call_length(call, 0), &index))
        return PDLVM_NO_MATCH;
    switch (pdlvm_call_argument_kind(call, 0)) {
    case PDLVM_KIND_OPS:
        return pdlvm_call_set_op(call, 0, pdlvm_call_op_at(call, 0, index));
    case PDLVM_KIND_VALUES:
        return pdlvm_call_set_value(call, 0, pdlvm_call_value_at(call, 0, index));
    case PDLVM_KIND_TYPES:
        return pdlvm_call_set_type(call, 0, pdlvm_call_type_at(call, 0, index));
    default:
        return pdlvm_call_set_attr(call, 0, pdlvm_call_attr_at(call, 0, index));
    }
}

const builtin range_builtins[] = {
    {"length", "ops|values|types|attrs -> attr", length},
    {"element_at", "ops|values|types|attrs, attr -> op|value|type|attr", element_at},
    {NULL, NULL, NULL},
};
