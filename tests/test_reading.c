/* Reading modules: the generic form, names and their scopes, errors and limits. */
#include "support/modules.h"
#include "support/sweep.h"

#include "pdlvm/dialects.h"

static const char every_feature[] =
    "#map = affine_map<(d0) -> (d0)>\n"
    "!signature = (i8, i16) -> ()\n"
    "\"my.graph\"(%later#1) <[1, 2]> ({\n"
    "^entry(%x: i8 loc(#place)):\n"
    "  \"my.jump\"(%x)[^second, ^third] {b, a = #my.view<#map>} : (i8) -> ()\n"
    "^third:\n"
    "  \"my.end\"() : () -> () loc(\"f.py\":3:4)\n"
    "^second(%y: i8):\n"
    "  \"my.use\"(%y, %later#1) : !signature\n"
    "}, {}) : (i16) -> ()\n"
    "%first, %later:2 = \"my.\\\"three\\\"\"() <{p = 1}> : () -> (i1, i8, i16)\n"
    "func.func @f(%a: i32 {my.in}) -> i32 {\n"
    "  %b = arith.addi %a, %a overflow<nsw> : i32\n"
    "  return %b : i32\n"
    "}\n"
    "#place = loc(\"here\")\n"
    "{-# external_resources: { tool: { note: \"#-}\" } } #-}\n";

static void the_generic_form_is_read_in_full(void **state) {
    assert_string_equal(module_reprinted(*state, every_feature, 0),
                        "#map = affine_map<(d0) -> (d0)>\n"
                        "module {\n"
                        "  \"my.graph\"(%0#2) <[1, 2]> ({\n"
                        "  ^bb0(%arg0: i8):\n"
                        "    \"my.jump\"(%arg0)[^bb2, ^bb1] {a = #my.view<#map>, b} : (i8) -> ()\n"
                        "  ^bb1:  // pred: ^bb0\n"
                        "    \"my.end\"() : () -> ()\n"
                        "  ^bb2(%1: i8):  // pred: ^bb0\n"
                        "    \"my.use\"(%1, %0#2) : (i8, i16) -> ()\n"
                        "  }, {\n"
                        "  }) : (i16) -> ()\n"
                        "  %0:3 = \"my.\\22three\\22\"() <{p = 1 : i64}> : () -> (i1, i8, i16)\n"
                        "  func.func @f(%arg0: i32 {my.in}) -> i32 {\n"
                        "    %1 = arith.addi %arg0, %arg0 overflow<nsw> : i32\n"
                        "    return %1 : i32\n"
                        "  }\n"
                        "}\n"
                        "\n"
                        "{-#\n"
                        "  external_resources: {\n"
                        "    tool: {\n"
                        "      note: \"#-}\"\n"
                        "    }\n"
                        "  }\n"
                        "#-}\n");
}

static void locations_are_given_or_those_of_the_text(void **state) {
    const char *printed = module_reprinted(*state, every_feature, PDLVM_PRINT_LOCATIONS);
    assert_contains(printed, "^bb0(%arg0: i8 loc(\"here\")):");
    assert_contains(printed, "\"my.end\"() : () -> () loc(\"f.py\":3:4)");
    assert_contains(printed, "^bb2(%1: i8 loc(\"in.mlir\":8:9)):");
    assert_contains(printed, "@f(%arg0: i32 {my.in} loc(\"in.mlir\":12:14))");
    assert_contains(printed, "overflow<nsw> : i32 loc(\"in.mlir\":13:8)");
}

static void only_a_single_module_is_the_root(void **state) {
    assert_string_equal(module_reprinted(*state, "// nothing", 0), "module {\n}\n");
    assert_string_equal(module_reprinted(*state, "module @m {}", 0), "module @m {\n}\n");
    assert_string_equal(module_reprinted(*state, "module {} module {}", 0),
                        "module {\n  module {\n  }\n  module {\n  }\n}\n");
}

static void the_encoding_of_the_file_does_not_count(void **state) {
    assert_string_equal(
        module_reprinted(*state,
                         "\xEF\xBB\xBF// caf\xC3\xA9\r\n\t%0\t= \"my.op\"() {s = \"\xC3\xA9\"}\r\n"
                         ": () -> i8\r\n{-#\r\n#-}",
                         0),
        "module {\n"
        "  %0 = \"my.op\"() {s = \"\\C3\\A9\"} : () -> i8\n"
        "}\n");
}

static void names_are_distinct_and_end_with_their_region(void **state) {
    assert_contains(
        module_reprinted(
            *state,
            "\"my.a\"() ({ ^b: %x = \"my.b\"()[^b] ({ ^b: }) : () -> i8 }) : () -> ()\n"
            "%x, %7, %07, %4000000000, %a_long_name.1, %a_long_name.2 = \"my.c\"() : () -> (i1, "
            "i1, i1, i1, i1, i1)\n"
            "\"my.d\"(%a_long_name.2, %4000000000, %07, %7, %x) : (i1, i1, i1, i1, i1) -> ()\n",
            0),
        "\"my.d\"(%0#5, %0#3, %0#2, %0#1, %0#0)");
}

static void inherent_attributes_become_properties(void **state) {
    const char *printed = module_reprinted(
        *state,
        "%0 = \"arith.constant\"() {other, value = 1 : i8} : () -> i8\n"
        "%1 = \"arith.addi\"(%0, %0) <{newer}> : (i8, i8) -> i8\n"
        "\"pdl.rewrite\"() ({}) {operand_segment_sizes = array<i32: 0, 0>} : () -> ()\n",
        PDLVM_PRINT_GENERIC);
    assert_contains(printed, "<{value = 1 : i8}> {other} :");
    assert_contains(printed, "<{newer, overflowFlags = #arith.overflow<none>}> :");
    assert_contains(printed, "<{operandSegmentSizes = array<i32: 0, 0>}> ({");
}

static void uses_are_in_the_order_that_mlir_gives_them(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir =
        module_from_text(test,
                         "\"early.a\"(%v) : (i8) -> ()\n"
                         "\"early.b\"(%v) : (i8) -> ()\n"
                         "%v = \"my.value\"() : () -> i8\n"
                         "\"late.outer\"(%v) ({ \"late.inner\"(%v) : (i8) -> () }) : (i8) -> ()\n",
                         0);
    pdlvm_value value = pdlvm_op_operand(ir, pdlvm_block_first_op(ir, pdlvm_ir_body(ir)), 0);
    for (pdlvm_use use = pdlvm_value_first_use(ir, value); use.user.id;
         use = pdlvm_use_next(ir, use))
        buffer_add(&test->output, "%s ", pdlvm_op_name(ir, use.user));
    assert_string_equal(buffer_text(&test->output), "late.outer late.inner early.a early.b ");
    pdlvm_ir_destroy(ir);
}

typedef struct {
    const char *text, *message;
} refusal;

static void assert_all_refused(fixture *test, const refusal *cases, pdlvm_status status) {
    for (; cases->text; cases++)
        assert_module_refused(test, cases->text, status, cases->message);
}

#define AN_I8 "%a = \"my.op\"() : () -> i8\n"

static void misused_names_are_located(void **state) {
    static const refusal cases[] = {
        {AN_I8 AN_I8,
         "2:1: error: '%a' is already defined\nin.mlir:1:1: note: it is first defined here"},
        {AN_I8 "\"my.use\"(%a) : (i1) -> ()",
         "2:10: error: '%a' is used as i1, but is defined as i8\nin.mlir:1:1: note:"},
        {"\"my.use\"(%a) : (i1) -> ()\n" AN_I8,
         "1:10: error: '%a' is used as i1, but is defined as i8\nin.mlir:2:1: note:"},
        {"\"my.use\"(%a, %a) : (i1, i8) -> ()",
         "1:14: error: '%a' is used as i8, but is first used as i1"},
        {AN_I8 "\"my.use\"(%a#1) : (i8) -> ()", "2:10: error: '%a' names 1 value, so it has no #1"},
        {"module {" AN_I8 "} \"my.use\"(%a) : (i8) -> ()", "2:12: error: '%a' is not defined"},
        {"\"my.op\"() ({ ^a: ^a: }) : () -> ()",
         "1:18: error: '^a' is already defined\nin.mlir:1:14: note:"},
        {"\"my.op\"() ({ ^a: module { \"my.jump\"()[^a] : () -> () } }) : () -> ()",
         "1:39: error: this region has no block '^a'"},
        {"%a:2 = \"my.op\"() : () -> i8", "1:1: error: 'my.op' has 1 result here, but 2 are named"},
        {"%a:0 = \"my.op\"() : () -> ()", "1:4: error: a name must stand for at least one result"},
        {0}};
    assert_all_refused(*state, cases, PDLVM_ERR_SYNTAX);
}

static void bad_syntax_is_located(void **state) {
    static const refusal cases[] = {
        {AN_I8 "\"my.use\"(%a) : () -> ()",
         "2:16: error: the op has 1 operand, but 0 operand types"},
        {"\"my.op\"() : i8", "1:13: error: expected the op's types"},
        {"\"\"() : () -> ()", "1:1: error: an op's name cannot be empty"},
        {"\"func.return\"() <1> : () -> ()",
         "1:1: error: the properties of 'func.return' must be a dictionary"},
        {"module {\n",
         "1:9: error: expected an op or '}', found the end of the input\nin.mlir:1:8: note:"},
        {"}", "1:1: error: expected an op, found '}'"},
        {"{-# dialect_resources: {}", "1:1: error: this '{-#' has no closing '#-}'"},
        {"ML\xEFR\x0D", "1:1: error: this is MLIR's binary format"},
        {"omp.parallel", "mlir-opt --mlir-print-op-generic"},
        {"arith.adddi", "1:1: error: 'arith.adddi' is not an op whose custom syntax pdlvm knows; "
                        "did you mean 'arith.addi'?"},
        {"return", "1:1: error: expected an op, found 'return'; did you mean 'func.return'?"},
        {"arith.constant 5 i32", "1:18: error: expected an op, found 'i32'\n"},
        {"\"my.op\"(%a, 1)", "1:13: error: expected a value such as '%0', found '1'"},
        {"func.call @f(%a, 1)", "1:18: error: expected a value such as '%0', found '1'"},
        {"func.call @f(, %a)", "1:14: error: expected ')', found ','"},
        {"\"my.op\"() {a = \"\\\"//\"} // one\r\n\n  // two\n}",
         "4:1: error: expected ':', found '}'\nin.mlir:1:23: note: it may be missing at the end"},
        {"arith.addi %a, // one\n// two\n",
         "1:15: error: expected a value such as '%0', found the"},
        {"tuple.make", "1:1: error: 'tuple.make' has no custom syntax"},
        {"arith.cmpi less, %a, %a : i8", "1:12: error: expected one of eq, ne, slt,"},
        {"arith.addi %a %a : i8", "1:15: error: expected ',', found '%a'"},
        {"arith.constant [1]",
         "1:1: error: the type of the result 'result' of 'arith.constant' does not follow"},
        {"func.return %a, %a : i8",
         "1:22: error: expected 2 types, one for each operand in 'operands', but found 1"},
        {"func.func @f(%a: i8) { ^b: }", "1:24: error: the first block takes no label"},
        {"pdl.pattern : benefit(\"x\") {}", "1:23: error: expected a value of type i16"},
        {"pdl.types : i8", "1:13: error: expected a list"},
        {0}};
    assert_all_refused(*state, cases, PDLVM_ERR_SYNTAX);
}

static void ops_must_fit_their_definitions(void **state) {
    static const refusal cases[] = {
        {AN_I8 "\"arith.addi\"(%a) : (i8) -> i8",
         "2:1: error: 'arith.addi' needs 2 operands, but has 1"},
        {"\"func.call_indirect\"() : () -> ()", "needs at least 1 operand, but has 0"},
        {AN_I8 "\"pdl.operand\"(%a, %a) : (i8, i8) -> i8", "takes at most 1 operand, but has 2"},
        {"\"arith.constant\"() : () -> i8", "needs the attribute 'value'"},
        {"\"builtin.module\"() ({}) : () -> ()", "needs exactly one block in its region"},
        {"\"pdl.replace\"() : () -> ()",
         "needs 'operandSegmentSizes' to be an array<i32> of 3 sizes"},
        {"\"pdl.replace\"() {operandSegmentSizes = array<i32: 1, 2, 0>} : () -> ()",
         "cannot have 2 operands in its group 'replOperation'"},
        {"\"pdl.replace\"() {operandSegmentSizes = array<i32: 1, 0, 0>} : () -> ()",
         "has 0 operands, but 'operandSegmentSizes' adds up to 1"},
        {0}};
    assert_all_refused(*state, cases, PDLVM_ERR_INVALID_IR);
}

static const char *nested_modules(buffer *text, int depth) {
    buffer_clear(text);
    for (int i = 0; i < 2 * depth; i++)
        buffer_add(text, "%s", i < depth ? "module {\n" : "}");
    return buffer_text(text);
}

static void regions_nest_up_to_a_limit(void **state) {
    buffer text = {0};
    pdlvm_ir_destroy(module_from_text(*state, nested_modules(&text, 512), 0));
    assert_module_refused(*state, nested_modules(&text, 513), PDLVM_ERR_LIMIT,
                          "513:8: error: regions nest deeper than the limit of 512");
    buffer_clear(&text);
}

static void every_prefix_of_a_file_is_read_or_refused_at_a_place(void **state) {
    fixture *test = *state;
    for (size_t size = 0; size < sizeof every_feature; size++) {
        pdlvm_input input = {.name = "in.mlir", .text = every_feature, .size = size};
        pdlvm_ir *ir;
        if (pdlvm_ir_read(test->context, &input, NULL, &ir) != PDLVM_OK)
            assert_reported(test, "in.mlir:");
        pdlvm_ir_destroy(ir);
    }
}

static pdlvm_status load_read_and_print(fixture *test) {
    pdlvm_input dialect = text_input("my.dialect", "version 1; op my.end { format attr-dict; }");
    pdlvm_input input = text_input("in.mlir", every_feature);
    pdlvm_print_options options = {sizeof options, .flags = PDLVM_PRINT_LOCATIONS};
    pdlvm_ir *ir = NULL;
    pdlvm_status status = pdlvm_dialect_load(test->context, &dialect);
    if (status == PDLVM_OK)
        status = pdlvm_ir_read(
            test->context, &input,
            &(pdlvm_read_options){sizeof(pdlvm_read_options), .flags = PDLVM_READ_UNVERIFIED}, &ir);
    if (status == PDLVM_OK)
        status = pdlvm_ir_print(ir, &options, buffer_write, &test->output);
    pdlvm_ir_destroy(ir);
    return status;
}

static void any_allocation_may_fail(void **state) {
    fixture *test = *state;
    SWEEP(test, load_read_and_print(test));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_generic_form_is_read_in_full),
        FIXTURE_TEST(locations_are_given_or_those_of_the_text),
        FIXTURE_TEST(only_a_single_module_is_the_root),
        FIXTURE_TEST(the_encoding_of_the_file_does_not_count),
        FIXTURE_TEST(names_are_distinct_and_end_with_their_region),
        FIXTURE_TEST(inherent_attributes_become_properties),
        FIXTURE_TEST(uses_are_in_the_order_that_mlir_gives_them),
        FIXTURE_TEST(misused_names_are_located),
        FIXTURE_TEST(bad_syntax_is_located),
        FIXTURE_TEST(ops_must_fit_their_definitions),
        FIXTURE_TEST(regions_nest_up_to_a_limit),
        FIXTURE_TEST(every_prefix_of_a_file_is_read_or_refused_at_a_place),
        FIXTURE_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
