/* The short cut for `pdl` text gives what the general reader gives: the same image or error. */
#include "support/engine.h"

#include "mlir/module.h"
#include "rules/pdl_text.h"

#include <string.h>

enum { MUTATIONS = 3000 };

static const char sample[] =
    "module @m { module {\n"
    "pdl.pattern @first : benefit(3) {\n"
    "  %t = pdl.type : i32 // a comment\n"
    "  %0 = attribute = 3 : i64\n"
    "  %c = pdl.operation \"t.c\" {\"value\" = %0} -> (%t : !pdl.type)\n"
    "  %1 = pdl.result 0 of %c\n"
    "  %x = operand : %t\n"
    "  %u = type\n"
    "  %a = attribute : %u\n"
    "  %r = operation \"t.\\41\"(%x, %1 : !pdl.value, !pdl.value) {\"a\" = %a, \"b\" = %0}\n"
    "    -> (%t : !pdl.type)\n"
    "  apply_native_constraint \"has_one_use\"(%x : !pdl.value)\n"
    "  rewrite %r {\n"
    "    %n = operation \"t.n\"(%x : !pdl.value) -> (%u : !pdl.type)\n"
    "    %all = results of %n\n"
    "    apply_native_rewrite \"note\"(%a : !pdl.attribute)\n"
    "    replace %r with (%all : !pdl.range<value>)\n"
    "    erase %c\n"
    "  }\n"
    "} }\n"
    "pdl.pattern : benefit(0) { %ts = types %vs = operands : %ts\n"
    "  %r = operation(%vs : !pdl.range<value>) rewrite { %n = operation \"t.n\" replace %r with %n "
    "} }\n"
    "pdl.pattern : benefit(1) { %t = type %r = operation -> (%t : !pdl.type)\n"
    "  rewrite %r with \"outside\"(%t : !pdl.type) }\n"
    "}\n";

/* An alias at the start makes the short cut give up at once. */
static void describe_load(fixture *test, const char *first_line, const char *rules, buffer *seen) {
    buffer text = {0};
    buffer_add(&text, "\n%s\n%s", first_line, rules);
    pdlvm_input input = text_input("rules", text.data);
    pdlvm_load_options options = {.struct_size = sizeof options, .flags = PDLVM_LOAD_ALLOW_UNBOUND};
    pdlvm_program *program;
    if (pdlvm_program_load(test->context, &input, 1, &options, &program) == PDLVM_OK) {
        buffer_add(seen, "%s", buffer_text(&test->diagnostics));
        assert_ok(test, pdlvm_program_save(program, buffer_write, seen));
    } else {
        assert_contains(buffer_text(&test->diagnostics), "error: ");
        buffer_add(seen, "refused");
    }
    pdlvm_program_destroy(program);
    buffer_clear(&test->diagnostics);
    buffer_clear(&text);
}

static bool loads_alike(fixture *test, const char *rules) {
    buffer quickly = {0}, generally = {0};
    describe_load(test, "// 123", rules, &quickly);
    describe_load(test, "#a = 1", rules, &generally);
    if (quickly.size != generally.size || memcmp(quickly.data, generally.data, quickly.size) != 0)
        fail_msg("the readers differ on:\n%s", rules);
    bool is_loaded = strcmp(quickly.data, "refused") != 0;
    buffer_clear(&quickly);
    buffer_clear(&generally);
    return is_loaded;
}

static bool accept(void *state, const rule *pattern) {
    (void)state, (void)pattern;
    return true;
}

static void the_short_cut_takes_the_usual_syntax(void **state) {
    fixture *test = *state;
    job job = context_job(test->context);
    pdlvm_input input = text_input("rules", sample);
    pdlvm_ir *ir = mlir_load_text(&job, &input);
    rule_file file;
    uint32_t taken = 0;
    assert_true(ir && rule_file_open(&file, &job, ir, 0));
    assert_true(pdl_take_plain_text(&file, accept, NULL, &taken));
    assert_int_equal(taken, 3);
    pdlvm_ir_destroy(ir);
    assert_true(loads_alike(test, sample));
}

/* Each round puts a piece of the sample, which may be empty, in the place of another. */
static void the_readers_agree_on_damaged_text(void **state) {
    uint64_t seed = 1;
    uint32_t loaded = 0;
    for (uint32_t round = 0; round < MUTATIONS; round++) {
        int cut = (int)random_below(&seed, sizeof sample - 13),
            cut_size = (int)random_below(&seed, 6);
        int from = (int)random_below(&seed, sizeof sample - 13);
        int size = (int)random_below(&seed, round % 2 ? 3 : 12);
        buffer damaged = {0};
        buffer_add(&damaged, "%.*s%.*s%s", cut, sample, size, sample + from,
                   sample + cut + cut_size);
        loaded += loads_alike(*state, damaged.data);
        buffer_clear(&damaged);
    }
    assert_in_range(loaded, MUTATIONS / 20, MUTATIONS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_short_cut_takes_the_usual_syntax),
        FIXTURE_TEST(the_readers_agree_on_damaged_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
