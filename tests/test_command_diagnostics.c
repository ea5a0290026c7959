/* --verify-diagnostics and check --json. The messages and statuses are those of mlir-opt 22. */
#include "support/pages.h"
#include "support/shell.h"

#define BAD "\"t.b\"(%x) : (i32) -> ()"
#define GOOD "\"t.a\"() : () -> ()"
#define CUT "// -----\n"
#define MODULE "module {\n  " GOOD "\n}\n"
#define VERIFY "pdlvm apply --verify-diagnostics "
#define TWINS "Pattern A => erase op<t.a>;\nPattern B => erase op<t.a>;\n"

static void each_way_to_name_a_line_and_a_message_is_met(void **state) {
    static const char *const files[] = {
        BAD " // expected-error {{%x}}",
        BAD " // expected-error{{}} \t\n",
        "// expected-error @+2 {{%x}}\n\n" BAD,
        BAD "\r\n// expected-error@-1 {{%x}}\r\n",
        "\xEF\xBB\xBF// expected-error@below {{%x}}\n" BAD,
        "\n" BAD "\n// expected-error@above {{%x}}",
        "// expected-error-re@+1 {{{{^.*}}%{{[w-y]|z}}}}\n" BAD,
        "%a = \"t.a\"() : () -> i1\n// expected-note@above {{}}\n// expected-error@below {{%a}}\n"
        "%a = \"t.a\"() : () -> i1"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        shell_write("in.mlir", files[i]);
        assert_prints(*state, VERIFY "in.mlir 2>&1", "");
        assert_prints(*state, VERIFY "-verify-diagnostics=only-expected <in.mlir 2>&1", "");
        assert_prints(*state, "pdlvm match -p arith --verify-diagnostics=all in.mlir 2>&1", "");
        assert_exits(*state, 1, "pdlvm apply in.mlir");
    }
}

static void what_differs_is_an_error(void **state) {
    static const char *const cases[][2] = {
        {BAD, "in.mlir:1:7: error: unexpected error: "},
        {BAD " // expected-error {{%x}} and more", "unexpected error"},
        {"// expected-error@below {{%x}}\n\n" BAD, "unexpected error"},
        {BAD " // expected-error@unknown {{%x}}", "expected error \"%x\" was not produced"},
        {BAD " // expected-error-re {{%.}}", "expected error \"%.\" was not produced"},
        {BAD " // expected-error@+99999999999999999999 {{%x}}", "was not produced"},
        {GOOD "\n// expected-remark {{a}}",
         "in.mlir:2:4: error: expected remark \"a\" was not produced\n// expected-remark {{a}}\n"},
        {GOOD "\n// expected-error@below {{a}}", "was not produced"},
        {"// expected-warning@+1 {{%x}}\n" BAD,
         "in.mlir:1:4: error: 'error' diagnostic emitted when expecting a 'warning'"},
        {"%a = \"t.a\"() : () -> i1\n%a = \"t.a\"() : () -> i1 // expected-error {{}}",
         "in.mlir:1:1: error: unexpected note: "},
        {GOOD " // expected-error-re {{a {{(}} b}}", "in.mlir:1:23: error: invalid regex: "},
        {GOOD " // expected-error-re {{a {{b}}", "found start of regex with no end '}}'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_write("in.mlir", cases[i][0]);
        assert_refused(*state, 1, VERIFY "in.mlir", cases[i][1]);
    }
    assert_refused(*state, 2, "pdlvm apply --verify-diagnostics=some", "all or only-expected");
}

static void only_expected_lets_the_rest_pass_but_not_a_test_that_cannot_run(void **state) {
#define LAX "pdlvm apply --verify-diagnostics=only-expected "
    shell_write("in.mlir", BAD);
    shell_write("bad.pdll", "Pattern => erase x;");
    assert_prints(*state, LAX "in.mlir 2>&1", "");
    assert_refused(*state, 1, "echo '// expected-note {{a}}' | " LAX, "was not produced");
    assert_refused(*state, 1, LAX "absent.mlir", "cannot read");
    assert_refused(*state, 1, LAX "-p ./absent.pdll in.mlir", "cannot read");
    assert_refused(*state, 1, LAX "-p bad.pdll in.mlir", "unexpected error");
    assert_refused(*state, 1, LAX "-o absent/out in.mlir", "cannot write");
    assert_refused(*state, 1, "pdlvm check --verify-diagnostics=only-expected ./absent.pdll",
                   "cannot read");
}

static void a_piece_that_fails_as_expected_prints_nothing(void **state) {
    shell_write("in.mlir", GOOD "\n" CUT "// expected-error@+1 {{%x}}\n" BAD "\n" CUT GOOD "\n");
    assert_prints(*state, VERIFY "--split-input-file in.mlir 2>&1", MODULE "\n" CUT CUT MODULE);
    assert_refused(*state, 1,
                   "sed '6s,$, // expected-error {{%x}},' in.mlir | " VERIFY "-split-input-file",
                   "<stdin>:6:23: error: expected error \"%x\" was not produced");
    assert_prints(*state, "echo old >out; sed -n 3,4p in.mlir | " VERIFY "-o out; cat out", "");
}

static void rule_files_hold_expectations_too(void **state) {
    shell_write("in.mlir", GOOD);
    shell_write("bad.pdll", "Pattern => erase x; // expected-error {{'x'}}\n");
    shell_write("outer.pdll", "#include \"bad.pdll\"\n");
    shell_write("twins.pdll", "// expected-note@+2 {{'A' is here}}\n"
                              "// expected-warning@+2 {{'B' can never win}}\n" TWINS);
    assert_prints(*state, "pdlvm check --verify-diagnostics bad.pdll 2>&1", "");
    assert_prints(*state, "pdlvm check --verify-diagnostics outer.pdll 2>&1", "");
    assert_prints(*state, "pdlvm check --verify-diagnostics twins 2>&1", "");
    assert_prints(*state, "pdlvm check --verify-diagnostics -e \"$(cat twins.pdll)\" 2>&1", "");
    assert_prints(*state, VERIFY "-p bad.pdll in.mlir 2>&1", "");
    assert_prints(*state,
                  "(cat bad.pdll; echo '// -----'; cat twins.pdll) >both.pdll\n"
                  "pdlvm check --verify-diagnostics --split-input-file both.pdll bad.pdll 2>&1",
                  "");
    assert_refused(*state, 1, VERIFY "-p twins.pdll in.mlir",
                   "twins.pdll:2:4: error: expected warning");
    assert_refused(*state, 1, "echo '// expected-error {{a}}' | " VERIFY "-p bad.pdll",
                   "<stdin>:1:4: error: expected error");
    assert_prints(*state,
                  "echo 'pdl.what // expected-error {{pdl.what}}' | "
                  "pdlvm check --verify-diagnostics /dev/stdin 2>&1",
                  "");
}

static void a_note_in_another_file_may_be_expected_but_need_not_be(void **state) {
#define FAILING "Pattern => rewrite r: Op<t.a> with { error(\"no way\"); };"
    shell_write("in.mlir",
                GOOD " // expected-error {{no way}}\n" CUT GOOD " // expected-error {{}}");
    shell_write("plain.pdll", FAILING);
    shell_write("noted.pdll", FAILING " // expected-note {{this step}}");
    assert_prints(*state, VERIFY "--split-input-file -p plain.pdll in.mlir 2>&1", CUT);
    assert_prints(*state, VERIFY "--split-input-file -p noted.pdll in.mlir 2>&1", CUT);
    assert_refused(*state, 1, VERIFY "-p noted.pdll </dev/null", "expected note \"this step\"");
}

static void unknown_stands_for_a_diagnostic_with_no_line(void **state) {
    shell_write("p.pdll", "// expected-error@unknown {{'width'}}\n");
    assert_prints(*state, "pdlvm check --verify-diagnostics --define width=1 p.pdll 2>&1", "");
    assert_refused(*state, 1, "pdlvm check --verify-diagnostics p.pdll", "was not produced");
}

static void one_file_may_be_both_the_rules_and_the_input(void **state) {
    shell_write("in.mlir",
                "pdl.pattern : benefit(1) { %t = type %op = operation \"t.a\" -> (%t : !pdl.type) "
                "rewrite %op { erase %op } }\n"
                "%0 = \"t.a\"() : () -> i1 // expected-error {{}}\n\"t.b\"(%0) : (i1) -> ()\n");
    assert_prints(*state, "pdlvm apply -p in.mlir in.mlir -verify-diagnostics=only-expected 2>&1",
                  "");
}

static void check_prints_json_with_the_same_status(void **state) {
    shell_write("twins.pdll", TWINS);
    assert_prints(*state, "pdlvm check --json arith 2>&1", "[]\n");
    assert_prints(
        *state, "pdlvm check --json twins.pdll 2>&1 | tr -d '\\n' | tr -s ' '",
        "[ { \"severity\": \"warning\", \"message\": \"rule 'B' can never win: 'A' matches "
        "wherever it "
        "does, and comes first at the same benefit\", \"file\": \"twins.pdll\", \"line\": 2, "
        "\"column\": 1, \"notes\": [ { \"severity\": \"note\", \"message\": \"'A' is here\", "
        "\"file\": \"twins.pdll\", \"line\": 1, \"column\": 1 } ] }]");
    assert_contains(assert_exits(*state, 1, "pdlvm check --json --dialect absent arith"),
                    "\"file\": \"absent\",\n    \"line\": null");
    assert_contains(assert_exits(*state, 1, "pdlvm check --json absent"),
                    "\"severity\": \"error\"");
    assert_string_equal(buffer_text(&((shell *)*state)->err), "");
    assert_exits(*state, 1,
                 "printf 'x\\n// -----\\ny' >two.pdll\n"
                 "pdlvm check --json --split-input-file two.pdll twins.pdll >out");
    assert_prints(*state, "grep '^    \"line' out | tr -dc 0-9", "132");
}

static void only_a_counterexample_spans_lines(void **state) {
    shell_write("r.mlir", "pdl.pattern @\"a\\0Ab\" : benefit(1) { %op = operation \"t.a\"\n"
                          "rewrite %op { %new = operation \"t.a\" replace %op with %new } }");
    assert_contains(assert_runs(*state, "pdlvm check r.mlir 2>&1"),
                    "rule 'a?b' matches its own output");
    assert_contains(
        assert_runs(*state, "pdlvm check --json r.mlir"),
        "\"counterexample\": \"func.func @f() {\\n  \\\"t.a\\\"() : () -> ()\\n  return\\n}\"");
}

static void json_is_valid_whatever_the_bytes(void **state) {
    shell_write("\xC3\xA9\xFF\"\n\x1B\xED\xA0\x80\xF0\x9F.pdll", "x");
    assert_contains(assert_exits(*state, 1, "pdlvm check --json ./*.pdll"),
                    "\"./\\u00E9\\uFFFD\\\"\\n\\u001B\\uFFFD\\uFFFD\\uFFFD\\uFFFD\\uFFFD.pdll\"");
}

#define WITH_LLVM "PATH=$PATH:$(echo /usr/lib/llvm-*/bin | tr ' ' :)\n"

static void lit_passes_the_suite_of_the_guide(void **state) {
    if (*assert_runs(*state, WITH_LLVM
                     "{ FileCheck --version && lit --version; } >/dev/null 2>&1 || echo no"))
        skip();
    assert_runs(*state, RUN_PAGE("docs/guides/testing-rules.md"));
    assert_runs(*state, BLOCK("docs/guides/testing-rules.md", "python", 1) " >lit.cfg.py");
    assert_contains(assert_runs(*state, WITH_LLVM "lit -j1 ."), "Passed: 3 (100");
    assert_exits(*state, 1, WITH_LLVM "sed -i 's/arith.shli/arith.shrui/' lower.pdll; lit -j1 .");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(each_way_to_name_a_line_and_a_message_is_met),
        SHELL_TEST(what_differs_is_an_error),
        SHELL_TEST(only_expected_lets_the_rest_pass_but_not_a_test_that_cannot_run),
        SHELL_TEST(a_piece_that_fails_as_expected_prints_nothing),
        SHELL_TEST(rule_files_hold_expectations_too),
        SHELL_TEST(a_note_in_another_file_may_be_expected_but_need_not_be),
        SHELL_TEST(unknown_stands_for_a_diagnostic_with_no_line),
        SHELL_TEST(one_file_may_be_both_the_rules_and_the_input),
        SHELL_TEST(check_prints_json_with_the_same_status),
        SHELL_TEST(only_a_counterexample_spans_lines),
        SHELL_TEST(json_is_valid_whatever_the_bytes),
        SHELL_TEST(lit_passes_the_suite_of_the_guide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
