/* Writes small pieces through a cursor, for which the caller has made room. Each gives the new end.
 */
#ifndef PDLVM_MLIR_PUT_H
#define PDLVM_MLIR_PUT_H

#include "base/compiler.h"

#include <string.h>

enum { VALUE_NAME_ROOM = sizeof ", %arg4294967295#4294967295 = " + sizeof(uint64_t) };

static inline char *put_bytes(char *at, const char *data, size_t size) {
    memcpy(at, data, size);
    return at + size;
}

#define PUT(at, literal) put_bytes((at), (literal), sizeof(literal) - 1)

/* Copies all of an array, which needs no call, and keeps `size` bytes of it. */
#define PUT_START(at, array, size) \
    (put_bytes((at), (array), sizeof(array)) - sizeof(array) + (size))

/* The digits of a number below 10^8, with the first in the lowest byte. Each step halves all the
 * groups at once, dividing by way of a product. */
static ALWAYS_INLINE uint64_t eight_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
    return tens | (pairs - tens * 10) << 8;
}

static ALWAYS_INLINE char *put_digits(char *at, uint64_t digits, uint32_t skipped) {
    uint64_t text = (digits + 0x3030303030303030) >> 8 * skipped;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < sizeof text; i++)
        at[i] = (char)(text >> 8 * i);
    return at + sizeof text - skipped;
}

/* It may write seven bytes past the end that it gives. */
static ALWAYS_INLINE char *put_number(char *at, uint32_t number) {
    enum { GROUP = 100000000 };
    uint64_t digits = eight_digits(LIKELY(number < GROUP) ? number : number / GROUP);
    at = put_digits(at, digits, (uint32_t)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8);
    return LIKELY(number < GROUP) ? at : put_digits(at, eight_digits(number % GROUP), 0);
}

#endif
