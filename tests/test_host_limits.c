/* How a host bounds the library: settings, the cap on memory, and cancelling a search. */
#include "engine.h"
#include "sweep.h"

#include "ir/context.h"

static void settings_are_checked(void **state) {
    (void)state;
    static const pdlvm_limit bad[] = {{NULL, 1}, {"depth", 1}, {"region-depth", 100001}};
    fixture test;
    for (size_t i = 0; i <= LENGTH_OF(bad); i++) {
        assert_int_equal(fixture_open_with_limits(&test, i < LENGTH_OF(bad) ? &bad[i] : NULL, 1),
                         PDLVM_ERR_ARGUMENT);
        assert_null(test.context);
        assert_reported(&test, "limit");
        fixture_close(&test);
    }
}

static void zero_is_the_default(void **state) {
    const fixture *usual = *state;
    const pdlvm_limit limits[] = {{"type-depth", 5000}, {"type-depth", 0}, {"memory", 0}};
    fixture test;
    assert_int_equal(fixture_open_with_limits(&test, limits, LENGTH_OF(limits)), PDLVM_OK);
    assert_int_equal(pdlvm_context_stack_size(test.context),
                     pdlvm_context_stack_size(usual->context));
    fixture_close(&test);
}

static void the_cap_counts_what_is_held_and_not_what_was(void **state) {
    (void)state;
    enum { CAP = 8 << 20 };
    fixture test;
    assert_int_equal(fixture_open_with_limits(&test, &(pdlvm_limit){"memory", CAP}, 1), PDLVM_OK);
    job job = context_job(test.context);
    size_t held = test.context->cap.held;
    void *block = job_alloc(&job, CAP / 2, 1);
    assert_non_null(block);
    assert_null(job_alloc(&job, CAP / 2, 1));
    assert_reported(&test, "the limit of 8388608; raise it with --limit memory=N");
    assert_null(job_resize(&job, block, CAP, 1));
    block = job_resize(&job, block, 1, 1);
    job = context_job(test.context);
    assert_true(SWEEP_ONCE(&test, PDLVM_OK, (job_resize(&job, block, CAP / 2, 1), job.status)));
    assert_reported(&test, "error: out of memory\n");
    job_free(&job, block);
    assert_int_equal(test.context->cap.held, held);
    fixture_close(&test);
}

static void threads_share_the_cap_and_leave_valid_ir(void **state) {
    (void)state;
    fixture test;
    assert_int_equal(fixture_open_with_limits(&test, &(pdlvm_limit){"memory", 8 << 20}, 1),
                     PDLVM_OK);
    for (int i = 0; i < 16; i++)
        buffer_add(&test.output, "func.func @f%d() { \"t.a\"() : () -> () return }\n", i);
    engine run = engine_open_file(
        &test,
        text_input("rules.pdll",
                   "Pattern with recursion { let r = op<t.a>; rewrite r with { op<t.a>; }; }"),
        test.output.data);
    pdlvm_run_options options = {sizeof options, .jobs = 4};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_NO_MEMORY);
    assert_in_range(test.context->cap.held, 1 << 20, 8 << 20);
    assert_int_equal(count_ops_named(run.ir, "t.a"), 16 + pdlvm_vm_report(run.vm)->rewrites);
    engine_close(&run);
    assert_in_range(test.context->cap.held, 1, 1 << 20);
    fixture_close(&test);
}

static pdlvm_status cancel(const pdlvm_report *so_far, void *user) {
    (void)so_far;
    return ++*(int *)user == 3 ? PDLVM_ERR_CANCELLED : PDLVM_OK;
}

static pdlvm_status hear(const pdlvm_explanation *explanation, void *user) {
    (void)explanation, (void)user;
    fail_msg("a cancelled search has no verdict");
    return PDLVM_OK;
}

#define MATCH "Pattern { let r = op<t.a> {ks = ks: Attr};\n"
#define EIGHT(loop) loop loop loop loop loop loop loop loop
#define INPUT "\"t.a\"() {ks = [" EIGHT("1, 2, 3, ") "4]} : () -> ()"

static engine open_explainable(fixture *test, const char *rules) {
    engine run = {.ir = module_from_text(test, INPUT, 0)};
    pdlvm_input input = text_input("rules.pdll", rules);
    pdlvm_load_options load = {sizeof load, .flags = PDLVM_LOAD_EXPLAINABLE};
    assert_ok(test, pdlvm_program_load(test->context, &input, 1, &load, &run.program));
    assert_ok(test, pdlvm_vm_create(run.program, &run.vm));
    return run;
}

/* The loops would go round 25^8 times on one op. */
static void one_long_match_or_rewrite_is_cancelled(void **state) {
    fixture *test = *state;
    int calls = 0;
    pdlvm_run_options options = {sizeof options, .on_progress = cancel, .user = &calls};
    engine run =
        open_explainable(test, MATCH EIGHT("all (_ in ks) {") "ks == ks;" EIGHT("}") "erase r; }");
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_CANCELLED);
    calls = 0;
    assert_int_equal(pdlvm_match(run.vm, run.ir, &options, NULL, NULL), PDLVM_ERR_CANCELLED);
    calls = 0;
    assert_int_equal(pdlvm_explain(run.vm, run.ir, op_named(run.ir, "t.a"), &options, hear, NULL),
                     PDLVM_ERR_CANCELLED);
    engine_close(&run);
    calls = 0;
    run = open_explainable(
        test, MATCH "rewrite r with {" EIGHT("foreach (_ in ks) {") "op<t.b>;" EIGHT("}") "}; }");
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_ERR_CANCELLED);
    assert_int_equal(calls, 3);
    assert_module_is(test, run.ir, INPUT);
    assert_string_equal(buffer_text(&test->diagnostics), "");
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(settings_are_checked),
        FIXTURE_TEST(zero_is_the_default),
        FIXTURE_TEST(the_cap_counts_what_is_held_and_not_what_was),
        FIXTURE_TEST(threads_share_the_cap_and_leave_valid_ir),
        FIXTURE_TEST(one_long_match_or_rewrite_is_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
