/* The edits that create, erase and change ops. */
#include "ir/edit.h"

#include "ir/attribute.h"
#include "ir/build_steps.h"
#include "ir/handle.h"
#include "ir/location.h"
#include "ir/placement.h"
#include "ir/symbol_users.h"
#include "ir/verify.h"
#include "ir/walk.h"

ir_location edit_inherited_location(job *job, pdlvm_ir *ir) {
    ir_journal *journal = &ir->journal;
    if (!journal->location && !ir->host.location)
        journal->location = ir_location_fuse(job, ir, journal->matched, journal->root);
    return journal->location;
}

ir_node *edit_create_op(job *job, pdlvm_ir *ir, ir_position position, const ir_op_parts *parts) {
    ir_node *op = make_room(job, ir, 2) ? ir_op_build(job, ir, parts) : NULL;
    if (!op)
        return NULL;
    ir_node *block = ir_get(ir, position.block);
    log_if_block_end(ir, block, position.before);
    put(ir, op, block, position.before);
    ir_edit *edit = log_bare_edit(ir, EDIT_CREATED_OP, op->id);
    edit->parent = position.block;
    edit->next = position.before;
    return index_symbol(job, ir, op) && symbol_users_note_op(job, ir, op) ? op : NULL;
}

/* A value with one user or none may newly match or be dead, so the driver revisits its op. The
 * search is bounded, lest one op with a great many uses of the value make erasing quadratic. */
static bool has_few_users(const pdlvm_ir *ir, const ir_node *value) {
    enum { LONGEST_SEARCH = 64 };
    const ir_use *use = ir_get_use(ir, value->first_use);
    ir_id user = use->user;
    /* Two uses mostly settle it, and that takes no jump which is hard to predict. */
    bool is_used_again = value->state & IR_USED_AGAIN;
    if (LIKELY(!(is_used_again & (ir_get_use(ir, use->next)->user == user))))
        return !is_used_again;
    for (uint32_t seen = 0; use->next && seen < LONGEST_SEARCH; seen++) {
        use = ir_get_use(ir, use->next);
        if (use->user != user)
            return false;
    }
    return true;
}

static inline bool drop_uses(job *job, pdlvm_ir *ir, const ir_node *op) {
    id_span operands = ir_operands(ir, op);
    if (!make_room(job, ir, operands.count))
        return false;
    ir_words_id uses = ir_use_of_operand(ir, op, 0);
    const ir_use *links = ir_get_use(ir, uses);
    for (uint32_t i = 0; i < operands.count; i++)
        unlink_use(ir, &links[i], ir_get(ir, operands.items[i]));
    for (uint32_t i = 0; i < operands.count; i++) {
        const ir_node *value = ir_get(ir, operands.items[i]);
        const ir_node *owner = ir_value_owner(ir, value);
        bool is_freed = has_few_users(ir, value) & (owner->name != 0);
        ir_edit *edit = log_bare_edit(ir, EDIT_DROPPED_USE, owner->id * is_freed);
        edit->use = uses + i * IR_USE_WORDS;
        edit->value = value->id;
    }
    return true;
}

/* A block that has one edge left may be merged by a rule on that branch, and one that has none may
 * be erased by a rule on its terminator. So the driver revisits those. */
static bool drop_edge(job *job, pdlvm_ir *ir, const ir_node *op, uint32_t index) {
    if (!make_room(job, ir, 1))
        return false;
    ir_node *block = ir_get(ir, ir_successors(ir, op).items[index]);
    ir_words_id edge = ir_edge_of_successor(ir, op, index);
    ir_use_unlink(ir, edge, block);
    ir_id freed = block->first_use ? ir_get_use(ir, block->first_use)->user : block->last_child;
    log_edit(ir, (ir_edit){EDIT_DROPPED_EDGE, block->state & IR_USED_AGAIN ? 0 : freed, .use = edge,
                           .prev_use = ir_get_use(ir, edge)->prev, .value = block->id});
    return true;
}

static bool drop_edges(job *job, pdlvm_ir *ir, const ir_node *op) {
    for (uint32_t i = 0; i < ir_successors(ir, op).count; i++)
        if (!drop_edge(job, ir, op, i))
            return false;
    return true;
}

/* Uses are dropped last op first, as MLIR does, which fixes the order of revisits. */
static bool erase_nested(job *job, pdlvm_ir *ir, const ir_node *top) {
    uint32_t first = ir->journal.edits.count;
    for (ir_node *op = ir_first_nested(ir, top); op->id; op = ir_next_preorder(ir, op, top)) {
        if (!try_log_edit(job, ir, (ir_edit){.kind = EDIT_ERASED_NESTED, .node = op->id}))
            return false;
        flip_erased(ir, op);
    }
    for (uint32_t i = ir->journal.edits.count; i-- > first;) {
        const ir_node *op = ir_get(ir, ir->journal.edits.items[i].node);
        if (!drop_edges(job, ir, op) || !drop_uses(job, ir, op))
            return false;
    }
    return true;
}

static NOINLINE bool erase_extras(job *job, pdlvm_ir *ir, const ir_node *op) {
    return erase_nested(job, ir, op) && drop_edges(job, ir, op);
}

bool edit_erase_op(job *job, pdlvm_ir *ir, ir_node *op) {
    if (UNLIKELY(!op->parent))
        return JOB_FAIL(job, PDLVM_ERR_INVALID_IR, NOWHERE, "the outermost op cannot be erased");
    if (!make_room(job, ir, 2))
        return false;
    log_if_block_end(ir, ir_parent(ir, op), op->next);
    log_bare_edit(ir, EDIT_ERASED_OP, op->id);
    leave_cursors(&ir->journal, op);
    take(ir, op);
    flip_erased(ir, op);
    return (LIKELY(!ir_get_cold(ir, op->id)->extras) || erase_extras(job, ir, op)) &&
           drop_uses(job, ir, op);
}

static ALWAYS_INLINE bool move_use(job *job, pdlvm_ir *ir, ir_words_id use, ir_node *from,
                                   ir_node *to, bool is_of_all, bool is_proved) {
    if (!make_room(job, ir, 1))
        return false;
    ir_use *link = ir_get_use(ir, use);
    ir_node *user = ir_get(ir, link->user);
    ir_edit *edit = log_bare_edit(ir, EDIT_SET_OPERAND, link->user);
    edit->use = use;
    edit->prev_use = link->prev;
    edit->value = from->id;
    edit->is_of_all = is_of_all;
    edit->is_proved = is_proved;
    edit->keeps_type = (from->type == to->type) & !ir->journal.has_changed_type;
    unlink_use(ir, link, from);
    store_operand(ir, user, ir_operand_of_use(ir, user, use), to);
    link_use(ir, use, link, to, 0);
    return true;
}

static ALWAYS_INLINE bool move_uses(job *job, pdlvm_ir *ir, ir_node *from, ir_node *to,
                                    bool is_proved) {
    while (from->first_use && from != to)
        if (!move_use(job, ir, from->first_use, from, to, true, is_proved))
            return false;
    return true;
}

bool edit_set_operand(job *job, pdlvm_ir *ir, ir_node *op, uint32_t index, ir_node *value) {
    ir_node *old = ir_get(ir, ir_operand(ir, op, index));
    return old == value ||
           move_use(job, ir, ir_use_of_operand(ir, op, index), old, value, false, false);
}

bool edit_set_operands(job *job, pdlvm_ir *ir, ir_node *op, id_span values) {
    id_span old = ir_operands(ir, op);
    if (old.count == values.count &&
        (!old.count || memcmp(old.items, values.items, old.count * sizeof(ir_id)) == 0))
        return true;
    if (!drop_uses(job, ir, op) || !make_room(job, ir, (size_t)values.count + 1))
        return false;
    ir_words_id uses = ir_operands_build(job, ir, op, values.count);
    if (!job_ok(job))
        return false;
    log_edit(ir, (ir_edit){EDIT_SET_OPERANDS, op->id, .uses = ir_get_cold(ir, op->id)->uses,
                           .operand_count = old.count});
    ir_operands_attach(ir, op, uses, values.count);
    for (uint32_t i = 0; i < values.count; i++) {
        ir_words_id use = ir_use_of_operand(ir, op, i);
        ir_use_link(ir, use, ir_get(ir, values.items[i]), 0);
        log_edit(ir, (ir_edit){EDIT_ADDED_USE, 0, .use = use, .value = values.items[i]});
    }
    return true;
}

bool edit_replace_uses(job *job, pdlvm_ir *ir, ir_node *value, ir_node *replacement) {
    return move_uses(job, ir, value, replacement, false);
}

bool edit_replace_op(job *job, pdlvm_ir *ir, ir_node *op, id_span values) {
    id_span results = ir_results(ir, op);
    if (UNLIKELY(values.count != results.count))
        return OP_FAIL(job, PDLVM_ERR_INVALID_IR, ir, op,
                       "'%s' has %u result%s, but is replaced with %u value%s", ir_op_name(ir, op),
                       results.count, PLURAL(results.count), values.count, PLURAL(values.count));
    for (uint32_t i = 0; i < results.count; i++) {
        ir_node *value = ir_get(ir, values.items[i]);
        /* One proof serves all the uses. */
        bool is_proved = ir_plainly_dominates(job, ir, value, op);
        if (!move_uses(job, ir, ir_get(ir, results.items[i]), value, is_proved))
            return false;
        if (UNLIKELY(!is_proved) && ir_value_owner(ir, value) == op)
            ir->journal.self_replaced = op->id;
    }
    return job_ok(job) && edit_erase_op(job, ir, op);
}

bool edit_set_successor(job *job, pdlvm_ir *ir, ir_node *op, uint32_t index, ir_id block) {
    if (ir_successors(ir, op).items[index] == block)
        return true;
    ir_words_id edge = ir_edge_of_successor(ir, op, index);
    if (!drop_edge(job, ir, op, index) ||
        !try_log_edit(job, ir, (ir_edit){EDIT_SET_SUCCESSOR, op->id, .use = edge, .value = block}))
        return false;
    ir_edge_link(ir, edge, ir_get(ir, block), 0);
    forget_dominance(ir, op);
    return true;
}

bool edit_set_attributes(job *job, pdlvm_ir *ir, ir_node *op, term_id properties,
                         term_id attributes) {
    if (op->properties == properties && op->attributes == attributes)
        return true;
    ir_edit edit = {EDIT_SET_ATTRIBUTES, op->id, .properties = op->properties,
                    .attributes = op->attributes};
    if (!try_log_edit(job, ir, edit))
        return false;
    ir_op_set_attributes(ir, op, properties, attributes);
    return index_symbol(job, ir, op) && symbol_users_note_op(job, ir, op);
}

bool edit_set_type(job *job, pdlvm_ir *ir, ir_node *value, term_id type) {
    if (value->type == type)
        return true;
    if (!try_log_edit(job, ir, (ir_edit){EDIT_SET_TYPE, value->id, .type = value->type}))
        return false;
    value->type = type;
    ir->journal.has_changed_type = true;
    return true;
}

/* New ops inherit the locations that the matched ones had before the rewrite, so those are fused
 * first. An unknown one would be taken for one that is yet to be fused, unless it is spelled out.
 */
static bool store_location(job *job, pdlvm_ir *ir, const ir_node *op, ir_location location) {
    ir_cold *cold = ir_get_cold(ir, op->id);
    if (ir->journal.matched.count && !edit_inherited_location(job, ir) && job_ok(job))
        ir->journal.location = ir_location_given(job, ir, attr_unknown_location(job), 0);
    if (!job_ok(job) ||
        !try_log_edit(job, ir, (ir_edit){EDIT_SET_LOCATION, op->id, .location = cold->location}))
        return false;
    cold->location = location;
    return true;
}

bool edit_set_location(job *job, pdlvm_ir *ir, ir_node *op, term_id attribute) {
    bool is_same = ir->host.location
                       ? ir->host.location(op_handle(op), ir->host.user).id == attribute
                       : ir_location_is_given_as(ir, ir_get_cold(ir, op->id)->location, attribute);
    return is_same || store_location(job, ir, op, ir_location_given(job, ir, attribute, 0));
}

bool edit_fuse_locations(job *job, pdlvm_ir *ir, ir_node *op, id_span sources) {
    /* A host keeps the locations itself, so those here would all seem equal. */
    if (!ir->host.location &&
        ir_location_is_fusion_of(ir, ir_get_cold(ir, op->id)->location, sources))
        return true;
    for (uint32_t i = 0; i < sources.count; i++)
        if (!try_log_edit(job, ir, (ir_edit){EDIT_READ_LOCATION, 0, .value = sources.items[i]}))
            return false;
    return store_location(job, ir, op, ir_location_fuse(job, ir, sources, id_span_at(sources, 0)));
}
