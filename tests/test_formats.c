/* The custom syntax of shipped ops. The texts are as MLIR 22 prints them, but for pdlvm's own
 * extensions. */
#include "support/modules.h"

static void assert_prints_as_written(fixture *test, const char *text) {
    pdlvm_ir_destroy(module_from_text(test, text, 0));
    assert_string_equal(module_reprinted(test, text, 0), text);
}

static void assert_means(fixture *test, const char *text, const char *generic) {
    assert_contains(module_reprinted(test, text, PDLVM_PRINT_GENERIC), generic);
}

static void builtin_and_func_ops(void **state) {
    const char *text = "module @outer attributes {my.flag, sym_visibility = \"private\"} {\n"
                       "  func.func private @\"a b\"(i32 {my.in}, f32) -> (i32 {my.out = 1 : i8}) "
                       "attributes {no_inline}\n"
                       "  func.func private @maker() -> ((i32) -> i32)\n"
                       "  func.func @f(%arg0: i32 {my.in}, %arg1: f32) -> (i32, i64) {\n"
                       "    %0 = call @\"a b\"(%arg0, %arg1) {no_inline} : (i32, f32) -> i32\n"
                       "    %f = constant @maker : () -> ((i32) -> i32)\n"
                       "    %1 = call_indirect %f() : () -> ((i32) -> i32)\n"
                       "    %2 = call_indirect %1(%0) : (i32) -> i32\n"
                       "    %3:2 = builtin.unrealized_conversion_cast %2 : i32 to i64, i8\n"
                       "    \"my.scope\"() ({\n"
                       "      %4 = func.call @maker() : () -> ((i32) -> i32)\n"
                       "    }, {\n"
                       "    }) : () -> ()\n"
                       "    return %2, %3#0 : i32, i64\n"
                       "  }\n"
                       "  module {\n"
                       "  }\n"
                       "}\n";
    assert_prints_as_written(*state, text);
    assert_means(
        *state, text,
        "<{arg_attrs = [{my.in}, {}], function_type = (i32, f32) -> i32, no_inline, res_attrs = "
        "[{my.out = 1 : i8}], sym_name = \"a b\", sym_visibility = \"private\"}>");
    assert_means(*state, text, "\"func.call_indirect\"(%2, %0) : ((i32) -> i32, i32) -> i32");
}

static void arith_ops(void **state) {
    const char *text = "module {\n"
                       "  func.func @f(%arg0: i32, %arg1: vector<4xi8>) {\n"
                       "    %c1_i32 = arith.constant 1 : i32\n"
                       "    %cst = arith.constant {note} 1.500000e+00 : f32\n"
                       "    %true = arith.constant true\n"
                       "    %0 = arith.addi %arg0, %c1_i32 : i32\n"
                       "    %1 = arith.andi %arg0, %c1_i32 : i32\n"
                       "    %2 = arith.ceildivsi %arg0, %c1_i32 : i32\n"
                       "    %3 = arith.ceildivui %arg0, %c1_i32 : i32\n"
                       "    %4 = arith.divsi %arg0, %c1_i32 : i32\n"
                       "    %5 = arith.floordivsi %arg0, %c1_i32 : i32\n"
                       "    %6 = arith.maxsi %arg0, %c1_i32 : i32\n"
                       "    %7 = arith.maxui %arg0, %c1_i32 : i32\n"
                       "    %8 = arith.minsi %arg0, %c1_i32 : i32\n"
                       "    %9 = arith.minui %arg0, %c1_i32 : i32\n"
                       "    %10 = arith.ori %arg0, %c1_i32 : i32\n"
                       "    %11 = arith.remsi %arg0, %c1_i32 : i32\n"
                       "    %12 = arith.remui %arg0, %c1_i32 : i32\n"
                       "    %13 = arith.shli %arg0, %c1_i32 : i32\n"
                       "    %14 = arith.shrui %arg0, %c1_i32 : i32\n"
                       "    %15 = arith.xori %arg0, %c1_i32 : i32\n"
                       "    %16 = arith.subi %arg0, %c1_i32 overflow<nsw> : i32\n"
                       "    %17 = arith.muli %arg0, %c1_i32 overflow<nsw, nuw> {note} : i32\n"
                       "    %18 = arith.divui %arg0, %c1_i32 exact : i32\n"
                       "    %19 = arith.shrsi %arg0, %c1_i32 exact : i32\n"
                       "    %20 = arith.divf %cst, %cst : f32\n"
                       "    %21 = arith.maximumf %cst, %cst : f32\n"
                       "    %22 = arith.maxnumf %cst, %cst : f32\n"
                       "    %23 = arith.minimumf %cst, %cst : f32\n"
                       "    %24 = arith.minnumf %cst, %cst : f32\n"
                       "    %25 = arith.mulf %cst, %cst : f32\n"
                       "    %26 = arith.remf %cst, %cst : f32\n"
                       "    %27 = arith.subf %cst, %cst : f32\n"
                       "    %28 = arith.addf %cst, %cst fastmath<nnan,ninf> : f32\n"
                       "    %29 = arith.negf %cst fastmath<fast> : f32\n"
                       "    %sum, %overflow = arith.addui_extended %c1_i32, %c1_i32 : i32, i1\n"
                       "    %low, %high = arith.mulsi_extended %c1_i32, %c1_i32 : i32\n"
                       "    %low_0, %high_1 = arith.mului_extended %c1_i32, %c1_i32 : i32\n"
                       "    %30 = arith.cmpi ult, %arg1, %arg1 : vector<4xi8>\n"
                       "    %31 = arith.cmpf true, %cst, %cst fastmath<nsz> : f32\n"
                       "    %32 = arith.select %30, %arg1, %arg1 : vector<4xi1>, vector<4xi8>\n"
                       "    %33 = arith.select %true, %c1_i32, %c1_i32 : i32\n"
                       "    %34 = arith.bitcast %c1_i32 : i32 to f32\n"
                       "    %35 = arith.extsi %c1_i32 : i32 to i64\n"
                       "    %36 = arith.extui %c1_i32 : i32 to i64\n"
                       "    %37 = arith.fptosi %cst : f32 to i8\n"
                       "    %38 = arith.fptoui %cst : f32 to i8\n"
                       "    %39 = arith.index_cast %c1_i32 : i32 to index\n"
                       "    %40 = arith.index_castui %c1_i32 : i32 to index\n"
                       "    %41 = arith.sitofp %c1_i32 : i32 to f32\n"
                       "    %42 = arith.uitofp %c1_i32 : i32 to f32\n"
                       "    %43 = arith.trunci %c1_i32 overflow<nuw> : i32 to i8\n"
                       "    %44 = arith.extf %cst fastmath<none> : f32 to f64\n"
                       "    %45 = arith.truncf %cst downward : f32 to f16\n"
                       "    %46 = arith.scaling_extf %cst, %cst : f32, f32 to f64\n"
                       "    %47 = arith.scaling_truncf %cst, %cst upward : f32, f32 to f16\n"
                       "    return\n"
                       "  }\n"
                       "}\n";
    assert_prints_as_written(*state, text);
    assert_means(*state, text,
                 "\"arith.addi\"(%arg0, %0) <{overflowFlags = #arith.overflow<none>}>");
    assert_means(*state, text, "<{overflowFlags = #arith.overflow<nsw, nuw>}> {note} :");
    assert_means(*state, text,
                 "<{predicate = 6 : i64}> : (vector<4xi8>, vector<4xi8>) -> vector<4xi1>");
    assert_means(*state, text, "<{fastmath = #arith.fastmath<nsz>, predicate = 15 : i64}>");
    assert_means(*state, text, "\"arith.select\"(%2, %0, %0) : (i1, i32, i32) -> i32");
    assert_means(*state, text, "\"arith.truncf\"(%1) <{roundingmode = 1 : i32}> : (f32) -> f16");
}

static void pdl_ops(void **state) {
    const char *text =
        "module {\n"
        "  pdl.pattern @all : benefit(2) attributes {my.note} {\n"
        "    %0 = type : i32\n"
        "    %1 = types : [i8, i16]\n"
        "    %2 = operand : %0\n"
        "    %3 = operands : %1\n"
        "    %4 = attribute : %0\n"
        "    %5 = attribute = \"x\" attributes {my.note}\n"
        "    %6 = operation(%2, %3 : !pdl.value, !pdl.range<value>) -> (%0 : !pdl.type)\n"
        "    %7 = result 0 of %6\n"
        "    %8 = results of %6\n"
        "    %9 = results 0 of %6 -> !pdl.value\n"
        "    %10 = operation \"my.op\"(%7 : !pdl.value) {\"a\" = %4, \"b\" = %5}\n"
        "    apply_native_constraint \"odd\"(%4 : !pdl.attribute) {isNegated = true}\n"
        "    %11 = apply_native_constraint \"size\"(%8 : !pdl.range<value>) : !pdl.attribute\n"
        "    rewrite %10 {\n"
        "      %12 = range %9, %8 : !pdl.value, !pdl.range<value>\n"
        "      %13 = range : !pdl.range<type>\n"
        "      %14 = apply_native_rewrite \"make\"(%11 : !pdl.attribute) : !pdl.operation\n"
        "      %15 = apply_native_rewrite \"new\" : !pdl.type\n"
        "      replace %6 with(%12 : !pdl.range<value>)\n"
        "      replace %10 with %14\n"
        "      erase %14\n"
        "    }\n"
        "  }\n"
        "  pdl.pattern : benefit(0) {\n"
        "    %0 = operation\n"
        "    rewrite %0 with \"outside\"(%0 : !pdl.operation)\n"
        "  }\n"
        "}\n";
    assert_prints_as_written(*state, text);
    assert_means(*state, text,
                 "<{attributeValueNames = [\"a\", \"b\"], opName = \"my.op\", operandSegmentSizes "
                 "= array<i32: 1, 2, 0>}>");
    assert_means(*state, text, "\"pdl.results\"(%7) : (!pdl.operation) -> !pdl.range<value>");
    assert_means(*state, text,
                 "\"pdl.range\"(%10, %9) : (!pdl.value, !pdl.range<value>) -> !pdl.range<value>");
    assert_means(*state, text, "<{isNegated = false, name = \"size\"}>");
}

static void pdl_interp_matching_ops(void **state) {
    const char *text =
        "module {\n"
        "  pdl_interp.func @matcher(%arg0: !pdl.operation) {\n"
        "    %0 = pdl_interp.get_operand 1 of %arg0\n"
        "    %1 = pdl_interp.get_operands of %arg0 : !pdl.range<value>\n"
        "    %2 = pdl_interp.get_result 0 of %arg0\n"
        "    %3 = pdl_interp.get_results 1 of %arg0 : !pdl.value\n"
        "    %4 = pdl_interp.get_attribute \"a\" of %arg0\n"
        "    %5 = pdl_interp.get_attribute_type of %4\n"
        "    %6 = pdl_interp.get_defining_op of %0 : !pdl.value\n"
        "    %7 = pdl_interp.get_users of %2 : !pdl.value\n"
        "    %8 = pdl_interp.get_value_type of %1 : !pdl.range<type>\n"
        "    %9 = pdl_interp.extract 2 of %8 : !pdl.type\n"
        "    pdl_interp.is_not_null %6 : !pdl.operation -> ^bb1, ^bb2\n"
        "  ^bb1:  // pred: ^bb0\n"
        "    pdl_interp.are_equal %2, %3 : !pdl.value -> ^bb2, ^bb3\n"
        "  ^bb2:  // 2 preds: ^bb0, ^bb1\n"
        "    pdl_interp.check_attribute %4 is 1 : i8 -> ^bb3, ^bb4\n"
        "  ^bb3:  // 2 preds: ^bb1, ^bb2\n"
        "    pdl_interp.check_operand_count of %6 is at_least 2 -> ^bb4, ^bb5\n"
        "  ^bb4:  // 2 preds: ^bb2, ^bb3\n"
        "    pdl_interp.check_result_count of %6 is 1 -> ^bb5, ^bb6\n"
        "  ^bb5:  // 2 preds: ^bb3, ^bb4\n"
        "    pdl_interp.check_operation_name of %6 is \"my.op\" -> ^bb6, ^bb7\n"
        "  ^bb6:  // 2 preds: ^bb4, ^bb5\n"
        "    pdl_interp.check_type %5 is i32 -> ^bb7, ^bb8\n"
        "  ^bb7:  // 2 preds: ^bb5, ^bb6\n"
        "    pdl_interp.check_types %8 are [i32] -> ^bb8, ^bb9\n"
        "  ^bb8:  // 2 preds: ^bb6, ^bb7\n"
        "    %10 = pdl_interp.apply_constraint \"c\"(%9 : !pdl.type) : !pdl.value -> ^bb9, ^bb9\n"
        "  ^bb9:  // 3 preds: ^bb7, ^bb8, ^bb8\n"
        "    pdl_interp.foreach %arg1 : !pdl.operation in %7 {\n"
        "      pdl_interp.continue\n"
        "    } -> ^bb10\n"
        "  ^bb10:  // pred: ^bb9\n"
        "    pdl_interp.finalize\n"
        "  }\n"
        "}\n";
    assert_prints_as_written(*state, text);
    assert_means(*state, text, "<{index = 2 : i32}> : (!pdl.range<type>) -> !pdl.type");
    assert_means(*state, text, "(%6)[^bb4, ^bb5] <{compareAtLeast, count = 2 : i32}>");
}

static void pdl_interp_switching_and_rewriting_ops(void **state) {
    const char *text =
        "module {\n"
        "  pdl_interp.func @rewriter(%arg0: !pdl.operation, %arg1: !pdl.value) {\n"
        "    %0 = pdl_interp.create_attribute [1, 2] attributes {my.note}\n"
        "    %1 = pdl_interp.create_type i32\n"
        "    %2 = pdl_interp.create_types [i8]\n"
        "    %3 = pdl_interp.create_range %arg1 : !pdl.value\n"
        "    %4 = pdl_interp.create_operation \"my.op\" {\"a\" = %0} -> (%1 : !pdl.type)\n"
        "    %5 = pdl_interp.create_operation \"pdl.operand\"(%arg1 : !pdl.value) -> <inferred>\n"
        "    %6 = pdl_interp.apply_rewrite \"r\"(%4 : !pdl.operation) : !pdl.value\n"
        "    pdl_interp.replace %arg0 with (%3 : !pdl.range<value>)\n"
        "    pdl_interp.replace %4 with ()\n"
        "    pdl_interp.erase %5\n"
        "    pdl_interp.switch_attribute %0 to [1, \"a\"](^bb1, ^bb1) -> ^bb1\n"
        "  ^bb1:  // 3 preds: ^bb0, ^bb0, ^bb0\n"
        "    pdl_interp.switch_operand_count of %4 to dense<1> : vector<1xi32>(^bb2) -> ^bb2\n"
        "  ^bb2:  // 2 preds: ^bb1, ^bb1\n"
        "    pdl_interp.switch_result_count of %4 to dense<0> : vector<1xi32>(^bb3) -> ^bb3\n"
        "  ^bb3:  // 2 preds: ^bb2, ^bb2\n"
        "    pdl_interp.switch_operation_name of %4 to []() -> ^bb4\n"
        "  ^bb4:  // pred: ^bb3\n"
        "    pdl_interp.switch_type %1 to [i32](^bb5) -> ^bb5\n"
        "  ^bb5:  // 2 preds: ^bb4, ^bb4\n"
        "    pdl_interp.switch_types %2 to [[i8]](^bb6) -> ^bb6\n"
        "  ^bb6:  // 2 preds: ^bb5, ^bb5\n"
        "    pdl_interp.record_match @a::@b(%6 : !pdl.value) : benefit(3), loc([%4]) -> ^bb7\n"
        "  ^bb7:  // pred: ^bb6\n"
        "    pdl_interp.record_match @c : benefit(1), generatedOps([\"d.e\"]), loc([]), "
        "root(\"d.f\") -> ^bb8\n"
        "  ^bb8:  // 2 preds: ^bb7, ^bb8\n"
        "    pdl_interp.branch ^bb8\n"
        "  }\n"
        "}\n";
    assert_prints_as_written(*state, text);
    assert_means(*state, text, "<{inferredResultTypes, inputAttributeNames = [],");
    assert_means(
        *state, text,
        "<{benefit = 3 : i16, operandSegmentSizes = array<i32: 1, 1>, rewriter = @a::@b}>");
}

static void a_switch_has_its_default_as_the_first_successor(void **state) {
    assert_means(*state,
                 "pdl_interp.func @f(%t: !pdl.type) {\n"
                 "  pdl_interp.switch_type %t to [i8](^case) -> ^default\n"
                 "^case:\n"
                 "  pdl_interp.finalize\n"
                 "^default:\n"
                 "  pdl_interp.finalize\n"
                 "}\n",
                 "(%arg0)[^bb2, ^bb1] <{caseValues = [i8]}>");
}

static void foreach_takes_an_index_and_carried_values(void **state) {
    const char *text = "module {\n"
                       "  pdl_interp.func @f(%arg0: !pdl.range<value>, %arg1: !pdl.type) {\n"
                       "    %0 = pdl_interp.foreach %arg2 : !pdl.value in %arg0 index %arg3 "
                       "iter_args(%arg4 = %arg1 : !pdl.type) {\n"
                       "      pdl_interp.foreach %arg5 : !pdl.value in %arg0 index %arg6 {\n"
                       "        pdl_interp.continue\n"
                       "      } -> ^bb1\n"
                       "    ^bb1:  // pred: ^bb0\n"
                       "      pdl_interp.continue %arg4 : !pdl.type\n"
                       "    } -> ^bb1\n"
                       "  ^bb1:  // pred: ^bb0\n"
                       "    pdl_interp.finalize\n"
                       "  }\n"
                       "}\n";
    assert_prints_as_written(*state, text);
    assert_means(*state, text,
                 "%0 = \"pdl_interp.foreach\"(%arg0, %arg1)[^bb1] <{indexed}> ({\n"
                 "    ^bb0(%arg2: !pdl.value, %arg3: !pdl.attribute, %arg4: !pdl.type):\n");
    assert_means(*state, text, "}) : (!pdl.range<value>, !pdl.type) -> !pdl.type");
}

static void negation_has_several_spellings(void **state) {
    static const char *const spellings[] = {
        ": !pdl.type {isNegated = true}", ": !pdl.type {is_negated = true}",
        ": !pdl.type is_negated = true", "is_negated = true : !pdl.type"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        buffer text = {0};
        buffer_add(&text, "%%0 = pdl.apply_native_constraint \"c\"() %s\n", spellings[i]);
        buffer_add(
            &text,
            "\"my.op\"() ({ ^a: pdl_interp.apply_constraint \"d\" %s -> ^a, ^a }) : () -> ()",
            spellings[i]);
        const char *printed = module_reprinted(*state, buffer_text(&text), 0);
        assert_contains(printed, "\"c\" : !pdl.type {isNegated = true}\n");
        assert_contains(printed, "\"d\" : !pdl.type {isNegated = true} -> ^bb0, ^bb0");
        buffer_clear(&text);
    }
    assert_module_refused(*state,
                          "pdl.apply_native_constraint \"c\" is_negated = true {isNegated = false}",
                          PDLVM_ERR_SYNTAX, "1:1: error: the attribute 'isNegated' is given twice");
}

static void an_optional_ending_does_not_swallow_what_follows(void **state) {
    const char *text = "%a = pdl.attribute loc(\"f.py\":1:2)\n"
                       "%op = pdl.operation\n"
                       "\"my.op\"(%op) : (!pdl.operation) -> ()\n"
                       "pdl.replace %op with (%a : !pdl.attribute)\n"
                       "%b, %c:2 = \"my.op\"() : () -> (i8, i8, i8)\n";
    assert_string_equal(module_reprinted(*state, text, 0),
                        "module {\n"
                        "  %0 = pdl.attribute\n"
                        "  %1 = pdl.operation\n"
                        "  \"my.op\"(%1) : (!pdl.operation) -> ()\n"
                        "  \"pdl.replace\"(%1, %0) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : "
                        "(!pdl.operation, !pdl.attribute) -> ()\n"
                        "  %2:3 = \"my.op\"() : () -> (i8, i8, i8)\n"
                        "}\n");
    assert_contains(module_reprinted(*state, text, PDLVM_PRINT_LOCATIONS),
                    "%0 = pdl.attribute loc(\"f.py\":1:2)");
}

static void tuple_ops_are_generic(void **state) {
    assert_contains(
        module_reprinted(*state,
                         "%0 = \"tuple.make\"() : () -> tuple<>\n"
                         "%1 = \"tuple.map\"(%0) {callee = @f} : (tuple<>) -> tuple<>\n"
                         "%2 = \"tuple.tree_map\"(%0, %1) : (tuple<>, tuple<>) -> tuple<i8>\n"
                         "%3 = \"tuple.get\"(%2) {index = 0} : (tuple<i8>) -> i8\n",
                         0),
        "  %1 = \"tuple.map\"(%0) <{callee = @f}> : (tuple<>) -> tuple<>\n"
        "  %2 = \"tuple.tree_map\"(%0, %1) : (tuple<>, tuple<>) -> tuple<i8>\n"
        "  %3 = \"tuple.get\"(%2) <{index = 0 : i64}> : (tuple<i8>) -> i8\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(builtin_and_func_ops),
        FIXTURE_TEST(arith_ops),
        FIXTURE_TEST(pdl_ops),
        FIXTURE_TEST(pdl_interp_matching_ops),
        FIXTURE_TEST(pdl_interp_switching_and_rewriting_ops),
        FIXTURE_TEST(a_switch_has_its_default_as_the_first_successor),
        FIXTURE_TEST(foreach_takes_an_index_and_carried_values),
        FIXTURE_TEST(negation_has_several_spellings),
        FIXTURE_TEST(an_optional_ending_does_not_swallow_what_follows),
        FIXTURE_TEST(tuple_ops_are_generic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
