/* The declarations at the top level of a dialect file. */
#include "dialects/dialect_reader.h"

#include "base/spelling.h"
#include "ir/bits.h"

enum { FORMAT_VERSION = 2 };

enum {
    DECLARES_OPS = DECLARED_SHAPE + 1,
    DECLARES_CONSTRAINT,
    DECLARES_FLAGS,
    DECLARES_TYPE,
    DECLARES_ATTRIBUTE,
    DECLARES_DEFAULT_OPS,
    DECLARES_EXTENSION,
    DECLARES_ALIASES,
    DECLARES_COMPLETE
};

/* In the order of declaration_kind, and then of those. */
static const char *const declaration_words[] = {
    "enum",  "table", "condition", "builder", "shape",  "op",    "constraint",
    "flags", "type",  "attribute", "default", "extend", "alias", "complete"};

int read_choice(dialect_reader *reader, const char *const *words, size_t count, const char *what) {
    scanner *in = reader->in;
    slice word = scan_take_word(in);
    for (size_t i = 0; i < count; i++)
        if (words[i] && slice_is(word, words[i]))
            return (int)i;
    if (!word.size) {
        scan_report_expected(in, what);
        return -1;
    }
    spelling search = {
        .written = name_text(reader->job->context, name_intern(reader->job, word.data, word.size))};
    for (size_t i = 0; i < count; i++)
        if (words[i])
            spelling_consider(&search, words[i]);
    (void)SCAN_FAIL(in, word.data, "expected %s, found the unknown word '%s'%s%s%s", what,
                    search.written, SPELLING_HINT(search));
    return -1;
}

const declaration *find_declaration(const dialect_reader *reader, declaration_kind kind,
                                    term_id name) {
    uint32_t found = name ? map_get(&reader->declaration_by_name, map_key(kind, name)) : 0;
    return found ? &reader->declarations.items[found - 1] : NULL;
}

const declaration *read_reference(dialect_reader *reader, declaration_kind kind) {
    const char *at = reader->in->at;
    term_id name = scan_expect_name(reader->in, "a name");
    const declaration *found = find_declaration(reader, kind, name);
    if (found)
        return found;
    (void)SCAN_FAIL(reader->in, at, "no %s named '%s' is declared above", declaration_words[kind],
                    name_text(reader->job->context, name));
    return NULL;
}

term_id read_attribute_name(dialect_reader *reader) {
    slice name = scan_take_word(reader->in);
    if (!name.size || !memchr(name.data, '.', name.size - 1))
        return SCAN_FAIL(reader->in, name.data,
                         "expected an attribute's name, as in 'arith.overflow'");
    return meet_dialect(reader->job, name_intern(reader->job, name.data, name.size));
}

bool add_pair(dialect_reader *reader, const char *at, term_id key, uint32_t value) {
    if (!job_ok(reader->job))
        return false;
    if (map_get(&reader->pair_keys, key))
        return SCAN_FAIL(reader->in, at, "this is already in the list");
    return map_put(reader->job, &reader->pair_keys, key, true) &&
           id_vec_append(reader->job, &reader->ids, WORDS(key, value));
}

bool keep_pairs(dialect_reader *reader, id_span *pairs) {
    map_free(reader->job, &reader->pair_keys);
    pairs->count = reader->ids.count;
    pairs->items =
        pool_copy(reader->job, reader->storage, reader->ids.items, pairs->count * sizeof(term_id));
    return pairs->items != NULL;
}

/* `word`, or `word = 5`; in an enum without a type, `word = ATTRIBUTE`. */
static bool read_case(dialect_reader *reader, term_id type, uint64_t *number) {
    job *job = reader->job;
    scanner *in = reader->in;
    const char *at = in->at;
    term_id name = scan_expect_name(in, "a word");
    if (!name)
        return false;
    bool has_value = scan_take(in, '=');
    if (!type)
        return add_pair(reader, at, name,
                        has_value ? read_attribute(&reader->terms) : attr_string(job, name));
    if (has_value && !scan_expect_number(in, UINT32_MAX, number))
        return false;
    scalar_type scalar = type_as_scalar(job->context, type);
    if (*number > low_bits(scalar.width) >> (scalar.signedness == PDLVM_SIGNED))
        return SCAN_FAIL(in, at, "the value of '%s' does not fit the enum's type",
                         name_text(job->context, name));
    return add_pair(reader, at, name, attr_integer(job, type, (int64_t)(*number)++));
}

static bool read_enum(dialect_reader *reader, declaration *declared) {
    scanner *in = reader->in;
    term_id type = 0;
    if (scan_take(in, ':')) {
        const char *at = in->at;
        type = read_type(&reader->terms);
        if (type_kind(reader->job->context, type) != PDLVM_TYPE_INTEGER)
            return SCAN_FAIL(in, at, "an enum's type must be an integer type");
        declared->is_flags = scan_take_text(in, "flags");
        if (declared->is_flags && type_as_scalar(reader->job->context, type).width > 64)
            return SCAN_FAIL(in, at, "flags may have at most 64 bits");
        declared->is_unstable = scan_take_text(in, "unstable");
        uint64_t stable_count = 0;
        if (declared->is_unstable && scan_take_text(in, "after") &&
            !scan_expect_number(in, UINT32_MAX, &stable_count))
            return false;
        declared->stable_count = (uint32_t)stable_count;
    }
    if (!scan_expect(in, '{'))
        return false;
    uint64_t number = 0;
    do {
        if (!read_case(reader, type, &number))
            return false;
    } while (scan_take(in, ','));
    return scan_expect(in, '}') && keep_pairs(reader, &declared->pairs);
}

static bool read_table(dialect_reader *reader, id_span *rows) {
    scanner *in = reader->in;
    if (!scan_expect(in, '{'))
        return false;
    do {
        const char *at = in->at;
        term_id from = read_type(&reader->terms);
        if (!from || !scan_expect_text(in, "->") ||
            !add_pair(reader, at, from, read_type(&reader->terms)))
            return false;
    } while (scan_take(in, ','));
    return scan_expect(in, '}') && keep_pairs(reader, rows);
}

static bool read_shape(dialect_reader *reader, op_body *shape) {
    declared_part parts[PART_LIMIT];
    const invariant *invariants[INVARIANT_LIMIT];
    op_body body = {.parts = parts, .invariants = invariants};
    if (!read_body(reader, &body))
        return false;
    *shape = body;
    shape->parts = pool_copy(reader->job, &reader->scratch, parts, body.part_count * sizeof *parts);
    shape->invariants =
        (const invariant **)pool_copy(reader->job, &reader->scratch, (const void *)invariants,
                                      body.invariant_count * sizeof(const invariant *));
    return shape->parts && shape->invariants;
}

static bool read_named_declaration(dialect_reader *reader, declaration_kind kind) {
    scanner *in = reader->in;
    declaration declared = {.at = in->at};
    term_id name = scan_expect_name(in, "a name");
    if (!name)
        return false;
    uint32_t earlier = map_get(&reader->declaration_by_name, map_key(kind, name));
    if (earlier) {
        (void)SCAN_FAIL(in, declared.at, "the %s '%s' is already declared", declaration_words[kind],
                        name_text(reader->job->context, name));
        return JOB_NOTE(reader->job, SCAN_PLACE(in, reader->declarations.items[earlier - 1].at),
                        "it is first declared here");
    }
    bool is_read = kind == DECLARED_ENUM        ? read_enum(reader, &declared)
                   : kind == DECLARED_TABLE     ? read_table(reader, &declared.pairs)
                   : kind == DECLARED_BUILDER   ? read_builder(reader, &declared)
                   : kind == DECLARED_CONDITION ? read_named_condition(reader, &declared)
                                                : read_shape(reader, &declared.shape);
    return is_read && VEC_PUSH(reader->job, &reader->declarations, declared) &&
           map_put(reader->job, &reader->declaration_by_name, map_key(kind, name),
                   reader->declarations.count);
}

static bool read_version(dialect_reader *reader) {
    scanner *in = reader->in;
    if (!scan_take_text(in, "version"))
        return SCAN_EXPECTED(in, "'version 2;' or 'version 1;', which starts a dialect file");
    const char *at = in->at;
    uint64_t version;
    if (!scan_expect_number(in, UINT32_MAX, &version))
        return false;
    if (version < 1 || version > FORMAT_VERSION)
        return SCAN_FAIL(in, at,
                         "this is a dialect file of version %u, and pdlvm " PDLVM_VERSION
                         " reads versions from 1 up to %d",
                         (unsigned)version, FORMAT_VERSION);
    reader->version = (uint32_t)version;
    return scan_expect(in, ';');
}

static bool read_complete_dialect(dialect_reader *reader) {
    const char *at = reader->in->at;
    term_id name = scan_expect_name(reader->in, "the name of a dialect");
    if (name && strchr(name_text(reader->job->context, name), '.'))
        return SCAN_FAIL(reader->in, at, "the name of a dialect has no dot");
    return name && VEC_PUSH(reader->job, &reader->complete_dialects, name) &&
           scan_expect(reader->in, ';');
}

static bool read_declaration(dialect_reader *reader, int kind) {
    switch (kind) {
    case DECLARES_OPS:
        return read_ops(reader, false);
    case DECLARES_DEFAULT_OPS:
        return scan_expect_text(reader->in, "op") && read_ops(reader, true);
    case DECLARES_EXTENSION:
        return scan_expect_text(reader->in, "op") && read_extension(reader);
    case DECLARES_CONSTRAINT:
        return read_constraint(reader);
    case DECLARES_FLAGS:
        return read_flag_set(reader);
    case DECLARES_ALIASES:
        return read_aliased_attributes(reader);
    case DECLARES_COMPLETE:
        return read_complete_dialect(reader);
    case DECLARES_TYPE:
    case DECLARES_ATTRIBUTE:
        return read_term_definition(reader, kind == DECLARES_TYPE);
    default:
        return read_named_declaration(reader, (declaration_kind)kind);
    }
}

static bool read_declarations(dialect_reader *reader) {
    while (!scan_at_end(reader->in)) {
        int kind = read_choice(reader, declaration_words, COUNT_OF(declaration_words),
                               "a declaration such as 'op'");
        reader->ids.count = 0;
        if (kind < 0 || !read_declaration(reader, kind))
            return false;
    }
    return job_ok(reader->job);
}

#define KEPT_LIST(job, list) \
    pool_copy((job), reader->storage, (const void *)(list).items, (list).count * sizeof(void *))

static const dialect_contents *keep_contents(const dialect_reader *reader) {
    job *job = reader->job;
    dialect_contents contents = {.definitions = KEPT_LIST(job, reader->definitions),
                                 .constraints = KEPT_LIST(job, reader->constraints),
                                 .flag_sets = KEPT_LIST(job, reader->flag_sets),
                                 .term_definitions = KEPT_LIST(job, reader->term_definitions),
                                 .term_definition_count = reader->term_definitions.count,
                                 .definition_count = reader->definitions.count,
                                 .constraint_count = reader->constraints.count,
                                 .flag_set_count = reader->flag_sets.count,
                                 .extends_others = reader->extends_others};
    contents.complete_dialects =
        (id_span){pool_copy(job, reader->storage, reader->complete_dialects.items,
                            reader->complete_dialects.count * sizeof(term_id)),
                  reader->complete_dialects.count};
    return job_ok(job) ? pool_copy(job, reader->storage, &contents, sizeof contents) : NULL;
}

const dialect_contents *read_dialect_file(job *job, const source *file, definition_origin origin) {
    pdlvm_context *context = job->context;
    bool is_shipped = origin != ORIGIN_USER;
    dialect_reader reader = {.in = &reader.terms.in,
                             .job = job,
                             .origin = origin,
                             .storage = is_shipped ? &context->shipped.storage : &context->storage,
                             .declared = is_shipped ? &context->shipped.terms : &context->declared};
    term_reader_open(&reader.terms, job, file);
    declared_terms installed = {context->declared.flag_sets, context->declared.term_definitions};
    const dialect_contents *contents =
        read_version(&reader) && read_declarations(&reader) ? keep_contents(&reader) : NULL;
    if (!is_shipped)
        context->declared = installed;
    term_reader_close(&reader.terms);
    pool_free(job, &reader.scratch);
    VEC_FREE(job, &reader.declarations);
    map_free(job, &reader.declaration_by_name);
    map_free(job, &reader.definition_by_name);
    VEC_FREE(job, &reader.ids);
    map_free(job, &reader.pair_keys);
    job_free(job, (void *)reader.definitions.items);
    job_free(job, (void *)reader.constraints.items);
    job_free(job, (void *)reader.flag_sets.items);
    job_free(job, (void *)reader.term_definitions.items);
    VEC_FREE(job, &reader.complete_dialects);
    VEC_FREE(job, &reader.tests);
    VEC_FREE(job, &reader.nodes);
    return contents;
}
