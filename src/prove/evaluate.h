/* What ops compute, by their meanings. */
#ifndef PDLVM_PROVE_EVALUATE_H
#define PDLVM_PROVE_EVALUATE_H

#include "prove/graph.h"

typedef struct computed_value {
    symbolic_number number;
    smt_term poison;
} computed_value;

/* One run of the IR before or after the rewrite. */
typedef struct {
    path *path;
    bool is_before;
    /* Before the rewrite, a bit for each `allows` statement that is met says whether it applies.
     * After it, that is left to the solver. */
    uint32_t allowed, allows_count;
    smt_term undefined, approximate;
    bool has_cycle;
    const char *uninterpreted; /* a function that the solver does not know, or NULL */
} evaluation;

enum { MOST_ALLOWS = 8 };

static inline evaluation evaluation_begin(path *path, bool is_before, uint32_t allowed) {
    path->visit++;
    return (evaluation){path, is_before, .allowed = allowed};
}

/* What cannot be evaluated is left as the path's gap. */
void evaluate_op(evaluation *run, item *op);
computed_value evaluate_value(evaluation *self, item *value);

#endif
