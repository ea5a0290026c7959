/* The printer's own numbering takes a walk of the whole function, so it is given other names. */
#include "trace/op_sketch.h"

#include "ir/walk.h"

enum { MOST_NESTED = 12, MOST_VISITED = 64, MOST_PARTS = 64 };

static void write_node_name(void *names, text *out, const ir_node *node) {
    if (ir_kind(node) == IR_BLOCK)
        add_block_name(names, out, node);
    else
        add_value_name(names, out, node);
}

void sketcher_open(op_sketcher *self, job *job, const pdlvm_ir *ir) {
    *self = (op_sketcher){.names = {.job = job, .ir = ir}, .is_terse = ir->notation_name != NULL};
    op_printer_open(&self->printer, job, ir, 0);
    self->printer.namer = (node_namer){write_node_name, &self->names};
    declare_body_aliases(&self->printer.terms, ir->aliases);
}

void sketcher_close(op_sketcher *self) {
    op_printer_close(&self->printer);
    text_finish(&self->printer.out);
    value_names_free(&self->names);
}

bool sketch_omits(const op_sketcher *self, const ir_node *op) {
    return self->is_terse && self->printer.ir->notation_name(self->printer.ir, op);
}

static bool has_small_regions(const op_sketcher *self, const ir_node *top) {
    const pdlvm_ir *ir = self->printer.ir;
    uint32_t visited = 0, shown = 0;
    for (const ir_node *op = ir_first_nested(ir, top); op->id; op = ir_next_preorder(ir, op, top)) {
        shown += !sketch_omits(self, op);
        if (++visited > MOST_VISITED || shown > MOST_NESTED)
            return false;
    }
    return true;
}

/* An op under way. Its regions are shown in full if `depth` is not negative. */
typedef struct {
    op_sketcher *sketcher;
    op_view view;
    int depth;
} sketch;

static void write_op(op_sketcher *self, const ir_node *op, int depth);

static void start_line(text *out, int depth) {
    text_add_format(out, "\n%*s", 2 * depth, "");
}

static void write_arguments(const sketch *self, const ir_node *block) {
    op_printer *printer = self->view.printer;
    id_span arguments = ir_arguments(printer->ir, block);
    text_add(&printer->out, "(");
    for (uint32_t i = 0; i < arguments.count; i++) {
        const ir_node *argument = ir_get(printer->ir, arguments.items[i]);
        write_comma_unless_first(printer, i);
        write_value(printer, argument);
        if (!self->sketcher->is_terse || self->sketcher->shows_terse_types) {
            text_add(&printer->out, ": ");
            write_type(&printer->terms, argument->type);
        }
    }
    text_add(&printer->out, "):");
}

/* One of several blocks is never shown in full. */
static void write_region(sketch *self, ir_id region) {
    op_printer *printer = self->view.printer;
    const pdlvm_ir *ir = printer->ir;
    const ir_node *block = ir_get(ir, ir_get(ir, region)->first_child);
    text_add_char(&printer->out, '{');
    bool has_header = block->argument_count > self->view.arguments_named;
    if (has_header)
        write_arguments(self, block);
    if (block->next || (self->depth < 0 && block->first_child)) {
        text_add(&printer->out, has_header ? " ..." : "...");
    } else if (block->first_child) {
        for (const ir_node *op = ir_get(ir, block->first_child); op->id; op = ir_get(ir, op->next))
            if (!sketch_omits(self->sketcher, op)) {
                start_line(&printer->out, self->depth + 1);
                write_op(self->sketcher, op, self->depth + 1);
            }
        start_line(&printer->out, self->depth);
    }
    text_add_char(&printer->out, '}');
    finish_region(&self->view);
}

static void write_dictionary(op_printer *printer, const char *opener, term_id dictionary,
                             const char *closer) {
    if (!dictionary)
        return;
    text_add(&printer->out, opener);
    write_attribute(&printer->terms, dictionary);
    text_add(&printer->out, closer);
}

static void write_generic(sketch *self) {
    op_printer *printer = self->view.printer;
    const pdlvm_ir *ir = printer->ir;
    const ir_node *op = self->view.op;
    text *out = &printer->out;
    bool is_terse = self->sketcher->is_terse;
    id_span successors = ir_successors(ir, op), regions = ir_regions(ir, op);
    text_add_format(out, is_terse ? "%s(" : "\"%s\"(", ir_op_name(ir, op));
    write_values(printer, ir_operands(ir, op));
    text_add(out, successors.count ? ")[" : ")");
    write_successors(printer, op, successors);
    text_add(out, successors.count ? "]" : "");
    /* In another notation, those of an op with a region only declare the names within it. */
    write_dictionary(printer, " <", is_terse && regions.count ? 0 : op->properties, ">");
    for (uint32_t i = 0; i < regions.count; i++) {
        text_add(out, i ? ", " : is_terse ? " " : " (");
        write_region(self, regions.items[i]);
    }
    text_add(out, regions.count && !is_terse ? ")" : "");
    write_dictionary(printer, " ", op->attributes, "");
    if (!is_terse) {
        text_add(out, " : ");
        write_value_signature(printer, ir_operands(ir, op), ir_results(ir, op));
    } else if (self->sketcher->shows_terse_types && op->result_count) {
        text_add(out, " : ");
        write_value_types(printer, ir_results(ir, op));
    }
}

static bool has_many_parts(const pdlvm_ir *ir, const ir_node *op) {
    id_span regions = ir_regions(ir, op);
    uint64_t count = (uint64_t)op->operand_count + op->result_count + regions.count +
                     ir_successors(ir, op).count;
    for (uint32_t i = 0; i < regions.count && count <= MOST_PARTS; i++)
        count += ir_get(ir, ir_get(ir, regions.items[i])->first_child)->argument_count;
    return count > MOST_PARTS;
}

/* It recurses at most MOST_NESTED deep. */
static void write_op(op_sketcher *self, const ir_node *op, int depth) {
    op_printer *printer = &self->printer;
    const pdlvm_ir *ir = printer->ir;
    if (has_many_parts(ir, op)) {
        text_add_format(&printer->out, "\"%s\"(...) with %u operand%s and %u result%s",
                        ir_op_name(ir, op), op->operand_count, PLURAL(op->operand_count),
                        op->result_count, PLURAL(op->result_count));
        return;
    }
    write_values(printer, ir_results(ir, op));
    text_add(&printer->out, op->result_count ? " = " : "");
    sketch current = {self, {.printer = printer, .op = op}, depth};
    if (self->is_terse || !choose_custom_syntax(&current.view)) {
        write_generic(&current);
        return;
    }
    text_add(&printer->out, ir_op_name(ir, op));
    for (ir_id region; job_ok(printer->job) && (region = continue_custom_op(&current.view));)
        write_region(&current, region);
}

const char *sketch_op(op_sketcher *self, const ir_node *op, bool with_regions) {
    self->printer.out.size = 0;
    write_op(self, op, with_regions && has_small_regions(self, op) ? 0 : -1);
    return text_string(&self->printer.out);
}
