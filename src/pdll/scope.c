/* What names mean. As in MLIR, a declaration may not hide another; but it may hide all that the
 * file did not declare: the prelude's names, a dialect's constraints, and natives. */
#include "pdll/survey.h"

const symbol *find_symbol(const parser *self, term_id name) {
    uint32_t number = name ? map_get(&self->visible, name) : 0;
    return number ? &self->symbols.items[number - 1] : NULL;
}

bool is_prelude_definition(const symbol *found) {
    return found && found->is_of_prelude && found->callable && found->callable->body &&
           found->callable->role != CALLABLE_PATTERN;
}

/* Either one may be meant from here on. */
static COLD bool reject_second_definition(parser *self, symbol *second, const symbol *first) {
    (void)(CERTAIN_ERROR(self, second->origin, "'%s' is already defined",
                         NAME_TEXT(self, second->name)) ||
           PDLL_NOTE(self, first->origin, "the first definition is here"));
    *second = (symbol){second->name, second->origin, .is_unknown = true};
    return recover(self);
}

bool declare(parser *self, symbol declared) {
    const symbol *earlier = find_symbol(self, declared.name);
    if (earlier && !earlier->may_be_hidden && !reject_second_definition(self, &declared, earlier))
        return false;
    declared.hidden = map_get(&self->visible, declared.name);
    uint32_t *visible = map_cell(self->job, &self->visible, declared.name);
    if (!visible || !VEC_PUSH(self->job, &self->symbols, declared))
        return false;
    *visible = self->symbols.count;
    return true;
}

void close_scope(parser *self, uint32_t mark) {
    while (self->symbols.count > mark) {
        const symbol *last = &self->symbols.items[--self->symbols.count];
        *map_known_cell(&self->visible, last->name) = last->hidden;
    }
}

bool declare_variable(parser *self, variable *declared) {
    declared->owner = self->here.owner;
    declared->slot = self->here.owner->slot_count++;
    if (declared->name &&
        !declare(self, (symbol){declared->name, declared->origin, .variable = declared}))
        return false;
    SURVEY(self, survey_name(self, declared->name, declared->origin));
    return true;
}

static bool is_one_kind(kind_set kinds) {
    return !(kinds & (kinds - 1));
}

static item_kind lowest_kind(kind_set kinds) {
    item_kind kind = 0;
    while (!kind_in(kind, kinds))
        kind++;
    return kind;
}

/* A native needs no declaration if its signature gives each result one kind. */
static callable *from_native(parser *self, const native *found, origin origin) {
    id_span results = found->has_results_only_if_declared ? (id_span){0} : found->results.kinds;
    callable *made = allocate(self, sizeof *made);
    tuple_field *fields = made ? allocate(self, results.count * sizeof *fields) : NULL;
    if (!fields)
        return NULL;
    for (uint32_t i = 0; i < results.count; i++) {
        if (found->results.last_repeats || !is_one_kind(results.items[i]))
            return REJECT(self, origin,
                          "native '%s' must be declared, as its signature leaves its results open",
                          NAME_TEXT(self, found->name));
        fields[i].type = TYPE_OF_KIND(lowest_kind(results.items[i]));
    }
    *made = (callable){found->is_rewrite ? CALLABLE_REWRITE : CALLABLE_CONSTRAINT, found->name,
                       origin, .accepted = found->arguments, .is_undeclared = true};
    made->result_type = results.count == 1
                            ? fields[0].type
                            : (pdll_type){KIND_TUPLE, .count = results.count, .fields = fields};
    return made;
}

static bool report_unknown(parser *self, term_id name, origin origin, const char *what) {
    const pdlvm_context *context = self->job->context;
    spelling search = {.written = name_text(context, name)};
    slice word = {search.written, strlen(search.written)};
    for (uint32_t i = self->symbols.count; self->symbols.items && i--;)
        spelling_consider(&search, name_text(context, self->symbols.items[i].name));
    for (item_kind kind = 0; is_register_kind(kind); kind++)
        if (type_word(kind))
            spelling_consider(&search, type_word(kind));
    for (size_t i = 0; intrinsic_name(i); i++)
        spelling_consider(&search, intrinsic_name(i));
    suggest_names(context, true, &search);
    if (is_intrinsic(word))
        return CERTAIN_ERROR(self, origin, "'%s' is part of the language, and can only be called",
                             search.written);
    if (is_control_word(word))
        return CERTAIN_ERROR(self, origin, "unknown %s '%s'; as a keyword, it needs '(' after it",
                             what, search.written);
    const callable *owner = self->here.owner;
    if (owner && owner->name == name && owner->role != CALLABLE_PATTERN)
        return CERTAIN_ERROR(self, origin,
                             "'%s' cannot call itself: only what is defined at the top level can",
                             search.written);
    return CERTAIN_ERROR(self, origin, "unknown %s '%s'%s%s%s", what, search.written,
                         SPELLING_HINT(search));
}

/* It may be a misspelt keyword, and then the rest of the statement will not parse. The mistake may
 * also lie where the name should have been declared, so a declaration reports it only once. */
static COLD expr *reject_unknown(parser *self, term_id name, origin at, const char *what) {
    if (self->lacks_file || self->lacks_prelude || self->survey)
        return new_unknown(self, at);
    uint32_t declaration = scan_offset(self->in, self->text.declaration);
    if (!is_listed_again(self, (origin){self->file, declaration}, name))
        report_unknown(self, name, at, what);
    self->job->errors->is_adrift = true;
    return recover(self) ? new_unknown(self, at) : NULL;
}

expr *refer_to_callable(parser *self, callable *named, origin origin) {
    expr *reference = named ? new_expr(self, EXPR_CALLABLE, origin,
                                       (pdll_type){KIND_CALLABLE, .signature = named})
                            : NULL;
    if (reference) {
        reference->callable = named;
        self->has_fault |= named->has_fault;
    }
    return reference;
}

/* Nothing shows that the C++ does what the built-in of the same name does. */
static bool would_run_built_in(const parser *self, const callable *named) {
    return named->has_code && !named->implementation &&
           resolve_name(self->job->context, named->name, named->role == CALLABLE_REWRITE, false)
                   .provider == BY_BUILT_IN;
}

/* A rewrite is found in a match too, for an error that says what is wrong with that. */
static expr *refer_to_undefined(parser *self, term_id name, const symbol *found, origin origin,
                                const char *what) {
    const pdlvm_context *context = self->job->context;
    resolved_name resolved = resolve_name(context, name, self->here.is_rewrite, found != NULL);
    if (resolved.provider == BY_NOTHING)
        resolved = resolve_name(context, name, true, false);
    if (resolved.provider == BY_NOTHING)
        return reject_unknown(self, name, origin, what);
    return refer_to_callable(self,
                             found && resolved.provider == BY_PRELUDE
                                 ? found->callable
                                 : from_native(self, &resolved.native, origin),
                             origin);
}

static expr *declare_on_this_side(parser *self, const variable *other, origin origin) {
    if (self->here.binds_nothing || !is_register_kind(other->type.kind))
        return REJECT(self, origin,
                      "'%s' belongs to another side of the `or`, and is not bound here",
                      NAME_TEXT(self, other->name));
    variable *own = new_variable(self, other->name, origin);
    if (!own)
        return NULL;
    own->type = TYPE_OF_KIND(other->type.kind);
    expr *definition =
        declare_variable(self, own) ? new_expr(self, EXPR_DEFINITION, origin, own->type) : NULL;
    if (definition)
        definition->variable = own;
    return definition;
}

expr *refer_to_name(parser *self, term_id name, origin origin, const char *what) {
    const symbol *found = find_symbol(self, name);
    if (!found || is_prelude_definition(found))
        return refer_to_undefined(self, name, found, origin, what);
    if (found->is_unknown || (found->variable && found->variable->type.kind == KIND_UNKNOWN))
        return new_unknown(self, origin);
    if (found->variable && found->is_of_other_side)
        return declare_on_this_side(self, found->variable, origin);
    if (found->parameter) {
        expr *read = new_expr(self, EXPR_PRIMITIVE, origin, found->parameter->type);
        if (read) {
            read->primitive = found->parameter->primitive;
            read->term = name;
        }
        return read;
    }
    if (found->variable) {
        expr *reference = new_expr(self, EXPR_VARIABLE, origin, found->variable->type);
        if (reference)
            reference->variable = found->variable;
        return reference;
    }
    callable *named = found->callable;
    if (named->role == CALLABLE_PATTERN)
        return REJECT(self, origin, "'%s' is a Pattern, which nothing can refer to",
                      NAME_TEXT(self, name));
    if (would_run_built_in(self, named))
        return REJECT(self, origin,
                      "'%s' has a body in C++, which may differ from the built-in of that name: "
                      "define it in a prelude, or remove the body to use the built-in",
                      NAME_TEXT(self, name));
    named->is_recursive |= named->is_being_parsed;
    return refer_to_callable(self, named, origin);
}
