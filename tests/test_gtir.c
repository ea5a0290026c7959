/* Reading and printing GT4Py's notation, without any rules. */
#include "pdlvm/gtir.h"
#include "pdlvm/pdlvm.h"
#include "support/shell.h"
#include "support/sweep.h"

#include <string.h>

typedef struct {
    const char *given, *expected;
} example;

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef enum { GTIR, MLIR } notation;

/* `source` may be the output of the last conversion. */
static pdlvm_status convert(fixture *test, const char *source, notation from, notation to) {
    pdlvm_input input = text_input("in", source);
    pdlvm_ir *ir = NULL;
    pdlvm_status status = from == GTIR ? pdlvm_gtir_read(test->context, &input, NULL, &ir)
                                       : pdlvm_ir_read(test->context, &input, NULL, &ir);
    buffer printed = {0};
    if (status == PDLVM_OK)
        status = to == GTIR ? pdlvm_gtir_print(ir, NULL, buffer_write, &printed)
                            : pdlvm_ir_print(ir, NULL, buffer_write, &printed);
    pdlvm_ir_destroy(ir);
    buffer_clear(&test->output);
    test->output = printed;
    return status;
}

static void assert_converts(fixture *test, const char *source, notation from,
                            const char *expected) {
    assert_ok(test, convert(test, source, from, GTIR));
    buffer line = {0};
    buffer_add(&line, "%s\n", expected);
    assert_string_equal(buffer_text(&test->output), buffer_text(&line));
    buffer_clear(&line);
}

/* Directly, by way of MLIR, and once more from what was printed. No `expected` means `given`. */
static void assert_all_print(fixture *test, const example *examples, size_t count) {
    for (const example *row = examples; row < examples + count; row++) {
        const char *expected = row->expected ? row->expected : row->given;
        assert_converts(test, row->given, GTIR, expected);
        assert_ok(test, convert(test, row->given, GTIR, MLIR));
        assert_converts(test, buffer_text(&test->output), MLIR, expected);
        assert_converts(test, expected, GTIR, expected);
    }
}

static void assert_all_fail(fixture *test, const example *examples, size_t count, notation from) {
    for (const example *row = examples; row < examples + count; row++) {
        assert_int_not_equal(convert(test, row->given, from, GTIR), PDLVM_OK);
        assert_reported(test, row->expected);
        assert_int_equal(test->output.size, 0);
    }
}

static void every_form_is_printed_as_it_was_read(void **state) {
    static const example examples[] = {
        {"a ∨ b ∧ c == d + e × ¬f", NULL},
        {"{a < b, a > b, a <= b, a >= b, a - b, a / b}", NULL},
        {"{·a, ↑f, (⇑f)(a), ⟪Iₒ, -1ₒ⟫(a), {}, {a}}", NULL},
        {"{0, -1, 1., .5, 2.5e-07, ∞, -∞, True, False, Iₕ, Kᵥ, Iₕ→Jₕ}", NULL},
        {"c⟨ Iₕ: [0, n[0][, K: [-1, n + 1[ ⟩", NULL},
        {"u⟨ V: [0, n[[1] ⟩", NULL},
        {"if a then if b then c else d else e", NULL},
        {"λ() → λ(x, y) → f(x)(y)[0][12]", NULL},
        {"{map_tuple(f)(t), tree_map_tuple(f)(t, u), concat_where(d, t, u)}", NULL},
        {"{0.5:f32, -3:i64, True:i1, inf, -inf, nan:f32, -inf:f32, t[1:i64]}", NULL},
        {"inf:f32", NULL},
        {"{1_000:i32, 1_0.2_5, Infinity:f32, -Infinity, NaN:f32, -INF}", NULL},
        {"λ(then) → if Iₕ: [0, t[then][ then then else then", NULL},
        {"a : None\nb : tuple[K[vertical], Index[I[horizontal]], DeferredType(constraint=None)]\n"
         "c : Offset[V2E: E[horizontal], (Dimension(value='V', kind=<Kind.LOCAL: 'local'>),)]\n"
         "d : Field[[I], ListType(element_type=ScalarType(kind=<Kind.BOOL: 1>, shape=[2]))]\na",
         NULL},
        {"{t[i], t[i + 1][-1], t[if c then 0 else 1], c⟨ Iₕ: [t[i], t[-1][ ⟩}", NULL},
        {"{xᐞ0, größe, λ(dᐞ12) → dᐞ12 × größe, Größeₕ}", NULL},
        {"a : f32[3, 4]\nb : Field[..., f32[2]]\nc : Field[[], größe]\na", NULL},
        {"a : tuple[]\nb : Field[[I, J], f32]\nf : (a, tuple[b, c]) -> () -> d\nf", NULL},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void only_needed_parentheses_are_kept(void **state) {
    static const example examples[] = {
        {"((a - b) - (c - d))", "a - b - (c - d)"},
        {"(a × b) + ((c + d) × e)", "a × b + (c + d) × e"},
        {"¬((a ∨ b) ∧ (c < d))", "¬((a ∨ b) ∧ c < d)"},
        {"{·(t[0]), (·t)[0], a - (-1), a -1}", "{·t[0], (·t)[0], a - -1, a - 1}"},
        {"(if a then b else c) + (λ() → (d))", "(if a then b else c) + (λ() → d)"},
        {"if a then (λ() → b) else (c)", "if a then (λ() → b) else c"},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void a_call_by_name_is_printed_as_its_operator(void **state) {
    static const example examples[] = {
        {"multiplies(plus(a, b), deref(c))", "(a + b) × ·c"},
        {"if_(p, make_tuple(a), tuple_get(1, t))", "if p then {a} else t[1]"},
        {"tuple_get(9223372036854775807, t)", "t[9223372036854775807]"},
        {"tuple_get(9223372036854775808, t)", "t[9223372036854775808]"},
        {"named_range(Iₕ, 0, 1)", "Iₕ: [0, 1["},
        {"{plus(a), if_(a, b), if_(a, b, c, d), tuple_get(t), plus, make_tuple}", NULL},
        {"{named_range(i, 0, 1), named_range(-1, 0, 1), named_range(Iₕ→Jₕ, 0, 1)}", NULL},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void other_spellings_are_read(void **state) {
    static const example examples[] = {
        {"(λ(a, b,) → f(a, {b,}, ⟪Iₒ, +1ₒ,⟫, c⟨ Iₕ: [0, +1[, ⟩,))",
         "λ(a, b) → f(a, {b}, ⟪Iₒ, 1ₒ⟫, c⟨ Iₕ: [0, 1[ ⟩)"},
        {"t : {f32, {i1,},}\nt", "t : tuple[f32, tuple[i1]]\nt"},
        {"t : NamedTuple{u: f32, v: Field[[I,], f32]}\nt", "t : tuple[f32, Field[[I], f32]]\nt"},
        {"f : (f32, scale: f64) -> f32\nf", "f : (f32, f64) -> f32\nf"},
        {"if ((c)) { }", "if (c) {\n} else {\n}"},
        {"p(inf) { inf @ d ← inf + inf:f32; }", "p(inf) {\n  inf @ d ← inf + inf:f32;\n}"},
        {"t[0]: [0, 1[", "named_range(t[0], 0, 1)"},
        {"λ(d) → d: [0, 1[", "λ(d) → named_range(d, 0, 1)"},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void a_program_is_printed_as_it_was_read(void **state) {
    static const example examples[] = {
        {"p() {\n}", NULL},
        {"a : Field[[I], f32]\n"
         "p(a, c, out) {\n"
         "  f = λ(x) → x + a;\n"
         "  unused = λ() → f(u);\n"
         "  t = temporary(domain=c⟨ Iₕ: [0, 5[ ⟩, dtype={f64, {i1[3]}});\n"
         "  u = temporary(dtype=tuple[float64]);\n"
         "  v = temporary(domain=d);\n"
         "  w = temporary();\n"
         "  {t, u} @ d ← (λ() → a);\n"
         "  if (c) {\n"
         "    if (if c then a else u) {\n"
         "    } else {\n"
         "      (if c then t else u) @ d ← if c then f(a) else a;\n"
         "    }\n"
         "    out @ d ← t;\n"
         "  } else {\n"
         "  }\n"
         "  out @ d ← f;\n"
         "}",
         NULL},
        {"f = λ(x) → x;", NULL},
        {"t = temporary(dtype=f32);\nout @ d ← t;", NULL},
        {"if (c) {\n  out @ d ← a;\n} else {\n}", NULL},
        {"p(a,) { if (a) { a @ d ← 1; } }",
         "p(a) {\n  if (a) {\n    a @ d ← 1;\n  } else {\n  }\n}"},
        {"p() { t = temporary(); f = λ() → g(h); g = λ(x) → h(); h = λ() → t; }",
         "p() {\n  h = λ() → t;\n  g = λ(x) → h();\n  f = λ() → g(h);\n  t = temporary();\n}"},
        {"# a; b @ c\na", "a"},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void a_bound_name_hides_a_function_of_the_notation(void **state) {
    static const example examples[] = {
        {"λ(plus) → a + b", "λ(plus_1) → plus_1(a, b)"},
        {"λ(make_tuple, tuple_get) → {t[0]}",
         "λ(make_tuple_1, tuple_get_2) → make_tuple_1(tuple_get_2(0, t))"},
        {"λ(if_) → if a then b else c", "λ(if__1) → if__1(a, b, c)"},
        {"{λ(inf) → inf, inf}", "{λ(inf_1) → inf_1, inf}"},
        {"p(deref, a) { a @ d ← ·a; }", "p(deref, a) {\n  a @ d ← deref(a);\n}"},
        {"p(a) { f = λ() → a + a; plus = λ(x, y) → x; }",
         "p(a) {\n  plus = λ(x, y) → x;\n  f = λ() → plus(a, a);\n}"},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void no_name_hides_another(void **state) {
    static const example examples[] = {
        {"λ(x) → λ(x) → x", "λ(x) → λ(x_1) → x_1"},
        {"{λ(x) → x, λ(x) → x}", NULL},
        {"{x, x_1, λ(x) → x}", "{x, x_1, λ(x_2) → x_2}"},
        {"{λ(plus) → plus(a, b), a + c}", "{λ(plus_1) → plus_1(a, b), a + c}"},
        {"p(x) { x @ d ← (λ(x) → x)(x); }", "p(x) {\n  x @ d ← (λ(x_1) → x_1)(x);\n}"},
        {"x : f32\nλ(x) → x", "x : f32\nλ(x_1) → x_1"},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void a_file_is_read_however_it_was_saved(void **state) {
    static const example examples[] = {
        {"a : f32\r\n\r\na ×\r\n2\r\n", "a : f32\na × 2"},
        {"a : f32\ra × 2", "a : f32\na × 2"},
        {"\xEF\xBB\xBF"
         "a : f32\na × 2",
         "a : f32\na × 2"},
        {"\ta\t:\tf32\t\n\ta×2", "a : f32\na × 2"},
        {"\xEF\xBB\xBFp(a)\t{\r\n\ta @ d\r\n\t\t← 1; # one\r\n}", "p(a) {\n  a @ d ← 1;\n}"},
        {"# größe\na:f32 # λ(\n# b : f32\na × # twice\n2 # end", "a : f32\na × 2"},
    };
    assert_all_print(*state, examples, COUNT(examples));
}

static void a_syntax_error_is_located(void **state) {
    static const example examples[] = {
        {"", "in:1:1: error: expected an expression, found the end of the input"},
        {"f(a\n", "in:1:4: error: expected ')', found the end of the input"},
        {"a b", "in:1:3: error: expected the end of the program, found 'b'"},
        {"{a,,}", "in:1:4: error: expected an expression, found ','"},
        {"if a then b", "expected 'else'"},
        {"a + λ() → b", "in:1:5: error: expected an expression, found 'λ'"},
        {"λ(x) -> x", "expected '→', found '->'"},
        {"λ(if) → a", "expected a name, found 'if'"},
        {"λ(x, x) → x", "two parameters are named 'x'"},
        {"t[]", "in:1:3: error: expected an expression, found ']'"},
        {"t[0, 1]", "in:1:4: error: expected ']', found ','"},
        {"1:2", "in:1:3: error: expected '[', found '2'"},
        {"p(a, a) {}", "in:1:6: error: 'a' is defined twice"},
        {"p(a) { a = λ() → 1; }", "in:1:8: error: 'a' is defined twice"},
        {"p() { f = 1; }", "in:1:11: error: expected 'λ' or 'temporary', found '1'"},
        {"p() { f = λ() → g(); g = λ() → f(); }",
         "error: 'f' is defined in terms of itself, but GTIR has no recursion"},
        {"p() { t = temporary(size=1); }", "in:1:21: error: expected ')', found 'size'"},
        {"p(a) { a @ d ← 1; f = λ() → 1; }", "must be defined before the first statement"},
        {"p(a) { a @ d <- 1; }", "expected '←', found ';'"},
        {"p(a) { a @ d ← 1 }", "expected ';', found '}'"},
        {"p(a) { if (a) { } else { }", "expected '}', found the end of the input"},
        {"p() {} q() {}", "in:1:8: error: expected the end of the program, found 'q'"},
        {"a : f32[n]\na", "in:1:9: error: expected a size, found 'n'"},
        {"a : Tuple[f32]\na", "in:1:11: error: expected a size, found 'f32'"},
        {"a : ListType(x=[1]\na)", "in:1:19: error: expected ')', found the end of the line"},
        {"a : ListType(x=\"y\")\na", "in:1:16: error: expected ')', found '\"'"},
        {"I: [0, 1]", "in:1:9: error: expected '[', found ']'"},
        {"Iₕ→", "expected a dimension"},
        {"a * b", "a product is written with '×'"},
        {"a +\xC2\xA0"
         "b",
         "in:1:4: error: expected an expression, found the character U+00A0"},
        {"a − b", "in:1:3: error: expected the end of the program, found the character U+2212"},
        {"a \xFF", "found the byte 0xFF, so the text is not UTF-8"},
        {"a + ⟫", "found '⟫'"},
        {"\x1B[0ma", "found the character U+001B"},
        {"a : f32\na : f32\na", "in:2:1: error: 'a' is declared twice"},
        {"a : f32 -1", "in:1:9: error: expected the end of the line, found '-'"},
        {"a :\nb\nc", "in:1:4: error: expected a name, found the end of the line"},
        {"a : Field[I, f32]\na", "in:1:11: error: expected '[', found 'I'"},
    };
    assert_all_fail(*state, examples, COUNT(examples), GTIR);
}

static const char sample[] =
    "t : tuple[f32, Field[[I, J], f32]]\nf : (f32) -> f32\n"
    "(λ(x, f) → if ¬x[0] then {c⟨ Iₕ: [0, 1e+3[ ⟩, Iₕ→Jₕ} else map_tuple(f)(-1 + x))(t, f)";

static const char whole_sample[] =
    "t : {f32[2], Field[..., f32], DeferredType(constraint=None)}\n"
    "p(t, xᐞ0) { f = λ(x) → g(x[i]); g = λ(x) → -inf:f32; u = temporary(domain=d, dtype={i1});\n"
    "if (xᐞ0) { u @ d ← f(t); } else { t @ d ← u; } }";

static void read_each_truncation(fixture *test, const char *whole) {
    for (int size = 0; size <= (int)strlen(whole); size++) {
        buffer start = {0};
        buffer_add(&start, "%.*s", size, whole);
        if (convert(test, buffer_text(&start), GTIR, GTIR) != PDLVM_OK)
            assert_reported(test, "in:");
        buffer_clear(&start);
    }
}

static void every_truncation_is_read_or_reported(void **state) {
    read_each_truncation(*state, sample);
    read_each_truncation(*state, whole_sample);
}

/* Hand-written MLIR. The printer ignores types, so all are i1. The result is %r. */
#define PROGRAM_WITH(properties, ops) \
    "\"gtir.program\"() " properties " ({\n" ops YIELD("%r") "}) : () -> ()"
#define PROGRAM(ops) PROGRAM_WITH("", ops)
#define DECLARING(entries) PROGRAM_WITH("<{declarations = " entries "}>", EMPTY("%r"))
#define YIELD(value) "\"lambda.yield\"(" value ") : (i1) -> ()\n"
#define EMPTY(result) result " = \"tuple.make\"() : () -> i1\n"
#define PAIR(result, a, b) result " = \"tuple.make\"(" a ", " b ") : (i1, i1) -> i1\n"
#define SYMBOL(result, name) result " = \"gtir.symbol\"() <{name = \"" name "\"}> : () -> i1\n"
#define LITERAL(result, text) result " = \"gtir.literal\"() <{text = \"" text "\"}> : () -> i1\n"
#define GET(result, tuple, index) \
    result " = \"tuple.get\"(" tuple ") <{index = " index "}> : (i1) -> i1\n"
#define LAMBDA(result, body) result " = \"lambda.func\"() ({\n" body "}) : () -> i1\n"

#define BRANCHES(result, condition, yes, no) \
    result " = \"lambda.if\"(" condition ") ({\n" yes "}, {\n" no "}) : (i1) -> i1\n"
#define STATEMENTS(properties, body) "\"gtir.program\"() " properties " ({\n" body "}) : () -> ()"
#define ASSIGN(value) \
    "\"gtir.set_at\"() ({" YIELD(value) "}, {" YIELD(value) "}, {" YIELD(value) "}) : () -> ()\n"

static const char shared_under_lambda[] = PROGRAM(EMPTY("%e") LAMBDA("%r", YIELD("%e")));

static void a_shared_value_is_bound_by_a_let(void **state) {
    assert_converts(*state, PROGRAM(EMPTY("%e") PAIR("%r", "%e", "%e")), MLIR,
                    "(λ(_1) → {_1, _1})({})");
    assert_converts(*state, shared_under_lambda, MLIR, "(λ(_1) → λ() → _1)({})");
    assert_converts(*state, PROGRAM(EMPTY("%e") GET("%g", "%e", "0") PAIR("%r", "%g", "%g")), MLIR,
                    "(λ(_1) → {_1[0], _1[0]})({})");
    assert_converts(*state,
                    PROGRAM(SYMBOL("%s", "_1") PAIR("%p", "%s", "%s") PAIR("%r", "%p", "%p")), MLIR,
                    "(λ(_2) → {_2, _2})({_1, _1})");
}

static void a_let_stays_in_its_branch_and_a_single_use_needs_none(void **state) {
    assert_converts(*state,
                    PROGRAM(SYMBOL("%c", "c") EMPTY("%once")
                                BRANCHES("%r", "%c", EMPTY("%e") PAIR("%p", "%e", "%e") YIELD("%p"),
                                         YIELD("%once"))),
                    MLIR, "if c then (λ(_1) → {_1, _1})({}) else {}");
}

static void trivial_values_are_repeated_and_unused_ones_left_out(void **state) {
    assert_converts(
        *state, PROGRAM(EMPTY("%e") SYMBOL("%t", "t") GET("%g", "%t", "1") PAIR("%r", "%g", "%g")),
        MLIR, "{t[1], t[1]}");
}

static void what_the_notation_lacks_is_refused(void **state) {
    static const example examples[] = {
        {"", "it must hold one 'gtir.program' and nothing else"},
        {PROGRAM("%r = arith.constant true\n"),
         "in:2:6: error: this 'arith.constant' cannot be printed as GTIR"},
        {PROGRAM("^entry(%r: i1):\n"), "it must take no arguments"},
        {PROGRAM(SYMBOL("%r", "a b")), "it does not hold a name"},
        {PROGRAM(LITERAL("%r", "1 + 2")), "it does not hold a literal"},
        {PROGRAM(LITERAL("%r", "x")), "can only be the axis of a range"},
        {PROGRAM(EMPTY("%e") GET("%r", "%e", "-1")), "its index is not a whole number"},
        {PROGRAM(EMPTY("%e") GET("%r", "%e", "\"a\"")), "its index is not a whole number"},
        {PROGRAM(EMPTY("%e") "%r = \"tuple.map\"(%e) <{callee = @f}> : (i1) -> i1\n"),
         "its function is not an operand"},
        {PROGRAM(EMPTY("%r") ASSIGN("%r")), "the notation has no such op in an expression"},
        {PROGRAM("%r = \"gtir.literal\"() <{text = \"1\", type = \"a b\"}> : () -> i1\n"),
         "it does not hold a literal"},
        {STATEMENTS("", EMPTY("%e")), "it has neither statements nor a 'lambda.yield'"},
        {STATEMENTS("<{name = \"a b\"}>", EMPTY("%e")), "it does not hold a name"},
        {STATEMENTS("<{name = \"p\"}>", "^entry(%a: i1):\n"), "needs a name of its own"},
        {STATEMENTS("<{name = \"p\", names = [\"a\"]}>",
                    "^entry(%a: i1):\n" SYMBOL("%s", "a") ASSIGN("%s")),
         "the program gives its name another meaning"},
        {STATEMENTS("", EMPTY("%e") "%f = \"gtir.define\"(%e) <{name = \"f\"}> : (i1) -> i1\n"),
         "what it defines is no lambda"},
        {STATEMENTS("", EMPTY("%e") "\"gtir.temporary\"(%e) : (i1) -> ()\n"),
         "its temporaries must be its last arguments"},
        {DECLARING("3"), "a declaration is not a name and one of its types"},
        {DECLARING("[[\"a\", i32]]"), "a declaration is not"},
        {DECLARING("[[\"a\", !gtir.type<\"x y\">]]"), "a declaration is not"},
        {DECLARING("[[\"a\", !gtir.type<\"Field[[I]]\">]]"), "a declaration is not"},
        {DECLARING("[[\"a\", tuple<>], [\"a\", tuple<>]]"), "it declares a name twice"},
        {DECLARING("[[\"make_tuple\", tuple<>]]"), "a declaration hides the function"},
    };
    assert_all_fail(*state, examples, COUNT(examples), MLIR);
}

static void ops_that_a_dialect_file_has_reshaped_are_refused(void **state) {
    fixture *test = *state;
    pdlvm_input dialect = text_input(
        "my.dialect",
        "version 1; op lambda.call, tuple.if, tuple.get, lambda.func, gtir.program {\n"
        "  variadic operand operands; variadic result results; variadic region regions;\n"
        "}\n");
    assert_ok(test, pdlvm_dialect_load(test->context, &dialect));
    static const example examples[] = {
        {PROGRAM("%r = \"lambda.call\"() : () -> i1\n"),
         "'lambda.call' cannot be printed as GTIR: a dialect file"},
        {PROGRAM("%r = \"tuple.if\"() : () -> i1\n"),
         "'tuple.if' cannot be printed as GTIR: a dialect file"},
        {PROGRAM("%r = \"lambda.func\"() : () -> i1\n"),
         "'lambda.func' cannot be printed as GTIR: a dialect file"},
        {PROGRAM(EMPTY("%e") "%q, %r = \"tuple.get\"(%e) {index = 0} : (i1) -> (i1, i1)\n"),
         "'tuple.get' cannot be printed as GTIR: a dialect file"},
        {"\"gtir.program\"() : () -> ()",
         "'gtir.program' cannot be printed as GTIR: a dialect file"},
    };
    assert_all_fail(test, examples, COUNT(examples), MLIR);
}

static void the_flags_choose_the_notations(void **state) {
    shell_write("a.gtir", "plus(a, 1)");
    assert_prints(*state, "pdlvm apply a.gtir", "a + 1\n");
    assert_prints(*state, "pdlvm apply --from gtir <a.gtir", "a + 1\n");
    assert_contains(assert_runs(*state, "pdlvm apply --to mlir a.gtir | tee a.mlir"),
                    "\"gtir.program\"");
    assert_prints(*state, "pdlvm apply --to gtir a.mlir", "a + 1\n");
    assert_contains(assert_runs(*state, "cp a.mlir b.gtir; pdlvm apply --from mlir b.gtir"),
                    "\"gtir.program\"");
    assert_refused(*state, 2, "pdlvm apply --to c a.gtir", "--to takes mlir or gtir, not 'c'");
    assert_refused(*state, 1, "pdlvm apply --from gtir a.mlir", "a.mlir:1:8: error: expected");
}

static void write_nest(const char *head, const char *opener, const char *closer, int depth) {
    buffer nest = {0};
    buffer_add(&nest, "%s", head);
    for (int i = 0; i < depth; i++)
        buffer_add(&nest, "%s", opener);
    buffer_add(&nest, "x");
    for (int i = 0; i < depth; i++)
        buffer_add(&nest, "%s", closer);
    buffer_add(&nest, "%s\n", *head ? "\nx" : "");
    shell_write("deep.gtir", buffer_text(&nest));
    buffer_clear(&nest);
}

#define ON_A_SMALL_STACK "ulimit -s 1024; pdlvm apply deep.gtir | cmp - deep.gtir"

static void expressions_nest_without_limit(void **state) {
    static const example nests[] = {
        {"{", "}"}, {"·", ""}, {"", "[0]"}, {"(λ() → ", ")()"}, {"if a then b else ", ""}};
    for (size_t i = 0; i < COUNT(nests); i++) {
        write_nest("", nests[i].given, nests[i].expected, 20000);
        assert_runs(*state, ON_A_SMALL_STACK);
    }
}

static void statements_nest_without_limit(void **state) {
    assert_runs(*state, "{ echo 'p(c) {'; yes 'if (c) {} else {' | head -20000; "
                        "yes '}' | head -20001; } >deep.gtir; ulimit -s 1024; "
                        "pdlvm apply deep.gtir -o out.gtir");
    assert_prints(*state, "grep -c 'if (c)' out.gtir", "20000\n");
    assert_runs(*state, "test $(wc -c <out.gtir) -lt 5000000");
}

static void types_nest_up_to_a_limit(void **state) {
    write_nest("x : ", "tuple[", "]", 500);
    assert_runs(*state, ON_A_SMALL_STACK);
    write_nest("x : ", "tuple[", "]", 512);
    assert_refused(*state, 1, "pdlvm apply deep.gtir", "nests deeper than the limit of 512");
}

static void any_allocation_may_fail(void **state) {
    fixture *test = *state;
    SWEEP(test, convert(test, sample, GTIR, GTIR));
    SWEEP(test, convert(test, whole_sample, GTIR, GTIR));
    SWEEP(test, convert(test, shared_under_lambda, MLIR, GTIR));
}

static void flags_that_do_not_apply_are_refused(void **state) {
    fixture *test = *state;
    pdlvm_input input = text_input("in.gtir", "x");
    pdlvm_read_options reading = {sizeof reading, .flags = PDLVM_READ_UNVERIFIED << 1};
    pdlvm_ir *ir;
    assert_int_equal(pdlvm_gtir_read(test->context, &input, &reading, &ir), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "a flag is set");
    assert_null(ir);
    reading.flags = PDLVM_READ_UNVERIFIED;
    assert_ok(test, pdlvm_gtir_read(test->context, &input, &reading, &ir));

    buffer printed = {0};
    pdlvm_print_options printing = {sizeof printing, .flags = PDLVM_PRINT_GENERIC};
    assert_int_equal(pdlvm_gtir_print(ir, &printing, buffer_write, &printed), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "a flag is set");
    printing.flags = 0;
    assert_ok(test, pdlvm_gtir_print(ir, &printing, buffer_write, &printed));
    assert_string_equal(buffer_text(&printed), "x\n");
    buffer_clear(&printed);
    pdlvm_ir_destroy(ir);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(flags_that_do_not_apply_are_refused),
        FIXTURE_TEST(every_form_is_printed_as_it_was_read),
        FIXTURE_TEST(only_needed_parentheses_are_kept),
        FIXTURE_TEST(a_call_by_name_is_printed_as_its_operator),
        FIXTURE_TEST(other_spellings_are_read),
        FIXTURE_TEST(a_program_is_printed_as_it_was_read),
        FIXTURE_TEST(a_bound_name_hides_a_function_of_the_notation),
        FIXTURE_TEST(no_name_hides_another),
        FIXTURE_TEST(a_file_is_read_however_it_was_saved),
        FIXTURE_TEST(a_syntax_error_is_located),
        FIXTURE_TEST(every_truncation_is_read_or_reported),
        FIXTURE_TEST(a_shared_value_is_bound_by_a_let),
        FIXTURE_TEST(a_let_stays_in_its_branch_and_a_single_use_needs_none),
        FIXTURE_TEST(trivial_values_are_repeated_and_unused_ones_left_out),
        FIXTURE_TEST(what_the_notation_lacks_is_refused),
        FIXTURE_TEST(ops_that_a_dialect_file_has_reshaped_are_refused),
        SHELL_TEST(the_flags_choose_the_notations),
        SHELL_TEST(expressions_nest_without_limit),
        SHELL_TEST(statements_nest_without_limit),
        SHELL_TEST(types_nest_up_to_a_limit),
        FIXTURE_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
