/* Rewrites a scope: whole, or a function at a time while that is in the cache, or on threads. */
#include "driver/parallel.h"
#include "driver/settle.h"
#include "driver/units.h"

/* A host that counts or watches changes needs them one after another. */
static bool may_use_threads(const pdlvm_run_options *options) {
    return options->jobs > 1 && !listener_is_wanted(options) && !options->max_rewrites &&
           !options->max_edits && !options->max_steps &&
           !(options->flags & PDLVM_RUN_STOP_AT_MAX_REWRITES);
}

static void apply(applier *self, id_vec *units) {
    run *run = &self->run;
    if (!find_units(run, units))
        return;
    run->vm->report.ops = units->count;
    if (!units->count)
        settle_within(self, run->scope);
    else if (units->count > 1 && may_use_threads(&run->options))
        settle_in_parallel(run, VEC_SPAN(units));
    else
        for (uint32_t i = 0;
             i < units->count && settle_within(self, ir_get(run->ir, units->items[i]));)
            i++;
}

pdlvm_status pdlvm_apply(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options) {
    applier self = {0};
    pdlvm_status status = run_begin(&self.run, vm, ir, options);
    if (status != PDLVM_OK)
        return status;
    listener listener = {.run = &self.run};
    self.listener = listener_is_wanted(&self.run.options) ? &listener : NULL;
    id_vec units = {0};
    apply(&self, &units);
    VEC_FREE(&vm->job, &units);
    listener_free(&listener);
    applier_free(&self);
    return run_end(&self.run);
}
