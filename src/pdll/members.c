/* What follows `.` or `[`: the parts of tuples, ops, regions, blocks and ranges. */
#include "pdll/survey.h"

static expr *part_of(parser *self, expr_form form, expr *subject, uint32_t number, pdll_type type,
                     origin at) {
    expr *part = new_expr(self, form, at, type);
    if (part) {
        part->subject = subject;
        part->number = number;
    }
    return part;
}

expr *new_field(parser *self, expr *tuple, uint32_t number, origin at) {
    return part_of(self, EXPR_FIELD, tuple, number, tuple->type.fields[number].type, at);
}

/* Where no segment sizes say otherwise, one flexible group takes what the single ones leave. */
static group_cut cut_of(const op_definition *definition, part_role role) {
    part_range range = definition->roles[role];
    group_cut cut = {0, range.flexible_count == 1 ? range.count : 0};
    while (cut.range_at < range.count &&
           definition->parts[range.first + cut.range_at].arity == ARITY_ONE)
        cut.range_at++;
    return cut;
}

/* An element of the range; or, with an end, a slice. */
static expr *new_selection(parser *self, expr *range, expr *start, expr *end, origin at) {
    expr *made =
        job_ok(self->job)
            ? new_primitive(self, end ? PRIMITIVE_SLICE : PRIMITIVE_EXTRACT_AT,
                            end ? range->type.kind : kind_element(range->type.kind), at, range)
            : NULL;
    if (!made)
        return NULL;
    made->complaint = end ? "the slice is out of range" : "the index is out of range";
    made->list.items[made->list.count++] = start;
    if (end)
        made->list.items[made->list.count++] = end;
    return made;
}

static expr *operand_group(parser *self, expr *op, const op_part *part, uint32_t number,
                           group_cut cut, origin at) {
    bool is_fixed = number < cut.range_at;
    expr *group =
        new_primitive(self, is_fixed ? PRIMITIVE_GET_OPERAND : PRIMITIVE_GET_OPERAND_GROUP,
                      is_fixed ? PDLVM_KIND_VALUE : PDLVM_KIND_VALUES, at, op);
    if (group) {
        group->number = number;
        group->cut = cut;
    }
    return convert(self, group,
                   TYPE_OF_KIND(part->arity == ARITY_ONE ? PDLVM_KIND_VALUE : PDLVM_KIND_VALUES));
}

/* A list of successors comes last, and takes what the single ones leave. */
static expr *successor_group(parser *self, expr *op, const op_part *part, uint32_t number,
                             origin at) {
    expr *all = new_primitive(self, PRIMITIVE_GET_SUCCESSORS, PDLVM_KIND_BLOCKS, at, op);
    return new_selection(self, all, new_number(self, number, at),
                         part->arity == ARITY_ONE
                             ? NULL
                             : new_constant(self, PDLVM_KIND_ATTR, attr_unit(self->job), at),
                         at);
}

static expr *defined_part(parser *self, expr *op, const op_definition *definition,
                          const op_part *part, origin at) {
    uint32_t number = (uint32_t)(part - definition->parts) - definition->roles[part->role].first;
    group_cut cut = cut_of(definition, part->role);
    expr *made = NULL;
    if (part->role == ROLE_OPERAND)
        return operand_group(self, op, part, number, cut, at);
    if (part->role == ROLE_SUCCESSOR && (number < cut.range_at || number + 1 == cut.group_count))
        return successor_group(self, op, part, number, at);
    if (part->role == ROLE_RESULT) {
        made = part_of(
            self, number < cut.range_at ? EXPR_RESULT : EXPR_RESULTS, op, number,
            TYPE_OF_KIND(part->arity == ARITY_ONE ? PDLVM_KIND_VALUE : PDLVM_KIND_VALUES), at);
    } else if (part->role == ROLE_ATTRIBUTE) {
        made = new_primitive(self, PRIMITIVE_GET_ATTRIBUTE, PDLVM_KIND_ATTR, at, op);
    } else if (part->role == ROLE_REGION && number < cut.range_at) {
        made = new_primitive(self, PRIMITIVE_GET_REGION, PDLVM_KIND_REGION, at, op);
    } else {
        return REJECT(self, at, "a rule cannot name a list of regions, or what follows a list");
    }
    if (made) {
        made->number = number;
        made->cut = cut;
        made->term = part->name;
    }
    return made;
}

static expr *numbered_member(parser *self, expr *subject, origin at) {
    uint64_t number = 0;
    if (!scan_expect_number(self->in, NO_INDEX - 1, &number))
        return NULL;
    pdll_type type = subject->type;
    if (type.kind == KIND_UNKNOWN)
        return subject;
    if (number < type.count)
        return new_field(self, subject, (uint32_t)number, at);
    /* In MLIR the number means a group only where the op's definition was included. */
    const op_definition *definition =
        self->has_op_definitions ? definition_of(self->job->context, type.op_name) : NULL;
    const op_part *group = defined_group(definition, ROLE_RESULT, (uint32_t)number);
    if (definition && group)
        return defined_part(self, subject, definition, group, at);
    if (type.kind == PDLVM_KIND_OP &&
        (!definition || definition->roles[ROLE_RESULT].flexible_count))
        return part_of(self, EXPR_RESULT, subject, (uint32_t)number, TYPE_OF_KIND(PDLVM_KIND_VALUE),
                       at);
    return REJECT(self, at, "`%s` has no member %u%s", TYPE_TEXT(self, type), (uint32_t)number,
                  kind_in(type.kind, KINDS_RANGE) ? "; a range is indexed with `[]`" : "");
}

enum { KINDS_BODY = KINDS_REGION | KINDS_BLOCK };

const body_member body_members[] = {
    {"arguments", KINDS_BODY, PRIMITIVE_GET_ARGUMENTS, PDLVM_KIND_VALUES,
     "the region has no block"},
    {"terminator", KINDS_REGION, PRIMITIVE_GET_TERMINATOR, PDLVM_KIND_OP,
     "the region is not one block with a terminator"},
    {"terminator", KINDS_BLOCK, PRIMITIVE_GET_TERMINATOR, PDLVM_KIND_OP, "the block is empty"},
    {"ops", KINDS_BODY, PRIMITIVE_GET_OPS, PDLVM_KIND_OPS, NULL},
    {"blocks", KINDS_REGION, PRIMITIVE_GET_BLOCKS, PDLVM_KIND_BLOCKS, NULL},
    {0},
};

static expr *reject_member(parser *self, pdll_type type, term_id name, origin at) {
    const op_definition *definition = definition_of(self->job->context, type.op_name);
    if (type.kind == KIND_UNKNOWN || (type.op_name && !definition && self->lacks_file))
        return new_unknown(self, at);
    spelling search = {.written = NAME_TEXT(self, name)};
    for (uint32_t i = 0; i < type.count; i++)
        if (type.fields[i].label)
            spelling_consider(&search, NAME_TEXT(self, type.fields[i].label));
    for (uint32_t i = 0; definition && i < definition->part_count; i++)
        spelling_consider(&search, NAME_TEXT(self, definition->parts[i].name));
    for (size_t i = 0; body_members[i].name; i++)
        if (kind_in(type.kind, body_members[i].owners))
            spelling_consider(&search, body_members[i].name);
    return REJECT(
        self, at, "`%s` has no member '%s'%s%s%s%s", TYPE_TEXT(self, type), search.written,
        type.kind == PDLVM_KIND_OP && !definition ? ", as no definition of the op is known" : "",
        SPELLING_HINT(search));
}

static expr *named_member(parser *self, expr *subject, term_id name, origin at) {
    bool is_own_label = is_group(subject->type) && subject->type.fields[0].label;
    if (!is_own_label && !(subject = ungroup(self, subject)))
        return NULL;
    pdll_type type = subject->type;
    for (uint32_t i = 0; i < type.count; i++)
        if (type.fields[i].label == name)
            return new_field(self, subject, i, at);
    const op_definition *definition = definition_of(self->job->context, type.op_name);
    for (uint32_t i = 0; definition && i < definition->part_count; i++)
        if (definition->parts[i].name == name)
            return defined_part(self, subject, definition, &definition->parts[i], at);
    for (size_t i = 0; body_members[i].name; i++) {
        if (!kind_in(type.kind, body_members[i].owners) ||
            strcmp(body_members[i].name, NAME_TEXT(self, name)) != 0)
            continue;
        expr *member =
            new_primitive(self, body_members[i].primitive, body_members[i].kind, at, subject);
        if (member)
            member->complaint = body_members[i].complaint;
        return member;
    }
    return type.kind == PDLVM_KIND_ATTR || type.kind == PDLVM_KIND_TYPE
               ? new_field_lookup(self, subject, name, at)
               : reject_member(self, type, name, at);
}

expr *parse_member(parser *self, expr *subject) {
    origin at = origin_here(self);
    if (char_is(*self->in->at, CHAR_DIGIT))
        return numbered_member(self, subject, at);
    SURVEY(self, complete_member(self, subject->type));
    term_id name = expect_any_word(self, "the name or number of a member");
    expr *member = name ? named_member(self, subject, name, at) : NULL;
    SURVEY(self, survey_member(self, subject->type, member, name, at));
    return member;
}

static expr *parse_bound(parser *self) {
    return convert(self, parse_sum(self), TYPE_OF_KIND(PDLVM_KIND_ATTR));
}

expr *parse_index(parser *self, expr *subject) {
    origin at = origin_here(self);
    expr *range = convert_to_range(self, subject);
    expr *start = !range                 ? NULL
                  : *self->in->at == '.' ? new_number(self, 0, at)
                                         : parse_bound(self);
    if (!start)
        return NULL;
    expr *end = !scan_take_text(self->in, "..") ? NULL
                : *self->in->at == ']'
                    ? new_constant(self, PDLVM_KIND_ATTR, attr_unit(self->job), at)
                    : parse_bound(self);
    expr *made = new_selection(self, range, start, end, at);
    return made && scan_expect(self->in, ']') ? made : NULL;
}
