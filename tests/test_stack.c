/* Limits nested within each other, at and past their values, against the stack that is promised. */
#include "engine.h"
#include "shell.h"

#include "base/compiler.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { RAISED = 4 }; /* times the default depths */
enum { PAINT = 0xA5, DEFAULT_DEPTH = 512, EXPRESSION_DEPTH = 128, INCLUDE_DEPTH = 64 };

/* A repetition takes `levels` of its limit. An `@` in the opener stands for its number. */
typedef struct {
    const char *prefix, *opener, *closer, *suffix;
    unsigned levels;
} shape;

typedef struct {
    shape outer;
    const char *core;
} term_shape;

static const term_shape terms[] = {
    {{"", "[", "]", "", 1}, "1"},
    {{"", "{a = ", "}", "", 1}, "1"},
    {{"", "tuple<", ">", "", 1}, "i8"},
    {{"", "() -> (", ")", "", 1}, "i8"},
    {{"", "memref<1x", ">", "", 1}, "i8"},
    {{"", "tensor<1xi8, ", ">", "", 2}, "1"},
    {{"", "memref<1xi8, {a = ", "}>", "", 3}, "1"},
    {{"", "loc(fused<", ">[unknown])", "", 2}, "1"},
    {{"loc(", "callsite(unknown at ", ")", ")", 1}, "unknown"},
    {{"affine_map<(i)[n] -> (", "(", ") mod n", ")>", 1}, "i"},
};

static const shape regions[] = {
    {"", "\"t.r\"() ({", "}) : () -> ()", "", 1},
    {"", "module {", "}", "", 1},
    {"%c = \"t.c\"() : () -> i1 ", "scf.if %c {", "}", "", 1},
    {"%i = \"t.c\"() : () -> index ", "scf.for %v@ = %i to %i step %i {", "}", "", 1},
};

#define MATCH "Pattern { let r = op<t.a> {k = k: Attr};\n"
#define REWRITE MATCH "rewrite r with { op<t.b> {k = k}; erase r;\n"

static const shape expressions[] = {
    {"Constraint Id(k: Attr) => k;\n" MATCH "k != ", "Id(", ")", "; erase r; }", 1},
    {MATCH, "not { not {", "; } }", "erase r; }", 2},
    {REWRITE, "if (k) {", "; }", "}; }", 1},
    {REWRITE, "op<t.b> regions(region() {", "; })", "; }; }", 3},
    {MATCH, "if (k) {", "; }", "erase r; }", 1},
    {MATCH, "(k == 2 or k == 1 and ", ")", "; erase r; }", 1},
    {MATCH, "k == 2 or {", "; }", "; erase r; }", 1},
};

static void add_nested(buffer *to, const shape *form, unsigned levels, const char *core) {
    buffer_add(to, "%s", form->prefix);
    for (unsigned i = 0; i < levels / form->levels; i++) {
        const char *blank = strchr(form->opener, '@');
        if (blank)
            buffer_add(to, "%.*s%u", (int)(blank - form->opener), form->opener, i);
        buffer_add(to, "%s", blank ? blank + 1 : form->opener);
    }
    buffer_add(to, "%s", core);
    for (unsigned i = 0; i < levels / form->levels; i++)
        buffer_add(to, "%s", form->closer);
    buffer_add(to, "%s", form->suffix);
}

typedef struct {
    pdlvm_context *context;
    const char *ir;
    pdlvm_status status;
    uint64_t rewrites;
    const char *top; /* of the stack */
} trial;

static pdlvm_status discard(const char *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    return PDLVM_OK;
}

static pdlvm_status hear(const pdlvm_explanation *explanation, void *user) {
    (void)explanation, (void)user;
    return PDLVM_OK;
}

static pdlvm_op innermost_op(const pdlvm_ir *ir) {
    return count_ops_named(ir, "t.a") ? op_named(ir, "t.a") : pdlvm_ir_root(ir);
}

/* Loads rules.pdll, and then reads, verifies, explains, rewrites with a trace, and prints. */
static void *do_everything(void *state) {
    trial *self = state;
    self->top = __builtin_frame_address(0);
    engine run = {0};
    pdlvm_input rules = {.name = "rules.pdll"}, input = text_input("in.mlir", self->ir);
    pdlvm_load_options load = {sizeof load, .flags = PDLVM_LOAD_EXPLAINABLE};
    pdlvm_run_options traced = {sizeof traced, .trace = discard};
    pdlvm_print_options print = {sizeof print, .flags = PDLVM_PRINT_LOCATIONS};
    pdlvm_status status = pdlvm_program_load(self->context, &rules, 1, &load, &run.program);
    status = status ? status : pdlvm_vm_create(run.program, &run.vm);
    status = status ? status : pdlvm_ir_read(self->context, &input, NULL, &run.ir);
    status =
        status ? status : pdlvm_explain(run.vm, run.ir, innermost_op(run.ir), NULL, hear, NULL);
    status = status ? status : pdlvm_apply(run.vm, run.ir, &traced);
    self->status = status ? status : pdlvm_ir_print(run.ir, &print, discard, NULL);
    self->rewrites = run.vm ? pdlvm_vm_report(run.vm)->rewrites : 0;
    engine_close(&run);
    return NULL;
}

/* The thread has twice the promised stack, painted, so that a broken promise is a failed test. */
static size_t stack_taken(trial *self) {
    size_t size = (2 * pdlvm_context_stack_size(self->context) + (2 << 20)) & ~(size_t)0xFFFF;
    unsigned char *stack = aligned_alloc(1 << 16, size);
    assert_non_null(stack);
    memset(stack, PAINT, size);
    pthread_attr_t options;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&options), 0);
    assert_int_equal(pthread_attr_setstack(&options, stack, size), 0);
    assert_int_equal(pthread_create(&thread, &options, do_everything, self), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&options);
    const unsigned char *deepest = stack;
    while (memcmp(deepest, stack + 64, 64) == 0 && *deepest == PAINT)
        deepest += 64;
    size_t taken = (size_t)((uintptr_t)self->top - (uintptr_t)deepest);
    free(stack);
    return taken;
}

/* With the depths at `scale` times their defaults, one op is rewritten or else `limit` refuses. */
static void check(const char *ir, uint64_t scale, const char *limit) {
    const pdlvm_limit limits[] = {{"region-depth", scale * DEFAULT_DEPTH},
                                  {"type-depth", scale * DEFAULT_DEPTH},
                                  {"expression-depth", scale * EXPRESSION_DEPTH},
                                  {"expansion-depth", scale * DEFAULT_DEPTH}};
    fixture test;
    assert_int_equal(fixture_open_with_limits(&test, limits, LENGTH_OF(limits)), PDLVM_OK);
    trial self = {test.context, .ir = ir};
    size_t taken = stack_taken(&self);
    assert_in_range(taken, 1, pdlvm_context_stack_size(test.context));
    if (limit) {
        assert_int_equal(self.status, PDLVM_ERR_LIMIT);
        assert_reported(&test, limit);
    } else {
        assert_ok(&test, self.status);
        assert_int_equal(self.rewrites, 1);
    }
    fixture_close(&test);
}

static void check_ir(const shape *region, unsigned region_levels, const term_shape *term,
                     unsigned term_levels, unsigned scale, const char *limit) {
    buffer op = {0}, ir = {0};
    buffer_add(&op, "\"t.a\"() {k = ");
    add_nested(&op, &term->outer, term_levels, term->core);
    buffer_add(&op, "} : () -> ()");
    add_nested(&ir, region, region_levels, op.data);
    check(ir.data, scale, limit);
    buffer_clear(&op);
    buffer_clear(&ir);
}

static void regions_hold_types_and_attributes(void **state) {
    (void)state;
    shell_write("rules.pdll", REWRITE "}; }");
    for (unsigned scale = 1; scale <= RAISED; scale += RAISED - 1) {
        unsigned most = scale * DEFAULT_DEPTH;
        for (size_t i = 0; i < LENGTH_OF(terms); i++) {
            check_ir(regions, most, &terms[i], most - 8, scale, NULL);
            check_ir(regions, most, &terms[i], 4 * most, scale, "--limit type-depth=N");
        }
        for (size_t i = 0; i < LENGTH_OF(regions); i++) {
            check_ir(&regions[i], most, terms, most - 8, scale, NULL);
            check_ir(&regions[i], most + 1, terms, 1, scale, "--limit region-depth=N");
        }
    }
}

/* Text that is written apart from its module follows aliases, each as deep as any attribute. */
static void aliases_hold_attributes(void **state) {
    (void)state;
    shell_write("rules.pdll", REWRITE "op<t.c> {k = text_of(k)}; }; }");
    for (unsigned scale = 1; scale <= RAISED; scale += RAISED - 1)
        for (size_t i = 0; i < 2; i++) {
            unsigned levels = scale * DEFAULT_DEPTH - 8;
            buffer ir = {0};
            buffer_add(&ir, "#a = ");
            add_nested(&ir, &terms[i].outer, levels, "1");
            buffer_add(&ir, "\n#b = ");
            add_nested(&ir, &terms[i].outer, levels, "#t.x<#a>");
            buffer_add(&ir, "\n\"t.a\"() {k = ");
            add_nested(&ir, &terms[i].outer, levels, "#t.x<#b>");
            buffer_add(&ir, "} : () -> ()");
            check(ir.data, scale, NULL);
            buffer_clear(&ir);
        }
}

/* No limit on nesting applies to a match that is written flat. */
static void a_long_chain_of_ops_takes_no_stack(void **state) {
    (void)state;
    buffer rules = {0};
    buffer_add(&rules, REWRITE "}; }\nPattern { let o0 = op<t.c>;\n");
    for (int i = 1; i <= 3000; i++)
        buffer_add(&rules, "let o%d = op<t.c>(o%d.0);\n", i, i - 1);
    buffer_add(&rules, "erase o3000; }");
    shell_write("rules.pdll", rules.data);
    check("\"t.a\"() {k = 1} : () -> ()", 1, NULL);
    buffer_clear(&rules);
}

/* An operator groups to the left, so a long sum nests as deep as it is long. */
static void a_long_sum_meets_a_limit(void **state) {
    (void)state;
    buffer rules = {0};
    buffer_add(&rules, MATCH "k");
    for (int i = 0; i < 100000; i++)
        buffer_add(&rules, " + 1");
    buffer_add(&rules, " > 0; erase r; }");
    shell_write("rules.pdll", rules.data);
    check("\"t.a\"() {k = 1} : () -> ()", 1, "--limit expansion-depth=N");
    buffer_clear(&rules);
}

/* The rules are put at the end of the longest chain of includes. */
static void check_rules(buffer *rules, unsigned scale, const char *limit) {
    for (int i = 0; i <= INCLUDE_DEPTH; i++) {
        char name[32], line[32];
        snprintf(name, sizeof name, "%d.pdll", i);
        snprintf(line, sizeof line, "#include \"%d.pdll\"\n", i + 1);
        shell_write(i ? name : "rules.pdll", i < INCLUDE_DEPTH ? line : rules->data);
    }
    check("\"t.a\"() {k = 1} : () -> ()", scale, limit);
    buffer_clear(rules);
}

static void includes_hold_expressions_and_literals(void **state) {
    (void)state;
    for (unsigned scale = 1; scale <= RAISED; scale += RAISED - 1)
        for (size_t i = 0; i < LENGTH_OF(expressions); i++) {
            buffer core = {0}, rules = {0};
            buffer_add(&core, "%sattr<\"", i ? "k != " : "");
            add_nested(&core, &terms[1].outer, scale * DEFAULT_DEPTH - 8, terms[1].core);
            buffer_add(&core, "\">");
            add_nested(&rules, &expressions[i], scale * EXPRESSION_DEPTH - 8, core.data);
            check_rules(&rules, scale, NULL);
            add_nested(&rules, &expressions[i], 4 * scale * EXPRESSION_DEPTH, core.data);
            check_rules(&rules, scale, "--limit expression-depth=N");
            buffer_clear(&core);
        }
}

/* Each of a chain of callables holds a call of the one before, between `opener` and `closer`. */
static void includes_hold_expansions(void **state) {
    static const shape chains[] = {
        {"Constraint", "", ";", MATCH "Last(k); erase r; }", 3},
        {"Constraint", "not { not {", "; } }", MATCH "Last(k); erase r; }", 9},
        {"Constraint", "k == 2 or ", ";", MATCH "Last(k); erase r; }", 5},
        {"Constraint", "if (k == 2) { return; }", ";", MATCH "Last(k); erase r; }", 4},
        {"Rewrite", "", ";", REWRITE "Last(k); }; }", 3},
        {"Rewrite", "if (k) {", "; }", REWRITE "Last(k); }; }", 6},
        {"Rewrite", "op<t.b> regions(region() {", "; });", REWRITE "Last(k); }; }", 7},
    };
    (void)state;
    for (unsigned scale = 1; scale <= RAISED; scale += RAISED - 1)
        for (const shape *chain = chains; chain < chains + LENGTH_OF(chains); chain++)
            for (unsigned excess = 1; excess <= 4; excess += 3) {
                unsigned length = excess * (scale * DEFAULT_DEPTH - 16) / chain->levels;
                buffer rules = {0};
                buffer_add(&rules, "%s C0(k: Attr) {}\n", chain->prefix);
                for (unsigned i = 1; i <= length; i++)
                    buffer_add(&rules, "%s C%u(k: Attr) { %s C%u(k)%s }\n", chain->prefix, i,
                               chain->opener, i - 1, chain->closer);
                buffer_add(&rules, "%s Last(k: Attr) { C%u(k); }\n%s", chain->prefix, length,
                           chain->suffix);
                check_rules(&rules, scale, excess > 1 ? "--limit expansion-depth=N" : NULL);
            }
}

/* Each of a chain of callables gives the result of the one before, wrapped many times over. */
static void expansions_hold_expressions(void **state) {
    static const shape wrappers[] = {
        {"Rewrite", "op<t.b>(", ") -> (type<\"i1\">)", "Value", 1},
        {"Rewrite", "neg(", ")", "Attr", 1},
        {"Rewrite", "[1, ", "]", "Attr", 1},
        {"Rewrite", "{a = -", "}", "Attr", 1},
        {"Rewrite", "if (k) { yield ", "; } else { yield k; }", "Attr", 1},
        {"Rewrite", "foreach (_ in k) with init(c@ = k) { yield ", "; }", "Attr", 1},
    };
    (void)state;
    for (unsigned scale = 1; scale <= RAISED; scale += RAISED - 1)
        for (const shape *each = wrappers; each < wrappers + LENGTH_OF(wrappers); each++) {
            buffer rules = {0};
            buffer_add(&rules, "Rewrite C0(k: Attr, v: %s) => v;\n", each->suffix);
            for (unsigned i = 1; i <= 20 * scale; i++) {
                char call[32];
                snprintf(call, sizeof call, "C%u(k, v)", i - 1);
                buffer_add(&rules, "Rewrite C%u(k: Attr, v: %s) -> %s { return ", i, each->suffix,
                           each->suffix);
                add_nested(&rules, &(shape){"", each->opener, each->closer, "; }\n", 1}, 30, call);
            }
            buffer_add(&rules, REWRITE "C%u(k, %s); }; }", 20 * scale,
                       *each->suffix == 'A' ? "k" : "r");
            check_rules(&rules, scale, "--limit expansion-depth=N");
        }
}

static void the_defaults_fit_in_a_megabyte(void **state) {
    const fixture *test = *state;
#if defined(__OPTIMIZE__) && !HAS_SANITIZER
    assert_in_range(pdlvm_context_stack_size(test->context), 1, 960 << 10);
#else
    assert_in_range(pdlvm_context_stack_size(test->context), 1, 4 << 20);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(regions_hold_types_and_attributes),
        SHELL_TEST(aliases_hold_attributes),
        SHELL_TEST(a_long_chain_of_ops_takes_no_stack),
        SHELL_TEST(a_long_sum_meets_a_limit),
        SHELL_TEST(includes_hold_expressions_and_literals),
        SHELL_TEST(includes_hold_expansions),
        SHELL_TEST(expansions_hold_expressions),
        FIXTURE_TEST(the_defaults_fit_in_a_megabyte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
