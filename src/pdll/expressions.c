/* Postfix expressions and conversions. */
#include "pdll/survey.h"

expr *ungroup(parser *self, expr *value) {
    while (value && is_group(value->type))
        value = value->form == EXPR_TUPLE ? value->list.items[0]
                                          : new_field(self, value, 0, value->origin);
    return value;
}

/* The yields of an `if` or a loop agreed on a type before it was known what is wanted of them.
 * Where that type is a tuple, or took ops for their results, each yield is converted directly
 * instead. */
static void retype_yields(parser *self, expr *value, pdll_type wanted) {
    if (value->form != EXPR_TUPLE) {
        if ((value->type.kind == KIND_TUPLE || wanted.kind == PDLVM_KIND_OPS) &&
            yields_convert(self->job->context, value, wanted))
            value->type = wanted;
        return;
    }
    tuple_field *fields = allocate(self, value->list.count * sizeof *fields);
    if (!fields)
        return;
    for (uint32_t i = 0; i < value->list.count; i++) {
        expr *item = value->list.items[i];
        retype_yields(self, item,
                      wanted.count == value->list.count ? wanted.fields[i].type : wanted);
        fields[i] = (tuple_field){value->type.fields[i].label, item->type};
    }
    value->type.fields = fields;
}

expr *convert(parser *self, expr *value, pdll_type type) {
    if (!value)
        return NULL;
    const pdlvm_context *context = self->job->context;
    if (value->type.kind == KIND_TUPLE || type.kind == PDLVM_KIND_OPS)
        retype_yields(self, value, type);
    if (!type_converts(context, value->type, type)) {
        if (is_test(value) && type.kind == PDLVM_KIND_ATTR)
            return REJECT(self, value->origin,
                          "expected `Attr`, but this gives no value: for `true` or `false`, "
                          "yield them from an `if`");
        bool are_callable = value->type.kind == KIND_CALLABLE && type.kind == KIND_CALLABLE;
        bool is_op_for_value = value->type.kind == PDLVM_KIND_OP && type.kind == PDLVM_KIND_VALUE;
        return REJECT(self, value->origin, "expected `%s`, but this is `%s`%s",
                      TYPE_TEXT(self, type), TYPE_TEXT(self, value->type),
                      are_callable      ? " with other parameters or results"
                      : is_op_for_value ? ", which by its definition does not have one result"
                                        : "");
    }
    if (value->type.kind == type.kind && type.kind != KIND_TUPLE &&
        (!type.op_name || value->type.op_name))
        return value;
    expr *conversion = new_expr(self, EXPR_CONVERSION, value->origin, type);
    if (conversion)
        conversion->subject = value;
    return conversion;
}

expr *convert_to_range(parser *self, expr *value) {
    if (value && !range_kind_of(value->type))
        return REJECT(self, value->origin,
                      "expected a range or an array attribute, but this is `%s`",
                      TYPE_TEXT(self, value->type));
    return value ? convert(self, value, TYPE_OF_KIND(range_kind_of(value->type))) : NULL;
}

expr *new_primitive(parser *self, primitive_id primitive, item_kind kind, origin origin,
                    expr *first) {
    enum { MOST_INPUTS = 3 };
    expr *made = first ? new_expr(self, EXPR_PRIMITIVE, origin, TYPE_OF_KIND(kind)) : NULL;
    expr **inputs = made ? allocate(self, MOST_INPUTS * sizeof *inputs) : NULL;
    if (!inputs)
        return NULL;
    inputs[0] = first;
    made->primitive = (uint8_t)primitive;
    made->list = (expr_list){inputs, 1};
    return made;
}

bool parse_expression_list(parser *self, char close, expr_list *list) {
    uint32_t mark = self->stack.count;
    if (*self->in->at != close) {
        do {
            SURVEY(self, hint_argument(self, mark));
            if (!push_item(self, parse_expression(self)))
                return false;
        } while (scan_take(self->in, ','));
    }
    *list = take_exprs(self, mark);
    return scan_expect(self->in, close) && job_ok(self->job);
}

expr *parse_postfix(parser *self) {
    origin start = origin_here(self);
    expr *value = nest(self) ? parse_operand(self) : NULL;
    while (written_since(self, start, value)) {
        if (*self->in->at == '(')
            value = parse_call(self, value);
        else if (self->in->at[1] != '.' && scan_take(self->in, '.'))
            value = parse_member(self, value);
        else if (scan_take(self->in, '['))
            value = parse_index(self, value);
        else
            break;
    }
    unnest(self);
    return value;
}
