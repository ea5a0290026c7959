/* The writer's state: the aliases it has defined, and a cache of the texts of small terms. */
#include "ir/scalar.h"
#include "mlir/dialect_term.h"
#include "mlir/term_writing.h"

enum { HEAVIEST_CACHED_TERM = 16 };

void term_writer_open(term_writer *writer, text *out) {
    memset(writer, 0, sizeof *writer);
    writer->out = out;
    writer->draft.job = out->job;
}

void term_writer_close(term_writer *writer) {
    map_free(writer->out->job, &writer->aliases);
    map_free(writer->out->job, &writer->distinct_owners);
    map_free(writer->out->job, &writer->spare_numbers);
    text_finish(&writer->draft);
}

static void spell_term(term_writer *writer, term_id written) {
    const pdlvm_context *context = writer_context(writer);
    if (term_is_type(term_get(context, written))) {
        spell_type(writer, written);
        return;
    }
    spell_attribute(writer, written);
    term_id type = attr_type(context, written);
    scalar_type scalar = type_as_scalar(context, type);
    bool is_bool = attr_kind(context, written) == PDLVM_ATTR_INTEGER && scalar_is_bool(&scalar);
    if (type && !is_bool && type_kind(context, type) != PDLVM_TYPE_NONE) {
        text_add(writer->out, " : ");
        write_type(writer, type);
    }
}

NOINLINE void spell_and_remember(term_writer *writer, term_id written, known_text *slot) {
    text *out = writer->out, *draft = &writer->draft;
    if (!job_ok(out->job))
        return;
    if (term_get(out->job->context, written)->weight > HEAVIEST_CACHED_TERM) {
        spell_term(writer, written);
        return;
    }
    size_t start = draft->size;
    writer->out = draft;
    spell_term(writer, written);
    writer->out = out;
    size_t size = draft->size - start;
    if (!job_ok(out->job))
        return;
    if (size <= sizeof slot->data) {
        slot->term = written;
        slot->size = (uint32_t)size;
        memcpy(slot->data, draft->data + start, size);
    }
    if (out != draft) {
        text_add_bytes(out, draft->data, size);
        draft->size = 0;
    }
}

void write_term(term_writer *writer, term_id written) {
    write_term_inline(writer, written);
}

void write_type(term_writer *writer, term_id type) {
    write_term(writer, type);
}

void write_attribute(term_writer *writer, term_id attribute) {
    write_term(writer, attribute);
}

void write_attribute_without_type(term_writer *writer, term_id attribute) {
    spell_attribute(writer, attribute);
}

void write_name(term_writer *writer, term_id name) {
    pdlvm_string string = name_string(writer_context(writer), name);
    size_t size = char_is(string.data[0], CHAR_WORD_START);
    while (size && char_is(string.data[size], CHAR_WORD))
        size++;
    (size && size == string.size ? text_add_bytes : text_add_quoted)(writer->out, string.data,
                                                                     string.size);
}

/* The limits on terms do not reach through aliases, so whatever follows one keeps to them itself.
 */
static bool enter_alias(term_writer *writer, term_id value) {
    job *job = writer->out->job;
    if (writer->alias_depth > limit_of(job, LIMIT_TYPE_DEPTH))
        return JOB_PAST_LIMIT(job, LIMIT_TYPE_DEPTH, NOWHERE,
                              "apart from its module, a type or attribute nests deeper than");
    if (writer->expanded_weight > limit_of(job, LIMIT_TYPE_SIZE))
        return JOB_PAST_LIMIT(job, LIMIT_TYPE_SIZE, NOWHERE,
                              "apart from its module, a type or attribute has more parts than");
    writer->alias_depth += term_get(job->context, value)->depth + 1U;
    return job_ok(job);
}

static void leave_alias(term_writer *writer, term_id value) {
    writer->alias_depth -= term_get(writer_context(writer), value)->depth + 1U;
}

static void expand_alias(term_writer *writer, term_id value) {
    if (!enter_alias(writer, value))
        return;
    writer->expanded_weight += term_get(writer_context(writer), value)->weight;
    write_term(writer, value);
    leave_alias(writer, value);
}

/* Of two aliases with one name, the first is defined and the second is left to be expanded. */
static void define_alias(term_writer *writer, attr_entry alias, char separator) {
    text *out = writer->out;
    if (map_get(&writer->aliases, alias.name) || !enter_alias(writer, alias.value))
        return;
    write_aliases_within(writer, alias.value, separator);
    leave_alias(writer, alias.value);
    if (map_get(&writer->aliases, alias.name))
        return;
    text_add(out, name_text(out->job->context, alias.name));
    text_add(out, " = ");
    write_term(writer, alias.value);
    text_add_char(out, separator);
    map_put(out->job, &writer->aliases, alias.name, alias.value);
}

void write_alias_definitions(term_writer *writer, term_id body_aliases) {
    const term *found = term_get(writer_context(writer), body_aliases);
    const attr_entry *aliases = term_data(found);
    for (size_t i = 0; i < found->data_size / sizeof *aliases; i++)
        define_alias(writer, aliases[i], '\n');
}

void write_aliases_within(term_writer *writer, term_id written, char separator) {
    const term *found = term_get(writer_context(writer), written);
    bool is_opaque = found->kind == TERM_TYPE + PDLVM_TYPE_OPAQUE ||
                     found->kind == TERM_ATTR + PDLVM_ATTR_OPAQUE;
    uint32_t first_alias = is_opaque ? first_alias_child(found) : found->child_count;
    for (uint32_t i = 0; i < first_alias; i++)
        write_aliases_within(writer, found->children[i], separator);
    for (uint32_t i = first_alias; i < found->child_count; i++)
        define_alias(writer, alias_of_part(writer_context(writer), found->children[i]), separator);
}

void write_dialect_term(term_writer *writer, const term *written) {
    const char *at = term_data(written), *end = at + written->data_size;
    text_add_char(writer->out, term_is_type(written) ? '!' : '#');
    for (uint32_t i = first_alias_child(written); i < written->child_count; i++) {
        attr_entry alias = alias_of_part(writer_context(writer), written->children[i]);
        slice use = find_alias_use(at, end);
        while (use.size && !slice_is(use, name_text(writer_context(writer), alias.name)))
            use = find_alias_use(use.data + use.size, end);
        bool is_defined = map_get(&writer->aliases, alias.name) == alias.value;
        text_add_bytes(writer->out, at, (size_t)(use.data - at) + (is_defined ? use.size : 0));
        if (!is_defined)
            expand_alias(writer, alias.value);
        at = use.data + use.size;
    }
    text_add_bytes(writer->out, at, (size_t)(end - at));
}
