/* Reads types and attributes within a file, and keeps that file's aliases. */
#ifndef PDLVM_MLIR_TERM_READER_H
#define PDLVM_MLIR_TERM_READER_H

#include "mlir/dialect_term.h"
#include "mlir/terms.h"

typedef VEC(attr_entry) attr_entry_vec;

enum { SPELLING_CACHE_SIZE = 1024 };

/* A stretch of the text, and the term that it was read as. */
typedef struct {
    uint64_t key; /* its word_key, so that a short one is known without going back to the text */
    uint32_t offset, size, role;
    term_id term;
} known_spelling;

typedef struct {
    scanner in;

    id_map aliases, distinct_numbers;
    uint32_t epoch;              /* from 1; within one, the same text gives the same term */
    attr_entry_vec body_aliases; /* those that dialect bodies use, in order of first use */
    id_map body_alias_names;
    id_map distincts_in_bodies; /* by offset plus 1 */
    term_setting setting;       /* at first its home is the text itself */
    uint64_t home_hash;         /* or 0: it takes a pass over the text, which few need */
    resource_table resources;
    id_map trailer_ends; /* by the offset of the start plus 1 */
    uint32_t depth;
    const char *fields_wanted_at; /* the name of the term whose fields go to `fields`, or NULL */
    term_id fields;

    /* Stacks that nested terms share, and buffers for one term at a time. */
    id_vec ids;
    attr_entry_vec entries;
    VEC(int64_t) dims;
    VEC(bool) scalable;
    VEC(body_reference) references; /* with offsets in the text */
    text bytes;

    uint32_t spelling_mask; /* a short text uses, and clears, only the first few */
    known_spelling spellings[SPELLING_CACHE_SIZE];
} term_reader;

void term_reader_open(term_reader *reader, job *job, const source *source);
void term_reader_close(term_reader *reader);

/* These give 0 on failure. */
term_id read_type(term_reader *reader);
term_id read_attribute(term_reader *reader);

/* An attribute whose type the syntax around it fixes, so that no `: type` follows. */
term_id read_attribute_of_type(term_reader *reader, term_id type);

/* `(a, b) -> c`, appended to two lists and not interned. */
bool read_signature(term_reader *reader, id_vec *inputs, id_vec *results);

/* Reads every `{-# ... #-}` of the text, which must be done before any term. If there are some,
 * `rest` gets the text without them; it may be NULL. */
bool read_trailers(term_reader *reader, text *rest);

/* The start of the first one from `from` on, which lies between tokens; or NULL. */
const char *find_trailer(const scanner *in, const char *from);

/* At top level: passes one that was read, and refuses whatever else starts with `{`. */
bool skip_trailer(term_reader *reader);

/* At top level: `#name = attribute` or `!name = type`. */
bool read_alias_definition(term_reader *reader);

/* Dialect bodies are kept as written, so a module must keep the aliases that they use. This gives
 * them as one term, for declare_body_aliases; or 0 if there are none, or on failure. */
term_id term_reader_body_aliases(term_reader *reader);

/* Adds one to those, unless it is among them. */
void note_body_alias(term_reader *reader, attr_entry alias);

/* `loc(...)` after an op or argument. For `loc(#alias)` with the alias still to come, `location`
 * is 0 and `later_alias` is set: resolve it at the end of the file. */
bool read_trailing_location(term_reader *reader, term_id *location, slice *later_alias);
term_id resolve_location_alias(term_reader *reader, slice alias);

#endif
