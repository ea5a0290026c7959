/* Proofs that a rule keeps the meaning of what it rewrites. docs/guides/proving.md shows how they
 * are used. */
#ifndef PDLVM_PROVE_H
#define PDLVM_PROVE_H

#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Runs an SMT-LIB script in a fresh Z3, and sets `reply` to all that Z3 prints. The reply must last
 * until the next call. The script sets its own time-out, which is also given in `milliseconds`; a
 * host that gives up by itself replies "unknown". Any status but PDLVM_OK ends the proof with that
 * status. */
typedef pdlvm_status (*pdlvm_solver)(pdlvm_string script, uint64_t milliseconds,
                                     pdlvm_string *reply, void *user);

/* Whether a rule is right. */
typedef int32_t pdlvm_proof_verdict;
enum {
    PDLVM_NOT_COVERED = 0, /* nothing is known: see the reason */
    PDLVM_PROVED = 1,
    PDLVM_WRONG = 2
};

/* A number that goes into a counterexample, or comes out of it. */
typedef struct {
    pdlvm_type type;
    pdlvm_attr number; /* none for poison */
} pdlvm_proof_value;

/* What came of a proof. It is valid during the callback only. Later releases may add fields at the
 * end. */
typedef struct {
    pdlvm_proof_verdict verdict;
    const char *reason; /* for people; empty if the rule is proved */

    /* The types of the IR that the rule was proved on. Empty unless it is proved. */
    const pdlvm_type *types;
    size_t type_count;

    /* The rest is the counterexample of a wrong rule. `before` is a function in MLIR text, and
     * `after` is what the rule made of it, or NULL if the rewrite failed. */
    const char *before, *after;
    const pdlvm_proof_value *arguments;
    size_t argument_count;
    /* What each function returns for those arguments. `expected` is NULL if the rewrite failed or
     * left invalid IR, and `actual` is also NULL if the behaviour of `after` is undefined. */
    const pdlvm_proof_value *expected, *actual;
    size_t result_count;
} pdlvm_proof;

/* Receives the outcome. Its status becomes that of pdlvm_prove. */
typedef pdlvm_status (*pdlvm_proof_handler)(const pdlvm_proof *proof, void *user);

/* How pdlvm_prove goes about a proof. */
typedef struct {
    size_t struct_size;
    pdlvm_solver solve; /* required, since the library starts no process */
    void *solver_user;
    uint64_t milliseconds; /* for each question to the solver; 10,000 by default */
    /* The types to try, in order, beside those that the rule names. By default they are i8, i1,
     * f32, i16, i32, f16, i64, index and f64. */
    const pdlvm_type *types;
    size_t type_count;
} pdlvm_prove_options;

/* Checks that what one rule makes refines what it matched, and tells the handler the verdict. A
 * wrong rule is no failure. An image holds no rules to prove, and gives PDLVM_ERR_ARGUMENT. */
PDLVM_API pdlvm_status pdlvm_prove(const pdlvm_program *program, size_t rule,
                                   const pdlvm_prove_options *options, pdlvm_proof_handler on_proof,
                                   void *user);

#ifdef __cplusplus
}
#endif
#endif
