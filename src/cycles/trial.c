#include "cycles/trial.h"

#include "base/bytes.h"
#include "driver/order.h"
#include "ir/handle.h"
#include "ir/walk.h"

enum {
    STEPS_BEFORE_HEEDING = 6, /* so that each example gets a start of its own */
    FIRST_RUN = 32,
    LEAST_RUN = 256,
    LONG_RUN = 8192, /* for a period that a counter makes long */
    MOST_LONG_RUNS = 16,
    LONGEST_PROOF = 60000, /* but for rings of many rules */
    MOST_RUNS = 8,
    LEAST_PERIODS = 4,
    WORK_PER_RUN = 8
};

uint32_t count_ops(const pdlvm_ir *ir) {
    const ir_node *root = ir_get(ir, ir->root);
    uint32_t count = 0;
    for (const ir_node *op = root; op->id; op = ir_next_preorder(ir, op, root))
        count++;
    return count;
}

static void include_op(trial *self, const ir_node *op) {
    if (self->gathers_sight)
        sight_include(&self->lab->job, &self->sights, &self->lab->program, self->phase, op->name,
                      &self->seen);
}

/* Only the rules of the phase that goes on and on can end it. */
static void enter_phase(trial *self, const pdlvm_ir *ir, size_t phase) {
    const ir_node *root = ir_get(ir, ir->root);
    self->phase = phase;
    if (!self->gathers_sight || (self->sights.has_repeats && self->rewrites.count))
        return;
    self->seen = (sight){0};
    for (const ir_node *op = root; op->id; op = ir_next_preorder(ir, op, root))
        include_op(self, op);
}

static uint64_t note_touched(trial *self, const pdlvm_ir *ir, const pdlvm_op *ops, size_t count) {
    uint64_t effect = count;
    for (size_t i = 0; i < count; i++) {
        const ir_node *op = node_of_op(ir, ops[i]);
        uint32_t length =
            op->operand_count > op->result_count ? op->operand_count : op->result_count;
        self->longest_list =
            length > SHORT_LIST + self->longest_list ? length - SHORT_LIST : self->longest_list;
        include_op(self, op);
        effect = hash_step(effect, fingerprint_op(ir, op, visible_features(self->seen)));
        if (self->touched_count < MOST_TOUCHED)
            self->touched[self->touched_count++] = ops[i];
    }
    return effect;
}

static bool is_explored(trial *self, uint64_t state) {
    uint32_t *first = state ? map_cell(&self->lab->job, &self->explored, state) : NULL;
    if (first && !*first)
        *first = self->trial_count;
    return first && *first != self->trial_count;
}

static pdlvm_status record(const pdlvm_change *change, void *user) {
    trial *self = user;
    job *job = &self->lab->job;
    self->op_count += (uint32_t)(change->created_count - change->erased_count);
    if (change->kind != PDLVM_CHANGE_REWRITE)
        return PDLVM_OK;
    if (!self->rewrites.count || change->phase != self->phase)
        enter_phase(self, change->ir, change->phase);
    self->touched_count = 0;
    uint64_t effect =
        hash_step(map_key((uint32_t)change->rule, (uint32_t)change->phase),
                  note_touched(self, change->ir, change->created, change->created_count));
    effect =
        hash_step(effect, note_touched(self, change->ir, change->modified, change->modified_count));
    uint64_t state = self->op_count < MOST_STATE_SIZE / 3
                         ? fingerprint_state(job, change->ir, &self->numbers).hash
                         : 0;
    state = state ? hash_step(state, change->phase) : 0;
    self->lab->work++;
    rewrite_record made = {(uint32_t)change->rule, self->op_count + self->longest_list, effect,
                           state};
    if (!VEC_PUSH(job, &self->rewrites, made))
        return job->status;
    return is_explored(self, state) && self->stops_if_explored &&
                   self->rewrites.count > STEPS_BEFORE_HEEDING
               ? PDLVM_ERR_CANCELLED
               : job->status;
}

/* Gives PDLVM_ERR_LIMIT if the rules have more to do. A longer run has a larger budget. */
static pdlvm_status run_copy(trial *self, pdlvm_ir *ir, uint32_t rewrites, pdlvm_ir **copy) {
    lab *lab = self->lab;
    pdlvm_run_options options = lab->limits;
    options.max_rewrites = rewrites;
    options.max_edits *= 1 + rewrites / LEAST_RUN;
    options.max_steps *= 1 + rewrites / LEAST_RUN;
    options.flags |= PDLVM_RUN_STOP_AT_MAX_REWRITES;
    options.after_change = record;
    options.user = self;
    self->rewrites.count = self->touched_count = self->longest_list = 0;
    self->op_count = count_ops(ir);
    lab->work += WORK_PER_RUN;
    pdlvm_status status = pdlvm_ir_copy(ir, copy);
    if (lab_succeeds(lab, status) &&
        lab_succeeds(lab, status = pdlvm_apply(lab->vm, *copy, &options)))
        return pdlvm_vm_report(lab->vm)->stopped_early ? PDLVM_ERR_LIMIT : PDLVM_OK;
    return status;
}

static pdlvm_status watch(trial *self, pdlvm_ir *ir, uint32_t rewrites) {
    pdlvm_ir *copy;
    pdlvm_status status = run_copy(self, ir, rewrites, &copy);
    pdlvm_ir_destroy(copy);
    return status;
}

pdlvm_ir *trial_state_after(trial *self, pdlvm_ir *ir, uint32_t rewrites) {
    pdlvm_ir *copy;
    self->gathers_sight = self->stops_if_explored = false;
    run_copy(self, ir, rewrites, &copy);
    if (job_ok(&self->lab->job) && self->rewrites.count == rewrites)
        return copy;
    pdlvm_ir_destroy(copy);
    return NULL;
}

/* Finds the shortest period of the last two thirds of what follows the prelude, and where that
 * period begins. */
static bool find_period(trial *self, uint32_t prelude) {
    const rewrite_record *steps = self->rewrites.items;
    uint32_t count = self->rewrites.count,
             lead = count > prelude ? prelude + (count - prelude) / 3 : count / 3;
    for (uint32_t period = 1; period * LEAST_PERIODS <= count - lead; period++) {
        uint32_t start = count - period;
        while (start && steps[start - 1].effect == steps[start - 1 + period].effect)
            start--;
        if (start > lead)
            continue;
        self->start = start;
        self->period = period;
        return true;
    }
    return false;
}

/* The IR may take several periods to come round, as when a rule swaps two operands. */
static bool repeats_state(const trial *self) {
    const rewrite_record *last = &VEC_LAST(&self->rewrites);
    for (uint32_t back = self->period;
         last->state && back * LEAST_PERIODS <= self->rewrites.count - self->start;
         back += self->period)
        if (last[-(ptrdiff_t)back].state == last->state)
            return true;
    return false;
}

/* How long the run must be to show that it never settles; 0 if that cannot be shown. */
static uint32_t length_of_proof(trial *self) {
    if (self->seen.is_unknown)
        return 0;
    if (repeats_state(self))
        return self->rewrites.count;
    uint64_t periods =
        (uint64_t)self->rewrites.items[self->start].supply + self->seen.depth + LEAST_PERIODS;
    uint64_t length = self->start + self->period * periods;
    return self->seen.counts || length > LONGEST_PROOF + self->rewrites.count ? 0
                                                                              : (uint32_t)length;
}

static uint32_t count_rules_that_fired(const trial *self) {
    const pdlvm_report *report = pdlvm_vm_report(self->lab->vm);
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->lab->program.module.rules.count; i++)
        count += report->rule_counts[i] != 0;
    return count;
}

/* For a run with no period so far. A ring of many rules needs a longer one, and so may a counter,
 * or the work that was put off during the prelude. */
static uint32_t length_to_find_period(trial *self, uint32_t length) {
    if (count_rules_that_fired(self) * 2 * LEAST_PERIODS > length)
        return length * 2 * LEAST_PERIODS;
    if (self->purpose == TO_CONFIRM)
        return length < LONG_RUN ? LONG_RUN : length < LONGEST_PROOF ? 3 * length : 0;
    return length < LONG_RUN && VEC_LAST(&self->rewrites).state &&
                   (self->purpose == TO_COMPARE || self->long_runs++ < MOST_LONG_RUNS)
               ? LONG_RUN
               : 0;
}

/* What grows without end meets a limit at last. If that is the one on a type or attribute, it is a
 * built-in that fails. */
static bool has_not_settled(const trial *self, pdlvm_status status) {
    return status == PDLVM_ERR_LIMIT ||
           (status == PDLVM_ERR_NATIVE && self->purpose == TO_CONFIRM &&
            self->rewrites.count < BASE_MOVES);
}

/* A run that uses up its budget of edits or steps is judged as far as it came. */
static trial_verdict look_for_proof(trial *self, pdlvm_ir *ir, uint32_t prelude) {
    self->gathers_sight = true;
    self->stops_if_explored = false;
    for (uint32_t length = LEAST_RUN, runs = 0; length && runs < MOST_RUNS; runs++) {
        if (!has_not_settled(self, watch(self, ir, prelude + length)) || !job_ok(&self->lab->job))
            return TRIAL_ENDS;
        bool is_periodic = find_period(self, prelude),
             is_cut_short = self->rewrites.count < prelude + length;
        uint32_t needed = is_periodic ? length_of_proof(self) : 0;
        if (needed && needed <= self->rewrites.count)
            return TRIAL_NEVER_SETTLES;
        if (is_cut_short || (is_periodic && !needed))
            break;
        length = is_periodic ? needed - prelude : length_to_find_period(self, length);
    }
    return TRIAL_UNDECIDED;
}

trial_verdict trial_judge(trial *self, pdlvm_ir *ir, trial_purpose purpose) {
    self->trial_count++;
    self->purpose = purpose;
    self->seen = (sight){0};
    self->gathers_sight = false;
    self->stops_if_explored = purpose == TO_EXPLORE;
    pdlvm_status status = watch(self, ir, FIRST_RUN);
    if (status != PDLVM_ERR_LIMIT)
        return status == PDLVM_ERR_CANCELLED ? TRIAL_EXPLORED : TRIAL_ENDS;
    uint32_t size = fingerprint_state(&self->lab->job, ir, &self->numbers).size;
    return look_for_proof(self, ir, purpose == TO_CONFIRM ? BASE_MOVES + MOVES_PER_ITEM * size : 0);
}

void trial_free(trial *self) {
    const job *job = &self->lab->job;
    sight_table_free(job, &self->sights);
    map_free(job, &self->explored);
    VEC_FREE(job, &self->numbers);
    VEC_FREE(job, &self->rewrites);
}
