/* Writes the builtin types. */
#include "mlir/term_writing.h"

static void write_type_list(term_writer *writer, char opener, id_span types, char closer) {
    text_add_char(writer->out, opener);
    for (uint32_t i = 0; i < types.count; i++) {
        write_comma(writer->out, i);
        write_term(writer, types.items[i]);
    }
    text_add_char(writer->out, closer);
}

void write_result_types(term_writer *writer, id_span results) {
    if (results.count == 1 &&
        type_kind(writer_context(writer), results.items[0]) != PDLVM_TYPE_FUNCTION)
        write_term(writer, results.items[0]);
    else
        write_type_list(writer, '(', results, ')');
}

/* `(a, b) -> c`. */
static void write_signature(term_writer *writer, id_span inputs, id_span results) {
    write_type_list(writer, '(', inputs, ')');
    text_add(writer->out, " -> ");
    write_result_types(writer, results);
}

static void write_shaped(term_writer *writer, const char *keyword, term_id type) {
    text *out = writer->out;
    shaped_type shaped = type_as_shaped(writer_context(writer), type);
    text_add(out, keyword);
    text_add(out, shape_is_ranked(&shaped) ? "<" : "<*x");
    for (size_t i = 0; i < shaped.rank; i++) {
        bool is_scalable = shaped.scalable && shaped.scalable[i];
        text_add(out, is_scalable ? "[" : "");
        write_extent(out, shaped.dims[i]);
        text_add(out, is_scalable ? "]x" : "x");
    }
    write_term(writer, shaped.element);
    if (shaped.encoding || shaped.layout) {
        text_add(out, ", ");
        write_term(writer, shaped.encoding ? shaped.encoding : shaped.layout);
    }
    if (shaped.memory_space) {
        text_add(out, ", ");
        write_attribute_briefly(writer, shaped.memory_space);
    }
    text_add_char(out, '>');
}

void spell_type(term_writer *writer, term_id type) {
    static const char *const integer_prefixes[] = {
        [PDLVM_SIGNLESS] = "i", [PDLVM_SIGNED] = "si", [PDLVM_UNSIGNED] = "ui"};
    const pdlvm_context *context = writer_context(writer);
    pdlvm_type_kind kind = type_kind(context, type);
    scalar_type scalar = type_as_scalar(context, type);
    switch (kind) {
    case PDLVM_TYPE_OPAQUE:
        write_dialect_term(writer, term_get(context, type));
        break;
    case PDLVM_TYPE_INTEGER:
        text_add(writer->out, integer_prefixes[scalar.signedness]);
        text_add_number(writer->out, scalar.width);
        break;
    case PDLVM_TYPE_FLOAT:
        text_add(writer->out, scalar.format->name);
        break;
    case PDLVM_TYPE_INDEX:
    case PDLVM_TYPE_NONE:
        text_add(writer->out, kind == PDLVM_TYPE_INDEX ? "index" : "none");
        break;
    case PDLVM_TYPE_FUNCTION:
        write_signature(writer, type_function_inputs(context, type),
                        type_function_results(context, type));
        break;
    case PDLVM_TYPE_TUPLE:
    case PDLVM_TYPE_COMPLEX:
        text_add(writer->out, kind == PDLVM_TYPE_TUPLE ? "tuple" : "complex");
        write_type_list(writer, '<', term_children(term_get(context, type)), '>');
        break;
    case PDLVM_TYPE_TENSOR:
    case PDLVM_TYPE_UNRANKED_TENSOR:
        write_shaped(writer, "tensor", type);
        break;
    case PDLVM_TYPE_MEMREF:
    case PDLVM_TYPE_UNRANKED_MEMREF:
        write_shaped(writer, "memref", type);
        break;
    default:
        write_shaped(writer, "vector", type);
    }
}
