#include "terms.h"

pdlvm_type parsed_type(fixture *test, const char *text) {
    pdlvm_type type;
    assert_ok(test, pdlvm_type_parse(test->context, text, &type));
    return type;
}

pdlvm_attr parsed_attr(fixture *test, const char *text) {
    pdlvm_attr attr;
    assert_ok(test, pdlvm_attr_parse(test->context, text, &attr));
    return attr;
}

const char *printed_type(fixture *test, pdlvm_type type) {
    buffer_clear(&test->output);
    assert_ok(test, pdlvm_type_print(test->context, type, buffer_write, &test->output));
    assert_int_equal(parsed_type(test, buffer_text(&test->output)).id, type.id);
    return buffer_text(&test->output);
}

const char *printed_attr(fixture *test, pdlvm_attr attr) {
    buffer_clear(&test->output);
    assert_ok(test, pdlvm_attr_print(test->context, attr, buffer_write, &test->output));
    assert_int_equal(parsed_attr(test, buffer_text(&test->output)).id, attr.id);
    return buffer_text(&test->output);
}
