#include "builtins/builtins.h"

pdlvm_status builtins_register(pdlvm_context *context) {
    const builtin *const tables[] = {integer_builtins, type_builtins,    range_builtins,
                                     ir_builtins,      message_builtins, NULL};
    for (const builtin *const *table = tables; *table; table++)
        for (const builtin *row = *table; row->name; row++) {
            pdlvm_native_options options = {sizeof options, row->signature};
            pdlvm_status status =
                pdlvm_register_constraint(context, row->name, row->function, NULL, &options);
            if (status != PDLVM_OK)
                return status;
        }
    return PDLVM_OK;
}

bool argument_as_index(pdlvm_call *call, size_t argument, size_t count, size_t *index) {
    int64_t value = 0;
    bool is_integer =
        pdlvm_attr_integer_value(pdlvm_call_context(call), pdlvm_call_attr(call, argument), &value);
    *index = (size_t)value;
    return is_integer && (uint64_t)value < count;
}

pdlvm_status give_count(pdlvm_call *call, size_t result, size_t count) {
    pdlvm_context *context = pdlvm_call_context(call);
    pdlvm_type i64;
    pdlvm_attr number = {0};
    pdlvm_status status = pdlvm_type_integer(context, 64, PDLVM_SIGNLESS, &i64);
    status = status ? status : pdlvm_attr_integer(context, i64, (int64_t)count, &number);
    return status ? status : pdlvm_call_set_attr(call, result, number);
}

pdlvm_status give_types(pdlvm_call *call, size_t result, pdlvm_type whole, size_t count,
                        element_reader *element) {
    pdlvm_type *types = pdlvm_call_scratch(call, count, sizeof *types);
    if (!types)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        types[i] = element(pdlvm_call_context(call), whole, i);
    return pdlvm_call_set_types(call, result, types, count);
}
