/* The nodes of a match come in no useful order, so each runs as soon as what it needs is bound. */
#include "prove/execute.h"

static bool is_nameless(const item *op) {
    return op->form == ITEM_OP && !op->term;
}

static outcome bind_all(executor *self, id_span refs, const char *reason) {
    outcome result = HOLDS;
    for (uint32_t i = 0; i < refs.count && result == HOLDS; i++)
        result = bind_item(self, refs.items[i], unknown_item(self->path, reason));
    return result;
}

/* One range takes what the single ones leave. Of several, each is a group of one. */
static outcome take_apart(executor *self, id_span refs, item_list whole) {
    uint32_t range_count = 0;
    for (uint32_t i = 0; i < refs.count; i++)
        range_count += kind_is_range(node_at(self, refs.items[i])->kind);
    if (range_count > 1 && whole.count != refs.count)
        return path_gap(self->path, "it cuts a list into several ranges");
    if (range_count ? whole.count + 1 < refs.count : whole.count != refs.count)
        return FAILS;
    outcome result = HOLDS;
    for (uint32_t i = 0, next = 0; i < refs.count && result == HOLDS; i++) {
        bool is_range = kind_is_range(node_at(self, refs.items[i])->kind);
        uint32_t size = is_range ? whole.count + 1 - refs.count : 1;
        result = bind_item(self, refs.items[i],
                           is_range ? range_item(self->path, (item_list){whole.items + next, size})
                                    : whole.items[next]);
        next += size;
    }
    return result;
}

static outcome match_unknown_op(executor *self, const rule_node *node, const char *reason) {
    node_mentions mentions = mentions_of(node);
    outcome result = path_guess(self->path, reason);
    for (size_t i = 0; i < COUNT_OF(mentions.lists) && result == HOLDS; i++)
        result = bind_all(self, mentions.lists[i], reason);
    return result;
}

static outcome match_name(executor *self, id_span names, item *op) {
    if (is_nameless(op)) {
        uint32_t taken = path_choose(self->path, names.count + !self->path->must_hold);
        return taken < names.count ? name_op(self->path, op, names.items[taken]) : FAILS;
    }
    for (uint32_t i = 0; i < names.count; i++)
        if (names.items[i] == op->term)
            return HOLDS;
    return holds_if(!names.count);
}

static outcome match_parts(executor *self, const rule_node *node, item *op) {
    path *path = self->path;
    const rule_parts *parts = node->parts;
    item_list operands = op->now.operands;
    if (node->is_commutative && operands.count == 2 && choose(path->job, self->search, 2)) {
        operands = new_list(path, 2);
        for (uint32_t i = 0; i < operands.count; i++)
            operands.items[i] = op->now.operands.items[1 - i];
    }
    outcome result = take_apart(self, node->operands, operands);
    if (result == HOLDS)
        result =
            take_apart(self, parts->types, type_of_item(path, range_item(path, op->list))->list);
    for (uint32_t i = 0; i < parts->attribute_names.count && result == HOLDS; i++) {
        item *found = attribute_of(path, op, parts->attribute_names.items[i]);
        result = found->form == ITEM_NULL      ? FAILS
                 : found->form == ITEM_UNKNOWN ? path_guess(path, found->reason)
                                               : HOLDS;
        result =
            result == HOLDS ? bind_item(self, parts->attribute_values.items[i], found) : result;
    }
    return result;
}

static outcome match_op(executor *self, const rule_node *node, item *op) {
    if (op->form == ITEM_NULL)
        return FAILS;
    if (op->form == ITEM_UNKNOWN)
        return match_unknown_op(self, node, op->reason);
    if (is_nameless(op) && !node->parts->names.count)
        return self->cannot_wait ? match_unknown_op(self, node, "it matches an op of any name")
                                 : WAITS;
    outcome result = match_name(self, node->parts->names, op);
    if (result != HOLDS)
        return result;
    return op->definition ? match_parts(self, node, op) : match_unknown_op(self, node, op->reason);
}

/* Goes from the op to its result, or else from the value to its op. */
static outcome match_result(executor *self, node_ref ref, bool *is_done) {
    const rule_node *node = node_at(self, ref);
    item *op = bound_to(self, node->parent), *value = bound_to(self, ref);
    if (op && is_nameless(op) && !self->cannot_wait)
        return WAITS;
    if (op)
        return bind_computed(self, ref, select_results(self, node, op));
    if (!value)
        return WAITS;
    *is_done = false;
    if (value->form == ITEM_RANGE)
        value = value->list.count ? resolve(value->list.items[0]) : &self->path->null;
    return bind_item(self, node->parent, producer_of(self->path, value));
}

static outcome match_range(executor *self, node_ref ref) {
    id_span parts = node_at(self, ref)->operands;
    item *whole = bound_to(self, ref);
    item_list known;
    if (gather_items(self, parts, &known))
        return bind_computed(self, ref, join_items(self->path, known));
    if (!whole)
        return WAITS;
    if (whole->form != ITEM_UNKNOWN)
        return whole->form == ITEM_RANGE ? take_apart(self, parts, whole->list) : FAILS;
    return path_guess(self->path, whole->reason) == HOLDS ? bind_all(self, parts, whole->reason)
                                                          : FAILS;
}

static outcome match_variable(executor *self, node_ref ref) {
    path *path = self->path;
    const rule_node *node = node_at(self, ref);
    if (node->constant && kind_is_range(node->kind)) {
        id_span types = type_tuple_elements(path->job->context, node->constant);
        return bind_item(self, ref, range_of_terms(path, types));
    }
    if (node->constant)
        return bind_item(self, ref, term_item(path, node->constant));
    if (!node->parent)
        return HOLDS;
    if (!bound_to(self, ref))
        return WAITS;
    item *type = type_of_item(path, bound_to(self, ref));
    return type->form == ITEM_NULL ? FAILS : bind_item(self, node->parent, type);
}

static outcome match_element(executor *self, node_ref ref, item *range) {
    path *path = self->path;
    if (range->form == ITEM_UNKNOWN) {
        const char *reason = range->reason;
        return path_guess(path, reason) == HOLDS ? bind_all(self, WORDS(ref, ref + 1), reason)
                                                 : FAILS;
    }
    if (!range->list.count)
        return FAILS;
    uint32_t index = choose(path->job, self->search, range->list.count);
    outcome result = bind_item(self, ref, range->list.items[index]);
    return result == HOLDS ? bind_item(self, ref + 1, count_item(path, index)) : result;
}

static outcome match_same(executor *self, id_span pair) {
    item *first = bound_to(self, pair.items[0]), *second = bound_to(self, pair.items[1]);
    return first    ? bind_item(self, pair.items[1], first)
           : second ? bind_item(self, pair.items[0], second)
                    : WAITS;
}

static outcome compute(executor *self, node_ref ref) {
    const rule_node *node = node_at(self, ref);
    item_list operands;
    if (!gather_items(self, node->operands, &operands))
        return WAITS;
    for (uint32_t i = 0; i < operands.count && !self->cannot_wait; i++)
        if (is_nameless(operands.items[i]))
            return WAITS;
    return (node->form == NODE_CALL ? run_call : run_primitive)(self, ref, operands);
}

static outcome dispatch(executor *self, node_ref ref, bool *is_done) {
    const rule_node *node = node_at(self, ref);
    switch (node->form) {
    case NODE_VARIABLE:
        return match_variable(self, ref);
    case NODE_RESULT:
    case NODE_RESULTS:
        return match_result(self, ref, is_done);
    case NODE_RANGE:
        return match_range(self, ref);
    case NODE_PRIMITIVE:
    case NODE_CALL:
        return compute(self, ref);
    case NODE_OUTPUT:
        return HOLDS;
    case NODE_OPERATION:
        return bound_to(self, ref) ? match_op(self, node, bound_to(self, ref)) : WAITS;
    case NODE_SAME:
        return match_same(self, node->operands);
    case NODE_EACH:
        return bound_to(self, node->parent) ? match_element(self, ref, bound_to(self, node->parent))
                                            : WAITS;
    case NODE_CREATE:
    case NODE_ERASE:
    case NODE_REPLACE:
        return run_edit(self, ref);
    default:
        return run_control(self, ref);
    }
}

outcome run_node(executor *self, node_ref ref) {
    path *path = self->path;
    if (++path->steps > PROOF_STEP_LIMIT)
        return path_gap(path, "it has too many cases");
    bool is_done = true;
    outcome result = dispatch(self, ref, &is_done);
    if (result == HOLDS && is_done)
        set_node_state(self, ref, (node_state){self->nodes[ref].bound, true});
    return job_ok(path->job) ? result : ENDS;
}

/* Whether a node that holds others mentions an earlier one that is not bound. */
static bool has_unbound_input(const executor *self, node_ref holder) {
    for (node_ref ref = holder; ref < node_at(self, holder)->end; ref++) {
        node_mentions mentions = mentions_of(node_at(self, ref));
        self->path->steps++;
        FOR_EACH_MENTION (mentioned, mentions)
            if (*mentioned < holder && !self->nodes[*mentioned].bound)
                return true;
    }
    return false;
}

/* The ways to get on, from the most certain to the least. */
typedef enum { PLAIN_NODES, READY_CONTROL, SEARCHED_OPS, EITHER, BINDING_CONTROL, FORCED } tactic;

/* No path of operands leads to such an op, so the engine finds it among the users of a value. */
static outcome find_op(executor *self, node_ref ref) {
    path *path = self->path;
    return bind_item(self, ref,
                     path->must_hold ? new_op(path) : unknown_item(path, "it searches for an op"));
}

static outcome try_tactic(executor *self, node_ref ref, tactic way) {
    const rule_node *node = node_at(self, ref);
    if (way == SEARCHED_OPS)
        return node->form == NODE_OPERATION && !self->nodes[ref].bound ? find_op(self, ref) : WAITS;
    if (node->end) {
        bool may_run = way == READY_CONTROL     ? !has_unbound_input(self, ref)
                       : way == EITHER          ? node->is_either
                       : way == BINDING_CONTROL ? !node->is_negated
                                                : false;
        return may_run ? run_node(self, ref) : WAITS;
    }
    if (way != PLAIN_NODES && way != FORCED)
        return WAITS;
    self->cannot_wait = way == FORCED;
    outcome result = run_node(self, ref);
    self->cannot_wait = false;
    return result;
}

/* Runs all the plain nodes that it can, or else just one node. */
static outcome advance(executor *self, node_ref first, node_ref end, tactic way) {
    outcome overall = WAITS;
    for (node_ref ref = first; ref < end; ref = rule_skip(self->rule, ref)) {
        outcome result = self->nodes[ref].is_done ? WAITS : try_tactic(self, ref, way);
        if (result != WAITS && (result != HOLDS || way != PLAIN_NODES))
            return result;
        overall = result == HOLDS ? HOLDS : overall;
    }
    return overall;
}

outcome run_match_nodes(executor *self, node_ref first, node_ref end) {
    for (tactic way = PLAIN_NODES; way <= FORCED;) {
        outcome result = advance(self, first, end, way);
        if (result != HOLDS && result != WAITS)
            return result;
        way = result == HOLDS ? PLAIN_NODES : way + 1;
    }
    for (node_ref ref = first; ref < end; ref = rule_skip(self->rule, ref))
        if (!self->nodes[ref].is_done && node_at(self, ref)->form != NODE_VARIABLE)
            return path_gap(self->path, "a part of its match depends on what is bound elsewhere");
    return HOLDS;
}
