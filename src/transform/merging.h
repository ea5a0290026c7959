/* Common subexpression elimination, by a table from each form to the last op that had it.
 *
 * One op for each form is enough if ops come in a pre-order of the dominator tree: an earlier one
 * that dominates this op also dominated the last, which was then merged. Ops merge only within one
 * enclosure, which is the nearest region that is or may be isolated. */
#ifndef PDLVM_TRANSFORM_MERGING_H
#define PDLVM_TRANSFORM_MERGING_H

#include "transform/equivalence.h"
#include "transform/transform.h"

/* Start it zeroed. */
typedef struct {
    id_map last_by_form;
    id_vec form, other_form;
    id_map last_by_number; /* of ops with regions */
    value_numbering numbering;
} merger;

/* Whether the op's regions are enclosures. */
bool op_encloses(const transform *work, const ir_node *op);

/* The region of the nearest such op around this one. Gives 0 if that is far, so that the cost does
 * not grow with the depth. */
ir_id near_enclosure(const transform *work, const ir_node *op);

/* These replace the op with an equal one, if they know of any, as a change of that step. They give
 * false only if the run is to end. */

/* For a walk in that order, which comes to an op after those that it holds. With the step that
 * hoists constants, an equal op is taken to dominate this one. */
bool merge_in_order(merger *self, const transform *work, ir_node *op, ir_id enclosure,
                    uint32_t step);

/* For an op without regions, at any time. It may miss an equal op. */
bool merge_out_of_order(merger *self, const transform *work, ir_node *op, uint32_t step);

void merger_clear(const job *job, merger *self);
void merger_free(const job *job, merger *self);

#endif
