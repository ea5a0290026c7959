#include "driver/worklist.h"

#include "driver/order.h"
#include "ir/nesting.h"
#include "ir/walk.h"

static inline bool push(worklist *self, ir_node *op) {
    if (op->state & (IR_QUEUED | IR_ERASED))
        return true;
    if (!VEC_PUSH(&self->vm->job, &self->stack, op->id))
        return false;
    op->state |= IR_QUEUED;
    return true;
}

/* Queues the op, and those after it up to the end of the block or to the next that has regions.
 * None of them is queued yet. Gives the last of them, or NULL on failure. */
static ir_node *push_run(worklist *self, ir_node *op, uint64_t *operands) {
    const pdlvm_ir *ir = self->ir;
    id_vec stack = self->stack;
    uint64_t operand_count = 0;
    for (;;) {
        if (UNLIKELY(stack.count == stack.capacity)) {
            self->stack = stack;
            if (!VEC_RESERVE(&self->vm->job, &self->stack, 1))
                return NULL;
            stack = self->stack;
        }
        stack.items[stack.count++] = op->id;
        op->state |= IR_QUEUED;
        operand_count += op->operand_count;
        ir_node *next = ir_next_in_block(ir, op);
        if (UNLIKELY(!op->next || (next->state & IR_HAS_REGIONS)))
            break;
        op = next;
    }
    self->stack.count = stack.count;
    *operands += operand_count;
    return op;
}

/* The order is post-order, except that an op's ancestors follow its first nested op. */
static bool fill_bottom_up(worklist *self, uint64_t *operands) {
    const pdlvm_ir *ir = self->ir;
    ir_node *first = ir_first_nested(ir, self->scope);
    for (ir_node *op = first->id ? ir_first_postorder(ir, first) : NULL; op && op != self->scope;
         op = ir_next_postorder(ir, op, self->scope)) {
        if (op->prev && !(op->state & IR_HAS_REGIONS)) {
            op = push_run(self, op, operands);
            if (!op)
                return false;
            continue;
        }
        *operands += op->operand_count;
        if (!push(self, op))
            return false;
        for (ir_node *above = ir_parent_op(ir, op);
             !op->prev && above != self->scope && !(above->state & IR_QUEUED);
             above = ir_parent_op(ir, above))
            if (!push(self, above))
                return false;
    }
    return true;
}

/* Leaves the first op of a pre-order or post-order walk on top. */
static bool fill_in_walk_order(worklist *self, bool is_preorder, uint64_t *operands) {
    const pdlvm_ir *ir = self->ir;
    ir_node *op = ir_first_nested(ir, self->scope);
    for (op = is_preorder ? op : ir_first_postorder(ir, op); op->id && op != self->scope;
         op = is_preorder ? ir_next_preorder(ir, op, self->scope)
                          : ir_next_postorder(ir, op, self->scope)) {
        *operands += op->operand_count;
        if (!push(self, op))
            return false;
    }
    id_vec_reverse(&self->stack);
    return true;
}

bool worklist_fill(worklist *self, const ir_node *scope, pdlvm_driver order, uint64_t *operands) {
    self->scope = scope;
    self->order = order;
    *operands = 0;
    bool ok = order == PDLVM_GREEDY
                  ? fill_bottom_up(self, operands)
                  : fill_in_walk_order(self, order == PDLVM_GREEDY_TOP_DOWN, operands);
    order_begin(self, self->stack.count + *operands);
    return ok;
}

void worklist_drop_if(worklist *self, bool (*is_unwanted)(const pdlvm_ir *ir, const ir_node *op)) {
    for (uint32_t i = 0; i < self->stack.count; i++) {
        ir_node *op = ir_get(self->ir, self->stack.items[i]);
        if (is_unwanted(self->ir, op))
            op->state &= ~(uint32_t)IR_QUEUED;
    }
}

bool worklist_resume(worklist *self) {
    if (!self->postponed.count)
        return false;
    id_vec empty = self->stack;
    self->stack = self->postponed;
    self->postponed = empty;
    id_vec_reverse(&self->stack);
    return true;
}

void worklist_clear(worklist *self) {
    for (ir_node *op; (op = worklist_pop(self));)
        op->state &= ~(uint32_t)IR_WAITING;
}

/* This queues only the near ancestors, so that a rewrite costs no more in deeply nested IR. The
 * others wait for the next sweep. Nothing outside the scope is queued. */
static NOINLINE bool push_with_ancestors(worklist *self, ir_node *op) {
    enum { NEAR_LEVELS = 16 };
    const ir_node *top = ir_parent_op(self->ir, op);
    for (uint32_t level = 0; top->id && top != self->scope && level < NEAR_LEVELS; level++)
        top = ir_parent_op(self->ir, top);
    if (!(top->state & IR_QUEUED) && !ir_lies_within(&self->vm->job, self->ir, top, self->scope))
        return job_ok(&self->vm->job);
    for (; op != top; op = ir_parent_op(self->ir, op))
        if (!push(self, op))
            return false;
    return true;
}

static bool push_users(worklist *self, const ir_node *value) {
    for (ir_words_id use = value->first_use; use; use = ir_get_use(self->ir, use)->next)
        if (!vm_spend_steps(self->vm, STEPS_PER_VISIT) ||
            !push_with_ancestors(self, ir_get(self->ir, ir_get_use(self->ir, use)->user)))
            return false;
    return true;
}

bool worklist_follow_edits(worklist *self) {
    const pdlvm_ir *ir = self->ir;
    id_vec *stack = &self->stack;
    /* The ops of this block are in the scope, and their ancestors are queued. */
    ir_id open_block = ir_get(ir, id_span_at(ir_regions(ir, self->scope), 0))->first_child;
    const ir_edit *edit = ir->journal.edits.items;
    for (const ir_edit *end = edit + ir->journal.edits.count; edit < end; edit++) {
        ir_node *node = ir_get(ir, edit->node);
        if (UNLIKELY(edit->kind == EDIT_SET_TYPE) && !push_users(self, node))
            return false;
        if (LIKELY(node->parent == open_block && VEC_HAS_ROOM(stack, 1))) {
            /* This avoids a jump, since it is hard to predict which ops are queued already. */
            bool is_new = (node->name != 0) & !(node->state & (IR_QUEUED | IR_ERASED));
            stack->items[stack->count] = node->id;
            stack->count += is_new;
            node->state |= is_new ? IR_QUEUED : 0;
        } else if (node->name && edit->kind != EDIT_ERASED_OP && edit->kind != EDIT_ERASED_NESTED) {
            if (!push_with_ancestors(self, node))
                return false;
            open_block = node->state & IR_QUEUED ? node->parent : open_block;
        }
    }
    return true;
}
