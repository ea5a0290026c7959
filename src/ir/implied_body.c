#include "ir/implied_body.h"

#include "base/bytes.h"
#include "ir/edit.h"
#include "ir/inference.h"
#include "ir/location.h"
#include "ir/type.h"

static term_id argument_type(const pdlvm_ir *ir, ir_id operand) {
    term_id type = ir_get(ir, operand)->type;
    shaped_type shaped = type_as_shaped(ir->context, type);
    return shaped.kind && shaped.kind != PDLVM_TYPE_VECTOR ? shaped.element : type;
}

static ir_node *region_of(const body_sink *sink, const op_part *part) {
    return ir_get(sink->ir, id_span_at(op_group(sink->ir, sink->op, sink->definition, part), 0));
}

static ir_location location_of(const body_sink *sink) {
    return ir_get_cold(sink->ir, sink->op->id)->location;
}

static bool add_argument(body_sink *sink, uint32_t index, term_id type) {
    if (sink->mode == BODY_COMPARE)
        return ir_get(sink->ir, ir_arguments(sink->ir, sink->block).items[index])->type == type;
    return sink->mode == BODY_EDIT
               ? edit_add_argument(sink->job, sink->ir, sink->block, type)
               : ir_argument_build(sink->job, sink->ir, sink->block, type, location_of(sink));
}

bool body_open(body_sink *sink, const op_part *part) {
    pdlvm_ir *ir = sink->ir;
    ir_node *region = region_of(sink, part);
    if (sink->mode == BODY_COMPARE) {
        sink->block = ir_get(ir, region->first_child);
        sink->next = sink->block->first_child;
        if (!sink->block->id || sink->block->next ||
            sink->block->argument_count != sink->op->operand_count)
            return false;
    } else if (sink->mode == BODY_EDIT) {
        sink->block = edit_add_block(sink->job, ir, region);
    } else if ((sink->block = ir_block_build(sink->job, ir))) {
        ir_link(ir, sink->block, region, 0);
    }
    for (uint32_t i = 0; sink->block && i < sink->op->operand_count; i++)
        if (!add_argument(sink, i, argument_type(ir, ir_operands(ir, sink->op).items[i])))
            return false;
    return sink->block != NULL;
}

id_span body_arguments_for(const body_sink *sink, const op_part *operands) {
    return definition_group(sink->ir->context, sink->definition, operands,
                            ir_arguments(sink->ir, sink->block), sink->op->properties);
}

term_id body_infer_type(const body_sink *sink, const ir_op_parts *parts) {
    const op_definition *definition = definition_of(sink->ir->context, parts->name);
    job quiet = {.context = sink->job->context, .heap = sink->job->heap};
    id_vec types = {0};
    bool is_inferred = definition && definition_infers_results(definition) &&
                       definition_infer_results(&quiet, definition, sink->ir, parts->operands,
                                                parts->properties, parts->attributes, &types);
    term_id type = is_inferred && types.count == 1 ? types.items[0] : 0;
    VEC_FREE(&quiet, &types);
    if (quiet.status == PDLVM_ERR_NO_MEMORY)
        job_report_no_memory(sink->job);
    return type;
}

static bool is_op_of(const pdlvm_ir *ir, const ir_node *op, const ir_op_parts *parts) {
    id_span operands = ir_operands(ir, op);
    for (uint32_t i = 0; i < parts->operands.count; i++)
        if (id_span_at(operands, i) != parts->operands.items[i])
            return false;
    return op->name == parts->name && op->properties == parts->properties &&
           op->attributes == parts->attributes && operands.count == parts->operands.count &&
           op->result_count == parts->result_types.count &&
           (!op->result_count || op->type == parts->result_types.items[0]) &&
           !(op->state & IR_HAS_REGIONS) && !ir_successors(ir, op).count;
}

ir_id body_add(body_sink *sink, ir_op_parts *parts) {
    pdlvm_ir *ir = sink->ir;
    ir_node *op = ir_get(ir, sink->next);
    if (sink->mode == BODY_COMPARE) {
        sink->next = op->next;
        return is_op_of(ir, op, parts) ? op->id : 0;
    }
    parts->location = location_of(sink);
    if (sink->mode == BODY_EDIT)
        op = edit_create_op(sink->job, ir, (ir_position){sink->block->id, 0}, parts);
    else if ((op = ir_op_build(sink->job, ir, parts)))
        ir_link(ir, op, sink->block, 0);
    return op ? op->id : 0;
}

bool body_close(body_sink *sink, const op_part *region, ir_id value) {
    ir_op_parts parts = {.name = region->terminator, .operands = {&value, 1}};
    return value && parts.name &&
           op_divide_attributes(sink->job, parts.name, NULL, 0, &parts.properties,
                                &parts.attributes) &&
           body_add(sink, &parts) && !sink->next;
}

static bool expand(body_sink *sink, const op_part *region) {
    return body_open(sink, region) &&
           body_close(sink, region, region->body->compute(region->body, sink));
}

static uint64_t hash_types(const pdlvm_ir *ir, uint64_t hash, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        hash = hash_step(hash, ir_get(ir, values.items[i])->type);
    return hash;
}

static bool have_same_types(const pdlvm_ir *ir, id_span values, id_span others) {
    bool is_same = values.count == others.count;
    for (uint32_t i = 0; is_same && i < values.count; i++)
        is_same = ir_get(ir, values.items[i])->type == ir_get(ir, others.items[i])->type;
    return is_same;
}

/* Whether the ops agree in all that a builder can see. */
static bool are_alike(const pdlvm_ir *ir, const ir_node *op, const ir_node *other) {
    return op->name == other->name && op->properties == other->properties &&
           op->attributes == other->attributes &&
           have_same_types(ir, ir_operands(ir, op), ir_operands(ir, other)) &&
           have_same_types(ir, ir_results(ir, op), ir_results(ir, other));
}

/* What stands for `value` in the copy, which has come as far as the op `reached`. */
static ir_id copy_of(const body_sink *sink, const ir_node *reached, ir_id value) {
    const pdlvm_ir *ir = sink->ir;
    for (ir_id op = reached->prev, copy = sink->block->last_child; copy;
         op = ir_get(ir, op)->prev, copy = ir_get(ir, copy)->prev)
        if (op == value)
            return copy;
    return ir_arguments(ir, sink->block).items[ir_value_number(ir_get(ir, value))];
}

static bool copy_body(body_sink *sink, const op_part *region, const ir_node *model) {
    const pdlvm_ir *ir = sink->ir;
    bool ok = body_open(sink, region);
    for (const ir_node *op = ir_get(ir, ir_get(ir, model->first_child)->first_child); ok && op->id;
         op = ir_get(ir, op->next)) {
        ir_id operands[MOST_BODY_OPERANDS];
        for (uint32_t i = 0; i < op->operand_count; i++)
            operands[i] = copy_of(sink, op, ir_operands(ir, op).items[i]);
        ir_op_parts parts = {op->name, op->properties, op->attributes,
                             .operands = {operands, op->operand_count},
                             .result_types = {&op->type, op->result_count}};
        ok = body_add(sink, &parts);
    }
    return ok;
}

/* A model repeats a few kinds of op, and copying a body costs far less than computing it. */
static bool copy_or_expand(body_sink *sink, const op_part *region, id_map *built) {
    const pdlvm_ir *ir = sink->ir;
    const ir_node *op = sink->op;
    uint64_t hash = hash_step(region->name, map_key(op->name, op->properties));
    ir_id *known = map_cell(sink->job, built, hash_types(ir, hash, ir_operands(ir, op)) | 1);
    if (!known)
        return false;
    const ir_node *model = ir_get(ir, *known), *owner = ir_get(ir, model->parent);
    if (model->id && are_alike(ir, op, owner) &&
        id_span_at(op_group(ir, owner, sink->definition, region), 0) == model->id)
        return copy_body(sink, region, model);
    *known = region_of(sink, region)->id;
    return expand(sink, region);
}

bool ir_fill_implied_bodies(job *job, pdlvm_ir *ir, const ir_node *op, id_map *built) {
    body_sink sink = {job, ir, built ? BODY_BUILD : BODY_EDIT, op,
                      .definition = definition_of(ir->context, op->name)};
    part_range regions = sink.definition ? sink.definition->roles[ROLE_REGION] : (part_range){0};
    for (uint32_t i = regions.first; i < part_range_end(regions); i++) {
        const op_part *part = &sink.definition->parts[i];
        if (part->body && region_of(&sink, part)->id && !region_of(&sink, part)->first_child &&
            !(built ? copy_or_expand(&sink, part, built) : expand(&sink, part)))
            return JOB_FAIL(job, PDLVM_ERR_INVALID_IR, NOWHERE,
                            "'%s' has no body for operands of this number and these types",
                            ir_op_name(ir, op));
    }
    return true;
}

bool ir_has_implied_body(job *job, const pdlvm_ir *ir, const ir_node *op, const op_part *region) {
    body_sink sink = {job, (pdlvm_ir *)ir, BODY_COMPARE, op,
                      .definition = definition_of(ir->context, op->name)};
    return region->body && expand(&sink, region);
}
