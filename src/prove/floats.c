/* The functions on floats, as formulas. A float is held as its bits, since SMT-LIB's own floats
 * have only one NaN, and a rule can look at the bits. */
#include "prove/numbers.h"

static const char *const rounding_words[] = {[TO_NEAREST_EVEN] = "RNE",
                                             [TO_NEAREST_AWAY] = "RNA",
                                             [UPWARD] = "RTP",
                                             [DOWNWARD] = "RTN",
                                             [TOWARD_ZERO] = "RTZ"};

static const float_format *format_of(const smt *smt, term_id type) {
    return scalar_of(smt, type).format;
}

static smt_term decode(smt *smt, const float_format *format, smt_term bits) {
    return smt_make(smt, "((_ to_fp %u %u) t%u)", format->exponent_bits, format->fraction_bits + 1U,
                    bits);
}

static uint64_t sign_bit(const float_format *format) {
    return (uint64_t)1 << (format->width - 1);
}

static smt_term quiet_nan(smt *smt, const float_format *format) {
    return smt_integer(smt, format->width,
                       sign_bit(format) - ((uint64_t)1 << (format->fraction_bits - 1)));
}

static smt_term encode(smt *smt, const float_format *format, smt_term real) {
    return smt_make(smt, "(ite (fp.isNaN t%u) t%u (fp.to_ieee_bv t%u))", real,
                    quiet_nan(smt, format), real);
}

smt_term float_test(smt *smt, const char *test, term_id type, smt_term bits) {
    return smt_make(smt, "(fp.%s t%u)", test, decode(smt, format_of(smt, type), bits));
}

/* Gives `bits` the top bit of `sign`. */
static smt_term with_sign(smt *smt, uint32_t top, smt_term bits, smt_term sign) {
    return smt_make(smt, "(concat ((_ extract %u %u) t%u) ((_ extract %u 0) t%u))", top, top, sign,
                    top - 1, bits);
}

static smt_term copy_sign(calculation *self, term_id type, smt_term bits, smt_term sign) {
    smt *smt = self->smt;
    if (!self->is_of_op)
        require_for_answer(self, smt_not(smt, float_test(smt, "isNaN", type, bits)));
    return with_sign(smt, format_of(smt, type)->width - 1U, bits, sign);
}

static smt_term is_unordered(smt *smt, term_id type, smt_term a, smt_term b) {
    smt_term first = float_test(smt, "isNaN", type, a);
    return smt_or(smt, first, float_test(smt, "isNaN", type, b));
}

/* A NaN wins, and -0 is below +0. */
static smt_term extreme(smt *smt, term_id type, smt_term a, smt_term b, bool is_max) {
    const float_format *format = format_of(smt, type);
    smt_term x = decode(smt, format, a), y = decode(smt, format, b);
    smt_term is_below = smt_make(
        smt, "(or (fp.lt t%u t%u) (and (fp.eq t%u t%u) (fp.isNegative t%u)))", x, y, x, y, x);
    smt_term chosen = smt_if(smt, is_below, is_max ? b : a, is_max ? a : b);
    smt_term has_nan = is_unordered(smt, type, a, b);
    return smt_if(smt, has_nan, quiet_nan(smt, format), chosen);
}

static smt_term compare(smt *smt, term_id type, smt_term a, smt_term b, uint32_t orders) {
    const float_format *format = format_of(smt, type);
    smt_term x = decode(smt, format, a), y = decode(smt, format, b);
    smt_term holds = orders & IS_UNORDERED ? is_unordered(smt, type, a, b) : SMT_FALSE;
    if (orders & IS_BELOW)
        holds = smt_or(smt, holds, smt_apply(smt, "fp.lt", x, y));
    if (orders & IS_ABOVE)
        holds = smt_or(smt, holds, smt_apply(smt, "fp.gt", x, y));
    return orders & IS_EQUAL ? smt_or(smt, holds, smt_apply(smt, "fp.eq", x, y)) : holds;
}

static smt_term test(calculation *self, const number_function *function, term_id type, smt_term a,
                     smt_term b) {
    smt *smt = self->smt;
    const float_format *format = format_of(smt, type);
    switch (function->operation) {
    case DO_COMPARE:
    case DO_IS_MULTIPLE:
        if (function->operation == DO_COMPARE && function->reading != READS_UNSIGNED)
            return compare(smt, type, a, b, function->detail);
        require_for_answer(self, SMT_FALSE);
        return SMT_FALSE;
    case DO_IS_ZERO:
        return float_test(smt, "isZero", type, a);
    case DO_IS_ONE:
        return smt_equal(
            smt, a,
            smt_integer(smt, format->width, (uint64_t)format->bias << format->fraction_bits));
    case DO_IS_NAN:
        return float_test(smt, "isNaN", type, a);
    case DO_IS_INFINITE:
        return float_test(smt, "isInfinite", type, a);
    case DO_IS_NORMAL:
        return float_test(smt, "isNormal", type, a);
    case DO_IS_FINITE:
        a = decode(smt, format, a);
        return smt_make(smt, "(not (or (fp.isNaN t%u) (fp.isInfinite t%u)))", a, a);
    default:
        return SMT_FALSE;
    }
}

/* The solver sees at once that two such terms are equal only if they are built alike. So operands
 * that commute are sorted, a difference is a sum, and a product or quotient gets its sign apart
 * from its size. */
static smt_term add_or_multiply(smt *smt, const float_format *format, number_operation operation,
                                smt_term a, smt_term b) {
    static const char *const words[] = {[DO_ADD] = "add", [DO_MUL] = "mul", [DO_DIV] = "div"};
    uint32_t top = format->width - 1U;
    if (operation == DO_SUB)
        return add_or_multiply(smt, format, DO_ADD, a,
                               with_sign(smt, top, b, smt_make(smt, "(bvnot t%u)", b)));
    if ((operation == DO_ADD || operation == DO_MUL) && a > b)
        return add_or_multiply(smt, format, operation, b, a);
    bool splits_sign = operation >= DO_MUL;
    smt_term reals[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        reals[i] = decode(
            smt, format,
            splits_sign ? smt_make(smt, "(concat #b0 ((_ extract %u 0) t%u))", top - 1, reals[i])
                        : reals[i]);
    smt_term real = smt_make(smt, "(fp.%s RNE t%u t%u)", words[operation], reals[0], reals[1]);
    if (splits_sign)
        real = smt_make(
            smt, "(ite (= ((_ extract %u %u) t%u) ((_ extract %u %u) t%u)) t%u (fp.neg t%u))", top,
            top, a, top, top, b, real, real);
    return encode(smt, format, real);
}

smt_term calculate_floats(calculation *self, const number_function *function, term_id type,
                          smt_term a, smt_term b) {
    smt *smt = self->smt;
    const float_format *format = format_of(smt, type);
    number_operation operation = function->operation;
    if (operation_is_test(operation))
        return test(self, function, type, a, b);
    if (function->reading == READS_UNSIGNED && operation != DO_LOG2)
        require_for_answer(self, SMT_FALSE);
    if (operation <= DO_DIV)
        return add_or_multiply(smt, format, operation, a, b);
    smt_term x = decode(smt, format, a);
    switch (operation) {
    case DO_MIN:
    case DO_MAX:
        return extreme(smt, type, a, b, operation == DO_MAX);
    case DO_NEG:
        return copy_sign(self, type, a, smt_make(smt, "(bvnot t%u)", a));
    case DO_ABS:
        return copy_sign(self, type, a, smt_integer(smt, format->width, 0));
    case DO_COPY_SIGN:
        return copy_sign(self, type, a, b);
    case DO_SQRT:
        return encode(smt, format, smt_make(smt, "(fp.sqrt RNE t%u)", x));
    case DO_ROUND:
        return encode(
            smt, format,
            smt_make(smt, "(fp.roundToIntegral %s t%u)", rounding_words[function->detail], x));
    case DO_REM: /* SMT-LIB's `fp.rem` rounds its quotient to nearest, so it is another function */
    case DO_LOG2:
    case DO_ELEMENTARY:
        return calculate_blindly(self, function, type, a, b);
    default:
        require_for_answer(self, SMT_FALSE);
        return a;
    }
}

/* The bounds are powers of two. As floats they are exact, or else infinite. */
static smt_term float_to_integer(calculation *self, const float_format *format, smt_term real,
                                 uint32_t width, bool is_signed) {
    smt *smt = self->smt;
    uint64_t infinite = ((uint64_t)1 << format->exponent_bits) - 1;
    uint64_t exponent = (uint64_t)format->bias + width - is_signed;
    uint64_t bound = (exponent < infinite ? exponent : infinite) << format->fraction_bits;
    smt_term high = decode(smt, format, smt_integer(smt, format->width, bound));
    smt_term low = decode(
        smt, format, smt_integer(smt, format->width, is_signed ? bound | sign_bit(format) : 0));
    smt_term whole = smt_make(smt, "(fp.roundToIntegral RTZ t%u)", real);
    require_for_answer(
        self, smt_make(smt, "(and (fp.leq t%u t%u) (fp.lt t%u t%u) (not (fp.isInfinite t%u)))", low,
                       whole, whole, high, real));
    return smt_make(smt, "((_ fp.to_%cbv %u) RTZ t%u)", is_signed ? 's' : 'u', width, real);
}

smt_term cast_with_floats(calculation *self, symbolic_number from, term_id type, bool is_signed,
                          rounding mode) {
    smt *smt = self->smt;
    const float_format *source = format_of(smt, from.type), *target = format_of(smt, type);
    smt_term read = source ? decode(smt, source, from.bits) : from.bits;
    if (source && !target)
        return float_to_integer(self, source, read, scalar_of(smt, type).width, is_signed);
    if (!target)
        return read;
    /* Z3 misreads integers of very few bits, so each gets some more, and is then signed. */
    uint32_t width = scalar_of(smt, from.type).width;
    if (!source)
        read = smt_resize(smt, read, width, width + 2, is_signed);
    return encode(smt, target,
                  smt_make(smt, "((_ to_fp %u %u) %s t%u)", target->exponent_bits,
                           target->fraction_bits + 1U, rounding_words[mode], read));
}
