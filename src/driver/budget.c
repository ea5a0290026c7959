#include "driver/budget.h"

#include "ir/location.h"

#include <inttypes.h>

enum {
    BASE_REWRITES = 1000000,
    BASE_EDITS = 16000000,
    BASE_STEPS = 1000000000,
    REWRITES_PER_ITEM = 20,
    EDITS_PER_ITEM = 100,
    STEPS_PER_ITEM = 1000,
    STEPS_PER_SLICE = 1 << 16
};

static int64_t chosen_or(uint64_t chosen, int64_t base) {
    return !chosen ? base : chosen < INT64_MAX / 2 ? (int64_t)chosen : INT64_MAX / 2;
}

static void grant_steps(budget *self, int64_t steps) {
    *(self->options->on_progress ? &self->steps_in_reserve : &self->vm->fuel.steps) += steps;
    self->steps_granted += steps;
}

static void grant_edits(budget *self, int64_t edits) {
    self->vm->fuel.edits += edits;
    self->edits_granted += edits;
}

void budget_begin(budget *self, pdlvm_vm *vm, const pdlvm_run_options *options,
                  const pdlvm_report *report) {
    *self = (budget){.vm = vm, .options = options, .report = report};
    vm->fuel = (vm_fuel){0};
    self->max_rewrites = (uint64_t)chosen_or(options->max_rewrites,
                                             stops_at_max_rewrites(options) ? 0 : BASE_REWRITES);
    grant_edits(self, chosen_or(options->max_edits, BASE_EDITS));
    grant_steps(self, chosen_or(options->max_steps, BASE_STEPS));
}

void budget_grant(budget *self, uint64_t size) {
    self->size += size;
    if (!self->options->max_rewrites && !stops_at_max_rewrites(self->options))
        self->max_rewrites += size * REWRITES_PER_ITEM;
    if (!self->options->max_edits)
        grant_edits(self, (int64_t)size * EDITS_PER_ITEM);
    if (!self->options->max_steps)
        grant_steps(self, (int64_t)size * STEPS_PER_ITEM);
}

bool budget_note_work(budget *self, uint32_t steps) {
    if (!self->options->on_progress)
        return true;
    self->steps_in_reserve += steps;
    return vm_spend_steps(self->vm, steps);
}

/* A budget should stand for about the same time whatever the rules do. So sweeps that go on and on
 * also pay for each call of a native. And if they keep adding ops, they scatter the IR over more
 * memory than a cache holds, and pay for the misses. */
bool budget_note_sweep(budget *self, size_t op_count, bool is_slow_to_converge) {
    enum { OPS_IN_CACHE = 1 << 15, STEPS_PER_MISS = 128 };
    self->is_slow_to_converge = is_slow_to_converge;
    self->vm->fuel.steps_per_native = is_slow_to_converge ? STEPS_PER_VISIT : 0;
    if (!is_slow_to_converge)
        self->usual_op_count = op_count + OPS_IN_CACHE;
    return op_count <= self->usual_op_count ||
           vm_spend_steps(self->vm, (op_count - self->usual_op_count) * STEPS_PER_MISS);
}

#define BUDGET_IS_USED_UP                                                                        \
    "the run has used up its budget of %s, %" PRId64 "; either the rules never settle, or they " \
    "need a higher --max-%s, or max_%s in the run's options"

static bool fail_at_budget(pdlvm_vm *vm, const char *what, int64_t granted) {
    return JOB_FAIL(&vm->job, PDLVM_ERR_LIMIT, NOWHERE, BUDGET_IS_USED_UP, what, granted, what,
                    what);
}

/* The op that is being matched has nothing to do with this error, so it is not cited. */
static bool fail_at_latest_rewrite(const budget *self) {
    pdlvm_vm *vm = self->vm;
    pdlvm_place place = ir_location_place(vm->ir, self->latest.location);
    vm->root = NULL;
    return JOB_FAIL(&vm->job, PDLVM_ERR_LIMIT,
                    place.file ? place : pdlvm_program_rule_place(vm->program, self->latest.rule),
                    "rule '%s' fired last, on '%s': " BUDGET_IS_USED_UP,
                    pdlvm_program_rule_name(vm->program, self->latest.rule),
                    name_text(vm->job.context, self->latest.name), "steps", self->steps_granted,
                    "steps", "steps");
}

/* A matcher that runs out is cited itself, unless a rule has kept the sweeps going. */
static bool is_latest_rewrite_to_blame(const budget *self) {
    return self->latest.name && !self->vm->is_rewriting &&
           (!self->vm->pc || self->is_slow_to_converge);
}

bool budget_refuel(budget *self) {
    pdlvm_vm *vm = self->vm;
    if (vm->fuel.edits < 0)
        return fail_at_budget(vm, "edits", self->edits_granted);
    int64_t left = vm->fuel.steps + self->steps_in_reserve;
    if (left < 0 || !self->options->on_progress)
        return is_latest_rewrite_to_blame(self) ? fail_at_latest_rewrite(self)
                                                : fail_at_budget(vm, "steps", self->steps_granted);
    vm->fuel.steps = left < STEPS_PER_SLICE ? left : STEPS_PER_SLICE;
    self->steps_in_reserve = left - vm->fuel.steps;
    /* The handler must not be able to take part in a rewrite that is under way. */
    job *rewrite = vm->ir->journal.rewrite;
    vm->ir->journal.rewrite = NULL;
    pdlvm_status status = self->options->on_progress(self->report, self->options->user);
    vm->ir->journal.rewrite = rewrite;
    return job_heed(&vm->job, status);
}
