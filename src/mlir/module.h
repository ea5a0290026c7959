/* A whole MLIR file, read into an arena. */
#ifndef PDLVM_MLIR_MODULE_H
#define PDLVM_MLIR_MODULE_H

#include "ir/arena.h"

/* The root is the file's one `builtin.module`, or a new one around its ops. The IR is not yet
 * verified. Gives NULL on failure. */
pdlvm_ir *mlir_read_module(job *job, const pdlvm_input *input);

#endif
