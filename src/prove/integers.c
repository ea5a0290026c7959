/* The functions on integers, as formulas. */
#include "prove/numbers.h"

typedef struct {
    calculation *work;
    smt *smt;
    uint32_t width;
    bool is_signed;
    smt_term a, b;
} integer_call;

static smt_term constant(const integer_call *self, uint64_t value) {
    return smt_integer(self->smt, self->width, value);
}

static smt_term is_zero(const integer_call *self, smt_term bits) {
    return smt_equal(self->smt, bits, constant(self, 0));
}

static smt_term is_all_ones(const integer_call *self, smt_term bits) {
    return is_zero(self, smt_make(self->smt, "(bvnot t%u)", bits));
}

static smt_term bit_is_set(const integer_call *self, smt_term bits, uint32_t bit) {
    return smt_make(self->smt, "(= ((_ extract %u %u) t%u) #b1)", bit, bit, bits);
}

static smt_term is_negative(const integer_call *self, smt_term bits) {
    return self->is_signed ? bit_is_set(self, bits, self->width - 1) : SMT_FALSE;
}

static smt_term is_less(const integer_call *self, smt_term a, smt_term b) {
    return smt_apply(self->smt, self->is_signed ? "bvslt" : "bvult", a, b);
}

static smt_term remainder_of(const integer_call *self) {
    return smt_apply(self->smt, self->is_signed ? "bvsrem" : "bvurem", self->a, self->b);
}

static smt_term divide(const integer_call *self, number_operation operation) {
    smt *smt = self->smt;
    smt_term a = self->a, b = self->b;
    require_for_answer(self->work, smt_not(smt, is_zero(self, b)));
    smt_term is_lowest = smt_make(smt, "(= t%u (bvneg t%u))", a, a);
    is_lowest = smt_and(smt, is_negative(self, a), is_lowest);
    require_for_answer(self->work, smt_not(smt, smt_and(smt, is_lowest, is_all_ones(self, b))));
    if (operation == DO_REM)
        return remainder_of(self);
    smt_term quotient = smt_apply(smt, self->is_signed ? "bvsdiv" : "bvudiv", a, b);
    if (operation == DO_DIV)
        return quotient;
    smt_term sign = is_negative(self, a);
    smt_term signs_agree = smt_equal(smt, sign, is_negative(self, b));
    smt_term is_inexact = smt_not(smt, is_zero(self, remainder_of(self)));
    bool rounds_up = operation == DO_CEIL_DIV;
    smt_term moves = smt_and(smt, is_inexact, rounds_up ? signs_agree : smt_not(smt, signs_agree));
    return smt_if(smt, moves,
                  smt_apply(smt, rounds_up ? "bvadd" : "bvsub", quotient, constant(self, 1)),
                  quotient);
}

static smt_term shift(const integer_call *self, const char *function) {
    require_for_answer(self->work,
                       smt_apply(self->smt, "bvult", self->b, constant(self, self->width)));
    return smt_apply(self->smt, function, self->a, self->b);
}

/* The last of the bits that is set decides, so the lowest goes first unless that is wanted. */
static smt_term find_bit(const integer_call *self, number_operation operation) {
    smt_term found = constant(self, self->width);
    for (uint32_t i = 0; i < self->width; i++) {
        uint32_t bit = operation == DO_TRAILING_ZEROS ? self->width - 1 - i : i;
        smt_term count =
            constant(self, operation == DO_LEADING_ZEROS ? self->width - 1 - bit : bit);
        found = smt_if(self->smt, bit_is_set(self, self->a, bit), count, found);
    }
    return found;
}

static smt_term count_ones(const integer_call *self) {
    smt_term count = constant(self, 0);
    for (uint32_t i = 0; i < self->width; i++)
        count = smt_make(self->smt, "(bvadd t%u ((_ zero_extend %u) ((_ extract %u %u) t%u)))",
                         count, self->width - 1, i, i, self->a);
    return count;
}

static smt_term compare(const integer_call *self, uint32_t orders) {
    smt *smt = self->smt;
    smt_term holds = orders & IS_EQUAL ? smt_equal(smt, self->a, self->b) : SMT_FALSE;
    if (orders & IS_BELOW)
        holds = smt_or(smt, holds, is_less(self, self->a, self->b));
    return orders & IS_ABOVE ? smt_or(smt, holds, is_less(self, self->b, self->a)) : holds;
}

static smt_term test(const integer_call *self, const number_function *function) {
    smt *smt = self->smt;
    smt_term a = self->a, is_nonzero = smt_not(smt, is_zero(self, self->b));
    switch (function->operation) {
    case DO_COMPARE:
        return compare(self, function->detail);
    case DO_IS_MULTIPLE:
        return smt_and(smt, is_nonzero, is_zero(self, remainder_of(self)));
    case DO_IS_ZERO:
        return is_zero(self, a);
    case DO_IS_ONE:
        return smt_equal(smt, a, constant(self, 1));
    case DO_IS_ALL_ONES:
        return is_all_ones(self, a);
    case DO_IS_POWER_OF_TWO:
        return smt_and(
            smt, is_nonzero,
            is_zero(self, smt_make(smt, "(bvand t%u (bvsub t%u t%u))", a, a, constant(self, 1))));
    default:
        return SMT_FALSE;
    }
}

smt_term calculate_integers(calculation *work, const number_function *function, uint32_t width,
                            smt_term a, smt_term b) {
    static const char *const plain[] = {
        [DO_ADD] = "bvadd",     [DO_SUB] = "bvsub",   [DO_MUL] = "bvmul",
        [DO_BIT_AND] = "bvand", [DO_BIT_OR] = "bvor", [DO_BIT_XOR] = "bvxor"};
    smt *smt = work->smt;
    integer_call self = {work, smt, width, function->reading != READS_UNSIGNED, a, b};
    number_operation operation = function->operation;
    if (operation_is_test(operation))
        return test(&self, function);
    if (operation < COUNT_OF(plain) && plain[operation])
        return smt_apply(smt, plain[operation], a, b);
    switch (operation) {
    case DO_DIV:
    case DO_REM:
    case DO_CEIL_DIV:
    case DO_FLOOR_DIV:
        return divide(&self, operation);
    case DO_MIN:
        return smt_if(smt, is_less(&self, a, b), a, b);
    case DO_MAX:
        return smt_if(smt, is_less(&self, a, b), b, a);
    case DO_SHIFT_LEFT:
        return shift(&self, "bvshl");
    case DO_SHIFT_RIGHT:
        return shift(&self, self.is_signed ? "bvashr" : "bvlshr");
    case DO_NEG:
        return smt_make(smt, "(bvneg t%u)", a);
    case DO_ABS:
        return smt_make(smt, "(ite t%u (bvneg t%u) t%u)", is_negative(&self, a), a, a);
    case DO_BIT_NOT:
        return smt_make(smt, "(bvnot t%u)", a);
    case DO_LOG2:
        require_for_answer(work, smt_not(smt, is_zero(&self, a)));
        return find_bit(&self, operation);
    case DO_LEADING_ZEROS:
    case DO_TRAILING_ZEROS:
        return find_bit(&self, operation);
    case DO_POPCOUNT:
        return count_ones(&self);
    default:
        break;
    }
    /* Of the rest, integers have only `pow`, and zero has no negative power. */
    if (function->reading != READS_SIGNED) {
        require_for_answer(work, SMT_FALSE);
        return a;
    }
    smt_term is_of_zero = is_zero(&self, a);
    require_for_answer(work, smt_not(smt, smt_and(smt, is_of_zero, is_negative(&self, b))));
    return calculate_blindly(work, function, type_integer(smt->job, width, PDLVM_SIGNLESS), a, b);
}
