/* When the engine allocates. */
#include "engine.h"
#include "table.h"

static void a_warm_match_allocates_nothing(void **state) {
    (void)state;
    static const char *const paths[] = {
        "tests/tables/matcher_opcodes.cases", "tests/tables/foreach.cases",
        "tests/tables/patterns.cases",        "tests/tables/builtins.cases",
        "tests/tables/pdll_matching.cases",   "tests/tables/pdll_regions.cases"};
    size_t checked = 0;
    for (size_t i = 0; i < LENGTH_OF(paths); i++) {
        table read = table_read(paths[i]);
        fixture test;
        assert_int_equal(fixture_open(&test), PDLVM_OK);
        for (const table_case *row = read.cases; row < read.cases + read.count; row++) {
            if (!row->sections[SECTION_MATCHES])
                continue;
            buffer rules = {0};
            add_rules_of(&rules, row);
            engine run = engine_open_file(&test, text_input(rules_name_of(row), rules.data),
                                          row->sections[SECTION_INPUT]);
            assert_ok(&test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
            size_t allocations = test.allocations;
            assert_ok(&test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
            assert_int_equal(test.allocations, allocations);
            checked++;
            engine_close(&run);
            buffer_clear(&rules);
        }
        fixture_close(&test);
        table_free(&read);
    }
    assert_true(checked > 50);
}

static void matching_an_op_with_huge_ranges_allocates_only_at_first(void **state) {
    fixture *test = *state;
    buffer input = {0};
    for (uint32_t op = 0; op < 3; op++) {
        buffer_add(&input, "%%r%u:50000 = \"t.wide\"() : () -> (i1", op);
        for (uint32_t i = 1; i < 50000; i++)
            buffer_add(&input, ", i1");
        buffer_add(&input, ")\n");
    }
    engine run = engine_open(
        test,
        "pdl.pattern : benefit(1) { %ts = types %op = operation -> (%ts : !pdl.range<type>)\n"
        "%t = apply_native_constraint \"tuple_type\"(%ts : !pdl.range<type>) : !pdl.type\n"
        "rewrite %op { erase %op } }",
        input.data);
    assert_ok(test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
    size_t allocations = test->allocations;
    assert_ok(test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
    assert_int_equal(pdlvm_vm_report(run.vm)->matches, 3);
    assert_int_equal(test->allocations, allocations);
    engine_close(&run);
    buffer_clear(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_match_allocates_nothing),
        FIXTURE_TEST(matching_an_op_with_huge_ranges_allocates_only_at_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
