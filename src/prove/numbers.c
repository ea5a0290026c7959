/* What is common to the functions on numbers: the types of operands, and conversions. */
#include "prove/numbers.h"

#include "pdlvm/attributes.h"

bool type_is_modelled(const pdlvm_context *context, term_id type) {
    scalar_type scalar = type_as_scalar(context, type);
    if (scalar.format)
        return scalar.format->specials == SPECIALS_IEEE &&
               (scalar.width == 16 || scalar.width == 32 || scalar.width == 64);
    return scalar.width && scalar.width <= SMT_WIDEST && scalar.signedness == PDLVM_SIGNLESS;
}

term_id zero_of(const smt *smt, term_id type) {
    scalar_type scalar = scalar_of(smt, type);
    return attr_scalar(smt->job, &scalar, (smt_value){{0}}.bytes);
}

bool number_from_attribute(smt *smt, term_id attribute, symbolic_number *number) {
    const pdlvm_context *context = smt->job->context;
    pdlvm_attr_kind kind = attr_kind(context, attribute);
    term_id type = attr_type(context, attribute);
    if ((kind != PDLVM_ATTR_INTEGER && kind != PDLVM_ATTR_FLOAT) ||
        !type_is_modelled(context, type))
        return false;
    size_t size;
    const uint8_t *bytes = pdlvm_attr_data(context, (pdlvm_attr){attribute}, &size);
    *number =
        (symbolic_number){type, smt_bits(smt, scalar_of(smt, type).width, bytes), attribute, false};
    return true;
}

smt_term calculate_blindly(calculation *self, const number_function *function, term_id type,
                           smt_term a, smt_term b) {
    scalar_type scalar = scalar_of(self->smt, type);
    uint32_t format = scalar.format ? (uint32_t)(scalar.format - float_formats) : 0;
    self->uninterpreted = function->name;
    return smt_uninterpreted(self->smt,
                             (uint32_t)(function - number_functions) * FLOAT_FORMAT_COUNT + format,
                             scalar.width, a, b);
}

smt_term numbers_agree(smt *smt, symbolic_number expected, symbolic_number actual) {
    smt_term are_equal = smt_equal(smt, expected.bits, actual.bits);
    if (are_equal == SMT_TRUE || !scalar_of(smt, expected.type).format)
        return are_equal;
    smt_term is_nan = float_test(smt, "isNaN", expected.type, expected.bits);
    return smt_or(smt, are_equal,
                  smt_and(smt, is_nan, float_test(smt, "isNaN", actual.type, actual.bits)));
}

static symbolic_number cast(calculation *self, symbolic_number from, term_id type, bool is_signed,
                            rounding mode) {
    scalar_type source = scalar_of(self->smt, from.type), target = scalar_of(self->smt, type);
    smt_term bits = source.format || target.format
                        ? cast_with_floats(self, from, type, is_signed, mode)
                        : smt_resize(self->smt, from.bits, source.width, target.width, is_signed);
    return (symbolic_number){type, bits, .has_open_nan = source.format && target.format};
}

/* Whether a cast back gives the first number again. */
static smt_term survives(smt *smt, symbolic_number first, symbolic_number made, bool is_signed) {
    calculation back = {smt, .answers = SMT_TRUE};
    smt_term again = cast(&back, made, first.type, is_signed, TO_NEAREST_EVEN).bits;
    return smt_and(smt, back.answers, smt_equal(smt, first.bits, again));
}

/* Gives an integer another type, and gives whether it fits. A signless type holds the values of
 * both readings, unless the function reads it as signed. */
static smt_term convert_integer(calculation *self, symbolic_number *number, term_id type,
                                sign_reading reading) {
    smt *smt = self->smt;
    symbolic_number from = *number;
    *number = cast(self, from, type, true, TO_NEAREST_EVEN);
    smt_term fits = survives(smt, from, *number, true);
    return reading == READS_SIGNED || scalar_of(smt, type).format
               ? fits
               : smt_or(smt, fits, survives(smt, from, *number, false));
}

static smt_term convert_float(calculation *self, symbolic_number *number, term_id type) {
    smt *smt = self->smt;
    smt_term was_infinite = float_test(smt, "isInfinite", number->type, number->bits);
    *number = cast(self, *number, type, true, TO_NEAREST_EVEN);
    return smt_equal(smt, was_infinite, float_test(smt, "isInfinite", type, number->bits));
}

static bool is_literal(const smt *smt, symbolic_number number, pdlvm_type_kind kind) {
    return type_kind(smt->job->context, number.type) == kind &&
           scalar_of(smt, number.type).width == 64;
}

/* Of two operands of different types, the one that takes the other's type; or -1. */
static int find_literal(const smt *smt, const symbolic_number *operands) {
    static const pdlvm_type_kind kinds[] = {PDLVM_TYPE_INTEGER, PDLVM_TYPE_FLOAT};
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        for (int i = 0; i < 2; i++)
            if (is_literal(smt, operands[i], kinds[k]))
                return i;
    return -1;
}

static smt_term calculate_alike(calculation *self, const number_function *function,
                                const symbolic_number *operands) {
    scalar_type scalar = scalar_of(self->smt, operands[0].type);
    return scalar.format
               ? calculate_floats(self, function, scalar.type, operands[0].bits, operands[1].bits)
               : calculate_integers(self, function, scalar.width, operands[0].bits,
                                    operands[1].bits);
}

/* A test takes a literal that does not fit at its own value, so both go to the wider type. Only
 * an integer against a float is not always exact there. */
static smt_term test_unconverted(calculation *self, const number_function *function,
                                 const symbolic_number *operands, int literal, smt_term fits) {
    smt *smt = self->smt;
    scalar_type own = scalar_of(smt, operands[literal].type);
    scalar_type other = scalar_of(smt, operands[!literal].type);
    term_id type = other.format              ? type_float(smt->job, PDLVM_F64)
                   : other.width > own.width ? other.type
                                             : own.type;
    symbolic_number wide[2];
    for (int i = 0; i < 2; i++)
        wide[i] =
            cast(self, operands[i], type, function->reading != READS_UNSIGNED, TO_NEAREST_EVEN);
    if (other.format && !own.format) {
        smt_term is_exact =
            smt_or(smt, fits, survives(smt, operands[literal], wide[literal], true));
        return smt_if(smt, is_exact, calculate_alike(self, function, wide), smt_variable(smt, 0));
    }
    return calculate_alike(self, function, wide);
}

static bool calculate_on_two(calculation *self, const number_function *function,
                             const symbolic_number *given, symbolic_number *result) {
    smt *smt = self->smt;
    symbolic_number operands[] = {given[0], given[1]};
    bool is_test = operation_is_test(function->operation);
    int literal = given[0].type == given[1].type ? -1 : find_literal(smt, given);
    smt_term fits = given[0].type == given[1].type;
    if (literal >= 0) {
        term_id type = given[!literal].type;
        bool is_float = scalar_of(smt, given[literal].type).format;
        if (is_float && !scalar_of(smt, type).format)
            return false;
        fits = is_float ? convert_float(self, &operands[literal], type)
                        : convert_integer(self, &operands[literal], type, function->reading);
    } else if (!fits) {
        operands[1] = operands[0];
    }
    smt_term bits = calculate_alike(self, function, operands);
    if (is_test && literal >= 0)
        bits = smt_if(smt, fits, bits, test_unconverted(self, function, given, literal, fits));
    else
        require_for_answer(self, fits);
    bool only_changes_sign = function->operation == DO_NEG || function->operation == DO_ABS ||
                             function->operation == DO_COPY_SIGN;
    *result = (symbolic_number){is_test ? 0 : operands[0].type, bits,
                                .has_open_nan = !only_changes_sign || given[0].has_open_nan};
    return true;
}

/* `true` is 1 here, and a float stays a float. */
static bool keep_number(calculation *self, symbolic_number from, term_id type,
                        symbolic_number *result) {
    smt *smt = self->smt;
    scalar_type source = scalar_of(smt, from.type);
    *result = from;
    if (from.type == type)
        return true;
    if (source.format)
        return false;
    *result = cast(self, from, type_integer(smt->job, 64, PDLVM_SIGNLESS), source.width != 1,
                   TO_NEAREST_EVEN);
    if (source.width > 64)
        require_for_answer(self, survives(smt, from, *result, true));
    require_for_answer(self, convert_integer(self, result, type, READS_EITHER));
    return true;
}

static void bitcast(calculation *self, symbolic_number from, term_id type,
                    symbolic_number *result) {
    smt *smt = self->smt;
    scalar_type source = scalar_of(smt, from.type), target = scalar_of(smt, type);
    require_for_answer(self, source.width == target.width);
    if (self->is_of_op && source.format && from.has_open_nan)
        self->approximate =
            smt_or(smt, self->approximate, float_test(smt, "isNaN", from.type, from.bits));
    *result = (symbolic_number){
        type, .bits = smt_resize(smt, from.bits, source.width, target.width, false)};
}

bool calculate(calculation *self, const number_function *function, const symbolic_number *arguments,
               symbolic_number *result) {
    job *job = self->smt->job;
    symbolic_number first = arguments[0], second = arguments[function->parameters[1] != '\0'];
    bool is_signed = function->reading != READS_UNSIGNED;
    if (function->operation == DO_WIDEN)
        second.type = type_integer(job, 2 * scalar_of(self->smt, first.type).width, PDLVM_SIGNLESS);
    if (!type_is_modelled(job->context, first.type) || !type_is_modelled(job->context, second.type))
        return false;
    switch (function->operation) {
    case DO_WIDEN:
    case DO_CAST:
        *result = cast(self, first, second.type, is_signed, (rounding)function->detail);
        return true;
    case DO_BITCAST:
        bitcast(self, first, second.type, result);
        return true;
    case DO_NUMBER_ATTR:
        return keep_number(self, second, first.type, result);
    default:
        return calculate_on_two(self, function, (symbolic_number[]){first, second}, result);
    }
}
