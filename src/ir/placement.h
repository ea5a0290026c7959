/* What the edits and their undoing share: logging, and putting nodes in and out of the IR with its
 * caches kept right. */
#ifndef PDLVM_IR_PLACEMENT_H
#define PDLVM_IR_PLACEMENT_H

#include "ir/build.h"
#include "ir/journal.h"
#include "ir/nesting.h"
#include "ir/symbols.h"

/* Room in the journal is made before anything changes, so no change goes unlogged. */
static inline bool make_room(job *job, pdlvm_ir *ir, size_t edit_count) {
    return VEC_RESERVE(job, &ir->journal.edits, edit_count);
}

static inline void log_edit(pdlvm_ir *ir, ir_edit edit) {
    ir->journal.edits.items[ir->journal.edits.count++] = edit;
}

/* For the commonest edits, whose other fields are then set in place. A whole edit that is built
 * first and copied makes the processor wait for its parts. */
static ALWAYS_INLINE ir_edit *log_bare_edit(pdlvm_ir *ir, ir_edit_kind kind, ir_id node) {
    ir_edit *edit = &ir->journal.edits.items[ir->journal.edits.count++];
    memset(edit, 0, sizeof *edit);
    edit->kind = kind;
    edit->node = node;
    return edit;
}

static inline bool try_log_edit(job *job, pdlvm_ir *ir, ir_edit edit) {
    return VEC_PUSH(job, &ir->journal.edits, edit);
}

/* For an op that is about to join or leave the block, just before `next`. */
static inline void log_if_block_end(pdlvm_ir *ir, const ir_node *block, ir_id next) {
    if (UNLIKELY(!next))
        log_edit(ir, (ir_edit){EDIT_CHANGED_BLOCK_END, block->id, .last_op = block->last_child});
}

static inline bool is_branch(const pdlvm_ir *ir, ir_id op) {
    return ir_successors(ir, ir_get(ir, op)).count != 0;
}

static inline void note_changed_flow(pdlvm_ir *ir, ir_node *region) {
    region->state &= ~(uint32_t)IR_ANALYSED;
    ir->journal.has_changed_flow = true;
}

/* For a node that joins or leaves its parent. Blocks shape the dominator tree, and so does the
 * branch that ends each, which another op at the end hides or uncovers. */
static inline void forget_dominance(pdlvm_ir *ir, const ir_node *node) {
    if (!node->name)
        note_changed_flow(ir, ir_parent(ir, node));
    else if (UNLIKELY(!node->next) && (is_branch(ir, node->id) || is_branch(ir, node->prev)))
        note_changed_flow(ir, ir_parent(ir, ir_parent(ir, node)));
}

/* Puts an op in a block, or a block in a region. */
static inline void put(pdlvm_ir *ir, ir_node *node, ir_node *parent, ir_id before) {
    ir_link(ir, node, parent, before);
    forget_dominance(ir, node);
}

static inline void take(pdlvm_ir *ir, ir_node *node) {
    forget_dominance(ir, node);
    ir_nesting_detach(ir, node);
    ir_unlink(ir, node);
}

/* One that has been sent ahead to the op's new block is to go with the op. */
static inline void leave_cursor(ir_position *cursor, const ir_node *op) {
    if (cursor->before == op->id && cursor->block == op->parent)
        cursor->before = op->next;
}

/* For an op that is about to leave its place, where the rewrite's cursors stay. */
static inline void leave_cursors(ir_journal *journal, const ir_node *op) {
    leave_cursor(&journal->cursor, op);
    for (uint32_t i = 0; i < journal->outer_cursors.count; i++)
        leave_cursor(&journal->outer_cursors.items[i], op);
}

/* For an op that is new in its block, or that has other attributes. */
static inline bool index_symbol(job *job, pdlvm_ir *ir, const ir_node *op) {
    return LIKELY(!(ir_parent(ir, op)->state & IR_INDEXED)) || ir_symbol_enter(job, ir, op);
}

static inline void flip_erased_marks(pdlvm_ir *ir, id_span nodes) {
    for (uint32_t i = 0; i < nodes.count; i++)
        ir_get(ir, nodes.items[i])->state ^= IR_ERASED;
}

static inline void flip_erased_block(pdlvm_ir *ir, ir_node *block) {
    block->state ^= IR_ERASED;
    flip_erased_marks(ir, ir_arguments(ir, block));
}

/* Marks, or unmarks, an op and everything of it but nested ops. */
static inline void flip_erased(pdlvm_ir *ir, ir_node *op) {
    op->state ^= IR_ERASED;
    if (UNLIKELY(op->result_count > 1))
        flip_erased_marks(ir, (id_span){ir_results(ir, op).items + 1, op->result_count - 1});
    if (LIKELY(!(op->state & IR_HAS_REGIONS)))
        return;
    id_span regions = ir_regions(ir, op);
    flip_erased_marks(ir, regions);
    for (uint32_t i = 0; i < regions.count; i++)
        for (ir_id id = ir_get(ir, regions.items[i])->first_child; id; id = ir_get(ir, id)->next)
            flip_erased_block(ir, ir_get(ir, id));
}

#endif
