/* patterns/canonicalize.pdll takes at most twelve times the steps for ten times the input, on each
 * shape of bench/shapes.txt. */
#include "engine.h"

#include "vm/vm.h"

#include <inttypes.h>
#include <string.h>

enum { SMALL = 150, LARGE = 10 * SMALL, MOST_GROWTH = 12, STRIDE = 7919 };

static const char *next_line(const char *text) {
    return text + strcspn(text, "\n") + 1;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The next line that starts a part or a shape, or else the end of the text. */
static const char *next_heading(const char *line) {
    do
        line = next_line(line);
    while (*line && !starts_with(line, "--- ") && !starts_with(line, "=== "));
    return line;
}

static void add_copy(buffer *to, const char *part, uint32_t k) {
    const char *end = next_heading(part);
    for (const char *at = next_line(part); at < end; at++) {
        if (*at == '$') {
            at++;
            buffer_add(to, "%u", k + (*at == 's') - (*at == 'p'));
        } else {
            buffer_write(at, 1, to);
        }
    }
}

static void add_shape(buffer *to, const char *shape, uint32_t count) {
    buffer_add(to, "func.func @f(%%x: i32, %%b: i1) {\n%%zero = arith.constant 0 : i32\n"
                   "%%one = arith.constant 1 : i32\n%%true = arith.constant true\n");
    for (const char *part = next_heading(shape); *part == '-'; part = next_heading(part)) {
        if (starts_with(part, "--- once") || starts_with(part, "--- last")) {
            add_copy(to, part, count);
            continue;
        }
        for (uint32_t i = 0; i < count; i++)
            add_copy(to, part,
                     starts_with(part, "--- up")     ? i + 1
                     : starts_with(part, "--- down") ? count - i
                                                     : i * STRIDE % count + 1);
    }
    buffer_add(to, "}");
}

static uint64_t steps_for(fixture *test, const engine *run, const char *shape, uint32_t count) {
    buffer text = {0};
    add_shape(&text, shape, count);
    pdlvm_ir *ir = module_from_text(test, text.data, 0);
    buffer_clear(&text);
    buffer_add(&text, "%.*s", (int)strcspn(shape + 4, ":"), shape + 4);
    assert_true(count_ops_named(ir, text.data) > 0);
    pdlvm_run_options options = {sizeof options, .max_steps = 100000ULL * count};
    assert_ok(test, pdlvm_apply(run->vm, ir, &options));
    if (count_ops_named(ir, text.data))
        fail_msg("%.*s: some are left", (int)strcspn(shape, "\n"), shape);
    buffer_clear(&text);
    pdlvm_ir_destroy(ir);
    return options.max_steps - (uint64_t)run->vm->fuel.steps;
}

static void each_shape_takes_linear_work(void **state) {
    (void)state;
    fixture test;
    assert_int_equal(fixture_open_with_limits(&test, &(pdlvm_limit){"region-depth", LARGE + 8}, 1),
                     PDLVM_OK);
    buffer shapes = {0};
    assert_true(add_file(&shapes, "bench/shapes.txt"));
    engine run = engine_open_file(&test, (pdlvm_input){.name = "patterns/canonicalize.pdll"}, "");
    assert_non_null(strstr(shapes.data, "\n=== "));
    for (const char *shape = shapes.data; *(shape = next_heading(shape));) {
        if (*shape != '=')
            continue;
        uint64_t few = steps_for(&test, &run, shape, SMALL);
        uint64_t many = steps_for(&test, &run, shape, LARGE);
        if (few < SMALL || many > MOST_GROWTH * few)
            fail_msg("%.*s: %" PRIu64 " steps, and then %" PRIu64, (int)strcspn(shape, "\n"), shape,
                     few, many);
    }
    engine_close(&run);
    buffer_clear(&shapes);
    fixture_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_shape_takes_linear_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
