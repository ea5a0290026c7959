/* The short cuts for text that repeats itself change no result. The reader takes them only for
 * lines that end in the same bytes, and the printer only for verified IR. */
#include "support/engine.h"

#include "mlir/op_endings.h"
#include "mlir/put.h"

#include <stdio.h>
#include <string.h>

static void describe(fixture *test, const char *text, uint64_t read_flags, buffer *seen) {
    pdlvm_ir *ir;
    pdlvm_input input = text_input("in.mlir", text);
    pdlvm_read_options options = {sizeof options, .flags = read_flags};
    pdlvm_ir_read(test->context, &input, &options, &ir);
    buffer_add(seen, "%s", buffer_text(&test->diagnostics));
    buffer_clear(&test->diagnostics);
    for (uint64_t flags = 0; ir && flags <= (PDLVM_PRINT_GENERIC | PDLVM_PRINT_LOCATIONS); flags++)
        buffer_add(seen, "%s", module_text(test, ir, flags));
    pdlvm_ir_destroy(ir);
}

/* The lines of the reference are too long to look up. */
static void assert_no_change(fixture *test, const char *text, const char *expected) {
    buffer spaced = {0}, plain = {0}, short_cut = {0};
    for (const char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = line + strcspn(line, "\n");
        buffer_add(&spaced, "%.*s%*s\n", (int)(end - line), line, LONGEST_ENDING, "");
    }
    describe(test, spaced.data, PDLVM_READ_UNVERIFIED, &plain);
    describe(test, text, 0, &short_cut);
    assert_contains(plain.data, expected);
    assert_same_text(short_cut.data, plain.data);
    buffer_clear(&spaced);
    buffer_clear(&plain);
    buffer_clear(&short_cut);
}

#define THRICE(ending) "%1 = " ending "\n%2 = " ending "\n%3 = " ending "\n\"t.end\"() : () -> ()"
#define VALUE "%0 = \"t.value\"() : () -> i32\n"

static void ops_that_end_alike_are_read_and_printed_alike(void **state) {
    static const char *const cases[][2] = {
        {VALUE THRICE("\"t.a\"(%0, %0) <{p}> {k = 1} : (i32, i32) -> i8"), "<{p}> {k = 1 : i64}"},
        {VALUE THRICE("\"t.a\"(%0, %0, %0, %0) : (i32, i32, i32, i32) -> i8 // why\r"), "%3 = "},
        {VALUE THRICE("\"t.a\"(%0) : (i32) -> i8 loc(\"f\":1:2)"), "loc(\"f\":1:2)"},
        {VALUE THRICE("\"t.a\"(%0) {k = loc(unknown)}\n : (i32) -> i8"), "k = loc(unknown)"},
        {VALUE THRICE("\"t.a\"(%0) : (i32) -> i8 \"t.b\"() : () -> ()"), "\"t.b\""},
        {THRICE("\"t.a\"() : () -> ((i32) -> i8)"), "-> ((i32) -> i8)"},
        {THRICE("\"t.a\"() ({\"t.b\"() : () -> ()}) : () -> i8"), "\"t.b\""},
        {THRICE("\"arith.constant\"() {value = 1 : i8} : () -> i8"), "<{value = 1 : i8}>"},
        {"%0:2 = \"t.pair\"() : () -> (i8, i8)\n" THRICE("\"t.a\"(%0#0, %0#1) : (i8, i8) -> i8"),
         "%0#0, %0#1"},
        {"\"t.f\"() ({\n^a(%x: i8):\n\"t.br\"()[^b] : () -> ()\n^b(%y: i8):\n" THRICE(
             "\"t.a\"(%x, %y) : (i8, i8) -> i8") "}) : () -> ()",
         "(%arg0, %0)"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_no_change(*state, cases[i][0], cases[i][1]);
}

static void the_same_ending_may_mean_something_else(void **state) {
    assert_no_change(*state,
                     "%0 = \"t.a\"() {value = 1 : i8} : () -> i8\n"
                     "%1 = \"arith.constant\"() {value = 1 : i8} : () -> i8\n"
                     "%2 = \"t.a\"() {value = 1 : i8} : () -> i8",
                     "\"t.a\"() {value = 1 : i8}");
    assert_no_change(
        *state, "\"t.a\"() {k = #t.k<#a>} : () -> ()\n#a = 1\n\"t.a\"() {k = #t.k<#a>} : () -> ()",
        "#a = 1 : i64");
    assert_no_change(*state, VALUE "\"t.a\"(%0) : (i32) -> ()\n\"t.a\"(%0, %0) : (i32) -> ()",
                     "3:17: error: the op has 2 operands, but 1 operand type");
    assert_no_change(
        *state,
        VALUE "%1 = \"t.b\"() : () -> i8\n\"t.a\"(%0) : (i32) -> ()\n\"t.a\"(%1) : (i32) -> ()",
        "4:7: error: '%1' is used as i32");
}

#define TWO_LINES(first, second) \
    "%0 = \"t.a\"() : () -> " first "\n%1 = \"t.a\"() : () -> " second "\n\"t.end\"() : () -> ()"

static void an_ending_is_not_found_within_a_comment_or_a_token(void **state) {
    assert_no_change(*state, TWO_LINES("i32 // al", "i32 // alloc(4 bytes)"),
                     "loc(\"in.mlir\":2:6)");
    assert_no_change(*state, TWO_LINES("i32 // ", "i32 // loc(\"a\":1:1)"), "loc(\"in.mlir\":2:6)");
    assert_no_change(*state, TWO_LINES("i32", "i32loc(\"a\":1:1)"), "error");
    assert_no_change(*state, TWO_LINES("!t.al", "!t.alloc(unknown)"), "error");
}

static void numbers_of_each_length_are_put_whole(void **state) {
    (void)state;
    for (uint64_t power = 1; power <= UINT32_MAX; power *= 10)
        for (uint32_t digit = 1; digit <= 10; digit++)
            for (uint32_t below = 0; below < 2; below++) {
                uint32_t number = (uint32_t)(power * digit) - below;
                char found[VALUE_NAME_ROOM], expected[VALUE_NAME_ROOM];
                *put_number(found, number) = '\0';
                snprintf(expected, sizeof expected, "%u", number);
                assert_string_equal(found, expected);
            }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(ops_that_end_alike_are_read_and_printed_alike),
        FIXTURE_TEST(the_same_ending_may_mean_something_else),
        FIXTURE_TEST(an_ending_is_not_found_within_a_comment_or_a_token),
        cmocka_unit_test(numbers_of_each_length_are_put_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
