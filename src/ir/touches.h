/* What runs have changed since the IR's types were last checked, and which rule did it.
 *
 * The log only lists what an invariant could read, so most edits of unknown ops leave no entry. An
 * entry outlives its node, and is then recognised by the node's generation. */
#ifndef PDLVM_IR_TOUCHES_H
#define PDLVM_IR_TOUCHES_H

#include "ir/arena.h"

typedef enum {
    TOUCH_OP,         /* it was created, moved or changed */
    TOUCH_CONTENTS,   /* an op: one of its blocks left, or ends in another op */
    TOUCH_BLOCK,      /* it was created, or its arguments changed */
    TOUCH_MOVED,      /* a block, or an op with regions: all within it has new surroundings */
    TOUCH_SYMBOL,     /* a block: its op called `symbol` is new, or changed */
    TOUCH_SYMBOL_LOST /* a block: its op called `symbol` was erased, renamed or moved away */
} touch_kind;

typedef struct touch {
    ir_id node;
    uint32_t generation;
    uint32_t rule; /* of the running program; or if it is kept, among the authors */
    term_id symbol;
    uint8_t kind; /* a touch_kind */
    bool is_kept; /* from an earlier run */
} touch;

#define TOUCHED_BY_NO_RULE UINT32_MAX

/* A rule of an earlier run, whose program may be gone. */
typedef struct touch_author {
    const char *name;
    pdlvm_place place;
} touch_author;

/* Logs the journal's edits, which are about to be committed. */
bool touches_record(job *job, pdlvm_ir *ir, uint32_t rule);

/* For when those edits are undone after all. */
static inline void touches_take_back(pdlvm_ir *ir) {
    ir->touches.entries.count = ir->touches.count_before_last;
}

/* The null node if it has been erased since. */
static inline ir_node *touched_node(const pdlvm_ir *ir, const touch *entry) {
    ir_node *node = ir_get(ir, entry->node);
    return node->state >> IR_GENERATION_SHIFT == entry->generation ? node : ir_get(ir, 0);
}

/* Moves a view's entries to the end of its whole's. */
bool touches_hand_over(job *job, pdlvm_ir *view);

/* Between runs. `copy` must be zeroed. */
bool touches_copy(job *job, touch_log *copy, const touch_log *log);

/* The log keeps its own copies of the strings. */
bool touches_add_author(job *job, touch_log *log, touch_author author);

void touches_forget(const job *job, pdlvm_ir *ir);

#endif
