/* Op definitions and constraints, from dialect files. docs/reference/dialects.md describes the
 * format. */
#ifndef PDLVM_DIALECTS_H
#define PDLVM_DIALECTS_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds all definitions of a dialect file to the context, or none if it fails. Each replaces any
 * earlier definition of the same name, except those of `builtin.module` and of the `pdl` and
 * `pdl_interp` ops. Call it before other threads use the context and before rules mention the ops,
 * and never from the diagnostic callback. Loading the same text again takes no more memory. */
PDLVM_API pdlvm_status pdlvm_dialect_load(pdlvm_context *context, const pdlvm_input *input);

/* Returns whether the op of that name, such as "arith.addi", has a definition. */
PDLVM_API bool pdlvm_dialect_defines_op(pdlvm_context *context, const char *name);

/* Fields. A dialect file may give named fields to a dialect's types and attributes. */

/* Gets the fields of an attribute as a dictionary, defaults included; or none if it has no
 * fields. */
PDLVM_API pdlvm_status pdlvm_attr_fields(pdlvm_context *context, pdlvm_attr attr, pdlvm_attr *out);

/* Gets the fields of a type as a dictionary, defaults included; or none if it has no fields. */
PDLVM_API pdlvm_status pdlvm_type_fields(pdlvm_context *context, pdlvm_type type, pdlvm_attr *out);

/* Builds a dialect's attribute from its name, such as "gpu.loop_dim_map", and a dictionary of its
 * fields. An integer may be of any type, provided that its value fits the field. */
PDLVM_API pdlvm_status pdlvm_attr_from_fields(pdlvm_context *context, const char *name,
                                              pdlvm_attr fields, pdlvm_attr *out);

/* Builds a dialect's type from its name and a dictionary, as pdlvm_attr_from_fields does. */
PDLVM_API pdlvm_status pdlvm_type_from_fields(pdlvm_context *context, const char *name,
                                              pdlvm_attr fields, pdlvm_type *out);

/* Enums and flags. An enum is identified by the names of an op and of its attribute, such as
 * "arith.cmpi" and "predicate". A set of flags counts as an enum whose case is a list of words,
 * such as "nnan,ninf". Where there is no answer, these functions give none or false and do not
 * fail. */

/* Returns whether the op's definition names the cases of its attribute `name`. */
PDLVM_API bool pdlvm_enum_is_defined(pdlvm_context *context, const char *op, const char *name);

/* Gets the attribute that represents the case `words`. */
PDLVM_API pdlvm_status pdlvm_enum_case(pdlvm_context *context, const char *op, const char *name,
                                       const char *words, pdlvm_attr *out);

/* Gets the name of the case that `attr` represents, as a string attribute. */
PDLVM_API pdlvm_status pdlvm_enum_case_name(pdlvm_context *context, const char *op,
                                            const char *name, pdlvm_attr attr, pdlvm_attr *out);

/* Gets the bits of an attribute that a dialect file declares as `flags`, or of an integer of at
 * most 64 bits. Returns false for any other attribute. */
PDLVM_API bool pdlvm_flags_bits(const pdlvm_context *context, pdlvm_attr flags, uint64_t *bits);

/* Gets the bits that `words` stand for in the set of flags that `like` belongs to. `like` must be a
 * flags attribute, not a plain integer. */
PDLVM_API bool pdlvm_flags_named(const pdlvm_context *context, pdlvm_attr like, const char *words,
                                 uint64_t *bits);

/* Builds an attribute of the same set of flags as `like`, with the given bits. */
PDLVM_API pdlvm_status pdlvm_flags_from_bits(pdlvm_context *context, pdlvm_attr like, uint64_t bits,
                                             pdlvm_attr *out);

#ifdef __cplusplus
}
#endif
#endif
