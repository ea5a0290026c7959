/* Reads integers of any width, and floats of any format. */
#include "ir/scalar.h"
#include "mlir/decimal.h"
#include "mlir/natural.h"
#include "mlir/term_reading.h"

enum {
    DECIMAL_DIGIT_LIMIT = 100000, /* converting them takes quadratic time */
    LONGEST_SHOWN_LITERAL = 48
};

typedef struct {
    const char *start;
    slice digits; /* without the sign or `0x` */
    enum { DECIMAL_INTEGER, HEX_INTEGER, FRACTION } form;
    bool negative;
} number_literal;

static const char *skip_all(const char *at, unsigned classes) {
    while (char_is(*at, classes))
        at++;
    return at;
}

static const char *skip_exponent(const char *at) {
    if (*at != 'e' && *at != 'E')
        return at;
    const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
    return char_is(*exponent, CHAR_DIGIT) ? skip_all(exponent, CHAR_DIGIT) : at;
}

static bool scan_literal(scanner *in, number_literal *literal) {
    *literal = (number_literal){.start = in->at};
    literal->negative = scan_take(in, '-');
    const char *first = in->at;
    if (!char_is(*first, CHAR_DIGIT))
        return SCAN_EXPECTED(in, "a number");
    if (first[0] == '0' && first[1] == 'x' && char_is(first[2], CHAR_HEX)) {
        literal->form = HEX_INTEGER;
        first += 2;
    }
    const char *end = skip_all(first, literal->form == HEX_INTEGER ? CHAR_HEX : CHAR_DIGIT);
    if (*end == '.' && literal->form == DECIMAL_INTEGER) {
        literal->form = FRACTION;
        end = skip_exponent(skip_all(end + 1, CHAR_DIGIT));
    } else if (UNLIKELY(skip_exponent(end) != end)) {
        return SCAN_FAIL(in, literal->start, "a float needs a decimal point, as in 1.0e5");
    }
    literal->digits = (slice){first, (size_t)(end - first)};
    scan_resume(in, end);
    return true;
}

/* Reports "the literal `complaint` the type`advice`", and gives false. */
static COLD bool refuse(term_reader *reader, const number_literal *literal, const char *complaint,
                        term_id type, const char *advice) {
    size_t size = (size_t)(literal->digits.data + literal->digits.size - literal->start);
    bool is_cut = size > LONGEST_SHOWN_LITERAL;
    return SCAN_FAIL(&reader->in, literal->start, "%.*s%s %s %s%s",
                     is_cut ? LONGEST_SHOWN_LITERAL : (int)size, literal->start,
                     is_cut ? "..." : "", complaint, show_term(reader, type), advice);
}

static natural parse_hex(slice digits, uint32_t *limbs) {
    size_t count = (digits.size + 7) / 8;
    memset(limbs, 0, count * sizeof *limbs);
    for (size_t i = 0; i < digits.size; i++)
        limbs[i / 8] |= hex_digit_value(digits.data[digits.size - 1 - i]) << i % 8 * 4;
    return natural_of(limbs, count);
}

static natural parse_decimal(slice digits, uint32_t *limbs) {
    natural number = natural_of(limbs, 0);
    for (size_t at = 0; at < digits.size;) {
        uint32_t scale = 1, chunk = 0;
        for (int i = 0; i < DIGITS_PER_LIMB && at < digits.size; i++, scale *= 10)
            chunk = chunk * 10 + (uint32_t)(digits.data[at++] - '0');
        natural_multiply_add(&number, scale, chunk);
    }
    return number;
}

static bool store_magnitude(term_reader *reader, const number_literal *literal,
                            const scalar_type *scalar, uint8_t *bytes) {
    scanner *in = &reader->in;
    bool is_hex = literal->form == HEX_INTEGER;
    if (!is_hex && literal->digits.size > DECIMAL_DIGIT_LIMIT)
        return JOB_FAIL(
            in->job, PDLVM_ERR_LIMIT, SCAN_PLACE(in, literal->start),
            "this integer passes the limit of %d decimal digits; write it in hexadecimal",
            DECIMAL_DIGIT_LIMIT);
    if (!VEC_RESERVE(in->job, &reader->ids, literal->digits.size / 8 + 1))
        return false;
    uint32_t *limbs = reader->ids.items + reader->ids.count;
    natural number = (is_hex ? parse_hex : parse_decimal)(literal->digits, limbs);
    size_t bit_count = natural_bit_count(number);
    if (bit_count > scalar->width)
        return refuse(reader, literal, "is out of range for", scalar->type, "");
    memset(bytes, 0, scalar->size);
    memcpy(bytes, limbs, (bit_count + 7) / 8);
    return true;
}

/* A signless type takes both the signed and the unsigned range; index, only the signed one. */
static bool store_integer(term_reader *reader, const number_literal *literal,
                          const scalar_type *scalar, uint8_t *bytes) {
    if (literal->form == FRACTION)
        return refuse(reader, literal, "is a float, but its type is", scalar->type, "");
    if (!store_magnitude(reader, literal, scalar, bytes))
        return false;
    bool fits;
    if (literal->negative) {
        bits_negate(bytes, scalar->size);
        scalar_trim(scalar, bytes);
        fits = scalar->signedness != PDLVM_UNSIGNED && scalar_top_bit(scalar, bytes);
    } else {
        fits = !scalar_top_bit(scalar, bytes) ||
               (scalar->signedness != PDLVM_SIGNED &&
                type_kind(reader->in.job->context, scalar->type) != PDLVM_TYPE_INDEX);
    }
    return fits || refuse(reader, literal, "is out of range for", scalar->type, "");
}

/* As in MLIR, a decimal literal is rounded to a double first, and then to its type. */
static bool store_float(term_reader *reader, const number_literal *literal,
                        const scalar_type *scalar, uint8_t *bytes) {
    if (literal->form == DECIMAL_INTEGER)
        return refuse(reader, literal, "is an integer, but its type is", scalar->type,
                      "; add a decimal point");
    if (literal->form == HEX_INTEGER)
        return literal->negative ? refuse(reader, literal, "gives the bits of an", scalar->type,
                                          ", so it cannot have a sign")
                                 : store_magnitude(reader, literal, scalar, bytes);
    double value = decimal_to_double(literal->digits.data, literal->digits.size);
    return float_from_double(scalar->format, literal->negative ? -value : value, bytes) ||
           refuse(reader, literal, "is out of range for", scalar->type, "");
}

static bool append_literal(term_reader *reader, const number_literal *literal,
                           const scalar_type *scalar) {
    text *buffer = &reader->bytes;
    if (!text_reserve(buffer, scalar->size))
        return false;
    uint8_t *bytes = (uint8_t *)buffer->data + buffer->size;
    buffer->size += scalar->size;
    return (scalar->format ? store_float : store_integer)(reader, literal, scalar, bytes);
}

bool read_scalar(term_reader *reader, const scalar_type *scalar) {
    scanner *in = &reader->in;
    bool is_true = *in->at == 't';
    if (scalar->width == 1 && scan_take_text(in, is_true ? "true" : "false")) {
        text_add_char(&reader->bytes, (char)is_true);
        return job_ok(in->job);
    }
    number_literal literal;
    return scan_literal(in, &literal) && append_literal(reader, &literal, scalar);
}

term_id read_number(term_reader *reader, term_id type) {
    scanner *in = &reader->in;
    number_literal literal;
    if (!scan_literal(in, &literal))
        return 0;
    if (!type)
        type = scan_take(in, ':')         ? read_type(reader)
               : literal.form == FRACTION ? type_float(in->job, PDLVM_F64)
                                          : type_integer(in->job, 64, PDLVM_SIGNLESS);
    if (!type)
        return 0;
    scalar_type scalar = type_as_scalar(in->job->context, type);
    if (!scalar.type)
        return refuse(reader, &literal, "is a number, but its type is", type, "");
    reader->bytes.size = 0;
    if (!append_literal(reader, &literal, &scalar))
        return 0;
    return attr_scalar(in->job, &scalar, (const uint8_t *)reader->bytes.data);
}
