#include "driver/sweep.h"

#include "driver/batch.h"
#include "driver/order.h"
#include "ir/location.h"
#include "ir/touches.h"
#include "rules/rule_ops.h"

#include <inttypes.h>

enum { NAMED_RULES = 8 };

static inline bool is_dead(applier *self, const ir_node *op) {
    uint32_t purity = purity_if_unused(self->run.ir, op);
    return (purity & TRAIT_PURE) ||
           (purity &&
            holds_only_removable_ops(&self->run.vm->job, self->run.ir, op, &self->purity));
}

static ALWAYS_INLINE void count_change(applier *self, change_cause cause) {
    pdlvm_report *report = self->run.report;
    report->changed = true;
    report->dead_ops += cause.kind == PDLVM_CHANGE_REMOVAL;
    report->clean_ups += cause.kind == PDLVM_CHANGE_CLEAN_UP;
    report->conversions += cause.kind == PDLVM_CHANGE_CONVERSION;
    if (cause.kind == PDLVM_CHANGE_REWRITE) {
        self->recent_rules[report->rewrites++ % REMEMBERED_RULES] = (uint32_t)cause.rule;
        self->run.rule_counts[cause.rule]++;
    }
}

/* Commits the journal's edits, which have been verified. They are undone if the ops that they
 * affect cannot be queued, or if the listener ends the run. */
static ALWAYS_INLINE bool keep_edits(applier *self, const ir_node *root, change_cause cause,
                                     bool is_sweeping) {
    run *run = &self->run;
    pdlvm_vm *vm = run->vm;
    bool ok = touches_record(&vm->job, run->ir, (uint32_t)cause.rule) &&
              (!(run->scope->state & IR_ERASED) ||
               JOB_FAIL(&vm->job, PDLVM_ERR_INVALID_IR, NOWHERE,
                        "a rule erased the op that the run is confined to"));
    if (!ok ||
        (is_sweeping && run->options.driver != PDLVM_SINGLE_WALK &&
         !worklist_follow_edits(&self->worklist)) ||
        (UNLIKELY(self->listener) && !listener_announce(self->listener, root, cause))) {
        touches_take_back(run->ir);
        edits_undo(run->ir, 0);
        return false;
    }
    if (is_sweeping) {
        order_note_edits(&self->worklist);
        idle_ops_follow_edits(&self->idle);
    }
    edits_commit(run->ir);
    vm->root = NULL; /* its slot may be free now */
    count_change(self, cause);
    return LIKELY(!self->listener) || listener_confirm(self->listener);
}

static bool keep_transformed(void *state, const ir_node *root, change_cause cause) {
    applier *self = state;
    return keep_edits(self, root, cause, self->is_sweeping);
}

transform applier_transform(applier *self) {
    return (transform){self->run.vm, self->run.scope,
                       self->run.options.flags & PDLVM_RUN_SKIP_RULE_OPS, keep_transformed, self};
}

static bool remove_dead(applier *self, ir_node *op) {
    pdlvm_vm *vm = self->run.vm;
    vm->root = NULL;
    if (!edit_erase_op(&vm->job, vm->ir, op)) {
        edits_undo(vm->ir, 0);
        return false;
    }
    return keep_edits(self, op, (change_cause){PDLVM_CHANGE_REMOVAL, .rule = PDLVM_NO_RULE}, true);
}

static COLD bool fail_to_converge(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    const ir_node *op = vm->root;
    vm->root = NULL;
    return OP_FAIL(&vm->job, PDLVM_ERR_LIMIT, vm->ir, op,
                   "the rules have not settled within the limit of %" PRIu64
                   " rewrite%s: rule '%s' still fires on '%s'; raise the limit with "
                   "--max-rewrites, or max_rewrites in the run's options",
                   self->run.report->rewrites, PLURAL(self->run.report->rewrites),
                   pdlvm_program_rule_name(vm->program, vm->best.rule), ir_op_name(vm->ir, op));
}

/* This gives false in order to end the run, although nothing has failed. */
static COLD bool stop_early(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    self->run.report->stopped_early = true;
    OP_WARN(&vm->job, vm->ir, vm->root,
            "stopped after %" PRIu64 " rewrite%s: rule '%s' would fire next, on '%s'",
            self->run.report->rewrites, PLURAL(self->run.report->rewrites),
            pdlvm_program_rule_name(vm->program, vm->best.rule), ir_op_name(vm->ir, vm->root));
    return JOB_NOTE(&vm->job, pdlvm_program_rule_place(vm->program, vm->best.rule),
                    "the rule is here");
}

/* A rewrite that changes nothing does not count, or else the run could never end. */
static bool apply_best(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    budget_note_rewrite(&self->run.budget, vm);
    if (!job_ok(&vm->job) || !vm_rewrite(vm))
        return false;
    if (!vm->ir->journal.edits.count) {
        edits_commit(vm->ir);
        return true;
    }
    if (UNLIKELY(self->run.report->rewrites >= self->run.budget.max_rewrites)) {
        edits_undo(vm->ir, 0);
        return stops_at_max_rewrites(&self->run.options) ? stop_early(self)
                                                         : fail_to_converge(self);
    }
    return keep_edits(self, vm->root, (change_cause){PDLVM_CHANGE_REWRITE, .rule = vm->best.rule},
                      true);
}

/* If each rewrite enables one that the sweep has already passed, a sweep gains one step. So once
 * MLIR's driver would have given up, every other sweep runs the other way. */
static bool begin_sweep(applier *self) {
    enum { SWEEPS_IN_ORDER = 10 };
    run *run = &self->run;
    bool is_slow = ++self->sweeps > SWEEPS_IN_ORDER;
    pdlvm_driver order = run->options.driver;
    if (is_slow && self->sweeps % 2)
        order = order == PDLVM_GREEDY ? PDLVM_GREEDY_TOP_DOWN : PDLVM_GREEDY;
    run->vm->root = NULL;
    self->purity.round++;
    uint64_t operand_count;
    bool ok = worklist_fill(&self->worklist, run->scope, order, &operand_count);
    uint32_t op_count = self->worklist.stack.count;
    self->idle = idle_ops_find(run->vm, VEC_SPAN(&self->worklist.stack),
                               self->is_in_unit || !run->scope->parent);
    if (run->options.flags & PDLVM_RUN_SKIP_RULE_OPS)
        worklist_drop_if(&self->worklist, is_rule_op);
    if (self->sweeps == 1) {
        run->report->ops += op_count;
        budget_grant(&run->budget, self->is_repeating ? 0 : op_count + operand_count);
    }
    return ok && budget_note_sweep(&run->budget, op_count, is_slow);
}

/* Gives whether the sweep is done with the op, as it is gone or the run has failed. */
static NOINLINE bool is_cleaned_away(applier *self, ir_node *op) {
    transform work = applier_transform(self);
    self->run.vm->root = NULL;
    self->is_sweeping = true;
    bool ok = clean_up_op(&self->cleaner, &work, op);
    self->is_sweeping = false;
    return !ok || ir_kind(op) != IR_OP;
}

static ALWAYS_INLINE bool try_rules(applier *self, ir_node *op) {
    pdlvm_vm *vm = self->run.vm;
    filtered_op found = prefilter_op(self->idle.filter, vm->ir, op);
    vm->root = op;
    if (!found.left) {
        mark_unless_dead(vm->ir->context, op);
        return vm_spend_steps(vm, STEPS_PER_VISIT);
    }
    if (!vm_run_metered_matcher(vm, &found, vm->meter) || !vm_spend_steps(vm, STEPS_PER_VISIT))
        return false;
    if (!vm->best.priority)
        return true;
    meter_turn_to(vm->meter, REWRITING, vm->best.rule);
    bool ok = apply_best(self);
    meter_turn_to(vm->meter, DRIVING, 0);
    return ok;
}

static NOINLINE bool visit(applier *self, ir_node *op) {
    job *job = &self->run.vm->job;
    bool removes_dead = self->run.options.driver != PDLVM_SINGLE_WALK;
    if (UNLIKELY(order_note_visit(&self->worklist, op)) && order_defer(&self->worklist, op))
        return job_ok(job);
    if (may_be_dead(job->context, op) && removes_dead && is_dead(self, op))
        return remove_dead(self, op);
    if (self->cleaner.steps && removes_dead && is_cleaned_away(self, op))
        return job_ok(job);
    return try_rules(self, op);
}

/* Clean-up has work at idle ops too, and so has an order that follows dependences. */
static bool sweep(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    if (!begin_sweep(self))
        return false;
    for (;;) {
        bool visits_all = self->cleaner.steps || order_follows_dependences(&self->worklist);
        uint32_t skipped = worklist_skip(&self->worklist, visits_all ? 0 : self->idle.mark);
        for (uint32_t i = 0; i < skipped; i++)
            idle_ops_audit(
                &self->idle,
                ir_get(vm->ir, self->worklist.stack.items[self->worklist.stack.count + i]));
        vm->root = NULL;
        if (!vm_spend_steps(vm, (size_t)skipped * STEPS_PER_VISIT))
            return false;
        ir_node *op = worklist_pop(&self->worklist);
        if (!op || !visit(self, op))
            return !op;
    }
}

/* Gives whether a visit would find nothing to do at any of the ops. Check the job if not. */
static NOINLINE bool have_no_work(applier *self, const ir_node *const *ops, size_t count) {
    pdlvm_vm *vm = self->run.vm;
    const prefilter filter = *self->idle.filter;
    filtered_op candidates[BATCH_SIZE], *end = candidates;
    for (size_t i = 0; i < count; i++) {
        if (may_be_dead(vm->job.context, ops[i]) && is_dead(self, ops[i]))
            return false;
        end = prefilter_append(&filter, ops[i], end);
    }
    end = batch_refine(&self->run, candidates, end);
    for (const filtered_op *each = candidates; each < end; each++)
        if (!vm_run_metered_matcher(vm, each, vm->meter) || vm->best.priority)
            return false;
    return true;
}

/* Tells whether another sweep would find nothing to do. That is the usual case, and this is quicker
 * than the sweep. The caller must check the job for a failure. */
static NOINLINE bool has_converged(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    const pdlvm_ir *ir = vm->ir;
    const ir_node *scope = self->run.scope;
    const uint32_t mark = self->idle.mark;
    self->purity.round++;
    for (const ir_node *op = ir_first_nested(ir, scope); op->id;) {
        const ir_node *busy[BATCH_SIZE];
        size_t count = 0, passed = 0;
        for (; count < BATCH_SIZE && op->id; op = ir_next_nested(ir, op, scope), passed++) {
            idle_ops_audit(&self->idle, op);
            busy[count] = op;
            count += !(op->state & mark);
        }
        vm->root = NULL;
        if (!vm_spend_steps(vm, passed * STEPS_PER_VISIT) || !have_no_work(self, busy, count))
            return false;
    }
    return true;
}

static COLD void name_busy_rules(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    uint32_t named[NAMED_RULES];
    uint32_t named_count = 0;
    uint64_t remembered = self->run.report->rewrites < REMEMBERED_RULES ? self->run.report->rewrites
                                                                        : REMEMBERED_RULES;
    for (uint64_t age = 1; age <= remembered && named_count < NAMED_RULES; age++) {
        uint32_t rule = self->recent_rules[(self->run.report->rewrites - age) % REMEMBERED_RULES];
        uint32_t at = 0;
        while (at < named_count && named[at] != rule)
            at++;
        if (at < named_count)
            continue;
        named[named_count++] = rule;
        (void)JOB_NOTE(&vm->job, pdlvm_program_rule_place(vm->program, rule),
                       "rule '%s' %s: %" PRIu64 " time%s so far",
                       pdlvm_program_rule_name(vm->program, rule),
                       self->run.rule_counts[rule] > 1 ? "keeps firing" : "has fired",
                       self->run.rule_counts[rule], PLURAL(self->run.rule_counts[rule]));
    }
}

/* A rewrite can make a distant op match, so the work ends only when a whole pass finds nothing. */
static bool sweep_to_convergence(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    for (;;) {
        uint64_t before = change_count(self->run.report);
        self->run.awaits_convergence = false;
        if (!sweep(self))
            return false;
        if (change_count(self->run.report) == before)
            return true;
        self->run.awaits_convergence = false;
        if (has_converged(self) || !job_ok(&vm->job))
            return job_ok(&vm->job);
    }
}

/* Fires the rules that wait for the others to converge. Gives whether that changed anything. */
static bool sweep_after_convergence(applier *self) {
    uint64_t before = change_count(self->run.report);
    self->run.has_converged = true;
    bool goes_on =
        self->run.awaits_convergence && sweep(self) && change_count(self->run.report) != before;
    self->run.has_converged = false;
    return goes_on;
}

/* Gives whether that changed anything. Check the job if not. */
static bool clean_up_once(applier *self) {
    uint64_t before = change_count(self->run.report);
    transform work = applier_transform(self);
    return self->cleaner.steps && clean_up_scope(&self->cleaner, &work) &&
           change_count(self->run.report) != before;
}

bool clean_up_within(applier *self) {
    while (clean_up_once(self))
        ;
    return job_ok(&self->run.vm->job);
}

/* Clean-up goes first, which leaves the rules less to do, and then takes turns with them. */
static void rewrite_greedily(applier *self) {
    job *job = &self->run.vm->job;
    clean_up_once(self);
    while (job_ok(job) && sweep_to_convergence(self) &&
           (clean_up_once(self) || (job_ok(job) && sweep_after_convergence(self))))
        ;
}

bool rewrite_within(applier *self, const ir_node *scope) {
    pdlvm_vm *vm = self->run.vm;
    self->run.scope = scope;
    self->sweeps = 0;
    if (self->run.options.driver != PDLVM_SINGLE_WALK)
        rewrite_greedily(self);
    else if (sweep(self))
        clean_up_within(self);
    if (vm->job.status == PDLVM_ERR_LIMIT)
        name_busy_rules(self);
    return job_ok(&vm->job) && !self->run.report->stopped_early;
}

bool rewrite_unit(applier *self, ir_id unit) {
    pdlvm_vm *vm = self->run.vm;
    pdlvm_ir *ir = self->run.ir;
    ir->confined_to = vm->program->outer_call ? unit : 0;
    self->is_in_unit = true;
    bool goes_on = rewrite_within(self, ir_get(ir, unit));
    self->is_in_unit = false;
    ir->confined_to = 0;
    if (!ir->has_escaped)
        return goes_on;
    ir->has_escaped = false;
    vm->job.status = PDLVM_OK;
    vm->pc = NULL;
    vm_leave_procedures(vm);
    worklist_clear(&self->worklist);
    return self->has_left_work = true;
}

void applier_open(applier *self) {
    pdlvm_vm *vm = self->run.vm;
    self->worklist = (worklist){vm, vm->ir, .stack = runner_of(vm)->worklist_memory};
}

void applier_close(applier *self) {
    worklist_clear(&self->worklist);
    runner_of(self->run.vm)->worklist_memory = self->worklist.stack;
    VEC_FREE(&self->run.vm->job, &self->worklist.postponed);
    cleaner_free(&self->run.vm->job, &self->cleaner);
    map_free(&self->run.vm->job, &self->purity.impure_in_round);
}
