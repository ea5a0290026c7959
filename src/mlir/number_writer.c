/* Writes integers of any width, and floats of any format. */
#include "ir/scalar.h"
#include "mlir/decimal.h"
#include "mlir/natural.h"
#include "mlir/term_writing.h"

/* Past this, integers are written in hexadecimal, since decimal takes quadratic time. */
enum { MOST_DECIMAL_BITS = 1 << 16, HEX_BYTES_AT_ONCE = 4096 };

static const char hex_digits[] = "0123456789ABCDEF";

void write_hex_bytes(text *out, const uint8_t *bytes, size_t size) {
    while (size) {
        size_t count = size < HEX_BYTES_AT_ONCE ? size : HEX_BYTES_AT_ONCE;
        if (!text_reserve(out, 2 * count))
            return;
        char *to = out->data + out->size;
        for (size_t i = 0; i < count; i++) {
            to[2 * i] = hex_digits[bytes[i] >> 4];
            to[2 * i + 1] = hex_digits[bytes[i] & 15];
        }
        out->size += 2 * count;
        bytes += count;
        size -= count;
    }
}

static void write_hex_number(text *out, const uint8_t *bytes, size_t size) {
    size_t count = 2 * size;
    while (count > 1 && !bits_get(bytes, 4 * (count - 1), 4))
        count--;
    text_add(out, "0x");
    while (count--)
        text_add_char(out, hex_digits[bits_get(bytes, 4 * count, 4)]);
}

static void write_wide_integer(text *out, const scalar_type *scalar, const uint8_t *bytes) {
    size_t count = (scalar->size + 3) / 4;
    /* The magnitude, and then room for its digits. */
    size_t size_per_limb = sizeof(uint32_t) + MOST_DIGITS_PER_LIMB;
    uint32_t *limbs = job_alloc_zeroed(out->job, count, size_per_limb);
    if (!limbs)
        return;
    uint8_t *magnitude = memcpy(limbs, bytes, scalar->size);
    if (scalar_is_negative(scalar, bytes)) {
        text_add_char(out, '-');
        bits_negate(magnitude, scalar->size);
        scalar_trim(scalar, magnitude);
    }
    natural number = natural_of(limbs, count);
    if (natural_bit_count(number) > MOST_DECIMAL_BITS) {
        write_hex_number(out, magnitude, scalar->size);
    } else {
        char *end = (char *)limbs + count * size_per_limb;
        const char *first = natural_to_decimal(number, end);
        text_add_bytes(out, first, (size_t)(end - first));
    }
    job_free(out->job, limbs);
}

static bool write_float(text *out, const scalar_type *scalar, const uint8_t *bytes) {
    char spelling[DECIMAL_CAPACITY];
    size_t size = decimal_from_float(scalar->format, bytes, spelling);
    if (size)
        text_add_bytes(out, spelling, size);
    else
        write_hex_number(out, bytes, scalar->size);
    return size;
}

bool write_scalar(text *out, const scalar_type *scalar, const uint8_t *bytes) {
    int64_t value;
    if (scalar->format)
        return write_float(out, scalar, bytes);
    if (scalar_is_bool(scalar))
        text_add(out, *bytes ? "true" : "false");
    else if (scalar_to_int64(scalar, bytes, &value))
        write_int64(out, value);
    else
        write_wide_integer(out, scalar, bytes);
    return true;
}
