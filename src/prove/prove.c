/* Proves a rule: follows each path through it at each type, and asks the solver about the end. */
#include "ir/term_arguments.h"
#include "mlir/terms.h"
#include "prove/counterexample.h"
#include "prove/execute.h"
#include "rules/resolver.h"
#include "vm/parameters.h"

enum {
    DEFAULT_MILLISECONDS = 10000,
    QUESTION_LIMIT = 20000,
    REPLAY_LIMIT = 20,
    SHARE_AFTER_TIME_OUT = 10 /* the search for a counterexample goes on, with less time */
};

typedef struct {
    job *job;
    const rule *rule;
    pdlvm_prove_options options;
    sandbox sandbox;
    smt smt;
    path path;
    executor executor;
    id_map parameters;
    id_vec types, covered;
    counterexample example;
    text obstacle; /* the first thing that rules a proof out */
    uint32_t replays;
    bool has_timed_out, may_change_types;
    pdlvm_proof proof;
} prover;

static void note_obstacle(prover *self, const char *words) {
    if (!self->obstacle.size)
        text_add(&self->obstacle, words);
}

static bool contains(const id_vec *terms, term_id wanted) {
    for (uint32_t i = 0; i < terms->count; i++)
        if (terms->items[i] == wanted)
            return true;
    return false;
}

static void add_type(prover *self, id_vec *types, term_id type) {
    if (type_is_modelled(self->job->context, type) && !contains(types, type))
        (void)VEC_PUSH(self->job, types, type);
}

/* Types that give a readable counterexample soon come first. */
static void add_default_types(prover *self) {
    static const char *const names[] = {"i8",  "i1",  "f32",   "i16", "i32",
                                        "f16", "i64", "index", "f64"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_type(self, &self->types,
                 mlir_read_type(self->job, names[i], strlen(names[i]), (term_setting){0}));
}

static bool list_types(prover *self) {
    const pdlvm_context *context = self->job->context;
    for (size_t i = 0; i < self->options.type_count; i++) {
        term_id type = self->options.types[i].id;
        if (!term_is_type(term_get_checked(context, type)) || !type_is_modelled(context, type))
            return JOB_FAIL(
                self->job, PDLVM_ERR_ARGUMENT, NOWHERE,
                "proofs take signless integers of up to %d bits, index, f16, bf16, f32 and f64",
                SMT_WIDEST);
        add_type(self, &self->types, type);
    }
    if (!self->options.type_count)
        add_default_types(self);
    for (node_ref ref = 1; ref < self->rule->node_count; ref++) {
        term_id named = rule_get(self->rule, ref)->constant;
        term_id type = term_is_type(term_get(context, named)) ? named : attr_type(context, named);
        /* A literal has one of these types, whatever it is used with. */
        if (type == named || type_as_scalar(context, type).width != 64 || !self->options.type_count)
            add_type(self, &self->types, type);
    }
    return job_ok(self->job);
}

static void find_natives(prover *self) {
    const pdlvm_context *context = self->job->context;
    if (self->rule->role != RULE_PATTERN)
        note_obstacle(self, "it is written in pdl_interp");
    for (node_ref ref = 1; ref < self->rule->node_count && !self->obstacle.size; ref++) {
        const rule_node *node = rule_get(self->rule, ref);
        if (node->form != NODE_CALL)
            continue;
        resolved_name callee = resolve_name(context, node->name, true, false);
        if (callee.provider == BY_HOST || !callee.native.function)
            text_add_format(&self->obstacle, "it calls the native '%s'",
                            name_text(context, node->name));
    }
}

static void note_time_out(prover *self) {
    self->has_timed_out = true;
    if (self->obstacle.size)
        return;
    text_add(&self->obstacle, "time-out at ");
    mlir_write_term(&self->obstacle, self->path.types.items[self->path.types.count - 1]);
}

/* Adds the types of the matched values. */
static void add_path_types(prover *self, id_vec *types) {
    for (uint32_t i = 0; i < self->path.op_count; i++) {
        const item *op = self->path.ops[i];
        for (uint32_t k = 0; !op->is_new && k < op->before.operands.count + op->list.count; k++)
            add_type(self, types,
                     (k < op->list.count ? op->list.items[k]
                                         : op->before.operands.items[k - op->list.count])
                         ->number.type);
    }
}

/* A type counts only if the rule does match there. */
static smt_answer cover_types(prover *self, uint64_t milliseconds) {
    uint32_t known = self->covered.count;
    add_path_types(self, &self->covered);
    smt_answer answer = self->covered.count == known
                            ? SMT_SATISFIABLE
                            : smt_ask(&self->smt, self->path.holds, milliseconds);
    self->covered.count = answer == SMT_SATISFIABLE ? self->covered.count : known;
    return answer;
}

static void try_counterexample(prover *self, const refinement *found) {
    path *path = &self->path;
    char excuse[MESSAGE_CAPACITY] = "a possible counterexample did not hold in the engine";
    if (path->guess)
        snprintf(excuse, sizeof excuse, "%s", path->guess);
    else if (found->uninterpreted)
        snprintf(excuse, sizeof excuse, "the solver does not know '%s'", found->uninterpreted);
    counterexample_free(self->job, &self->example);
    self->replays++;
    if (!build_counterexample(path, found, &self->example) ||
        !replay_counterexample(path, &self->example, &self->proof))
        note_obstacle(self, excuse);
}

/* A phase's only constraints are its conversions, and its tests of what is illegal. */
static bool is_in_conversion(const rule_set *set, const rule *wanted) {
    for (uint32_t i = 0; i < set->phases.count; i++) {
        id_span members = phase_members(set, &set->phases.items[i]);
        bool has_rule = false, converts = false;
        for (uint32_t k = 0; k < members.count; k++) {
            const rule *member = &set->rules.items[members.items[k]];
            has_rule |= member == wanted;
            converts |= member->role == RULE_CONSTRAINT;
        }
        if (has_rule && converts)
            return true;
    }
    return false;
}

/* Gives false after a time-out. */
static bool judge_path(prover *self) {
    path *path = &self->path;
    smt *smt = &self->smt;
    refinement found;
    if (path->doubt)
        note_obstacle(self, path->doubt);
    if (path->breaks == SMT_TRUE && self->may_change_types)
        path->gap = "it leaves IR that may be valid only once its phase has converted the types";
    if (path->gap || !compare_results(path, path->root->list, &found))
        return true;
    uint64_t milliseconds =
        self->options.milliseconds / (self->has_timed_out ? SHARE_AFTER_TIME_OUT : 1) + 1;
    smt_term is_bad =
        self->obstacle.size ? found.is_wrong : smt_or(smt, found.is_wrong, found.is_doubtful);
    smt_answer answer = smt_ask(smt, smt_and(smt, path->holds, is_bad), milliseconds);
    if (answer == SMT_UNSATISFIABLE)
        return self->obstacle.size || cover_types(self, milliseconds) != SMT_UNDECIDED;
    if (answer == SMT_SATISFIABLE && is_bad != found.is_wrong)
        answer = smt_ask(smt, smt_and(smt, path->holds, found.is_wrong), milliseconds);
    if (answer == SMT_SATISFIABLE)
        try_counterexample(self, &found);
    else if (answer == SMT_UNSATISFIABLE)
        note_obstacle(self, "it depends on an approximate result, as under fast-math flags");
    return answer != SMT_UNDECIDED;
}

static bool is_over(prover *self) {
    if (self->path.steps > PROOF_STEP_LIMIT || self->smt.answers.count > QUESTION_LIMIT) {
        note_obstacle(self, "it has too many cases");
        return true;
    }
    return self->proof.verdict == PDLVM_WRONG || self->replays == REPLAY_LIMIT ||
           !job_ok(self->job);
}

/* Follows the paths that take the last of the types, and no later one. */
static void follow_paths(prover *self, uint32_t type_count) {
    path *path = &self->path;
    path->types = (id_span){self->types.items, type_count};
    path->choices.made.count = path->choices.next = 0;
    do {
        path_reset(path);
        bool is_in_time =
            !execute_path(&self->executor) || path->last_type + 1 < type_count || judge_path(self);
        if (path->gap && self->proof.verdict != PDLVM_WRONG)
            note_obstacle(self, path->gap);
        if (!is_in_time) {
            note_time_out(self);
            return;
        }
    } while (!is_over(self) && choices_advance(&path->choices));
}

/* Integers go first, then `index`, then floats. */
static uint64_t rank_of(const pdlvm_context *context, term_id type) {
    scalar_type scalar = type_as_scalar(context, type);
    return map_key(scalar.format ? 2 : type_kind(context, type) == PDLVM_TYPE_INDEX, scalar.width);
}

static void sort_covered_types(prover *self) {
    const pdlvm_context *context = self->job->context;
    term_id *types = self->covered.items;
    for (uint32_t i = 1; i < self->covered.count; i++)
        for (uint32_t k = i; k && rank_of(context, types[k]) < rank_of(context, types[k - 1]);
             k--) {
            term_id moved = types[k];
            types[k] = types[k - 1];
            types[k - 1] = moved;
        }
}

static bool prove(prover *self, const pdlvm_program *program) {
    if (!list_types(self) || !sandbox_open(&self->sandbox) ||
        !parameters_read(self->job, &program->module, (link_options){.allow_unbound = true},
                         &self->parameters))
        return false;
    find_natives(self);
    const char *no_root = self->obstacle.size ? NULL : executor_choose_root(&self->executor);
    if (no_root)
        note_obstacle(self, no_root);
    self->may_change_types = is_in_conversion(program->rules, self->rule);
    bool can_run = !self->obstacle.size;
    for (uint32_t count = 1; can_run && count <= self->types.count && !is_over(self); count++)
        follow_paths(self, count);
    if (self->proof.verdict == PDLVM_WRONG)
        return job_ok(self->job);
    if (!self->covered.count)
        note_obstacle(self, "it matches at none of the scalar types that are tried");
    sort_covered_types(self);
    self->proof = self->obstacle.size
                      ? (pdlvm_proof){PDLVM_NOT_COVERED, .reason = text_string(&self->obstacle)}
                      : (pdlvm_proof){PDLVM_PROVED, "", (const pdlvm_type *)self->covered.items,
                                      .type_count = self->covered.count};
    return job_ok(self->job);
}

static void prover_free(prover *self) {
    job *job = self->job;
    counterexample_free(job, &self->example);
    executor_free(&self->executor);
    VEC_FREE(job, &self->path.choices.made);
    pool_free(job, &self->path.storage);
    smt_free(&self->smt);
    sandbox_close(&self->sandbox);
    map_free(job, &self->parameters);
    VEC_FREE(job, &self->types);
    VEC_FREE(job, &self->covered);
    text_finish(&self->obstacle);
}

/* The program numbers only those that rewrite an op. */
static const rule *find_rule(const rule_set *set, size_t number) {
    for (uint32_t i = 0; i < set->rules.count; i++) {
        const rule *each = &set->rules.items[i];
        if ((each->role == RULE_PATTERN || each->role == RULE_INTERP_REWRITER) && !number--)
            return each;
    }
    return NULL;
}

pdlvm_status pdlvm_prove(const pdlvm_program *program, size_t rule,
                         const pdlvm_prove_options *options, pdlvm_proof_handler on_proof,
                         void *user) {
    job job = context_job(program->context);
    prover self = {&job, program->rules ? find_rule(program->rules, rule) : NULL,
                   .obstacle.job = &job};
    if (!job_read_options(&job, options, &self.options, sizeof self.options) ||
        !require(&job, !program->rules ? "an image holds no rules to prove; give its rule files"
                       : !self.rule    ? "the program has no rule of that number"
                       : !self.options.solve ? "a proof needs a solver"
                       : !on_proof           ? "the handler is NULL"
                                             : NULL) ||
        !require_pointer(&job, self.options.types, self.options.type_count, "types"))
        return job.status;
    self.options.milliseconds =
        self.options.milliseconds ? self.options.milliseconds : DEFAULT_MILLISECONDS;
    self.sandbox = (sandbox){&job, program, .rule = self.rule};
    self.smt = (smt){&job, &self.options, .declarations.job = &job, .definitions.job = &job,
                     .script.job = &job};
    self.path = (path){&job, &self.sandbox, .smt = &self.smt};
    self.executor = (executor){&self.path, self.rule, .parameters = &self.parameters};
    self.example = (counterexample){.before.job = &job, .after.job = &job, .reason.job = &job};
    if (prove(&self, program))
        job_heed(&job, on_proof(&self.proof, user));
    prover_free(&self);
    return job.status;
}
