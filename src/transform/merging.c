#include "transform/merging.h"

#include "base/hash.h"
#include "ir/dominance.h"
#include "ir/purity.h"
#include "ir/verify.h"

bool op_encloses(const transform *work, const ir_node *op) {
    const op_definition *definition = definition_of(work->vm->job.context, op->name);
    return op == work->scope || !definition ||
           (definition->traits & (TRAIT_ISOLATED | TRAIT_SYMBOL_TABLE));
}

ir_id near_enclosure(const transform *work, const ir_node *op) {
    enum { NEAR_LEVELS = 16 };
    const pdlvm_ir *ir = work->vm->ir;
    for (uint32_t level = 0; level < NEAR_LEVELS && op->parent; level++) {
        ir_id region = ir_parent(ir, op)->parent;
        op = ir_parent_op(ir, op);
        if (op_encloses(work, op))
            return region;
    }
    return 0;
}

static bool has_mergeable_results(const pdlvm_ir *ir, const ir_node *op) {
    const op_definition *definition = definition_of(ir->context, op->name);
    return op->result_count && definition && (definition->traits & TRAITS_OF_REMOVAL) &&
           !(definition->traits & TRAIT_TERMINATOR) && !ir_successors(ir, op).count;
}

static bool is_pure(const pdlvm_ir *ir, const ir_node *op) {
    return op_has_trait(ir->context, op->name, TRAIT_PURE) || op_is_pure(ir, op);
}

static bool dominates(pdlvm_vm *vm, const ir_node *op, const ir_node *other) {
    return LIKELY(op->parent == other->parent)
               ? ir_comes_before(vm->ir, op, other)
               : ir_dominates(&vm->job, vm->ir, (ir_item){op, true}, other);
}

/* The op's cell in the table; NULL on failure. It leaves the op's form in `self->form`. */
static uint32_t *cell_of(merger *self, pdlvm_vm *vm, const ir_node *op, ir_id enclosure) {
    id_vec *form = &self->form;
    if (!form_of(&vm->job, vm->ir, op, form) || !vm_spend_steps(vm, form->count))
        return NULL;
    uint64_t hash = hash_bytes(form->items, form->count * sizeof(uint32_t), 0);
    return map_cell(&vm->job, &self->last_by_form, (hash + map_key(enclosure, 0)) | 1);
}

/* The op of a cell may have been changed or erased since, or only have the same hash. */
static bool is_twin(merger *self, pdlvm_vm *vm, const ir_node *op, const ir_node *known) {
    return known != op && ir_kind(known) == IR_OP && known->name == op->name &&
           !(known->state & IR_HAS_REGIONS) &&
           form_of(&vm->job, vm->ir, known, &self->other_form) &&
           self->form.count == self->other_form.count &&
           memcmp(self->form.items, self->other_form.items, self->form.count * sizeof(uint32_t)) ==
               0;
}

/* A later twin moves up and stays, since it may have gathered many uses already. */
static bool replace_with_twin(const transform *work, ir_node *op, ir_node *twin, bool is_later,
                              uint32_t step) {
    pdlvm_vm *vm = work->vm;
    return finish_clean_up(
        work,
        vm_begin_change(vm, op) &&
            (!is_later || edit_move_op(&vm->job, vm->ir, twin, vm->ir->journal.cursor)) &&
            edit_replace_op(&vm->job, vm->ir, op, ir_results(vm->ir, twin)),
        step);
}

static bool merge_with_regions(merger *self, const transform *work, ir_node *op, ir_id enclosure) {
    pdlvm_vm *vm = work->vm;
    uint64_t steps = vm->ir->journal.steps;
    uint32_t number = number_of_op(&vm->job, vm->ir, &self->numbering, op);
    uint32_t *cell = job_ok(&vm->job) && vm_pay_for_walks(vm, steps, 0) && number
                         ? map_cell(&vm->job, &self->last_by_number, map_key(enclosure, number))
                         : NULL;
    if (!cell)
        return job_ok(&vm->job);
    ir_node *known = ir_get(vm->ir, *cell);
    if (ir_kind(known) == IR_OP && dominates(vm, known, op))
        return replace_with_twin(work, op, known, false, PDLVM_CLEAN_UP_CSE);
    *cell = op->id;
    return job_ok(&vm->job);
}

bool merge_in_order(merger *self, const transform *work, ir_node *op, ir_id enclosure,
                    uint32_t step) {
    pdlvm_vm *vm = work->vm;
    if (!has_mergeable_results(vm->ir, op))
        return true;
    if (UNLIKELY(op->state & IR_HAS_REGIONS))
        return merge_with_regions(self, work, op, enclosure);
    if (!is_pure(vm->ir, op))
        return true;
    uint32_t *cell = cell_of(self, vm, op, enclosure);
    if (!cell)
        return false;
    ir_node *known = ir_get(vm->ir, *cell);
    if (is_twin(self, vm, op, known) &&
        (step == PDLVM_CLEAN_UP_CONSTANTS || dominates(vm, known, op)))
        return replace_with_twin(work, op, known, false, step);
    *cell = op->id;
    return job_ok(&vm->job);
}

/* It asks nothing of the flow between blocks, which may be changing all the time. */
bool merge_out_of_order(merger *self, const transform *work, ir_node *op, uint32_t step) {
    pdlvm_vm *vm = work->vm;
    ir_id enclosure =
        has_mergeable_results(vm->ir, op) && is_pure(vm->ir, op) ? near_enclosure(work, op) : 0;
    uint32_t *cell = enclosure ? cell_of(self, vm, op, enclosure) : NULL;
    if (!cell)
        return job_ok(&vm->job);
    ir_node *known = ir_get(vm->ir, *cell);
    if (is_twin(self, vm, op, known) && near_enclosure(work, known) == enclosure) {
        if (known->parent == op->parent)
            return replace_with_twin(work, op, known, !dominates(vm, known, op), step);
        if (ir_plainly_dominates(&vm->job, vm->ir, known, op))
            return replace_with_twin(work, op, known, false, step);
    }
    *cell = op->id;
    return job_ok(&vm->job);
}

void merger_clear(const job *job, merger *self) {
    map_clear(job, &self->last_by_form);
    map_clear(job, &self->last_by_number);
    value_numbering_free(job, &self->numbering);
}

void merger_free(const job *job, merger *self) {
    map_free(job, &self->last_by_form);
    map_free(job, &self->last_by_number);
    value_numbering_free(job, &self->numbering);
    VEC_FREE(job, &self->form);
    VEC_FREE(job, &self->other_form);
}
