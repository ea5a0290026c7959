/* Natural numbers of any size: just enough to convert between binary and decimal. */
#ifndef PDLVM_MLIR_NATURAL_H
#define PDLVM_MLIR_NATURAL_H

#include <stddef.h>
#include <stdint.h>

/* A limb holds any number of DIGITS_PER_LIMB digits, and none of more than MOST_DIGITS_PER_LIMB. */
enum { DIGITS_PER_LIMB = 9, MOST_DIGITS_PER_LIMB = 10 };

/* The lowest limb is first, and the highest is not zero. The caller provides the room. */
typedef struct {
    uint32_t *limbs;
    size_t count;
} natural;

/* The number in `count` limbs, of which the highest may be zeros. */
natural natural_of(uint32_t *limbs, size_t count);

/* It grows by at most one limb. */
void natural_multiply_add(natural *number, uint32_t factor, uint32_t addend);

size_t natural_bit_count(natural number);

/* Writes the digits so that they end at `end`, and gives the first. It uses the number up. */
char *natural_to_decimal(natural number, char *end);

#endif
