#include "prove/execute.h"

#include "prove/validity.h"

void set_node_state(executor *self, node_ref ref, node_state state) {
    if (VEC_PUSH(self->path->job, &self->trail, (node_change){ref, self->nodes[ref]}))
        self->nodes[ref] = state;
}

outcome bind_item(executor *self, node_ref ref, item *found) {
    item *earlier = bound_to(self, ref);
    if (!earlier || earlier->form == ITEM_UNKNOWN)
        set_node_state(self, ref, (node_state){found, self->nodes[ref].is_done});
    return earlier ? test_same(self->path, earlier, found) : HOLDS;
}

outcome bind_computed(executor *self, node_ref ref, item *found) {
    const rule_node *node = rule_get(self->rule, ref);
    bool may_be_null = self->is_rewriting ? !node->complaint : node->may_be_null;
    if (!may_be_null && found->form == ITEM_NULL)
        return FAILS;
    if (!may_be_null && found->form == ITEM_UNKNOWN &&
        path_guess(self->path, found->reason) == FAILS)
        return FAILS;
    return bind_item(self, ref, found);
}

bool gather_items(executor *self, id_span refs, item_list *gathered) {
    for (uint32_t i = 0; i < refs.count; i++)
        if (!self->nodes[refs.items[i]].bound)
            return false;
    *gathered = new_list(self->path, refs.count);
    for (uint32_t i = 0; i < gathered->count; i++)
        gathered->items[i] = bound_to(self, refs.items[i]);
    return gathered->count == refs.count;
}

item *join_items(path *self, item_list parts) {
    enum { LONGEST_RANGE = 4096 };
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts.count; i++) {
        if (parts.items[i]->form == ITEM_UNKNOWN || parts.items[i]->form == ITEM_NULL)
            return parts.items[i];
        count += parts.items[i]->form == ITEM_RANGE ? parts.items[i]->list.count : 1;
        if (count > LONGEST_RANGE)
            return unknown_item(self, "it makes a very long range");
    }
    item_list joined = new_list(self, count);
    for (uint32_t i = 0, next = 0; next < joined.count; i++) {
        item_list part = parts.items[i]->form == ITEM_RANGE ? parts.items[i]->list
                                                            : (item_list){&parts.items[i], 1};
        for (uint32_t k = 0; k < part.count; k++)
            joined.items[next++] = resolve(part.items[k]);
    }
    return range_item(self, joined);
}

/* A pattern of `pdl` need not name its root. */
static node_ref find_root(const rule *rule) {
    for (node_ref ref = rule->first_rewrite; !rule->root && ref < rule->node_count; ref++) {
        const rule_node *node = rule_get(rule, ref);
        if (node->form == NODE_REPLACE && node->parent < rule->first_rewrite)
            return node->parent;
    }
    return rule->root;
}

static bool is_used_by_matched_op(const rule *rule, node_ref op) {
    for (node_ref ref = op; ref < rule->first_rewrite; ref++) {
        const rule_node *user = rule_get(rule, ref);
        for (uint32_t i = 0; user->form == NODE_OPERATION && i < user->operands.count; i++) {
            const rule_node *operand = rule_get(rule, user->operands.items[i]);
            if (is_result(operand) && operand->parent == op)
                return true;
        }
    }
    return false;
}

/* The compiler then takes any op that no other uses for the root, and new ops go before that. */
static bool may_make_ops_elsewhere(const rule *rule, node_ref replaced) {
    bool has_rival = false, makes_op = false;
    for (node_ref ref = 1; !rule->root && ref < rule->node_count; ref++) {
        node_form form = rule_get(rule, ref)->form;
        has_rival |= form == NODE_OPERATION && ref != replaced && !is_used_by_matched_op(rule, ref);
        makes_op |= form == NODE_CREATE;
    }
    return has_rival && makes_op;
}

const char *executor_choose_root(executor *self) {
    self->root = find_root(self->rule);
    if (!self->root)
        return "it has no root, and replaces no op";
    return may_make_ops_elsewhere(self->rule, self->root)
               ? "it names no root, so its new ops may come after the op that they replace"
               : NULL;
}

bool execute_path(executor *self) {
    path *path = self->path;
    const rule *rule = self->rule;
    if (!self->nodes &&
        !(self->nodes = job_alloc(path->job, rule->node_count, sizeof *self->nodes)))
        return false;
    memset(self->nodes, 0, rule->node_count * sizeof *self->nodes);
    path->steps += rule->node_count;
    self->trail.count = 0;
    self->search = &path->choices;
    self->is_rewriting = false;
    self->nodes[self->root].bound = path->root = new_op(path);
    outcome result = run_nodes(self, 1, rule->first_rewrite);
    path->root = resolve(path->root);
    if (!path->root->definition && (path->root->term || result == HOLDS))
        path->gap = path->root->term ? path->root->reason : "its root may be an op of any name";
    if (result != HOLDS || path->gap)
        return false;
    path->results = path->root->list;
    self->is_rewriting = true;
    path->must_hold = false;
    result = run_nodes(self, rule->first_rewrite, rule->node_count);
    path->root = resolve(path->root);
    mark_what_dominates_root(path);
    if (result != ENDS && (result == FAILS || !leaves_valid_ir(path)))
        path->breaks = SMT_TRUE;
    return result != ENDS && job_ok(path->job);
}

void executor_free(executor *self) {
    job_free(self->path->job, self->nodes);
    VEC_FREE(self->path->job, &self->trail);
}
