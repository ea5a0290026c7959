/* Changes to IR that can be taken back.
 *
 * Each edit is logged in the IR's journal. The caller then has the edits verified, and commits or
 * undoes them: see journal.h. No argument here may be erased or null, and indices are in range. An
 * edit that fails may be half made, and must be undone. */
#ifndef PDLVM_IR_EDIT_H
#define PDLVM_IR_EDIT_H

#include "ir/build.h"
#include "ir/journal.h"

/* Ops and values. */

/* The location of a new op or argument: in a rewrite that of the match, else unknown. To choose
 * another, set it afterwards, so that listeners learn of it. Check the job. */
ir_location edit_inherited_location(job *job, pdlvm_ir *ir);

ir_node *edit_create_op(job *job, pdlvm_ir *ir, ir_position position, const ir_op_parts *parts);
bool edit_erase_op(job *job, pdlvm_ir *ir, ir_node *op);

/* Fails unless there is a value for each result. */
bool edit_replace_op(job *job, pdlvm_ir *ir, ir_node *op, id_span values);
bool edit_replace_uses(job *job, pdlvm_ir *ir, ir_node *value, ir_node *replacement);
bool edit_set_operand(job *job, pdlvm_ir *ir, ir_node *op, uint32_t index, ir_node *value);

/* Gives the op any number of operands. `values` must not point into the op's own list. */
bool edit_set_operands(job *job, pdlvm_ir *ir, ir_node *op, id_span values);
bool edit_set_successor(job *job, pdlvm_ir *ir, ir_node *op, uint32_t index, ir_id block);
bool edit_set_attributes(job *job, pdlvm_ir *ir, ir_node *op, term_id properties,
                         term_id attributes);
bool edit_set_type(job *job, pdlvm_ir *ir, ir_node *value, term_id type);

/* `attribute` is a `loc(...)`. */
bool edit_set_location(job *job, pdlvm_ir *ir, ir_node *op, term_id attribute);

/* Gives the op the fusion of the sources' locations. Diagnostics cite that of the first. */
bool edit_fuse_locations(job *job, pdlvm_ir *ir, ir_node *op, id_span sources);

/* Blocks. One goes before the block `before` of `region`, or at the end if that is 0. */

ir_node *edit_create_block(job *job, pdlvm_ir *ir, ir_node *region, ir_id before);

static inline ir_node *edit_add_block(job *job, pdlvm_ir *ir, ir_node *region) {
    return edit_create_block(job, ir, region, 0);
}

/* Erases the block with its ops. */
bool edit_erase_block(job *job, pdlvm_ir *ir, ir_node *block);

/* Gives the block an argument of each type, and writes those to `made`. The indices ascend, and are
 * those that the arguments have in the end. Each takes the location of its item in `originals`,
 * unless that list is empty. */
bool edit_insert_arguments(job *job, pdlvm_ir *ir, ir_node *block, id_span indices, id_span types,
                           id_span originals, ir_id *made);

static inline ir_node *edit_insert_argument(job *job, pdlvm_ir *ir, ir_node *block, uint32_t index,
                                            term_id type) {
    ir_id made = 0;
    return edit_insert_arguments(job, ir, block, WORDS(index), WORDS(type), (id_span){0}, &made)
               ? ir_get(ir, made)
               : NULL;
}

static inline ir_node *edit_add_argument(job *job, pdlvm_ir *ir, ir_node *block, term_id type) {
    return edit_insert_argument(job, ir, block, block->argument_count, type);
}

/* They are of one block, and in its order. The list must not be the block's own. */
bool edit_erase_arguments(job *job, pdlvm_ir *ir, id_span arguments);

static inline bool edit_erase_argument(job *job, pdlvm_ir *ir, const ir_node *argument) {
    return edit_erase_arguments(job, ir, WORDS(argument->id));
}

/* Moves. Each fails if it would move something into itself. */

bool edit_move_op(job *job, pdlvm_ir *ir, ir_node *op, ir_position position);
bool edit_move_block(job *job, pdlvm_ir *ir, ir_node *block, ir_node *region, ir_id before);

/* Moves all blocks of `from`. Within one region it does nothing. */
bool edit_move_blocks(job *job, pdlvm_ir *ir, ir_node *from, ir_node *region, ir_id before);

static inline bool edit_take_blocks(job *job, pdlvm_ir *ir, ir_node *region, const ir_node *from) {
    return edit_move_blocks(job, ir, ir_get(ir, from->id), region, 0);
}

/* Moves the ops from `position` on to a new block after theirs, and gives that. A cursor at
 * `position` is then at the end of the old block, and one further on moves with the ops. */
ir_node *edit_split_block(job *job, pdlvm_ir *ir, ir_position position);

/* Gives the block's arguments these values, moves its ops and the cursors in it to `position`, and
 * erases it. Fails unless there is a value for each argument. */
bool edit_merge_block(job *job, pdlvm_ir *ir, ir_node *block, id_span arguments,
                      ir_position position);

/* Gives the block's arguments these values, moves its ops to `position`, and erases `terminator`,
 * which is its last op or null. The block stays. It is the only one of its region, and `position`
 * is not in it. */
bool edit_inline_block(job *job, pdlvm_ir *ir, const ir_node *block, id_span arguments,
                       ir_node *terminator, ir_position position);

/* Copies. Each fails if it would copy something into itself. */

/* Copies the op with all it holds. Where it uses a value of `from` that is defined outside it, the
 * copy uses the one at that index of `to`. */
ir_node *edit_clone_op(job *job, pdlvm_ir *ir, const ir_node *op, ir_position position,
                       id_span from, id_span to);

/* Copies all blocks of `from` to the end of `region`. */
bool edit_clone_blocks(job *job, pdlvm_ir *ir, ir_node *region, const ir_node *from);

#endif
