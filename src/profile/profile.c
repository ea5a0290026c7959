/* Counting each instruction would slow matching but not rewriting, so a profile takes two runs. */
#include "pdlvm/profile.h"

#include "profile/attribution.h"
#include "profile/stopwatch.h"

/* A run has its own copies of the program and of the IR. */
typedef struct {
    pdlvm_program *program;
    pdlvm_vm *vm;
    pdlvm_ir *ir;
} trial_run;

typedef struct {
    job job;
    const pdlvm_program *program;
    trial_run counted, timed;
    uint64_t **counts; /* by phase, and by the instruction of its matcher */
    stopwatch watch;
    pdlvm_cost *rule_costs;
} profiler;

static bool link_copy(profiler *self, trial_run *run, bool is_observed) {
    run->program =
        program_link_again(&self->job, self->program, &self->program->module, NULL, is_observed);
    return run->program != NULL;
}

static bool prepare(job *job, trial_run *run, pdlvm_ir *ir) {
    return job_heed(job, pdlvm_ir_copy(ir, &run->ir)) &&
           job_heed(job, pdlvm_vm_create(run->program, &run->vm)) &&
           vm_bind_resources(job, run->vm, ir->resources);
}

static void close_run(trial_run *run) {
    pdlvm_ir_destroy(run->ir);
    pdlvm_vm_destroy(run->vm);
    pdlvm_program_destroy(run->program);
    *run = (trial_run){0};
}

static bool count_instruction(void *state, uint32_t index) {
    profiler *self = state;
    self->counts[vm_phase_number(self->counted.vm)][index]++;
    return true;
}

static bool count_run(profiler *self, pdlvm_ir *ir, const pdlvm_run_options *options) {
    job *job = &self->job;
    const bc_module *module = &self->program->module;
    self->counts = job_alloc_zeroed(job, module->phases.count, sizeof *self->counts);
    for (uint32_t i = 0; job_ok(job) && i < module->phases.count; i++)
        self->counts[i] = job_alloc_zeroed(
            job, module->functions.items[module->matcher + i].instruction_count, sizeof(uint64_t));
    if (job_ok(job) && link_copy(self, &self->counted, true) && prepare(job, &self->counted, ir)) {
        self->counted.vm->observer.see = count_instruction;
        self->counted.vm->observer.state = self;
        job_heed(job, pdlvm_apply(self->counted.vm, self->counted.ir, options));
    }
    close_run(&self->counted);
    return job_ok(job);
}

static bool time_run(profiler *self, pdlvm_ir *ir, pdlvm_run_options options) {
    job *job = &self->job;
    options.before_change = options.after_change = NULL;
    options.trace = NULL;
    options.on_edits = NULL;
    return link_copy(self, &self->timed, false) &&
           stopwatch_wrap_natives(job, &self->watch, self->timed.program) &&
           prepare(job, &self->timed, ir) &&
           stopwatch_time_run(job, &self->watch, self->timed.vm, self->timed.ir, &options);
}

static uint64_t whole_nanoseconds(double time) {
    return time > 0 ? (uint64_t)time : 0;
}

static bool find_rule_costs(profiler *self) {
    const pdlvm_program *program = self->timed.vm->program;
    const bc_module *module = &program->module;
    self->rule_costs = job_alloc(&self->job, module->rules.count, sizeof *self->rule_costs);
    for (uint32_t rule = 0; self->rule_costs && rule < module->rules.count; rule++) {
        uint64_t time = whole_nanoseconds(self->watch.rewrite_times[rule]);
        self->rule_costs[rule] =
            (pdlvm_cost){PDLVM_COST_OF_RULE,
                         rule,
                         pdlvm_program_rule_name(program, rule),
                         .rewrites = pdlvm_vm_report(self->timed.vm)->rule_counts[rule],
                         .nanoseconds = time,
                         .rewrite_nanoseconds = time};
    }
    for (uint32_t i = 0; job_ok(&self->job) && i < module->phases.count; i++)
        attribute_to_rules(&self->job,
                           (matcher_record){program, module->matcher + i, self->counts[i],
                                            self->watch.branch_times},
                           self->rule_costs);
    return job_ok(&self->job);
}

static pdlvm_cost cost_of_native(const profiler *self, const native_record *record) {
    const pdlvm_program *program = self->timed.vm->program;
    bool has_declined = record->calls != record->successes;
    return (pdlvm_cost){
        PDLVM_COST_OF_NATIVE,
        PDLVM_NO_RULE,
        name_text(program->context, record->timed.name),
        record->calls,
        record->successes,
        .nanoseconds = whole_nanoseconds(record->time),
        .fails_most_at = has_declined
                             ? program_place_of(program, program->code.items + record->worst_site)
                             : NOWHERE,
        .failures_there = has_declined ? self->watch.declines[record->worst_site] : 0};
}

static void tell_costs(profiler *self, pdlvm_cost_handler on_cost, void *user) {
    job *job = &self->job;
    double left = self->watch.total;
    for (uint32_t rule = 0; job_ok(job) && rule < self->program->module.rules.count; rule++) {
        left -= (double)self->rule_costs[rule].nanoseconds;
        job_heed(job, on_cost(&self->rule_costs[rule], user));
    }
    for (uint32_t i = 0; job_ok(job) && i < self->timed.program->natives.count; i++) {
        pdlvm_cost cost = cost_of_native(self, &self->watch.natives[i]);
        job_heed(job, on_cost(&cost, user));
    }
    pdlvm_cost driver = {PDLVM_COST_OF_DRIVER, PDLVM_NO_RULE, "",
                         .nanoseconds = whole_nanoseconds(left)};
    if (job_ok(job))
        job_heed(job, on_cost(&driver, user));
}

pdlvm_status pdlvm_profile(const pdlvm_program *program, pdlvm_ir *ir,
                           const pdlvm_run_options *options, pdlvm_cost_handler on_cost,
                           void *user) {
    profiler self = {context_job(program->context), .program = program};
    job *job = &self.job;
    pdlvm_run_options chosen;
    if (!on_cost)
        (void)JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, "a profile needs a handler");
    if (!on_cost || !job_read_options(job, options, &chosen, sizeof chosen))
        return job->status;
    chosen.struct_size = sizeof chosen;
    chosen.jobs = 1;
    if (count_run(&self, ir, &chosen) && time_run(&self, ir, chosen) && find_rule_costs(&self))
        tell_costs(&self, on_cost, user);
    close_run(&self.timed);
    stopwatch_free(job, &self.watch);
    for (uint32_t i = 0; self.counts && i < program->module.phases.count; i++)
        job_free(job, self.counts[i]);
    job_free(job, (void *)self.counts);
    job_free(job, self.rule_costs);
    return job->status;
}
