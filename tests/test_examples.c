/* The demo, and the manual as a whole. CMakeLists.txt adds a test for the examples of each page. */
#include "support/shell.h"

#include <string.h>

#define UNROLL "pdlvm apply -p \"$SOURCE/patterns/unroll_tuple_maps.pdll\" "

static void the_demo_unrolls_nested_maps(void **state) {
    assert_prints(
        *state, UNROLL "\"$SOURCE/patterns/examples/tuple_maps.mlir\"",
        "module {\n"
        "  func.func private @add(f32, f32) -> f32\n"
        "  func.func private @negate(f32) -> f32\n"
        "  func.func @main(%arg0: tuple<f32, tuple<f32, f32>>, %arg1: f32, %arg2: f32) -> (f32, "
        "tuple<f32, f32>) {\n"
        "    %0 = \"tuple.get\"(%arg0) <{index = 0 : i64}> : (tuple<f32, tuple<f32, f32>>) -> f32\n"
        "    %1 = call @add(%0, %arg1) : (f32, f32) -> f32\n"
        "    %2 = \"tuple.get\"(%arg0) <{index = 1 : i64}> : (tuple<f32, tuple<f32, f32>>) -> "
        "tuple<f32, f32>\n"
        "    %3 = \"tuple.get\"(%2) <{index = 0 : i64}> : (tuple<f32, f32>) -> f32\n"
        "    %4 = call @add(%3, %arg1) : (f32, f32) -> f32\n"
        "    %5 = \"tuple.get\"(%2) <{index = 1 : i64}> : (tuple<f32, f32>) -> f32\n"
        "    %6 = call @add(%5, %arg2) : (f32, f32) -> f32\n"
        "    %7 = call @negate(%4) : (f32) -> f32\n"
        "    %8 = call @negate(%6) : (f32) -> f32\n"
        "    %9 = \"tuple.make\"(%7, %8) : (f32, f32) -> tuple<f32, f32>\n"
        "    return %1, %9 : f32, tuple<f32, f32>\n"
        "  }\n"
        "}\n");
}

/* A block that starts with the name of a file is a whole program, which its page runs. */
static void the_guides_quote_their_programs(void **state) {
    buffer programs = {0};
    buffer_add(&programs, "%s",
               assert_runs(*state, "cd \"$SOURCE/docs/examples\"; cat *.c */*.cpp"));
    buffer page = {0};
    buffer_add(&page, "%s",
               assert_runs(*state, "sed 's/^```cpp$/```c/' \"$SOURCE\"/docs/guides/*.md"));
    int quotes = 0;
    for (char *at = page.data; (at = strstr(at, "```c\n")); quotes++) {
        const char *quote = at + strlen("```c\n");
        at = strstr(quote, "```");
        assert_non_null(at);
        *at++ = '\0';
        if (strncmp(quote, "// ", 3) != 0)
            assert_contains(buffer_text(&programs), quote);
    }
    assert_true(quotes > 0);
    buffer_clear(&page);
    buffer_clear(&programs);
}

static void a_page_that_shows_other_output_fails(void **state) {
    assert_refused(
        *state, 1,
        "sed 's/with benefit 2/with benefit 3/' \"$SOURCE/docs/start/tutorial.md\" >page; "
        "sh \"$SOURCE/tests/run_page.sh\" page",
        "\n+negate.mlir:4:8: 'arith.negf' matches 'DoubleNegation' with benefit 2\n");
}

static void a_function_without_a_comment_is_found(void **state) {
    assert_runs(*state, "cp -r \"$SOURCE/include\" .");
    shell_write("include/pdlvm/new.h", "/* Does a. */\nPDLVM_API void pdlvm_a(void);\n"
                                       "PDLVM_API void pdlvm_b(void);\n\n");
    assert_refused(*state, 1, "sh \"$SOURCE/tests/c_api_page.sh\" >page",
                   "new.h:3: pdlvm_b needs a comment above it");
}

#define CHECK_LINKS "sh \"$SOURCE/tests/check_links.sh\""

static void every_link_leads_somewhere(void **state) {
    assert_runs(*state, "cd \"$SOURCE\"; " CHECK_LINKS);
}

static void the_index_lists_every_page(void **state) {
    assert_prints(*state,
                  "cd \"$SOURCE/docs\"; for page in */*.md; do "
                  "grep -qF \"($page)\" README.md || echo \"Add $page to docs/README.md.\"; done",
                  "");
}

static void a_broken_link_is_found(void **state) {
    assert_runs(*state, "mkdir a b");
    shell_write("a/one.md", "# The `x.y` op\n## Twice\n## Twice\n```\n# Code [a](b)\n```\n");
    shell_write("b/two.md", "[a](../a/one.md#the-xy-op) [b](../a/one.md#twice-1) [c](../a)\n");
    assert_runs(*state, CHECK_LINKS);
    shell_write("three.md", "[a](a/one.md) [b](a/two.md)\n");
    assert_refused(*state, 1, CHECK_LINKS, "three.md:1: there is no file a/two.md");
    shell_write("three.md", "[a](a/one.md#code-a)\n");
    assert_refused(*state, 1, CHECK_LINKS, "three.md:1: a/one.md has no heading #code-a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(the_demo_unrolls_nested_maps),
        SHELL_TEST(the_guides_quote_their_programs),
        SHELL_TEST(a_page_that_shows_other_output_fails),
        SHELL_TEST(a_function_without_a_comment_is_found),
        SHELL_TEST(every_link_leads_somewhere),
        SHELL_TEST(the_index_lists_every_page),
        SHELL_TEST(a_broken_link_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
