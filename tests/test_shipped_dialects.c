/* The shipped math, cf, scf, tensor and memref: their syntax, and which of their ops can die. */
#include "support/engine.h"

static const char *const erase_marks =
    "pdl.pattern : benefit(1) { %op = operation \"my.mark\" rewrite %op { erase %op } }";

static void custom_syntax_reads_back(void **state) {
    buffer text = {0};
    assert_true(add_file(&text, "tests/ods/custom.mlir"));
    const char *printed = module_reprinted(*state, buffer_text(&text), 0);
    assert_contains(printed, " = math.exp %arg2 fastmath<fast> : vector<4xf32>\n");
    assert_contains(printed, "cf.cond_br %arg0, ^bb1(%arg1 : i32), ^bb2\n");
    assert_contains(
        module_reprinted(*state, buffer_text(&text), PDLVM_PRINT_GENERIC),
        "\"memref.load\"(%arg0, %arg1, %arg1) : (memref<4x?xf32>, index, index) -> f32");
    buffer_clear(&text);
}

/* Nests `inner` in that many unused regions, and gives how many survive the greedy driver. */
static size_t surviving_regions(fixture *test, const char *inner, size_t depth) {
    buffer text = {0};
    buffer_add(&text, "func.func @f(%%m: memref<f32>, %%f: f32) {\n");
    for (size_t i = 0; i < depth; i++)
        buffer_add(&text, "%%r%zu = \"scf.execute_region\"() ({\n", i);
    buffer_add(&text, "%%sum = arith.addf %%f, %%f : f32\n%s\nscf.yield %%sum : f32\n", inner);
    for (size_t i = depth - 1; i > 0; i--)
        buffer_add(&text, "}) : () -> f32\nscf.yield %%r%zu : f32\n", i);
    buffer_add(&text, "}) : () -> f32\nreturn\n}\n");
    engine run = engine_open(test, erase_marks, buffer_text(&text));
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    size_t count = count_ops_named(run.ir, "scf.execute_region");
    engine_close(&run);
    buffer_clear(&text);
    return count;
}

static void a_region_dies_only_without_effects(void **state) {
    assert_int_equal(surviving_regions(*state, "", 3), 0);
    assert_int_equal(surviving_regions(*state, "memref.store %f, %m[] : memref<f32>", 3), 3);
    assert_int_equal(surviving_regions(*state, "\"my.unknown\"() : () -> ()", 3), 3);
}

static void a_region_dies_once_a_rule_removes_its_last_effect(void **state) {
    assert_int_equal(surviving_regions(*state, "\"my.mark\"() : () -> ()", 3), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(custom_syntax_reads_back),
        FIXTURE_TEST(a_region_dies_only_without_effects),
        FIXTURE_TEST(a_region_dies_once_a_rule_removes_its_last_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
