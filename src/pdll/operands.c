/* The expressions that others are built from: names and tuples. */
#include "pdll/survey.h"

/* Types are walked as trees, and a tuple of variables can double its size with each `let`. */
enum { MOST_INNER_TUPLES = 128 };

/* Parentheses around these make no tuple. */
static bool has_no_value(const expr *item) {
    return is_test(item) || item->type.kind == KIND_CALLABLE;
}

static uint32_t tuples_within(pdll_type type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < type.count; i++)
        count += (type.fields[i].type.kind == KIND_TUPLE) + tuples_within(type.fields[i].type);
    return count;
}

static bool parse_field(parser *self, origin tuple, bool is_first) {
    origin at = origin_here(self);
    const char *next = peek_past_word(self);
    term_id label = 0;
    if (peek_word(self).size && next[0] == '=' && next[1] != '=' && next[1] != '>') {
        label = expect_identifier(self, "a label");
        take_equals(self);
    }
    if (is_listed_again(self, tuple, label))
        return PDLL_ERROR(self, at, "the label '%s' is used twice in this tuple",
                          NAME_TEXT(self, label));
    expr *value =
        job_ok(self->job) && VEC_PUSH(self->job, &self->ids, label) ? parse_expression(self) : NULL;
    bool is_alone = is_first && !label && *self->in->at == ')';
    if (value && has_no_value(value) && !is_alone)
        return PDLL_ERROR(self, value->origin, "a tuple cannot hold a `%s`",
                          TYPE_TEXT(self, value->type));
    return push_item(self, value);
}

static expr *parse_tuple(parser *self, origin at) {
    uint32_t mark = self->stack.count;
    uint32_t first_label = self->ids.count;
    if (*self->in->at != ')') {
        do {
            if (!parse_field(self, at, self->stack.count == mark))
                return NULL;
        } while (scan_take(self->in, ','));
    }
    expr_list items = take_exprs(self, mark);
    tuple_field *fields =
        scan_expect(self->in, ')') ? allocate(self, items.count * sizeof *fields) : NULL;
    expr *tuple = new_expr(self, EXPR_TUPLE, at,
                           (pdll_type){KIND_TUPLE, .count = items.count, .fields = fields});
    if (!tuple || !fields)
        return NULL;
    for (uint32_t i = 0; i < items.count; i++)
        fields[i] = (tuple_field){self->ids.items[first_label + i], items.items[i]->type};
    self->ids.count = first_label;
    tuple->list = items;
    if (tuples_within(tuple->type) > MOST_INNER_TUPLES) {
        (void)JOB_FAIL(self->job, PDLVM_ERR_LIMIT, place_of(self, at),
                       "this tuple holds more than %d others", MOST_INNER_TUPLES);
        return NULL;
    }
    return items.count == 1 && has_no_value(items.items[0]) ? items.items[0] : tuple;
}

/* `name: constraints` or `_: constraints`, at the name. */
static expr *parse_inline_variable(parser *self, origin at) {
    term_id name = take_word(self, "_") ? 0 : expect_identifier(self, "an expression");
    variable *declared = new_variable(self, name, at);
    if (!declared || !scan_expect(self->in, ':') || !parse_constraints(self, declared, false) ||
        !declare_variable(self, declared))
        return NULL;
    expr *definition = new_expr(self, EXPR_DEFINITION, at, declared->type);
    if (definition)
        definition->variable = declared;
    return definition;
}

/* Whether `attr <` or `type <` starts a comparison of a variable with that name. */
static bool is_compared(parser *self, slice word) {
    scan_resume(self->in, peek_past_word(self) + 1);
    bool has_text = peek_string(self);
    self->in->at = word.data;
    return !has_text && find_symbol(self, name_intern(self->job, word.data, word.size));
}

static expr *parse_word(parser *self, slice word, origin at) {
    char next = *peek_past_word(self);
    expr *parsed = NULL;
    if (next == '<' && slice_is(word, "op"))
        return parse_operation(self);
    if (next == '<' && !is_compared(self, word) &&
        (take_word(self, "attr") || take_word(self, "type")))
        return parse_mlir_literal(self, *word.data == 'a' ? PDLVM_KIND_ATTR : PDLVM_KIND_TYPE, at);
    if (slice_is(word, "Constraint") || slice_is(word, "Rewrite"))
        return is_cut_off(self) ? REJECT_TOKEN(self, "an expression")
                                : refer_to_callable(self, parse_callable(self, false), at);
    if (next == ':' || slice_is(word, "_"))
        return parse_inline_variable(self, at);
    if (parse_control(self, false, &parsed))
        return parsed;
    if (take_contextual(self, "true", 0) || take_contextual(self, "false", 0))
        return new_boolean(self, *word.data == 't', at);
    if (is_keyword(word))
        return REJECT_TOKEN(self, "an expression");
    term_id name = name_intern(self->job, word.data, word.size);
    SURVEY(self, survey_name(self, name, at));
    if (name && next == '(' && !find_symbol(self, name) && is_intrinsic(word))
        return parse_intrinsic(self);
    scan_resume(self->in, word.data + word.size);
    return name ? refer_to_name(self, name, at, "name") : NULL;
}

expr *parse_operand(parser *self) {
    origin at = origin_here(self);
    const char *next = self->in->at;
    SURVEY(self, complete_expression(self));
    if (scan_take(self->in, '('))
        return parse_tuple(self, at);
    if (peek_string(self))
        return parse_string(self, at);
    if (char_is(next[*next == '-'], CHAR_DIGIT))
        return parse_number(self, at);
    if (*next == '[')
        return parse_array(self, at);
    if (*next == '{')
        return parse_dictionary(self, at);
    return peek_word(self).size ? parse_word(self, peek_word(self), at)
                                : REJECT_TOKEN(self, "an expression");
}
