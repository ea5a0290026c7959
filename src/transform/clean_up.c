#include "transform/clean_up.h"

#include "ir/dominance.h"
#include "ir/purity.h"
#include "transform/dead_flow.h"
#include "vm/conversion.h"

/* A block that the walk is in, or has yet to enter. */
typedef struct open_block {
    ir_id op;           /* the next to visit; 0 past the last */
    uint32_t enclosure; /* in `enclosures` */
    bool has_entered;   /* that op's regions */
} open_block;

typedef struct enclosure {
    ir_id region;
    ir_id last_constant; /* of those that lead its first block; or 0 */
} enclosure;

static bool is_constant(const pdlvm_ir *ir, const ir_node *op) {
    if (LIKELY(op->operand_count) || op->result_count != 1 || (op->state & IR_HAS_REGIONS))
        return false;
    const op_definition *definition = definition_of(ir->context, op->name);
    return definition &&
           (definition->constant_attribute || (definition->traits & TRAIT_HOST_CONSTANT)) &&
           op_is_pure(ir, op);
}

/* The step that may merge the op with an equal one; or 0. */
static uint32_t merging_step(const cleaner *self, const pdlvm_ir *ir, const ir_node *op) {
    if ((self->steps & PDLVM_CLEAN_UP_CONSTANTS) && is_constant(ir, op))
        return PDLVM_CLEAN_UP_CONSTANTS;
    return self->steps & PDLVM_CLEAN_UP_CSE ? PDLVM_CLEAN_UP_CSE
           : is_cast(ir, op)                ? self->steps & PDLVM_CLEAN_UP_CASTS
                                            : 0;
}

static bool have_same_types(const pdlvm_ir *ir, id_span values, id_span others) {
    for (uint32_t i = 0; i < values.count && i < others.count; i++)
        if (ir_get(ir, values.items[i])->type != ir_get(ir, others.items[i])->type)
            return false;
    return values.count == others.count;
}

/* Follows a chain of casts, each of all the results of the one before, to values that have the
 * types of this one's results. Gives no items if there are none. */
static id_span find_uncast_values(const pdlvm_ir *ir, const ir_node *cast) {
    enum { LONGEST_CHAIN = 16 };
    id_span results = ir_results(ir, cast), values = ir_operands(ir, cast);
    for (uint32_t link = 0; link < LONGEST_CHAIN && values.count; link++) {
        const ir_node *source = ir_defining_op(ir, ir_get(ir, values.items[0]));
        if (source != cast && have_same_types(ir, values, results))
            return values;
        if (!is_cast(ir, source) || source->result_count != values.count ||
            memcmp(ir_results(ir, source).items, values.items, values.count * sizeof(ir_id)) != 0)
            break;
        values = ir_operands(ir, source);
    }
    return (id_span){0};
}

static bool cancel_cast(const transform *work, ir_node *cast) {
    pdlvm_vm *vm = work->vm;
    bool is_unused = purity_if_unused(vm->ir, cast);
    id_span values = find_uncast_values(vm->ir, cast);
    if (!is_unused && !values.items)
        return true;
    return finish_clean_up(work,
                           vm_begin_change(vm, cast) &&
                               (is_unused ? edit_erase_op(&vm->job, vm->ir, cast)
                                          : edit_replace_op(&vm->job, vm->ir, cast, values)),
                           PDLVM_CLEAN_UP_CASTS);
}

static bool hoist(const transform *work, ir_node *constant, enclosure *home) {
    pdlvm_vm *vm = work->vm;
    const ir_node *entry = ir_get(vm->ir, ir_get(vm->ir, home->region)->first_child);
    ir_position front = {entry->id, home->last_constant ? ir_get(vm->ir, home->last_constant)->next
                                                        : entry->first_child};
    home->last_constant = constant->id;
    return front.before == constant->id ||
           finish_clean_up(work,
                           vm_begin_change(vm, constant) &&
                               edit_move_op(&vm->job, vm->ir, constant, front),
                           PDLVM_CLEAN_UP_CONSTANTS);
}

static bool is_gone(const ir_node *op) {
    return ir_kind(op) != IR_OP;
}

static bool try_cancelling(const cleaner *self, const transform *work, ir_node *op) {
    return LIKELY(!is_cast(work->vm->ir, op)) || !(self->steps & PDLVM_CLEAN_UP_CASTS) ||
           cancel_cast(work, op);
}

static bool visit(cleaner *self, const transform *work, ir_node *op, enclosure *home) {
    if (!try_cancelling(self, work, op))
        return false;
    uint32_t step = is_gone(op) ? 0 : merging_step(self, work->vm->ir, op);
    return !step || (merge_in_order(&self->merger, work, op, home->region, step) &&
                     (step != PDLVM_CLEAN_UP_CONSTANTS || is_gone(op) || hoist(work, op, home)));
}

/* Lists the region's reachable blocks, in a pre-order of its dominator tree. */
static bool order_blocks(cleaner *self, const transform *work, ir_node *region) {
    pdlvm_vm *vm = work->vm;
    self->order.count = 0;
    if (!ir_has_at_most_one_block(region) &&
        (((self->steps & PDLVM_CLEAN_UP_BLOCKS) && !remove_unreachable_blocks(work, region)) ||
         ((self->steps & PDLVM_CLEAN_UP_ARGUMENTS) && !remove_dead_arguments(work, region))))
        return false;
    if (ir_has_at_most_one_block(region))
        return !region->first_child || VEC_PUSH(&vm->job, &self->order, region->first_child);
    if (!ir_analyse_region(&vm->job, vm->ir, region))
        return false;
    const ir_node *block = ir_get(vm->ir, region->first_child);
    uint32_t first = block->tree_entry, count = block->tree_exit - first;
    if (!VEC_RESERVE(&vm->job, &self->order, count))
        return false;
    for (self->order.count = count; block->id; block = ir_get(vm->ir, block->next))
        if (ir_block_is_reachable(block))
            self->order.items[block->tree_entry - first] = block->id;
    return true;
}

/* Stacks the blocks of the op's regions, with the first on top. */
static bool enter_regions(cleaner *self, const transform *work, const ir_node *op, uint32_t home) {
    pdlvm_vm *vm = work->vm;
    id_span regions = ir_regions(vm->ir, op);
    for (uint32_t i = regions.count; i--;) {
        if (op_encloses(work, op)) {
            home = self->enclosures.count;
            if (!VEC_PUSH(&vm->job, &self->enclosures, (enclosure){regions.items[i], 0}))
                return false;
        }
        if (!order_blocks(self, work, ir_get(vm->ir, regions.items[i])))
            return false;
        for (uint32_t k = self->order.count; k--;)
            if (!VEC_PUSH(
                    &vm->job, &self->blocks,
                    (open_block){ir_get(vm->ir, self->order.items[k])->first_child, home, false}))
                return false;
    }
    return true;
}

bool clean_up_scope(cleaner *self, const transform *work) {
    pdlvm_vm *vm = work->vm;
    merger_clear(&vm->job, &self->merger);
    self->blocks.count = self->enclosures.count = 0;
    bool ok = enter_regions(self, work, work->scope, 0);
    while (ok && self->blocks.count) {
        open_block *block = &VEC_LAST(&self->blocks);
        ir_node *op = ir_get(vm->ir, block->op);
        vm->root = NULL;
        if (!op->id) {
            self->blocks.count--;
        } else if (transform_skips(work, op)) {
            block->op = op->next;
        } else if (UNLIKELY(op->state & IR_HAS_REGIONS) && !block->has_entered) {
            block->has_entered = true;
            ok = enter_regions(self, work, op, block->enclosure);
        } else {
            *block = (open_block){op->next, block->enclosure, false};
            ok = vm_spend_steps(vm, 1) &&
                 visit(self, work, op, &self->enclosures.items[block->enclosure]);
        }
    }
    return ok;
}

/* Left to the next turn of clean-up, the move would cost a further sweep. */
static bool hoist_if_stray(const transform *work, ir_node *constant) {
    const pdlvm_ir *ir = work->vm->ir;
    enclosure home = {near_enclosure(work, constant), 0};
    return !home.region ||
           (constant->parent == ir_get(ir, home.region)->first_child &&
            (!constant->prev || is_constant(ir, ir_get(ir, constant->prev)))) ||
           hoist(work, constant, &home);
}

bool clean_up_op(cleaner *self, const transform *work, ir_node *op) {
    const pdlvm_ir *ir = work->vm->ir;
    if (UNLIKELY(!op->next) && (self->steps & PDLVM_CLEAN_UP_BLOCKS) &&
        !remove_if_abandoned(work, ir_parent(ir, op)))
        return false;
    if (is_gone(op) || (op->state & IR_HAS_REGIONS))
        return true;
    if (!try_cancelling(self, work, op))
        return false;
    uint32_t step = is_gone(op) ? 0 : merging_step(self, ir, op);
    return !step || (merge_out_of_order(&self->merger, work, op, step) &&
                     (step != PDLVM_CLEAN_UP_CONSTANTS || is_gone(op) || hoist_if_stray(work, op)));
}

void cleaner_free(const job *job, cleaner *self) {
    merger_free(job, &self->merger);
    VEC_FREE(job, &self->blocks);
    VEC_FREE(job, &self->enclosures);
    VEC_FREE(job, &self->order);
}
