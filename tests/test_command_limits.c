/* Each limit refuses by name, and gives way when it is raised, on a stack of 1 MB. */
#include "engine.h"
#include "shell.h"

#include "base/compiler.h"

#define SMALL_STACK "ulimit -s 1024; "
#define TIMES "times_() { yes \"$2\" | head -n $1 | tr -d '\\n'; }; "
#define ONE_OP "echo '\"t.a\"() {k = 1} : () -> ()' >in.mlir; "
#define REWRITE "Pattern { let r = op<t.a> {k = k: Attr}; rewrite r with { erase r; "
#define APPLY "pdlvm apply -p rules.pdll in.mlir -o out"

static void a_limit_gives_way_when_it_is_raised(void **state) {
    static const struct {
        const char *name, *usual, *enough, *prepare, *command;
    } rows[] = {
        {"region-depth", "512", "3000", "{ times_ 3000 'module {'; times_ 3000 '}'; } >in.mlir",
         "pdlvm apply in.mlir -o out"},
        {"type-depth", "512", "50000",
         "{ printf '\"t.a\"() {k = '; times_ 49990 [; times_ 49990 ]; echo '} : () -> ()'; } "
         ">in.mlir",
         "pdlvm apply in.mlir -o out"},
        {"type-depth", "512", "50000",
         "{ printf 'x : '; times_ 49990 'tuple['; times_ 49990 ]; printf '\\nx'; } >in.gtir",
         "pdlvm apply in.gtir -o out"},
        {"type-size", "67108864", "1G",
         "{ echo '#a0 = 1'; for i in $(seq 26); do echo \"#a$i = [#a$((i-1)), #a$((i-1))]\"; done; "
         "} "
         ">in.mlir",
         "pdlvm apply in.mlir -o out"},
        {"expression-depth", "128", "10000",
         ONE_OP "{ echo '" REWRITE "'; times_ 9990 'neg('; echo k; times_ 9990 ')'; echo ';};}'; } "
                ">rules.pdll",
         APPLY " --limit expansion-depth=50000"},
        {"expansion-depth", "512", "50000",
         ONE_OP
         "{ echo 'Rewrite R0() {}'; seq 10000 | awk '{ print \"Rewrite R\" $1 \"() { R\" $1 - 1 "
         "\"(); }\" }'; echo '" REWRITE "R10000(); }; }'; } >rules.pdll",
         APPLY},
        {"expansion-size", "1000000", "8M",
         ONE_OP
         "{ echo 'Rewrite R0() {}'; for i in $(seq 18); do echo \"Rewrite R$i() { R$((i-1))(); "
         "R$((i-1))(); }\"; done; echo '" REWRITE "R18(); }; }'; } >rules.pdll",
         APPLY},
        {"include-depth", "64", "1000",
         ONE_OP "for i in $(seq 1000); do echo \"#include \\\"$((i+1)).pdll\\\"\" >$i.pdll; done\n"
                "echo '" REWRITE "}; }' >1001.pdll",
         "pdlvm compile 1.pdll -o out"},
        {"call-depth", "10000", "100000",
         ONE_OP "echo 'Rewrite Down(n: Attr) { if (n != 1) { Down(sub(n, 1)); } }" REWRITE
                "Down(100000); }; }' >rules.pdll",
         APPLY},
    };
    for (size_t i = 0; i < LENGTH_OF(rows); i++) {
        buffer line = {0}, refusal = {0};
        buffer_add(&line, TIMES "rm -f out; %s", rows[i].prepare);
        assert_runs(*state, line.data);
        buffer_clear(&line);
        buffer_add(&line, SMALL_STACK "%s", rows[i].command);
        buffer_add(&refusal, "the limit of %s; raise it with --limit %s=N", rows[i].usual,
                   rows[i].name);
        assert_refused(*state, 1, line.data, refusal.data);
        buffer_add(&line, " --limit %s=%s; test -s out", rows[i].name, rows[i].enough);
        assert_runs(*state, line.data);
        buffer_clear(&line);
        buffer_clear(&refusal);
    }
}

static void a_limit_may_be_lowered_and_the_last_setting_counts(void **state) {
    assert_runs(*state, "echo '#include \"b.pdll\"' >a.pdll; echo '#include \"c.pdll\"' >b.pdll\n"
                        "echo 'Pattern => erase op<t.a>;' >c.pdll");
    assert_refused(*state, 1, "pdlvm check a.pdll --limit include-depth=1",
                   "b.pdll:1:10: error: includes nest deeper than the limit of 1; raise it with");
    assert_runs(*state, "pdlvm check a.pdll --limit include-depth=1 --limit include-depth=2");
}

static void deep_lambdas_are_read_back_with_a_raised_limit(void **state) {
    assert_runs(*state,
                TIMES "{ echo 'a : f64'; times_ 1000 '(λ() → '; printf a; times_ 1000 ')()'; }"
                      " >in.gtir; pdlvm apply in.gtir --to mlir -o in.mlir");
    assert_refused(*state, 1, "pdlvm apply in.mlir", "--limit region-depth=N");
    assert_runs(*state,
                SMALL_STACK "pdlvm apply in.mlir --limit region-depth=2000 | cmp - in.mlir");
}

static void a_bad_setting_is_bad_usage(void **state) {
    static const char *const rows[][2] = {
        {"memory", "takes a name and a positive number"},
        {"memory=", "takes a name"},
        {"memory=0", "takes a name"},
        {"memory=-1", "takes a name"},
        {"memory=1GB", "takes a name"},
        {"memory=1.5G", "takes a name"},
        {"=1", "no limit is called ''"},
        {"region_depth=1", "no limit is called 'region_depth'; did you mean 'region-depth'?"},
        {"type-depth=50001", "the limit 'type-depth' may be at most 50000"},
        {"memory=99999999999999G", "may be at most"},
    };
    for (size_t i = 0; i < LENGTH_OF(rows); i++) {
        buffer line = {0};
        buffer_add(&line, "pdlvm apply --limit %s", rows[i][0]);
        assert_refused(*state, 2, line.data, rows[i][1]);
        buffer_clear(&line);
    }
}

#define OPS "yes '\"t.a\"() : () -> ()' "
#define GROWTH                                                                                \
    ONE_OP "echo 'Pattern with recursion { let r = op<t.a>; rewrite r with { op<t.a>; }; }' " \
           ">rules.pdll; "

static void memory_is_capped_whatever_takes_it(void **state) {
    static const char refusal[] = "the limit of 4194304; raise it with --limit memory=N";
    assert_runs(*state, OPS "| head -n 1000 | pdlvm apply --limit memory=4M");
    assert_refused(*state, 1, OPS "| pdlvm apply --limit memory=4M", refusal);
    assert_refused(*state, 1, OPS "| pdlvm apply --split-input-file --limit memory=4M", refusal);
    assert_refused(*state, 1, GROWTH APPLY " --limit memory=4M", refusal);
    assert_refused(*state, 1,
                   "printf 'pdl.pattern : benefit(1) { %%a = attribute = \"%02000000d\"' 0 >long; "
                   "pdlvm check --limit memory=4M long",
                   refusal);
    assert_refused(*state, 1, "pdlvm apply --limit memory=1", "--limit memory=N");
}

/* With frames as large as the largest rewriter's, this would take over 300 MB. */
static void a_call_takes_only_its_own_frame(void **state) {
    assert_runs(*state, ONE_OP
                "{ echo 'Rewrite Down(n: Attr) { if (n != 1) { Down(sub(n, 1)); } }" REWRITE
                "'; seq -f 'let o%g = op<t.b> -> (type<\"i1\">);' 2000; echo 'Down(10000);'\n"
                "seq -f 'op<t.c>(o%g.0);' 2000; echo '}; }'; } >rules.pdll\n" APPLY
                " --limit memory=32M");
}

static void a_budget_names_its_value_and_its_option(void **state) {
    assert_runs(*state, GROWTH);
    assert_refused(*state, 1, APPLY " --max-rewrites 77", "raise the limit with --max-rewrites");
    assert_refused(*state, 1, APPLY " --max-edits 77",
                   "edits, 77; either the rules never settle, or they need a higher --max-edits");
    assert_refused(*state, 1, APPLY " --max-steps 77",
                   "steps, 77; either the rules never settle, or they need a higher --max-steps");
}

/* A thread's usual stack is what `ulimit -s` says. The built-in reads the string as an attribute.
 */
static void threads_get_the_stack_that_the_limits_call_for(void **state) {
    assert_runs(*state, TIMES "k=$(times_ 20000 [; times_ 20000 ]); for i in $(seq 64); do\n"
                              "echo \"func.func @f$i() { \\\"t.a\\\"() {k = \\\"$k\\\"} : () -> () "
                              "return }\"; done >in.mlir\n"
                              "echo '" REWRITE
                              "op<t.b> {k = fill_attr(k)}; }; }' >rules.pdll\n" SMALL_STACK APPLY
                              " --jobs 4 --limit type-depth=30000; ! grep -q t.a out");
}

static void a_listing_cuts_a_long_constant(void **state) {
    assert_prints(*state,
                  TIMES "{ printf '" REWRITE
                        "let c = attr<\"['; times_ 20000 '1, '; echo '1]\">;'\n"
                        "yes 'op<t.b> {k = c};' | head -n 100; echo '}; }'; } >rules.pdll\n"
                        "pdlvm disasm rules.pdll -o out; test $(wc -c <out) -lt 60000\n"
                        "grep -m 1 -c '[.][.][.](constant' out",
                  "1\n");
}

/* A sanitizer needs terabytes of addresses. */
static void a_small_address_space_is_an_error(void **state) {
    if (HAS_SANITIZER)
        skip();
    assert_refused(*state, 1, "ulimit -v 50000; " OPS "| pdlvm apply", "out of memory");
    assert_refused(*state, 1, GROWTH "ulimit -v 50000; " SMALL_STACK APPLY, "out of memory");
    assert_refused(*state, 1, "ulimit -v 50000; pdlvm apply --limit region-depth=100000",
                   "of stack that the limits call for");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_limit_gives_way_when_it_is_raised),
        SHELL_TEST(a_limit_may_be_lowered_and_the_last_setting_counts),
        SHELL_TEST(deep_lambdas_are_read_back_with_a_raised_limit),
        SHELL_TEST(a_bad_setting_is_bad_usage),
        SHELL_TEST(memory_is_capped_whatever_takes_it),
        SHELL_TEST(a_call_takes_only_its_own_frame),
        SHELL_TEST(a_budget_names_its_value_and_its_option),
        SHELL_TEST(threads_get_the_stack_that_the_limits_call_for),
        SHELL_TEST(a_listing_cuts_a_long_constant),
        SHELL_TEST(a_small_address_space_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
