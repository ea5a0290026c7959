/* Writes types and attributes within a file. */
#ifndef PDLVM_MLIR_TERM_WRITER_H
#define PDLVM_MLIR_TERM_WRITER_H

#include "base/text.h"
#include "ir/attribute.h"
#include "ir/resource.h"

enum { TEXT_CACHE_SIZE = 256 };

/* The text of a small term that was written lately. */
typedef struct {
    term_id term;
    uint32_t size;
    char data[56];
} known_text;

/* A term that may get an alias, or has one that a dialect body uses. */
typedef struct {
    term_id term, name;
    uint32_t occurrences;
} shared_term;

typedef struct {
    text *out;
    bool is_apart;          /* from any module: it defines the aliases that its terms' bodies use */
    bool writes_identities; /* of distinct attributes, in place of their numbers */
    bool overlooks_maps;    /* while it counts, so that they get no alias for this place */
    bool is_counting;       /* terms go to count_occurrence, and are not written */

    VEC(shared_term) shared; /* each after those that it holds */
    id_map shared_positions; /* by term, plus 1 */
    id_map aliases;          /* by name: the values of those that dialect bodies may use */
    id_map names_in_bodies;  /* which no new alias may take */
    id_map alias_names;      /* by term: the alias that is written in its place */

    term_id module_resources; /* packed, until they are first needed */
    resource_table resources; /* under the keys that they have in the output */
    id_map resource_keys;     /* by resource */

    id_map distinct_owners; /* by a number plus 1: the distinct attribute that is written with it */
    id_map spare_numbers;   /* by one whose own was taken: the number it got, plus 1 */
    uint32_t next_spare_number;
    uint32_t alias_depth;     /* of the values of the aliases that are being followed */
    uint64_t expanded_weight; /* of all that were written in place of their names */
    text scratch; /* where a small term is written first, since `out` may drain at any time */
    known_text texts[TEXT_CACHE_SIZE];
} term_writer;

void term_writer_open(term_writer *writer, text *out);
void term_writer_close(term_writer *writer);

/* Aliases take three steps, ahead of all terms. First, those that term_reader_body_aliases gave are
 * declared: any other that a dialect body uses is expanded. Then each place where a term will be
 * written is counted. Last, they are defined, each followed by `separator`. */
void declare_body_aliases(term_writer *writer, term_id body_aliases);
void count_occurrence(term_writer *writer, term_id written);
void write_alias_definitions(term_writer *writer, bool makes_new_ones, char separator);

/* Lets a new writer use the aliases that another has defined. */
static inline bool term_writer_copy_aliases(job *job, term_writer *to, const term_writer *from) {
    return map_copy(job, &to->aliases, &from->aliases) &&
           map_copy(job, &to->alias_names, &from->alias_names);
}

/* Whether it has written a term whose text, or whose limit, depends on what was written before. */
static inline bool term_writer_depends_on_order(const term_writer *writer) {
    return writer->resource_keys.count || writer->distinct_owners.count || writer->expanded_weight;
}

/* `{-# ... #-}` with the module's resources and all that were cited, unless there are none.
 * `separator` goes before it and between its lines. Gives whether it wrote one. */
bool write_trailer(term_writer *writer, char separator);

void write_type(term_writer *writer, term_id type);
void write_attribute(term_writer *writer, term_id attribute);

/* Either of those without a call, for the loops that write most of a file. */
void spell_and_remember(term_writer *writer, term_id written, known_text *slot);

static ALWAYS_INLINE void write_term_inline(term_writer *writer, term_id written) {
    known_text *slot = &writer->texts[written % TEXT_CACHE_SIZE];
    text *out = writer->out;
    if (UNLIKELY(slot->term != written)) {
        spell_and_remember(writer, written, slot);
    } else if (text_reserve(out, sizeof slot->data)) {
        /* A copy of a fixed size needs no call. */
        char *end = out->data + out->size;
        out->size += slot->size;
        memcpy(end, slot->data, sizeof slot->data);
    }
}

/* For the places where MLIR's syntax takes no alias. What the attribute holds may still have one.
 */
void write_attribute_in_place(term_writer *writer, term_id attribute);

/* The counterpart of read_attribute_of_type. */
void write_attribute_without_type(term_writer *writer, term_id attribute);

/* What follows `->`: in parentheses unless it is one type that is no function type. */
void write_result_types(term_writer *writer, id_span results);

/* `a = 1`, or the name alone for a unit attribute. */
void write_attribute_entry(term_writer *writer, attr_entry entry);

/* Bare if it is a word, and otherwise quoted. */
void write_name(term_writer *writer, term_id name);

#endif
