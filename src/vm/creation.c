#include "vm/creation.h"

#include "ir/implied_body.h"
#include "ir/inference.h"
#include "vm/op_attributes.h"
#include "vm/regions.h"
#include "vm/rewriter.h"

static inline bool gather_types(pdlvm_vm *vm, vm_register *frame, const bc_list *list,
                                uint32_t source, const ir_op_parts *parts) {
    const op_definition *definition = definition_of(vm->job.context, parts->name);
    vm->types.count = 0;
    if (source != TYPES_AS_GIVEN && definition && definition_infers_results(definition) &&
        !(list->count && source == TYPES_INFERRED_IF_KNOWN &&
          definition_prefers_replaced_types(definition)))
        return definition_infer_results(&vm->job, definition, vm->ir, parts->operands,
                                        parts->properties, parts->attributes, &vm->types);
    if (UNLIKELY(source == TYPES_INFERRED))
        return REWRITE_ERROR(vm, "no definition says how to infer the result types of '%s'",
                             name_text(vm->job.context, parts->name));
    if (!gather_ids(vm, frame, list, &vm->types))
        return false;
    for (uint32_t i = 0; i < vm->types.count; i++)
        if (UNLIKELY(!vm->types.items[i]))
            return REWRITE_ERROR(vm, "result type %u for '%s' is null", i,
                                 name_text(vm->job.context, parts->name));
    return true;
}

/* A known op that is given no regions gets empty ones, as many as it must have. */
static bool add_regions(pdlvm_vm *vm, uint32_t given, const op_definition *definition,
                        ir_op_parts *parts) {
    part_range defined = definition ? definition->roles[ROLE_REGION] : (part_range){0};
    uint32_t count = given ? given : defined.count - defined.flexible_count;
    ir_id *regions = count ? vm_scratch(vm, count) : NULL;
    for (uint32_t i = 0; regions && i < count; i++) {
        const ir_node *region = ir_region_build(&vm->job, vm->ir);
        regions[i] = region ? region->id : 0;
    }
    parts->regions = (id_span){regions, count};
    return job_ok(&vm->job);
}

static bool fill_regions(pdlvm_vm *vm, vm_register *frame, const bc_list *list, id_span regions) {
    for (uint32_t i = 0; i < list->count; i++)
        if (!region_move(vm, ir_get(vm->ir, regions.items[i]),
                         register_at(frame, list->items[i])->node))
            return false;
    return true;
}

static NOINLINE bool add_implied_bodies(pdlvm_vm *vm, const ir_node *op) {
    uint32_t edits_before = vm->ir->journal.edits.count;
    return ir_fill_implied_bodies(&vm->job, vm->ir, op, NULL) &&
           vm_spend_edits(vm, vm->ir->journal.edits.count - edits_before);
}

static NOINLINE bool gather_successors(pdlvm_vm *vm, vm_register *frame, const bc_list *list,
                                       ir_op_parts *parts) {
    if (!gather_ids(vm, frame, list, &vm->types) || !vm_spend_edits(vm, vm->types.count))
        return false;
    ir_id *blocks = vm_scratch(vm, vm->types.count);
    for (uint32_t i = 0; blocks && i < vm->types.count; i++)
        if (!verify_usable(vm, ir_get(vm->ir, blocks[i] = vm->types.items[i]),
                           "successor for a new op"))
            return false;
    parts->successors = (id_span){blocks, vm->types.count};
    return blocks != NULL;
}

bool can_name_op(const pdlvm_context *context, term_id name) {
    pdlvm_string text = name_string(context, name);
    return text.size && strlen(text.data) == text.size;
}

static term_id name_from_string(pdlvm_vm *vm, term_id string) {
    term_id name = attr_string_name(vm->job.context, string);
    if (!can_name_op(vm->job.context, name))
        return REWRITE_ERROR(
            vm, "the name of a new op must be a string that is not empty, with no NUL");
    return meet_dialect(&vm->job, name);
}

static bool has_result_segments(const pdlvm_context *context, const ir_op_parts *parts) {
    term_id name = context->names.result_segment_sizes;
    return attr_dictionary_get(context, parts->properties, name) ||
           attr_dictionary_get(context, parts->attributes, name);
}

const uint32_t *create_op(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    pdlvm_ir *ir = vm->ir;
    bc_creation in = bc_read_creation(pc);
    bool is_create_op = pc[0] == BC_CREATE_OP;
    ir_op_parts parts = {.name = LIKELY(is_create_op)
                                     ? in.name
                                     : name_from_string(vm, register_at(frame, in.name)->id)};
    const op_definition *definition = definition_of(ir->context, parts.name);
    if (!parts.name || !gather_values(vm, frame, in.operands, "operand", parts.name))
        return NULL;
    parts.operands = VEC_SPAN(&vm->operands);
    bool is_plain = !definition && !in.attributes->count && is_create_op;
    if (!(is_plain ||
          (gather_op_attributes(vm, frame, &in, definition, RESULT_COUNT_UNKNOWN, &parts) &&
           (LIKELY(!in.successors->count) || gather_successors(vm, frame, in.successors, &parts)) &&
           add_regions(vm, in.regions->count, definition, &parts))) ||
        !gather_types(vm, frame, in.types, in.type_source, &parts) ||
        !vm_spend_edits(vm, (size_t)vm->operands.count + vm->types.count + 1) ||
        !verify_position(vm, ir->journal.cursor))
        return NULL;
    if (UNLIKELY(definition ? definition->traits & TRAIT_RESULT_SEGMENTS
                            : !is_plain && has_result_segments(ir->context, &parts)) &&
        !gather_op_attributes(vm, frame, &in, definition, vm->types.count, &parts))
        return NULL;
    parts.result_types = VEC_SPAN(&vm->types);
    if (UNLIKELY(definition && definition->implied_attributes) &&
        !definition_imply_attributes(&vm->job, definition, ir, &parts))
        return NULL;
    parts.location = edit_inherited_location(&vm->job, ir);
    const ir_node *op =
        job_ok(&vm->job) ? edit_create_op(&vm->job, ir, ir->journal.cursor, &parts) : NULL;
    if (!op || !fill_regions(vm, frame, in.regions, parts.regions) ||
        (UNLIKELY(definition && definition->has_implied_body) && !in.regions->count &&
         !add_implied_bodies(vm, op)))
        return NULL;
    set_node(register_at(frame, in.out), op);
    return in.next;
}

bool clone_op(pdlvm_vm *vm, vm_register *to, const ir_node *op) {
    const ir_journal *journal = &vm->ir->journal;
    uint32_t edits_before = journal->edits.count;
    const ir_node *copy =
        verify_usable(vm, op, "op to clone") && verify_position(vm, journal->cursor)
            ? edit_clone_op(&vm->job, vm->ir, op, journal->cursor, (id_span){0}, (id_span){0})
            : NULL;
    if (copy)
        set_node(to, copy);
    return copy && vm_spend_edits(vm, journal->edits.count - edits_before);
}
