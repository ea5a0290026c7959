/* The steps of clean-up that stay within a function: all but PDLVM_CLEAN_UP_SYMBOLS. */
#ifndef PDLVM_TRANSFORM_CLEAN_UP_H
#define PDLVM_TRANSFORM_CLEAN_UP_H

#include "transform/merging.h"

enum { LOCAL_CLEAN_UP = PDLVM_CLEAN_UP_ALL & ~PDLVM_CLEAN_UP_SYMBOLS };

/* Start it zeroed. It keeps its memory from one use to the next. */
typedef struct {
    uint32_t steps; /* PDLVM_CLEAN_UP_* */
    merger merger;
    VEC(struct open_block) blocks;
    VEC(struct enclosure) enclosures;
    id_vec order;
} cleaner;

/* Both give false only if the run is to end. */

/* Takes all the steps in one walk over the scope. */
bool clean_up_scope(cleaner *self, const transform *work);

/* Takes those that need only a look at this op, which may erase it. Between two walks, this lets
 * a chain in which rules and clean-up enable each other run to its end. */
bool clean_up_op(cleaner *self, const transform *work, ir_node *op);

void cleaner_free(const job *job, cleaner *self);

#endif
