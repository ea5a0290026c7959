/* The declarations of ops, and of additions to them. */
#include "dialects/dialect_reader.h"

static bool read_op_name(dialect_reader *reader, bool is_default) {
    const pdlvm_context *context = reader->job->context;
    scanner *in = reader->in;
    const char *at = in->at;
    term_id name = meet_dialect(reader->job, read_usable_name(in, "the name of an op"));
    if (!name)
        return false;
    const char *spelled = name_text(context, name);
    if (!memchr(spelled, '.', strlen(spelled) - 1))
        return SCAN_FAIL(in, at, "an op's name starts with its dialect, as in 'my.%s'", spelled);
    if (!is_default && definition_is_fixed(context, name))
        return SCAN_FAIL(
            in, at, "the definition of '%s' cannot be replaced, since pdlvm relies on it", spelled);
    return id_vec_append(reader->job, &reader->ids, WORDS(name, scan_offset(in, at)));
}

/* Leaves each name in the reader's `ids`, with its offset after it. */
static bool read_op_names(dialect_reader *reader, bool is_default) {
    do {
        if (!read_op_name(reader, is_default))
            return false;
    } while (scan_take(reader->in, ','));
    return true;
}

static bool is_bare_word(const char *name) {
    if (!char_is(*name, CHAR_WORD_START))
        return false;
    while (char_is(*name, CHAR_WORD))
        name++;
    return !*name;
}

/* Ops that are declared together share their parts and their format. */
static bool add_definition(dialect_reader *reader, const op_definition *shared, uint32_t listed,
                           const op_body *body) {
    job *job = reader->job;
    term_id name = reader->ids.items[listed];
    const char *spelled = name_text(job->context, name);
    op_definition *named = pool_copy(job, reader->storage, shared, sizeof *shared);
    if (!named || !VEC_PUSH(job, &reader->definitions, named) ||
        !map_put(job, &reader->definition_by_name, name, reader->definitions.count))
        return false;
    named->name = name;
    /* The text that stands for a TableGen file is in no file. */
    if (reader->origin == ORIGIN_USER && !has_extension(reader->in->source->name, ".td")) {
        pdlvm_place place = source_place(reader->in->source, reader->ids.items[listed + 1]);
        named->written.file = name_of(job, place.file);
        named->written.line = place.line;
        named->written.column = place.column;
    }
    /* Version 1 has no `constant` statement, and goes by the name. */
    if (reader->version == 1 && !body->constant_at)
        named->constant_attribute = is_named_as_constant(spelled) ? job->context->names.value : 0;
    return !body->format_at || is_bare_word(spelled) ||
           SCAN_FAIL(reader->in, body->format_at,
                     "'%s' cannot have a format, for only generic syntax can spell its name",
                     spelled);
}

bool read_ops(dialect_reader *reader, bool is_default) {
    declared_part parts[PART_LIMIT];
    const invariant *invariants[INVARIANT_LIMIT];
    op_body body = {.parts = parts, .invariants = invariants};
    op_definition shared;
    if (!read_op_names(reader, is_default) || !read_body(reader, &body) ||
        !define_op(reader, reader->ids.items[0], &body, &shared))
        return false;
    shared.is_default = is_default;
    for (uint32_t i = 0; i < reader->ids.count; i += 2)
        if (!add_definition(reader, &shared, i, &body))
            return false;
    return true;
}

static const op_definition *find_extended(dialect_reader *reader, term_id name, const char *at) {
    const pdlvm_context *context = reader->job->context;
    uint32_t position = map_get(&reader->definition_by_name, name);
    if (position)
        return reader->definitions.items[position - 1];
    const op_definition *found = definition_of(context, name);
    reader->extends_others = true;
    if (found && !(found->traits & TRAIT_HOST_DEFINED))
        return found;
    (void)SCAN_FAIL(reader->in, at, "no dialect file has declared '%s', so it cannot be extended",
                    name_text(context, name));
    return NULL;
}

/* The statements are read anew for each op, unless it was declared with the one before it. */
bool read_extension(dialect_reader *reader) {
    scanner *in = reader->in;
    declared_part parts[PART_LIMIT];
    const invariant *invariants[INVARIANT_LIMIT];
    op_body body = {0};
    op_definition shared;
    if (!read_op_names(reader, false))
        return false;
    const char *statements = in->at;
    for (uint32_t i = 0; i < reader->ids.count; i += 2) {
        term_id name = reader->ids.items[i];
        const char *at = in->source->text + reader->ids.items[i + 1];
        const op_definition *extended = find_extended(reader, name, at);
        if (!extended)
            return false;
        if (!body.extended || body.extended->parts != extended->parts ||
            body.extended->meaning != extended->meaning ||
            body.extended->constant_attribute != extended->constant_attribute) {
            body = (op_body){.parts = parts, .invariants = invariants};
            restate_definition(reader->job->context, extended, at, &body);
            in->at = statements;
            if (!read_body(reader, &body) || !define_op(reader, name, &body, &shared))
                return false;
        }
        if (!add_definition(reader, &shared, i, &body))
            return false;
    }
    return true;
}
