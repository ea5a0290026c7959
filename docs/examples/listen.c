/* Follows what the rules do to a function, change by change. */
#include <pdlvm/pdlvm.h>

#include <string.h>

static const char function[] = "func.func @scale(%x: i32) -> i32 {\n"
                               "  %eight = arith.constant 8 : i32\n"
                               "  %product = arith.muli %x, %eight : i32\n"
                               "  return %product : i32\n"
                               "}\n";

static void list_ops(const pdlvm_ir *ir, const char *verb, const pdlvm_op *ops, size_t count) {
    for (size_t i = 0; i < count; i++)
        printf("  %s %s\n", verb, pdlvm_op_name(ir, ops[i]));
}

static pdlvm_status before_change(const pdlvm_change *change, void *user) {
    (void)user;
    puts(change->rule == PDLVM_NO_RULE ? "(unused)"
                                       : pdlvm_program_rule_name(change->program, change->rule));
    list_ops(change->ir, "erases", change->erased, change->erased_count);
    return PDLVM_OK;
}

static pdlvm_status after_change(const pdlvm_change *change, void *user) {
    (void)user;
    list_ops(change->ir, "creates", change->created, change->created_count);
    list_ops(change->ir, "modifies", change->modified, change->modified_count);
    return PDLVM_OK;
}

static pdlvm_status apply_and_listen(pdlvm_vm *vm, pdlvm_ir *ir) {
    pdlvm_run_options options = {.struct_size = sizeof options,
                                 .before_change = before_change,
                                 .after_change = after_change};
    return pdlvm_apply(vm, ir, &options);
}

int main(void) {
    pdlvm_context_options options = {.struct_size = sizeof options,
                                     .on_diagnostic = pdlvm_print_diagnostic,
                                     .diagnostic_user = stderr};
    pdlvm_input rules = {.name = PATTERNS_DIR "/arith.pdll"};
    pdlvm_input input = {.name = "scale.mlir", .text = function, .size = strlen(function)};
    pdlvm_context *context = NULL;
    pdlvm_program *program = NULL;
    pdlvm_vm *vm = NULL;
    pdlvm_ir *ir = NULL;

    bool failed = pdlvm_context_create(&options, &context) ||
                  pdlvm_program_load(context, &rules, 1, NULL, &program) ||
                  pdlvm_vm_create(program, &vm) || pdlvm_ir_read(context, &input, NULL, &ir) ||
                  apply_and_listen(vm, ir);

    pdlvm_ir_destroy(ir);
    pdlvm_vm_destroy(vm);
    pdlvm_program_destroy(program);
    pdlvm_context_destroy(context);
    return failed;
}
