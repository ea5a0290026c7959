/* The builtin types as terms. Constructors give 0 on failure. */
#ifndef PDLVM_IR_TYPE_H
#define PDLVM_IR_TYPE_H

#include "ir/context.h"
#include "ir/float_format.h"

enum { INTEGER_WIDTH_LIMIT = (1 << 24) - 1, RANK_LIMIT = 512 };

/* An integer, index or float type. A value of it is `size` bytes, zero past `width` bits. */
typedef struct {
    term_id type;
    uint32_t width, size;
    pdlvm_signedness signedness;
    const float_format *format; /* NULL unless it is a float type */
} scalar_type;

/* A vector, tensor or memref type, taken apart. What a kind lacks is zero. */
typedef struct {
    pdlvm_type_kind kind;
    term_id element, encoding, layout, memory_space;
    size_t rank;
    const int64_t *dims;
    const bool *scalable; /* may be NULL if no dimension is */
} shaped_type;

/* PDLVM_TYPE_INVALID for 0. */
static inline pdlvm_type_kind type_kind(const pdlvm_context *context, term_id type) {
    const term *found = term_get(context, type);
    return term_is_type(found) ? found->kind - TERM_TYPE : PDLVM_TYPE_INVALID;
}

term_id type_integer(job *job, uint32_t width, pdlvm_signedness signedness);
term_id type_index(job *job);
term_id type_none(job *job);
term_id type_float(job *job, pdlvm_float_format format);
term_id type_complex(job *job, term_id element);
term_id type_function(job *job, id_span inputs, id_span results);

/* A tuple's children are its elements, and it has no data. */
term_id type_tuple(job *job, id_span elements);

/* A type of another dialect, from its text after the `!`, such as `pdl.range<value>`. */
term_id type_opaque(job *job, const char *spelling, size_t size);

/* The `fault` functions say why there can be no such type, or give NULL. Constructors trust it. */
const char *type_complex_fault(const pdlvm_context *context, term_id element);
const char *type_shaped_fault(const pdlvm_context *context, const shaped_type *shaped);

/* Drops an identity layout and memory space 0. */
term_id type_shaped(job *job, const shaped_type *shaped);

/* i1, or for a shaped type the same shape of i1: what a comparison of two `type`s gives. */
term_id type_boolean_like(job *job, term_id type);

/* These give zeros for a type of another kind. */
scalar_type type_as_scalar(const pdlvm_context *context, term_id type);
shaped_type type_as_shaped(const pdlvm_context *context, term_id type);
term_id type_complex_element(const pdlvm_context *context, term_id type);
id_span type_tuple_elements(const pdlvm_context *context, term_id type);
id_span type_function_inputs(const pdlvm_context *context, term_id type);
id_span type_function_results(const pdlvm_context *context, term_id type);

/* The text after the `!`; empty for a builtin type. */
pdlvm_string type_opaque_spelling(const pdlvm_context *context, term_id type);

static inline bool shape_is_ranked(const shaped_type *shaped) {
    return shaped->kind >= PDLVM_TYPE_VECTOR && shaped->kind <= PDLVM_TYPE_MEMREF;
}

bool shape_is_static(const shaped_type *shaped);

/* Of a static shape. A count that does not fit reads as UINT64_MAX. */
uint64_t shape_element_count(const shaped_type *shaped);

#endif
