/* Reads the functions of a module on several threads.
 *
 * Where a function starts is guessed from the layout of the lines. Each thread reads the sections
 * between such guesses, in silence, into blocks of their own. The file's reader then takes a
 * section's ops if it comes to exactly that place, in the state that the thread assumed. It reads
 * all other text itself, so a wrong guess costs only time, and errors are those of one thread. */
#ifndef PDLVM_MLIR_READ_AHEAD_H
#define PDLVM_MLIR_READ_AHEAD_H

#include "mlir/op_reader.h"

/* Does what read_op does, but may add many ops. */
bool read_op_or_section(op_reader *reader, op_state *owner, ir_node *block);

static inline bool read_next_ops(op_reader *reader, op_state *owner, ir_node *block) {
    return UNLIKELY(reader->jobs > 1) ? read_op_or_section(reader, owner, block)
                                      : read_op(reader, owner, block);
}

void read_ahead_free(op_reader *reader);

#endif
