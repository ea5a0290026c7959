/* Whole files: the folders in tests/cases, and the demo. Their expected outputs are model-labelled.
 */
#include "engine.h"

#include <glob.h>
#include <regex.h>
#include <string.h>

static bool add_file_in(buffer *to, const char *folder, const char *name) {
    char path[512];
    snprintf(path, sizeof path, "%s%s", folder, name);
    return add_file(to, path);
}

/* The error may come from loading the rules or from applying them. */
static void check_refused(fixture *test, pdlvm_input rules, const char *input, buffer *pattern) {
    engine run = {.ir = module_from_text(test, input, 0)};
    pdlvm_run_options options = {sizeof options, .max_rewrites = 100};
    if (pdlvm_program_load(test->context, &rules, 1, NULL, &run.program) == PDLVM_OK) {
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

static void check_output(fixture *test, pdlvm_input rules, const char *input, const char *output) {
    engine run = engine_open_file(test, rules, input);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_module_is(test, run.ir, output);
    engine_close(&run);
}

static void each_folder_gives_what_it_expects(void **state) {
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
            check_refused(*state, file, input.data, &expected);
        } else {
            assert_true(add_file_in(&expected, folder, "expected.mlir"));
            check_output(*state, file, input.data, expected.data);
        }
        buffer_clear(&rules);
        buffer_clear(&input);
        buffer_clear(&expected);
    }
    globfree(&folders);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_folder_gives_what_it_expects),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
