/* An example is the IR for a sketch: a function that takes the values which no op defines, and
 * returns those which no op uses. */
#ifndef PDLVM_CYCLES_EXAMPLE_H
#define PDLVM_CYCLES_EXAMPLE_H

#include "cycles/sketch.h"
#include "pdlvm/ir.h"

#define EXAMPLE_FUNCTION "func.func"
#define EXAMPLE_RETURN "func.return"
#define EXAMPLE_NAME "f"

/* Builds a completed sketch with the terms that its cells have now, and notes their nodes. Gives
 * NULL if there is no such IR, or on failure. The IR is not yet verified. */
pdlvm_ir *example_build(sketch *self);

/* Gives one op the types and attributes that its cells have now. */
bool example_update_op(sketch *self, pdlvm_ir *ir, cell_id op);

/* The function, and the last op of its last block. They are null if rules have erased them. */
const ir_node *example_function(const pdlvm_ir *ir);
const ir_node *example_end(const pdlvm_ir *ir);

enum { MOST_IMPORTED_NODES = 256 };

/* The cell for each op, by its node. */
typedef struct {
    cell_id of[MOST_IMPORTED_NODES];
} imported_ops;

/* `before` was built from the sketch, and rules have made `ir` of it. Adds its ops as absent ones,
 * tied to the unknowns that they stem from. So a match that is joined with them tells what the
 * example lacks for it. Gives false if the sketch is void. */
bool example_import_run(sketch *self, const pdlvm_ir *before, const pdlvm_ir *ir,
                        imported_ops *ops);

/* Makes an empty sketch one that builds this IR again, but for any regions and branches. */
bool example_import(sketch *self, const pdlvm_ir *ir);

#endif
