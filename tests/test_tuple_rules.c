/* The tuple-map rules on GTIR. tables/tuple_maps.cases has them on MLIR text. Expected outputs are
 * model-labelled. */
#include "support/engine.h"
#include "support/shell.h"

#define DECLARATIONS                    \
    "a : f64\nc : bool\n"               \
    "e : tuple[]\n"                     \
    "t : tuple[f64, f64]\n"             \
    "r : tuple[i32, tuple[f64, f64]]\n" \
    "f : (f64) -> f64\n"                \
    "k : ((tuple[f64, f64]) -> tuple[f64, f64]) -> f64\n"
#define EXPRESSION_LINE "8"
#define APPLY(file) "pdlvm apply -p \"$SOURCE/patterns/" file ".pdll\" in.gtir"
#define UNROLL APPLY("unroll_tuple_maps")

typedef struct {
    const char *expression, *outcome;
} row;

static const row results[] = {
    {"map_tuple(f)(t)", "{f(t[0]), f(t[1])}"},
    {"map_tuple(f)(e)", "{}"},
    {"map_tuple(f)({a})", "{f(a)}"},
    {"map_tuple(λ(x) → g(x))(r)", "{g(r[0]), g(r[1])}"},
    {"map_tuple(map_tuple(f))({t, {a}})", "{{f(t[0]), f(t[1])}, {f(a)}}"},
    {"map_tuple(make_tuple)(t)", "{{t[0]}, {t[1]}}"},
    {"map_tuple(λ(x) → x)(t)", "t"},
    {"tree_map_tuple(λ(x) → x + a)(r)", "{r[0] + a, {r[1][0] + a, r[1][1] + a}}"},
    {"tree_map_tuple(plus)({a, e}, {1, {}})", "{a + 1, {}}"},
    {"{t[1], t[0]}", "{t[1], t[0]}"},
    {"{r[1][0], r[1][1]}", "r[1]"},
    {"(λ(p) → p[1])({f(a), a})", "a"},
    {"(if c then {a, 1} else t)[1]", "if c then 1 else t[1]"},
    {"concat_where(c, t, {a, 1})[0]", "concat_where(c, t[0], a)"},
    {"(λ(x) → x + x)(f(a))", "(λ(_1) → _1 + _1)(f(a))"},
    {"(λ(x) → λ(a) → x + a)(a)", "λ(a_1) → a + a_1"},
    {"(λ(h) → λ(x) → h(h(x)))(f)(a)", "f(f(a))"},
    {"(if c then f else (λ(x) → x))(a)", "if c then f(a) else a"},
    {"(if c then f else f)(a)", "f(a)"},
    {"k(λ(p) → map_tuple(f)(p))", "k(λ(p) → {f(p[0]), f(p[1])})"},
    {"k(map_tuple(f))", "k(λ(x_1) → {f(x_1[0]), f(x_1[1])})"},
    {"k(if c then g else map_tuple(f))", "k(if c then g else (λ(x_1) → {f(x_1[0]), f(x_1[1])}))"},
};

static const row errors[] = {
    {"map_tuple(f)(a)", "which is not a tuple"},
    {"map_tuple(f)(unknown)", "it maps over a value of unknown type"},
    {"map_tuple(f)(t, t)", "wrong arity"},
    {"tree_map_tuple(plus)(t, r)", "tuple structures differ"},
    {"(if c then t else {a})[0]", "tuple structures differ"},
    {"{a, a}[2]", "index 2 is out of range for a tuple of 2"},
    {"a[0]", "which is not a tuple"},
    {"(λ(x) → x)(a, a)", "wrong arity: the function takes 1 argument(s), but is given 2"},
    {"a(1)", "which is not a function"},
    {"g(if c then f else map_tuple(f))", "a map is passed on"},
};

static void write_program(const char *expression) {
    buffer program = {0};
    buffer_add(&program, DECLARATIONS "%s\n", expression);
    shell_write("in.gtir", program.data);
    buffer_clear(&program);
}

static void assert_gives(shell *sh, const char *command, row each) {
    buffer expected = {0};
    buffer_add(&expected, DECLARATIONS "%s\n", each.outcome);
    write_program(each.expression);
    assert_same_text(assert_runs(sh, command), expected.data);
    buffer_clear(&expected);
}

static void programs_unroll_and_then_stay(void **state) {
    for (size_t i = 0; i < LENGTH_OF(results); i++) {
        assert_gives(*state, UNROLL, results[i]);
        assert_gives(*state, UNROLL, (row){results[i].outcome, results[i].outcome});
    }
}

static void senseless_programs_are_located_errors(void **state) {
    shell *sh = *state;
    for (size_t i = 0; i < LENGTH_OF(errors); i++) {
        write_program(errors[i].expression);
        assert_refused(sh, 1, UNROLL, errors[i].outcome);
        assert_contains(buffer_text(&sh->err), "in.gtir:" EXPRESSION_LINE ":");
    }
}

static void each_part_works_alone(void **state) {
    const char *all = "{map_tuple(f)(t), {a, 1}[0], (λ(x) → x)(a)}";
    assert_gives(*state, APPLY("tuple/maps"),
                 (row){all, "{{f(t[0]), f(t[1])}, {a, 1}[0], (λ(x) → x)(a)}"});
    assert_gives(*state, APPLY("tuple/tuples"), (row){all, "{map_tuple(f)(t), a, (λ(x) → x)(a)}"});
    assert_gives(*state, APPLY("tuple/lambdas"), (row){all, "{map_tuple(f)(t), {a, 1}[0], a}"});
}

static void self_application_stops_at_the_budget(void **state) {
    write_program("(λ(x) → x(x))(λ(x) → x(x))");
    assert_refused(*state, 1, UNROLL " --max-edits 10000", "budget of edits");
    /* This one nests ever deeper, so each rewrite costs more than the last. */
    write_program("(λ(x) → g(λ(y) → x(x)))(λ(x) → g(λ(y) → x(x)))");
    assert_refused(*state, 1, UNROLL " --max-steps 1000000 --max-rewrites 5000", "budget of steps");
}

/* The budgets would not cover work that is quadratic in the length of the chain. */
static void a_chain_of_lets_takes_linear_work(void **state) {
    enum { LETS = 3000 };
    static const char *const steps[] = {"{t[0] + t[1], t[0]}", "if c then t else {t[1], t[0]}",
                                        "map_tuple(f)(t)"};
    for (size_t i = 0; i < LENGTH_OF(steps); i++) {
        buffer chain = {0};
        for (size_t let = 0; let < LETS; let++)
            buffer_add(&chain, "(λ(t) →\n");
        buffer_add(&chain, "t[0]");
        for (size_t let = 0; let < LETS; let++)
            buffer_add(&chain, ")(%s)\n", steps[i]);
        write_program(chain.data);
        buffer_clear(&chain);
        assert_runs(*state, UNROLL " --max-edits 600000 --max-steps 3000000 -o out.gtir");
        assert_runs(*state,
                    "test $(grep -c '[{}]' out.gtir) = 0; test $(wc -c <out.gtir) -lt 500000");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(programs_unroll_and_then_stay),
        SHELL_TEST(senseless_programs_are_located_errors),
        SHELL_TEST(each_part_works_alone),
        SHELL_TEST(self_application_stops_at_the_budget),
        SHELL_TEST(a_chain_of_lets_takes_linear_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
