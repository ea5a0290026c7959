/* Reads the `forwards` statements of an op's definition, which tell the values that it only passes
 * on, and keeps the op's attributes in step when the number of those changes. */
#ifndef PDLVM_TRANSFORM_FORWARDING_H
#define PDLVM_TRANSFORM_FORWARDING_H

#include "ir/definition.h"

/* Where an operand goes. For a successor, its index is added to TO_SUCCESSOR. */
enum { NOT_FORWARDED, TO_OP, TO_SUCCESSOR };

/* The statement about the part; or NULL. */
const forwarding *forwarding_of(const op_definition *definition, const op_part *part);

/* Replaces the list with the destination of each operand. */
bool list_destinations(job *job, const pdlvm_ir *ir, const ir_node *op, id_vec *destinations);

/* Whether the op's definition says which operands go to that successor. */
bool forwards_to_successor(const pdlvm_ir *ir, const ir_node *op, uint32_t index);

/* For when each operand, or each result, becomes as many as `counts` says. Updates the segment
 * sizes in `properties`, and the arrays that have an item for each value. */
bool resize_groups(job *job, const pdlvm_ir *ir, const ir_node *op, part_role role, id_span counts,
                   term_id *properties);

/* Repeats each item of the array `name` as often as `counts` says, if it has that many items. */
bool repeat_items(job *job, term_id name, id_span counts, term_id *properties);

/* Gives an entry that is there another value. */
bool set_property(job *job, term_id name, term_id value, term_id *properties);

#endif
