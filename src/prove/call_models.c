#include "prove/call_models.h"

#include "ir/scalar.h"
#include "prove/functions.h"
#include "prove/validity.h"

static const char reads_erased_op[] = "it calls a built-in on an op that it has erased";

static outcome give(const call *self, item *result) {
    if (result->form == ITEM_NULL)
        return FAILS;
    return rule_get(self->executor->rule, self->ref)->index
               ? bind_computed(self->executor, self->ref + 1, result)
               : HOLDS;
}

/* A rewrite goes on where a call has no answer, so that one path serves both outcomes. */
static outcome require(const call *self, smt_term condition) {
    path *path = self->path;
    if (!self->executor->is_rewriting || condition == SMT_FALSE)
        return path_test(path, condition);
    path->breaks = smt_or(path->smt, path->breaks, smt_not(path->smt, condition));
    return HOLDS;
}

outcome call_blindly(const call *self) {
    path *path = self->path;
    const char *reason = path_words(path, "'%s' is not modelled", self->name);
    for (uint32_t i = 0; i < self->count; i++)
        reason = self->arguments[i]->form == ITEM_UNKNOWN ? self->arguments[i]->reason : reason;
    outcome result = path_guess(path, reason);
    uint32_t output_count = rule_get(self->executor->rule, self->ref)->index;
    for (uint32_t i = 0; i < output_count && result == HOLDS; i++)
        result = bind_item(self->executor, self->ref + 1 + i, unknown_item(path, reason));
    return result;
}

static term_id name_in(const call *self, uint32_t index) {
    const item *argument = self->arguments[index];
    return argument->form == ITEM_TERM ? attr_string_name(self->path->job->context, argument->term)
                                       : 0;
}

static outcome get_attribute(const call *self) {
    item *holder = self->arguments[0], *found = &self->path->null;
    if (holder->is_erased)
        return path_gap(self->path, reads_erased_op);
    if (!name_in(self, 1) || holder->form == ITEM_DICTIONARY || holder->form == ITEM_UNKNOWN ||
        holder->form == ITEM_TERM || (holder->form == ITEM_OP && !holder->definition))
        return call_blindly(self);
    if (holder->form == ITEM_OP)
        found = attribute_of(self->path, holder, name_in(self, 1));
    if (found->form == ITEM_UNKNOWN && path_guess(self->path, found->reason) == FAILS)
        found = &self->path->null;
    return give(self, found->form == ITEM_NULL && self->count == 3 ? self->arguments[2] : found);
}

static outcome or_default(const call *self) {
    return give(self, self->arguments[self->arguments[0]->form == ITEM_NULL]);
}

static outcome attribute_type(const call *self) {
    return give(self, type_of_item(self->path, self->arguments[0]));
}

/* The attribute is not known, but it is no string. */
static outcome enum_case(const call *self) {
    item_form form = self->arguments[0]->form;
    return form == ITEM_FLAGS || form == ITEM_NUMBER ? FAILS : call_blindly(self);
}

static bool is_numeric_constant(const op_definition *definition) {
    const op_part *value = definition_find_attribute(definition, definition->constant_attribute);
    return value && definition->meaning_count && !value->default_value;
}

/* One of the constant ops that have a meaning. arith.constant takes every type, so it also stands
 * for those that have none. */
static term_id choose_constant_op(path *self) {
    const pdlvm_context *context = self->job->context;
    meet_dialect(self->job, name_of(self->job, "arith.constant"));
    uint32_t count = 0;
    for (uint32_t i = 0; i < context->definitions.count; i++)
        count += is_numeric_constant(context->definitions.items[i]);
    uint32_t to_skip = path_choose(self, count);
    for (uint32_t i = 0; i < context->definitions.count; i++)
        if (is_numeric_constant(context->definitions.items[i]) && !to_skip--)
            return context->definitions.items[i]->name;
    return 0;
}

static outcome constant_value(const call *self) {
    path *path = self->path;
    item *op = producer_of(path, self->arguments[0]);
    if (op->is_erased)
        return path_gap(path, reads_erased_op);
    if (op->form == ITEM_OP && !op->term) {
        if (!path->must_hold && path_choose(path, 2))
            return FAILS;
        term_id name = choose_constant_op(path);
        if (name && name_op(path, op, name) == ENDS)
            return ENDS;
    }
    if (!op->definition)
        return call_blindly(self);
    return give(self, find_attribute(path, op->now.attributes, op->definition->constant_attribute));
}

static bool is_in_match(const call *self) {
    return self->ref < self->executor->rule->first_rewrite;
}

/* The argument is a value, a range of them, or an op. */
static item_list values_asked_about(const call *self) {
    return self->arguments[0]->form == ITEM_VALUE ? (item_list){self->arguments, 1}
                                                  : self->arguments[0]->list;
}

/* An unused result of the root need not be kept, and an unused op may be erased. */
static outcome is_unused(const call *self) {
    path *path = self->path;
    item_list values = values_asked_about(self);
    bool holds = path_guess(path, "it asks whether a value is used") == HOLDS;
    for (uint32_t i = 0; i < values.count; i++) {
        item *value = resolve(values.items[i]);
        if (!holds)
            value->has_other_use = true;
        else if (is_in_match(self))
            value->is_unused = true;
        else
            value->unused_until = path->uses_added + 1;
    }
    path->facts_learnt++;
    return holds_if(holds);
}

/* An op may be erased along with its only user. */
static outcome has_one_use(const call *self) {
    path *path = self->path;
    item_list values = values_asked_about(self);
    bool holds = path_guess(path, "it asks how often a value is used") == HOLDS;
    for (uint32_t i = 0; i < values.count && is_in_match(self); i++) {
        resolve(values.items[i])->has_one_use |= holds;
        resolve(values.items[i])->has_other_use |= !holds;
    }
    path->facts_learnt++;
    return holds_if(holds);
}

/* A rewrite may use what comes before the root. */
static outcome dominates(const call *self) {
    outcome result = path_guess(self->path, "it asks which op comes first");
    if (result == HOLDS)
        note_dominance(self->path, self->arguments[0], self->arguments[1]);
    return result;
}

static outcome combine_flags(const call *self) {
    path *path = self->path;
    smt *smt = path->smt;
    const item *left = self->arguments[0], *right = self->arguments[1];
    term_id like = left->form == ITEM_FLAGS    ? left->term
                   : right->form == ITEM_FLAGS ? right->term
                                               : 0;
    smt_term a, b;
    if (!like || !item_as_flags(path, left, like, &a) || !item_as_flags(path, right, like, &b))
        return call_blindly(self);
    if (strcmp(self->name, "has_flags") == 0)
        return require(self, smt_equal(smt, smt_apply(smt, "bvand", a, b), b));
    if (strcmp(self->name, "without_flags") == 0)
        b = smt_make(smt, "(bvnot t%u)", b);
    smt_term bits = smt_apply(smt, strcmp(self->name, "with_flags") == 0 ? "bvor" : "bvand", a, b);
    return give(self, new_item(path, (item){ITEM_FLAGS, .term = like, .number.bits = bits}));
}

/* The solver is far quicker on each number that passes such a test than on all of them at once.
 * Gives WAITS for any other test. */
static outcome choose_constant(path *self, number_operation test, item *constant) {
    scalar_type scalar = scalar_of(self->smt, constant->number.type);
    smt_value chosen = {{0}};
    if (test == DO_IS_ZERO)
        bits_set(chosen.bytes, scalar.width - 1, scalar.format && path_choose(self, 2));
    else if (test == DO_IS_ONE && scalar.format)
        float_from_double(scalar.format, 1, chosen.bytes);
    else if (test == DO_IS_ONE || (test == DO_IS_POWER_OF_TWO && !scalar.format))
        bits_set(chosen.bytes, test == DO_IS_ONE ? 0 : path_choose(self, scalar.width), 1);
    else if (test == DO_IS_ALL_ONES && !scalar.format)
        memset(chosen.bytes, UINT8_MAX, scalar.size);
    else
        return WAITS;
    scalar_trim(&scalar, chosen.bytes);
    constant->merged_into = term_item(self, attr_scalar(self->job, &scalar, chosen.bytes));
    return path_test(self, smt_equal(self->smt, constant->number.bits,
                                     smt_bits(self->smt, scalar.width, chosen.bytes)));
}

outcome call_on_numbers(const call *self, const number_function *function, item **arguments,
                        bool gives_bit) {
    path *path = self->path;
    calculation work = {path->smt, .answers = SMT_TRUE};
    symbolic_number result;
    bool narrows_input =
        !gives_bit && path->must_hold && !self->executor->is_rewriting && arguments[0]->is_input;
    outcome chosen =
        narrows_input ? choose_constant(path, function->operation, arguments[0]) : WAITS;
    if (chosen != WAITS)
        return chosen;
    if (!apply_function(path, &work, function, arguments, &result))
        return call_blindly(self);
    if (work.uninterpreted && !path->guess)
        path->guess = path_words(path, "the solver does not know '%s'", work.uninterpreted);
    if (!result.type && !gives_bit)
        return require(self, smt_and(path->smt, work.answers, result.bits));
    outcome answer = require(self, work.answers);
    return answer == HOLDS ? give(self, number_item(path, test_as_bit(path, result))) : answer;
}

static outcome compare(const call *self) {
    pdlvm_string name = name_string(self->path->job->context, name_in(self, 0));
    const number_function *test = number_function_named(name.data, name.size);
    return test && operation_is_test(test->operation) && test->operation <= DO_IS_NORMAL &&
                   strlen(test->parameters) + 1 == self->count
               ? call_on_numbers(self, test, self->arguments + 1, true)
               : call_blindly(self);
}

static outcome set_attribute(const call *self) {
    path *path = self->path;
    item *op = self->arguments[0];
    term_id name = name_in(self, 1);
    if (!name)
        return path_gap(path, "it computes the name of an attribute");
    if (!name_string(path->job->context, name).size)
        return FAILS;
    item *value = self->count == 3 ? attribute_for(path, op->term, name, self->arguments[2]) : NULL;
    const op_part *part = op->definition ? definition_find_attribute(op->definition, name) : NULL;
    op_state state = op->now;
    state.attributes =
        with_attribute(path, state.attributes, name,
                       value ? value : term_item(path, part ? part->default_value : 0));
    return change_op(path, op, state);
}

static outcome set_operands(const call *self) {
    item *values = join_items(self->path, (item_list){self->arguments + 1, self->count - 1});
    if (values->form == ITEM_UNKNOWN)
        return path_gap(self->path, values->reason);
    item *op = self->arguments[0];
    return change_op(self->path, op, (op_state){values->list, op->now.attributes});
}

static outcome set_operand(const call *self) {
    path *path = self->path;
    item *op = self->arguments[0];
    int64_t index;
    if (self->arguments[2]->form == ITEM_UNKNOWN)
        return path_gap(path, self->arguments[2]->reason);
    if (self->arguments[1]->form != ITEM_TERM ||
        !attr_integer_value(path->job->context, self->arguments[1]->term, &index) || index < 0)
        return path_gap(path, "it computes the index of an operand");
    item_list operands = join_items(path, op->now.operands)->list;
    if (index < operands.count)
        operands.items[index] = self->arguments[2];
    return index < operands.count || !op->definition
               ? change_op(path, op, (op_state){operands, op->now.attributes})
               : FAILS;
}

static outcome redirect_uses(const call *self) {
    return replace_uses(self->path, self->arguments[0], self->arguments[1]);
}

/* A location has no bearing on what an op computes. */
static outcome set_location(const call *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        const item *argument = self->arguments[i];
        if (argument->is_erased)
            return path_gap(self->path, reads_erased_op);
        if (argument->form != ITEM_UNKNOWN && argument->form < ITEM_VALUE)
            return holds_if(self->count == 2 && attr_kind(self->path->job->context,
                                                          argument->term) == PDLVM_ATTR_LOCATION);
    }
    return HOLDS;
}

static outcome change_nothing(const call *self) {
    (void)self;
    return HOLDS;
}

/* The rule stops the run on purpose, so no IR comes of this path. */
static outcome stop_run(const call *self) {
    (void)self;
    return ENDS;
}

static const call_model models[] = {
    {"has_attr", get_attribute, false},        {"get_attr", get_attribute, false},
    {"get_attr_or", get_attribute, false},     {"or_default", or_default, false},
    {"attr_type", attribute_type, false},      {"enum_case", enum_case, false},
    {"constant_value", constant_value, false}, {"is_unused", is_unused, false},
    {"has_one_use", has_one_use, false},       {"is_before", dominates, false},
    {"dominates", dominates, false},           {"has_flags", combine_flags, false},
    {"with_flags", combine_flags, false},      {"common_flags", combine_flags, false},
    {"without_flags", combine_flags, false},   {"compare", compare, false},
    {"set_attr", set_attribute, false},        {"remove_attr", set_attribute, false},
    {"set_operands", set_operands, false},     {"set_operand", set_operand, false},
    {"replace_uses", redirect_uses, false},    {"set_location", set_location, true},
    {"warning", change_nothing, true},         {"error", stop_run, true},
    {"converted", call_blindly, true},         {"converted_types", call_blindly, true},
};

const call_model *find_model(const char *name) {
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (strcmp(models[i].name, name) == 0)
            return &models[i];
    return NULL;
}
