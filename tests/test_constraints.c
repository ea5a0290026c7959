/* The constraints of dialect files: their conditions, calls from rules, and the shipped ones. */
#include "support/engine.h"
#include "support/sweep.h"
#include "support/terms.h"

#include "dialects/constraints.h"
#include "dialects/shipped.h"

static pdlvm_status declare(fixture *test, const char *declarations) {
    buffer text = {0};
    buffer_add(&text, "version 1;\n%s", declarations);
    pdlvm_input input = text_input("my.dialect", buffer_text(&text));
    pdlvm_status status = pdlvm_dialect_load(test->context, &input);
    buffer_clear(&text);
    return status;
}

static const dialect_constraint *find(fixture *test, const char *name) {
    return dialect_constraint_find(test->context, name_find(test->context, name));
}

static bool holds(fixture *test, const char *name, const char *subject) {
    const dialect_constraint *constraint = find(test, name);
    assert_non_null(constraint);
    return condition_holds(test->context, constraint->condition,
                           constraint->subject == PDLVM_KIND_TYPE ? parsed_type(test, subject).id
                                                                  : parsed_attr(test, subject).id);
}

typedef struct {
    const char *condition, *passing, *failing;
} example;

static void check_examples(fixture *test, const char *subject, const example *examples,
                           size_t count) {
    for (const example *each = examples; each < examples + count; each++) {
        buffer text = {0};
        buffer_add(&text, "constraint C(%s) = %s;", subject, each->condition);
        assert_ok(test, declare(test, buffer_text(&text)));
        buffer_clear(&text);
        if (!holds(test, "C", each->passing) || holds(test, "C", each->failing))
            fail_msg("'%s' does not tell %s from %s", each->condition, each->passing,
                     each->failing);
    }
}

static void conditions_test_types(void **state) {
    static const example examples[] = {
        {"is(i32)", "i32", "si32"},
        {"integer", "ui8", "index"},
        {"signless", "i8", "f32"},
        {"signed or unsigned", "ui8", "i8"},
        {"width == 64", "f64", "index"},
        {"width != 8", "i9", "tensor<i9>"},
        {"tensor", "tensor<*xf32>", "vector<2xf32>"},
        {"memref and not ranked", "memref<*xf32>", "memref<f32>"},
        {"shaped and element(float)", "vector<2xbf16>", "complex<f32>"},
        {"element(is(f32))", "complex<f32>", "f32"},
        {"element(not float)", "tensor<i8>", "i8"},
        {"rank <= 1", "tensor<?xf32>", "tensor<*xf32>"},
        {"static", "tensor<2xf32>", "tensor<*xf32>"},
        {"count > 5", "vector<2x3xi1>", "tensor<?x9xi1>"},
        {"scalable", "vector<2x[4]xi1>", "vector<2x4xi1>"},
        {"all(index) and count == 2", "tuple<index, index>", "tuple<index, i1>"},
        {"index or integer and width < 8", "index", "i8"},
        {"(index or integer) and width < 8", "i7", "index"},
        {"not index and integer", "i1", "f32"},
        {"named(my.ptr)", "!my.ptr<1>", "!my.ptrs"},
        {"named(my.ptr)", "!my<ptr 1>", "!myth.ptr"},
    };
    check_examples(*state, "type", examples, LENGTH_OF(examples));
}

static void conditions_test_attributes(void **state) {
    static const example examples[] = {
        {"is(unit)", "unit", "true"},
        {"integer and type(is(i64))", "3", "3 : i32"},
        {"value >= -2", "-2 : i8", "-3 : i8"},
        {"value < 0", "200 : ui8", "-1.0"},
        {"value > 0", "100000000000000000000 : i128", "-100000000000000000000 : i128"},
        {"power_of_two", "18446744073709551616 : i128", "0"},
        {"held_type(function)", "() -> i1", "1 : i1"},
        {"all(string)", "[]", "\"a\""},
        {"all(all(float))", "[[1.0], []]", "[[1.0, 1]]"},
        {"symbol and count == 1", "@a", "@a::@b"},
        {"dense_array and element(is(i32)) and count == 0", "array<i32>", "array<i64>"},
        {"dense and type(rank == 1)", "dense<1> : tensor<2xi8>", "dense<1> : tensor<i8>"},
        {"named(arith.fastmath)", "#arith.fastmath<fast>", "#arith.overflow<nsw>"},
    };
    check_examples(*state, "attribute", examples, LENGTH_OF(examples));
}

static void errors_are_located_and_declare_nothing(void **state) {
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"constraint C(value);", "2:14: error: expected 'type', 'attribute' or 'op'"},
        {"constraint C(type) = string;", "2:22: error: expected a test of a type, found the"},
        {"constraint C(type) = tensr;", "did you mean 'tensor'?"},
        {"constraint C(op) = is(i1);", "2:20: error: expected a test of an op"},
        {"constraint C(type) = rank 2;", "2:27: error: expected a comparison"},
        {"constraint C(type) = named(ptr);", "2:28: error: the name must start with its dialect"},
        {"constraint C(type); op", "expected the name of an op"}};
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        assert_refused(test, declare(test, cases[i].text), PDLVM_ERR_SYNTAX, cases[i].message);
        assert_null(find(test, "C"));
    }
    buffer_add(&test->output, "constraint C(type) = ");
    for (int i = 0; i < CONDITION_DEPTH_LIMIT; i++)
        buffer_add(&test->output, "not (");
    assert_refused(test, declare(test, buffer_text(&test->output)), PDLVM_ERR_LIMIT,
                   "nests deeper than the limit of 64");
}

#define ERASE_IF(call)                                      \
    "pdl.pattern : benefit(1) { %t = type %a = attribute\n" \
    "  %op = operation {\"a\" = %a} -> (%t : !pdl.type)\n"  \
    "  apply_native_constraint " call "\n  rewrite %op { erase %op } }"

/* Gives the initials of the ops that the rule leaves. */
static const char *survivors(fixture *test, const char *rules) {
    static const char *const names[] = {"my.a", "my.b", "my.c"};
    engine run = engine_open(test, rules,
                             "%0 = \"my.a\"() {a = 1} : () -> i8\n"
                             "%1 = \"my.b\"() {a = 1} : () -> f32\n"
                             "%2 = \"my.c\"() {a = -1} : () -> f32\n");
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    buffer_clear(&test->output);
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        buffer_add(&test->output, "%s", count_ops_named(run.ir, names[i]) ? names[i] + 3 : "");
    engine_close(&run);
    return buffer_text(&test->output);
}

static pdlvm_status load_rules(fixture *test, const char *rules) {
    pdlvm_input input = text_input("rules.mlir", rules);
    pdlvm_program *program = NULL;
    pdlvm_status status = pdlvm_program_load(test->context, &input, 1, NULL, &program);
    pdlvm_program_destroy(program);
    return status;
}

static void rules_call_constraints(void **state) {
    fixture *test = *state;
    assert_ok(test, declare(test, "constraint Int(type) = integer;\n"
                                  "constraint Negative(attribute) = value < 0;\n"
                                  "constraint B(op) = named(my.b);"));
    assert_string_equal(survivors(test, ERASE_IF("\"Int\"(%t : !pdl.type)")), "bc");
    assert_string_equal(survivors(test, ERASE_IF("\"Int\"(%t : !pdl.type) {isNegated = true}")),
                        "a");
    assert_string_equal(survivors(test, ERASE_IF("\"Negative\"(%a : !pdl.attribute)")), "ab");
    assert_string_equal(survivors(test, ERASE_IF("\"B\"(%op : !pdl.operation)")), "ac");
    assert_refused(test, load_rules(test, ERASE_IF("\"Int\"(%a : !pdl.attribute)")),
                   PDLVM_ERR_NATIVE, "argument 0 of native 'Int' is a type");
}

static pdlvm_status always_holds(pdlvm_call *call, void *user) {
    (void)call, (void)user;
    return PDLVM_OK;
}

static void a_host_decides_what_has_no_condition_and_may_overrule_one(void **state) {
    fixture *test = *state;
    const char *rules = ERASE_IF("\"C\"(%t : !pdl.type)");
    assert_ok(test, declare(test, "constraint C(type);"));
    assert_refused(test, load_rules(test, rules), PDLVM_ERR_NATIVE,
                   "'C' is unbound: its dialect gives it no condition");
    assert_ok(test, pdlvm_register_constraint(test->context, "C", always_holds, NULL, NULL));
    assert_string_equal(survivors(test, rules), "");
    assert_ok(test, declare(test, "constraint C(type) = not any;"));
    assert_string_equal(survivors(test, rules), "");
}

static bool includes(fixture *test, const char *td_name) {
    job job = context_job(test->context);
    bool is_shipped = false;
    assert_true(dialects_include_shipped(&job, td_name, &is_shipped));
    return is_shipped;
}

static void shipped_constraints_wait_for_an_include(void **state) {
    fixture *test = *state;
    assert_false(includes(test, "my/ArithOps.td"));
    assert_false(includes(test, "notmlir/IR/OpBase.td"));
    assert_null(find(test, "I32"));
    assert_ok(test, declare(test, "constraint I64(type) = index;"));

    assert_true(includes(test, "mlir/IR/OpBase.td"));
    assert_true(holds(test, "I32", "i32"));
    assert_true(holds(test, "I64", "index"));
    assert_null(find(test, "Arith_CmpIPredicateAttr"));

    assert_true(includes(test, "/opt/include/mlir/Dialect/MemRef/IR/MemRefOps.td"));
    assert_true(holds(test, "Arith_CmpIPredicateAttr", "9"));
    assert_false(holds(test, "Arith_CmpIPredicateAttr", "10"));
    assert_null(find(test, "ViewLikeOpInterface")->condition);
    size_t allocations = test->allocations;
    assert_true(includes(test, "mlir/Dialect/MemRef/IR/MemRefOps.td"));
    assert_int_equal(test->allocations, allocations);

    assert_true(includes(test, "mlir/Dialect/SCF/IR/SCFOps.td"));
    assert_true(includes(test, "mlir/Dialect/Tensor/IR/TensorOps.td"));
    assert_int_equal(find(test, "TilingInterface")->subject, PDLVM_KIND_OP);
}

static pdlvm_status include_op_base(fixture *test) {
    job job = context_job(test->context);
    bool is_shipped;
    dialects_include_shipped(&job, "mlir/IR/OpBase.td", &is_shipped);
    return job.status;
}

static void an_include_can_be_tried_again_after_memory_ran_out(void **state) {
    fixture *test = *state;
    while (SWEEP_ONCE(test, PDLVM_OK, include_op_base(test)))
        assert_int_equal(test->context->constraints.count, 0);
    assert_true(holds(test, "AnyTensor", "tensor<*xi1>"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(conditions_test_types),
        FIXTURE_TEST(conditions_test_attributes),
        FIXTURE_TEST(errors_are_located_and_declare_nothing),
        FIXTURE_TEST(rules_call_constraints),
        FIXTURE_TEST(a_host_decides_what_has_no_condition_and_may_overrule_one),
        FIXTURE_TEST(shipped_constraints_wait_for_an_include),
        FIXTURE_TEST(an_include_can_be_tried_again_after_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
