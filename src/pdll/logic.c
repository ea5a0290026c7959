/* Conditions: `not`, `and` and `or`. */
#include "pdll/survey.h"

surroundings enter_condition(parser *self, bool binds_nothing) {
    surroundings outer = self->here;
    self->here = (surroundings){outer.owner, .barrier = "a condition",
                                .binds_nothing = outer.binds_nothing || binds_nothing};
    return outer;
}

bool is_test(const expr *tested) {
    return gives_nothing(tested->type) &&
           (tested->form == EXPR_SAME || tested->form == EXPR_NOT || tested->form == EXPR_CALL ||
            tested->form == EXPR_SOME || tested->form == EXPR_ALL || tested->form == EXPR_AND ||
            tested->form == EXPR_OR);
}

/* `false` is there, and so it would hold. A `let` has made its comparison a requirement already. */
bool verify_condition(parser *self, const expr *tested) {
    if (ungrouped(tested->type).number == BOOLEAN)
        return PDLL_ERROR(self, tested->origin,
                          "`true` and `false` are attributes, and not conditions: "
                          "compare this with `== true`");
    const expr *initial = tested->form == EXPR_VARIABLE ? tested->variable->initial : NULL;
    while (initial && initial->form == EXPR_CONVERSION)
        initial = initial->subject;
    return !initial || !is_test(initial) ||
           PDLL_ERROR(self, tested->origin,
                      "a variable cannot hold a condition: write it here, or as a Constraint");
}

/* A variable alone asks whether it is there, as an optional attribute may not be. */
expr *as_condition(parser *self, expr *tested) {
    if (!(tested = ungroup(self, tested)))
        return NULL;
    if (tested->type.kind == KIND_CALLABLE)
        return REJECT(self, tested->origin, "a constraint must be called to be a condition");
    if (!verify_condition(self, tested))
        return NULL;
    if ((tested->form == EXPR_VARIABLE || tested->form == EXPR_FIELD) &&
        is_register_kind(tested->type.kind))
        return new_primitive(self, PRIMITIVE_MOVE, tested->type.kind, tested->origin, tested);
    return tested;
}

static NOINLINE expr *parse_negation(parser *self) {
    origin at = origin_here(self);
    uint32_t scope = self->symbols.count;
    take_word(self, "not");
    surroundings outer = enter_condition(self, true);
    expr *operand = NULL;
    if (!parse_control(self, false, &operand))
        operand = *self->in->at == '{' ? parse_block(self) : ungroup(self, parse_postfix(self));
    self->here = outer;
    if (!operand || !verify_condition(self, operand))
        return NULL;
    if (peek_comparison(self))
        return REJECT(self, at, "`not` binds more tightly than a comparison: write `not (a < b)`");
    if (operand->form == EXPR_CALL && !operand->is_negated) {
        operand->is_negated = true;
        operand->type = NOTHING;
        return written_since(self, at, operand);
    }
    if (operand->form == EXPR_VARIABLE && operand->type.kind == PDLVM_KIND_ATTR)
        operand = as_condition(self, operand);
    else if (operand->form != EXPR_SEQUENCE && !is_test(operand))
        return REJECT(self, operand->origin,
                      "`not` negates a constraint call, `some`, `all`, a block, an optional "
                      "attribute or a comparison in parentheses, and this is none of them");
    if (!operand)
        return NULL;
    close_scope(self, scope);
    expr *negation = new_expr(self, EXPR_NOT, at, NOTHING);
    if (negation)
        negation->body = operand;
    return written_since(self, at, negation);
}

bool peek_connective(parser *self) {
    return peek_contextual(self, "and", 0) || peek_contextual(self, "or", 0);
}

static NOINLINE expr *parse_block_of_conditions(parser *self) {
    surroundings outer = enter_condition(self, false);
    expr *block = parse_block(self);
    self->here = outer;
    return block;
}

static expr *parse_term(parser *self) {
    SURVEY(self, complete_expression(self));
    if (*self->in->at == '!')
        return REJECT(self, origin_here(self), "write `not` to negate a condition");
    if (*self->in->at == 'n' && slice_is(peek_word(self), "not"))
        return parse_negation(self);
    return *self->in->at == '{' && !peek_dictionary(self) ? parse_block_of_conditions(self)
                                                          : parse_comparison(self);
}

static expr *parse_conjunction(parser *self, expr *first) {
    if (!first || !peek_contextual(self, "and", 0))
        return first;
    expr *both = new_expr(self, EXPR_AND, origin_here(self), NOTHING);
    uint32_t mark = self->stack.count;
    bool ok = both && push_item(self, as_condition(self, first));
    while (ok && take_contextual(self, "and", 0))
        ok = push_item(self, as_condition(self, parse_term(self)));
    if (ok)
        both->list = take_exprs(self, mark);
    return job_ok(self->job) ? both : NULL;
}

/* Ends a side of an `or`, and lists the variables that it has declared. */
static bool push_side(parser *self, expr *condition, origin at, uint32_t scope) {
    expr *side = condition ? new_expr(self, EXPR_SIDE, at, NOTHING) : NULL;
    if (!side || !(side->body = as_condition(self, condition)))
        return false;
    uint32_t mark = self->stack.count;
    for (uint32_t i = scope; i < self->symbols.count; i++)
        if (self->symbols.items[i].variable && !self->symbols.items[i].is_of_other_side)
            push_item(self, self->symbols.items[i].variable);
    side->variables = take_variables(self, mark);
    close_scope(self, scope);
    return push_item(self, side);
}

static bool offer_to_next_side(parser *self, variable_list bound) {
    for (uint32_t i = 0; i < bound.count; i++)
        if (!declare(self, (symbol){bound.items[i]->name, bound.items[i]->origin, bound.items[i],
                                    .may_be_hidden = true, .is_of_other_side = true}))
            return false;
    return true;
}

/* Puts the side's variable of that name at `place` in its list, and gives it; or NULL. */
static variable *move_forward(expr *side, term_id name, uint32_t place) {
    variable **items = side->variables.items;
    for (uint32_t i = place; i < side->variables.count; i++) {
        variable *found = items[i];
        if (found->name == name) {
            memmove(items + place + 1, items + place, (i - place) * sizeof(variable *));
            return items[place] = found;
        }
    }
    return NULL;
}

/* Gives a variable for that name if all sides declare it; else NULL. Check the job. */
static variable *join_variables(parser *self, expr_list sides, const variable *first,
                                uint32_t place) {
    pdll_type type = first->type;
    for (uint32_t i = sides.count; i--;) {
        const variable *own = move_forward(sides.items[i], first->name, place);
        if (!own)
            return NULL;
        if (!widen_type(self->job, &self->storage, &type, own->type))
            return REJECT(self, own->origin, "'%s' is `%s` here, but `%s` on another side",
                          NAME_TEXT(self, own->name), TYPE_TEXT(self, own->type),
                          TYPE_TEXT(self, type));
    }
    variable *joined = new_variable(self, first->name, first->origin);
    if (joined)
        joined->type = type;
    return joined;
}

/* What every side declares is visible after them. Those variables lead each side's list. */
static bool share_variables(parser *self, expr *either) {
    const variable_list *candidates = &either->list.items[0]->variables;
    uint32_t mark = self->stack.count;
    for (uint32_t i = 0; i < candidates->count && job_ok(self->job); i++) {
        variable *joined =
            join_variables(self, either->list, candidates->items[i], self->stack.count - mark);
        if (joined && declare_variable(self, joined))
            push_item(self, joined);
    }
    either->variables = take_variables(self, mark);
    return job_ok(self->job);
}

static NOINLINE expr *parse_disjunction(parser *self, expr *first, expression_start start) {
    expr *either = new_expr(self, EXPR_OR, origin_here(self), NOTHING);
    uint32_t mark = self->stack.count;
    if (!either || !push_side(self, first, start.origin, start.scope))
        return NULL;
    const expr *first_side = self->stack.items[mark];
    while (take_contextual(self, "or", 0)) {
        origin at = origin_here(self);
        if (!offer_to_next_side(self, first_side->variables) ||
            !push_side(self, parse_conjunction(self, parse_term(self)), at, start.scope))
            return NULL;
    }
    either->list = take_exprs(self, mark);
    return job_ok(self->job) && share_variables(self, either) ? either : NULL;
}

expression_start start_expression(const parser *self) {
    return (expression_start){origin_here(self), self->symbols.count, self->rewrite_steps};
}

expr *parse_connectives(parser *self, expr *first, expression_start start) {
    if (self->rewrite_steps != start.rewrite_steps)
        return REJECT(self, start.origin,
                      "`and` and `or` join conditions, but this is a step of the rewrite");
    surroundings outer = enter_condition(self, false);
    self->here.binds_nothing = false;
    expr *joined = parse_conjunction(self, first);
    if (joined && peek_contextual(self, "or", 0))
        joined = parse_disjunction(self, joined, start);
    self->here = outer;
    return written_since(self, start.origin, joined);
}

expr *parse_expression(parser *self) {
    expression_start start = start_expression(self);
    expr *first = parse_term(self);
    if (first && peek_connective(self))
        return parse_connectives(self, first, start);
    if (first && first->form == EXPR_SEQUENCE)
        return REJECT(self, first->origin,
                      "expected an expression, found a block, which needs `not`, `and` or `or`");
    if (first && (*self->in->at == '&' || *self->in->at == '|'))
        return REJECT(self, origin_here(self),
                      "write `and` and `or` for conditions, and `bit_and` and `bit_or` for bits");
    return first;
}
