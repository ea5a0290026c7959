/* The check of types when a run ends: which ops it looks at, whom it blames, and when it is made.
 */
#include "support/engine.h"
#include "support/shell.h"
#include "support/sweep.h"

#define DROP "Pattern Drop => replace op<t.cast>(x: Value) with x;\n"
#define MARK "Pattern Mark { let o = op<t.mark>(x: Value) {to = to: Attr}; rewrite o with {"
#define RETYPE MARK "set_type(x, type_value(to)); erase o; }; }\n"
#define ERASE_LEAF "Pattern EraseLeaf => erase op<func.func> {sym_name = \"leaf\"};\n"
#define CHANGE_LEAF(name, value)                                                               \
    "Pattern Change { let f = op<func.func> {sym_name = \"leaf\", change}; rewrite f with {\n" \
    "  remove_attr(f, \"change\"); set_attr(f, \"" name "\", " value "); }; }\n"

#define LEAF "func.func private @leaf(i8) attributes {change}\n"
#define CALLER "func.func @main(%x: i8) {\n  call @leaf(%x) : (i8) -> ()\n  return\n}\n"
#define CAST_AND_RETURN                      \
    "func.func @f(%x: f32) -> f64 {\n"       \
    "  %0 = \"t.cast\"(%x) : (f32) -> f64\n" \
    "  return %0 : f64\n}\n"

static engine open_pdll(fixture *test, const char *rules, const char *input) {
    return engine_open_file(test, text_input("rules.pdll", rules), input);
}

static pdlvm_status apply_with(engine *opened, pdlvm_run_options options) {
    options.struct_size = sizeof options;
    return pdlvm_apply(opened->vm, opened->ir, &options);
}

static const struct {
    const char *rules, *input;
    const char *diagnostics; /* NULL if the run succeeds */
} cases[] = {
    /* An op whose operand is replaced. */
    {DROP, CAST_AND_RETURN,
     "in.mlir:3:3: error: rule 'Drop' leaves 'func.return' invalid: its operands must have the "
     "types of its function's results; found f32 and f64\n"
     "rules.pdll:1:1: note: rule 'Drop' last changed the op\n"},
    /* A new op. */
    {"Pattern Lower => replace op<t.above>(a: Value) with op<arith.cmpi>(a, a) {predicate = "
     "[]};",
     "func.func @f(%a: i8) -> i1 {\n%0 = \"t.above\"(%a) : (i8) -> i1\nreturn %0 : i1 }",
     "in.mlir:2:6: error: rule 'Lower' leaves 'arith.cmpi' invalid: its attribute 'predicate' must "
     "be a case of its enum, such as 0 : i64 for 'eq'; found []\n"},
    /* A lowering is ill-typed only until its second rewrite. */
    {"Pattern Source => replace op<t.source> with op<t.wide> -> (type<\"i32\">);\n"
     "Pattern Sum => replace op<t.sum>(a: Value<type<\"i32\">>) with op<t.done>(op<arith.addi>(a, "
     "a));\n"
     "Pattern Early => replace op<arith.negf>(a: Value<type<\"i32\">>) with a;",
     "%0 = \"t.source\"() : () -> f32\n%1 = arith.negf %0 : f32\n\"t.sum\"(%1) : (f32) -> ()",
     NULL},
    /* What the run did not touch is not its business. */
    {DROP,
     "func.func @f(%x: f32) -> f32 {\n%0 = \"t.cast\"(%x) : (f32) -> f32\n"
     "%1 = arith.addi %x, %x : f32\n\"t.use\"(%1) : (f32) -> ()\nreturn %0 : f32 }",
     NULL},
    /* Nor is an op whose operand keeps its type, unless that type was changed first. */
    {DROP,
     "%0 = \"t.source\"() : () -> f32\n%1 = \"t.cast\"(%0) : (f32) -> f32\n"
     "%2 = arith.addi %1, %1 : f32\n\"t.use\"(%2) : (f32) -> ()",
     NULL},
    {"Pattern Both { let o = op<t.cast>(x: Value); rewrite o with {"
     "set_type(o.0, type_of(x)); replace o with x; }; }",
     CAST_AND_RETURN, "rule 'Both' leaves 'func.return' invalid"},
    /* The last rule to change the op is named. */
    {"Pattern First with benefit(2) => replace op<t.first>(x: Value) with op<t.cast>(x) -> "
     "(type<\"f16\">);\n" DROP,
     "func.func @f(%x: f32) -> f64 {\n%0 = \"t.first\"(%x) : (f32) -> f64\nreturn %0 : f64 }",
     "found f32 and f64\nrules.pdll:2:1: note: rule 'Drop' last changed the op\n"},
    /* A value that is retyped: its users, its op, and the holder and predecessors of its block. */
    {RETYPE,
     "%0 = \"t.source\"() : () -> i8\n\"t.mark\"(%0) {to = f32} : (i8) -> ()\n"
     "%1 = arith.extsi %0 : i8 to i16\n\"t.use\"(%1) : (i16) -> ()",
     "in.mlir:3:6: error: rule 'Mark' leaves 'arith.extsi' invalid: it must cast between signless"},
    {RETYPE,
     "%0 = arith.constant 1 : i8\n\"t.mark\"(%0) {to = i9} : (i8) -> ()\n\"t.use\"(%0) : (i8) -> "
     "()",
     "'arith.constant' invalid: its result 'result' must be i8; found i9\n"},
    {RETYPE, "func.func @f(%x: i8) {\n\"t.mark\"(%x) {to = i9} : (i8) -> ()\nreturn }",
     "in.mlir:1:1: error: rule 'Mark' leaves 'func.func' invalid: the arguments of its body"},
    {RETYPE,
     "func.func @f(%x: i8) {\ncf.br ^next(%x : i8)\n^next(%y: i8):\n"
     "\"t.mark\"(%y) {to = i9} : (i8) -> ()\nreturn }",
     "in.mlir:2:1: error: rule 'Mark' leaves 'cf.br' invalid: its operands must have the types of "
     "its successor's arguments; found i8 and i9\n"
     "rules.pdll:1:1: note: rule 'Mark' last changed what the op is checked against\n"},
    /* A terminator whose parent changed, and a parent whose terminator did. */
    {CHANGE_LEAF("function_type", "attr<\"() -> i8\">"),
     "func.func @leaf() attributes {change} {\nreturn }",
     "in.mlir:2:1: error: rule 'Change' leaves 'func.return' invalid"},
    {"Pattern End => replace op<scf.yield> with op<t.end>;",
     "%c = \"t.source\"() : () -> i1\nscf.if %c {\n\"t.effect\"() : () -> ()\n}",
     "in.mlir:2:1: error: rule 'End' leaves 'scf.if' invalid: its regions must end in 'scf.yield'; "
     "found 't.end'\n"},
    /* Blocks that move, into a known op and into an unknown one. */
    {"Pattern Wrap => replace op<t.scope> regions(r: Region) with op<scf.execute_region> "
     "regions(r);",
     "%0 = \"t.source\"() : () -> i8\n\"t.scope\"() ({\n\"t.effect\"() : () -> ()\n"
     "scf.yield %0 : i8\n}) : () -> ()",
     "in.mlir:4:1: error: rule 'Wrap' leaves 'scf.yield' invalid: its operands must have the types "
     "of its parent's results; found i8 and ()\n"},
    {"Pattern Lower => replace op<scf.execute_region> regions(r: Region) with op<t.scope> "
     "regions(r);",
     "scf.execute_region {\n\"t.effect\"() : () -> ()\nscf.yield }", NULL},
    {"Pattern Hide => replace op<t.scope> regions(r: Region) with op<builtin.module> regions(r);",
     "func.func private @leaf()\n\"t.scope\"() ({\n\"t.inner\"() ({\n"
     "func.call @leaf() : () -> ()\n}, {}) : () -> ()\n}) : () -> ()",
     "in.mlir:4:1: error: rule 'Hide' leaves 'func.call' invalid: its callee must be"},
    /* Symbols that are erased, renamed and retyped. */
    {ERASE_LEAF, LEAF CALLER,
     "in.mlir:3:3: error: rule 'EraseLeaf' leaves 'func.call' invalid: its callee must be a "
     "'func.func' that exists; found @leaf\n"
     "rules.pdll:1:1: note: rule 'EraseLeaf' last changed the symbol\n"},
    {ERASE_LEAF, LEAF "\"t.user\"() {to = @other} : () -> ()", NULL},
    {CHANGE_LEAF("sym_name", "\"twig\""), LEAF CALLER, "rule 'Change' leaves 'func.call' invalid"},
    {CHANGE_LEAF("function_type", "attr<\"(i9) -> ()\">"), LEAF CALLER,
     "its operands must have the types of its callee's inputs; found i8 and i9\n"},
    {CHANGE_LEAF("sym_name", "\"main\""), LEAF "func.func private @main()",
     "in.mlir:2:1: error: rule 'Change' leaves 'func.func' invalid: another symbol is also called "
     "\"main\"\nin.mlir:1:1: note: the other is here\n"},
    {"Pattern Again => replace op<func.func> {sym_name = \"leaf\", change, function_type = t: "
     "Attr} with\n"
     "  op<func.func> {sym_name = \"leaf\", function_type = t, sym_visibility = \"private\"};",
     LEAF CALLER, NULL},
    /* References that unknown ops hold, at any depth of an attribute or of modules. */
    {ERASE_LEAF, LEAF "\"t.user\"() {to = [1, {a = @leaf}]} : () -> ()",
     "in.mlir:2:1: error: rule 'EraseLeaf' leaves 't.user' invalid: it refers to @leaf, which no "
     "longer exists\n"},
    {ERASE_LEAF, "module @m {\n" LEAF "}\n\"t.user\"() <{to = @m::@leaf}> : () -> ()",
     "it refers to @m::@leaf, which no longer exists\n"},
    {ERASE_LEAF, "module attributes {t.entry = @leaf} {\n" LEAF "}", "'builtin.module' invalid"},
    {ERASE_LEAF, LEAF "module {\n\"t.user\"() {to = @leaf} : () -> ()\n}", NULL},
    /* An unknown op of one region may be a symbol table, or not. */
    {ERASE_LEAF, LEAF "\"t.table\"() ({\n\"t.user\"() {to = @leaf} : () -> ()\n}) : () -> ()",
     NULL},
    {ERASE_LEAF,
     "func.func private @leaf()\n\"t.loop\"() ({\nfunc.call @leaf() : () -> ()\n}) : () -> ()",
     "in.mlir:3:1: error: rule 'EraseLeaf' leaves 'func.call' invalid"},
    {DROP,
     "func.func private @f(i9)\n\"t.table\"() ({\nfunc.func private @f(i8)\n"
     "%0 = \"t.source\"() : () -> i8\n%1 = \"t.cast\"(%0) : (i8) -> i8\n"
     "func.call @f(%1) : (i8) -> ()\n}) : () -> ()",
     NULL},
};

static void faults_are_found_by_every_driver(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        for (pdlvm_driver driver = PDLVM_GREEDY; driver <= PDLVM_GREEDY_TOP_DOWN; driver++) {
            engine opened = open_pdll(test, cases[i].rules, cases[i].input);
            pdlvm_status status = apply_with(&opened, (pdlvm_run_options){.driver = driver});
            if (cases[i].diagnostics) {
                assert_reported(test, cases[i].diagnostics);
                assert_int_equal(status, PDLVM_ERR_INVALID_IR);
            } else {
                assert_ok(test, status);
                assert_true(pdlvm_vm_report(opened.vm)->rewrites);
            }
            assert_ok(test, pdlvm_ir_verify(opened.ir));
            engine_close(&opened);
        }
    engine opened = open_pdll(test, DROP, CAST_AND_RETURN);
    assert_int_equal(apply_with(&opened, (pdlvm_run_options){.driver = PDLVM_SINGLE_WALK}),
                     PDLVM_ERR_INVALID_IR);
    assert_reported(test, cases[0].diagnostics);
    engine_close(&opened);
}

static void the_check_can_be_put_off_past_its_program(void **state) {
    fixture *test = *state;
    engine first = open_pdll(test, DROP, CAST_AND_RETURN);
    assert_ok(test, apply_with(&first, (pdlvm_run_options){.flags = PDLVM_RUN_DEFER_TYPE_CHECK}));
    engine second = open_pdll(test, ERASE_LEAF, "");
    pdlvm_ir *lowered = first.ir;
    first.ir = second.ir;
    second.ir = lowered;
    engine_close(&first);
    assert_ok(test, apply_with(&second, (pdlvm_run_options){.flags = PDLVM_RUN_DEFER_TYPE_CHECK}));
    assert_int_equal(apply_with(&second, (pdlvm_run_options){0}), PDLVM_ERR_INVALID_IR);
    assert_reported(test, cases[0].diagnostics);

    assert_ok(test, pdlvm_ir_check_types(lowered, 0));
    assert_int_equal(pdlvm_ir_check_types(lowered, PDLVM_CHECK_EVERY_OP), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "in.mlir:3:3: error: 'func.return' is invalid: its operands must");
    assert_int_equal(pdlvm_ir_check_types(lowered, 2), PDLVM_ERR_ARGUMENT);
    engine_close(&second);
}

static void a_host_may_mend_the_ir_before_the_check(void **state) {
    fixture *test = *state;
    engine opened = open_pdll(test, DROP, CAST_AND_RETURN);
    assert_ok(test, apply_with(&opened, (pdlvm_run_options){.flags = PDLVM_RUN_DEFER_TYPE_CHECK}));
    pdlvm_attr type;
    assert_ok(test, pdlvm_attr_parse(test->context, "(f32) -> f32", &type));
    assert_ok(test, pdlvm_op_set_attribute(opened.ir, op_named(opened.ir, "func.func"),
                                           "function_type", type));
    assert_ok(test, pdlvm_ir_check_types(opened.ir, 0));
    engine_close(&opened);
}

static void a_run_that_stops_early_warns_and_the_next_one_fails(void **state) {
    fixture *test = *state;
    engine opened = open_pdll(test, DROP,
                              "func.func @f(%x: f16) -> f64 {\n%0 = \"t.cast\"(%x) : (f16) -> f32\n"
                              "%1 = \"t.cast\"(%0) : (f32) -> f64\nreturn %1 : f64 }");
    assert_ok(test,
              apply_with(&opened, (pdlvm_run_options){.max_rewrites = 1,
                                                      .flags = PDLVM_RUN_STOP_AT_MAX_REWRITES}));
    assert_reported(test, "in.mlir:4:1: warning: rule 'Drop' leaves 'func.return' invalid");
    assert_int_equal(apply_with(&opened, (pdlvm_run_options){0}), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "found f16 and f64");
    engine_close(&opened);
}

static pdlvm_status refuse_change(const pdlvm_change *change, void *user) {
    (void)user;
    assert_int_equal(pdlvm_ir_check_types((pdlvm_ir *)change->ir, 0), PDLVM_ERR_ARGUMENT);
    return PDLVM_ERR_CANCELLED;
}

static void a_change_that_is_not_made_touches_nothing(void **state) {
    fixture *test = *state;
    engine opened =
        open_pdll(test, DROP,
                  "%0 = \"t.source\"() : () -> f32\n%1 = \"t.cast\"(%0) : (f32) -> f32\n"
                  "%2 = arith.addi %1, %1 : f32\n\"t.use\"(%2) : (f32) -> ()");
    assert_int_equal(apply_with(&opened, (pdlvm_run_options){.before_change = refuse_change}),
                     PDLVM_ERR_CANCELLED);
    assert_ok(test, pdlvm_ir_check_types(opened.ir, 0));
    engine_close(&opened);
}

static void users_outside_the_scope_count(void **state) {
    fixture *test = *state;
    engine opened = open_pdll(test, ERASE_LEAF,
                              "module @m {\n" LEAF "}\n\"t.user\"() {to = @m::@leaf} : () -> ()");
    pdlvm_op inner = pdlvm_op_parent(opened.ir, op_named(opened.ir, "func.func"));
    assert_int_equal(apply_with(&opened, (pdlvm_run_options){.scope = inner}),
                     PDLVM_ERR_INVALID_IR);
    assert_reported(test, "in.mlir:4:1: error: rule 'EraseLeaf' leaves 't.user' invalid");
    engine_close(&opened);
}

static void a_symbol_of_an_outer_table_is_watched(void **state) {
    fixture *test = *state;
    pdlvm_input file =
        text_input("t.dialect", "version 2; op t.read { attribute from; verify visible($from); }");
    assert_ok(test, pdlvm_dialect_load(test->context, &file));
    engine opened =
        open_pdll(test, ERASE_LEAF, LEAF "module {\n\"t.read\"() <{from = @leaf}> : () -> ()\n}");
    assert_ok(test, pdlvm_ir_check_types(opened.ir, PDLVM_CHECK_EVERY_OP));
    assert_int_equal(apply_with(&opened, (pdlvm_run_options){0}), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "in.mlir:3:1: error: rule 'EraseLeaf' leaves 't.read' invalid");
    engine_close(&opened);
}

static void an_image_names_its_rules_too(void **state) {
    shell_write("rules.pdll", DROP);
    shell_write("in.mlir", CAST_AND_RETURN);
    assert_runs(*state, "pdlvm compile rules.pdll -o a.pdlbc; rm rules.pdll");
    assert_refused(*state, 1, "pdlvm apply -p a.pdlbc in.mlir",
                   "rules.pdll:1:1: note: rule 'Drop' last changed the op");
    assert_contains(assert_runs(*state, "! pdlvm apply -p a.pdlbc --keep-partial in.mlir 2>errors"),
                    "return %arg0 : f32");
}

static void any_number_of_threads_says_the_same(void **state) {
    fixture *test = *state;
    buffer input = {0};
    for (int i = 0; i < 300; i++)
        buffer_add(&input,
                   "func.func @f%d(%%x: i%d) -> i8 { %%0 = \"t.cast\"(%%x) : (i%d) -> i8 return "
                   "%%0 : i8 }\n",
                   i, i % 100 == 41 ? i : 8, i % 100 == 41 ? i : 8);
    for (uint64_t jobs = 1; jobs <= 4; jobs++) {
        engine opened = open_pdll(test, DROP, buffer_text(&input));
        assert_int_equal(apply_with(&opened, (pdlvm_run_options){.jobs = jobs}),
                         PDLVM_ERR_INVALID_IR);
        assert_null(pdlvm_vm_report(opened.vm)->why_one_thread);
        assert_contains(buffer_text(&test->diagnostics), "in.mlir:42:");
        assert_reported(test, "note: 2 more ops are invalid\n");
        engine_close(&opened);
    }
    buffer_clear(&input);
}

/* The log is compacted many times over before the fault at its start is looked at. */
static void an_early_fault_survives_many_rewrites(void **state) {
    fixture *test = *state;
    engine opened = open_pdll(
        test,
        DROP "Pattern Count { let c = op<arith.constant> {value = v: Attr}; less(v, 60000);\n"
             "  replace c with op<arith.constant> {value = add(v, 1)}; }",
        "func.func @g() -> i64 {\n%0 = arith.constant 0 : i64\nreturn %0 : i64 "
        "}\n" CAST_AND_RETURN);
    assert_int_equal(apply_with(&opened, (pdlvm_run_options){0}), PDLVM_ERR_INVALID_IR);
    assert_int_equal(pdlvm_vm_report(opened.vm)->rewrites, 60001);
    assert_reported(test, "in.mlir:6:3: error: rule 'Drop' leaves 'func.return' invalid");
    engine_close(&opened);
}

static void a_check_that_runs_out_of_memory_can_be_made_again(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pdlvm_status expected = cases[i].diagnostics ? PDLVM_ERR_INVALID_IR : PDLVM_OK;
        pdlvm_run_options deferred = {.flags = PDLVM_RUN_DEFER_TYPE_CHECK};
        for (bool has_failed = true; has_failed;) {
            engine opened = open_pdll(test, cases[i].rules, cases[i].input);
            has_failed = SWEEP_ONCE(test, PDLVM_OK, apply_with(&opened, deferred));
            if (!has_failed)
                SWEEP_FOR(test, expected, pdlvm_ir_check_types(opened.ir, 0));
            engine_close(&opened);
        }
        assert_reported(test, cases[i].diagnostics ? cases[i].diagnostics : "");
    }
}

static void the_command_chooses_which_ops_to_check(void **state) {
    shell *sh = *state;
    shell_write("rules.pdll", DROP);
    shell_write("in.mlir", CAST_AND_RETURN);
    assert_refused(sh, 1, "pdlvm apply -p rules.pdll in.mlir", "in.mlir:3:3: error: rule 'Drop'");
    assert_contains(assert_exits(sh, 1, "pdlvm apply -p rules.pdll in.mlir --keep-partial"),
                    "return %arg0 : f32");
    assert_runs(sh, "pdlvm apply -p rules.pdll in.mlir --check-types=none -o half.mlir");
    assert_runs(sh, "pdlvm apply -p rules.pdll half.mlir --check-types=touched");
    assert_refused(sh, 1, "pdlvm apply half.mlir --check-types=all", "'func.return' is invalid");
    assert_refused(sh, 1, "pdlvm apply -p rules.pdll in.mlir --check-types=all", "rule 'Drop'");
    assert_refused(sh, 2, "pdlvm apply in.mlir --check-types=some", "takes touched, all or none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(faults_are_found_by_every_driver),
        FIXTURE_TEST(the_check_can_be_put_off_past_its_program),
        FIXTURE_TEST(a_host_may_mend_the_ir_before_the_check),
        FIXTURE_TEST(a_run_that_stops_early_warns_and_the_next_one_fails),
        FIXTURE_TEST(a_change_that_is_not_made_touches_nothing),
        FIXTURE_TEST(users_outside_the_scope_count),
        FIXTURE_TEST(a_symbol_of_an_outer_table_is_watched),
        SHELL_TEST(an_image_names_its_rules_too),
        FIXTURE_TEST(any_number_of_threads_says_the_same),
        FIXTURE_TEST(an_early_fault_survives_many_rewrites),
        FIXTURE_TEST(a_check_that_runs_out_of_memory_can_be_made_again),
        SHELL_TEST(the_command_chooses_which_ops_to_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
