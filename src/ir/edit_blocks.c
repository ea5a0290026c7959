/* The edits that create, erase and move blocks and their arguments, and that move ops.
 *
 * Any of them may cut a use off from its definition. Each lists such uses as suspects at once,
 * while it is still known where things came from. */
#include "ir/definition.h"
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/placement.h"
#include "ir/suspects.h"
#include "ir/symbol_users.h"
#include "ir/verify.h"

/* A host's own changes are not verified one by one, so they need no suspects. */
static bool is_in_rewrite(const pdlvm_ir *ir) {
    return ir->journal.rewrite != NULL;
}

static bool verify_is_outside(job *job, pdlvm_ir *ir, const ir_node *parent, const ir_node *moved) {
    return ir_lies_within(job, ir, parent, moved)
               ? JOB_FAIL(job, PDLVM_ERR_INVALID_IR, NOWHERE, "%s cannot be moved into itself",
                          moved->name ? "an op" : "a block")
               : job_ok(job);
}

/* Moves an op into a block, or a block into a region. */
static bool move_node(job *job, pdlvm_ir *ir, ir_node *node, ir_node *parent, ir_id before,
                      bool is_proved) {
    const ir_node *origin = ir_parent(ir, node);
    if (!try_log_edit(job, ir,
                      (ir_edit){EDIT_MOVED, node->id, .parent = node->parent, .next = node->next,
                                .is_proved = is_proved}))
        return false;
    take(ir, node);
    put(ir, node, parent, before);
    return index_symbol(job, ir, node) && symbol_users_note_move(job, ir, node, origin);
}

/* Moves the ops from `first` up to, but without, `end`. */
static bool move_ops(job *job, pdlvm_ir *ir, ir_id first, ir_id end, ir_position position,
                     bool is_proved) {
    ir_node *block = ir_get(ir, position.block);
    if (first == end)
        return true;
    if (!make_room(job, ir, 2))
        return false;
    log_if_block_end(ir, ir_parent(ir, ir_get(ir, first)), end);
    log_if_block_end(ir, block, position.before);
    for (ir_id next = first; next != end;) {
        ir_node *op = ir_get(ir, next);
        next = op->next;
        leave_cursors(&ir->journal, op);
        if (!move_node(job, ir, op, block, position.before, is_proved))
            return false;
    }
    return true;
}

bool edit_move_op(job *job, pdlvm_ir *ir, ir_node *op, ir_position position) {
    const ir_position origin = {op->parent, op->next};
    if (origin.block == position.block &&
        (position.before == op->id || position.before == op->next))
        return true;
    if (!verify_is_outside(job, ir, ir_get(ir, position.block), op) ||
        !move_ops(job, ir, op->id, op->next, position, false))
        return false;
    return !is_in_rewrite(ir) ||
           (suspect_uses(job, ir, ir_results(ir, op)) && suspect_captures(job, ir, op, op, origin));
}

/* For a region that is about to get a block before `before`. With two it is no graph region. */
static bool prepare_for_block(job *job, pdlvm_ir *ir, ir_node *region, ir_id before) {
    if (before == region->first_child)
        flow_revoke(region);
    return !region->first_child || !is_in_rewrite(ir) || !ir_is_graph_region(ir, region) ||
           suspect_block(job, ir, ir_get(ir, region->first_child));
}

/* For a region that a block has just left, or moved in. A new entry block may have been unreachable
 * until now, and so exempt from dominance. */
static bool follow_entry(job *job, pdlvm_ir *ir, ir_node *region, ir_id old_entry) {
    bool has_new_entry = region->first_child != old_entry;
    if (has_new_entry || ir_has_at_most_one_block(region))
        flow_revoke(region);
    return !has_new_entry || !region->first_child || !is_in_rewrite(ir) ||
           suspect_block(job, ir, ir_get(ir, region->first_child));
}

ir_node *edit_create_block(job *job, pdlvm_ir *ir, ir_node *region, ir_id before) {
    ir_node *block = prepare_for_block(job, ir, region, before) && make_room(job, ir, 1)
                         ? ir_block_build(job, ir)
                         : NULL;
    if (block) {
        put(ir, block, region, before);
        log_edit(ir, (ir_edit){.kind = EDIT_CREATED_BLOCK, .node = block->id});
    }
    return block;
}

bool edit_erase_block(job *job, pdlvm_ir *ir, ir_node *block) {
    while (block->last_child)
        if (!edit_erase_op(job, ir, ir_get(ir, block->last_child)))
            return false;
    if (!try_log_edit(job, ir, (ir_edit){.kind = EDIT_ERASED_BLOCK, .node = block->id}))
        return false;
    ir_node *region = ir_parent(ir, block);
    ir_id entry = region->first_child;
    flow_note_departure(ir, block);
    take(ir, block);
    flip_erased_block(ir, block);
    return follow_entry(job, ir, region, entry);
}

/* Each is logged as if it had been inserted by itself, but the others move only once. */
bool edit_insert_arguments(job *job, pdlvm_ir *ir, ir_node *block, id_span indices, id_span types,
                           id_span originals, ir_id *made) {
    ir_location location = edit_inherited_location(job, ir);
    if (!job_ok(job) || !make_room(job, ir, types.count))
        return false;
    uint32_t old = block->argument_count;
    for (uint32_t i = 0; i < types.count; i++) {
        ir_id original = id_span_at(originals, i);
        const ir_node *argument =
            ir_argument_build(job, ir, block, types.items[i],
                              original ? ir_get_cold(ir, original)->location : location);
        if (!argument)
            return false;
        made[i] = argument->id;
        log_edit(
            ir,
            (ir_edit){.kind = EDIT_CREATED_ARGUMENT, .node = argument->id, .original = original});
    }
    ir_id *list = ir_words(ir, block->arguments);
    for (uint32_t left = types.count, at = block->argument_count; left; ir->journal.steps++) {
        at--;
        list[at] = indices.items[left - 1] == at ? made[--left] : list[--old];
        ir_get(ir, list[at])->number = at;
    }
    return true;
}

/* Likewise, as if the last had been erased first. So each keeps its number, for an undo. */
bool edit_erase_arguments(job *job, pdlvm_ir *ir, id_span arguments) {
    if (!arguments.count || !make_room(job, ir, arguments.count))
        return job_ok(job);
    for (uint32_t i = arguments.count; i--;) {
        log_edit(ir, (ir_edit){.kind = EDIT_ERASED_ARGUMENT, .node = arguments.items[i]});
        ir_get(ir, arguments.items[i])->state ^= IR_ERASED;
    }
    const ir_node *first = ir_get(ir, arguments.items[0]);
    ir_node *block = ir_parent(ir, first);
    ir_id *list = ir_words(ir, block->arguments);
    uint32_t kept = first->number;
    for (uint32_t i = kept; i < block->argument_count; i++, ir->journal.steps++)
        if (!(ir_get(ir, list[i])->state & IR_ERASED)) {
            list[kept] = list[i];
            ir_get(ir, list[i])->number = kept++;
        }
    block->argument_count = kept;
    return true;
}

/* What `from` held has become the siblings from `first` to `last`. Its ops have kept their order,
 * but in a graph region that order may have been any. */
static bool suspect_moved_region(job *job, pdlvm_ir *ir, const ir_node *from, bool was_graph,
                                 const ir_node *first, const ir_node *last) {
    const ir_node *block = first->name ? ir_parent(ir, first) : first;
    if (was_graph && !ir_is_graph_region(ir, ir_parent(ir, block))) {
        ir_id end = first->name ? last->next : 0;
        for (ir_id op = first->name ? first->id : block->first_child; op != end;
             op = ir_get(ir, op)->next)
            if (!suspect_uses(job, ir, ir_results(ir, ir_get(ir, op))))
                return false;
    }
    const ir_node *holder = ir_parent(ir, from);
    return op_has_trait(ir->context, holder->name, TRAIT_ISOLATED) ||
           suspect_captures(job, ir, first, last, (ir_position){holder->parent, holder->id});
}

bool edit_move_blocks(job *job, pdlvm_ir *ir, ir_node *from, ir_node *region, ir_id before) {
    const ir_node *first = ir_get(ir, from->first_child), *last = ir_get(ir, from->last_child);
    if (from == region || !first->id)
        return true;
    if (!verify_is_outside(job, ir, region, from) || !prepare_for_block(job, ir, region, before) ||
        !flow_note_region_move(job, ir, from, region))
        return false;
    bool was_graph = ir_is_graph_region(ir, from);
    while (from->first_child)
        if (!move_node(job, ir, ir_get(ir, from->first_child), region, before, false))
            return false;
    return !is_in_rewrite(ir) || suspect_moved_region(job, ir, from, was_graph, first, last);
}

bool edit_move_block(job *job, pdlvm_ir *ir, ir_node *block, ir_node *region, ir_id before) {
    ir_node *from = ir_parent(ir, block);
    ir_id entry = from->first_child;
    if (ir_has_at_most_one_block(from))
        return edit_move_blocks(job, ir, from, region, before);
    if (from == region)
        return before == block->id || before == block->next ||
               (move_node(job, ir, block, region, before, false) &&
                follow_entry(job, ir, from, entry));
    if (!verify_is_outside(job, ir, region, block) || !prepare_for_block(job, ir, region, before))
        return false;
    flow_note_departure(ir, block);
    return move_node(job, ir, block, region, before, false) && follow_entry(job, ir, from, entry) &&
           (!is_in_rewrite(ir) ||
            (suspect_block(job, ir, block) && suspect_contents(job, ir, block)));
}

/* The cursors from `from` to the end of its block go where the ops there are about to: to `to`.
 * With `spares_first`, one that is just at `from` stays. */
static void carry_cursors(pdlvm_ir *ir, ir_position from, bool spares_first, ir_position to) {
    ir_journal *journal = &ir->journal;
    for (uint32_t i = 0; i <= journal->outer_cursors.count; i++) {
        ir_position *cursor = i ? &journal->outer_cursors.items[i - 1] : &journal->cursor;
        bool is_past = from.before &&
                       (!cursor->before ||
                        ir_comes_before(ir, ir_get(ir, from.before), ir_get(ir, cursor->before)));
        if (cursor->block == from.block &&
            (is_past || (!spares_first && cursor->before == from.before)))
            *cursor = (ir_position){to.block, cursor->before ? cursor->before : to.before};
    }
}

ir_node *edit_split_block(job *job, pdlvm_ir *ir, ir_position position) {
    ir_node *block = ir_get(ir, position.block);
    ir_node *tail = edit_create_block(job, ir, ir_parent(ir, block), block->next);
    if (!tail || !flow_note_split(job, ir, block, tail))
        return NULL;
    const ir_position end = {tail->id, 0};
    carry_cursors(ir, position, true, end);
    return move_ops(job, ir, position.before, 0, end, true) ? tail : NULL;
}

static bool replace_arguments(job *job, pdlvm_ir *ir, const ir_node *block, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        if (!edit_replace_uses(job, ir, ir_get(ir, ir_arguments(ir, block).items[i]),
                               ir_get(ir, values.items[i])))
            return false;
    return true;
}

bool edit_inline_block(job *job, pdlvm_ir *ir, const ir_node *block, id_span arguments,
                       ir_node *terminator, ir_position position) {
    const ir_node *from = ir_parent(ir, block), *first = ir_get(ir, block->first_child);
    const ir_node *last = ir_get(ir, terminator->id ? terminator->prev : block->last_child);
    if (!replace_arguments(job, ir, block, arguments) ||
        !move_ops(job, ir, first->id, terminator->id, position, true) ||
        (terminator->id && !edit_erase_op(job, ir, terminator)))
        return false;
    /* An argument that was given itself as its value is still used. */
    return !is_in_rewrite(ir) ||
           (suspect_uses(job, ir, ir_arguments(ir, block)) &&
            (!last->id ||
             suspect_moved_region(job, ir, from, ir_is_graph_region(ir, from), first, last)));
}

/* Whether all the values of the block are defined before the position. */
static bool follows_all_values(const pdlvm_ir *ir, ir_position position) {
    const ir_node *next = ir_get(ir, position.before);
    return !next->next && !next->result_count;
}

/* For a block that is one of several in its region. */
static bool move_ops_out_of_flow(job *job, pdlvm_ir *ir, ir_node *block, ir_position position) {
    ir_id first = block->first_child;
    bool is_proved = !is_in_rewrite(ir) || (follows_all_values(ir, position) &&
                                            flow_note_merge(ir, block, ir_get(ir, position.block)));
    if (!move_ops(job, ir, first, 0, position, true))
        return false;
    for (const ir_node *op = ir_get(ir, first); !is_proved && op->id && op->id != position.before;
         op = ir_get(ir, op->next))
        if (!suspect_contents(job, ir, op) || !suspect_uses(job, ir, ir_results(ir, op)))
            return false;
    return true;
}

bool edit_merge_block(job *job, pdlvm_ir *ir, ir_node *block, id_span arguments,
                      ir_position position) {
    if (arguments.count != block->argument_count)
        return JOB_FAIL(job, PDLVM_ERR_INVALID_IR, NOWHERE,
                        "the block has %u argument%s, but is merged with %u value%s",
                        block->argument_count, PLURAL(block->argument_count), arguments.count,
                        PLURAL(arguments.count));
    if (!verify_is_outside(job, ir, ir_get(ir, position.block), block))
        return false;
    carry_cursors(ir, (ir_position){block->id, block->first_child}, false, position);
    bool ok = ir_has_at_most_one_block(ir_parent(ir, block))
                  ? edit_inline_block(job, ir, block, arguments, ir_get(ir, 0), position)
                  : replace_arguments(job, ir, block, arguments) &&
                        move_ops_out_of_flow(job, ir, block, position);
    return ok && edit_erase_block(job, ir, block);
}
