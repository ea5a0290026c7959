/* Prints the ops of a module's block on several threads.
 *
 * Each thread prints a few ops at a time into a buffer, and the calling thread writes the buffers
 * in order. The numbers of distinct attributes and the keys of resources depend on all that came
 * before, so the first op that has one ends this. So does a failure, which is not reported. */
#ifndef PDLVM_MLIR_PRINT_AHEAD_H
#define PDLVM_MLIR_PRINT_AHEAD_H

#include "mlir/op_printer.h"

/* Starts at `first`. Gives the op of that block with which the printer must go on, or 0. */
ir_id print_ahead(op_printer *printer, ir_id first, uint64_t jobs);

#endif
