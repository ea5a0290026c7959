/* XXH3, inlined, so that the library links against nothing for it. */
#ifndef PDLVM_BASE_HASH_H
#define PDLVM_BASE_HASH_H

#ifndef __clang_analyzer__ /* it would judge xxHash's own code */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include <stdint.h>

static inline uint64_t hash_bytes(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}

#endif
