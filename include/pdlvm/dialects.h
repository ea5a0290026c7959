/* Op definitions and constraints, from dialect files. docs/reference/dialects.md describes the
 * format. */
#ifndef PDLVM_DIALECTS_H
#define PDLVM_DIALECTS_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds all of the file's definitions to the context, or on failure none. Each replaces any earlier
 * one of its name, but those of `builtin.module` and of the `pdl` and `pdl_interp` ops are fixed.
 * Call it before other threads use the context, and before the ops appear in rules, and not from
 * the diagnostic callback. Loading the same text again takes no more memory. */
PDLVM_API pdlvm_status pdlvm_dialect_load(pdlvm_context *context, const pdlvm_input *input);

/* Whether an op of that name, such as "arith.addi", has a definition. */
PDLVM_API bool pdlvm_dialect_defines_op(pdlvm_context *context, const char *name);

/* Fields. A dialect file may give them to a dialect's types and attributes. */

/* A dictionary of the fields, defaults included. It is none for anything that has no fields. */
PDLVM_API pdlvm_status pdlvm_attr_fields(pdlvm_context *context, pdlvm_attr attr, pdlvm_attr *out);
PDLVM_API pdlvm_status pdlvm_type_fields(pdlvm_context *context, pdlvm_type type, pdlvm_attr *out);

/* Builds one from its name, such as "gpu.loop_dim_map", and a dictionary. An integer may be of any
 * type, if it fits its field. */
PDLVM_API pdlvm_status pdlvm_attr_from_fields(pdlvm_context *context, const char *name,
                                              pdlvm_attr fields, pdlvm_attr *out);
PDLVM_API pdlvm_status pdlvm_type_from_fields(pdlvm_context *context, const char *name,
                                              pdlvm_attr fields, pdlvm_type *out);

/* Enums. One is known by an op and its attribute, such as "arith.cmpi" and "predicate". A set of
 * flags counts as one, and its case is a list of words, such as "nnan,ninf". What has no answer
 * gives none or false, and is no error. */

/* Whether the op's definition gives names to the cases of that attribute. */
PDLVM_API bool pdlvm_enum_is_defined(pdlvm_context *context, const char *op, const char *name);

/* The attribute that the words stand for. */
PDLVM_API pdlvm_status pdlvm_enum_case(pdlvm_context *context, const char *op, const char *name,
                                       const char *words, pdlvm_attr *out);

/* The words for an attribute, as a string. */
PDLVM_API pdlvm_status pdlvm_enum_case_name(pdlvm_context *context, const char *op,
                                            const char *name, pdlvm_attr attr, pdlvm_attr *out);

/* The bits of an attribute that a dialect file declares as `flags`, or of an integer of at most 64
 * bits. */
PDLVM_API bool pdlvm_flags_bits(const pdlvm_context *context, pdlvm_attr flags, uint64_t *bits);

/* The bits that the words have among flags such as `like`, which is no integer. */
PDLVM_API bool pdlvm_flags_named(const pdlvm_context *context, pdlvm_attr like, const char *words,
                                 uint64_t *bits);

/* Flags such as `like`, with those bits. */
PDLVM_API pdlvm_status pdlvm_flags_from_bits(pdlvm_context *context, pdlvm_attr like, uint64_t bits,
                                             pdlvm_attr *out);

#ifdef __cplusplus
}
#endif
#endif
