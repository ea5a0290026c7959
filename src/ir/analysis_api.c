/* The public queries that search the IR: dominance, dependence, captures and a symbol's users. */
#include "ir/dependence.h"
#include "ir/dominance.h"
#include "ir/handle.h"
#include "ir/symbol_users.h"
#include "ir/term_arguments.h"

static ir_item item_of(const pdlvm_ir *ir, pdlvm_item item) {
    return item.op.id ? (ir_item){node_of_op(ir, item.op), false}
                      : (ir_item){node_of_value(ir, item.value), true};
}

pdlvm_status pdlvm_dominates(pdlvm_ir *ir, pdlvm_item item, pdlvm_op op, bool *answer) {
    job job = context_job(ir->context);
    const ir_item definer = item_of(ir, item);
    const ir_node *node = node_of_op(ir, op);
    *answer = definer.node->id && node->id && ir_dominates(&job, ir, definer, node);
    return job.status;
}

pdlvm_status pdlvm_depends_on(pdlvm_ir *ir, pdlvm_item item, pdlvm_item source, bool *answer) {
    job job = context_job(ir->context);
    const ir_item from = item_of(ir, item), to = item_of(ir, source);
    *answer = from.node->id && to.node->id && ir_depends_on(&job, ir, from, to);
    return job.status;
}

/* Unlike a count, a capacity may be as great as the host likes. */
static bool require_room(job *job, const void *items, size_t capacity, const char *name) {
    return require_pointer(job, items, capacity != 0, name);
}

pdlvm_status pdlvm_region_captures(pdlvm_ir *ir, pdlvm_region region, pdlvm_value *values,
                                   size_t capacity, size_t *count) {
    job job = context_job(ir->context);
    id_vec found = {0};
    bool ok = require_room(&job, values, capacity, "values") &&
              ir_list_captures(&job, ir, node_of_region(ir, region), &found);
    *count = ok ? found.count : 0;
    for (uint32_t i = 0; i < *count && i < capacity; i++)
        values[i] = value_handle(ir_get(ir, found.items[i]));
    VEC_FREE(&job, &found);
    return job.status;
}

pdlvm_status pdlvm_backward_slice(pdlvm_ir *ir, const pdlvm_op *from, size_t from_count,
                                  pdlvm_op *ops, size_t capacity, size_t *count) {
    job job = context_job(ir->context);
    id_vec roots = {0}, found = {0};
    bool ok =
        require_pointer(&job, from, from_count, "from") && require_room(&job, ops, capacity, "ops");
    for (size_t i = 0; ok && i < from_count; i++)
        ok = !node_of_op(ir, from[i])->id || VEC_PUSH(&job, &roots, from[i].id);
    ok = ok && ir_list_backward_slice(&job, ir, VEC_SPAN(&roots), &found);
    *count = ok ? found.count : 0;
    for (uint32_t i = 0; i < *count && i < capacity; i++)
        ops[i] = op_handle(ir_get(ir, found.items[i]));
    VEC_FREE(&job, &roots);
    VEC_FREE(&job, &found);
    return job.status;
}

pdlvm_status pdlvm_symbol_users(pdlvm_ir *ir, pdlvm_op symbol, pdlvm_op *users, size_t capacity,
                                size_t *count) {
    job job = context_job(ir->context);
    id_vec found = {0};
    bool ok = require_room(&job, users, capacity, "users") &&
              ir_list_symbol_users(&job, ir, node_of_op(ir, symbol), &found);
    *count = ok ? found.count : 0;
    for (uint32_t i = 0; i < *count && i < capacity; i++)
        users[i] = op_handle(ir_get(ir, found.items[i]));
    VEC_FREE(&job, &found);
    return job.status;
}
