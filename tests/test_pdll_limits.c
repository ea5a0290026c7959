/* PDLL that is very deep or very long, loaded and run on a stack of 1 MB. */
#include "engine.h"

#include <pthread.h>

enum { STACK_SIZE = 1 << 20 };

typedef struct {
    fixture *test;
    engine run;
    pdlvm_status status;
} trial;

static void *load_and_apply(void *state) {
    trial *self = state;
    engine *run = &self->run;
    pdlvm_input rules = text_input("rules.pdll", buffer_text(&self->test->output));
    pdlvm_status status = pdlvm_program_load(self->test->context, &rules, 1, NULL, &run->program);
    status = status ? status : pdlvm_vm_create(run->program, &run->vm);
    self->status = status ? status : pdlvm_apply(run->vm, run->ir, NULL);
    return NULL;
}

#define MATCH "Pattern { let r = op<t.a> {k = k: Attr, ks = ks: Attr};\n"
#define REWRITE MATCH "rewrite r with { erase r;\n"

/* The rules are the fixture's output. They must erase the op, or else pass the limit so worded. */
static void check(fixture *test, const char *limit) {
    trial self = {test,
                  .run.ir = module_from_text(test, "\"t.a\"() {k = 1, ks = [1]} : () -> ()", 0)};
    pthread_attr_t options;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&options), 0);
    assert_int_equal(pthread_attr_setstacksize(&options, STACK_SIZE), 0);
    assert_int_equal(pthread_create(&thread, &options, load_and_apply, &self), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&options);
    if (limit) {
        assert_int_equal(self.status, PDLVM_ERR_LIMIT);
        assert_contains(buffer_text(&test->diagnostics), "rules.pdll:");
        assert_reported(test, limit);
    } else {
        assert_ok(test, self.status);
    }
    assert_int_equal(count_ops_named(self.run.ir, "t.a"), limit != NULL);
    engine_close(&self.run);
    buffer_clear(&test->output);
}

typedef struct {
    const char *prefix, *opener, *core, *closer, *suffix;
    unsigned fine, too_many;
    const char *limit;
} shape;

static void write_shape(buffer *to, const shape *row, unsigned count) {
    buffer_add(to, "%s", row->prefix);
    for (unsigned i = 0; i < count; i++)
        buffer_add(to, "%s", row->opener);
    buffer_add(to, "%s", row->core);
    for (unsigned i = 0; i < count; i++)
        buffer_add(to, "%s", row->closer);
    buffer_add(to, "%s", row->suffix);
}

static void each_repetition_stops_at_a_limit(void **state) {
    static const char nesting[] = "nests deeper than the limit of 128";
    static const shape shapes[] = {
        {MATCH, "neg(", "k", ")", "; erase r; }", 120, 10000, nesting},
        {MATCH, "not { not {", "k == 1;", "} }", "erase r; }", 60, 10000, nesting},
        {REWRITE, "if (k) {", "", "}", "}; }", 120, 10000, nesting},
        {REWRITE, "op<t.b> regions(region() {", "", "});", "}; }", 40, 10000, nesting},
        {"Rewrite R(f: ", "Rewrite(", "", ")", ") {}" MATCH "erase r; }", 120, 10000, nesting},
        {MATCH, "all (_ in ks) {", "", "}", "erase r; }", 64, 65, "at most 64 loops"},
        {MATCH, "foreach (_ in ks) {}", "", "", "erase r; }", 64, 65, "at most 64 loops"},
        {REWRITE, "foreach (_ in ks) {", "", "}", "}; }", 64, 65, "the limit of 64"},
        {MATCH "ks", "[..]", "", "", "; erase r; }", 400, 10000,
         "more levels than the limit of 512"},
        {MATCH, "k == k;", "", "", "erase r; }", 9000, 10000, "at most 10000 parts"},
    };
    fixture *test = *state;
    for (const shape *row = shapes; row < shapes + LENGTH_OF(shapes); row++) {
        write_shape(&test->output, row, row->fine);
        check(test, NULL);
        write_shape(&test->output, row, row->too_many);
        check(test, row->limit);
    }
}

/* Each Rewrite calls the one before it `fan_out` times. */
static void write_calls(buffer *to, unsigned depth, unsigned fan_out, bool are_recursive) {
    buffer_add(to, "Rewrite R0(k: Attr) {}\n");
    for (unsigned i = 1; i <= depth; i++) {
        buffer_add(to, "Rewrite R%u(k: Attr) {", i);
        for (unsigned call = 0; call < fan_out; call++)
            buffer_add(to, " R%u(k);", i - 1);
        if (are_recursive)
            buffer_add(to, " if (k == 0) { R%u(1); }", i);
        buffer_add(to, " }\n");
    }
    buffer_add(to, REWRITE "R%u(k); }; }", depth);
}

static void calls_expand_up_to_a_limit(void **state) {
    fixture *test = *state;
    for (int are_recursive = 0; are_recursive <= 1; are_recursive++) {
        write_calls(&test->output, 160, 1, are_recursive);
        check(test, NULL);
        write_calls(&test->output, 1000, 1, are_recursive);
        check(test, "more levels than the limit of 512");
    }
    write_calls(&test->output, 40, 2, false);
    check(test, "more parts than the limit of 1000000");
}

static void a_rewrite_calls_itself_up_to_a_limit(void **state) {
    fixture *test = *state;
    for (unsigned depth = 10000; depth <= 10001; depth++) {
        buffer_add(&test->output,
                   "Rewrite Down(n: Attr) { if (n != 1) { Down(sub(n, 1)); } }\n" REWRITE
                   "Down(%u); }; }",
                   depth);
        check(test, depth > 10000 ? "calls itself deeper than the limit of 10000" : NULL);
    }
}

static void a_chain_of_branches_does_not_nest(void **state) {
    fixture *test = *state;
    buffer_add(&test->output, REWRITE);
    for (unsigned i = 5000; i; i--)
        buffer_add(&test->output, "if (k == %u) { warning(\"branch %u\"); } else ", i, i);
    buffer_add(&test->output, "{} }; }");
    check(test, NULL);
    assert_reported(test, ": branch 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_repetition_stops_at_a_limit),
        FIXTURE_TEST(calls_expand_up_to_a_limit),
        FIXTURE_TEST(a_rewrite_calls_itself_up_to_a_limit),
        FIXTURE_TEST(a_chain_of_branches_does_not_nest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
