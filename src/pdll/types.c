#include "pdll/types.h"

#include <stdio.h>

const char *type_word(item_kind kind) {
    static const char *const words[KIND_MASK + 1] = {
        [PDLVM_KIND_OP] = "Op",
        [PDLVM_KIND_VALUE] = "Value",
        [PDLVM_KIND_TYPE] = "Type",
        [PDLVM_KIND_ATTR] = "Attr",
        [PDLVM_KIND_REGION] = "Region",
        [PDLVM_KIND_BLOCK] = "Block",
        [PDLVM_KIND_OPS] = "OpRange",
        [PDLVM_KIND_VALUES] = "ValueRange",
        [PDLVM_KIND_TYPES] = "TypeRange",
        [PDLVM_KIND_ATTRS] = "AttrRange",
        [PDLVM_KIND_BLOCKS] = "BlockRange",
    };
    return is_register_kind(kind) ? words[kind] : NULL;
}

static void append(type_phrase *phrase, const char *text) {
    size_t size = strlen(phrase->text);
    snprintf(phrase->text + size, sizeof phrase->text - size, "%s", text);
}

static void append_type(type_phrase *phrase, const pdlvm_context *context, pdll_type type) {
    if (type.kind == KIND_CALLABLE) {
        append(phrase, type.signature->role == CALLABLE_REWRITE ? "Rewrite" : "Constraint");
        return;
    }
    append(phrase, type.kind == KIND_TUPLE ? "Tuple"
                   : type_word(type.kind)  ? type_word(type.kind)
                                           : "?");
    if (type.kind != KIND_TUPLE && !type.op_name)
        return;
    append(phrase, "<");
    append(phrase, name_text(context, type.op_name));
    for (uint32_t i = 0; i < type.count; i++) {
        append(phrase, i ? ", " : "");
        append(phrase, name_text(context, type.fields[i].label));
        append(phrase, type.fields[i].label ? ": " : "");
        append_type(phrase, context, type.fields[i].type);
    }
    append(phrase, ">");
}

type_phrase describe_type(const pdlvm_context *context, pdll_type type) {
    type_phrase phrase = {""};
    append_type(&phrase, context, type);
    return phrase;
}

const op_part *defined_group(const op_definition *definition, part_role role, uint32_t number) {
    return definition && number < definition->roles[role].count
               ? &definition->parts[definition->roles[role].first + number]
               : NULL;
}

bool has_one_result(const op_definition *definition) {
    return definition && definition->roles[ROLE_RESULT].count == 1 &&
           !definition->roles[ROLE_RESULT].flexible_count;
}

static bool may_have_one_result(const op_definition *definition) {
    part_range results = definition ? definition->roles[ROLE_RESULT] : (part_range){.count = 1};
    return results.count && results.count - results.flexible_count <= 1;
}

static bool is_item_of(pdll_type item, item_kind range) {
    for (uint32_t i = 0; i < item.count; i++)
        if (!is_item_of(item.fields[i].type, range))
            return false;
    return item.kind == KIND_TUPLE || item.kind == KIND_UNKNOWN || item.kind == range ||
           item.kind == kind_element(range) ||
           (item.kind == PDLVM_KIND_OP && range == PDLVM_KIND_VALUES);
}

pdll_type ungrouped(pdll_type type) {
    while (is_group(type))
        type = type.fields[0].type;
    return type;
}

static bool tuple_converts(const pdlvm_context *context, pdll_type from, pdll_type to) {
    if (is_register_kind(to.kind) && kind_is_range(to.kind))
        return is_item_of(from, to.kind);
    if (to.kind != KIND_TUPLE || to.count != from.count)
        return is_group(from) && type_converts(context, from.fields[0].type, to);
    for (uint32_t i = 0; i < from.count; i++)
        if (!type_converts(context, from.fields[i].type, to.fields[i].type))
            return false;
    return true;
}

bool type_converts(const pdlvm_context *context, pdll_type from, pdll_type to) {
    if (from.kind == KIND_UNKNOWN || to.kind == KIND_UNKNOWN)
        return true;
    if (from.kind == KIND_TUPLE)
        return tuple_converts(context, from, to);
    if (from.kind == KIND_CALLABLE || !is_register_kind(to.kind))
        return from.kind == to.kind && callable_fits(context, from.signature, to.signature);
    if (from.kind == PDLVM_KIND_OP && to.kind == PDLVM_KIND_OP)
        return !from.op_name || !to.op_name || from.op_name == to.op_name;
    if (from.kind == PDLVM_KIND_OP && to.kind == PDLVM_KIND_VALUE)
        return may_have_one_result(definition_of(context, from.op_name));
    if (kind_is_range(to.kind))
        return is_item_of(from, to.kind);
    /* As in MLIR, a range of values or types may stand for its one element. */
    return from.kind == to.kind ||
           (kind_in(from.kind, KINDS_VALUES | KINDS_TYPES) && kind_element(from.kind) == to.kind);
}

bool takes_argument_count(const callable *callee, uint32_t count) {
    uint32_t listed =
        callee->is_undeclared ? callee->accepted.kinds.count : callee->parameters.count;
    return callee->accepted.last_repeats ? count + 1 >= listed : count == listed;
}

bool callable_fits(const pdlvm_context *context, const callable *callee,
                   const callable *signature) {
    if ((callee->role == CALLABLE_REWRITE && signature->role != CALLABLE_REWRITE) ||
        !takes_argument_count(callee, signature->parameters.count))
        return false;
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        pdll_type passed = signature->parameters.items[i]->type;
        if (callee->is_undeclared
                ? !choose_kind(context, passed, accepted_kinds(callee, i))
                : !type_converts(context, passed, callee->parameters.items[i]->type))
            return false;
    }
    return !signature->results.count ||
           type_converts(context, callee->result_type, signature->result_type);
}

item_kind range_kind_of(pdll_type type) {
    if (type.kind == PDLVM_KIND_OP || type.kind == KIND_UNKNOWN)
        return PDLVM_KIND_VALUES;
    if (type.kind != KIND_TUPLE)
        return kind_in(kind_range_of(type.kind), KINDS_RANGE) ? kind_range_of(type.kind)
                                                              : PDLVM_KIND_NONE;
    item_kind kind = PDLVM_KIND_NONE;
    for (uint32_t i = 0; i < type.count; i++) {
        item_kind own = range_kind_of(type.fields[i].type);
        kind = !kind || own == PDLVM_KIND_OPS ? own : kind;
    }
    return kind;
}

item_kind choose_kind(const pdlvm_context *context, pdll_type type, kind_set kinds) {
    item_kind own = ungrouped(type).kind;
    const item_kind preferred[] = {own, own == PDLVM_KIND_OP ? PDLVM_KIND_VALUE : 0,
                                   range_kind_of(type)};
    for (uint32_t i = 0; i < COUNT_OF(preferred) + KIND_MASK; i++) {
        item_kind kind =
            i < COUNT_OF(preferred) ? preferred[i] : (item_kind)(i - COUNT_OF(preferred));
        if (kind_in(kind, kinds & KINDS_ANY) && type_converts(context, type, TYPE_OF_KIND(kind)))
            return kind;
    }
    return PDLVM_KIND_NONE;
}

static bool widen_fields(job *job, pool *storage, pdll_type *type, pdll_type other) {
    tuple_field *fields = pool_copy(job, storage, type->fields, type->count * sizeof *fields);
    for (uint32_t i = 0; fields && i < type->count; i++)
        if (!widen_type(job, storage, &fields[i].type, other.fields[i].type))
            return false;
    type->fields = fields ? fields : type->fields;
    return fields != NULL;
}

/* As a range, an attribute in parentheses is that one attribute, and a bare one is its elements. */
static bool only_groups(pdll_type type, pdll_type beside) {
    return is_group(type) &&
           (ungrouped(type).kind != PDLVM_KIND_ATTR || ungrouped(beside).kind == PDLVM_KIND_ATTR);
}

bool widen_type(job *job, pool *storage, pdll_type *type, pdll_type other) {
    if (type->kind == KIND_UNKNOWN || other.kind == KIND_UNKNOWN) {
        *type = UNKNOWN;
        return true;
    }
    if (type->kind == KIND_TUPLE && other.kind == KIND_TUPLE && type->count == other.count &&
        widen_fields(job, storage, type, other))
        return true;
    if (only_groups(*type, other) != only_groups(other, *type)) {
        bool is_own = only_groups(*type, other);
        pdll_type inner = is_own ? ungrouped(*type) : *type;
        bool fits = widen_type(job, storage, &inner, is_own ? other : ungrouped(other));
        *type = fits ? inner : *type;
        return fits;
    }
    if (type->kind == other.kind && is_register_kind(other.kind)) {
        type->op_name = type->op_name == other.op_name ? other.op_name : 0;
        type->number = type->number == other.number ? other.number : 0;
        return true;
    }
    bool are_single = kind_in(type->kind, KINDS_SINGLE) && kind_in(other.kind, KINDS_SINGLE);
    const item_kind candidates[] = {are_single ? PDLVM_KIND_VALUE : 0, range_kind_of(*type),
                                    range_kind_of(other)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        pdll_type wide = TYPE_OF_KIND(candidates[i]);
        if (kind_in(wide.kind, KINDS_ANY) && type_converts(job->context, *type, wide) &&
            type_converts(job->context, other, wide)) {
            *type = wide;
            return true;
        }
    }
    return false;
}
