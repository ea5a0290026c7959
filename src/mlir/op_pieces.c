/* Writes what generic and custom syntax share: values, their types, blocks and locations. */
#include "mlir/op_printer.h"

#include "ir/location.h"
#include "mlir/put.h"

static void write_group_name(op_printer *printer, result_name name, char mark, uint32_t number) {
    text *out = &printer->out;
    pdlvm_string word = name_string(printer->context, name.word);
    text_add_char(out, '%');
    text_add_bytes(out, word.data, word.size);
    if (name.suffix) {
        text_add_char(out, '_');
        text_add_number(out, name.suffix - 1);
    }
    if (name.group_size > 1) {
        text_add_char(out, mark);
        text_add_number(out, number);
    }
}

/* Writes at `at` the name of a value that has no number, and gives the new end of the text. */
static NOINLINE char *put_unnumbered(op_printer *printer, const char *at, uint32_t entry,
                                     uint32_t index) {
    text *out = &printer->out;
    out->size = (size_t)(at - out->data);
    if (entry) {
        result_name name = numbering_result_name(&printer->numbers, entry, index);
        write_group_name(printer, name, '#', name.place);
    } else {
        text_add(out, "<<UNKNOWN SSA VALUE>>");
    }
    return out->data + out->size;
}

static ALWAYS_INLINE char *put_value(op_printer *printer, char *at, ir_id id) {
    const pdlvm_ir *ir = printer->ir;
    const ir_node *value = ir_get(ir, id);
    const ir_node *owner = ir_value_owner(ir, value);
    uint32_t entry = numbering_entry(&printer->numbers, owner->id);
    if (UNLIKELY(!entry_is_number(entry)))
        return put_unnumbered(printer, at, entry, owner->name ? ir_value_number(value) : 0);
    at = owner->name || ir_parent(ir, value)->prev ? PUT(at, "%") : PUT(at, "%arg");
    at = put_number(at, entry - 1);
    if (UNLIKELY(owner->name && owner->result_count > 1))
        at = put_number(PUT(at, "#"), ir_value_number(value));
    return at;
}

static NOINLINE void write_with_namer(op_printer *printer, id_span nodes) {
    for (uint32_t i = 0; i < nodes.count; i++) {
        write_comma_unless_first(printer, i);
        printer->namer.write(printer->namer.state, &printer->out,
                             ir_get(printer->ir, nodes.items[i]));
    }
}

void write_values(op_printer *printer, id_span values) {
    text *out = &printer->out;
    if (UNLIKELY(printer->namer.write)) {
        write_with_namer(printer, values);
        return;
    }
    for (uint32_t i = 0; i < values.count && text_reserve(out, VALUE_NAME_ROOM); i++) {
        char *at = out->data + out->size;
        at = put_value(printer, i ? PUT(at, ", ") : at, values.items[i]);
        out->size = (size_t)(at - out->data);
    }
}

static NOINLINE void write_named_results(op_printer *printer, const ir_node *op, uint32_t entry) {
    if (!entry || printer->namer.write)
        write_values(printer, ir_results(printer->ir, op));
    for (uint32_t i = 0; entry && !printer->namer.write && i < op->result_count;) {
        result_name name = numbering_result_name(&printer->numbers, entry, i);
        write_comma_unless_first(printer, i);
        write_group_name(printer, name, ':', name.group_size);
        i += name.group_size;
    }
    text_add(&printer->out, " = ");
}

void write_result_names(op_printer *printer, const ir_node *op) {
    text *out = &printer->out;
    uint32_t entry = numbering_entry(&printer->numbers, op->id);
    if (UNLIKELY(!entry_is_number(entry))) {
        write_named_results(printer, op, entry);
        return;
    }
    if (!text_reserve(out, VALUE_NAME_ROOM))
        return;
    char *at = PUT(out->data + out->size, "%");
    at = put_number(at, entry - 1);
    if (UNLIKELY(op->result_count > 1))
        at = put_number(PUT(at, ":"), op->result_count);
    out->size = (size_t)(PUT(at, " = ") - out->data);
}

static ALWAYS_INLINE void write_types_of(op_printer *printer, id_span values) {
    for (uint32_t i = 0; i < values.count; i++) {
        write_comma_unless_first(printer, i);
        write_term_inline(&printer->terms, ir_get(printer->ir, values.items[i])->type);
    }
}

void write_value_types(op_printer *printer, id_span values) {
    write_types_of(printer, values);
}

static ALWAYS_INLINE void write_after_arrow(op_printer *printer, id_span results) {
    text *out = &printer->out;
    term_id only = results.count == 1 ? ir_get(printer->ir, results.items[0])->type : 0;
    if (LIKELY(only && type_kind(printer->context, only) != PDLVM_TYPE_FUNCTION)) {
        write_term_inline(&printer->terms, only);
        return;
    }
    text_add_char(out, '(');
    write_value_types(printer, results);
    text_add_char(out, ')');
}

void write_result_value_types(op_printer *printer, id_span results) {
    write_after_arrow(printer, results);
}

void write_value_signature(op_printer *printer, id_span inputs, id_span results) {
    text_add_char(&printer->out, '(');
    write_types_of(printer, inputs);
    text_add(&printer->out, ") -> ");
    write_after_arrow(printer, results);
}

void write_block_name(op_printer *printer, uint32_t number) {
    text_add(&printer->out, "^bb");
    text_add_number(&printer->out, number);
}

void write_successors(op_printer *printer, const ir_node *op, id_span blocks) {
    if (printer->namer.write) {
        write_with_namer(printer, blocks);
        return;
    }
    ir_id region = ir_parent(printer->ir, op)->parent;
    for (uint32_t i = 0; i < blocks.count; i++) {
        ir_id block = blocks.items[i];
        write_comma_unless_first(printer, i);
        if (ir_get(printer->ir, block)->parent == region &&
            numbering_entry(&printer->numbers, block))
            write_block_name(printer, numbering_label(&printer->numbers, block)->number);
        else
            text_add(&printer->out, "^INVALIDBLOCK");
    }
}

void write_location(op_printer *printer, const ir_node *node) {
    if (LIKELY(!(printer->flags & PDLVM_PRINT_LOCATIONS)))
        return;
    ir_location location = ir_get_cold(printer->ir, node->id)->location;
    term_id attribute = ir_location_attribute(printer->job, printer->ir, location);
    if (attribute) {
        text_add_char(&printer->out, ' ');
        write_attribute(&printer->terms, attribute);
    }
}
