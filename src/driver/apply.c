/* A run that rewrites, from its start to the check of types at its end. */
#include "driver/phases.h"
#include "ir/touches.h"
#include "typecheck/type_check.h"

/* If the run failed or its options say so, the log of touches is left for a later check. A run that
 * was stopped halfway may well be ill-typed, so it only warns, and the next run checks again. */
static void finish_type_check(run *self) {
    pdlvm_vm *vm = self->vm;
    pdlvm_ir *ir = self->ir;
    if (!ir->touches.entries.count)
        return;
    vm->root = NULL;
    bool is_due = job_ok(&vm->job) && !(self->options.flags & PDLVM_RUN_DEFER_TYPE_CHECK);
    bool is_halfway = self->report->stopped_early;
    if (is_due &&
        check_touched_types(&vm->job, ir, vm->program, is_halfway ? PDLVM_WARNING : PDLVM_ERROR) &&
        !is_halfway)
        touches_forget(&vm->job, ir);
    else
        keep_authors(&vm->job, ir, vm->program);
}

pdlvm_status pdlvm_apply(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options) {
    applier self = {0};
    pdlvm_status status = run_begin(&self.run, vm, ir, options);
    if (status != PDLVM_OK)
        return status;
    applier_open(&self);
    listener listener = {.run = &self.run};
    if (watches_changes(&self.run.options) || self.run.options.on_progress)
        self.listener = &listener;
    run_schedule(&self);
    listener_free(&listener);
    applier_close(&self);
    finish_type_check(&self.run);
    return run_end(&self.run);
}
