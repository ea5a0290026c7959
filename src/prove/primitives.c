/* The steps by which a rule reads ops and ranges. */
#include "prove/execute.h"

static item *part_of(path *self, item_list list, uint64_t from, uint64_t to, item_kind kind) {
    if (from > to || to > list.count || (!kind_is_range(kind) && to != from + 1))
        return &self->null;
    return kind_is_range(kind)
               ? range_item(self, (item_list){list.items + from, (uint32_t)(to - from)})
               : resolve(list.items[from]);
}

static item *group_of(path *self, item_list list, uint32_t index, group_cut cut, item_kind kind) {
    if (cut.range_at >= cut.group_count || index < cut.range_at)
        return part_of(self, list, index, (uint64_t)index + 1, kind);
    if (list.count + 1 < cut.group_count)
        return &self->null;
    uint64_t end = (uint64_t)index + 1 + list.count - cut.group_count;
    return part_of(self, list, index == cut.range_at ? index : end - 1, end, kind);
}

static item *unknown_part_of(path *self, const item *op) {
    return unknown_item(self, op->reason ? op->reason : "it looks into an op of any name");
}

item *select_results(executor *self, const rule_node *node, item *op) {
    path *path = self->path;
    if (!op->definition)
        return op->form == ITEM_NULL ? op : unknown_part_of(path, op);
    if (node->index == NO_INDEX)
        return part_of(path, op->list, 0, op->list.count, node->kind);
    return group_of(path, op->list, node->index,
                    node->form == NODE_RESULT ? (group_cut){0}
                                              : rule_cut_of_results(self->rule, node),
                    node->kind);
}

static bool is_among(term_id name, id_span names) {
    for (uint32_t i = 0; i < names.count; i++)
        if (names.items[i] == name)
            return true;
    return false;
}

static item *other_attributes(path *self, const item *op, id_span left_out) {
    const op_definition *definition = op->definition;
    const named_item *kept = NULL;
    for (uint32_t i = definition->roles[ROLE_ATTRIBUTE].first; i < definition->part_count; i++) {
        term_id name = definition->parts[i].name;
        if (!is_among(name, left_out))
            kept = with_attribute(self, kept, name, find_attribute(self, op->now.attributes, name));
    }
    return new_item(self, (item){ITEM_DICTIONARY, .now.attributes = kept});
}

static item *read_op(path *self, const rule_node *node, item *op) {
    if (node->primitive == PRIMITIVE_GET_NAME && op->term)
        return term_item(self, attr_string(self->job, op->term));
    if (!op->definition)
        return unknown_part_of(self, op);
    switch (node->primitive) {
    case PRIMITIVE_GET_OPERAND:
        return group_of(self, op->now.operands, node->index, (group_cut){0}, node->kind);
    case PRIMITIVE_GET_OPERAND_GROUP:
        return group_of(self, op->now.operands, node->index, node->cut, node->kind);
    case PRIMITIVE_GET_OPERANDS:
        return range_item(self, op->now.operands);
    case PRIMITIVE_GET_RESULTS:
        return range_item(self, op->list);
    case PRIMITIVE_GET_RESULT_TYPES:
        return type_of_item(self, range_item(self, op->list));
    case PRIMITIVE_GET_ATTRIBUTE:
        return attribute_of(self, op, node->parts->names.items[0]);
    case PRIMITIVE_GET_OTHER_ATTRIBUTES:
        return other_attributes(self, op, node->parts->names);
    default:
        return NULL;
    }
}

/* A negative index counts from the end, and a unit is the end. */
static uint64_t position_in(const path *self, item_list list, const item *index) {
    int64_t value;
    if (attr_kind(self->job->context, index->term) == PDLVM_ATTR_UNIT)
        return list.count;
    return attr_integer_value(self->job->context, index->term, &value)
               ? (uint64_t)value + (value < 0 ? list.count : 0)
               : UINT32_MAX;
}

static item *read_range(path *self, const rule_node *node, item_list operands) {
    item_list list = operands.items[0]->list;
    for (uint32_t i = 1; i < operands.count; i++)
        if (operands.items[i]->form != ITEM_TERM)
            return unknown_item(self, "it computes an index from a constant of the IR");
    uint64_t from = operands.count > 1 ? position_in(self, list, operands.items[1]) : 0;
    switch (node->primitive) {
    case PRIMITIVE_GET_LENGTH:
        return count_item(self, list.count);
    case PRIMITIVE_EXTRACT:
        return part_of(self, list, node->index, (uint64_t)node->index + 1, node->kind);
    case PRIMITIVE_EXTRACT_ONLY:
        return part_of(self, list, 0, list.count, node->kind);
    case PRIMITIVE_EXTRACT_AT:
        return part_of(self, list, from, from + 1, node->kind);
    case PRIMITIVE_SLICE:
        return part_of(self, list, from, position_in(self, list, operands.items[2]), node->kind);
    default:
        return NULL;
    }
}

static item *elements_of(path *self, const item *array) {
    if (array->form != ITEM_TERM || attr_kind(self->job->context, array->term) != PDLVM_ATTR_ARRAY)
        return &self->null;
    return range_of_terms(self, attr_array_elements(self->job->context, array->term));
}

/* NULL if the step is not modelled. */
static item *read_item(executor *self, const rule_node *node, item_list operands) {
    path *path = self->path;
    if (node->primitive == PRIMITIVE_GET_PARAMETER) {
        uint32_t value = map_get(self->parameters, node->parts->names.items[0]);
        return value > 1 ? term_item(path, value - 1)
                         : unknown_item(path, "a parameter has no value");
    }
    item *subject = operands.count ? operands.items[0] : NULL;
    if (!subject || subject->form == ITEM_NULL || node->primitive == PRIMITIVE_MOVE)
        return subject;
    if (subject->form == ITEM_UNKNOWN)
        return unknown_item(path, subject->reason);
    switch (node->primitive) {
    case PRIMITIVE_GET_ATTRIBUTE_TYPE:
    case PRIMITIVE_GET_TYPE:
    case PRIMITIVE_GET_TYPES:
        return type_of_item(path, subject);
    case PRIMITIVE_GET_ELEMENTS:
        return elements_of(path, subject);
    case PRIMITIVE_GET_DEFINING_OP:
        if (!known_producer(subject) &&
            path_guess(path, "it asks which op defines a value") == FAILS)
            return &path->null;
        return producer_of(path, subject);
    default:
        return subject->form == ITEM_OP      ? read_op(path, node, subject)
               : subject->form == ITEM_RANGE ? read_range(path, node, operands)
                                             : NULL;
    }
}

outcome run_primitive(executor *self, node_ref ref, item_list operands) {
    path *path = self->path;
    const rule_node *node = rule_get(self->rule, ref);
    const primitive_info *info = &primitives[node->primitive];
    if (node->primitive == PRIMITIVE_FAIL)
        return FAILS;
    if (info->flags & PRIMITIVE_CHANGES_IR)
        return path_gap(path, "it works on regions, or chooses where new ops go");
    item *found = read_item(self, node, operands);
    if (!found)
        found = unknown_item(path, path_words(path, "'%s' is not modelled", info->word));
    return bind_computed(self, ref, found);
}
