#include "mlir/op_printer.h"

#include "mlir/directive.h"
#include "mlir/print_ahead.h"

enum { INDENT = 2, SHORT_INDENT = 16 };

static inline void write_indent(op_printer *printer, size_t depth) {
    text *out = &printer->out;
    size_t size = (depth + printer->extra_depth) * INDENT;
    if (!text_reserve(out, size + SHORT_INDENT))
        return;
    if (LIKELY(size <= SHORT_INDENT))
        memset(out->data + out->size, ' ', SHORT_INDENT); /* a fixed size needs no call */
    else
        memset(out->data + out->size, ' ', size);
    out->size += size;
}

void write_newline(op_printer *printer) {
    text_add_char(&printer->out, '\n');
    write_indent(printer, printer->open_ops.count);
}

static void write_predecessors(op_printer *printer, const block_label *label) {
    text *out = &printer->out;
    uint32_t count = label->predecessor_count;
    if (count > 1)
        text_add_format(out, "  // %u preds: ", count);
    else if (count)
        text_add(out, "  // pred: ");
    else if (label->number)
        text_add(out, "  // no predecessors");
    for (uint32_t i = 0, next = label->first_edge; i < count; i++) {
        block_edge edge = printer->numbers.edges.items[next];
        write_comma_unless_first(printer, i);
        write_block_name(printer, edge.source_number);
        next = edge.next;
    }
}

static void write_block_header(op_printer *printer, const ir_node *block) {
    text *out = &printer->out;
    const block_label *label = numbering_label(&printer->numbers, block->id);
    write_indent(printer, printer->open_ops.count - 1);
    write_block_name(printer, label->number);
    id_span arguments = ir_arguments(printer->ir, block);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const ir_node *argument = ir_get(printer->ir, arguments.items[i]);
        text_add(out, i ? ", " : "(");
        write_value(printer, argument);
        text_add(out, ": ");
        write_type(&printer->terms, argument->type);
        write_location(printer, argument);
    }
    text_add(out, arguments.count ? "):" : ":");
    write_predecessors(printer, label);
    text_add_char(out, '\n');
}

static bool entry_needs_header(const op_view *owner, const ir_node *block) {
    if (block->argument_count > owner->arguments_named ||
        numbering_label(&owner->printer->numbers, block->id)->predecessor_count)
        return true;
    if (block->first_child || owner->arguments_named)
        return false;
    bool is_implied = owner->definition &&
                      (owner->declared_region || (owner->definition->traits & TRAIT_NO_TERMINATOR));
    return block->next || !is_implied;
}

/* Writes the headers of blocks from `id` on, up to the first that has an op, and gives that op. */
static ir_id enter_blocks(op_printer *printer, ir_id id) {
    for (; id; id = ir_get(printer->ir, id)->next) {
        const ir_node *block = ir_get(printer->ir, id);
        if (block->prev || entry_needs_header(&VEC_LAST(&printer->open_ops), block))
            write_block_header(printer, block);
        if (block->first_child)
            return block->first_child;
    }
    return 0;
}

static const char *default_dialect(const op_printer *printer) {
    if (!printer->open_ops.count)
        return "builtin";
    const op_definition *owner = VEC_LAST(&printer->open_ops).definition;
    return name_text(printer->context, owner ? owner->default_dialect : 0);
}

static void write_custom_name(op_printer *printer, const ir_node *op) {
    const char *name = ir_op_name(printer->ir, op);
    const char *dialect = default_dialect(printer);
    size_t size = strlen(dialect);
    bool is_default = strncmp(name, dialect, size) == 0 && name[size] == '.' &&
                      char_is(name[size + 1], CHAR_WORD_START) && !strchr(name + size + 1, '.');
    text_add(&printer->out, is_default ? name + size + 1 : name);
}

static NOINLINE void quote_and_remember(op_printer *printer, term_id name, quoted_name *slot) {
    text *out = &printer->out;
    pdlvm_string bytes = name_string(printer->context, name);
    /* With room for every byte to be escaped, the text cannot drain on the way. */
    if (!text_reserve(out, (bytes.size + 1) * strlen("\\00")))
        return;
    size_t start = out->size;
    text_add_quoted(out, bytes.data, bytes.size);
    if (out->size - start <= sizeof slot->data) {
        *slot = (quoted_name){.name = name, .size = (uint32_t)(out->size - start)};
        memcpy(slot->data, out->data + start, slot->size);
    }
}

static void write_quoted_name(op_printer *printer, term_id name) {
    text *out = &printer->out;
    quoted_name *slot = quoted_name_slot(printer, name);
    if (UNLIKELY(slot->name != name)) {
        quote_and_remember(printer, name, slot);
    } else if (text_reserve(out, sizeof slot->data)) {
        memcpy(out->data + out->size, slot->data, sizeof slot->data);
        out->size += slot->size;
    }
}

static void begin_generic_op(op_printer *printer, const ir_node *op) {
    text *out = &printer->out;
    if (UNLIKELY(!(printer->flags & PDLVM_PRINT_GENERIC) &&
                 has_bare_generic_syntax(definition_of(printer->context, op->name))))
        write_custom_name(printer, op);
    else
        write_quoted_name(printer, op->name);
    text_add_char(out, '(');
    write_values(printer, ir_operands(printer->ir, op));
    text_add_char(out, ')');
    id_span successors = ir_successors(printer->ir, op);
    if (UNLIKELY(successors.count)) {
        text_add_char(out, '[');
        write_successors(printer, op, successors);
        text_add_char(out, ']');
    }
    if (op->properties) {
        text_add(out, " <");
        write_attribute_in_place(&printer->terms, op->properties);
        text_add_char(out, '>');
    }
}

static ir_id continue_generic_op(op_view *view) {
    op_printer *printer = view->printer;
    text *out = &printer->out;
    const ir_node *op = view->op;
    if (UNLIKELY(op->state & IR_HAS_REGIONS)) {
        ir_id region = id_span_at(ir_regions(printer->ir, op), view->regions_done);
        text_add(out, !region ? ")" : view->regions_done ? ", " : " (");
        if (region)
            return region;
    }
    if (op->attributes) {
        text_add_char(out, ' ');
        write_attribute_in_place(&printer->terms, op->attributes);
    }
    text_add(out, " : ");
    write_value_signature(printer, ir_operands(printer->ir, op), ir_results(printer->ir, op));
    return 0;
}

static void begin_op(op_printer *printer, op_view *view, const ir_node *op, bool starts_line) {
    *view = (op_view){.printer = printer, .op = op};
    if (LIKELY(starts_line))
        write_indent(printer, printer->open_ops.count);
    if (op->result_count && LIKELY(starts_line))
        write_result_names(printer, op);
    if (!(printer->flags & PDLVM_PRINT_GENERIC) && choose_custom_syntax(view))
        write_custom_name(printer, op);
    else
        begin_generic_op(printer, op);
}

static void close_region(op_printer *printer, op_view *view) {
    *view = printer->open_ops.items[--printer->open_ops.count];
    if (LIKELY(!view->is_one_line))
        write_indent(printer, printer->open_ops.count);
    text_add_char(&printer->out, '}');
    finish_region(view);
}

/* Gives the first op of the region that is left for this thread to write. */
static ir_id open_region(op_printer *printer, const ir_node *region, uint64_t jobs) {
    bool is_one_line = VEC_LAST(&printer->open_ops).is_one_line;
    text_add(&printer->out, is_one_line ? "{ " : "{\n");
    ir_id first = enter_blocks(printer, region->first_child);
    return jobs > 1 && !is_one_line && ir_has_at_most_one_block(region)
               ? print_ahead(printer, first, jobs)
               : first;
}

void write_tree(op_printer *printer, const ir_node *top, uint64_t jobs) {
    const pdlvm_ir *ir = printer->ir;
    op_view view;
    begin_op(printer, &view, top, true);
    while (job_ok(printer->job)) {
        ir_id region = view.definition ? continue_custom_op(&view) : continue_generic_op(&view);
        ir_id next;
        if (UNLIKELY(region)) {
            if (!VEC_PUSH(printer->job, &printer->open_ops, view))
                return;
            next = open_region(printer, ir_get(ir, region), view.op == top ? jobs : 1);
        } else {
            write_location(printer, view.op);
            if (view.op == top) {
                text_add_char(&printer->out, '\n');
                return;
            }
            text_add_char(&printer->out, VEC_LAST(&printer->open_ops).is_one_line ? ' ' : '\n');
            next =
                view.op->next ? view.op->next : enter_blocks(printer, ir_parent(ir, view.op)->next);
        }
        if (!VEC_LAST(&printer->open_ops).is_one_line)
            next = write_plain_lines(
                printer, next, (size_t)(printer->open_ops.count + printer->extra_depth) * INDENT);
        if (LIKELY(next && next != VEC_LAST(&printer->open_ops).elided_op))
            begin_op(printer, &view, ir_get(ir, next), !VEC_LAST(&printer->open_ops).is_one_line);
        else
            close_region(printer, &view);
    }
}

static void write_aliases(op_printer *printer, const ir_node *root) {
    declare_body_aliases(&printer->terms, printer->ir->aliases);
    count_terms(printer, root);
    write_alias_definitions(&printer->terms, true, '\n');
}

/* The op within which everything that `op` refers to is numbered. */
static const ir_node *numbering_scope(const pdlvm_ir *ir, const ir_node *op) {
    const ir_node *scope = op;
    bool is_closed = !op->operand_count && !op->result_count && !ir_successors(ir, op).count;
    while (scope->parent &&
           !(is_closed && op_has_trait(ir->context, scope->name, TRAIT_ISOLATED))) {
        scope = ir_parent_op(ir, scope);
        is_closed = true;
    }
    return scope;
}

void op_printer_open(op_printer *printer, job *job, const pdlvm_ir *ir, uint64_t flags) {
    *printer = (op_printer){job, ir->context, ir, flags, .out.job = job};
    term_writer_open(&printer->terms, &printer->out);
}

void op_printer_close(op_printer *printer) {
    term_writer_close(&printer->terms);
    VEC_FREE(printer->job, &printer->open_ops);
    VEC_FREE(printer->job, &printer->types);
}

bool mlir_print(job *job, const pdlvm_ir *ir, const ir_node *op, const pdlvm_print_options *options,
                pdlvm_writer writer, void *user) {
    op_printer printer;
    op_printer_open(&printer, job, ir, options->flags);
    printer.out.writer = writer;
    printer.out.writer_user = user;
    printer.terms.module_resources = ir->resources;
    if (numbering_build(job, &printer.numbers, ir, numbering_scope(ir, op),
                        options->flags & PDLVM_PRINT_GENERIC)) {
        if (op->id == ir->root)
            write_aliases(&printer, op);
        write_tree(&printer, op, options->jobs);
    }
    if (op->id == ir->root && write_trailer(&printer.terms, '\n'))
        text_add_char(&printer.out, '\n');
    op_printer_close(&printer);
    numbering_free(job, &printer.numbers);
    return text_finish(&printer.out);
}
