/* When the engine allocates, and what happens when it cannot. */
#include "engine.h"
#include "table.h"

static void a_warm_match_allocates_nothing(void **state) {
    (void)state;
    static const char *const paths[] = {
        "tests/tables/matcher_opcodes.cases", "tests/tables/foreach.cases",
        "tests/tables/patterns.cases",        "tests/tables/builtins.cases",
        "tests/tables/pdll_matching.cases",   "tests/tables/pdll_regions.cases"};
    size_t checked = 0;
    for (size_t i = 0; i < LENGTH_OF(paths); i++) {
        table read = table_read(paths[i]);
        fixture test;
        assert_int_equal(fixture_open(&test, 0), PDLVM_OK);
        for (const table_case *row = read.cases; row < read.cases + read.count; row++) {
            if (!row->sections[SECTION_MATCHES])
                continue;
            buffer rules = {0};
            add_rules_of(&rules, row);
            engine run = engine_open_file(&test, text_input(rules_name_of(row), rules.data),
                                          row->sections[SECTION_INPUT]);
            assert_ok(&test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
            size_t allocations = test.allocations;
            assert_ok(&test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
            assert_int_equal(test.allocations, allocations);
            checked++;
            engine_close(&run);
            buffer_clear(&rules);
        }
        fixture_close(&test);
        table_free(&read);
    }
    assert_true(checked > 50);
}

static void matching_an_op_with_huge_ranges_allocates_only_at_first(void **state) {
    fixture *test = *state;
    buffer input = {0};
    for (uint32_t op = 0; op < 3; op++) {
        buffer_add(&input, "%%r%u:50000 = \"t.wide\"() : () -> (i1", op);
        for (uint32_t i = 1; i < 50000; i++)
            buffer_add(&input, ", i1");
        buffer_add(&input, ")\n");
    }
    engine run = engine_open(
        test,
        "pdl.pattern : benefit(1) { %ts = types %op = operation -> (%ts : !pdl.range<type>)\n"
        "%t = apply_native_constraint \"tuple_type\"(%ts : !pdl.range<type>) : !pdl.type\n"
        "rewrite %op { erase %op } }",
        input.data);
    assert_ok(test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
    size_t allocations = test->allocations;
    assert_ok(test, pdlvm_match(run.vm, run.ir, NULL, NULL, NULL));
    assert_int_equal(pdlvm_vm_report(run.vm)->matches, 3);
    assert_int_equal(test->allocations, allocations);
    engine_close(&run);
    buffer_clear(&input);
}

static pdlvm_status run_all_stages(fixture *test, engine *run, pdlvm_input rules,
                                   const char *input) {
    pdlvm_input module = text_input("in.mlir", input);
    pdlvm_status status = pdlvm_program_load(test->context, &rules, 1, NULL, &run->program);
    status = status ? status : pdlvm_program_disassemble(run->program, buffer_write, &test->output);
    status = status ? status : pdlvm_vm_create(run->program, &run->vm);
    status = status ? status : pdlvm_ir_read(test->context, &module, NULL, &run->ir);
    status = status ? status : pdlvm_match(run->vm, run->ir, NULL, NULL, NULL);
    status = status ? status : pdlvm_apply(run->vm, run->ir, NULL);
    pdlvm_print_options options = {sizeof options, PDLVM_PRINT_LOCATIONS};
    return status ? status : pdlvm_ir_print(run->ir, &options, buffer_write, &test->output);
}

/* Each allocation fails in turn. The context is new each time, so that all of them recur. */
static void sweep(pdlvm_input rules, const char *input) {
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        fixture test;
        assert_int_equal(fixture_open(&test, 0), PDLVM_OK);
        test.failing_allocation = test.allocations + nth;
        engine run = {0};
        pdlvm_status status = run_all_stages(&test, &run, rules, input);
        has_failed = test.allocations >= test.failing_allocation;
        assert_int_equal(status, has_failed ? PDLVM_ERR_NO_MEMORY : PDLVM_OK);
        if (has_failed)
            assert_reported(&test, "out of memory");
        test.failing_allocation = 0;
        if (run.ir) {
            assert_ok(&test, pdlvm_ir_verify(run.ir));
            assert_ok(&test, pdlvm_apply(run.vm, run.ir, NULL));
        }
        engine_close(&run);
        fixture_close(&test);
    }
}

static void the_demo_survives_each_failed_allocation(void **state) {
    (void)state;
    buffer input = {0};
    assert_true(add_file(&input, "patterns/examples/tuple_maps.mlir"));
    sweep((pdlvm_input){.name = "patterns/unroll_tuple_maps.pdll"}, input.data);
    buffer_clear(&input);
}

static void patterns_survive_each_failed_allocation(void **state) {
    (void)state;
    sweep(
        text_input(
            "rules",
            "pdl.pattern : benefit(1) { %v = operand %ts = types : [i8] %k = attribute\n"
            "  %a = operation \"t.a\"(%v : !pdl.value) {\"k\" = %k} -> (%ts : !pdl.range<type>)\n"
            "  %b = operation \"t.b\"(%v : !pdl.value)\n"
            "  apply_native_constraint \"is_power_of_two\"(%k : !pdl.attribute)\n"
            "  rewrite { %new = operation \"arith.addi\"(%v, %v : !pdl.value, !pdl.value) "
            "{\"k\" = %k}\n"
            "    replace %a with %new erase %b } }\n"
            "pdl.pattern : benefit(1) { %op = operation \"t.holder\" rewrite %op { erase %op } }"),
        "func.func @f(%x: i8) -> i8 {\n"
        "  %a = \"t.a\"(%x) {k = 2} : (i8) -> i8\n"
        "  \"t.branch\"()[^next] : () -> ()\n"
        "^next:\n"
        "  \"t.holder\"() ({ \"t.inner\"(%a) : (i8) -> () }) : () -> ()\n"
        "  \"t.b\"(%x) : (i8) -> ()\n"
        "  return %a : i8 }");
}

static void pdll_survives_each_failed_allocation(void **state) {
    (void)state;
    buffer input = {0};
    assert_true(add_file(&input, "tests/cases/every-extension/input.mlir"));
    sweep((pdlvm_input){.name = "tests/cases/every-extension/rules.pdll"}, input.data);
    buffer_clear(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_match_allocates_nothing),
        FIXTURE_TEST(matching_an_op_with_huge_ranges_allocates_only_at_first),
        cmocka_unit_test(the_demo_survives_each_failed_allocation),
        cmocka_unit_test(patterns_survive_each_failed_allocation),
        cmocka_unit_test(pdll_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
