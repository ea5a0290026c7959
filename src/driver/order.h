/* Keeps the order of visits from making a sweep quadratic.
 *
 * If the links of a chain are each replaced by the one before, last link first, the users of all
 * later links move again at each step. So do the ops of a nest that is inlined from the inside, and
 * a link that absorbs the one before it is rewritten once for each earlier link. An op with very
 * many operands is tried again as each of them changes. A sweep keeps
 * MLIR's order until it has done several times the work that its size explains. The rest of it runs
 * forwards, and an op waits for what it depends on, so that it builds on what is there to stay. An
 * op with very many operands waits for all others. */
#ifndef PDLVM_DRIVER_ORDER_H
#define PDLVM_DRIVER_ORDER_H

#include "driver/worklist.h"

/* A sweep keeps its order for this much work, and that much more for each op and operand. */
enum { BASE_MOVES = 4096, MOVES_PER_ITEM = 4 };

/* Starts counting for a sweep over that many ops and operands. */
void order_begin(worklist *self, uint64_t size);

void order_count_moves(worklist *self);

/* Counts the moves in the uncommitted edits. A small rewrite counts as one. */
static inline void order_note_edits(worklist *self) {
    enum { FEW_EDITS = 32 };
    if (UNLIKELY(--self->moves_left < 0 || self->ir->journal.edits.count > FEW_EDITS))
        order_count_moves(self);
}

static inline bool order_follows_dependences(const worklist *self) {
    return self->moves_left < 0;
}

/* Counts the work of trying an op, and gives order_follows_dependences. */
static inline bool order_note_visit(worklist *self, const ir_node *op) {
    enum { OPERANDS_PER_MOVE = 16 };
    self->moves_left -= op->operand_count / OPERANDS_PER_MOVE;
    return order_follows_dependences(self);
}

/* Takes an op that was just popped. If it has not waited yet, this pushes it back, pushes the
 * queued ops that it depends on above it, and gives true. The caller must then check the job. */
bool order_defer(worklist *self, ir_node *op);

#endif
