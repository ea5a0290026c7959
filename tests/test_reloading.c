/* A host that loads the same things again and again holds no more memory for it. */
#include "support/images.h"

#include "ir/context.h"

/* Everything that a context keeps takes room in a pool, or is counted here. */
typedef struct {
    size_t blocks, storage_room, terms, files;
} footprint;

static footprint footprint_of(const fixture *test) {
    const pdlvm_context *context = test->context;
    return (footprint){test->live_blocks, context->storage.room, context->terms.count,
                       context->dialect_files.count};
}

static void assert_steady(fixture *test, void (*step)(fixture *test)) {
    enum { WARMING_STEPS = 3, MEASURED_STEPS = 20 };
    footprint before = {0};
    for (int i = 0; i < WARMING_STEPS + MEASURED_STEPS; i++) {
        if (i == WARMING_STEPS)
            before = footprint_of(test);
        step(test);
        buffer_clear(&test->diagnostics);
    }
    footprint after = footprint_of(test);
    assert_memory_equal(&before, &after, sizeof before);
}

static pdlvm_status declare(fixture *test, const char *text) {
    pdlvm_input input = text_input("my.dialect", text);
    return pdlvm_dialect_load(test->context, &input);
}

#define DIALECT(flags, trait)                                                        \
    "version 2;\n"                                                                   \
    "flags my.mode { " flags " }\n"                                                  \
    "enum way : i32 { up, down }\n"                                                  \
    "op my.a, my.b { attribute way as enum(way); result r : i8; traits " trait ";\n" \
    "  result_names first; format $way attr-dict; }\n"                               \
    "constraint Narrow(type) = width < 8;\n"

static const char *const one_dialect = DIALECT("r = 1, w = 2", "pure");
static const char *const other_dialect = DIALECT("w = 2, r = 1", "commutative");

static void load_two_versions(fixture *test) {
    assert_ok(test, declare(test, one_dialect));
    assert_ok(test, declare(test, other_dialect));
}

static void fail_to_load(fixture *test) {
    assert_int_equal(declare(test, DIALECT("x = 1", "pure") "oops"), PDLVM_ERR_SYNTAX);
}

static void dialect_files_take_memory_once(void **state) {
    assert_steady(*state, load_two_versions);
    assert_steady(*state, fail_to_load);
}

static void a_file_that_is_loaded_again_replaces_what_came_between(void **state) {
    for (int i = 0; i < 6; i++) {
        bool is_first = i % 2 == 0;
        assert_ok(*state, declare(*state, is_first ? one_dialect : other_dialect));
        pdlvm_ir *ir = module_from_text(*state, "%0 = my.a up {m = #my.mode<w, r>}", 0);
        assert_int_equal(pdlvm_op_is_pure(ir, op_named(ir, "my.a")), is_first);
        assert_contains(module_text(*state, ir, 0), is_first ? "<r, w>" : "<w, r>");
        pdlvm_ir_destroy(ir);
    }
}

static void a_default_is_spelled_by_the_flags_of_its_time(void **state) {
    for (int i = 0; i < 4; i++) {
        bool is_first = i % 2 == 0;
        assert_ok(*state, declare(*state, is_first ? one_dialect : other_dialect));
        assert_ok(*state,
                  declare(*state, "version 2; op my.c { attribute m default #my.mode<w, r>; }"));
        assert_contains(module_reprinted(*state, "\"my.c\"() : () -> ()", 0),
                        is_first ? "<r, w>" : "<w, r>");
    }
}

static void load_rules_and_their_image(fixture *test) {
    static const char *const files[] = {
        "tests/images/v1/every_section/rules.pdll", "tests/images/v1/every_section.pdlbc",
        "patterns/arith.pdll", "patterns/examples/add_zero_rules.mlir"};
    pdlvm_load_options options = {.struct_size = sizeof options, .flags = PDLVM_LOAD_ALLOW_UNBOUND};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        pdlvm_program *program;
        assert_ok(test, pdlvm_program_load(test->context, &(pdlvm_input){.name = files[i]}, 1,
                                           &options, &program));
        pdlvm_program_destroy(program);
    }
}

static void rules_and_images_leave_nothing_behind(void **state) {
    assert_steady(*state, load_rules_and_their_image);
}

static pdlvm_status holds(pdlvm_call *call, void *user) {
    (void)call;
    (void)user;
    return PDLVM_OK;
}

static void register_natives(fixture *test) {
    static const char *const signatures[] = {"op", "value, type -> attr", "no sense"};
    for (size_t i = 0; i < LENGTH_OF(signatures); i++) {
        pdlvm_native_options options = {.struct_size = sizeof options, .signature = signatures[i]};
        assert_int_equal(pdlvm_register_constraint(test->context, "Mine", holds, NULL, &options),
                         i < 2 ? PDLVM_OK : PDLVM_ERR_ARGUMENT);
    }
}

static void natives_may_be_registered_again(void **state) {
    assert_steady(*state, register_natives);
    pdlvm_input rules =
        text_input("rules.pdll", "Pattern { let root = op<t.a>; Mine(root, root); erase root; }");
    pdlvm_program *program;
    assert_int_not_equal(
        pdlvm_program_load(((fixture *)*state)->context, &rules, 1, NULL, &program), PDLVM_OK);
    assert_reported((fixture *)*state, "'Mine' takes a type here");
}

static void register_and_undo(fixture *test) {
    register_natives(test);
    pdlvm_unregister_natives(test->context);
}

static size_t count_matches(fixture *test, engine *run) {
    assert_ok(test, pdlvm_match(run->vm, run->ir, NULL, NULL, NULL));
    size_t count = pdlvm_vm_report(run->vm)->matches;
    engine_close(run);
    return count;
}

static void registrations_may_be_undone(void **state) {
    fixture *test = *state;
    assert_steady(test, register_and_undo);
    pdlvm_input rules =
        text_input("rules.pdll", "Pattern { let r = op<t.a> {n = n: Attr}; is_zero(n); erase r; }");
    const char *input = "\"t.a\"() {n = 1} : () -> ()";
    pdlvm_native_options options = {sizeof options,
                                    .flags = PDLVM_NATIVE_NO_RESULTS_UNLESS_DECLARED};
    assert_ok(test, pdlvm_register_constraint(test->context, "is_zero", holds, NULL, &options));
    engine with_own = engine_open_file(test, rules, input);
    pdlvm_unregister_natives(test->context);
    engine with_built_in = engine_open_file(test, rules, input);
    assert_int_equal(count_matches(test, &with_own), 1);
    assert_int_equal(count_matches(test, &with_built_in), 0);
}

static void an_image_may_keep_folders(void **state) {
    fixture *test = *state;
    pdlvm_input rules = text_input("in/here.pdll", "Pattern => erase op<t.a>;");
    for (uint64_t keeps = 0; keeps < 2; keeps++) {
        pdlvm_load_options options = {sizeof options, .flags = keeps * PDLVM_LOAD_KEEP_FOLDERS};
        pdlvm_program *program;
        assert_ok(test, pdlvm_program_load(test->context, &rules, 1, &options, &program));
        buffer image = image_of(test, program);
        pdlvm_program_destroy(program);
        assert_ok(test, load_image(test, &image, 0, &program));
        assert_string_equal(pdlvm_program_rule_name(program, 0),
                            keeps ? "in/here.pdll:1" : "here.pdll:1");
        assert_string_equal(pdlvm_program_rule_place(program, 0).file,
                            keeps ? "in/here.pdll" : "here.pdll");
        pdlvm_program_destroy(program);
        buffer_clear(&image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(dialect_files_take_memory_once),
        FIXTURE_TEST(a_file_that_is_loaded_again_replaces_what_came_between),
        FIXTURE_TEST(a_default_is_spelled_by_the_flags_of_its_time),
        FIXTURE_TEST(rules_and_images_leave_nothing_behind),
        FIXTURE_TEST(natives_may_be_registered_again),
        FIXTURE_TEST(registrations_may_be_undone),
        FIXTURE_TEST(an_image_may_keep_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
