/* A run's budgets of rewrites, edits and steps, which stop rules that never converge. The last two
 * are handed to the VM as fuel. With a progress handler the steps are handed over a slice at a
 * time, and the handler is called between slices. */
#ifndef PDLVM_DRIVER_BUDGET_H
#define PDLVM_DRIVER_BUDGET_H

#include "pdlvm/run.h"
#include "vm/vm.h"

typedef struct {
    pdlvm_vm *vm;
    const pdlvm_run_options *options;
    const pdlvm_report *report;
    uint64_t max_rewrites;
    uint64_t size; /* all that budget_grant was given */
    int64_t steps_granted, edits_granted;
    int64_t steps_in_reserve; /* granted, but not yet handed to the VM */
    bool is_slow_to_converge; /* the scope has had more sweeps than most rules need */
    size_t usual_op_count;    /* of the scope; a slow sweep pays extra for ops beyond it */

    /* An error may blame the latest rewrite, whose root may be gone. Before the first, `name` is 0.
     */
    struct {
        term_id name;
        ir_location location;
        uint32_t rule;
    } latest;
} budget;

static inline bool stops_at_max_rewrites(const pdlvm_run_options *options) {
    return options->flags & PDLVM_RUN_STOP_AT_MAX_REWRITES;
}

/* Grants what the options ask for, or the base of each default. It borrows its arguments. */
void budget_begin(budget *self, pdlvm_vm *vm, const pdlvm_run_options *options,
                  const pdlvm_report *report);

/* Adds to the default budgets what is due for that many ops and operands. A driver counts them as
 * it first passes them, which spares a walk. */
void budget_grant(budget *self, uint64_t size);

/* Counts work that costs no budget, but brings the next report of progress nearer. */
bool budget_note_work(budget *self, uint32_t steps);

/* Charges for a sweep over that many ops, which is about to start. */
bool budget_note_sweep(budget *self, size_t op_count, bool is_slow_to_converge);

/* Call this just before the VM's best match is applied. */
static inline void budget_note_rewrite(budget *self, const pdlvm_vm *vm) {
    self->latest.name = vm->root->name;
    self->latest.location = ir_get_cold(vm->ir, vm->root->id)->location;
    self->latest.rule = vm->best.rule;
}

/* Reports progress and hands the VM its next slice, or fails if a budget is used up. */
bool budget_refuel(budget *self);

#endif
