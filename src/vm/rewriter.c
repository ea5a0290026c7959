#include "vm/rewriter.h"

#include "ir/definition.h"

#define INVALID(vm, ...) JOB_FAIL(&(vm)->job, PDLVM_ERR_INVALID_IR, NOWHERE, __VA_ARGS__)

/* Joins a list of linked registers, which starts with its count. Gives what follows the list. */
static inline const uint32_t *gather(pdlvm_vm *vm, vm_register *frame, const uint32_t *list,
                                     id_vec *into) {
    into->count = 0;
    for (uint32_t i = 1; i <= list[0]; i++) {
        id_span items = register_items(frame, list[i]);
        /* A null range counts as one null item, for the caller to report. */
        items = LIKELY(items.items) ? items : (id_span){&ir_get(vm->ir, 0)->id, 1};
        if (!VEC_RESERVE(&vm->job, into, items.count))
            return NULL;
        for (uint32_t k = 0; k < items.count; k++)
            into->items[into->count++] = items.items[k];
    }
    return list + 1 + list[0];
}

static inline bool verify_values(pdlvm_vm *vm, id_span values, const char *role, term_id op_name) {
    for (uint32_t i = 0; i < values.count; i++) {
        const ir_node *value = ir_get(vm->ir, values.items[i]);
        if (UNLIKELY(!value->id || (value->state & IR_ERASED)))
            return INVALID(vm, "%s %u for '%s' is %s", role, i, name_text(vm->job.context, op_name),
                           value->id ? "a value that this rewrite has erased"
                                     : "null: the operand or result that it names does not exist");
    }
    return true;
}

static inline bool verify_types(pdlvm_vm *vm, term_id op_name) {
    for (uint32_t i = 0; i < vm->types.count; i++)
        if (UNLIKELY(!vm->types.items[i]))
            return INVALID(vm, "result type %u for '%s' is null", i,
                           name_text(vm->job.context, op_name));
    return true;
}

static inline bool verify_op(pdlvm_vm *vm, const ir_node *op, const char *role) {
    if (UNLIKELY(!op->id))
        return INVALID(vm, "the op %s is null", role);
    return LIKELY(!(op->state & IR_ERASED)) ||
           INVALID(vm, "the op %s, '%s', is already erased", role, ir_op_name(vm->ir, op));
}

/* A null attribute is left out. */
static bool gather_attributes(pdlvm_vm *vm, vm_register *frame, const uint32_t *pairs,
                              ir_op_parts *parts) {
    vm->entries.count = 0;
    for (const uint32_t *pair = pairs + 1; pair < pairs + 1 + 2 * (size_t)pairs[0]; pair += 2) {
        attr_entry entry = {pair[0], register_at(frame, pair[1])->id};
        if (entry.value && !VEC_PUSH(&vm->job, &vm->entries, entry))
            return false;
    }
    return op_divide_attributes(&vm->job, parts->name, vm->entries.items, vm->entries.count,
                                &parts->properties, &parts->attributes);
}

static bool infer_types(pdlvm_vm *vm, const op_definition *definition, const ir_op_parts *parts) {
    if (!definition || !definition_infers_results(definition))
        return INVALID(vm, "no definition says how to infer the result types of '%s'",
                       name_text(vm->job.context, parts->name));
    return definition_infer_results(&vm->job, definition, vm->ir, parts->operands,
                                    parts->properties, &vm->types);
}

const uint32_t *rewrite_create(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    pdlvm_ir *ir = vm->ir;
    ir_op_parts parts = {.name = pc[2]};
    const op_definition *definition = definition_of(ir->context, parts.name);
    const uint32_t *attributes = gather(vm, frame, pc + 4, &vm->operands);
    const uint32_t *next =
        attributes ? gather(vm, frame, attributes + 1 + 2 * (size_t)attributes[0], &vm->types)
                   : NULL;
    parts.operands = VEC_SPAN(&vm->operands);
    if (!next || !verify_values(vm, parts.operands, "operand", parts.name) ||
        ((attributes[0] || definition) && !gather_attributes(vm, frame, attributes, &parts)) ||
        (pc[3] && !infer_types(vm, definition, &parts)) || !verify_types(vm, parts.name) ||
        !vm_spend_edits(vm, (size_t)vm->operands.count + vm->types.count))
        return NULL;
    if (UNLIKELY(ir_get(ir, ir->journal.cursor.block)->state & IR_ERASED)) {
        (void)INVALID(vm, "there is no place for a new op: the block of the root is erased");
        return NULL;
    }
    parts.result_types = VEC_SPAN(&vm->types);
    parts.location = edit_inherited_location(&vm->job, ir);
    const ir_node *op =
        job_ok(&vm->job) ? edit_create_op(&vm->job, ir, ir->journal.cursor, &parts) : NULL;
    if (!op)
        return NULL;
    set_node(register_at(frame, pc[1]), op);
    return vm_spend_edits(vm, 1) ? next : NULL;
}

static bool replace(pdlvm_vm *vm, const ir_node *op, id_span values) {
    return verify_op(vm, op, "to replace") &&
           verify_values(vm, values, "replacement value", op->name) &&
           edit_replace_op(&vm->job, vm->ir, ir_get(vm->ir, op->id), values);
}

const uint32_t *rewrite_replace(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    const uint32_t *next = gather(vm, frame, pc + 2, &vm->operands);
    return next && replace(vm, register_at(frame, pc[1])->node, VEC_SPAN(&vm->operands)) ? next
                                                                                         : NULL;
}

bool rewrite_replace_with_op(pdlvm_vm *vm, const ir_node *op, const ir_node *replacement) {
    return verify_op(vm, replacement, "to replace with") &&
           replace(vm, op, ir_results(vm->ir, replacement));
}

bool rewrite_erase(pdlvm_vm *vm, const ir_node *op) {
    return verify_op(vm, op, "to erase") && edit_erase_op(&vm->job, vm->ir, ir_get(vm->ir, op->id));
}

bool vm_rewrite(pdlvm_vm *vm) {
    const pdlvm_program *program = vm->program;
    ir_journal *journal = &vm->ir->journal;
    journal->rewrite = &vm->job;
    journal->cursor = (ir_position){vm->root->parent, vm->root->id};
    journal->matched = VEC_SPAN(&vm->best_located);
    vm->is_rewriting = true;
    uint32_t entry = program->entries.items[program->module.rules.items[vm->best.rule].rewriter];
    bool ok = vm_execute(vm, program->code.items + entry, vm->rewrite_frame) &&
              edits_keep_ir_valid(&vm->job, vm->ir) && vm_spend_edits(vm, journal->edits.count);
    if (!ok)
        edits_undo(vm->ir, 0);
    vm->is_rewriting = false;
    journal->rewrite = NULL;
    journal->cursor = (ir_position){0};
    journal->matched = (id_span){0};
    journal->location = 0;
    return ok;
}
