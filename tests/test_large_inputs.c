/* Rules and IR past the sizes at which narrow fields, recursion or wasted steps would show. */
#include "engine.h"

static void add_repeated(buffer *to, const char *item, const char *separator, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        buffer_add(to, "%s%s", i ? separator : "", item);
}

/* The switch on the name has a case for each rule, and jumps over the code of all before it. */
static void rules_constants_and_jumps_pass_sixteen_bits(void **state) {
    enum { RULES = 66000 };
    fixture *test = *state;
    buffer rules = {0};
    for (uint32_t i = 0; i < RULES; i++)
        buffer_add(&rules,
                   "pdl.pattern : benefit(1) { %%op = operation \"t.a%u\" rewrite %%op { "
                   "%%new = operation \"t.b%u\" erase %%op } }\n",
                   i, i);
    engine run = engine_open(test, rules.data,
                             "\"t.a0\"() : () -> () \"t.a65536\"() : () -> ()\n"
                             "\"t.a65999\"() : () -> () \"t.a66000\"() : () -> ()");
    assert_int_equal(pdlvm_program_rule_count(run.program), RULES);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_module_is(test, run.ir,
                     "\"t.b0\"() : () -> () \"t.b65536\"() : () -> ()\n"
                     "\"t.b65999\"() : () -> () \"t.a66000\"() : () -> ()");
    assert_int_equal(pdlvm_vm_report(run.vm)->rule_counts[RULES - 1], 1);
    assert_string_equal(pdlvm_program_rule_name(run.program, RULES - 1), "rules:66000");
    engine_close(&run);
    buffer_clear(&rules);
}

static void a_pattern_thousands_of_ops_deep_matches_only_the_whole_chain(void **state) {
    enum { DEPTH = 4000 };
    fixture *test = *state;
    buffer rules = {0};
    buffer input = {0};
    buffer_add(&rules, "pdl.pattern : benefit(1) { %%t = type %%v0 = operand\n");
    buffer_add(&input, "%%v0 = \"t.source\"() : () -> i8\n");
    for (uint32_t i = 1; i <= DEPTH; i++) {
        buffer_add(&rules,
                   "%%op%u = operation \"t.step\"(%%v%u : !pdl.value) -> (%%t : !pdl.type) "
                   "%%v%u = result 0 of %%op%u\n",
                   i, i - 1, i, i);
        buffer_add(&input, "%%v%u = \"t.step\"(%%v%u) : (i8) -> i8\n", i, i - 1);
    }
    buffer_add(&rules, "rewrite %%op%u { erase %%op%u } }", DEPTH, DEPTH);
    engine run = engine_open(test, rules.data, input.data);
    assert_ok(test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
    assert_int_equal(pdlvm_vm_report(run.vm)->matches, 1);
    engine_close(&run);
    buffer_clear(&rules);
    buffer_clear(&input);
}

/* Two maps in a row, with budgets in proportion to `size`, so that quadratic work would fail. */
static engine unroll_two_maps(fixture *test, const char *map, const char *type, uint32_t size) {
    buffer input = {0};
    buffer_add(&input,
               "!t = %s\nfunc.func private @f(i8) -> i8\n"
               "func.func @main(%%a: !t) -> !t {\n"
               "  %%b = \"%s\"(%%a) <{callee = @f}> : (!t) -> !t\n"
               "  %%c = \"%s\"(%%b) <{callee = @f}> : (!t) -> !t\n"
               "  return %%c : !t }",
               type, map, map);
    engine run = engine_open_file(test, (pdlvm_input){.name = "patterns/unroll_tuple_maps.pdll"},
                                  input.data);
    pdlvm_run_options options = {sizeof options, .max_edits = 100 * (uint64_t)size,
                                 .max_steps = 500 * (uint64_t)size};
    assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
    assert_ok(test, pdlvm_ir_verify(run.ir));
    assert_int_equal(count_ops_named(run.ir, map), 0);
    assert_int_equal(count_ops_named(run.ir, "tuple.get"), size);
    buffer_clear(&input);
    return run;
}

static void a_wide_tuple_unrolls_in_linear_work(void **state) {
    enum { WIDTH = 40000 };
    buffer type = {0};
    buffer_add(&type, "tuple<");
    add_repeated(&type, "i8", ", ", WIDTH);
    buffer_add(&type, ">");
    engine run = unroll_two_maps(*state, "tuple.map", type.data, WIDTH);
    assert_int_equal(count_ops_named(run.ir, "func.call"), 2 * WIDTH);
    pdlvm_op make = op_named(run.ir, "tuple.make");
    assert_int_equal(pdlvm_op_operand_count(run.ir, make), WIDTH);
    for (uint32_t i = 0; i < WIDTH; i++) {
        pdlvm_op op = pdlvm_value_defining_op(run.ir, pdlvm_op_operand(run.ir, make, i));
        for (uint32_t call = 0; call < 2; call++)
            op = pdlvm_value_defining_op(run.ir, pdlvm_op_operand(run.ir, op, 0));
        int64_t index = -1;
        pdlvm_attr_integer_value(pdlvm_ir_context(run.ir), pdlvm_op_attribute(run.ir, op, "index"),
                                 &index);
        assert_int_equal(index, i);
    }
    engine_close(&run);
    buffer_clear(&type);
}

static void a_deep_tuple_unrolls_in_linear_work(void **state) {
    enum { DEPTH = 200 };
    buffer type = {0};
    add_repeated(&type, "tuple<", "", DEPTH);
    buffer_add(&type, "i8");
    add_repeated(&type, ">", "", DEPTH);
    engine run = unroll_two_maps(*state, "tuple.tree_map", type.data, DEPTH);
    assert_int_equal(count_ops_named(run.ir, "func.call"), 2);
    assert_int_equal(count_ops_named(run.ir, "tuple.make"), DEPTH);
    engine_close(&run);
    buffer_clear(&type);
}

/* Each computation of the dominator tree allocates, so the count shows whether it was kept. */
static void replacing_the_exits_of_a_large_function_keeps_its_dominator_tree(void **state) {
    enum { EXITS = 2000 };
    fixture *test = *state;
    buffer input = {0};
    buffer_add(&input, "func.func @f(%%x: i8) {\n");
    for (uint32_t i = 0; i < EXITS; i++)
        buffer_add(&input,
                   "\"t.branch\"()[^exit%u, ^next%u] : () -> ()\n"
                   "^exit%u: \"t.exit\"(%%x) : (i8) -> ()\n^next%u:\n",
                   i, i, i, i);
    buffer_add(&input, "return }");
    engine run = engine_open(
        test,
        "pdl.pattern : benefit(1) { %x = operand %op = operation \"t.exit\"(%x : !pdl.value)\n"
        "rewrite %op { %new = operation \"t.leave\"(%x : !pdl.value) erase %op } }",
        input.data);
    size_t allocations = test->allocations;
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_int_equal(count_ops_named(run.ir, "t.leave"), EXITS);
    assert_in_range(test->allocations - allocations, 0, EXITS / 10);
    engine_close(&run);
    buffer_clear(&input);
}

/* The reader limits nesting, but a host may build any depth. */
static void deep_nesting_is_walked_verified_and_erased_without_recursion(void **state) {
    enum { DEPTH = 50000 };
    fixture *test = *state;
    engine run = engine_open(
        test, "pdl.pattern : benefit(1) { %op = operation \"t.top\" rewrite %op { erase %op } }",
        "");
    pdlvm_position position = {.block = pdlvm_ir_body(run.ir)};
    for (uint32_t i = 0; i < DEPTH; i++) {
        pdlvm_op_spec spec = {sizeof spec, i ? "t.nested" : "t.top", .region_count = 1};
        pdlvm_op op;
        assert_ok(test, pdlvm_op_create(run.ir, position, &spec, &op));
        assert_ok(test,
                  pdlvm_region_add_block(run.ir, pdlvm_op_region(run.ir, op, 0), &position.block));
    }
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_int_equal(pdlvm_vm_report(run.vm)->ops, DEPTH);
    assert_int_equal(pdlvm_block_first_op(run.ir, pdlvm_ir_body(run.ir)).id, 0);
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(rules_constants_and_jumps_pass_sixteen_bits),
        FIXTURE_TEST(a_pattern_thousands_of_ops_deep_matches_only_the_whole_chain),
        FIXTURE_TEST(a_wide_tuple_unrolls_in_linear_work),
        FIXTURE_TEST(a_deep_tuple_unrolls_in_linear_work),
        FIXTURE_TEST(replacing_the_exits_of_a_large_function_keeps_its_dominator_tree),
        FIXTURE_TEST(deep_nesting_is_walked_verified_and_erased_without_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
