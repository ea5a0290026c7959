/* The natives that MLIR's own bytecode tests call, as a plugin for the pdlvm command. */
#include "pdlvm/pdlvm.h"

#include <string.h>

static pdlvm_status is_named(pdlvm_call *call, size_t argument, const char *name) {
    const char *actual = pdlvm_op_name(pdlvm_call_ir(call), pdlvm_call_op(call, argument));
    return strcmp(actual, name) == 0 ? PDLVM_OK : PDLVM_NO_MATCH;
}

static pdlvm_status last_is_test_op(pdlvm_call *call, void *user) {
    (void)user;
    return is_named(call, pdlvm_call_argument_count(call) - 1, "test.op");
}

static pdlvm_status both_have_two(pdlvm_call *call, void *user) {
    (void)user;
    return pdlvm_call_length(call, 0) == 2 && pdlvm_call_length(call, 1) == 2 ? PDLVM_OK
                                                                              : PDLVM_NO_MATCH;
}

static pdlvm_status never_holds(pdlvm_call *call, void *user) {
    (void)call, (void)user;
    return PDLVM_NO_MATCH;
}

static pdlvm_status give_f32(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_type f32;
    pdlvm_status status = pdlvm_type_float(pdlvm_call_context(call), PDLVM_F32, &f32);
    return status ? status : pdlvm_call_set_type(call, 0, f32);
}

static pdlvm_status give_copies_of_f32(pdlvm_call *call, void *user) {
    (void)user;
    int64_t count = 0;
    pdlvm_attr_integer_value(pdlvm_call_context(call), pdlvm_call_attr(call, 1), &count);
    pdlvm_type *types = pdlvm_call_scratch(call, (size_t)count, sizeof *types);
    pdlvm_status status = types ? PDLVM_OK : PDLVM_ERR_NO_MEMORY;
    for (int64_t i = 0; !status && i < count; i++)
        status = pdlvm_type_float(pdlvm_call_context(call), PDLVM_F32, &types[i]);
    return status ? status : pdlvm_call_set_types(call, 0, types, (size_t)count);
}

/* Gives their types too, if the rule takes a second result. */
static pdlvm_status give_operands(pdlvm_call *call, void *user) {
    (void)user;
    const pdlvm_ir *ir = pdlvm_call_ir(call);
    pdlvm_op op = pdlvm_call_op(call, 0);
    size_t count = pdlvm_op_operand_count(ir, op);
    pdlvm_value *values = pdlvm_call_scratch(call, count, sizeof *values);
    pdlvm_type *types = pdlvm_call_scratch(call, count, sizeof *types);
    if (!values || !types)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        values[i] = pdlvm_op_operand(ir, op, i);
        types[i] = pdlvm_value_type(ir, values[i]);
    }
    pdlvm_status status = pdlvm_call_set_values(call, 0, values, count);
    return status || pdlvm_call_result_count(call) < 2
               ? status
               : pdlvm_call_set_types(call, 1, types, count);
}

static pdlvm_status give_string(pdlvm_call *call, const char *string) {
    pdlvm_attr attr;
    pdlvm_status status =
        pdlvm_attr_string(pdlvm_call_context(call), string, strlen(string), &attr);
    return status ? status : pdlvm_call_set_attr(call, 0, attr);
}

static pdlvm_status give_test_str(pdlvm_call *call, void *user) {
    (void)user;
    return give_string(call, "test.str");
}

static pdlvm_status give_test_success(pdlvm_call *call, void *user) {
    (void)user;
    return give_string(call, "test.success");
}

static pdlvm_status create_success(pdlvm_call *call, const pdlvm_value *operand,
                                   pdlvm_op *created) {
    pdlvm_op_spec spec = {.struct_size = sizeof spec,
                          .name = "test.success",
                          .operands = operand,
                          .operand_count = operand != NULL};
    pdlvm_status status =
        pdlvm_op_location(pdlvm_call_ir(call), pdlvm_call_op(call, 0), &spec.location);
    return status ? status
                  : pdlvm_op_create(pdlvm_call_ir(call), pdlvm_call_position(call), &spec, created);
}

static pdlvm_status give_new_op(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_op created;
    pdlvm_status status = create_success(call, NULL, &created);
    return status ? status : pdlvm_call_set_op(call, 0, created);
}

static pdlvm_status replace_with_user(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_value operand = pdlvm_call_value(call, 1);
    pdlvm_status status = create_success(call, &operand, NULL);
    return status ? status : pdlvm_op_erase(pdlvm_call_ir(call), pdlvm_call_op(call, 0));
}

typedef enum { CONSTRAINT, CONSTRAINT_ON_SUCCESS_OP, REWRITE } role;

typedef struct {
    const char *name;
    role role;
    pdlvm_native function;
} entry;

static pdlvm_status if_success_op(pdlvm_call *call, void *user) {
    pdlvm_status status = is_named(call, 0, "test.success_op");
    return status ? status : ((const entry *)user)->function(call, NULL);
}

static entry entries[] = {
    {"single_entity_constraint", CONSTRAINT, last_is_test_op},
    {"multi_entity_constraint", CONSTRAINT, last_is_test_op},
    {"multi_entity_var_constraint", CONSTRAINT, both_have_two},
    {"op_multiple_returns_failure", CONSTRAINT, never_holds},
    {"op_constr_return_attr", CONSTRAINT_ON_SUCCESS_OP, give_test_success},
    {"op_constr_return_type", CONSTRAINT_ON_SUCCESS_OP, give_f32},
    {"op_constr_return_type_range", CONSTRAINT_ON_SUCCESS_OP, give_copies_of_f32},
    {"op_constr_return_value_range", CONSTRAINT_ON_SUCCESS_OP, give_operands},
    {"creator", REWRITE, give_new_op},
    {"var_creator", REWRITE, give_operands},
    {"type_creator", REWRITE, give_f32},
    {"str_creator", REWRITE, give_test_str},
    {"rewriter", REWRITE, replace_with_user},
};

pdlvm_status pdlvm_plugin_init(pdlvm_context *context) {
    pdlvm_status status = PDLVM_OK;
    for (entry *each = entries; !status && each < entries + sizeof entries / sizeof *entries;
         each++) {
        pdlvm_native function =
            each->role == CONSTRAINT_ON_SUCCESS_OP ? if_success_op : each->function;
        status = each->role == REWRITE
                     ? pdlvm_register_rewrite(context, each->name, function, each, NULL)
                     : pdlvm_register_constraint(context, each->name, function, each, NULL);
    }
    return status;
}
