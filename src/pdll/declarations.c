/* Patterns, Constraints and Rewrites. */
#include "pdll/survey.h"

static callable *new_callable(parser *self) {
    callable *made = allocate(self, sizeof *made);
    if (!made)
        return NULL;
    made->origin = origin_here(self);
    made->result_type = NOTHING;
    made->role = take_word(self, "Rewrite")      ? CALLABLE_REWRITE
                 : take_word(self, "Constraint") ? CALLABLE_CONSTRAINT
                                                 : CALLABLE_PATTERN;
    return made;
}

static bool peek_body(const parser *self) {
    return *self->in->at == '{' || *self->in->at == '=';
}

/* `name: constraints`, or without `needs_name` also the constraints alone. */
static variable *parse_slot(parser *self, bool needs_name) {
    variable *slot = new_variable(self, 0, origin_here(self));
    if (slot && (needs_name || (peek_word(self).size && *peek_past_word(self) == ':'))) {
        slot->name = expect_identifier(self, "the name of a parameter");
        if (!slot->name || !scan_expect(self->in, ':'))
            return NULL;
    }
    return slot && parse_constraints(self, slot, true) ? slot : NULL;
}

static bool type_results(parser *self, callable *declared) {
    variable_list results = declared->results;
    tuple_field *fields = allocate(self, results.count * sizeof *fields);
    for (uint32_t i = 0; fields && i < results.count; i++) {
        fields[i] = (tuple_field){results.items[i]->name, results.items[i]->type};
        if (fields[i].type.kind == KIND_CALLABLE)
            return PDLL_ERROR(self, results.items[i]->origin,
                              "a result cannot be a Constraint or a Rewrite");
        if (is_listed_again(self, results.items[0]->origin, fields[i].label))
            return PDLL_ERROR(self, results.items[i]->origin, "two results are named '%s'",
                              NAME_TEXT(self, fields[i].label));
    }
    if (fields && results.count == 1 && fields[0].label)
        return PDLL_ERROR(self, results.items[0]->origin, "a single result cannot have a name");
    if (fields)
        declared->result_type =
            results.count == 1 ? fields[0].type
                               : (pdll_type){KIND_TUPLE, .count = results.count, .fields = fields};
    return job_ok(self->job);
}

static bool parse_slots(parser *self, bool needs_names) {
    do {
        if (!push_item(self, parse_slot(self, needs_names)))
            return false;
    } while (scan_take(self->in, ','));
    return scan_expect(self->in, ')');
}

static bool parse_signature(parser *self, callable *declared, bool needs_names) {
    uint32_t mark = self->stack.count;
    if (!scan_expect(self->in, '(') ||
        (!scan_take(self->in, ')') && !parse_slots(self, needs_names)))
        return false;
    declared->parameters = take_variables(self, mark);
    if (scan_take_text(self->in, "->") &&
        !(scan_take(self->in, '(') ? parse_slots(self, false)
                                   : push_item(self, parse_slot(self, false))))
        return false;
    declared->results = take_variables(self, mark);
    return type_results(self, declared);
}

static expr *parse_lambda_body(parser *self, callable *declared) {
    origin at = origin_here(self);
    slice word = peek_word(self);
    bool is_statement =
        slice_is(word, "erase") || slice_is(word, "replace") || slice_is(word, "rewrite");
    SURVEY(self, declared->role == CALLABLE_PATTERN
                     ? complete_keywords(self, "erase replace rewrite")
                     : complete_statement(self));
    if (declared->role == CALLABLE_PATTERN && !is_statement)
        return REJECT_TOKEN(self, "`erase`, `replace` or `rewrite`");
    if (is_statement)
        return written_since(self, at, parse_statement(self));
    expr *value = parse_expression(self);
    return value ? new_return(self, value, at) : NULL;
}

static bool is_lambda(const callable *declared) {
    return declared->body->form != EXPR_SEQUENCE;
}

/* Past the signature. A body after `=>` leaves its `;` to the caller. */
static bool parse_body(parser *self, callable *declared) {
    surroundings outer = self->here;
    uint32_t mark = self->symbols.count;
    self->here = (surroundings){declared, .is_rewrite = declared->role == CALLABLE_REWRITE};
    for (uint32_t i = 0; i < declared->parameters.count; i++)
        if (!declare_variable(self, declared->parameters.items[i]))
            return false;
    if (scan_take_text(self->in, "=>"))
        declared->body = parse_lambda_body(self, declared);
    else if (*self->in->at == '{' || SCAN_EXPECTED(self->in, "`{` or `=>`") || assume_brace(self))
        declared->body = parse_block(self);
    declared->range = range_since(self, declared->origin);
    close_scope(self, mark);
    self->here = outer;
    return declared->body && job_ok(self->job);
}

static bool verify_results(parser *self, const callable *declared) {
    const char *word = declared->role == CALLABLE_REWRITE ? "Rewrite" : "Constraint";
    bool has_result = !gives_nothing(declared->result_type);
    if (has_result && !never_continues(declared->body))
        return PDLL_ERROR(self, declared->origin,
                          "this must return `%s`, but can end without `return`",
                          TYPE_TEXT(self, declared->result_type));
    if (has_result && !declared->results.count &&
        (declared->is_recursive || declared->returns_early))
        return PDLL_ERROR(self, declared->origin,
                          "a %s that calls itself or returns early must declare its results", word);
    for (uint32_t i = 0; declared->is_recursive && i < declared->parameters.count; i++)
        if (declared->parameters.items[i]->type.kind == KIND_CALLABLE)
            return PDLL_ERROR(self, declared->parameters.items[i]->origin,
                              "a %s that calls itself cannot take a Constraint or a Rewrite", word);
    return true;
}

static bool bind_to_prelude(parser *self, callable *declared) {
    const symbol *found = find_symbol(self, declared->name);
    declared->has_fault = self->lacks_prelude || (found && found->is_unknown);
    if (!found || resolve_name(self->job->context, declared->name,
                               declared->role == CALLABLE_REWRITE, is_prelude_definition(found))
                          .provider != BY_PRELUDE)
        return true;
    declared->implementation = found->callable;
    declared->has_fault |= found->callable->has_fault;
    return callable_fits(self->job->context, found->callable, declared) ||
           PDLL_ERROR(self, declared->origin,
                      "this declaration of '%s' does not fit its definition in the prelude",
                      NAME_TEXT(self, declared->name)) ||
           PDLL_NOTE(self, found->origin, "that definition is here");
}

static bool skip_native_code(parser *self, callable *declared) {
    slice code;
    declared->has_code = peek_string(self);
    return !declared->has_code || expect_string(self, &code);
}

static bool parse_native(parser *self, callable *declared, bool is_top_level) {
    if (!is_top_level && *self->in->at == ';')
        return PDLL_ERROR(self, declared->origin,
                          "a native without code must be declared at the top level");
    if (!declared->name) /* A host can still bind it, by this name. */
        declared->name = rule_set_name_after_place(self->job, self->rules, declared->origin);
    for (uint32_t i = 0; i < declared->parameters.count; i++)
        if (declared->parameters.items[i]->type.kind == KIND_CALLABLE)
            return PDLL_ERROR(self, declared->parameters.items[i]->origin,
                              "a native cannot take a Constraint or a Rewrite");
    return job_ok(self->job) && skip_native_code(self, declared) &&
           (!is_top_level || expect_semicolon(self, self->text.declaration)) &&
           bind_to_prelude(self, declared);
}

/* `f(x) => f(x)` could never end, so there the name is that of the native which it wraps. */
static bool wraps_its_namesake(parser *self, const callable *declared) {
    const char *arrow = self->in->at;
    bool wraps = scan_take_text(self->in, "=>") &&
                 slice_is(peek_word(self), NAME_TEXT(self, declared->name));
    self->in->at = arrow;
    return wraps;
}

static bool parse_definition(parser *self, callable *declared, bool is_top_level) {
    uint32_t mark = self->symbols.count;
    declared->is_being_parsed = true;
    if (is_top_level && !wraps_its_namesake(self, declared) &&
        !declare(self, (symbol){declared->name, declared->origin, .callable = declared,
                                .may_be_hidden = true}))
        return false;
    bool ok = parse_body(self, declared) && (verify_results(self, declared) || recover(self));
    declared->is_being_parsed = false;
    if (!declared->results.count)
        declared->result_type = unless_in_doubt(self, declared->result_type);
    declared->always_fails =
        ok && never_continues(declared->body) && !ends_in_return(declared->body);
    close_scope(self, mark);
    return ok && (!is_top_level || !is_lambda(declared) ||
                  expect_semicolon(self, self->text.declaration));
}

static bool parse_body_or_code(parser *self, callable *declared, bool is_top_level) {
    return (peek_body(self) ? parse_definition : parse_native)(self, declared, is_top_level);
}

callable *parse_callable(parser *self, bool is_top_level) {
    callable *declared = new_callable(self);
    bool has_name = is_top_level || peek_word(self).size;
    if (declared && has_name) {
        declared->origin = origin_here(self);
        declared->name = expect_identifier(self, "a name");
    }
    if (!declared || !job_ok(self->job) || !parse_signature(self, declared, true))
        return NULL;
    bool ok = parse_body_or_code(self, declared, is_top_level);
    declared->has_fault |= self->has_fault;
    if (!ok || (has_name &&
                !declare(self, (symbol){declared->name, declared->origin, .callable = declared})))
        return NULL;
    if (has_name && !is_top_level)
        SURVEY(self, survey_name(self, declared->name, declared->origin));
    return declared;
}

callable *parse_callable_type(parser *self, bool *is_defined) {
    callable *declared = new_callable(self);
    if (!declared || !parse_signature(self, declared, false))
        return NULL;
    *is_defined = declared->role == CALLABLE_CONSTRAINT && (peek_body(self) || peek_string(self));
    return !*is_defined || parse_body_or_code(self, declared, false) ? declared : NULL;
}

static bool verify_phase_signature(parser *self, callable *declared, bool is_conversion) {
    variable_list parameters = declared->parameters;
    item_kind kind = parameters.count == 1 ? parameters.items[0]->type.kind : PDLVM_KIND_NONE;
    if (!is_conversion)
        return ((kind == PDLVM_KIND_OP || kind == PDLVM_KIND_TYPE) && !declared->results.count) ||
               PDLL_ERROR(self, declared->origin,
                          "`Illegal` takes one Op or one Type, and has no result");
    if (kind != PDLVM_KIND_TYPE ||
        (declared->results.count && declared->result_type.kind != PDLVM_KIND_TYPES))
        return PDLL_ERROR(self, declared->origin,
                          "a `Conversion` takes one Type, and gives a TypeRange");
    if (declared->results.count)
        return true;
    uint32_t mark = self->stack.count;
    variable *result = new_variable(self, 0, declared->origin);
    if (!push_item(self, result))
        return false;
    declared->result_type = result->type = TYPE_OF_KIND(PDLVM_KIND_TYPES);
    declared->results = take_variables(self, mark);
    return job_ok(self->job);
}

callable *parse_phase_constraint(parser *self, bool is_conversion, origin at) {
    callable *declared = allocate(self, sizeof *declared);
    if (!declared)
        return NULL;
    *declared = (callable){CALLABLE_CONSTRAINT, .origin = at, .result_type = NOTHING};
    self->has_conversions |= is_conversion;
    if (!parse_signature(self, declared, false) ||
        !verify_phase_signature(self, declared, is_conversion))
        return NULL;
    if (!is_conversion && scan_take(self->in, ';')) {
        /* The constraints on its parameter say all. */
        declared->slot_count = 1;
        declared->range = range_since(self, at);
        declared->body = new_expr(self, EXPR_SEQUENCE, at, NOTHING);
        return declared->body ? declared : NULL;
    }
    if (!parse_body(self, declared) || !verify_results(self, declared) ||
        (is_lambda(declared) && !scan_expect(self->in, ';')))
        return NULL;
    declared->always_fails = never_continues(declared->body) && !ends_in_return(declared->body);
    if (!is_conversion && !gives_nothing(declared->result_type))
        return REJECT(self, at, "`Illegal` has no result: its body must be a condition");
    return declared;
}

/* `recursion` changes nothing, since every pattern may match its own output. */
static bool parse_metadata(parser *self, callable *pattern) {
    static const char *const words[] = {"benefit", "recursion", "commutative"};
    bool is_given[COUNT_OF(words)] = {false};
    do {
        origin at = origin_here(self);
        size_t which = 0;
        SURVEY(self, complete_keywords(self, "benefit recursion commutative"));
        while (which < COUNT_OF(words) && !take_word(self, words[which]))
            which++;
        if (which == COUNT_OF(words))
            return SCAN_EXPECTED(self->in, "`benefit`, `recursion` or `commutative`");
        if (is_given[which])
            return PDLL_ERROR(self, at, "`%s` is given twice", words[which]);
        is_given[which] = true;
        uint64_t benefit = pattern->benefit;
        if (which == 0 && !(scan_expect(self->in, '(') &&
                            scan_expect_number(self->in, RULE_BENEFIT_LIMIT, &benefit) &&
                            scan_expect(self->in, ')')))
            return false;
        pattern->benefit = (uint32_t)benefit;
    } while (scan_take(self->in, ','));
    pattern->is_commutative = is_given[2];
    return true;
}

callable *parse_pattern(parser *self) {
    callable *pattern = new_callable(self);
    if (!pattern || !take_word(self, "Pattern"))
        return NULL;
    origin name_origin = origin_here(self);
    pattern->benefit = NO_INDEX;
    if (peek_word(self).size && !is_keyword(peek_word(self)))
        pattern->name = expect_identifier(self, "a name");
    SURVEY(self, complete_keywords(self, "with"));
    if (take_word(self, "with") && !parse_metadata(self, pattern) && !skip_to_body(self))
        return NULL;
    if (!parse_body(self, pattern) || (is_lambda(pattern) && !scan_expect(self->in, ';')))
        return NULL;
    if (!ends_in_rewrite(pattern->body) &&
        !PDLL_ERROR(self, pattern->origin,
                    "a Pattern must end with `erase`, `replace` or `rewrite`") &&
        !recover(self))
        return NULL;
    return !pattern->name || declare(self, (symbol){pattern->name, name_origin,
                                                    .callable = &self->any_pattern})
               ? pattern
               : NULL;
}
