/* explain, check and disasm, through the command. */
#include "support/shell.h"

static void write_inputs(void) {
    shell_write("rules.pdll", "Constraint Const() => op<arith.constant>;\n"
                              "Pattern Fold => replace op<arith.addi>(x: Value, Const()) with x;\n"
                              "Pattern Other => erase op<t.other>;\n");
    shell_write("in.mlir", "func.func @f(%a: i32) -> i32 {\n"
                           "  %m = arith.muli %a, %a : i32\n"
                           "  %s = arith.addi %a, %m : i32 %u = arith.subi %a, %a : i32\n"
                           "\n"
                           "\n"
                           "  return %s : i32\n"
                           "}\n");
}

#define EXPLAIN "pdlvm explain -p rules.pdll in.mlir "

static void explain_cites_the_test_the_rule_and_the_op(void **state) {
    write_inputs();
    assert_prints(*state, EXPLAIN "--line 3:8 | grep 'note\\|more'",
                  "in.mlir:3:8: note: no rule matches this 'arith.addi'\n"
                  "rules.pdll:1:23: note: rule 'Fold' does not match: operand 1 is produced by "
                  "arith.muli, wanted arith.constant\n"
                  "rules.pdll:2:1: note: the rule is here\n"
                  "in.mlir:2:8: note: that 'arith.muli' is here\n"
                  "1 more rule is for ops of other names.\n");
    assert_contains(assert_runs(*state, EXPLAIN "--line 3"), "3:37: note: it is pure and unused");
    assert_contains(assert_runs(*state, EXPLAIN "--line 2 --rule Other"),
                    "the op is arith.muli, wanted t.other");
    assert_contains(assert_runs(*state, EXPLAIN "--line 3 --json"), "\"verdict\": \"fails\"");
    assert_contains(assert_runs(*state, EXPLAIN "--line 3 --color always"), "\033[");
}

static void a_long_path_starts_at_an_op(void **state) {
    shell_write("deep.pdll", "Pattern => erase op<t.a>(op<t.a>(op<t.a>(op<t.a>(op<t.a> {k}))));");
    shell_write("ring.mlir", "%0 = \"t.a\"(%0) : (i1) -> i1");
    assert_contains(assert_runs(*state, "pdlvm explain -p deep.pdll ring.mlir --line 1"),
                    "of operand 0 of the t.a at 1:6 does not exist");
}

static void explain_refuses_what_names_nothing(void **state) {
    write_inputs();
    assert_refused(*state, 1, EXPLAIN "--line 5", "the nearest is at 6:3");
    assert_refused(*state, 1, EXPLAIN "--line 3 --rule None", "no rule is called 'None'");
    assert_refused(*state, 1, "pdlvm explain -p rules.pdll --line 1 </dev/null", "there is no op");
    assert_refused(*state, 2, EXPLAIN, "explain needs --line");
    assert_refused(*state, 2, EXPLAIN "--line 3:x", "--line takes a line");
    assert_refused(*state, 2, EXPLAIN "--line 0", "--line takes a line");
}

static void check_warns_and_finds_the_libraries_sound(void **state) {
    shell_write("swap.pdll", "Pattern => replace op<t.a>(x: Value, y: Value) with op<t.a>(y, x);");
    assert_contains(assert_runs(*state, "pdlvm check swap.pdll 2>&1"), "matches its own output");
    assert_prints(*state, "for l in \"$SOURCE\"/patterns/*.pdll; do pdlvm check \"$l\" 2>&1; done",
                  "");
}

static void disasm_shows_source_lines_and_keeps_names_as_text(void **state) {
    write_inputs();
    assert_contains(assert_runs(*state, "pdlvm disasm rules.pdll"), "2: Pattern Fold => replace");
    shell_write("odd.mlir", "pdl.pattern @\"a\\22]; x -> y [\\\\N&lt;\\0A\" : benefit(1) {\n"
                            "  %r = operation \"t.a\"\n  rewrite %r { erase %r }\n}\n");
    const char *drawn = assert_runs(*state, "pdlvm disasm --dot odd.mlir");
    assert_contains(drawn, "digraph matcher {");
    assert_contains(drawn, "label=\"a\\\"]; x -> y [\\\\N&amp;lt;\\nbenefit 1\"];");
}

static void the_drawing_has_a_node_for_each_root_name(void **state) {
    shell_write("tree.pdll", "Pattern A => erase op<t.a>(op<t.x>.0, _: Value);\n"
                             "Pattern B => erase op<t.a>(_: Value, op<t.y>.0);\n"
                             "Pattern C => erase op<t.b>;\n"
                             "Pattern D => erase op<> {dead};\n");
    assert_runs(*state, "pdlvm disasm --dot tree.pdll -o tree.dot");
    assert_prints(*state, "grep -c 'n0 -> name' tree.dot", "2\n");
    assert_prints(*state, "grep -c 'name[0-9]* -> ' tree.dot", "3\n");
    assert_prints(*state, "grep -c 'n0 -> .*any name' tree.dot", "1\n");
    assert_contains(assert_runs(*state, "pdlvm disasm tree.pdll"), "select op0 always @");
}

static void extensions_count_in_either_case(void **state) {
    write_inputs();
    assert_runs(*state,
                "cp rules.pdll RULES.PDLL; echo '{1, 2}[0]' >IN.GTIR; pdlvm check RULES.PDLL");
    assert_prints(*state, "pdlvm apply -p unroll_tuple_maps IN.GTIR", "1\n");
}

static void slips_of_usage_are_named(void **state) {
    write_inputs();
    assert_refused(*state, 2, "pdlvm apply rules.pdll", "'rules.pdll' holds rules, not IR");
    assert_refused(*state, 2, "pdlvm match -p in.mlir r.pdlbc", "give it with -p");
    assert_refused(*state, 1, "cat rules.pdll | pdlvm check /dev/stdin", "name ends in .pdll");
    assert_refused(*state, 2, "pdlvm apply --max=3", "did you mean --max-rewrites?");
    shell_write("slip.pdll", "Pattern { let n = op<t.a>; erase a; }");
    assert_refused(*state, 1, "pdlvm check slip.pdll", "unknown name 'a'\n");
    assert_refused(*state, 2, "pdlvm apply -\xC3\xA9", "unknown option -\xC3\xA9\n");
    assert_refused(*state, 1, "pdlvm compile rules -o rules.pdll", "would replace the rules");
    assert_contains(assert_runs(*state, EXPLAIN "--line 2"), "other names; --rule NAME");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(explain_cites_the_test_the_rule_and_the_op),
        SHELL_TEST(a_long_path_starts_at_an_op),
        SHELL_TEST(explain_refuses_what_names_nothing),
        SHELL_TEST(check_warns_and_finds_the_libraries_sound),
        SHELL_TEST(disasm_shows_source_lines_and_keeps_names_as_text),
        SHELL_TEST(the_drawing_has_a_node_for_each_root_name),
        SHELL_TEST(extensions_count_in_either_case),
        SHELL_TEST(slips_of_usage_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
