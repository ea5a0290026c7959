/* What the files of the term reader share. Those that read a term give 0 on failure. */
#ifndef PDLVM_MLIR_TERM_READING_H
#define PDLVM_MLIR_TERM_READING_H

#include "mlir/term_reader.h"

/* Goes one level deeper, unless that passes the limit. Failure ends the reading, so only success
 * needs to be paired with leave_level, or to pop the reader's stacks. */
static inline bool enter_level(term_reader *reader) {
    return LIKELY(reader->depth++ <= limit_of(reader->in.job, LIMIT_TYPE_DEPTH)) ||
           JOB_PAST_LIMIT(reader->in.job, LIMIT_TYPE_DEPTH, SCAN_PLACE(&reader->in, reader->in.at),
                          "a type or attribute nests deeper than");
}

static inline term_id leave_level(term_reader *reader, term_id read) {
    reader->depth--;
    return read;
}

/* False for 0, so that a read can be its argument. */
static inline bool push_id(term_reader *reader, term_id id) {
    return id && VEC_PUSH(reader->in.job, &reader->ids, id);
}

/* The ids pushed since there were `first`. They last until the next push. */
static inline id_span pop_ids(term_reader *reader, uint32_t first) {
    uint32_t count = reader->ids.count - first;
    reader->ids.count = first;
    return (id_span){count ? reader->ids.items + first : NULL, count};
}

/* Takes the mark that closes a list, after an item that no comma follows. */
bool expect_list_end(scanner *in, char closer);

/* Pushes items that commas separate, up to and with `closer`. There may be none. */
bool push_list(term_reader *reader, term_id (*read_item)(term_reader *), char closer);

/* The text of a term, for a message. It lasts until `reader->bytes` is next used. */
COLD const char *show_term(term_reader *reader, term_id shown);

/* A word, or a quoted string, as a name. `what` describes it in an error. */
term_id read_name(term_reader *reader, const char *what);

/* The cache of spellings, for the body of the dialect's type of that name. 0 if it is not there. */
term_id recall_body(term_reader *reader, term_id name, slice body);
void remember_body(term_reader *reader, term_id name, slice body, term_id read);

/* The alias's name, and its value or 0. */
attr_entry find_alias(term_reader *reader, slice name);

/* These do the work that the cache of spellings saves. `what` describes a type in an error, and
 * `type` is as for read_attribute_of_type, or 0. */
term_id parse_type(term_reader *reader, const char *what);
term_id parse_attribute(term_reader *reader, term_id type);

/* At `#` or `!`: an alias, or a dialect's attribute or type. */
term_id read_dialect_term(term_reader *reader, term_id type);

/* At the `<` of one whose name, `dialect.mnemonic`, is left out. With no `type`, it is a type. */
term_id read_stripped_term(term_reader *reader, term_id name, term_id type);

/* At the mnemonic of a type whose `!dialect.` is left out. */
term_id read_type_of_dialect(term_reader *reader, slice dialect);

/* Gives the end of the brackets that open at `at`, or NULL on failure. */
const char *skip_brackets(term_reader *reader, const char *at);

/* Gives the closing quote of the string at `at`, or else the end of its line or of the text. */
const char *find_string_end(const char *at, const char *end);

/* A body need not be MLIR, so what fails in a trial is no error, and its end then gives 0. The
 * reader comes back to where it was. */
typedef struct {
    pdlvm_diagnostic_handler report;
    struct error_log *errors;
    const char *at;
    uint32_t depth, ids, entries, dims, scalable, references;
} trial;

trial begin_trial(term_reader *reader, const char *at);
term_id end_trial(term_reader *reader, const trial *before, term_id found);

/* Appends to `reader->references`, in order. */
bool push_body_references(term_reader *reader, slice dialect, slice body);

/* 0 if neither the text nor its setting has it. */
term_id find_resource(const term_reader *reader, term_id owner, term_id key);

/* The key within `dense_resource<...>`, as a resource. */
term_id read_blob_key(term_reader *reader);

/* Fills empty `bytes` from "0x" and pairs of digits. It reports only a lack of memory. */
bool decode_hex(text *bytes, slice string);

/* At its keyword. */
term_id read_distinct(term_reader *reader);

/* These start after their keyword. */
term_id read_dense_array(term_reader *reader);
term_id read_dense_elements(term_reader *reader, term_id type);
term_id read_sparse_elements(term_reader *reader, term_id type);
term_id read_dense_resource(term_reader *reader, term_id type);
term_id read_affine_map(term_reader *reader);
term_id read_affine_set(term_reader *reader);
term_id read_location_attribute(term_reader *reader);

/* What stands within `affine_map<...>`. */
term_id read_bare_affine_map(term_reader *reader);

/* One expression, whose dimensions and symbols the callback reads. */
term_id read_affine_expression(term_reader *reader, term_id (*read_leaf)(void *user), void *user);

/* `?` or decimal digits, which an `x` may follow at once. */
bool read_dimension_size(scanner *in, int64_t *dim);

/* An integer or a float, with its type. */
term_id read_number(term_reader *reader, term_id type);

/* A number, `true` or `false`, appended to `reader->bytes`. */
bool read_scalar(term_reader *reader, const scalar_type *scalar);

#endif
