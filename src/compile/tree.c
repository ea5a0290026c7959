/* Contract: the tree records exactly the rules that would match if each were tried alone.
 *
 * Of a group of rules, each picks the predicate that most of the group has yet to test. Those that
 * picked the same one test it together and split by their answers. Whether it fails or its branch
 * ends, control goes on to the next such set. No rule is in two branches, so the code is no larger
 * than the rules' tests together. */
#include "compile/tree.h"

#include "compile/branches.h"
#include "compile/predicates.h"

#include <stdlib.h>

/* A rule picks among its next few tests only, which keeps huge patterns linear. */
enum { CHOICE_WINDOW = 24 };

typedef struct {
    predicate_id predicate; /* 0 if the rule has passed all its tests */
    uint32_t answer;
    uint32_t rule; /* in the compiler's `tree_rules` */
} choice;

typedef enum { TASK_GROUP, TASK_PREDICATES, TASK_CLOSE_LOOP } task_kind;

/* Code to emit at `entry`, for a run of `choices`; it goes on at `next`. */
typedef struct {
    task_kind kind;
    uint32_t first, end;
    code_label entry, next;
    uint32_t cache_mark;
} task;

typedef struct {
    compiler *compiler;
    code_builder *code;
    choice *choices;
    uint32_t *demand; /* by predicate */
    VEC(task) tasks;  /* a stack, as a pattern's tests are too many to recurse on */
    position_cache cache;
    test_emitter emitter;
} tree;

static tree_rule *rule_at(const tree *self, uint32_t at) {
    return &self->compiler->tree_rules.items[self->choices[at].rule];
}

static rule_test *next_tests(const tree *self, const tree_rule *rule, uint32_t *count) {
    rule_test *tests = self->compiler->tests.items;
    *count = 0;
    for (uint32_t at = rule->next_test; at < rule->end_test && *count < CHOICE_WINDOW &&
                                        tests[at].stage == tests[rule->next_test].stage;
         at++)
        ++*count;
    return *count ? tests + rule->next_test : NULL;
}

static void count_demand(tree *self, const task *group) {
    for (uint32_t at = group->first; at < group->end; at++) {
        uint32_t count;
        const rule_test *tests = next_tests(self, rule_at(self, at), &count);
        for (uint32_t i = 0; i < count; i++)
            self->demand[tests[i].predicate]++;
    }
}

static void forget_demand(tree *self, const task *group) {
    for (uint32_t at = group->first; at < group->end; at++) {
        uint32_t count;
        const rule_test *tests = next_tests(self, rule_at(self, at), &count);
        for (uint32_t i = 0; i < count; i++)
            self->demand[tests[i].predicate] = 0;
    }
}

/* Moves the chosen test to the front of the rule's list, and keeps the order of the others. */
static void choose(tree *self, uint32_t at) {
    uint32_t count;
    rule_test *tests = next_tests(self, rule_at(self, at), &count);
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (self->demand[tests[i].predicate] > self->demand[tests[best].predicate])
            best = i;
    rule_test chosen = count ? tests[best] : (rule_test){0};
    if (best) {
        memmove(tests + 1, tests, best * sizeof *tests);
        tests[0] = chosen;
    }
    self->choices[at].predicate = chosen.predicate;
    self->choices[at].answer = chosen.answer;
}

static int compare_choices(const void *left, const void *right) {
    const choice *a = left;
    const choice *b = right;
    if (a->predicate != b->predicate)
        return a->predicate < b->predicate ? -1 : 1;
    if (a->answer != b->answer)
        return a->answer < b->answer ? -1 : 1;
    return a->rule < b->rule ? -1 : a->rule > b->rule;
}

static void push_task(tree *self, task added) {
    added.cache_mark = self->cache.trail.count;
    (void)VEC_PUSH(self->code->job, &self->tasks, added);
}

static bool starts_answer(const tree *self, const task *testing, uint32_t at) {
    return at == testing->first || self->choices[at].answer != self->choices[at - 1].answer;
}

/* The branches are stacked last first, and the cases then listed from the top of the stack. */
static void emit_switch(tree *self, const task *testing, bc_opcode opcode, position_id subject) {
    uint32_t bottom = self->tasks.count;
    for (uint32_t at = testing->end, end = at; at-- > testing->first;) {
        if (!starts_answer(self, testing, at))
            continue;
        push_task(self,
                  (task){TASK_GROUP, at, end, code_new_label(self->code), .next = testing->next});
        end = at;
    }
    EMIT(self->code, opcode, position_register(&self->cache, subject), testing->next,
         self->tasks.count - bottom);
    for (uint32_t i = self->tasks.count; i-- > bottom;) {
        emit_field(self->code, self->choices[self->tasks.items[i].first].answer);
        emit_field(self->code, self->tasks.items[i].entry);
    }
}

/* Tests the first predicate of a sorted run, and leaves the others for later. */
static void emit_next_predicate(tree *self, task run) {
    if (run.first == run.end) {
        EMIT(self->code, BC_JUMP, run.next);
        return;
    }
    const choice *tested = &self->choices[run.first];
    self->code->origin = self->compiler->tests.items[rule_at(self, run.first)->next_test].origin;
    task testing = {TASK_GROUP, run.first, run.first, .next = run.next};
    while (testing.end < run.end && self->choices[testing.end].predicate == tested->predicate)
        rule_at(self, testing.end++)->next_test++;

    const uint32_t *words = interned_words(&self->compiler->positions, tested->predicate).items;
    load_inputs(&self->emitter, tested->predicate);
    if (testing.end < run.end) {
        testing.next = code_new_label(self->code);
        push_task(self,
                  (task){TASK_PREDICATES, testing.end, run.end, testing.next, .next = run.next});
    }
    if (self->choices[testing.end - 1].answer != tested->answer) {
        emit_switch(self, &testing, switch_for(words[0]), subject_of(words));
        return;
    }
    if (words[0] == BC_FOREACH) {
        task close = {TASK_CLOSE_LOOP, .entry = code_new_label(self->code), .next = testing.next};
        push_task(self, close);
        testing.next = close.entry;
    }
    emit_test(&self->emitter, tested->predicate, tested->answer, testing.next);
    push_task(self, testing);
}

static void emit_group(tree *self, task group) {
    bool has_choice = group.end - group.first > 1;
    if (has_choice)
        count_demand(self, &group);
    for (uint32_t at = group.first; at < group.end; at++)
        choose(self, at);
    if (has_choice) {
        forget_demand(self, &group);
        qsort(self->choices + group.first, group.end - group.first, sizeof(choice),
              compare_choices);
    }
    for (; group.first < group.end && !self->choices[group.first].predicate; group.first++)
        emit_record(&self->emitter, rule_at(self, group.first)->rule);
    emit_next_predicate(self, group);
}

static void run_task(tree *self, task current) {
    position_cache_rewind(&self->cache, current.cache_mark);
    code_place_label(self->code, current.entry);
    if (current.kind == TASK_GROUP) {
        emit_group(self, current);
    } else if (current.kind == TASK_PREDICATES) {
        emit_next_predicate(self, current);
    } else {
        EMIT(self->code, BC_CONTINUE);
        EMIT(self->code, BC_JUMP, current.next);
    }
}

/* A root with several names enters the tree once for each, so that one switch finds them all. Its
 * name is its first test. */
static bool add_for_each_name(compiler *self, tree_rule entry, id_span names) {
    uint32_t first = entry.next_test, count = entry.end_test - first;
    position_id root = position_given(self->job, &self->positions, PDLVM_KIND_OP, 0, 0);
    predicate_id has_name = words_intern(self->job, &self->positions, WORDS(BC_CHECK_NAME, root));
    for (uint32_t i = 0; i < names.count && VEC_RESERVE(self->job, &self->tests, count); i++) {
        entry.next_test = self->tests.count;
        entry.end_test = self->tests.count += count;
        rule_test *copy = self->tests.items + entry.next_test;
        memcpy(copy, self->tests.items + first, count * sizeof *copy);
        copy->predicate = has_name;
        copy->answer = constant_number(&self->constants, KIND_NAME, names.items[i]);
        (void)VEC_PUSH(self->job, &self->tree_rules, entry);
    }
    return job_ok(self->job);
}

bool list_tree_rules(compiler *self, id_span members) {
    self->tree_rules.count = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        rule_index index = members.items[i];
        const rule *pattern = &self->rules->rules.items[index];
        const rule_plan *plan = &self->plans[index];
        if (pattern->role != RULE_PATTERN)
            continue;
        tree_rule entry = {plan->first_test, plan->end_test, index, pattern->benefit};
        id_span names = rule_get(pattern, plan->root)->parts->names;
        if (!(names.count > 1 ? add_for_each_name(self, entry, names)
                              : VEC_PUSH(self->job, &self->tree_rules, entry)))
            return false;
    }
    return true;
}

/* The default branch has the hand-written matchers, and then the patterns that got no branch. */
static void emit_select(tree *self, const branch_vec *branches, code_label default_branch) {
    EMIT(self->code, BC_SELECT, self->compiler->root, default_branch, branches->count);
    for (uint32_t i = 0; i < branches->count; i++) {
        emit_field(self->code, branches->items[i].name);
        emit_field(self->code, branches->items[i].entry);
    }
    code_move_last(self->code, 0);
}

static void push_first_tasks(tree *self, const branch_vec *branches, code_label next) {
    for (uint32_t i = branches->count; i--;)
        push_task(self, (task){TASK_GROUP, i ? branches->items[i - 1].end : 0,
                               branches->items[i].end, branches->items[i].entry, .next = next});
    push_task(self, (task){TASK_GROUP, branches->count ? VEC_LAST(branches).end : 0,
                           self->compiler->tree_rules.count, .next = next});
}

bool emit_tree(compiler *self, id_span members) {
    job *job = self->job;
    tree state = {.compiler = self, .code = &self->matcher};
    branch_vec branches = {0};
    if (list_tree_rules(self, members) && plan_branches(self, &branches))
        emit_select(&state, &branches, self->default_branch);
    state.emitter = (test_emitter){self, state.code, &state.cache, .exits = NULL};
    state.choices = job_alloc(job, self->tree_rules.count, sizeof *state.choices);
    state.demand = job_alloc_zeroed(job, self->positions.count, sizeof *state.demand);
    for (uint32_t i = 0; state.choices && i < self->tree_rules.count; i++)
        state.choices[i].rule = i;
    position_provide(job, &state.cache, position_given(job, &self->positions, PDLVM_KIND_OP, 0, 0),
                     self->root);
    code_label end = code_new_label(state.code);
    push_first_tasks(&state, &branches, end);
    VEC_FREE(job, &branches);
    while (state.choices && state.demand && state.tasks.count && job_ok(job))
        run_task(&state, state.tasks.items[--state.tasks.count]);
    code_place_label(state.code, end);
    EMIT(state.code, BC_FINALIZE);
    job_free(job, state.choices);
    job_free(job, state.demand);
    VEC_FREE(job, &state.tasks);
    position_cache_free(job, &state.cache);
    return job_ok(job);
}
