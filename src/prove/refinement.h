/* Whether the IR after a rewrite refines the IR before it: wherever the first is defined, the
 * second is too, and each result is the same, unless it was poison. */
#ifndef PDLVM_PROVE_REFINEMENT_H
#define PDLVM_PROVE_REFINEMENT_H

#include "prove/evaluate.h"

typedef struct {
    smt_term is_wrong;
    smt_term is_doubtful;  /* where something approximate decides */
    smt_term is_visible;   /* where all results after the rewrite are numbers */
    smt_term is_undefined; /* after the rewrite */
    const char *uninterpreted;
    /* The results that are compared; the first are those of no `allows` statement. */
    computed_value *expected, *actual;
    uint32_t count;
} refinement;

/* Compares the path's `results` with `old_results`. Gives false on failure, or with a gap. */
bool compare_results(path *self, item_list old_results, refinement *found);

#endif
