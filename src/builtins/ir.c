/* Built-ins that look at uses and symbols. */
#include "builtins/builtins.h"

static pdlvm_status has_one_use(pdlvm_call *call, void *user) {
    (void)user;
    const pdlvm_ir *ir = pdlvm_call_ir(call);
    bool is_op = pdlvm_call_argument_kind(call, 0) == PDLVM_KIND_OP;
    pdlvm_op op = is_op ? pdlvm_call_op(call, 0) : (pdlvm_op){0};
    size_t uses = 0;
    for (size_t i = is_op ? pdlvm_op_result_count(ir, op) : pdlvm_call_length(call, 0); i--;) {
        pdlvm_value value = is_op ? pdlvm_op_result(ir, op, i) : pdlvm_call_value_at(call, 0, i);
        if (pdlvm_value_has_one_use(ir, value))
            uses++;
        else if (pdlvm_value_first_use(ir, value).user.id)
            return PDLVM_NO_MATCH;
    }
    return holds_if(uses == 1);
}

static pdlvm_status symbol_signature(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_ir *ir = pdlvm_call_ir(call);
    const pdlvm_context *context = pdlvm_call_context(call);
    pdlvm_op function;
    pdlvm_status status =
        pdlvm_lookup_symbol(ir, pdlvm_call_op(call, 0), pdlvm_call_attr(call, 1), &function);
    pdlvm_type type =
        pdlvm_attr_type_value(context, pdlvm_op_attribute(ir, function, "function_type"));
    status = status ? status : holds_if(pdlvm_type_kind_of(context, type) == PDLVM_TYPE_FUNCTION);
    status =
        status ? status
               : give_types(call, 0, type, pdlvm_type_input_count(context, type), pdlvm_type_input);
    return status ? status
                  : give_types(call, 1, type, pdlvm_type_result_count(context, type),
                               pdlvm_type_result);
}

const builtin ir_builtins[] = {
    {"has_one_use", "op|value|values", has_one_use},
    {"symbol_signature", "op, attr -> types, types", symbol_signature},
    {NULL, NULL, NULL},
};
