#include "prove/functions.h"

symbolic_number test_as_bit(path *self, symbolic_number outcome) {
    if (outcome.type)
        return outcome;
    bool is_known = outcome.bits == SMT_TRUE || outcome.bits == SMT_FALSE;
    return (symbolic_number){type_integer(self->job, 1, PDLVM_SIGNLESS),
                             smt_bit_of(self->smt, outcome.bits),
                             .constant = is_known ? attr_bool(self->job, outcome.bits) : 0};
}

/* Where the built-in has no answer, the formula still gives a number of the right type. */
static bool run_built_in(path *self, const number_function *function, item *const *arguments,
                         symbolic_number *result) {
    call_term items[MOST_MEANING_ARGUMENTS + 1];
    uint32_t count = 0;
    for (; function->parameters[count]; count++) {
        if (arguments[count]->form != ITEM_TERM)
            return false;
        item_kind kind = function->parameters[count] == 't' ? PDLVM_KIND_TYPE : PDLVM_KIND_ATTR;
        items[count] = (call_term){kind, .term = arguments[count]->term};
    }
    items[count] = (call_term){.kind = PDLVM_KIND_ATTR};
    bool is_test = operation_is_test(function->operation);
    const native *callee = sandbox_built_in(self->sandbox, function->name);
    call_outcome called =
        callee ? sandbox_call(self->sandbox, callee, items, count, !is_test) : CALL_FAILED;
    *result = (symbolic_number){.bits = called == CALL_HOLDS};
    return is_test ? called != CALL_FAILED
                   : called == CALL_HOLDS &&
                         number_from_attribute(self->smt, items[count].term, result);
}

bool apply_function(path *self, calculation *work, const number_function *function,
                    item *const *arguments, symbolic_number *result) {
    if (run_built_in(self, function, arguments, result))
        return true;
    symbolic_number numbers[MOST_MEANING_ARGUMENTS] = {{0}};
    for (uint32_t i = 0; function->parameters[i]; i++) {
        numbers[i].type = arguments[i]->form == ITEM_TERM ? arguments[i]->term : 0;
        if (function->parameters[i] != 't' && !item_as_number(self, arguments[i], &numbers[i]))
            return false;
    }
    return calculate(work, function, numbers, result);
}
