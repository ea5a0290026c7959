/* Building and inspecting types through the public API. */
#include "support/terms.h"

#define assert_type(test, type, text) assert_int_equal((type).id, parsed_type((test), (text)).id)

static const pdlvm_attr no_attr = {0};

static void builds_scalars(void **state) {
    fixture *test = *state;
    pdlvm_context *context = test->context;
    pdlvm_type type;
    assert_ok(test, pdlvm_type_integer(context, 7, PDLVM_UNSIGNED, &type));
    assert_string_equal(printed_type(test, type), "ui7");
    assert_int_equal(pdlvm_type_width(context, type), 7);
    assert_int_equal(pdlvm_type_signedness(context, type), PDLVM_UNSIGNED);
    assert_ok(test, pdlvm_type_complex(context, type, &type));
    assert_string_equal(printed_type(test, type), "complex<ui7>");
    assert_type(test, pdlvm_type_element(context, type), "ui7");
    assert_ok(test, pdlvm_type_index(context, &type));
    assert_string_equal(printed_type(test, type), "index");
    assert_int_equal(pdlvm_type_width(context, type), 64);
    assert_ok(test, pdlvm_type_none(context, &type));
    assert_string_equal(printed_type(test, type), "none");
    assert_ok(test, pdlvm_type_float(context, PDLVM_TF32, &type));
    assert_string_equal(printed_type(test, type), "tf32");
    assert_int_equal(pdlvm_type_width(context, type), 19);
    assert_int_equal(pdlvm_type_float_format(context, type), PDLVM_TF32);
}

static void builds_tuples_and_functions(void **state) {
    fixture *test = *state;
    pdlvm_context *context = test->context;
    pdlvm_type parts[] = {parsed_type(test, "i1"), parsed_type(test, "() -> f32")}, type;
    assert_ok(test, pdlvm_type_tuple(context, NULL, 0, &type));
    assert_string_equal(printed_type(test, type), "tuple<>");
    assert_ok(test, pdlvm_type_tuple(context, parts, 2, &type));
    assert_string_equal(printed_type(test, type), "tuple<i1, () -> f32>");
    assert_int_equal(pdlvm_type_tuple_count(context, type), 2);
    assert_int_equal(pdlvm_type_tuple_element(context, type, 1).id, parts[1].id);
    assert_int_equal(pdlvm_type_tuple_element(context, type, 2).id, 0);

    assert_ok(test, pdlvm_type_function(context, parts, 2, parts + 1, 1, &type));
    assert_string_equal(printed_type(test, type), "(i1, () -> f32) -> (() -> f32)");
    assert_int_equal(pdlvm_type_input_count(context, type), 2);
    assert_int_equal(pdlvm_type_result_count(context, type), 1);
    assert_int_equal(pdlvm_type_input(context, type, 0).id, parts[0].id);
    assert_int_equal(pdlvm_type_input(context, type, 2).id, 0);
    assert_int_equal(pdlvm_type_result(context, type, 0).id, parts[1].id);
}

static void builds_shaped_types(void **state) {
    fixture *test = *state;
    pdlvm_context *context = test->context;
    pdlvm_type f32 = parsed_type(test, "f32"), type;
    pdlvm_attr tag = parsed_attr(test, "#t.tag");
    const int64_t dims[] = {PDLVM_DYNAMIC, 2, 4};

    assert_ok(test, pdlvm_type_tensor(context, dims, 3, f32, tag, &type));
    assert_string_equal(printed_type(test, type), "tensor<?x2x4xf32, #t.tag>");
    assert_int_equal(pdlvm_type_rank(context, type), 3);
    assert_true(pdlvm_type_dim(context, type, 0) == PDLVM_DYNAMIC);
    assert_int_equal(pdlvm_type_dim(context, type, 2), 4);
    assert_int_equal(pdlvm_type_dim(context, type, 3), 0);
    assert_int_equal(pdlvm_type_element(context, type).id, f32.id);
    assert_int_equal(pdlvm_type_encoding(context, type).id, tag.id);

    assert_ok(test, pdlvm_type_vector(context, dims + 1, (bool[]){false, true}, 2, f32, &type));
    assert_ok(test, pdlvm_type_with_element(context, type, parsed_type(test, "i1"), &type));
    assert_string_equal(printed_type(test, type), "vector<2x[4]xi1>");
    assert_false(pdlvm_type_dim_is_scalable(context, type, 0));
    assert_true(pdlvm_type_dim_is_scalable(context, type, 1));

    pdlvm_attr strides = parsed_attr(test, "strided<[2], offset: ?>");
    assert_ok(test, pdlvm_type_memref(context, dims, 1, f32, strides, tag, &type));
    assert_string_equal(printed_type(test, type), "memref<?xf32, strided<[2], offset: ?>, #t.tag>");
    assert_int_equal(pdlvm_type_layout(context, type).id, strides.id);
    assert_int_equal(pdlvm_type_memory_space(context, type).id, tag.id);
    assert_ok(test, pdlvm_type_memref(context, dims, 1, f32, tag, no_attr, &type));
    assert_string_equal(printed_type(test, type), "memref<?xf32, #t.tag>");

    assert_ok(test, pdlvm_type_unranked_tensor(context, f32, &type));
    assert_string_equal(printed_type(test, type), "tensor<*xf32>");
    assert_ok(test, pdlvm_type_unranked_memref(context, f32, parsed_attr(test, "3"), &type));
    assert_string_equal(printed_type(test, type), "memref<*xf32, 3>");
    assert_int_equal(pdlvm_type_kind_of(context, type), PDLVM_TYPE_UNRANKED_MEMREF);
}

static void keeps_a_dialect_type_as_text(void **state) {
    fixture *test = *state;
    pdlvm_type type = parsed_type(test, "!pdl<range<value>>");
    assert_int_equal(pdlvm_type_kind_of(test->context, type), PDLVM_TYPE_OPAQUE);
    assert_string_equal(pdlvm_type_opaque_text(test->context, type).data, "pdl.range<value>");
}

static void queries_tolerate_any_handle(void **state) {
    fixture *test = *state;
    pdlvm_context *context = test->context;
    const pdlvm_type handles[] = {
        {0}, {UINT32_MAX}, {parsed_attr(test, "[1]").id}, parsed_type(test, "none")};
    for (size_t i = 0; i < 4; i++) {
        pdlvm_type type = handles[i];
        assert_int_equal(pdlvm_type_kind_of(context, type),
                         i < 3 ? PDLVM_TYPE_INVALID : PDLVM_TYPE_NONE);
        assert_int_equal(pdlvm_type_width(context, type), 0);
        assert_int_equal(pdlvm_type_float_format(context, type), PDLVM_FLOAT_INVALID);
        assert_int_equal(pdlvm_type_tuple_count(context, type), 0);
        assert_int_equal(pdlvm_type_input_count(context, type), 0);
        assert_int_equal(pdlvm_type_result(context, type, 0).id, 0);
        assert_int_equal(pdlvm_type_element(context, type).id, 0);
        assert_int_equal(pdlvm_type_dim(context, type, 0), 0);
        assert_string_equal(pdlvm_type_opaque_text(context, type).data, "");
    }
}

static void constructors_refuse_bad_arguments(void **state) {
    fixture *test = *state;
    pdlvm_context *context = test->context;
    pdlvm_type index = parsed_type(test, "index"), type = index;
    const pdlvm_status bad = PDLVM_ERR_ARGUMENT;
    assert_refused(test, pdlvm_type_integer(context, 1 << 24, PDLVM_SIGNED, &type), bad,
                   "at most 16777215 bits");
    assert_int_equal(type.id, 0);
    assert_refused(test, pdlvm_type_integer(context, 8, 3, &type), bad, "3 is no signedness");
    assert_refused(test, pdlvm_type_float(context, 99, &type), bad, "99 is no float format");
    assert_refused(test, pdlvm_type_complex(context, index, &type), bad, "integers or floats");
    assert_refused(test, pdlvm_type_tuple(context, NULL, 1, &type), bad, "'elements' is NULL");
    assert_refused(test, pdlvm_type_tuple(context, &(pdlvm_type){0}, 1, &type), bad, "no type");
    assert_refused(test, pdlvm_type_tensor(context, &(int64_t){-1}, 1, index, no_attr, &type), bad,
                   "cannot be negative");
    assert_refused(test, pdlvm_type_tensor(context, NULL, 0, index, (pdlvm_attr){index.id}, &type),
                   bad, "no attribute");
    assert_refused(test, pdlvm_type_with_element(context, index, index, &type), bad,
                   "no vector, tensor or memref");
    assert_refused(test, pdlvm_type_parse(context, NULL, &type), bad, "'text' is NULL");
    assert_refused(test, pdlvm_type_parse(context, "1", &type), PDLVM_ERR_SYNTAX,
                   "1:1: error: expected a type, found '1'");
    assert_refused(test, pdlvm_type_print(context, type, buffer_write, &test->output), bad,
                   "no type");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(builds_scalars),
        FIXTURE_TEST(builds_tuples_and_functions),
        FIXTURE_TEST(builds_shaped_types),
        FIXTURE_TEST(keeps_a_dialect_type_as_text),
        FIXTURE_TEST(queries_tolerate_any_handle),
        FIXTURE_TEST(constructors_refuse_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
