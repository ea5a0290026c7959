/* Programs: rule sets, compiled to bytecode and linked. */
#ifndef PDLVM_PROGRAM_H
#define PDLVM_PROGRAM_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It never changes once loaded, so threads may share it. */
typedef struct pdlvm_program pdlvm_program;

enum {
    /* An unbound native is a warning at load, and an error only if it is called. */
    PDLVM_LOAD_ALLOW_UNBOUND = 1
};

typedef struct {
    size_t struct_size;
    uint64_t flags;
} pdlvm_load_options;

/* Loads `pdl` and `pdl_interp` rules as one set, and binds their natives. At equal benefit, a rule
 * of an earlier input wins. The caller owns the program. */
PDLVM_API pdlvm_status pdlvm_program_load(pdlvm_context *context, const pdlvm_input *inputs,
                                          size_t count, const pdlvm_load_options *options,
                                          pdlvm_program **program);

/* Destroy the program's VMs first. NULL is ignored. */
PDLVM_API void pdlvm_program_destroy(pdlvm_program *program);

/* A rule is a pattern, or a rewriter function of `pdl_interp`. They are numbered from 0 as written,
 * and one without a name is called `file:line`. The strings live as long as the program. */
PDLVM_API size_t pdlvm_program_rule_count(const pdlvm_program *program);
PDLVM_API const char *pdlvm_program_rule_name(const pdlvm_program *program, size_t rule);
PDLVM_API pdlvm_place pdlvm_program_rule_place(const pdlvm_program *program, size_t rule);

/* The size of the instructions, in bytes. */
PDLVM_API size_t pdlvm_program_code_size(const pdlvm_program *program);

/* Writes the bytecode for people to read. The layout may change between releases. */
PDLVM_API pdlvm_status pdlvm_program_disassemble(const pdlvm_program *program, pdlvm_writer writer,
                                                 void *user);

#ifdef __cplusplus
}
#endif
#endif
