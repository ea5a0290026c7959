/* Steps through nested ops by their links, so depth costs no stack. */
#ifndef PDLVM_IR_WALK_H
#define PDLVM_IR_WALK_H

#include "ir/arena.h"

/* Each of these gives the null node, with id 0, when there is no such op. */

ir_node *ir_first_nested(const pdlvm_ir *ir, const ir_node *op);

/* The first op of the later blocks and regions of the op that holds `block`. */
ir_node *ir_first_after_block(const pdlvm_ir *ir, const ir_node *block);

/* The rare part of ir_next_nested. */
ir_node *ir_next_across_blocks(const pdlvm_ir *ir, const ir_node *op, const ir_node *top);

/* Ops mostly lie in memory in their order, and a walk would otherwise wait for each in turn. */
enum { OPS_FETCHED_AHEAD = 48 };

/* Finding a region takes two loads, from memory that a walk otherwise leaves alone. Those for the
 * next ops that have regions mostly lie a little further on. */
static ALWAYS_INLINE void ir_fetch_for_later_regions(const pdlvm_ir *ir, const ir_node *op) {
    enum { LINE = 64, FIRST_LINE = 12, LINES = 8 };
    for (size_t line = FIRST_LINE; line < FIRST_LINE + LINES; line++) {
        PREFETCH_PAST(ir_get_cold(ir, op->id), line * LINE);
        PREFETCH_PAST(ir_extras(ir, op), line * LINE);
    }
}

/* The op after this one in its block. In IR that was just read it is mostly the next node. Testing
 * for that lets the processor go on before the link has arrived. */
static ALWAYS_INLINE ir_node *ir_next_in_block(const pdlvm_ir *ir, const ir_node *op) {
    PREFETCH_PAST(op, OPS_FETCHED_AHEAD * sizeof *op);
    bool is_adjacent = (op->next == op->id + 1) & (op->next % IR_CHUNK_NODES != 0);
    return LIKELY(is_adjacent) ? (ir_node *)op + 1 : ir_get(ir, op->next);
}

/* The next op with the same parent op. */
static inline ir_node *ir_next_sibling(const pdlvm_ir *ir, const ir_node *op) {
    PREFETCH_PAST(op, OPS_FETCHED_AHEAD * sizeof *op);
    return LIKELY(op->next) ? ir_get(ir, op->next) : ir_first_after_block(ir, ir_parent(ir, op));
}

/* The next op in pre-order within `top`, leaving out what `op` holds. */
static inline ir_node *ir_skip_preorder(const pdlvm_ir *ir, const ir_node *op, const ir_node *top) {
    for (; op != top && op->id; op = ir_parent_op(ir, op)) {
        ir_node *sibling = ir_next_sibling(ir, op);
        if (LIKELY(sibling->id))
            return sibling;
    }
    return ir_get(ir, 0);
}

/* Pre-order starts with `top`. */
static inline ir_node *ir_next_preorder(const pdlvm_ir *ir, const ir_node *op, const ir_node *top) {
    if (UNLIKELY(op->state & IR_HAS_REGIONS)) {
        ir_node *nested = ir_first_nested(ir, op);
        if (nested->id)
            return nested;
    }
    return ir_skip_preorder(ir, op, top);
}

/* The same for an op that is not `top`, with the usual case first. */
static ALWAYS_INLINE ir_node *ir_next_nested(const pdlvm_ir *ir, const ir_node *op,
                                             const ir_node *top) {
    return LIKELY(op->next && !(op->state & IR_HAS_REGIONS)) ? ir_next_in_block(ir, op)
                                                             : ir_next_across_blocks(ir, op, top);
}

static inline ir_node *ir_first_postorder(const pdlvm_ir *ir, ir_node *op) {
    while (UNLIKELY(op->state & IR_HAS_REGIONS)) {
        ir_node *nested = ir_first_nested(ir, op);
        if (!nested->id)
            break;
        op = nested;
    }
    return op;
}

/* Post-order ends with `top`. */
static inline ir_node *ir_next_postorder(const pdlvm_ir *ir, const ir_node *op,
                                         const ir_node *top) {
    if (op == top)
        return ir_get(ir, 0);
    ir_node *sibling = ir_next_sibling(ir, op);
    return LIKELY(sibling->id) ? ir_first_postorder(ir, sibling) : ir_parent_op(ir, op);
}

#endif
