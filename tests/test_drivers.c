/* What the drivers visit and report. What they make of the IR is in tests/tables/drivers.cases. */
#include "engine.h"

#define NESTED_INPUT                                                                 \
    "\"t.a\"() : () -> ()\n"                                                         \
    "\"t.p\"() ({ \"t.c1\"() : () -> () \"t.c2\"() : () -> () \"t.c3\"() : () -> ()" \
    "}) : () -> ()\n"                                                                \
    "\"t.z\"() : () -> ()"

#define ERASE(name)                                              \
    "pdl.pattern @erase_" name " : benefit(3) { %vs = operands " \
    "%op = operation \"t." name "\"(%vs : !pdl.range<value>) rewrite %op { erase %op } }\n"

#define NOTE_VISITS                                                                 \
    "pdl.pattern : benefit(1) { %op = operation apply_native_constraint \"visit\"(" \
    "%op : !pdl.operation) rewrite %op { erase %op } }\n"

static pdlvm_status visit(pdlvm_call *call, void *names) {
    buffer_add(names, "%s ", pdlvm_op_name(pdlvm_call_ir(call), pdlvm_call_op(call, 0)) + 2);
    return PDLVM_NO_MATCH;
}

static void each_driver_visits_in_its_order(void **state) {
    static const struct {
        const char *rules;
        pdlvm_driver driver;
        const char *visits;
    } rows[] = {
        {NOTE_VISITS, PDLVM_GREEDY, "z c3 c2 p c1 a "},
        {NOTE_VISITS, PDLVM_GREEDY_TOP_DOWN, "a p c1 c2 c3 z "},
        {NOTE_VISITS, PDLVM_SINGLE_WALK, "a c1 c2 c3 p z "},
        {NOTE_VISITS ERASE("p"), PDLVM_GREEDY,
         "z c3 c2 p a a z "}, /* the last pass only confirms */
        {NOTE_VISITS ERASE("p"), PDLVM_GREEDY_TOP_DOWN, "a p z a z "},
        {NOTE_VISITS ERASE("c2"), PDLVM_SINGLE_WALK, "a c1 c2 c3 p z "},
    };
    fixture *test = *state;
    buffer names = {0};
    assert_ok(test, pdlvm_register_constraint(test->context, "visit", visit, &names, NULL));
    for (size_t i = 0; i < LENGTH_OF(rows); i++) {
        engine run = engine_open(test, rows[i].rules, NESTED_INPUT);
        pdlvm_run_options options = {sizeof options, .driver = rows[i].driver};
        assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
        assert_string_equal(buffer_text(&names), rows[i].visits);
        buffer_clear(&names);
        engine_close(&run);
    }
}

static void reports_count_the_last_run_only(void **state) {
    fixture *test = *state;
    engine run = engine_open(test, ERASE("a") ERASE("b") ERASE("c"),
                             "%c = arith.constant 1 : i8\n"
                             "\"t.c\"(%c) : (i8) -> () \"t.c\"() : () -> ()\n"
                             "\"t.a\"() : () -> () \"t.kept\"() : () -> ()");
    const uint64_t counts[] = {1, 0, 2};
    const pdlvm_report *report = pdlvm_vm_report(run.vm);
    assert_ok(test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
    assert_int_equal(report->ops, 5);
    assert_int_equal(report->matches, 3);
    assert_false(report->changed);
    assert_memory_equal(report->rule_counts, counts, sizeof counts);

    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_int_equal(report->ops, 5);
    assert_int_equal(report->matches, 0);
    assert_int_equal(report->rewrites, 3);
    assert_int_equal(report->dead_ops, 1);
    assert_true(report->changed);
    assert_memory_equal(report->rule_counts, counts, sizeof counts);

    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_int_equal(report->ops, 1);
    assert_int_equal(report->rewrites + report->dead_ops + report->rule_counts[2], 0);
    assert_false(report->changed);
    engine_close(&run);
}

static pdlvm_status keep_and_stop(const pdlvm_match_info *match, void *kept) {
    *(pdlvm_match_info *)kept = *match;
    return PDLVM_ERR_IO;
}

static void a_match_handler_can_end_the_run(void **state) {
    fixture *test = *state;
    engine run = engine_open(test, ERASE("z") ERASE("c2"), NESTED_INPUT);
    pdlvm_match_info first;
    assert_int_equal(pdlvm_match(run.vm, run.ir, NULL, keep_and_stop, &first), PDLVM_ERR_IO);
    assert_string_equal(pdlvm_op_name(run.ir, first.root), "t.c2");
    assert_string_equal(pdlvm_program_rule_name(run.program, first.rule), "erase_c2");
    assert_int_equal(pdlvm_program_rule_place(run.program, first.rule).line, 2);
    assert_int_equal(first.benefit, 3);
    assert_ok(test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
    assert_int_equal(pdlvm_vm_report(run.vm)->matches, 2);
    engine_close(&run);
}

static void a_scope_confines_the_run_to_the_ops_within_it(void **state) {
    fixture *test = *state;
    for (pdlvm_driver driver = PDLVM_GREEDY; driver <= PDLVM_SINGLE_WALK; driver++) {
        engine run = engine_open(test, ERASE("a") ERASE("p"),
                                 "%c = arith.constant 1 : i8 \"t.a\"() : () -> ()\n"
                                 "\"t.p\"() ({ \"t.a\"(%c) : (i8) -> () }) : () -> ()\n"
                                 "\"t.a\"() : () -> ()");
        pdlvm_run_options options = {sizeof options, .scope = op_named(run.ir, "t.p"),
                                     .driver = driver};
        assert_ok(test, pdlvm_match(run.vm, run.ir, &options, NULL, NULL));
        assert_int_equal(pdlvm_vm_report(run.vm)->matches, 1);
        assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
        options.scope = op_named(run.ir, "t.a");
        assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
        assert_module_is(test, run.ir,
                         "%c = arith.constant 1 : i8 \"t.a\"() : () -> ()\n"
                         "\"t.p\"() ({ ^empty: }) : () -> () \"t.a\"() : () -> ()");
        engine_close(&run);
    }
}

static pdlvm_status erase_parent(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_ir *ir = pdlvm_call_ir(call);
    return pdlvm_op_erase(ir, pdlvm_op_parent(ir, pdlvm_call_root(call)));
}

static void a_rule_may_erase_the_op_around_its_root_unless_that_is_the_scope(void **state) {
    fixture *test = *state;
    assert_ok(test, pdlvm_register_rewrite(test->context, "f", erase_parent, NULL, NULL));
    engine run = engine_open(
        test, "pdl.pattern : benefit(1) { %op = operation \"t.c2\" rewrite %op with \"f\" }",
        NESTED_INPUT);
    pdlvm_run_options options = {sizeof options, .scope = op_named(run.ir, "t.p")};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "erased the op that the run is confined to");
    assert_module_is(test, run.ir, NESTED_INPUT);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_module_is(test, run.ir, "\"t.a\"() : () -> () \"t.z\"() : () -> ()");
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "the scope is erased");
    engine_close(&run);
}

static void a_budget_allows_exactly_that_many_rewrites_and_a_new_run_resumes(void **state) {
    fixture *test = *state;
    engine run = engine_open(test, ERASE("c1") ERASE("c2") ERASE("c3") ERASE("a"), NESTED_INPUT);
    pdlvm_run_options options = {sizeof options, .max_rewrites = 2};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_LIMIT);
    assert_int_equal(count_ops_named(run.ir, "t.c1"), 1);
    assert_int_equal(count_ops_named(run.ir, "t.c2"), 0);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
    assert_int_equal(pdlvm_vm_report(run.vm)->rewrites, 2);
    engine_close(&run);
}

static void the_default_budget_stops_a_rule_that_never_settles(void **state) {
    fixture *test = *state;
    engine run = engine_open(test,
                             "pdl.pattern : benefit(1) { %op = operation \"t.a\" "
                             "rewrite %op { %new = operation \"t.a\" erase %op } }",
                             "\"t.a\"() : () -> ()");
    assert_int_equal(pdlvm_apply(run.vm, run.ir, NULL), PDLVM_ERR_LIMIT);
    assert_reported(test, "limit of 1000020 rewrites");
    engine_close(&run);
}

static void a_run_refuses_bad_arguments_and_invalid_ir(void **state) {
    fixture *test = *state;
    engine run = engine_open(test, ERASE("a"), NESTED_INPUT);
    pdlvm_run_options options = {sizeof options, .driver = PDLVM_SINGLE_WALK + 1};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_ARGUMENT);

    fixture other;
    assert_int_equal(fixture_open(&other), PDLVM_OK);
    pdlvm_ir *foreign = module_from_text(&other, NESTED_INPUT, 0);
    assert_int_equal(pdlvm_apply(run.vm, foreign, NULL), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "different contexts");
    pdlvm_ir_destroy(foreign);
    fixture_close(&other);

    pdlvm_op_spec spec = {sizeof spec, .name = "arith.addi"};
    assert_ok(test, pdlvm_op_create(run.ir, (pdlvm_position){.block = pdlvm_ir_body(run.ir)}, &spec,
                                    NULL));
    assert_int_equal(pdlvm_apply(run.vm, run.ir, NULL), PDLVM_ERR_INVALID_IR);
    assert_int_equal(count_ops_named(run.ir, "t.a"), 1);
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_driver_visits_in_its_order),
        FIXTURE_TEST(reports_count_the_last_run_only),
        FIXTURE_TEST(a_match_handler_can_end_the_run),
        FIXTURE_TEST(a_scope_confines_the_run_to_the_ops_within_it),
        FIXTURE_TEST(a_rule_may_erase_the_op_around_its_root_unless_that_is_the_scope),
        FIXTURE_TEST(a_budget_allows_exactly_that_many_rewrites_and_a_new_run_resumes),
        FIXTURE_TEST(the_default_budget_stops_a_rule_that_never_settles),
        FIXTURE_TEST(a_run_refuses_bad_arguments_and_invalid_ir),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
