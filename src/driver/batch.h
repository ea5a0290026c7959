/* Walks a scope while nothing changes, and prefilters its ops a batch at a time. No jump then
 * depends on what the prefilter finds, and the loads of one op overlap those of the next. */
#ifndef PDLVM_DRIVER_BATCH_H
#define PDLVM_DRIVER_BATCH_H

#include "driver/run.h"

enum { BATCH_SIZE = 128 };

typedef struct {
    const ir_node *next; /* in pre-order; the null node at the end */
    uint64_t op_count, operand_count;
    filtered_op *end;
    filtered_op candidates[BATCH_SIZE];
} op_batch;

void batch_start(const run *self, op_batch *batch);

/* Takes what the first pass has left, and gives the end of the candidates that are worth a run. */
filtered_op *batch_refine(const run *self, filtered_op *first, filtered_op *end);

/* Gives false once the scope has no more ops. */
bool batch_advance(const run *self, op_batch *batch);

#endif
