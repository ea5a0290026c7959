/* Writes `array<...>`, `dense<...>` and `sparse<...>`. */
#include "ir/elements.h"
#include "mlir/term_writing.h"

/* As in MLIR, more numbers than this are written as one hexadecimal string. */
enum { MOST_LISTED_ELEMENTS = 100 };

static void write_element(text *out, const dense_view *dense, uint64_t index) {
    const uint8_t *bytes = dense_element(dense, index);
    scalar_type scalar = dense->layout.scalar;
    /* Among elements, si1 and ui1 are also written as true and false. */
    if (scalar.width == 1)
        scalar.signedness = PDLVM_SIGNLESS;
    if (!scalar.type) {
        pdlvm_string string = name_string(out->job->context, dense_string(bytes));
        text_add_quoted(out, string.data, string.size);
    } else if (dense->layout.is_complex) {
        text_add_char(out, '(');
        write_scalar(out, &scalar, bytes);
        text_add_char(out, ',');
        write_scalar(out, &scalar, bytes + scalar.size);
        text_add_char(out, ')');
    } else {
        write_scalar(out, &scalar, bytes);
    }
}

/* Writes the elements from `*next` on. It recurses no deeper than RANK_LIMIT. */
static void write_lists(text *out, const dense_view *dense, const int64_t *dims, size_t rank,
                        uint64_t *next) {
    if (!rank) {
        write_element(out, dense, (*next)++);
        return;
    }
    text_add_char(out, '[');
    for (uint64_t i = 0; i < (uint64_t)*dims; i++) {
        write_comma(out, i);
        write_lists(out, dense, dims + 1, rank - 1, next);
    }
    text_add_char(out, ']');
}

static shaped_type shape_of(const pdlvm_context *context, term_id elements) {
    return type_as_shaped(context, attr_type(context, elements));
}

static void write_literal(text *out, term_id elements) {
    dense_view dense = attr_as_dense(out->job->context, elements);
    shaped_type shaped = shape_of(out->job->context, elements);
    if (dense.is_splat) {
        write_element(out, &dense, 0);
    } else if (dense.count > MOST_LISTED_ELEMENTS && dense.layout.scalar.width > 1) {
        text_add(out, "\"0x");
        write_hex_bytes(out, dense.bytes, dense.count * dense.layout.size);
        text_add_char(out, '"');
    } else if (dense.count) {
        write_lists(out, &dense, shaped.dims, shaped.rank, &(uint64_t){0});
    }
}

void write_dense_elements(term_writer *writer, term_id attribute) {
    text_add(writer->out, "dense<");
    write_literal(writer->out, attribute);
    text_add_char(writer->out, '>');
}

/* The lists of indices also give the number of values, so only those of one can be a splat. */
void write_sparse_elements(term_writer *writer, const term *sparse) {
    text *out = writer->out;
    dense_view indices = attr_as_dense(writer_context(writer), sparse->children[1]);
    shaped_type shaped = shape_of(writer_context(writer), sparse->children[1]);
    text_add(out, "sparse<");
    if (shaped.dims[0]) {
        bool is_one_number = indices.is_splat && shaped.rank == 2 && shaped.dims[0] == 1;
        write_lists(out, &indices, shaped.dims, is_one_number ? 0 : shaped.rank, &(uint64_t){0});
        text_add(out, ", ");
        write_literal(out, sparse->children[2]);
    }
    text_add_char(out, '>');
}

void write_dense_array(term_writer *writer, term_id attribute) {
    dense_view dense = attr_as_dense(writer_context(writer), attribute);
    text_add(writer->out, "array<");
    write_term(writer, dense.layout.type);
    for (uint64_t i = 0; i < dense.count; i++) {
        text_add(writer->out, i ? ", " : ": ");
        write_element(writer->out, &dense, i);
    }
    text_add_char(writer->out, '>');
}
