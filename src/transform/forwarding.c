#include "transform/forwarding.h"

const forwarding *forwarding_of(const op_definition *definition, const op_part *part) {
    for (uint32_t i = 0; i < definition->forwarding_count; i++)
        if (definition->forwardings[i].part == part->name)
            return &definition->forwardings[i];
    return NULL;
}

/* The indices of the successors that a group of operands goes to. */
static part_range successors_of(const pdlvm_ir *ir, const ir_node *op,
                                const op_definition *definition, const forwarding *said) {
    id_span group = op_group(ir, op, definition, definition_find_part(definition, said->successor));
    return (part_range){group.count ? (uint32_t)(group.items - ir_successors(ir, op).items) : 0,
                        .count = group.count};
}

/* How many operands go to each of several successors. No items if that does not add up. */
static id_span sizes_of(const pdlvm_ir *ir, const ir_node *op, const forwarding *said,
                        uint32_t operand_count, uint32_t successor_count) {
    id_span sizes = attr_i32_array_values(ir->context, op_attribute(ir->context, op, said->sizes));
    uint64_t total = 0;
    for (uint32_t i = 0; i < sizes.count; i++)
        total += sizes.items[i];
    return sizes.count == successor_count && total == operand_count ? sizes : (id_span){0};
}

/* Fills in the destinations of a group of `count` operands. */
static void route_group(const pdlvm_ir *ir, const ir_node *op, const op_definition *definition,
                        const forwarding *said, uint32_t *destinations, uint32_t count) {
    part_range successors =
        said->successor ? successors_of(ir, op, definition, said) : (part_range){.count = 1};
    id_span sizes = said->sizes ? sizes_of(ir, op, said, count, successors.count)
                                : (id_span){&count, successors.count == 1};
    for (uint32_t i = 0; i < sizes.count; i++)
        for (uint32_t k = 0; k < sizes.items[i]; k++)
            *destinations++ = said->successor ? TO_SUCCESSOR + successors.first + i : TO_OP;
}

bool list_destinations(job *job, const pdlvm_ir *ir, const ir_node *op, id_vec *destinations) {
    destinations->count = 0;
    if (!VEC_RESERVE(job, destinations, op->operand_count + 1))
        return false;
    destinations->count = op->operand_count;
    memset(destinations->items, NOT_FORWARDED, op->operand_count * sizeof(uint32_t));
    const op_definition *definition = definition_of(ir->context, op->name);
    for (uint32_t i = 0; definition && i < definition->forwarding_count; i++) {
        const forwarding *said = &definition->forwardings[i];
        const op_part *part = definition_find_part(definition, said->part);
        id_span group =
            part->role == ROLE_OPERAND ? op_group(ir, op, definition, part) : (id_span){0};
        if (group.count)
            route_group(ir, op, definition, said,
                        destinations->items + (group.items - ir_operands(ir, op).items),
                        group.count);
    }
    return true;
}

bool forwards_to_successor(const pdlvm_ir *ir, const ir_node *op, uint32_t index) {
    const op_definition *definition = definition_of(ir->context, op->name);
    for (uint32_t i = 0; definition && i < definition->forwarding_count; i++) {
        const forwarding *said = &definition->forwardings[i];
        part_range successors =
            said->successor ? successors_of(ir, op, definition, said) : (part_range){0};
        if (index - successors.first < successors.count)
            return true;
    }
    return false;
}

bool set_property(job *job, term_id name, term_id value, term_id *properties) {
    id_vec entries = {0};
    if (value && id_vec_append(job, &entries, term_children(term_get(job->context, *properties)))) {
        for (uint32_t i = 0; i + 1 < entries.count; i += 2)
            entries.items[i + 1] = entries.items[i] == name ? value : entries.items[i + 1];
        *properties = attr_dictionary(job, (attr_entry *)entries.items, entries.count / 2);
    }
    VEC_FREE(job, &entries);
    return job_ok(job);
}

bool repeat_items(job *job, term_id name, id_span counts, term_id *properties) {
    id_span items =
        attr_array_elements(job->context, attr_dictionary_get(job->context, *properties, name));
    if (!items.count || items.count != counts.count)
        return true;
    id_vec repeated = {0};
    for (uint32_t i = 0; i < items.count; i++)
        for (uint32_t k = 0; k < counts.items[i]; k++)
            (void)VEC_PUSH(job, &repeated, items.items[i]);
    bool ok =
        job_ok(job) && set_property(job, name, attr_array(job, VEC_SPAN(&repeated)), properties);
    VEC_FREE(job, &repeated);
    return ok;
}

/* The sizes in the array `name` cut `counts` into runs. Each becomes the sum of its run. */
static bool resize_runs(job *job, term_id name, id_span counts, term_id *properties) {
    id_span sizes =
        attr_i32_array_values(job->context, attr_dictionary_get(job->context, *properties, name));
    id_vec sums = {0};
    for (uint32_t i = 0, next = 0; i < sizes.count && VEC_PUSH(job, &sums, 0); i++)
        for (uint32_t k = 0; k < sizes.items[i] && next < counts.count; k++)
            sums.items[i] += counts.items[next++];
    bool ok =
        job_ok(job) &&
        (!sums.count || set_property(job, name, attr_i32_array(job, VEC_SPAN(&sums)), properties));
    VEC_FREE(job, &sums);
    return ok;
}

bool resize_groups(job *job, const pdlvm_ir *ir, const ir_node *op, part_role role, id_span counts,
                   term_id *properties) {
    const op_definition *definition = definition_of(ir->context, op->name);
    id_span all = role == ROLE_OPERAND ? ir_operands(ir, op) : ir_results(ir, op);
    for (uint32_t i = 0; i < definition->forwarding_count; i++) {
        const forwarding *said = &definition->forwardings[i];
        const op_part *part = definition_find_part(definition, said->part);
        id_span group = part->role == role ? op_group(ir, op, definition, part) : (id_span){0};
        if (!group.count)
            continue;
        id_span own = {counts.items + (group.items - all.items), group.count};
        if (!resize_runs(job, said->sizes, own, properties) ||
            !repeat_items(job, said->lists[0], own, properties))
            return false;
    }
    return resize_runs(job, definition_segments_name(ir->context, definition, role), counts,
                       properties);
}
