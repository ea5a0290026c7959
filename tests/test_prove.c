/* pdlvm_prove, with solvers that only pretend. tests/prover/ holds the checks that need Z3. */
#include "support/shell.h"
#include "support/sweep.h"

#include "pdlvm/pdlvm.h"

#include <string.h>

typedef struct {
    const char *answer; /* after "sat", every number is 2, and nothing is poison */
    buffer scripts, reply, verdict;
    pdlvm_status status;
} pretender;

static pdlvm_status pretend(pdlvm_string script, uint64_t milliseconds, pdlvm_string *reply,
                            void *user) {
    pretender *self = user;
    assert_true(milliseconds > 0);
    buffer_add(&self->scripts, "%s", script.data);
    buffer_clear(&self->reply);
    buffer_add(&self->reply, "%s\n", self->answer);
    for (const char *at = script.data; (at = strstr(at, "(get-value")); at++)
        buffer_add(&self->reply, "((w %s))\n", strcmp(self->answer, "sat") == 0 ? "#x02" : "");
    *reply = (pdlvm_string){self->reply.data, self->reply.size};
    return self->status;
}

static pdlvm_status keep_verdict(const pdlvm_proof *proof, void *user) {
    static const char *const words[] = {"not covered", "proved", "wrong"};
    buffer_clear(user);
    buffer_add(user, "%s at %zu types: %s", words[proof->verdict], proof->type_count,
               proof->reason);
    if (proof->before)
        buffer_add(user, "\n%s%s", proof->before, proof->after ? proof->after : "");
    return PDLVM_OK;
}

static pdlvm_program *load(fixture *test, const char *rules) {
    pdlvm_input input = text_input("rules.pdll", rules);
    pdlvm_load_options options = {sizeof options, .flags = PDLVM_LOAD_ALLOW_UNBOUND};
    pdlvm_program *program = NULL;
    assert_ok(test, pdlvm_program_load(test->context, &input, 1, &options, &program));
    return program;
}

static void pretender_free(pretender *self) {
    buffer_clear(&self->scripts);
    buffer_clear(&self->reply);
    buffer_clear(&self->verdict);
}

/* Every allocation on the way fails once, too. */
static void assert_verdict(fixture *test, const char *rules, const char *answer,
                           const char *verdict) {
    pdlvm_program *program = load(test, rules);
    pretender solver = {.answer = answer};
    pdlvm_type type;
    assert_ok(test, pdlvm_type_parse(test->context, "i8", &type));
    assert_true(pdlvm_dialect_defines_op(test->context, "func.func"));
    pdlvm_prove_options options = {sizeof options, pretend, &solver, .types = &type,
                                   .type_count = 1};
    SWEEP(test, pdlvm_prove(program, 0, &options, keep_verdict, &solver.verdict));
    assert_contains(buffer_text(&solver.verdict), verdict);
    pretender_free(&solver);
    pdlvm_program_destroy(program);
}

static const char subtracts_self[] =
    "Pattern => replace op<arith.subi>(x: Value, x)\n"
    "  with op<arith.constant> {value = number_attr(type_of(x), 0)};";

static void a_rule_is_proved_only_if_the_solver_says_so(void **state) {
    assert_verdict(*state, subtracts_self, "unsat", "proved at 1 types");
    assert_verdict(*state, subtracts_self, "unknown", "not covered at 0 types: time-out at i8");
}

static void a_counterexample_must_hold_in_the_engine(void **state) {
    assert_verdict(*state, subtracts_self, "sat",
                   "not covered at 0 types: a possible counterexample did not hold in the engine");
    assert_verdict(
        *state,
        "Pattern {\n"
        "  let root = op<arith.addi>(x: Value, y: Value) {...rest: Attr, not keep};\n"
        "  not (x == op<arith.constant> or y == op<arith.muli>);\n"
        "  replace root with foreach (each in (x, y)) with init(all = x) {\n"
        "    yield op<arith.muli>(all, each) {...rest}.0;\n"
        "  };\n"
        "}",
        "sat", "wrong at 0 types: it changes a result\nfunc.func @before(%arg0: i8, %arg1: i8)");
    assert_verdict(*state, "Pattern => erase op<arith.addi>;", "sat",
                   "wrong at 0 types: its rewrite fails");
}

static void what_is_not_covered_has_a_reason(void **state) {
    static const char *const cases[][2] = {
        {"Constraint Small(v: Value); Pattern => replace op<arith.addi>(x: Small, _: Value) with "
         "x;",
         "it calls the native 'Small'"},
        {"Pattern => replace op<t.a>(x: Value) with x;",
         "no dialect file gives the meaning of 't.a'"},
        {"Rewrite R(x: Value) -> Value { return R(x); }\n"
         "Pattern => replace op<arith.addi>(x: Value, _: Value) with R(x);",
         "it calls a definition that calls itself"},
        {"Pattern { let r = op<arith.addi>(x: Value, _: Value);\n"
         "  rewrite r with { foreach (u in users(x)) { erase u; } }; }",
         "it loops over a range that is not known"},
        {"Pattern => replace op<arith.addi>(x: Value, _: Value)\n"
         "  with foreach (i in sequence(0, 200)) with init(y = x) { yield op<arith.ori>(y, y).0; "
         "};",
         "it has more than 100 ops"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_verdict(*state, cases[i][0], "unsat", cases[i][1]);
}

/* The compiler takes the product for the root, so the new sum comes after other users of the old.
 */
static void a_pattern_without_a_root_may_put_ops_too_late(void **state) {
    shell_write("rules.mlir",
                "pdl.pattern @swap : benefit(1) {\n"
                "  %x = operand\n"
                "  %y = operand\n"
                "  %type = type\n"
                "  %add = operation \"arith.addi\"(%x, %y : !pdl.value, !pdl.value)\n"
                "    -> (%type : !pdl.type)\n"
                "  %sum = result 0 of %add\n"
                "  %mul = operation \"arith.muli\"(%sum, %y : !pdl.value, !pdl.value)\n"
                "    -> (%type : !pdl.type)\n"
                "  rewrite {\n"
                "    %new = operation \"arith.addi\"(%y, %x : !pdl.value, !pdl.value)\n"
                "    replace %add with %new\n"
                "  }\n"
                "}\n");
    assert_prints(*state, "PDLVM_Z3=true pdlvm prove rules.mlir",
                  "rules.mlir:1:1: 'swap': not covered: it names no root, so its new ops may come "
                  "after the op that they replace\n1 rule: 1 not covered\n");
}

static void no_text_of_the_user_reaches_the_solver(void **state) {
    pdlvm_program *program =
        load(*state, "Pattern Sly => replace op<arith.subi>(sly: Value, _: Value)\n"
                     "  {\"sly) (assert false\" = \"sly\"} with sly;");
    pretender solver = {.answer = "unknown"};
    pdlvm_prove_options options = {sizeof options, pretend, .solver_user = &solver};
    assert_ok(*state, pdlvm_prove(program, 0, &options, keep_verdict, &solver.verdict));
    assert_contains(buffer_text(&solver.scripts), "(bvsub ");
    assert_null(strstr(buffer_text(&solver.scripts), "ly"));
    pretender_free(&solver);
    pdlvm_program_destroy(program);
}

static void a_solver_that_fails_gives_no_verdict(void **state) {
    fixture *test = *state;
    pdlvm_program *program = load(test, subtracts_self);
    pretender solver = {.answer = "(error \"line 3\")\nunsat"};
    pdlvm_prove_options options = {sizeof options, pretend, .solver_user = &solver};
    assert_int_equal(pdlvm_prove(program, 0, &options, keep_verdict, &solver.verdict),
                     PDLVM_ERR_IO);
    assert_reported(test, "the solver gave no answer, but said: (error \"line 3\")");
    solver.answer = "unsat";
    solver.status = PDLVM_ERR_CANCELLED;
    assert_int_equal(pdlvm_prove(program, 0, &options, keep_verdict, &solver.verdict),
                     PDLVM_ERR_CANCELLED);
    assert_int_equal(solver.verdict.size, 0);
    pretender_free(&solver);
    pdlvm_program_destroy(program);
}

static void misuse_is_refused(void **state) {
    fixture *test = *state;
    pdlvm_program *program = load(test, subtracts_self);
    pdlvm_type type = {UINT32_MAX};
    pdlvm_prove_options options = {sizeof options, pretend, .types = &type, .type_count = 1};
    assert_int_equal(pdlvm_prove(program, 0, NULL, keep_verdict, NULL), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "a proof needs a solver");
    assert_int_equal(pdlvm_prove(program, 1, &options, keep_verdict, NULL), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "no rule of that number");
    assert_int_equal(pdlvm_prove(program, 0, &options, keep_verdict, NULL), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "proofs take signless integers");
    pdlvm_program_destroy(program);
}

static void a_faulty_meaning_is_an_error_with_its_place(void **state) {
    static const char *const cases[][2] = {
        {"means $r = ad($a, $a);",
         "2:12: error: a meaning has no function 'ad'; did you mean 'add'?"},
        {"means $a = $a;", "2:7: error: 't.x' has no result named 'a'"},
        {"poison if is_zero($b);", "2:8: error: 't.x' has nothing named 'b'"},
        {"stops_poison $r;", "2:14: error: 't.x' has no operand named 'r'"},
        {"means $r = add($a);", "2:18: error: expected ','"},
        {"means $r = ;", "2:12: error: expected a number, a part such as '$lhs', or a call"}};
    fixture *test = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        buffer_clear(&test->output);
        buffer_add(&test->output, "version 2; op t.x { operand a; result r;\n%s }", cases[i][0]);
        pdlvm_input input = text_input("t.dialect", buffer_text(&test->output));
        assert_int_equal(pdlvm_dialect_load(test->context, &input), PDLVM_ERR_SYNTAX);
        assert_reported(test, cases[i][1]);
    }
    buffer_clear(&test->output);
    buffer_add(&test->output, "version 2; op t.x { poison if ");
    for (int i = 0; i < 10000; i++)
        buffer_add(&test->output, i % 2 ? "not " : "(");
    pdlvm_input input = text_input("t.dialect", buffer_text(&test->output));
    assert_int_equal(pdlvm_dialect_load(test->context, &input), PDLVM_ERR_LIMIT);
    assert_reported(test, "nests deeper than the limit");
}

#define PROVE                                                                                     \
    "pdlvm prove --types i8 -e 'Pattern Drop => replace op<arith.subi>(x: Value, _: Value) with " \
    "x' "

static void write_solver(shell *sh, const char *body) {
    buffer script = {0};
    buffer_add(&script, "#!/bin/sh\n%s\n", body);
    shell_write("solver", script.data);
    buffer_clear(&script);
    assert_runs(sh, "chmod +x solver");
}

static void the_command_outlives_its_solver(void **state) {
    assert_refused(*state, 1, "PDLVM_Z3=./none " PROVE,
                   "cannot run './none': No such file or directory; proofs need");
    write_solver(*state, "echo 'no licence'");
    assert_refused(*state, 1, "PDLVM_Z3=./solver " PROVE,
                   "'./solver' ended without an answer: no licence");
    write_solver(*state, "exec sleep 100");
    assert_prints(*state, "PDLVM_Z3=./solver " PROVE "--timeout 0.001",
                  "-e.pdll:1:1: 'Drop': not covered: time-out at i8\n1 rule: 1 not covered\n");
    write_solver(*state, "while read -r line; do case $line in *echo*) printf 'unknown\\nend of "
                         "reply\\n' ;; esac; done");
    assert_prints(
        *state, "PDLVM_Z3=./solver " PROVE "--json",
        "[\n  {\"rule\": \"Drop\", \"file\": \"-e.pdll\", \"line\": 1, \"column\": 1, \"verdict\": "
        "\"not covered\", \"reason\": \"time-out at i8\", \"types\": [], \"counterexample\": "
        "null}\n]\n");
}

static void the_command_refuses_what_it_cannot_prove(void **state) {
    assert_refused(*state, 2, PROVE "--timeout 0", "--timeout takes seconds");
    assert_refused(*state, 1, PROVE "--rule Other", "no rule is called 'Other'");
    assert_refused(*state, 1, PROVE "--types i8,", "--types takes a list");
    write_solver(*state, "exec cat");
    assert_refused(*state, 1, "PDLVM_Z3=./solver " PROVE "--types f80", "proofs take signless");
    assert_refused(*state, 1,
                   "pdlvm compile arith -o a.pdlbc; PDLVM_Z3=./solver pdlvm prove a.pdlbc",
                   "an image holds no rules to prove");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_rule_is_proved_only_if_the_solver_says_so),
        FIXTURE_TEST(a_counterexample_must_hold_in_the_engine),
        FIXTURE_TEST(what_is_not_covered_has_a_reason),
        FIXTURE_TEST(no_text_of_the_user_reaches_the_solver),
        FIXTURE_TEST(a_solver_that_fails_gives_no_verdict),
        FIXTURE_TEST(misuse_is_refused),
        FIXTURE_TEST(a_faulty_meaning_is_an_error_with_its_place),
        SHELL_TEST(a_pattern_without_a_root_may_put_ops_too_late),
        SHELL_TEST(the_command_outlives_its_solver),
        SHELL_TEST(the_command_refuses_what_it_cannot_prove),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
