/* Types and attributes that are very large or very deep. */
#include "support/modules.h"
#include "support/terms.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* `prefix`, `opener` many times, `core`, `closer` as many times, and `suffix`. */
typedef struct {
    const char *prefix, *opener, *core, *closer, *suffix;
} nesting;

static char *repeat(char *at, const char *piece, size_t count) {
    while (count--)
        at = stpcpy(at, piece);
    return at;
}

/* The caller frees the text. */
static char *nest(nesting shape, size_t depth) {
    size_t size = strlen(shape.prefix) + strlen(shape.core) + strlen(shape.suffix) +
                  depth * (strlen(shape.opener) + strlen(shape.closer));
    char *text = malloc(size + 1);
    if (!text)
        abort();
    char *core = repeat(stpcpy(text, shape.prefix), shape.opener, depth);
    stpcpy(repeat(stpcpy(core, shape.core), shape.closer, depth), shape.suffix);
    return text;
}

typedef struct {
    fixture *test;
    const char *text;
    pdlvm_attr attr;
    pdlvm_status status;
} trial;

static void *parse_and_print(void *argument) {
    trial *run = argument;
    run->status = pdlvm_attr_parse(run->test->context, run->text, &run->attr);
    if (run->status == PDLVM_OK)
        run->status =
            pdlvm_attr_print(run->test->context, run->attr, buffer_write, &run->test->output);
    return NULL;
}

/* Parses and prints to the fixture's output, with a stack of 1 MB. */
static pdlvm_status try_nested(fixture *test, nesting shape, size_t depth) {
    char *text = nest(shape, depth);
    trial run = {.test = test, .text = text};
    pthread_attr_t options;
    pthread_t thread;
    buffer_clear(&test->output);
    assert_int_equal(pthread_attr_init(&options), 0);
    assert_int_equal(pthread_attr_setstacksize(&options, 1 << 20), 0);
    assert_int_equal(pthread_create(&thread, &options, parse_and_print, &run), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&options);
    free(text);
    if (run.status == PDLVM_OK)
        assert_int_equal(parsed_attr(test, buffer_text(&test->output)).id, run.attr.id);
    return run.status;
}

static void nesting_stops_at_its_limit(void **state) {
    static const nesting shapes[] = {
        {"", "[", "", "]", ""},
        {"", "{a = ", "1", "}", ""},
        {"", "tuple<", "", ">", ""},
        {"", "memref<1x", "i8", ">", ""},
        {"", "() -> (", "", ")", ""},
        {"loc(", "\"a\"(", "unknown", ")", ")"},
        {"affine_map<(i)[n] -> (", "(", "i", ") mod n", ")>"},
        {"affine_map<(i) -> (", "-", "i", "", ")>"},
        {"affine_map<(i, j)[n] -> (j", "", "", " + i mod n", ")>"},
    };
    fixture *test = *state;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        assert_ok(test, try_nested(test, shapes[i], 500));
        assert_int_equal(try_nested(test, shapes[i], 100000), PDLVM_ERR_LIMIT);
        assert_contains(buffer_text(&test->diagnostics), "<text>:1:");
        assert_reported(test, "nests deeper than the limit of 512");
    }
}

static void rank_bounds_the_lists_of_a_literal(void **state) {
    fixture *test = *state;
    assert_refused(test, try_nested(test, (nesting){"tensor<", "1x", "i8", "", ">"}, 513),
                   PDLVM_ERR_LIMIT, "513 dimensions, past the limit of 512");
    assert_refused(test,
                   try_nested(test, (nesting){"dense<", "[", "1", "]", "> : tensor<1xi8>"}, 100000),
                   PDLVM_ERR_SYNTAX, "1:8: error: the lists here nest deeper");
}

static void aliases_cannot_explode(void **state) {
    fixture *test = *state;
    char *text = nest((nesting){"#a0 = \"", "x", "\"", "", ""}, 1 << 20);
    buffer_add(&test->output, "%s", text);
    free(text);
    for (int i = 1; i <= 20; i++)
        buffer_add(&test->output, "\n#a%d = [#a%d, #a%d]", i, i - 1, i - 1);
    pdlvm_attr attr;
    assert_refused(test, pdlvm_attr_parse(test->context, buffer_text(&test->output), &attr),
                   PDLVM_ERR_LIMIT, "expands to more parts than the limit");
}

/* Debug information is like this. */
static void a_module_keeps_long_chains_of_shared_aliases(void **state) {
    fixture *test = *state;
    buffer text = {0};
    buffer_add(&text, "#t0 = #di.base\n");
    for (int i = 1; i <= 2000; i++)
        buffer_add(&text, "#t%d = #di.pair<#t%d, #t%d>\n", i, i - 1, i - 1);
    buffer_add(&text, "module attributes {di.type = #di.pointer<#t2000>} {\n}\n");
    assert_string_equal(module_reprinted(test, text.data, 0), text.data);

    pdlvm_attr attr;
    memcpy(strstr(text.data, "module"), "#t2000", sizeof "#t2000");
    assert_ok(test, pdlvm_attr_parse(test->context, text.data, &attr));
    assert_refused(test, pdlvm_attr_print(test->context, attr, buffer_write, &test->output),
                   PDLVM_ERR_LIMIT, "apart from its module");
    buffer_clear(&text);
}

static void long_constants_print_in_hexadecimal(void **state) {
    fixture *test = *state;
    nesting floats = {"dense<[", "1.0, 2.0, ", "-2.0", "", "]> : tensor<500001xf16>"};
    assert_ok(test, try_nested(test, floats, 250000));
    assert_contains(buffer_text(&test->output), "dense<\"0x003C0040003C");
    assert_contains(buffer_text(&test->output), "004000C0\"> : tensor<500001xf16>");
    assert_ok(test, try_nested(test, (nesting){"-0x1", "00", " : i16777215", "", ""}, 1 << 20));
    assert_contains(buffer_text(&test->output), "-0x10000");
    assert_refused(test, try_nested(test, (nesting){"1", "0", " : i16777215", "", ""}, 100000),
                   PDLVM_ERR_LIMIT, "limit of 100000 decimal digits");
}

static void a_distant_digit_breaks_a_tie(void **state) {
    fixture *test = *state;
    assert_ok(test, try_nested(test, (nesting){"9007199254740993.", "0", "", "", ""}, 5000));
    assert_string_equal(buffer_text(&test->output), "0x4340000000000000 : f64");
    assert_ok(test, try_nested(test, (nesting){"9007199254740993.", "0", "1", "", ""}, 5000));
    assert_string_equal(buffer_text(&test->output), "0x4340000000000001 : f64");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(nesting_stops_at_its_limit),
        FIXTURE_TEST(rank_bounds_the_lists_of_a_literal),
        FIXTURE_TEST(aliases_cannot_explode),
        FIXTURE_TEST(a_module_keeps_long_chains_of_shared_aliases),
        FIXTURE_TEST(long_constants_print_in_hexadecimal),
        FIXTURE_TEST(a_distant_digit_breaks_a_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
