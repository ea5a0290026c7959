#include "vm/op_attributes.h"

#include "ir/properties.h"
#include "vm/rewriter.h"

/* A key of `vm->rest_sources` is one of these and a dictionary. */
enum { SOURCE_PROPERTIES, SOURCE_ATTRIBUTES };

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
    if (!vm_spend_steps(vm, pairs.count))
        return false;
    for (uint32_t i = 0; i < pairs.count; i += 2)
        if (!has_entry(vm, taken, pairs.items[i]) &&
            !VEC_PUSH(&vm->job, &vm->entries, (attr_entry){pairs.items[i], pairs.items[i + 1]}))
            return false;
    return true;
}

/* An entry with a null value only reserves its name, and is dropped at the end. */
static void drop_null_entries(pdlvm_vm *vm) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < vm->entries.count; i++)
        if (vm->entries.items[i].value)
            vm->entries.items[kept++] = vm->entries.items[i];
    vm->entries.count = kept;
}

/* Remembers, until the next op is matched, how the op had divided the dictionary's entries. */
static bool note_source(pdlvm_vm *vm, term_id dictionary, const ir_node *op) {
    term_id undeclared = definition_of(vm->job.context, op->name) ? 0 : op->properties;
    vm->scratch_is_used = true;
    return map_put(&vm->job, &vm->rest_sources, map_key(SOURCE_PROPERTIES, dictionary),
                   undeclared + 1) &&
           map_put(&vm->job, &vm->rest_sources, map_key(SOURCE_ATTRIBUTES, dictionary),
                   op->attributes + 1);
}

const uint32_t *other_attributes(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    bc_get_other_attributes_fields in = BC_READ(get_other_attributes, pc);
    const ir_node *op = register_at(frame, in.op)->node;
    vm_register *to = register_at(frame, in.out);
    vm->entries.count = 0;
    for (uint32_t i = 0; i < in.left_out->count; i++)
        if (!VEC_PUSH(&vm->job, &vm->entries, (attr_entry){in.left_out->items[i], 0}))
            return NULL;
    const pdlvm_context *context = vm->job.context;
    if (op->properties && attr_kind(context, op->properties) != PDLVM_ATTR_DICTIONARY &&
        !has_entry(vm, vm->entries.count, context->names.opaque_properties) &&
        !VEC_PUSH(&vm->job, &vm->entries,
                  (attr_entry){context->names.opaque_properties, op->properties}))
        return NULL;
    if (!add_dictionary(vm, op->properties) || !add_dictionary(vm, op->attributes))
        return NULL;
    drop_null_entries(vm);
    to->id = op->id ? attr_dictionary(&vm->job, vm->entries.items, vm->entries.count) : 0;
    if (to->id && vm->ir->observed.has_undeclared_properties)
        note_source(vm, to->id, op);
    return job_ok(&vm->job) ? in.next : NULL;
}

/* Gives the segment sizes that a `...dictionary` has copied from another op. */
static id_span copied_sizes(const pdlvm_vm *vm, vm_register *frame, const bc_creation *in,
                            term_id name) {
    const pdlvm_context *context = vm->job.context;
    for (uint32_t i = 0; i < in->dictionaries->count; i++) {
        term_id sizes =
            attr_dictionary_get(context, register_at(frame, in->dictionaries->items[i])->id, name);
        if (sizes)
            return attr_i32_array_values(context, sizes);
    }
    return (id_span){0};
}

static uint64_t sum_of(id_span sizes) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < sizes.count; i++)
        sum += sizes.items[i];
    return sum;
}

static bool has_range(const bc_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        if (kind_is_range(list->items[i]))
            return true;
    return false;
}

static term_id lengths_of_items(pdlvm_vm *vm, vm_register *frame, const bc_list *list) {
    uint32_t *sizes = vm_scratch(vm, list->count);
    for (uint32_t i = 0; sizes && i < list->count; i++)
        sizes[i] = register_items(frame, list->items[i]).count;
    return sizes ? attr_i32_array(&vm->job, (id_span){sizes, list->count}) : 0;
}

/* If the rule gives an item for each group, the items' lengths are the segment sizes. But if all
 * the items are single values, copied sizes that add up are kept. Otherwise the `count` of values
 * may allow only one answer. Without a definition, only copied sizes say that the op has groups. */
static bool add_segment_sizes(pdlvm_vm *vm, vm_register *frame, const bc_creation *in,
                              term_id op_name, part_role role, uint32_t count) {
    const pdlvm_context *context = vm->job.context;
    const op_definition *definition = definition_of(context, op_name);
    term_id name = definition             ? definition_segments_name(context, definition, role)
                   : role == ROLE_OPERAND ? context->names.operand_segment_sizes
                                          : context->names.result_segment_sizes;
    if (!name || count == RESULT_COUNT_UNKNOWN || has_entry(vm, vm->entries.count, name))
        return true;
    const bc_list *list = role == ROLE_OPERAND ? in->operands : in->types;
    id_span copied = copied_sizes(vm, frame, in, name);
    uint32_t group_count = definition ? definition->roles[role].count : copied.count;
    bool copy_fits = copied.count && copied.count == group_count && sum_of(copied) == count;
    bool gives_groups = list->count == group_count && !(copy_fits && !has_range(list));
    if ((!definition && !copied.count) || (copy_fits && !gives_groups))
        return true;
    if (!definition && !gives_groups)
        return REWRITE_ERROR(vm,
                             "the copied '%s' does not fit the %u %s%s of '%s'; give new sizes, or "
                             "name it in the match to leave it out",
                             name_text(context, name), count, role_noun(role), PLURAL(count),
                             name_text(context, op_name));
    term_id value = gives_groups ? lengths_of_items(vm, frame, list)
                                 : definition_evident_segments(&vm->job, definition, role, count);
    return value ? VEC_PUSH(&vm->job, &vm->entries, (attr_entry){name, value}) : job_ok(&vm->job);
}

static bool is_named_by_rule(const bc_creation *in, term_id name) {
    for (uint32_t i = 0; i < in->attributes->count; i++)
        if (in->attributes->items[i].key == name)
            return true;
    return false;
}

/* This says where an entry that is not inherent goes. An op may have a property and an attribute of
 * one name, and then a rule sees only the property. */
typedef struct {
    term_id property, attribute;
} placement;

static placement place_entry(const pdlvm_vm *vm, vm_register *frame, const bc_creation *in,
                             term_id op_name, attr_entry entry) {
    const pdlvm_context *context = vm->job.context;
    bool is_named = is_named_by_rule(in, entry.name);
    /* Segment sizes that a rule spells out describe the new op, and are no copy. */
    bool may_override = is_named && entry.name != context->names.operand_segment_sizes &&
                        entry.name != context->names.result_segment_sizes;
    for (uint32_t i = 0; i < in->dictionaries->count && !definition_of(context, op_name); i++) {
        term_id dictionary = register_at(frame, in->dictionaries->items[i])->id;
        uint32_t properties = map_get(&vm->rest_sources, map_key(SOURCE_PROPERTIES, dictionary));
        uint32_t attributes = map_get(&vm->rest_sources, map_key(SOURCE_ATTRIBUTES, dictionary));
        if (!dictionary || !properties)
            continue;
        bool is_its_entry = !is_named && (in->dictionaries->count == 1 ||
                                          attr_dictionary_get(context, dictionary, entry.name));
        if ((may_override || is_its_entry) &&
            attr_dictionary_get(context, properties - 1, entry.name))
            return (placement){entry.value,
                               attr_dictionary_get(context, attributes - 1, entry.name)};
        if (is_its_entry)
            return (placement){0, entry.value};
    }
    return ir_belongs_in_properties(vm->ir, op_name, entry.name,
                                    is_named ? GIVEN_BY_NAME : GIVEN_IN_DICTIONARY)
               ? (placement){entry.value, 0}
               : (placement){0, entry.value};
}

/* Turns `vm->entries` into a dictionary and empties it. Gives 0 if it has no entries. */
static term_id take_dictionary(pdlvm_vm *vm) {
    drop_null_entries(vm);
    uint32_t count = vm->entries.count;
    vm->entries.count = 0;
    return count ? attr_dictionary(&vm->job, vm->entries.items, count) : 0;
}

/* Moves the properties that no definition declares out of the attributes. */
static NOINLINE bool restore_properties(pdlvm_vm *vm, vm_register *frame, const bc_creation *in,
                                        ir_op_parts *parts) {
    const pdlvm_context *context = vm->job.context;
    term_id opaque_name =
        definition_of(context, parts->name) ? 0 : context->names.opaque_properties;
    term_id opaque = attr_dictionary_get(context, parts->attributes, opaque_name);
    id_span pairs = term_children(term_get(context, parts->attributes));
    uint32_t count = pairs.count / 2;
    term_id *properties = vm_scratch(vm, count);
    vm->entries.count = 0;
    if (!properties || !VEC_RESERVE(&vm->job, &vm->entries, count))
        return false;
    term_id any_moved = opaque;
    for (size_t i = 0; i < count; i++) {
        attr_entry entry = {pairs.items[2 * i], pairs.items[2 * i + 1]};
        placement place = opaque ? (placement){0, entry.name == opaque_name ? 0 : entry.value}
                                 : place_entry(vm, frame, in, parts->name, entry);
        properties[i] = place.property;
        any_moved |= place.property;
        vm->entries.items[vm->entries.count++] = (attr_entry){entry.name, place.attribute};
    }
    if (!any_moved)
        return true;
    parts->attributes = take_dictionary(vm);
    for (size_t i = 0; i < count; i++)
        vm->entries.items[vm->entries.count++] = (attr_entry){pairs.items[2 * i], properties[i]};
    drop_null_entries(vm);
    if (!add_dictionary(vm, parts->properties))
        return false;
    parts->properties = opaque ? opaque : take_dictionary(vm);
    return job_ok(&vm->job);
}

bool gather_op_attributes(pdlvm_vm *vm, vm_register *frame, const bc_creation *in,
                          const op_definition *definition, uint32_t result_count,
                          ir_op_parts *parts) {
    vm->entries.count = 0;
    for (uint32_t i = 0; i < in->attributes->count; i++)
        if (!VEC_PUSH(&vm->job, &vm->entries,
                      (attr_entry){in->attributes->items[i].key,
                                   register_at(frame, in->attributes->items[i].value)->id}))
            return false;
    bool may_have_segments =
        definition ? definition->traits & (TRAIT_OPERAND_SEGMENTS | TRAIT_RESULT_SEGMENTS)
                   : in->dictionaries->count;
    if (may_have_segments &&
        !(add_segment_sizes(vm, frame, in, parts->name, ROLE_OPERAND, parts->operands.count) &&
          add_segment_sizes(vm, frame, in, parts->name, ROLE_RESULT, result_count)))
        return false;
    for (uint32_t i = 0; i < in->dictionaries->count; i++) {
        term_id dictionary = register_at(frame, in->dictionaries->items[i])->id;
        if (dictionary && attr_kind(vm->job.context, dictionary) != PDLVM_ATTR_DICTIONARY)
            return REWRITE_ERROR(vm, "the further attributes for '%s' are not a dictionary",
                                 name_text(vm->job.context, parts->name));
        if (!add_dictionary(vm, dictionary))
            return false;
    }
    drop_null_entries(vm);
    return op_divide_attributes(&vm->job, parts->name, vm->entries.items, vm->entries.count,
                                &parts->properties, &parts->attributes) &&
           (!vm->ir->observed.has_undeclared_properties || !parts->attributes ||
            restore_properties(vm, frame, in, parts));
}
