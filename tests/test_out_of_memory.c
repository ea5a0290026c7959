/* Every stage, on the project's own files, with memory running out at each failure point. The
 * context, program and VM are kept from try to try, and must give the usual result in the end. */
#include "images.h"
#include "sweep.h"
#include "table.h"

#include "ir/verify.h"

#include <glob.h>
#include <string.h>

static void for_each_file(const char *pattern, void (*visit)(fixture *test, const char *path)) {
    glob_t paths;
    assert_int_equal(glob(pattern, 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        fixture test;
        assert_int_equal(fixture_open(&test), PDLVM_OK);
        visit(&test, paths.gl_pathv[i]);
        fixture_close(&test);
    }
    globfree(&paths);
}

/* A call that writes to the fixture's output must write the same after a sweep as before. */
#define SWEEP_WRITING(test, call)                   \
    do {                                            \
        buffer_clear(&(test)->output);              \
        pdlvm_status usual_status = (call);         \
        buffer usual = (test)->output;              \
        (test)->output = (buffer){0};               \
        SWEEP_FOR(test, usual_status, call);        \
        assert_same_image(&(test)->output, &usual); \
        buffer_clear(&usual);                       \
    } while (0)

static void sweep_printing(fixture *test, const pdlvm_ir *ir) {
    for (uint64_t flags = 0; flags <= (PDLVM_PRINT_GENERIC | PDLVM_PRINT_LOCATIONS); flags++) {
        pdlvm_print_options options = {sizeof options, .flags = flags};
        SWEEP_WRITING(test, pdlvm_ir_print(ir, &options, buffer_write, &test->output));
    }
}

static pdlvm_status read_and_print(fixture *test, pdlvm_input input) {
    pdlvm_ir *ir;
    pdlvm_status status = pdlvm_ir_read(test->context, &input, NULL, &ir);
    assert_int_equal(ir != NULL, status == PDLVM_OK);
    if (ir)
        status = pdlvm_ir_print(ir, NULL, buffer_write, &test->output);
    pdlvm_ir_destroy(ir);
    return status;
}

static void sweep_module_file(fixture *test, const char *path) {
    pdlvm_input input = {.name = path};
    pdlvm_ir *ir;
    SWEEP(test, pdlvm_ir_read(test->context, &input, NULL, &ir));
    sweep_printing(test, ir);
    buffer generic = {0};
    buffer_add(&generic, "%s", module_text(test, ir, PDLVM_PRINT_GENERIC | PDLVM_PRINT_LOCATIONS));
    pdlvm_ir_destroy(ir);
    SWEEP_WRITING(test, read_and_print(test, text_input("in.mlir", generic.data)));
    buffer_clear(&generic);
}

static void reading_and_printing(void **state) {
    (void)state;
    for_each_file("patterns/examples/*.mlir", sweep_module_file);
    for_each_file("tests/syntax/*.mlir", sweep_module_file);
}

static pdlvm_status create_context(fixture *test) {
    pdlvm_context_destroy(test->context);
    test->context = NULL;
    assert_int_equal(test->live_blocks, 0);
    return fixture_create_context(test, NULL, 0);
}

static void creating_a_context(void **state) {
    fixture *test = *state;
    SWEEP(test, create_context(test));
}

static void meeting_a_shipped_dialect(void **state) {
    fixture *test = *state;
    test->sweeps_shipped_dialects = true;
    const char *text = "%0 = index.constant 1\n%1 = index.cmp slt(%0, %0)";
    SWEEP(test, read_and_print(test, text_input("in.mlir", text)));
    assert_contains(buffer_text(&test->output), "index.cmp slt(%idx1, %idx1)");
}

static void loading_a_dialect_file(void **state) {
    fixture *test = *state;
    pdlvm_input input = {.name = "tests/ods/records.dialect"};
    while (SWEEP_ONCE(test, PDLVM_OK, pdlvm_dialect_load(test->context, &input)))
        assert_false(pdlvm_dialect_defines_op(test->context, "dsp.add"));
    assert_true(pdlvm_dialect_defines_op(test->context, "dsp.add"));
}

static size_t count_live_handles(const pdlvm_ir *ir) {
    size_t count = 0;
    for (uint32_t id = 0; id < 1000; id++)
        for (uint32_t generation = 0; generation < 4; generation++)
            count += pdlvm_op_is_live(ir, (pdlvm_op){id, generation});
    return count;
}

/* The operands are too many for the memory that the IR has at hand. */
static void no_handle_names_a_half_built_op(void **state) {
    enum { OPERANDS = 100000 };
    static pdlvm_value operands[OPERANDS];
    fixture *test = *state;
    pdlvm_ir *ir = module_from_text(test, "%a = \"t.a\"() : () -> i1", 0);
    for (size_t i = 0; i < OPERANDS; i++)
        operands[i] = pdlvm_op_result(ir, pdlvm_block_first_op(ir, pdlvm_ir_body(ir)), 0);
    pdlvm_op_spec spec = {sizeof spec, "t.b", operands, OPERANDS, .region_count = 1};
    pdlvm_position end = {.block = pdlvm_ir_body(ir)};
    while (SWEEP_ONCE(test, PDLVM_OK, pdlvm_op_create(ir, end, &spec, NULL)))
        assert_int_equal(count_live_handles(ir), 2);
    assert_int_equal(count_live_handles(ir), 3);
    pdlvm_ir_destroy(ir);
}

/* Gives NULL for rules that are wrong. */
static pdlvm_program *sweep_loading(fixture *test, const pdlvm_input *files, size_t count,
                                    uint64_t flags) {
    pdlvm_load_options options = {.struct_size = sizeof options, .flags = flags};
    pdlvm_program *usual, *program;
    pdlvm_status status = pdlvm_program_load(test->context, files, count, &options, &usual);
    while (SWEEP_ONCE(test, status,
                      pdlvm_program_load(test->context, files, count, &options, &program)))
        assert_null(program);
    if (usual) {
        buffer expected = image_of(test, usual), found = image_of(test, program);
        assert_same_image(&found, &expected);
        buffer_clear(&expected);
        buffer_clear(&found);
    }
    pdlvm_program_destroy(usual);
    return program;
}

static void sweep_writing_a_program(fixture *test, const pdlvm_program *program) {
    SWEEP_WRITING(test, pdlvm_program_disassemble(program, buffer_write, &test->output));
    SWEEP_WRITING(test, pdlvm_program_draw(program, buffer_write, &test->output));
    SWEEP_WRITING(test, pdlvm_program_save(program, buffer_write, &test->output));
    buffer image = image_of(test, program);
    pdlvm_input input = {"image", image.data, .size = image.size};
    pdlvm_program_destroy(sweep_loading(test, &input, 1, 0));
    buffer_clear(&image);
}

static pdlvm_status write_match(const pdlvm_match_info *match, void *to) {
    buffer_add(to, "%u %zu\n", match->root.id, match->rule);
    return PDLVM_OK;
}

static pdlvm_status write_reason(const pdlvm_explanation *explanation, void *to) {
    buffer_add(to, "%d %s\n", explanation->verdict, explanation->reason);
    return PDLVM_OK;
}

static pdlvm_status write_change(const pdlvm_change *change, void *to) {
    buffer_add(to, "%zu %zu\n", change->created_count, change->erased_count);
    return PDLVM_OK;
}

/* The public function would rely on the rewrites having kept it so. */
static void assert_valid(fixture *test, pdlvm_ir *ir) {
    job job = context_job(test->context);
    ir_verify(&job, ir);
    assert_ok(test, job.status);
}

static void sweep_rewriting(fixture *test, pdlvm_vm *vm, const char *input,
                            const pdlvm_run_options *options) {
    buffer before = {0}, usual = {0}, after = {0};
    pdlvm_ir *ir = module_from_text(test, input, 0);
    add_snapshot(&before, ir);
    pdlvm_status status = pdlvm_apply(vm, ir, options);
    add_snapshot(&usual, ir);
    for (bool has_failed = true; has_failed;) {
        pdlvm_ir_destroy(ir);
        ir = module_from_text(test, input, 0);
        has_failed = SWEEP_ONCE(test, status, pdlvm_apply(vm, ir, options));
        assert_valid(test, ir);
        if (!has_failed || !pdlvm_vm_report(vm)->changed) {
            buffer_clear(&after);
            add_snapshot(&after, ir);
            assert_same_text(after.data, has_failed ? before.data : usual.data);
        }
        if (has_failed && status == PDLVM_OK && options->driver != PDLVM_SINGLE_WALK) {
            assert_ok(test, pdlvm_apply(vm, ir, options));
            assert_valid(test, ir);
        }
    }
    pdlvm_ir_destroy(ir);
    buffer_clear(&before);
    buffer_clear(&usual);
    buffer_clear(&after);
}

static void sweep_running(fixture *test, const pdlvm_program *program, const char *input) {
    pdlvm_vm *vm;
    SWEEP(test, pdlvm_vm_create(program, &vm));
    pdlvm_run_options options = {sizeof options, .max_rewrites = 100, .max_edits = 10000,
                                 .max_steps = 100000, .user = &test->output};
    pdlvm_ir *ir = module_from_text(test, input, 0);
    SWEEP_WRITING(test, pdlvm_match(vm, ir, &options, write_match, &test->output));
    pdlvm_ir_destroy(ir);
    sweep_rewriting(test, vm, input, &options);
    options.driver = PDLVM_SINGLE_WALK;
    options.before_change = options.after_change = write_change;
    options.trace = buffer_write;
    sweep_rewriting(test, vm, input, &options);
    pdlvm_vm_destroy(vm);
}

static void sweep_explaining(fixture *test, pdlvm_program *program, const char *input) {
    engine run = {program, .ir = module_from_text(test, input, 0)};
    assert_ok(test, pdlvm_vm_create(program, &run.vm));
    pdlvm_run_options options = {sizeof options, .max_steps = 100000};
    pdlvm_op root = pdlvm_ir_root(run.ir);
    for (pdlvm_op op = root; op.id; op = pdlvm_walk_preorder(run.ir, root, op))
        SWEEP_WRITING(test,
                      pdlvm_explain(run.vm, run.ir, op, &options, write_reason, &test->output));
    engine_close(&run);
}

static void sweep_rules(fixture *test, const pdlvm_input *files, size_t count, const char *input) {
    pdlvm_program *program = sweep_loading(test, files, count, PDLVM_LOAD_LINT);
    if (!program)
        return;
    sweep_writing_a_program(test, program);
    sweep_running(test, program, input);
    pdlvm_program_destroy(program);
    program = sweep_loading(test, files, count, PDLVM_LOAD_EXPLAINABLE);
    if (program)
        sweep_explaining(test, program, input);
}

static bool is_library(pdlvm_input rules) {
    return strstr(rules.name, "patterns/") || strstr(rules.text, "#include \"patterns/");
}

/* The rule libraries are only run: they take too long to load twice for each point. */
static void sweep_table(fixture *test, const char *path) {
    table read = table_read(path);
    pdlvm_program *library = NULL;
    for (const table_case *row = read.cases; row < read.cases + read.count; row++) {
        buffer rules = {0};
        add_rules_of(&rules, row);
        const char *more = row->sections[SECTION_MORE_RULES];
        pdlvm_input files[] = {{rules_name_of(row), buffer_text(&rules), .size = rules.size},
                               text_input("rules2", more ? more : "")};
        if (is_library(files[0])) {
            if (!library)
                assert_ok(test, pdlvm_program_load(test->context, files, 1, NULL, &library));
            sweep_running(test, library, row->sections[SECTION_INPUT]);
        } else {
            sweep_rules(test, files, more ? 2 : 1, row->sections[SECTION_INPUT]);
        }
        buffer_clear(&rules);
    }
    pdlvm_program_destroy(library);
    table_free(&read);
}

static void the_cases_of_the_tables(void **state) {
    (void)state;
    for_each_file("tests/tables/*.cases", sweep_table);
}

static void rules_that_include_files(void **state) {
    buffer input = {0};
    assert_true(add_file(&input, "tests/cases/every-extension/input.mlir"));
    sweep_rules(*state, &(pdlvm_input){.name = "tests/cases/every-extension/rules.pdll"}, 1,
                input.data);
    buffer_clear(&input);
}

/* The functions grow past a chunk of nodes, so that each thread must ask for more. */
static void rewriting_on_two_threads(void **state) {
    fixture *test = *state;
    buffer input = {0};
    for (int function = 0; function < 4; function++) {
        buffer_add(&input, "func.func @f%d(%%x: i8) {\n", function);
        for (int op = 0; op < 150; op++)
            buffer_add(&input, "\"t.a\"(%%x) : (i8) -> ()\n");
        buffer_add(&input, "return }\n");
    }
    engine run = engine_open_file(
        test,
        text_input("rules.pdll", "Pattern { let root = op<t.a>(x: Value); rewrite root with {\n"
                                 "  warning(attr<\"\\\"seen\\\"\">);\n"
                                 "  op<t.b>(x, x, x, x); op<t.b>(x); op<t.b>(x); erase root; }; }"),
        "");
    sweep_rewriting(test, run.vm, input.data,
                    &(pdlvm_run_options){sizeof(pdlvm_run_options), .jobs = 2});
    engine_close(&run);
    buffer_clear(&input);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(loading_a_dialect_file),          FIXTURE_TEST(creating_a_context),
        cmocka_unit_test(reading_and_printing),        cmocka_unit_test(the_cases_of_the_tables),
        FIXTURE_TEST(rules_that_include_files),        FIXTURE_TEST(rewriting_on_two_threads),
        FIXTURE_TEST(no_handle_names_a_half_built_op), FIXTURE_TEST(meeting_a_shipped_dialect),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    printf("%zu failure points\n", sweep_point_count());
    return failures;
}
