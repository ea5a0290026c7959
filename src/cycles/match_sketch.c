#include "cycles/match_sketch.h"

#include "ir/attribute.h"

typedef struct {
    sketch *sketch;
    const rule *rule;
    cell_id cells[MOST_MATCH_NODES]; /* by node */
    node_ref left;                   /* the block that an exit is leaving, or 0 */
} match_reader;

/* Nothing is known of a node that was left out. If it is an op, that is not to be built. */
static cell_id cell_of(match_reader *self, node_ref ref) {
    if (!self->cells[ref]) {
        item_kind kind = rule_get(self->rule, ref)->kind;
        self->cells[ref] = sketch_add(self->sketch, kind);
        sketch_at(self->sketch, self->cells[ref])->is_absent = kind == PDLVM_KIND_OP;
    }
    return self->cells[ref];
}

/* Only the end of a list can stay open. */
static cell_id list_of(match_reader *self, item_kind kind, id_span nodes) {
    sketch *out = self->sketch;
    cell_id list = sketch_empty_list(out, kind);
    for (uint32_t i = nodes.count; i--;) {
        cell_id item = cell_of(self, nodes.items[i]);
        if (!kind_is_range(sketch_at(out, item)->kind)) {
            list = sketch_prepend(out, item, list);
        } else if (i + 1 == nodes.count) {
            list = item;
        } else {
            sketch_close(out, item, (1 + sketch_choose(out, 3)) % 3);
            for (cell_list range = sketch_list(out, item); range.count;)
                list = sketch_prepend(out, range.items[--range.count], list);
        }
    }
    return list;
}

static cell_id add_variable(match_reader *self, const rule_node *node) {
    sketch *out = self->sketch;
    if (node->constant && node->kind == PDLVM_KIND_TYPES) {
        cell_id list = sketch_empty_list(out, node->kind);
        for (id_span types = type_tuple_elements(out->job->context, node->constant); types.count;)
            list = sketch_prepend(
                out, sketch_add_term(out, PDLVM_KIND_TYPE, types.items[--types.count]), list);
        return list;
    }
    cell_id added = node->constant ? sketch_add_term(out, node->kind, node->constant)
                                   : sketch_add(out, node->kind);
    if (node->parent)
        sketch_unify(out, sketch_type_of(out, added), cell_of(self, node->parent));
    return added;
}

static cell_id add_op(match_reader *self, const rule_node *node) {
    sketch *out = self->sketch;
    const rule_parts *parts = node->parts;
    id_span operands = node->operands;
    bool is_swapped = node->is_commutative && operands.count == 2 && sketch_choose(out, 2);
    cell_id op = sketch_add(out, PDLVM_KIND_OP);
    cell *added = sketch_at(out, op);
    added->names = parts->names;
    added->operands = list_of(self, PDLVM_KIND_VALUES,
                              is_swapped ? WORDS(operands.items[1], operands.items[0]) : operands);
    sketch_at(out, added->results)->type = list_of(self, PDLVM_KIND_TYPES, parts->types);
    for (uint32_t i = 0; i < parts->attribute_names.count; i++) {
        cell_id value = cell_of(self, parts->attribute_values.items[i]);
        sketch_unify(out, sketch_attribute(out, op, parts->attribute_names.items[i]), value);
    }
    return op;
}

/* A group is taken to be one value, and to follow groups of one. */
static cell_id as_group(match_reader *self, const rule_node *node, cell_id value) {
    return kind_is_range(node->kind)
               ? sketch_prepend(self->sketch, value, sketch_empty_list(self->sketch, node->kind))
               : value;
}

static cell_id add_results(match_reader *self, const rule_node *node) {
    cell_id op = cell_of(self, node->parent);
    if (node->index == NO_INDEX && kind_is_range(node->kind))
        return sketch_at(self->sketch, op)->results;
    return as_group(self, node,
                    sketch_result(self->sketch, op, node->index == NO_INDEX ? 0 : node->index));
}

static cell_id defining_op(sketch *out, cell_id value) {
    if (kind_is_range(sketch_at(out, value)->kind))
        value = sketch_item(out, value, 0);
    if (!sketch_at(out, value)->owner)
        sketch_unify(out, value, sketch_result(out, sketch_add(out, PDLVM_KIND_OP), 0));
    return sketch_at(out, value)->owner;
}

/* Gives false unless the node is known to be a small number. */
static bool read_index(match_reader *self, node_ref ref, uint32_t *index) {
    const cell *number = sketch_at(self->sketch, self->cells[ref]);
    int64_t value = -1;
    bool is_known =
        number->is_fixed && attr_integer_value(self->sketch->job->context, number->term, &value);
    *index = (uint32_t)value;
    return is_known && value >= 0 && value < MOST_LIST_ITEMS;
}

static cell_id terminator_of(sketch *out, cell_id region) {
    cell_id op = sketch_add(out, PDLVM_KIND_OP);
    sketch_at(out, op)->owner = region;
    sketch_unify(out, op, sketch_at(out, region)->terminator);
    return sketch_at(out, region)->terminator = op;
}

/* Gives 0 if nothing is known of what it gives. */
static cell_id add_primitive(match_reader *self, const rule_node *node) {
    sketch *out = self->sketch;
    cell_id subject = node->operands.count ? cell_of(self, node->operands.items[0]) : 0;
    const cell *found = sketch_at(out, subject);
    uint32_t index = node->index;
    switch (node->primitive) {
    case PRIMITIVE_MOVE:
        return subject;
    case PRIMITIVE_GET_OPERAND:
    case PRIMITIVE_GET_OPERAND_GROUP:
        return as_group(self, node, sketch_item(out, found->operands, index));
    case PRIMITIVE_GET_OPERANDS:
        return found->operands;
    case PRIMITIVE_GET_RESULTS:
    case PRIMITIVE_GET_ARGUMENTS:
        return found->results;
    case PRIMITIVE_GET_RESULT_TYPES:
        return sketch_type_of(out, found->results);
    case PRIMITIVE_GET_DEFINING_OP:
        return defining_op(out, subject);
    case PRIMITIVE_GET_ATTRIBUTE:
        return node->may_be_null && sketch_choose(out, 2)
                   ? 0
                   : sketch_attribute(out, subject, node->parts->names.items[0]);
    case PRIMITIVE_GET_ATTRIBUTE_TYPE:
    case PRIMITIVE_GET_TYPE:
    case PRIMITIVE_GET_TYPES:
        return sketch_type_of(out, subject);
    case PRIMITIVE_GET_REGION:
        return sketch_item(out, found->regions, index);
    case PRIMITIVE_GET_TERMINATOR:
        return terminator_of(out, subject);
    case PRIMITIVE_EXTRACT_ONLY:
        sketch_close(out, subject, 1);
        return sketch_item(out, subject, 0);
    case PRIMITIVE_EXTRACT_AT:
        return read_index(self, node->operands.items[1], &index) ? sketch_item(out, subject, index)
                                                                 : 0;
    case PRIMITIVE_EXTRACT:
        return sketch_item(out, subject, index);
    default:
        return 0;
    }
}

static bool is_primitive(const rule_node *node, primitive_id primitive) {
    return node->form == NODE_PRIMITIVE && node->primitive == primitive;
}

static cell_id add_element(match_reader *self, node_ref ref) {
    sketch *out = self->sketch;
    node_ref range = rule_get(self->rule, ref)->parent;
    const rule_node *source = rule_get(self->rule, range);
    uint32_t index = sketch_choose(out, 2);
    if (is_primitive(source, PRIMITIVE_GET_USERS)) {
        cell_id used = cell_of(self, source->operands.items[0]);
        cell_id user = sketch_add(out, PDLVM_KIND_OP);
        item_kind kind = sketch_at(out, used)->kind;
        sketch_unify(out, sketch_item(out, sketch_at(out, user)->operands, index),
                     kind == PDLVM_KIND_OP ? sketch_result(out, used, 0)
                     : kind_is_range(kind) ? sketch_item(out, used, 0)
                                           : used);
        return user;
    }
    term_id type = type_integer(out->job, 64, PDLVM_SIGNLESS);
    self->cells[ref + 1] =
        sketch_add_term(out, PDLVM_KIND_ATTR, type ? attr_integer(out->job, type, index) : 0);
    return sketch_item(out, cell_of(self, range), index);
}

static void add_equation(match_reader *self, const rule_node *node) {
    const node_ref *sides = node->operands.items;
    for (uint32_t side = 0, length; side < 2; side++) {
        const rule_node *measure = rule_get(self->rule, sides[side]);
        if (is_primitive(measure, PRIMITIVE_GET_LENGTH) && read_index(self, sides[!side], &length))
            sketch_close(self->sketch, cell_of(self, measure->operands.items[0]), length);
    }
    cell_id one = cell_of(self, sides[0]);
    sketch_unify(self->sketch, one, cell_of(self, sides[1]));
}

/* Gives the attribute that a built-in reads from the IR, or 0 if the call is no such thing. */
static cell_id attribute_read_by(match_reader *self, const rule_node *call) {
    sketch *out = self->sketch;
    pdlvm_context *context = out->job->context;
    const char *callee = name_text(context, call->name);
    if (call->is_negated || !call->operands.count)
        return 0;
    cell_id subject = cell_of(self, call->operands.items[0]);
    if (strcmp(callee, "constant_value") == 0) {
        cell_id op = defining_op(out, subject);
        if (!sketch_at(out, op)->term && !sketch_at(out, op)->names.count)
            sketch_at(out, op)->term = op_name_of(out->job, "arith.constant");
        return sketch_attribute(out, op, context->names.value);
    }
    bool reads = strcmp(callee, "get_attr") == 0 || strcmp(callee, "has_attr") == 0 ||
                 strcmp(callee, "get_attr_or") == 0;
    term_id name =
        attr_string_name(context, rule_get(self->rule, id_span_at(call->operands, 1))->constant);
    return reads && name && sketch_at(out, subject)->kind == PDLVM_KIND_OP
               ? sketch_attribute(out, subject, name)
               : 0;
}

static void add_call(match_reader *self, node_ref ref) {
    sketch *out = self->sketch;
    const rule_node *node = rule_get(self->rule, ref);
    cell_id read = attribute_read_by(self, node);
    if (read && node->index)
        self->cells[ref + 1] = read;
    if (read)
        return;
    cell_id lists[] = {sketch_empty_list(out, PDLVM_KIND_ATTRS),
                       sketch_empty_list(out, PDLVM_KIND_ATTRS)};
    for (uint32_t i = node->operands.count; i--;)
        lists[0] = sketch_prepend(out, cell_of(self, node->operands.items[i]), lists[0]);
    for (uint32_t i = node->index; i--;)
        lists[1] = sketch_prepend(out, cell_of(self, ref + 1 + i), lists[1]);
    cell_id call = sketch_add(out, CELL_CALL);
    if (call)
        *sketch_at(out, call) =
            (cell){CELL_CALL, .is_negated = node->is_negated, .term = node->name,
                   .operands = lists[0], .results = lists[1]};
}

static void add_nodes(match_reader *self, node_ref first, node_ref end, uint32_t chosen_case);

/* A block that is no `or` may also take none of its cases. */
static void add_block(match_reader *self, node_ref ref) {
    const rule_node *block = rule_get(self->rule, ref);
    uint32_t count = !block->is_either;
    for (node_ref each = ref + 1; each < block->end; each = rule_skip(self->rule, each))
        count += rule_get(self->rule, each)->form == NODE_CASE;
    add_nodes(self, ref + 1, block->end, sketch_choose(self->sketch, count));
    self->left = self->left == ref ? 0 : self->left;
}

static void add_exit(match_reader *self, const rule_node *node) {
    for (uint32_t i = 0; i < node->operands.count; i++)
        self->cells[node->target + 1 + i] = cell_of(self, node->operands.items[i]);
    self->left = node->target;
}

static cell_id add_node(match_reader *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    switch (node->form) {
    case NODE_VARIABLE:
        return add_variable(self, node);
    case NODE_OPERATION:
        return add_op(self, node);
    case NODE_RESULT:
    case NODE_RESULTS:
        return add_results(self, node);
    case NODE_RANGE:
        return list_of(self, node->kind, node->operands);
    case NODE_PRIMITIVE:
        return add_primitive(self, node);
    case NODE_EACH:
        return add_element(self, ref);
    case NODE_SAME:
        add_equation(self, node);
        break;
    case NODE_CALL:
        add_call(self, ref);
        break;
    case NODE_BLOCK:
        add_block(self, ref);
        break;
    case NODE_EXIT:
        add_exit(self, node);
        break;
    case NODE_CASE:
    case NODE_MATCH:
        add_nodes(self, ref + 1, node->is_negated ? ref : node->end, 0);
        break;
    default:
        break;
    }
    return self->cells[ref];
}

static void add_nodes(match_reader *self, node_ref first, node_ref end, uint32_t chosen_case) {
    uint32_t cases = 0;
    for (node_ref ref = first; ref < end && !self->left && !self->sketch->is_void;
         ref = rule_skip(self->rule, ref))
        if (rule_get(self->rule, ref)->form != NODE_CASE || cases++ == chosen_case)
            self->cells[ref] = add_node(self, ref);
}

/* An op that is replaced with some values has that many results. */
static void count_replaced_results(match_reader *self) {
    const rule *rule = self->rule;
    for (node_ref ref = rule->first_rewrite; ref < rule->node_count; ref = rule_skip(rule, ref)) {
        const rule_node *node = rule_get(rule, ref);
        if (node->form != NODE_REPLACE || node->parent >= rule->first_rewrite)
            continue;
        bool is_counted = true;
        for (uint32_t i = 0; i < node->operands.count; i++)
            is_counted &= rule_get(rule, node->operands.items[i])->kind == PDLVM_KIND_VALUE;
        if (is_counted)
            sketch_close(self->sketch,
                         sketch_at(self->sketch, cell_of(self, node->parent))->results,
                         node->operands.count);
    }
}

cell_id sketch_add_match(sketch *self, const rule *rule, node_ref wanted) {
    self->is_void |= rule->first_rewrite > MOST_MATCH_NODES;
    if (self->is_void)
        return 0;
    match_reader reader = {self, rule, .left = 0};
    add_nodes(&reader, 1, rule->first_rewrite, 0);
    sketch_propagate(self);
    count_replaced_results(&reader);
    return reader.cells[wanted];
}
