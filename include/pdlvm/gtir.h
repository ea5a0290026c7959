/* GT4Py's notation for its iterator IR, as ops of the `tuple`, `lambda` and `gtir` dialects.
 * docs/gtir.md describes the notation and the ops. */
#ifndef PDLVM_GTIR_H
#define PDLVM_GTIR_H

#include "ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads declarations and one expression into a module that holds one `gtir.program`. The caller
 * owns the IR. */
PDLVM_API pdlvm_status pdlvm_gtir_read(pdlvm_context *context, const pdlvm_input *input,
                                       pdlvm_ir **ir);

/* Prints such a module, with values that are used more than once as lets. If the notation cannot
 * express it, this fails before anything is written. */
PDLVM_API pdlvm_status pdlvm_gtir_print(pdlvm_ir *ir, pdlvm_writer writer, void *user);

#ifdef __cplusplus
}
#endif
#endif
