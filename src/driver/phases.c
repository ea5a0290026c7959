#include "driver/phases.h"

#include "driver/scope.h"
#include "transform/dead_symbols.h"
#include "transform/legality.h"
#include "transform/structural_conversion.h"

static bool goes_on(const applier *self) {
    return job_ok(&self->run.vm->job) && !self->run.report->stopped_early;
}

/* These steps reach across functions. Gives whether they changed anything. */
static bool change_whole_scope(applier *self, uint32_t clean_up) {
    uint64_t before = change_count(self->run.report);
    transform work = applier_transform(self);
    return (!(clean_up & PDLVM_CLEAN_UP_SYMBOLS) || remove_dead_symbols(&work)) &&
           (!self->run.vm->phase->converts || convert_structure(&work)) &&
           change_count(self->run.report) != before;
}

/* Conversion comes first, so that patterns find converted operands, and again after them, for the
 * ops that they made. */
static void rewrite_and_convert(applier *self, uint32_t clean_up) {
    run *run = &self->run;
    if (run->vm->phase->converts)
        change_whole_scope(self, clean_up);
    for (bool is_due = goes_on(self); is_due;) {
        rewrite_scope(self);
        self->is_repeating = true;
        is_due = goes_on(self) && change_whole_scope(self, clean_up);
        if (is_due && run->options.driver == PDLVM_SINGLE_WALK) {
            clean_up_within(self);
            return;
        }
    }
}

static void add_difference(pdlvm_report *sum, const pdlvm_report *now, const pdlvm_report *before) {
    sum->rewrites += now->rewrites - before->rewrites;
    sum->dead_ops += now->dead_ops - before->dead_ops;
    sum->clean_ups += now->clean_ups - before->clean_ups;
    sum->conversions += now->conversions - before->conversions;
    sum->changed = change_count(sum) != 0;
    sum->phase_runs++;
}

static void run_phase(applier *self, uint32_t phase, phase_settings of_run) {
    run *run = &self->run;
    pdlvm_vm *vm = run->vm;
    phase_settings settings = vm->program->module.phases.items[phase].settings;
    pdlvm_report before = *run->report;
    vm_enter_phase(vm, phase);
    uint32_t clean_up =
        settings.clean_up | of_run.clean_up | (vm->phase->converts ? PDLVM_CLEAN_UP_CASTS : 0);
    run->options.driver =
        (pdlvm_driver)(settings.driver == DRIVER_OF_RUN ? of_run.driver : settings.driver);
    self->cleaner.steps = clean_up & LOCAL_CLEAN_UP;
    run->report->phase_runs++;
    rewrite_and_convert(self, clean_up);
    if (goes_on(self) && vm->phase->procedures.count) {
        transform work = applier_transform(self);
        verify_legality(&work);
    }
    add_difference(&runner_of(vm)->phase_reports[phase], run->report, &before);
}

typedef struct {
    uint64_t change_count; /* when this round began */
    uint32_t start;
    bool is_repeating;
} open_group;

void run_schedule(applier *self) {
    run *run = &self->run;
    id_span steps = VEC_SPAN(&run->vm->program->module.schedule);
    uint32_t driver = (uint32_t)run->options.driver, last = steps.count - 1, depth = 0;
    while (last && steps.items[last] < STEP_RUN)
        last--;
    open_group groups[1 + REPEAT_DEPTH_LIMIT] = {0};
    for (uint32_t at = 0; at < steps.count && goes_on(self); at++) {
        open_group *group = &groups[depth];
        uint64_t changes = change_count(run->report);
        self->is_repeating = group->is_repeating;
        if (steps.items[at] >= STEP_RUN) {
            run_phase(self, steps.items[at] - STEP_RUN,
                      (phase_settings){driver, at == last ? (uint32_t)run->options.clean_up : 0});
        } else if (steps.items[at] == STEP_REPEAT) {
            groups[++depth] = (open_group){changes, at, group->is_repeating};
        } else if (changes != group->change_count) {
            at = group->start;
            *group = (open_group){changes, at, true};
        } else {
            depth--;
        }
    }
}
