/* The natives that ship with the library. They use the public API only, as a host's would. */
#ifndef PDLVM_BUILTINS_BUILTINS_H
#define PDLVM_BUILTINS_BUILTINS_H

#include "pdlvm/pdlvm.h"

/* One call of a built-in. */
typedef struct {
    pdlvm_call *call;
    pdlvm_context *context;
    pdlvm_ir *ir;
    int variant; /* from its row: which of the function's operations is meant */

    /* A first result of either kind is left here, where none means no match. */
    pdlvm_attr attr;
    pdlvm_type type;
} invocation;

typedef enum {
    CONSTRAINT,         /* no match if a single argument is null */
    LENIENT_CONSTRAINT, /* is given null arguments too */
    OUTER_CONSTRAINT,   /* as CONSTRAINT, but see PDLVM_NATIVE_READS_OUTER_OPS */
    FAR_CONSTRAINT,     /* as CONSTRAINT, but looks into other functions */
    REWRITE             /* as CONSTRAINT, but may change the IR */
} builtin_role;

/* A table ends with a row of zeros. */
typedef struct {
    const char *name, *signature;
    pdlvm_status (*function)(invocation *self);
    int variant;
    builtin_role role;
} builtin;

extern const builtin arithmetic_builtins[], comparison_builtins[], conversion_builtins[],
    attribute_builtins[], collection_builtins[], string_builtins[], type_builtins[],
    shape_builtins[], sparse_builtins[], enum_builtins[], math_builtins[], layout_builtins[],
    affine_builtins[], range_builtins[], ir_builtins[], structure_builtins[], edit_builtins[],
    type_conversion_builtins[];

/* All of those, and then NULL. */
extern const builtin *const builtin_tables[];

pdlvm_status builtins_register(pdlvm_context *context);

#endif
