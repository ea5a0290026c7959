/* Phases, parameters and clean-up from the command line, and the library align_intrinsics. */
#include "support/shell.h"

#define ALIGN "pdlvm apply -p align_intrinsics --define 'intrinsics=[\"A\", \"B\"]' --from gtir"
#define ALIGNED(program) "echo '" program "' | " ALIGN

static int set_up_files(void **state) {
    if (shell_set_up(state))
        return -1;
    shell_write("steps.pdll", "Parameter tag = \"usual\";\n"
                              "Phase one { Pattern AB => replace op<t.a> with op<t.b>; }\n"
                              "Phase two with clean_up {\n"
                              "  Pattern BC => replace op<t.b> with op<t.c> {tag = tag};\n"
                              "  Pattern AC => replace op<t.a> {late} with op<t.c>;\n"
                              "}\n");
    shell_write("needs.pdll", "Parameter n;\nPattern => replace op<t.a> with op<t.b> {n = n};\n");
    shell_write("in.mlir", "\"t.a\"() : () -> ()\n"
                           "%0 = arith.constant 1 : i8\n"
                           "%1 = arith.constant 1 : i8\n"
                           "\"t.use\"(%0, %1) : (i8, i8) -> ()\n");
    return 0;
}

#define COMMAND_TEST(function) \
    cmocka_unit_test_setup_teardown(function, set_up_files, shell_tear_down)

static void the_trace_names_each_phase_and_each_step_of_clean_up(void **state) {
    assert_prints(*state, "pdlvm apply --trace -p steps.pdll in.mlir 2>&1 >out | grep -v '^[-+]'",
                  "phase 'one':\n"
                  "rewrite 1: 'AB' (steps.pdll:2:13) on 't.a' (in.mlir:1:1)\n"
                  "phase 'two':\n"
                  "clean-up (constants): 'arith.constant' (in.mlir:2:6)\n"
                  "clean-up (constants): 'arith.constant' (in.mlir:3:6)\n"
                  "rewrite 2: 'BC' (steps.pdll:4:3) on 't.b' (in.mlir:1:1)\n");
}

static void explain_and_match_name_the_phases_also_of_an_image(void **state) {
    assert_runs(*state, "pdlvm compile --explainable steps.pdll -o steps.pdlbc; "
                        "pdlvm explain -p steps.pdll in.mlir --line 1 >told; "
                        "pdlvm explain -p steps.pdlbc in.mlir --line 1 | diff told -");
    assert_prints(
        *state, "grep -e '^phase' -e 'note:' told",
        "phase 'one':\n"
        "in.mlir:1:1: note: rule 'AB' is the one for this 't.a'\n"
        "steps.pdll:2:13: note: rule 'AB' matches, with benefit 1\n"
        "phase 'two':\n"
        "in.mlir:1:1: note: no rule matches this 't.a'\n"
        "steps.pdll:5:25: note: rule 'AC' does not match: attribute 'late' does not exist, "
        "wanted unit\n");
    assert_prints(*state, "pdlvm match -p steps.pdlbc in.mlir",
                  "in.mlir:1:1: 't.a' matches 'AB' with benefit 1 in phase 'one'\n");
    assert_contains(assert_runs(*state, "pdlvm match --json -p steps.pdll in.mlir"),
                    "\"phase\": \"one\"");
    assert_contains(assert_runs(*state, "pdlvm explain --json -p steps.pdll in.mlir --line 1"),
                    "\"phase\": \"two\"");
    assert_contains(assert_runs(*state, "pdlvm disasm --dot steps.pdlbc"), "the op in phase two");
    assert_contains(assert_runs(*state, "pdlvm disasm --model steps.pdll"), "phase \"two\"");
}

static void check_compares_rules_within_a_phase_and_warns_once(void **state) {
    shell_write("both.pdll", "Pattern First => erase op<t.a>;\nPattern Second => erase op<t.a>;\n");
    shell_write("all.pdll", "Phase one { #include \"both.pdll\" }\n"
                            "Phase two { #include \"both.pdll\" }\n"
                            "Phase three { Pattern Third => erase op<t.a>; }\n");
    assert_prints(*state, "pdlvm check all.pdll 2>&1 | grep -o \"rule '.*' can never win\"",
                  "rule 'Second' can never win\n");
}

static void a_library_that_is_included_twice_runs_twice(void **state) {
    shell_write("twice.pdll", "#include \"steps.pdll\"\n"
                              "Pattern => replace op<t.c> with op<t.a>;\n"
                              "#include \"steps.pdll\"\n");
    assert_contains(assert_runs(*state, "pdlvm apply --stats -p twice.pdll in.mlir 2>&1"),
                    "phase 'one': 2 runs, 2 rewrites");
    assert_refused(*state, 1,
                   "echo 'Phase p {}' >0.pdll; for i in $(seq 40); do "
                   "printf '#include \"%s.pdll\"\\n' $((i - 1)) $((i - 1)) >$i.pdll; done; "
                   "pdlvm check 40.pdll",
                   "the phases to run are more than the limit of 10000");
    assert_runs(*state, "echo 'Pattern => erase op<t.a>;' >0.pdll; pdlvm check 40.pdll");
    assert_refused(*state, 1, "yes 'Repeat {' | head -33 >deep.pdll; pdlvm check deep.pdll",
                   "deep.pdll:33:1: error: `Repeat` nests deeper than the limit of 32");
}

static void parameters_are_set_in_rules_and_in_images(void **state) {
    assert_contains(assert_runs(*state, "pdlvm apply -p steps.pdll --define 'tag=\"x\"' "
                                        "--define 'tag=\"é=\\22\"' in.mlir"),
                    "{tag = \"\\C3\\A9=\\22\"}");
    assert_runs(*state, "pdlvm check needs.pdll; pdlvm compile needs.pdll -o open.pdlbc; "
                        "pdlvm compile open.pdlbc --define n=3 -o three.pdlbc");
    assert_contains(assert_runs(*state, "pdlvm apply -p open.pdlbc --define 'n=[i8]' in.mlir"),
                    "{n = [i8]}");
    assert_contains(assert_runs(*state, "pdlvm apply -p three.pdlbc in.mlir"), "{n = 3 : i64}");
    assert_contains(assert_runs(*state, "pdlvm apply -p three.pdlbc --define n=4 in.mlir"),
                    "{n = 4 : i64}");
    assert_contains(
        assert_runs(*state, "pdlvm apply -p needs.pdll -p needs.pdll --define n=5 in.mlir"),
        "{n = 5 : i64}");
    assert_refused(*state, 1, "pdlvm apply -p open.pdlbc in.mlir",
                   "open.pdlbc: error: parameter 'n' has no value");
}

static void a_bad_parameter_is_refused(void **state) {
    assert_refused(*state, 1, "pdlvm apply -p needs.pdll in.mlir",
                   "needs.pdll:1:11: error: parameter 'n' has no value; give it one with --define");
    assert_refused(*state, 1, "pdlvm apply -p steps.pdll --define tagg=1 in.mlir",
                   "the rules have no parameter 'tagg'; did you mean 'tag'?");
    assert_refused(*state, 1, "pdlvm apply --define n=1 in.mlir", "have no parameter 'n'");
    assert_refused(*state, 1, "pdlvm apply -p steps.pdll --define tag=word in.mlir",
                   "steps.pdll:1:11: error: the value of parameter 'tag' is no attribute");
    assert_refused(*state, 1, "pdlvm apply -p steps.pdll --define tag= in.mlir", "no attribute");
    assert_refused(*state, 1, "pdlvm apply -p steps.pdll --define tag=1 in.mlir",
                   "takes the kind of attribute that \"usual\" is, not 1");
    assert_refused(*state, 2, "pdlvm apply -p steps.pdll --define tag in.mlir",
                   "--define takes a name and an attribute");
    assert_refused(*state, 1, "echo 'Parameter n = 1;' >n.pdll; pdlvm check needs.pdll n.pdll",
                   "n.pdll:1:11: error: parameter 'n' has another default");
}

static void the_option_cleans_up_with_or_without_rules(void **state) {
    assert_prints(*state, "pdlvm apply --clean-up in.mlir | grep -c constant", "1\n");
    assert_prints(*state, "pdlvm apply --clean-up=blocks,symbols in.mlir | grep -c constant",
                  "2\n");
    assert_prints(
        *state, "pdlvm apply --clean-up=cse -p needs.pdll --define n=1 in.mlir | grep -c constant",
        "1\n");
    assert_refused(*state, 2, "pdlvm apply --clean-up=cse,dce in.mlir", "not 'dce'");
    assert_refused(*state, 2, "pdlvm apply --clean-up=cse, in.mlir", "not ''");
    assert_refused(*state, 2, "pdlvm apply --clean-up cse in.mlir", "as in --clean-up=cse");
}

static void clean_up_leaves_embedded_rules_alone(void **state) {
    shell_write("in.mlir", "pdl.pattern : benefit(1) {\n  %a = type\n  %b = type\n"
                           "  %op = operation \"t.a\" -> (%a, %b : !pdl.type, !pdl.type)\n"
                           "  rewrite %op { erase %op }\n}\n");
    assert_prints(*state,
                  "pdlvm apply --embedded-rules --clean-up in.mlir 2>/dev/null | grep -c '= type'",
                  "2\n");
}

static void threads_give_the_same_result_and_a_group_still_stops(void **state) {
    assert_runs(*state,
                "for i in $(seq 50); do echo \"func.func @f$i(%t: tuple<i8>) -> tuple<i8> {\"; "
                "cat in.mlir; echo 'return %t : tuple<i8> }'; done >many.mlir");
    assert_runs(*state, "set -- apply --stats -p steps.pdll -p flatten_tuples many.mlir; "
                        "pdlvm \"$@\" >one 2>&1; pdlvm \"$@\" --jobs 2 2>&1 | diff one -");
    shell_write("loop.pdll", "Repeat { Phase p { Pattern => replace op<t.a> with op<t.b>; }\n"
                             "Phase q { Pattern => replace op<t.b> with op<t.a>; } }\n");
    assert_refused(*state, 1, "pdlvm apply --jobs 2 -p loop.pdll many.mlir", "have not settled");
}

static void converted_arguments_keep_their_locations(void **state) {
    shell_write("located.mlir", "func.func @f(%t: tuple<i8, i8> loc(\"t\"), %x: i8 loc(\"x\")) {\n"
                                "  cf.br ^next(%t : tuple<i8, i8>)\n"
                                "^next(%u: tuple<i8, i8> loc(\"u\")):\n"
                                "  return\n"
                                "}\n");
    assert_prints(
        *state, "pdlvm apply --locations -p flatten_tuples located.mlir | grep -o 'i8 loc([^)]*)'",
        "i8 loc(\"t\")\ni8 loc(\"t\")\ni8 loc(\"x\")\ni8 loc(\"u\")\ni8 loc(\"u\")\n");
}

static void sites_leave_lambdas_merge_and_then_stay(void **state) {
    assert_prints(*state, ALIGNED("λ(a, b) → {B(A(a)), f(λ(v) → v + B(A(b × 2))), A(a)}"),
                  "λ(a, b) → (λ(_1) → (λ(_2) → {_2[0], f(λ(v) → v + _2[1]), _1[0]})"
                  "(B({_1[0], _1[1]})))(A({a, b × 2}))\n");
    assert_runs(
        *state,
        ALIGNED("λ(a, b) → {B(A(a)), f(λ(v) → v + B(A(b × 2))), A(a)}") " >once; " ALIGN
                                                                        " once | diff once -");
    assert_prints(*state, ALIGNED("A(x) + A(y) + A(x, y) + f(A)"),
                  "(λ(_1) → _1[0] + _1[1] + A(x, y) + f(A))(A({x, y}))\n");
    assert_prints(*state, ALIGNED("λ(A, a) → {A(a), A(a + 1)}"), "λ(A, a) → {A(a), A(a + 1)}\n");
    assert_prints(*state, ALIGNED("λ(a, c) → (λ(x) → if c then x else a)(f(A(a)))"),
                  "λ(a, c) → (λ(_1) → if c then f(_1) else a)(A(a))\n");
    assert_prints(*state, ALIGNED("λ(a, c) → if c then A(a) else a"),
                  "λ(a, c) → (λ(_1) → if c then _1 else a)(A(a))\n");
}

static void lambdas_are_alike_though_a_part_of_one_is_also_computed_outside(void **state) {
    assert_prints(*state, ALIGNED("λ(d) → {A(m(λ(v) → v × 2, d)), 2, A(m(λ(w) → w × 2, d))}"),
                  "λ(d) → (λ(_1) → {_1, 2, _1})(A(m(λ(v) → v × 2, d)))\n");
}

static void what_cannot_be_aligned_is_an_error_at_a_site(void **state) {
    assert_refused(*state, 1, ALIGNED("λ(d) → {A(d), m(λ(v) → B(m(λ(w) → w + v, d)), d)}"),
                   "<stdin>:1:30: error: rule 'ExtractCones' failed on 'lambda.call': this call "
                   "of B needs a parameter of an inner lambda");
    assert_refused(*state, 1, ALIGNED("λ(d) → A(m(λ(v) → v + A(d), d))"),
                   "<stdin>:1:11: error: rule 'MergeGroups' failed on 'lambda.call': this call of "
                   "A needs the result of another call of it");
    assert_refused(*state, 1, ALIGNED("λ(a, b) → {A(B(a)), B(A(b))}"), "needs the result");
    assert_refused(*state, 1, ALIGNED("λ(n) → if n == 0 then 0 else A(1 / n)"),
                   "needs work that a branch of an `if` guards");
    assert_refused(*state, 1, ALIGNED("(λ(k) → λ(a) → k + a)(A(x))"), "outside the top-level");
    assert_refused(*state, 1, ALIGNED("p(a, b) { b @ d ← A(a); }"), "one expression");
    assert_refused(*state, 1, ALIGNED("A : (f32) -> f32\nλ(a, b) → {A(a), A(b)}"),
                   "A is declared to give one type");
    assert_refused(*state, 1,
                   "echo a | pdlvm apply -p align_intrinsics --define intrinsics=1 --from gtir",
                   "`intrinsics` must be an array of strings, not 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COMMAND_TEST(the_trace_names_each_phase_and_each_step_of_clean_up),
        COMMAND_TEST(explain_and_match_name_the_phases_also_of_an_image),
        COMMAND_TEST(check_compares_rules_within_a_phase_and_warns_once),
        COMMAND_TEST(a_library_that_is_included_twice_runs_twice),
        COMMAND_TEST(parameters_are_set_in_rules_and_in_images),
        COMMAND_TEST(a_bad_parameter_is_refused),
        COMMAND_TEST(the_option_cleans_up_with_or_without_rules),
        COMMAND_TEST(clean_up_leaves_embedded_rules_alone),
        COMMAND_TEST(threads_give_the_same_result_and_a_group_still_stops),
        COMMAND_TEST(converted_arguments_keep_their_locations),
        COMMAND_TEST(sites_leave_lambdas_merge_and_then_stay),
        COMMAND_TEST(lambdas_are_alike_though_a_part_of_one_is_also_computed_outside),
        COMMAND_TEST(what_cannot_be_aligned_is_an_error_at_a_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
