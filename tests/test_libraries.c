/* Every pooling op. The table of the same name holds the finer cases. Expected outputs are
 * model-labelled. */
#include "support/engine.h"
#include "support/shell.h"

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

static void write_pooling(const layout *form, const char *function) {
    buffer types = {0};
    buffer input = {0};
    buffer_add(&types, "(memref<%sxi8>, memref<%sxf32>, memref<%sxi32>)", form->shape, form->window,
               form->shape);
    buffer_add(&input,
               "%%0:3 = \"t.source\"() : () -> %s\n"
               "\"linalg.pooling_%s_%s\"(%%0#0, %%0#1, %%0#2) : %s -> ()\n",
               types.data, form->name, function, types.data);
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
            write_pooling(form, functions[i].name);
            const char *output = assert_runs(*state, "pdlvm apply -p pooling in");
            assert_contains(output, form->input_indices);
            assert_contains(output, functions[i].cast);
            assert_contains(output, functions[i].reduction);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(each_pooling_op_has_its_dimensions_cast_and_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
