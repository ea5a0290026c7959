#include "cycles/cycles.h"

#include "cycles/completion.h"
#include "cycles/example.h"
#include "cycles/finding.h"
#include "cycles/match_sketch.h"
#include "cycles/solver.h"
#include "cycles/suspects.h"

#include <stdlib.h>

/* The suspects share this much work, within the next two bounds for each. */
enum { SHARED_WORK = 60000, LEAST_WORK = 10, MOST_WORK = 6000, WORK_PER_SKETCH = 3 };

/* A first example is run to its end, whatever that costs. So suspects are passed over while the
 * work on those before them is more than this. */
enum { RESERVE_OF_WORK = 300000, WORK_PER_SUSPECT = 40 };

enum {
    MOST_CYCLES = 100,
    MOST_VARIANTS = 12, /* of one match */
    ENOUGH_EXAMPLES = 4,
    VARIANTS_OF_OVERLAP = 3,
    MOST_EXAMPLES = 32, /* that one suspect leads to */
    STATES_TO_NARROW = 4
};

/* An op of a rule's match. Those of one name form a list, counted from 1. */
typedef struct {
    rule_index rule;
    node_ref node;
    uint32_t next;
} match_op;

/* An example on which the rules settle. */
typedef struct {
    sketch sketch;
    uint32_t rewrites;
} lead;

typedef struct {
    lab lab;
    const rule_set *rules;
    trial judge;
    id_vec numbers; /* by rule: the program's number for it */
    VEC(match_op) match_ops;
    id_map match_ops_by_name; /* plus 1, so that 1 is for any name */
    id_map tried;             /* by the fingerprint of an example: the suspect that last tried it */
    uint32_t suspect_count;   /* so far */
    sketch next, state;
    lead leads[MOST_EXAMPLES];
    uint32_t lead_count;
    bool has_valid_example; /* for this suspect */
    uint64_t work_limit;
    finding findings[MOST_CYCLES];
    uint32_t finding_count;
} search;

static bool goes_on(const search *self) {
    return job_ok(&self->lab.job) && self->lab.work < self->work_limit &&
           self->finding_count < MOST_CYCLES;
}

/* Gives another cycle whose rules are all among this one's, or NULL. To mend that one is most often
 * to mend both, so only that is reported. */
static finding *find_part_of(search *self, const finding *cycle) {
    for (finding *each = self->findings; each < self->findings + self->finding_count; each++)
        if (each != cycle && finding_includes(&self->lab.job, cycle, each))
            return each;
    return NULL;
}

/* Gives where a cycle with an example of that many ops belongs, or NULL if it adds nothing. */
static finding *place_for(search *self, const finding *cycle, uint32_t op_count) {
    finding *known = find_part_of(self, cycle);
    if (self->lab.is_lenient && (known || cycle->rules.count > 1))
        return NULL;
    if (!known)
        return &self->findings[self->finding_count];
    return known->rules.count == cycle->rules.count && op_count < known->op_count ? known : NULL;
}

static void keep_cycle(search *self, uint32_t op_count) {
    finding found = {0};
    uint64_t work = self->lab.work;
    finding *place = finding_begin(&found, &self->judge) && place_for(self, &found, op_count) &&
                             finding_add_example(&found, &self->judge, &self->next)
                         ? place_for(self, &found, found.op_count)
                         : NULL;
    if (place == &self->findings[self->finding_count]) {
        self->finding_count++;
        self->lab.work = work; /* the limit on cycles bounds this work */
    }
    finding_free(&self->lab.job, place ? place : &found);
    if (place)
        *place = found;
}

static bool has_fired(const search *self, rule_index rule) {
    for (uint32_t i = 0; i < self->judge.rewrites.count; i++)
        if (self->judge.rewrites.items[i].rule == self->numbers.items[rule])
            return true;
    return false;
}

static bool is_new(search *self, const pdlvm_ir *ir) {
    job *job = &self->lab.job;
    uint64_t hash = fingerprint_state(job, ir, &self->judge.numbers).hash;
    return hash && map_get(&self->tried, hash) != self->suspect_count &&
           map_put(job, &self->tried, hash, self->suspect_count);
}

typedef enum { ATTEMPT_FAILS, ATTEMPT_IS_OLD, ATTEMPT_FIRES } attempt_outcome;

/* Makes an example of the next sketch, and runs the rules on it. */
static attempt_outcome attempt(search *self, rule_index wanted) {
    self->lab.work += WORK_PER_SKETCH;
    pdlvm_ir *ir = sketch_complete(&self->next) && sketch_solve(&self->next, &self->lab)
                       ? build_valid_example(&self->lab, &self->next)
                       : NULL;
    self->has_valid_example |= ir != NULL;
    if (!ir || !is_new(self, ir)) {
        pdlvm_ir_destroy(ir);
        return ir ? ATTEMPT_IS_OLD : ATTEMPT_FAILS;
    }
    trial_verdict verdict = trial_judge(&self->judge, ir, TO_EXPLORE);
    uint32_t op_count = count_ops(ir);
    pdlvm_ir_destroy(ir);
    bool fires = has_fired(self, wanted);
    if (verdict == TRIAL_NEVER_SETTLES) {
        keep_cycle(self, op_count);
    } else if (fires && verdict != TRIAL_UNDECIDED && self->lead_count < MOST_EXAMPLES) {
        lead *added = &self->leads[self->lead_count++];
        added->rewrites = self->judge.rewrites.count;
        sketch_keep(&added->sketch, &self->next);
    }
    return fires ? ATTEMPT_FIRES : ATTEMPT_FAILS;
}

static void try_own_match(search *self, suspect start, uint32_t variants) {
    const rule *pattern = &self->rules->rules.items[start.rule];
    for (uint32_t variant = 0, examples = 0;
         variant < variants && examples < ENOUGH_EXAMPLES && goes_on(self) &&
         sketch_begin(&self->next, NULL, variant);
         variant++) {
        cell *anchor =
            sketch_at(&self->next, sketch_add_match(&self->next, pattern, rule_anchor(pattern)));
        anchor->term = anchor->term ? anchor->term : start.name;
        examples += attempt(self, start.rule) == ATTEMPT_FIRES;
        if (!self->next.has_choices)
            break;
    }
}

/* Some ops ask for more than any candidate gives. A rule that matches its own output does so
 * whatever the op is like, so that is still worth a warning. */
static void try_invalid_example(search *self, suspect start) {
    self->lab.is_lenient = true;
    self->work_limit = UINT64_MAX;
    try_own_match(self, start, 2);
    self->lab.is_lenient = false;
    self->lead_count = 0;
}

/* Lays an op of a rule's match over one that the run has made or changed. */
static void try_overlap(search *self, cell_id site, match_op op) {
    for (uint32_t variant = 0; variant < VARIANTS_OF_OVERLAP && goes_on(self) &&
                               sketch_begin(&self->next, &self->state, variant);
         variant++) {
        self->lab.work++;
        sketch_unify(&self->next, site,
                     sketch_add_match(&self->next, &self->rules->rules.items[op.rule], op.node));
        if ((!self->next.is_void && attempt(self, op.rule) != ATTEMPT_FAILS) ||
            !self->next.has_choices)
            break;
    }
}

static void try_overlaps_at(search *self, cell_id site) {
    const term_id names[] = {sketch_at(&self->state, site)->term, 0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (uint32_t at = map_get(&self->match_ops_by_name, names[i] + 1); at && goes_on(self);
             at = self->match_ops.items[at - 1].next)
            try_overlap(self, site, self->match_ops.items[at - 1]);
}

static void narrow_after(search *self, lead *from, uint32_t rewrites) {
    pdlvm_ir *before = build_valid_example(&self->lab, &from->sketch);
    pdlvm_ir *after = before ? trial_state_after(&self->judge, before, rewrites) : NULL;
    imported_ops ops;
    cell_id sites[MOST_TOUCHED];
    uint32_t site_count = 0;
    if (after && sketch_begin(&self->state, &from->sketch, 0) &&
        example_import_run(&self->state, before, after, &ops))
        for (uint32_t i = 0; i < self->judge.touched_count; i++) {
            pdlvm_op touched = self->judge.touched[i];
            if (pdlvm_op_is_live(after, touched) && ops.of[touched.id])
                sites[site_count++] = ops.of[touched.id];
        }
    pdlvm_ir_destroy(before);
    pdlvm_ir_destroy(after);
    for (uint32_t i = 0; i < site_count; i++)
        try_overlaps_at(self, sites[i]);
}

/* Its last state comes first, where no rule could go on. Earlier, another could have cut in. */
static void narrow(search *self, lead *from) {
    if (goes_on(self))
        narrow_after(self, from, from->rewrites);
    for (uint32_t i = 1; i < from->rewrites && i < STATES_TO_NARROW && goes_on(self); i++)
        narrow_after(self, from, i);
}

static void investigate(search *self, suspect start, uint64_t work) {
    self->suspect_count++;
    self->lead_count = 0;
    uint64_t work_before = self->lab.work;
    self->work_limit = work_before + work / 2;
    self->has_valid_example = false;
    try_own_match(self, start, MOST_VARIANTS);
    if (!self->has_valid_example)
        try_invalid_example(self, start);
    self->work_limit = work_before + work;
    for (uint32_t i = 0; i < self->lead_count; i++)
        narrow(self, &self->leads[i]);
}

static void index_op(search *self, rule_index index, node_ref ref) {
    job *job = &self->lab.job;
    id_span names = rule_get(&self->rules->rules.items[index], ref)->parts->names;
    for (uint32_t i = 0; i < names.count + !names.count; i++) {
        uint32_t *first = map_cell(job, &self->match_ops_by_name, id_span_at(names, i) + 1);
        if (first && VEC_PUSH(job, &self->match_ops, (match_op){index, ref, *first}))
            *first = self->match_ops.count;
    }
}

/* A list has the latest entries first. Rules that are no suspects can still clear the way. */
static bool index_rules(search *self, const suspect_list *suspects) {
    const rule *rules = self->rules->rules.items;
    for (rule_index i = 0, number = 0; i < self->rules->rules.count; i++) {
        (void)VEC_PUSH(&self->lab.job, &self->numbers, number);
        number += rules[i].role == RULE_PATTERN || rules[i].role == RULE_INTERP_REWRITER;
    }
    for (rule_index i = 0, next = 0; i < self->rules->rules.count; i++) {
        while (next < suspects->count && suspects->items[next].rule < i)
            next++;
        if ((next == suspects->count || suspects->items[next].rule != i) &&
            rules[i].role == RULE_PATTERN && rule_anchor(&rules[i]))
            index_op(self, i, rule_anchor(&rules[i]));
    }
    for (uint32_t i = suspects->count; i--;) {
        rule_index index = suspects->items[i].rule;
        if (i && suspects->items[i - 1].rule == index)
            continue;
        for (node_ref ref = 1; ref < rules[index].first_rewrite;
             ref = rule_skip(&rules[index], ref))
            if (rule_get(&rules[index], ref)->form == NODE_OPERATION)
                index_op(self, index, ref);
    }
    return job_ok(&self->lab.job);
}

static void investigate_all(search *self, const suspect_list *suspects) {
    self->judge.lab = &self->lab;
    self->next.job = self->state.job = &self->lab.job;
    uint32_t work = SHARED_WORK / suspects->count;
    work = work < LEAST_WORK ? LEAST_WORK : work > MOST_WORK ? MOST_WORK : work;
    if (index_rules(self, suspects))
        for (uint32_t i = 0; i < suspects->count; i++)
            if (self->lab.work < RESERVE_OF_WORK + (uint64_t)i * WORK_PER_SUSPECT)
                investigate(self, suspects->items[i], work);
    trial_free(&self->judge);
    sketch_free(&self->next);
    sketch_free(&self->state);
    for (uint32_t i = 0; i < MOST_EXAMPLES; i++)
        sketch_free(&self->leads[i].sketch);
}

static int compare_findings(const void *left, const void *right) {
    const id_vec *a = &((const finding *)left)->rules, *b = &((const finding *)right)->rules;
    for (uint32_t i = 0; i < a->count && i < b->count; i++)
        if (a->items[i] != b->items[i])
            return a->items[i] < b->items[i] ? -1 : 1;
    return (a->count > b->count) - (a->count < b->count);
}

static bool is_unnamed(const search *self, uint32_t number) {
    rule_index index = self->numbers.count - 1;
    while (self->numbers.items[index] > number)
        index--;
    return self->rules->rules.items[index].is_unnamed;
}

static void report_all(job *job, search *self, const pdlvm_program *program) {
    qsort(self->findings, self->finding_count, sizeof *self->findings, compare_findings);
    for (const finding *each = self->findings; each < self->findings + self->finding_count; each++)
        if (job_ok(&self->lab.job) && !find_part_of(self, each))
            finding_report(job, program, each, is_unnamed(self, each->rules.items[0]));
    if (self->lab.job.status == PDLVM_ERR_NO_MEMORY)
        job_report_no_memory(job);
}

bool warn_of_cycles(job *job, const pdlvm_program *program) {
    suspect_list suspects = {0};
    search *self = find_suspects(job, program->rules, &suspects) && suspects.count
                       ? job_alloc_zeroed(job, 1, sizeof *self)
                       : NULL;
    if (self) {
        self->rules = program->rules;
        if (lab_open(&self->lab, program))
            investigate_all(self, &suspects);
        lab_close(&self->lab);
        report_all(job, self, program);
        for (uint32_t i = 0; i < self->finding_count; i++)
            finding_free(job, &self->findings[i]);
        VEC_FREE(job, &self->numbers);
        VEC_FREE(job, &self->match_ops);
        map_free(job, &self->match_ops_by_name);
        map_free(job, &self->tried);
    }
    job_free(job, self);
    VEC_FREE(job, &suspects);
    return job_ok(job);
}
