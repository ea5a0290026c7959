/* Variables, and their lists of constraints. */
#include "pdll/survey.h"

variable *new_variable(parser *self, term_id name, origin origin) {
    variable *made = job_ok(self->job) ? allocate(self, sizeof *made) : NULL;
    if (made) {
        made->name = name;
        made->origin = origin;
    }
    return made;
}

static bool refine(parser *self, variable *constrained, pdll_type type, origin origin) {
    pdll_type *known = &constrained->type;
    if (known->kind && known->kind != KIND_UNKNOWN &&
        (known->kind != type.kind || type.kind == KIND_CALLABLE ||
         !type_converts(self->job->context, *known, type)))
        return PDLL_ERROR(self, origin, "the constraint `%s` does not agree with the earlier `%s`",
                          TYPE_TEXT(self, type), TYPE_TEXT(self, *known));
    type.op_name = type.op_name ? type.op_name : known->op_name;
    *known = type;
    return true;
}

/* The word of a core constraint. Those that PDLL lacks are not reserved. */
static item_kind take_core_kind(parser *self) {
    for (item_kind kind = 1; is_register_kind(kind); kind++) {
        const char *word = type_word(kind);
        if (word && slice_is(peek_word(self), word) &&
            (is_keyword(peek_word(self)) ||
             !find_symbol(self, name_find(self->job->context, word))) &&
            take_word(self, word))
            return kind;
    }
    return PDLVM_KIND_NONE;
}

static bool parse_type_constraint(parser *self, variable *constrained, item_kind kind,
                                  bool of_signature) {
    origin at = origin_here(self);
    if (of_signature)
        return PDLL_ERROR(self, at, "a parameter or result cannot have a type in `<>`");
    if (constrained->its_type)
        return PDLL_ERROR(self, at, "the type of this variable is already constrained");
    item_kind wanted = kind_is_range(kind) ? PDLVM_KIND_TYPES : PDLVM_KIND_TYPE;
    expr *type = parse_postfix(self);
    /* `ValueRange<t>` would read as values that all have that type, but mean exactly one. */
    if (type && type->type.kind == PDLVM_KIND_TYPE && wanted == PDLVM_KIND_TYPES)
        return PDLL_ERROR(self, at, "expected a `%s` here, but this is `%s`", type_word(wanted),
                          TYPE_TEXT(self, type->type));
    constrained->its_type = convert(self, type, TYPE_OF_KIND(wanted));
    return constrained->its_type && scan_expect(self->in, '>');
}

/* A name, or a definition in place. */
static expr *parse_constraint_reference(parser *self, origin at) {
    if (slice_is(peek_word(self), "Constraint"))
        return refer_to_callable(self, parse_callable(self, false), at);
    term_id name = expect_identifier(self, "a constraint");
    SURVEY(self, survey_name(self, name, at));
    expr *reference = name ? refer_to_name(self, name, at, "constraint") : NULL;
    const callable *callee = reference ? reference->type.signature : NULL;
    if (reference && reference->type.kind != KIND_UNKNOWN &&
        (!callee || callee->role != CALLABLE_CONSTRAINT))
        return REJECT(self, at, "'%s' is not a constraint", NAME_TEXT(self, name));
    return reference;
}

static bool add_user_constraint(parser *self, variable *constrained, expr *reference, origin at) {
    if (!reference)
        return false;
    if (reference->type.kind == KIND_UNKNOWN || constrained->type.kind == KIND_UNKNOWN) {
        constrained->type = constrained->type.kind ? constrained->type : UNKNOWN;
        return true;
    }
    const callable *callee = reference->type.signature;
    term_id name = callee->name;
    if (!takes_argument_count(callee, 1))
        return PDLL_ERROR(self, at, "a constraint on a variable must take one argument");
    if (!callee->is_undeclared && callee->parameters.items[0]->type.kind == KIND_CALLABLE)
        return PDLL_ERROR(self, at,
                          "a constraint on a variable cannot take a Constraint or a Rewrite");
    if (!callee->is_undeclared) {
        pdll_type known = constrained->type, taken = callee->parameters.items[0]->type;
        bool converts = known.kind && known.kind != taken.kind &&
                        type_converts(self->job->context, known, taken);
        return (converts || refine(self, constrained, taken, at)) && push_item(self, reference);
    }
    kind_set kinds = accepted_kinds(callee, 0);
    item_kind kind = constrained->type.kind;
    for (item_kind only = 1; !kind && only <= KIND_MASK; only++)
        kind = kinds == 1U << only ? only : kind;
    if (!kind && kinds == KINDS_ANY)
        return PDLL_ERROR(self, at,
                          "'%s' takes any kind: list the variable's first, as in `[Attr, %s]`",
                          NAME_TEXT(self, name), NAME_TEXT(self, name));
    if (!choose_kind(self->job->context, TYPE_OF_KIND(kind), kinds))
        return PDLL_ERROR(self, at, "'%s' takes %s: list that first, as in `[Value, %s]`",
                          NAME_TEXT(self, name), describe_kinds(kinds).text, NAME_TEXT(self, name));
    constrained->type.kind = kind;
    return push_item(self, reference);
}

/* In a signature, it is the type of the parameter unless it is defined in place. */
static bool parse_callable_constraint(parser *self, variable *constrained, origin at) {
    bool is_defined = false;
    expr *reference = refer_to_callable(self, parse_callable_type(self, &is_defined), at);
    return reference && (is_defined ? add_user_constraint(self, constrained, reference, at)
                                    : refine(self, constrained, reference->type, at));
}

static bool parse_constraint(parser *self, variable *constrained, bool of_signature) {
    origin at = origin_here(self);
    slice word = peek_word(self);
    SURVEY(self, complete_constraint(self));
    if (of_signature && (slice_is(word, "Rewrite") || slice_is(word, "Constraint")) &&
        *peek_past_word(self) == '(')
        return parse_callable_constraint(self, constrained, at);
    pdll_type type = TYPE_OF_KIND(take_core_kind(self));
    if (!type.kind)
        return add_user_constraint(self, constrained, parse_constraint_reference(self, at), at);
    if (type.kind == PDLVM_KIND_OP && scan_take(self->in, '<')) {
        id_span names = {0};
        if (*self->in->at != '>' && !parse_op_names(self, &names))
            return false;
        /* Two single names are compared as types. */
        if ((uint64_t)names.count * constrained->op_names.count > 1)
            return PDLL_ERROR(self, at, "the names of this op are already listed");
        type.op_name = names.count == 1 ? names.items[0] : 0;
        constrained->op_names = names.count ? names : constrained->op_names;
        return scan_expect(self->in, '>') && refine(self, constrained, type, at);
    }
    if (kind_in(type.kind, KINDS_ATTR | KINDS_VALUE | KINDS_VALUES) && scan_take(self->in, '<') &&
        !parse_type_constraint(self, constrained, type.kind, of_signature))
        return false;
    return refine(self, constrained, type, at);
}

bool parse_constraints(parser *self, variable *constrained, bool of_signature) {
    uint32_t mark = self->stack.count;
    bool is_list = scan_take(self->in, '[');
    if (!nest(self))
        return false;
    do {
        if (!parse_constraint(self, constrained, of_signature))
            return false;
    } while (is_list && scan_take(self->in, ','));
    unnest(self);
    constrained->constraints = take_exprs(self, mark);
    return (!is_list || scan_expect(self->in, ']')) && job_ok(self->job);
}

static bool initialise(parser *self, variable *declared) {
    expr *value = parse_expression(self);
    if (!value)
        return false;
    if (declared->its_type)
        return PDLL_ERROR(
            self, declared->origin,
            "a variable with a value cannot have a type in `<>`: compare its type_of instead");
    if (value->type.kind == KIND_CALLABLE)
        return PDLL_ERROR(self, value->origin,
                          "a variable cannot hold a `%s`: give that a name of its own",
                          TYPE_TEXT(self, value->type));
    if (!declared->type.kind)
        declared->type =
            value->form == EXPR_OPERATION ? value->type : unless_in_doubt(self, value->type);
    else if (declared->type.kind == value->type.kind && !declared->type.op_name)
        declared->type.op_name = value->type.op_name;
    declared->initial = convert(self, value, declared->type);
    return declared->initial != NULL;
}

variable *parse_variable(parser *self, const char *what) {
    origin at = origin_here(self);
    variable *declared = new_variable(self, expect_identifier(self, what), at);
    if (!declared || (scan_take(self->in, ':') && !parse_constraints(self, declared, false)) ||
        (take_equals(self) && !initialise(self, declared)))
        return NULL;
    if (!declared->type.kind)
        return REJECT(self, at, "'%s' needs a constraint or a value, to give it a type",
                      NAME_TEXT(self, declared->name));
    return declared;
}
