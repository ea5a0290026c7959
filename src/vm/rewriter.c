#include "vm/rewriter.h"

#include "ir/cycle.h"
#include "vm/conversion.h"
#include "vm/regions.h"

bool gather_values(pdlvm_vm *vm, vm_register *frame, const bc_list *list, const char *role,
                   term_id op_name) {
    if (!gather_ids(vm, frame, list, &vm->operands))
        return false;
    for (uint32_t i = 0; i < vm->operands.count; i++) {
        const ir_node *value = ir_get(vm->ir, vm->operands.items[i]);
        if (UNLIKELY(!value->id || (value->state & IR_ERASED)))
            return REWRITE_ERROR(vm, "%s %u%s%s%s is %s", role, i, op_name ? " for '" : "",
                                 name_text(vm->job.context, op_name), op_name ? "'" : "",
                                 value->id
                                     ? "a value that this rewrite has erased"
                                     : "null: the operand or result that it names does not exist");
    }
    return true;
}

static inline bool replace_op(pdlvm_vm *vm, const ir_node *op, id_span values) {
    return UNLIKELY(vm->phase->converts)
               ? replace_with_converted(vm, ir_get(vm->ir, op->id), values)
               : edit_replace_op(&vm->job, vm->ir, ir_get(vm->ir, op->id), values);
}

const uint32_t *rewrite_replace(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    bc_replace_fields in = BC_READ(replace, pc);
    const ir_node *op = register_at(frame, in.op)->node;
    bool ok = verify_usable(vm, op, "op to replace") &&
              gather_values(vm, frame, in.values, "replacement value", op->name) &&
              replace_op(vm, op, VEC_SPAN(&vm->operands));
    return ok ? in.next : NULL;
}

bool rewrite_replace_with_op(pdlvm_vm *vm, const ir_node *op, const ir_node *replacement) {
    return verify_usable(vm, replacement, "op to replace with") &&
           verify_usable(vm, op, "op to replace") &&
           replace_op(vm, op, ir_results(vm->ir, replacement));
}

bool rewrite_erase(pdlvm_vm *vm, const ir_node *op) {
    return verify_usable(vm, op, "op to erase") &&
           edit_erase_op(&vm->job, vm->ir, ir_get(vm->ir, op->id));
}

static COLD bool undo_if_cycle(pdlvm_vm *vm) {
    pdlvm_ir *ir = vm->ir;
    if (edits_run_into_cycle(&vm->job, ir, ir_get(ir, ir->journal.self_replaced)))
        edits_undo(ir, 0);
    return job_ok(&vm->job);
}

static ALWAYS_INLINE void begin_change(pdlvm_vm *vm) {
    ir_journal *journal = &vm->ir->journal;
    journal->rewrite = &vm->job;
    journal->steps = 0;
    journal->cursor = (ir_position){vm->root->parent, vm->root->id};
    journal->root = vm->root->id;
    journal->matched = VEC_SPAN(&vm->best_located);
}

static ALWAYS_INLINE bool end_change(pdlvm_vm *vm, bool is_made) {
    ir_journal *journal = &vm->ir->journal;
    bool ok = is_made && (LIKELY(!journal->self_replaced) || undo_if_cycle(vm)) &&
              edits_keep_ir_valid(&vm->job, vm->ir) && vm_spend_edits(vm, journal->edits.count) &&
              vm_spend_steps(vm, journal->steps);
    if (!ok)
        edits_undo(vm->ir, 0);
    vm_leave_procedures(vm);
    journal->outer_cursors.count = journal->emptied_regions.count = 0;
    journal->rewrite = NULL;
    journal->cursor = (ir_position){0};
    journal->matched = (id_span){0};
    journal->root = 0;
    journal->location = 0;
    return ok;
}

bool vm_rewrite(pdlvm_vm *vm) {
    const pdlvm_program *program = vm->program;
    begin_change(vm);
    vm->is_rewriting = true;
    uint32_t entry = program->rewriters.items[vm->best.rule];
    bool ok = end_change(vm, vm_execute(vm, program->code.items + entry, vm->rewrite_frame) &&
                                 (LIKELY(!vm->loose_holders.count) || regions_erase_loose(vm)));
    vm->is_rewriting = false;
    vm->loose_holders.count = 0;
    return ok;
}

bool vm_begin_change(pdlvm_vm *vm, const ir_node *root) {
    vm_begin_match(vm, root);
    vm->best_located.count = 0;
    bool ok = VEC_PUSH(&vm->job, &vm->best_located, root->id);
    begin_change(vm);
    return ok;
}

bool vm_end_change(pdlvm_vm *vm, bool is_made) {
    return end_change(vm, is_made);
}
