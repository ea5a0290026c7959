/* Contract: the tree records exactly the rules that would match if each were tried alone.
 *
 * Of a group of rules, each picks the question that most of the group has yet to ask. Those that
 * picked the same one ask it together and split by their answers. Whether it fails or its branch
 * ends, control goes on to the next such set. No rule is in two branches, so the code is no larger
 * than the rules' tests together. */
#include "compile/tree.h"

#include "compile/branches.h"
#include "compile/questions.h"

#include <stdlib.h>

/* A rule picks among its next few tests only, which keeps huge patterns linear. */
enum { CHOICE_WINDOW = 24 };

typedef struct {
    question_id question; /* 0 if the rule has passed all its tests */
    uint32_t answer;
    uint32_t rule; /* in the compiler's `tree_rules` */
} choice;

typedef enum { TASK_GROUP, TASK_QUESTIONS, TASK_CLOSE_LOOP } task_kind;

/* Code to draft at `entry`, for a run of `choices`; it goes on at `next`. */
typedef struct {
    task_kind kind;
    uint32_t first, end;
    draft_label entry, next;
    uint32_t cache_mark;
} task;

typedef struct {
    compiler *compiler;
    draft *code;
    choice *choices;
    uint32_t *askers; /* by question */
    VEC(task) tasks;  /* a stack, as a pattern's tests are too many to recurse on */
    path_cache cache;
    asker asker;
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

static void count_askers(tree *self, const task *group) {
    for (uint32_t at = group->first; at < group->end; at++) {
        uint32_t count;
        const rule_test *tests = next_tests(self, rule_at(self, at), &count);
        for (uint32_t i = 0; i < count; i++)
            self->askers[tests[i].question]++;
    }
}

static void forget_askers(tree *self, const task *group) {
    for (uint32_t at = group->first; at < group->end; at++) {
        uint32_t count;
        const rule_test *tests = next_tests(self, rule_at(self, at), &count);
        for (uint32_t i = 0; i < count; i++)
            self->askers[tests[i].question] = 0;
    }
}

/* Moves the chosen test to the front of the rule's list, and keeps the order of the others. */
static void choose(tree *self, uint32_t at) {
    uint32_t count;
    rule_test *tests = next_tests(self, rule_at(self, at), &count);
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (self->askers[tests[i].question] > self->askers[tests[best].question])
            best = i;
    rule_test chosen = count ? tests[best] : (rule_test){0};
    if (best) {
        memmove(tests + 1, tests, best * sizeof *tests);
        tests[0] = chosen;
    }
    self->choices[at].question = chosen.question;
    self->choices[at].answer = chosen.answer;
}

static int compare_choices(const void *left, const void *right) {
    const choice *a = left;
    const choice *b = right;
    if (a->question != b->question)
        return a->question < b->question ? -1 : 1;
    if (a->answer != b->answer)
        return a->answer < b->answer ? -1 : 1;
    return a->rule < b->rule ? -1 : a->rule > b->rule;
}

static void load_paths(tree *self, id_span paths) {
    for (uint32_t i = 0; i < paths.count; i++)
        path_load(self->code, &self->compiler->paths, &self->cache, paths.items[i]);
}

static void add_register_list(tree *self, id_span paths) {
    draft_add_field(self->code, paths.count);
    for (uint32_t i = 0; i < paths.count; i++)
        draft_add_field(self->code, path_register(&self->cache, paths.items[i]));
}

static void draft_record(tree *self, const tree_rule *rule) {
    id_span located = {self->compiler->recorded_paths.items + rule->first_path,
                       rule->located_count};
    id_span arguments = {located.items + located.count, rule->argument_count};
    self->code->origin = self->compiler->module->rules.items[rule->rule].origin;
    load_paths(self, located);
    load_paths(self, arguments);
    DRAFT_ADD(self->code, BC_RECORD_MATCH, rule->rule, rule->benefit, rule->rank);
    add_register_list(self, located);
    add_register_list(self, arguments);
}

static void push_task(tree *self, task added) {
    added.cache_mark = self->cache.trail.count;
    (void)VEC_PUSH(self->code->job, &self->tasks, added);
}

static bool starts_answer(const tree *self, const task *asking, uint32_t at) {
    return at == asking->first || self->choices[at].answer != self->choices[at - 1].answer;
}

/* The branches are stacked last first, and the cases then listed from the top of the stack. */
static void draft_switch(tree *self, const task *asking, bc_opcode opcode, path_id subject) {
    uint32_t bottom = self->tasks.count;
    for (uint32_t at = asking->end, end = at; at-- > asking->first;) {
        if (!starts_answer(self, asking, at))
            continue;
        push_task(self,
                  (task){TASK_GROUP, at, end, draft_new_label(self->code), .next = asking->next});
        end = at;
    }
    DRAFT_ADD(self->code, opcode, path_register(&self->cache, subject), asking->next,
              self->tasks.count - bottom);
    for (uint32_t i = self->tasks.count; i-- > bottom;) {
        draft_add_field(self->code, self->choices[self->tasks.items[i].first].answer);
        draft_add_field(self->code, self->tasks.items[i].entry);
    }
}

/* Asks the first question of a sorted run, and leaves the others for later. */
static void draft_question(tree *self, task run) {
    if (run.first == run.end) {
        DRAFT_ADD(self->code, BC_JUMP, run.next);
        return;
    }
    const choice *asked = &self->choices[run.first];
    self->code->origin = self->compiler->tests.items[rule_at(self, run.first)->next_test].origin;
    task asking = {TASK_GROUP, run.first, run.first, .next = run.next};
    while (asking.end < run.end && self->choices[asking.end].question == asked->question)
        rule_at(self, asking.end++)->next_test++;

    const uint32_t *words = interned_words(&self->compiler->paths, asked->question).items;
    load_inputs(&self->asker, asked->question);
    if (asking.end < run.end) {
        asking.next = draft_new_label(self->code);
        push_task(self, (task){TASK_QUESTIONS, asking.end, run.end, asking.next, .next = run.next});
    }
    if (self->choices[asking.end - 1].answer != asked->answer) {
        draft_switch(self, &asking, switch_for(words[0]), words[1]);
        return;
    }
    if (words[0] == BC_FOREACH) {
        task close = {TASK_CLOSE_LOOP, .entry = draft_new_label(self->code), .next = asking.next};
        push_task(self, close);
        asking.next = close.entry;
    }
    ask(&self->asker, asked->question, asked->answer, asking.next);
    push_task(self, asking);
}

static void draft_group(tree *self, task group) {
    bool has_choice = group.end - group.first > 1;
    if (has_choice)
        count_askers(self, &group);
    for (uint32_t at = group.first; at < group.end; at++)
        choose(self, at);
    if (has_choice) {
        forget_askers(self, &group);
        qsort(self->choices + group.first, group.end - group.first, sizeof(choice),
              compare_choices);
    }
    for (; group.first < group.end && !self->choices[group.first].question; group.first++)
        draft_record(self, rule_at(self, group.first));
    draft_question(self, group);
}

static void run_task(tree *self, task current) {
    path_cache_rewind(&self->cache, current.cache_mark);
    draft_place_label(self->code, current.entry);
    if (current.kind == TASK_GROUP) {
        draft_group(self, current);
    } else if (current.kind == TASK_QUESTIONS) {
        draft_question(self, current);
    } else {
        DRAFT_ADD(self->code, BC_CONTINUE);
        DRAFT_ADD(self->code, BC_JUMP, current.next);
    }
}

/* The default branch has the hand-written matchers, and then the patterns that got no branch. */
static void draft_select(tree *self, const branch_vec *branches, draft_label default_branch) {
    DRAFT_ADD(self->code, BC_SELECT, self->compiler->root, default_branch, branches->count);
    for (uint32_t i = 0; i < branches->count; i++) {
        draft_add_field(self->code, branches->items[i].name);
        draft_add_field(self->code, branches->items[i].entry);
    }
    draft_move_last(self->code, 0);
}

/* To be explained, each pattern is a tree by itself, so that its tests cite its own lines. */
static void push_first_tasks(tree *self, const branch_vec *branches, draft_label next) {
    for (uint32_t i = branches->count; i--;)
        push_task(self, (task){TASK_GROUP, i ? branches->items[i - 1].end : 0,
                               branches->items[i].end, branches->items[i].entry, .next = next});
    uint32_t end = self->compiler->tree_rules.count;
    for (; self->compiler->module->is_explainable && end > 1; end--) {
        draft_label entry = draft_new_label(self->code);
        push_task(self, (task){TASK_GROUP, end - 1, end, entry, .next = next});
        next = entry;
    }
    push_task(self,
              (task){TASK_GROUP, branches->count ? VEC_LAST(branches).end : 0, end, .next = next});
}

bool draft_tree(compiler *self) {
    job *job = self->job;
    tree state = {.compiler = self, .code = &self->matcher};
    branch_vec branches = {0};
    if (plan_branches(self, &branches))
        draft_select(&state, &branches, self->default_branch);
    state.asker = (asker){self, state.code, &state.cache};
    state.choices = job_alloc(job, self->tree_rules.count, sizeof *state.choices);
    state.askers = job_alloc_zeroed(job, self->paths.count, sizeof *state.askers);
    for (uint32_t i = 0; state.choices && i < self->tree_rules.count; i++)
        state.choices[i].rule = i;
    path_provide(job, &state.cache, path_given(job, &self->paths, PDLVM_KIND_OP, 0, 0), self->root);
    draft_label end = draft_new_label(state.code);
    push_first_tasks(&state, &branches, end);
    VEC_FREE(job, &branches);
    while (state.choices && state.askers && state.tasks.count && job_ok(job))
        run_task(&state, state.tasks.items[--state.tasks.count]);
    draft_place_label(state.code, end);
    DRAFT_ADD(state.code, BC_FINALIZE);
    job_free(job, state.choices);
    job_free(job, state.askers);
    VEC_FREE(job, &state.tasks);
    path_cache_free(job, &state.cache);
    return job_ok(job);
}
