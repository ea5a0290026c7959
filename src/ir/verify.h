/* What makes IR valid: SSA with dominance, sound blocks, and ops that fit their definitions. */
#ifndef PDLVM_IR_VERIFY_H
#define PDLVM_IR_VERIFY_H

#include "ir/arena.h"

/* Verifies the whole IR, and remembers success in `is_verified`. */
bool ir_verify(job *job, pdlvm_ir *ir);

/* A native may look at the IR halfway through a rewrite, when it need not be valid. */
static inline bool ir_is_known_valid(const pdlvm_ir *ir) {
    return ir->is_verified && !ir->journal.edits.count;
}

/* As ir_verify, for IR that no run is using. */
bool ir_verify_on_threads(job *job, pdlvm_ir *ir, uint64_t jobs);

/* Verifies an op and all it holds. */
bool ir_verify_tree(job *job, pdlvm_ir *ir, const ir_node *top);

/* Verifies an op alone: its operands, its place in its block, its regions' blocks. */
bool ir_verify_op(job *job, pdlvm_ir *ir, const ir_node *op);

bool ir_verify_operand(job *job, pdlvm_ir *ir, const ir_node *user, uint32_t index);
bool ir_verify_successor(job *job, const pdlvm_ir *ir, const ir_node *op, uint32_t index);

/* Whether a value, or an op, comes before `op` in its block or in one around it, with no isolated
 * op between. Then all that may use `op`'s results may use it too. Check the job if not. */
bool ir_plainly_dominates(job *job, pdlvm_ir *ir, const ir_node *definer, const ir_node *op);

/* Whether the ops of its one block may use values that are defined after them. */
bool ir_is_graph_region(const pdlvm_ir *ir, const ir_node *region);

/* Verifies that the block ends in a terminator, if it needs one. */
bool ir_verify_block_end(job *job, const pdlvm_ir *ir, const ir_node *block);

#endif
