/* MLIR's builtin types. The types of other dialects are opaque, and are kept as text.
 *
 * The context owns every type, and equal types have equal ids. A query returns none, 0, false or ""
 * if the handle is none, the type is of the wrong kind, or an index is past the end. A constructor
 * fails with PDLVM_ERR_ARGUMENT if its arguments make no valid type. */
#ifndef PDLVM_TYPES_H
#define PDLVM_TYPES_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of type. Later releases may add more. */
typedef int32_t pdlvm_type_kind;
enum {
    PDLVM_TYPE_INVALID = 0, /* the handle is none, or names no type */
    PDLVM_TYPE_OPAQUE = 1,  /* of another dialect */
    PDLVM_TYPE_INTEGER = 2,
    PDLVM_TYPE_INDEX = 3,
    PDLVM_TYPE_FUNCTION = 4,
    PDLVM_TYPE_TUPLE = 5,
    PDLVM_TYPE_NONE = 6, /* the type written `none` */
    PDLVM_TYPE_FLOAT = 7,
    PDLVM_TYPE_COMPLEX = 8,
    PDLVM_TYPE_VECTOR = 9, /* this and the next four are the shaped types */
    PDLVM_TYPE_TENSOR = 10,
    PDLVM_TYPE_MEMREF = 11,
    PDLVM_TYPE_UNRANKED_TENSOR = 12,
    PDLVM_TYPE_UNRANKED_MEMREF = 13
};

/* Whether an integer type is written as `i32`, `si32` or `ui32`. */
typedef int32_t pdlvm_signedness;
enum { PDLVM_SIGNLESS = 0, PDLVM_SIGNED = 1, PDLVM_UNSIGNED = 2 };

/* MLIR's floating-point formats. Later releases may add more. */
typedef int32_t pdlvm_float_format;
enum {
    PDLVM_FLOAT_INVALID = 0,
    PDLVM_F16 = 1,
    PDLVM_F32 = 2,
    PDLVM_F64 = 3,
    PDLVM_F80 = 4,
    PDLVM_F128 = 5,
    PDLVM_BF16 = 6,
    PDLVM_TF32 = 7,
    PDLVM_F8E5M2 = 8,
    PDLVM_F8E4M3 = 9,
    PDLVM_F8E3M4 = 10,
    PDLVM_F8E4M3FN = 11,
    PDLVM_F8E5M2FNUZ = 12,
    PDLVM_F8E4M3FNUZ = 13,
    PDLVM_F8E4M3B11FNUZ = 14,
    PDLVM_F8E8M0FNU = 15,
    PDLVM_F6E2M3FN = 16,
    PDLVM_F6E3M2FN = 17,
    PDLVM_F4E2M1FN = 18
};

/* The dimension written `?`. */
#define PDLVM_DYNAMIC INT64_MIN

/* Returns the kind of the type. */
PDLVM_API pdlvm_type_kind pdlvm_type_kind_of(const pdlvm_context *context, pdlvm_type type);

/* Parses a type from MLIR text, such as `tensor<?x4xf32>`. */
PDLVM_API pdlvm_status pdlvm_type_parse(pdlvm_context *context, const char *text, pdlvm_type *out);

/* Prints the type as MLIR text, which parses as the same type. */
PDLVM_API pdlvm_status pdlvm_type_print(const pdlvm_context *context, pdlvm_type type,
                                        pdlvm_writer writer, void *user);

/* Returns the text after the `!` of an opaque type. It lives as long as the context. */
PDLVM_API pdlvm_string pdlvm_type_opaque_text(const pdlvm_context *context, pdlvm_type type);

/* Returns the number of the type's parts, itself included, as the limit `type-size` counts them. */
PDLVM_API size_t pdlvm_type_size(const pdlvm_context *context, pdlvm_type type);

/* Returns how deeply the type's parts nest, as the limit `type-depth` counts it. */
PDLVM_API size_t pdlvm_type_depth(const pdlvm_context *context, pdlvm_type type);

/* Returns whether `part` is the type itself or is nested in it at any depth. An opaque type has no
 * parts. */
PDLVM_API bool pdlvm_type_contains(const pdlvm_context *context, pdlvm_type type, pdlvm_type part);

/* Scalars. */

/* Builds the integer type of that width and signedness. */
PDLVM_API pdlvm_status pdlvm_type_integer(pdlvm_context *context, uint32_t width,
                                          pdlvm_signedness signedness, pdlvm_type *out);

/* Builds the type `index`. */
PDLVM_API pdlvm_status pdlvm_type_index(pdlvm_context *context, pdlvm_type *out);

/* Builds the type `none`, which is a real type and not a handle to nothing. */
PDLVM_API pdlvm_status pdlvm_type_none(pdlvm_context *context, pdlvm_type *out);

/* Builds the floating-point type of that format. */
PDLVM_API pdlvm_status pdlvm_type_float(pdlvm_context *context, pdlvm_float_format format,
                                        pdlvm_type *out);

/* Builds the type `complex<element>`. */
PDLVM_API pdlvm_status pdlvm_type_complex(pdlvm_context *context, pdlvm_type element,
                                          pdlvm_type *out);

/* Returns the number of bits in an integer or floating-point type, or 64 for `index`. */
PDLVM_API uint32_t pdlvm_type_width(const pdlvm_context *context, pdlvm_type type);

/* Returns the signedness of an integer type. */
PDLVM_API pdlvm_signedness pdlvm_type_signedness(const pdlvm_context *context, pdlvm_type type);

/* Returns the format of a floating-point type. */
PDLVM_API pdlvm_float_format pdlvm_type_float_format(const pdlvm_context *context, pdlvm_type type);

/* Tuples. */

/* Builds a tuple type from its elements. */
PDLVM_API pdlvm_status pdlvm_type_tuple(pdlvm_context *context, const pdlvm_type *elements,
                                        size_t count, pdlvm_type *out);

/* Returns the number of elements of a tuple type. */
PDLVM_API size_t pdlvm_type_tuple_count(const pdlvm_context *context, pdlvm_type type);

/* Returns the element of a tuple type at that index. */
PDLVM_API pdlvm_type pdlvm_type_tuple_element(const pdlvm_context *context, pdlvm_type type,
                                              size_t index);

/* Functions. */

/* Builds a function type from its inputs and results. */
PDLVM_API pdlvm_status pdlvm_type_function(pdlvm_context *context, const pdlvm_type *inputs,
                                           size_t input_count, const pdlvm_type *results,
                                           size_t result_count, pdlvm_type *out);

/* Returns the number of inputs of a function type. */
PDLVM_API size_t pdlvm_type_input_count(const pdlvm_context *context, pdlvm_type type);

/* Returns the number of results of a function type. */
PDLVM_API size_t pdlvm_type_result_count(const pdlvm_context *context, pdlvm_type type);

/* Returns the input of a function type at that index. */
PDLVM_API pdlvm_type pdlvm_type_input(const pdlvm_context *context, pdlvm_type type, size_t index);

/* Returns the result of a function type at that index. */
PDLVM_API pdlvm_type pdlvm_type_result(const pdlvm_context *context, pdlvm_type type, size_t index);

/* Shaped types. An encoding, a layout or a memory space may be none. An identity layout and the
 * memory space 0 are dropped, as in MLIR. */

/* Builds a vector type. `scalable` has a flag for each dimension, or is NULL if none is
 * scalable. */
PDLVM_API pdlvm_status pdlvm_type_vector(pdlvm_context *context, const int64_t *dims,
                                         const bool *scalable, size_t rank, pdlvm_type element,
                                         pdlvm_type *out);

/* Builds a ranked tensor type. A dimension may be PDLVM_DYNAMIC. */
PDLVM_API pdlvm_status pdlvm_type_tensor(pdlvm_context *context, const int64_t *dims, size_t rank,
                                         pdlvm_type element, pdlvm_attr encoding, pdlvm_type *out);

/* Builds a ranked memref type. A dimension may be PDLVM_DYNAMIC. */
PDLVM_API pdlvm_status pdlvm_type_memref(pdlvm_context *context, const int64_t *dims, size_t rank,
                                         pdlvm_type element, pdlvm_attr layout,
                                         pdlvm_attr memory_space, pdlvm_type *out);

/* Builds the type `tensor<*xelement>`. */
PDLVM_API pdlvm_status pdlvm_type_unranked_tensor(pdlvm_context *context, pdlvm_type element,
                                                  pdlvm_type *out);

/* Builds the type `memref<*xelement>`. */
PDLVM_API pdlvm_status pdlvm_type_unranked_memref(pdlvm_context *context, pdlvm_type element,
                                                  pdlvm_attr memory_space, pdlvm_type *out);

/* Builds a copy of a shaped type with another element type. */
PDLVM_API pdlvm_status pdlvm_type_with_element(pdlvm_context *context, pdlvm_type shaped,
                                               pdlvm_type element, pdlvm_type *out);

/* Returns the element type of a shaped or complex type. */
PDLVM_API pdlvm_type pdlvm_type_element(const pdlvm_context *context, pdlvm_type type);

/* Gets the product of the dimensions, in which a scalable one counts with its minimum size. Returns
 * false if the type is not shaped, if it has a dynamic dimension, or if the product overflows. */
PDLVM_API bool pdlvm_type_element_count(const pdlvm_context *context, pdlvm_type type,
                                        uint64_t *count);

/* Returns the rank of a shaped type. It is 0 for an unranked type too, so test the kind for
 * that. */
PDLVM_API size_t pdlvm_type_rank(const pdlvm_context *context, pdlvm_type type);

/* Returns the size of the dimension at that index, or PDLVM_DYNAMIC. */
PDLVM_API int64_t pdlvm_type_dim(const pdlvm_context *context, pdlvm_type type, size_t index);

/* Returns whether the dimension of a vector type at that index is scalable. */
PDLVM_API bool pdlvm_type_dim_is_scalable(const pdlvm_context *context, pdlvm_type type,
                                          size_t index);

/* Returns the encoding of a tensor type, or none. */
PDLVM_API pdlvm_attr pdlvm_type_encoding(const pdlvm_context *context, pdlvm_type type);

/* Returns the layout of a memref type, or none for the identity layout. */
PDLVM_API pdlvm_attr pdlvm_type_layout(const pdlvm_context *context, pdlvm_type type);

/* Returns the memory space of a memref type, or none for the default one. */
PDLVM_API pdlvm_attr pdlvm_type_memory_space(const pdlvm_context *context, pdlvm_type type);

#ifdef __cplusplus
}
#endif
#endif
