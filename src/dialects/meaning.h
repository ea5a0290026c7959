/* An op's meaning: what it computes, for proofs. docs/reference/meanings.md describes the
 * language. */
#ifndef PDLVM_DIALECTS_MEANING_H
#define PDLVM_DIALECTS_MEANING_H

#include "ir/definition.h"

enum { MEANING_STATEMENT_LIMIT = 256, MOST_MEANING_ARGUMENTS = 2 };

typedef enum {
    /* On two numbers of one type. */
    DO_ADD,
    DO_SUB,
    DO_MUL,
    DO_DIV,
    DO_REM,
    DO_CEIL_DIV,
    DO_FLOOR_DIV,
    DO_MIN,
    DO_MAX,
    DO_BIT_AND,
    DO_BIT_OR,
    DO_BIT_XOR,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_COPY_SIGN,
    DO_ELEMENTARY, /* the solver knows only that it is a function, of one number or two */
    /* On one number. */
    DO_NEG,
    DO_ABS,
    DO_BIT_NOT,
    DO_LOG2,
    DO_LEADING_ZEROS,
    DO_TRAILING_ZEROS,
    DO_POPCOUNT,
    DO_SQRT,
    DO_ROUND, /* `detail` is a rounding */
    /* Conversions. */
    DO_CAST, /* `detail` is a rounding */
    DO_BITCAST,
    DO_NUMBER_ATTR,
    DO_WIDEN,
    /* Tests. */
    DO_COMPARE, /* `detail` holds the orders that pass */
    DO_IS_MULTIPLE,
    DO_IS_ZERO,
    DO_IS_ONE,
    DO_IS_ALL_ONES,
    DO_IS_POWER_OF_TWO,
    DO_IS_NAN,
    DO_IS_INFINITE,
    DO_IS_FINITE,
    DO_IS_NORMAL,
    /* The rest are not on numbers. */
    DO_HAS_FLAGS,
    DO_IS_POISON,
    DO_TYPE_OF,
    DO_WIDTH
} number_operation;

typedef enum { TO_NEAREST_EVEN, TO_NEAREST_AWAY, UPWARD, DOWNWARD, TOWARD_ZERO } rounding;
enum { IS_BELOW = 1, IS_EQUAL = 2, IS_ABOVE = 4, IS_UNORDERED = 8 };

/* How a function reads an integer's top bit. With neither, the result does not depend on it. */
typedef enum { READS_EITHER, READS_SIGNED, READS_UNSIGNED } sign_reading;

/* A function that a meaning may call. Most are built-ins, which proofs model for rules too. */
typedef struct {
    const char *name;
    const char *parameters; /* a letter each: number, type, string, or `$` for a part */
    number_operation operation;
    sign_reading reading;
    uint32_t detail;
} number_function;

/* It ends with a row of zeros. */
extern const number_function number_functions[];

/* NULL if there is none. */
const number_function *number_function_named(const char *name, size_t size);

static inline bool operation_is_test(number_operation operation) {
    return operation >= DO_COMPARE && operation <= DO_IS_POISON;
}

typedef enum {
    MEANING_PART,     /* `term` is its name */
    MEANING_CONSTANT, /* `term` is a number, a string or a type */
    MEANING_CALL,
    MEANING_SAME,
    MEANING_NOT,
    MEANING_AND,
    MEANING_OR
} meaning_expression_kind;

typedef struct meaning_expression {
    meaning_expression_kind kind;
    term_id term;
    const number_function *function;
    const struct meaning_expression *arguments[MOST_MEANING_ARGUMENTS]; /* the unused are NULL */
} meaning_expression;

/* An op's statements are evaluated in the order of their kinds. */
typedef enum {
    STATES_MEANS,
    STATES_POISON,
    STATES_UNDEFINED,
    STATES_APPROXIMATE,
    STATES_ALLOWS,
    STATES_STOPS_POISON
} meaning_statement_kind;

typedef struct meaning_statement {
    meaning_statement_kind kind;
    term_id part; /* the result that gets `value`, or the operand whose poison stops; or 0 */
    const meaning_expression *value, *condition; /* either may be NULL */
    uint32_t offset;                             /* in its file, while that is being read */
} meaning_statement;

#endif
