/* From the root, the pattern is followed down through operands, breadth first. An op that this does
 * not reach is searched for among the users of a value that it did reach. Natives are called last,
 * so that they only see IR of the right shape. */
#include "compile/analysis.h"

typedef struct {
    compiler *compiler;
    const rule *rule;
    node_facts *facts;
    uint32_t stage, loop_count;
    origin origin; /* of the node that the next tests stand for */
} analysis;

/* What differs between an op's operands and its results. */
typedef struct {
    bc_opcode check_count, check_least, get_one, get_all, get_group;
} list_opcodes;

static const list_opcodes operand_opcodes = {BC_CHECK_OPERAND_COUNT, BC_CHECK_LEAST_OPERANDS,
                                             BC_GET_OPERAND, BC_GET_OPERANDS, BC_GET_OPERAND_GROUP};
static const list_opcodes result_opcodes = {BC_CHECK_RESULT_COUNT, BC_CHECK_LEAST_RESULTS,
                                            BC_GET_RESULT, BC_GET_RESULTS, BC_GET_RESULT_GROUP};

#define NO_NUMBERS ((id_span){0})

static path_id step(analysis *self, bc_opcode opcode, bc_kind kind, path_id parent,
                    id_span numbers) {
    return path_step(self->compiler->job, &self->compiler->paths, opcode, kind, parent, numbers);
}

static bool leads_to_range(const analysis *self, path_id id) {
    return kind_is_range(path_get(&self->compiler->paths, id)->kind);
}

static uint32_t constant(analysis *self, bc_kind kind, term_id term) {
    return constant_number(&self->compiler->constants, kind, term);
}

static rule_test make_test(analysis *self, bc_opcode opcode, id_span words, uint32_t answer) {
    question_id question = question_of(self->compiler->job, &self->compiler->paths, opcode, words);
    return (rule_test){question, answer, self->stage, self->origin};
}

static question_id test(analysis *self, bc_opcode opcode, id_span words, uint32_t answer) {
    rule_test added = make_test(self, opcode, words, answer);
    return VEC_PUSH(self->compiler->job, &self->compiler->tests, added) ? added.question : 0;
}

/* Counts and null checks nearly always pass, so they wait until the telling tests have. That is
 * safe because reading from null gives null. */
static void test_late(analysis *self, bc_opcode opcode, id_span words, uint32_t answer) {
    rule_test added = make_test(self, opcode, words, answer);
    added.stage++;
    (void)VEC_PUSH(self->compiler->job, &self->compiler->late_tests, added);
}

static void test_not_null(analysis *self, path_id id) {
    test_late(self, leads_to_range(self, id) ? BC_CHECK_RANGE_NOT_NULL : BC_CHECK_NOT_NULL,
              WORDS(id), 0);
}

static void test_equal(analysis *self, path_id a, path_id b) {
    if (a != b)
        test(self, leads_to_range(self, a) ? BC_CHECK_RANGES_EQUAL : BC_CHECK_EQUAL,
             WORDS(a < b ? a : b, a < b ? b : a), 0);
}

/* A loop or a call: it has a stage to itself. */
static question_id test_alone(analysis *self, bc_opcode opcode, id_span words) {
    question_id question = test(self, opcode, words, 0);
    self->stage++;
    return question;
}

static path_id first_value(analysis *self, path_id id) {
    return leads_to_range(self, id) ? step(self, BC_EXTRACT, PDLVM_KIND_VALUE, id, WORDS(0)) : id;
}

static path_id type_of(analysis *self, path_id id) {
    return leads_to_range(self, id) ? step(self, BC_GET_TYPES, PDLVM_KIND_TYPES, id, NO_NUMBERS)
                                    : step(self, BC_GET_TYPE, PDLVM_KIND_TYPE, id, NO_NUMBERS);
}

static path_id group_of(analysis *self, bc_opcode opcode, path_id op, uint32_t index, group_cut cut,
                        bool is_range) {
    path_id group =
        step(self, opcode, PDLVM_KIND_VALUES, op, WORDS(index, cut.range_at, cut.group_count));
    return is_range ? group : step(self, BC_EXTRACT_ONLY, PDLVM_KIND_VALUE, group, NO_NUMBERS);
}

/* The path to a NODE_RESULT or NODE_RESULTS by way of its op. */
static path_id path_from_op(analysis *self, const rule_node *node) {
    path_id op = self->facts[node->parent].path;
    if (node->form == NODE_RESULT)
        return step(self, BC_GET_RESULT, PDLVM_KIND_VALUE, op, WORDS(node->index));
    if (node->index == NO_INDEX)
        return step(self, BC_GET_RESULTS, PDLVM_KIND_VALUES, op, NO_NUMBERS);
    return group_of(self, BC_GET_RESULT_GROUP, op, node->index,
                    rule_cut_of_results(self->rule, node), kind_is_range(node->kind));
}

static bool is_result(const rule_node *node) {
    return node->form == NODE_RESULT || node->form == NODE_RESULTS;
}

static bool is_only_result(const rule *rule, const rule_node *node) {
    id_span types = rule_get(rule, node->parent)->types;
    return node->form == NODE_RESULT && node->index == 0 && types.count == 1 &&
           !kind_is_range(rule_get(rule, types.items[0])->kind);
}

/* States that a node is what lies at a path. */
static void bind(analysis *self, node_ref ref, path_id id) {
    const rule_node *node = rule_get(self->rule, ref);
    if (node->constant) {
        test(self, kind_is_range(node->kind) ? BC_CHECK_TYPES : BC_CHECK_CONSTANT, WORDS(id),
             constant(self, node->kind, node->constant));
    } else if (self->facts[ref].path) {
        test_equal(self, self->facts[ref].path, id);
    } else {
        self->facts[ref].path = id;
        (void)VEC_PUSH(self->compiler->job, &self->compiler->worklist, ref);
    }
}

static void bind_list(analysis *self, path_id op, id_span list, const list_opcodes *opcodes) {
    group_cut cut = rule_cut_of_list(self->rule, list);
    uint32_t singles = 0;
    for (uint32_t i = 0; i < list.count; i++)
        singles += !kind_is_range(rule_get(self->rule, list.items[i])->kind);
    if (singles == list.count)
        test_late(self, opcodes->check_count, WORDS(op), singles);
    else if (singles)
        test_late(self, opcodes->check_least, WORDS(op, singles), 0);

    for (uint32_t i = 0; i < list.count; i++) {
        path_id values;
        if (i < cut.range_at) {
            values = step(self, opcodes->get_one, PDLVM_KIND_VALUE, op, WORDS(i));
        } else if (list.count == 1) {
            values = step(self, opcodes->get_all, PDLVM_KIND_VALUES, op, NO_NUMBERS);
        } else {
            bool is_range = kind_is_range(rule_get(self->rule, list.items[i])->kind);
            values = group_of(self, opcodes->get_group, op, i, cut, is_range);
            test_not_null(self, values);
        }
        bind(self, list.items[i], opcodes == &result_opcodes ? type_of(self, values) : values);
    }
}

static void expand_operation(analysis *self, const rule_node *node, path_id op) {
    if (node->name)
        test(self, BC_CHECK_NAME, WORDS(op), constant(self, KIND_NAME, node->name));
    else if (path_get(&self->compiler->paths, op)->opcode != PATH_GIVEN)
        test_not_null(self, op);
    bind_list(self, op, node->operands, &operand_opcodes);
    bind_list(self, op, node->types, &result_opcodes);
    for (uint32_t i = 0; i < node->attribute_values.count; i++) {
        uint32_t name = constant(self, KIND_NAME, node->attribute_names.items[i]);
        path_id attribute = step(self, BC_GET_ATTRIBUTE, PDLVM_KIND_ATTR, op, WORDS(name));
        node_ref value = node->attribute_values.items[i];
        if (!rule_get(self->rule, value)->constant)
            test_not_null(self, attribute);
        bind(self, value, attribute);
    }
}

static void expand_result(analysis *self, const rule_node *node, path_id value) {
    bool finds_op = !self->facts[node->parent].path;
    if (finds_op)
        bind(self, node->parent,
             step(self, BC_GET_DEFINING_OP, PDLVM_KIND_OP, first_value(self, value), NO_NUMBERS));
    if (!finds_op || !is_only_result(self->rule, node))
        test_equal(self, value, path_from_op(self, node));
}

static void expand_typed_variable(analysis *self, const rule_node *node, path_id id) {
    if (node->kind != PDLVM_KIND_ATTR) {
        bind(self, node->parent, type_of(self, id));
        return;
    }
    path_id type = step(self, BC_GET_ATTRIBUTE_TYPE, PDLVM_KIND_TYPE, id, NO_NUMBERS);
    /* As in MLIR, a type that nothing else mentions does not rule out an attribute without one. */
    if (self->facts[node->parent].mentions > 1)
        test_not_null(self, type);
    bind(self, node->parent, type);
}

/* Follows what is newly bound as far as it goes, and closes the stage. */
static void expand_all(analysis *self) {
    compiler *compiler = self->compiler;
    for (uint32_t i = 0; i < compiler->worklist.count && job_ok(compiler->job); i++) {
        const rule_node *node = rule_get(self->rule, compiler->worklist.items[i]);
        path_id id = self->facts[compiler->worklist.items[i]].path;
        self->origin = node->origin;
        if (node->form == NODE_OPERATION)
            expand_operation(self, node, id);
        else if (is_result(node))
            expand_result(self, node, id);
        else if (node->parent)
            expand_typed_variable(self, node, id);
    }
    compiler->worklist.count = 0;
    for (node_ref ref = 1; ref < self->rule->first_rewrite; ref++) {
        const rule_node *node = rule_get(self->rule, ref);
        if (is_result(node) && !self->facts[ref].path && self->facts[node->parent].path) {
            self->origin = node->origin;
            self->facts[ref].path = path_from_op(self, node);
            test_not_null(self, self->facts[ref].path);
        }
    }
    for (uint32_t i = 0; i < compiler->late_tests.count; i++)
        (void)VEC_PUSH(compiler->job, &compiler->tests, compiler->late_tests.items[i]);
    compiler->late_tests.count = 0;
    self->stage += 2;
}

/* A single value is preferred, since a range may be empty and then has no users to search. */
static path_id bound_operand(const analysis *self, const rule_node *node) {
    path_id range = 0;
    for (uint32_t i = 0; i < node->operands.count; i++) {
        path_id id = self->facts[node->operands.items[i]].path;
        if (id && !leads_to_range(self, id))
            return id;
        range = range ? range : id;
    }
    return range;
}

/* Opens a loop that finds one more op, the nearest to a root. Gives false if none can. */
static bool search_users(analysis *self) {
    node_ref best = 0;
    for (node_ref ref = 1; ref < self->rule->first_rewrite; ref++) {
        const rule_node *node = rule_get(self->rule, ref);
        if (node->form == NODE_OPERATION && !self->facts[ref].path && bound_operand(self, node) &&
            (!best || self->facts[ref].rise < self->facts[best].rise))
            best = ref;
    }
    if (!best)
        return false;
    compiler *compiler = self->compiler;
    self->origin = rule_get(self->rule, best)->origin;
    if (self->loop_count == BC_LOOP_DEPTH_LIMIT)
        return JOB_FAIL(compiler->job, PDLVM_ERR_LIMIT, bc_place(compiler->module, self->origin),
                        "a pattern may find at most %d ops among the users of others",
                        BC_LOOP_DEPTH_LIMIT);
    path_id value = first_value(self, bound_operand(self, rule_get(self->rule, best)));
    path_id users = step(self, BC_GET_USERS, PDLVM_KIND_OPS, value, NO_NUMBERS);
    question_id loop = test_alone(self, BC_FOREACH, WORDS(users, self->loop_count));
    self->loop_count++;
    bind(self, best, path_given(compiler->job, &compiler->paths, PDLVM_KIND_OP, loop, 0));
    return true;
}

static bool report_unbound(analysis *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    node = is_result(node) ? rule_get(self->rule, node->parent) : node;
    if (node->form == NODE_OPERATION)
        return COMPILE_ERROR(self->compiler, node->origin,
                             "this op cannot be reached from the root of the pattern: matched ops "
                             "must be connected through their operands and results");
    return COMPILE_ERROR(self->compiler, node->origin,
                         "this variable is unbound: it stands for %s, but no matched op has it",
                         kind_phrase(node->kind));
}

static void call_native(analysis *self, node_ref ref) {
    compiler *compiler = self->compiler;
    const rule_node *call = rule_get(self->rule, ref);
    id_vec *words = &compiler->worklist; /* which is empty between stages */
    id_vec_append(
        compiler->job, words,
        WORDS(constant(self, KIND_NAME, call->name), call->is_negated, call->operands.count));
    for (uint32_t i = 0; i < call->operands.count; i++) {
        path_id argument = self->facts[call->operands.items[i]].path;
        (void)(argument ? VEC_PUSH(compiler->job, words, argument)
                        : report_unbound(self, call->operands.items[i]));
    }
    for (uint32_t i = 1; i <= call->index; i++)
        (void)VEC_PUSH(compiler->job, words, call[i].kind);
    self->origin = call->origin;
    question_id question = test_alone(self, BC_CALL_CONSTRAINT, VEC_SPAN(words));
    words->count = 0;
    for (uint32_t i = 1; i <= call->index; i++)
        bind(self, ref + i,
             path_given(compiler->job, &compiler->paths, call[i].kind, question, i - 1));
}

/* An unreached op leaves its variables unbound too, so it is the one to report. */
static bool verify_all_bound(analysis *self) {
    node_ref unbound = 0;
    for (node_ref ref = self->rule->first_rewrite; --ref;) {
        const rule_node *node = rule_get(self->rule, ref);
        if (node->kind && !self->facts[ref].path &&
            (node->form == NODE_OPERATION || rule_get(self->rule, unbound)->form != NODE_OPERATION))
            unbound = ref;
    }
    return !unbound || report_unbound(self, unbound);
}

static bool analyse_from(analysis *self, node_ref root) {
    compiler *compiler = self->compiler;
    const rule *rule = self->rule;
    self->stage = self->loop_count = 0;
    for (node_ref ref = 1; ref < rule->first_rewrite; ref++) {
        const rule_node *node = rule_get(rule, ref);
        self->facts[ref].path =
            node->constant ? step(self, kind_is_range(node->kind) ? BC_LOAD_TYPES : BC_LOAD,
                                  node->kind, 0, WORDS(constant(self, node->kind, node->constant)))
                           : 0;
    }
    bind(self, root, path_given(compiler->job, &compiler->paths, PDLVM_KIND_OP, 0, 0));
    for (node_ref call = 1; job_ok(compiler->job);) {
        expand_all(self);
        if (search_users(self))
            continue;
        while (call < rule->first_rewrite && rule_get(rule, call)->form != NODE_CALL)
            call++;
        if (call == rule->first_rewrite)
            break;
        call_native(self, call++);
    }
    return job_ok(compiler->job) && verify_all_bound(self);
}

static void count_mentions(node_facts *facts, id_span refs) {
    for (uint32_t i = 0; i < refs.count; i++)
        facts[refs.items[i]].mentions++;
}

static void gather_facts(const rule *rule, node_facts *facts) {
    for (node_ref ref = rule->nodes.count; --ref;) {
        const rule_node *node = rule_get(rule, ref);
        facts[node->parent].mentions++;
        count_mentions(facts, node->operands);
        count_mentions(facts, node->types);
        count_mentions(facts, node->attribute_values);
        if (node->form == NODE_REPLACE && node->operands.count)
            facts[node->operands.items[0]].replaces = node->parent;
        if (node->form != NODE_OPERATION || ref >= rule->first_rewrite)
            continue;
        for (uint32_t i = 0; i < node->operands.count; i++) {
            const rule_node *operand = rule_get(rule, node->operands.items[i]);
            uint32_t *rise = &facts[operand->parent].rise;
            if (is_result(operand) && (!*rise || facts[ref].rise < *rise))
                *rise = facts[ref].rise + 1;
        }
    }
}

static bool may_be_root(const analysis *self, node_ref ref) {
    return rule_get(self->rule, ref)->form == NODE_OPERATION && !self->facts[ref].rise;
}

/* Of the ops that no other uses: the one that needs the fewest loops, and on a tie the first. */
static node_ref choose_root(analysis *self) {
    node_ref best = 0;
    uint32_t fewest_loops = UINT32_MAX;
    uint32_t test_count = self->compiler->tests.count;
    for (node_ref ref = 1; ref < self->rule->first_rewrite; ref++) {
        if (!may_be_root(self, ref))
            continue;
        if (!analyse_from(self, ref))
            return 0;
        self->compiler->tests.count = test_count;
        if (self->loop_count < fewest_loops) {
            best = ref;
            fewest_loops = self->loop_count;
        }
    }
    if (!best)
        return COMPILE_ERROR(self->compiler, self->rule->origin, "the pattern matches no op");
    return best;
}

node_facts *analyse_match(compiler *self, const rule *rule) {
    if (rule->first_rewrite > RULE_MATCH_NODE_LIMIT) {
        (void)JOB_FAIL(self->job, PDLVM_ERR_LIMIT, bc_place(self->module, rule->origin),
                       "the match part of a pattern may have at most %d statements",
                       RULE_MATCH_NODE_LIMIT);
        return NULL;
    }
    size_t size = rule->nodes.count * sizeof(node_facts);
    if (!VEC_RESERVE(self->job, &self->node_facts, size / sizeof(uint32_t)))
        return NULL;
    analysis state = {self, rule, .facts = memset(self->node_facts.items, 0, size)};
    gather_facts(rule, state.facts);
    node_ref root = rule->root ? rule->root : choose_root(&state);
    if (root && rule_get(rule, root)->form != NODE_OPERATION)
        (void)COMPILE_ERROR(self, rule_get(rule, root)->origin,
                            "the root of a pattern must be a matched op, not a native's result");
    return job_ok(self->job) && analyse_from(&state, root) ? state.facts : NULL;
}
