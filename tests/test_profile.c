/* pdlvm_profile: what it counts, and whom it blames. Its times are only checked to add up. */
#include "support/engine.h"
#include "support/sweep.h"

#include <string.h>

enum { MOST_COSTS = 128 };

typedef struct {
    pdlvm_cost items[MOST_COSTS];
    size_t count;
} costs;

static pdlvm_status keep(const pdlvm_cost *cost, void *user) {
    costs *self = user;
    self->count = cost->rule ? self->count : 0;
    assert_true(self->count < MOST_COSTS);
    self->items[self->count++] = *cost;
    return PDLVM_OK;
}

static void assert_cost(const costs *all, const char *name, const char *expected) {
    buffer found = {0};
    for (const pdlvm_cost *cost = all->items; cost < all->items + all->count; cost++)
        if (strcmp(cost->name, name) == 0)
            buffer_add(&found, "%d tried, %d succeeded, %d applied, %d failed on line %u",
                       (int)cost->tries, (int)cost->successes, (int)cost->rewrites,
                       (int)cost->failures_there, cost->fails_most_at.line);
    assert_same_text(buffer_text(&found), expected);
    buffer_clear(&found);
}

static const char rules[] =
    "Pattern Zero {\n"
    "  let root = op<t.a> {k = k: Attr};\n"
    "  is_zero(k);\n"
    "  replace root with op<t.b>;\n"
    "}\n"
    "Pattern Loses with benefit(0) => replace op<t.a> {k = 0} with op<t.c>;\n"
    "Pattern Never => erase op<t.none>;\n"
    "Pattern Warns { let r = op<t.b>; rewrite r with { warning(\"w\"); erase r; }; }";

static const char input[] = "\"t.a\"() {k = 0} : () -> ()\n"
                            "\"t.a\"() {k = 1} : () -> ()\n"
                            "\"t.a\"() {k = 2} : () -> ()\n"
                            "\"t.a\"() : () -> ()\n";

static const pdlvm_run_options once = {sizeof once, .driver = PDLVM_SINGLE_WALK};

static void it_counts_tries_and_names_the_test_that_fails_most(void **state) {
    engine run = engine_open_file(*state, text_input("rules.pdll", rules), input);
    costs all = {0};
    SWEEP(*state, pdlvm_profile(run.program, run.ir, &once, keep, &all));
    assert_cost(&all, "Zero", "4 tried, 1 succeeded, 1 applied, 2 failed on line 3");
    assert_cost(&all, "Loses", "1 tried, 1 succeeded, 0 applied, 0 failed on line 0");
    assert_cost(&all, "Never", "0 tried, 0 succeeded, 0 applied, 0 failed on line 0");
    assert_cost(&all, "is_zero", "3 tried, 1 succeeded, 0 applied, 2 failed on line 3");
    assert_int_equal(all.items[all.count - 1].kind, PDLVM_COST_OF_DRIVER);
    assert_true(all.items[0].nanoseconds >= all.items[0].rewrite_nanoseconds);
    assert_int_equal(all.items[2].nanoseconds, 0);
    engine_close(&run);
}

static void it_leaves_the_ir_alone_and_warns_once(void **state) {
    fixture *test = *state;
    engine run = engine_open_file(test, text_input("rules.pdll", rules), input);
    costs all = {0};
    assert_ok(test, pdlvm_profile(run.program, run.ir, NULL, keep, &all));
    assert_cost(&all, "Warns", "1 tried, 1 succeeded, 1 applied, 0 failed on line 0");
    assert_module_is(test, run.ir, input);
    const char *warning = strstr(buffer_text(&test->diagnostics), "warning");
    assert_non_null(warning);
    assert_null(strstr(warning + 1, "warning"));
    engine_close(&run);
}

static void rules_that_share_a_branch_are_told_apart(void **state) {
    enum { RULES = 100 };
    buffer many = {0};
    for (int i = 0; i < RULES; i++)
        buffer_add(&many, "Pattern R%d { let r = op<t.a> {k = k: Attr}; k == %d; erase r; }\n", i,
                   i);
    engine run = engine_open_file(*state, text_input("rules.pdll", many.data), input);
    costs all = {0};
    assert_ok(*state, pdlvm_profile(run.program, run.ir, &once, keep, &all));
    for (size_t rule = 0; rule < RULES; rule++)
        assert_int_equal(all.items[rule].successes, rule < 3);
    engine_close(&run);
    buffer_clear(&many);
}

static void each_phase_is_counted(void **state) {
    engine run = engine_open_file(
        *state,
        text_input("rules.pdll", "Phase first { Pattern A => replace op<t.a> with op<t.b>; }\n"
                                 "Phase second { Pattern B => erase op<t.b>; }"),
        input);
    costs all = {0};
    assert_ok(*state, pdlvm_profile(run.program, run.ir, NULL, keep, &all));
    assert_cost(&all, "A", "4 tried, 4 succeeded, 4 applied, 0 failed on line 0");
    assert_cost(&all, "B", "4 tried, 4 succeeded, 4 applied, 0 failed on line 0");
    engine_close(&run);
}

static void a_run_that_fails_has_no_profile(void **state) {
    fixture *test = *state;
    engine run = engine_open_file(
        test,
        text_input("rules.pdll", "Pattern { let r = op<t.a>; rewrite r with { error(\"no\"); }; }"),
        input);
    costs all = {0};
    assert_int_equal(pdlvm_profile(run.program, run.ir, NULL, keep, &all), PDLVM_ERR_NATIVE);
    assert_reported(test, "in.mlir:4:1: error");
    assert_int_equal(all.count, 0);
    assert_int_equal(pdlvm_profile(run.program, run.ir, NULL, NULL, NULL), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "needs a handler");
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(it_counts_tries_and_names_the_test_that_fails_most),
        FIXTURE_TEST(it_leaves_the_ir_alone_and_warns_once),
        FIXTURE_TEST(rules_that_share_a_branch_are_told_apart),
        FIXTURE_TEST(each_phase_is_counted),
        FIXTURE_TEST(a_run_that_fails_has_no_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
