/* Marks the ops at which a visit would find nothing to do, so that a sweep passes over them.
 *
 * A sweep visits ops one by one, and prefiltering them so costs mispredicted jumps. So it first
 * prefilters them all in batches. An op gets IR_IDLE if no guard is left and it cannot be dead. The
 * prefilter reads only an op, its producers and its users. An edit therefore takes the mark from
 * the ops that it changes and from their neighbours, and all other marks stay true. That also
 * leaves few ops to try after the sweep, to confirm that the rules have converged. */
#ifndef PDLVM_DRIVER_IDLE_OPS_H
#define PDLVM_DRIVER_IDLE_OPS_H

#include "ir/definition.h"
#include "vm/vm.h"

typedef struct {
    const prefilter *filter;
    const pdlvm_ir *ir;
    uint32_t mark;  /* IR_IDLE while the marks can be trusted, and otherwise 0 */
    int64_t credit; /* how many more neighbours may be visited, until the marks are given up */
} idle_ops;

/* Marks or unmarks each of the ops, which are all those of a scope. `is_closed` says that no other
 * op, whose mark would be out of date, can be moved in. */
idle_ops idle_ops_find(const pdlvm_vm *vm, id_span ops, bool is_closed);

/* Unmarks the ops at which the uncommitted edits may have made work. */
void idle_ops_follow_edits(idle_ops *self);

#ifdef PDLVM_ASSERTIONS
/* Aborts if the op has a mark that is trusted, and should not have. */
void idle_ops_audit(const idle_ops *self, const ir_node *op);
#else
#define idle_ops_audit(self, op) ((void)0)
#endif

/* It makes no jump, since it is hard to predict which ops are unused. */
static ALWAYS_INLINE bool may_be_dead(const pdlvm_context *context, const ir_node *op) {
    return !op->first_use & may_have_definition(context, op->name);
}

/* For an op of which the prefilter has left no guard. */
static ALWAYS_INLINE void mark_unless_dead(const pdlvm_context *context, ir_node *op) {
    op->state = (op->state | IR_IDLE) ^ (uint32_t)may_be_dead(context, op) * IR_IDLE;
}

#endif
