#include "prove/path.h"

#include "pdlvm/dialects.h"

#include <stdarg.h>

void path_reset(path *self) {
    pool_reset(self->job, &self->storage);
    smt_clear(self->smt);
    *self = (path){self->job,     self->sandbox, self->smt,         self->types,      self->choices,
                   self->storage, self->steps,   .holds = SMT_TRUE, .must_hold = true};
}

item *new_item(path *self, item made) {
    item *kept = pool_copy(self->job, &self->storage, &made, sizeof made);
    return kept ? kept : &self->null;
}

item_list new_list(path *self, uint32_t count) {
    item **items = pool_alloc(self->job, &self->storage, count * sizeof *items);
    for (uint32_t i = 0; items && i < count; i++)
        items[i] = &self->null;
    self->steps += count;
    return (item_list){items, items ? count : 0};
}

const char *path_words(path *self, const char *format, ...) {
    char words[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    const char *kept = pool_copy(self->job, &self->storage, words, strlen(words) + 1);
    return kept ? kept : "";
}

item *range_of_terms(path *self, id_span terms) {
    item_list list = new_list(self, terms.count);
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i] = term_item(self, terms.items[i]);
    return range_item(self, list);
}

item *count_item(path *self, uint32_t count) {
    term_id type = type_integer(self->job, 64, PDLVM_SIGNLESS);
    return term_item(self, attr_integer(self->job, type, count));
}

item *number_item(path *self, symbolic_number number) {
    return number.constant ? term_item(self, number.constant)
                           : new_item(self, (item){ITEM_NUMBER, .number = number});
}

bool item_as_number(path *self, const item *attribute, symbolic_number *number) {
    *number = attribute->number;
    return attribute->form == ITEM_NUMBER ||
           (attribute->form == ITEM_TERM &&
            number_from_attribute(self->smt, attribute->term, number));
}

bool item_as_flags(path *self, const item *flags, term_id like, smt_term *bits) {
    pdlvm_context *context = self->job->context;
    *bits = flags->number.bits;
    if (flags->form != ITEM_FLAGS && flags->form != ITEM_TERM && flags->form != ITEM_NULL)
        return false;
    uint64_t known = 0;
    pdlvm_attr alike = {flags->term};
    term_id words = attr_string_name(context, flags->term);
    if (words && !pdlvm_flags_named(context, (pdlvm_attr){like}, name_text(context, words), &known))
        return false;
    if (flags->term && !words &&
        !(pdlvm_flags_bits(context, alike, &known) &&
          job_heed(self->job, pdlvm_flags_from_bits(context, (pdlvm_attr){like}, known, &alike))))
        return false;
    if (flags->form != ITEM_FLAGS)
        *bits = smt_integer(self->smt, FLAG_BITS, known);
    return alike.id == flags->term;
}

term_id path_choose_type(path *self) {
    uint32_t place = path_choose(self, self->types.count);
    self->last_type = place > self->last_type ? place : self->last_type;
    return self->types.items[place];
}

static bool takes_failure(path *self) {
    return !self->must_hold && path_choose(self, 2);
}

outcome path_test(path *self, smt_term condition) {
    if (condition == SMT_TRUE || condition == SMT_FALSE)
        return holds_if(condition);
    bool fails = takes_failure(self);
    self->holds =
        smt_and(self->smt, self->holds, fails ? smt_not(self->smt, condition) : condition);
    self->facts_learnt++;
    return holds_if(!fails);
}

outcome path_guess(path *self, const char *reason) {
    self->guess = self->guess ? self->guess : reason;
    return holds_if(!takes_failure(self));
}
