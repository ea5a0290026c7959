#include "driver/idle_ops.h"

#include "driver/batch.h"
#include "ir/journal.h"
#include "ir/purity.h"

#include <stdio.h>
#include <stdlib.h>

enum { CREDIT_PER_EDIT = 4 };

static inline void unmark(const ir_node *op) {
    ((ir_node *)op)->state &= ~(uint32_t)IR_IDLE;
}

static NOINLINE void mark_batch(const pdlvm_vm *vm, const ir_id *id, const ir_id *past) {
    const prefilter filter = vm->phase->prefilter;
    const pdlvm_ir *ir = vm->ir;
    filtered_op candidates[BATCH_SIZE], *end = candidates;
    for (const pdlvm_context *context = ir->context; id < past; id++) {
        ir_node *op = ir_get(ir, *id);
        /* A rewrite will want these, and a function's worth of them stays in the cache. */
        PREFETCH(ir_get_use(ir, op->first_use));
        PREFETCH(ir_get_cold(ir, *id));
        mark_unless_dead(context, op);
        end = prefilter_append(&filter, op, end);
    }
    end = prefilter_by_details(&filter, ir, candidates, end);
    for (const filtered_op *each = candidates; each < end; each++) {
        unmark(each->op);
        vm_fetch_branch(vm, each);
    }
}

idle_ops idle_ops_find(const pdlvm_vm *vm, id_span ops, bool is_closed) {
    for (uint32_t done = 0; is_closed && done < ops.count; done += BATCH_SIZE)
        mark_batch(vm, ops.items + done,
                   ops.items + (ops.count - done < BATCH_SIZE ? ops.count : done + BATCH_SIZE));
    return (idle_ops){&vm->phase->prefilter, vm->ir, is_closed ? IR_IDLE : 0, ops.count};
}

static inline void unmark_users(idle_ops *self, const pdlvm_ir *ir, const ir_node *value) {
    for (ir_words_id use = value->first_use; use; self->credit--) {
        const ir_use *link = ir_get_use(ir, use);
        unmark(ir_get(ir, link->user));
        use = link->next;
    }
}

static NOINLINE void unmark_users_of_later_results(idle_ops *self, const ir_node *op) {
    id_span results = ir_results(self->ir, op);
    for (uint32_t i = 1; i < results.count; i++, self->credit--)
        unmark_users(self, self->ir, ir_get(self->ir, results.items[i]));
}

static NOINLINE void unmark_producers(idle_ops *self, const ir_node *op) {
    id_span operands = ir_operands(self->ir, op);
    for (uint32_t i = 0; i < operands.count; i++, self->credit--)
        unmark(ir_value_owner(self->ir, ir_get(self->ir, operands.items[i])));
}

/* `node` is an op, or a value whose type has changed. */
static inline void unmark_around(idle_ops *self, const pdlvm_ir *ir, uint32_t asked,
                                 const ir_node *node) {
    unmark(node);
    if (asked & BY_NEIGHBOURS) {
        unmark_users(self, ir, node);
        if (UNLIKELY(node->result_count > 1))
            unmark_users_of_later_results(self, node);
    }
    if (UNLIKELY(asked & BY_USERS) && node->name)
        unmark_producers(self, node);
}

/* An op that loses a use can pass no more guards than before, but it may be dead now. */
void idle_ops_follow_edits(idle_ops *self) {
    enum {
        DROPPING_USE = 1 << EDIT_SET_OPERAND | 1 << EDIT_DROPPED_USE,
        CHANGING = 1 << EDIT_SET_OPERAND | 1 << EDIT_SET_OPERANDS | 1 << EDIT_SET_ATTRIBUTES |
                   1 << EDIT_SET_TYPE
    };
    const pdlvm_ir *ir = self->ir;
    const uint32_t asked = self->filter->asked;
    const uint32_t changing = CHANGING | (asked & BY_USERS ? 1U << EDIT_CREATED_OP : 0);
    const ir_edit *edit = ir->journal.edits.items;
    self->credit += CREDIT_PER_EDIT * (int64_t)ir->journal.edits.count;
    for (const ir_edit *end = edit + ir->journal.edits.count; edit < end && self->mark; edit++) {
        if (edit_is_among(edit, DROPPING_USE)) {
            ir_node *value = ir_get(ir, edit->value);
            value->state &= ~((uint32_t)may_be_dead(ir->context, value) * IR_IDLE);
        }
        if (edit_is_among(edit, changing)) {
            unmark_around(self, ir, asked, ir_get(ir, edit->node));
            self->mark = self->credit < 0 ? 0 : IR_IDLE;
        }
    }
}

#ifdef PDLVM_ASSERTIONS
void idle_ops_audit(const idle_ops *self, const ir_node *op) {
    if (!(op->state & self->mark) ||
        !(prefilter_op(self->filter, self->ir, op).left || purity_if_unused(self->ir, op)))
        return;
    fprintf(stderr, "pdlvm: '%s' is marked as idle, but is not\n", ir_op_name(self->ir, op));
    abort();
}
#endif
