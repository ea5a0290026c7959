/* Seeded calls of the API, sound and not, from a host and from each kind of callback. An argument
 * multiplies the number of seeds. */
#include "random_calls.h"

#include "ir/verify.h"

#include <stdlib.h>

static uint64_t scale = 1;

static const char input[] =
    "func.func @f(%c: i1, %x: i8) -> i8 {\n"
    "  %a:2 = \"t.root\"(%x) {k = 1} : (i8) -> (i8, i8)\n"
    "  %s = arith.addi %a#0, %a#1 : i8\n"
    "  cf.cond_br %c, ^left, ^right\n"
    "^left:\n"
    "  %h = \"t.holder\"() ({ ^entry(%y: i8): \"t.root\"(%y, %s, %x, %x) : (i8, i8, i8, i8) -> () "
    "},\n"
    "                      { \"t.b\"() : () -> () }) : () -> i8\n"
    "  \"t.jump\"()[^right] : () -> ()\n"
    "^right:\n"
    "  scf.if %c { \"t.root\"() : () -> () }\n"
    "  return %s : i8 }\n"
    "module @m { func.func @f() { %r = \"t.root\"() : () -> i1\n return } }";

static bool is_valid(fixture *test, pdlvm_ir *ir) {
    job job = context_job(test->context);
    return ir_verify(&job, ir);
}

static void assert_unchanged(const pdlvm_ir *ir, const buffer *before) {
    buffer after = {0};
    add_snapshot(&after, ir);
    assert_same_text(after.data, before->data);
    buffer_clear(&after);
}

static void terms_are_built_or_refused(void **state) {
    for (uint64_t seed = 0; seed < 8 * scale; seed++) {
        caller self = caller_open(*state, seed);
        self.starves = seed % 8 >= 4;
        for (int step = 0; step < 100; step++) {
            build_random_terms(&self);
            for (int query = 0; query < 10; query++)
                query_random_terms(&self);
            buffer_clear(&self.test->output);
        }
        assert_true(self.accepted && self.refused);
    }
}

static void a_refused_change_leaves_the_ir_as_it_was(void **state) {
    fixture *test = *state;
    for (uint64_t seed = 0; seed < 120 * scale; seed++) {
        caller self = caller_open(test, seed);
        self.starves = seed % 8 >= 4;
        self.ir = module_from_text(test, input, 0);
        for (int step = 0; step < 30; step++) {
            buffer before = {0};
            add_snapshot(&before, self.ir);
            buffer_clear(&test->diagnostics);
            if (make_random_change(&self) != PDLVM_OK)
                assert_unchanged(self.ir, &before);
            buffer_clear(&before);
            query_random_ir(&self);
        }
        if (is_valid(test, self.ir))
            pdlvm_ir_destroy(module_from_text(test, module_text(test, self.ir, 0), 0));
        pdlvm_ir_destroy(self.ir);
        assert_true(self.accepted && self.refused);
    }
}

typedef struct {
    caller calls;
    engine run;
    bool must_fail; /* a callback has swallowed an error that ends the run */
} trial;

static pdlvm_status misuse_call(caller *self, pdlvm_call *call) {
    size_t at = pick_index(self), index = pick_index(self);
    switch (pick_below(self, 13)) {
    case 0:
        return pdlvm_call_set_op(call, at, pick_op(self));
    case 1:
        return pdlvm_call_set_value(call, at, pick_value(self));
    case 2:
        return pdlvm_call_set_type(call, at, pick_type(self));
    case 3:
        return pdlvm_call_set_attr(call, at, pick_attr(self));
    case 4:
        return pdlvm_call_set_region(call, at, pick_region(self));
    case 5:
        return pdlvm_call_set_ops(call, at, PICK_LIST(self, pdlvm_op, pick_op), pick_count(self));
    case 6:
        return pdlvm_call_set_values(call, at, PICK_LIST(self, pdlvm_value, pick_value),
                                     pick_count(self));
    case 7:
        return pdlvm_call_set_types(call, at, PICK_LIST(self, pdlvm_type, pick_type),
                                    pick_count(self));
    case 8:
        return pdlvm_call_set_attrs(call, at, PICK_LIST(self, pdlvm_attr, pick_attr),
                                    pick_count(self));
    case 9:
        return pdlvm_call_warn(call, pick_name(self));
    case 10:
        return pdlvm_call_fail(call, pick_name(self));
    case 11:
        return pdlvm_call_scratch(call, pick_count(self), pick_count(self)) ? PDLVM_OK
                                                                            : PDLVM_ERR_LIMIT;
    default: /* no argument is of all these kinds */
        assert_false(
            pdlvm_call_op(call, at).id & pdlvm_call_value(call, at).id &
            pdlvm_call_type(call, at).id & pdlvm_call_attr(call, at).id &
            pdlvm_call_region(call, at).id & pdlvm_call_length(call, at) &
            pdlvm_call_op_at(call, at, index).id & pdlvm_call_value_at(call, at, index).id &
            pdlvm_call_type_at(call, at, index).id & pdlvm_call_attr_at(call, at, index).id);
        return PDLVM_ERR_NATIVE;
    }
}

static void reenter(trial *self) {
    caller *calls = &self->calls;
    const engine *run = &self->run;
    assert_int_equal(pdlvm_apply(run->vm, run->ir, NULL), PDLVM_ERR_ARGUMENT);
    assert_int_equal(pdlvm_match(run->vm, run->ir, NULL, NULL, NULL), PDLVM_ERR_ARGUMENT);
    assert_int_equal(pdlvm_explain(run->vm, run->ir, pick_op(calls), NULL, NULL, NULL),
                     PDLVM_ERR_ARGUMENT);
    if (pick_below(calls, 2))
        pdlvm_vm_destroy(run->vm);
    else
        pdlvm_ir_destroy(run->ir);
    self->must_fail = true;
}

/* What only a rewrite may do, other callbacks try seldom, so that runs get somewhere. */
static void meddle(trial *self, bool may_change) {
    caller *calls = &self->calls;
    for (uint32_t steps = may_change ? 1 + pick_below(calls, 5) / 2 : !pick_below(calls, 40);
         steps--;) {
        bool is_refused = make_random_change(calls) != PDLVM_OK;
        assert_true(is_refused || may_change);
        self->must_fail |= is_refused;
    }
    if (!pick_below(calls, 3))
        query_random_ir(calls);
    if (!pick_below(calls, 100))
        reenter(self);
}

static pdlvm_status act_as_native(trial *self, pdlvm_call *call, bool is_rewrite) {
    caller *calls = &self->calls;
    calls->ir = pdlvm_call_ir(call);
    pdlvm_value operand = pdlvm_call_value_at(call, 1, 0);
    pdlvm_call_set_op(call, 0, pdlvm_call_root(call));
    pdlvm_call_set_values(call, 1, &operand, pdlvm_value_type(calls->ir, operand).id != 0);
    meddle(self, is_rewrite);
    if (!pick_below(calls, 20))
        self->must_fail |= misuse_call(calls, call) != PDLVM_OK;
    calls->ir = self->run.ir;
    return pick_below(calls, 50) ? PDLVM_OK : (pdlvm_status)pick_below(calls, 14) - 1;
}

static pdlvm_status constraint(pdlvm_call *call, void *self) {
    return act_as_native(self, call, false);
}

static pdlvm_status rewrite(pdlvm_call *call, void *self) {
    return act_as_native(self, call, true);
}

static pdlvm_status on_change(const pdlvm_change *change, void *self) {
    (void)change;
    meddle(self, false);
    return PDLVM_OK;
}

static pdlvm_status on_match(const pdlvm_match_info *match, void *self) {
    (void)match;
    meddle(self, false);
    return PDLVM_OK;
}

static pdlvm_status on_rule(const pdlvm_explanation *explanation, void *self) {
    (void)explanation;
    meddle(self, false);
    return PDLVM_OK;
}

static pdlvm_status on_trace(const char *data, size_t size, void *self) {
    assert_true(data && size);
    meddle(self, false);
    return PDLVM_OK;
}

static pdlvm_status start_run(trial *self) {
    caller *calls = &self->calls;
    const engine *run = &self->run;
    pdlvm_run_options options = {sizeof options, .max_rewrites = 6, .user = self,
                                 .driver = (pdlvm_driver)pick_below(calls, 3 + picks_fault(calls))};
    if (!pick_below(calls, 4))
        options.scope = pick_op(calls);
    if (pick_below(calls, 2)) {
        options.before_change = options.after_change = on_change;
        options.trace = on_trace;
    }
    switch (pick_below(calls, 12)) {
    case 0:
        return pdlvm_match(run->vm, run->ir, &options, on_match, self);
    case 1:
        return pdlvm_explain(run->vm, run->ir, pick_op(calls), &options,
                             picks_fault(calls) ? NULL : on_rule, self);
    default:
        return pdlvm_apply(run->vm, run->ir, &options);
    }
}

#define RULE(body)                                                          \
    "Constraint check(op: Op, values: ValueRange) -> (Op, ValueRange);\n"   \
    "Rewrite edit(op: Op, values: ValueRange) -> (Op, ValueRange);\n"       \
    "Pattern with recursion { let root = op<t.root>(values: ValueRange);\n" \
    "  check(root, values); rewrite root with { " body " }; }"

/* The natives may claim to stay in their function, and break that promise on one thread. */
static void runs_end_in_valid_ir_whatever_callbacks_do(void **state) {
    static const char *const rules[] = {
        RULE("edit(root, values);"),
        RULE("let made = edit(root, values); op<t.a>(made.1);"),
        RULE("op<t.a>(values); check(root, values); let made = edit(root, values); erase made.0;"),
    };
    fixture *test = *state;
    trial self;
    size_t rewrites = 0, failures = 0;
    for (size_t kind = 0; kind < 2 * LENGTH_OF(rules); kind++) {
        pdlvm_native_options native = {sizeof native,
                                       .flags = kind % 2 ? PDLVM_NATIVE_PARALLEL : 0};
        assert_ok(test,
                  pdlvm_register_constraint(test->context, "check", constraint, &self, &native));
        assert_ok(test, pdlvm_register_rewrite(test->context, "edit", rewrite, &self, &native));
        pdlvm_input file = text_input("rules.pdll", rules[kind / 2]);
        pdlvm_load_options load = {.struct_size = sizeof load,
                                   .flags = kind == 0 ? PDLVM_LOAD_EXPLAINABLE : 0};
        assert_ok(test, pdlvm_program_load(test->context, &file, 1, &load, &self.run.program));
        assert_ok(test, pdlvm_vm_create(self.run.program, &self.run.vm));
        for (uint64_t seed = 0; seed < 40 * scale; seed++) {
            self.calls = caller_open(test, seed * 6 + kind);
            self.calls.fault_odds *= 2;
            self.calls.ir = self.run.ir = module_from_text(test, input, 0);
            for (int step = 0; step < 20; step++) {
                buffer before = {0};
                add_snapshot(&before, self.run.ir);
                buffer_clear(&test->diagnostics);
                buffer_clear(&test->output);
                self.must_fail = false;
                pdlvm_status status = ATTEMPT(&self.calls, start_run(&self));
                assert_true(status != PDLVM_OK || !self.must_fail);
                if (!is_valid(test, self.run.ir))
                    fail_msg("%s\nbecame\n%s\n%s", before.data, module_text(test, self.run.ir, 0),
                             test->diagnostics.data);
                if (!pdlvm_vm_report(self.run.vm)->changed)
                    assert_unchanged(self.run.ir, &before);
                rewrites += pdlvm_vm_report(self.run.vm)->rewrites;
                failures += status != PDLVM_OK;
                buffer_clear(&before);
            }
            pdlvm_ir_destroy(self.run.ir);
        }
        self.run.ir = NULL;
        engine_close(&self.run);
    }
    assert_in_range(rewrites, 200, SIZE_MAX);
    assert_in_range(failures, 500, SIZE_MAX);
}

int main(int argc, char **argv) {
    scale = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(terms_are_built_or_refused),
        FIXTURE_TEST(a_refused_change_leaves_the_ir_as_it_was),
        FIXTURE_TEST(runs_end_in_valid_ir_whatever_callbacks_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
