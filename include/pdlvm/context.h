/* The context: the first thing a host creates and the last it destroys. */
#ifndef PDLVM_CONTEXT_H
#define PDLVM_CONTEXT_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Works as realloc does. A size of 0 frees `block` and gives NULL. If threads share the context,
 * they may call this, and the diagnostic callback, at once. */
typedef void *(*pdlvm_allocator)(void *block, size_t size, void *user);

/* Sets a limit of docs/reference/limits.md by its name, as in {"region-depth", 5000} or {"memory",
 * 1 << 30}. A value of 0 is the default. An unknown name or too high a value is PDLVM_ERR_ARGUMENT.
 */
typedef struct {
    const char *name;
    uint64_t value;
} pdlvm_limit;

typedef struct {
    size_t struct_size;
    pdlvm_diagnostic_handler on_diagnostic; /* NULL: failures give their status only */
    void *diagnostic_user;
    pdlvm_allocator allocator; /* NULL: the C library's. All memory comes from it. */
    void *allocator_user;
    const pdlvm_limit *limits; /* of two with one name, the later counts */
    size_t limit_count;
} pdlvm_context_options;

/* Creates a context with the built-in dialects and natives. The caller owns it.
 * Add definitions and natives before other threads use it. A built-in dialect loads by itself when
 * its name is first met, on any thread. */
PDLVM_API pdlvm_status pdlvm_context_create(const pdlvm_context_options *options,
                                            pdlvm_context **context);

/* The bytes of stack that a call into the library may need under the context's limits. With the
 * defaults it is below 1 MiB in an optimised build. Who raises a depth must provide this much. */
PDLVM_API size_t pdlvm_context_stack_size(const pdlvm_context *context);

/* Destroy the context's VMs, programs and IR first. NULL is ignored. */
PDLVM_API void pdlvm_context_destroy(pdlvm_context *context);

#ifdef __cplusplus
}
#endif
#endif
