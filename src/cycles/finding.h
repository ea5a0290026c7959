/* A cycle that has been found, and the smallest example of it. */
#ifndef PDLVM_CYCLES_FINDING_H
#define PDLVM_CYCLES_FINDING_H

#include "cycles/sketch.h"
#include "cycles/trial.h"

/* In place of a count of ops: the example is not valid, and so not to be shown. */
#define NO_EXAMPLE UINT32_MAX

typedef struct {
    id_vec
        rules; /* each once, in the order in which they fire, from the one that is written first */
    bool repeats_state, grows; /* but for ops that are dead */
    uint32_t op_count;         /* of the example */
    text example;
} finding;

/* Fills in all but the example, from a trial that never settled. */
bool finding_begin(finding *self, trial *judged);

/* Whether all the rules of `part` are among those of `whole`. */
bool finding_includes(job *job, const finding *whole, const finding *part);

/* Shrinks the sketch for as long as the same rules never settle on it, and prints it. Gives false
 * unless a longer trial confirms what is read back from that text. */
bool finding_add_example(finding *self, trial *judge, const sketch *found);

void finding_report(job *job, const pdlvm_program *program, const finding *self, bool is_unnamed);
void finding_free(const job *job, finding *self);

/* Gives the example for a solved sketch, if it is valid IR; or else NULL. */
pdlvm_ir *build_valid_example(lab *lab, sketch *solved);

#endif
