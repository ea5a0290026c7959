/* Random patterns as plain data, their PDLL, and IR that they often match. */
#ifndef PDLVM_TESTS_RANDOM_PATTERNS_H
#define PDLVM_TESTS_RANDOM_PATTERNS_H

#include "engine.h"

enum { NAME_COUNT = 4, LITERAL_COUNT = 3, KEY_COUNT = 2, SPELLING_SIZE = 16 };
enum { MOST_OPS = 12, MOST_OPERANDS = 5, MOST_VARIABLES = MOST_OPS * MOST_OPERANDS };

/* What one round's rules and IR are spelled with. */
typedef struct {
    uint64_t seed;
    char names[NAME_COUNT][SPELLING_SIZE], attributes[LITERAL_COUNT][SPELLING_SIZE];
} dice;

extern const char *const attribute_keys[KEY_COUNT];
extern const char *const type_spellings[LITERAL_COUNT];

/* Two of the names have the same digest in the fixture's context, and so do two attributes. */
dice dice_for_round(fixture *test, uint32_t round);
uint32_t roll(dice *random, size_t bound);
bool one_in(dice *random, uint32_t count);

typedef struct {
    enum { TERM_OPEN, TERM_LITERAL, TERM_SHARED /* the pattern's one variable of its kind */ } form;
    uint32_t literal;
} pattern_term;

typedef struct {
    enum { OPERAND_VARIABLE, OPERAND_RESULT, OPERAND_ANY_RANGE, OPERAND_ALL_RESULTS } form;
    uint32_t id; /* of a variable or an op */
    uint32_t result;
} pattern_operand;

typedef struct {
    uint32_t names; /* a bit for each; 0 for any */
    pattern_operand operands[MOST_OPERANDS];
    uint32_t operand_count, range_at; /* the two are equal if there is no range */
    bool is_commutative;
    pattern_term attributes[KEY_COUNT];
    pattern_term type; /* of its only result */
    enum { USES_OPEN, USES_ONE, USES_NOT_ONE } uses;
    bool is_user; /* no operand leads to it, but its operand `link` is also an earlier op's */
    uint32_t link;
} pattern_op;

/* The root comes first, and each op after the one that leads to it. */
typedef struct {
    pattern_op ops[MOST_OPS];
    uint32_t op_count, variable_count, benefit;
} pattern;

/* Roots have one of the first `root_names` names, or several, or any. */
pattern random_pattern(dice *random, uint32_t root_names);

/* Each gets a random rewrite. Any set of these settles. */
void add_pattern_as_pdll(buffer *to, dice *random, const pattern *rule);

/* Functions that hold `copies` of the patterns each, some with mistakes. */
void add_planted_module(buffer *to, dice *random, const pattern *rules, size_t rule_count,
                        uint32_t functions, uint32_t copies);

#endif
