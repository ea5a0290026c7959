/* Nodes that hold others: matches, conditions and loops. */
#include "prove/execute.h"

/* A case counts even without an exit, since cases are tried in their order. */
static bool may_exit(const executor *self, node_ref holder) {
    for (node_ref ref = holder; ref < rule_skip(self->rule, holder); ref++)
        if (node_at(self, ref)->form == NODE_EXIT && node_at(self, ref)->target < holder)
            return true;
    return node_at(self, holder)->form == NODE_CASE;
}

static outcome run_in_order(executor *self, node_ref ref) {
    self->cannot_wait = true;
    outcome result = run_node(self, ref);
    self->cannot_wait = false;
    return result == WAITS ? path_gap(self->path, "it uses a variable that is not bound") : result;
}

outcome run_nodes(executor *self, node_ref first, node_ref end) {
    outcome result = HOLDS;
    for (node_ref ref = first; ref < end && result == HOLDS;) {
        node_ref stop = ref;
        while (!self->is_rewriting && stop < end && !may_exit(self, stop))
            stop = rule_skip(self->rule, stop);
        self->path->steps += stop - ref;
        result = stop > ref ? run_match_nodes(self, ref, stop) : run_in_order(self, ref);
        ref = stop > ref ? stop : rule_skip(self->rule, ref);
    }
    return result;
}

static void undo(executor *self, uint32_t mark) {
    for (; self->trail.count > mark; self->trail.count--)
        self->nodes[VEC_LAST(&self->trail).ref] = VEC_LAST(&self->trail).before;
}

/* The match fails only if every way of searching does. The engine may search in another order, so
 * each success gets its turn at being the first. */
static outcome search(executor *self, node_ref ref) {
    const rule_node *node = node_at(self, ref);
    choices *outer = self->search, own = {0};
    uint32_t mark = self->trail.count;
    bool has_held = false;
    outcome result;
    do {
        self->search = &own;
        result = run_nodes(self, ref + 1, node->end);
        bool holds = result == HOLDS || result == EXITS;
        if (result == ENDS ||
            (holds && (node->is_negated || !choices_remain(&own) || !path_choose(self->path, 2))))
            break;
        has_held |= holds;
        result = has_held ? ENDS : FAILS;
        undo(self, mark);
    } while (choices_advance(&own));
    self->search = outer;
    VEC_FREE(self->path->job, &own.made);
    return result;
}

static outcome run_match(executor *self, node_ref ref, bool must_hold) {
    path *path = self->path;
    bool was_rewriting = self->is_rewriting, had_to_hold = path->must_hold;
    self->is_rewriting = self->cannot_wait = false;
    path->must_hold = must_hold;
    outcome result =
        must_hold ? run_nodes(self, ref + 1, node_at(self, ref)->end) : search(self, ref);
    self->is_rewriting = was_rewriting;
    path->must_hold = had_to_hold;
    return result;
}

static outcome run_nested_match(executor *self, node_ref ref) {
    if (!node_at(self, ref)->is_negated)
        return run_match(self, ref, self->path->must_hold);
    outcome result = run_match(self, ref, false);
    return result == ENDS ? ENDS : holds_if(result == FAILS);
}

static outcome run_case_body(executor *self, node_ref ref) {
    return run_nodes(self, node_at(self, ref + 1)->end, node_at(self, ref)->end);
}

static bool binds_before(const executor *self, uint32_t mark, node_ref holder) {
    for (uint32_t i = mark; i < self->trail.count; i++)
        if (self->trail.items[i].ref < holder)
            return true;
    return false;
}

/* A condition may bind a variable that a later part of the match binds too. The engine may then
 * come to the condition last, and find that it fails. */
static outcome run_case(executor *self, node_ref ref) {
    path *path = self->path;
    uint32_t mark = self->trail.count;
    outcome result = run_match(self, ref + 1, false);
    if (result == HOLDS && !self->is_rewriting && binds_before(self, mark, ref) &&
        path_choose(path, 2)) {
        path->guess = "a condition of its match depends on what is bound elsewhere";
        undo(self, mark);
        return HOLDS;
    }
    return result == HOLDS ? run_case_body(self, ref) : result == FAILS ? HOLDS : result;
}

static outcome run_either(executor *self, node_ref block) {
    path *path = self->path;
    const rule_node *node = node_at(self, block);
    node_ref side = block + 1 + node->index;
    uint32_t count = 0, place = self->search->next;
    for (node_ref ref = side; ref < node->end; ref = rule_skip(self->rule, ref))
        count++;
    uint32_t taken = choose(path->job, self->search, count);
    for (uint32_t i = 0; i < taken; i++)
        side = rule_skip(self->rule, side);
    uint32_t facts = path->facts_learnt, mark = self->trail.count;
    outcome result = run_match(self, side + 1, path->must_hold);
    result = result == HOLDS ? run_case_body(self, side) : result;
    /* A side that narrows nothing down covers all that the later ones could. */
    if (result == EXITS && path->must_hold && self->exit_target == block && count > 1 &&
        !node->index && path->facts_learnt == facts && !binds_before(self, mark, block))
        path->choices.made.items[place].count = taken + 1;
    return result;
}

static outcome bind_outputs(executor *self, node_ref first, item_list values) {
    outcome result = HOLDS;
    for (uint32_t i = 0; i < values.count && result == HOLDS; i++)
        result = bind_item(self, first + i, values.items[i]);
    return result;
}

static outcome run_block(executor *self, node_ref ref) {
    const rule_node *node = node_at(self, ref);
    outcome result =
        node->is_either ? run_either(self, ref) : run_nodes(self, ref + 1 + node->index, node->end);
    return result == EXITS && self->exit_target == ref
               ? bind_outputs(self, ref + 1, self->exit_values)
               : result;
}

static outcome run_round(executor *self, node_ref loop, item *element, uint32_t index,
                         item_list *carried) {
    node_ref after = loop + 3 + carried->count, body = after + carried->count;
    for (node_ref ref = loop + 1; ref < node_at(self, loop)->end; ref++)
        if (ref < after || ref >= body)
            set_node_state(self, ref, (node_state){0});
    bind_outputs(self, loop + 1,
                 (item_list){(item *[]){element, count_item(self->path, index)}, 2});
    bind_outputs(self, loop + 3, *carried);
    outcome result = run_nodes(self, body, node_at(self, loop)->end);
    if (result != EXITS || self->exit_target != loop)
        return result;
    *carried = self->exit_values;
    return HOLDS;
}

static outcome run_loop(executor *self, node_ref ref) {
    const rule_node *node = node_at(self, ref);
    const item *range = bound_to(self, node->parent);
    item_list carried;
    if (!range || !gather_items(self, node->operands, &carried))
        return WAITS;
    if (range->form == ITEM_UNKNOWN)
        return path_gap(
            self->path,
            path_words(self->path, "it loops over a range that is not known: %s", range->reason));
    outcome result = HOLDS;
    for (uint32_t i = 0; i < range->list.count && result == HOLDS; i++)
        result = run_round(self, ref, range->list.items[i], i, &carried);
    return result == HOLDS ? bind_outputs(self, ref + 3 + carried.count, carried) : result;
}

outcome run_control(executor *self, node_ref ref) {
    const rule_node *node = node_at(self, ref);
    self->cannot_wait = false;
    switch (node->form) {
    case NODE_MATCH:
        return run_nested_match(self, ref);
    case NODE_CASE:
        return run_case(self, ref);
    case NODE_BLOCK:
        return run_block(self, ref);
    case NODE_LOOP:
        return run_loop(self, ref);
    case NODE_EXIT:
        self->exit_target = node->target;
        return gather_items(self, node->operands, &self->exit_values) ? EXITS : WAITS;
    default:
        return path_gap(self->path, "it calls a definition that calls itself");
    }
}
