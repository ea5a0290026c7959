/* A whole MLIR file, read into an arena. */
#ifndef PDLVM_MLIR_MODULE_H
#define PDLVM_MLIR_MODULE_H

#include "ir/arena.h"

/* An IR that has the text, and nothing else yet. Gives NULL on failure. */
pdlvm_ir *mlir_load_text(job *job, const pdlvm_input *input);

/* The root becomes the file's one `builtin.module`, or a new one around its ops. The IR is not yet
 * verified, and after a failure can only be destroyed.  */
bool mlir_read_module(job *job, pdlvm_ir *ir, uint64_t jobs);

#endif
