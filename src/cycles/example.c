#include "cycles/example.h"

#include "ir/build.h"
#include "ir/implied_body.h"
#include "ir/inference.h"
#include "ir/walk.h"

/* The node of an op whose operands are being built. */
#define UNDER_WAY UINT32_MAX

typedef struct {
    sketch *sketch;
    job *job;
    pdlvm_ir *ir;
    ir_node *body, *entry, *exit; /* the function's region and blocks; the last may be the first */
} example_builder;

static bool is_sound(const example_builder *self) {
    return !self->sketch->is_void && job_ok(self->job);
}

/* A type that is yet to be chosen has a stand-in. */
static term_id type_for(sketch *from, cell_id value) {
    term_id type = sketch_at(from, sketch_at(from, value)->type)->term;
    return type ? type : type_none(from->job);
}

static bool gather_attributes(sketch *from, const cell *op, ir_op_parts *parts) {
    cell_list attributes = sketch_list(from, op->attributes);
    attr_entry entries[MOST_LIST_ITEMS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < attributes.count; i++) {
        entries[count] =
            (attr_entry){attributes.names[i], sketch_at(from, attributes.items[i])->term};
        count += entries[count].value != 0;
    }
    return op_divide_attributes(from->job, op->term, entries, count, &parts->properties,
                                &parts->attributes);
}

static ir_node *add_block(example_builder *self, ir_node *region) {
    ir_node *block = region ? ir_block_build(self->job, self->ir) : NULL;
    if (block)
        ir_link(self->ir, block, region, 0);
    return block;
}

static ir_id add_argument(example_builder *self, ir_node *block, cell_id value) {
    term_id type = type_for(self->sketch, value);
    const ir_node *argument = type ? ir_argument_build(self->job, self->ir, block, type, 0) : NULL;
    return sketch_at(self->sketch, value)->node = argument ? argument->id : 0;
}

static void build_op(example_builder *self, cell_id id, ir_node *block);

/* What is done with a result of a run is done with the result that it replaces. */
static ir_id build_value(example_builder *self, cell_id id) {
    sketch *from = self->sketch;
    const cell *value = sketch_at(from, id), *owner = sketch_at(from, value->owner);
    if (value->owner && owner->is_fixed) {
        cell_list results = sketch_list(from, sketch_at(from, owner->origin)->results);
        from->is_void |= !owner->origin || value->number >= results.count ||
                         results.items[value->number] == sketch_find(from, id);
        return from->is_void ? 0 : build_value(self, results.items[value->number]);
    }
    if (!value->node && (!value->owner || owner->is_absent))
        return add_argument(self, self->entry, id);
    if (!value->node && owner->kind == PDLVM_KIND_OP)
        build_op(self, value->owner, NULL);
    from->is_void |= !value->node;
    return value->node;
}

static ir_id build_region(example_builder *self, cell_id id) {
    const cell *from = sketch_at(self->sketch, id);
    ir_node *region = ir_region_build(self->job, self->ir);
    if (region && from->is_absent)
        return region->id;
    ir_node *block = add_block(self, region);
    cell_list arguments = sketch_list(self->sketch, from->results);
    for (uint32_t i = 0; block && i < arguments.count; i++)
        add_argument(self, block, arguments.items[i]);
    if (block && from->terminator)
        build_op(self, from->terminator, block);
    return block ? region->id : 0;
}

static ir_node *block_of(const pdlvm_ir *ir, ir_id value) {
    return ir_parent(ir, ir_value_owner(ir, ir_get(ir, value)));
}

/* Every branch leads to the block that returns. */
static id_span successors_for(example_builder *self, term_id name, ir_id *blocks) {
    const op_definition *definition = definition_of(self->job->context, name);
    part_range range = definition ? definition->roles[ROLE_SUCCESSOR] : (part_range){0};
    uint32_t count = range.count - range.flexible_count;
    if (count && self->exit == self->entry)
        self->exit = add_block(self, self->body);
    for (uint32_t i = 0; self->exit && i < count; i++)
        blocks[i] = self->exit->id;
    return (id_span){blocks, count};
}

/* Until its types are right, an op has none. */
static void add_implied_bodies(example_builder *self, const ir_node *op) {
    job attempt = *self->job;
    id_map filled = {0};
    ir_fill_implied_bodies(&attempt, self->ir, op, &filled);
    map_free(&attempt, &filled);
    if (attempt.status == PDLVM_ERR_NO_MEMORY)
        job_heed(self->job, attempt.status);
}

/* With no block given, the op goes where its operands are at hand. */
static void build_op(example_builder *self, cell_id id, ir_node *block) {
    sketch *from = self->sketch;
    cell *op = sketch_at(from, id);
    from->is_void |= op->node == UNDER_WAY || (op->owner && !block);
    if (op->node || op->is_absent || !is_sound(self))
        return;
    op->node = UNDER_WAY;
    cell_list operands = sketch_list(from, op->operands), regions = sketch_list(from, op->regions);
    for (uint32_t i = 0; i < operands.count && is_sound(self); i++) {
        operands.items[i] = build_value(self, operands.items[i]);
        if (!block && block_of(self->ir, operands.items[i]) != self->entry)
            block = block_of(self->ir, operands.items[i]);
    }
    for (uint32_t i = 0; i < regions.count && is_sound(self); i++)
        regions.items[i] = build_region(self, regions.items[i]);
    cell_list results = sketch_list(from, op->results);
    ir_id types[MOST_LIST_ITEMS], successors[PART_LIMIT];
    for (uint32_t i = 0; i < results.count; i++)
        types[i] = type_for(from, results.items[i]);
    ir_op_parts parts = {op->term, .operands = {operands.items, operands.count},
                         .result_types = {types, results.count},
                         .successors = successors_for(self, op->term, successors),
                         .regions = {regions.items, regions.count}};
    ir_node *built = is_sound(self) && gather_attributes(from, op, &parts)
                         ? ir_op_build(self->job, self->ir, &parts)
                         : NULL;
    if (!built)
        return;
    ir_link(self->ir, built, block ? block : self->entry, 0);
    add_implied_bodies(self, built);
    op->node = built->id;
    for (uint32_t i = 0; i < results.count; i++)
        sketch_at(from, results.items[i])->node = ir_results(self->ir, built).items[i];
}

/* Ops that hold regions go first, so that the ops in those find their block. Terminators go last.
 */
static void build_ops(example_builder *self) {
    sketch *from = self->sketch;
    for (uint32_t round = 0; round < 3; round++)
        for (cell_id id = 1; id < from->cells.count; id++) {
            const cell *op = sketch_own(from, id, PDLVM_KIND_OP);
            if (op && !op->owner &&
                round == (op_has_trait(self->job->context, op->term, TRAIT_TERMINATOR)
                              ? 2
                              : !sketch_at(from, op->regions)->tail))
                build_op(self, id, NULL);
        }
}

static bool is_to_be_returned(const example_builder *self, const cell *value) {
    const ir_node *node = ir_get(self->ir, value->node);
    return value->node && block_of(self->ir, node->id) == self->entry &&
           (value->is_kept || !node->first_use);
}

/* Gives the op that returns, or NULL. */
static const ir_node *build_return(example_builder *self) {
    term_id name = op_name_of(self->job, EXAMPLE_RETURN);
    ir_node *last = ir_get(self->ir, self->exit->last_child);
    if (last->name == name)
        return last;
    ir_id values[MOST_LIST_ITEMS];
    uint32_t count = 0;
    for (cell_id id = 1; id < self->sketch->cells.count && count < MOST_LIST_ITEMS; id++) {
        const cell *value = sketch_own(self->sketch, id, PDLVM_KIND_VALUE);
        if (value && is_to_be_returned(self, value))
            values[count++] = value->node;
    }
    last = name
               ? ir_op_build(self->job, self->ir, &(ir_op_parts){name, .operands = {values, count}})
               : NULL;
    if (last)
        ir_link(self->ir, last, self->exit, 0);
    return last;
}

static term_id type_of_function(example_builder *self, const ir_node *end) {
    id_vec types = {0};
    id_span arguments = ir_arguments(self->ir, self->entry);
    term_id type =
        VEC_RESERVE(self->job, &types, 1) &&
                append_value_types(self->job, self->ir, arguments, &types) &&
                append_value_types(self->job, self->ir, ir_operands(self->ir, end), &types)
            ? type_function(self->job, (id_span){types.items, arguments.count},
                            (id_span){types.items + arguments.count, end->operand_count})
            : 0;
    VEC_FREE(self->job, &types);
    return type;
}

static bool build_function(example_builder *self) {
    job *job = self->job;
    const ir_node *end = is_sound(self) ? build_return(self) : NULL;
    term_id type = end ? type_of_function(self, end) : 0,
            name = type ? name_of(job, EXAMPLE_NAME) : 0;
    if (!name)
        return false;
    attr_entry entries[] = {{job->context->names.sym_name, attr_string(job, name)},
                            {name_of(job, "function_type"), attr_of_type(job, type)}};
    ir_op_parts parts = {op_name_of(job, EXAMPLE_FUNCTION), .regions = {&self->body->id, 1}};
    ir_node *function =
        job_ok(job) && op_divide_attributes(job, parts.name, entries, COUNT_OF(entries),
                                            &parts.properties, &parts.attributes)
            ? ir_op_build(job, self->ir, &parts)
            : NULL;
    if (function)
        ir_link(self->ir, function, ir_get(self->ir, pdlvm_ir_body(self->ir).id), 0);
    return function != NULL;
}

pdlvm_ir *example_build(sketch *self) {
    example_builder builder = {self, self->job, .ir = NULL};
    if (self->is_void || !job_ok(self->job) ||
        !job_heed(self->job, pdlvm_ir_create(self->job->context, &builder.ir)))
        return NULL;
    for (cell_id id = 0; id < self->cells.count; id++)
        self->cells.items[id].node = 0;
    builder.body = ir_region_build(self->job, builder.ir);
    builder.entry = builder.exit = add_block(&builder, builder.body);
    if (builder.entry)
        build_ops(&builder);
    if (builder.entry && build_function(&builder))
        return builder.ir;
    pdlvm_ir_destroy(builder.ir);
    return NULL;
}

static void update_types(sketch *self, pdlvm_ir *ir, cell_id list) {
    cell_list values = sketch_list(self, list);
    for (uint32_t i = 0; i < values.count; i++) {
        const cell *value = sketch_at(self, values.items[i]);
        term_id type = sketch_at(self, value->type)->term;
        if (value->node && type)
            ir_get(ir, value->node)->type = type;
    }
}

bool example_update_op(sketch *self, pdlvm_ir *ir, cell_id op) {
    const cell *from = sketch_at(self, op);
    update_types(self, ir, from->operands);
    update_types(self, ir, from->results);
    cell_list regions = sketch_list(self, from->regions);
    for (uint32_t i = 0; i < regions.count; i++)
        update_types(self, ir, sketch_at(self, regions.items[i])->results);
    ir_op_parts parts;
    if (!gather_attributes(self, from, &parts))
        return false;
    ir_op_set_attributes(ir, ir_get(ir, from->node), parts.properties, parts.attributes);
    return true;
}

const ir_node *example_function(const pdlvm_ir *ir) {
    return ir_first_nested(ir, ir_get(ir, ir->root));
}

const ir_node *example_end(const pdlvm_ir *ir) {
    const ir_node *body = ir_get(ir, id_span_at(ir_regions(ir, example_function(ir)), 0));
    return ir_get(ir, ir_get(ir, body->last_child)->last_child);
}
