/* Guards say, for each place in the matcher that has an effect, what an op must be like to get
 * there. A branch of the matcher's `select` runs only if one of its guards may hold. */
#ifndef PDLVM_BYTECODE_GUARDS_H
#define PDLVM_BYTECODE_GUARDS_H

#include <stddef.h>
#include <stdint.h>

/* A name has at most this many cases in `select`. */
enum { BC_BRANCH_LIMIT = 62 };

/* The numbers are part of the format. Those up to FEATURE_RESULT_TYPE are names of ops. */
enum { NEAR_OPERANDS = 3, FAR_OPERANDS = 2 };
enum {
    FEATURE_NAME = 0,
    FEATURE_PRODUCER = 1,        /* of operand 0; then of 1 and 2 */
    FEATURE_FAR_PRODUCER = 4,    /* of operand 0 of producer 0; then 1 of 0, 0 of 1 and 1 of 1 */
    FEATURE_SOME_PRODUCER = 8,   /* of any operand */
    FEATURE_SOME_USER = 9,       /* of any result */
    FEATURE_USERS_PRODUCER = 10, /* of any operand of any user */
    FEATURE_RESULT_TYPE = 11,    /* of result 0 */
    FEATURE_ATTRIBUTE = 12, /* the value of any attribute of the op; then of producers 0 to 2 */
    FEATURE_COUNT = 16
};

enum { FEATURE_BITS = (1 << FEATURE_COUNT) - 1 };

/* Values that a guard may ask to be the same: operands 0 and 1 of the op, then those of producer 0,
 * then those of producer 1. No op uses its own result, so some pairs are left out. */
enum { COMPARED_VALUES = FAR_OPERANDS * (1 + FAR_OPERANDS), PAIR_COUNT = 11 };
static const uint8_t compared_pairs[PAIR_COUNT][2] = {
    {0, 1}, {0, 4}, {0, 5}, {1, 2}, {1, 3}, {2, 3}, {2, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}};

enum {
    /* The producers are those named only if the op and its producers have no segment sizes. */
    GUARD_ASSUMES_NO_SEGMENTS = 1 << FEATURE_COUNT,
    GUARD_FIRST_PAIR = GUARD_ASSUMES_NO_SEGMENTS << 1,
    GUARD_KEEPS_TYPE = GUARD_FIRST_PAIR << PAIR_COUNT, /* result 0 has the type of operand 0 */
    GUARD_BITS = (GUARD_KEEPS_TYPE << 1) - 1
};

/* In a module's `guards`, each is these words, and then a constant for each feature, in order. */
enum {
    GUARD_BRANCH,   /* 0 for the default, and then each case. They ascend. */
    GUARD_FEATURES, /* a bit for each, and then the flags above */
    GUARD_CONSTANTS
};

static inline size_t guard_size(const uint32_t *guard) {
    return GUARD_CONSTANTS + (size_t)__builtin_popcount(guard[GUARD_FEATURES] & FEATURE_BITS);
}

#endif
