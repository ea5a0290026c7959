/* The changes that the driver makes by itself. Each is verified, kept or undone, and told to the
 * listeners, just as a rewrite is. */
#ifndef PDLVM_TRANSFORM_TRANSFORM_H
#define PDLVM_TRANSFORM_TRANSFORM_H

#include "ir/walk.h"
#include "rules/rule_ops.h"
#include "vm/vm.h"

typedef struct {
    pdlvm_change_kind kind;
    uint32_t clean_up; /* the step, for PDLVM_CHANGE_CLEAN_UP */
    size_t rule;
} change_cause;

typedef struct {
    pdlvm_vm *vm;
    const ir_node *scope; /* only what lies within it is changed */
    bool skips_rule_ops;
    /* Commits the edits. It gives false if the run is to end. */
    bool (*keep)(void *state, const ir_node *root, change_cause cause);
    void *state;
} transform;

/* Ends what vm_begin_change began. */
static inline bool transform_finish(const transform *self, bool is_made, change_cause cause) {
    const ir_node *root = self->vm->root;
    if (!vm_end_change(self->vm, is_made))
        return false;
    if (self->vm->ir->journal.edits.count)
        return self->keep(self->state, root, cause);
    edits_commit(self->vm->ir);
    return true;
}

static inline bool finish_clean_up(const transform *self, bool is_made, uint32_t step) {
    return transform_finish(self, is_made,
                            (change_cause){PDLVM_CHANGE_CLEAN_UP, step, PDLVM_NO_RULE});
}

static inline bool transform_skips(const transform *self, const ir_node *op) {
    return UNLIKELY(self->skips_rule_ops) && is_rule_op(self->vm->ir, op);
}

/* The op after `op` in pre-order, starting from the scope; or the null node. It charges a step, so
 * check the job when the walk ends. */
static inline ir_node *transform_next_op(const transform *self, const ir_node *op) {
    const pdlvm_ir *ir = self->vm->ir;
    ir_node *next = ir_next_preorder(ir, op, self->scope);
    while (next->id && transform_skips(self, next))
        next = ir_skip_preorder(ir, next, self->scope);
    return vm_spend_steps(self->vm, 1) ? next : ir_get(ir, 0);
}

#endif
