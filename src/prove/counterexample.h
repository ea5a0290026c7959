/* Turns a path that may go wrong into a small function, and tries the rule on that. */
#ifndef PDLVM_PROVE_COUNTEREXAMPLE_H
#define PDLVM_PROVE_COUNTEREXAMPLE_H

#include "prove/refinement.h"

typedef struct {
    pdlvm_ir *ir;
    pdlvm_op function, root;
    VEC(pdlvm_proof_value) arguments, results;
    text before, after, reason;
} counterexample;

/* Builds the function from values for which the path holds and `found` is wrong. Gives false if the
 * solver finds none, or on failure. */
bool build_counterexample(path *self, const refinement *found, counterexample *made);

/* In replay.c. Applies the rule in the engine, and fills in the proof if that does go wrong. It
 * resets the path. */
bool replay_counterexample(path *self, counterexample *made, pdlvm_proof *proof);

/* It can then be used again. */
void counterexample_free(job *job, counterexample *made);

/* The number that has that place in the solver's model. */
static inline term_id number_in_model(path *self, uint32_t place, term_id type) {
    pdlvm_attr made = {0};
    job_heed(self->job, pdlvm_attr_from_data(self->job->context, (pdlvm_type){type},
                                             self->smt->model.items[place].bytes,
                                             scalar_of(self->smt, type).size, &made));
    return made.id;
}

/* Watches the number, and at the next place whether it is poison. */
static inline uint32_t watch_value(smt *smt, computed_value value) {
    uint32_t place = smt_watch(smt, value.number.bits, scalar_of(smt, value.number.type).width);
    smt_watch(smt, smt_bit_of(smt, value.poison), 1);
    return place;
}

static inline pdlvm_proof_value value_in_model(path *self, uint32_t place, term_id type) {
    bool is_poison = *self->smt->model.items[place + 1].bytes & 1;
    return (pdlvm_proof_value){{type}, {is_poison ? 0 : number_in_model(self, place, type)}};
}

#endif
