/* What counts as valid IR. */
#include "engine.h"

#define DEFINE "%v = \"t.define\"() : () -> i8\n"
#define USE "\"t.use\"(%v) : (i8) -> ()\n"

static void each_rule_of_validity_holds(void **state) {
    static const struct {
        const char *text, *error;
    } rows[] = {
        {USE DEFINE, NULL},
        {"%v = \"t.cycle\"(%v) : (i8) -> i8", NULL},
        {"\"t.graph\"() ({" USE DEFINE "}) : () -> ()", NULL},
        {"func.func @f() { return ^unreachable: " USE DEFINE "return }", NULL},
        {"func.func @f() {" USE DEFINE "return }",
         "in.mlir:1:17: error: the definition of operand"},
        {"\"t.blocks\"() ({" USE DEFINE "^next: " USE "}) : () -> ()", "does not dominate"},
        {"func.func @f() { %v = \"t.own\"() ({" USE "}) : () -> i8 return }", "does not dominate"},
        {DEFINE "func.func @f() {" USE "return }", "isolated from above"},
        {"func.func @f() { return\n" DEFINE "}", "must end its block"},
        {"func.func @f() { %c = arith.constant 1 }", "not a terminator"},
        {"func.func @f() { ^entry: \"t.branch\"()[^entry] : () -> () }", "entry block"},
        {"func.func @f() { \"t.branch\"()[^b] : () -> () return ^b: return }",
         "must end its block"},
    };
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(rows); i++) {
        pdlvm_ir *ir = module_from_text(test, rows[i].text, PDLVM_READ_UNVERIFIED);
        assert_int_equal(pdlvm_ir_verify(ir), rows[i].error ? PDLVM_ERR_INVALID_IR : PDLVM_OK);
        if (rows[i].error)
            assert_reported(test, rows[i].error);
        pdlvm_ir_destroy(ir);
    }
}

enum { BLOCKS = 12, SUCCESSORS = 2 };

typedef struct {
    uint32_t successors[BLOCKS][SUCCESSORS];
} flow_graph;

/* A bit for each block that the entry reaches without passing `avoided`. */
static uint32_t reached_avoiding(const flow_graph *graph, uint32_t avoided) {
    uint32_t reached = avoided != 0;
    for (uint32_t pass = 0; pass < BLOCKS; pass++)
        for (uint32_t from = 0; from < BLOCKS; from++)
            for (uint32_t i = 0; i < SUCCESSORS && (reached >> from & 1); i++)
                reached |= 1U << graph->successors[from][i] & ~(1U << avoided);
    return reached;
}

static pdlvm_ir *read_chain(fixture *test) {
    buffer text = {0};
    buffer_add(&text, "func.func @f() {\n");
    for (uint32_t i = 0; i < BLOCKS; i++)
        buffer_add(&text,
                   "^b%u: %%v%u = \"t.define\"() : () -> i8\n"
                   "\"t.branch\"(%%v%u)[^b1, ^b1] : (i8) -> ()\n",
                   i, i, i);
    buffer_add(&text, "}");
    pdlvm_ir *ir = module_from_text(test, text.data, 0);
    buffer_clear(&text);
    return ir;
}

static void check_every_pair(fixture *test, pdlvm_ir *ir, const pdlvm_block *blocks,
                             const flow_graph *graph) {
    for (uint32_t definer = 0; definer < BLOCKS; definer++) {
        uint32_t undominated = reached_avoiding(graph, definer);
        pdlvm_value value = pdlvm_op_result(ir, pdlvm_block_first_op(ir, blocks[definer]), 0);
        for (uint32_t user = 0; user < BLOCKS; user++) {
            pdlvm_op branch = pdlvm_block_last_op(ir, blocks[user]);
            pdlvm_value own = pdlvm_op_operand(ir, branch, 0);
            assert_ok(test, pdlvm_op_set_operand(ir, branch, 0, value));
            assert_int_equal(pdlvm_ir_verify(ir),
                             undominated >> user & 1 ? PDLVM_ERR_INVALID_IR : PDLVM_OK);
            assert_ok(test, pdlvm_op_set_operand(ir, branch, 0, own));
        }
    }
    buffer_clear(&test->diagnostics);
}

/* One function is rewired again and again, so a stale dominator tree would show too. */
static void dominance_agrees_with_its_definition_on_random_graphs(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir = read_chain(test);
    pdlvm_block blocks[BLOCKS] = {pdlvm_op_block(ir, op_named(ir, "t.define"))};
    for (uint32_t i = 1; i < BLOCKS; i++)
        blocks[i] = pdlvm_block_next(ir, blocks[i - 1]);
    uint64_t seed = 0;
    for (uint32_t round = 0; round < 400; round++) {
        flow_graph graph;
        for (uint32_t from = 0; from < BLOCKS; from++)
            for (uint32_t i = 0; i < SUCCESSORS; i++) {
                uint32_t to = 1 + (random_below(&seed, 3) ? random_below(&seed, BLOCKS) : from) %
                                      (BLOCKS - 1);
                graph.successors[from][i] = to;
                assert_ok(test, pdlvm_op_set_successor(ir, pdlvm_block_last_op(ir, blocks[from]), i,
                                                       blocks[to]));
            }
        check_every_pair(test, ir, blocks, &graph);
    }
    pdlvm_ir_destroy(ir);
}

/* The function is first verified while an op hides the branch that reaches the bad use. */
static void erasing_the_op_after_a_branch_makes_its_edges_count(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir = module_from_text(test,
                                    "func.func @f() { \"t.entry\"()[^middle] : () -> ()\n"
                                    "^use: " USE "^unreachable: " DEFINE
                                    "^middle: \"t.branch\"()[^use] : () -> ()\n"
                                    "\"t.extra\"() : () -> () }",
                                    PDLVM_READ_UNVERIFIED);
    assert_int_equal(pdlvm_ir_verify(ir), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "must end its block");
    assert_ok(test, pdlvm_op_erase(ir, op_named(ir, "t.extra")));
    assert_int_equal(pdlvm_ir_verify(ir), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "does not dominate");
    pdlvm_ir_destroy(ir);
}

/* Each op goes between the last two, which uses up the gaps between their numbers. */
static void order_within_a_block_survives_many_insertions_at_one_place(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir = module_from_text(test, "func.func @f() {" DEFINE USE "return }", 0);
    pdlvm_op use = op_named(ir, "t.use");
    pdlvm_value last = pdlvm_op_operand(ir, use, 0);
    pdlvm_type type = pdlvm_value_type(ir, last);
    pdlvm_op_spec spec = {sizeof spec, "t.step", &last, 1, &type, .result_count = 1};
    pdlvm_op step = {0};
    for (uint32_t i = 0; i < 5000; i++) {
        assert_ok(test, pdlvm_op_create(ir, (pdlvm_position){.before = use}, &spec, &step));
        last = pdlvm_op_result(ir, step, 0);
    }
    assert_ok(test, pdlvm_op_set_operand(ir, use, 0, last));
    assert_ok(test, pdlvm_ir_verify(ir));
    assert_ok(test,
              pdlvm_op_move(ir, step, (pdlvm_position){.before = pdlvm_op_previous(ir, step)}));
    assert_int_equal(pdlvm_ir_verify(ir), PDLVM_ERR_INVALID_IR);
    pdlvm_ir_destroy(ir);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_rule_of_validity_holds),
        FIXTURE_TEST(dominance_agrees_with_its_definition_on_random_graphs),
        FIXTURE_TEST(erasing_the_op_after_a_branch_makes_its_edges_count),
        FIXTURE_TEST(order_within_a_block_survives_many_insertions_at_one_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
