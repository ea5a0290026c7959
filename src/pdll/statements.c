#include "pdll/survey.h"

static const expr *last_of(const expr *sequence) {
    return sequence->list.count ? sequence->list.items[sequence->list.count - 1] : NULL;
}

/* The statement that runs last, looking into the loops of a match; or NULL. */
static const expr *innermost_last(const expr *statement) {
    while (statement && (statement->form == EXPR_SEQUENCE || statement->form == EXPR_EACH))
        statement = statement->form == EXPR_EACH ? statement->body : last_of(statement);
    return statement;
}

bool ends_in_rewrite(const expr *statement) {
    statement = innermost_last(statement);
    return statement && (statement->form == EXPR_ERASE || statement->form == EXPR_REPLACE ||
                         statement->form == EXPR_REWRITE);
}

bool ends_in_return(const expr *statement) {
    statement = innermost_last(statement);
    return statement && statement->form == EXPR_RETURN;
}

bool holds_return(const expr *statement) {
    if (!statement || (statement->form != EXPR_SEQUENCE && statement->form != EXPR_IF &&
                       statement->form != EXPR_EACH && statement->form != EXPR_LOOP))
        return statement && statement->form == EXPR_RETURN;
    for (uint32_t i = 0; i < statement->list.count; i++)
        if (holds_return(statement->list.items[i]))
            return true;
    return holds_return(statement->body);
}

bool all_branches_leave(const expr *choice) {
    for (uint32_t i = 1; i < choice->list.count; i += 2)
        if (!never_continues(choice->list.items[i]))
            return false;
    return never_continues(choice->body);
}

bool never_continues(const expr *statement) {
    statement = innermost_last(statement);
    if (statement && statement->form == EXPR_IF)
        return !statement->is_value && all_branches_leave(statement);
    return statement && (statement->form == EXPR_RETURN || statement->form == EXPR_YIELD ||
                         statement->never_returns);
}

expr *new_return(parser *self, expr *value, origin origin) {
    callable *owner = self->here.owner;
    if (value->type.kind == KIND_CALLABLE)
        return REJECT(self, origin, "a Constraint or a Rewrite cannot be returned");
    if (!owner->results.count && !gives_nothing(value->type))
        owner->result_type = value->type;
    if (owner->result_type.kind == PDLVM_KIND_ATTR && value->type.number == BOOLEAN)
        owner->result_type.number = BOOLEAN;
    owner->returns_early |= self->here.is_nested;
    expr *statement = new_expr(self, EXPR_RETURN, origin, NOTHING);
    if (statement)
        statement->subject = convert(self, value, owner->result_type);
    return job_ok(self->job) ? statement : NULL;
}

static expr *parse_return(parser *self, origin at) {
    if (self->here.owner->role == CALLABLE_PATTERN)
        return REJECT(self, at, "only a Constraint or a Rewrite can `return`");
    if (self->here.barrier)
        return REJECT(self, at, "`return` cannot leave %s", self->here.barrier);
    expr *value =
        *self->in->at == ';' ? new_expr(self, EXPR_TUPLE, at, NOTHING) : parse_expression(self);
    return value ? new_return(self, value, at) : NULL;
}

static expr *parse_let(parser *self, origin at) {
    variable *declared = parse_variable(self, "the name of a variable");
    expr *statement = declared && declare_variable(self, declared)
                          ? new_expr(self, EXPR_DEFINITION, at, NOTHING)
                          : NULL;
    if (statement)
        statement->variable = declared;
    return statement;
}

/* One op, or values. */
static expr *parse_replacement(parser *self) {
    expr *value = ungroup(self, parse_expression(self));
    if (value && value->form == EXPR_TUPLE && !value->list.count && !self->has_conversions)
        return REJECT(self, value->origin,
                      "`replace` needs at least one value; to give none, use `erase`");
    return value && value->type.kind == PDLVM_KIND_OP
               ? value
               : convert(self, value, TYPE_OF_KIND(PDLVM_KIND_VALUES));
}

/* `erase`, `replace` or `rewrite`. In a Pattern, its op is the last thing that is matched. */
static expr *parse_rewrite_statement(parser *self, expr_form form, const char *word, origin at) {
    surroundings outer = self->here;
    if (!outer.is_rewrite &&
        (outer.owner->role != CALLABLE_PATTERN || outer.barrier || outer.is_nested))
        return REJECT(self, at, "`%s` cannot be used in %s", word,
                      outer.barrier ? outer.barrier
                      : outer.owner->role == CALLABLE_PATTERN
                          ? "an `if` of the match: put the `if` in the rewrite"
                          : "a Constraint");
    expr *statement = new_expr(self, form, at, NOTHING);
    if (!statement)
        return NULL;
    statement->subject = convert(self, parse_postfix(self), TYPE_OF_KIND(PDLVM_KIND_OP));
    if (!statement->subject || form == EXPR_ERASE)
        return statement->subject ? statement : NULL;
    SURVEY(self, complete_keywords(self, "with"));
    if (!take_word(self, "with"))
        return REJECT_TOKEN(self, "`with`");
    self->here.is_rewrite = true;
    self->here.is_nested = true;
    statement->body = form == EXPR_REWRITE ? parse_block(self) : parse_replacement(self);
    self->here = outer;
    return statement->body ? statement : NULL;
}

expr *parse_statement(parser *self) {
    origin at = origin_here(self);
    if (take_word(self, "let"))
        return parse_let(self, at);
    if (take_word(self, "return"))
        return parse_return(self, at);
    if (take_word(self, "erase"))
        return parse_rewrite_statement(self, EXPR_ERASE, "erase", at);
    if (take_word(self, "replace"))
        return parse_rewrite_statement(self, EXPR_REPLACE, "replace", at);
    if (take_word(self, "rewrite"))
        return parse_rewrite_statement(self, EXPR_REWRITE, "rewrite", at);
    if (take_contextual(self, "yield", 0))
        return parse_yield(self, at);
    expr *statement = parse_expression(self);
    return !statement || self->here.is_rewrite || verify_condition(self, statement) ? statement
                                                                                    : NULL;
}

static bool verify_reachable(parser *self, const expr *previous) {
    if (!self->here.is_rewrite && ends_in_rewrite(previous))
        return CERTAIN_ERROR(self, origin_here(self),
                             "nothing can follow the rewrite that ends a Pattern");
    return previous->form == EXPR_CALL || !never_continues(previous) ||
           CERTAIN_ERROR(self, origin_here(self),
                         "this cannot be reached: a `return` or `yield` comes before it");
}

/* Whether its last part is a block, or a form that holds one. Parentheses around that leave no
 * trace in the tree. */
static bool ends_in_block(const expr *condition) {
    while (condition->form == EXPR_NOT || condition->form == EXPR_SIDE ||
           condition->form == EXPR_AND || condition->form == EXPR_OR)
        condition = condition->list.count ? last_of(condition) : condition->body;
    return condition->form == EXPR_SEQUENCE || condition->form == EXPR_IF ||
           condition->form == EXPR_PLACED || condition->form == EXPR_REGION ||
           condition->form == EXPR_EACH || condition->form == EXPR_SOME ||
           condition->form == EXPR_ALL || condition->form == EXPR_LOOP;
}

static expr *parse_whole_statement(parser *self) {
    expression_start start = start_expression(self);
    expr *statement = NULL;
    if (!parse_control(self, true, &statement))
        statement = parse_statement(self);
    else if (statement && is_test(statement) && peek_connective(self))
        statement = parse_connectives(self, statement, start);
    if (!statement || !push_item(self, written_since(self, start.origin, statement)) ||
        !job_ok(self->job))
        return NULL;
    if (ends_in_block(statement) && scan_previous_end(self->in)[-1] != ')')
        scan_take(self->in, ';');
    else if (!expect_semicolon(self, self->in->source->text + start.origin.offset))
        return NULL;
    return statement;
}

/* Once text was skipped, a missing brace may have been in it. If the opening one is missing,
 * `brace` is the byte that it should follow. */
static bool parse_statements(parser *self, const char *brace) {
    uint32_t doubts = self->doubts, skips = self->text.skips;
    for (const expr *previous = NULL;;) {
        SURVEY(self, complete_statement(self));
        bool has_skipped = self->text.skips != skips || *brace != '{';
        if ((has_skipped && has_left_block(self, brace)) || is_cut_off(self)) {
            if (!has_skipped)
                scan_report_expected(self->in, "'}'");
            self->job->errors->is_adrift = true;
            return recover(self);
        }
        if (scan_take(self->in, '}'))
            return true;
        if (previous && !verify_reachable(self, previous) && !recover(self))
            return false;
        checkpoint start = begin_afresh(self);
        previous = parse_whole_statement(self);
        if (!previous && !skip_after_error(self, &start))
            return false;
        previous = self->doubts == doubts ? previous : NULL;
        doubts = self->doubts;
    }
}

expr *parse_block(parser *self) {
    expr *block = new_expr(self, EXPR_SEQUENCE, origin_here(self), NOTHING);
    uint32_t mark = self->stack.count;
    uint32_t scope = self->symbols.count;
    uint32_t earlier_doubts = self->earlier_doubts;
    const char *brace = *self->in->at == '{' ? self->in->at : scan_previous_end(self->in) - 1;
    if (!block || !(scan_expect(self->in, '{') || assume_brace(self)) || !nest(self) ||
        !parse_statements(self, brace))
        return NULL;
    self->earlier_doubts = earlier_doubts;
    unnest(self);
    close_scope(self, scope);
    block->list = take_exprs(self, mark);
    return job_ok(self->job) ? block : NULL;
}
