/* The libraries that are whole passes take at most twelve times the steps for ten times the input,
 * on each shape in bench/shapes/. */
#include "engine.h"

#include "pdlvm/gtir.h"
#include "vm/vm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 150, LARGE = 10 * SMALL, LARGEST = 10 * LARGE, MOST_GROWTH = 12, STRIDE = 7919 };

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

static void add_shape(buffer *to, const char *file, const char *shape, uint32_t count) {
    const char *end = next_heading(file);
    buffer_write(file, (size_t)(end - file), to);
    for (const char *part = next_heading(shape); *part == '-'; part = next_heading(part)) {
        if (starts_with(part, "--- once")) {
            add_copy(to, part, count);
            continue;
        }
        for (uint32_t i = 0; i < count; i++)
            add_copy(to, part,
                     starts_with(part, "--- up")     ? i + 1
                     : starts_with(part, "--- down") ? count - i
                                                     : i * STRIDE % count + 1);
    }
    add_copy(to, end, count);
}

typedef struct {
    const char *name;
    pdlvm_status (*read)(pdlvm_context *, const pdlvm_input *, const pdlvm_read_options *,
                         pdlvm_ir **);
    pdlvm_define define;
} library;

typedef struct {
    const library *library;
    fixture test;
    pdlvm_vm *vm;
    buffer shapes;
} trial;

static uint64_t steps_for(trial *on, const char *shape, uint32_t count) {
    buffer text = {0};
    add_shape(&text, on->shapes.data, shape, count);
    pdlvm_input input = text_input("shape", text.data);
    pdlvm_ir *ir;
    assert_ok(&on->test, on->library->read(on->test.context, &input, NULL, &ir));
    buffer_clear(&text);
    const char *name = shape + strlen("=== "), *after = strchr(name, ' ');
    buffer_write(name, (size_t)(after - name), &text);
    size_t wanted = strtoul(after, NULL, 10);
    assert_int_not_equal(count_ops_named(ir, text.data), wanted);
    pdlvm_run_options options = {sizeof options, .max_steps = 100000ULL * count};
    assert_ok(&on->test, pdlvm_apply(on->vm, ir, &options));
    if (count_ops_named(ir, text.data) != wanted)
        fail_msg("%.*s: %zu are left", (int)strcspn(shape, "\n"), shape,
                 count_ops_named(ir, text.data));
    buffer_clear(&text);
    pdlvm_ir_destroy(ir);
    return options.max_steps - (uint64_t)on->vm->fuel.steps;
}

static void each_shape_takes_linear_work(void **state) {
    trial on = {.library = *state};
    assert_int_equal(
        fixture_open_with_limits(&on.test, &(pdlvm_limit){"region-depth", LARGEST + 8}, 1),
        PDLVM_OK);
    buffer path = {0};
    buffer_add(&path, "bench/shapes/%s.txt", on.library->name);
    assert_true(add_file(&on.shapes, path.data));
    assert_non_null(strstr(on.shapes.data, "\n=== "));
    buffer_clear(&path);
    buffer_add(&path, "patterns/%s.pdll", on.library->name);
    pdlvm_load_options options = {sizeof options, .defines = &on.library->define,
                                  .define_count = on.library->define.name != NULL};
    pdlvm_program *program;
    assert_ok(&on.test, pdlvm_program_load(on.test.context, &(pdlvm_input){.name = path.data}, 1,
                                           &options, &program));
    assert_ok(&on.test, pdlvm_vm_create(program, &on.vm));
    for (const char *shape = on.shapes.data; *(shape = next_heading(shape));) {
        if (*shape != '=')
            continue;
        uint64_t few = steps_for(&on, shape, SMALL), many = steps_for(&on, shape, LARGE);
        /* On a small input, a sweep may keep to MLIR's order whatever that costs. */
        if (many > MOST_GROWTH * few) {
            few = many;
            many = steps_for(&on, shape, LARGEST);
        }
        if (few < SMALL || many > MOST_GROWTH * few)
            fail_msg("%.*s: %" PRIu64 " steps, and then %" PRIu64, (int)strcspn(shape, "\n"), shape,
                     few, many);
    }
    pdlvm_vm_destroy(on.vm);
    pdlvm_program_destroy(program);
    buffer_clear(&path);
    buffer_clear(&on.shapes);
    fixture_close(&on.test);
}

int main(void) {
    library libraries[] = {
        {"canonicalize", pdlvm_ir_read, {0}},
        {"flatten_tuples", pdlvm_ir_read, {0}},
        {"align_intrinsics", pdlvm_gtir_read, {"intrinsics", "[\"cast\", \"sum\"]"}},
    };
    struct CMUnitTest tests[LENGTH_OF(libraries)];
    for (size_t i = 0; i < LENGTH_OF(libraries); i++)
        tests[i] = (struct CMUnitTest){libraries[i].name, each_shape_takes_linear_work,
                                       .initial_state = &libraries[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
