#include "prove/execute.h"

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

static bool uses_erased_op(item_list values) {
    for (uint32_t i = 0; i < values.count; i++) {
        const item *producer = known_producer(values.items[i]);
        if (producer && producer->is_erased)
            return true;
    }
    return false;
}

static bool leaves_valid_ir(path *self) {
    for (uint32_t i = 0; i < self->results.count; i++) {
        const item *old = resolve(self->root->list.items[i]);
        if (!old->is_unused && (uses_erased_op((item_list){&self->results.items[i], 1}) ||
                                self->results.items[i]->number.type != old->number.type))
            return false;
    }
    for (uint32_t i = 0; i < self->op_count; i++) {
        const item *op = self->ops[i];
        if (op->is_erased || !(op->is_new || op == self->root))
            continue;
        op_sample sample = sample_of(self, op);
        if (uses_erased_op(op->now.operands) || !sandbox_accepts(self->sandbox, &sample))
            return false;
    }
    return true;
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
    node_ref root = find_root(rule);
    if (!root) {
        path->gap = "it has no root, and replaces no op";
        return false;
    }
    self->nodes[root].bound = path->root = new_op(path);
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
    if (result != ENDS && (result == FAILS || !leaves_valid_ir(path)))
        path->breaks = SMT_TRUE;
    return result != ENDS && job_ok(path->job);
}

void executor_free(executor *self) {
    job_free(self->path->job, self->nodes);
    VEC_FREE(self->path->job, &self->trail);
}
