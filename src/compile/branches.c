/* The sieve finds the branches that an op can match without a jump, while each question of a tree
 * is a jump that is hard to predict. So each pattern gets a branch while there are enough. Past
 * that, patterns that look alike share one, so that its guards still tell much. */
#include "compile/branches.h"

#include "bytecode/guards.h"

#include <stdlib.h>

enum { COMPARED_TESTS = 4 };

#define NO_NAME UINT32_MAX

typedef struct {
    uint32_t words[1 + 2 * COMPARED_TESTS]; /* the root's name; the other questions of names */
    tree_rule rule;
} sort_entry;

static const uint32_t *question_of(const compiler *self, uint32_t test) {
    return interned_words(&self->paths, self->tests.items[test].question).items;
}

static sort_entry entry_for(const compiler *self, tree_rule rule, path_id root) {
    sort_entry entry = {{NO_NAME}, rule};
    if (self->module->is_explainable || rule.next_test == rule.end_test ||
        question_of(self, rule.next_test)[0] != BC_CHECK_NAME ||
        question_of(self, rule.next_test)[1] != root)
        return entry;
    entry.words[0] = self->tests.items[entry.rule.next_test++].answer;
    size_t count = 1;
    for (uint32_t at = entry.rule.next_test; at < rule.end_test && count < COUNT_OF(entry.words);
         at++)
        if (*question_of(self, at) == BC_CHECK_NAME) {
            entry.words[count++] = self->tests.items[at].question;
            entry.words[count++] = self->tests.items[at].answer;
        }
    return entry;
}

static int compare_entries(const void *left, const void *right) {
    const sort_entry *a = left, *b = right;
    for (size_t i = 0; i < COUNT_OF(a->words); i++)
        if (a->words[i] != b->words[i])
            return a->words[i] < b->words[i] ? -1 : 1;
    return a->rule.end_test != b->rule.end_test
               ? (a->rule.end_test < b->rule.end_test ? -1 : 1)
               : (a->rule.rule > b->rule.rule) - (a->rule.rule < b->rule.rule);
}

bool plan_branches(compiler *self, branch_vec *branches) {
    job *job = self->job;
    uint32_t count = self->tree_rules.count;
    path_id root = path_given(job, &self->paths, PDLVM_KIND_OP, 0, 0);
    sort_entry *entries = job_alloc(job, count, sizeof *entries);
    if (!entries)
        return false;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = entry_for(self, self->tree_rules.items[i], root);
    qsort(entries, count, sizeof *entries, compare_entries);
    for (uint32_t i = 0; i < count; i++)
        self->tree_rules.items[i] = entries[i].rule;
    for (uint32_t first = 0, end = 0; first < count && entries[first].words[0] != NO_NAME;
         first = end) {
        uint32_t name = entries[first].words[0];
        while (end < count && entries[end].words[0] == name)
            end++;
        uint64_t size = end - first, parts = size < BC_BRANCH_LIMIT ? size : BC_BRANCH_LIMIT;
        for (uint64_t part = 1; part <= parts; part++)
            (void)VEC_PUSH(job, branches,
                           (tree_branch){name, first + (uint32_t)(size * part / parts),
                                         draft_new_label(&self->matcher)});
    }
    job_free(job, entries);
    return job_ok(job);
}
