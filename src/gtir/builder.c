#include "gtir/builder.h"

#include "ir/attribute.h"
#include "ir/location.h"
#include "ir/type.h"

static ir_node *add_op(gtir_builder *self, gtir_op op, ir_op_parts parts, ir_node *block,
                       ir_id before) {
    parts.name = self->terms.ops[op];
    ir_node *made = job_ok(self->job) ? ir_op_build(self->job, self->ir, &parts) : NULL;
    if (made)
        ir_link(self->ir, made, block, before);
    return made;
}

static ir_id add_value(gtir_builder *self, gtir_op op, id_span operands, term_id properties,
                       term_id type, uint32_t at) {
    ir_op_parts parts = {.properties = properties,
                         .location = ir_location_at(at),
                         .operands = operands,
                         .result_types = {&type, 1}};
    const ir_node *made = add_op(self, op, parts, self->block, 0);
    return made ? made->id : 0;
}

static term_id property(gtir_builder *self, term_id name, term_id value) {
    return value ? attr_dictionary(self->job, &(attr_entry){name, value}, 1) : 0;
}

/* A block in a region of its own. */
static ir_node *new_body(gtir_builder *self) {
    ir_node *region = ir_region_build(self->job, self->ir);
    ir_node *block = region ? ir_block_build(self->job, self->ir) : NULL;
    if (block)
        ir_link(self->ir, block, region, 0);
    return block;
}

bool builder_open(gtir_builder *self, job *job, pdlvm_ir *ir) {
    *self = (gtir_builder){.job = job, .ir = ir};
    self->block = self->program_block =
        gtir_terms_intern(job, &self->terms) ? new_body(self) : NULL;
    return self->block != NULL;
}

static bool add_yield(gtir_builder *self, ir_id result, uint32_t at) {
    return add_op(self, GTIR_YIELD,
                  (ir_op_parts){.location = ir_location_at(at), .operands = {&result, 1}},
                  self->block, 0);
}

bool builder_finish(gtir_builder *self, term_id declarations, ir_id result, uint32_t at) {
    ir_node *body = add_yield(self, result, at) ? new_body(self) : NULL;
    ir_op_parts program = {.properties = property(self, self->terms.declarations, declarations),
                           .location = ir_location_at(at),
                           .regions = {&self->program_block->parent, 1}};
    if (!body || !add_op(self, GTIR_PROGRAM, program, body, 0))
        return false;
    ir_op_parts module = {self->job->context->names.module, .location = ir_location_at(0),
                          .regions = {&body->parent, 1}};
    const ir_node *root = ir_op_build(self->job, self->ir, &module);
    self->ir->root = root ? root->id : 0;
    return root != NULL;
}

void builder_free(gtir_builder *self) {
    map_free(self->job, &self->declared);
    map_free(self->job, &self->symbols);
    map_free(self->job, &self->arguments);
    VEC_FREE(self->job, &self->hidden);
    VEC_FREE(self->job, &self->scratch);
}

static term_id type_of_symbol(gtir_builder *self, term_id name) {
    const gtir_terms *terms = &self->terms;
    const gtir_function *known = gtir_function_named(name_text(self->job->context, name));
    if (map_get(&self->declared, name))
        return map_get(&self->declared, name);
    if (known && known->gives_scalar)
        return type_function(
            self->job, (id_span){(term_id[]){terms->opaque, terms->opaque}, (uint32_t)known->arity},
            WORDS(terms->scalar));
    return known && known->op != GTIR_CALL ? terms->function : terms->opaque;
}

/* All uses of a symbol share one op, at the start of the program, so rules see that they are one.
 */
static ir_id build_symbol(gtir_builder *self, term_id name, uint32_t at) {
    uint32_t *symbol = name ? map_cell(self->job, &self->symbols, name) : NULL;
    if (symbol && !*symbol) {
        term_id type = type_of_symbol(self, name);
        ir_op_parts parts = {.properties =
                                 property(self, self->terms.name, attr_string(self->job, name)),
                             .location = ir_location_at(at),
                             .result_types = {&type, 1}};
        const ir_node *made =
            add_op(self, GTIR_SYMBOL, parts, self->program_block, self->program_block->first_child);
        *symbol = made ? made->id : 0;
    }
    return symbol ? *symbol : 0;
}

ir_id build_name(gtir_builder *self, term_id name, uint32_t at) {
    ir_id argument = name ? map_get(&self->arguments, name) : 0;
    return argument ? argument : build_symbol(self, name, at);
}

bool means_function(const gtir_builder *self, term_id name) {
    return name && !map_get(&self->arguments, name) && !map_get(&self->declared, name);
}

/* The i64 attribute that digits spell; 0 for any other text, or too great a number. */
static term_id number_from(gtir_builder *self, const char *spelling, size_t size) {
    int64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        if (spelling[i] < '0' || spelling[i] > '9' ||
            value > (INT64_MAX - (spelling[i] - '0')) / 10)
            return 0;
        value = value * 10 + (spelling[i] - '0');
    }
    term_id i64 = type_integer(self->job, 64, PDLVM_SIGNLESS);
    return i64 ? attr_integer(self->job, i64, value) : 0;
}

ir_id build_literal(gtir_builder *self, const char *spelling, size_t size, uint32_t at) {
    term_id text = name_intern(self->job, spelling, size);
    attr_entry entries[] = {{self->terms.text, text ? attr_string(self->job, text) : 0},
                            {self->terms.value, number_from(self, spelling, size)}};
    term_id properties =
        job_ok(self->job) ? attr_dictionary(self->job, entries, entries[1].value ? 2 : 1) : 0;
    return add_value(self, GTIR_LITERAL, (id_span){0}, properties, self->terms.scalar, at);
}

ir_id build_call(gtir_builder *self, id_span operands, uint32_t at) {
    return add_value(self, GTIR_CALL, operands, 0, self->terms.any, at);
}

/* The type says only how long the tuple is, so that it stays small however tuples nest. */
static term_id tuple_of_unknowns(gtir_builder *self, uint32_t count) {
    for (self->scratch.count = 0; self->scratch.count < count;)
        if (!VEC_PUSH(self->job, &self->scratch, self->terms.any))
            return 0;
    return type_tuple(self->job, VEC_SPAN(&self->scratch));
}

/* The index is a literal that was just built, and is taken back. Gives 0 if it is not a number. */
static term_id take_index(gtir_builder *self, ir_id literal) {
    ir_node *op = ir_get(self->ir, literal);
    term_id index = op->name == self->terms.ops[GTIR_LITERAL]
                        ? attr_dictionary_get(self->job->context, op->properties, self->terms.value)
                        : 0;
    if (index) {
        ir_unlink(self->ir, op);
        ir_op_release(self->ir, op);
    }
    return index;
}

ir_id build_known_call(gtir_builder *self, const gtir_function *function, uint32_t *operands,
                       uint32_t count, uint32_t at) {
    term_id name = name_of(self->job, function->name);
    id_span arguments = {operands + 1, count - 1};
    bool has_op = name && function->op != GTIR_CALL && !map_get(&self->declared, name) &&
                  (function->arity == ANY_ARITY || (uint32_t)function->arity == arguments.count);
    term_id index = has_op && function->op == GTIR_GET ? take_index(self, operands[1]) : 0;
    if (index)
        return add_value(self, GTIR_GET, (id_span){operands + 2, 1},
                         property(self, self->terms.index, index), self->terms.any, at);
    if (!has_op || function->op == GTIR_GET) {
        operands[0] = build_symbol(self, name, at);
        return build_call(self, (id_span){operands, count}, at);
    }
    term_id type = function->op == GTIR_MAKE ? tuple_of_unknowns(self, arguments.count)
                   : function->arity == 1    ? self->terms.function
                                             : self->terms.any;
    return add_value(self, function->op, arguments, 0, type, at);
}

ir_id open_lambda(gtir_builder *self) {
    ir_id outer = self->block->id;
    ir_node *body = new_body(self);
    self->block = body ? body : self->block;
    return body ? outer : 0;
}

bool add_parameter(gtir_builder *self, term_id name, uint32_t at) {
    uint32_t *meaning = name ? map_cell(self->job, &self->arguments, name) : NULL;
    if (meaning && ir_get(self->ir, *meaning)->parent == self->block->id)
        return JOB_FAIL(self->job, PDLVM_ERR_SYNTAX, source_place(&self->ir->source, at),
                        "two parameters are named '%s'", name_text(self->job->context, name));
    const ir_node *argument = meaning ? ir_argument_build(self->job, self->ir, self->block,
                                                          self->terms.any, ir_location_at(at))
                                      : NULL;
    if (!argument || !id_vec_append(self->job, &self->hidden, WORDS(name, *meaning)))
        return false;
    *meaning = argument->id;
    return true;
}

ir_id close_lambda(gtir_builder *self, ir_id outer_block, ir_id result, uint32_t at) {
    const ir_node *body = self->block;
    uint32_t end = self->hidden.count;
    self->hidden.count -= 2 * body->argument_count;
    self->scratch.count = 0;
    for (uint32_t i = self->hidden.count; i < end; i += 2)
        if (!map_put(self->job, &self->arguments, self->hidden.items[i],
                     self->hidden.items[i + 1]) ||
            !VEC_PUSH(self->job, &self->scratch, attr_string(self->job, self->hidden.items[i])))
            return 0;
    if (!add_yield(self, result, at))
        return 0;
    self->block = ir_get(self->ir, outer_block);
    ir_op_parts parts = {.properties = property(self, self->terms.names,
                                                attr_array(self->job, VEC_SPAN(&self->scratch))),
                         .location = ir_location_at(at),
                         .result_types = {&self->terms.function, 1},
                         .regions = {&body->parent, 1}};
    const ir_node *lambda = add_op(self, GTIR_LAMBDA, parts, self->block, 0);
    return lambda ? lambda->id : 0;
}
