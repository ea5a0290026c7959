/* Comparing and hashing ranges and the keys of tables. Most are a few bytes long, and for those a
 * call of memcmp or XXH3 would cost more than the work. */
#ifndef PDLVM_BASE_BYTES_H
#define PDLVM_BASE_BYTES_H

#include "base/compiler.h"
#include "base/hash.h"

#include <stdbool.h>
#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t), LONGEST_SHORT_KEY = 4 * WORD_BYTES };

static ALWAYS_INLINE uint64_t word_at(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* With the size, this tells the last WORD_BYTES bytes, or all if there are fewer. */
static ALWAYS_INLINE uint64_t last_word(const unsigned char *bytes, size_t size) {
    uint32_t first, last;
    if (size >= WORD_BYTES)
        return word_at(bytes + size - WORD_BYTES);
    if (size < sizeof first)
        return size ? (uint64_t)(bytes[0] | bytes[size / 2] << 8 | bytes[size - 1] << 16) : 0;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + size - sizeof last, sizeof last);
    return (uint64_t)last << 32 | first;
}

static ALWAYS_INLINE bool bytes_equal(const void *one, const void *other, size_t size) {
    if (UNLIKELY(size > LONGEST_SHORT_KEY))
        return memcmp(one, other, size) == 0;
    for (size_t at = 0; at + WORD_BYTES < size; at += WORD_BYTES)
        if (word_at((const unsigned char *)one + at) != word_at((const unsigned char *)other + at))
            return false;
    return last_word(one, size) == last_word(other, size);
}

static ALWAYS_INLINE uint64_t hash_step(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

/* The size goes in last, and that step also spreads the high bits of the last word. */
static ALWAYS_INLINE uint32_t hash_key_bytes(const void *data, size_t size, uint64_t seed) {
    if (UNLIKELY(size > LONGEST_SHORT_KEY))
        return (uint32_t)hash_bytes(data, size, seed);
    for (size_t at = 0; at + WORD_BYTES < size; at += WORD_BYTES)
        seed = hash_step(seed, word_at((const unsigned char *)data + at));
    return (uint32_t)hash_step(hash_step(seed, last_word(data, size)), size);
}

#endif
