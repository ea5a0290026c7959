/* What the PDLL front end knows of a text, for editors and other tools. */
#ifndef PDLVM_SOURCE_H
#define PDLVM_SOURCE_H

#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a name stands for. The list grows at the end. */
typedef int32_t pdlvm_name_role;
enum {
    PDLVM_NAME_KEYWORD = 0,
    PDLVM_NAME_VARIABLE = 1,
    PDLVM_NAME_PARAMETER = 2, /* a `Parameter` of the rule set */
    PDLVM_NAME_PATTERN = 3,   /* or a `Conversion`, or an `Illegal` */
    PDLVM_NAME_CONSTRAINT = 4,
    PDLVM_NAME_REWRITE = 5,
    PDLVM_NAME_PHASE = 6,    /* or a `Repeat` */
    PDLVM_NAME_BUILT_IN = 7, /* or a function of the language, such as `type_of` */
    PDLVM_NAME_TYPE = 8,     /* such as `Value` */
    PDLVM_NAME_OP = 9,
    PDLVM_NAME_ATTRIBUTE = 10,
    PDLVM_NAME_MEMBER = 11, /* any other part of an op, a tuple, a region or a block */
    PDLVM_NAME_CASE = 12,   /* of an enum */
    PDLVM_NAME_FILE = 13,
    PDLVM_NAME_FOLDER = 14
};

/* The text from `start` up to `end`, which is not part of it. An absent span has no file. */
typedef struct {
    pdlvm_place start, end;
} pdlvm_span;

/* A name that the text has, or could have. It is valid during the callback only. */
typedef struct {
    pdlvm_name_role role;
    const char *name;      /* for a declaration without one, its keyword */
    const char *signature; /* for people to read: its type, its parameters or its parts; or "" */
    const char *comment;   /* the lines right above its definition, without their `//`; or "" */
    pdlvm_span span;       /* where it is written; or the start of it that has been typed */
    pdlvm_span definition; /* the name in its definition, if that is in a file */
    pdlvm_span extent;     /* only where a declaration outside any rule has it: all of that */
} pdlvm_name;

/* Receives names one by one. */
typedef void (*pdlvm_name_handler)(const pdlvm_name *name, void *user);

/* Passes on each name that the PDLL text declares or uses on that line, or on any line for 0. A
 * declaration comes after all that it holds. The text is read as pdlvm_program_load would read it,
 * but its errors are passed over and not reported. So this fails only if the input cannot be read,
 * at a limit, or if memory runs out. */
PDLVM_API pdlvm_status pdlvm_source_names(pdlvm_context *context, const pdlvm_input *input,
                                          const pdlvm_load_options *options, uint32_t line,
                                          pdlvm_name_handler handler, void *user);

/* Passes on each name that could stand at that place, in the same way. Only the text before the
 * place counts. If that ends in the start of a name, the caller picks the names that fit it. */
PDLVM_API pdlvm_status pdlvm_source_completions(pdlvm_context *context, const pdlvm_input *input,
                                                const pdlvm_load_options *options, uint32_t line,
                                                uint32_t column, pdlvm_name_handler handler,
                                                void *user);

#ifdef __cplusplus
}
#endif
#endif
