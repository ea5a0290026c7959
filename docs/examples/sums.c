/* A plugin with two natives, which turn a chain of additions into a balanced tree. */
#include <pdlvm/pdlvm.h>

#include <string.h>

static bool is_sum(const pdlvm_ir *ir, pdlvm_value value) {
    return strcmp(pdlvm_op_name(ir, pdlvm_value_defining_op(ir, value)), "arith.addi") == 0;
}

static pdlvm_value operand_of(const pdlvm_ir *ir, pdlvm_value result, size_t index) {
    return pdlvm_op_operand(ir, pdlvm_value_defining_op(ir, result), index);
}

/* A balanced tree has sums on its right, so it is no chain and the rule comes to an end. */
static bool is_link(const pdlvm_ir *ir, pdlvm_value value) {
    return is_sum(ir, value) && pdlvm_value_has_one_use(ir, value) &&
           !is_sum(ir, operand_of(ir, value, 1));
}

/* Gives a, b, c, d for ((a + b) + c) + d. It holds for four terms or more. */
static pdlvm_status chain_terms(pdlvm_call *call, void *user) {
    (void)user;
    const pdlvm_ir *ir = pdlvm_call_ir(call);
    pdlvm_value sum = pdlvm_call_value(call, 0);
    size_t count = 1;
    for (pdlvm_value link = sum; is_link(ir, link); link = operand_of(ir, link, 0))
        count++;
    if (count < 4)
        return PDLVM_NO_MATCH;

    pdlvm_value *terms = pdlvm_call_scratch(call, count, sizeof *terms);
    if (!terms)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t i = count - 1; i > 0; i--, sum = operand_of(ir, sum, 0))
        terms[i] = operand_of(ir, sum, 1);
    terms[0] = sum;
    return pdlvm_call_set_values(call, 0, terms, count);
}

/* Adds up `count` values of the range argument, from `first` on. */
static pdlvm_status add_halves(pdlvm_call *call, size_t first, size_t count, pdlvm_value *sum) {
    *sum = pdlvm_call_value_at(call, 0, first);
    if (count < 2)
        return PDLVM_OK;
    pdlvm_ir *ir = pdlvm_call_ir(call);
    pdlvm_type type = pdlvm_value_type(ir, *sum);
    pdlvm_value halves[2];
    pdlvm_op_spec spec = {.struct_size = sizeof spec,
                          .name = "arith.addi",
                          .operands = halves,
                          .operand_count = 2,
                          .result_types = &type,
                          .result_count = 1};
    pdlvm_op op = {0};
    pdlvm_status status = add_halves(call, first, count / 2, &halves[0]);
    if (!status)
        status = add_halves(call, first + count / 2, count - count / 2, &halves[1]);
    if (!status)
        status = pdlvm_op_create(ir, pdlvm_call_position(call), &spec, &op);
    *sum = pdlvm_op_result(ir, op, 0);
    return status;
}

static pdlvm_status balanced_sum(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_value sum;
    pdlvm_status status = add_halves(call, 0, pdlvm_call_length(call, 0), &sum);
    return status ? status : pdlvm_call_set_value(call, 0, sum);
}

pdlvm_status pdlvm_plugin_init(pdlvm_context *context) {
    pdlvm_native_options terms = {.struct_size = sizeof terms, .signature = "value -> values"};
    pdlvm_native_options sum = {.struct_size = sizeof sum, .signature = "values -> value"};
    pdlvm_status status =
        pdlvm_register_constraint(context, "chain_terms", chain_terms, NULL, &terms);
    return status ? status
                  : pdlvm_register_rewrite(context, "balanced_sum", balanced_sum, NULL, &sum);
}
