#include "driver/runner.h"

pdlvm_status pdlvm_vm_create(const pdlvm_program *program, pdlvm_vm **created) {
    job job = context_job(program->context);
    const bc_module *module = &program->module;
    runner *self = job_alloc_zeroed(&job, 1,
                                    sizeof *self + module->rules.count * sizeof(uint64_t) +
                                        module->phases.count * sizeof(pdlvm_report));
    *created = NULL;
    if (!self || !vm_open(&job, &self->vm, program)) {
        job_free(&job, self);
        return job.status;
    }
    self->report.rule_counts = self->rule_counts;
    self->phase_reports = (pdlvm_report *)(self->rule_counts + module->rules.count);
    *created = &self->vm;
    return PDLVM_OK;
}

void pdlvm_vm_destroy(pdlvm_vm *vm) {
    if (!vm)
        return;
    runner *self = runner_of(vm);
    pdlvm_vm *running = self->probe && self->probe->ir ? self->probe : vm;
    if (running->ir) {
        (void)JOB_FAIL(&running->job, PDLVM_ERR_ARGUMENT, NOWHERE,
                       "a VM cannot be destroyed during its run");
        return;
    }
    job job = context_job(vm->program->context);
    pdlvm_vm_destroy(self->probe);
    pdlvm_program_destroy(self->probe_program);
    vm_close(&job, vm);
    VEC_FREE(&job, &self->worklist_memory);
    job_free(&job, self);
}

const pdlvm_report *pdlvm_vm_report(const pdlvm_vm *vm) {
    return &((const runner *)vm)->report;
}

const pdlvm_report *pdlvm_vm_phase_report(const pdlvm_vm *vm, size_t phase) {
    return phase < vm->program->module.phases.count ? &((const runner *)vm)->phase_reports[phase]
                                                    : NULL;
}
