/* The pages of the pooling and sparse foreach libraries, and every pooling op. The tables of the
 * same names hold the finer cases. Expected outputs are model-labelled. */
#include "support/engine.h"
#include "support/pages.h"
#include "support/shell.h"

#define APPLY(library) "pdlvm apply -p \"$SOURCE/patterns/" library ".pdll\" "
#define EXAMPLE(library) APPLY(library) "\"$SOURCE/patterns/examples/" library ".mlir\""

static void assert_shows_output(shell *sh, const char *print_block, const char *run_example) {
    buffer shown = {0};
    buffer_add(&shown, "%s", assert_runs(sh, print_block));
    assert_true(shown.size > 0);
    assert_contains(assert_runs(sh, run_example), shown.data);
    buffer_clear(&shown);
}

static void the_pages_show_what_the_examples_give(void **state) {
    assert_shows_output(*state, BLOCK("docs/libraries/pooling.md", "mlir", 1), EXAMPLE("pooling"));
    assert_shows_output(*state, BLOCK("docs/libraries/sparse-foreach.md", "mlir", 1),
                        EXAMPLE("sparse_foreach"));
}

typedef struct {
    const char *name, *shape, *window, *input_indices;
    size_t function_count; /* it has the first so many of `functions` */
} layout;

static const struct {
    const char *name, *cast, *reduction;
} functions[] = {{"sum", "arith.extsi", "arith.addi"},
                 {"max", "arith.extsi", "arith.maxsi"},
                 {"min", "arith.extsi", "arith.minsi"},
                 {"max_unsigned", "arith.extui", "arith.maxui"},
                 {"min_unsigned", "arith.extui", "arith.minui"}};

static void write_pooling(const layout *form, const char *prefix, const char *function) {
    buffer types = {0};
    buffer input = {0};
    buffer_add(&types, "(memref<%sxi8>, memref<%sxf32>, memref<%sxi32>)", form->shape, form->window,
               form->shape);
    buffer_add(&input,
               "%%0:3 = \"t.source\"() : () -> %s\n"
               "\"%s.pooling_%s_%s\"(%%0#0, %%0#1, %%0#2) : %s -> ()\n",
               types.data, prefix, form->name, function, types.data);
    shell_write("in", input.data);
    buffer_clear(&types);
    buffer_clear(&input);
}

static void each_pooling_op_has_its_dimensions_cast_and_function(void **state) {
    static const layout layouts[] = {
        {"nwc", "?x?x?", "?", "(d0, d1 + d3, d2)", 5},
        {"ncw", "?x?x?", "?", "(d0, d1, d2 + d3)", 2},
        {"nhwc", "?x?x?x?", "?x?", "(d0, d1 + d4, d2 + d5, d3)", 5},
        {"nchw", "?x?x?x?", "?x?", "(d0, d1, d2 + d4, d3 + d5)", 2},
        {"ndhwc", "?x?x?x?x?", "?x?x?", "(d0, d1 + d5, d2 + d6, d3 + d7, d4)", 3}};
    for (const layout *form = layouts; form < layouts + LENGTH_OF(layouts); form++)
        for (size_t i = 0; i < form->function_count; i++) {
            write_pooling(form, "linalg", functions[i].name);
            const char *output = assert_runs(*state, APPLY("pooling") "in");
            assert_contains(output, form->input_indices);
            assert_contains(output, functions[i].cast);
            assert_contains(output, functions[i].reduction);
        }
}

static void the_page_adds_a_pooling_op(void **state) {
    static const layout form = {"ncdhw", "?x?x?x?x?", "?x?x?",
                                "(d0, d1, d2 + d5, d3 + d6, d4 + d7)", 0};
    write_pooling(&form, "my", "product");
    assert_runs(*state, BLOCK("docs/libraries/pooling.md", "pdll", 1) " >more.pdll");
    const char *output = assert_runs(*state, "pdlvm apply -I \"$SOURCE/patterns\" -p more.pdll in");
    assert_contains(output, form.input_indices);
    assert_contains(output, "arith.muli");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(the_pages_show_what_the_examples_give),
        SHELL_TEST(each_pooling_op_has_its_dimensions_cast_and_function),
        SHELL_TEST(the_page_adds_a_pooling_op),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
