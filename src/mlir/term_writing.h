/* What the files of the term writer share. */
#ifndef PDLVM_MLIR_TERM_WRITING_H
#define PDLVM_MLIR_TERM_WRITING_H

#include "mlir/term_writer.h"

static inline const pdlvm_context *writer_context(const term_writer *writer) {
    return writer->out->job->context;
}

/* Goes ahead of each item in a list. */
static inline void write_comma(text *out, uint64_t index) {
    if (index)
        text_add(out, ", ");
}

static inline void write_int64(text *out, int64_t value) {
    if (value < 0)
        text_add_char(out, '-');
    text_add_number(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* A number, or `?`. */
static inline void write_extent(text *out, int64_t extent) {
    if (extent == PDLVM_DYNAMIC)
        text_add_char(out, '?');
    else
        write_int64(out, extent);
}

/* A type or an attribute. */
void write_term(term_writer *writer, term_id written);

/* Defines the aliases that dialect bodies within the term use, each followed by `separator`. */
void write_aliases_within(term_writer *writer, term_id written, char separator);

/* These do the work that the cache of texts saves. The second leaves out any `: type`. */
void spell_type(term_writer *writer, term_id type);
void spell_attribute(term_writer *writer, term_id attribute);

void write_dialect_term(term_writer *writer, const term *written);

/* As within `[...]`, where i64 and f64 go without saying. */
void write_attribute_briefly(term_writer *writer, term_id attribute);

/* Gives false for a float that had to be written as its bits. */
bool write_scalar(text *out, const scalar_type *scalar, const uint8_t *bytes);

/* Two digits for each byte, in order. */
void write_hex_bytes(text *out, const uint8_t *bytes, size_t size);

void write_dense_array(term_writer *writer, term_id attribute);
void write_dense_elements(term_writer *writer, term_id attribute);
void write_sparse_elements(term_writer *writer, const term *sparse);
void write_affine_map_or_set(term_writer *writer, const term *written);

#endif
