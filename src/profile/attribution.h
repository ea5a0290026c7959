/* Works out what each rule cost in a matcher, from how often each instruction ran.
 *
 * A rule's tests are the instructions that dominate its `record_match`. Where one ran more often
 * than the next, the rule failed. Rules that share a branch share its time by the instructions that
 * ran for each. */
#ifndef PDLVM_PROFILE_ATTRIBUTION_H
#define PDLVM_PROFILE_ATTRIBUTION_H

#include "pdlvm/profile.h"
#include "vm/program.h"

typedef struct {
    const pdlvm_program *program;
    uint32_t function;
    const uint64_t *counts;     /* by the function's instruction */
    const double *branch_times; /* by the index in the program's code at which a branch starts */
} matcher_record;

/* Adds to the costs, which are by rule. */
bool attribute_to_rules(job *job, matcher_record record, pdlvm_cost *costs);

#endif
