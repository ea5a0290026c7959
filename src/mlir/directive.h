/* The elements of formats that carry meaning. Each reads a piece of syntax, says whether it can
 * express an op's parts without loss, and writes it. */
#ifndef PDLVM_MLIR_DIRECTIVE_H
#define PDLVM_MLIR_DIRECTIVE_H

#include "mlir/format.h"
#include "mlir/op_printer.h"
#include "mlir/op_reader.h"

#define ROLE_BIT(role) (1U << (role))

enum {
    TAKES_VALUES = ROLE_BIT(ROLE_OPERAND) | ROLE_BIT(ROLE_RESULT),
    TAKES_ONLY_SINGLE = 1 << ROLE_COUNT,
    TAKES_ONLY_VARIADIC = 2 << ROLE_COUNT,
    SHOWS_ITEMS = 4 << ROLE_COUNT,
    SHOWS_TYPES = 8 << ROLE_COUNT
};

typedef struct directive {
    const char *name;
    unsigned parameters[DIRECTIVE_PARAMETER_LIMIT]; /* role bits and the flags above; 0 ends them */
    bool takes_type;                                /* as an optional last argument */
    bool spaces_itself;
    /* Whether its syntax is next, for an optional group that starts with it. May be NULL. */
    bool (*is_next)(op_reader *reader, const op_part *part);
    bool (*read)(op_reader *reader, op_draft *draft, const format_step *step);
    bool (*fits)(op_view *view, const format_step *step); /* NULL: always */
    void (*write)(op_view *view, const format_step *step);
} directive;

/* In directive_values.c. */
extern const directive operands_directive, successors_directive, type_directive,
    leading_type_directive, functional_type_directive, named_values_directive;

/* In directive_attributes.c. */
extern const directive attribute_directive, attr_dict_directive, keyword_attr_dict_directive;

/* In directive_arguments.c. */
extern const directive signature_directive, argument_directive, initialized_arguments_directive;

/* Whether an attribute's first token tells that it is there. */
bool form_is_recognizable(const attribute_form *form);

/* A string with no type of its own. These give 0 on failure, and for any other attribute. */
term_id read_plain_string(op_reader *reader);
term_id plain_string_name(const pdlvm_context *context, term_id attribute);

static inline draft_part *draft_part_of(const op_draft *draft, const format_step *step,
                                        uint32_t parameter) {
    return &draft->parts.items[step->parts[parameter]];
}

static inline const op_part *step_part(const op_definition *definition, const format_step *step,
                                       uint32_t parameter) {
    return &definition->parts[step->parts[parameter]];
}

static inline index_range range_between(uint32_t first, uint32_t end) {
    return (index_range){first, end - first};
}

/* Notes that the draft's types from `first` on, which were written at `at`, are the part's. */
static inline void draft_set_types(const op_draft *draft, draft_part *part, uint32_t first,
                                   const char *at) {
    part->types = range_between(first, draft->types.count);
    part->types_at = at;
}

static inline id_span view_group(const op_view *view, const format_step *step, uint32_t parameter) {
    return op_group(view->printer->ir, view->op, view->definition,
                    step_part(view->definition, step, parameter));
}

static inline term_id view_attribute(const op_view *view, const format_step *step,
                                     uint32_t parameter) {
    return attr_dictionary_get(view->printer->context, view->op->properties,
                               step_part(view->definition, step, parameter)->name);
}

#endif
