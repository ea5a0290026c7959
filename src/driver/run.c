#include "driver/run.h"

#include "ir/adoption.h"
#include "ir/handle.h"
#include "ir/verify.h"

enum {
    KNOWN_FLAGS = PDLVM_RUN_STOP_AT_MAX_REWRITES | PDLVM_RUN_SKIP_RULE_OPS |
                  PDLVM_RUN_TRACE_IN_COLOR | PDLVM_RUN_DEFER_TYPE_CHECK
};

#define MISUSE(job, ...) JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, __VA_ARGS__)

static bool check_arguments(job *job, run *self, const pdlvm_run_options *options) {
    pdlvm_ir *ir = self->ir;
    if (!job_read_options(job, options, &self->options, sizeof self->options) ||
        !job_check_flags(job, self->options.flags, KNOWN_FLAGS) ||
        !job_check_flags(job, self->options.clean_up, PDLVM_CLEAN_UP_ALL))
        return false;
    if (ir->context != job->context)
        return MISUSE(job, "the IR and the program belong to different contexts");
    if (self->vm->ir || ir->journal.frozen_by)
        return MISUSE(job, "a run is already under way with this VM or on this IR");
    if ((uint32_t)self->options.driver > PDLVM_SINGLE_WALK)
        return MISUSE(job, "the driver is unknown to pdlvm " PDLVM_VERSION);
    self->scope =
        self->options.scope.id ? node_of_op(ir, self->options.scope) : ir_get(ir, ir->root);
    if (!self->scope->id)
        return MISUSE(job, "the scope is erased or not of this IR");
    if (!ir_adopt_definitions(job, ir))
        return false;
    return ir->is_verified || (self->scope->id == ir->root ? ir_verify(job, ir)
                                                           : ir_verify_tree(job, ir, self->scope));
}

static bool refuel(void *state) {
    return budget_refuel(&((run *)state)->budget);
}

static bool has_converged(void *state) {
    run *self = state;
    self->awaits_convergence = true;
    return self->has_converged;
}

pdlvm_status run_begin(run *self, pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options) {
    job job = context_job(vm->program->context);
    runner *owner = runner_of(vm);
    *self = (run){.vm = vm, .ir = ir, .report = &owner->report, .rule_counts = owner->rule_counts};
    if (!vm->ir) {
        owner->report = (pdlvm_report){.rule_counts = owner->rule_counts};
        memset(owner->rule_counts, 0, vm->program->module.rules.count * sizeof(uint64_t));
        memset(owner->phase_reports, 0, vm->program->module.phases.count * sizeof(pdlvm_report));
    }
    if (!check_arguments(&job, self, options) || !vm_bind_resources(&job, vm, ir->resources))
        return job.status;
    vm_attach(vm, ir, (vm_client){refuel, has_converged, self});
    budget_begin(&self->budget, vm, &self->options, self->report);
    return PDLVM_OK;
}

bool run_keep_to_one_thread(run *self, const char *name, const char *reason) {
    runner *owner = runner_of(self->vm);
    if (self->options.jobs > 1) {
        snprintf(owner->why_one_thread, sizeof owner->why_one_thread, "'%.100s' %s", name, reason);
        self->report->why_one_thread = owner->why_one_thread;
    }
    return true;
}

pdlvm_status run_end(run *self) {
    vm_detach(self->vm);
    return self->vm->job.status;
}
