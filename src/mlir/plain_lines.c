/* Writes runs of small ops in generic syntax, from the printer's caches and with one test for room
 * a line. At anything else it stops, and the general printer goes on, which also fills the caches.
 */
#include "mlir/op_printer.h"

#include "ir/verify.h"
#include "ir/walk.h"
#include "mlir/put.h"

enum {
    DEEPEST_INDENT = 16,
    LINE_ROOM = DEEPEST_INDENT + sizeof(quoted_name) +
                (size_t)(1 + IR_HEAD_OPERANDS) * VALUE_NAME_ROOM +
                (3 + IR_HEAD_OPERANDS) * sizeof(known_text)
};

/* It is a local of the loop. A byte that is written could be any field of the printer, for all that
 * a compiler knows, and it would load each again. */
typedef struct {
    const op_printer *printer;
    const pdlvm_ir *ir;
    numbering numbers;
    uint32_t misses; /* not 0 once the line has a piece that is not at hand */
} line;

static ALWAYS_INLINE char *put_value(line *self, char *at, const ir_node *value) {
    uint32_t entry = numbering_entry(&self->numbers, value->id);
    bool is_argument = !(value->name | ir_parent(self->ir, value)->prev);
    self->misses |= (uint32_t)!entry_is_number(entry) | (value->name && value->result_count > 1);
    return put_number(PUT_START(at, "%arg", is_argument ? 4 : 1), entry - 1);
}

static ALWAYS_INLINE char *put_term(line *self, char *at, term_id written) {
    const known_text *slot = &self->printer->terms.texts[written % TEXT_CACHE_SIZE];
    self->misses |= slot->term ^ written;
    return PUT_START(at, slot->data, slot->size);
}

static ALWAYS_INLINE char *put_line(line *self, char *at, const ir_node *op) {
    const quoted_name *name = quoted_name_slot(self->printer, op->name);
    at = PUT(put_value(self, at, op), " = ");
    at = PUT(PUT_START(at, name->data, name->size), "(");
    term_id types[IR_HEAD_OPERANDS];
    uint32_t count = op->operand_count;
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *value = ir_get(self->ir, op->head_operands[i]);
        types[i] = value->type;
        at = PUT(put_value(self, at, value), ", ");
    }
    at = PUT(at - (count ? 2 : 0), ")");
    if (op->properties)
        at = PUT(put_term(self, PUT(at, " <"), op->properties), ">");
    if (op->attributes)
        at = put_term(self, PUT(at, " "), op->attributes);
    at = PUT(at, " : (");
    for (uint32_t i = 0; i < count; i++)
        at = PUT(put_term(self, at, types[i]), ", ");
    return PUT(put_term(self, PUT(at - (count ? 2 : 0), ") -> "), op->type), "\n");
}

/* In valid IR, an op that is not the last has no successors. */
static inline bool is_plain(const op_printer *printer, const ir_node *op) {
    return op->next && op->result_count == 1 && op->operand_count <= IR_HEAD_OPERANDS &&
           !(op->state & IR_HAS_REGIONS) && quoted_name_slot(printer, op->name)->name == op->name &&
           type_kind(printer->context, op->type) != PDLVM_TYPE_FUNCTION &&
           ((printer->flags & PDLVM_PRINT_GENERIC) || !definition_of(printer->context, op->name));
}

ir_id write_plain_lines(op_printer *printer, ir_id first, size_t indent) {
    const ir_node *op = ir_get(printer->ir, first);
    text *out = &printer->out;
    if ((printer->flags & PDLVM_PRINT_LOCATIONS) || indent > DEEPEST_INDENT ||
        !ir_is_known_valid(printer->ir))
        return first;
    for (line self = {printer, printer->ir, printer->numbers, 0};
         is_plain(printer, op) && text_reserve(out, LINE_ROOM); op = ir_next_sibling(self.ir, op)) {
        char *start = memset(out->data + out->size, ' ', DEEPEST_INDENT);
        char *end = put_line(&self, start + indent, op);
        if (UNLIKELY(self.misses))
            break;
        out->size = (size_t)(end - out->data);
    }
    return op->id;
}
