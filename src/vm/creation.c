#include "vm/creation.h"

#include "ir/definition.h"
#include "vm/rewriter.h"

/* The lists of a linked instruction, each from its count on. */
typedef struct {
    const uint32_t *operands, *attributes, *types, *dictionaries, *regions, *end;
} creation_lists;

static inline creation_lists lists_of(const uint32_t *pc) {
    static const uint32_t empty_list[] = {0};
    creation_lists lists = {.operands = pc + 4, .dictionaries = empty_list, .regions = empty_list};
    lists.attributes = past_list(lists.operands);
    lists.types = lists.attributes + 1 + 2 * (size_t)lists.attributes[0];
    lists.end = past_list(lists.types);
    if (UNLIKELY(pc[0] == BC_BUILD_OP)) {
        lists.dictionaries = lists.end;
        lists.regions = past_list(lists.dictionaries);
        lists.end = past_list(lists.regions);
    }
    return lists;
}

static bool has_entry(const pdlvm_vm *vm, uint32_t among, term_id name) {
    for (uint32_t i = 0; i < among; i++)
        if (vm->entries.items[i].name == name)
            return true;
    return false;
}

/* Adds the entries whose names are not yet taken. */
static bool add_dictionary(pdlvm_vm *vm, term_id dictionary) {
    if (attr_kind(vm->job.context, dictionary) != PDLVM_ATTR_DICTIONARY)
        return true;
    id_span pairs = term_children(term_get(vm->job.context, dictionary));
    uint32_t taken = vm->entries.count;
    for (uint32_t i = 0; i < pairs.count; i += 2)
        if (!has_entry(vm, taken, pairs.items[i]) &&
            !VEC_PUSH(&vm->job, &vm->entries, (attr_entry){pairs.items[i], pairs.items[i + 1]}))
            return false;
    return true;
}

/* A null entry has kept its name from being taken, and is then left out. */
static void drop_null_entries(pdlvm_vm *vm) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < vm->entries.count; i++)
        if (vm->entries.items[i].value)
            vm->entries.items[kept++] = vm->entries.items[i];
    vm->entries.count = kept;
}

bool other_attributes(pdlvm_vm *vm, vm_register *to, const ir_node *op, id_span left_out) {
    vm->entries.count = 0;
    for (uint32_t i = 0; i < left_out.count; i++)
        if (!VEC_PUSH(&vm->job, &vm->entries, (attr_entry){left_out.items[i], 0}))
            return false;
    if (!add_dictionary(vm, op->properties) || !add_dictionary(vm, op->attributes))
        return false;
    drop_null_entries(vm);
    to->id = op->id ? attr_dictionary(&vm->job, vm->entries.items, vm->entries.count) : 0;
    return job_ok(&vm->job);
}

/* If the rule gives an item for each group, the items' lengths are the segment sizes. */
static bool add_segment_sizes(pdlvm_vm *vm, vm_register *frame, const op_definition *definition,
                              part_role role, const uint32_t *list) {
    term_id name = definition_segments_name(vm->job.context, definition, role);
    if (!name || list[0] != definition->roles[role].count || has_entry(vm, vm->entries.count, name))
        return true;
    uint32_t sizes[PART_LIMIT];
    for (uint32_t i = 0; i < list[0]; i++)
        sizes[i] = register_items(frame, list[1 + i]).count;
    term_id value = attr_i32_array(&vm->job, (id_span){sizes, list[0]});
    return value && VEC_PUSH(&vm->job, &vm->entries, (attr_entry){name, value});
}

static bool gather_attributes(pdlvm_vm *vm, vm_register *frame, const creation_lists *lists,
                              const op_definition *definition, ir_op_parts *parts) {
    vm->entries.count = 0;
    for (const uint32_t *pair = lists->attributes + 1; pair < lists->types; pair += 2)
        if (!VEC_PUSH(&vm->job, &vm->entries,
                      (attr_entry){pair[0], register_at(frame, pair[1])->id}))
            return false;
    if (definition && !(add_segment_sizes(vm, frame, definition, ROLE_OPERAND, lists->operands) &&
                        add_segment_sizes(vm, frame, definition, ROLE_RESULT, lists->types)))
        return false;
    for (uint32_t i = 1; i <= lists->dictionaries[0]; i++) {
        term_id dictionary = register_at(frame, lists->dictionaries[i])->id;
        if (dictionary && attr_kind(vm->job.context, dictionary) != PDLVM_ATTR_DICTIONARY)
            return REWRITE_ERROR(vm, "the further attributes for '%s' are not a dictionary",
                                 name_text(vm->job.context, parts->name));
        if (!add_dictionary(vm, dictionary))
            return false;
    }
    drop_null_entries(vm);
    return op_divide_attributes(&vm->job, parts->name, vm->entries.items, vm->entries.count,
                                &parts->properties, &parts->attributes);
}

static inline bool gather_types(pdlvm_vm *vm, vm_register *frame, const uint32_t *list,
                                uint32_t source, const ir_op_parts *parts) {
    const op_definition *definition = definition_of(vm->job.context, parts->name);
    const char *name = name_text(vm->job.context, parts->name);
    vm->types.count = 0;
    if (source != TYPES_AS_GIVEN && definition && definition_infers_results(definition))
        return definition_infer_results(&vm->job, definition, vm->ir, parts->operands,
                                        parts->properties, &vm->types);
    if (UNLIKELY(source == TYPES_INFERRED))
        return REWRITE_ERROR(vm, "no definition says how to infer the result types of '%s'", name);
    if (!gather_ids(vm, frame, list, &vm->types))
        return false;
    for (uint32_t i = 0; i < vm->types.count; i++)
        if (UNLIKELY(!vm->types.items[i]))
            return REWRITE_ERROR(vm, "result type %u for '%s' is null", i, name);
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

static bool fill_regions(pdlvm_vm *vm, vm_register *frame, const uint32_t *list, id_span regions) {
    for (uint32_t i = 0; i < list[0]; i++) {
        const ir_node *from = register_at(frame, list[1 + i])->node;
        if (!verify_usable(vm, from, "region for a new op") ||
            !edit_take_blocks(&vm->job, vm->ir, ir_get(vm->ir, regions.items[i]), from))
            return false;
    }
    return true;
}

bool can_name_op(const pdlvm_context *context, term_id name) {
    pdlvm_string text = name_string(context, name);
    return text.size && strlen(text.data) == text.size;
}

static inline term_id name_for(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    if (LIKELY(pc[0] == BC_CREATE_OP))
        return pc[2];
    term_id name = attr_string_name(vm->job.context, register_at(frame, pc[2])->id);
    if (!can_name_op(vm->job.context, name))
        return REWRITE_ERROR(
            vm, "the name of a new op must be a string that is not empty, with no NUL");
    return name;
}

const uint32_t *create_op(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    pdlvm_ir *ir = vm->ir;
    creation_lists lists = lists_of(pc);
    ir_op_parts parts = {.name = name_for(vm, frame, pc)};
    const op_definition *definition = definition_of(ir->context, parts.name);
    if (!parts.name || !gather_values(vm, frame, lists.operands, "operand", parts.name))
        return NULL;
    parts.operands = VEC_SPAN(&vm->operands);
    bool is_plain = !definition && !lists.attributes[0] && pc[0] == BC_CREATE_OP;
    if (!(is_plain || (gather_attributes(vm, frame, &lists, definition, &parts) &&
                       add_regions(vm, lists.regions[0], definition, &parts))) ||
        !gather_types(vm, frame, lists.types, pc[3], &parts) ||
        !vm_spend_edits(vm, (size_t)vm->operands.count + vm->types.count + 1) ||
        !verify_position(vm, ir->journal.cursor))
        return NULL;
    parts.result_types = VEC_SPAN(&vm->types);
    parts.location = edit_inherited_location(&vm->job, ir);
    const ir_node *op =
        job_ok(&vm->job) ? edit_create_op(&vm->job, ir, ir->journal.cursor, &parts) : NULL;
    if (!op || !fill_regions(vm, frame, lists.regions, parts.regions))
        return NULL;
    set_node(register_at(frame, pc[1]), op);
    return lists.end;
}
