/* The pdlvm command, run as a user runs it. */
#include "support/shell.h"

#include <string.h>

#define RENAMING(name, from, to)             \
    "pdl.pattern @" name " : benefit(1) {\n" \
    "  %op = operation \"" from "\"\n"       \
    "  rewrite %op {\n"                      \
    "    %new = operation \"" to "\"\n"      \
    "    replace %op with %new\n"            \
    "  }\n"                                  \
    "}\n"
#define OP(name) "\"" name "\"() : () -> ()\n"
#define MODULE(first, second) "module {\n  " OP(first) "  " OP(second) "}\n"

static int set_up_files(void **state) {
    if (shell_set_up(state))
        return -1;
    shell_write("ab.mlir", RENAMING("a_to_b", "t.a", "t.b"));
    shell_write("ba.mlir", RENAMING("b_to_a", "t.b", "t.a"));
    shell_write("bc.mlir", RENAMING("b_to_c", "t.b", "t.c"));
    shell_write("ac.mlir", RENAMING("a_to_c", "t.a", "t.c"));
    shell_write("native.mlir",
                "pdl.pattern @native : benefit(1) {\n"
                "  %op = operation \"test.op\"\n"
                "  apply_native_constraint \"single_entity_constraint\"(%op : !pdl.operation)\n"
                "  rewrite %op { erase %op }\n"
                "}\n");
    shell_write("in.mlir", OP("t.a") OP("t.z"));
    shell_write("broken.mlir", OP("t.a") "\"t.z\"(%x) : (i32) -> ()\n");
    return 0;
}

#define COMMAND_TEST(function) \
    cmocka_unit_test_setup_teardown(function, set_up_files, shell_tear_down)

static void apply_rewrites_and_prints(void **state) {
    shell *sh = *state;
    assert_prints(sh, "pdlvm apply -p ab.mlir in.mlir", MODULE("t.b", "t.z"));
    assert_string_equal(buffer_text(&sh->err), "");
    assert_contains(assert_runs(sh, "pdlvm apply --generic in.mlir"), "\"builtin.module\"() ({");
    assert_contains(assert_runs(sh, "pdlvm apply --locations -p ab.mlir in.mlir"),
                    "\"in.mlir\":1:1");
}

static void without_rules_even_unused_ops_stay(void **state) {
    shell_write("unused.mlir", "%0 = arith.constant 1 : i32\n");
    assert_contains(assert_runs(*state, "pdlvm apply unused.mlir"), "arith.constant");
    assert_prints(*state, "pdlvm apply -p ab.mlir unused.mlir", "module {\n}\n");
}

static void stats_go_to_standard_error(void **state) {
    shell *sh = *state;
    assert_prints(sh, "pdlvm apply --stats -p ab.mlir -p ac.mlir in.mlir", MODULE("t.b", "t.z"));
    assert_string_equal(buffer_text(&sh->err), "changed: 1 rewrite, 0 unused ops removed\n"
                                               "         1  a_to_b\n"
                                               "never fired: 1 of 2 rules\n"
                                               "         0  a_to_c\n");
    assert_runs(sh, "pdlvm apply --stats -p bc.mlir in.mlir");
    assert_contains(buffer_text(&sh->err), "unchanged: 0 rewrites");
}

static void options_come_in_any_order(void **state) {
    static const char *const lines[] = {"pdlvm apply in.mlir -p ab.mlir",
                                        "pdlvm -p ab.mlir apply in.mlir",
                                        "pdlvm apply in.mlir -pab.mlir -o -",
                                        "pdlvm --patterns=ab.mlir apply in.mlir",
                                        "POSIXLY_CORRECT=1 pdlvm apply in.mlir --patterns ab.mlir",
                                        "cp in.mlir ./-in; pdlvm apply -p ab.mlir -- -in"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_prints(*state, lines[i], MODULE("t.b", "t.z"));
}

static void the_ir_may_come_from_standard_input(void **state) {
    assert_prints(*state, "pdlvm apply -p ab.mlir <in.mlir", MODULE("t.b", "t.z"));
    assert_prints(*state, "cat in.mlir | pdlvm apply - -p ab.mlir", MODULE("t.b", "t.z"));
    assert_prints(*state, "pdlvm apply </dev/null", "module {\n}\n");
    assert_refused(*state, 1, "pdlvm apply <broken.mlir", "<stdin>:2:7: error: ");
}

static void rule_files_form_one_set(void **state) {
    assert_prints(*state, "pdlvm apply -p bc.mlir -p ab.mlir in.mlir", MODULE("t.c", "t.z"));
    assert_prints(*state, "pdlvm apply -p ab.mlir -p ac.mlir in.mlir", MODULE("t.b", "t.z"));
    assert_prints(*state, "pdlvm apply -p ac.mlir -p ab.mlir in.mlir", MODULE("t.c", "t.z"));
}

static void rule_files_are_sought_here_and_then_in_include_folders(void **state) {
    assert_runs(*state, "mkdir empty lib; cp ac.mlir lib/only.mlir; cp ac.mlir lib/ab.mlir");
    assert_prints(*state, "pdlvm apply -p only.mlir -I empty -I lib in.mlir", MODULE("t.c", "t.z"));
    assert_prints(*state, "pdlvm apply -p ab.mlir -I lib in.mlir", MODULE("t.b", "t.z"));
}

static void drivers_are_chosen_by_option(void **state) {
    assert_prints(*state, "pdlvm apply --single-walk -p ab.mlir -p bc.mlir in.mlir",
                  MODULE("t.b", "t.z"));
    /* Where the limit strikes shows which op came second. */
    shell_write("two.mlir", OP("t.a") OP("t.a"));
    assert_refused(*state, 1, "pdlvm apply --max-rewrites 1 -p ab.mlir two.mlir",
                   "two.mlir:1:1: error");
    assert_refused(*state, 1, "pdlvm apply --max-rewrites 1 -p ab.mlir two.mlir --top-down",
                   "two.mlir:2:1: error");
}

static void budgets_stop_rules_that_never_settle(void **state) {
    shell *sh = *state;
    assert_refused(sh, 1, "pdlvm apply -p ab.mlir -p ba.mlir in.mlir", "have not settled");
    assert_contains(buffer_text(&sh->err), "ab.mlir:1:1: note: rule 'a_to_b' keeps firing");
    assert_refused(sh, 1, "pdlvm apply -p ab.mlir -p ba.mlir in.mlir --max-rewrites=7",
                   "limit of 7 rewrites");
    assert_refused(sh, 1, "pdlvm apply -p ab.mlir -p ba.mlir in.mlir --max-edits=7",
                   "budget of edits");
    assert_refused(sh, 1, "pdlvm apply -p ab.mlir -p ba.mlir in.mlir --max-steps=99",
                   "budget of steps");
}

static void match_lists_every_match(void **state) {
    assert_prints(*state, "pdlvm match -p ab.mlir -p ac.mlir in.mlir",
                  "in.mlir:1:1: 't.a' matches 'a_to_b' with benefit 1\n"
                  "in.mlir:1:1: 't.a' matches 'a_to_c' with benefit 1\n");
    assert_prints(*state, "pdlvm match --json -p ab.mlir -p ac.mlir in.mlir",
                  "[\n"
                  "  {\"file\": \"in.mlir\", \"line\": 1, \"column\": 1, \"op\": \"t.a\", "
                  "\"rule\": \"a_to_b\", \"benefit\": 1},\n"
                  "  {\"file\": \"in.mlir\", \"line\": 1, \"column\": 1, \"op\": \"t.a\", "
                  "\"rule\": \"a_to_c\", \"benefit\": 1}\n"
                  "]\n");
    assert_prints(*state, "pdlvm match -p bc.mlir in.mlir", "");
    assert_prints(*state, "pdlvm match --json -p bc.mlir in.mlir", "[]\n");
}

static void match_prints_nothing_if_a_later_op_fails(void **state) {
    shell_write("reject.mlir", "pdl.pattern : benefit(1) {\n"
                               "  %op = operation \"t.z\"\n"
                               "  %why = attribute = \"no z here\"\n"
                               "  apply_native_constraint \"error\"(%why : !pdl.attribute)\n"
                               "  rewrite %op { erase %op }\n"
                               "}\n");
    assert_refused(*state, 1, "pdlvm match -p ab.mlir -p reject.mlir in.mlir", "no z here");
    assert_refused(*state, 1, "pdlvm match --json -p ab.mlir -p reject.mlir in.mlir",
                   "in.mlir:2:1: error");
}

static void check_is_silent_about_sound_rules(void **state) {
    shell *sh = *state;
    assert_prints(sh, "pdlvm check ab.mlir bc.mlir 2>&1", "");
    assert_prints(sh, "pdlvm check native.mlir", "");
    assert_contains(buffer_text(&sh->err), "native.mlir:3:3: warning: ");
    assert_refused(sh, 1, "pdlvm check ab.mlir broken.mlir", "broken.mlir:2:7: error: ");
}

static void disasm_prints_the_bytecode(void **state) {
    const char *listing = assert_runs(*state, "pdlvm disasm ab.mlir native.mlir");
    assert_contains(listing, "; 2 rules");
    assert_contains(listing, "record_match \"a_to_b\"");
    assert_contains(listing, "call_constraint \"single_entity_constraint\"");
}

static void a_producer_spares_only_the_tests_that_it_implies(void **state) {
    shell_write("two.pdll", "Pattern => erase op<t.x>(_: Value, op<t.a>);");
    shell_write("three.pdll", "Pattern => erase op<t.x>(_: Value, _: Value, op<t.a>);");
    assert_prints(*state, "pdlvm disasm two.pdll | grep -o 'check_[a-z_]*'",
                  "check_defining_op\ncheck_are_results\n");
    assert_prints(*state, "pdlvm disasm three.pdll | grep -o 'check_[a-z_]*'",
                  "check_defining_op\ncheck_least_operands\ncheck_are_results\n");
}

static void bench_prints_a_table_or_json(void **state) {
    assert_prints(*state, "pdlvm bench -p ab.mlir in.mlir >table; cut -d' ' -f1 table",
                  "load\nparse\nverify\nmatch\nrewrite\nprint\nmemory\n");
    const char *json = assert_runs(*state, "pdlvm bench --json -p ab.mlir -p bc.mlir in.mlir");
    assert_contains(json, "{\"ops\": 2, \"rules\": 2, ");
    assert_contains(json, "\"matches\": 1, ");
    assert_contains(json, "\"rewrites\": 2, ");
    assert_refused(*state, 1, "pdlvm bench -p ab.mlir -p ba.mlir --max-rewrites 9 in.mlir",
                   "not settled");
}

static void rules_may_be_given_as_text(void **state) {
    shell_write("e.mlir", "\"e.a\"() : () -> ()\n");
    assert_contains(
        assert_runs(*state,
                    "pdlvm apply -e 'Pattern => replace op<e.a> with op<e.b> {k = 1}' e.mlir"),
        "\"e.b\"() {k = 1 : i64}");
    assert_prints(
        *state,
        "pdlvm match -e 'Constraint A() -> Op => op<e.a>;' -e 'Pattern P { erase A(); }' e.mlir",
        "e.mlir:1:1: 'e.a' matches 'P' with benefit 1\n");
    assert_contains(
        assert_runs(*state,
                    "pdlvm apply -p arith -e 'Pattern => erase op<e.a>' --stats e.mlir 2>&1"),
        "changed: 1 rewrite");
    assert_refused(*state, 1, "pdlvm apply -e '' -e 'Pattern => erase x' e.mlir",
                   "-e.pdll:2:18: error");
    assert_contains(assert_runs(*state,
                                "pdlvm check -e 'Pattern P => erase op<e.a>' --split-input-file "
                                "-e 'Pattern Q => erase op<e.a>' 2>&1"),
                    "-e.pdll:2:1: warning: rule 'Q' can never win");
    assert_runs(*state, "pdlvm compile -e 'Pattern => erase op<e.a>' -o e.pdlbc");
    assert_prints(*state, "pdlvm apply -p e.pdlbc e.mlir", "module {\n}\n");
    assert_contains(assert_runs(*state, "pdlvm match -e '' e.mlir 2>&1"), "holds no patterns");
}

static void only_the_last_semicolon_of_such_text_may_be_left_out(void **state) {
    static const char *const texts[] = {"Pattern => erase op<e.a>;",
                                        "Pattern => erase op<e.a> // it is dead; drop it",
                                        "Pattern => erase op<e.a>; // a => b",
                                        "Pattern => erase op<e.z>; Pattern => erase op<e.a>",
                                        "Pattern { erase op<e.z>; } Pattern => erase op<e.a>",
                                        "Pattern => erase op<e.z>; Pattern { erase op<e.a>; }",
                                        "Pattern => erase op<e.a> {s = \"; { // \\\"\"}",
                                        "Pattern => rewrite r: Op<e.a> with { erase r; }",
                                        "// {\nPattern\n  => erase op<e.a>\n"};
    shell_write("e.mlir", "\"e.a\"() {s = \"; { // \\\"\"} : () -> ()\n");
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        shell_write("text", texts[i]);
        assert_prints(*state, "pdlvm apply -e \"$(cat text)\" e.mlir", "module {\n}\n");
    }
    assert_refused(*state, 1, "pdlvm apply -e 'Pattern { erase op<e.a> }' e.mlir", "-e.pdll:1:2");
}

static void bench_profiles_the_rules(void **state) {
    const char *table = assert_runs(*state, "pdlvm bench --profile -p ab.mlir -p bc.mlir in.mlir");
    assert_contains(table, " ms; 2 of 2 rules were tried\n");
    assert_contains(table, "%          1          1          1  ");
    assert_contains(table, "  (the driver)\n");
    const char *json = assert_runs(*state, "pdlvm bench --profile --json -p ab.mlir in.mlir");
    assert_contains(json, "\"tries\": 1, \"successes\": 1, \"rewrites\": 1, ");
    assert_contains(json, "{\"kind\": \"driver\", ");
    assert_refused(*state, 1,
                   "pdlvm bench --profile -p ab.mlir -p ba.mlir --max-rewrites 9 in.mlir",
                   "not settled");
}

static void plugins_bind_natives(void **state) {
    assert_runs(*state, "cp \"$BUILD/test_natives.so\" .; sed -i s/t.a/test.op/ in.mlir");
    assert_prints(*state, "pdlvm apply -p native.mlir in.mlir --plugin test_natives.so",
                  "module {\n  " OP("t.z") "}\n");
    assert_refused(*state, 1, "pdlvm apply -p native.mlir in.mlir",
                   "'single_entity_constraint' is unbound");
    assert_refused(*state, 1, "pdlvm apply --plugin none.so in.mlir",
                   "none.so: error: cannot load the plugin");
    assert_refused(*state, 1, "pdlvm apply --plugin \"$BUILD/libpdlvm.so\" in.mlir",
                   "does not define pdlvm_plugin_init");
}

static void dialect_files_define_ops(void **state) {
    shell_write("t.dialect", "version 1;\nop t.z { traits pure; }\n");
    assert_prints(*state, "pdlvm apply --dialect t.dialect -p ab.mlir in.mlir",
                  "module {\n  " OP("t.b") "}\n");
    assert_refused(*state, 1, "pdlvm apply --dialect in.mlir in.mlir", "in.mlir:1:1: error: ");
}

static void help_and_version(void **state) {
    assert_prints(*state, "pdlvm --version", "pdlvm " PDLVM_VERSION "\n");
    assert_contains(assert_runs(*state, "pdlvm --help"), "pdlvm disasm     RULES...");
    const char *help = assert_runs(*state, "pdlvm match -h");
    assert_contains(help, "--json");
    assert_null(strstr(help, "--top-down"));
}

static void bad_usage_exits_with_2(void **state) {
    static const char *const cases[][2] = {
        {"pdlvm", "a command is needed"},
        {"pdlvm aply", "unknown command 'aply'"},
        {"pdlvm apply --fast", "unknown option --fast"},
        {"pdlvm apply -xh", "unknown option -x"},
        {"pdlvm apply --help=me", "--help takes no argument"},
        {"pdlvm apply in.mlir -p", "-p needs an argument"},
        {"pdlvm apply --json in.mlir", "apply does not take --json"},
        {"pdlvm apply ab.mlir in.mlir", "give rule files with -p"},
        {"pdlvm match in.mlir", "match needs a rule file"},
        {"pdlvm check", "check needs a rule file"},
        {"pdlvm apply --top-down --single-walk", "exclude each other"},
        {"pdlvm apply --max-steps 0", "takes a positive number"},
        {"pdlvm apply --max-edits -1", "takes a positive number"},
        {"pdlvm apply --max-rewrites 1e6", "takes a positive number"},
        {"pdlvm apply --max-rewrites 99999999999999999999", "takes a positive number"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(*state, 2, cases[i][0], cases[i][1]);
}

static void bad_input_exits_with_1_and_shows_the_place(void **state) {
    shell *sh = *state;
    assert_refused(sh, 1, "pdlvm apply -p ab.mlir broken.mlir", "broken.mlir:2:7: error: ");
    assert_contains(buffer_text(&sh->err), "\n\"t.z\"(%x) : (i32) -> ()\n      ^\n");
    assert_refused(sh, 1, "pdlvm apply none.mlir", "none.mlir: error: cannot read the file");
    assert_refused(sh, 1, "pdlvm disasm none.mlir", "none.mlir: error: cannot read the file");
    assert_refused(sh, 1, "pdlvm apply .", "Is a directory");
}

static void files_may_be_saved_in_other_ways(void **state) {
    static const char *const filters[] = {
        "sed 's/$/\\r/'",                     /* CRLF */
        "{ printf '\\357\\273\\277'; cat; }", /* a byte order mark */
        "head -c -1",                         /* no last newline */
        "{ cat; printf '// größer, 大'; }",   /* nor after a comment */
    };
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        char line[256];
        snprintf(line, sizeof line, "%s <ab.mlir >r; %s <in.mlir >i; pdlvm apply -p r i",
                 filters[i], filters[i]);
        assert_prints(*state, line, MODULE("t.b", "t.z"));
    }
    assert_refused(*state, 1, "sed 's/$/\\r/' broken.mlir | pdlvm apply", "-> ()\n      ^\n");
}

static void names_may_be_beyond_ascii(void **state) {
    shell_write("règles.mlir", RENAMING("\"größer\"", "t.é", "t.b"));
    shell_write("入力 1.mlir", OP("t.é") OP("t.z"));
    assert_prints(*state, "pdlvm apply -p règles.mlir '入力 1.mlir'", MODULE("t.b", "t.z"));
    assert_contains(assert_runs(*state, "pdlvm match --json -p règles.mlir '入力 1.mlir'"),
                    "{\"file\": \"入力 1.mlir\", \"line\": 1, \"column\": 1, \"op\": \"t.é\", "
                    "\"rule\": \"größer\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COMMAND_TEST(apply_rewrites_and_prints),
        COMMAND_TEST(without_rules_even_unused_ops_stay),
        COMMAND_TEST(stats_go_to_standard_error),
        COMMAND_TEST(options_come_in_any_order),
        COMMAND_TEST(the_ir_may_come_from_standard_input),
        COMMAND_TEST(rule_files_form_one_set),
        COMMAND_TEST(rule_files_are_sought_here_and_then_in_include_folders),
        COMMAND_TEST(drivers_are_chosen_by_option),
        COMMAND_TEST(budgets_stop_rules_that_never_settle),
        COMMAND_TEST(match_lists_every_match),
        COMMAND_TEST(match_prints_nothing_if_a_later_op_fails),
        COMMAND_TEST(check_is_silent_about_sound_rules),
        COMMAND_TEST(disasm_prints_the_bytecode),
        COMMAND_TEST(a_producer_spares_only_the_tests_that_it_implies),
        COMMAND_TEST(bench_prints_a_table_or_json),
        COMMAND_TEST(rules_may_be_given_as_text),
        COMMAND_TEST(only_the_last_semicolon_of_such_text_may_be_left_out),
        COMMAND_TEST(bench_profiles_the_rules),
        COMMAND_TEST(plugins_bind_natives),
        COMMAND_TEST(dialect_files_define_ops),
        COMMAND_TEST(help_and_version),
        COMMAND_TEST(bad_usage_exits_with_2),
        COMMAND_TEST(bad_input_exits_with_1_and_shows_the_place),
        COMMAND_TEST(files_may_be_saved_in_other_ways),
        COMMAND_TEST(names_may_be_beyond_ascii),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
