/* Builds a function that multiplies by 8, and simplifies it with a rule library. */
#include <pdlvm/pdlvm.h>

/* Adds `func.func @scale` with an empty body. PDLVM_OK is 0, so `||` stops at the first failure. */
static bool add_function(pdlvm_ir *ir, pdlvm_type type, pdlvm_block *body) {
    pdlvm_context *context = pdlvm_ir_context(ir);
    pdlvm_named_attr attributes[] = {{.name = "sym_name"}, {.name = "function_type"}};
    pdlvm_op_spec spec = {.struct_size = sizeof spec,
                          .name = "func.func",
                          .attributes = attributes,
                          .attribute_count = 2,
                          .region_count = 1};
    pdlvm_type signature;
    pdlvm_op function;
    return !(pdlvm_attr_parse(context, "\"scale\"", &attributes[0].value) ||
             pdlvm_type_function(context, &type, 1, &type, 1, &signature) ||
             pdlvm_attr_of_type(context, signature, &attributes[1].value) ||
             pdlvm_op_create(ir, (pdlvm_position){.block = pdlvm_ir_body(ir)}, &spec, &function) ||
             pdlvm_region_add_block(ir, pdlvm_op_region(ir, function, 0), body) ||
             pdlvm_block_add_argument(ir, *body, type, NULL));
}

static bool fill_body(pdlvm_ir *ir, pdlvm_type type, pdlvm_block body) {
    pdlvm_position end = {.block = body};
    pdlvm_named_attr eight = {.name = "value"};
    pdlvm_op op;
    pdlvm_op_spec constant = {.struct_size = sizeof constant,
                              .name = "arith.constant",
                              .attributes = &eight,
                              .attribute_count = 1,
                              .result_types = &type,
                              .result_count = 1};
    if (pdlvm_attr_integer(pdlvm_ir_context(ir), type, 8, &eight.value) ||
        pdlvm_op_create(ir, end, &constant, &op))
        return false;

    pdlvm_value factors[] = {pdlvm_block_argument(ir, body, 0), pdlvm_op_result(ir, op, 0)};
    pdlvm_op_spec multiply = {.struct_size = sizeof multiply,
                              .name = "arith.muli",
                              .operands = factors,
                              .operand_count = 2,
                              .result_types = &type,
                              .result_count = 1};
    if (pdlvm_op_create(ir, end, &multiply, &op))
        return false;

    pdlvm_value product = pdlvm_op_result(ir, op, 0);
    pdlvm_op_spec leave = {.struct_size = sizeof leave,
                           .name = "func.return",
                           .operands = &product,
                           .operand_count = 1};
    return !pdlvm_op_create(ir, end, &leave, NULL);
}

int main(void) {
    pdlvm_context_options options = {.struct_size = sizeof options,
                                     .on_diagnostic = pdlvm_print_diagnostic,
                                     .diagnostic_user = stderr};
    pdlvm_input rules = {.name = PATTERNS_DIR "/arith.pdll"};
    pdlvm_context *context = NULL;
    pdlvm_program *program = NULL;
    pdlvm_vm *vm = NULL;
    pdlvm_ir *ir = NULL;
    pdlvm_type i32;
    pdlvm_block body;

    bool failed = pdlvm_context_create(&options, &context) || pdlvm_ir_create(context, &ir) ||
                  pdlvm_type_parse(context, "i32", &i32) || !add_function(ir, i32, &body) ||
                  !fill_body(ir, i32, body) ||
                  pdlvm_program_load(context, &rules, 1, NULL, &program) ||
                  pdlvm_vm_create(program, &vm) || pdlvm_apply(vm, ir, NULL) ||
                  pdlvm_ir_print(ir, NULL, pdlvm_write_to_file, stdout);

    pdlvm_ir_destroy(ir);
    pdlvm_vm_destroy(vm);
    pdlvm_program_destroy(program);
    pdlvm_context_destroy(context);
    return failed;
}
