/* Comparisons and arithmetic. All but `==` and `!=` call built-ins that are named after them. */
#include "pdll/survey.h"

static expr *new_operator_call(parser *self, const char *symbol, expr_list arguments, origin at) {
    expr *callee = refer_to_name(self, name_of(self->job, symbol), at, "operator");
    if (callee && callee->type.kind == KIND_UNKNOWN)
        return callee;
    expr *call = callee ? new_expr(self, EXPR_CALL, at, callee->type.signature->result_type) : NULL;
    if (!call)
        return NULL;
    call->subject = callee;
    call->list = arguments;
    return call;
}

/* `right` is `left` again for an operator with one operand. */
static expr *apply_operator(parser *self, const char *symbol, expr *left, expr *right, origin at) {
    uint32_t mark = self->stack.count;
    if (!left || !right || !push_item(self, convert(self, left, TYPE_OF_KIND(PDLVM_KIND_ATTR))) ||
        (right != left && !push_item(self, convert(self, right, TYPE_OF_KIND(PDLVM_KIND_ATTR)))))
        return NULL;
    expr *call = new_operator_call(self, symbol, take_exprs(self, mark), at);
    if (call && call->type.kind == PDLVM_KIND_ATTR)
        call->type.number = COMPUTED_NUMBER;
    return call;
}

expr *new_field_lookup(parser *self, expr *holder, term_id name, origin at) {
    uint32_t mark = self->stack.count;
    return push_item(self, holder) &&
                   push_item(self,
                             new_constant(self, PDLVM_KIND_ATTR, attr_string(self->job, name), at))
               ? new_operator_call(self, "{} entry", take_exprs(self, mark), at)
               : NULL;
}

static expr *parse_signed(parser *self) {
    origin at = origin_here(self);
    if (*self->in->at != '-' || char_is(self->in->at[1], CHAR_DIGIT))
        return parse_postfix(self);
    scan_take(self->in, '-');
    expr *operand = nest(self) ? parse_signed(self) : NULL;
    unnest(self);
    return written_since(self, at, apply_operator(self, "unary -", operand, operand, at));
}

/* Operators of one level group to the left. */
static expr *parse_level(parser *self, const char *marks, expr *(*parse_side)(parser *self)) {
    origin start = origin_here(self);
    expr *left = parse_side(self);
    while (left && *self->in->at && strchr(marks, *self->in->at) && self->in->at[1] != '>') {
        origin at = origin_here(self);
        const char symbol[] = {*self->in->at, '\0'};
        scan_take(self->in, *symbol);
        left = written_since(self, start, apply_operator(self, symbol, left, parse_side(self), at));
    }
    return left;
}

static expr *parse_product(parser *self) {
    return parse_level(self, "*/%", parse_signed);
}

expr *parse_sum(parser *self) {
    return parse_level(self, "+-", parse_product);
}

/* An integer literal beside a plain attribute keeps its type, `i64`, as it does in an op's list. */
static bool takes_others_type(pdll_type literal, pdll_type other) {
    return other.kind == PDLVM_KIND_ATTR &&
           (literal.number == FLOAT_LITERAL ||
            (literal.number == INTEGER_LITERAL && other.number == COMPUTED_NUMBER));
}

static expr *compare_items(parser *self, expr *left, expr *right, bool is_negated, origin at) {
    expr *comparison = new_expr(self, EXPR_SAME, at, NOTHING);
    if (!comparison)
        return NULL;
    pdll_type common = left->type;
    bool ok = widen_type(self->job, &self->storage, &common, right->type);
    common = ungrouped(common);
    common = TYPE_OF_KIND(common.kind == KIND_TUPLE ? range_kind_of(common) : common.kind);
    if (!ok || !kind_in(common.kind, KINDS_ANY))
        return REJECT(self, at, "`%s` cannot be compared with `%s`", TYPE_TEXT(self, left->type),
                      TYPE_TEXT(self, right->type));
    comparison->is_negated = is_negated;
    comparison->subject = convert(self, left, common);
    comparison->body = convert(self, right, common);
    return job_ok(self->job) ? comparison : NULL;
}

/* The right side describes what the left must be, so it is part of a match even in a rewrite. What
 * it declares after `!=` is not bound, and so not visible. */
static NOINLINE expr *parse_equality(parser *self, expr *left, bool is_negated, origin at) {
    uint32_t scope = self->symbols.count;
    surroundings outer = enter_condition(self, is_negated);
    SURVEY(self, hint_case_beside(self, left));
    expr *right = parse_sum(self);
    self->here = outer;
    if (is_negated)
        close_scope(self, scope);
    if (!right)
        return NULL;
    if (is_in_doubt(self))
        return new_expr(self, EXPR_SAME, at, NOTHING);
    pdll_type a = ungrouped(left->type), b = ungrouped(right->type);
    if (!takes_others_type(a, b) && !takes_others_type(b, a))
        return compare_items(self, left, right, is_negated, at);
    expr *call = apply_operator(self, "==", left, right, at);
    if (call)
        call->is_negated = is_negated;
    return call;
}

/* The body of an unnamed Constraint may end at the `>` of `Value<...>`. No number follows that. */
static bool peek_closing_angle(parser *self) {
    const char *mark = self->in->at;
    if (mark[0] != '>' || mark[1] == '=')
        return false;
    scan_take(self->in, '>');
    const char *next = self->in->at;
    self->in->at = mark;
    return (*next && strchr(",;)]}>={", *next)) || (next[0] == '[' && next[1] == '{');
}

const char *peek_comparison(parser *self) {
    static const char *const symbols[] = {"==", "!=", "<=", ">=", "<", ">"};
    const char *at = self->in->at;
    if (peek_closing_angle(self))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (at[0] == symbols[i][0] && (!symbols[i][1] || at[1] == symbols[i][1]))
            return symbols[i];
    return NULL;
}

expr *parse_comparison(parser *self) {
    origin start = origin_here(self);
    expr *left = parse_sum(self);
    const char *symbol = left ? peek_comparison(self) : NULL;
    if (!symbol)
        return left;
    origin at = origin_here(self);
    scan_take_text(self->in, symbol);
    expr *comparison = *symbol == '=' || *symbol == '!'
                           ? parse_equality(self, left, *symbol == '!', at)
                           : apply_operator(self, symbol, left, parse_sum(self), at);
    if (comparison && peek_comparison(self))
        return REJECT(self, origin_here(self), "comparisons do not chain: join them with `and`");
    return written_since(self, start, comparison);
}
