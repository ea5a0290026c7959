#include "mlir/op_reader.h"

#include "ir/build.h"
#include "ir/location.h"
#include "ir/properties.h"
#include "ir/type.h"
#include "mlir/directive.h"
#include "mlir/op_endings.h"
#include "mlir/read_ahead.h"

void op_reader_open(op_reader *reader, job *job, pdlvm_ir *ir) {
    *reader = (op_reader){.in = &reader->terms.in,
                          .job = job,
                          .ir = ir,
                          .names = {.in = &reader->terms.in, .ir = ir},
                          .spelling.job = job};
    term_reader_open(&reader->terms, job, &ir->source);
    reader->none_type = type_none(job);
    reader->i32_type = type_integer(job, 32, PDLVM_SIGNLESS);
    endings_open(reader);
}

static void free_state(const job *job, op_state *state) {
    void *blocks[] = {state->result_names.items,
                      state->uses.items,
                      state->types.items,
                      state->operands.items,
                      state->result_types.items,
                      state->successors.items,
                      state->regions.items,
                      state->parts.items,
                      state->nodes.items,
                      state->arguments.items,
                      state};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        job_free(job, blocks[i]);
}

void op_reader_close(op_reader *reader) {
    const job *job = reader->job;
    for (op_state *state = reader->file.inner, *inner; state; state = inner) {
        inner = state->inner;
        free_state(job, state);
    }
    read_ahead_free(reader);
    job_free(job, reader->endings);
    scopes_free(&reader->names);
    word_table_free(job, &reader->op_words);
    VEC_FREE(job, &reader->op_names);
    map_free(job, &reader->attribute_of_fields);
    map_free(job, &reader->implied_bodies);
    VEC_FREE(job, &reader->later_locations);
    VEC_FREE(job, &reader->ids[0]);
    VEC_FREE(job, &reader->ids[1]);
    VEC_FREE(job, &reader->entries);
    text_finish(&reader->spelling);
    term_reader_close(&reader->terms);
}

static NOINLINE bool read_given_location(op_reader *reader, ir_location *location) {
    term_id attribute;
    slice later_alias;
    if (!read_trailing_location(&reader->terms, &attribute, &later_alias))
        return false;
    *location = ir_location_given(reader->job, reader->ir, attribute, *location);
    return job_ok(reader->job) && (attribute || VEC_PUSH(reader->job, &reader->later_locations,
                                                         (later_location){*location, later_alias}));
}

bool read_location(op_reader *reader, const char *start, ir_location *location) {
    scanner *in = reader->in;
    *location = ir_location_at(scan_offset(in, start));
    return LIKELY(*in->at != 'l') || !slice_is(scan_peek_word(in), "loc") ||
           read_given_location(reader, location);
}

static bool add_argument(op_reader *reader, ir_node *block, const argument_state *argument) {
    const ir_node *added =
        ir_argument_build(reader->job, reader->ir, block, argument->type, argument->location);
    return added && scope_define_value(&reader->names, &argument->name, added->id, 1);
}

static NOINLINE bool read_block_arguments(op_reader *reader, ir_node *block) {
    scanner *in = reader->in;
    if (!scan_take(in, '(') || scan_take(in, ')'))
        return true;
    do {
        argument_state argument;
        if (!scope_read_value_name(&reader->names, &argument.name) || !scan_expect(in, ':'))
            return false;
        argument.type = read_type(&reader->terms);
        if (!argument.type || !read_location(reader, argument.name.at, &argument.location) ||
            !add_argument(reader, block, &argument))
            return false;
    } while (scan_take(in, ','));
    return scan_expect(in, ')');
}

static ir_node *read_block_header(op_reader *reader) {
    ir_node *block = ir_get(reader->ir, scope_read_block_label(&reader->names));
    return block->id && read_block_arguments(reader, block) && scan_expect(reader->in, ':') ? block
                                                                                            : NULL;
}

static ir_node *begin_entry_block(op_reader *reader, op_state *owner) {
    scanner *in = reader->in;
    if (*in->at == '^') {
        if (!owner->arguments.count)
            return read_block_header(reader);
        (void)SCAN_FAIL(in, in->at,
                        "the first block takes no label, since its arguments are already named");
        return NULL;
    }
    for (uint32_t i = 0; i < owner->arguments.count; i++)
        if (UNLIKELY(!owner->arguments.items[i].type)) {
            (void)SCAN_FAIL(in, owner->at, "the op's syntax gives no name to argument %u", i);
            return NULL;
        }
    ir_node *block = ir_block_build(reader->job, reader->ir);
    for (uint32_t i = 0; block && i < owner->arguments.count; i++)
        if (!add_argument(reader, block, &owner->arguments.items[i]))
            return NULL;
    return block;
}

static COLD bool report_open_region(scanner *in, const char *opening) {
    scan_report_expected(in, "an op or '}'");
    return JOB_NOTE(in->job, SCAN_PLACE(in, opening), "the region starts here");
}

static bool read_blocks(op_reader *reader, op_state *owner, ir_node *region, const char *opening) {
    scanner *in = reader->in;
    for (ir_node *block = begin_entry_block(reader, owner); block;
         block = read_block_header(reader)) {
        ir_link(reader->ir, block, region, 0);
        while (*in->at != '^' && *in->at != '}') {
            if (UNLIKELY(!*in->at))
                return report_open_region(in, opening);
            if (!read_next_ops(reader, owner, block))
                return false;
        }
        if (*in->at == '}')
            return true;
    }
    return false;
}

ir_id read_region(op_reader *reader, op_state *owner) {
    scanner *in = reader->in;
    const char *opening = in->at;
    if (!scan_expect(in, '{'))
        return 0;
    if (reader->depth == limit_of(reader->job, LIMIT_REGION_DEPTH))
        return JOB_PAST_LIMIT(reader->job, LIMIT_REGION_DEPTH, SCAN_PLACE(in, opening),
                              "regions nest deeper than");
    ir_node *region = ir_region_build(reader->job, reader->ir);
    if (!region)
        return 0;
    reader->depth++;
    scope_mark mark = scope_enter(&reader->names);
    bool has_blocks = *in->at != '}' || owner->declares_entry;
    if ((has_blocks && !read_blocks(reader, owner, region, opening)) ||
        !scope_leave(&reader->names, mark))
        return 0;
    reader->depth--;
    owner->declares_entry = false;
    owner->last_named = owner->arguments.count;
    owner->arguments.count = 0;
    scan_resume(in, in->at + 1);
    return region->id;
}

bool read_uses(op_reader *reader, op_state *state) {
    do {
        if (!VEC_RESERVE(reader->job, &state->uses, 1) ||
            !scope_read_value_use(&reader->names, &state->uses.items[state->uses.count++]))
            return false;
    } while (take_comma_before(reader->in, '%'));
    return true;
}

bool report_missing_use(op_reader *reader) {
    scan_take(reader->in, ',');
    return scope_read_value_use(&reader->names, &(value_name){0});
}

bool read_op_attributes(op_reader *reader, term_id *attributes) {
    if (*reader->in->at != '{')
        return SCAN_EXPECTED(reader->in, "'{'");
    term_id dictionary = read_attribute(&reader->terms);
    *attributes = term_get(reader->ir->context, dictionary)->child_count ? dictionary : 0;
    return dictionary != 0;
}

static bool read_operand_list(op_reader *reader, op_state *state) {
    scanner *in = reader->in;
    if (!scan_expect(in, '(') || (*in->at != ')' && !read_uses(reader, state)))
        return false;
    return scan_take(in, ')') ||
           (*in->at == ',' ? report_missing_use(reader) : scan_expect(in, ')'));
}

static bool read_successors(op_reader *reader, op_state *state) {
    do {
        ir_id block = scope_read_successor(&reader->names);
        if (!block || !VEC_PUSH(reader->job, &state->successors, block))
            return false;
    } while (scan_take(reader->in, ','));
    return scan_expect(reader->in, ']');
}

static bool read_properties(op_reader *reader, op_state *state) {
    state->properties = read_attribute(&reader->terms);
    return state->properties && scan_expect(reader->in, '>');
}

static bool read_regions(op_reader *reader, op_state *state) {
    do {
        ir_id region = read_region(reader, state);
        if (!region || !VEC_PUSH(reader->job, &state->regions, region))
            return false;
    } while (scan_take(reader->in, ','));
    return scan_expect(reader->in, ')');
}

bool read_op_signature(op_reader *reader, id_vec *inputs, id_vec *results) {
    const pdlvm_context *context = reader->ir->context;
    const char *at = reader->in->at;
    if (LIKELY(*at == '('))
        return read_signature(&reader->terms, inputs, results);
    term_id type = read_type(&reader->terms);
    if (type_kind(context, type) != PDLVM_TYPE_FUNCTION)
        return SCAN_FAIL(reader->in, at, "expected the op's types, such as '(i32, i32) -> i32'");
    return id_vec_append(reader->job, inputs, type_function_inputs(context, type)) &&
           id_vec_append(reader->job, results, type_function_results(context, type));
}

static ALWAYS_INLINE bool resolve_operands(op_reader *reader, op_state *state,
                                           const term_id *types) {
    uint32_t count = state->uses.count;
    if (!VEC_RESERVE(reader->job, &state->operands, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        ir_id value = scope_resolve(&reader->names, &state->uses.items[i], types[i]);
        if (UNLIKELY(!value))
            return false;
        state->operands.items[i] = value;
    }
    state->operands.count = count;
    return true;
}

static bool read_types_and_resolve(op_reader *reader, op_state *state) {
    const char *at = reader->in->at;
    if (!read_op_signature(reader, &state->types, &state->result_types))
        return false;
    uint32_t count = state->uses.count;
    if (UNLIKELY(state->types.count != count))
        return SCAN_FAIL(reader->in, at, "the op has %u operand%s, but %u operand type%s", count,
                         PLURAL(count), state->types.count, PLURAL(state->types.count));
    return resolve_operands(reader, state, state->types.items);
}

/* Generic syntax may leave out a region whose body is implied. It is then empty. */
static NOINLINE bool add_regions_left_out(op_reader *reader, op_state *state) {
    part_range regions = state->definition->roles[ROLE_REGION];
    for (uint32_t i = regions.flexible_count; i < regions.count; i++) {
        const ir_node *region = ir_region_build(reader->job, reader->ir);
        if (!region || !VEC_PUSH(reader->job, &state->regions, region->id))
            return false;
    }
    return true;
}

static bool complete_known_op(op_reader *reader, op_state *state) {
    return collect_properties(reader, state) &&
           (LIKELY(!state->definition->has_implied_body) || state->regions.count ||
            add_regions_left_out(reader, state));
}

static NOINLINE bool read_ending(op_reader *reader, op_state *state) {
    scanner *in = reader->in;
    return (!scan_take(in, '[') || read_successors(reader, state)) &&
           (!scan_take(in, '<') || read_properties(reader, state)) &&
           (!scan_take(in, '(') || read_regions(reader, state)) &&
           (*in->at != '{' || read_op_attributes(reader, &state->attributes)) &&
           scan_expect(in, ':') && read_types_and_resolve(reader, state) &&
           (!state->definition || complete_known_op(reader, state));
}

static ALWAYS_INLINE bool take_ending(op_reader *reader, op_state *state,
                                      const known_ending *known) {
    if (!VEC_RESERVE(reader->job, &state->result_types, TYPES_PER_ENDING))
        return false;
    state->properties = known->properties;
    state->attributes = known->attributes;
    for (uint32_t i = 0; i < known->result_count; i++)
        state->result_types.items[i] = known->types[known->operand_count + i];
    state->result_types.count = known->result_count;
    return resolve_operands(reader, state, known->types);
}

static ALWAYS_INLINE bool recall_or_read_ending(op_reader *reader, op_state *state) {
    ending_guess guess = guess_ending(reader, state);
    const known_ending *known = recall_ending(reader, guess);
    if (LIKELY(known && known->operand_count == state->uses.count)) {
        scan_resume(reader->in, guess.rest);
        return take_ending(reader, state, known);
    }
    if (!read_ending(reader, state))
        return false;
    remember_ending(reader, state, guess);
    return true;
}

static bool read_generic_op(op_reader *reader, op_state *state) {
    return read_operand_list(reader, state) && recall_or_read_ending(reader, state) &&
           (state->definition || !state->properties ||
            ir_note_properties(reader->job, reader->ir, state->name, state->properties));
}

static NOINLINE bool read_result_count(scanner *in, value_name *name) {
    const char *at = in->at;
    uint64_t count;
    if (!scan_expect_number(in, UINT32_MAX, &count))
        return false;
    name->number = (uint32_t)count;
    return count || SCAN_FAIL(in, at, "a name must stand for at least one result");
}

static bool read_result_names(op_reader *reader, op_state *state) {
    scanner *in = reader->in;
    do {
        if (!VEC_RESERVE(reader->job, &state->result_names, 1))
            return false;
        value_name *name = &state->result_names.items[state->result_names.count++];
        if (!scope_read_value_name(&reader->names, name))
            return false;
        name->number = 1;
        if (scan_take(in, ':') && !read_result_count(in, name))
            return false;
    } while (scan_take(in, ','));
    return scan_expect(in, '=');
}

static bool name_results(op_reader *reader, const op_state *state, const ir_node *op) {
    const value_name *names = state->result_names.items;
    uint64_t named = 0;
    for (uint32_t i = 0; i < state->result_names.count; i++)
        named += names[i].number;
    if (UNLIKELY(named && named != op->result_count))
        return SCAN_FAIL(reader->in, names->at, "'%s' has %u result%s here, but %llu %s named",
                         ir_op_name(reader->ir, op), op->result_count, PLURAL(op->result_count),
                         (unsigned long long)named, named == 1 ? "is" : "are");
    const ir_id *results = ir_results(reader->ir, op).items;
    for (uint32_t i = 0; i < state->result_names.count; results += names[i++].number)
        if (!scope_define_value(&reader->names, &names[i], *results, names[i].number))
            return false;
    return true;
}

static NOINLINE bool build_op(op_reader *reader, const op_state *state, ir_node *block) {
    ir_op_parts parts = {.name = state->name,
                         .properties = state->properties,
                         .attributes = state->attributes,
                         .operands = VEC_SPAN(&state->operands),
                         .result_types = VEC_SPAN(&state->result_types),
                         .successors = VEC_SPAN(&state->successors),
                         .regions = VEC_SPAN(&state->regions)};
    if (!read_location(reader, state->at, &parts.location))
        return false;
    ir_node *op = ir_op_build(reader->job, reader->ir, &parts);
    if (!op)
        return false;
    ir_link(reader->ir, op, block, 0);
    return (LIKELY(!parts.regions.count) || !state->parts.count ||
            complete_custom_op(reader, state, op)) &&
           name_results(reader, state, op);
}

static op_state *begin_state(op_reader *reader, op_state *owner) {
    if (UNLIKELY(!owner->inner))
        owner->inner = job_alloc_zeroed(reader->job, 1, sizeof *owner->inner);
    op_state *state = owner->inner;
    if (!state)
        return NULL;
    state->properties = state->attributes = 0;
    state->result_names.count = state->uses.count = state->types.count = 0;
    state->operands.count = state->result_types.count = 0;
    state->successors.count = state->regions.count = state->parts.count = 0;
    return state;
}

bool read_op(op_reader *reader, op_state *owner, ir_node *block) {
    scanner *in = reader->in;
    op_state *state = begin_state(reader, owner);
    if (!state || (*in->at == '%' && !read_result_names(reader, state)))
        return false;
    state->at = in->at;
    bool is_generic = *in->at == '"';
    if (!(is_generic ? read_quoted_op_name(reader, state)
                     : read_bare_op_name(reader, state, owner->default_dialect)))
        return false;
    is_generic = is_generic || (*in->at == '(' && has_bare_generic_syntax(state->definition));
    term_id own_default = state->definition ? state->definition->default_dialect : 0;
    state->default_dialect = own_default ? own_default : owner->default_dialect;
    return (is_generic ? read_generic_op(reader, state) : read_custom_op(reader, state)) &&
           build_op(reader, state, block);
}
