/* Long terms that a module repeats are printed once, under an alias. */
#include "engine.h"
#include "sweep.h"

#include <string.h>

#define MAP "affine_map<(d0, d1, d2, d3) -> (d0 floordiv 2, d1 floordiv 3, d2 mod 5, d3)>"
#define WORDS "0123456789012345678901234567890123456789012345678901234567890123456789"
#define LONG_STRING "\"" WORDS WORDS "\""
#define LONG_TYPE "!t.long<" WORDS ", " WORDS ">"

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Prints the head and then copies of the line, in which `%1$d` is the copy's number. */
static const char *repeated(fixture *test, const char *head, const char *line, int count,
                            uint64_t flags) {
    buffer text = {0};
    buffer_add(&text, "%s\n", head);
    for (int i = 0; i < count; i++) {
        buffer_add(&text, line, i);
        buffer_add(&text, "\n");
    }
    pdlvm_ir *ir = module_from_text(test, text.data, 0);
    pdlvm_print_options options = {sizeof options, .flags = flags};
    SWEEP(test, pdlvm_ir_print(ir, &options, buffer_write, &test->output));
    buffer_clear(&text);
    buffer_add(&text, "%s", module_text(test, ir, flags));

    /* Terms are interned, so the same handles mean the same terms. */
    pdlvm_ir *again = module_from_text(test, text.data, 0);
    pdlvm_op ours = pdlvm_ir_root(ir), theirs = pdlvm_ir_root(again);
    for (; ours.id; ours = pdlvm_walk_preorder(ir, pdlvm_ir_root(ir), ours),
                    theirs = pdlvm_walk_preorder(again, pdlvm_ir_root(again), theirs)) {
        pdlvm_attr locations[2];
        assert_int_equal(pdlvm_op_attributes(ir, ours).id, pdlvm_op_attributes(again, theirs).id);
        assert_int_equal(pdlvm_op_properties(ir, ours).id, pdlvm_op_properties(again, theirs).id);
        assert_ok(test, pdlvm_op_location(ir, ours, &locations[0]));
        assert_ok(test, pdlvm_op_location(again, theirs, &locations[1]));
        assert_true(locations[0].id == locations[1].id || !(flags & PDLVM_PRINT_LOCATIONS));
    }
    assert_string_equal(module_text(test, again, flags), text.data);
    pdlvm_ir_destroy(again);
    pdlvm_ir_destroy(ir);
    buffer_clear(&text);
    return buffer_text(&test->output);
}

static void each_kind_is_said_once(void **state) {
    static const char *const cases[][3] = {
        {"\"t.a\"() {m = " MAP "} : () -> ()", "#map = " MAP "\n", "{m = #map}"},
        {"\"t.a\"() <{s = " LONG_STRING "}> : () -> ()", "#attr = " LONG_STRING, "<{s = #attr}>"},
        {"%%v%d = \"t.a\"() : () -> " LONG_TYPE, "!type = " LONG_TYPE, "() -> !type\n"},
        {"\"t.a\"() {t = " LONG_TYPE "} : () -> ()", "!type = " LONG_TYPE, "{t = !type}"},
        {"%%v%1$d = \"t.a\"() : () -> tensor<%1$dxf32, #t.e<" WORDS ">>", "#attr = #t.e<" WORDS ">",
         "tensor<7xf32, #attr>"},
        {"\"t.a\"() : () -> () loc(callsite(\"f\":%d:1 at \"" WORDS "\":1:2))",
         "#loc = loc(\"" WORDS "\":1:2)", "loc(callsite(\"f\":7:1 at #loc))"},
        {"\"t.a\"() {d = {" LONG_STRING " = 1}} : () -> ()", "#attr = {", "{d = #attr}"},
        {"func.func private @f%d(i8 {t.s = " LONG_STRING "}) -> " LONG_TYPE, "!type = " LONG_TYPE,
         "(i8 {t.s = #attr}) -> !type\n"},
        {"\"t.a\"() ({ ^b(%%x: " LONG_TYPE "): }) : () -> ()", "!type = " LONG_TYPE,
         ": !type loc("},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        bool has_locations = strstr(cases[i][0], "^b") || strstr(cases[i][0], "loc(");
        const char *printed =
            repeated(*state, "", cases[i][0], 20, has_locations ? PDLVM_PRINT_LOCATIONS : 0);
        assert_int_equal(count_of(printed, cases[i][1]), 1);
        assert_contains(printed, cases[i][2]);
    }
}

static void uses_count_where_they_are_printed(void **state) {
    const char *head = "%v = \"t.a\"() : () -> " LONG_TYPE;
    assert_contains(repeated(*state, head, "\"t.b\"(%%v) : (" LONG_TYPE ") -> ()", 9, 0),
                    "(%0) : (!type) -> ()");
    const char *located = "\"t.a\"() : () -> () loc(" LONG_STRING ")";
    assert_null(strchr(repeated(*state, "", located, 9, 0), '#'));
}

static void short_or_rare_terms_stay_in_place(void **state) {
    const char *line = "\"t.a\"() {t = memref<?x?xf32, strided<[?, ?], offset: ?>>} : () -> ()";
    assert_null(strpbrk(repeated(*state, "", line, 100, 0), "#!"));
    assert_null(
        strchr(repeated(*state, "", "\"t.a\"() {s = " LONG_STRING "} : () -> ()", 2, 0), '#'));
}

static void maps_and_sets_always_get_one(void **state) {
    const char *line = "\"t.a\"() {a = affine_set<(i) : (i >= 0)>, b = affine_map<(i) -> (i)>, "
                       "c = memref<2xi8, affine_map<(i) -> (i + 1)>>} : () -> ()";
    assert_string_equal(repeated(*state, "", line, 1, 0),
                        "#map = affine_map<(d0) -> (d0)>\n"
                        "#map1 = affine_map<(d0) -> (d0 + 1)>\n"
                        "#set = affine_set<(d0) : (d0 >= 0)>\n"
                        "module {\n"
                        "  \"t.a\"() {a = #set, b = #map, c = memref<2xi8, #map1>} : () -> ()\n"
                        "}\n");
}

static void syntax_that_takes_no_alias_gets_none(void **state) {
    const char *printed = repeated(*state, "#d = {k = " LONG_STRING ", " LONG_STRING "}",
                                   "\"t.a\"() {d = #d} : () -> ()\n"
                                   "\"t.b\"() {k = " LONG_STRING ", " LONG_STRING "} : () -> ()\n"
                                   "func.func @f%d(%%c: i1) { cf.assert %%c, " LONG_STRING "\n"
                                   "return }",
                                   9, 0);
    assert_contains(printed, "\"t.a\"() {d = #attr1}");
    assert_contains(printed, "\"t.b\"() {" LONG_STRING ", k = #attr}");
    assert_contains(printed, "cf.assert %arg0, " LONG_STRING);
}

static void names_in_dialect_bodies_are_left_alone(void **state) {
    const char *printed = repeated(*state, "#map = 5\n#own = " LONG_STRING,
                                   "\"t.a\"() {a = #t.x<#map, #map1, #own>, m = " MAP
                                   ", s = " LONG_STRING "} : () -> ()",
                                   9, 0);
    assert_contains(printed, "#map2 = " MAP "\n#map = 5 : i64\n#own = " LONG_STRING "\nmodule");
    assert_contains(printed, "{a = #t.x<#map, #map1, #own>, m = #map2, s = #own}");
}

static void the_output_follows_the_shared_graph(void **state) {
    static const char *const steps[][3] = {
        {"#a0 = 1", "#a%1$d = [#a%2$d, #a%2$d]", "\"t.a\"() {a = #a22} : () -> ()"},
        {"#a0 = 1", "#a%1$d = {x = #a%2$d, y = #a%2$d}", "\"t.a\"() {a = #t.x<#a22>} : () -> ()"},
        {"!a0 = i8", "!a%1$d = (!a%2$d) -> !a%2$d", "func.func private @f(!a22)"},
        {"#a0 = loc(\"f\":1:1)", "#a%1$d = loc(callsite(#a%2$d at #a%2$d))",
         "\"t.a\"() : () -> () loc(#a22)"},
    };
    for (size_t i = 0; i < LENGTH_OF(steps); i++) {
        buffer head = {0};
        buffer_add(&head, "%s", steps[i][0]);
        for (int level = 1; level <= 22; level++) {
            buffer_add(&head, "\n");
            buffer_add(&head, steps[i][1], level, level - 1);
        }
        assert_in_range(strlen(repeated(*state, head.data, steps[i][2], 1, PDLVM_PRINT_LOCATIONS)),
                        1, 4000);
        buffer_clear(&head);
    }
}

static void a_rules_constant_is_saved_as_its_graph(void **state) {
    fixture *test = *state;
    buffer rules = {0};
    buffer_add(&rules, "#a0 = 1\n");
    for (int level = 1; level <= 22; level++)
        buffer_add(&rules, "#a%d = [#a%d, #a%d]\n", level, level - 1, level - 1);
    buffer_add(&rules,
               "pdl.pattern : benefit(1) { %%r = operation \"t.a\" rewrite %%r {\n"
               "%%a = attribute = #a22 %%n = operation \"t.b\" {\"a\" = %%a} erase %%r } }");
    engine run = engine_open(test, rules.data, "\"t.a\"() : () -> ()");
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    assert_in_range(strlen(module_text(test, run.ir, 0)), 500, 4000);
    buffer_clear(&test->output);
    assert_ok(test, pdlvm_program_save(run.program, buffer_write, &test->output));
    assert_in_range(test->output.size, 500, 4000);
    engine_close(&run);
    buffer_clear(&rules);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_kind_is_said_once),
        FIXTURE_TEST(uses_count_where_they_are_printed),
        FIXTURE_TEST(short_or_rare_terms_stay_in_place),
        FIXTURE_TEST(maps_and_sets_always_get_one),
        FIXTURE_TEST(syntax_that_takes_no_alias_gets_none),
        FIXTURE_TEST(names_in_dialect_bodies_are_left_alone),
        FIXTURE_TEST(the_output_follows_the_shared_graph),
        FIXTURE_TEST(a_rules_constant_is_saved_as_its_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
