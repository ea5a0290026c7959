/* Patterns are taken in the order in which they win, and each is compared with earlier ones. A trie
 * of their answers finds the few that are worth comparing. */
#include "lint/linter.h"

#include <stdlib.h>

/* Comparing two patterns costs the product of their sizes. */
enum { MOST_TESTS = 1000 };

/* Many patterns that the trie cannot tell apart would cost the square of their number. */
enum { MOST_RIVALS = 100 };

/* In the trie, a pattern's first opaque test is its answer to this. */
#define OPAQUE_PREDICATE UINT32_MAX

/* Levels alternate between predicates and their answers. Node 0 holds the roots. */
typedef struct {
    uint32_t label, first_child, next_sibling;
    uint32_t first_holder; /* in `holders`, plus 1 */
} trie_node;

typedef struct {
    const tree_rule *rule;
    uint32_t next; /* plus 1 */
} holder;

/* A root with several names has an entry for each. */
typedef struct {
    uint32_t entries, entries_beaten;
    const tree_rule *entry, *beaten_by, *overlaps;
    const rule_test *impossible;
} rule_findings;

typedef struct {
    compiler *compiler;
    VEC(trie_node) nodes;
    id_map children; /* by node and label, the first counted from 1 */
    VEC(holder) holders;
    VEC(uint64_t) keys; /* the current pattern's predicates and answers, sorted */
    uint64_t first_opaque_key;
    id_vec stack;
    rule_findings *findings;
} rivalry;

static test_list tests_of(const compiler *self, const tree_rule *rule) {
    return (test_list){self->tests.items + rule->next_test, rule->end_test - rule->next_test};
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return a < b ? -1 : a > b;
}

static bool gather_keys(rivalry *self, test_list tests) {
    compiler *compiler = self->compiler;
    self->keys.count = 0;
    self->first_opaque_key = 0;
    if (!VEC_RESERVE(compiler->job, &self->keys, tests.count + 1))
        return false;
    for (const rule_test *test = tests.items; test < tests.items + tests.count; test++) {
        if (predicate_has_answer(compiler, test->predicate)) {
            self->keys.items[self->keys.count++] = map_key(test->predicate, test->answer);
        } else if (predicate_is_opaque(compiler, test->predicate)) {
            uint64_t key = map_key(OPAQUE_PREDICATE, predicate_identity(compiler, test->predicate));
            self->keys.items[self->keys.count++] = key;
            self->first_opaque_key = self->first_opaque_key ? self->first_opaque_key : key;
        }
    }
    qsort(self->keys.items, self->keys.count, sizeof(uint64_t), compare_keys);
    return true;
}

static uint32_t find_child(const rivalry *self, uint32_t node, uint32_t label) {
    return map_get(&self->children, map_key(node + 1, label));
}

static uint32_t make_child(rivalry *self, uint32_t node, uint32_t label) {
    job *job = self->compiler->job;
    uint32_t *child = map_cell(job, &self->children, map_key(node + 1, label));
    if (child && !*child &&
        VEC_PUSH(job, &self->nodes,
                 (trie_node){label, .next_sibling = self->nodes.items[node].first_child}))
        *child = self->nodes.items[node].first_child = self->nodes.count - 1;
    return child ? *child : 0;
}

static void insert(rivalry *self, uint32_t node, const tree_rule *rule) {
    for (uint32_t i = 0; i < self->keys.count; i++) {
        uint64_t key = self->keys.items[i];
        if (key >> 32 != OPAQUE_PREDICATE || key == self->first_opaque_key)
            node = make_child(self, make_child(self, node, (uint32_t)(key >> 32)), (uint32_t)key);
    }
    uint32_t *first = &self->nodes.items[node].first_holder;
    if (VEC_PUSH(self->compiler->job, &self->holders, (holder){rule, *first}))
        *first = self->holders.count;
}

static void stack_child(rivalry *self, uint32_t predicate, uint32_t answer) {
    uint32_t child = predicate ? find_child(self, predicate, answer) : 0;
    if (child)
        (void)VEC_PUSH(self->compiler->job, &self->stack, child);
}

/* Stacks the node's children that have the current pattern's own answers. */
static void stack_own_answers(rivalry *self, uint32_t node) {
    const uint64_t *keys = self->keys.items;
    for (uint32_t i = 0; i < self->keys.count; i++)
        if (!i || keys[i] != keys[i - 1])
            stack_child(self, find_child(self, node, (uint32_t)(keys[i] >> 32)), (uint32_t)keys[i]);
}

static bool tests_predicate(const rivalry *self, uint32_t predicate) {
    for (uint32_t i = 0; i < self->keys.count; i++)
        if (self->keys.items[i] >> 32 == predicate)
            return true;
    return false;
}

/* If the current pattern does not test a predicate, any answer may go with it. */
static void stack_free_answers(rivalry *self, uint32_t node) {
    const trie_node *nodes = self->nodes.items;
    uint32_t room = MOST_RIVALS;
    for (uint32_t predicate = nodes[node].first_child; predicate && room;
         predicate = nodes[predicate].next_sibling)
        for (uint32_t at =
                 tests_predicate(self, nodes[predicate].label) ? 0 : nodes[predicate].first_child;
             at && room; at = nodes[at].next_sibling, room--)
            (void)VEC_PUSH(self->compiler->job, &self->stack, at);
}

/* Finds an earlier pattern that overlaps this one; or else that matches wherever it does. */
static const tree_rule *search(rivalry *self, uint32_t root, const tree_rule *rule,
                               bool for_overlap) {
    compiler *compiler = self->compiler;
    self->stack.count = 0;
    (void)VEC_PUSH(compiler->job, &self->stack, root);
    for (uint32_t left = MOST_RIVALS; left && self->stack.count && job_ok(compiler->job);) {
        uint32_t node = self->stack.items[--self->stack.count];
        for (uint32_t at = self->nodes.items[node].first_holder; at && left;
             at = self->holders.items[at - 1].next, left--) {
            const tree_rule *rival = self->holders.items[at - 1].rule;
            if (rival->rule != rule->rule &&
                (for_overlap ? lint_overlap : tests_imply)(compiler, tests_of(compiler, rule),
                                                           tests_of(compiler, rival)))
                return rival;
        }
        if (for_overlap)
            stack_free_answers(self, node);
        stack_own_answers(self, node);
    }
    return NULL;
}

static void compare_with_rivals(rivalry *self, const tree_rule *rule) {
    rule_findings *found = &self->findings[rule->rule];
    test_list tests = tests_of(self->compiler, rule);
    found->entry = rule;
    found->entries++;
    if (tests.count > MOST_TESTS || !gather_keys(self, tests))
        return;
    found->impossible = find_contradiction(self->compiler, tests, (test_list){0});
    if (found->impossible)
        return;
    uint32_t all = make_child(self, 0, 0), peers = make_child(self, 0, rule->benefit + 1);
    const tree_rule *better = search(self, all, rule, false);
    if (better) {
        found->entries_beaten++;
        found->beaten_by = better;
        found->overlaps = better->benefit == rule->benefit ? better : found->overlaps;
        return;
    }
    found->overlaps = found->overlaps ? found->overlaps : search(self, peers, rule, true);
    insert(self, all, rule);
    insert(self, peers, rule);
}

static const char *rule_name(const compiler *self, const tree_rule *entry) {
    return name_text(self->job->context, self->rules->rules.items[entry->rule].name);
}

static void report(compiler *self, const rule_findings *found, id_map *reported) {
    const struct rule *rules = self->rules->rules.items;
    const tree_rule *rule = found->entry;
    bool never_wins = found->entries_beaten == found->entries;
    const tree_rule *rival = never_wins ? found->beaten_by : found->overlaps;
    /* A rule may be in several phases. */
    if ((!found->impossible && !rival) || map_get(reported, rule->rule + 1) ||
        !map_put(self->job, reported, rule->rule + 1, true))
        return;
    if (found->impossible) {
        LINT_WARN(self, rules[rule->rule].origin, "rule '%s' can never match",
                  rule_name(self, rule));
        (void)JOB_NOTE(self->job, bc_place(self->module, found->impossible->origin),
                       "this contradicts the rest of the match");
    } else if (never_wins) {
        LINT_WARN(self, rules[rule->rule].origin,
                  "rule '%s' can never win: '%s' matches wherever it does, and %s",
                  rule_name(self, rule), rule_name(self, rival),
                  rival->benefit > rule->benefit ? "has a higher benefit"
                                                 : "comes first at the same benefit");
    } else {
        LINT_WARN(self, rules[rule->rule].origin,
                  "rule '%s' overlaps '%s' at benefit %u: where both match, only their order "
                  "makes '%s' win",
                  rule_name(self, rule), rule_name(self, rival), rule->benefit,
                  rule_name(self, rival));
    }
    if (!found->impossible)
        (void)JOB_NOTE(self->job, bc_place(self->module, rules[rival->rule].origin), "'%s' is here",
                       rule_name(self, rival));
}

static int compare_priorities(const void *left, const void *right) {
    const tree_rule *a = left, *b = right;
    if (a->benefit != b->benefit)
        return a->benefit > b->benefit ? -1 : 1;
    if (a->rule != b->rule)
        return a->rule < b->rule ? -1 : 1;
    return a->next_test < b->next_test ? -1 : a->next_test > b->next_test;
}

bool lint_rivals(compiler *self, id_map *reported) {
    job *job = self->job;
    uint32_t count = self->tree_rules.count;
    rivalry state = {.compiler = self};
    state.findings = job_alloc_zeroed(job, self->rules->rules.count, sizeof *state.findings);
    tree_rule *ranked = job_alloc(job, count, sizeof *ranked);
    if (count && state.findings && ranked && VEC_PUSH(job, &state.nodes, (trie_node){0})) {
        qsort(memcpy(ranked, self->tree_rules.items, count * sizeof *ranked), count, sizeof *ranked,
              compare_priorities);
        for (uint32_t i = 0; i < count && job_ok(job); i++)
            compare_with_rivals(&state, &ranked[i]);
        for (uint32_t i = 0; i < self->rules->rules.count && job_ok(job); i++)
            if (state.findings[i].entry)
                report(self, &state.findings[i], reported);
    }
    job_free(job, state.findings);
    job_free(job, ranked);
    VEC_FREE(job, &state.nodes);
    map_free(job, &state.children);
    VEC_FREE(job, &state.holders);
    VEC_FREE(job, &state.keys);
    VEC_FREE(job, &state.stack);
    return job_ok(job);
}
