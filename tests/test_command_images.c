/* pdlvm compile, and images as the rules of the other commands. */
#include "shell.h"

#define EXAMPLE " \"$SOURCE/patterns/examples/arith.mlir\""
#define SECTIONS "\"$SOURCE/tests/images/v1/every_section\""

static void an_image_does_what_its_rules_do(void **state) {
    assert_prints(*state, "pdlvm compile arith -o a.pdlbc", "");
    assert_runs(*state, "pdlvm apply -p arith" EXAMPLE " >wanted; pdlvm apply -p a.pdlbc" EXAMPLE
                        " | cmp - wanted");
    assert_runs(*state,
                "pdlvm compile arith | pdlvm apply -p /dev/stdin" EXAMPLE " | cmp - wanted");
    assert_runs(*state, "cp a.pdlbc renamed.pdll; pdlvm check renamed.pdll");
    assert_contains(assert_runs(*state, "pdlvm match -p a.pdlbc" EXAMPLE), "AddZero");
    assert_contains(assert_runs(*state, "pdlvm bench -p a.pdlbc" EXAMPLE), "load");
    assert_runs(*state, "pdlvm compile a.pdlbc | cmp - a.pdlbc");
}

static void rules_may_come_through_a_pipe(void **state) {
    assert_contains(assert_runs(*state, "cat \"$SOURCE/patterns/examples/add_zero_rules.mlir\" | "
                                        "pdlvm disasm /dev/stdin"),
                    "rewriter \"add_zero\"");
}

static void folders_line_ends_and_marks_do_not_change_the_bytes(void **state) {
    assert_runs(*state,
                "pdlvm compile " SECTIONS "/rules.pdll -o a.pdlbc; cp -R " SECTIONS " copy; "
                "cd copy; for file in rules.pdll dsp.dialect parts/narrow.pdll; do "
                "{ printf '\\357\\273\\277'; sed 's/$/\\r/' $file; } >new; mv new $file; done; "
                "pdlvm compile rules.pdll | cmp - ../a.pdlbc");
    assert_runs(*state,
                "pdlvm compile unroll_tuple_maps -o a.pdlbc; cd \"$SOURCE\"; "
                "pdlvm compile patterns/unroll_tuple_maps.pdll | cmp - \"$OLDPWD/a.pdlbc\"");
}

static void an_image_cites_lines_without_their_files(void **state) {
    shell_write("rules.pdll", "// A comment.\nPattern Drop => erase op<t.a>;\n");
    shell_write("in.mlir", "%0 = \"t.a\"() : () -> i1\n\"t.use\"(%0) : (i1) -> ()\n");
    shell_write("unused.mlir", "\"t.a\"() : () -> ()\n");
    assert_runs(*state, "run() { pdlvm disasm $1; pdlvm apply --trace -p $1 unused.mlir; "
                        "! pdlvm apply -p $1 in.mlir; }; run rules.pdll >wanted 2>&1; "
                        "pdlvm compile rules.pdll -o a.pdlbc; rm rules.pdll; "
                        "run a.pdlbc 2>&1 | diff wanted -");
    assert_refused(*state, 1, "pdlvm apply -p a.pdlbc in.mlir", "Pattern Drop => erase op<t.a>;");
}

static void natives_are_bound_when_the_image_is_loaded(void **state) {
    shell_write("inner.pdll",
                "Constraint mine(o: Op);\nPattern { let o = op<t.a>; mine(o); erase o; }");
    shell_write("rules.pdll", "#include \"inner.pdll\"");
    shell_write("in.mlir", "");
    assert_runs(*state, "pdlvm compile rules.pdll -o a.pdlbc; rm *.pdll");
    assert_refused(*state, 1, "pdlvm apply -p a.pdlbc in.mlir",
                   "inner.pdll:2:28: error: native constraint 'mine' is unbound");
    assert_refused(*state, 1, "pdlvm apply -p a.pdlbc in.mlir",
                   "rules.pdll:1:10: note: included from here");
}

static void an_image_is_refused_without_its_dialect_files(void **state) {
    shell_write("d.dialect", "version 2; op d.f { attribute by default 3; }");
    shell_write("rules.pdll", "Pattern => replace op<d.f> {by = 3} with op<t.triple>;");
    shell_write("in.mlir", "\"d.f\"() : () -> ()");
    assert_runs(*state, "pdlvm compile --dialect d.dialect rules.pdll -o a.pdlbc");
    assert_contains(assert_runs(*state, "pdlvm apply --dialect d.dialect -p a.pdlbc in.mlir"),
                    "t.triple");
    assert_refused(
        *state, 1, "pdlvm apply -p a.pdlbc in.mlir",
        "a.pdlbc: error: this image was compiled with a dialect file that defines 'd.f'");
}

static void explain_needs_an_explainable_image(void **state) {
    assert_runs(*state,
                "pdlvm compile arith -o a.pdlbc; pdlvm compile --explainable arith -o e.pdlbc");
    assert_refused(*state, 1, "pdlvm explain --line 12 -p a.pdlbc" EXAMPLE,
                   "compile --explainable");
    assert_contains(assert_runs(*state, "pdlvm explain --line 12 -p e.pdlbc" EXAMPLE), "AddZero");
}

static void misuses_are_refused(void **state) {
    shell_write("text.pdlbc", "Pattern => erase op<t.a>;");
    shell_write("empty.pdlbc", "");
    assert_runs(*state, "pdlvm compile arith -o a.pdlbc; cp text.pdlbc rules.pdll");
    assert_refused(*state, 1, "pdlvm check text.pdlbc",
                   "text.pdlbc: error: this is not a bytecode");
    assert_refused(*state, 1, "pdlvm check empty.pdlbc", "the file is empty");
    assert_refused(*state, 1, "pdlvm check none.pdlbc", "none.pdlbc: error: cannot read the file");
    assert_refused(*state, 1, "pdlvm check a.pdlbc a.pdlbc", "an image is a whole rule set");
    assert_refused(*state, 1, "pdlvm check arith a.pdlbc", "a.pdlbc: error: an image is a whole");
    assert_refused(*state, 0, "pdlvm check --prelude rules.pdll a.pdlbc", "prelude has no effect");
    assert_refused(*state, 1, "pdlvm compile rules.pdll -o rules.pdll", "would replace the rules");
    assert_refused(*state, 1, "pdlvm compile none.mlir -o a.pdlbc", "cannot read the file");
    assert_runs(*state, "pdlvm check a.pdlbc; cmp rules.pdll text.pdlbc");
}

static void dialect_files_of_version_1_load_whole(void **state) {
    static const char *const rules[] = {
        "-p rules.pdlbc", "-p rules.pdll",
        "-p rules.pdlbc --dialect written.dialect --dialect imported.dialect"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        buffer command = {0};
        buffer_add(&command,
                   "cd \"$SOURCE/tests/images/v1/dialects\"; "
                   "pdlvm apply --check-types=all %s input.mlir | diff output.mlir -",
                   rules[i]);
        assert_prints(*state, buffer_text(&command), "");
        buffer_clear(&command);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(an_image_does_what_its_rules_do),
        SHELL_TEST(rules_may_come_through_a_pipe),
        SHELL_TEST(folders_line_ends_and_marks_do_not_change_the_bytes),
        SHELL_TEST(an_image_cites_lines_without_their_files),
        SHELL_TEST(natives_are_bound_when_the_image_is_loaded),
        SHELL_TEST(an_image_is_refused_without_its_dialect_files),
        SHELL_TEST(explain_needs_an_explainable_image),
        SHELL_TEST(misuses_are_refused),
        SHELL_TEST(dialect_files_of_version_1_load_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
