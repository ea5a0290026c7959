/* The extensions that hold statements: loops, quantifiers, `if`, regions and placements. */
#include "pdll/parser.h"

static variable *parse_element(parser *self) {
    origin at = origin_here(self);
    variable *element = new_variable(
        self, take_word(self, "_") ? 0 : expect_identifier(self, "the name of an element"), at);
    if (!element)
        return NULL;
    if (!take_word(self, "in"))
        return REJECT_TOKEN(self, "`in`");
    element->initial = convert_to_range(self, parse_postfix(self));
    if (!element->initial)
        return NULL;
    element->type = unless_in_doubt(self, TYPE_OF_KIND(kind_element(element->initial->type.kind)));
    return element;
}

static variable *parse_carried(parser *self) {
    variable *carried = parse_variable(self, "the name of a carried value");
    if (!carried)
        return NULL;
    pdll_type type = ungrouped(carried->type);
    type = TYPE_OF_KIND(type.kind == KIND_TUPLE ? range_kind_of(type) : type.kind);
    if (!carried->initial || !type.kind || carried->constraints.count)
        return REJECT(
            self, carried->origin,
            "a carried value is written `name = value`, or `name: ValueRange = ()` if it is empty");
    type.number = ungrouped(carried->type).number == BOOLEAN ? BOOLEAN : 0;
    carried->type = unless_in_doubt(self, type);
    carried->initial = convert(self, carried->initial, type);
    return carried->initial ? carried : NULL;
}

static variable *parse_block_argument(parser *self) {
    variable *argument = parse_variable(self, "the name of a block argument");
    if (argument && (!argument->its_type || argument->type.kind == PDLVM_KIND_ATTR ||
                     argument->constraints.count))
        return REJECT(
            self, argument->origin,
            "a block argument is written `name: Value<type>` or `name: ValueRange<types>`");
    return argument;
}

/* From the opening parenthesis to the closing one. */
static bool parse_variables(parser *self, variable *(*parse_one)(parser *self),
                            variable_list *list) {
    uint32_t mark = self->stack.count;
    if (!scan_expect(self->in, '('))
        return false;
    if (parse_one != parse_block_argument || *self->in->at != ')') {
        do {
            if (!push_item(self, parse_one(self)))
                return false;
        } while (scan_take(self->in, ','));
    }
    *list = take_variables(self, mark);
    return scan_expect(self->in, ')') && job_ok(self->job);
}

static bool parse_loop_options(parser *self, const expr *made) {
    loop_header *loop = made->loop;
    do {
        origin at = origin_here(self);
        if (!loop->index && take_word(self, "index")) {
            if (!scan_expect(self->in, '('))
                return false;
            at = origin_here(self);
            loop->index = new_variable(self, expect_identifier(self, "a name for the index"), at);
            if (!loop->index || !scan_expect(self->in, ')'))
                return false;
            loop->index->type = TYPE_OF_KIND(PDLVM_KIND_ATTR);
        } else if (loop->carried.count || !take_word(self, "init")) {
            return SCAN_EXPECTED(self->in, "`index` or `init`, once each");
        } else if (made->form == EXPR_SOME || made->form == EXPR_ALL) {
            return PDLL_ERROR(self, at, "only a foreach can carry values");
        } else if (!parse_variables(self, parse_carried, &loop->carried)) {
            return false;
        }
    } while (scan_take(self->in, ','));
    return true;
}

static bool declare_all(parser *self, variable_list variables) {
    for (uint32_t i = 0; i < variables.count; i++)
        if (!declare_variable(self, variables.items[i]))
            return false;
    return true;
}

static pdll_type type_of_carried(parser *self, variable_list carried) {
    tuple_field *fields = allocate(self, carried.count * sizeof *fields);
    for (uint32_t i = 0; fields && i < carried.count; i++)
        fields[i] = (tuple_field){carried.items[i]->name, carried.items[i]->type};
    return carried.count == 1
               ? carried.items[0]->type
               : (pdll_type){KIND_TUPLE, .count = fields ? carried.count : 0, .fields = fields};
}

/* In a match, a foreach that only tests is a search. One that yields, or returns from an `if`, runs
 * in order as it does in a rewrite. */
static bool decide_whether_search(parser *self, expr *made) {
    if (!made->subject && (ends_in_return(made->body) || !holds_return(made->body)))
        return true;
    made->form = EXPR_LOOP;
    return !ends_in_rewrite(made->body) ||
           PDLL_ERROR(self, made->origin, "a foreach that yields cannot hold the rewrite");
}

static bool parse_loop(parser *self, expr *made) {
    loop_header *loop = made->loop = allocate(self, sizeof *loop);
    bool is_foreach = made->form == EXPR_EACH || made->form == EXPR_LOOP;
    if (!is_foreach)
        enter_condition(self, true);
    if (!loop || !parse_variables(self, parse_element, &loop->elements) ||
        (take_word(self, "with") && !parse_loop_options(self, made)) ||
        !declare_all(self, loop->elements) || !declare_all(self, loop->carried) ||
        (loop->index && !declare_variable(self, loop->index)))
        return false;
    if (is_foreach) {
        made->type = type_of_carried(self, loop->carried);
        self->here.yield_target = made;
        self->here.is_nested |= made->form == EXPR_LOOP;
    }
    if (!(made->body = parse_block(self)))
        return false;
    if (loop->carried.count && !made->subject)
        return PDLL_ERROR(self, made->origin,
                          "this foreach carries values, but never yields new ones");
    if (made->form == EXPR_EACH && decide_whether_search(self, made) && made->form == EXPR_LOOP)
        self->here.owner->returns_early |= holds_return(made->body);
    return job_ok(self->job);
}

static bool verify_carried(parser *self, const expr *loop, const expr *value) {
    uint32_t count = loop->loop->carried.count;
    pdll_type type = ungrouped(value->type);
    uint32_t yielded = type.kind == KIND_TUPLE ? type.count : 1;
    if (count == yielded || (count == 1 && kind_is_range(loop->type.kind)))
        return true;
    return PDLL_ERROR(self, value->origin,
                      "the number of values differs: this yields %u, but the foreach carries %u",
                      yielded, count);
}

bool yields_convert(const pdlvm_context *context, const expr *target, pdll_type type) {
    bool collects =
        (target->form == EXPR_LOOP || target->form == EXPR_EACH) && target->loop->collects;
    if (collects ? !kind_in(type.kind, KINDS_RANGE) : !target->is_value)
        return false;
    for (const expr *yield = target->subject; yield; yield = yield->body)
        if (!type_converts(context, yield->subject->type, type))
            return false;
    return true;
}

/* The target's type may widen later, so conversion waits until then. */
static bool type_yield(parser *self, expr *target, expr *value) {
    const pdlvm_context *context = self->job->context;
    bool is_loop = target->form != EXPR_IF;
    if (is_loop && target->loop->carried.count)
        return verify_carried(self, target, value) && convert(self, value, target->type);
    /* Ops stand for their results, until a range of ops is yielded beside them. */
    pdll_type ops = TYPE_OF_KIND(PDLVM_KIND_OPS);
    if (target->type.kind == PDLVM_KIND_VALUES && range_kind_of(value->type) == ops.kind &&
        yields_convert(context, target, ops))
        target->type = ops;
    if (is_loop && !target->loop->collects && range_kind_of(value->type)) {
        target->loop->collects = true;
        target->type = TYPE_OF_KIND(range_kind_of(value->type));
    }
    if (is_loop)
        return convert(self, value,
                       target->loop->collects ? target->type : TYPE_OF_KIND(PDLVM_KIND_VALUES));
    if (!target->is_value && value->type.kind != KIND_CALLABLE)
        target->type = value->type;
    target->is_value = true;
    return widen_type(self->job, &self->storage, &target->type, value->type) ||
           PDLL_ERROR(self, value->origin, "this yields `%s`, but another branch yields `%s`",
                      TYPE_TEXT(self, value->type), TYPE_TEXT(self, target->type));
}

expr *parse_yield(parser *self, origin at) {
    expr *target = self->here.yield_target;
    if (!target)
        return REJECT(self, at,
                      "`yield` belongs in a foreach, or in an `if` that gives a value%s%s",
                      self->here.barrier ? ", and cannot leave " : "",
                      self->here.barrier ? self->here.barrier : "");
    expr *value = parse_expression(self);
    expr *statement = value && (is_in_doubt(self) || type_yield(self, target, value))
                          ? new_expr(self, EXPR_YIELD, at, NOTHING)
                          : NULL;
    if (statement) {
        statement->subject = value;
        statement->target = target;
        statement->body = target->subject;
        target->subject = statement;
    }
    return statement;
}

static expr *parse_conditions(parser *self) {
    expr *conditions = new_expr(self, EXPR_SEQUENCE, origin_here(self), NOTHING);
    surroundings outer = enter_condition(self, false);
    bool ok = conditions && scan_expect(self->in, '(') &&
              (*self->in->at != ')' || SCAN_EXPECTED(self->in, "a condition")) &&
              parse_expression_list(self, ')', &conditions->list);
    self->here = outer;
    for (uint32_t i = 0; ok && i < conditions->list.count; i++)
        ok = (conditions->list.items[i] = as_condition(self, conditions->list.items[i]));
    return ok ? conditions : NULL;
}

static bool parse_if(parser *self, expr *made, bool is_statement) {
    uint32_t mark = self->stack.count;
    uint32_t scope = self->symbols.count;
    self->here.is_nested = true;
    self->here.yield_target = is_statement ? self->here.yield_target : made;
    bool has_else;
    do {
        if (!push_item(self, parse_conditions(self)) || !push_item(self, parse_block(self)))
            return false;
        close_scope(self, scope);
        has_else = take_contextual(self, "else", 0);
    } while (has_else && take_word(self, "if"));
    made->list = take_exprs(self, mark);
    if (has_else && !(made->body = parse_block(self)))
        return false;
    return job_ok(self->job) &&
           (!made->is_value || all_branches_leave(made) ||
            PDLL_ERROR(self, made->origin,
                       "an `if` that gives a value needs an `else`, and must yield on every path"));
}

static bool parse_region(parser *self, expr *made) {
    made->type = TYPE_OF_KIND(PDLVM_KIND_REGION);
    made->loop = allocate(self, sizeof *made->loop);
    if (!made->loop || !parse_variables(self, parse_block_argument, &made->loop->elements) ||
        !declare_all(self, made->loop->elements))
        return false;
    self->here.barrier = "a region";
    self->here.yield_target = NULL;
    return (made->body = parse_block(self)) != NULL;
}

static bool parse_placed(parser *self, expr *made, const char *word) {
    bool is_within = strcmp(word, "inside") == 0 || strcmp(word, "at_end") == 0;
    made->number = strcmp(word, "after") == 0 || strcmp(word, "at_end") == 0;
    expr *place = scan_expect(self->in, '(') ? parse_expression(self) : NULL;
    if (!place)
        return false;
    item_kind kind = !is_within                                        ? PDLVM_KIND_OP
                     : ungrouped(place->type).kind == PDLVM_KIND_BLOCK ? PDLVM_KIND_BLOCK
                                                                       : PDLVM_KIND_REGION;
    if (!(made->subject = convert(self, place, TYPE_OF_KIND(kind))) || !scan_expect(self->in, ')'))
        return false;
    self->here.barrier = "a block that places ops";
    self->here.yield_target = NULL;
    return (made->body = parse_block(self)) != NULL;
}

static const struct {
    const char *word;
    expr_form form;
} forms[] = {{"foreach", EXPR_EACH}, {"some", EXPR_SOME},     {"all", EXPR_ALL},
             {"if", EXPR_IF},        {"region", EXPR_REGION}, {"before", EXPR_PLACED},
             {"after", EXPR_PLACED}, {"inside", EXPR_PLACED}, {"at_end", EXPR_PLACED}};

bool is_control_word(slice word) {
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (slice_is(word, forms[i].word))
            return true;
    return false;
}

bool parse_control(parser *self, bool is_statement, expr **parsed) {
    if (*peek_past_word(self) != '(')
        return false;
    origin at = origin_here(self);
    size_t which = 0;
    while (which < COUNT_OF(forms) && !take_contextual(self, forms[which].word, '('))
        which++;
    if (which == COUNT_OF(forms))
        return false;
    expr_form form =
        forms[which].form == EXPR_EACH && self->here.is_rewrite ? EXPR_LOOP : forms[which].form;
    surroundings outer = self->here;
    uint32_t scope = self->symbols.count;
    expr *made = new_expr(self, form, at, NOTHING);
    bool is_loop = form == EXPR_EACH || form == EXPR_SOME || form == EXPR_ALL || form == EXPR_LOOP;
    bool ok = made != NULL;
    self->rewrite_steps += outer.is_rewrite && form != EXPR_SOME && form != EXPR_ALL;
    /* The parts of a match that surround it are tested in no set order. */
    if (!outer.is_rewrite && !is_statement)
        self->here.barrier = outer.barrier ? outer.barrier : "an expression of a match";
    if (ok && !is_loop && form != EXPR_IF && !outer.is_rewrite)
        ok = PDLL_ERROR(self, at, "`%s` can be used in a rewrite only", forms[which].word);
    else if (ok)
        ok = is_loop               ? parse_loop(self, made)
             : form == EXPR_IF     ? parse_if(self, made, is_statement)
             : form == EXPR_REGION ? parse_region(self, made)
                                   : parse_placed(self, made, forms[which].word);
    if (ok && made->form == EXPR_EACH && !is_statement)
        ok = PDLL_ERROR(self, at,
                        "in a match, a foreach that yields nothing is a statement; as a "
                        "condition, write `some` or `all`");
    close_scope(self, scope);
    self->here = outer;
    *parsed = ok && job_ok(self->job) ? made : NULL;
    return true;
}
