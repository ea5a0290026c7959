/* From the root, a match is followed down through operands, breadth first. An op that this does not
 * reach is searched for among the users of a value that it did reach. Natives and nested matches
 * come last, in the order written, so that they only see IR of the right shape. But no search is
 * begun for an op that one of them can give. */
#include "compile/analysis.h"

#include "compile/control.h"

static position_id given(analysis *self, item_kind kind, predicate_id predicate, uint32_t number) {
    return position_given(self->compiler->job, &self->compiler->positions, kind, predicate, number);
}

predicate_id test_alone(analysis *self, id_span words) {
    predicate_id predicate = add_test(self, words, 0);
    self->stage++;
    return predicate;
}

bool enter_loop(analysis *self) {
    compiler *compiler = self->compiler;
    if (self->loop_count == BC_LOOP_DEPTH_LIMIT)
        return JOB_FAIL(compiler->job, PDLVM_ERR_LIMIT, bc_place(compiler->module, self->origin),
                        "a pattern may nest at most %d loops, searches among users included",
                        BC_LOOP_DEPTH_LIMIT);
    self->loop_count++;
    return true;
}

position_id search_range(analysis *self, position_id range, position_id *index) {
    item_kind kind = kind_element(position_kind(&self->compiler->positions, range));
    predicate_id loop = enter_loop(self)
                            ? test_alone(self, WORDS(BC_FOREACH, kind, range, self->loop_count - 1))
                            : 0;
    position_id element = given(self, kind, loop, 0);
    if (index)
        *index = given(self, PDLVM_KIND_ATTR, loop, 1);
    return element;
}

static bool try_both_orders(analysis *self) {
    FOR_EACH_NODE (ref, self) {
        if (!self->facts[ref].awaits_operands)
            continue;
        const rule_node *node = rule_get(self->rule, ref);
        position_id op = self->facts[ref].position;
        self->facts[ref].awaits_operands = false;
        self->origin = node->origin;
        position_id one =
            search_range(self, POSITION(self, BC_GET_OPERANDS, PDLVM_KIND_VALUES, op), NULL);
        bind_node(self, node->operands.items[0], one);
        bind_node(self, node->operands.items[1],
                  POSITION(self, BC_GET_OTHER_OPERAND, PDLVM_KIND_VALUE, op, one));
        return true;
    }
    return false;
}

/* A single value is preferred, since a range may be empty and then has no users to search. */
static position_id bound_operand(const analysis *self, const rule_node *node) {
    position_id range = 0;
    for (uint32_t i = 0; i < node->operands.count; i++) {
        position_id id = self->facts[node->operands.items[i]].position;
        if (id && !kind_is_range(position_kind(&self->compiler->positions, id)))
            return id;
        range = range ? range : id;
    }
    return range;
}

/* Opens a loop that finds one more op, the nearest to a root. Gives false if none can. */
static bool search_users(analysis *self) {
    node_ref best = 0;
    FOR_EACH_NODE (ref, self) {
        const rule_node *node = rule_get(self->rule, ref);
        if (node->form == NODE_OPERATION && !self->facts[ref].position &&
            bound_operand(self, node) && (!best || self->facts[ref].rise < self->facts[best].rise))
            best = ref;
    }
    if (!best)
        return false;
    self->origin = rule_get(self->rule, best)->origin;
    position_id value =
        position_of_first_value(self, bound_operand(self, rule_get(self->rule, best)));
    bind_node(self, best,
              search_range(self, POSITION(self, BC_GET_USERS, PDLVM_KIND_OPS, value), NULL));
    return true;
}

static void call_constraint(analysis *self, node_ref ref) {
    compiler *compiler = self->compiler;
    const rule_node *call = rule_get(self->rule, ref);
    bool is_native = call->form == NODE_CALL;
    uint32_t callee = is_native ? constant_number(&compiler->constants, KIND_NAME, call->name)
                                : compiler->plans[call->target].function;
    id_vec *words = &compiler->words;
    words->count = 0;
    id_vec_append(compiler->job, words,
                  WORDS(is_native ? BC_CALL_CONSTRAINT : BC_TRY_CALL, callee, call->is_negated,
                        call->operands.count));
    for (uint32_t i = 0; i < call->operands.count; i++)
        (void)VEC_PUSH(compiler->job, words, self->facts[call->operands.items[i]].position);
    (void)VEC_PUSH(compiler->job, words, call->index);
    for (uint32_t i = 1; i <= call->index; i++)
        (void)VEC_PUSH(compiler->job, words, call[i].kind);
    (void)VEC_PUSH(compiler->job, words, 0);
    predicate_id predicate = test_alone(self, VEC_SPAN(words));
    for (uint32_t i = 1; i <= call->index; i++)
        bind_node(self, ref + i, given(self, call[i].kind, predicate, i - 1));
}

static void take_step(analysis *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    self->facts[ref].is_tested = true;
    self->origin = node->origin;
    if (node->form == NODE_CALL || node->form == NODE_INVOKE) {
        call_constraint(self, ref);
    } else if (node->form == NODE_EACH) {
        position_id index;
        bind_node(self, ref, search_range(self, self->facts[node->parent].position, &index));
        bind_node(self, ref + 1, index);
    } else {
        analyse_control(self, ref);
    }
}

/* The first unbound node before `limit` that the node, or what it holds, mentions; or 0. */
static node_ref first_unbound(const analysis *self, node_ref holder, node_ref limit) {
    for (node_ref ref = holder; ref < rule_skip(self->rule, holder); ref++) {
        node_mentions mentions = mentions_of(rule_get(self->rule, ref));
        FOR_EACH_MENTION (mentioned, mentions)
            if (*mentioned < limit && !self->facts[*mentioned].position)
                return *mentioned;
    }
    return 0;
}

static bool is_step(const rule_node *node) {
    return node->end || node->form == NODE_CALL || node->form == NODE_INVOKE ||
           node->form == NODE_EACH || node->form == NODE_EXIT;
}

typedef struct {
    node_ref first, first_ready, first_ready_loop;
    node_ref first_binder; /* it is not ready, but may itself bind what it lacks */
    bool has_loop;
} pending_steps;

/* What may exit comes after all that is written before it, and before the rest. */
static pending_steps find_steps(const analysis *self) {
    pending_steps found = {0};
    FOR_EACH_NODE (ref, self) {
        const rule_node *node = rule_get(self->rule, ref);
        if (self->facts[ref].is_tested || !is_step(node))
            continue;
        if (self->facts[ref].may_exit && found.first)
            break;
        found.first = found.first ? found.first : ref;
        found.has_loop |= node->form == NODE_EACH;
        if (!found.first_ready && !first_unbound(self, ref, ref))
            found.first_ready = ref;
        if (node->form == NODE_EACH && !found.first_ready_loop && !first_unbound(self, ref, ref))
            found.first_ready_loop = ref;
        if (!found.first_binder &&
            (node->form == NODE_BLOCK ||
             (self->facts[ref].may_exit && (node->form == NODE_CASE || node->form == NODE_MATCH))))
            found.first_binder = ref;
        if (self->facts[ref].may_exit)
            break;
    }
    return found;
}

/* Whether an unbound node is computed, by a short chain, from a step that is ready. */
static bool comes_from_ready_step(const analysis *self, node_ref ref) {
    enum { LONGEST_CHAIN = 16 };
    for (uint32_t link = 0; link < LONGEST_CHAIN && ref >= self->first; link++) {
        while (rule_get(self->rule, ref)->form == NODE_OUTPUT)
            ref--;
        const rule_node *node = rule_get(self->rule, ref);
        node_ref lacking = node->form == NODE_OPERATION ? 0 : first_unbound(self, ref, ref);
        if (!lacking)
            return is_step(node);
        ref = lacking;
    }
    return false;
}

/* As in `previous_op(root) == op<a.b>(x)`, where the users of x may be many. */
static bool step_will_give_op(const analysis *self) {
    FOR_EACH_NODE (ref, self) {
        const rule_node *node = rule_get(self->rule, ref);
        for (uint32_t i = 0; node->form == NODE_SAME && !self->facts[ref].is_tested && i < 2; i++) {
            const rule_node *side = rule_get(self->rule, node->operands.items[i]);
            if ((side->form == NODE_OPERATION || is_result(side)) &&
                comes_from_ready_step(self, node->operands.items[!i]))
                return true;
        }
    }
    return false;
}

/* A written loop goes ahead of any search, as its element may be the very op that is missing. */
static bool advance(analysis *self) {
    if (try_both_orders(self))
        return true;
    pending_steps steps = find_steps(self);
    node_ref step =
        steps.has_loop && steps.first == steps.first_ready ? steps.first : steps.first_ready_loop;
    if (!step && !(steps.first_ready && step_will_give_op(self)) && search_users(self))
        return true;
    step = step ? step : steps.first_ready ? steps.first_ready : steps.first_binder;
    if (step)
        take_step(self, step);
    return step != 0;
}

/* An unreached op leaves its variables unbound too, so it is the one to report. */
static bool verify_all_bound(analysis *self) {
    const rule_node *unbound = NULL;
    FOR_EACH_NODE (ref, self) {
        const rule_node *node = rule_get(self->rule, ref);
        node_ref awaited = self->facts[ref].is_tested ? 0 : first_unbound(self, ref, self->first);
        if (awaited)
            return report_unbound(self->compiler, rule_get(self->rule, awaited),
                                  "nothing has bound it where it is needed") ||
                   JOB_NOTE(self->compiler->job, bc_place(self->compiler->module, node->origin),
                            "it is needed here");
        if (!node->kind || self->facts[ref].position)
            continue;
        if (node->form == NODE_OPERATION)
            return COMPILE_ERROR(
                self->compiler, node->origin,
                "this op cannot be reached from the root of the pattern: matched ops "
                "must be connected through their operands and results");
        unbound = unbound ? unbound : node;
    }
    return !unbound || report_unbound(self->compiler, unbound, "no matched op has it");
}

bool analyse(analysis *self) {
    compiler *compiler = self->compiler;
    if (self->end - self->first > RULE_MATCH_NODE_LIMIT)
        return JOB_FAIL(compiler->job, PDLVM_ERR_LIMIT, bc_place(compiler->module, self->origin),
                        "a match may have at most %d parts", RULE_MATCH_NODE_LIMIT);
    FOR_EACH_NODE (ref, self) {
        const rule_node *node = rule_get(self->rule, ref);
        self->facts[ref].is_tested = false;
        self->facts[ref].position =
            node->constant ? position_of_constant(self, node->kind, node->constant) : 0;
    }
    if (self->root)
        bind_node(self, self->root, given(self, PDLVM_KIND_OP, 0, 0));
    do
        propagate(self);
    while (job_ok(compiler->job) && advance(self));
    return job_ok(compiler->job) && verify_all_bound(self);
}

analysis inner_analysis(const analysis *outer, node_ref first, node_ref end) {
    return (analysis){outer->compiler,
                      outer->rule,
                      outer->facts,
                      first,
                      end,
                      .loop_count = outer->loop_count,
                      .blocks = outer->blocks,
                      .origin = outer->origin};
}

test_range nest_tests(compiler *self, uint32_t first) {
    test_range nested = {self->nested_tests.count, 0};
    for (uint32_t i = first; i < self->tests.count; i++)
        (void)VEC_PUSH(self->job, &self->nested_tests, self->tests.items[i]);
    nested.count = self->nested_tests.count - nested.first;
    self->tests.count = first;
    return nested;
}

test_range analyse_nested(compiler *self, const rule *rule, node_facts *facts, node_ref match,
                          uint32_t loop_count) {
    const rule_node *node = rule_get(rule, match);
    analysis nested = {
        self, rule, facts, match + 1, node->end, .loop_count = loop_count, .origin = node->origin};
    uint32_t first = self->tests.count;
    analyse(&nested);
    return nest_tests(self, first);
}

bool analyse_constraint(compiler *self, const rule *rule, node_facts *facts) {
    for (node_ref ref = 1; ref <= rule->parameter_count; ref++)
        facts[ref].position = position_held_by(self, rule, ref);
    analysis body = {
        self, rule, facts, 1 + rule->parameter_count, rule->node_count, .origin = rule->origin};
    return analyse(&body);
}

/* Of the ops that no other uses: the one that needs the fewest loops, and on a tie the first. */
static node_ref choose_root(const analysis *pattern) {
    compiler *compiler = pattern->compiler;
    node_ref best = 0;
    uint32_t fewest_loops = UINT32_MAX;
    uint32_t test_count = compiler->tests.count;
    FOR_EACH_NODE (ref, pattern) {
        if (rule_get(pattern->rule, ref)->form != NODE_OPERATION || pattern->facts[ref].rise)
            continue;
        analysis trial = *pattern;
        trial.root = ref;
        if (!analyse(&trial))
            return 0;
        compiler->tests.count = test_count;
        if (trial.loop_count < fewest_loops) {
            best = ref;
            fewest_loops = trial.loop_count;
        }
    }
    if (!best)
        return COMPILE_ERROR(compiler, pattern->origin, "the pattern matches no op");
    return best;
}

node_ref analyse_pattern(compiler *self, const rule *rule, node_facts *facts) {
    analysis pattern = {self, rule, facts, 1, rule->first_rewrite, .origin = rule->origin};
    pattern.root = rule->root ? rule->root : choose_root(&pattern);
    if (pattern.root && rule_get(rule, pattern.root)->form != NODE_OPERATION)
        return COMPILE_ERROR(self, rule_get(rule, pattern.root)->origin,
                             "the root of a pattern must be a matched op, not a native's result");
    return pattern.root && analyse(&pattern) ? pattern.root : 0;
}
