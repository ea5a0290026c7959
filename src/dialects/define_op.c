/* Makes a definition of what the body of an op says. */
#include "dialects/dialect_reader.h"

#include "ir/inference.h"
#include "mlir/format.h"

/* Segment sizes are an inherent attribute that a trait declares. */
static bool add_segment_sizes(dialect_reader *reader, op_body *body, uint32_t trait, term_id name,
                              const char *older_name) {
    if (!(body->traits & trait))
        return true;
    declared_part sizes = {
        .part = {.name = name, .role = ROLE_ATTRIBUTE, .alias = name_of(reader->job, older_name)},
        .at = body->traits_at};
    return add_part(reader, body, &sizes, sizes.at);
}

static bool resolve_sources(dialect_reader *reader, op_definition *definition, op_part *part,
                            const declared_part *declared) {
    definition->has_implied_body |= part->body != NULL;
    if (part->type.formula)
        part->type.sources = formula_sources(part->type.formula, definition);
    if (part->type.formula && part->role == ROLE_ATTRIBUTE)
        definition->implied_attributes |= part_bit((uint32_t)(part - definition->parts));
    if (!rule_has_source(&part->type))
        return true;
    const op_part *source = definition_find_part(definition, declared->source);
    if (!source)
        return SCAN_FAIL(reader->in, declared->source_at, "'%s' has nothing named '%s'",
                         name_text(reader->job->context, definition->name),
                         name_text(reader->job->context, declared->source));
    if (source == part || source->role == ROLE_SUCCESSOR)
        return SCAN_FAIL(reader->in, declared->source_at,
                         "the type of '%s' cannot follow from the %s '%s'",
                         name_text(reader->job->context, part->name), role_noun(source->role),
                         name_text(reader->job->context, source->name));
    part->type.source = (uint32_t)(source - definition->parts);
    return true;
}

/* Orders the parts by role, and notes in `origins` where each was declared. */
static void lay_out_parts(const op_body *body, op_definition *definition, op_part *parts,
                          const declared_part **origins) {
    for (part_role role = 0; role < ROLE_COUNT; role++) {
        part_range *range = &definition->roles[role];
        range->first = definition->part_count;
        for (uint32_t i = 0; i < body->part_count; i++) {
            if (body->parts[i].part.role != role)
                continue;
            origins[definition->part_count] = &body->parts[i];
            op_part *part = &parts[definition->part_count++];
            *part = body->parts[i].part;
            part->flexible_before = range->flexible_count;
            range->flexible_count += part->arity != ARITY_ONE;
            range->count++;
        }
    }
}

/* An extension that gives no format keeps the one that there is, which knows parts by index. */
static bool keep_format(dialect_reader *reader, op_definition *definition, const op_body *body) {
    const op_definition *extended = body->extended;
    definition->format = extended->format;
    for (uint32_t i = 0; i < definition->part_count; i++)
        if (i == extended->part_count || definition->parts[i].name != extended->parts[i].name)
            return SCAN_FAIL(reader->in, body->parts[body->part_count - 1].at,
                             "'%s' has gained a part, so it needs its format anew",
                             name_text(reader->job->context, definition->name));
    return true;
}

static bool compile_format(dialect_reader *reader, op_definition *definition, op_part *parts,
                           const op_body *body) {
    for (part_role role = 0; role < (part_role)WHOLE_PARTS; role++)
        parts[definition->part_count + role] =
            (op_part){.name = name_of(reader->job, role == ROLE_OPERAND ? "operands" : "results"),
                      .role = role,
                      .arity = ARITY_VARIADIC};
    if (!body->format_at)
        return keep_format(reader, definition, body) && job_ok(reader->job);
    const char *after_body = reader->in->at;
    reader->in->at = body->format_at;
    definition->format = format_compile(&reader->terms, definition, reader->storage);
    reader->in->at = after_body;
    return definition->format != NULL;
}

static bool check_attribute(dialect_reader *reader, const op_definition *definition,
                            term_id attribute, const char *at) {
    return definition_is_inherent(definition, attribute) ||
           SCAN_FAIL(reader->in, at, "'%s' has no attribute named '%s'",
                     name_text(reader->job->context, definition->name),
                     name_text(reader->job->context, attribute));
}

static bool check_constant(dialect_reader *reader, const op_definition *definition,
                           const char *at) {
    return check_attribute(reader, definition, definition->constant_attribute, at) &&
           ((!definition->roles[ROLE_OPERAND].count && definition->roles[ROLE_RESULT].count == 1) ||
            SCAN_FAIL(reader->in, at, "a constant must have one result and no operands"));
}

static bool check_result_names(dialect_reader *reader, const op_definition *definition,
                               const char *at) {
    term_id attribute = definition->naming_attribute;
    if (attribute && !check_attribute(reader, definition, attribute, at))
        return false;
    uint32_t count = attribute ? 1 : definition->result_names.count;
    part_range results = definition->roles[ROLE_RESULT];
    return (results.count == count && !(attribute && results.flexible_count)) ||
           SCAN_FAIL(reader->in, at, "'%s' must have exactly %u %s%s to be named so",
                     name_text(reader->job->context, definition->name), count,
                     attribute ? "single result" : "result group", PLURAL(count));
}

static bool check_argument_names(dialect_reader *reader, const op_definition *definition,
                                 const char *at) {
    for (uint32_t i = 1; i < definition->argument_names.count; i += 2) {
        const op_part *part = definition_find_part(definition, definition->argument_names.items[i]);
        if (!part || part->role != ROLE_OPERAND)
            return SCAN_FAIL(reader->in, at, "'%s' has no operands named '%s'",
                             name_text(reader->job->context, definition->name),
                             name_text(reader->job->context, definition->argument_names.items[i]));
    }
    return true;
}

static bool keep_invariants(dialect_reader *reader, op_definition *definition,
                            const op_body *body) {
    for (uint32_t i = 0; i < body->invariant_count; i++)
        definition->invariants_read |= body->invariants[i]->reads;
    definition->invariant_count = body->invariant_count;
    definition->invariants = (const invariant *const *)pool_copy(
        reader->job, reader->storage, (const void *)body->invariants,
        body->invariant_count * sizeof(const invariant *));
    return definition->invariants != NULL;
}

bool define_op(dialect_reader *reader, term_id name, op_body *body, op_definition *definition) {
    job *job = reader->job;
    const known_names *names = &job->context->names;
    if (!add_segment_sizes(reader, body, TRAIT_OPERAND_SEGMENTS, names->operand_segment_sizes,
                           "operand_segment_sizes") ||
        !add_segment_sizes(reader, body, TRAIT_RESULT_SEGMENTS, names->result_segment_sizes,
                           "result_segment_sizes"))
        return false;
    const op_definition *extended = body->extended;
    bool has_format = body->format_at || (extended && extended->format);
    op_part *parts = pool_alloc(
        job, reader->storage, (body->part_count + (has_format ? WHOLE_PARTS : 0)) * sizeof *parts);
    *definition = (op_definition){
        .name = name,
        .traits = body->traits,
        .parts = parts,
        .default_dialect = body->default_dialect,
        .result_names = body->result_names,
        .naming_attribute = body->naming_attribute,
        .naming_prefix = body->naming_prefix,
        .naming_factor = body->naming_factor,
        .argument_names = body->argument_names,
        .cache_attribute = body->cache_attribute,
        .cosmetic_attribute = body->cosmetic_attribute,
        .forwardings = body->forwardings,
        .forwarding_count = body->forwarding_count,
        .integer_name = body->integer_name,
        .effect_attribute = body->effect_attribute,
        .constant_attribute = body->constant_attribute,
        .origin = extended && reader->origin != ORIGIN_USER ? extended->origin : reader->origin};
    if (!parts || !keep_invariants(reader, definition, body))
        return false;
    const declared_part *origins[PART_LIMIT];
    lay_out_parts(body, definition, parts, origins);
    for (uint32_t i = 0; i < definition->part_count; i++)
        if (!resolve_sources(reader, definition, &parts[i], origins[i]))
            return false;
    return (!body->effect_attribute ||
            check_attribute(reader, definition, body->effect_attribute, body->traits_at)) &&
           (!body->cosmetic_attribute ||
            check_attribute(reader, definition, body->cosmetic_attribute, body->traits_at)) &&
           keep_meaning(reader, definition, body) &&
           check_forwardings(reader, definition, body->forwardings_at) &&
           (!body->constant_at || check_constant(reader, definition, body->constant_at)) &&
           (!body->names_at || check_result_names(reader, definition, body->names_at)) &&
           (!body->argument_names_at ||
            check_argument_names(reader, definition, body->argument_names_at)) &&
           (!has_format || compile_format(reader, definition, parts, body));
}

void restate_definition(const pdlvm_context *context, const op_definition *definition,
                        const char *at, op_body *body) {
    for (uint32_t i = 0; i < definition->part_count; i++) {
        const op_part *part = &definition->parts[i];
        if (part->name != definition_segments_name(context, definition, ROLE_OPERAND) &&
            part->name != definition_segments_name(context, definition, ROLE_RESULT))
            body->parts[body->part_count++] =
                (declared_part){*part, at, at, definition->parts[part->type.source].name, true};
    }
    for (uint32_t i = 0; i < definition->invariant_count; i++)
        body->invariants[body->invariant_count++] = definition->invariants[i];
    body->meaning = definition->meaning;
    body->meaning_count = definition->meaning_count;
    body->traits = definition->traits & ~(uint32_t)TRAITS_OF_HOST;
    body->traits_at = at;
    body->default_dialect = definition->default_dialect;
    body->result_names = definition->result_names;
    body->naming_attribute = definition->naming_attribute;
    body->naming_prefix = definition->naming_prefix;
    body->naming_factor = definition->naming_factor;
    body->argument_names = definition->argument_names;
    body->cache_attribute = definition->cache_attribute;
    body->cosmetic_attribute = definition->cosmetic_attribute;
    body->forwardings = definition->forwardings;
    body->forwarding_count = definition->forwarding_count;
    body->forwardings_at = at;
    body->integer_name = definition->integer_name;
    body->effect_attribute = definition->effect_attribute;
    body->names_at = body->result_names.count || body->naming_attribute ? at : NULL;
    body->constant_attribute = definition->constant_attribute;
    /* Version 1 gives one by the op's name, even if there is no such attribute. */
    body->constant_at = definition_is_inherent(definition, body->constant_attribute) ? at : NULL;
    body->extended = definition;
}
