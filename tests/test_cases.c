/* Whole files: the folders in tests/cases, and the demo. Their expected outputs are model-labelled.
 */
#include "images.h"

#include <glob.h>
#include <regex.h>
#include <string.h>

static bool add_file_in(buffer *to, const char *folder, const char *name) {
    char path[512];
    snprintf(path, sizeof path, "%s%s", folder, name);
    return add_file(to, path);
}

static void reopen(fixture *test) {
    fixture_close(test);
    assert_int_equal(fixture_open(test), PDLVM_OK);
}

/* Gives NULL if the rules do not load. */
static pdlvm_program *load(fixture *test, pdlvm_input rules, bool is_saved) {
    pdlvm_program *program;
    reopen(test);
    if (pdlvm_program_load(test->context, &rules, 1, NULL, &program) != PDLVM_OK || !is_saved)
        return program;
    pdlvm_program_destroy(program);
    reopen(test);
    return load_through_image(test, &rules, 1);
}

/* The error may come from loading the rules or from applying them. */
static void check_refused(fixture *test, pdlvm_program *program, const char *input,
                          buffer *pattern) {
    engine run = {.program = program, .ir = module_from_text(test, input, 0)};
    pdlvm_run_options options = {sizeof options, .max_rewrites = 100};
    if (program) {
        assert_ok(test, pdlvm_vm_create(run.program, &run.vm));
        assert_int_not_equal(pdlvm_apply(run.vm, run.ir, &options), PDLVM_OK);
        assert_ok(test, pdlvm_ir_verify(run.ir));
    }
    engine_close(&run);
    regex_t expression;
    pattern->data[strcspn(pattern->data, "\n")] = '\0';
    assert_int_equal(regcomp(&expression, pattern->data, REG_EXTENDED | REG_NOSUB), 0);
    assert_int_equal(regexec(&expression, buffer_text(&test->diagnostics), 0, NULL, 0), 0);
    regfree(&expression);
    buffer_clear(&test->diagnostics);
}

static void check_output(fixture *test, pdlvm_program *program, const char *input,
                         const char *output) {
    assert_ok(test, program ? PDLVM_OK : PDLVM_ERR_INVALID_RULES);
    engine run = {.program = program, .ir = module_from_text(test, input, 0)};
    assert_ok(test, pdlvm_vm_create(program, &run.vm));
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_module_is(test, run.ir, output);
    engine_close(&run);
}

static void check_each_folder(fixture *test, bool is_saved) {
    glob_t folders;
    assert_int_equal(glob("tests/cases/*/", 0, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        const char *folder = folders.gl_pathv[i];
        buffer rules = {0};
        buffer input = {0};
        buffer expected = {0};
        print_message("%s\n", folder);
        bool is_pdll = add_file_in(&rules, folder, "rules.pdll");
        assert_true(is_pdll || add_file_in(&rules, folder, "rules.mlir"));
        pdlvm_input file = text_input(is_pdll ? "rules.pdll" : "rules.mlir", buffer_text(&rules));
        assert_true(add_file_in(&input, folder, "input.mlir"));
        if (add_file_in(&expected, folder, "expected-error.txt")) {
            check_refused(test, load(test, file, is_saved), input.data, &expected);
        } else {
            assert_true(add_file_in(&expected, folder, "expected.mlir"));
            check_output(test, load(test, file, is_saved), input.data, expected.data);
        }
        buffer_clear(&rules);
        buffer_clear(&input);
        buffer_clear(&expected);
    }
    globfree(&folders);
}

static void each_folder_gives_what_it_expects(void **state) {
    check_each_folder(*state, false);
}

static void each_folder_gives_the_same_from_an_image(void **state) {
    check_each_folder(*state, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_folder_gives_what_it_expects),
        FIXTURE_TEST(each_folder_gives_the_same_from_an_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
