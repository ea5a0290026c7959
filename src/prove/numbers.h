/* The functions on numbers, as formulas. They must agree with the built-ins of the same names, and
 * tests/prover/check_models.py holds them to that. */
#ifndef PDLVM_PROVE_NUMBERS_H
#define PDLVM_PROVE_NUMBERS_H

#include "dialects/meaning.h"
#include "prove/smt.h"

/* An integer or a float, by its bits. The outcome of a test has no type, and is a Boolean. */
typedef struct {
    term_id type;
    smt_term bits;
    term_id constant;  /* the attribute, if it is known */
    bool has_open_nan; /* it comes from float arithmetic, which may give any NaN */
} symbolic_number;

typedef struct {
    smt *smt;
    bool is_of_op;             /* an op can change the sign of a NaN, and a built-in cannot */
    smt_term answers;          /* where the functions so far have an answer; start it true */
    smt_term approximate;      /* where a result is only one of those that are possible */
    const char *uninterpreted; /* a function that the solver does not know, or NULL */
} calculation;

/* Whether it is a signless integer of up to SMT_WIDEST bits, index, f16, bf16, f32 or f64. */
bool type_is_modelled(const pdlvm_context *context, term_id type);

static inline scalar_type scalar_of(const smt *smt, term_id type) {
    return type_as_scalar(smt->job->context, type);
}

/* The attribute whose bits are all zero. */
term_id zero_of(const smt *smt, term_id type);

/* Gives false unless the attribute is a number of a type that is modelled. */
bool number_from_attribute(smt *smt, term_id attribute, symbolic_number *number);

/* An argument that is a type has only its `type`. Gives false if there is no formula for the
 * call. */
bool calculate(calculation *self, const number_function *function, const symbolic_number *arguments,
               symbolic_number *result);

/* Whether `actual` may stand for `expected`. One NaN is as good as another. */
smt_term numbers_agree(smt *smt, symbolic_number expected, symbolic_number actual);

static inline void require_for_answer(calculation *self, smt_term condition) {
    self->answers = smt_and(self->smt, self->answers, condition);
}

/* These two, in integers.c and floats.c, take operands of one type. Each gives bits of that type,
 * or the outcome of a test. */
smt_term calculate_integers(calculation *work, const number_function *function, uint32_t width,
                            smt_term a, smt_term b);
smt_term calculate_floats(calculation *self, const number_function *function, term_id type,
                          smt_term a, smt_term b);

/* For the functions that the solver does not know. */
smt_term calculate_blindly(calculation *self, const number_function *function, term_id type,
                           smt_term a, smt_term b);

/* In floats.c. The number, or the type, or both are floats. */
smt_term cast_with_floats(calculation *self, symbolic_number from, term_id type, bool is_signed,
                          rounding mode);
smt_term float_test(smt *smt, const char *test, term_id type, smt_term bits);

#endif
