#include "modules.h"

pdlvm_ir *module_from_text(fixture *test, const char *text, uint64_t flags) {
    pdlvm_input input = text_input("in.mlir", text);
    pdlvm_read_options options = {sizeof options, .flags = flags};
    pdlvm_ir *ir;
    assert_ok(test, pdlvm_ir_read(test->context, &input, &options, &ir));
    return ir;
}

static const char *print_into(fixture *test, buffer *to, const pdlvm_ir *ir, uint64_t flags) {
    pdlvm_print_options options = {sizeof options, .flags = flags};
    buffer_clear(to);
    assert_ok(test, pdlvm_ir_print(ir, &options, buffer_write, to));
    return buffer_text(to);
}

const char *module_text(fixture *test, const pdlvm_ir *ir, uint64_t flags) {
    return print_into(test, &test->output, ir, flags);
}

const char *module_reprinted(fixture *test, const char *text, uint64_t flags) {
    pdlvm_ir *first = module_from_text(test, text, PDLVM_READ_UNVERIFIED);
    const char *printed = module_text(test, first, flags);
    pdlvm_ir *second = module_from_text(test, printed, PDLVM_READ_UNVERIFIED);
    buffer before = {0};
    buffer after = {0};
    assert_string_equal(print_into(test, &before, first, flags | PDLVM_PRINT_GENERIC),
                        print_into(test, &after, second, flags | PDLVM_PRINT_GENERIC));
    buffer_clear(&before);
    buffer_clear(&after);
    pdlvm_ir_destroy(first);
    pdlvm_ir_destroy(second);
    return printed;
}

void assert_module_refused(fixture *test, const char *text, pdlvm_status status,
                           const char *message) {
    pdlvm_input input = text_input("in.mlir", text);
    pdlvm_ir *ir;
    pdlvm_status found = pdlvm_ir_read(test->context, &input, NULL, &ir);
    assert_reported(test, message);
    assert_int_equal(found, status);
    assert_null(ir);
}
