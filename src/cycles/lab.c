#include "cycles/lab.h"

#include "rules/resolver.h"

enum { MOST_EDITS = 20000, MOST_STEPS = 200000 };

enum { CALLS_PER_WORK = 8 };

/* Many rules may each make a call at one op, and that is not counted as steps. */
static pdlvm_status count_call(pdlvm_call *call, void *user) {
    const counted_native *callee = user;
    callee->lab->work += ++callee->lab->call_count % CALLS_PER_WORK == 0;
    return callee->native->function(call, callee->native->user);
}

static bool borrow_natives(lab *self, const pdlvm_program *program) {
    uint32_t count = program->natives.count;
    native *natives = self->program.natives.items = job_alloc(&self->job, count, sizeof *natives);
    self->counted = job_alloc(&self->job, count, sizeof *self->counted);
    for (uint32_t i = 0; natives && self->counted && i < count; i++) {
        const native *own = &program->natives.items[i];
        bool is_of_host =
            resolve_name(program->context, own->name, true, false).provider == BY_HOST;
        self->counted[i] = (counted_native){self, own};
        natives[i] = *own;
        natives[i].function = own->function && !is_of_host ? count_call : NULL;
        natives[i].user = &self->counted[i];
    }
    return job_ok(&self->job);
}

bool lab_open(lab *self, const pdlvm_program *program) {
    pdlvm_context *context = program->context;
    *self = (lab){context_job(context), .program = *program,
                  .limits = {sizeof self->limits, .max_edits = MOST_EDITS, .max_steps = MOST_STEPS,
                             .flags = PDLVM_RUN_DEFER_TYPE_CHECK}};
    self->job.report = NULL;
    context_mute(context, &self->mute);
    return borrow_natives(self, program) &&
           lab_succeeds(self, pdlvm_vm_create(&self->program, &self->vm)) &&
           lab_succeeds(self, pdlvm_ir_create(context, &self->empty));
}

void lab_close(lab *self) {
    pdlvm_ir_destroy(self->empty);
    pdlvm_vm_destroy(self->vm);
    job_free(&self->job, self->program.natives.items);
    job_free(&self->job, self->counted);
    map_free(&self->job, &self->terms);
    context_unmute(self->job.context, &self->mute);
}
