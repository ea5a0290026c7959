#include "ir/journal.h"

#include "ir/audit.h"
#include "ir/flow.h"
#include "ir/placement.h"
#include "ir/storage.h"

static void close_journal(ir_journal *journal) {
    journal->edits.count = journal->suspects.count = journal->self_replaced = 0;
    journal->has_changed_flow = journal->has_changed_type = journal->is_shared = false;
    journal->taken_count = 0;
}

static NOINLINE void release_rarer_part(pdlvm_ir *ir, const ir_edit *edit) {
    if (edit->kind == EDIT_SET_OPERANDS)
        ir_operands_release(ir, edit->uses, edit->operand_count);
    else if (edit->kind == EDIT_ERASED_BLOCK || edit->kind == EDIT_CREATED_BLOCK)
        ir_block_release(ir, ir_get(ir, edit->node));
    else
        ir_node_release(ir, ir_get(ir, edit->node));
}

enum {
    OF_OPS = 1 << EDIT_CREATED_OP | 1 << EDIT_ERASED_OP | 1 << EDIT_ERASED_NESTED,
    FREEING_IF_KEPT = 1 << EDIT_ERASED_OP | 1 << EDIT_ERASED_NESTED | 1 << EDIT_ERASED_BLOCK |
                      1 << EDIT_ERASED_ARGUMENT | 1 << EDIT_SET_OPERANDS,
    FREEING_IF_UNDONE = 1 << EDIT_CREATED_OP | 1 << EDIT_CREATED_BLOCK |
                        1 << EDIT_CREATED_ARGUMENT | 1 << EDIT_SET_OPERANDS
};

/* Frees what the edit has kept out of the IR. */
static inline void release_part(pdlvm_ir *ir, const ir_edit *edit) {
    if (LIKELY(edit_is_among(edit, OF_OPS)))
        ir_op_release(ir, ir_get(ir, edit->node));
    else
        release_rarer_part(ir, edit);
}

void edits_commit(pdlvm_ir *ir) {
    const ir_edit *edit = ir->journal.edits.items;
    for (uint32_t left = ir->journal.edits.count; left; left--, edit++)
        if (edit_is_among(edit, FREEING_IF_KEPT))
            release_part(ir, edit);
    close_journal(&ir->journal);
    audit_after_change(ir);
}

static void restore_symbol(pdlvm_ir *ir, const ir_node *op) {
    if (UNLIKELY(ir_parent(ir, op)->state & IR_INDEXED) && op->name && !(op->state & IR_ERASED))
        ir_symbol_restore(ir, op);
}

/* A node that is taken out remembers its place, and so does a use or an edge. */
static void set_presence(pdlvm_ir *ir, ir_node *node, bool is_present) {
    if (is_present)
        put(ir, node, ir_parent(ir, node), node->next);
    else
        take(ir, node);
}

static void set_use_presence(pdlvm_ir *ir, ir_words_id use, ir_id value, bool is_present) {
    if (is_present)
        ir_use_link(ir, use, ir_get(ir, value), ir_get_use(ir, use)->prev);
    else
        ir_use_unlink(ir, use, ir_get(ir, value));
}

static void set_edge_presence(pdlvm_ir *ir, ir_words_id edge, ir_id block, ir_words_id prev,
                              bool is_present) {
    if (is_present)
        ir_edge_link(ir, edge, ir_get(ir, block), prev);
    else
        ir_use_unlink(ir, edge, ir_get(ir, block));
}

static void toggle_created_op(pdlvm_ir *ir, ir_node *op, bool is_made) {
    id_span operands = ir_operands(ir, op), successors = ir_successors(ir, op);
    for (uint32_t i = 0; i < operands.count; i++) {
        uint32_t index = is_made ? i : operands.count - 1 - i;
        set_use_presence(ir, ir_use_of_operand(ir, op, index), operands.items[index], is_made);
    }
    for (uint32_t i = 0; i < successors.count; i++)
        set_edge_presence(ir, ir_edge_of_successor(ir, op, i), successors.items[i], 0, is_made);
    set_presence(ir, op, is_made);
    flip_erased(ir, op);
    restore_symbol(ir, op);
}

static void toggle_operand(pdlvm_ir *ir, ir_edit *edit, const ir_node *op) {
    const ir_edit held = *edit;
    edit->value = ir_operand(ir, op, ir_operand_of_use(ir, op, held.use));
    edit->prev_use = ir_get_use(ir, held.use)->prev;
    ir_use_unlink(ir, held.use, ir_get(ir, edit->value));
    ir_use_link(ir, held.use, ir_get(ir, held.value), held.prev_use);
}

/* Takes an edit back, or makes it again. What the edit holds trades places with what the IR has. */
static void toggle_edit(pdlvm_ir *ir, ir_edit *edit, bool is_made) {
    ir_node *node = ir_get(ir, edit->node);
    const ir_edit held = *edit;
    switch (edit->kind) {
    case EDIT_CREATED_OP:
        toggle_created_op(ir, node, is_made);
        break;
    case EDIT_CREATED_BLOCK:
    case EDIT_ERASED_BLOCK:
        set_presence(ir, node, is_made == (edit->kind == EDIT_CREATED_BLOCK));
        flip_erased_block(ir, node);
        break;
    case EDIT_CREATED_ARGUMENT:
    case EDIT_ERASED_ARGUMENT:
        if (is_made == (edit->kind == EDIT_CREATED_ARGUMENT))
            ir_argument_link(ir, node);
        else
            ir_argument_unlink(ir, node);
        node->state ^= IR_ERASED;
        break;
    case EDIT_ERASED_OP:
        set_presence(ir, node, !is_made);
        /* fall through */
    case EDIT_ERASED_NESTED:
        flip_erased(ir, node);
        restore_symbol(ir, node);
        break;
    case EDIT_DROPPED_USE:
    case EDIT_ADDED_USE:
        set_use_presence(ir, held.use, held.value, is_made == (edit->kind == EDIT_ADDED_USE));
        break;
    case EDIT_DROPPED_EDGE:
        set_edge_presence(ir, held.use, held.value, held.prev_use, !is_made);
        break;
    case EDIT_SET_OPERAND:
        toggle_operand(ir, edit, node);
        break;
    case EDIT_SET_OPERANDS:
        edit->uses = ir_get_cold(ir, node->id)->uses;
        edit->operand_count = node->operand_count;
        ir_operands_attach(ir, node, held.uses, held.operand_count);
        break;
    case EDIT_SET_SUCCESSOR:
        set_edge_presence(ir, held.use, held.value, 0, is_made);
        forget_dominance(ir, node);
        break;
    case EDIT_SET_ATTRIBUTES:
        edit->properties = node->properties;
        edit->attributes = node->attributes;
        ir_op_set_attributes(ir, node, held.properties, held.attributes);
        restore_symbol(ir, node);
        break;
    case EDIT_SET_TYPE:
        edit->type = node->type;
        node->type = held.type;
        break;
    case EDIT_SET_LOCATION:
        edit->location = ir_get_cold(ir, node->id)->location;
        ir_get_cold(ir, node->id)->location = held.location;
        break;
    case EDIT_MOVED:
        edit->parent = node->parent;
        edit->next = node->next;
        take(ir, node);
        put(ir, node, ir_get(ir, held.parent), held.next);
        restore_symbol(ir, node);
        break;
    case EDIT_READ_LOCATION:
    case EDIT_CHANGED_BLOCK_END:
        break;
    }
}

void edits_rewind_to(pdlvm_ir *ir, uint32_t kept) {
    for (uint32_t i = ir->journal.edits.count; i-- > kept;)
        toggle_edit(ir, &ir->journal.edits.items[i], false);
    ir->journal.is_rewound = ir->journal.edits.count != kept;
}

void edits_rewind(pdlvm_ir *ir) {
    edits_rewind_to(ir, 0);
}

void edits_replay_one(pdlvm_ir *ir, uint32_t index) {
    toggle_edit(ir, &ir->journal.edits.items[index], true);
    ir->journal.is_rewound = false;
}

void edits_replay(pdlvm_ir *ir) {
    for (uint32_t i = 0; i < ir->journal.edits.count; i++)
        edits_replay_one(ir, i);
}

void edits_undo(pdlvm_ir *ir, uint32_t kept) {
    ir_journal *journal = &ir->journal;
    bool has_edits = journal->edits.count != 0;
    while (journal->edits.count > kept) {
        ir_edit *edit = &journal->edits.items[--journal->edits.count];
        toggle_edit(ir, edit, false);
        if (edit_is_among(edit, FREEING_IF_UNDONE))
            release_part(ir, edit);
    }
    if (journal->has_changed_flow)
        flow_forget(ir);
    if (!kept && UNLIKELY(journal->is_shared) && ir->host.undo)
        ir->host.undo(ir->host.user);
    if (!kept)
        close_journal(journal);
    if (!kept && has_edits)
        audit_after_change(ir);
}
