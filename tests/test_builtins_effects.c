/* The built-ins that change the IR or warn, and the manual's example. */
#include "engine.h"

#include <string.h>

static const char input[] = "%a = \"t.a\"() : () -> i32\n"
                            "%b = \"t.b\"() : () -> i32\n"
                            "\"t.root\"(%a, %b) {old} : (i32, i32) -> ()\n"
                            "\"t.other\"(%a) : (i32) -> ()\n";

/* The steps start on line 7. */
static engine open_rule(fixture *test, const char *match, const char *rewrite) {
    buffer rules = {0};
    buffer_add(&rules,
               "pdl.pattern @r : benefit(1) {\n"
               "%%x = operand\n%%y = operand\n"
               "%%old = attribute = \"old\"\n%%one = attribute = 1\n"
               "%%op = operation \"t.root\"(%%x, %%y : !pdl.value, !pdl.value)\n"
               "%s rewrite %%op { %s } }",
               match, rewrite);
    engine opened = engine_open(test, buffer_text(&rules), input);
    buffer_clear(&rules);
    return opened;
}

#define SET_ATTR                                                                           \
    "%new = attribute = \"new\"\n"                                                         \
    "apply_native_rewrite \"set_attr\"(%op, %new, %one : !pdl.operation, !pdl.attribute, " \
    "!pdl.attribute)\n"
#define REMOVE_ATTR \
    "apply_native_rewrite \"remove_attr\"(%op, %old : !pdl.operation, !pdl.attribute)\n"
#define SET_OPERAND                                                                         \
    "apply_native_rewrite \"set_operand\"(%op, %one, %x : !pdl.operation, !pdl.attribute, " \
    "!pdl.value)\n"
#define REPLACE_USES "apply_native_rewrite \"replace_uses\"(%x, %y : !pdl.value, !pdl.value)\n"
#define WARN(call) call " \"warning\"(%old, %one : !pdl.attribute, !pdl.attribute)\n"

static void assert_rewrites_to(fixture *test, const char *steps, const char *users) {
    engine run = open_rule(test, "", steps);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_int_equal(pdlvm_vm_report(run.vm)->rewrites, 1);
    buffer expected = {0};
    buffer_add(&expected, "%%a = \"t.a\"() : () -> i32 %%b = \"t.b\"() : () -> i32 %s", users);
    assert_module_is(test, run.ir, buffer_text(&expected));
    buffer_clear(&expected);
    engine_close(&run);
}

/* Each rule still matches afterwards, and must then change nothing. */
static void changes_are_made_and_settle(void **state) {
    assert_rewrites_to(*state, SET_ATTR REMOVE_ATTR,
                       "\"t.root\"(%a, %b) {new = 1} : (i32, i32) -> ()"
                       "\"t.other\"(%a) : (i32) -> ()");
    assert_rewrites_to(*state, SET_OPERAND,
                       "\"t.root\"(%a, %a) {old} : (i32, i32) -> ()"
                       "\"t.other\"(%a) : (i32) -> ()");
    assert_rewrites_to(*state, REPLACE_USES,
                       "\"t.root\"(%b, %b) {old} : (i32, i32) -> ()"
                       "\"t.other\"(%b) : (i32) -> ()");
}

static void changes_are_undone_with_their_rewrite(void **state) {
    fixture *test = *state;
    engine run = open_rule(test, "",
                           SET_ATTR REMOVE_ATTR REPLACE_USES SET_OPERAND
                           "apply_native_rewrite \"error\"(%old : !pdl.attribute)");
    assert_int_equal(pdlvm_apply(run.vm, run.ir, NULL), PDLVM_ERR_NATIVE);
    assert_reported(test, "rule 'r' failed on 't.root': old");
    assert_module_is(test, run.ir, input);
    engine_close(&run);
}

static void a_match_may_not_call_them(void **state) {
    fixture *test = *state;
    pdlvm_input rules = text_input(
        "rules", "pdl.pattern : benefit(1) { %x = operand\n"
                 "%op = operation(%x : !pdl.value)\n"
                 "apply_native_constraint \"replace_uses\"(%x, %x : !pdl.value, !pdl.value)\n"
                 "rewrite %op { erase %op } }");
    pdlvm_program *program;
    assert_int_equal(pdlvm_program_load(test->context, &rules, 1, NULL, &program),
                     PDLVM_ERR_NATIVE);
    assert_reported(test, "registered as a rewrite only");
}

static void assert_run_reports(fixture *test, engine *run, const char *diagnostics) {
    assert_ok(test, pdlvm_apply(run->vm, run->ir, NULL));
    assert_string_equal(buffer_text(&test->diagnostics), diagnostics);
    buffer_clear(&test->diagnostics);
}

/* The change has the op visited again. */
static void each_call_warns_about_an_op_once_in_a_run(void **state) {
    fixture *test = *state;
    engine run = open_rule(test, "",
                           "\n" WARN("apply_native_rewrite") WARN("apply_native_rewrite") SET_ATTR);
    for (int repeat = 0; repeat < 2; repeat++)
        assert_run_reports(test, &run,
                           "in.mlir:3:1: warning: rule 'r' on 't.root': old1\n"
                           "rules:8:1: note: at this step of the rule\n"
                           "in.mlir:3:1: warning: rule 'r' on 't.root': old1\n"
                           "rules:9:1: note: at this step of the rule\n");
    engine_close(&run);
}

static void a_warning_in_a_match_holds(void **state) {
    fixture *test = *state;
    engine run = open_rule(test, WARN("apply_native_constraint"), SET_ATTR);
    assert_run_reports(test, &run,
                       "in.mlir:3:1: warning: while matching 't.root': old1\n"
                       "rules:7:1: note: at this step of the rule\n");
    assert_int_equal(pdlvm_vm_report(run.vm)->rewrites, 1);
    engine_close(&run);
}

static void an_op_in_a_reused_slot_is_warned_about(void **state) {
    fixture *test = *state;
    engine run = engine_open(
        test,
        "pdl.pattern @count : benefit(1) {\n"
        "%n = attribute  %one = attribute = 1\n"
        "%op = operation \"t.root\" {\"n\" = %n}\n"
        "apply_native_constraint \"greater_equal\"(%n, %one : !pdl.attribute, !pdl.attribute)\n"
        "rewrite %op {\n"
        "%m = apply_native_rewrite \"sub\"(%n, %one : !pdl.attribute, !pdl.attribute)"
        " : !pdl.attribute\n"
        "%new = operation \"t.root\" {\"n\" = %m}\n"
        "erase %op\n"
        "apply_native_rewrite \"warning\"(%n : !pdl.attribute) } }",
        "\"t.root\"() {n = 4} : () -> ()");
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    for (char text[] = "'t.root': 4"; text[sizeof text - 2] > '0'; text[sizeof text - 2]--)
        assert_contains(buffer_text(&test->diagnostics), text);
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(changes_are_made_and_settle),
        FIXTURE_TEST(changes_are_undone_with_their_rewrite),
        FIXTURE_TEST(a_match_may_not_call_them),
        FIXTURE_TEST(each_call_warns_about_an_op_once_in_a_run),
        FIXTURE_TEST(a_warning_in_a_match_holds),
        FIXTURE_TEST(an_op_in_a_reused_slot_is_warned_about),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
