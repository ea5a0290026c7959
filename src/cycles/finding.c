#include "cycles/finding.h"

#include "cycles/example.h"
#include "cycles/solver.h"
#include "ir/handle.h"
#include "pdlvm/text.h"

/* Of the states on the way to a cycle and round it, only so many are tried as its example. */
enum { MOST_RESTARTS = 12, MOST_SHRINKING_WORK = 30000 };

bool finding_begin(finding *self, trial *judged) {
    job *job = &judged->lab->job;
    const rewrite_record *round = judged->rewrites.items + judged->start;
    uint32_t first = 0;
    for (uint32_t i = 0; i < judged->period; i++)
        first = round[i].rule < round[first].rule ? i : first;
    id_map listed = {0};
    self->rules.count = 0;
    for (uint32_t i = 0; i < judged->period; i++) {
        uint32_t rule = round[first + i].rule, *count = map_cell(job, &listed, rule + 1);
        if (count && !(*count)++)
            (void)VEC_PUSH(job, &self->rules, rule);
    }
    map_free(job, &listed);
    return job_ok(job);
}

bool finding_includes(job *job, const finding *whole, const finding *part) {
    id_map members = {0};
    bool includes = part->rules.count <= whole->rules.count;
    for (uint32_t i = 0; includes && i < whole->rules.count; i++)
        includes = map_put(job, &members, whole->rules.items[i] + 1, true);
    for (uint32_t i = 0; includes && i < part->rules.count; i++)
        includes = map_get(&members, part->rules.items[i] + 1);
    map_free(job, &members);
    return includes;
}

void finding_free(const job *job, finding *self) {
    VEC_FREE(job, &self->rules);
    job_free(job, self->example.data);
}

pdlvm_ir *build_valid_example(lab *lab, sketch *solved) {
    pdlvm_ir *ir = example_build(solved);
    if (ir && lab_succeeds(lab, lab->is_lenient ? pdlvm_ir_verify(ir)
                                                : pdlvm_ir_check_types(ir, PDLVM_CHECK_EVERY_OP)))
        return ir;
    pdlvm_ir_destroy(ir);
    return NULL;
}

typedef struct {
    finding *cycle;
    trial *judge;
    lab *lab;
    sketch best, next;
    uint32_t cost; /* of the best */
    uint64_t work_limit;
} shrinker;

static bool has_same_cycle(shrinker *self, pdlvm_ir *ir) {
    job *job = &self->lab->job;
    finding other = {0};
    bool is_same = trial_judge(self->judge, ir, TO_COMPARE) == TRIAL_NEVER_SETTLES &&
                   finding_begin(&other, self->judge) &&
                   other.rules.count == self->cycle->rules.count &&
                   finding_includes(job, &other, self->cycle);
    finding_free(job, &other);
    return is_same;
}

/* Ops count most. Of two examples of one size, the better starts with the cycle's first rule. */
static uint32_t cost_of(shrinker *self, pdlvm_ir *ir) {
    uint32_t cost = 2 * fingerprint_state(&self->lab->job, ir, &self->judge->numbers).size;
    cost += count_ops(ir) * 2 * MOST_STATE_SIZE;
    pdlvm_ir *next = trial_state_after(self->judge, ir, 1);
    cost += !next || self->judge->rewrites.items[0].rule != self->cycle->rules.items[0];
    pdlvm_ir_destroy(next);
    return cost;
}

static bool take_next_if_better(shrinker *self) {
    pdlvm_ir *ir =
        self->lab->work < self->work_limit ? build_valid_example(self->lab, &self->next) : NULL;
    uint32_t cost = ir ? cost_of(self, ir) : UINT32_MAX;
    bool is_better = cost < self->cost && (self->cost == UINT32_MAX || has_same_cycle(self, ir)) &&
                     sketch_keep(&self->best, &self->next);
    self->cost = is_better ? cost : self->cost;
    pdlvm_ir_destroy(ir);
    return is_better;
}

/* Takes away an op, an item of a list, or a value that is returned needlessly. */
static bool strike_out(cell *part) {
    if (part->same || part->is_absent)
        return false;
    bool is_struck = part->kind == PDLVM_KIND_OP || part->is_kept || part->head;
    part->is_absent = part->kind == PDLVM_KIND_OP;
    part->is_kept = false;
    part->head = 0;
    return is_struck;
}

static void strike_out_parts(shrinker *self) {
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (cell_id id = self->best.cells.count; id-- > 1;) {
            cell part = self->best.cells.items[id];
            if (!strike_out(&part) || !sketch_begin(&self->next, &self->best, 0))
                continue;
            self->next.cells.items[id] = part;
            has_shrunk |= take_next_if_better(self);
        }
    }
}

/* The rules may make the example smaller themselves. */
static void restart_from_later_states(shrinker *self) {
    pdlvm_ir *ir = example_build(&self->best);
    uint32_t states = self->cycle->rules.count + MOST_RESTARTS / 3;
    for (uint32_t i = 1; ir && i <= states && i <= MOST_RESTARTS; i++) {
        pdlvm_ir *later = trial_state_after(self->judge, ir, i);
        if (later && sketch_begin(&self->next, NULL, 0) && example_import(&self->next, later))
            take_next_if_better(self);
        pdlvm_ir_destroy(later);
    }
    pdlvm_ir_destroy(ir);
}

/* The choices of a later variant are odd ones, which may not have been needed. */
static void choose_plain_terms(shrinker *self) {
    if (!sketch_begin(&self->next, &self->best, 0))
        return;
    for (cell *each = self->next.cells.items;
         each < self->next.cells.items + self->next.cells.count; each++)
        if (!each->is_fixed && (each->kind == PDLVM_KIND_TYPE || each->kind == PDLVM_KIND_ATTR))
            each->term = 0;
    self->cost++;
    if (!sketch_solve(&self->next, self->lab) || !take_next_if_better(self))
        self->cost--;
}

/* A driver that is kept busy may never come to the ops that have died. */
static state_print live_state_after(shrinker *self, pdlvm_ir *ir, uint32_t rewrites) {
    pdlvm_ir *later = trial_state_after(self->judge, ir, rewrites);
    if (!later)
        return (state_print){0};
    for (const ir_node *op = example_end(later); op->id;) {
        pdlvm_op handle = op_handle(op);
        op = ir_get(later, op->prev);
        if (pdlvm_op_is_dead(later, handle))
            lab_succeeds(self->lab, pdlvm_op_erase(later, handle));
    }
    state_print state = fingerprint_state(&self->lab->job, later, &self->judge->numbers);
    pdlvm_ir_destroy(later);
    return state;
}

static void describe(shrinker *self, pdlvm_ir *ir) {
    enum { PERIODS = 6 /* a multiple of the usual ways to come round */ };
    uint32_t period = self->judge->period, start = self->judge->start + period;
    state_print before = live_state_after(self, ir, start);
    state_print after = live_state_after(self, ir, start + PERIODS * period);
    self->cycle->repeats_state = before.hash && before.hash == after.hash;
    self->cycle->grows = after.size > before.size;
    self->cycle->op_count = self->lab->is_lenient ? NO_EXAMPLE : count_ops(ir);
}

/* Rules that join in only once the driver changes its order are passengers. */
static bool confirm(shrinker *self, pdlvm_ir *ir) {
    finding late = {0};
    if (!has_same_cycle(self, ir) || !finding_begin(self->cycle, self->judge))
        return false;
    describe(self, ir);
    bool holds = trial_judge(self->judge, ir, TO_CONFIRM) == TRIAL_NEVER_SETTLES &&
                 finding_begin(&late, self->judge);
    if (holds && !finding_includes(&self->lab->job, &late, self->cycle) &&
        finding_begin(self->cycle, self->judge))
        describe(self, ir);
    finding_free(&self->lab->job, &late);
    return holds;
}

static bool print_and_confirm(shrinker *self) {
    lab *lab = self->lab;
    text *out = &self->cycle->example;
    out->job = &lab->job;
    out->size = 0;
    pdlvm_ir *built = example_build(&self->best), *read = NULL;
    bool is_printed =
        built && lab_succeeds(lab, pdlvm_op_print(built, op_handle(example_function(built)), NULL,
                                                  text_receive, out));
    pdlvm_input input = {"example", out->data, .size = out->size};
    bool holds = is_printed && job_ok(&lab->job) &&
                 lab_succeeds(lab, pdlvm_ir_read(lab->job.context, &input, NULL, &read)) &&
                 confirm(self, read);
    pdlvm_ir_destroy(built);
    pdlvm_ir_destroy(read);
    return holds;
}

bool finding_add_example(finding *self, trial *judge, const sketch *found) {
    lab *lab = judge->lab;
    shrinker state = {self,
                      judge,
                      lab,
                      .next.job = &lab->job,
                      .cost = UINT32_MAX,
                      .work_limit = lab->work + MOST_SHRINKING_WORK};
    bool holds = sketch_begin(&state.next, found, 0) && take_next_if_better(&state);
    uint32_t first_cost = state.cost;
    if (holds) {
        strike_out_parts(&state);
        choose_plain_terms(&state);
        restart_from_later_states(&state);
        strike_out_parts(&state);
    }
    holds =
        holds &&
        (print_and_confirm(&state) ||
         (state.cost < first_cost && sketch_keep(&state.best, found) && print_and_confirm(&state)));
    sketch_free(&state.best);
    sketch_free(&state.next);
    return holds;
}
