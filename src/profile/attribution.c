#include "profile/attribution.h"

/* An instruction in the dominator tree, whose root is the `select`. */
typedef struct {
    bool is_reached;
    uint32_t parent, top;    /* the latter starts its branch */
    uint32_t rules_below;    /* how many `record_match` it dominates */
    double work;             /* for one of those, on the way here */
    double work_below;       /* of a top: for all of them */
    uint32_t worst_test;     /* on the way here */
    uint64_t worst_failures; /* at that */
} vertex;

/* Jumps go forward, so a dominator comes before what it dominates. */
static void add_edge(vertex *tree, uint32_t from, uint32_t to) {
    uint32_t other = tree[to].is_reached ? tree[to].parent : from;
    while (from != other) {
        uint32_t *later = from > other ? &from : &other;
        *later = tree[*later].parent;
    }
    tree[to].parent = from;
    tree[to].is_reached = true;
}

static void find_dominators(const bc_listing *code, vertex *tree) {
    uint32_t loops[BC_LOOP_DEPTH_LIMIT] = {0}, depth = 0;
    tree->is_reached = true;
    for (uint32_t i = 0; i < code->starts.count; i++) {
        const uint32_t *words = bc_instruction(code, i);
        uint32_t flags = bc_opcodes[*words].flags;
        if (flags & BC_OPENS_LOOP)
            loops[depth++] = i;
        if ((flags & BC_CLOSES_LOOP) && depth && tree[loops[--depth]].is_reached)
            add_edge(tree, loops[depth], i + 1);
        if (!tree[i].is_reached)
            continue;
        bc_branch branch = bc_branch_of(words);
        if (!(flags & BC_ENDS))
            add_edge(tree, i, i + 1);
        if (branch.target)
            add_edge(tree, i, branch.target);
        for (uint32_t k = 0; k < branch.case_count; k++)
            add_edge(tree, i, bc_case_target(&branch, k));
    }
}

static bool records_match(const bc_listing *code, const vertex *tree, uint32_t index) {
    return tree[index].is_reached && *bc_instruction(code, index) == BC_RECORD_MATCH;
}

static void follow_paths(const bc_listing *code, const uint64_t *counts, vertex *tree) {
    for (uint32_t i = code->starts.count; --i;) {
        tree[i].rules_below += records_match(code, tree, i);
        tree[tree[i].parent].rules_below += tree[i].rules_below;
    }
    for (uint32_t i = 1; i < code->starts.count; i++) {
        vertex *self = &tree[i];
        if (!self->rules_below)
            continue;
        const vertex *parent = &tree[self->parent];
        uint64_t failures = counts[self->parent] > counts[i] ? counts[self->parent] - counts[i] : 0;
        bool is_worst = failures > parent->worst_failures;
        self->top = self->parent ? parent->top : i;
        self->work = parent->work + (double)counts[i] / self->rules_below;
        self->worst_test = is_worst ? self->parent : parent->worst_test;
        self->worst_failures = is_worst ? failures : parent->worst_failures;
        tree[self->top].work_below += (double)counts[i];
    }
}

static void add_costs(job *job, matcher_record record, const bc_listing *code, const vertex *tree,
                      pdlvm_cost *costs) {
    const bc_module *module = &record.program->module;
    const uint32_t *starts = record.program->instruction_starts.items;
    for (uint32_t i = 0; i < record.function; i++)
        starts += module->functions.items[i].instruction_count;
    id_map counted = {0}; /* by rule and top, since a branch may have several ways to one rule */
    for (uint32_t i = 1; i < code->starts.count; i++) {
        const vertex *self = &tree[i];
        if (!records_match(code, tree, i) || !record.counts[self->top])
            continue;
        uint32_t rule = BC_READ(record_match, bc_instruction(code, i)).rule;
        pdlvm_cost *cost = &costs[rule];
        uint64_t key = map_key(rule, self->top);
        if (!map_get(&counted, key) && map_put(job, &counted, key, true))
            cost->tries += record.counts[self->top];
        cost->successes += record.counts[i];
        double time = record.branch_times[starts[self->top]];
        if (time > 0)
            cost->nanoseconds += (uint64_t)(time * self->work / tree[self->top].work_below);
        if (self->worst_failures > cost->failures_there) {
            const bc_function *function = &module->functions.items[record.function];
            cost->failures_there = self->worst_failures;
            cost->fails_most_at =
                bc_place(module, bc_origin_of(module, function, self->worst_test));
        }
    }
    map_free(job, &counted);
}

bool attribute_to_rules(job *job, matcher_record record, pdlvm_cost *costs) {
    const bc_module *module = &record.program->module;
    bc_listing code = {0};
    vertex *tree = bc_decode(job, module, &module->functions.items[record.function], &code)
                       ? job_alloc_zeroed(job, code.starts.count + 1, sizeof *tree)
                       : NULL;
    if (tree) {
        find_dominators(&code, tree);
        follow_paths(&code, record.counts, tree);
        add_costs(job, record, &code, tree, costs);
    }
    job_free(job, tree);
    bc_listing_free(job, &code);
    return job_ok(job);
}
