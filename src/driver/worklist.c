#include "driver/worklist.h"

#include "ir/walk.h"

static inline bool push(run *self, ir_node *op) {
    if (op->state & (IR_QUEUED | IR_ERASED))
        return true;
    if (!VEC_PUSH(&self->vm->job, &self->vm->worklist, op->id))
        return false;
    op->state |= IR_QUEUED;
    return true;
}

/* Post-order, except that an op's ancestors follow its first nested op. */
static bool fill_bottom_up(run *self, uint64_t *operands) {
    const pdlvm_ir *ir = self->ir;
    ir_node *first = ir_first_nested(ir, self->scope);
    for (ir_node *op = first->id ? ir_first_postorder(ir, first) : NULL; op && op != self->scope;
         op = ir_next_postorder(ir, op, self->scope)) {
        *operands += op->operand_count;
        if (!push(self, op))
            return false;
        if (LIKELY(op->prev))
            continue;
        for (ir_node *above = ir_parent_op(ir, op);
             above != self->scope && !(above->state & IR_QUEUED); above = ir_parent_op(ir, above))
            if (!push(self, above))
                return false;
    }
    return true;
}

/* Leaves the first op of a pre-order or post-order walk on top. */
static bool fill_in_walk_order(run *self, bool is_preorder, uint64_t *operands) {
    const pdlvm_ir *ir = self->ir;
    ir_node *op = ir_first_nested(ir, self->scope);
    for (op = is_preorder ? op : ir_first_postorder(ir, op); op->id && op != self->scope;
         op = is_preorder ? ir_next_preorder(ir, op, self->scope)
                          : ir_next_postorder(ir, op, self->scope)) {
        *operands += op->operand_count;
        if (!push(self, op))
            return false;
    }
    id_vec_reverse(&self->vm->worklist);
    return true;
}

static COLD void drop_rule_ops(run *self) {
    const id_vec *stack = &self->vm->worklist;
    for (uint32_t i = 0; i < stack->count; i++) {
        ir_node *op = ir_get(self->ir, stack->items[i]);
        if (is_rule_op(self->ir, op))
            op->state &= ~(uint32_t)IR_QUEUED;
    }
}

bool worklist_fill(run *self, pdlvm_driver driver, bool is_first) {
    uint64_t operands = 0;
    bool ok = driver == PDLVM_GREEDY
                  ? fill_bottom_up(self, &operands)
                  : fill_in_walk_order(self, driver == PDLVM_GREEDY_TOP_DOWN, &operands);
    if (self->options.flags & PDLVM_RUN_SKIP_RULE_OPS)
        drop_rule_ops(self);
    if (is_first) {
        self->vm->report.ops += self->vm->worklist.count;
        run_grant_budgets(self, self->vm->worklist.count + operands);
    }
    return ok;
}

/* Far up, a queued ancestor is taken to be in scope and to have its own ancestors queued, so that
 * a rewrite costs no more in deeply nested IR. */
static inline bool push_with_ancestors(run *self, ir_node *op) {
    enum { NEAR_LEVELS = 16 };
    const ir_node *top = op;
    for (uint32_t level = 0; top->id; level++) {
        top = ir_parent_op(self->ir, top);
        if (top == self->scope || (level >= NEAR_LEVELS && (top->state & IR_QUEUED)))
            break;
    }
    for (; top->id && op != top; op = ir_parent_op(self->ir, op))
        if (!push(self, op))
            return false;
    return true;
}

static bool push_users(run *self, const ir_node *value) {
    for (ir_words_id use = value->first_use; use; use = ir_get_use(self->ir, use)->next)
        if (!push_with_ancestors(self, ir_get(self->ir, ir_get_use(self->ir, use)->user)))
            return false;
    return true;
}

bool worklist_follow_edits(run *self) {
    const ir_journal *journal = &self->ir->journal;
    ir_id last_block = 0; /* whose ancestors are known to be queued */
    for (uint32_t i = 0; i < journal->edits.count; i++) {
        const ir_edit *edit = &journal->edits.items[i];
        ir_node *node = ir_get(self->ir, edit->node);
        if (UNLIKELY(edit->kind == EDIT_SET_TYPE) && !push_users(self, node))
            return false;
        if (!node->name || edit->kind == EDIT_ERASED_OP || edit->kind == EDIT_ERASED_NESTED)
            continue;
        if (!(node->parent == last_block && last_block ? push(self, node)
                                                       : push_with_ancestors(self, node)))
            return false;
        last_block = node->state & IR_QUEUED ? node->parent : last_block;
    }
    return true;
}
