/* GT4Py's notation for its iterator IR, as ops of the `tuple`, `lambda` and `gtir` dialects.
 * docs/reference/gtir.md describes the notation and the ops. */
#ifndef PDLVM_GTIR_H
#define PDLVM_GTIR_H

#include "text.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads GTIR text, which is declarations followed by a program or an expression, into a module that
 * holds one `gtir.program`. The caller owns the IR. It is always valid, so PDLVM_READ_UNVERIFIED
 * has no effect. */
PDLVM_API pdlvm_status pdlvm_gtir_read(pdlvm_context *context, const pdlvm_input *input,
                                       const pdlvm_read_options *options, pdlvm_ir **ir);

/* Prints a module that holds a `gtir.program` as GTIR text. A value that is used more than once
 * becomes a let. If the notation cannot express the module, this fails before anything is written.
 * The PDLVM_PRINT_* flags are refused. */
PDLVM_API pdlvm_status pdlvm_gtir_print(pdlvm_ir *ir, const pdlvm_print_options *options,
                                        pdlvm_writer writer, void *user);

#ifdef __cplusplus
}
#endif
#endif
