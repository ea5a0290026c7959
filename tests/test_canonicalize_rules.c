/* Each rule of patterns/canonicalize/ fires in a case of its table, whose results test_tables
 * checks. The rules that it shares with patterns/arith.pdll have tests of their own. */
#include "engine.h"
#include "table.h"

#include <string.h>

static void add_fired_rules(buffer *to, fixture *test, const table_case *row) {
    engine run = engine_open_file(test, text_input(rules_name_of(row), row->sections[SECTION_PDLL]),
                                  row->sections[SECTION_INPUT]);
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    for (size_t rule = 0; rule < pdlvm_program_rule_count(run.program); rule++)
        if (pdlvm_vm_report(run.vm)->rule_counts[rule])
            buffer_add(to, " %s ", pdlvm_program_rule_name(run.program, rule));
    engine_close(&run);
}

static void each_rule_fires_in_a_case(void **state) {
    buffer excused = {0}, idle = {0};
    engine run = engine_open_file(*state, (pdlvm_input){.name = "patterns/arith.pdll"}, "");
    for (size_t rule = 0; rule < pdlvm_program_rule_count(run.program); rule++)
        buffer_add(&excused, " %s ", pdlvm_program_rule_name(run.program, rule));
    engine_close(&run);

    table cases = table_read("tests/tables/canonicalize.cases");
    for (size_t i = 0; i < cases.count; i++)
        if (cases.cases[i].sections[SECTION_OUTPUT])
            add_fired_rules(&excused, *state, &cases.cases[i]);
    table_free(&cases);

    run = engine_open_file(*state, (pdlvm_input){.name = "patterns/canonicalize.pdll"}, "");
    for (size_t rule = 0; rule < pdlvm_program_rule_count(run.program); rule++) {
        buffer name = {0};
        buffer_add(&name, " %s ", pdlvm_program_rule_name(run.program, rule));
        if (!strstr(buffer_text(&excused), name.data))
            buffer_add(&idle, "%s", name.data);
        buffer_clear(&name);
    }
    engine_close(&run);
    assert_string_equal(buffer_text(&idle), "");
    buffer_clear(&excused);
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(each_rule_fires_in_a_case)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
