/* Every rule of a huge set, and every use of a much-used value, is rewritten rightly. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

enum { COPIES = 40000 };

static pdlvm_status save_to_stream(const char *data, size_t size, void *user) {
    return fwrite(data, 1, size, user) == size ? PDLVM_OK : PDLVM_ERR_IO;
}

static engine reopen_from_image(fixture *test, const pdlvm_program *program, const char *input) {
    char *image = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&image, &size);
    assert_non_null(stream);
    assert_ok(test, pdlvm_program_save(program, save_to_stream, stream));
    assert_int_equal(fclose(stream), 0);
    engine run = engine_open_file(
        test, (pdlvm_input){.name = "a.pdlbc", .text = image, .size = size}, input);
    free(image);
    return run;
}

static engine open_pdll(fixture *test, const char *rules, const char *input) {
    pdlvm_input file = {.name = "rules.pdll", .text = rules, .size = strlen(rules)};
    return engine_open_file(test, file, input);
}

/* Each rule has a name, a constant and a replacement of its own, and one op that it matches. */
static void every_rule_past_sixteen_bits_rewrites_from_text_and_from_an_image(void **state) {
    enum { RULES = 66000, RULES_A_ROOT = 4 };
    fixture *test = *state;
    buffer rules = {0};
    buffer input = {0};
    buffer expected = {0};
    for (uint32_t i = 0; i < RULES; i++) {
        buffer_add(&rules, "Pattern => replace op<t.a%u> {key = attr<\"%u\">} with op<t.b%u>;\n",
                   i / RULES_A_ROOT, i, i);
        buffer_add(&input, "\"t.a%u\"() {key = %u} : () -> ()\n", i / RULES_A_ROOT, i);
        buffer_add(&expected, "\"t.b%u\"() : () -> ()\n", i);
    }
    engine compiled = open_pdll(test, rules.data, input.data);
    engine runs[] = {compiled, reopen_from_image(test, compiled.program, input.data)};
    for (engine *run = runs; run < runs + LENGTH_OF(runs); run++) {
        assert_ok(test, pdlvm_apply(run->vm, run->ir, NULL));
        assert_module_is(test, run->ir, expected.data);
        for (uint32_t i = 0; i < RULES; i++)
            assert_int_equal(pdlvm_vm_report(run->vm)->rule_counts[i], 1);
        engine_close(run);
    }
    buffer_clear(&rules);
    buffer_clear(&input);
    buffer_clear(&expected);
}

static void add_source_and_user(buffer *to, const char *source, const char *user) {
    buffer_add(to, "%%x = \"%s\"() : () -> i8\n", source);
    if (!user)
        return;
    buffer_add(to, "\"%s\"(%%x", user);
    for (uint32_t i = 1; i < COPIES; i++)
        buffer_add(to, ", %%x");
    buffer_add(to, ") : (i8");
    for (uint32_t i = 1; i < COPIES; i++)
        buffer_add(to, ", i8");
    buffer_add(to, ") -> ()\n");
}

/* The budgets are in proportion to the copies, so that quadratic work would fail. */
static void assert_copies_become(fixture *test, const char *rule, const char *source,
                                 const char *user) {
    buffer input = {0};
    buffer expected = {0};
    add_source_and_user(&input, "t.source", "t.user");
    add_source_and_user(&expected, source, user);
    engine run = open_pdll(test, rule, input.data);
    pdlvm_run_options options = {sizeof options, .max_edits = 10 * (uint64_t)COPIES,
                                 .max_steps = 50 * (uint64_t)COPIES};
    assert_ok(test, pdlvm_apply(run.vm, run.ir, &options));
    assert_int_equal(pdlvm_vm_report(run.vm)->rewrites, 1);
    assert_ok(test, pdlvm_ir_verify(run.ir));
    assert_module_is(test, run.ir, expected.data);
    engine_close(&run);
    buffer_clear(&input);
    buffer_clear(&expected);
}

static void an_op_with_many_copies_of_an_operand_is_replaced(void **state) {
    assert_copies_become(*state,
                         "Pattern => replace op<t.user>(all: ValueRange) with op<t.new>(all);",
                         "t.source", "t.new");
}

static void an_op_with_many_copies_of_an_operand_is_erased(void **state) {
    assert_copies_become(*state, "Pattern => erase op<t.user>;", "t.source", NULL);
}

static void a_value_with_many_uses_in_one_op_is_searched_and_replaced(void **state) {
    assert_copies_become(*state,
                         "Pattern { let root = op<t.source>;\n"
                         "  not some (user in users(root)) { user == op<t.absent>; }\n"
                         "  some (user in users(root)) { user == op<t.user>; }\n"
                         "  replace root with op<t.new>; }",
                         "t.new", "t.user");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_rule_past_sixteen_bits_rewrites_from_text_and_from_an_image),
        FIXTURE_TEST(an_op_with_many_copies_of_an_operand_is_replaced),
        FIXTURE_TEST(an_op_with_many_copies_of_an_operand_is_erased),
        FIXTURE_TEST(a_value_with_many_uses_in_one_op_is_searched_and_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
