#include "rules/pdl.h"

#include "ir/foreign.h"

/* The functions here leave a failure in the job, which is checked after each statement. */

enum { IN_MATCH = 1, IN_REWRITE = 2, ANYWHERE = IN_MATCH | IN_REWRITE };

typedef struct {
    const char *name;
    unsigned places;
    kind_set result;
    void (*read)(pdl_reader *reader, const ir_node *op, rule_node *node);
} statement;

static inline node_ref reference(pdl_reader *reader, const ir_node *op, ir_id value,
                                 kind_set kinds) {
    const rule_file *file = reader->file;
    if (!expect_kind(file, op, value, kinds))
        return 0;
    if (!file->translations[value])
        return RULE_ERROR(file, op, "'%s' uses a value that no pdl op defines",
                          ir_op_name(file->ir, op));
    return file->translations[value];
}

static node_ref read_single(pdl_reader *reader, const ir_node *op, uint32_t group, kind_set kinds) {
    id_span values = op_operand_group(reader->file->ir, op, group);
    return values.count ? reference(reader, op, values.items[0], kinds) : 0;
}

/* `first` goes ahead of the group, unless it is 0. */
static id_span read_list_after(pdl_reader *reader, const ir_node *op, node_ref first,
                               uint32_t group, kind_set kinds) {
    id_span values = op_operand_group(reader->file->ir, op, group);
    node_ref *list = pool_alloc(reader->file->job, &reader->builder->set->storage,
                                (values.count + (size_t)1) * sizeof *list);
    if (!list)
        return (id_span){0};
    uint32_t count = first != 0;
    list[0] = first;
    for (uint32_t i = 0; i < values.count; i++)
        list[count++] = reference(reader, op, values.items[i], kinds);
    return (id_span){list, count};
}

static id_span read_list(pdl_reader *reader, const ir_node *op, uint32_t group, kind_set kinds) {
    return read_list_after(reader, op, 0, group, kinds);
}

static void read_operand(pdl_reader *reader, const ir_node *op, rule_node *node) {
    node->parent = read_single(reader, op, 0, kind_is_range(node->kind) ? KINDS_TYPES : KINDS_TYPE);
}

static void read_type(pdl_reader *reader, const ir_node *op, rule_node *node) {
    const char *name = kind_is_range(node->kind) ? "constantTypes" : "constantType";
    node->constant =
        constant_from(reader->file, op, property_of(reader->file, op, name), node->kind);
}

static void read_attribute(pdl_reader *reader, const ir_node *op, rule_node *node) {
    node->parent = read_single(reader, op, 0, KINDS_TYPE);
    node->constant = property_of(reader->file, op, "value");
    if (node->parent && node->constant)
        (void)RULE_ERROR(reader->file, op, "an attribute may have a type or a value, but not both");
}

/* The IR knows only where an op starts, so the name is looked for in quotes on that line. */
static origin origin_of_name(const rule_file *file, const rule_node *node, term_id name) {
    const char *text = file->ir->source.text;
    pdlvm_string wanted = name_string(file->ir->context, name);
    for (size_t at = node->range.start; at + wanted.size + 1 < node->range.end; at++)
        if (text[at] == '"' && text[at + 1 + wanted.size] == '"' &&
            memcmp(text + at + 1, wanted.data, wanted.size) == 0)
            return (origin){file->number, (uint32_t)at};
    return node->origin;
}

static void note_names(pdl_reader *reader, const rule_node *node, const rule_parts *parts) {
    for (uint32_t i = 0; parts->names.count && i <= parts->attribute_names.count; i++) {
        term_id attribute = i ? parts->attribute_names.items[i - 1] : 0;
        origin at = origin_of_name(reader->file, node, i ? attribute : parts->names.items[0]);
        rule_set_add_name_use(reader->file->job, reader->builder->set,
                              (name_use){parts->names, attribute, at});
    }
}

static void read_operation(pdl_reader *reader, const ir_node *op, rule_node *node) {
    term_id name = host_meet_op(reader->file->job, name_property(reader->file, op, "opName"));
    node->form = reader->builder->rule.first_rewrite ? NODE_CREATE : NODE_OPERATION;
    node->operands = read_list(reader, op, 0, KINDS_VALUE | KINDS_VALUES);
    rule_parts parts = {.names = rule_keep_list(reader->builder, (id_span){&name, name != 0})};
    parts.attribute_values = read_list(reader, op, 1, KINDS_ATTR);
    parts.types = read_list(reader, op, 2, KINDS_TYPE | KINDS_TYPES);
    reader->names.count = 0;
    if (read_attribute_names(reader->file, op, "attributeValueNames", parts.attribute_values.count,
                             &reader->names))
        parts.attribute_names = rule_keep_list(reader->builder, VEC_SPAN(&reader->names));
    node->parts = rule_keep_parts(reader->builder, parts);
    if (reader->builder->set->keeps_name_uses)
        note_names(reader, node, &parts);
}

static void read_result(pdl_reader *reader, const ir_node *op, rule_node *node) {
    node->form = NODE_RESULT;
    node->parent = read_single(reader, op, 0, KINDS_OP);
    node->index = number_property(reader->file, op, "index", NO_INDEX - 1, NO_INDEX);
}

static void read_results(pdl_reader *reader, const ir_node *op, rule_node *node) {
    read_result(reader, op, node);
    node->form = NODE_RESULTS;
    if (node->index == NO_INDEX && !kind_is_range(node->kind))
        (void)RULE_ERROR(reader->file, op,
                         "without an index, 'pdl.results' gives a range of values");
}

static void read_call(pdl_reader *reader, const ir_node *op, rule_node *node) {
    node->form = NODE_CALL;
    node->name = name_property(reader->file, op, "name");
    node->operands = read_list(reader, op, 0, KINDS_ANY);
    node->is_negated = flag_property(reader->file, op, "isNegated");
    node->index = op->result_count;
}

static void read_range(pdl_reader *reader, const ir_node *op, rule_node *node) {
    node->form = NODE_RANGE;
    node->operands = read_list(reader, op, 0, 1U << node->kind | 1U << kind_element(node->kind));
}

static void read_erase(pdl_reader *reader, const ir_node *op, rule_node *node) {
    node->form = NODE_ERASE;
    node->parent = read_single(reader, op, 0, KINDS_OP);
}

static void read_replace(pdl_reader *reader, const ir_node *op, rule_node *node) {
    node->form = NODE_REPLACE;
    node->parent = read_single(reader, op, 0, KINDS_OP);
    node_ref with_op = read_single(reader, op, 1, KINDS_OP);
    node->operands = read_list_after(reader, op, with_op, 2, KINDS_VALUE | KINDS_VALUES);
    if (with_op && node->operands.count > 1)
        (void)RULE_ERROR(reader->file, op, "replace with an op or with values, but not with both");
}

static const statement statements[] = {
    {"pdl.operand", IN_MATCH, KINDS_VALUE, read_operand},
    {"pdl.operands", IN_MATCH, KINDS_VALUES, read_operand},
    {"pdl.type", ANYWHERE, KINDS_TYPE, read_type},
    {"pdl.types", ANYWHERE, KINDS_TYPES, read_type},
    {"pdl.attribute", ANYWHERE, KINDS_ATTR, read_attribute},
    {"pdl.operation", ANYWHERE, KINDS_OP, read_operation},
    {"pdl.result", ANYWHERE, KINDS_VALUE, read_result},
    {"pdl.results", ANYWHERE, KINDS_VALUE | KINDS_VALUES, read_results},
    {"pdl.apply_native_constraint", IN_MATCH, 0, read_call},
    {"pdl.apply_native_rewrite", IN_REWRITE, 0, read_call},
    {"pdl.range", IN_REWRITE, KINDS_RANGE, read_range},
    {"pdl.erase", IN_REWRITE, 0, read_erase},
    {"pdl.replace", IN_REWRITE, 0, read_replace},
};

static bool index_statements(job *job, pdl_reader *reader) {
    for (uint32_t i = 0; i < COUNT_OF(statements); i++) {
        term_id name = name_of(job, statements[i].name);
        if (!name || !map_put(job, &reader->statements, name, i + 1))
            return false;
    }
    return true;
}

static bool add_node(pdl_reader *reader, const rule_node *node, ir_id value) {
    node_ref added = rule_add_node(reader->builder, *node);
    if (value)
        reader->file->translations[value] = added;
    return added != 0;
}

static bool read_statement(pdl_reader *reader, const ir_node *op, unsigned place) {
    const rule_file *file = reader->file;
    uint32_t row = map_get(&reader->statements, op->name);
    if (!row || !(statements[row - 1].places & place))
        return RULE_ERROR(file, op, "'%s' cannot stand in the %s part of a pattern",
                          ir_op_name(file->ir, op), place == IN_MATCH ? "match" : "rewrite");
    const statement *form = &statements[row - 1];
    rule_node node = {.origin = origin_of(file, op), .range = range_of(file, op)};
    if (form->result)
        node.kind = expect_kind(file, op, op->id, form->result);
    form->read(reader, op, &node);
    if (!add_node(reader, &node, form->result ? op->id : 0))
        return false;
    id_span results = ir_results(file->ir, op);
    for (uint32_t i = 0; node.form == NODE_CALL && i < results.count; i++) {
        rule_node result = {NODE_OUTPUT, expect_kind(file, op, results.items[i], KINDS_ANY),
                            .origin = node.origin, .range = node.range};
        if (!add_node(reader, &result, results.items[i]))
            return false;
    }
    return true;
}

/* The one block of the op's region, or the null node if it has none. */
static const ir_node *body_of(const rule_file *file, const ir_node *op) {
    const ir_node *region = ir_get(file->ir, id_span_at(ir_regions(file->ir, op), 0));
    const ir_node *block = ir_get(file->ir, region->first_child);
    if (block->next || block->argument_count)
        (void)RULE_ERROR(file, op, "the body of '%s' must be one block without arguments",
                         ir_op_name(file->ir, op));
    return block;
}

static bool read_statements(pdl_reader *reader, const ir_node *block, ir_id end, unsigned place) {
    const pdlvm_ir *ir = reader->file->ir;
    for (ir_id id = block->first_child; id != end; id = ir_get(ir, id)->next)
        if (!read_statement(reader, ir_get(ir, id), place))
            return false;
    return job_ok(reader->file->job);
}

static bool read_rewrite(pdl_reader *reader, const ir_node *op) {
    const rule_file *file = reader->file;
    rule *rule = &reader->builder->rule;
    rule->first_rewrite = rule->node_count;
    rule->root = read_single(reader, op, 0, KINDS_OP);
    const ir_node *body = body_of(file, op);
    rule->range.end =
        range_of(file, body->last_child ? ir_get(file->ir, body->last_child) : op).end;
    term_id external = name_property(file, op, "name");
    if (!external == !body->id || (!external && op_operand_group(file->ir, op, 1).count))
        return RULE_ERROR(file, op, "'pdl.rewrite' needs either a body or the name of a native");
    if (!external)
        return read_statements(reader, body, 0, IN_REWRITE);
    rule_node call = {NODE_CALL, .origin = origin_of(file, op), .range = range_of(file, op),
                      .name = external,
                      .operands = read_list_after(reader, op, rule->root, 1, KINDS_ANY)};
    return add_node(reader, &call, 0);
}

bool pdl_read_pattern(pdl_reader *reader, const ir_node *pattern) {
    const rule_file *file = reader->file;
    rule_begin(reader->builder, RULE_PATTERN, name_property(file, pattern, "sym_name"),
               origin_of(file, pattern), range_of(file, pattern));
    reader->builder->rule.benefit =
        number_property(file, pattern, "benefit", RULE_BENEFIT_LIMIT, 0);
    const ir_node *body = body_of(file, pattern);
    const ir_node *rewrite = ir_get(file->ir, body->last_child);
    if (strcmp(ir_op_name(file->ir, rewrite), "pdl.rewrite") != 0)
        return RULE_ERROR(file, pattern, "a pattern must end with 'pdl.rewrite'");
    return (reader->statements.count || index_statements(file->job, reader)) &&
           read_statements(reader, body, rewrite->id, IN_MATCH) && read_rewrite(reader, rewrite) &&
           rule_finish(reader->builder);
}

void pdl_reader_free(pdl_reader *reader) {
    map_free(reader->builder->job, &reader->statements);
    VEC_FREE(reader->builder->job, &reader->names);
}
