/* Random changes through the public API, within a rewrite and outside one. */
#include "engine.h"

#include <string.h>

enum { MOST_PARTS = 256 };

static const char *const input =
    "%g = \"t.graph\"(%h) : (i8) -> i8\n"
    "%h = \"t.graph\"() : () -> i8\n"
    "func.func @f(%x: i8) {\n"
    "  %a:2 = \"t.op\"(%x, %x) : (i8, i8) -> (i8, i8)\n"
    "  \"t.root\"() : () -> ()\n"
    "  \"t.branch\"(%a#1)[^left, ^right] : (i8) -> ()\n"
    "^left:\n"
    "  %l = \"t.holder\"(%x) ({\n"
    "  ^entry(%y: i8):\n"
    "    %sum = arith.addi %y, %a#0 : i8\n"
    "    \"t.yield\"(%sum, %x, %y, %x, %sum) : (i8, i8, i8, i8, i8) -> ()\n"
    "  }, {}) : (i8) -> i8\n"
    "  \"t.branch\"(%l)[^join] : (i8) -> ()\n"
    "^right:\n"
    "  %r = \"t.op\"(%a#0) : (i8) -> i8\n"
    "  \"t.branch\"()[^below] : () -> ()\n"
    "^below:\n"
    "  \"t.branch\"(%r)[^join] : (i8) -> ()\n"
    "^unreachable:\n"
    "  \"t.branch\"(%l, %r)[^below] : (i8, i8) -> ()\n"
    "^join:\n"
    "  return\n"
    "}";

typedef struct {
    pdlvm_op ops[MOST_PARTS];
    pdlvm_value values[MOST_PARTS];
    pdlvm_block blocks[MOST_PARTS];
    pdlvm_region regions[MOST_PARTS];
    size_t op_count, value_count, block_count, region_count;
} parts;

static void list_region(parts *all, const pdlvm_ir *ir, pdlvm_region region) {
    all->regions[all->region_count++] = region;
    for (pdlvm_block block = pdlvm_region_first_block(ir, region); block.id;
         block = pdlvm_block_next(ir, block)) {
        all->blocks[all->block_count++] = block;
        for (size_t i = 0; i < pdlvm_block_argument_count(ir, block); i++)
            all->values[all->value_count++] = pdlvm_block_argument(ir, block, i);
    }
}

static void list_parts(parts *all, const pdlvm_ir *ir) {
    *all = (parts){0};
    pdlvm_op root = pdlvm_ir_root(ir);
    for (pdlvm_op op = root; op.id; op = pdlvm_walk_preorder(ir, root, op)) {
        all->ops[all->op_count++] = op;
        for (size_t i = 0; i < pdlvm_op_result_count(ir, op); i++)
            all->values[all->value_count++] = pdlvm_op_result(ir, op, i);
        for (size_t i = 0; i < pdlvm_op_region_count(ir, op); i++)
            list_region(all, ir, pdlvm_op_region(ir, op, i));
    }
}

#define PICK(kind) all.kind##s[random_below(seed, all.kind##_count)]

static pdlvm_status edit_at_random(pdlvm_ir *ir, uint64_t *seed) {
    parts all;
    list_parts(&all, ir);
    pdlvm_op op = PICK(op);
    pdlvm_block block = PICK(block);
    pdlvm_region region = PICK(region);
    pdlvm_value values[5];
    for (size_t i = 0; i < LENGTH_OF(values); i++)
        values[i] = PICK(value);
    pdlvm_position position = {block, random_below(seed, 4) ? PICK(op) : (pdlvm_op){0}};
    pdlvm_type types[2];
    pdlvm_attr unit;
    pdlvm_type_parse(pdlvm_ir_context(ir), "i1", &types[0]);
    pdlvm_attr_parse(pdlvm_ir_context(ir), "unit", &unit);
    types[1] = types[0];
    pdlvm_op_spec spec = {sizeof spec, "t.new", values, .result_types = types,
                          .successors = &block};
    switch (random_below(seed, 13)) {
    case 0:
        spec.operand_count = random_below(seed, 6);
        spec.successor_count = !position.before.id;
        /* fall through */
    case 1:
        spec.result_count = random_below(seed, 3);
        spec.region_count = random_below(seed, 2);
        return pdlvm_op_create(ir, position, &spec, NULL);
    case 2:
        return pdlvm_op_erase(ir, op);
    case 3:
        return pdlvm_op_replace(ir, op, values, pdlvm_op_result_count(ir, op));
    case 4:
        return pdlvm_op_move(ir, op, position);
    case 5:
        return pdlvm_op_set_operand(ir, op, random_below(seed, pdlvm_op_operand_count(ir, op)),
                                    values[0]);
    case 6:
        return pdlvm_op_set_successor(ir, pdlvm_block_last_op(ir, PICK(block)), 0, block);
    case 7:
        return pdlvm_op_set_attribute(ir, op, "sym_name",
                                      random_below(seed, 2) ? unit : (pdlvm_attr){0});
    case 8:
        return pdlvm_value_set_type(ir, values[0], types[0]);
    case 9:
        return pdlvm_value_replace_uses(ir, values[0], values[1]);
    case 10:
        return pdlvm_region_add_block(ir, region, NULL);
    case 11:
        return pdlvm_block_add_argument(ir, block, types[0], NULL);
    default:
        return pdlvm_region_take_blocks(ir, region, PICK(region));
    }
}

typedef struct {
    uint64_t seed;
    uint32_t edit_count;
    pdlvm_status status;
} plan;

static pdlvm_status follow_plan(pdlvm_call *call, void *user) {
    plan *edits = user;
    for (uint32_t i = 0; i < edits->edit_count; i++)
        edit_at_random(pdlvm_call_ir(call), &edits->seed);
    return edits->status;
}

static engine open_with_plan(fixture *test, plan *edits) {
    assert_ok(test, pdlvm_register_rewrite(test->context, "edit", follow_plan, edits, NULL));
    return engine_open(
        test, "pdl.pattern : benefit(1) { %op = operation \"t.root\" rewrite %op with \"edit\" }",
        input);
}

static void assert_unchanged(fixture *test, const pdlvm_ir *ir, const buffer *before) {
    buffer_clear(&test->diagnostics);
    buffer_clear(&test->output);
    add_snapshot(&test->output, ir);
    assert_same_text(test->output.data, before->data);
}

static const pdlvm_run_options one_walk = {sizeof one_walk, .driver = PDLVM_SINGLE_WALK};

static void a_failed_rewrite_restores_text_handles_and_use_order(void **state) {
    fixture *test = *state;
    plan edits = {.status = PDLVM_ERR_IO};
    engine run = open_with_plan(test, &edits);
    buffer before = {0};
    add_snapshot(&before, run.ir);
    parts old;
    parts now;
    list_parts(&old, run.ir);
    for (uint32_t round = 0; round < 2000; round++) {
        edits.edit_count = round % 12;
        assert_int_not_equal(pdlvm_apply(run.vm, run.ir, &one_walk), PDLVM_OK);
        assert_unchanged(test, run.ir, &before);
        assert_ok(test, pdlvm_ir_verify(run.ir));
        list_parts(&now, run.ir);
        assert_memory_equal(&now, &old, sizeof old);
    }
    buffer_clear(&before);
    engine_close(&run);
}

/* A rewrite is judged on what it touched, which must be as good as verifying everything. */
static void a_kept_rewrite_leaves_ir_that_verifies_in_full(void **state) {
    fixture *test = *state;
    plan edits = {0};
    engine run = open_with_plan(test, &edits);
    size_t kept = 0;
    for (uint32_t round = 0; round < 6000; round++) {
        edits.edit_count = 1 + round % 3;
        if (pdlvm_apply(run.vm, run.ir, &one_walk) == PDLVM_OK)
            kept += pdlvm_vm_report(run.vm)->changed;
        buffer_clear(&test->diagnostics);
        assert_ok(test, pdlvm_ir_verify(run.ir));
        if (round % 20 == 19) {
            pdlvm_ir_destroy(
                module_from_text(test, module_text(test, run.ir, PDLVM_PRINT_GENERIC), 0));
            pdlvm_ir_destroy(run.ir);
            run.ir = module_from_text(test, input, 0);
        }
    }
    assert_in_range(kept, 500, 5000);
    engine_close(&run);
}

/* A host's table of the live ops, and what the IR was like at the last change. */
typedef struct {
    fixture *test;
    parts known;
    buffer snapshot;
    size_t changes;
} side_table;

static pdlvm_status expect_the_old_ir(const pdlvm_change *change, void *user) {
    side_table *table = user;
    assert_unchanged(table->test, change->ir, &table->snapshot);
    for (size_t i = 0; i < change->erased_count; i++)
        assert_true(pdlvm_op_is_live(change->ir, change->erased[i]));
    for (size_t i = 0; i < change->modified_count; i++)
        assert_true(pdlvm_op_is_live(change->ir, change->modified[i]));
    for (size_t i = 0; i < change->created_count; i++)
        assert_false(pdlvm_op_is_live(change->ir, change->created[i]));
    for (size_t i = 0; i < change->replaced_count; i++)
        assert_true(pdlvm_value_first_use(change->ir, change->replaced[i].from).user.id);
    return PDLVM_OK;
}

static pdlvm_status expect_the_new_ops(const pdlvm_change *change, void *user) {
    side_table *table = user;
    parts now;
    list_parts(&now, change->ir);
    assert_int_equal(now.op_count,
                     table->known.op_count + change->created_count - change->erased_count);
    for (size_t i = 0; i < change->erased_count; i++)
        assert_false(pdlvm_op_is_live(change->ir, change->erased[i]));
    for (size_t i = 0; i < change->created_count; i++)
        assert_true(pdlvm_op_is_live(change->ir, change->created[i]));
    for (size_t i = 0; i < change->modified_count; i++)
        assert_true(pdlvm_op_is_live(change->ir, change->modified[i]));
    table->changes++;
    return PDLVM_OK;
}

static pdlvm_status expect_a_heading(const char *data, size_t size, void *user) {
    (void)user;
    buffer trace = {0};
    buffer_write(data, size, &trace);
    assert_contains(trace.data, "on 't.root' (in.mlir:5:3)\n");
    assert_null(strstr(trace.data, "UNKNOWN"));
    assert_null(strstr(trace.data, "%10000"));
    buffer_clear(&trace);
    return PDLVM_OK;
}

static void a_listener_sees_the_ir_before_and_after_and_does_not_alter_the_outcome(void **state) {
    fixture *test = *state;
    plan edits = {0};
    engine run = open_with_plan(test, &edits);
    side_table table = {.test = test};
    pdlvm_run_options watched = one_walk;
    watched.before_change = expect_the_old_ir;
    watched.after_change = expect_the_new_ops;
    watched.trace = expect_a_heading;
    watched.user = &table;
    size_t kept = 0;
    for (uint32_t round = 0; round < 2000; round++) {
        edits.edit_count = 1 + round % 5;
        uint64_t seed = edits.seed;
        pdlvm_ir *unwatched = module_from_text(test, input, 0);
        pdlvm_ir *ir = module_from_text(test, input, 0);
        pdlvm_status status = pdlvm_apply(run.vm, unwatched, &one_walk);
        kept += pdlvm_vm_report(run.vm)->rewrites;
        edits.seed = seed;
        list_parts(&table.known, ir);
        add_snapshot(&table.snapshot, ir);
        assert_int_equal(pdlvm_apply(run.vm, ir, &watched), status);
        buffer_clear(&table.snapshot);
        add_snapshot(&table.snapshot, unwatched);
        assert_unchanged(test, ir, &table.snapshot);
        buffer_clear(&table.snapshot);
        pdlvm_ir_destroy(unwatched);
        pdlvm_ir_destroy(ir);
    }
    assert_int_equal(table.changes, kept);
    assert_in_range(kept, 200, 1800);
    engine_close(&run);
}

static void a_host_may_pass_through_invalid_ir_and_a_refused_change_leaves_no_trace(void **state) {
    fixture *test = *state;
    uint64_t seed = 0;
    size_t refused = 0;
    for (uint32_t round = 0; round < 100; round++) {
        pdlvm_ir *ir = module_from_text(test, input, 0);
        for (uint32_t step = 0; step < 30; step++) {
            buffer before = {0};
            add_snapshot(&before, ir);
            if (edit_at_random(ir, &seed) != PDLVM_OK) {
                assert_unchanged(test, ir, &before);
                refused++;
            }
            pdlvm_status status = pdlvm_ir_verify(ir);
            assert_true(status == PDLVM_OK || status == PDLVM_ERR_INVALID_IR);
            assert_true(*module_text(test, ir, 0));
            buffer_clear(&before);
        }
        pdlvm_ir_destroy(ir);
    }
    assert_in_range(refused, 300, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_failed_rewrite_restores_text_handles_and_use_order),
        FIXTURE_TEST(a_kept_rewrite_leaves_ir_that_verifies_in_full),
        FIXTURE_TEST(a_listener_sees_the_ir_before_and_after_and_does_not_alter_the_outcome),
        FIXTURE_TEST(a_host_may_pass_through_invalid_ir_and_a_refused_change_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
