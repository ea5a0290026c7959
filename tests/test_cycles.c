/* PDLVM_LOAD_LINT on rules that never settle. Each example that it shows is read and run here. */
#include "support/engine.h"

#include "pdlvm/natives.h"

#include <stdlib.h>
#include <string.h>

#define RENAME(name, from, to) \
    "Pattern " name " => replace op<t." from ">(x: Value) with op<t." to ">(x);\n"
#define AB RENAME("A", "a", "b")
#define BA RENAME("B", "b", "a")
#define UNDO "undo one another in a cycle"
#define CONSTANT(value) "op<arith.constant> {value = " value "}"

static void assert_never_settles(fixture *test, const pdlvm_program *program, const char *example) {
    enum { FAR_PAST_THE_SEARCH = 20000 };
    pdlvm_ir *ir = module_from_text(test, example, 0);
    assert_ok(test, pdlvm_ir_check_types(ir, PDLVM_CHECK_EVERY_OP));
    pdlvm_vm *vm;
    assert_ok(test, pdlvm_vm_create(program, &vm));
    pdlvm_run_options options = {sizeof options, .max_rewrites = FAR_PAST_THE_SEARCH,
                                 .max_edits = 1000000, .max_steps = 50000000};
    buffer_clear(&test->diagnostics);
    if (pdlvm_apply(vm, ir, &options) == PDLVM_OK ||
        !(strstr(buffer_text(&test->diagnostics), " limit ") ||
          strstr(buffer_text(&test->diagnostics), " budget ")))
        fail_msg("the rules settle on\n%s%s", example, buffer_text(&test->diagnostics));
    pdlvm_vm_destroy(vm);
    pdlvm_ir_destroy(ir);
    buffer_clear(&test->diagnostics);
}

/* Gives the number of cycles, and leaves the diagnostics in the fixture's output. */
static size_t count_cycles(fixture *test, pdlvm_input rules) {
    pdlvm_load_options options = {sizeof options,
                                  .flags = PDLVM_LOAD_LINT | PDLVM_LOAD_ALLOW_UNBOUND};
    pdlvm_program *program;
    buffer_clear(&test->diagnostics);
    assert_ok(test, pdlvm_program_load(test->context, &rules, 1, &options, &program));
    buffer_clear(&test->output);
    buffer_add(&test->output, "%s", buffer_text(&test->diagnostics));
    assert_null(strstr(buffer_text(&test->output), "error:"));
    size_t count = 0;
    for (const char *at = buffer_text(&test->output); (at = strstr(at, "may never settle"));
         count++) {
        const char *start = strstr(at, "\nfunc.func");
        at = strstr(start, "\n}\n") + 3;
        char *example = strndup(start, (size_t)(at - start));
        assert_never_settles(test, program, example);
        free(example);
    }
    pdlvm_program_destroy(program);
    return count;
}

static size_t count_in_pdll(fixture *test, const char *rules) {
    return count_cycles(test, text_input("rules.pdll", rules));
}

/* Each row has rules with one cycle, and a part of its report. */
static void assert_one_cycle_each(fixture *test, const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (count_in_pdll(test, cases[i][0]) != 1 ||
            !strstr(buffer_text(&test->output), cases[i][1]))
            fail_msg("for\n%s\nwanted\n%s\ngot\n%s", cases[i][0], cases[i][1],
                     buffer_text(&test->output));
}

static void a_cycle_is_told_once_in_order_with_its_smallest_example(void **state) {
    fixture *test = *state;
    assert_int_equal(count_in_pdll(test, RENAME("Lead", "z", "a") RENAME("C", "c", "a")
                                             RENAME("B", "b", "c") AB),
                     1);
    assert_string_equal(
        buffer_text(&test->output),
        "rules.pdll:2:1: warning: rules 'C', 'A' and 'B' " UNDO ", so they may never settle\n"
        "rules.pdll:4:1: note: after 'C' comes 'A'\n"
        "rules.pdll:3:1: note: after 'A' comes 'B', and then it all starts again\n"
        "rules.pdll:2:1: note: they never settle on this IR:\n"
        "func.func @f(%arg0: i32) {\n  \"t.c\"(%arg0) : (i32) -> ()\n  return\n}\n");
    assert_int_equal(count_in_pdll(test, AB BA RENAME("C", "c", "d") RENAME("D", "d", "c")), 2);
}

static void a_rule_that_matches_its_own_output(void **state) {
    static const char *const cases[][2] = {
        {"Pattern Swap => replace op<t.add>(x: Value, y: Value) with op<t.add>(y, x);",
         "rules.pdll:1:1: warning: rule 'Swap' matches its own output, so it may never settle\n"},
        {"Pattern => replace op<arith.addi>(x: Value, y: Value) with op<arith.addi>(y, x);",
         "this rule matches its own output"},
        {"Pattern => replace op<t.a>(op<t.b>(x: Value)) with op<t.a>(op<t.b>(op<t.c>(x) -> "
         "(type<\"i1\">)) -> (type<\"i1\">));",
         "which grows without end"},
        {"Pattern => replace op<t.a> with op<t.b>(op<t.a> -> (type<\"i1\">));", "grows"},
        {"Pattern { let r = op<t.a> {n = n: Attr}; is_zero(n); replace r with op<t.a> {n = n}; }",
         "{n = 0 : i64}"},
        {"Pattern with commutative { let c = op<arith.constant>; let r = op<arith.addi>(c, x: "
         "Value); replace r with op<arith.addi>(x, c); }",
         "its own output"},
        {"Pattern { let c = op<t.const>; replace op<t.add>(c, x: Value) with op<t.add>(x, c); }",
         "%0 = \"t.const\"() : () -> i32\n  %1 = \"t.const\"()"},
        {"Pattern => rewrite r: Op<t.a> with { op<t.log>; };", "grows"},
        {"Pattern => replace op<t.a> {n = n: Attr, k = 1} with op<t.a> {n = n + 1, k = 1};",
         "on this IR:"},
        {"Pattern => replace op<t.a>(x: Value, xs: ValueRange) with op<t.a>(x, xs, x, xs);",
         "grows"},
        {"Pattern => replace op<t.a> -> (t: Type) with op<t.a> -> (tuple_type(t));", "own output"},
        {"Pattern => replace op<stablehlo.add>(x: Value, y: Value) with op<stablehlo.add>(y, x);",
         "stablehlo.add %arg0, %arg1 : tensor<"},
        {"Pattern => replace op<scf.if>(c: Value) regions(a: Region, b: Region) with op<scf.if>(c) "
         "regions(b, a);",
         "scf.if"},
        {"Pattern => rewrite r: Op<linalg.add> with { op<t.log>; };", "linalg.add ins("},
        {"Pattern => rewrite r: Op<func.call> with { op<t.log>; };", "call @f("},
        {"Pattern => replace op<func.return>(xs: ValueRange) with op<func.return>(xs);",
         "own output"},
        {"Pattern => replace op<cf.cond_br>(c: Value) successors(a: Block, b: Block) "
         "with op<cf.cond_br>(c, (), ()) successors(b, a);",
         "cf.cond_br"}};
    assert_one_cycle_each(*state, cases, LENGTH_OF(cases));
}

static void such_a_rule_is_told_even_if_no_valid_example_is_found(void **state) {
    fixture *test = *state;
    pdlvm_input rules =
        text_input("rules.pdll", "Pattern => replace op<stablehlo.convolution>(x: Value, y: Value) "
                                 "{...rest: Attr} with op<stablehlo.convolution>(y, x) {...rest};");
    pdlvm_load_options options = {sizeof options, .flags = PDLVM_LOAD_LINT};
    pdlvm_program *program;
    assert_ok(test, pdlvm_program_load(test->context, &rules, 1, &options, &program));
    assert_string_equal(
        buffer_text(&test->diagnostics),
        "rules.pdll:1:1: warning: this rule matches its own output, so it may never settle\n"
        "rules.pdll:1:1: note: no IR is shown, as none was found on which its ops are valid\n");
    pdlvm_program_destroy(program);
}

#define FLIP_SIGN(from, to)                                                                        \
    "Pattern { let r = op<arith." from ">(x: Value, op<arith.constant> {value = c: Attr}); c < 0;" \
    " replace r with op<arith." to ">(x, op<arith.constant> {value = -c}); }\n"

static void the_lowest_integer_is_its_own_negation(void **state) {
    assert_int_equal(count_in_pdll(*state, FLIP_SIGN("subi", "addi") FLIP_SIGN("addi", "subi")), 1);
}

static void examples_obey_definitions_and_constraints(void **state) {
    static const char *const cases[][2] = {
        {"Pattern Sub => replace op<arith.subf>(x: Value, y: Value) with op<arith.addf>(x, "
         "op<arith.negf>(y));"
         "Pattern Add => replace op<arith.addf>(x: Value, op<arith.negf>(y: Value)) with "
         "op<arith.subf>(x, y);",
         "IR:\nfunc.func @f(%arg0: f32, %arg1: f32) -> f32 {\n  %0 = arith.subf %arg0, %arg1 : "
         "f32\n  return"},
        {"Pattern Mul { let r = op<arith.muli>(x: Value, " CONSTANT(
             "c: Attr") "); is_power_of_two(c); c > 1000;"
                        " replace r with op<arith.shli>(x, " CONSTANT(
                            "log2(c)") "); }"
                                       "Pattern Shl { let r = op<arith.shli>(x: Value, y: Value); "
                                       "let one = number_attr(type_of(x), 1);"
                                       " let c = shift_left(one, constant_value(y)); replace r "
                                       "with op<arith.muli>(x, " CONSTANT("c") "); }",
         UNDO},
        {"Pattern => replace op<arith.cmpi>(x: Value, y: Value) {predicate = \"sgt\"} with "
         "op<arith.cmpi>(y, x) {predicate = \"slt\"};"
         "Pattern => replace op<arith.cmpi>(x: Value, y: Value) {predicate = \"slt\"} with "
         "op<arith.cmpi>(y, x) {predicate = \"sgt\"};",
         "arith.cmpi sgt"},
        {"Pattern => replace op<arith.extsi>(x: Value) -> (t: Type) with op<arith.extui>(x) -> (t);"
         "Pattern => replace op<arith.extui>(x: Value) -> (t: Type) with op<arith.extsi>(x) -> "
         "(t);",
         "i32 to i64"},
        {"Pattern => replace op<t.a>(x: Value<_: is_vector>) with op<t.b>(x);" BA, "vector<"},
        {"Pattern => replace op<t.a | t.b | t.c>(x: Value) with op<t.d>(x);" RENAME("D", "d", "c"),
         "\"t.c\""},
        {"Pattern { let r = op<scf.for> {not x}; rewrite r with { set_attr(r, \"x\", 1); }; }"
         "Pattern { let r = op<scf.for> {x = 1}; rewrite r with { remove_attr(r, \"x\"); }; }",
         "scf.for"},
        {"Pattern { let r = op<t.a>(x: Value); not has_one_use(x); replace r with op<t.b>(x); }" BA,
         UNDO},
        {"Pattern { let r = op<t.a> {n = n: Attr}; n < 1000; replace r with op<t.a> {n = n + 1}; }"
         "Pattern => replace op<t.a> {n = 1000} with op<t.a> {n = 0};",
         UNDO}};
    assert_one_cycle_each(*state, cases, LENGTH_OF(cases));
}

static void an_example_may_need_what_each_rule_asks_for(void **state) {
    static const char *const cases[][2] = {
        {"Pattern { let p = op<t.p>; replace op<t.a>(p, y: Value) with op<t.b>(p, y); }"
         "Pattern { let q = op<t.q>; replace op<t.b>(x: Value, q) with op<t.a>(x, q); }",
         "\"t.a\"(%0, %1)"},
        {"Pattern => replace op<t.a> {k = 7, m = m: Attr} with op<t.b> {k = 7, m = m};"
         "Pattern => replace op<t.b> {k = k: Attr, m = \"x\"} with op<t.a> {k = k, m = \"x\"};",
         "{k = 7 : i64, m = \"x\"}"},
        {"Pattern => replace op<t.a>(x: Value<type<\"i5\">>, y: Value) with op<t.b>(x, y);"
         "Pattern => replace op<t.b>(x: Value, y: Value<type<\"!t.y\">>) with op<t.a>(x, y);",
         "(i5, !t.y)"},
        {"Pattern { let p = op<t.p>; replace op<t.a>(p) with op<t.b>(p); }"
         "Pattern { let b = op<t.b>(x: Value); rewrite op<t.top>(b) with { replace b with "
         "op<t.a>(x); }; }",
         "\"t.top\""},
        {"Pattern { let r = op<t.a> {n = n: Attr}; n > 50; replace r with op<t.b> {n = n}; }"
         "Pattern { let r = op<t.b> {n = n: Attr}; is_multiple_of(n, 25); n < 1000; replace r with "
         "op<t.a> {n = n}; }",
         UNDO},
        {"Pattern => replace op<t.a>(x: Value) -> (t: Type) with op<t.b>(op<t.id>(x) -> (t));"
         "Pattern Clear { let p = op<t.p>; replace op<t.id>(p) with p; }"
         "Pattern { let q = op<> {q}; replace op<t.b>(q) with op<t.a>(q); }",
         "\"t.p\"() {q}"},
        {AB BA "Pattern with benefit(9) => erase op<t.a>(_: Value<type<\"i32\">>);", "f32"}};
    assert_one_cycle_each(*state, cases, LENGTH_OF(cases));
}

static void phases_count_as_they_do_in_a_run(void **state) {
    static const char *const cases[][2] = {
        {"Repeat { Phase one { " AB "} Phase two { " BA "} }", UNDO},
        {"Phase one { Pattern => erase op<t.a | t.b>; " RENAME(
             "Z", "z", "y") "}"
                            "Phase two { " RENAME("Y", "y", "a") AB BA "}",
         "'A' and 'B'"},
        {"Phase one { Pattern { let r = op<t.a>(x: Value); use_count(x) == 9; erase r; } }"
         "Phase two { Pattern => rewrite op<t.a>(x: Value) with { op<t.b>(x); }; }",
         "grows"}};
    assert_one_cycle_each(*state, cases, LENGTH_OF(cases));
}

static void rules_that_settle_get_no_warning(void **state) {
    static const char *const cases[] = {
        "Phase one { " AB "} Phase two { " BA "} Phase three { " RENAME("C", "a", "b") "}",
        "Phase once with single_walk { " AB BA "}",
        AB BA "Pattern with benefit(2) => replace op<t.b>(x: Value) with op<t.c>(x);",
        "Pattern => replace op<t.a>(x: Value<_: is_float>) with op<t.b>(x);"
        "Pattern => replace op<t.b>(x: Value<_: is_integer>) with op<t.a>(x);",
        "Pattern => replace op<t.a> {n = attr<\"1\">} with op<t.a> {n = attr<\"2\">};",
        "Pattern => replace op<t.a> {not done} with op<t.a> {done};",
        "Pattern => replace op<t.a>(x: Value, x) with op<t.a>(x);",
        "Pattern => replace op<t.a>(_: Value, xs: ValueRange) with op<t.a>(xs);",
        "Pattern => rewrite r: Op<t.a> with { };",
        "Pattern { let r = op<t.a> {n = n: Attr}; is_zero(n); replace r with op<t.a> {n = add(n, "
        "1)}; }",
        /* No such ops are valid. */
        "Pattern => replace op<arith.addi>(x: Value<type<\"f32\">>, y: Value) with "
        "op<arith.muli>(x, y);"
        "Pattern => replace op<arith.muli>(x: Value<type<\"f32\">>, y: Value) with "
        "op<arith.addi>(x, y);",
        /* These take longer than any run of the search. */
        "Pattern { let r = op<t.a> {n = n: Attr}; n < 1000000; replace r with op<t.a> {n = n + 1}; "
        "}",
        "Pattern { let r = op<t.a> {n = n: Attr, m = m: Attr}; m < 50;"
        " replace r with op<t.a> {n = n + 1, m = n / 100000}; }",
        "Pattern { let r = op<t.a>(x: Value); use_count(x) < 100000; rewrite r with { op<t.b>(x); "
        "}; }",
        "Pattern { let r = op<t.a>(x: Value, xs: ValueRange); length(xs) < 5000; replace r with "
        "op<t.a>(x, x, xs); }",
        "Pattern { let r = op<t.a> {n = n: Attr}; rewrite r with {"
        " if (n < 100000) { op<t.a> {n = n + 1}; } erase r; }; }",
        "Pattern => rewrite op<t.a>(x: Value) with { op<t.b>(x); };"
        "Pattern with benefit(9) { let r = op<t.a>(x: Value); length(users(x)) > 100000; erase r; "
        "}",
        "Pattern { let r = op<t.make>(x: Value<t: Type>); rewrite r with {"
        " let top = foreach (i in sequence(0, 5000)) with init(v: Value = x) { yield op<t.s>(v) -> "
        "(t); };"
        " replace r with op<t.eat>(top); }; }"
        "Pattern => replace op<t.eat>(op<t.s>(x: Value)) with op<t.eat>(x);"
        "Pattern => replace op<t.never>(op<t.eat>(x: Value)) with op<t.make>(x);"
        "Pattern => replace op<t.eat>(x: Value) {absent} with op<t.make>(x);",
        /* The rule for `t.b` waits until the driver changes its order, and then ends the cycle. */
        "Pattern { let b = op<t.b>; replace op<t.a>(b) with op<t.a>(b); }"
        "Pattern => replace op<t.b> with op<t.c>;",
        /* What these do is not known. */
        "Parameter stops;" AB BA
        "Pattern with benefit(2) { let r = op<t.a>; is_one(stops); erase r; }",
        "Constraint unbound(x: Value);" BA
        "Pattern { let r = op<t.a>(x: Value); unbound(x); replace r with op<t.b>(x); }",
        /* The errors and warnings of its runs are the search's own. */
        "Pattern => rewrite r: Op<t.a> with { warning(\"heard\"); error(\"heard\"); };"
        "Pattern => rewrite r: Op<t.b> with { set_attr(r, \"k\", fill_attr(\"heard<\")); };"
        "Pattern { let r = op<t.c> -> (t: Type); warning(\"heard\"); let v = "
        "vector_type(tuple_type(t), 1); replace r with op<t.c> -> (v); }"};
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        if (count_in_pdll(test, cases[i]) || strstr(buffer_text(&test->output), "heard"))
            fail_msg("for\n%s\ngot\n%s", cases[i], buffer_text(&test->output));
}

static void pdl_patterns_have_cycles_too(void **state) {
#define PDL_RENAME(from, to)                                                                      \
    "pdl.pattern @" from " : benefit(1) { %t = type %x = operand : %t\n"                          \
    "  %op = operation \"arith." from "\"(%x, %x : !pdl.value, !pdl.value) -> (%t : !pdl.type)\n" \
    "  rewrite %op { %new = operation \"arith." to                                                \
    "\"(%x, %x : !pdl.value, !pdl.value) -> (%t : !pdl.type)\n"                                   \
    "    replace %op with %new } }\n"
    fixture *test = *state;
    assert_int_equal(count_cycles(test, text_input("rules.mlir", PDL_RENAME("andi", "ori")
                                                                     PDL_RENAME("ori", "andi"))),
                     1);
    assert_contains(buffer_text(&test->output), "arith.andi %arg0, %arg0 : i32");
}

static pdlvm_status count_call(pdlvm_call *call, void *count) {
    (void)call;
    ++*(int *)count;
    return PDLVM_OK;
}

static void a_native_of_the_host_is_never_called(void **state) {
    fixture *test = *state;
    int calls = 0;
    assert_ok(test, pdlvm_register_constraint(test->context, "is_zero", count_call, &calls, NULL));
    assert_ok(test, pdlvm_register_rewrite(test->context, "launch", count_call, &calls, NULL));
    assert_int_equal(
        count_in_pdll(
            test,
            "Constraint is_zero(a: Attr); Rewrite launch();" AB BA
            "Pattern { let r = op<t.c> {n = n: Attr}; is_zero(n); replace r with op<t.c> {n = n}; }"
            "Pattern => rewrite r: Op<t.d> with { launch(); replace r with op<t.d>; };"),
        1);
    assert_int_equal(calls, 0);
}

/* A ring of 2 to 5 rules. Each asks for a producer, a type or an attribute that the others pass on.
 */
static void plant_cycle(buffer *rules, uint64_t *seed) {
    uint32_t length = 2 + random_below(seed, 4);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t demand = random_below(seed, 5);
        buffer_add(rules,
                   "Pattern Ring%u with benefit(9) { let r = op<ring.o%u>(x0: Value, x1: Value, "
                   "x2: Value, x3: Value, x4: Value)"
                   " {k = k: Attr}; ",
                   i, i);
        if (demand == 0)
            buffer_add(rules, "x%u == op<ring.leaf%u>.0; ", i, i);
        if (demand == 1)
            buffer_add(rules, "type_of(x%u) == type<\"i%u\">; ", i, 2 + random_below(seed, 60));
        if (demand == 2)
            buffer_add(rules, "k > %u; ", random_below(seed, 500));
        buffer_add(rules, "replace r with op<ring.o%u>(x0, x1, x2, x3, x4) {k = k}; }\n",
                   (i + 1) % length);
    }
}

/* A tree of ops of one or two operands. In a rewrite its leaves are the match's. */
static void add_tree(buffer *rules, uint64_t *seed, uint32_t depth, uint32_t *leaf_count,
                     bool is_match) {
    uint32_t name = random_below(seed, 4);
    buffer_add(rules, "op<t.o%u>(", name);
    for (uint32_t i = 0; i <= name % 2; i++) {
        buffer_add(rules, i ? ", " : "");
        if (depth && !random_below(seed, 3))
            add_tree(rules, seed, depth - 1, leaf_count, is_match);
        else if (is_match && (!*leaf_count || random_below(seed, 6)))
            buffer_add(rules, "x%u: Value", (*leaf_count)++);
        else
            buffer_add(rules, "x%u", random_below(seed, *leaf_count));
    }
    buffer_add(rules, ")");
    if (!random_below(seed, 4))
        buffer_add(rules, " {k = %u}", random_below(seed, 2));
    buffer_add(rules, is_match ? "" : " -> (type<\"i32\">)");
}

static void random_rules_have_only_real_cycles_and_those_that_were_planted(void **state) {
    fixture *test = *state;
    size_t found_by_chance = 0;
    for (uint64_t round = 1, seed = 1; round <= 60; round++) {
        buffer rules = {0};
        for (uint32_t count = 2 + random_below(&seed, 4); count--;) {
            uint32_t leaf_count = 0;
            buffer_add(&rules, "Pattern with benefit(%u) => replace ", random_below(&seed, 3));
            add_tree(&rules, &seed, 2, &leaf_count, true);
            buffer_add(&rules, " with ");
            add_tree(&rules, &seed, 1, &leaf_count, false);
            buffer_add(&rules, ";\n");
        }
        plant_cycle(&rules, &seed);
        found_by_chance += count_in_pdll(test, rules.data) - 1;
        const char *planted = strstr(buffer_text(&test->output), "rules 'Ring0'");
        if (!planted || strstr(planted + 1, "rules 'Ring"))
            fail_msg("for\n%s\ngot\n%s", rules.data, buffer_text(&test->output));
        buffer_clear(&rules);
    }
    assert_in_range(found_by_chance, 20, 1000);
}

/* Each run makes its own IR, so the allocations count the runs. */
static size_t allocations_for(fixture *test, uint32_t count, bool is_ring) {
    buffer rules = {0};
    for (uint32_t i = 0; i < count; i++)
        buffer_add(&rules, "Pattern R%u => replace op<t.a> {k = %u} with op<t.a> {k = %u};\n", i, i,
                   is_ring ? (i + 1) % count : i + 1);
    size_t before = test->allocations;
    assert_int_equal(count_in_pdll(test, rules.data), is_ring);
    buffer_clear(&rules);
    return test->allocations - before;
}

static void a_long_ring_is_found_and_a_long_chain_costs_in_step_with_its_length(void **state) {
    fixture *test = *state;
    allocations_for(test, 2000, true);
    assert_contains(buffer_text(&test->output), "'R3', 'R4' and 1995 more " UNDO);
    assert_in_range(allocations_for(test, 8000, false), 1, 5 * allocations_for(test, 2000, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_cycle_is_told_once_in_order_with_its_smallest_example),
        FIXTURE_TEST(a_rule_that_matches_its_own_output),
        FIXTURE_TEST(such_a_rule_is_told_even_if_no_valid_example_is_found),
        FIXTURE_TEST(the_lowest_integer_is_its_own_negation),
        FIXTURE_TEST(examples_obey_definitions_and_constraints),
        FIXTURE_TEST(an_example_may_need_what_each_rule_asks_for),
        FIXTURE_TEST(phases_count_as_they_do_in_a_run),
        FIXTURE_TEST(rules_that_settle_get_no_warning),
        FIXTURE_TEST(pdl_patterns_have_cycles_too),
        FIXTURE_TEST(a_native_of_the_host_is_never_called),
        FIXTURE_TEST(random_rules_have_only_real_cycles_and_those_that_were_planted),
        FIXTURE_TEST(a_long_ring_is_found_and_a_long_chain_costs_in_step_with_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
