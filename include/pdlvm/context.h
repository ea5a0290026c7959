/* The context, which a program creates first and destroys last. */
#ifndef PDLVM_CONTEXT_H
#define PDLVM_CONTEXT_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A custom allocator, which works as realloc does. A size of 0 frees `block` and returns NULL. If
 * threads share the context, they may call the allocator and the diagnostic callback
 * concurrently. */
typedef void *(*pdlvm_allocator)(void *block, size_t size, void *user);

/* Sets one of the limits of docs/reference/limits.md by name, as in `{"region-depth", 5000}` or
 * `{"memory", 1 << 30}`. A value of 0 selects the default. An unknown name, or a value that is too
 * high, gives PDLVM_ERR_ARGUMENT. */
typedef struct {
    const char *name;
    uint64_t value;
} pdlvm_limit;

/* The options of pdlvm_context_create. */
typedef struct {
    size_t struct_size;
    pdlvm_diagnostic_handler on_diagnostic; /* NULL: failures give their status only */
    void *diagnostic_user;
    pdlvm_allocator allocator; /* NULL: the C library's. All memory comes from it. */
    void *allocator_user;
    const pdlvm_limit *limits; /* of two with one name, the later counts */
    size_t limit_count;
} pdlvm_context_options;

/* Creates a context with the shipped dialects and the built-ins. The caller owns it. Add your own
 * definitions and natives before other threads use it. A shipped dialect is loaded automatically,
 * on any thread, when its name first appears. */
PDLVM_API pdlvm_status pdlvm_context_create(const pdlvm_context_options *options,
                                            pdlvm_context **context);

/* Returns how many bytes of stack a call into the library may need under the context's limits. With
 * the defaults that is below 1 MiB in an optimised build. If you raise a limit on depth, give the
 * calling thread this much. */
PDLVM_API size_t pdlvm_context_stack_size(const pdlvm_context *context);

/* Frees the context. Destroy its VMs, programs and IR first. NULL is ignored. */
PDLVM_API void pdlvm_context_destroy(pdlvm_context *context);

#ifdef __cplusplus
}
#endif
#endif
