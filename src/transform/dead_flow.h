/* Removes blocks that control never reaches, and block arguments that nothing needs. Each function
 * makes at most one change, and gives false only if the run is to end. */
#ifndef PDLVM_TRANSFORM_DEAD_FLOW_H
#define PDLVM_TRANSFORM_DEAD_FLOW_H

#include "transform/transform.h"

bool remove_unreachable_blocks(const transform *work, ir_node *region);

/* If no branch leads to the block, removes it and those that only it leads to, at a cost in step
 * with what they hold. It leaves them if other unreachable blocks use their values. */
bool remove_if_abandoned(const transform *work, ir_node *block);

/* An argument is dead if it only feeds dead arguments, and ops that are then unused. */
bool remove_dead_arguments(const transform *work, const ir_node *region);

#endif
