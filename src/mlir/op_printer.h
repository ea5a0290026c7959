/* Prints ops, blocks and regions. It does not recurse: the printing of an op stops at each of its
 * regions, and goes on from its view when the region is done. */
#ifndef PDLVM_MLIR_OP_PRINTER_H
#define PDLVM_MLIR_OP_PRINTER_H

#include "ir/definition.h"
#include "mlir/numbering.h"
#include "mlir/term_writer.h"
#include "pdlvm/text.h"

typedef struct op_printer op_printer;

/* An op whose printing is under way. */
typedef struct {
    op_printer *printer;
    const ir_node *op;
    const op_definition *definition; /* NULL if it is printed in generic syntax */
    uint32_t regions_done;           /* of the op, or in custom syntax of the current step */

    /* Custom syntax only. */
    uint32_t step;
    part_set shown;            /* the parts that the format's own steps express */
    ir_id declared_region;     /* whose entry block the steps so far have declared, or 0 */
    uint32_t arguments_named;  /* how many of that block's arguments they have named */
    ir_id applied_region;      /* which the name of its one op stands for, or 0 */
    ir_id elided_op;           /* the terminator that the current region leaves out, or 0 */
    ir_id hidden_region;       /* one that a directive has shown in its own way, or 0 */
    bool is_indented;          /* the current region stands one level further in */
    term_id only_elided_flags; /* if set, all other defaults are written */
    bool is_one_line; /* it is one op, which follows its brace and has no names for its results */
    bool may_take_operand; /* an optional operand was left out, with nothing after it yet */
    bool may_take_type;    /* a dialect's attribute came last, which a `:` would go on with */
} op_view;

/* An op name that was written lately, as generic syntax has it. */
typedef struct {
    term_id name;
    uint32_t size;
    char data[32];
} quoted_name;

/* Writes the name of a value or a block, with its sigil. */
typedef struct {
    void (*write)(void *state, text *out, const ir_node *node);
    void *state;
} node_namer;

struct op_printer {
    job *job;
    const pdlvm_context *context;
    const pdlvm_ir *ir;
    uint64_t flags;
    text out;
    term_writer terms;
    numbering numbers;
    node_namer namer; /* if it is set, it takes the place of `numbers` for single ops */
    VEC(op_view) open_ops;
    uint32_t extra_depth; /* how many of those are indented */
    id_vec types;         /* scratch space */
    quoted_name quoted_names[256];
};

static inline quoted_name *quoted_name_slot(const op_printer *printer, term_id name) {
    return (quoted_name *)&printer->quoted_names[name % COUNT_OF(printer->quoted_names)];
}

/* Lets the printing of the op go on after a region. */
static inline void finish_region(op_view *view) {
    view->regions_done++;
    view->declared_region = view->arguments_named = 0;
    view->printer->extra_depth -= view->is_indented;
    view->is_indented = view->is_one_line = false;
}

/* Prints `op`, and with the root also the aliases and the trailer. */
bool mlir_print(job *job, const pdlvm_ir *ir, const ir_node *op, const pdlvm_print_options *options,
                pdlvm_writer writer, void *user);

/* `flags` are PDLVM_PRINT_*. The printer's `out` and `numbers` are left to its owner to free. */
void op_printer_open(op_printer *printer, job *job, const pdlvm_ir *ir, uint64_t flags);
void op_printer_close(op_printer *printer);

/* Writes the op as whole lines, within those that are open. */
void write_tree(op_printer *printer, const ir_node *top, uint64_t jobs);

/* Starts a further line of the op that is being written. */
void write_newline(op_printer *printer);

/* In plain_lines.c. Writes as many ops from `first` on as it can, and gives the next one. That is
 * never past the last of the block. */
ir_id write_plain_lines(op_printer *printer, ir_id first, size_t indent);

/* In op_terms.c. The values must be numbered, and nothing be written yet. */
void count_terms(op_printer *printer, const ir_node *root);

/* In op_pieces.c. Lists have commas between their items. */
void write_result_names(op_printer *printer, const ir_node *op);
void write_block_name(op_printer *printer, uint32_t number);
void write_values(op_printer *printer, id_span values);
void write_value_types(op_printer *printer, id_span values);
void write_successors(op_printer *printer, const ir_node *op, id_span blocks);

/* `(a, b) -> c` from the types of values, and its part after the arrow. */
void write_result_value_types(op_printer *printer, id_span results);
void write_value_signature(op_printer *printer, id_span inputs, id_span results);

/* ` loc(...)`, if locations were asked for. */
void write_location(op_printer *printer, const ir_node *node);

static inline void write_value(op_printer *printer, const ir_node *value) {
    write_values(printer, (id_span){&value->id, 1});
}

static inline void write_comma_unless_first(op_printer *printer, uint32_t index) {
    if (index)
        text_add(&printer->out, ", ");
}

/* In format_printer.c. Whether the op reads back the same from custom syntax; if so, it sets up the
 * view for that. */
bool choose_custom_syntax(op_view *view);

/* Writes on, and gives the region that comes next, or 0 at the end of the op. */
ir_id continue_custom_op(op_view *view);

#endif
