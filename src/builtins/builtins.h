/* The natives that ship with the library. They use the public API only, as a host's would. */
#ifndef PDLVM_BUILTINS_BUILTINS_H
#define PDLVM_BUILTINS_BUILTINS_H

#include "pdlvm/pdlvm.h"

/* All are constraints, which a rewrite may call too. A table ends with a row of NULLs. */
typedef struct {
    const char *name, *signature;
    pdlvm_native function;
} builtin;

extern const builtin integer_builtins[], type_builtins[], range_builtins[], ir_builtins[],
    message_builtins[];

pdlvm_status builtins_register(pdlvm_context *context);

static inline pdlvm_status holds_if(bool condition) {
    return condition ? PDLVM_OK : PDLVM_NO_MATCH;
}

/* Reads an integer attribute as an index, and gives false unless it is below `count`. */
bool argument_as_index(pdlvm_call *call, size_t argument, size_t count, size_t *index);

/* Sets a result to an i64 attribute. */
pdlvm_status give_count(pdlvm_call *call, size_t result, size_t count);

/* Sets a result to the `count` types that `element` reads from `whole`. */
typedef pdlvm_type element_reader(const pdlvm_context *context, pdlvm_type whole, size_t index);
pdlvm_status give_types(pdlvm_call *call, size_t result, pdlvm_type whole, size_t count,
                        element_reader *element);

#endif
