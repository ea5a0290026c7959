/* PDLVM_LOAD_LINT: what is warned of, and what only looks like it. */
#include "support/engine.h"

#include <string.h>

#define ADD "op<t.add>"
#define ZERO "op<t.const> {value = attr<\"0\">}.0"
#define TO_X(name, benefit, match) \
    "Pattern " name " with benefit(" #benefit ") { " match " replace r with x; }\n"

typedef struct {
    const char *rules;
    const char *warning; /* NULL for none */
} lint_case;

static void assert_lints(fixture *test, const lint_case *cases, size_t count) {
    pdlvm_load_options options = {.struct_size = sizeof options, .flags = PDLVM_LOAD_LINT};
    for (const lint_case *each = cases; each < cases + count; each++) {
        pdlvm_input input = text_input("rules.pdll", each->rules);
        pdlvm_program *program;
        assert_ok(test, pdlvm_program_load(test->context, &input, 1, &options, &program));
        pdlvm_program_destroy(program);
        const char *reported = buffer_text(&test->diagnostics);
        const char *first = strstr(reported, "warning:");
        if (each->warning ? !first || strstr(first + 1, "warning:") : first != NULL)
            fail_msg("for\n%s\ngot\n%s", each->rules, reported);
        if (each->warning)
            assert_reported(test, each->warning);
    }
}

static void rules_that_can_never_win(void **state) {
    static const lint_case cases[] = {
        {TO_X("A", 1, "let r = " ADD "(x: Value, " ZERO ");")
             TO_X("B", 2, "let r = " ADD "(x: Value, _: ValueRange);"),
         "rules.pdll:1:1: warning: rule 'A' can never win: 'B' matches wherever it does, and has a "
         "higher benefit\nrules.pdll:2:1: note: 'B' is here"},
        {TO_X("A", 1, "let r = op<>(x: Value);") TO_X("B", 1, "let r = " ADD "(x: Value);"),
         "'B' can never win: 'A' matches wherever it does, and comes first"},
        {TO_X("A", 2, "let r = " ADD "(x: Value); has_one_use(x);")
             TO_X("B", 1, "let r = " ADD "(x: Value) {n = n: Attr}; has_one_use(x); is_zero(n);"),
         "'B' can never win"},
        {TO_X("A", 2, "let r = " ADD "(x: Value) {not n};")
             TO_X("B", 1, "let r = " ADD "(x: Value) {not n};"),
         "'B' can never win"},
        {TO_X("A", 2, "let r = " ADD "(x: Value<t: Type>) -> (t);")
             TO_X("B", 1, "let r = " ADD "(x: Value<type<\"i1\">>) -> (type<\"i1\">);"),
         "'B' can never win"},
        {TO_X("A", 2, "let r = op<t.a | t.b | t.c>(x: Value);")
             TO_X("B", 1, "let r = op<t.a | t.b>(x: Value);"),
         "'B' can never win"},
        {TO_X("A", 1, "let x: Value; let r = " ADD "(x, op<t.a>.0); r == " ADD "(x, op<t.b>.0);"),
         "'A' can never match"},
        {TO_X("A", 2, "let r = op<t.a>(x: Value);")
             TO_X("B", 1, "let r = op<t.a | t.b>(x: Value);"),
         NULL},
        {TO_X("A", 2, "let r = " ADD "(x: Value, " ZERO ");")
             TO_X("B", 1, "let r = " ADD "(x: Value, _: Value);"),
         NULL},
        {TO_X("A", 2, "let r = " ADD "(x: Value); has_one_use(x);")
             TO_X("B", 1, "let r = " ADD "(x: Value);"),
         NULL},
        {TO_X("A", 2, "let r = " ADD "(x: Value) {not n};")
             TO_X("B", 1, "let r = " ADD "(x: Value) {not m};"),
         NULL},
    };
    assert_lints(*state, cases, LENGTH_OF(cases));
}

static void rules_that_overlap(void **state) {
    static const lint_case cases[] = {
        {TO_X("A", 1, "let r = " ADD "(x: Value, op<t.a>.0);")
             TO_X("B", 1, "let r = " ADD "(op<t.b>.0, x: Value);"),
         "rules.pdll:2:1: warning: rule 'B' overlaps 'A' at benefit 1"},
        {TO_X("A", 1, "let r = " ADD "(x: Value); has_one_use(x);")
             TO_X("B", 1, "let r = " ADD "(x: Value);"),
         "'B' overlaps 'A'"},
        {TO_X("A", 1, "let r = op<t.a>(x: Value);")
             TO_X("B", 1, "let r = op<t.a | t.b>(x: Value);"),
         "'B' overlaps 'A'"},
        {TO_X("A", 1, "let r = " ADD "(x: Value, op<t.a>.0);")
             TO_X("B", 1, "let r = " ADD "(x: Value, op<t.b>.0);"),
         NULL},
        {TO_X("A", 1, "let r = " ADD "(x: Value, op<t.a>);")
             TO_X("B", 1, "let r = " ADD "(x: Value, op<t.b>.0);"),
         NULL},
        {TO_X("A", 1, "let r = " ADD "(op<t.a>(x: Value));")
             TO_X("B", 1, "let r = " ADD "(op<t.b>(x: Value).0);"),
         NULL},
        {TO_X("A", 1, "let r = " ADD "(x: Value, op<t.a>);")
             TO_X("B", 1, "let r = " ADD "(op<t.b>.0, x: Value);"),
         "'B' overlaps 'A'"},
        {TO_X("A", 1, "let r = " ADD "(x: Value);")
             TO_X("B", 1, "let r = " ADD "(x: Value, _: Value, _: ValueRange);"),
         NULL},
        {TO_X("A", 1, "let r = " ADD "(x: Value, x);")
             TO_X("B", 1, "let x = op<t.a>.0; let r = " ADD "(x, op<t.b>.0);"),
         NULL},
        {TO_X("A", 1, "let r = " ADD "(x: Value) {n = n: Attr}; is_zero(n);")
             TO_X("B", 1, "let r = " ADD "(x: Value) {n = n: Attr}; is_one(n);"),
         NULL},
    };
    assert_lints(*state, cases, LENGTH_OF(cases));
}

#define RIVALS(first, second) TO_X("A", 1, "let r = " first) TO_X("B", 1, "let r = " second)

static void rules_that_differ_by_another_way_to_one_thing(void **state) {
    static const lint_case cases[] = {
        {RIVALS(ADD "(x: Value, op<t.a>.0);", ADD "(x: Value, op<t.a>.1);"), NULL},
        {RIVALS(ADD "(x: Value, op<t.a> -> (_: Type));", ADD "(x: Value, op<t.a>.1);"), NULL},
        {RIVALS(ADD "(x: Value, op<t.a>);", ADD "(x: Value, op<t.a>.1);"), NULL},
        {RIVALS(ADD "(x: Value, op<t.a>);", ADD "(x: Value, _: Value, op<t.b>.0);"), NULL},
        {RIVALS(ADD "(x: Value<type<\"i1\">>);", ADD "(x: Value); x == op<t.a> -> (type<\"i2\">);"),
         NULL},
        {RIVALS(ADD "(x: Value) {n = 1};", ADD "(x: Value) {n = _: Attr<type<\"i1\">>};"), NULL},
        {RIVALS(ADD "(x: Value);", ADD "(x: Value, _: ValueRange); length(operands(r)) == 2;"),
         NULL},
        {RIVALS(ADD "(x: Value, op<t.a>.0);", ADD "(x: Value, _: ValueRange, op<t.b>.0);"), NULL},
        {RIVALS(ADD "(x: Value, op<t.a>.1) {m};", ADD "(x: Value, op<t.a>.1) {n};"), "overlaps"},
        {RIVALS(ADD "(x: Value, " ZERO ");", ADD "(" ZERO ", x: Value);"), "overlaps"},
        {RIVALS(ADD "(x: Value<t: Type>, x) -> (t);", ADD "(x: Value<t: Type>, op<t.a> -> (t));"),
         "overlaps"},
    };
    assert_lints(*state, cases, LENGTH_OF(cases));
}

static void a_twin_is_found_among_many_rules_that_ask_other_questions(void **state) {
    buffer rules = {0};
    for (int i = 0; i < 1000; i++)
        buffer_add(&rules, "Pattern with benefit(%d) => erase op<t.a> {k%d = attr<\"1\">};\n",
                   1001 - i, i);
    buffer_add(&rules, "Pattern Twin with benefit(0) => erase op<t.a> {k500 = attr<\"1\">};");
    assert_lints(*state, &(lint_case){rules.data, "'Twin' can never win: 'rules.pdll:501'"}, 1);
    buffer_clear(&rules);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(rules_that_can_never_win),
        FIXTURE_TEST(rules_that_overlap),
        FIXTURE_TEST(a_twin_is_found_among_many_rules_that_ask_other_questions),
        FIXTURE_TEST(rules_that_differ_by_another_way_to_one_thing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
