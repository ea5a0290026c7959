#include "prove/evaluate.h"

#include "pdlvm/dialects.h"
#include "prove/functions.h"

/* The evaluation of one op. */
typedef struct {
    evaluation *run;
    path *path;
    smt *smt;
    const op_definition *definition;
    const named_item *attributes;
    computed_value *values; /* of its operands, and then of its results */
    part_set are_set;
    smt_term poison;
    calculation work;
} op_evaluation;

static item *give_up(const op_evaluation *self, const char *why) {
    path *path = self->path;
    if (!path->gap)
        path->gap = path_words(path, "the meaning of '%s' %s",
                               path_name(path, self->definition->name), why);
    return &path->null;
}

static uint32_t index_of(const op_evaluation *self, term_id part) {
    return (uint32_t)(definition_find_part(self->definition, part) - self->definition->parts);
}

static item *test_item(path *self, smt_term outcome) {
    return number_item(self, (symbolic_number){.bits = outcome});
}

/* An enum reads as the word of its case. */
static item *read_part(const op_evaluation *self, term_id name) {
    uint32_t index = index_of(self, name);
    const op_part *part = &self->definition->parts[index];
    if (part->role != ROLE_ATTRIBUTE)
        return self->are_set & part_bit(index) ? number_item(self->path, self->values[index].number)
                                               : give_up(self, "reads a result that has no value");
    item *value = find_attribute(self->path, self->attributes, name);
    if (value->form == ITEM_UNKNOWN)
        self->path->gap = value->reason;
    for (uint32_t i = 0; part->form.kind == FORM_ENUM && i < part->form.cases.count; i += 2)
        if (value->form == ITEM_TERM && value->term == part->form.cases.items[i + 1])
            return term_item(self->path, attr_string(self->path->job, part->form.cases.items[i]));
    return part->form.kind == FORM_ENUM && !part->form.is_flags && value->form != ITEM_NULL
               ? give_up(self, "reads an enum whose case is not known")
               : value;
}

static item *evaluate(op_evaluation *self, const meaning_expression *expression);

/* An i1 holds if it is true, and any other attribute if it is there. What has no answer fails. */
static smt_term evaluate_test(op_evaluation *self, const meaning_expression *expression) {
    smt_term outer = self->work.answers;
    self->work.answers = SMT_TRUE;
    const item *found = evaluate(self, expression);
    symbolic_number number;
    smt_term holds = found->form != ITEM_NULL;
    if (item_as_number(self->path, found, &number) && !number.type)
        holds = number.bits;
    else if (holds && scalar_of(self->smt, number.type).width == 1)
        holds = number.constant ? number.constant == attr_bool(self->path->job, true)
                                : smt_equal(self->smt, number.bits, smt_integer(self->smt, 1, 1));
    holds = smt_and(self->smt, holds, self->work.answers);
    self->work.answers = outer;
    return holds;
}

static item *evaluate_number(op_evaluation *self, const meaning_expression *expression) {
    item *found = evaluate(self, expression);
    return found->form == ITEM_NUMBER
               ? number_item(self->path, test_as_bit(self->path, found->number))
               : found;
}

/* A literal takes the type, as it does in arithmetic. */
static bool convert(op_evaluation *self, item *value, term_id type, symbolic_number *number) {
    if (!item_as_number(self->path, value, number))
        return false;
    if (number->type == type || !number->constant)
        return number->type == type;
    item *arguments[] = {term_item(self->path, type), value};
    return apply_function(self->path, &self->work,
                          number_function_named("number_attr", strlen("number_attr")), arguments,
                          number);
}

static smt_term evaluate_same(op_evaluation *self, const meaning_expression *const *sides) {
    item *left = evaluate_number(self, sides[0]), *right = evaluate_number(self, sides[1]);
    symbolic_number a, b;
    if (!item_as_number(self->path, left, &a) || !item_as_number(self->path, right, &b))
        return left->form == ITEM_TERM && right->form == ITEM_TERM && left->term == right->term;
    bool is_left_literal = sides[0]->kind == MEANING_CONSTANT;
    if (!(is_left_literal ? convert(self, left, b.type, &a) : convert(self, right, a.type, &b)))
        give_up(self, "compares numbers of different types");
    return a.constant && b.constant ? a.constant == b.constant
                                    : smt_equal(self->smt, a.bits, b.bits);
}

static smt_term has_flags(op_evaluation *self, const meaning_expression *call) {
    path *path = self->path;
    const item *flags = find_attribute(path, self->attributes, call->arguments[0]->term);
    smt_term all = 0, wanted = 0;
    if (flags->form == ITEM_NULL)
        return SMT_FALSE;
    if (!item_as_flags(path, flags, flags->term, &all) ||
        !item_as_flags(path, term_item(path, call->arguments[1]->term), flags->term, &wanted))
        give_up(self, "tests flags that are not known");
    uint64_t known = 0, named = 0;
    if (flags->form != ITEM_TERM || path->gap)
        return smt_equal(self->smt, smt_apply(self->smt, "bvand", all, wanted), wanted);
    pdlvm_context *context = path->job->context;
    pdlvm_flags_bits(context, (pdlvm_attr){flags->term}, &known);
    pdlvm_flags_named(context, (pdlvm_attr){flags->term},
                      path_name(path, attr_string_name(context, call->arguments[1]->term)), &named);
    return (known & named) == named;
}

static item *describe_part(op_evaluation *self, const meaning_expression *call) {
    path *path = self->path;
    uint32_t index = index_of(self, call->arguments[0]->term);
    if (self->definition->parts[index].role == ROLE_ATTRIBUTE)
        return give_up(self, "asks of an attribute what only a value has");
    const computed_value *value = &self->values[index];
    if (call->function->operation == DO_IS_POISON)
        return test_item(path, value->poison);
    if (call->function->operation == DO_TYPE_OF)
        return term_item(path, value->number.type);
    return count_item(path, scalar_of(self->smt, value->number.type).width);
}

static item *evaluate_call(op_evaluation *self, const meaning_expression *call) {
    const number_function *function = call->function;
    if (function->operation == DO_HAS_FLAGS)
        return test_item(self->path, has_flags(self, call));
    if (*function->parameters == '$')
        return describe_part(self, call);
    item *arguments[MOST_MEANING_ARGUMENTS] = {0};
    for (uint32_t i = 0; function->parameters[i]; i++)
        arguments[i] = evaluate_number(self, call->arguments[i]);
    symbolic_number result;
    if (self->path->gap || !apply_function(self->path, &self->work, function, arguments, &result))
        return give_up(
            self, path_words(self->path, "calls '%s' on what is not modelled", function->name));
    return number_item(self->path, result);
}

static item *evaluate(op_evaluation *self, const meaning_expression *expression) {
    const meaning_expression *const *inner = expression->arguments;
    switch (expression->kind) {
    case MEANING_PART:
        return read_part(self, expression->term);
    case MEANING_CONSTANT:
        return term_item(self->path, expression->term);
    case MEANING_CALL:
        return evaluate_call(self, expression);
    case MEANING_SAME:
        return test_item(self->path, evaluate_same(self, inner));
    case MEANING_NOT:
        return test_item(self->path, smt_not(self->smt, evaluate_test(self, inner[0])));
    default:
        break;
    }
    bool is_and = expression->kind == MEANING_AND;
    smt_term first = evaluate_test(self, inner[0]);
    if (first == (is_and ? SMT_FALSE : SMT_TRUE))
        return test_item(self->path, first);
    return test_item(self->path,
                     (is_and ? smt_and : smt_or)(self->smt, first, evaluate_test(self, inner[1])));
}

static void assign(op_evaluation *self, const meaning_statement *statement, smt_term applies) {
    smt *smt = self->smt;
    uint32_t index = index_of(self, statement->part);
    symbolic_number *result = &self->values[index].number, made;
    self->work.answers = SMT_TRUE;
    if (!convert(self, evaluate_number(self, statement->value), result->type, &made)) {
        give_up(self, "gives a result a value of another type");
        return;
    }
    if (statement->kind == STATES_ALLOWS)
        applies = smt_and(smt, applies, self->work.answers);
    else
        self->poison =
            smt_or(smt, self->poison, smt_and(smt, applies, smt_not(smt, self->work.answers)));
    if (applies != SMT_TRUE && !(self->are_set & part_bit(index)))
        result->bits = smt_variable(smt, scalar_of(smt, result->type).width);
    *result = applies == SMT_TRUE
                  ? made
                  : (symbolic_number){made.type, smt_if(smt, applies, made.bits, result->bits),
                                      .has_open_nan = made.has_open_nan || result->has_open_nan};
    self->are_set |= part_bit(index);
}

static smt_term is_allowed(evaluation *run) {
    if (!run->is_before)
        return smt_variable(run->path->smt, 0);
    run->approximate = run->allows_count < MOST_ALLOWS ? run->approximate : SMT_TRUE;
    return run->allows_count++ < MOST_ALLOWS && (run->allowed >> (run->allows_count - 1) & 1);
}

static void run_statement(op_evaluation *self, const meaning_statement *statement) {
    smt *smt = self->smt;
    evaluation *run = self->run;
    smt_term holds = statement->kind == STATES_ALLOWS ? is_allowed(run) : SMT_TRUE;
    if (statement->condition && holds != SMT_FALSE)
        holds = smt_and(smt, holds, evaluate_test(self, statement->condition));
    if (statement->value && holds != SMT_FALSE)
        assign(self, statement, holds);
    else if (statement->kind == STATES_POISON)
        self->poison = smt_or(smt, self->poison, holds);
    else if (statement->kind == STATES_UNDEFINED)
        run->undefined = smt_or(smt, run->undefined, holds);
    else if (statement->kind == STATES_APPROXIMATE)
        run->approximate = smt_or(smt, run->approximate, holds);
}

static void run_meaning(op_evaluation *self) {
    const op_definition *definition = self->definition;
    const meaning_statement *first = definition->meaning, *end = first + definition->meaning_count;
    part_set spreading = self->are_set;
    for (const meaning_statement *each = first; each < end; each++)
        if (each->kind == STATES_STOPS_POISON)
            spreading &= ~part_bit(index_of(self, each->part));
    for (uint32_t i = 0; i < definition->roles[ROLE_OPERAND].count; i++)
        if (spreading & part_bit(i))
            self->poison = smt_or(self->smt, self->poison, self->values[i].poison);
    for (meaning_statement_kind kind = STATES_MEANS; kind < STATES_STOPS_POISON; kind++)
        for (const meaning_statement *each = first; each < end && !self->path->gap; each++)
            if (each->kind == kind)
                run_statement(self, each);
}

void evaluate_op(evaluation *run, item *op) {
    path *path = run->path;
    if (op->visit == path->visit)
        return;
    op->visit = path->visit;
    op->computed = NULL;
    const op_state *state = run->is_before ? &op->before : &op->now;
    uint32_t first = state->operands.count, count = first + op->list.count;
    op_evaluation self = {run,
                          path,
                          path->smt,
                          op->definition,
                          state->attributes,
                          pool_alloc(path->job, &path->storage, count * sizeof *self.values),
                          .work = {path->smt, .is_of_op = true, .answers = SMT_TRUE}};
    if (!self.values)
        return;
    for (uint32_t i = 0; i < first; i++) {
        self.values[i] = evaluate_value(run, state->operands.items[i]);
        self.are_set |= part_bit(i);
    }
    for (uint32_t i = first; i < count; i++) {
        term_id type = op->list.items[i - first]->number.type;
        smt_term zero = smt_integer(path->smt, scalar_of(path->smt, type).width, 0);
        self.values[i] = (computed_value){.number = {type, .bits = zero}};
    }
    run_meaning(&self);
    for (uint32_t i = first; i < count; i++) {
        self.values[i].poison = self.poison;
        if (!(self.are_set & part_bit(i)) && self.poison != SMT_TRUE)
            give_up(&self, "gives a result no value");
    }
    run->approximate = smt_or(path->smt, run->approximate, self.work.approximate);
    run->uninterpreted = self.work.uninterpreted ? self.work.uninterpreted : run->uninterpreted;
    op->computed = self.values + first;
}

computed_value evaluate_value(evaluation *self, item *value) {
    smt *smt = self->path->smt;
    value = resolve(value);
    item *op = known_producer(value);
    if (op)
        evaluate_op(self, op);
    for (uint32_t i = 0; op && op->computed && i < op->list.count; i++)
        if (resolve(op->list.items[i]) == value)
            return op->computed[i];
    self->has_cycle |= op != NULL;
    if (!value->is_input) {
        value->number.bits = smt_variable(smt, scalar_of(smt, value->number.type).width);
        value->poison = smt_variable(smt, 0);
        value->is_input = true;
    }
    return (computed_value){value->number, value->poison};
}
