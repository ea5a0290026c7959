/* Built-ins that ask about many uses or a deep nest hide no walk, and stay right as the IR changes.
 * Their walks count as steps, and the budgets are in proportion to the input. */
#include "engine.h"
#include "sweep.h"

enum { USERS = 5000, DEPTH = 3000 };

static void assert_fires(fixture *test, const char *rules, const buffer *input, uint64_t size,
                         pdlvm_driver driver, uint64_t rewrites) {
    engine run = engine_open_file(test, text_input("rules.pdll", rules), input->data);
    pdlvm_run_options options = {sizeof options, .max_steps = 1000 * size, .driver = driver};
    assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
    assert_int_equal(pdlvm_vm_report(run.vm)->rewrites, rewrites);
    engine_close(&run);
}

static void add_users(buffer *to, uint32_t function, uint32_t count) {
    buffer_add(to, "func.func @f%u(%%x: i8) {\n", function);
    for (uint32_t i = 0; i < count; i++)
        buffer_add(to, "\"t.use\"(%%x) : (i8) -> ()\n");
    buffer_add(to, "return }\n");
}

static const char *const thin_out =
    "Pattern { let root = op<t.use>(x: Value); greater(use_count(x), 7); erase root; }";

static void uses_are_counted_while_they_go_and_come(void **state) {
    buffer input = {0};
    add_users(&input, 0, USERS);
    assert_fires(*state, thin_out, &input, USERS, PDLVM_GREEDY, USERS - 7);
    assert_fires(*state,
                 "Pattern { let root = op<t.use>(x: Value); less(length(users(x)), 8000);\n"
                 "  replace root with op<t.twice>(x, x); }",
                 &input, USERS, PDLVM_GREEDY, 8000 - USERS);
    assert_fires(*state,
                 "Pattern { let root = op<t.use>(x: Value); root == users(x)[0]; erase root; }",
                 &input, USERS, PDLVM_GREEDY, USERS);
    buffer_clear(&input);
}

/* Each rewrite takes the oldest use away and adds a newest one, until all have been marked. */
static void the_last_user_is_found_while_it_changes(void **state) {
    buffer input = {0};
    add_users(&input, 0, USERS);
    assert_fires(*state,
                 "Pattern { let root = op<t.use>(x: Value); root == users(x)[-1];\n"
                 "  users(x)[-2] == users(x)[sub(use_count(x), 2)]; root != users(x)[-2];\n"
                 "  replace root with op<t.marked>(x); }",
                 &input, USERS, PDLVM_GREEDY_TOP_DOWN, USERS);
    buffer_clear(&input);
}

static void an_op_that_a_call_gives_is_not_searched_for(void **state) {
    static const char *const tests[] = {
        "previous_op(root) == op<t.use>(x)",
        "let twin = op<t.use>(x); has_one_use(x) or twin != root; twin == previous_op(root)",
        ("previous_op(entry_block(region_of(block_of(root))).terminator) == op<t.use>(x);"
         "previous_op(root)"),
    };
    buffer input = {0};
    add_users(&input, 0, USERS);
    for (size_t i = 0; i < LENGTH_OF(tests); i++) {
        buffer rules = {0};
        buffer_add(&rules, "Pattern { let root = op<t.use>(x: Value); %s; erase root; }", tests[i]);
        assert_fires(*state, buffer_text(&rules), &input, USERS, PDLVM_GREEDY, USERS - 1);
        buffer_clear(&rules);
    }
    buffer_clear(&input);
}

static size_t count_of_first_use(fixture *test, pdlvm_ir *ir) {
    size_t count;
    pdlvm_value value = pdlvm_op_operand(ir, op_named(ir, "t.use"), 0);
    SWEEP(test, pdlvm_value_use_count(ir, value, &count));
    return count;
}

static void a_count_outlasts_an_undo_and_a_run_on_threads(void **state) {
    fixture *test = *state;
    buffer input = {0};
    for (uint32_t function = 0; function < 4; function++)
        add_users(&input, function, 40);
    engine run = engine_open_file(test, text_input("rules.pdll", thin_out), input.data);
    assert_int_equal(count_of_first_use(test, run.ir), 40);
    pdlvm_run_options one = {sizeof one, .max_rewrites = 1, .driver = PDLVM_GREEDY_TOP_DOWN};
    assert_int_equal(pdlvm_apply(run.vm, run.ir, &one), PDLVM_ERR_LIMIT);
    assert_reported(test, "have not settled");
    assert_int_equal(count_of_first_use(test, run.ir), 39);
    assert_ok(test, pdlvm_apply(run.vm, run.ir,
                                &(pdlvm_run_options){sizeof(pdlvm_run_options), .jobs = 2}));
    assert_null(pdlvm_vm_report(run.vm)->why_one_thread);
    assert_int_equal(count_of_first_use(test, run.ir), 7);
    engine_close(&run);
    buffer_clear(&input);
}

/* A nest whose results are all used. */
static buffer nest(uint32_t depth) {
    buffer input = {0};
    buffer_add(&input, "func.func @f(%%c: i1) -> i1 {\n%%top = \"t.top\"() : () -> i1\n");
    for (uint32_t i = 0; i < depth; i++)
        buffer_add(&input, "%%r%u = scf.if %%top -> i1 { scf.yield %%c : i1 } else {\n", i);
    buffer_add(&input, "%%r%u = arith.constant true\n", depth);
    for (uint32_t i = depth; i; i--)
        buffer_add(&input, "scf.yield %%r%u : i1 }\n", i);
    buffer_add(&input, "return %%r0 : i1 }");
    return input;
}

#define MARK_IF(condition)                                                                         \
    "Pattern { let root = op<scf.if>(c: Value); c == op<t.top>; " condition ";\n"                  \
    "  rewrite root with { set_operand(root, 0, op<arith.constant> {value = attr<\"true\">}); }; " \
    "}\n"

static void each_op_of_a_deep_nest_is_asked_about(void **state) {
    (void)state;
    fixture test;
    assert_int_equal(fixture_open_with_limits(&test, &(pdlvm_limit){"region-depth", DEPTH + 8}, 1),
                     PDLVM_OK);
    buffer input = nest(DEPTH);
    for (pdlvm_driver driver = PDLVM_GREEDY; driver <= PDLVM_SINGLE_WALK; driver++) {
        assert_fires(&test,
                     MARK_IF("is_before(defining_op(c), root); not encloses(defining_op(c), root);"
                             "encloses(parent(defining_op(c)), root)"),
                     &input, DEPTH, driver, DEPTH);
    }
    buffer_clear(&input);
    fixture_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(uses_are_counted_while_they_go_and_come),
        FIXTURE_TEST(the_last_user_is_found_while_it_changes),
        FIXTURE_TEST(an_op_that_a_call_gives_is_not_searched_for),
        FIXTURE_TEST(a_count_outlasts_an_undo_and_a_run_on_threads),
        cmocka_unit_test(each_op_of_a_deep_nest_is_asked_about),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
