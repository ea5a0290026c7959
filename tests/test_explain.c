/* pdlvm_explain: the words for each kind of test, and that its verdicts are those of a run. */
#include "images.h"
#include "support/engine.h"

#include <string.h>

typedef struct {
    engine run;
    buffer told; /* a line for each rule */
    uint32_t matching;
    size_t winner;
} account;

static pdlvm_status take(const pdlvm_explanation *told, void *user) {
    static const char *const verdicts[] = {"wins", "loses", "fails", "elsewhere"};
    account *self = user;
    buffer_add(&self->told, "%s at %u, on %u: %s\n", verdicts[told->verdict], told->in_rules.line,
               pdlvm_op_place(self->run.ir, told->subject).line, told->reason);
    self->matching += told->verdict <= PDLVM_RULE_LOSES;
    self->winner = told->winner;
    assert_true((told->verdict == PDLVM_RULE_WINS) == (*told->reason == '\0'));
    return PDLVM_OK;
}

static engine open_inputs(fixture *test, pdlvm_input rules, pdlvm_input input) {
    engine run = {0};
    assert_ok(test, pdlvm_program_load(test->context, &rules, 1, NULL, &run.program));
    assert_ok(test, pdlvm_vm_create(run.program, &run.vm));
    assert_ok(test, pdlvm_ir_read(test->context, &input, NULL, &run.ir));
    return run;
}

static const char input[] = "func.func @f(%a: i32) {\n"
                            "  %c = \"t.const\"() {value = 3 : i32} : () -> i32\n"
                            "  %p:2 = \"t.pair\"(%c) : (i32) -> (i32, f32)\n"
                            "  %r = \"t.root\"(%a, %c, %p#1) {flag} : (i32, i32, f32) -> i64\n"
                            "  \"t.use\"(%r) {n = 1} : (i64) -> ()\n"
                            "  %k = \"t.k\"() : () -> i32\n"
                            "  %b = arith.cmpi slt, %k, %k : i32\n"
                            "  return\n"
                            "}\n";

static void assert_explains(fixture *test, const char *file, const char *rules, const char *op,
                            const char *expected) {
    account self = {.run = open_inputs(test, text_input(file, rules), text_input("in", input))};
    assert_ok(test, pdlvm_explain(self.run.vm, self.run.ir, op_named(self.run.ir, op), NULL, take,
                                  &self));
    assert_string_equal(buffer_text(&self.told), expected);
    buffer_clear(&self.told);
    engine_close(&self.run);
}

static const struct {
    const char *match, *expected;
} failures[] = {
    {"let r = op<t.other>;", "elsewhere at 1, on 4: the op is t.root, wanted t.other"},
    {"let r = op<t.root>;\nlet n = div(1, 0);", "fails at 2, on 4: constraint 'div' does not hold "
                                                "for 1 : i64 and 0 : i64 (the divisor is zero)"},
    {"let r = op<t.root>;\nif (div(1, 0)) { is_one(1); } else { is_one(2); }",
     "fails at 2, on 4: constraint 'is_one' does not hold for 2 : i64"},
    {"let r = op<t.root>;\n"
     "is_zero(foreach (i in [1, 2, 3]) with init(a = 0) { yield add(a, i); });",
     "fails at 2, on 4: constraint 'is_zero' does not hold for the result of 'add' (6 : i64)"},
    {"let r = op<t.root>;\n"
     "let n = foreach (i in [1, 2, 3]) with init(a = 0) { yield a + i; }; n < 4;",
     "fails at 2, on 4: 3 : i64 + 3 : i64 (6 : i64) is not less than 4"},
    {"let r = op<t.a | t.b>;", "elsewhere at 1, on 4: the op is t.root, wanted t.a or t.b"},
    {"let r = op<t.root>(_: Value);", "fails at 1, on 4: the op has 3 operands, wanted 1"},
    {"let r = op<t.root> -> ();", "fails at 1, on 4: the op has 1 result, wanted 0"},
    {"let r = op<t.root>(_: Value, _: Value, _: Value, _: Value, _: ValueRange);",
     "fails at 1, on 4: the op has 3 operands, wanted at least 4"},
    {"let m = op<t.mul>;\nlet r = op<t.root>(_: Value, m, _: Value);",
     "fails at 1, on 2: operand 1 is produced by t.const, wanted t.mul"},
    {"let r = op<t.root>(_: Value, _: Value, op<t.mul>);",
     "fails at 1, on 3: operand 2 is produced by t.pair, wanted t.mul"},
    {"let r = op<t.root>(op<t.mul>, _: ValueRange);",
     "fails at 1, on 4: operand 0 is a block argument, wanted t.mul"},
    {"let r = op<t.root>(_: Value, op<t.const>(op<t.mul>.0), _: Value);",
     "fails at 1, on 2: operand 0 of the producer of operand 1 does not exist, wanted t.mul"},
    {"let r = op<t.root>(op<> {k = 1}, _: ValueRange);",
     "fails at 1, on 4: operand 0 is a block argument, not the result of an op"},
    {"let r = op<t.root> {size = _: Attr<type<\"i8\">>};",
     "fails at 1, on 4: attribute 'size' does not exist"},
    {"let r = op<t.root> {size = _: Attr};", "fails at 1, on 4: attribute 'size' does not exist"},
    {"let r = op<t.root>(_: Value, op<t.const> {value = attr<\"0 : i32\">}, _: Value);",
     "fails at 1, on 2: attribute 'value' of the producer of operand 1 is 3 : i32, wanted 0 : i32"},
    {"let r = op<t.root> -> (type<\"i32\">);",
     "fails at 1, on 4: the type of result 0 is i64, wanted i32"},
    {"let r = op<t.root>(x: Value, x, _: Value);",
     "fails at 1, on 4: operand 0 (block argument 0) should be the same as operand 1 (from the "
     "t.const at 2:8)"},
    {"let r = op<t.root>(_: Value, op<t.const> {value = c: Attr}, _: Value);\nis_power_of_two(c);",
     "fails at 2, on 2: constraint 'is_power_of_two' does not hold for attribute 'value' of the "
     "producer of operand 1 (3 : i32)"},
    {"let r = op<t.root>(x: Value, _: ValueRange);\nnot has_one_use(x);",
     "fails at 2, on 4: constraint 'has_one_use' holds for operand 0 (block argument 0), but must "
     "not"},
    {"let r = op<t.root> {not flag};",
     "fails at 1, on 4: attribute 'flag' is unit, which the rule excludes"},
    {"let r = op<t.root>;\nop<t.use>(r.0) {n = attr<\"2\">};",
     "fails at 2, on 5: attribute 'n' of one of the users of result 0 is 1 : i64, wanted 2 : i64"},
    {"let r = op<t.root>(values: ValueRange);\nsome (v in values) { v == "
     "op<t.pair>(op<t.mul>.0).1; }",
     "fails at 2, on 2: operand 0 of the producer of operand 2 is produced by t.const, wanted "
     "t.mul; the best of 3 tries"},
    {"let r = op<t.root>(values: ValueRange);\nvalues[-1] == op<t.mul>;",
     "fails at 2, on 3: operand 2 is produced by t.pair, wanted t.mul"},
    {"let r = op<t.root>(values: ValueRange);\nall (v in values[1..]) { v == op<t.const>; }",
     "fails at 2, on 3: operand 2 is produced by t.pair, wanted t.const"},
    {"let r = op<t.root>(values: ValueRange);\nvalues[5] == op<t.mul>;",
     "fails at 2, on 4: element 5 of the operands does not exist, wanted t.mul"},
    /* Operand 1 has a user that fails, but also one that passes. */
    {"let r = op<t.root>(values: ValueRange);\n"
     "all (v in values[1..]) { some (u in users(v)) { u == op<t.pair>; } }",
     "fails at 2, on 4: one of the users of operand 2 is t.root, wanted t.pair"},
    /* The same, with a test that both of operand 1's users pass. */
    {"let r = op<t.root>(values: ValueRange);\n"
     "all (v in values[1..]) { some (u in users(v)) { u == op<t.pair | t.root>; u == op<>(_: "
     "Value); } }",
     "fails at 2, on 4: one of the users of operand 2 has 3 operands, wanted 1"},
    {"let r = op<t.root>(_: ValueRange, _: ValueRange);",
     "fails at 1, on 4: operand group 0 does not exist (several ranges in one list need segment "
     "sizes on the op)"},
    {"let r = op<t.root>(_: Value, op<t.const> {value = c: Attr}, _: Value);\nlog2(c) == 1;",
     "fails at 2, on 2: the result of 'log2' (1 : i32) should be the same as 1 : i64"},
    {"let r = op<t.root>(_: Value, op<t.const> {value = c: Attr}, _: Value);\nc * 2 < 5;",
     "fails at 2, on 2: 3 : i32 * 2 (6 : i32) is not less than 5"},
    {"let r = op<t.root>(_: Value, op<t.const> {value = c: Attr}, _: Value);\nnot (c >= 3);",
     "fails at 2, on 2: attribute 'value' of the producer of operand 1 (3 : i32) is at least 3, "
     "which the rule excludes"},
    {"let r = op<t.root>(_: Value, op<t.const> {value = c: Attr}, _: Value);\nc / 0 > 1;",
     "fails at 2, on 2: 3 : i32 / 0 has no answer (the divisor is zero)"},
    {"let r = op<t.root>(_: Value, commutative(op<t.mul>, _: Value));",
     "fails at 1, on 3: operand 2 is produced by t.pair, wanted t.mul; the best of 2 tries"},
    {"let r = op<t.root> successors(_: Block);",
     "fails at 1, on 4: the length of the successors is 0, wanted 1"},
    /* Of the sides of an `or`, the last is told. One that holds explains nothing. */
    {"let r = op<t.root>(_: Value, v: Value, _: Value);\nv == op<t.a> or v == op<t.b>;",
     "fails at 2, on 2: operand 1 is produced by t.const, wanted t.b"},
    {"let r = op<t.root>(x: Value, v: Value, _: Value);\nv == op<t.a> or v == op<t.const>;\n"
     "is_unused(x);",
     "fails at 3, on 4: constraint 'is_unused' does not hold for operand 0 (block argument 0)"},
    {"let r = op<t.root>(x: Value, v: Value, _: Value);\nif (v == op<t.const>) {\nis_unused(x); }",
     "fails at 3, on 4: constraint 'is_unused' does not hold for operand 0 (block argument 0)"},
};

static void a_case_of_an_enum_is_told_by_its_name(void **state) {
    assert_explains(*state, "rules.pdll", "Pattern => erase op<arith.cmpi> {predicate = \"sgt\"};",
                    "arith.cmpi",
                    "fails at 1, on 7: attribute 'predicate' is \"slt\", wanted \"sgt\"\n");
}

static void each_failing_test_is_put_into_words(void **state) {
    for (size_t i = 0; i < LENGTH_OF(failures); i++) {
        buffer rules = {0}, expected = {0};
        buffer_add(&rules, "Pattern { %s\nerase r; }", failures[i].match);
        buffer_add(&expected, "%s\n", failures[i].expected);
        assert_explains(*state, "rules.pdll", buffer_text(&rules), "t.root",
                        buffer_text(&expected));
        buffer_clear(&rules);
        buffer_clear(&expected);
    }
}

static void a_search_with_nothing_to_search_says_so(void **state) {
    assert_explains(*state, "rules.pdll",
                    "Pattern { let r = op<t.pair>; op<t.use>(r.0); erase r; }", "t.pair",
                    "fails at 1, on 3: there is nothing to search in the users of result 0\n");
}

static void a_loser_is_told_to_whom_and_why(void **state) {
    assert_explains(*state, "rules.pdll",
                    "Pattern Low with benefit(1) => erase op<t.use>;\n"
                    "Pattern High with benefit(5) => erase op<t.use>;\n"
                    "Pattern Late with benefit(5) => erase op<>;\n",
                    "t.use",
                    "loses at 1, on 5: 'High' has benefit 5 against its 1\n"
                    "wins at 2, on 5: \n"
                    "loses at 3, on 5: 'High' has the same benefit, 5, and comes first\n");
}

static void a_hand_written_matcher_is_explained_too(void **state) {
    assert_explains(
        *state, "rules.mlir",
        "pdl_interp.func @matcher(%r: !pdl.operation) {\n"
        "  pdl_interp.switch_operation_name of %r to [\"t.root\", \"t.use\"](^root, ^a) -> ^end\n"
        "^root:\n"
        "  pdl_interp.switch_operand_count of %r to dense<[1, 2]> : vector<2xi32>(^b, ^b) -> ^end\n"
        "^a:\n"
        "  pdl_interp.record_match @rewriters::@a : benefit(1), loc([%r]) -> ^end\n"
        "^b:\n"
        "  pdl_interp.record_match @rewriters::@b : benefit(1), loc([%r]) -> ^end\n"
        "^end:\n"
        "  pdl_interp.finalize\n"
        "}\n"
        "module @rewriters {\n"
        "  pdl_interp.func @a() { pdl_interp.finalize }\n"
        "  pdl_interp.func @b() { pdl_interp.finalize }\n"
        "  pdl_interp.func @c() { pdl_interp.finalize }\n"
        "}\n",
        "t.root",
        "elsewhere at 2, on 4: the op is t.root, wanted t.use\n"
        "fails at 4, on 4: the op has 3 operands, wanted 1 or 2\n"
        "elsewhere at 15, on 4: the matcher never records it\n");
}

typedef struct {
    pdlvm_op root;
    size_t first;
    uint64_t rules; /* a bit for each */
} matches_of_op;

static pdlvm_status note_match(const pdlvm_match_info *match, void *user) {
    matches_of_op *found = user;
    if (match->root.id == found->root.id) {
        found->first = found->rules ? found->first : match->rule;
        found->rules |= (uint64_t)1 << match->rule;
    }
    return PDLVM_OK;
}

static void verdicts_agree_with_the_decision_tree(void **state) {
    static const char *const libraries[][2] = {{"arith", "arith"},
                                               {"pooling", "pooling"},
                                               {"sparse_foreach", "sparse_foreach"},
                                               {"unroll_tuple_maps", "tuple_maps"}};
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(libraries); i++) {
        buffer rules = {0}, example = {0};
        buffer_add(&rules, "patterns/%s.pdll", libraries[i][0]);
        buffer_add(&example, "patterns/examples/%s.mlir", libraries[i][1]);
        account self = {.run = open_inputs(test, (pdlvm_input){.name = rules.data},
                                           (pdlvm_input){.name = example.data})};
        engine tree = engine_open_file(test, (pdlvm_input){.name = rules.data}, "");
        pdlvm_ir *ir = self.run.ir;
        uint32_t matched = 0;
        for (pdlvm_op op = pdlvm_ir_root(ir);
             (op = pdlvm_walk_preorder(ir, pdlvm_ir_root(ir), op)).id;) {
            matches_of_op found = {op, SIZE_MAX, 0};
            self.matching = 0;
            assert_ok(test, pdlvm_match(tree.vm, ir, NULL, note_match, &found));
            assert_ok(test, pdlvm_explain(self.run.vm, ir, op, NULL, take, &self));
            assert_int_equal(self.winner, found.first);
            assert_int_equal(self.matching, __builtin_popcountll(found.rules));
            matched += self.matching;
        }
        assert_true(matched);
        assert_null(strstr(buffer_text(&self.told), "never records"));
        engine_close(&tree);
        engine_close(&self.run);
        buffer_clear(&self.told);
        buffer_clear(&rules);
        buffer_clear(&example);
    }
}

static void an_image_that_was_saved_explainable_is_explained(void **state) {
    fixture *test = *state;
    pdlvm_input rules = text_input("rules.pdll", "Pattern => erase op<t.root>(_: Value);");
    pdlvm_load_options options = {sizeof options, .flags = PDLVM_LOAD_EXPLAINABLE};
    pdlvm_program *program;
    assert_ok(test, pdlvm_program_load(test->context, &rules, 1, &options, &program));
    assert_ok(test, pdlvm_program_save(program, buffer_write, &test->output));
    pdlvm_program_destroy(program);
    pdlvm_input image = {"rules.pdlbc", test->output.data, .size = test->output.size};
    account self = {.run = open_inputs(test, image, text_input("in", input))};
    assert_ok(test, pdlvm_explain(self.run.vm, self.run.ir, op_named(self.run.ir, "t.root"), NULL,
                                  take, &self));
    assert_string_equal(self.told.data, "fails at 1, on 4: the op has 3 operands, wanted 1\n");
    buffer_clear(&self.told);
    engine_close(&self.run);
}

static void misuse_is_refused(void **state) {
    fixture *test = *state;
    pdlvm_input no_rules = text_input("rules", "");
    account self = {
        .run = {load_through_image(test, &no_rules, 1), .ir = module_from_text(test, input, 0)}};
    assert_ok(test, pdlvm_vm_create(self.run.program, &self.run.vm));
    pdlvm_op op = op_named(self.run.ir, "t.root");
    assert_int_equal(pdlvm_explain(self.run.vm, self.run.ir, op, NULL, take, &self),
                     PDLVM_ERR_ARGUMENT);
    assert_reported(test, "this image cannot be explained");
    engine_close(&self.run);
    self.run = engine_open(test, "", input);
    assert_int_equal(pdlvm_explain(self.run.vm, self.run.ir, (pdlvm_op){0}, NULL, take, &self),
                     PDLVM_ERR_ARGUMENT);
    assert_reported(test, "erased or not of this IR");
    engine_close(&self.run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_failing_test_is_put_into_words),
        FIXTURE_TEST(a_case_of_an_enum_is_told_by_its_name),
        FIXTURE_TEST(a_search_with_nothing_to_search_says_so),
        FIXTURE_TEST(a_loser_is_told_to_whom_and_why),
        FIXTURE_TEST(a_hand_written_matcher_is_explained_too),
        FIXTURE_TEST(verdicts_agree_with_the_decision_tree),
        FIXTURE_TEST(an_image_that_was_saved_explainable_is_explained),
        FIXTURE_TEST(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
