/* Custom syntax as data. A format string is compiled, when its definition is loaded, to a flat list
 * of steps, which reading and printing both interpret. docs/reference/formats.md describes the
 * language. */
#ifndef PDLVM_MLIR_FORMAT_H
#define PDLVM_MLIR_FORMAT_H

#include "ir/definition.h"
#include "mlir/literals.h"
#include "mlir/term_reader.h"

enum { DIRECTIVE_PARAMETER_LIMIT = 6 };

typedef enum {
    STEP_LITERAL,
    STEP_DIRECTIVE,
    STEP_REGIONS, /* apart from the directives, since printing leaves the op there and comes back */
    STEP_OPTIONAL, /* goes on if what follows is present, and otherwise to `target` */
    STEP_JUMP,
    STEP_REPEAT, /* ends a clause of an `oilist`; a reader goes back to `target` */
    STEP_END
} step_kind;

typedef struct format_step {
    step_kind kind;
    uint8_t spaces; /* before it, when printed */
    uint8_t parts[DIRECTIVE_PARAMETER_LIMIT];
    term_id detail; /* a directive's last argument, if that is a type or a name */
    uint32_t target;
    slice literal;
    const struct directive *directive;
    part_set shows, shows_types; /* the parts whose items, and whose types, it stands for */
    part_set anchors;            /* an optional group is printed if any of these is present */
    /* A reader would take its text for that of an earlier step, unless the op has all of `needs`
     * and none of `excludes`. */
    part_set needs, excludes;
} format_step;

/* Compiles the format that starts at the reader's position, up to but not including a `;`.
 * Gives NULL on failure. */
const format_step *format_compile(term_reader *reader, const op_definition *definition,
                                  pool *storage);

/* In format_ambiguity.c. Sets `needs` and `excludes`. */
void format_mark_ambiguities(const pdlvm_context *context, const op_definition *definition,
                             format_step *steps);

/* In directive_attributes.c. Whether custom syntax can write the attribute in that form. */
bool attribute_has_form(const pdlvm_context *context, term_id attribute,
                        const attribute_form *form);

#endif
