#include "builtins/builtins.h"

#include "builtins/arguments.h"

#include <string.h>

const builtin *const builtin_tables[] = {arithmetic_builtins,
                                         comparison_builtins,
                                         conversion_builtins,
                                         attribute_builtins,
                                         collection_builtins,
                                         string_builtins,
                                         type_builtins,
                                         shape_builtins,
                                         sparse_builtins,
                                         enum_builtins,
                                         math_builtins,
                                         layout_builtins,
                                         affine_builtins,
                                         range_builtins,
                                         ir_builtins,
                                         structure_builtins,
                                         edit_builtins,
                                         type_conversion_builtins,
                                         NULL};

static pdlvm_status invoke(pdlvm_call *call, void *user) {
    const builtin *row = user;
    invocation self = {.call = call,
                       .context = pdlvm_call_context(call),
                       .ir = pdlvm_call_ir(call),
                       .variant = row->variant};
    PROPAGATE(row->function(&self));
    switch (pdlvm_call_result_kind(call, 0)) {
    case PDLVM_KIND_ATTR:
        return self.attr.id ? pdlvm_call_set_attr(call, 0, self.attr) : PDLVM_NO_MATCH;
    case PDLVM_KIND_TYPE:
        return self.type.id ? pdlvm_call_set_type(call, 0, self.type) : PDLVM_NO_MATCH;
    default:
        return PDLVM_OK;
    }
}

static pdlvm_status register_as(pdlvm_context *context, const char *name, const builtin *row) {
    uint64_t flags = (row->role == FAR_CONSTRAINT ? 0 : PDLVM_NATIVE_PARALLEL) |
                     (row->role == OUTER_CONSTRAINT ? PDLVM_NATIVE_READS_OUTER_OPS : 0) |
                     (row->role == LENIENT_CONSTRAINT ? 0 : PDLVM_NATIVE_NO_NULLS);
    pdlvm_native_options options = {sizeof options, row->signature, flags};
    return (row->role == REWRITE ? pdlvm_register_rewrite : pdlvm_register_constraint)(
        context, name, invoke, (void *)row, &options);
}

/* PDLL's operators and literals call these by names of their own, so that a rule file or a host
 * that defines `add` leaves `+` as it is. Images hold the names. */
static const char *operator_for(const char *name) {
    static const char *const operators[][2] = {{"add", "+"},
                                               {"sub", "-"},
                                               {"mul", "*"},
                                               {"div", "/"},
                                               {"rem", "%"},
                                               {"neg", "unary -"},
                                               {"equal", "=="},
                                               {"less", "<"},
                                               {"less_equal", "<="},
                                               {"greater", ">"},
                                               {"greater_equal", ">="},
                                               {"array_attr", "[]"},
                                               {"dictionary_attr", "{}"},
                                               {"set_location", "loc()"},
                                               {"get_attr", "{} entry"},
                                               {"enum_case", "string as case"},
                                               {"or_default", "if absent"}};
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (*operators[i][0] == *name && strcmp(operators[i][0], name) == 0)
            return operators[i][1];
    return NULL;
}

pdlvm_status builtins_register(pdlvm_context *context) {
    for (const builtin *const *table = builtin_tables; *table; table++)
        for (const builtin *row = *table; row->name; row++) {
            const char *symbol = operator_for(row->name);
            PROPAGATE(register_as(context, row->name, row));
            if (symbol)
                PROPAGATE(register_as(context, symbol, row));
        }
    return PDLVM_OK;
}
