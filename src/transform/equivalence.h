/* Tells whether two ops compute the same. The operands of a commutative op may come in any order,
 * and cosmetic attributes do not count. */
#ifndef PDLVM_TRANSFORM_EQUIVALENCE_H
#define PDLVM_TRANSFORM_EQUIVALENCE_H

#include "ir/arena.h"

/* Replaces `words` with all that tells an op without regions from another. Operands go by their
 * ids. */
bool form_of(job *job, const pdlvm_ir *ir, const ir_node *op, id_vec *words);

/* Value numbering, for ops with regions. Start it zeroed. What it knows holds while ops are only
 * merged, moved or erased. */
typedef struct {
    interner classes;
    bool has_classes;
    id_map facts_of; /* by op: its place in `facts`, plus 1 */
    VEC(struct op_facts) facts;
    id_vec stack, words;
} value_numbering;

/* A number that the op shares with those that compute the same. It does not matter whether a part
 * of that is computed within a region or before it. Gives 0 for an op that has effects or regions
 * of several blocks, and on failure. The work is linear in all that it has been asked about, and is
 * counted in the journal's steps. */
uint32_t number_of_op(job *job, pdlvm_ir *ir, value_numbering *self, const ir_node *op);

void value_numbering_free(const job *job, value_numbering *self);

#endif
