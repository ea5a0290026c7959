/* What makes IR valid: SSA with dominance, sound blocks, and ops that fit their definitions. */
#ifndef PDLVM_IR_VERIFY_H
#define PDLVM_IR_VERIFY_H

#include "ir/arena.h"

/* Verifies the whole IR, and remembers success in `is_verified`. */
bool ir_verify(job *job, pdlvm_ir *ir);

/* Verifies an op and all it holds. */
bool ir_verify_tree(job *job, pdlvm_ir *ir, const ir_node *top);

/* Verifies an op alone: its operands, its place in its block, its regions' blocks. */
bool ir_verify_op(job *job, pdlvm_ir *ir, const ir_node *op);

bool ir_verify_operand(job *job, pdlvm_ir *ir, const ir_node *user, uint32_t index);

/* Verifies that the block ends in a terminator, if it needs one. */
bool ir_verify_block_end(job *job, const pdlvm_ir *ir, const ir_node *block);

#endif
