/* Short accounts of single ops, whose cost does not depend on the IR around them. */
#ifndef PDLVM_DRIVER_OP_SKETCH_H
#define PDLVM_DRIVER_OP_SKETCH_H

#include "driver/value_names.h"
#include "mlir/op_printer.h"

typedef struct {
    op_printer printer;
    value_names names;
    text named;
    bool is_gtir;          /* so symbols and literals are written where they are used */
    bool shows_gtir_types; /* of results; they are long, so they are left out by default */
} op_sketcher;

/* It must not move afterwards. */
void sketcher_open(op_sketcher *self, job *job, const pdlvm_ir *ir);
void sketcher_close(op_sketcher *self);

/* Whether the op gets no line of its own. */
bool sketch_omits(const op_sketcher *self, const ir_node *op);

/* The op's lines, which last until the next call. Regions are `{...}`, unless they are asked for
 * and small. Check the job. */
const char *sketch_op(op_sketcher *self, const ir_node *op, bool with_regions);

#endif
