#include "profile/stopwatch.h"

#include <time.h>

/* Reading the clock takes as long as trying a rule, so this clock stands still while it is read. */
static double now(stopwatch *self) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    self->overhead += self->reading_cost;
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec - self->overhead;
}

static double measure_reading_cost(void) {
    enum { ROUNDS = 32, READINGS = 64 };
    stopwatch plain = {0};
    double least = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now(&plain), end = start;
        for (int i = 0; i < READINGS; i++)
            end = now(&plain);
        least = round && least < end - start ? least : end - start;
    }
    return least / READINGS;
}

static void turn_to(void *state, vm_activity activity, uint32_t which) {
    stopwatch *self = state;
    double time = now(self);
    if (self->running)
        *self->running += time - self->since;
    self->since = time;
    self->running = activity == RUNNING_BRANCH ? &self->branch_times[which]
                    : activity == REWRITING    ? &self->rewrite_times[which]
                                               : NULL;
}

static pdlvm_status call_timed(pdlvm_call *call, void *user) {
    native_record *self = user;
    stopwatch *watch = self->watch;
    uint32_t site = (uint32_t)(watch->vm->pc - watch->vm->program->code.items);
    double start = now(watch);
    pdlvm_status status = self->timed.function(call, self->timed.user);
    self->time += now(watch) - start;
    self->calls++;
    self->successes += status == PDLVM_OK;
    if (status == PDLVM_NO_MATCH && ++watch->declines[site] > watch->declines[self->worst_site])
        self->worst_site = site;
    return status;
}

bool stopwatch_wrap_natives(job *job, stopwatch *self, pdlvm_program *program) {
    self->natives = job_alloc_zeroed(job, program->natives.count, sizeof *self->natives);
    for (uint32_t i = 0; self->natives && i < program->natives.count; i++) {
        native *each = &program->natives.items[i];
        self->natives[i] = (native_record){self, .timed = *each};
        each->function = each->function ? call_timed : NULL;
        each->user = &self->natives[i];
    }
    return self->natives != NULL;
}

bool stopwatch_time_run(job *job, stopwatch *self, pdlvm_vm *vm, pdlvm_ir *ir,
                        const pdlvm_run_options *options) {
    const pdlvm_program *program = vm->program;
    self->branch_times = job_alloc_zeroed(job, program->code.count + 1, sizeof(double));
    self->declines = job_alloc_zeroed(job, program->code.count + 1, sizeof(uint64_t));
    self->rewrite_times = job_alloc_zeroed(job, program->module.rules.count, sizeof(double));
    if (!job_ok(job))
        return false;
    self->vm = vm;
    self->meter = (vm_meter){turn_to, self};
    self->reading_cost = measure_reading_cost();
    vm->meter = &self->meter;
    double start = now(self);
    pdlvm_status status = pdlvm_apply(vm, ir, options);
    self->total = now(self) - start;
    if (status == PDLVM_ERR_NO_MEMORY)
        job_report_no_memory(job);
    else if (status != PDLVM_OK && status != PDLVM_ERR_CANCELLED)
        (void)JOB_FAIL(job, status, NOWHERE, "the rules failed when they were run a second time");
    return job_heed(job, status);
}

void stopwatch_free(const job *job, stopwatch *self) {
    job_free(job, self->branch_times);
    job_free(job, self->declines);
    job_free(job, self->rewrite_times);
    job_free(job, self->natives);
}
