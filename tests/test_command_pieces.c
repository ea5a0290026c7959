/* Input that is split into pieces, or holds its own rules. */
#include "support/shell.h"

#define OP(name) "\"t." name "\"() : () -> ()\n"
#define MODULE(name) "module {\n  " OP(name) "}\n"
#define CUT "// -----\n"
#define RENAMING(to)                                                                            \
    "pdl.pattern : benefit(1) { %op = operation \"t.a\" rewrite %op { %new = operation \"t." to \
    "\" replace %op with %new } }\n"
#define APPLY "pdlvm apply --split-input-file -p ab.pdll "

static int set_up_files(void **state) {
    if (shell_set_up(state))
        return -1;
    shell_write("ab.pdll", "Pattern AB => replace op<t.a> with op<t.b>;\n");
    shell_write("in.mlir", OP("a") CUT OP("z") CUT OP("a"));
    return 0;
}

#define COMMAND_TEST(function) \
    cmocka_unit_test_setup_teardown(function, set_up_files, shell_tear_down)

static void pieces_are_rewritten_and_joined_however_the_file_is_saved(void **state) {
    static const char *const lines[] = {APPLY "in.mlir", "sed 's/$/\\r/' in.mlir | " APPLY,
                                        "head -c -1 in.mlir | " APPLY,
                                        "printf '\\357\\273\\277' | cat - in.mlir | " APPLY};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_prints(*state, lines[i], MODULE("b") "\n" CUT MODULE("z") "\n" CUT MODULE("b"));
    assert_prints(*state, "printf '// -----' | " APPLY, "module {\n}\n\n" CUT "module {\n}\n");
    assert_contains(assert_runs(*state, APPLY "in.mlir --locations"), "\"in.mlir\":5:1");
    assert_contains(assert_runs(*state, APPLY "in.mlir --stats 2>&1"), " 2  AB\n");
}

static void a_mistyped_marker_is_warned_of(void **state) {
    shell *sh = *state;
    shell_write("near.mlir", OP("a") CUT OP("a") "  // ----\n" OP("a") CUT "?");
    assert_refused(sh, 1, APPLY "near.mlir", "near.mlir:4:3: warning: this is nearly the marker");
    assert_contains(buffer_text(&sh->err), "near.mlir:7:1: error");
    assert_prints(sh, APPLY "in.mlir 2>&1 >out.mlir", "");
}

static void the_marker_can_be_chosen(void **state) {
    shell_write("own.mlir", OP("a") "@@ " OP("a"));
    assert_prints(*state, "pdlvm match -p ab.pdll --split-input-file=@@ own.mlir",
                  "own.mlir:1:1: 't.a' matches 'AB' with benefit 1\n@@\n"
                  "own.mlir:2:4: 't.a' matches 'AB' with benefit 1\n");
    assert_contains(
        assert_runs(*state, "pdlvm match --json -p ab.pdll --split-input-file=@@ own.mlir"),
        "1},\n  {\"file\": \"own.mlir\", \"line\": 2");
    assert_refused(*state, 2, "pdlvm apply --split-input-file= in.mlir", "marker");
}

static void every_piece_is_tried_and_errors_cite_the_whole_file(void **state) {
    shell *sh = *state;
    shell_write("bad.mlir", OP("a") CUT "?first\n" CUT OP("a") CUT "\n  ?second\n");
    assert_refused(sh, 1, APPLY "bad.mlir", "bad.mlir:3:1: error");
    assert_contains(buffer_text(&sh->err), "bad.mlir:8:3: error");
    assert_string_equal(assert_exits(sh, 1, APPLY "bad.mlir --keep-partial"),
                        MODULE("b") "\n" CUT "?first\n\n" CUT MODULE("b") "\n" CUT "?second\n");
    assert_refused(sh, 1, APPLY "none.mlir --keep-partial", "none.mlir: error: cannot read");
    assert_refused(sh, 1, APPLY ".", "Is a directory");
}

static void check_takes_each_piece_as_a_rule_set(void **state) {
    assert_runs(*state, "{ cat ab.pdll; echo '// -----'; cat ab.pdll; } >two.pdll");
    assert_refused(*state, 1, "pdlvm check two.pdll", "two.pdll:3:");
    assert_prints(*state, "pdlvm check --split-input-file two.pdll", "");
    assert_refused(*state, 1, "echo '?' >>two.pdll; pdlvm check --split-input-file two.pdll",
                   "two.pdll:4:1: error");
}

static void a_module_of_patterns_is_applied_to_the_module_of_ir(void **state) {
    shell_write("both.mlir",
                "module @patterns {" RENAMING("b") "}\n" OP("a") "module @ir {" OP(
                    "a") "}\n" CUT
                         "module @ir {" OP("a") "} module @patterns {" RENAMING("c") "}\n");
    assert_prints(*state, "pdlvm apply --embedded-rules --split-input-file <both.mlir",
                  "module {\n  " OP("a") "  module @ir {\n    " OP(
                      "b") "  }\n}\n\n" CUT "module {\n  module @ir {\n    " OP("c") "  }\n}\n");
    shell_write("more.pdll", "Pattern => replace op<t.c> with op<t.more>;");
    assert_contains(
        assert_runs(*state,
                    "pdlvm apply --embedded-rules --split-input-file -p more.pdll both.mlir"),
        "t.more");
}

static void rules_beside_the_ir_stay_and_are_not_rewritten(void **state) {
    shell_write("own.mlir",
                OP("a") "pdl.pattern @any : benefit(1) {\n"
                        "%op = operation rewrite %op { erase %op } }\nmodule @rewriters {}\n");
    assert_prints(*state, "pdlvm match --embedded-rules own.mlir",
                  "own.mlir:1:1: 't.a' matches 'any' with benefit 1\n");
    assert_runs(*state, "pdlvm apply own.mlir | grep -v '\"t.a\"' >wanted\n"
                        "pdlvm apply --embedded-rules own.mlir | cmp - wanted");
}

static void rules_that_would_silently_do_nothing_are_warned_of(void **state) {
    shell_write("own.mlir", OP("z") RENAMING("b"));
    static const char hint[] =
        "own.mlir:2:1: warning: the rules in the input are applied only with "
        "--embedded-rules";
    assert_contains(assert_runs(*state, "pdlvm apply own.mlir 2>&1"), hint);
    assert_contains(assert_runs(*state, "pdlvm apply -p ab.pdll own.mlir 2>&1"), hint);
    assert_prints(*state, "pdlvm apply --embedded-rules own.mlir 2>&1 >out.mlir", "");
    assert_refused(*state, 2, "pdlvm match own.mlir", "--embedded-rules");
    assert_contains(assert_runs(*state, "pdlvm apply --embedded-rules in.mlir 2>&1"),
                    "in.mlir: warning: this file holds no patterns");
    assert_contains(assert_runs(*state, "pdlvm match -p in.mlir own.mlir 2>&1"),
                    "in.mlir: warning: this file holds no patterns");
    assert_refused(*state, 2, "pdlvm apply --embedded-rules --from gtir", "GTIR cannot hold rules");
}

static void explain_reads_the_piece_that_holds_its_line(void **state) {
    shell_write("bad.mlir", "?\n" CUT OP("a") CUT "?");
    assert_contains(
        assert_runs(*state, "pdlvm explain --split-input-file -p ab.pdll bad.mlir --line 3"),
        "bad.mlir:3:1: note: rule 'AB' is the one");
    assert_refused(*state, 1, "pdlvm explain --split-input-file -p ab.pdll in.mlir --line 9",
                   "the nearest is at 5:1");
}

static void explain_knows_where_embedded_rules_are_tried(void **state) {
    shell_write("both.mlir",
                OP("a") "module @ir {" OP("a") "} module @patterns {" RENAMING("b") "}");
    assert_contains(assert_runs(*state, "pdlvm explain --embedded-rules both.mlir --line 1"),
                    "it is outside module @ir");
    assert_runs(*state, "pdlvm explain --embedded-rules both.mlir --line 2:13 -o told\n"
                        "grep -q 'is the one' told; ! grep outside told");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COMMAND_TEST(pieces_are_rewritten_and_joined_however_the_file_is_saved),
        COMMAND_TEST(a_mistyped_marker_is_warned_of),
        COMMAND_TEST(the_marker_can_be_chosen),
        COMMAND_TEST(every_piece_is_tried_and_errors_cite_the_whole_file),
        COMMAND_TEST(check_takes_each_piece_as_a_rule_set),
        COMMAND_TEST(a_module_of_patterns_is_applied_to_the_module_of_ir),
        COMMAND_TEST(rules_beside_the_ir_stay_and_are_not_rewritten),
        COMMAND_TEST(rules_that_would_silently_do_nothing_are_warned_of),
        COMMAND_TEST(explain_reads_the_piece_that_holds_its_line),
        COMMAND_TEST(explain_knows_where_embedded_rules_are_tried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
