/* Unsigned LEB128: seven bits a byte, the lowest first, and the top bit set if more follow. */
#ifndef PDLVM_BYTECODE_NUMBERS_H
#define PDLVM_BYTECODE_NUMBERS_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

enum { LEB_BITS = 7, LEB_MORE = 1 << LEB_BITS, LEB_LONGEST = 5 };

typedef struct {
    const uint8_t *at, *end;
} byte_reader;

/* `to` needs room for LEB_LONGEST bytes. Gives how many it took. */
static inline uint32_t leb_write(uint8_t *to, uint32_t number) {
    uint32_t size = 0;
    for (; number >= LEB_MORE; number >>= LEB_BITS)
        to[size++] = (uint8_t)(number | LEB_MORE);
    to[size] = (uint8_t)number;
    return size + 1;
}

/* Fails if the number is cut short or has more than 32 bits. */
static ALWAYS_INLINE bool leb_read(byte_reader *bytes, uint32_t *number) {
    if (LIKELY(bytes->at < bytes->end && *bytes->at < LEB_MORE)) {
        *number = *bytes->at++;
        return true;
    }
    uint64_t value = 0;
    for (unsigned shift = 0; bytes->at < bytes->end && shift < LEB_LONGEST * LEB_BITS;
         shift += LEB_BITS) {
        uint8_t byte = *bytes->at++;
        value |= (uint64_t)(byte & (LEB_MORE - 1)) << shift;
        if (byte < LEB_MORE) {
            *number = (uint32_t)value;
            return value <= UINT32_MAX;
        }
    }
    return false;
}

/* Applies a difference, whose sign is in its lowest bit. */
static ALWAYS_INLINE bool leb_read_change(byte_reader *bytes, uint32_t *number) {
    uint32_t change;
    if (!leb_read(bytes, &change))
        return false;
    *number += change >> 1 ^ (0U - (change & 1));
    return true;
}

/* A size, that many bytes and a NUL. Gives NULL if they are not there. */
static ALWAYS_INLINE const char *read_sized_string(byte_reader *bytes, uint32_t *size) {
    if (!leb_read(bytes, size) || *size >= (size_t)(bytes->end - bytes->at) || bytes->at[*size])
        return NULL;
    bytes->at += *size + 1;
    return (const char *)bytes->at - *size - 1;
}

#endif
