/* The dominator tree of a region's blocks. */
#ifndef PDLVM_IR_DOMINANCE_H
#define PDLVM_IR_DOMINANCE_H

#include "ir/arena.h"

/* Brings the tree up to date. The two queries below need that. */
bool ir_analyse_region(job *job, pdlvm_ir *ir, ir_node *region);

static inline bool ir_block_is_reachable(const ir_node *block) {
    return block->tree_entry != 0;
}

static inline bool ir_block_dominates(const ir_node *block, const ir_node *other) {
    return block->tree_entry <= other->tree_entry && other->tree_entry < block->tree_exit;
}

#endif
