/* Calls of built-ins. The engine runs those whose arguments are known, and others are modelled. */
#include "builtins/builtins.h"
#include "dialects/constraints.h"
#include "prove/call_models.h"
#include "rules/resolver.h"

static bool describe(path *self, const item *argument, item_kind kind, call_term *known) {
    *known = (call_term){kind, .term = argument->term};
    if (kind_element(kind) != PDLVM_KIND_TYPE && kind_element(kind) != PDLVM_KIND_ATTR)
        return false;
    if (argument->form != ITEM_RANGE)
        return argument->form == ITEM_TERM || argument->form == ITEM_NULL;
    term_id *terms = pool_alloc(self->job, &self->storage, argument->list.count * sizeof *terms);
    for (uint32_t i = 0; terms && i < argument->list.count; i++) {
        const item *element = resolve(argument->list.items[i]);
        terms[i] = element->term;
        if (element->form != ITEM_TERM)
            return false;
    }
    known->range = (id_span){terms, argument->list.count};
    return terms != NULL;
}

static item *item_of_known(path *self, call_term known) {
    return kind_is_range(known.kind) ? range_of_terms(self, known.range)
                                     : term_item(self, known.term);
}

/* Gives WAITS if an argument is not known. */
static outcome call_in_engine(const call *self, const native *callee) {
    path *path = self->path;
    const rule *rule = self->executor->rule;
    const rule_node *node = rule_get(rule, self->ref);
    call_term items[MOST_CALL_TERMS];
    if (self->count + node->index > MOST_CALL_TERMS)
        return WAITS;
    for (uint32_t i = 0; i < self->count; i++)
        if (!describe(path, self->arguments[i], rule_get(rule, node->operands.items[i])->kind,
                      &items[i]))
            return WAITS;
    for (uint32_t i = 0; i < node->index; i++)
        if (!describe(path, &path->null, rule_get(rule, self->ref + 1 + i)->kind,
                      &items[self->count + i]))
            return WAITS;
    call_outcome called = sandbox_call(path->sandbox, callee, items, self->count, node->index);
    if (called == CALL_FAILED && !self->executor->is_rewriting)
        return path_gap(path, path_words(path, "its match may fail: %s", path->sandbox->complaint));
    outcome result = holds_if(called == CALL_HOLDS);
    for (uint32_t i = 0; i < node->index && result == HOLDS; i++)
        result = bind_item(self->executor, self->ref + 1 + i,
                           item_of_known(path, items[self->count + i]));
    return result;
}

/* A constraint of a dialect file that tests only the type of a number holds for all or for none. */
static void stand_in_for_number(const call *self, const native *callee) {
    const dialect_constraint *constraint =
        dialect_constraint_find(self->path->job->context, callee->name);
    if (condition_reads_value(self->path->job->context, constraint->condition))
        return;
    self->arguments[0] =
        term_item(self->path, zero_of(self->path->smt, self->arguments[0]->number.type));
}

static outcome call_unnegated(call *self, const resolved_name *callee) {
    if (callee->provider == BY_DIALECT && self->arguments[0]->form == ITEM_NUMBER)
        stand_in_for_number(self, &callee->native);
    const call_model *model = callee->provider == BY_BUILT_IN ? find_model(self->name) : NULL;
    outcome result = model && model->is_always_modelled ? model->model(self)
                                                        : call_in_engine(self, &callee->native);
    if (result != WAITS)
        return result;
    for (uint32_t i = 0; callee->native.takes_no_nulls && i < self->count; i++)
        if (self->arguments[i]->form == ITEM_NULL)
            return FAILS;
    if (model)
        return model->model(self);
    if (callee->native.is_rewrite)
        return path_gap(self->path, path_words(self->path, "'%s' is not modelled", self->name));
    const number_function *function = callee->provider == BY_BUILT_IN
                                          ? number_function_named(self->name, strlen(self->name))
                                          : NULL;
    return function ? call_on_numbers(self, function, self->arguments, false) : call_blindly(self);
}

outcome run_call(executor *self, node_ref ref, item_list arguments) {
    path *path = self->path;
    const rule_node *node = rule_get(self->rule, ref);
    resolved_name callee = resolve_name(path->job->context, node->name, true, false);
    /* An operator calls a built-in by another name. */
    const char *name = callee.provider == BY_BUILT_IN ? ((const builtin *)callee.native.user)->name
                                                      : path_name(path, node->name);
    call made = {self, path, ref, name, arguments.items, arguments.count};
    bool must_hold = path->must_hold;
    path->must_hold &= !node->is_negated;
    outcome result = call_unnegated(&made, &callee);
    path->must_hold = must_hold;
    return node->is_negated && result != ENDS ? holds_if(result == FAILS) : result;
}
