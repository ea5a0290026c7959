/* Two's complement integers of any size. Operands have the same count, and results wrap. */
#ifndef PDLVM_BUILTINS_WIDE_H
#define PDLVM_BUILTINS_WIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *words; /* lowest first */
    size_t count;    /* at least 1 */
} wide;

static inline bool wide_is_negative(wide value) {
    return value.words[value.count - 1] >> 63;
}

/* Below, at or above zero, as signed numbers. */
int wide_compare(wide left, wide right);

/* The position of the highest set bit plus one, so 0 for zero. */
size_t wide_bit_length(wide value);
size_t wide_popcount(wide value);

/* The value must not be zero. */
size_t wide_trailing_zeros(wide value);

/* The rest change their first argument. */

void wide_set(wide value, uint64_t word);
void wide_invert(wide value);
void wide_increment(wide value);
void wide_negate(wide value);

/* Makes the value positive, and says whether it was negative. */
bool wide_take_sign(wide value);

void wide_add(wide left, wide right);
void wide_subtract(wide left, wide right);
void wide_shift_left(wide value, size_t bits);

/* Copies the sign into the bits that come free. */
void wide_shift_right(wide value, size_t bits);

void wide_multiply(wide product, wide left, wide right);

/* For a dividend of at least 0 and a divisor above it. The remainder replaces the dividend. */
void wide_divide(wide quotient, wide dividend, wide divisor);

#endif
