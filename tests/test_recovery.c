/* Where going on after an error ends, and how it crosses files. See also tables/recovery.cases. */
#include "engine.h"
#include "sweep.h"
#include "table.h"

#include <string.h>

static size_t count_of(const char *needle, const char *haystack) {
    size_t count = 0;
    for (; (haystack = strstr(haystack, needle)); haystack++)
        count++;
    return count;
}

static size_t error_count(const fixture *test) {
    return count_of(": error: ", buffer_text(&test->diagnostics));
}

static pdlvm_status include_text(const char *name, const char *includer, pdlvm_input *found,
                                 void *text) {
    (void)includer;
    *found = text_input(name, text);
    return PDLVM_OK;
}

static pdlvm_status refuse(fixture *test, const pdlvm_input *inputs, size_t count,
                           pdlvm_load_options options) {
    pdlvm_program *program;
    options.struct_size = sizeof options;
    pdlvm_status status = pdlvm_program_load(test->context, inputs, count, &options, &program);
    assert_int_not_equal(status, PDLVM_OK);
    assert_null(program);
    return status;
}

static pdlvm_status refuse_text(fixture *test, const char *text, pdlvm_load_options options) {
    pdlvm_input input = text_input("a.pdll", text);
    return refuse(test, &input, 1, options);
}

static void the_count_of_errors_has_a_limit(void **state) {
    fixture *test = *state;
    for (int i = 0; i < 100; i++)
        buffer_add(&test->output, "Pattern => erase x;\n");
    assert_int_equal(refuse_text(test, test->output.data, (pdlvm_load_options){0}),
                     PDLVM_ERR_INVALID_RULES);
    assert_int_equal(error_count(test), 100);
    assert_reported(test, "a.pdll:100:18: error: unknown name");
    buffer_add(&test->output, "Pattern => erase x;\nPattern => erase x;\n");
    assert_int_equal(refuse_text(test, test->output.data, (pdlvm_load_options){0}),
                     PDLVM_ERR_LIMIT);
    assert_int_equal(error_count(test), 101);
    assert_reported(test, "a.pdll:101:18: error: stopping here");
}

static void a_limit_ends_the_load(void **state) {
    fixture *test = *state;
    buffer_add(&test->output, "Pattern => erase x;\nPattern => erase ");
    for (int i = 0; i < 200; i++)
        buffer_add(&test->output, "(");
    buffer_add(&test->output, ";\nPattern => erase y;");
    assert_int_equal(refuse_text(test, test->output.data, (pdlvm_load_options){0}),
                     PDLVM_ERR_LIMIT);
    assert_int_equal(error_count(test), 2);
    assert_reported(test, "nests deeper");
}

static void each_input_is_read(void **state) {
    fixture *test = *state;
    pdlvm_input inputs[] = {text_input("a.pdll", "#include \"gone.pdll\"\nPattern => erase x;"),
                            {.name = "nowhere.pdll"},
                            text_input("b.pdll", "Pattern => erase x;"),
                            text_input("b.pdll", "Pattern => erase y;")};
    refuse(test, inputs, 4, (pdlvm_load_options){0});
    assert_int_equal(error_count(test), 4);
    assert_contains(test->diagnostics.data, "cannot find 'gone.pdll'");
    assert_contains(test->diagnostics.data, "cannot read the file");
    assert_contains(test->diagnostics.data, "unknown name 'x'");
    assert_reported(test, "unknown name 'y'");
}

static void an_error_in_a_file_that_two_inputs_include_is_reported_once(void **state) {
    fixture *test = *state;
    pdlvm_input inputs[] = {text_input("a.pdll", "#include \"lib.pdll\"\nPattern => erase _: C;"),
                            text_input("b.pdll", "#include \"lib.pdll\"\nPattern => erase _: D;")};
    refuse(test, inputs, 2,
           (pdlvm_load_options){.on_include = include_text,
                                .include_user = "Constraint C(o: Op) { o == ; }"});
    assert_string_equal(test->diagnostics.data,
                        "lib.pdll:1:28: error: expected an expression, found ';'\n"
                        "a.pdll:1:10: note: included from here\n"
                        "b.pdll:2:21: error: unknown constraint 'D'\n");
}

static void a_broken_prelude_leaves_no_native_unbound(void **state) {
    fixture *test = *state;
    pdlvm_input prelude =
        text_input("p.pdll", "Constraint C(o: Op) { o == ; }\nConstraint D(o Op) => C(o);");
    const char *rules = "Constraint C(o: Op); Constraint D(o: Op);\n"
                        "Pattern => erase _: C; Pattern => erase _: D; Pattern => erase (;";
    refuse_text(test, rules, (pdlvm_load_options){.preludes = &prelude, .prelude_count = 1});
    assert_int_equal(error_count(test), 3);
    assert_reported(test, "a.pdll:2:65: error: expected an expression");
    prelude = (pdlvm_input){.name = "nowhere.pdll"};
    refuse_text(test, rules, (pdlvm_load_options){.preludes = &prelude, .prelude_count = 1});
    assert_int_equal(error_count(test), 2);
}

static void a_define_for_a_broken_parameter_is_no_error(void **state) {
    fixture *test = *state;
    pdlvm_define define = {"width", "4"};
    refuse_text(test, "Parameter width = ;",
                (pdlvm_load_options){.defines = &define, .define_count = 1});
    assert_int_equal(error_count(test), 1);
}

static void sound_rules_are_linted_beside_broken_ones(void **state) {
    fixture *test = *state;
    refuse_text(test,
                "Pattern => erase x;\nPattern A => erase op<t.a>;\nPattern B => erase op<t.a>;",
                (pdlvm_load_options){.flags = PDLVM_LOAD_LINT});
    assert_int_equal(error_count(test), 1);
    assert_reported(test, "a.pdll:3:1: warning:");
}

static void memory_may_run_out_after_any_error(void **state) {
    fixture *test = *state;
    table cases = table_read("tests/tables/recovery.cases");
    for (size_t i = 0; i < cases.count; i++) {
        buffer rules = {0};
        add_rules_of(&rules, &cases.cases[i]);
        pdlvm_input input = text_input(rules_name_of(&cases.cases[i]), rules.data);
        pdlvm_status status = refuse(test, &input, 1, (pdlvm_load_options){0});
        pdlvm_program *program;
        SWEEP_FOR(test, status, pdlvm_program_load(test->context, &input, 1, NULL, &program));
        buffer_clear(&rules);
    }
    table_free(&cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_count_of_errors_has_a_limit),
        FIXTURE_TEST(a_limit_ends_the_load),
        FIXTURE_TEST(each_input_is_read),
        FIXTURE_TEST(an_error_in_a_file_that_two_inputs_include_is_reported_once),
        FIXTURE_TEST(a_broken_prelude_leaves_no_native_unbound),
        FIXTURE_TEST(a_define_for_a_broken_parameter_is_no_error),
        FIXTURE_TEST(sound_rules_are_linted_beside_broken_ones),
        FIXTURE_TEST(memory_may_run_out_after_any_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
