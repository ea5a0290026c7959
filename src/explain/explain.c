/* Watches a probe of the rules run on one op. A rule that was not recorded is then explained by the
 * last test on the way to its `record_match` that could have gone there and did not. That reads
 * nothing but bytecode, so it serves patterns and hand-written matchers alike. */
#include "pdlvm/explain.h"

#include "driver/run.h"
#include "explain/phrases.h"
#include "explain/probe.h"
#include "ir/handle.h"

typedef struct {
    const ir_node *subject; /* NULL if the test never came out that way */
    text words;             /* of the last time that it did */
    uint64_t time;
    uint32_t tries; /* the rounds of the search that it was part of, once that has run out */
    bool says_all;
} finding;

/* A jump that was not taken. */
typedef struct {
    uint32_t test; /* plus 1; 0 for none */
    uint32_t target;
} miss;

typedef struct {
    finding passed, failed;
    miss obstacle; /* on the way here */
    bool tests_root_name;
} instruction_facts;

typedef struct {
    const vm_match *match; /* its best, or NULL */
    miss obstacle;
    uint32_t benefit;
    bool is_recorded; /* by the phase's matcher */
} rule_facts;

typedef struct {
    uint32_t start, end; /* its `foreach` and its `continue` */
    uint32_t rounds;
    uint64_t start_time, round_time;
} running_loop;

typedef struct {
    pdlvm_vm *vm;
    const bc_function *function;
    bc_listing matcher;
    reading *readings, *registers;
    instruction_facts *facts;
    rule_facts *rules;
    uint32_t previous; /* the instruction that ran last, plus 1 */
    uint64_t time;     /* in instructions run */
    running_loop loops[BC_LOOP_DEPTH_LIMIT];
    uint32_t depth;
} explainer;

static phraser phraser_into(const explainer *self, text *out) {
    return (phraser){out, self->vm, &self->matcher, self->readings};
}

static bool is_test(const uint32_t *words) {
    return words[0] == BC_FOREACH || (words[0] != BC_JUMP && bc_branch_of(words).target);
}

/* The registers that it read are unchanged, so the finding can still be put into words. */
static void note_outcome(explainer *self, uint32_t test, uint32_t next) {
    const uint32_t *words = bc_instruction(&self->matcher, test);
    instruction_facts *facts = &self->facts[test];
    bool has_failed =
        words[0] == BC_FOREACH ? next != test + 1 : next == bc_branch_of(words).target;
    finding *found = has_failed ? &facts->failed : &facts->passed;
    phraser phraser = phraser_into(self, &found->words);
    found->words.job = &self->vm->job;
    found->words.size = found->tries = 0;
    found->time = self->time;
    found->subject = phrase_finding(&phraser, test, has_failed, &found->says_all);
    facts->tests_root_name = (words[0] == BC_CHECK_NAME || words[0] == BC_SWITCH_NAME) &&
                             !reading_of(&phraser, &BC_AS(test, words)->subject)->writer;
}

static void enter_loop(explainer *self, uint32_t start) {
    uint32_t end = start;
    for (uint32_t depth = 1; depth;) {
        uint32_t opcode = *bc_instruction(&self->matcher, ++end);
        depth += opcode_is(opcode, BC_OPENS_LOOP);
        depth -= opcode_is(opcode, BC_CLOSES_LOOP);
    }
    self->loops[self->depth++] = (running_loop){start, end, 1, self->time, self->time};
}

/* A loop that is left early was decided by its last round, so the others explain nothing. */
static void review(finding *found, const running_loop *loop, bool has_run_out) {
    if (found->time <= loop->start_time)
        return;
    if (!has_run_out && found->time <= loop->round_time)
        found->subject = NULL;
    else if (has_run_out && found->tries <= 1)
        found->tries = loop->rounds;
}

static void leave_loop(explainer *self, bool has_run_out) {
    const running_loop *loop = &self->loops[--self->depth];
    for (uint32_t index = loop->start + 1; index < loop->end; index++) {
        review(&self->facts[index].passed, loop, has_run_out);
        review(&self->facts[index].failed, loop, has_run_out);
    }
}

static void follow_loops(explainer *self, uint32_t from, uint32_t to) {
    uint32_t opcode = *bc_instruction(&self->matcher, from);
    if (opcode == BC_FOREACH && to == from + 1)
        enter_loop(self, from);
    if (opcode == BC_CONTINUE && to > from) {
        leave_loop(self, true);
    } else if (opcode == BC_CONTINUE) {
        running_loop *loop = &self->loops[self->depth - 1];
        const bc_foreach *start = BC_AS(foreach, bc_instruction(&self->matcher, loop->start));
        self->registers[start->out].output = loop->rounds++;
        loop->round_time = self->time;
    }
    while (self->depth && to > self->loops[self->depth - 1].end)
        leave_loop(self, false);
}

static bool observe(void *state, uint32_t index) {
    explainer *self = state;
    self->time++;
    if (self->previous && is_test(bc_instruction(&self->matcher, self->previous - 1)))
        note_outcome(self, self->previous - 1, index);
    if (self->previous)
        follow_loops(self, self->previous - 1, index);
    self->previous = index + 1;
    self->vm->reason = NULL;
    const uint32_t *words = bc_instruction(&self->matcher, index);
    uint32_t outputs = 0;
    FOR_EACH_FIELD (cursor, words) {
        if (!field_is_register(&cursor))
            continue;
        uint32_t number = words[cursor.at];
        reading *now = &self->registers[number];
        now->held = self->vm->match_frame[number];
        now->kind = bc_register_kind(&self->vm->program->module, self->function, number);
        if (cursor.spec->role == FIELD_IN)
            self->readings[self->matcher.starts.items[index] + cursor.at] = *now;
        else
            *now = (reading){.writer = index + 1, .output = outputs++};
    }
    return job_ok(&self->vm->job);
}

static bool wants_failure(const explainer *self, miss missed) {
    return missed.test &&
           missed.target == bc_branch_of(bc_instruction(&self->matcher, missed.test - 1)).target;
}

/* A later test is nearer to the match. But of the tests of an excluded shape, which all fail to one
 * place, the first says most. */
static void offer(explainer *self, uint32_t to, miss offered) {
    miss *kept = &self->facts[to].obstacle;
    bool are_of_one_shape = kept->target == to && offered.target == to &&
                            wants_failure(self, *kept) && wants_failure(self, offered) &&
                            !self->facts[kept->test - 1].tests_root_name;
    if (offered.test > kept->test && !are_of_one_shape)
        *kept = offered;
}

static void follow_edge(explainer *self, uint32_t from, uint32_t to, bool went_elsewhere) {
    offer(self, to, went_elsewhere ? (miss){from + 1, to} : self->facts[from].obstacle);
}

static bool is_for_other_ops(const explainer *self, miss obstacle) {
    return !obstacle.test || self->facts[obstacle.test - 1].tests_root_name;
}

static void note_record(explainer *self, const bc_record_match *match, miss obstacle) {
    rule_facts *rule = &self->rules[match->rule];
    rule->is_recorded = true;
    if (is_for_other_ops(self, rule->obstacle)) {
        rule->obstacle = obstacle;
        rule->benefit = match->benefit;
    }
}

/* Jumps go forward, so one pass serves. */
static void find_obstacles(explainer *self) {
    for (uint32_t index = 0; index < self->matcher.starts.count; index++) {
        const uint32_t *words = bc_instruction(&self->matcher, index);
        bool has_passed = self->facts[index].passed.subject;
        bool has_failed = self->facts[index].failed.subject;
        bc_branch branch = bc_branch_of(words);
        if (words[0] == BC_RECORD_MATCH)
            note_record(self, BC_AS(record_match, words), self->facts[index].obstacle);
        if (branch.target)
            follow_edge(self, index, branch.target, has_passed);
        for (uint32_t i = 0; i < branch.case_count; i++)
            follow_edge(self, index, bc_case_target(&branch, i), has_passed || has_failed);
        if (!opcode_is(words[0], BC_ENDS))
            follow_edge(self, index, index + 1,
                        has_failed && !(words[0] == BC_FOREACH && has_passed));
    }
}

static void describe_miss(explainer *self, miss obstacle, text *reason, pdlvm_explanation *told) {
    const bc_module *module = &self->vm->program->module;
    uint32_t test = obstacle.test - 1;
    const instruction_facts *facts = &self->facts[test];
    finding found =
        wants_failure(self, obstacle) || !facts->failed.subject ? facts->passed : facts->failed;
    phraser phraser = phraser_into(self, reason);
    text_add_bytes(reason, found.words.data, found.words.size);
    if (!found.says_all)
        phrase_expectation(&phraser, test, obstacle.target);
    if (found.tries > 1)
        text_add_format(reason, "; the best of %u tries", found.tries);
    told->verdict = facts->tests_root_name ? PDLVM_RULE_ELSEWHERE : PDLVM_RULE_FAILS;
    told->in_rules = bc_place(module, bc_origin_of(module, self->function, test));
    told->subject = op_handle(found.subject);
}

static void describe_loss(const pdlvm_vm *vm, text *reason, pdlvm_explanation *told) {
    uint32_t best = match_benefit(&vm->best);
    told->verdict = PDLVM_RULE_LOSES;
    text_add_format(reason, "'%s' ", pdlvm_program_rule_name(vm->program, told->winner));
    if (best > told->benefit)
        text_add_format(reason, "has benefit %u against its %u", best, told->benefit);
    else
        text_add_format(reason, "has the same benefit, %u, and comes first", best);
}

static void tell(explainer *self, uint32_t rule, pdlvm_explanation_handler on_rule, void *user) {
    pdlvm_vm *vm = self->vm;
    const rule_facts *facts = &self->rules[rule];
    text reason = {.job = &vm->job};
    pdlvm_explanation told = {rule,
                              PDLVM_RULE_WINS,
                              facts->match ? match_benefit(facts->match) : facts->benefit,
                              vm->best.priority ? vm->best.rule : PDLVM_NO_RULE,
                              .in_rules = pdlvm_program_rule_place(vm->program, rule),
                              .subject = op_handle(vm->root),
                              .phase = vm_phase_number(vm)};
    if (facts->match && told.winner != rule) {
        describe_loss(vm, &reason, &told);
    } else if (!facts->match && facts->obstacle.test) {
        describe_miss(self, facts->obstacle, &reason, &told);
    } else if (!facts->match) {
        told.verdict = PDLVM_RULE_ELSEWHERE;
        text_add(&reason, "the matcher never records it");
    }
    told.reason = text_string(&reason);
    if (job_ok(&vm->job))
        job_heed(&vm->job, on_rule(&told, user));
    text_finish(&reason);
}

static bool watch_matcher(explainer *self, const ir_node *op) {
    pdlvm_vm *vm = self->vm;
    job *job = &vm->job;
    const bc_module *module = &vm->program->module;
    self->function = &module->functions.items[module->matcher + vm_phase_number(vm)];
    if (!bc_decode(job, module, self->function, &self->matcher))
        return false;
    self->readings = job_alloc_zeroed(job, self->matcher.words.count, sizeof(reading));
    self->registers = job_alloc_zeroed(job, self->function->register_count, sizeof(reading));
    self->facts = job_alloc_zeroed(job, self->matcher.starts.count, sizeof *self->facts);
    self->rules = job_alloc_zeroed(job, module->rules.count, sizeof *self->rules);
    vm->observer.see = observe;
    vm->observer.state = self;
    vm->lists_matches = true;
    vm->matches.count = 0;
    vm_begin_match(vm, op);
    bool ok = job_ok(job) && vm_run_branch(vm, vm->phase->default_branch);
    vm->lists_matches = false;
    vm->observer.see = NULL;
    for (uint32_t i = 0; ok && i < vm->matches.count; i++) {
        const vm_match *match = &vm->matches.items[i];
        const vm_match **best = &self->rules[match->rule].match;
        *best = *best && (*best)->priority >= match->priority ? *best : match;
    }
    return ok;
}

static void explain(pdlvm_vm *vm, const ir_node *op, pdlvm_explanation_handler on_rule,
                    void *user) {
    explainer self = {.vm = vm};
    if (watch_matcher(&self, op))
        find_obstacles(&self);
    const bc_module *module = &vm->program->module;
    for (uint32_t rule = 0; rule < module->rules.count && job_ok(&vm->job); rule++)
        if (module->phases.count == 1 || self.rules[rule].is_recorded)
            tell(&self, rule, on_rule, user);
    for (uint32_t index = 0; self.facts && index < self.matcher.starts.count; index++) {
        job_free(&vm->job, self.facts[index].passed.words.data);
        job_free(&vm->job, self.facts[index].failed.words.data);
    }
    bc_listing_free(&vm->job, &self.matcher);
    job_free(&vm->job, self.readings);
    job_free(&vm->job, self.registers);
    job_free(&vm->job, self.facts);
    job_free(&vm->job, self.rules);
}

pdlvm_status pdlvm_explain(pdlvm_vm *vm, pdlvm_ir *ir, pdlvm_op op,
                           const pdlvm_run_options *options, pdlvm_explanation_handler on_rule,
                           void *user) {
    job job = context_job(vm->program->context);
    /* A VM that is running is left for run_begin to refuse. */
    vm = vm->ir ? vm : probe_of(&job, vm);
    run self;
    pdlvm_status status = vm ? run_begin(&self, vm, ir, options) : job.status;
    if (!vm || status != PDLVM_OK)
        return status;
    const ir_node *root = node_of_op(ir, op);
    if (!root->id)
        (void)JOB_FAIL(&vm->job, PDLVM_ERR_ARGUMENT, NOWHERE,
                       "the op to explain is erased or not of this IR");
    else if (!on_rule)
        (void)JOB_FAIL(&vm->job, PDLVM_ERR_ARGUMENT, NOWHERE, "explaining needs a handler");
    for (uint32_t phase = 0; phase < vm->program->module.phases.count && job_ok(&vm->job);
         phase++) {
        vm_enter_phase(vm, phase);
        explain(vm, root, on_rule, user);
    }
    return run_end(&self);
}
