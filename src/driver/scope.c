#include "driver/scope.h"

#include "driver/parallel.h"
#include "driver/units.h"

/* A host that counts or watches changes needs them one after another. */
static const char *why_in_order(const run *self) {
    const pdlvm_run_options *options = &self->options;
    if (watches_changes(options))
        return "a trace or a listener needs the changes in order";
    if (options->max_rewrites || options->max_edits || options->max_steps ||
        stops_at_max_rewrites(options))
        return "a budget that was set needs the changes in order";
    return NULL;
}

/* Threads start with fresh budgets, so a group that never settles must come to do without them. */
static bool may_use_threads(run *self, uint32_t unit_count) {
    enum { ROUNDS_ON_THREADS = 16 };
    runner *owner = runner_of(self->vm);
    if (self->options.jobs < 2 ||
        owner->phase_reports[vm_phase_number(self->vm)].phase_runs >= ROUNDS_ON_THREADS)
        return false;
    self->report->why_one_thread =
        unit_count == 1 ? "the scope holds only one op" : why_in_order(self);
    return !self->report->why_one_thread;
}

static void rewrite_units(applier *self, id_vec *units) {
    run *run = &self->run;
    const ir_node *scope = run->scope;
    self->has_left_work = false;
    if (!find_units(run, units))
        return;
    run->report->ops += units->count;
    if (!units->count)
        rewrite_within(self, scope);
    else if (may_use_threads(run, units->count))
        rewrite_in_parallel(self, VEC_SPAN(units));
    else
        for (uint32_t i = 0; i < units->count && rewrite_unit(self, units->items[i]);)
            i++;
    if (self->has_left_work && job_ok(&run->vm->job) && !run->report->stopped_early) {
        uint64_t ops = run->report->ops;
        rewrite_within(self, scope);
        run->report->ops = ops;
    }
    run->scope = scope;
}

/* The ops of the scope are counted only the first time. */
void rewrite_scope(applier *self) {
    run *run = &self->run;
    uint64_t ops = run->report->ops;
    id_vec units = {0};
    rewrite_units(self, &units);
    VEC_FREE(&run->vm->job, &units);
    map_free(&run->vm->job, &run->ir->outer_symbols);
    run->report->ops = ops ? ops : run->report->ops;
}
