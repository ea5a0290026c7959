/* Entries are checked when they are read, so erasing or renaming an op need not touch them. */
#include "ir/symbols.h"

#include "ir/confinement.h"
#include "ir/definition.h"
#include "ir/mirror.h"

term_id ir_symbol_name(const pdlvm_ir *ir, const ir_node *op) {
    const pdlvm_context *context = ir->context;
    return attr_string_name(context, op_attribute(context, op, context->names.sym_name));
}

bool ir_symbol_enter(job *job, pdlvm_ir *ir, const ir_node *op) {
    if (ir->whole) { /* a view has no table, so the whole's must be made again */
        ir_parent(ir, op)->state &= ~(uint32_t)IR_INDEXED;
        return true;
    }
    term_id name = ir_symbol_name(ir, op);
    return !name || map_put(job, &ir->symbols, map_key(op->parent, name), op->id);
}

void ir_symbol_restore(pdlvm_ir *ir, const ir_node *op) {
    term_id name = ir_symbol_name(ir, op);
    uint64_t key = map_key(op->parent, name);
    if (name && map_get(&ir->symbols, key))
        *map_known_cell(&ir->symbols, key) = op->id;
    else if (name)
        ir_parent(ir, op)->state &= ~(uint32_t)IR_INDEXED;
}

static bool is_current(const pdlvm_ir *ir, const ir_node *op, const ir_node *block, term_id name) {
    return op->name && !(op->state & IR_ERASED) && op->parent == block->id &&
           ir_symbol_name(ir, op) == name;
}

ir_node *ir_symbol_find_in(job *job, pdlvm_ir *ir, const ir_node *table, term_id name) {
    ir_node *none = ir_get(ir, 0);
    ir_node *block = ir_get(ir, ir_get(ir, id_span_at(ir_regions(ir, table), 0))->first_child);
    if (!block->id)
        return none;
    uint64_t key = map_key(block->id, name);
    ir_node *op = ir_get(ir, map_get(&ir->symbols, key));
    if ((block->state & IR_INDEXED) && (!op->id || is_current(ir, op, block, name)))
        return op;
    block->state &= ~(uint32_t)IR_INDEXED;
    if (!map_put(job, &ir->symbols, key, 0))
        return none;
    for (op = ir_get(ir, block->last_child); op->id; op = ir_get(ir, op->prev))
        if (!ir_symbol_enter(job, ir, op))
            return none;
    block->state |= IR_INDEXED;
    return ir_get(ir, map_get(&ir->symbols, key));
}

bool ir_symbol_is_private(const pdlvm_ir *ir, const ir_node *symbol) {
    pdlvm_context *context = ir->context;
    term_id visibility = attr_string_name(
        context, op_attribute(context, symbol, name_find(context, "sym_visibility")));
    return visibility && visibility == name_find(context, "private");
}

bool ir_may_be_symbol_table(const pdlvm_ir *ir, const ir_node *op) {
    const op_definition *definition = definition_of(ir->context, op->name);
    if (definition)
        return definition->traits & TRAIT_SYMBOL_TABLE;
    return ir_regions(ir, op).count == 1 && op->name != ir->context->names.loose_holder;
}

bool ir_symbols_list_outer(job *job, pdlvm_ir *ir, id_span ops) {
    id_map *by_name = &ir->outer_symbols;
    for (uint32_t i = 0; i < ops.count; i++) {
        term_id name = ir_symbol_name(ir, ir_get(ir, ops.items[i]));
        if (name && !map_get(by_name, name) && !map_put(job, by_name, name, ops.items[i]))
            return false;
    }
    return true;
}

static ir_node *find_while_confined(job *job, pdlvm_ir *ir, const ir_node *table, id_span names) {
    if (!table->id || !names.count)
        return ir_get(ir, 0);
    if (table->id != ir->root || names.count > 1)
        return ir_get(ir, ir_escape(job, ir));
    return ir_get(ir, map_get(&ir_whole(ir)->outer_symbols, names.items[0]));
}

ir_node *ir_symbol_find(job *job, pdlvm_ir *ir, const ir_node *from, term_id reference) {
    if (ir->whole && !ir->confined_to) {
        (void)JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                       "a native that is declared parallel cannot look up a symbol, unless it is "
                       "declared to read outer ops");
        return ir_get(ir, 0);
    }
    const ir_node *table = from;
    while (table->id && !ir_may_be_symbol_table(ir, table))
        table = ir_parent_op(ir, table);
    id_span names = attr_symbol_names(ir->context, reference);
    if (ir->confined_to)
        return find_while_confined(job, ir, table, names);
    const ir_node *nearest = table;
    ir_node *found = ir_get(ir, 0);
    for (uint32_t i = 0; i < names.count; i++)
        table = found = ir_may_be_symbol_table(ir, table)
                            ? ir_symbol_find_in(job, ir, table, names.items[i])
                            : ir_get(ir, 0);
    if (!found->id)
        host_shows_table(job, ir, nearest, NULL);
    return found;
}
