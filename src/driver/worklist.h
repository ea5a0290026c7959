/* The ops that are waiting to be tried: a stack without repeats, in the order of MLIR's.
 *
 * An op is on it while it has IR_QUEUED. An erased op leaves its entry behind. If its slot is then
 * reused and queued, the op is tried at the upper of the two entries, and the other is skipped. */
#ifndef PDLVM_DRIVER_WORKLIST_H
#define PDLVM_DRIVER_WORKLIST_H

#include "vm/vm.h"

typedef struct {
    pdlvm_vm *vm; /* takes the failures, and pays for the work */
    pdlvm_ir *ir;
    const ir_node *scope;
    id_vec stack;
    id_vec postponed;   /* queued ops that wait until the stack is empty */
    pdlvm_driver order; /* that the stack is in */
    int64_t moves_left; /* of this sweep, until it leaves MLIR's order: see order.h */
} worklist;

/* Queues every op within the scope, in the order of that driver, and counts their operands. */
bool worklist_fill(worklist *self, const ir_node *scope, pdlvm_driver order, uint64_t *operands);

void worklist_drop_if(worklist *self, bool (*is_unwanted)(const pdlvm_ir *ir, const ir_node *op));

/* Queues the ops that the uncommitted edits may have made matchable or dead. */
bool worklist_follow_edits(worklist *self);

void worklist_clear(worklist *self);

/* Makes the postponed ops the stack, which is empty. Gives whether there were any. */
bool worklist_resume(worklist *self);

/* The ops of a long worklist have left the cache since they were queued. */
static inline void worklist_fetch_ahead(const worklist *self, uint32_t count) {
    enum { FETCHED_AHEAD = 32, STILL_IN_CACHE = 2048 };
    if (UNLIKELY(count > STILL_IN_CACHE)) {
        ir_id soon = self->stack.items[count - FETCHED_AHEAD];
        PREFETCH(ir_get(self->ir, soon));
        PREFETCH(ir_get_cold(self->ir, soon));
    }
}

/* Drops the ops on top that have the mark, and gives their number. */
static inline uint32_t worklist_skip(worklist *self, uint32_t mark) {
    const pdlvm_ir *ir = self->ir;
    const ir_id *items = self->stack.items;
    uint32_t before = self->stack.count, count = before;
    for (; count; count--) {
        worklist_fetch_ahead(self, count);
        ir_node *op = ir_get(ir, items[count - 1]);
        if (!(op->state & mark))
            break;
        op->state &= ~(uint32_t)IR_QUEUED;
    }
    self->stack.count = count;
    return before - count;
}

/* Gives NULL when it is empty. */
static inline ir_node *worklist_pop(worklist *self) {
    for (id_vec *stack = &self->stack; LIKELY(stack->count) || worklist_resume(self);) {
        worklist_fetch_ahead(self, stack->count);
        ir_node *op = ir_get(self->ir, stack->items[--stack->count]);
        if (LIKELY(op->state & IR_QUEUED)) {
            op->state &= ~(uint32_t)IR_QUEUED;
            return op;
        }
    }
    return NULL;
}

#endif
