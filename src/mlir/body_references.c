/* Finds what the body of a dialect's type or attribute cites: see dialect_term.h. */
#include "mlir/term_reading.h"

static bool push_reference(term_reader *reader, slice at, term_id alias, term_id value) {
    body_reference use = {scan_offset(&reader->in, at.data), (uint32_t)at.size, alias, value};
    return job_ok(reader->in.job) && VEC_PUSH(reader->in.job, &reader->references, use);
}

void note_body_alias(term_reader *reader, attr_entry alias) {
    job *job = reader->in.job;
    if (!map_get(&reader->body_alias_names, alias.name) &&
        map_put(job, &reader->body_alias_names, alias.name, true))
        (void)VEC_PUSH(job, &reader->body_aliases, alias);
}

static bool push_alias(term_reader *reader, slice name) {
    attr_entry alias = find_alias(reader, name);
    if (alias.value)
        note_body_alias(reader, alias);
    return push_reference(reader, name, alias.name, alias.value);
}

trial begin_trial(term_reader *reader, const char *at) {
    trial before = {reader->in.job->report, reader->in.job->errors, reader->in.at,
                    reader->depth,          reader->ids.count,      reader->entries.count,
                    reader->dims.count,     reader->scalable.count, reader->references.count};
    reader->in.job->report = NULL;
    reader->in.job->errors = NULL;
    reader->in.at = at;
    return before;
}

term_id end_trial(term_reader *reader, const trial *before, term_id found) {
    job *job = reader->in.job;
    pdlvm_status status = job->status;
    job->report = before->report;
    job->errors = before->errors;
    job->status = PDLVM_OK;
    reader->in.at = before->at;
    reader->depth = before->depth;
    reader->ids.count = before->ids;
    reader->entries.count = before->entries;
    reader->dims.count = before->dims;
    reader->scalable.count = before->scalable;
    reader->references.count = before->references;
    if (status == PDLVM_ERR_NO_MEMORY)
        job_report_no_memory(job);
    return status == PDLVM_OK ? found : 0;
}

static term_id try_to_read(term_reader *reader, const char *at, term_id (*read)(term_reader *)) {
    trial before = begin_trial(reader, at);
    return end_trial(reader, &before, read(reader));
}

/* The start of the token after `mark`, if that follows the word; else NULL. */
static const char *token_after(const term_reader *reader, slice word, char mark) {
    scanner ahead = reader->in;
    scan_resume(&ahead, word.data + word.size);
    return scan_take(&ahead, mark) ? ahead.at : NULL;
}

static slice token_at(const char *at, const char *end) {
    const char *stop = *at == '"' ? find_string_end(at, end) + 1 : at;
    while (*at != '"' && stop < end && char_is(*stop, CHAR_WORD))
        stop++;
    return (slice){at, (size_t)((stop < end ? stop : end) - at)};
}

/* Each body that holds one meets it again, so it is read only the first time. */
static term_id distinct_at(term_reader *reader, const char *at) {
    enum { NOT_ONE = UINT32_MAX };
    uint64_t key = scan_offset(&reader->in, at) + 1U;
    term_id known = map_get(&reader->distincts_in_bodies, key);
    if (!known) {
        known = try_to_read(reader, at, read_distinct);
        map_put(reader->in.job, &reader->distincts_in_bodies, key, known ? known : NOT_ONE);
    }
    return known == NOT_ONE ? 0 : known;
}

static term_id read_key(term_reader *reader) {
    return read_name(reader, "a key");
}

static bool owns_resources(const term_reader *reader, term_id dialect) {
    const resource_table *outer = reader->setting.resources;
    return map_get(&reader->resources.dialects, dialect) ||
           (outer && map_get(&outer->dialects, dialect));
}

/* Looks at a word or a string, and gives where to go on. `owner` is the body's dialect if that has
 * resources: it alone knows their syntax, so any word that is one of its keys counts. */
static const char *push_citation(term_reader *reader, slice word, const char *end, term_id owner) {
    const char *inner;
    term_id cited = 0;
    slice at = word;
    if (slice_is(word, "distinct") && (inner = token_after(reader, word, '['))) {
        cited = distinct_at(reader, word.data);
        at = token_at(inner, end);
    } else if (slice_is(word, "dense_resource") && (inner = token_after(reader, word, '<'))) {
        cited = try_to_read(reader, inner, read_blob_key);
        at = token_at(inner, end);
    } else if (owner) {
        cited = find_resource(reader, owner, try_to_read(reader, word.data, read_key));
    }
    if (!cited || at.data >= end)
        return word.data + word.size;
    push_reference(reader, at, 0, cited);
    return at.data + at.size;
}

bool push_body_references(term_reader *reader, slice dialect, slice body) {
    job *job = reader->in.job;
    const char *at = body.data, *end = body.data + body.size;
    term_id owner = reader->resources.dialects.count || reader->setting.resources
                        ? name_intern(job, dialect.data, dialect.size)
                        : 0;
    owner = owner && owns_resources(reader, owner) ? owner : 0;
    /* The word after the dialect's dot names the term itself. */
    if (body.data[-1] == '.')
        at += token_at(at, end).size;
    while (at < end && job_ok(job)) {
        if (*at == '#' || *at == '!') {
            slice name = peek_sigil_name(at);
            if (names_alias(name))
                push_alias(reader, name);
            at += name.size;
        } else if (*at == '"' || char_is(*at, CHAR_WORD)) {
            at = push_citation(reader, token_at(at, end), end, owner);
        } else {
            at++;
        }
    }
    return job_ok(job);
}
