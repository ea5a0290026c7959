#include "random_calls.h"

#include <math.h>
#include <string.h>

/* What a constructor accepts prints as text that reads back as the same term. */
#define BUILD(kind, pool, function, ...)                                                      \
    do {                                                                                      \
        pdlvm_##kind built = {UINT32_MAX}, again;                                             \
        buffer_clear(&self->test->diagnostics);                                               \
        bool ok = ATTEMPT(self, function(context, __VA_ARGS__)) == PDLVM_OK;                  \
        assert_int_equal(built.id != 0, ok);                                                  \
        if (ok) {                                                                             \
            buffer text = {0};                                                                \
            assert_ok(self->test, pdlvm_##kind##_print(context, built, buffer_write, &text)); \
            assert_ok(self->test, pdlvm_##kind##_parse(context, text.data, &again));          \
            if (again.id != built.id)                                                         \
                fail_msg("%s reads back as another term", text.data);                         \
            if (text.size < 100 && !pick_below(self, 16))                                     \
                self->pool[pick_below(self, REMEMBERED)] = built;                             \
            buffer_clear(&text);                                                              \
        }                                                                                     \
    } while (0)
#define BUILD_TYPE(...) BUILD(type, types, __VA_ARGS__, &built)
#define BUILD_ATTR(...) BUILD(attr, attrs, __VA_ARGS__, &built)

#define TYPES PICK_LIST(self, pdlvm_type, pick_type), pick_count(self)
#define ATTRS PICK_LIST(self, pdlvm_attr, pick_attr), pick_count(self)
#define DIMS PICK_LIST(self, int64_t, pick_dim)

static int64_t pick_dim(caller *self) {
    static const int64_t wild[] = {0, -1, PDLVM_DYNAMIC, INT64_MAX};
    return picks_fault(self) ? wild[pick_below(self, LENGTH_OF(wild))] : 1 + pick_below(self, 2);
}

static uint64_t pick_word(caller *self) {
    return (uint64_t)pick_dim(self);
}

static pdlvm_attr pick_optional_attr(caller *self) {
    return pick_below(self, 2) ? pick_attr(self) : (pdlvm_attr){0};
}

static pdlvm_named_attr pick_entry(caller *self) {
    return (pdlvm_named_attr){pick_name(self), pick_attr(self)};
}

static void build_types(caller *self, pdlvm_context *context) {
    BUILD_TYPE(pdlvm_type_parse, pick_name(self));
    BUILD_TYPE(pdlvm_type_integer, (uint32_t)pick_index(self), (int32_t)pick_index(self));
    BUILD_TYPE(pdlvm_type_index);
    BUILD_TYPE(pdlvm_type_none);
    BUILD_TYPE(pdlvm_type_float, (int32_t)pick_below(self, 22) - 1);
    BUILD_TYPE(pdlvm_type_complex, pick_type(self));
    BUILD_TYPE(pdlvm_type_tuple, TYPES);
    BUILD_TYPE(pdlvm_type_function, TYPES, TYPES);
    BUILD_TYPE(pdlvm_type_vector, DIMS, PICK_LIST(self, bool, picks_fault), pick_count(self),
               pick_type(self));
    BUILD_TYPE(pdlvm_type_tensor, DIMS, pick_count(self), pick_type(self),
               pick_optional_attr(self));
    BUILD_TYPE(pdlvm_type_memref, DIMS, pick_count(self), pick_type(self), pick_optional_attr(self),
               pick_optional_attr(self));
    BUILD_TYPE(pdlvm_type_unranked_tensor, pick_type(self));
    BUILD_TYPE(pdlvm_type_unranked_memref, pick_type(self), pick_optional_attr(self));
    BUILD_TYPE(pdlvm_type_with_element, pick_type(self), pick_type(self));
}

static void build_attributes(caller *self, pdlvm_context *context) {
    static const double numbers[] = {0, -1.5, 1e300, 1e-320, INFINITY, NAN};
    BUILD_ATTR(pdlvm_attr_parse, pick_name(self));
    BUILD_ATTR(pdlvm_attr_unit);
    BUILD_ATTR(pdlvm_attr_bool, picks_fault(self));
    BUILD_ATTR(pdlvm_attr_integer, pick_type(self), pick_dim(self));
    BUILD_ATTR(pdlvm_attr_integer_from_words, pick_type(self), PICK_LIST(self, uint64_t, pick_word),
               pick_count(self));
    BUILD_ATTR(pdlvm_attr_float, pick_type(self), numbers[pick_below(self, LENGTH_OF(numbers))]);
    BUILD_ATTR(pdlvm_attr_string, picks_fault(self) ? NULL : "\"\0\xFF", pick_count(self));
    BUILD_ATTR(pdlvm_attr_of_type, pick_type(self));
    BUILD_ATTR(pdlvm_attr_array, ATTRS);
    BUILD_ATTR(pdlvm_attr_dictionary, PICK_LIST(self, pdlvm_named_attr, pick_entry),
               pick_count(self));
    BUILD_ATTR(pdlvm_attr_symbol, PICK_LIST(self, const char *, pick_name), pick_count(self));
    BUILD_ATTR(pdlvm_attr_dense_array, pick_type(self), ATTRS);
    BUILD_ATTR(pdlvm_attr_dense_elements, pick_type(self), ATTRS);
    BUILD_ATTR(pdlvm_attr_dense_element, pick_attr(self), pick_index(self));
}

void build_random_terms(caller *self) {
    build_types(self, self->test->context);
    build_attributes(self, self->test->context);
}

static void query_type(const pdlvm_context *context, pdlvm_type type, size_t index) {
    const pdlvm_type types[] = {
        pdlvm_type_tuple_element(context, type, index), pdlvm_type_input(context, type, index),
        pdlvm_type_result(context, type, index), pdlvm_type_element(context, type)};
    const pdlvm_attr attrs[] = {pdlvm_type_encoding(context, type),
                                pdlvm_type_layout(context, type),
                                pdlvm_type_memory_space(context, type)};
    bool says_something =
        pdlvm_type_opaque_text(context, type).size | pdlvm_type_width(context, type) |
        (size_t)pdlvm_type_signedness(context, type) |
        (size_t)pdlvm_type_float_format(context, type) | pdlvm_type_tuple_count(context, type) |
        pdlvm_type_input_count(context, type) | pdlvm_type_result_count(context, type) |
        pdlvm_type_rank(context, type) | (size_t)pdlvm_type_dim(context, type, index) |
        pdlvm_type_dim_is_scalable(context, type, index);
    assert_true(!says_something || pdlvm_type_kind_of(context, type));
    for (size_t i = 0; i < LENGTH_OF(types); i++)
        assert_true(!types[i].id || pdlvm_type_kind_of(context, types[i]));
    for (size_t i = 0; i < LENGTH_OF(attrs); i++)
        assert_true(!attrs[i].id || pdlvm_attr_kind_of(context, attrs[i]));
}

static void query_attribute(const pdlvm_context *context, pdlvm_attr attr, size_t index,
                            const char *name) {
    const pdlvm_type types[] = {pdlvm_attr_type(context, attr),
                                pdlvm_attr_type_value(context, attr),
                                pdlvm_attr_dense_element_type(context, attr)};
    const pdlvm_attr attrs[] = {pdlvm_attr_array_element(context, attr, index),
                                pdlvm_attr_dictionary_entry(context, attr, index).value,
                                pdlvm_attr_dictionary_get(context, attr, name),
                                pdlvm_attr_sparse_indices(context, attr),
                                pdlvm_attr_sparse_values(context, attr)};
    int64_t integer;
    double number;
    size_t dim;
    bool says_something =
        pdlvm_attr_opaque_text(context, attr).size |
        pdlvm_attr_integer_value(context, attr, &integer) |
        pdlvm_attr_integer_word(context, attr, index) |
        pdlvm_attr_float_value(context, attr, &number) |
        strlen(pdlvm_attr_string_value(context, attr).data) |
        pdlvm_attr_array_count(context, attr) | pdlvm_attr_dictionary_count(context, attr) |
        pdlvm_attr_symbol_count(context, attr) | pdlvm_attr_symbol_name(context, attr, index).size |
        pdlvm_attr_map_dim_count(context, attr) | pdlvm_attr_map_symbol_count(context, attr) |
        pdlvm_attr_map_result_count(context, attr) |
        pdlvm_attr_map_result_dim(context, attr, index, &dim) |
        pdlvm_attr_dense_count(context, attr) | pdlvm_attr_dense_is_splat(context, attr) |
        pdlvm_attr_dense_integer(context, attr, index, &integer) |
        pdlvm_attr_dense_float(context, attr, index, &number);
    assert_true(!says_something || pdlvm_attr_kind_of(context, attr));
    for (size_t i = 0; i < LENGTH_OF(types); i++)
        assert_true(!types[i].id || pdlvm_type_kind_of(context, types[i]));
    for (size_t i = 0; i < LENGTH_OF(attrs); i++)
        assert_true(!attrs[i].id || pdlvm_attr_kind_of(context, attrs[i]));
}

void query_random_terms(caller *self) {
    const pdlvm_context *context = self->test->context;
    pdlvm_writer writer = picks_fault(self) ? NULL : buffer_write;
    query_type(context, pick_type(self), pick_index(self));
    query_attribute(context, pick_attr(self), pick_index(self), pick_name(self));
    ATTEMPT(self, pdlvm_type_print(context, pick_type(self), writer, &self->test->output));
    ATTEMPT(self, pdlvm_attr_print(context, pick_attr(self), writer, &self->test->output));
}
