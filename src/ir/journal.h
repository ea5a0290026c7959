/* The log of the edits since the last commit.
 *
 * It is the one record of what a rewrite did: the verifier, the worklist, the type check and
 * listeners all read it. Undoing needs no memory and restores everything, the order of uses
 * included. Erased nodes stay readable, marked IR_ERASED, until the commit. */
#ifndef PDLVM_IR_JOURNAL_H
#define PDLVM_IR_JOURNAL_H

#include "ir/arena.h"

typedef enum {
    EDIT_CREATED_OP,
    EDIT_CREATED_BLOCK,
    EDIT_CREATED_ARGUMENT,
    EDIT_ERASED_OP, /* the outermost; EDIT_ERASED_NESTED follows for each op in it */
    EDIT_ERASED_NESTED,
    EDIT_ERASED_BLOCK, /* its ops have left it, or were erased */
    EDIT_ERASED_ARGUMENT,
    EDIT_DROPPED_USE,  /* `node` is the op of the value if that now has few users, else 0 */
    EDIT_DROPPED_EDGE, /* `value` is the block; `node` is an op that may match now, or 0 */
    EDIT_SET_OPERAND,
    EDIT_SET_OPERANDS, /* the old uses were dropped; EDIT_ADDED_USE follows for each new one */
    EDIT_ADDED_USE,
    EDIT_SET_SUCCESSOR, /* the old edge was dropped; `value` is the new block */
    EDIT_SET_ATTRIBUTES,
    EDIT_SET_TYPE,
    EDIT_SET_LOCATION,
    EDIT_READ_LOCATION,    /* of the op `value`, for the EDIT_SET_LOCATION that follows */
    EDIT_MOVED,            /* an op or a block */
    EDIT_CHANGED_BLOCK_END /* only asks for a check */
} ir_edit_kind;

typedef struct ir_edit {
    ir_edit_kind kind;
    ir_id node;
    union { /* mostly what it was before */
        struct {
            ir_words_id use, prev_use;
            ir_id value;
        };
        struct {
            ir_id parent, next; /* where it was, or where it was created */
            ir_id original;     /* of a created op or argument that is a copy */
        };
        struct {
            term_id properties, attributes;
        };
        struct {
            ir_words_id uses;
            uint32_t operand_count;
        };
        term_id type;
        ir_location location;
        ir_id last_op;
    };
    bool is_proved;  /* to keep the IR valid, so the verifier passes over it */
    bool is_of_all;  /* an EDIT_SET_OPERAND that is one of those which replace all uses */
    bool keeps_type; /* an EDIT_SET_OPERAND that leaves the operand's type as it was */
} ir_edit;

static inline bool edit_is_among(const ir_edit *edit, uint32_t kind_bits) {
    return kind_bits >> edit->kind & 1;
}

/* Fails if a value or a block that the edits erased is still used. */
bool edits_leave_no_dangling_use(job *job, const pdlvm_ir *ir);

/* Fails if IR that was valid no longer is. It looks only at what the edits touched. */
bool edits_keep_ir_valid(job *job, pdlvm_ir *ir);

void edits_commit(pdlvm_ir *ir);

/* Undoes the edits after the first `kept`. */
void edits_undo(pdlvm_ir *ir, uint32_t kept);

/* Shows the IR as it was before the edits, with what they created marked as erased. Nothing may
 * change until edits_replay, which must follow. Neither needs memory. */
void edits_rewind(pdlvm_ir *ir);
void edits_replay(pdlvm_ir *ir);

/* Rewinds all but the first `kept` edits. */
void edits_rewind_to(pdlvm_ir *ir, uint32_t kept);

/* Calling this for each rewound edit in turn is the same as edits_replay. */
void edits_replay_one(pdlvm_ir *ir, uint32_t index);

#endif
