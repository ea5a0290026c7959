/* What a host learns of a run while it is under way, and how it can end one. */
#include "engine.h"
#include "sweep.h"

#define INPUT                           \
    "%c = arith.constant 1 : i8\n"      \
    "%a = \"t.old\"(%c) : (i8) -> i8\n" \
    "\"t.use\"(%a, %a) : (i8, i8) -> ()"

#define RENEW "Pattern Renew => replace op<t.old> with op<t.new>;"

static engine open_pdll(fixture *test, const char *rules, const char *input) {
    return engine_open_file(test, text_input("rules.pdll", rules), input);
}

static void add_names(buffer *log, const char *mark, const pdlvm_ir *ir, const pdlvm_op *ops,
                      size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_add(log, " %s%s", mark, pdlvm_op_name(ir, ops[i]));
}

static pdlvm_status log_change(const pdlvm_change *change, void *log) {
    const pdlvm_ir *ir = change->ir;
    buffer_add(log, "%s %d on '%s':", change->rule == PDLVM_NO_RULE ? "removal" : "rewrite",
               (int)change->number, pdlvm_op_name(ir, change->root));
    add_names(log, "-", ir, change->erased, change->erased_count);
    add_names(log, "+", ir, change->created, change->created_count);
    add_names(log, "~", ir, change->modified, change->modified_count);
    for (size_t i = 0; i < change->replaced_count; i++)
        buffer_add(log, " %s>%s",
                   pdlvm_op_name(ir, pdlvm_value_defining_op(ir, change->replaced[i].from)),
                   pdlvm_op_name(ir, pdlvm_value_defining_op(ir, change->replaced[i].to)));
    buffer_add(log, "\n");
    return PDLVM_OK;
}

static void each_change_is_shown_before_and_after(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test, RENEW, INPUT);
    pdlvm_run_options options = {sizeof options, .before_change = log_change,
                                 .after_change = log_change, .user = &test->output};
    assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
    assert_same_text(buffer_text(&test->output), "rewrite 1 on 't.old': -t.old + ~t.use t.old>\n"
                                                 "rewrite 1 on '': - +t.new ~t.use >t.new\n"
                                                 "removal 1 on 'arith.constant': -arith.constant\n"
                                                 "removal 1 on '': -\n");
    engine_close(&run);
}

static void a_rewrite_that_is_undone_is_not_shown(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test, "Pattern => erase op<t.old>;", INPUT);
    pdlvm_run_options options = {sizeof options, .before_change = log_change,
                                 .after_change = log_change, .user = &test->output};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_INVALID_IR);
    assert_string_equal(buffer_text(&test->output), "");
    engine_close(&run);
}

static pdlvm_status cancel(const pdlvm_change *change, void *user) {
    (void)change, (void)user;
    return PDLVM_ERR_CANCELLED;
}

static void a_listener_ends_the_run_before_or_after_the_change(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test, RENEW, INPUT);
    pdlvm_run_options options = {sizeof options, .before_change = cancel};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_CANCELLED);
    assert_module_is(test, run.ir, INPUT);
    assert_false(pdlvm_vm_report(run.vm)->changed);
    options = (pdlvm_run_options){sizeof options, .after_change = cancel};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_CANCELLED);
    assert_int_equal(count_ops_named(run.ir, "t.new"), 1);
    assert_int_equal(pdlvm_vm_report(run.vm)->rewrites, 1);
    assert_ok(test, pdlvm_ir_verify(run.ir));
    assert_string_equal(buffer_text(&test->diagnostics), "");
    engine_close(&run);
}

static pdlvm_status meddle(const pdlvm_change *change, void *ir) {
    assert_int_equal(pdlvm_op_erase(ir, change->modified[0]), PDLVM_ERR_ARGUMENT);
    return PDLVM_OK;
}

static void a_listener_cannot_change_the_ir(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test, RENEW, INPUT);
    pdlvm_run_options options = {sizeof options, .before_change = meddle, .user = run.ir};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "cannot be changed");
    assert_module_is(test, run.ir, INPUT);
    options = (pdlvm_run_options){sizeof options, .after_change = meddle, .user = run.ir};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_ARGUMENT);
    assert_int_equal(count_ops_named(run.ir, "t.use"), 1);
    engine_close(&run);
}

static void an_op_that_is_built_around_older_blocks_counts_as_created(void **state) {
    fixture *test = *state;
    buffer input = {0};
    assert_true(add_file(&input, "patterns/examples/pooling.mlir"));
    engine run = engine_open_file(test, (pdlvm_input){.name = "patterns/pooling.pdll"}, input.data);
    pdlvm_run_options options = {sizeof options, .after_change = log_change, .user = &test->output};
    assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
    assert_contains(buffer_text(&test->output), "+linalg.generic ~func.return >linalg.generic");
    buffer_clear(&input);
    engine_close(&run);
}

static pdlvm_status refuse_text(const char *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    return PDLVM_ERR_IO;
}

static void a_change_is_confirmed_even_if_its_trace_cannot_be_written(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test, RENEW, INPUT);
    pdlvm_run_options options = {sizeof options, .after_change = log_change, .trace = refuse_text,
                                 .user = &test->output};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_IO);
    assert_reported(test, "cannot write the trace");
    assert_contains(buffer_text(&test->output), "+t.new");
    engine_close(&run);
}

static void any_allocation_of_a_traced_run_may_fail(void **state) {
    fixture *test = *state;
    pdlvm_run_options options = {sizeof options, .trace = buffer_write, .user = &test->output};
    for (bool has_failed = true; has_failed;) {
        engine run = open_pdll(test, RENEW, INPUT);
        has_failed = SWEEP_ONCE(test, PDLVM_OK, pdlvm_apply(run.vm, run.ir, &options));
        assert_int_equal(count_ops_named(run.ir, "t.new"), test->output.size != 0);
        engine_close(&run);
    }
}

static pdlvm_status count_down(const pdlvm_report *so_far, void *user) {
    (void)so_far;
    int *calls_left = user;
    return --*calls_left ? PDLVM_OK : PDLVM_ERR_CANCELLED;
}

static void progress_is_reported_without_changing_the_budget(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test, "Pattern with recursion => replace op<t.a> with op<t.a>;",
                           "\"t.a\"() : () -> ()");
    pdlvm_run_options options = {sizeof options, .max_steps = 500000};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_LIMIT);
    uint64_t rewrites = pdlvm_vm_report(run.vm)->rewrites;
    int calls_left = 1000;
    options.on_progress = count_down;
    options.user = &calls_left;
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_LIMIT);
    assert_int_equal(pdlvm_vm_report(run.vm)->rewrites, rewrites);
    assert_in_range(1000 - calls_left, 7, 20);
    calls_left = 3;
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_CANCELLED);
    assert_in_range(pdlvm_vm_report(run.vm)->rewrites, 1, rewrites / 2);
    engine_close(&run);
}

static void a_long_rewrite_can_be_cancelled_and_is_undone(void **state) {
    fixture *test = *state;
    engine run = open_pdll(test,
                           "Rewrite Grow(root: Op) { op<t.leaf>; Grow(root); }\n"
                           "Pattern { let root = op<t.old>; rewrite root with { Grow(root); }; }",
                           INPUT);
    int calls_left = 2;
    pdlvm_run_options options = {sizeof options, .on_progress = count_down, .user = &calls_left};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_CANCELLED);
    assert_module_is(test, run.ir, INPUT);
    engine_close(&run);
}

static void matching_reports_progress_even_if_no_op_matches(void **state) {
    fixture *test = *state;
    buffer input = {0};
    for (int i = 0; i < 20000; i++)
        buffer_add(&input, "\"t.other\"() : () -> ()\n");
    engine run = open_pdll(test, RENEW, input.data);
    int calls_left = 2;
    pdlvm_run_options options = {sizeof options, .on_progress = count_down, .user = &calls_left};
    assert_int_equal(pdlvm_match(run.vm, run.ir, &options, NULL, NULL), PDLVM_ERR_CANCELLED);
    assert_in_range(pdlvm_vm_report(run.vm)->ops, 1000, 19000);
    buffer_clear(&input);
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_change_is_shown_before_and_after),
        FIXTURE_TEST(a_rewrite_that_is_undone_is_not_shown),
        FIXTURE_TEST(a_listener_ends_the_run_before_or_after_the_change),
        FIXTURE_TEST(a_listener_cannot_change_the_ir),
        FIXTURE_TEST(an_op_that_is_built_around_older_blocks_counts_as_created),
        FIXTURE_TEST(a_change_is_confirmed_even_if_its_trace_cannot_be_written),
        FIXTURE_TEST(any_allocation_of_a_traced_run_may_fail),
        FIXTURE_TEST(progress_is_reported_without_changing_the_budget),
        FIXTURE_TEST(a_long_rewrite_can_be_cancelled_and_is_undone),
        FIXTURE_TEST(matching_reports_progress_even_if_no_op_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
