#include "driver/order.h"

enum { MANY_OPERANDS = 64 };

void order_begin(worklist *self, uint64_t size) {
    self->moves_left = BASE_MOVES + (int64_t)size * MOVES_PER_ITEM;
}

/* What a large rewrite creates may be moved as often as what was there before. */
static int64_t cost_of_edits(const pdlvm_ir *ir) {
    int64_t cost = 0;
    for (uint32_t i = 0; i < ir->journal.edits.count; i++) {
        const ir_edit *edit = &ir->journal.edits.items[i];
        if (edit->kind == EDIT_SET_OPERAND || edit->kind == EDIT_MOVED)
            cost++;
        else if (edit->kind == EDIT_CREATED_OP)
            cost -= MOVES_PER_ITEM * (1 + (int64_t)ir_get(ir, edit->node)->operand_count);
    }
    return cost;
}

void order_count_moves(worklist *self) {
    if (!order_follows_dependences(self))
        self->moves_left -= cost_of_edits(self->ir);
    /* Reversing helps where an op is replaced by an earlier one that is not among its operands. */
    if (order_follows_dependences(self) && self->order == PDLVM_GREEDY) {
        id_vec_reverse(&self->stack);
        self->order = PDLVM_GREEDY_TOP_DOWN;
    }
}

/* An op that waits itself is passed over, which breaks cycles. The earlier entry of one that is
 * brought forward stays behind, and is skipped as that of an erased op is. */
static bool bring_forward(worklist *self, const ir_node *op) {
    return (op->state & (IR_QUEUED | IR_WAITING)) != IR_QUEUED ||
           VEC_PUSH(&self->vm->job, &self->stack, op->id);
}

/* Brings forward the producers of the operands of `user`, except those directly within `holder`. */
static bool bring_producers_forward(worklist *self, const ir_node *user, const ir_node *holder) {
    const pdlvm_ir *ir = self->ir;
    for (uint32_t i = user->operand_count; i--;) {
        const ir_node *producer = ir_defining_op(ir, ir_get(ir, ir_operand(ir, user, i)));
        if (ir_parent_op(ir, producer) != holder && !bring_forward(self, producer))
            return false;
    }
    return true;
}

/* An op may be replaced by its operands, or by what its regions yield. A single walk has promised
 * to try an op before the one around it. */
static bool bring_dependences_forward(worklist *self, const ir_node *op) {
    const pdlvm_ir *ir = self->ir;
    id_span regions = ir_regions(ir, op);
    for (uint32_t i = 0; i < regions.count; i++) {
        const ir_node *block = ir_get(ir, ir_get(ir, regions.items[i])->last_child);
        if (!bring_producers_forward(self, ir_get(ir, block->last_child), op))
            return false;
    }
    return bring_producers_forward(self, op, op) &&
           (self->order == PDLVM_SINGLE_WALK || bring_forward(self, ir_parent_op(ir, op)));
}

bool order_defer(worklist *self, ir_node *op) {
    if (op->state & IR_WAITING) {
        op->state &= ~(uint32_t)IR_WAITING;
        return false;
    }
    self->vm->root = NULL; /* what fails here is no rule's fault */
    if (op->operand_count > MANY_OPERANDS && self->order != PDLVM_SINGLE_WALK) {
        if (VEC_PUSH(&self->vm->job, &self->postponed, op->id))
            op->state |= IR_QUEUED | IR_WAITING;
    } else if (vm_spend_steps(self->vm, op->operand_count) &&
               VEC_PUSH(&self->vm->job, &self->stack, op->id)) {
        op->state |= IR_QUEUED | IR_WAITING;
        bring_dependences_forward(self, op);
    }
    return true;
}
