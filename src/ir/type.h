/* The builtin types as terms. Constructors give 0 on failure. */
#ifndef PDLVM_IR_TYPE_H
#define PDLVM_IR_TYPE_H

#include "ir/context.h"
#include "pdlvm/types.h"

/* PDLVM_TYPE_INVALID for 0. */
static inline pdlvm_type_kind type_kind(const pdlvm_context *context, term_id type) {
    const term *found = term_get(context, type);
    return term_is_type(found) ? found->kind - TERM_TYPE : PDLVM_TYPE_INVALID;
}

term_id type_integer(job *job, uint32_t width, pdlvm_signedness signedness);
term_id type_index(job *job);
term_id type_function(job *job, id_span inputs, id_span results);

/* A tuple's children are its elements, and it has no data. */
term_id type_tuple(job *job, id_span elements);

/* A type of another dialect, from its text after the `!`, such as `pdl.range<value>`. */
term_id type_opaque(job *job, const char *spelling, size_t size);

/* i1, or for a shaped type the same shape of i1: what a comparison of two `type`s gives. */
term_id type_boolean_like(job *job, term_id type);

id_span type_function_inputs(const pdlvm_context *context, term_id type);
id_span type_function_results(const pdlvm_context *context, term_id type);

/* The text after the `!`; empty for a builtin type. */
pdlvm_string type_opaque_spelling(const pdlvm_context *context, term_id type);

#endif
