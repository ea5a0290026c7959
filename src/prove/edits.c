/* The steps of a rewrite that change the IR. */
#include "pdlvm/dialects.h"
#include "prove/execute.h"
#include "prove/validity.h"

item *attribute_for(path *self, term_id op, term_id name, item *value) {
    pdlvm_context *context = self->job->context;
    term_id words = value->form == ITEM_TERM ? attr_string_name(context, value->term) : 0;
    pdlvm_attr named = {0};
    if (words)
        job_heed(self->job,
                 pdlvm_enum_case(context, name_text(context, op), name_text(context, name),
                                 name_text(context, words), &named));
    return named.id ? term_item(self, named.id) : value;
}

/* Any other op may have users that the rule has not matched, and may run where the root does not.
 */
static outcome require_own(path *self, const item *op) {
    if (op && (op->is_new || op == resolve(self->root)))
        return holds_if(!op->is_erased);
    return path_gap(self, "it changes an op other than its root");
}

outcome change_op(path *self, item *op, op_state state) {
    outcome result = require_own(self, op);
    if (result != HOLDS || state.operands.count != op->now.operands.count)
        return result == HOLDS ? FAILS : result;
    op->now = state;
    op->is_changed = true;
    self->uses_added++;
    return holds_if(!uses_erased_op(state.operands));
}

static item_list with_replacement(path *self, item_list values, const item *from, item *to) {
    item_list changed = new_list(self, values.count);
    for (uint32_t i = 0; i < changed.count; i++)
        changed.items[i] = resolve(values.items[i]) == from ? to : values.items[i];
    return changed;
}

outcome replace_uses(path *self, item *from, item *to) {
    if (from->form == ITEM_UNKNOWN || to->form == ITEM_UNKNOWN)
        return path_gap(self, (to->form == ITEM_UNKNOWN ? to : from)->reason);
    outcome result = require_own(self, known_producer(from));
    if (result != HOLDS || uses_erased_op((item_list){&to, 1}))
        return result == HOLDS ? FAILS : result;
    self->uses_added++;
    self->results = with_replacement(self, self->results, from, to);
    for (uint32_t i = 0; i < self->op_count; i++)
        self->ops[i]->now.operands = with_replacement(self, self->ops[i]->now.operands, from, to);
    return job_ok(self->job) ? HOLDS : ENDS;
}

static outcome erase(path *self, item *op) {
    if (!op->definition)
        return op->form == ITEM_NULL ? FAILS
                                     : path_gap(self, "it erases an op whose meaning is not known");
    bool was_erased = op->is_erased;
    op->is_erased = op->is_changed = true;
    return holds_if(!was_erased);
}

static outcome gather_range(executor *self, id_span refs, item_list *all) {
    item_list parts;
    if (!gather_items(self, refs, &parts))
        return WAITS;
    for (uint32_t i = 0; i < parts.count; i++)
        if (parts.items[i]->form == ITEM_OP)
            parts.items[i] =
                parts.items[i]->definition
                    ? range_item(self->path, parts.items[i]->list)
                    : unknown_item(self->path, "it uses an op whose meaning is not known");
    const item *joined = join_items(self->path, parts);
    *all = joined->list;
    return joined->form == ITEM_UNKNOWN ? path_gap(self->path, joined->reason)
                                        : holds_if(joined->form == ITEM_RANGE);
}

static outcome replace(executor *self, const rule_node *node, item *op) {
    item_list values = {0};
    outcome result = require_own(self->path, op);
    result = result == HOLDS ? gather_range(self, node->operands, &values) : result;
    result = result == HOLDS ? holds_if(values.count == op->list.count) : result;
    for (uint32_t i = 0; i < values.count && result == HOLDS; i++)
        result = replace_uses(self->path, resolve(op->list.items[i]), values.items[i]);
    return result == HOLDS ? erase(self->path, op) : result;
}

static item *given_attribute(executor *self, const rule_parts *parts, term_id name) {
    static const char not_known[] = "it gives a new op attributes that are not known";
    path *path = self->path;
    for (uint32_t i = 0; i < parts->attribute_names.count; i++) {
        item *value = bound_to(self, parts->attribute_values.items[i]);
        if (parts->attribute_names.items[i] == name && (!value || value->form != ITEM_NULL))
            return value ? value : unknown_item(path, not_known);
    }
    item *found = &path->null;
    for (uint32_t i = 0; i < parts->dictionaries.count; i++) {
        const item *holder = bound_to(self, parts->dictionaries.items[i]);
        if (!holder || holder->form == ITEM_UNKNOWN)
            return unknown_item(path, not_known);
        item *value =
            holder->form == ITEM_DICTIONARY
                ? find_attribute(path, holder->now.attributes, name)
                : term_item(path, attr_dictionary_get(path->job->context, holder->term, name));
        if (value->form != ITEM_NULL && found->form != ITEM_NULL)
            return unknown_item(path, not_known);
        found = value->form == ITEM_NULL ? found : value;
    }
    return found;
}

static bool may_be_dictionary(const path *self, const item *attribute) {
    return !attribute || attribute->form == ITEM_NULL || attribute->form == ITEM_UNKNOWN ||
           attribute->form == ITEM_DICTIONARY ||
           attr_kind(self->job->context, attribute->term) == PDLVM_ATTR_DICTIONARY;
}

static outcome gather_attributes(executor *self, const rule_parts *parts, item *op) {
    path *path = self->path;
    const op_definition *definition = op->definition;
    for (uint32_t i = 0; i < parts->dictionaries.count; i++)
        if (!may_be_dictionary(path, bound_to(self, parts->dictionaries.items[i])))
            return FAILS;
    for (uint32_t i = definition->roles[ROLE_ATTRIBUTE].first; i < definition->part_count; i++) {
        const op_part *part = &definition->parts[i];
        item *value = given_attribute(self, parts, part->name);
        if (value->form == ITEM_NULL && part->arity == ARITY_ONE)
            return FAILS;
        value = value->form == ITEM_NULL || value->form == ITEM_TERM
                    ? attribute_for(path, op->term, part->name,
                                    term_item(path, part_held_value(part, value->term)))
                    : value;
        op->now.attributes = with_attribute(path, op->now.attributes, part->name, value);
    }
    return HOLDS;
}

/* The op that the new one replaces, or NULL. */
static const item *find_replaced(const executor *self, node_ref created) {
    for (node_ref ref = created; ref < self->rule->node_count; ref++) {
        const rule_node *node = rule_get(self->rule, ref);
        if (node->form == NODE_REPLACE && id_span_at(node->operands, 0) == created)
            return bound_to(self, node->parent);
    }
    return NULL;
}

static outcome find_result_types(executor *self, node_ref ref, const item *op, item_list *types) {
    path *path = self->path;
    id_span given = rule_get(self->rule, ref)->parts->types;
    outcome result = given.count ? gather_range(self, given, types) : WAITS;
    if (result != WAITS)
        return result;
    const op_definition *definition = op->definition;
    const item *replaced = find_replaced(self, ref);
    if (replaced &&
        (!definition_infers_results(definition) || definition_prefers_replaced_types(definition))) {
        *types = type_of_item(path, range_item(path, replaced->list))->list;
        return HOLDS;
    }
    op_sample sample = sample_of(path, op);
    *types = new_list(path, definition->roles[ROLE_RESULT].count);
    if (!sandbox_infer_results(path->sandbox, &sample))
        return FAILS;
    for (uint32_t i = 0; i < types->count; i++)
        types->items[i] = term_item(path, sample.terms[definition->roles[ROLE_RESULT].first + i]);
    return HOLDS;
}

static outcome add_results(path *self, item *op, item_list types) {
    op->list = new_list(self, types.count);
    for (uint32_t i = 0; i < op->list.count; i++) {
        if (!type_is_modelled(self->job->context, types.items[i]->term))
            return path_gap(self, "it makes a value of a type that is not modelled");
        op->list.items[i] = new_value(self, types.items[i]->term, op);
    }
    return types.count == op->definition->roles[ROLE_RESULT].count ? add_op(self, op) : FAILS;
}

static outcome create(executor *self, node_ref ref) {
    path *path = self->path;
    const rule_node *node = rule_get(self->rule, ref);
    const item *words = bound_to(self, node->parent);
    term_id name = words && words->form == ITEM_TERM
                       ? meet_dialect(path->job, attr_string_name(path->job->context, words->term))
                       : id_span_at(node->parts->names, 0);
    const char *reason =
        name ? why_no_meaning(path, name) : "it makes an op whose name is not known";
    if (reason)
        return path_gap(path, reason);
    item *op = new_item(path, (item){ITEM_OP, .term = name, .is_new = true,
                                     .definition = definition_of(path->job->context, name)});
    item_list types = {0};
    outcome result =
        job_ok(path->job) ? gather_range(self, node->operands, &op->now.operands) : ENDS;
    if (result == HOLDS && (op->now.operands.count != op->definition->roles[ROLE_OPERAND].count ||
                            uses_erased_op(op->now.operands)))
        result = FAILS;
    path->uses_added++;
    result = result == HOLDS ? gather_attributes(self, node->parts, op) : result;
    result = result == HOLDS ? find_result_types(self, ref, op, &types) : result;
    result = result == HOLDS ? add_results(path, op, types) : result;
    return result == HOLDS ? bind_item(self, ref, op) : result;
}

outcome run_edit(executor *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    item *op = bound_to(self, node->parent);
    if (node->form == NODE_CREATE)
        return create(self, ref);
    return !op ? WAITS : node->form == NODE_ERASE ? erase(self->path, op) : replace(self, node, op);
}
