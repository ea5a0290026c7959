/* Printing: what custom syntax cannot express, invalid IR, single ops and failures. */
#include "support/modules.h"

#include <string.h>

static void ops_that_their_formats_cannot_express_are_generic(void **state) {
    static const char *const ops[] = {
        "\"arith.andi\"(%0#0, %0#1) : (i8, i16) -> i8",
        "\"arith.andi\"(%0#0) : (i8) -> i8",
        "\"arith.andi\"(%0#0, %0#0) <{newer}> : (i8, i8) -> i8",
        "\"arith.addi\"(%0#0, %0#0) <{overflowFlags = 1 : i8}> : (i8, i8) -> i8",
        "\"arith.cmpi\"(%0#0, %0#0) <{predicate = 99 : i64}> : (i8, i8) -> i1",
        "\"arith.cmpi\"(%0#0, %0#0) <{predicate = 0 : i64}> : (i8, i8) -> i8",
        "\"arith.constant\"() <{value = 1 : i8}> : () -> i16",
        "\"builtin.unrealized_conversion_cast\"(%0#0) : (i8) -> ()",
        "\"func.call\"() <{callee = \"f\"}> : () -> ()",
        "\"func.call_indirect\"(%0#0, %0#1) : (i8, i16) -> ()",
        "\"func.func\"() <{function_type = i8, sym_name = \"f\"}> ({"
        "\n  }) : () -> ()",
        "\"func.func\"() <{arg_attrs = [{}, {}], function_type = (i8) -> (), sym_name = \"f\"}> ({"
        "\n  }) : () -> ()",
        "\"func.func\"() <{function_type = (i8) -> (), sym_name = \"f\"}> ({"
        "\n  ^bb0(%arg0: i16):\n  }) : () -> ()",
        "\"pdl_interp.func\"() <{function_type = () -> (), sym_name = \"f\"}> ({"
        "\n  }) : () -> ()",
        "\"pdl.type\"() <{constantType = 1 : i8}> : () -> !pdl.type",
        "\"pdl.rewrite\"(%0#0) <{operandSegmentSizes = array<i32: 0, 1>}> ({"
        "\n  }) : (i8) -> ()",
        "\"pdl.operation\"() <{attributeValueNames = [\"a\"], operandSegmentSizes = array<i32: 0, "
        "0, 0>}> : () -> !pdl.operation",
        "\"pdl.operation\"() <{attributeValueNames = [], operandSegmentSizes = array<i32: 0, 0, "
        "0>}> {note} : () -> !pdl.operation"};
    for (size_t i = 0; i < sizeof ops / sizeof *ops; i++) {
        buffer text = {0};
        buffer_add(&text, "%%0:2 = \"my.op\"() : () -> (i8, i16) %s", ops[i]);
        assert_contains(module_reprinted(*state, buffer_text(&text), 0), ops[i]);
        buffer_clear(&text);
    }
}

static void an_entry_block_has_a_label_where_it_needs_one(void **state) {
    const char *text = "module {\n"
                       "  \"my.op\"() ({\n"
                       "  ^bb0:\n"
                       "  }) : () -> ()\n"
                       "  func.func @empty() {\n"
                       "  }\n"
                       "  func.func @loop() {\n"
                       "  ^bb0:  // pred: ^bb0\n"
                       "    \"my.jump\"()[^bb0] : () -> ()\n"
                       "    return\n"
                       "  }\n"
                       "  \"func.func\"() <{function_type = (i8) -> (), sym_name = \"named\"}> ({\n"
                       "  ^bb0(%arg0: i8):  // pred: ^bb0\n"
                       "    \"my.jump\"()[^bb0] : () -> ()\n"
                       "    func.return\n"
                       "  }) : () -> ()\n"
                       "}\n";
    assert_string_equal(module_reprinted(*state, text, 0), text);
}

static const char two_functions[] = "func.func @f() {\n"
                                    "  %a = \"my.a\"() : () -> i8\n"
                                    "  return\n"
                                    "}\n"
                                    "func.func @g(%x: i8) {\n"
                                    "  %b = \"my.b\"(%x) : (i8) -> i8\n"
                                    "  %c = arith.addi %x, %b : i8\n"
                                    "  return\n"
                                    "}\n";

static pdlvm_op op_named(const pdlvm_ir *ir, const char *name) {
    pdlvm_op op = pdlvm_ir_root(ir);
    while (op.id && strcmp(pdlvm_op_name(ir, op), name) != 0)
        op = pdlvm_walk_preorder(ir, pdlvm_ir_root(ir), op);
    return op;
}

static void a_value_out_of_scope_keeps_a_name_of_its_own(void **state) {
    pdlvm_ir *ir = module_from_text(*state, two_functions, 0);
    assert_contains(module_text(*state, ir, 0), "%0 = \"my.a\"()");
    pdlvm_value stray = pdlvm_op_result(ir, op_named(ir, "my.a"), 0);
    assert_ok(*state, pdlvm_op_set_operand(ir, op_named(ir, "my.b"), 0, stray));
    const char *printed = module_text(*state, ir, 0);
    assert_contains(printed, "%2 = \"my.a\"()");
    assert_contains(printed, "%0 = \"my.b\"(%2)");
    pdlvm_ir_destroy(ir);
}

static void one_op_is_numbered_within_its_function(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir = module_from_text(test, two_functions, 0);
    pdlvm_op sum = op_named(ir, "arith.addi");
    assert_ok(test, pdlvm_op_print(ir, sum, NULL, buffer_write, &test->output));
    assert_string_equal(buffer_text(&test->output), "%1 = arith.addi %arg0, %0 : i8\n");
    assert_ok(test, pdlvm_op_erase(ir, sum));
    assert_int_equal(pdlvm_op_print(ir, sum, NULL, buffer_write, &test->output),
                     PDLVM_ERR_ARGUMENT);
    assert_reported(test, "was erased");
    pdlvm_ir_destroy(ir);
}

static pdlvm_status count_lines(const char *data, size_t size, void *count) {
    for (const char *end = data + size; (data = memchr(data, '\n', (size_t)(end - data))); data++)
        ++*(size_t *)count;
    return PDLVM_OK;
}

static void regions_may_nest_deeper_than_the_reader_allows(void **state) {
    enum { DEPTH = 5000 };
    pdlvm_ir *ir = module_from_text(*state, "", 0);
    pdlvm_position position = {.block = pdlvm_ir_body(ir)};
    pdlvm_op_spec spec = {.struct_size = sizeof spec, .name = "my.op", .region_count = 1};
    for (int i = 0; i < DEPTH; i++) {
        pdlvm_op op;
        assert_ok(*state, pdlvm_op_create(ir, position, &spec, &op));
        assert_ok(*state, pdlvm_region_add_block(ir, pdlvm_op_region(ir, op, 0), &position.block));
    }
    size_t lines = 0;
    assert_ok(*state, pdlvm_ir_print(ir, NULL, count_lines, &lines));
    assert_int_equal(lines, 2 + 2 * DEPTH + 1);
    pdlvm_ir_destroy(ir);
}

static pdlvm_status refuse_output(const char *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    return PDLVM_ERR_IO;
}

static void a_failing_writer_and_an_unknown_flag_are_errors(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir = module_from_text(test, two_functions, 0);
    assert_int_equal(pdlvm_ir_print(ir, NULL, refuse_output, NULL), PDLVM_ERR_IO);
    assert_reported(test, "cannot write the output");
    pdlvm_print_options options = {sizeof options, .flags = 1 << 20};
    assert_int_equal(pdlvm_ir_print(ir, &options, buffer_write, &test->output), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "a flag is set");
    pdlvm_ir_destroy(ir);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(ops_that_their_formats_cannot_express_are_generic),
        FIXTURE_TEST(an_entry_block_has_a_label_where_it_needs_one),
        FIXTURE_TEST(a_value_out_of_scope_keeps_a_name_of_its_own),
        FIXTURE_TEST(one_op_is_numbered_within_its_function),
        FIXTURE_TEST(regions_may_nest_deeper_than_the_reader_allows),
        FIXTURE_TEST(a_failing_writer_and_an_unknown_flag_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
