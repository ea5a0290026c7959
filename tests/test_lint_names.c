/* PDLVM_LOAD_LINT on the names of ops and attributes. */
#include "support/engine.h"
#include "support/sweep.h"

#include <glob.h>
#include <string.h>

static const pdlvm_load_options linting = {.struct_size = sizeof linting,
                                           .flags = PDLVM_LOAD_LINT | PDLVM_LOAD_ALLOW_UNBOUND};

static pdlvm_status lint(fixture *test, const pdlvm_input *inputs, size_t count) {
    pdlvm_program *program;
    pdlvm_status status = pdlvm_program_load(test->context, inputs, count, &linting, &program);
    pdlvm_program_destroy(program);
    return status;
}

static void assert_warns(fixture *test, const char *name, const char *rules, const char *warnings) {
    pdlvm_input input = text_input(name, rules);
    assert_ok(test, lint(test, &input, 1));
    assert_string_equal(buffer_text(&test->diagnostics), warnings);
    buffer_clear(&test->diagnostics);
}

static void define(fixture *test, const char *text) {
    pdlvm_input input = text_input("my.dialect", text);
    assert_ok(test, pdlvm_dialect_load(test->context, &input));
}

static void ops_that_a_complete_dialect_lacks(void **state) {
    assert_warns(
        *state, "r.pdll",
        "Pattern => replace op<arith.addi | arith.adid> with op<math.frobnicate>;\n"
        "Constraint Unused(o: Op<scf.fro>) => o == op<demo.x | sdy.all_gather | \"arith\">;",
        "r.pdll:1:36: warning: dialect 'arith' has no op 'arith.adid'; did you mean "
        "'arith.addi'?\n"
        "r.pdll:1:56: warning: dialect 'math' has no op 'math.frobnicate'\n"
        "r.pdll:2:25: warning: dialect 'scf' has no op 'scf.fro'; did you mean 'scf.for'?\n");
}

static void a_dialect_may_be_described_in_part(void **state) {
    const char *rules = "Pattern => erase op<my.lod | my.read | my.other>;";
    define(*state, "version 2; op my.load {}");
    assert_warns(
        *state, "r.pdll", rules,
        "r.pdll:1:21: warning: dialect 'my' has no op 'my.lod'; did you mean 'my.load'?\n");
    define(*state, "version 2; complete my; op my.lod, my.read {}");
    assert_warns(*state, "r.pdll", rules,
                 "r.pdll:1:40: warning: dialect 'my' has no op 'my.other'\n");
}

static void a_file_that_fails_completes_no_dialect(void **state) {
    fixture *test = *state;
    define(test, "version 2; op my.load {}");
    pdlvm_input input = text_input("d", "version 2; complete my; complete my.load;");
    assert_int_equal(pdlvm_dialect_load(test->context, &input), PDLVM_ERR_SYNTAX);
    assert_reported(test, "d:1:34: error: the name of a dialect has no dot");
    assert_warns(test, "r.pdll", "Pattern => erase op<my.other>;", "");
}

static void attributes_that_an_op_lacks(void **state) {
    assert_warns(
        *state, "r.pdll",
        "Pattern { let r = op<arith.cmpi>(x: Value, y: Value) {not predicat};\n"
        "rewrite r with { op<arith.addi>(x, y) {overflow = 1}; set_attr(r, \"Predicate\", 1); "
        "erase r; }; }",
        "r.pdll:1:59: warning: 'arith.cmpi' has no attribute 'predicat'; did you mean "
        "'predicate'?\n"
        "r.pdll:2:40: warning: 'arith.addi' has no attribute 'overflow'; did you mean "
        "'overflowFlags'?\n"
        "r.pdll:2:67: warning: 'arith.cmpi' has no attribute 'Predicate'; did you mean "
        "'predicate'?\n");
}

static void discardable_attributes_are_left_alone(void **state) {
    define(*state, "version 2; op my.a { attribute mode; } op my.b { attribute modes; }");
    assert_warns(*state, "r.pdll",
                 "Constraint A() => op<my.a> {done, visited, my.mode, \"mod.e\"};\n"
                 "Constraint B() => op<my.a | my.b> {modes};\n"
                 "Constraint C() => op<my.a | other.op> {modes};\n"
                 "Constraint D() => op<> {modes};\n"
                 "Constraint E() => op<memref.alloc> {operandSegmentSizes};",
                 "");
}

static const char pdl[] = "pdl.pattern : benefit(1) {\n"
                          "  %a = pdl.attribute\n"
                          "  %op = pdl.operation \"arith.constant\" {\"valu\" = %a}\n"
                          "  pdl.rewrite %op { pdl.operation \"arith.konstant\" }\n}";

static void names_in_pdl(void **state) {
    assert_warns(*state, "r.mlir", pdl,
                 "r.mlir:3:41: warning: 'arith.constant' has no attribute 'valu'; did you mean "
                 "'value'?\n"
                 "r.mlir:4:35: warning: dialect 'arith' has no op 'arith.konstant'; did you mean "
                 "'arith.constant'?\n");
}

static void a_place_is_reported_once(void **state) {
    fixture *test = *state;
    pdlvm_input same = text_input("r.pdll", "Constraint C() => op<cf.brr>;");
    assert_ok(test, lint(test, (pdlvm_input[]){same, same}, 2));
    assert_string_equal(
        buffer_text(&test->diagnostics),
        "r.pdll:1:22: warning: dialect 'cf' has no op 'cf.brr'; did you mean 'cf.br'?\n");
}

static void the_libraries_have_no_misspelt_name(void **state) {
    fixture *test = *state;
    glob_t found;
    assert_int_equal(glob("patterns/*.pdll", 0, NULL, &found), 0);
    assert_int_equal(glob("patterns/gt4py/*.pdll", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        pdlvm_load_options options = linting;
        options.include_dirs = (const char *[]){"patterns"};
        options.include_dir_count = 1;
        pdlvm_program *program;
        pdlvm_program_load(test->context, &(pdlvm_input){.name = found.gl_pathv[i]}, 1, &options,
                           &program);
        pdlvm_program_destroy(program);
    }
    globfree(&found);
    assert_null(strstr(buffer_text(&test->diagnostics), "' has no "));
}

static void memory_may_run_out(void **state) {
    fixture *test = *state;
    pdlvm_input dialect = text_input("d", "version 2; complete my; op my.a { attribute mode; }");
    SWEEP(test, pdlvm_dialect_load(test->context, &dialect));
    pdlvm_input inputs[] = {text_input("r.pdll", "Pattern => erase op<my.a>(op<my.b>) {mod};"),
                            text_input("r.mlir", pdl)};
    SWEEP(test, lint(test, inputs, 2));
    assert_reported(test, "'my.a' has no attribute 'mod'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(ops_that_a_complete_dialect_lacks),
        FIXTURE_TEST(a_dialect_may_be_described_in_part),
        FIXTURE_TEST(a_file_that_fails_completes_no_dialect),
        FIXTURE_TEST(attributes_that_an_op_lacks),
        FIXTURE_TEST(discardable_attributes_are_left_alone),
        FIXTURE_TEST(names_in_pdl),
        FIXTURE_TEST(a_place_is_reported_once),
        FIXTURE_TEST(the_libraries_have_no_misspelt_name),
        FIXTURE_TEST(memory_may_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
