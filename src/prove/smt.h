/* Formulas in SMT-LIB, and questions to the solver. Every name in them is made here from a number,
 * so nothing that a user wrote reaches the solver. */
#ifndef PDLVM_PROVE_SMT_H
#define PDLVM_PROVE_SMT_H

#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"
#include "pdlvm/prove.h"

/* The script calls it `t` and this number. Equal texts are one term. */
typedef uint32_t smt_term;
enum { SMT_FALSE, SMT_TRUE };

enum { SMT_WIDEST = 512 };

typedef struct {
    uint8_t bytes[SMT_WIDEST / 8]; /* the lowest first */
} smt_value;

/* Set the jobs and the options, and zero the rest. After a failure, which is left in the job, every
 * new term is SMT_FALSE. */
typedef struct {
    job *job;
    const pdlvm_prove_options *options;
    text declarations, definitions, script;
    id_vec starts; /* of each term's text in `definitions`, from the third term on */
    id_map term_by_hash, functions;
    uint32_t variable_count;
    bool has_floats;
    id_vec watched;
    VEC(smt_value) model; /* the watched values, as of the last SMT_SATISFIABLE */
    id_map answers;       /* by the hash of a script that asks for no values; counted from 1 */
} smt;

/* Forgets the terms, but not the answers. */
void smt_clear(smt *self);
void smt_free(smt *self);

/* The format cites other terms as `t%u`. */
smt_term smt_make(smt *self, const char *format, ...) PRINTF_LIKE(2, 3);

/* A bit-vector, or for a width of 0 a Boolean. */
smt_term smt_variable(smt *self, uint32_t width);

/* A function of two bit-vectors about which nothing is known. `number` tells it from others. */
smt_term smt_uninterpreted(smt *self, uint32_t number, uint32_t width, smt_term a, smt_term b);

/* These know the answer where an operand is SMT_TRUE or SMT_FALSE, or both are one term. */
smt_term smt_not(smt *self, smt_term a);
smt_term smt_and(smt *self, smt_term a, smt_term b);
smt_term smt_or(smt *self, smt_term a, smt_term b);
smt_term smt_if(smt *self, smt_term condition, smt_term then, smt_term otherwise);
smt_term smt_equal(smt *self, smt_term a, smt_term b);

static inline smt_term smt_apply(smt *self, const char *function, smt_term a, smt_term b) {
    return smt_make(self, "(%s t%u t%u)", function, a, b);
}

/* The low bits of a number; above the 64th, zeros. */
smt_term smt_integer(smt *self, uint32_t width, uint64_t value);
smt_term smt_bits(smt *self, uint32_t width, const uint8_t *bytes);

/* A bit-vector of one bit, from a Boolean. */
smt_term smt_bit_of(smt *self, smt_term condition);

/* Cuts or extends a bit-vector. */
smt_term smt_resize(smt *self, smt_term bits, uint32_t from, uint32_t to, bool is_signed);

/* Has the solver tell the value of a bit-vector. Gives its place in the model. */
uint32_t smt_watch(smt *self, smt_term bits, uint32_t width);

typedef enum { SMT_UNDECIDED, SMT_UNSATISFIABLE, SMT_SATISFIABLE } smt_answer;

/* A failure gives SMT_UNDECIDED. */
smt_answer smt_ask(smt *self, smt_term assertion, uint64_t milliseconds);

#endif
