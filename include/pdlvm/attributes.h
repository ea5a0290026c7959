/* MLIR's builtin attributes. The attributes of other dialects are opaque, and are kept as text.
 *
 * The context owns every attribute and every string that a query returns, and equal attributes have
 * equal ids. A query returns none, 0, false or "" if the handle is none, the attribute is of the
 * wrong kind, or an index is past the end. A constructor fails with PDLVM_ERR_ARGUMENT if its
 * arguments make no valid attribute. To build a kind that has no constructor, parse it. */
#ifndef PDLVM_ATTRIBUTES_H
#define PDLVM_ATTRIBUTES_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of attribute. Later releases may add more. */
typedef int32_t pdlvm_attr_kind;
enum {
    PDLVM_ATTR_INVALID = 0, /* the handle is none, or names no attribute */
    PDLVM_ATTR_OPAQUE = 1,  /* of another dialect */
    PDLVM_ATTR_UNIT = 2,
    PDLVM_ATTR_INTEGER = 3, /* `true` and `false` are integers of type i1 */
    PDLVM_ATTR_STRING = 4,
    PDLVM_ATTR_TYPE = 5,
    PDLVM_ATTR_ARRAY = 6,
    PDLVM_ATTR_DICTIONARY = 7,
    PDLVM_ATTR_SYMBOL = 8,
    PDLVM_ATTR_LOCATION = 9,
    PDLVM_ATTR_FLOAT = 10,
    PDLVM_ATTR_DENSE_ARRAY = 11,    /* array<i32: 1, 2> */
    PDLVM_ATTR_DENSE_ELEMENTS = 12, /* dense<[1, 2]> : tensor<2xi32> */
    PDLVM_ATTR_SPARSE_ELEMENTS = 13,
    PDLVM_ATTR_DENSE_RESOURCE = 14,
    PDLVM_ATTR_AFFINE_MAP = 15,
    PDLVM_ATTR_AFFINE_SET = 16,
    PDLVM_ATTR_STRIDED = 17,
    PDLVM_ATTR_DISTINCT = 18
};

/* Returns the kind of the attribute. */
PDLVM_API pdlvm_attr_kind pdlvm_attr_kind_of(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the attribute's type, which is written after its colon. A string or an opaque attribute
 * that is written without one has the type `none`. */
PDLVM_API pdlvm_type pdlvm_attr_type(const pdlvm_context *context, pdlvm_attr attr);

/* Parses an attribute from MLIR text, such as `[1 : i8, @f]`. */
PDLVM_API pdlvm_status pdlvm_attr_parse(pdlvm_context *context, const char *text, pdlvm_attr *out);

/* Prints the attribute as MLIR text, which parses as the same attribute. To that end, a `distinct`
 * attribute from a file gets a long number, and a `{-# ... #-}` trailer holds the data of
 * resources. */
PDLVM_API pdlvm_status pdlvm_attr_print(const pdlvm_context *context, pdlvm_attr attr,
                                        pdlvm_writer writer, void *user);

/* Returns the number of the attribute's parts, itself included, as the limit `type-size` counts
 * them. */
PDLVM_API size_t pdlvm_attr_size(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the text after the `#` of an opaque attribute, without its type. */
PDLVM_API pdlvm_string pdlvm_attr_opaque_text(const pdlvm_context *context, pdlvm_attr attr);

/* Builds the attribute `unit`. */
PDLVM_API pdlvm_status pdlvm_attr_unit(pdlvm_context *context, pdlvm_attr *out);

/* Integers. Their type is an integer type or `index`. */

/* Builds `true` or `false`, which are integers of type `i1`. */
PDLVM_API pdlvm_status pdlvm_attr_bool(pdlvm_context *context, bool value, pdlvm_attr *out);

/* Builds an integer. The value is truncated or sign-extended to the type's width. */
PDLVM_API pdlvm_status pdlvm_attr_integer(pdlvm_context *context, pdlvm_type type, int64_t value,
                                          pdlvm_attr *out);

/* Builds an integer of any width from 64-bit words, lowest first. They are truncated or
 * zero-extended to the type's width. */
PDLVM_API pdlvm_status pdlvm_attr_integer_from_words(pdlvm_context *context, pdlvm_type type,
                                                     const uint64_t *words, size_t count,
                                                     pdlvm_attr *out);

/* Gets the value of an integer. A signless value is read as signed, except that an `i1` is 0 or 1.
 * Returns false if the attribute is not an integer or its value does not fit. */
PDLVM_API bool pdlvm_attr_integer_value(const pdlvm_context *context, pdlvm_attr attr,
                                        int64_t *value);

/* Returns the 64 bits of an integer that start at bit `64 * index`. Bits past the type's width are
 * zero. */
PDLVM_API uint64_t pdlvm_attr_integer_word(const pdlvm_context *context, pdlvm_attr attr,
                                           size_t index);

/* Floats. Conversions from and to `double` round to nearest, with ties to even. */

/* Builds the float of that type that is nearest to the value. */
PDLVM_API pdlvm_status pdlvm_attr_float(pdlvm_context *context, pdlvm_type type, double value,
                                        pdlvm_attr *out);

/* Gets the value of a float as a `double`. Returns false if the attribute is not a float. */
PDLVM_API bool pdlvm_attr_float_value(const pdlvm_context *context, pdlvm_attr attr, double *value);

/* Strings, and types as attributes. */

/* Builds a string from `size` bytes. */
PDLVM_API pdlvm_status pdlvm_attr_string(pdlvm_context *context, const char *data, size_t size,
                                         pdlvm_attr *out);

/* Returns the contents of a string attribute. */
PDLVM_API pdlvm_string pdlvm_attr_string_value(const pdlvm_context *context, pdlvm_attr attr);

/* Builds an attribute that holds a type. */
PDLVM_API pdlvm_status pdlvm_attr_of_type(pdlvm_context *context, pdlvm_type type, pdlvm_attr *out);

/* Returns the type that a type attribute holds. */
PDLVM_API pdlvm_type pdlvm_attr_type_value(const pdlvm_context *context, pdlvm_attr attr);

/* Arrays. They are written `[a, b]`. */

/* Builds an array from its elements. */
PDLVM_API pdlvm_status pdlvm_attr_array(pdlvm_context *context, const pdlvm_attr *elements,
                                        size_t count, pdlvm_attr *out);

/* Returns the number of elements of an array. */
PDLVM_API size_t pdlvm_attr_array_count(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the element of an array at that index. */
PDLVM_API pdlvm_attr pdlvm_attr_array_element(const pdlvm_context *context, pdlvm_attr attr,
                                              size_t index);

/* Dictionaries. Their entries are kept sorted by name. */

/* Builds a dictionary from entries in any order. */
PDLVM_API pdlvm_status pdlvm_attr_dictionary(pdlvm_context *context,
                                             const pdlvm_named_attr *entries, size_t count,
                                             pdlvm_attr *out);

/* Returns the number of entries of a dictionary. */
PDLVM_API size_t pdlvm_attr_dictionary_count(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the entry of a dictionary at that index. */
PDLVM_API pdlvm_named_attr pdlvm_attr_dictionary_entry(const pdlvm_context *context,
                                                       pdlvm_attr attr, size_t index);

/* Returns the value of the entry with that name, or none. */
PDLVM_API pdlvm_attr pdlvm_attr_dictionary_get(const pdlvm_context *context, pdlvm_attr attr,
                                               const char *name);

/* Symbol references. The reference `@a::@b` has the names "a" and "b". */

/* Builds a symbol reference from its names, outermost first. */
PDLVM_API pdlvm_status pdlvm_attr_symbol(pdlvm_context *context, const char *const *names,
                                         size_t count, pdlvm_attr *out);

/* Returns the number of names in a symbol reference. */
PDLVM_API size_t pdlvm_attr_symbol_count(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the name in a symbol reference at that index. */
PDLVM_API pdlvm_string pdlvm_attr_symbol_name(const pdlvm_context *context, pdlvm_attr attr,
                                              size_t index);

/* Affine maps. The map `(d0, d1)[s0] -> (d1)` has two dimensions, one symbol and one result. */

/* Returns the number of dimensions of an affine map. */
PDLVM_API size_t pdlvm_attr_map_dim_count(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the number of symbols of an affine map. */
PDLVM_API size_t pdlvm_attr_map_symbol_count(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the number of results of an affine map. */
PDLVM_API size_t pdlvm_attr_map_result_count(const pdlvm_context *context, pdlvm_attr attr);

/* If the result at that index is a plain dimension, such as `d1`, gets its position. Returns false
 * for any other expression. */
PDLVM_API bool pdlvm_attr_map_result_dim(const pdlvm_context *context, pdlvm_attr attr,
                                         size_t index, size_t *dim);

/* Builds an affine map from expressions, which may use only the map's dimensions and symbols. */
PDLVM_API pdlvm_status pdlvm_attr_map(pdlvm_context *context, size_t dim_count, size_t symbol_count,
                                      const pdlvm_attr *results, size_t count, pdlvm_attr *out);

/* Gets the result of an affine map at that index, as an expression. */
PDLVM_API pdlvm_status pdlvm_attr_map_result(pdlvm_context *context, pdlvm_attr map, size_t index,
                                             pdlvm_attr *out);

/* Affine expressions. An expression is represented as a map with a single result. Those that these
 * functions give have only as many dimensions and symbols as they need, so `d1` is `affine_map<(d0,
 * d1) -> (d1)>`. They are simplified as in MLIR, so equal expressions are equal attributes. */

/* The kinds of affine expression. */
typedef int32_t pdlvm_affine_kind;
enum {
    PDLVM_AFFINE_INVALID = 0, /* the attribute is no map with one result */
    PDLVM_AFFINE_DIM = 1,
    PDLVM_AFFINE_SYMBOL = 2,
    PDLVM_AFFINE_CONSTANT = 3,
    PDLVM_AFFINE_ADD = 4, /* this and the rest have two operands; `a - b` is `a + b * -1` */
    PDLVM_AFFINE_MUL = 5,
    PDLVM_AFFINE_FLOOR_DIV = 6,
    PDLVM_AFFINE_CEIL_DIV = 7,
    PDLVM_AFFINE_MOD = 8
};

/* The largest number of dimensions, and of symbols, in a map that these functions build. */
enum { PDLVM_AFFINE_VARIABLE_LIMIT = 65536 };

/* Returns the kind of the expression's outermost operator or leaf. */
PDLVM_API pdlvm_affine_kind pdlvm_affine_kind_of(const pdlvm_context *context,
                                                 pdlvm_attr expression);

/* Returns the position of a dimension or a symbol, or the value of a constant. */
PDLVM_API int64_t pdlvm_affine_value(const pdlvm_context *context, pdlvm_attr expression);

/* Gets the left operand of a binary expression for index 0, and the right one for index 1. */
PDLVM_API pdlvm_status pdlvm_affine_operand(pdlvm_context *context, pdlvm_attr expression,
                                            size_t index, pdlvm_attr *out);

/* Builds the dimension or the symbol at position `value`, or the constant `value`. */
PDLVM_API pdlvm_status pdlvm_affine_leaf(pdlvm_context *context, pdlvm_affine_kind kind,
                                         int64_t value, pdlvm_attr *out);

/* Builds a sum, product, quotient or remainder. It refuses one that is not affine, such as `d0 *
 * d1`. */
PDLVM_API pdlvm_status pdlvm_affine_binary(pdlvm_context *context, pdlvm_affine_kind kind,
                                           pdlvm_attr left, pdlvm_attr right, pdlvm_attr *out);

/* Replaces the first `dim_count` dimensions and the first `symbol_count` symbols of an expression
 * with other expressions. */
PDLVM_API pdlvm_status pdlvm_affine_substitute(pdlvm_context *context, pdlvm_attr expression,
                                               const pdlvm_attr *dims, size_t dim_count,
                                               const pdlvm_attr *symbols, size_t symbol_count,
                                               pdlvm_attr *out);

/* Dense arrays and dense elements. Elements are in row-major order. An element is an integer or a
 * float of the element type, an array of two numbers for a complex type, or a string for any other
 * type. */

/* Builds a dense array, such as `array<i32: 1, 2>`. */
PDLVM_API pdlvm_status pdlvm_attr_dense_array(pdlvm_context *context, pdlvm_type element_type,
                                              const pdlvm_attr *elements, size_t count,
                                              pdlvm_attr *out);

/* Builds dense elements of a shaped type. `count` is the number of its elements, or 1 for a
 * splat. */
PDLVM_API pdlvm_status pdlvm_attr_dense_elements(pdlvm_context *context, pdlvm_type shaped,
                                                 const pdlvm_attr *elements, size_t count,
                                                 pdlvm_attr *out);

/* Returns the number of elements of a dense array or of dense elements. */
PDLVM_API uint64_t pdlvm_attr_dense_count(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the element type of a dense array or of dense elements. */
PDLVM_API pdlvm_type pdlvm_attr_dense_element_type(const pdlvm_context *context, pdlvm_attr attr);

/* Returns whether dense elements are all equal. It is false for a dense array. */
PDLVM_API bool pdlvm_attr_dense_is_splat(const pdlvm_context *context, pdlvm_attr attr);

/* Builds an attribute for the element at that index. An index past the end is an error. */
PDLVM_API pdlvm_status pdlvm_attr_dense_element(pdlvm_context *context, pdlvm_attr attr,
                                                uint64_t index, pdlvm_attr *out);

/* Reads the integer element at that index without building an attribute. Returns false if there is
 * no such integer, or if it does not fit. */
PDLVM_API bool pdlvm_attr_dense_integer(const pdlvm_context *context, pdlvm_attr attr,
                                        uint64_t index, int64_t *value);

/* Reads the float element at that index without building an attribute. Returns false if there is no
 * such float. */
PDLVM_API bool pdlvm_attr_dense_float(const pdlvm_context *context, pdlvm_attr attr, uint64_t index,
                                      double *value);

/* Numbers as bytes. These functions are for computing on whole constants. A number takes a whole
 * number of bytes and is little-endian, and a complex number is two numbers. Elements are in
 * row-major order, and nothing is aligned. */

/* Returns the number of bytes that a value of an integer, index, float or complex type takes, and 0
 * for any other type. */
PDLVM_API size_t pdlvm_type_data_size(const pdlvm_context *context, pdlvm_type type);

/* Returns the bytes of a number, a dense array, dense elements or a `dense_resource`, and stores
 * their size. For a splat they are those of one element. Returns NULL for strings, and for a
 * resource whose data is absent or of the wrong size. */
PDLVM_API const void *pdlvm_attr_data(const pdlvm_context *context, pdlvm_attr attr, size_t *size);

/* Builds a number of that type from its bytes. For a shaped type it builds dense elements, from the
 * bytes of all elements or of one. Bits past a number's width are ignored. */
PDLVM_API pdlvm_status pdlvm_attr_from_data(pdlvm_context *context, pdlvm_type type,
                                            const void *data, size_t size, pdlvm_attr *out);

/* Builds `dense_resource<key>` with the type and the data of the dense elements `dense`. */
PDLVM_API pdlvm_status pdlvm_attr_dense_resource(pdlvm_context *context, const char *key,
                                                 pdlvm_attr dense, pdlvm_attr *out);

/* Returns the `double` that is nearest to the float in `data`. A NaN loses its payload. */
PDLVM_API double pdlvm_float_decode(pdlvm_float_format format, const void *data);

/* Writes the float that is nearest to the value to `data`. Returns false if the value is negative
 * or a NaN and the format cannot represent that. */
PDLVM_API bool pdlvm_float_encode(pdlvm_float_format format, double value, void *data);

/* Returns whether the float in `data` is finite, and neither zero nor subnormal. */
PDLVM_API bool pdlvm_float_is_normal(pdlvm_float_format format, const void *data);

/* Sparse elements. They are written `sparse<indices, values>`. */

/* Returns the indices of sparse elements, as dense elements of type `i64`. In row-major order they
 * give every coordinate of the first value, then those of the second, and so on. */
PDLVM_API pdlvm_attr pdlvm_attr_sparse_indices(const pdlvm_context *context, pdlvm_attr attr);

/* Returns the values of sparse elements, as dense elements. */
PDLVM_API pdlvm_attr pdlvm_attr_sparse_values(const pdlvm_context *context, pdlvm_attr attr);

#ifdef __cplusplus
}
#endif
#endif
