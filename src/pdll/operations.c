/* `op<name>(operands) {attributes} -> (types) successors(blocks) regions(regions) loc(sources)`. */
#include "pdll/survey.h"

#include "ir/foreign.h"

/* A word, which may have dots, or a string. */
static term_id parse_name(parser *self, const char *what) {
    origin at = origin_here(self);
    term_id name = expect_name(self, what);
    if (name && !name_string(self->job->context, name).size)
        return PDLL_ERROR(self, at, "%s cannot be empty", what);
    return name;
}

static term_id parse_op_name(parser *self) {
    SURVEY(self, complete_op(self));
    if (peek_string(self))
        return parse_name(self, "the name of an op");
    slice name = scan_peek_word(self->in);
    const char *dot = memchr(name.data, '.', name.size);
    if (!dot || name.data[name.size - 1] == '.')
        return SCAN_EXPECTED(self->in, "the name of an op, as `dialect.op`");
    scan_take_word(self->in);
    return name_intern(self->job, name.data, name.size);
}

bool parse_op_names(parser *self, id_span *names) {
    uint32_t mark = self->ids.count;
    origin list = origin_here(self);
    do {
        origin at = origin_here(self);
        term_id name = host_meet_op(self->job, parse_op_name(self));
        bool is_alone = self->ids.count == mark && *self->in->at != '|'; /* as most are */
        if (!is_alone && is_listed_again(self, list, name))
            return PDLL_ERROR(self, at, "'%s' is listed twice", NAME_TEXT(self, name));
        if (!name || !VEC_PUSH(self->job, &self->ids, name))
            return false;
        note_name_use(self, WORDS(name), 0, at);
        SURVEY(self, survey_op(self, name, at));
    } while (scan_take(self->in, '|'));
    names->count = self->ids.count - mark;
    names->items = pool_copy(self->job, &self->storage, self->ids.items + mark,
                             names->count * sizeof(term_id));
    self->ids.count = mark;
    return names->items != NULL;
}

static bool parse_name_part(parser *self, operation *op, origin at) {
    bool is_rewrite = self->here.is_rewrite;
    if (is_rewrite && scan_take(self->in, '(')) {
        op->computed_name = convert(self, parse_expression(self), TYPE_OF_KIND(PDLVM_KIND_ATTR));
        return op->computed_name && scan_expect(self->in, ')') && scan_expect(self->in, '>');
    }
    if ((is_rewrite || *self->in->at != '>') && !parse_op_names(self, &op->names))
        return false;
    if (is_rewrite && op->names.count > 1)
        return PDLL_ERROR(self, at, "an op that is created has one name");
    return scan_expect(self->in, '>');
}

/* A list that can never fit the op's definition is refused, once definitions were asked for. */
static bool verify_count(parser *self, const operation *op, part_role role, expr_list list,
                         origin at) {
    const op_definition *definition =
        op->names.count == 1 ? definition_of(self->job->context, op->names.items[0]) : NULL;
    if (!definition || !self->has_op_definitions || !list.count)
        return true;
    part_range groups = definition->roles[role];
    uint32_t singles = 0, count = list.count;
    for (uint32_t i = 0; i < list.count; i++) {
        bool is_pair = list.items[i]->form == EXPR_COMMUTATIVE;
        singles +=
            is_pair ? 2 : kind_in(list.items[i]->type.kind, KINDS_VALUE | KINDS_TYPE | KINDS_BLOCK);
        count += is_pair;
    }
    if ((groups.flexible_count || singles <= groups.count) &&
        (singles < count || singles >= groups.count - groups.flexible_count))
        return true;
    return PDLL_ERROR(self, at, "'%s' has %u %s group%s by its definition, but is given %u",
                      NAME_TEXT(self, definition->name), groups.count, role_noun(role),
                      PLURAL(groups.count), count);
}

/* At its parenthesis. */
static expr *parse_commutative(parser *self, origin at) {
    expr *pair = new_expr(self, EXPR_COMMUTATIVE, at, TYPE_OF_KIND(PDLVM_KIND_VALUES));
    if (!pair || !scan_expect(self->in, '(') || !parse_expression_list(self, ')', &pair->list))
        return NULL;
    if (self->here.is_rewrite || pair->list.count != 2)
        return REJECT(self, at, "`commutative` takes two operands of an op that is matched");
    for (uint32_t i = 0; i < pair->list.count; i++)
        pair->list.items[i] = convert(self, pair->list.items[i], TYPE_OF_KIND(PDLVM_KIND_VALUE));
    return job_ok(self->job) ? written_since(self, at, pair) : NULL;
}

/* Items are converted when they are expanded, as an op among operands depends on its place. */
static expr *parse_item(parser *self, part_role role) {
    origin at = origin_here(self);
    if (role == ROLE_OPERAND && take_contextual(self, "commutative", '('))
        return parse_commutative(self, at);
    static const item_kind kinds[] = {[ROLE_OPERAND] = PDLVM_KIND_VALUES,
                                      [ROLE_RESULT] = PDLVM_KIND_TYPES,
                                      [ROLE_REGION] = PDLVM_KIND_REGION,
                                      [ROLE_SUCCESSOR] = PDLVM_KIND_BLOCKS};
    pdll_type type = TYPE_OF_KIND(kinds[role]);
    expr *item = ungroup(self, parse_expression(self));
    return item && (type_converts(self->job->context, item->type, type) ||
                    convert(self, item, type))
               ? item
               : NULL;
}

static bool parse_items(parser *self, const operation *op, part_role role, expr_list *list) {
    origin at = origin_here(self);
    uint32_t mark = self->stack.count;
    if (!scan_expect(self->in, '('))
        return false;
    if (*self->in->at != ')') {
        do {
            if (!push_item(self, parse_item(self, role)))
                return false;
        } while (scan_take(self->in, ','));
    }
    *list = take_exprs(self, mark);
    return scan_expect(self->in, ')') && job_ok(self->job) &&
           (role == ROLE_REGION || verify_count(self, op, role, *list, at));
}

static bool parse_operands(parser *self, operation *op) {
    op->has_operands = true;
    if (!parse_items(self, op, ROLE_OPERAND, &op->operands))
        return false;
    op->is_commutative = op->operands.count == 1 && op->operands.items[0]->form == EXPR_COMMUTATIVE;
    if (op->is_commutative)
        op->operands = op->operands.items[0]->list;
    return true;
}

static expr *parse_attribute_value(parser *self, const operation *op, term_id name) {
    SURVEY(self, hint_case_of(self, op->names, name));
    expr *value = convert(self, parse_expression(self), TYPE_OF_KIND(PDLVM_KIND_ATTR));
    if (value && value->form == EXPR_DEFINITION) {
        value->variable->holder = id_span_at(op->names, 0);
        value->variable->attribute = name;
    }
    return value;
}

static attribute_entry *parse_attribute(parser *self, const operation *op, origin list) {
    origin at = origin_here(self);
    attribute_entry *entry = allocate(self, sizeof *entry);
    if (!entry)
        return NULL;
    if (scan_take_text(self->in, "...")) {
        entry->mode = ATTRIBUTE_REST;
    } else {
        if (slice_is(peek_word(self), "not") && !strspn(peek_past_word(self), "=,}?.") &&
            take_word(self, "not"))
            entry->mode = ATTRIBUTE_ABSENT;
        origin named_at = origin_here(self);
        SURVEY(self, complete_attribute(self, op->names, list));
        if (!(entry->name = parse_name(self, "the name of an attribute")))
            return NULL;
        note_name_use(self, op->names, entry->name, named_at);
        SURVEY(self, survey_attribute(self, op->names, entry->name, named_at));
        if (entry->mode != ATTRIBUTE_ABSENT && scan_take(self->in, '?'))
            entry->mode = ATTRIBUTE_OPTIONAL;
    }
    if (self->here.is_rewrite && entry->mode == ATTRIBUTE_ABSENT)
        return REJECT(self, at, "an op that is created lacks whatever attribute it is not given");
    if (is_listed_again(self, list, entry->name))
        return REJECT(self, at, "attribute '%s' is given twice", NAME_TEXT(self, entry->name));
    if (entry->mode == ATTRIBUTE_OPTIONAL && !take_equals(self))
        return REJECT_TOKEN(self, "'='");
    if (entry->mode == ATTRIBUTE_ABSENT)
        return entry;
    entry->value = entry->mode != ATTRIBUTE_PRESENT || take_equals(self)
                       ? parse_attribute_value(self, op, entry->name)
                       : new_constant(self, PDLVM_KIND_ATTR, attr_unit(self->job), at);
    return entry->value ? entry : NULL;
}

static bool parse_attributes(parser *self, operation *op) {
    uint32_t mark = self->stack.count;
    origin list = origin_here(self);
    if (*self->in->at != '}') {
        do {
            if (!push_item(self, parse_attribute(self, op, list)))
                return false;
        } while (scan_take(self->in, ','));
    }
    op->attribute_count = self->stack.count - mark;
    attribute_entry *entries = allocate(self, op->attribute_count * sizeof *entries);
    for (uint32_t i = 0; entries && i < op->attribute_count; i++)
        entries[i] = *(attribute_entry *)self->stack.items[mark + i];
    op->attributes = entries;
    self->stack.count = mark;
    return entries && scan_expect(self->in, '}');
}

static bool parse_locations(parser *self, operation *op, origin at) {
    enum { LOCATED = KINDS_OP | KINDS_OPS | KINDS_VALUE | KINDS_VALUES | KINDS_ATTR };
    if (!self->here.is_rewrite)
        return PDLL_ERROR(self, at,
                          "`loc` is for an op that is created; a match has `location_of`");
    if (!scan_expect(self->in, '(') || !parse_expression_list(self, ')', &op->locations))
        return false;
    for (uint32_t i = 0; i < op->locations.count; i++) {
        expr **item = &op->locations.items[i];
        item_kind kind = choose_kind(self->job->context, (*item)->type, LOCATED);
        if (!kind)
            return PDLL_ERROR(self, (*item)->origin,
                              "`loc` takes ops, values and locations, but this is `%s`",
                              TYPE_TEXT(self, (*item)->type));
        *item = convert(self, *item, TYPE_OF_KIND(kind));
    }
    return job_ok(self->job) && (op->locations.count ||
                                 PDLL_ERROR(self, at, "`loc` needs an op, a value or a location"));
}

/* These may come in any order. */
static bool parse_clauses(parser *self, operation *op) {
    for (bool ok = true; ok;) {
        origin at = origin_here(self);
        if (!op->has_regions && (op->has_regions = take_word(self, "regions")))
            ok = parse_items(self, op, ROLE_REGION, &op->regions);
        else if (!op->has_successors && (op->has_successors = take_word(self, "successors")))
            ok = parse_items(self, op, ROLE_SUCCESSOR, &op->successors);
        else if (!op->locations.count && take_word(self, "loc"))
            ok = parse_locations(self, op, at);
        else
            return true;
    }
    return false;
}

expr *parse_operation(parser *self) {
    origin at = origin_here(self);
    operation *op = allocate(self, sizeof *op);
    self->rewrite_steps += self->here.is_rewrite;
    take_word(self, "op");
    scan_take(self->in, '<');
    if (!op || !parse_name_part(self, op, at) ||
        (*self->in->at == '(' && !parse_operands(self, op)) ||
        (scan_take(self->in, '{') && !parse_attributes(self, op)))
        return NULL;
    op->has_types = scan_take_text(self->in, "->");
    if (op->has_types && !parse_items(self, op, ROLE_RESULT, &op->types))
        return NULL;
    if (!parse_clauses(self, op))
        return NULL;
    expr *made = new_expr(
        self, EXPR_OPERATION, at,
        (pdll_type){PDLVM_KIND_OP, .op_name = op->names.count == 1 ? op->names.items[0] : 0});
    if (made)
        made->operation = op;
    return made;
}
