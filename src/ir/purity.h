/* Decides whether an op that is only as pure as its contents has no effect. */
#ifndef PDLVM_IR_PURITY_H
#define PDLVM_IR_PURITY_H

#include "ir/arena.h"

/* Remembers, until the next round, the ops that were found to hold an effect. So a round takes
 * linear time however often it asks, as long as it erases the ops that are found pure. */
typedef struct {
    id_map impure_in_round;
    uint32_t round; /* from 1 */
} purity_memo;

/* For one op, pure in itself or by its contents. It needs no memory. */
bool op_is_pure(const pdlvm_ir *ir, const ir_node *op);

/* Also false on failure, and for an op that has become pure during this round. */
bool holds_only_pure_ops(job *job, const pdlvm_ir *ir, const ir_node *top, purity_memo *memo);

#endif
