#include "transform/structural_conversion.h"

#include "transform/conversion_plan.h"
#include "transform/forwarding.h"
#include "vm/conversion.h"

typedef struct {
    pdlvm_vm *vm;
    job *job;
    pdlvm_ir *ir;
    conversion_plan plan;
    id_vec destinations, counts, operands, types, indices, originals, old, fresh;
} converter;

/* Each argument that is converted gets its new ones before it, so that the others stay. */
static bool list_new_arguments(converter *self, const ir_node *block, uint32_t kept_count) {
    self->old.count = self->types.count = self->indices.count = self->originals.count = 0;
    for (uint32_t i = kept_count; i < block->argument_count && job_ok(self->job); i++) {
        const ir_node *argument = ir_get(self->ir, ir_arguments(self->ir, block).items[i]);
        if (!type_is_converted(self->vm, argument->type))
            continue;
        id_span types = convert_type(self->vm, argument->type);
        for (uint32_t k = 0; k < types.count; k++)
            (void)(VEC_PUSH(self->job, &self->indices, i + self->indices.count) &&
                   VEC_PUSH(self->job, &self->originals, argument->id));
        (void)(id_vec_append(self->job, &self->types, types) &&
               VEC_PUSH(self->job, &self->old, argument->id));
    }
    return job_ok(self->job);
}

static bool convert_arguments(converter *self, ir_node *block, uint32_t kept_count) {
    self->fresh.count = 0;
    if (!list_new_arguments(self, block, kept_count) ||
        !VEC_RESERVE(self->job, &self->fresh, self->types.count + 1) ||
        !edit_insert_arguments(self->job, self->ir, block, VEC_SPAN(&self->indices),
                               VEC_SPAN(&self->types), VEC_SPAN(&self->originals),
                               self->fresh.items))
        return false;
    ir_position start = {block->id, block->first_child};
    for (uint32_t i = 0, next = 0; i < self->old.count; i++) {
        ir_node *old = ir_get(self->ir, self->old.items[i]);
        id_span own = {self->fresh.items + next, convert_type(self->vm, old->type).count};
        next += own.count;
        if (!old->first_use)
            continue;
        ir_node *cast = cast_back(self->vm, start, own, old->type);
        if (!cast || !edit_replace_uses(self->job, self->ir, old, cast))
            return false;
    }
    return edit_erase_arguments(self->job, self->ir, VEC_SPAN(&self->old));
}

static bool is_converted_there(const converter *self, const ir_node *op, uint32_t destination) {
    return destination >= TO_SUCCESSOR
               ? map_get(&self->plan.convertible,
                         ir_successors(self->ir, op).items[destination - TO_SUCCESSOR])
               : destination == TO_OP;
}

static bool convert_operands(converter *self, const ir_node *op, term_id *properties) {
    self->counts.count = self->operands.count = 0;
    bool ok = list_destinations(self->job, self->ir, op, &self->destinations);
    for (uint32_t i = 0; ok && i < op->operand_count; i++) {
        const ir_node *value = ir_get(self->ir, ir_operand(self->ir, op, i));
        id_span values = {&value->id, 1};
        ok = (!is_converted_there(self, op, self->destinations.items[i]) ||
              convert_value(self->vm, value, true, &values)) &&
             id_vec_append(self->job, &self->operands, values) &&
             VEC_PUSH(self->job, &self->counts, values.count);
    }
    return ok && resize_groups(self->job, self->ir, op, ROLE_OPERAND, VEC_SPAN(&self->counts),
                               properties);
}

static bool repeat_for_types(converter *self, term_id list, id_span types, term_id *properties) {
    self->counts.count = 0;
    for (uint32_t i = 0; i < types.count && job_ok(self->job); i++)
        (void)VEC_PUSH(self->job, &self->counts, convert_type(self->vm, types.items[i]).count);
    return job_ok(self->job) && repeat_items(self->job, list, VEC_SPAN(&self->counts), properties);
}

static bool convert_signature(converter *self, const forwarding *said, term_id *properties) {
    const pdlvm_context *context = self->job->context;
    term_id type = attr_type_value(context, attr_dictionary_get(context, *properties, said->part));
    term_id converted = type ? convert_held_type(self->vm, type) : 0;
    if (converted == type || !job_ok(self->job))
        return job_ok(self->job);
    return repeat_for_types(self, said->lists[0], type_function_inputs(context, type),
                            properties) &&
           repeat_for_types(self, said->lists[1], type_function_results(context, type),
                            properties) &&
           set_property(self->job, said->part, attr_of_type(self->job, converted), properties);
}

static bool convert_signatures_and_regions(converter *self, const ir_node *op,
                                           term_id *properties) {
    const op_definition *definition = definition_of(self->job->context, op->name);
    for (uint32_t i = 0; i < definition->forwarding_count && job_ok(self->job); i++) {
        const forwarding *said = &definition->forwardings[i];
        const op_part *part = definition_find_part(definition, said->part);
        id_span regions =
            part->role == ROLE_REGION ? op_group(self->ir, op, definition, part) : (id_span){0};
        if (part->role == ROLE_ATTRIBUTE)
            convert_signature(self, said, properties);
        for (uint32_t k = 0; k < regions.count && job_ok(self->job); k++) {
            ir_id entry = ir_get(self->ir, regions.items[k])->first_child;
            if (entry)
                convert_arguments(self, ir_get(self->ir, entry), said->kept_count);
        }
    }
    return job_ok(self->job);
}

/* Lists the new result types, and how many each result becomes. Gives whether any differs. */
static bool list_result_types(converter *self, const ir_node *op) {
    const op_definition *definition = definition_of(self->job->context, op->name);
    part_range groups = definition->roles[ROLE_RESULT];
    bool differs = false;
    self->counts.count = self->types.count = 0;
    for (uint32_t i = groups.first; i < part_range_end(groups); i++) {
        id_span results = op_group(self->ir, op, definition, &definition->parts[i]);
        bool is_forwarded = forwarding_of(definition, &definition->parts[i]) != NULL;
        for (uint32_t k = 0; k < results.count && job_ok(self->job); k++) {
            const term_id *type = &ir_get(self->ir, results.items[k])->type;
            id_span types = is_forwarded ? convert_type(self->vm, *type) : (id_span){type, 1};
            differs |= types.count != 1 || types.items[0] != *type;
            (void)(id_vec_append(self->job, &self->types, types) &&
                   VEC_PUSH(self->job, &self->counts, types.count));
        }
    }
    return differs && job_ok(self->job);
}

static ir_node *create_converted(converter *self, const ir_node *op, term_id properties) {
    id_span regions = ir_regions(self->ir, op);
    self->fresh.count = 0;
    for (uint32_t i = 0; i < regions.count && VEC_RESERVE(self->job, &self->fresh, 1); i++) {
        const ir_node *region = ir_region_build(self->job, self->ir);
        self->fresh.items[self->fresh.count++] = region ? region->id : 0;
    }
    ir_op_parts parts = {op->name,
                         properties,
                         op->attributes,
                         edit_inherited_location(self->job, self->ir),
                         VEC_SPAN(&self->operands),
                         VEC_SPAN(&self->types),
                         ir_successors(self->ir, op),
                         VEC_SPAN(&self->fresh)};
    ir_node *made = job_ok(self->job)
                        ? edit_create_op(self->job, self->ir, self->ir->journal.cursor, &parts)
                        : NULL;
    for (uint32_t i = 0; made && i < regions.count; i++)
        if (!edit_take_blocks(self->job, self->ir, ir_get(self->ir, self->fresh.items[i]),
                              ir_get(self->ir, regions.items[i])))
            return NULL;
    return made;
}

/* The number of an op's results is fixed, so a new op takes its place. */
static bool rebuild(converter *self, ir_node *op, term_id properties) {
    const ir_node *made =
        resize_groups(self->job, self->ir, op, ROLE_RESULT, VEC_SPAN(&self->counts), &properties)
            ? create_converted(self, op, properties)
            : NULL;
    if (!made)
        return false;
    const ir_id *fresh = ir_results(self->ir, made).items;
    for (uint32_t i = 0; i < op->result_count; fresh += self->counts.items[i++]) {
        ir_node *old = ir_get(self->ir, ir_results(self->ir, op).items[i]);
        id_span own = {fresh, self->counts.items[i]};
        if (!old->first_use)
            continue;
        ir_node *value = own.count == 1 && ir_get(self->ir, *fresh)->type == old->type
                             ? ir_get(self->ir, *fresh)
                             : cast_back(self->vm, self->ir->journal.cursor, own, old->type);
        if (!value || !edit_replace_uses(self->job, self->ir, old, value))
            return false;
    }
    return edit_erase_op(self->job, self->ir, op);
}

static bool convert_op(converter *self, ir_node *op) {
    term_id properties = op->properties;
    if (!convert_operands(self, op, &properties) ||
        !convert_signatures_and_regions(self, op, &properties))
        return false;
    if (list_result_types(self, op))
        return rebuild(self, op, properties);
    return job_ok(self->job) &&
           edit_set_operands(self->job, self->ir, op, VEC_SPAN(&self->operands)) &&
           edit_set_attributes(self->job, self->ir, op, properties, op->attributes);
}

static bool convert_chosen(converter *self, const transform *work, ir_node *node) {
    const ir_node *root = node->name ? node : ir_parent(self->ir, ir_parent(self->ir, node));
    bool is_made = vm_begin_change(self->vm, root) &&
                   (node->name ? convert_op(self, node) : convert_arguments(self, node, 0));
    return transform_finish(work, is_made,
                            (change_cause){PDLVM_CHANGE_CONVERSION, .rule = PDLVM_NO_RULE});
}

bool convert_structure(const transform *work) {
    job *job = &work->vm->job;
    converter self = {work->vm, job, .ir = work->vm->ir};
    bool ok = plan_conversion(work, &self.plan);
    for (uint32_t i = 0; ok && i < self.plan.chosen.count; i++)
        ok = convert_chosen(&self, work, ir_get(self.ir, self.plan.chosen.items[i]));
    conversion_plan_free(job, &self.plan);
    id_vec *lists[] = {&self.destinations, &self.counts,    &self.operands, &self.types,
                       &self.indices,      &self.originals, &self.old,      &self.fresh};
    for (size_t i = 0; i < sizeof lists / sizeof(id_vec *); i++)
        VEC_FREE(job, lists[i]);
    return ok;
}
