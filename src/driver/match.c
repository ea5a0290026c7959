/* The driver that only matches. */
#include "driver/batch.h"
#include "ir/handle.h"

#include <stdlib.h>

static int compare_matches(const void *left, const void *right) {
    const vm_match *a = left;
    const vm_match *b = right;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return a->number < b->number ? -1 : a->number > b->number;
}

static bool report_matches(pdlvm_vm *vm, pdlvm_match_handler on_match, void *user) {
    qsort(vm->matches.items, vm->matches.count, sizeof(vm_match), compare_matches);
    for (uint32_t i = 0; i < vm->matches.count && job_ok(&vm->job); i++) {
        const vm_match *match = &vm->matches.items[i];
        pdlvm_match_info info = {op_handle(vm->root), match->rule, match_benefit(match),
                                 vm_phase_number(vm)};
        job_heed(&vm->job, on_match(&info, user));
    }
    return job_ok(&vm->job);
}

static bool match_one(pdlvm_vm *vm, const filtered_op *found, pdlvm_match_handler on_match,
                      void *user) {
    if (!vm_run_matcher(vm, found))
        return false;
    if (!vm->matches.count)
        return true;
    runner *owner = runner_of(vm);
    owner->report.matches += vm->matches.count;
    for (uint32_t i = 0; i < vm->matches.count; i++)
        owner->rule_counts[vm->matches.items[i].rule]++;
    bool ok = !on_match || report_matches(vm, on_match, user);
    vm->matches.count = 0;
    return ok;
}

static void match_all(run *self, pdlvm_match_handler on_match, void *user) {
    op_batch batch;
    for (batch_start(self, &batch); batch_advance(self, &batch);) {
        self->report->ops += vm_phase_number(self->vm) ? 0 : batch.op_count;
        budget_grant(&self->budget, batch.op_count + batch.operand_count);
        if (!budget_note_work(&self->budget, (uint32_t)batch.op_count * STEPS_PER_VISIT))
            return;
        for (const filtered_op *each = batch.candidates; each < batch.end; each++)
            if (!match_one(self->vm, each, on_match, user))
                return;
    }
}

pdlvm_status pdlvm_match(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options,
                         pdlvm_match_handler on_match, void *user) {
    run self;
    pdlvm_status status = run_begin(&self, vm, ir, options);
    if (status != PDLVM_OK)
        return status;
    vm->lists_matches = true;
    vm->matches.count = 0;
    for (uint32_t phase = 0; phase < vm->program->module.phases.count && job_ok(&vm->job);
         phase++) {
        vm_enter_phase(vm, phase);
        match_all(&self, on_match, user);
    }
    vm->lists_matches = false;
    return run_end(&self);
}
