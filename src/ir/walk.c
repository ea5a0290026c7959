#include "ir/walk.h"

static ir_node *first_op_from(const pdlvm_ir *ir, const ir_node *region, ir_id block) {
    while (region->id) {
        for (; block; block = ir_get(ir, block)->next)
            if (ir_get(ir, block)->first_child)
                return ir_get(ir, ir_get(ir, block)->first_child);
        region = ir_get(ir, region->next);
        block = region->first_child;
    }
    return ir_get(ir, 0);
}

ir_node *ir_first_nested(const pdlvm_ir *ir, const ir_node *op) {
    ir_fetch_for_later_regions(ir, op);
    const ir_node *region = ir_get(ir, id_span_at(ir_regions(ir, op), 0));
    return first_op_from(ir, region, region->first_child);
}

ir_node *ir_first_after_block(const pdlvm_ir *ir, const ir_node *block) {
    return first_op_from(ir, ir_parent(ir, block), block->next);
}

/* A walk fetches ahead once an op, which leaves out as many nodes as are no ops. Those of an op
 * with regions lie just before it, and are fetched here. */
ir_node *ir_next_across_blocks(const pdlvm_ir *ir, const ir_node *op, const ir_node *top) {
    enum { USUAL_INNER_NODES = 6 };
    for (size_t i = 1; (op->state & IR_HAS_REGIONS) && i <= USUAL_INNER_NODES; i++)
        PREFETCH_PAST(op, (OPS_FETCHED_AHEAD - i) * sizeof *op);
    return ir_next_preorder(ir, op, top);
}
