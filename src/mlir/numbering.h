/* Numbers values and blocks for printing, as MLIR does. */
#ifndef PDLVM_MLIR_NUMBERING_H
#define PDLVM_MLIR_NUMBERING_H

#include "ir/arena.h"

typedef struct {
    uint32_t number; /* in its region */
    uint32_t predecessor_count;
    uint32_t first_edge;
} block_label;

/* A branch to a block. A block's edges are linked in the order of their sources. */
typedef struct {
    uint32_t source_number, next;
} block_edge;

typedef struct {
    /* An entry for each node, in chunks like the arena's that are made as needed. It is 0 for a
     * node out of reach, and otherwise a block's place in `labels` or a value's number, plus 1. */
    uint32_t **chunks;
    uint32_t chunk_count;
    VEC(block_label) labels;
    VEC(block_edge) edges;
} numbering;

/* Numbers `top` and all in it. Unless `is_unique`, regions side by side reuse their numbers. */
bool numbering_build(job *job, numbering *numbers, const pdlvm_ir *ir, const ir_node *top,
                     bool is_unique);
void numbering_free(const job *job, numbering *numbers);

/* The entry of a block, an argument, or an op for all of its results. */
static inline uint32_t numbering_entry(const numbering *numbers, ir_id node) {
    const uint32_t *chunk = numbers->chunks[node >> IR_CHUNK_SHIFT];
    return chunk ? chunk[node & (IR_CHUNK_NODES - 1)] : 0;
}

/* The block must be within reach. */
static inline block_label *numbering_label(const numbering *numbers, ir_id block) {
    return &numbers->labels.items[numbering_entry(numbers, block) - 1];
}

#endif
