#include "ir/dominance.h"
#include "transform/dead_flow.h"

/* They go together, since they may use each other's values. */
static bool begin_erasing(pdlvm_vm *vm, id_span blocks) {
    pdlvm_ir *ir = vm->ir;
    const ir_node *first = ir_get(ir, blocks.items[0]);
    bool ok = vm_begin_change(vm, first->first_child ? ir_get(ir, first->first_child)
                                                     : ir_parent(ir, ir_parent(ir, first)));
    for (uint32_t i = blocks.count; ok && i--;)
        ok = edit_erase_block(&vm->job, ir, ir_get(ir, blocks.items[i]));
    return ok;
}

bool remove_unreachable_blocks(const transform *work, ir_node *region) {
    pdlvm_vm *vm = work->vm;
    id_vec dead = {0};
    bool ok = ir_analyse_region(&vm->job, vm->ir, region);
    for (const ir_node *block = ir_get(vm->ir, region->first_child); ok && block->id;
         block = ir_get(vm->ir, block->next))
        ok = ir_block_is_reachable(block) || VEC_PUSH(&vm->job, &dead, block->id);
    ok = ok && (!dead.count ||
                finish_clean_up(work, begin_erasing(vm, VEC_SPAN(&dead)), PDLVM_CLEAN_UP_BLOCKS));
    VEC_FREE(&vm->job, &dead);
    return ok;
}

/* A block's edges are looked at once each: `next_edge` has the first that may come from elsewhere.
 */
static bool is_entered_only_from(pdlvm_vm *vm, const ir_node *block, const id_map *dead,
                                 id_map *next_edge) {
    uint32_t *edge = map_cell(&vm->job, next_edge, block->id);
    if (!edge)
        return false;
    *edge = *edge ? *edge : block->first_use;
    while (*edge && map_get(dead, ir_edge_source(vm->ir, *edge)->id))
        *edge = ir_get_use(vm->ir, *edge)->next;
    return !*edge;
}

static bool list_abandoned(pdlvm_vm *vm, const ir_node *first, id_vec *blocks) {
    id_map dead = {0}, next_edge = {0};
    bool ok = VEC_PUSH(&vm->job, blocks, first->id) && map_put(&vm->job, &dead, first->id, true);
    for (uint32_t i = 0; ok && i < blocks->count; i++) {
        id_span next = ir_block_successors(vm->ir, ir_get(vm->ir, blocks->items[i]));
        for (uint32_t k = 0; ok && k < next.count; k++)
            if (!map_get(&dead, next.items[k]) &&
                is_entered_only_from(vm, ir_get(vm->ir, next.items[k]), &dead, &next_edge))
                ok = VEC_PUSH(&vm->job, blocks, next.items[k]) &&
                     map_put(&vm->job, &dead, next.items[k], true);
    }
    map_free(&vm->job, &dead);
    map_free(&vm->job, &next_edge);
    return job_ok(&vm->job);
}

static bool undo_if_still_used(pdlvm_vm *vm) {
    job silent = {vm->job.context, vm->job.heap, .status = PDLVM_OK};
    uint32_t edit_count = vm->ir->journal.edits.count;
    if (!edits_leave_no_dangling_use(&silent, vm->ir))
        edits_undo(vm->ir, 0);
    return vm_spend_steps(vm, edit_count);
}

bool remove_if_abandoned(const transform *work, ir_node *block) {
    pdlvm_vm *vm = work->vm;
    if (LIKELY(block->first_use || !block->prev))
        return true;
    id_vec blocks = {0};
    bool ok = list_abandoned(vm, block, &blocks) &&
              finish_clean_up(work, begin_erasing(vm, VEC_SPAN(&blocks)) && undo_if_still_used(vm),
                              PDLVM_CLEAN_UP_BLOCKS);
    VEC_FREE(&vm->job, &blocks);
    return ok;
}
