/* Chooses the ops and blocks whose types the driver converts.
 *
 * Both ends of a way on which values are passed must change, or neither: a function with its calls
 * and returns, a block with the branches to it, an op with the terminators of its regions. So all
 * of those must have `forwards` statements, and lie within the scope. */
#ifndef PDLVM_TRANSFORM_CONVERSION_PLAN_H
#define PDLVM_TRANSFORM_CONVERSION_PLAN_H

#include "transform/transform.h"

/* Start it zeroed. */
typedef struct {
    id_vec chosen;      /* ops and blocks that can be converted, in pre-order */
    id_map convertible; /* the blocks among them */
} conversion_plan;

bool plan_conversion(const transform *work, conversion_plan *plan);
void conversion_plan_free(const job *job, conversion_plan *plan);

/* An op that refers to the symbol, and keeps it from being converted; or the null node. */
const ir_node *find_unconvertible_user(const transform *work, const ir_node *symbol);

#endif
