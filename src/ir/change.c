/* The public changes to ops and values. */
#include "ir/change.h"

#include "ir/definition.h"
#include "ir/flow.h"
#include "ir/properties.h"

bool change_begin(change *self, pdlvm_ir *ir) {
    *self = (change){.ir = ir, .edits_before = ir->journal.edits.count};
    self->own_job = context_job(ir->context);
    self->job = ir->journal.rewrite ? ir->journal.rewrite : &self->own_job;
    if (ir->journal.rewrite)
        return job_ok(self->job);
    if (!ir->journal.frozen_by) {
        flow_forget(ir); /* no verifier keeps the certificates true for a host's own changes */
        return true;
    }
    self->job = ir->journal.frozen_by;
    return MISUSE(self, "the IR cannot be changed while it is being matched, only by a rewrite");
}

pdlvm_status change_finish(change *self) {
    pdlvm_ir *ir = self->ir;
    if (self->job == &self->own_job && job_ok(self->job) &&
        edits_leave_no_dangling_use(self->job, ir)) {
        ir->is_verified = false;
        edits_commit(ir);
    }
    if (!job_ok(self->job))
        edits_undo(ir, self->edits_before);
    VEC_FREE(self->job, &self->ids);
    VEC_FREE(self->job, &self->entries);
    return self->job->status;
}

static bool require_index(change *self, const ir_node *op, size_t index, uint32_t count,
                          const char *what) {
    return index < count ||
           MISUSE(self, "'%s' has no %s %zu", ir_op_name(self->ir, op), what, index);
}

static bool add_node(change *self, const ir_node *node, const char *what) {
    return node && require_node(self, node, what) && VEC_PUSH(self->job, &self->ids, node->id);
}

bool change_add_values(change *self, const pdlvm_value *values, size_t count) {
    if (!require_pointer(self->job, values, count, "values"))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_node(self, node_of_value(self->ir, values[i]), "a value"))
            return false;
    return true;
}

bool change_resolve_position(change *self, pdlvm_position position, ir_position *resolved) {
    const ir_node *before = node_of_op(self->ir, position.before);
    *resolved = (ir_position){position.before.id ? before->parent
                                                 : node_of_block(self->ir, position.block)->id,
                              before->id};
    return resolved->block || MISUSE(self, "the position is not in any block of this IR");
}

/* Gives 0 on failure. An empty name could be printed, but not read back. */
static term_id attribute_name(change *self, const char *name) {
    if (!name || !*name)
        return MISUSE(self, "an attribute needs a name");
    return name_of(self->job, name);
}

static bool add_entries(change *self, const pdlvm_named_attr *attributes, size_t count) {
    if (!require_pointer(self->job, attributes, count, "attributes"))
        return false;
    id_map seen = {0};
    for (size_t i = 0; i < count && require_attr(self->job, attributes[i].value); i++) {
        term_id name = attribute_name(self, attributes[i].name);
        uint32_t *uses = name ? map_cell(self->job, &seen, name) : NULL;
        if (!uses ||
            ((*uses)++ && !MISUSE(self, "attribute '%s' is given twice", attributes[i].name)) ||
            !VEC_PUSH(self->job, &self->entries, (attr_entry){name, attributes[i].value.id}))
            break;
    }
    map_free(self->job, &seen);
    return job_ok(self->job);
}

/* A host may leave out segment sizes where only one answer is possible. */
static bool add_evident_segments(change *self, term_id op_name, part_role role, size_t count) {
    const pdlvm_context *context = self->ir->context;
    const op_definition *definition = definition_of(context, op_name);
    term_id name = definition ? definition_segments_name(context, definition, role) : 0;
    if (!name)
        return true;
    for (uint32_t i = 0; i < self->entries.count; i++)
        if (self->entries.items[i].name == name)
            return true;
    term_id sizes = definition_evident_segments(self->job, definition, role, (uint32_t)count);
    return sizes ? VEC_PUSH(self->job, &self->entries, (attr_entry){name, sizes})
                 : job_ok(self->job);
}

static bool gather_attributes(change *self, const pdlvm_op_spec *spec, ir_op_parts *parts) {
    if (!add_entries(self, spec->attributes, spec->attribute_count) ||
        !add_evident_segments(self, parts->name, ROLE_OPERAND, spec->operand_count) ||
        !add_evident_segments(self, parts->name, ROLE_RESULT, spec->result_count) ||
        !op_divide_attributes(self->job, parts->name, self->entries.items, self->entries.count,
                              &parts->properties, &parts->attributes))
        return false;
    if (!spec->properties.id)
        return true;
    if (definition_of(self->ir->context, parts->name))
        return MISUSE(self, "'%s' has a definition: pass its properties as attributes", spec->name);
    parts->properties = spec->properties.id;
    return require_attr(self->job, spec->properties) &&
           ir_note_properties(self->job, self->ir, parts->name, parts->properties);
}

static bool require_location(change *self, pdlvm_attr location) {
    return term_get_checked(self->ir->context, location.id)->kind ==
               TERM_ATTR + PDLVM_ATTR_LOCATION ||
           MISUSE(self, "the location is not a location attribute");
}

static id_span next_span(const change *self, uint32_t *used, size_t count) {
    id_span span = {count ? self->ids.items + *used : NULL, (uint32_t)count};
    *used += span.count;
    return span;
}

static bool gather_lists(change *self, const pdlvm_op_spec *spec, ir_op_parts *parts) {
    bool ok = require_pointer(self->job, spec->result_types, spec->result_count, "result_types") &&
              require_pointer(self->job, spec->successors, spec->successor_count, "successors") &&
              require_pointer(self->job, spec, spec->region_count, "regions") &&
              change_add_values(self, spec->operands, spec->operand_count);
    for (size_t i = 0; ok && i < spec->result_count; i++)
        ok = require_type(self->job, spec->result_types[i]) &&
             VEC_PUSH(self->job, &self->ids, spec->result_types[i].id);
    for (size_t i = 0; ok && i < spec->successor_count; i++)
        ok = add_node(self, node_of_block(self->ir, spec->successors[i]), "a successor");
    for (size_t i = 0; ok && i < spec->region_count; i++)
        ok = add_node(self, ir_region_build(self->job, self->ir), "a region");
    if (ok) {
        uint32_t used = 0;
        parts->operands = next_span(self, &used, spec->operand_count);
        parts->result_types = next_span(self, &used, spec->result_count);
        parts->successors = next_span(self, &used, spec->successor_count);
        parts->regions = next_span(self, &used, spec->region_count);
    }
    return ok;
}

static ir_node *create_op(change *self, pdlvm_position position, const pdlvm_op_spec *given) {
    pdlvm_op_spec spec;
    ir_position resolved;
    if (!job_read_options(self->job, given, &spec, sizeof spec) ||
        !((spec.name && *spec.name) || MISUSE(self, "an op needs a name")) ||
        !change_resolve_position(self, position, &resolved))
        return NULL;
    ir_op_parts parts = {.name = op_name_of(self->job, spec.name)};
    parts.location = edit_inherited_location(self->job, self->ir);
    if (!job_ok(self->job) || !gather_attributes(self, &spec, &parts) ||
        (spec.location.id && !require_location(self, spec.location)) ||
        !gather_lists(self, &spec, &parts))
        return NULL;
    ir_node *op = edit_create_op(self->job, self->ir, resolved, &parts);
    if (op && spec.location.id)
        edit_set_location(self->job, self->ir, op, spec.location.id);
    return op;
}

pdlvm_status pdlvm_op_create(pdlvm_ir *ir, pdlvm_position position, const pdlvm_op_spec *spec,
                             pdlvm_op *created) {
    change self;
    const ir_node *op = change_begin(&self, ir) ? create_op(&self, position, spec) : NULL;
    if (created)
        *created = op_handle(outcome(&self, op));
    return change_finish(&self);
}

static bool add_mapping(change *self, const pdlvm_replacement *mapping, size_t count) {
    bool ok = require_pointer(self->job, mapping, count, "mapping");
    for (size_t i = 0; ok && i < count; i++)
        ok = change_add_values(self, &mapping[i].from, 1);
    for (size_t i = 0; ok && i < count; i++)
        ok = change_add_values(self, &mapping[i].to, 1);
    return ok;
}

pdlvm_status pdlvm_op_clone(pdlvm_ir *ir, pdlvm_op op, pdlvm_position position,
                            const pdlvm_replacement *mapping, size_t count, pdlvm_op *created) {
    change self;
    const ir_node *node = node_of_op(ir, op), *copy = NULL;
    ir_position at;
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        change_resolve_position(&self, position, &at) && add_mapping(&self, mapping, count)) {
        uint32_t used = 0;
        id_span from = next_span(&self, &used, count), to = next_span(&self, &used, count);
        copy = edit_clone_op(self.job, ir, node, at, from, to);
    }
    if (created)
        *created = op_handle(outcome(&self, copy));
    return change_finish(&self);
}

pdlvm_status pdlvm_op_erase(pdlvm_ir *ir, pdlvm_op op) {
    change self;
    ir_node *node = node_of_op(ir, op);
    if (change_begin(&self, ir) && require_node(&self, node, "the op"))
        edit_erase_op(self.job, ir, node);
    return change_finish(&self);
}

pdlvm_status pdlvm_op_replace(pdlvm_ir *ir, pdlvm_op op, const pdlvm_value *values, size_t count) {
    change self;
    ir_node *node = node_of_op(ir, op);
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        change_add_values(&self, values, count))
        edit_replace_op(self.job, ir, node, VEC_SPAN(&self.ids));
    return change_finish(&self);
}

pdlvm_status pdlvm_op_move(pdlvm_ir *ir, pdlvm_op op, pdlvm_position position) {
    change self;
    ir_node *node = node_of_op(ir, op);
    ir_position to;
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        change_resolve_position(&self, position, &to))
        edit_move_op(self.job, ir, node, to);
    return change_finish(&self);
}

pdlvm_status pdlvm_op_set_operand(pdlvm_ir *ir, pdlvm_op op, size_t index, pdlvm_value value) {
    change self;
    ir_node *node = node_of_op(ir, op);
    ir_node *operand = node_of_value(ir, value);
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        require_node(&self, operand, "the value") &&
        require_index(&self, node, index, node->operand_count, "operand"))
        edit_set_operand(self.job, ir, node, (uint32_t)index, operand);
    return change_finish(&self);
}

pdlvm_status pdlvm_op_set_operands(pdlvm_ir *ir, pdlvm_op op, const pdlvm_value *values,
                                   size_t count) {
    change self;
    ir_node *node = node_of_op(ir, op);
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        change_add_values(&self, values, count))
        edit_set_operands(self.job, ir, node, VEC_SPAN(&self.ids));
    return change_finish(&self);
}

pdlvm_status pdlvm_op_set_location(pdlvm_ir *ir, pdlvm_op op, pdlvm_attr location) {
    change self;
    ir_node *node = node_of_op(ir, op);
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        require_location(&self, location))
        edit_set_location(self.job, ir, node, location.id);
    return change_finish(&self);
}

pdlvm_status pdlvm_op_fuse_locations(pdlvm_ir *ir, pdlvm_op op, const pdlvm_op *sources,
                                     size_t count) {
    change self;
    ir_node *node = node_of_op(ir, op);
    bool ok = change_begin(&self, ir) && require_node(&self, node, "the op") &&
              require_pointer(self.job, sources, count, "sources");
    for (size_t i = 0; ok && i < count; i++)
        ok = add_node(&self, node_of_op(ir, sources[i]), "a source");
    if (ok)
        edit_fuse_locations(self.job, ir, node, VEC_SPAN(&self.ids));
    return change_finish(&self);
}

pdlvm_status pdlvm_op_set_successor(pdlvm_ir *ir, pdlvm_op op, size_t index, pdlvm_block block) {
    change self;
    ir_node *node = node_of_op(ir, op);
    const ir_node *successor = node_of_block(ir, block);
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        require_node(&self, successor, "the block") &&
        require_index(&self, node, index, ir_successors(ir, node).count, "successor"))
        edit_set_successor(self.job, ir, node, (uint32_t)index, successor->id);
    return change_finish(&self);
}

/* Sets `dictionary` to a copy of itself with the entry changed; to 0 if that is empty. */
static bool change_entry(change *self, term_id *dictionary, attr_entry entry) {
    id_span old = term_children(term_get(self->ir->context, *dictionary));
    self->entries.count = 0;
    for (uint32_t i = 0; i < old.count; i += 2)
        if (old.items[i] != entry.name &&
            !VEC_PUSH(self->job, &self->entries, (attr_entry){old.items[i], old.items[i + 1]}))
            return false;
    if (entry.value && !VEC_PUSH(self->job, &self->entries, entry))
        return false;
    *dictionary = self->entries.count
                      ? attr_dictionary(self->job, self->entries.items, self->entries.count)
                      : 0;
    return job_ok(self->job);
}

static bool is_for_properties(const pdlvm_ir *ir, const ir_node *op, attr_entry entry,
                              bool is_inherent) {
    const pdlvm_context *context = ir->context;
    if (op->properties && attr_kind(context, op->properties) != PDLVM_ATTR_DICTIONARY)
        return false;
    return is_inherent || attr_dictionary_get(context, op->properties, entry.name) ||
           (ir->observed.has_undeclared_properties &&
            !attr_dictionary_get(context, op->attributes, entry.name) &&
            ir_belongs_in_properties(ir, op->name, entry.name, GIVEN_AFTERWARDS));
}

static void set_attribute(change *self, ir_node *op, attr_entry entry) {
    const op_definition *definition = definition_of(self->ir->context, op->name);
    const op_part *inherent = definition ? definition_find_attribute(definition, entry.name) : NULL;
    if (inherent && entry.value == inherent->unset_value)
        entry.value = 0;
    term_id properties = op->properties;
    term_id attributes = op->attributes;
    bool is_property = is_for_properties(self->ir, op, entry, inherent != NULL);
    if ((!is_property || change_entry(self, &properties, entry)) &&
        change_entry(self, &attributes, (attr_entry){entry.name, is_property ? 0 : entry.value}))
        edit_set_attributes(self->job, self->ir, op, properties, attributes);
}

pdlvm_status pdlvm_op_set_attribute(pdlvm_ir *ir, pdlvm_op op, const char *name, pdlvm_attr value) {
    change self;
    ir_node *node = node_of_op(ir, op);
    if (change_begin(&self, ir) && require_node(&self, node, "the op") &&
        (!value.id || require_attr(self.job, value))) {
        term_id key = attribute_name(&self, name);
        if (key)
            set_attribute(&self, node, (attr_entry){key, value.id});
    }
    return change_finish(&self);
}

pdlvm_status pdlvm_value_set_type(pdlvm_ir *ir, pdlvm_value value, pdlvm_type type) {
    change self;
    ir_node *node = node_of_value(ir, value);
    if (change_begin(&self, ir) && require_node(&self, node, "the value") &&
        require_type(self.job, type))
        edit_set_type(self.job, ir, node, type.id);
    return change_finish(&self);
}

pdlvm_status pdlvm_value_replace_uses(pdlvm_ir *ir, pdlvm_value value, pdlvm_value replacement) {
    change self;
    ir_node *from = node_of_value(ir, value);
    ir_node *to = node_of_value(ir, replacement);
    if (change_begin(&self, ir) && require_node(&self, from, "the value") &&
        require_node(&self, to, "the replacement"))
        edit_replace_uses(self.job, ir, from, to);
    return change_finish(&self);
}

pdlvm_status pdlvm_ir_create(pdlvm_context *context, pdlvm_ir **created) {
    job job = context_job(context);
    pdlvm_ir *ir = ir_create_empty(&job);
    ir_node *region = ir ? ir_region_build(&job, ir) : NULL;
    ir_node *block = region ? ir_block_build(&job, ir) : NULL;
    const ir_node *module = NULL;
    if (block) {
        ir_link(ir, block, region, 0);
        module = ir_op_build(
            &job, ir, &(ir_op_parts){.name = context->names.module, .regions = {&region->id, 1}});
    }
    if (module)
        ir->root = module->id;
    else
        pdlvm_ir_destroy(ir);
    *created = module ? ir : NULL;
    return job.status;
}
