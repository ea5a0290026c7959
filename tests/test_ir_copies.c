/* pdlvm_ir_copy. */
#include "support/engine.h"
#include "support/sweep.h"

#include <string.h>

static const char *const program = "func.func private @g(i32) -> i32\n"
                                   "func.func @f(%x: i32, %c: i1) -> i32 {\n"
                                   "  %0 = \"t.a\"(%x) <{p = 1}> : (i32) -> i32 loc(\"m.py\":3:4)\n"
                                   "  cf.cond_br %c, ^b(%0 : i32), ^b(%x : i32)\n"
                                   "^b(%y: i32):\n"
                                   "  %1 = func.call @g(%y) : (i32) -> i32\n"
                                   "  %2 = arith.addi %1, %0 : i32\n"
                                   "  return %2 : i32\n"
                                   "}";

static engine open_pdll(fixture *test, const char *rules, const char *input) {
    return engine_open_file(test, text_input("rules.pdll", rules), input);
}

static void assert_alike(const pdlvm_ir *one, const pdlvm_ir *other) {
    buffer first = {0}, second = {0};
    add_snapshot(&first, one);
    add_snapshot(&second, other);
    assert_same_text(buffer_text(&first), buffer_text(&second));
    buffer_clear(&first);
    buffer_clear(&second);
}

static void a_copy_is_exact_and_outlives_its_original(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test, "Pattern => replace op<t.a>(x: Value) with x;", program);
    pdlvm_op call = op_named(run.ir, "func.call"), callee, found;
    pdlvm_attr symbol = pdlvm_op_attribute(run.ir, call, "callee");
    assert_ok(test, pdlvm_lookup_symbol(run.ir, call, symbol, &callee));
    pdlvm_ir *copy;
    SWEEP(test, pdlvm_ir_copy(run.ir, &copy));
    assert_alike(run.ir, copy);

    assert_ok(test, pdlvm_apply(run.vm, copy, NULL));
    assert_int_equal(count_ops_named(run.ir, "t.a"), 1);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_alike(run.ir, copy);
    engine_close(&run);

    assert_ok(test, pdlvm_lookup_symbol(copy, call, symbol, &found));
    assert_true(found.id && found.id == callee.id);
    pdlvm_place place = pdlvm_op_place(copy, call);
    assert_int_equal(place.line, 6);
    assert_memory_equal(place.line_text, "  %1 = func.call", strlen("  %1 = func.call"));
    pdlvm_ir_destroy(copy);
}

/* The op's operands take more than one chunk of words, and the ops more than one of nodes. */
static void large_ir_is_copied_whole(void **state) {
    enum { COUNT = 9000 };
    fixture *test = *state;
    buffer input = {0};
    for (int i = 0; i < COUNT; i++)
        buffer_add(&input, "%%%d = \"t.a\"() : () -> i8\n", i);
    for (int i = 0; i < COUNT; i++)
        buffer_add(&input, "%s%%%d", i ? ", " : "\"t.use\"(", i);
    for (int i = 0; i < COUNT; i++)
        buffer_add(&input, i ? ", i8" : ") : (i8");
    buffer_add(&input, ") -> ()");
    engine run = open_pdll(test, "Pattern => replace op<t.a> with op<t.b>;", buffer_text(&input));
    pdlvm_ir *copy;
    assert_ok(test, pdlvm_ir_copy(run.ir, &copy));
    assert_ok(test, pdlvm_apply(run.vm, copy, NULL));
    assert_int_equal(count_ops_named(copy, "t.b"), COUNT);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_alike(run.ir, copy);
    pdlvm_ir_destroy(copy);
    engine_close(&run);
    buffer_clear(&input);
}

static void a_check_of_types_that_is_put_off_goes_with_the_copy(void **state) {
    fixture *test = *state;
    engine run = open_pdll(
        test, "Pattern Widen => replace op<t.a> with op<t.b> -> (type<\"i64\">);", program);
    pdlvm_run_options options = {sizeof options, .flags = PDLVM_RUN_DEFER_TYPE_CHECK};
    assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
    pdlvm_ir *copy;
    SWEEP(test, pdlvm_ir_copy(run.ir, &copy));
    engine_close(&run);
    assert_int_equal(pdlvm_ir_check_types(copy, 0), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "'Widen'");
    pdlvm_ir_destroy(copy);
}

static pdlvm_status copy_the_ir(pdlvm_call *call, void *status) {
    pdlvm_ir *copy;
    *(pdlvm_status *)status = pdlvm_ir_copy(pdlvm_call_ir(call), &copy);
    assert_null(copy);
    return PDLVM_OK;
}

static void running_ir_and_mirrors_are_refused(void **state) {
    fixture *test = *state;
    pdlvm_status status = PDLVM_OK;
    assert_ok(test, pdlvm_register_rewrite(test->context, "Copy", copy_the_ir, &status, NULL));
    engine run = open_pdll(test,
                           "Rewrite Copy();\n"
                           "Pattern { let r = op<t.a>(x: Value);\n"
                           "  rewrite r with { Copy(); replace r with x; }; }",
                           program);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_int_equal(status, PDLVM_ERR_ARGUMENT);
    assert_reported(test, "the IR cannot be copied during a run on it");

    pdlvm_ir *copy;
    assert_ok(test, pdlvm_ir_set_host(run.ir, &(pdlvm_ir_host){.struct_size = sizeof(size_t)}));
    assert_int_equal(pdlvm_ir_copy(run.ir, &copy), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "the mirror of a host's IR cannot be copied");
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_copy_is_exact_and_outlives_its_original),
        FIXTURE_TEST(large_ir_is_copied_whole),
        FIXTURE_TEST(a_check_of_types_that_is_put_off_goes_with_the_copy),
        FIXTURE_TEST(running_ir_and_mirrors_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
