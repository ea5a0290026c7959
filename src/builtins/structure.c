/* Built-ins that search the IR: nesting, branches, dominance, dependence and the uses of symbols.
 */
#include "builtins/arguments.h"

#include <stdlib.h>

enum { ALL_EDGES, FIRST_EDGES };

/* How a search from a block back towards the entry block can end. */
enum { REACHED, CUT_OFF, UNDECIDED };

static pdlvm_item item_argument(const invocation *self, size_t argument) {
    return kind_of_items(self->call, argument) == PDLVM_KIND_OP
               ? (pdlvm_item){.op = pdlvm_call_op(self->call, argument)}
               : (pdlvm_item){.value = pdlvm_call_value(self->call, argument)};
}

static pdlvm_status block_of(invocation *self) {
    pdlvm_item item = item_argument(self, 0);
    pdlvm_block block =
        item.op.id ? pdlvm_op_block(self->ir, item.op) : pdlvm_value_block(self->ir, item.value);
    REQUIRE(block.id, "it is erased, or the outermost op");
    return pdlvm_call_set_block(self->call, 0, block);
}

static pdlvm_status region_of(invocation *self) {
    pdlvm_region region = pdlvm_block_region(self->ir, pdlvm_call_block(self->call, 0));
    REQUIRE(region.id, "the block is erased");
    return pdlvm_call_set_region(self->call, 0, region);
}

static pdlvm_status previous_op(invocation *self) {
    pdlvm_op previous = pdlvm_op_previous(self->ir, pdlvm_call_op(self->call, 0));
    REQUIRE(previous.id, "the op is the first of its block");
    return pdlvm_call_set_op(self->call, 0, previous);
}

static pdlvm_status region_count(invocation *self) {
    return give_count(self, pdlvm_op_region_count(self->ir, pdlvm_call_op(self->call, 0)));
}

static pdlvm_status region_at(invocation *self) {
    pdlvm_op op = pdlvm_call_op(self->call, 0);
    size_t index;
    REQUIRE(index_argument(self, 1, pdlvm_op_region_count(self->ir, op), &index), OUT_OF_RANGE);
    return pdlvm_call_set_region(self->call, 0, pdlvm_op_region(self->ir, op, index));
}

static pdlvm_status location_of(invocation *self) {
    return pdlvm_op_location(self->ir, pdlvm_call_op(self->call, 0), &self->attr);
}

static pdlvm_status successors(invocation *self) {
    pdlvm_op op = pdlvm_call_op(self->call, 0);
    size_t count = pdlvm_op_successor_count(self->ir, op);
    pdlvm_block *blocks = pdlvm_call_scratch(self->call, count, sizeof *blocks);
    for (size_t i = 0; blocks && i < count; i++)
        blocks[i] = pdlvm_op_successor(self->ir, op, i);
    return blocks ? pdlvm_call_set_blocks(self->call, 0, blocks, count) : PDLVM_ERR_NO_MEMORY;
}

static pdlvm_status predecessors(invocation *self) {
    const pdlvm_edge first = pdlvm_block_first_edge(self->ir, pdlvm_call_block(self->call, 0));
    size_t count = 0, most = SIZE_MAX;
    REQUIRE(self->variant == ALL_EDGES || index_argument(self, 1, INT64_MAX, &most), OUT_OF_RANGE);
    for (pdlvm_edge edge = first; edge.branch.id && count < most;
         edge = pdlvm_edge_next(self->ir, edge))
        count++;
    pdlvm_block *blocks = pdlvm_call_scratch(self->call, count, sizeof *blocks);
    pdlvm_edge edge = first;
    for (size_t i = 0; blocks && i < count; i++, edge = pdlvm_edge_next(self->ir, edge))
        blocks[i] = pdlvm_op_block(self->ir, edge.branch);
    return blocks ? pdlvm_call_set_blocks(self->call, 0, blocks, count) : PDLVM_ERR_NO_MEMORY;
}

static pdlvm_status single_predecessor(invocation *self) {
    pdlvm_edge edge = pdlvm_block_first_edge(self->ir, pdlvm_call_block(self->call, 0));
    REQUIRE(edge.branch.id, "no edge leads to the block");
    REQUIRE(!pdlvm_edge_next(self->ir, edge).branch.id, "several edges lead to the block");
    return pdlvm_call_set_block(self->call, 0, pdlvm_op_block(self->ir, edge.branch));
}

static pdlvm_status entry_block(invocation *self) {
    pdlvm_block entry = pdlvm_region_first_block(self->ir, pdlvm_call_region(self->call, 0));
    REQUIRE(entry.id, "the region is empty");
    return pdlvm_call_set_block(self->call, 0, entry);
}

static bool is_listed(const pdlvm_block *blocks, size_t count, pdlvm_block block) {
    while (count)
        if (blocks[--count].id == block.id)
            return true;
    return false;
}

/* The search is breadth first, and follows so few edges that it takes constant time. */
static int search_backwards(const pdlvm_ir *ir, pdlvm_block start) {
    enum { MOST_EDGES = 16 };
    const pdlvm_block entry = pdlvm_region_first_block(ir, pdlvm_block_region(ir, start));
    pdlvm_block found[MOST_EDGES + 1] = {start};
    size_t count = 1, followed = 0;
    if (start.id == entry.id)
        return REACHED;
    for (size_t done = 0; done < count; done++)
        for (pdlvm_edge edge = pdlvm_block_first_edge(ir, found[done]); edge.branch.id;
             edge = pdlvm_edge_next(ir, edge)) {
            pdlvm_block source = pdlvm_op_block(ir, edge.branch);
            if (followed++ == MOST_EDGES)
                return UNDECIDED;
            if (source.id == entry.id)
                return REACHED;
            if (!is_listed(found, count, source))
                found[count++] = source;
        }
    return CUT_OFF;
}

static pdlvm_status search_ends_as(invocation *self) {
    return holds_if(search_backwards(self->ir, pdlvm_call_block(self->call, 0)) == self->variant);
}

typedef struct {
    pdlvm_block block;
    bool is_reached;
} block_mark;

static int compare_marks(const void *one, const void *other) {
    uint32_t a = ((const block_mark *)one)->block.id, b = ((const block_mark *)other)->block.id;
    return (a > b) - (a < b);
}

/* Gives whether the block had no mark yet. Midway through a rewrite, a branch may lead to a block
 * that is not among them. */
static bool mark_block(block_mark *marks, size_t count, pdlvm_block block) {
    block_mark *mark =
        bsearch(&(block_mark){.block = block}, marks, count, sizeof *marks, compare_marks);
    if (!mark || mark->is_reached)
        return false;
    return mark->is_reached = true;
}

static pdlvm_status unreachable_blocks(invocation *self) {
    const pdlvm_ir *ir = self->ir;
    const pdlvm_block entry = pdlvm_region_first_block(ir, pdlvm_call_region(self->call, 0));
    size_t count = 0, listed = 0;
    for (pdlvm_block block = entry; block.id; block = pdlvm_block_next(ir, block))
        count++;
    block_mark *marks = pdlvm_call_scratch(self->call, count, sizeof *marks);
    pdlvm_block *blocks = marks ? pdlvm_call_scratch(self->call, count, sizeof *blocks) : NULL;
    if (!blocks)
        return PDLVM_ERR_NO_MEMORY;
    block_mark *next = marks;
    for (pdlvm_block block = entry; block.id; block = pdlvm_block_next(ir, block))
        *next++ = (block_mark){.block = block};
    qsort(marks, count, sizeof *marks, compare_marks);
    /* `blocks` is the search's stack until that is empty, and then the result. */
    if (mark_block(marks, count, entry))
        blocks[listed++] = entry;
    while (listed) {
        pdlvm_op branch = pdlvm_block_last_op(ir, blocks[--listed]);
        size_t edges = pdlvm_op_successor_count(ir, branch);
        PROPAGATE(pdlvm_call_spend(self->call, edges));
        for (size_t i = 0; i < edges; i++)
            if (mark_block(marks, count, pdlvm_op_successor(ir, branch, i)))
                blocks[listed++] = pdlvm_op_successor(ir, branch, i);
    }
    for (pdlvm_block block = entry; block.id; block = pdlvm_block_next(ir, block))
        if (mark_block(marks, count, block))
            blocks[listed++] = block;
    return pdlvm_call_set_blocks(self->call, 0, blocks, listed);
}

/* These add to the count, and fill `ops` unless it is NULL. */
static void walk_op(const pdlvm_ir *ir, pdlvm_op top, pdlvm_op *ops, size_t *count) {
    for (pdlvm_op op = top; op.id; op = pdlvm_walk_preorder(ir, top, op), ++*count)
        if (ops)
            ops[*count] = op;
}

static void walk_block(const pdlvm_ir *ir, pdlvm_block block, pdlvm_op *ops, size_t *count) {
    for (pdlvm_op op = pdlvm_block_first_op(ir, block); op.id; op = pdlvm_op_next(ir, op))
        walk_op(ir, op, ops, count);
}

static size_t walk_argument(const invocation *self, pdlvm_op *ops) {
    size_t count = 0;
    if (kind_of_items(self->call, 0) == PDLVM_KIND_OP)
        walk_op(self->ir, pdlvm_call_op(self->call, 0), ops, &count);
    else if (kind_of_items(self->call, 0) == PDLVM_KIND_BLOCK)
        walk_block(self->ir, pdlvm_call_block(self->call, 0), ops, &count);
    else
        for (pdlvm_block block =
                 pdlvm_region_first_block(self->ir, pdlvm_call_region(self->call, 0));
             block.id; block = pdlvm_block_next(self->ir, block))
            walk_block(self->ir, block, ops, &count);
    return count;
}

static pdlvm_status walk(invocation *self) {
    pdlvm_op *ops = pdlvm_call_scratch(self->call, walk_argument(self, NULL), sizeof *ops);
    return ops ? pdlvm_call_set_ops(self->call, 0, ops, walk_argument(self, ops))
               : PDLVM_ERR_NO_MEMORY;
}

static pdlvm_status dominates(invocation *self) {
    bool answer;
    PROPAGATE(
        pdlvm_dominates(self->ir, item_argument(self, 0), pdlvm_call_op(self->call, 1), &answer));
    return holds_if(answer);
}

static pdlvm_status depends_on(invocation *self) {
    bool answer;
    PROPAGATE(pdlvm_depends_on(self->ir, item_argument(self, 0), item_argument(self, 1), &answer));
    return holds_if(answer);
}

static pdlvm_status captured_values(invocation *self) {
    pdlvm_region region = pdlvm_call_region(self->call, 0);
    size_t count;
    PROPAGATE(pdlvm_region_captures(self->ir, region, NULL, 0, &count));
    pdlvm_value *values = pdlvm_call_scratch(self->call, count, sizeof *values);
    if (!values)
        return PDLVM_ERR_NO_MEMORY;
    PROPAGATE(pdlvm_region_captures(self->ir, region, values, count, &count));
    return pdlvm_call_set_values(self->call, 0, values, count);
}

static pdlvm_status backward_slice(invocation *self) {
    pdlvm_call *call = self->call;
    size_t arguments = pdlvm_call_argument_count(call), from_count = 0, count;
    pdlvm_op *from = pdlvm_call_scratch(call, count_items(self, 0, arguments), sizeof *from);
    if (!from)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t argument = 0; argument < arguments; argument++)
        for (size_t i = 0; i < pdlvm_call_length(call, argument); i++)
            from[from_count++] =
                kind_of_items(call, argument) == PDLVM_KIND_OP
                    ? pdlvm_call_op_at(call, argument, i)
                    : pdlvm_value_defining_op(self->ir, pdlvm_call_value_at(call, argument, i));
    PROPAGATE(pdlvm_backward_slice(self->ir, from, from_count, NULL, 0, &count));
    pdlvm_op *ops = pdlvm_call_scratch(call, count, sizeof *ops);
    if (!ops)
        return PDLVM_ERR_NO_MEMORY;
    PROPAGATE(pdlvm_backward_slice(self->ir, from, from_count, ops, count, &count));
    return pdlvm_call_set_ops(call, 0, ops, count);
}

static pdlvm_status symbol_users(invocation *self) {
    pdlvm_op symbol = pdlvm_call_op(self->call, 0);
    size_t count;
    PROPAGATE(pdlvm_symbol_users(self->ir, symbol, NULL, 0, &count));
    pdlvm_op *users = pdlvm_call_scratch(self->call, count, sizeof *users);
    if (!users)
        return PDLVM_ERR_NO_MEMORY;
    PROPAGATE(pdlvm_symbol_users(self->ir, symbol, users, count, &count));
    return pdlvm_call_set_ops(self->call, 0, users, count);
}

const builtin structure_builtins[] = {
    {"block_of", "op|value -> block", block_of, 0, CONSTRAINT},
    {"region_of", "block -> region", region_of, 0, CONSTRAINT},
    {"previous_op", "op -> op", previous_op, 0, CONSTRAINT},
    {"region_count", "op -> attr", region_count, 0, CONSTRAINT},
    {"region_at", "op, attr -> region", region_at, 0, CONSTRAINT},
    {"location_of", "op -> attr", location_of, 0, CONSTRAINT},
    {"successors", "op -> blocks", successors, 0, CONSTRAINT},
    {"predecessors", "block -> blocks", predecessors, ALL_EDGES, CONSTRAINT},
    {"first_predecessors", "block, attr -> blocks", predecessors, FIRST_EDGES, CONSTRAINT},
    {"single_predecessor", "block -> block", single_predecessor, 0, CONSTRAINT},
    {"entry_block", "region -> block", entry_block, 0, CONSTRAINT},
    {"is_near_entry", "block", search_ends_as, REACHED, CONSTRAINT},
    {"is_cut_off", "block", search_ends_as, CUT_OFF, CONSTRAINT},
    {"unreachable_blocks", "region -> blocks", unreachable_blocks, 0, CONSTRAINT},
    {"walk", "op|region|block -> ops", walk, 0, CONSTRAINT},
    {"dominates", "op|value, op", dominates, 0, CONSTRAINT},
    {"depends_on", "op|value, op|value", depends_on, 0, CONSTRAINT},
    {"captured_values", "region -> values", captured_values, 0, CONSTRAINT},
    {"backward_slice", "op|ops|value|values... -> ops", backward_slice, 0, CONSTRAINT},
    {"symbol_users", "op -> ops", symbol_users, 0, FAR_CONSTRAINT},
    {0},
};
