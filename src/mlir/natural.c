#include "mlir/natural.h"

enum { CHUNK = 1000000000 }; /* 10 to the power of DIGITS_PER_LIMB */

natural natural_of(uint32_t *limbs, size_t count) {
    while (count && !limbs[count - 1])
        count--;
    return (natural){limbs, count};
}

void natural_multiply_add(natural *number, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (size_t i = 0; i < number->count; i++) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry)
        number->limbs[number->count++] = (uint32_t)carry;
}

size_t natural_bit_count(natural number) {
    if (!number.count)
        return 0;
    size_t count = (number.count - 1) * 32 + 1;
    uint32_t top = number.limbs[number.count - 1];
    for (unsigned step = 16; step; step /= 2) {
        unsigned shift = top >> step ? step : 0;
        top >>= shift;
        count += shift;
    }
    return count;
}

static uint32_t take_lowest_chunk(natural *number) {
    uint64_t rest = 0;
    for (size_t i = number->count; i-- > 0;) {
        rest = rest << 32 | number->limbs[i];
        number->limbs[i] = (uint32_t)(rest / CHUNK);
        rest %= CHUNK;
    }
    *number = natural_of(number->limbs, number->count);
    return (uint32_t)rest;
}

char *natural_to_decimal(natural number, char *end) {
    do {
        uint32_t chunk = take_lowest_chunk(&number);
        int digits = 0;
        do
            *--end = (char)('0' + chunk % 10);
        while (++digits < DIGITS_PER_LIMB && ((chunk /= 10) || number.count));
    } while (number.count);
    return end;
}
