/* Reading and printing MLIR text. */
#ifndef PDLVM_TEXT_H
#define PDLVM_TEXT_H

#include "ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The flags of pdlvm_read_options. */
enum { PDLVM_READ_UNVERIFIED = 1 << 0 /* leave out pdlvm_ir_verify */ };

/* The options of pdlvm_ir_read and pdlvm_gtir_read. */
typedef struct {
    size_t struct_size;
    uint64_t flags; /* PDLVM_READ_* */
    /* The most threads on which the functions of MLIR text are read and verified; 0 is one. The IR
     * and the diagnostics are the same for any number, unless memory runs out. The context's
     * allocator must then be safe to call from several threads. */
    uint64_t jobs;
} pdlvm_read_options;

/* Reads and verifies a module. If the text is not a single `builtin.module`, one is put around its
 * ops. The caller owns the IR, which keeps its own copy of the text. */
PDLVM_API pdlvm_status pdlvm_ir_read(pdlvm_context *context, const pdlvm_input *input,
                                     const pdlvm_read_options *options, pdlvm_ir **ir);

/* The flags of pdlvm_print_options. */
enum {
    PDLVM_PRINT_GENERIC = 1 << 0,  /* generic syntax even for ops that have a custom one */
    PDLVM_PRINT_LOCATIONS = 1 << 1 /* `loc(...)` after each op and block argument */
};

/* The options of the functions that print IR. */
typedef struct {
    size_t struct_size;
    uint64_t flags; /* PDLVM_PRINT_* */
    uint64_t jobs;  /* as for reading; the writer is called from the caller's thread only */
} pdlvm_print_options;

/* Prints the module. It need not be valid: an op that its custom syntax cannot express is printed
 * in generic syntax. After a failure the writer may have received part of the text. */
PDLVM_API pdlvm_status pdlvm_ir_print(const pdlvm_ir *ir, const pdlvm_print_options *options,
                                      pdlvm_writer writer, void *user);

/* Prints an op with its regions, and then a newline. Values are numbered from the nearest isolated
 * op around it, such as its function, so the cost is in proportion to that op's size. Aliases and
 * the `{-# ... #-}` trailer are printed only for the outermost op. */
PDLVM_API pdlvm_status pdlvm_op_print(const pdlvm_ir *ir, pdlvm_op op,
                                      const pdlvm_print_options *options, pdlvm_writer writer,
                                      void *user);

#ifdef __cplusplus
}
#endif
#endif
