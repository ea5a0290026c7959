/* Explaining why rules do or do not match an op. */
#ifndef PDLVM_EXPLAIN_H
#define PDLVM_EXPLAIN_H

#include "run.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How a rule fares on the op that is explained. */
typedef int32_t pdlvm_verdict;
enum {
    PDLVM_RULE_WINS = 0,      /* it matches, and would be applied */
    PDLVM_RULE_LOSES = 1,     /* it matches, but `winner` would be applied */
    PDLVM_RULE_FAILS = 2,     /* one of its tests fails */
    PDLVM_RULE_ELSEWHERE = 3, /* it is for ops of another name */
};

/* Why one rule does or does not match. Later releases may add fields at the end. */
typedef struct {
    size_t rule;
    pdlvm_verdict verdict;
    uint32_t benefit;
    size_t winner; /* the rule that would be applied; PDLVM_NO_RULE if none matches */
    /* For people: "operand 1 is produced by arith.muli, wanted arith.constant". Empty for the
     * winner. The wording may change between releases. */
    const char *reason;
    pdlvm_place in_rules; /* the test that failed; or else the rule */
    pdlvm_op subject;     /* the op that the test looked at; or else the op being explained */
    size_t phase;         /* a rule wins or loses within its phase */
} pdlvm_explanation;

/* Receives each explanation. Any status but PDLVM_OK ends pdlvm_explain with that status. */
typedef pdlvm_status (*pdlvm_explanation_handler)(const pdlvm_explanation *explanation, void *user);

/* Tries the rules on one op without changing anything, and calls the handler for each rule of each
 * phase, in order. For a rule that searches, it reports the attempt that got furthest. If the
 * program is an image, that must have been saved from a program loaded with PDLVM_LOAD_EXPLAINABLE.
 * Of the options, only `max_steps` and the progress callback are used. */
PDLVM_API pdlvm_status pdlvm_explain(pdlvm_vm *vm, pdlvm_ir *ir, pdlvm_op op,
                                     const pdlvm_run_options *options,
                                     pdlvm_explanation_handler on_rule, void *user);

#ifdef __cplusplus
}
#endif
#endif
