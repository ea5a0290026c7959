#include "ir/touches.h"

#include "ir/definition.h"
#include "ir/journal.h"

typedef struct {
    job *job;
    pdlvm_ir *ir;
    uint32_t rule;
} recorder;

static bool add(const recorder *self, touch_kind kind, const ir_node *node, term_id symbol) {
    return VEC_PUSH(self->job, &self->ir->touches.entries,
                    (touch){node->id, node->state >> IR_GENERATION_SHIFT, self->rule, symbol,
                            (uint8_t)kind, false});
}

/* The op that holds an op may read it if it ends its block, and so may the ops that it holds. */
static ALWAYS_INLINE bool may_be_read(const pdlvm_context *context, const ir_node *op) {
    const op_definition *definition = definition_of(context, op->name);
    return !op->next ||
           (definition && (definition->invariant_count || (op->state & IR_HAS_REGIONS)));
}

static bool touch_op(const recorder *self, const ir_node *op) {
    return !may_be_read(self->ir->context, op) || add(self, TOUCH_OP, op, 0);
}

static ALWAYS_INLINE term_id symbol_among(const pdlvm_context *context, term_id properties,
                                          term_id attributes) {
    term_id name =
        properties ? attr_dictionary_get(context, properties, context->names.sym_name) : 0;
    if (!name && attributes)
        name = attr_dictionary_get(context, attributes, context->names.sym_name);
    return UNLIKELY(name) ? attr_string_name(context, name) : 0;
}

static bool touch_symbol(const recorder *self, touch_kind kind, const ir_node *op, ir_id block) {
    term_id name = symbol_among(self->ir->context, op->properties, op->attributes);
    return LIKELY(!name) || !block || add(self, kind, ir_get(self->ir, block), name);
}

static bool touch_attributes(const recorder *self, const ir_edit *edit, const ir_node *op) {
    const pdlvm_context *context = self->ir->context;
    term_id old_name = symbol_among(context, edit->properties, edit->attributes);
    bool is_renamed = old_name && old_name != symbol_among(context, op->properties, op->attributes);
    return touch_op(self, op) && touch_symbol(self, TOUCH_SYMBOL, op, op->parent) &&
           (!is_renamed || !op->parent ||
            add(self, TOUCH_SYMBOL_LOST, ir_parent(self->ir, op), old_name));
}

static bool touch_value(const recorder *self, const ir_node *value) {
    const pdlvm_ir *ir = self->ir;
    for (ir_words_id use = value->first_use; use; use = ir_get_use(ir, use)->next)
        if (!touch_op(self, ir_get(ir, ir_get_use(ir, use)->user)))
            return false;
    return ir_kind(value) == IR_ARGUMENT ? add(self, TOUCH_BLOCK, ir_parent(ir, value), 0)
                                         : touch_op(self, ir_value_owner(ir, value));
}

static bool touch_holder(const recorder *self, const ir_node *region) {
    const ir_node *holder = ir_parent(self->ir, region);
    const op_definition *definition = definition_of(self->ir->context, holder->name);
    return !definition || !definition->invariant_count || add(self, TOUCH_CONTENTS, holder, 0);
}

static bool touch_moved(const recorder *self, const ir_edit *edit, const ir_node *node) {
    if (!node->name)
        return touch_holder(self, ir_get(self->ir, edit->parent)) &&
               add(self, TOUCH_BLOCK, node, 0) && add(self, TOUCH_MOVED, node, 0);
    return touch_op(self, node) && touch_symbol(self, TOUCH_SYMBOL_LOST, node, edit->parent) &&
           touch_symbol(self, TOUCH_SYMBOL, node, node->parent) &&
           (!(node->state & IR_HAS_REGIONS) || add(self, TOUCH_MOVED, node, 0));
}

static bool record_edit(const recorder *self, const ir_edit *edit) {
    const ir_node *node = ir_get(self->ir, edit->node);
    switch (edit->kind) {
    case EDIT_CREATED_OP:
        return touch_op(self, node) && touch_symbol(self, TOUCH_SYMBOL, node, node->parent);
    case EDIT_ERASED_OP:
        return touch_symbol(self, TOUCH_SYMBOL_LOST, node, node->parent);
    case EDIT_SET_OPERAND:
        return edit->keeps_type || touch_op(self, node);
    case EDIT_SET_OPERANDS:
    case EDIT_SET_SUCCESSOR:
        return touch_op(self, node);
    case EDIT_SET_ATTRIBUTES:
        return touch_attributes(self, edit, node);
    case EDIT_SET_TYPE:
        return touch_value(self, node);
    case EDIT_MOVED:
        return touch_moved(self, edit, node);
    case EDIT_CREATED_BLOCK:
        return add(self, TOUCH_BLOCK, node, 0);
    case EDIT_CREATED_ARGUMENT:
    case EDIT_ERASED_ARGUMENT:
        return add(self, TOUCH_BLOCK, ir_parent(self->ir, node), 0);
    case EDIT_ERASED_BLOCK:
    case EDIT_CHANGED_BLOCK_END:
        return touch_holder(self, ir_parent(self->ir, node));
    default:
        return true;
    }
}

/* Drops the entries of erased nodes, and all but the last of each op, so that the log's size
 * follows the IR's and not the number of rewrites. */
static NOINLINE void compact(pdlvm_ir *ir) {
    enum { SLACK = 1 << 14 };
    touch_log *log = &ir->touches;
    touch *const first = log->entries.items, *const end = first + log->entries.count;
    touch *kept = end;
    for (touch *entry = end; entry != first;) {
        ir_node *node = touched_node(ir, --entry);
        if (!node->id || (entry->kind == TOUCH_OP && (node->state & IR_SEEN)))
            continue;
        node->state |= entry->kind == TOUCH_OP ? IR_SEEN : 0;
        *--kept = *entry;
    }
    for (log->entries.count = 0; kept != end; kept++) {
        if (kept->kind == TOUCH_OP)
            ir_get(ir, kept->node)->state &= ~(uint32_t)IR_SEEN;
        first[log->entries.count++] = *kept;
    }
    log->compacts_above = 2 * (size_t)log->entries.count + SLACK;
}

static NOINLINE bool record_from(job *job, pdlvm_ir *ir, uint32_t rule, const ir_edit *edit) {
    touch_log *log = &ir->touches;
    if (log->entries.count > log->compacts_above)
        compact(ir);
    log->count_before_last = log->entries.count;
    const recorder self = {job, ir, rule};
    for (const ir_edit *end = ir->journal.edits.items + ir->journal.edits.count; edit < end; edit++)
        if (!record_edit(&self, edit))
            return false;
    return true;
}

/* Most rewrites of unknown ops leave no entry, and this loop tells so without a call. */
bool touches_record(job *job, pdlvm_ir *ir, uint32_t rule) {
    enum { USUAL = 1 << EDIT_SET_OPERAND | 1 << EDIT_CREATED_OP | 1 << EDIT_ERASED_OP };
    const pdlvm_context *context = ir->context;
    const ir_edit *edit = ir->journal.edits.items;
    for (const ir_edit *end = edit + ir->journal.edits.count; edit < end; edit++) {
        if ((edit->kind == EDIT_DROPPED_USE) | edit->keeps_type)
            continue;
        const ir_node *op = ir_get(ir, edit->node);
        if (UNLIKELY(!edit_is_among(edit, USUAL) ||
                     (edit->kind != EDIT_ERASED_OP && may_be_read(context, op)) ||
                     (edit->kind != EDIT_SET_OPERAND && (op->properties | op->attributes) &&
                      symbol_among(context, op->properties, op->attributes))))
            return record_from(job, ir, rule, edit);
    }
    ir->touches.count_before_last = ir->touches.entries.count;
    return true;
}

bool touches_hand_over(job *job, pdlvm_ir *view) {
    const touch_log *from = &view->touches;
    touch_log *to = &view->whole->touches;
    bool ok = !from->entries.count || VEC_RESERVE(job, &to->entries, from->entries.count);
    for (uint32_t i = 0; ok && i < from->entries.count; i++)
        to->entries.items[to->entries.count++] = from->entries.items[i];
    touches_forget(job, view);
    return ok;
}

static const char *keep_string(job *job, touch_log *log, const char *data, size_t size) {
    return data ? pool_copy(job, &log->strings, data, size) : NULL;
}

bool touches_add_author(job *job, touch_log *log, touch_author author) {
    pdlvm_place *place = &author.place;
    place->file = keep_string(job, log, place->file, place->file ? strlen(place->file) + 1 : 0);
    place->line_text = keep_string(job, log, place->line_text, place->line_size);
    author.name = keep_string(job, log, author.name, strlen(author.name) + 1);
    return job_ok(job) && VEC_PUSH(job, &log->authors, author);
}

bool touches_copy(job *job, touch_log *copy, const touch_log *log) {
    copy->compacts_above = log->compacts_above;
    for (uint32_t i = 0; i < log->entries.count; i++)
        if (!VEC_PUSH(job, &copy->entries, log->entries.items[i]))
            return false;
    for (uint32_t i = 0; i < log->authors.count; i++)
        if (!touches_add_author(job, copy, log->authors.items[i]))
            return false;
    return true;
}

void touches_forget(const job *job, pdlvm_ir *ir) {
    VEC_FREE(job, &ir->touches.entries);
    VEC_FREE(job, &ir->touches.authors);
    pool_free(job, &ir->touches.strings);
    ir->touches = (touch_log){0};
}
