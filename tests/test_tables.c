/* Runs each case in tests/tables, from its rules and from their image, and checks that together
 * they use every opcode. */
#include "images.h"
#include "replica.h"
#include "table.h"

#include "bytecode/module.h"
#include "driver/run.h"
#include "ir/context.h"
#include "ir/walk.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static bool opcode_is_used[BC_OPCODE_LIMIT];
static size_t ops_turned_away;

static void note_opcodes(const pdlvm_program *program) {
    job job = context_job(program->context);
    const bc_module *module = &program->module;
    bc_listing listing = {0};
    for (uint32_t function = 0; function < module->functions.count; function++) {
        assert_true(bc_decode(&job, module, &module->functions.items[function], &listing));
        for (uint32_t i = 0; i < listing.starts.count; i++)
            opcode_is_used[*bc_instruction(&listing, i)] = true;
    }
    bc_listing_free(&job, &listing);
}

/* `...` stands for any text. */
static void assert_diagnostics(const fixture *test, const char *pattern) {
    const char *rest = buffer_text(&test->diagnostics);
    for (const char *gap = pattern; gap; pattern = gap ? gap + 3 : NULL) {
        gap = strstr(pattern, "...");
        buffer piece = {0};
        buffer_write(pattern, gap ? (size_t)(gap - pattern) : strlen(pattern), &piece);
        assert_contains(rest, piece.data);
        rest = strstr(rest, piece.data) + piece.size;
        buffer_clear(&piece);
    }
}

/* Compares all that the rules' calls of `warning` have said, without places and rule names. */
static void check_warnings(const fixture *test, const char *expected) {
    buffer said = {0};
    for (const char *at = buffer_text(&test->diagnostics); (at = strstr(at, "warning: rule '"));) {
        at = strstr(at, "': ") + 3;
        buffer_add(&said, "%s%.*s", said.size ? "\n" : "", (int)strcspn(at, "\n"), at);
    }
    assert_same_text(buffer_text(&said), expected);
    buffer_clear(&said);
}

typedef struct {
    const engine *run;
    buffer names;
} match_list;

static pdlvm_status list_match(const pdlvm_match_info *match, void *user) {
    match_list *list = user;
    const engine *run = list->run;
    buffer_add(&list->names, "%s%s", list->names.size ? " " : "",
               pdlvm_op_name(run->ir, match->root));
    if (pdlvm_program_rule_count(run->program) > 1)
        buffer_add(&list->names, "@%s", pdlvm_program_rule_name(run->program, match->rule));
    return PDLVM_OK;
}

static void check_matches(fixture *test, const engine *run, const char *expected) {
    match_list list = {.run = run};
    assert_ok(test, pdlvm_match(run->vm, run->ir, NULL, list_match, &list));
    assert_same_text(buffer_text(&list.names), expected);
    buffer_clear(&list.names);
}

/* The branches that the prefilter leaves out would have found nothing. */
static void check_prefilter(const engine *test) {
    pdlvm_ir *ir = test->ir;
    const ir_node *root = ir_get(ir, ir->root);
    run matching;
    assert_int_equal(run_begin(&matching, test->vm, ir, NULL), PDLVM_OK);
    test->vm->lists_matches = true;
    for (const ir_node *op = root; op->id; op = ir_next_preorder(ir, op, root)) {
        filtered_op filtered = prefilter_op(&test->program->phases->prefilter, ir, op);
        if (filtered.left == filtered.root->all)
            continue;
        test->vm->matches.count = 0;
        assert_true(!filtered.left || vm_run_matcher(test->vm, &filtered));
        uint32_t found = test->vm->matches.count;
        assert_true(
            vm_run_matcher(test->vm, &(filtered_op){op, filtered.root, filtered.root->all}));
        assert_int_equal(test->vm->matches.count, 2 * found);
        ops_turned_away++;
    }
    test->vm->lists_matches = false;
    assert_int_equal(run_end(&matching), PDLVM_OK);
}

/* The budgets are small, so that rules which never settle stop soon. */
static pdlvm_run_options options_of(const table_case *row) {
    pdlvm_run_options options = {sizeof options, .max_rewrites = 100, .max_edits = 10000,
                                 .max_steps = 100000};
    const char *driver = row->sections[SECTION_DRIVER];
    if (driver && strcmp(driver, "top-down") == 0) {
        options.driver = PDLVM_GREEDY_TOP_DOWN;
    } else if (driver) {
        assert_string_equal(driver, "single-walk");
        options.driver = PDLVM_SINGLE_WALK;
    }
    return options;
}

static void check_rewriting(fixture *test, const engine *run, const table_case *row) {
    buffer before = {0};
    buffer after = {0};
    pdlvm_run_options options = options_of(row);
    add_snapshot(&before, run->ir);
    pdlvm_status status = pdlvm_apply(run->vm, run->ir, &options);
    add_snapshot(&after, run->ir);
    if (row->sections[SECTION_ERROR]) {
        assert_int_not_equal(status, PDLVM_OK);
        assert_diagnostics(test, row->sections[SECTION_ERROR]);
    } else {
        assert_ok(test, status);
    }
    if (row->sections[SECTION_WARNINGS])
        check_warnings(test, row->sections[SECTION_WARNINGS]);
    assert_ok(test, pdlvm_ir_verify(run->ir));
    if (!pdlvm_vm_report(run->vm)->changed)
        assert_same_text(after.data, before.data);
    if (row->sections[SECTION_OUTPUT])
        assert_module_is(test, run->ir, row->sections[SECTION_OUTPUT]);
    buffer_clear(&before);
    buffer_clear(&after);
}

/* A host that replays the edits ends with the same IR, and listening does not alter that. */
static void check_replay(fixture *test, const engine *run, const table_case *row) {
    pdlvm_ir *ir = module_from_text(test, row->sections[SECTION_INPUT], 0);
    pdlvm_run_options options = options_of(row);
    options.on_edits = replica_replay;
    options.user = replica_of(ir);
    pdlvm_apply(run->vm, ir, &options);
    assert_replica_matches(options.user, ir);
    buffer found = {0}, expected = {0};
    add_snapshot(&found, ir);
    add_snapshot(&expected, run->ir);
    assert_same_text(found.data, expected.data);
    buffer_clear(&found);
    buffer_clear(&expected);
    replica_free(options.user);
    pdlvm_ir_destroy(ir);
}

static void run_loaded(fixture *test, engine *run, const table_case *row) {
    const char *const *sections = row->sections;
    bool is_rewritten =
        sections[SECTION_OUTPUT] || sections[SECTION_ERROR] || sections[SECTION_WARNINGS];
    assert_true(sections[SECTION_MATCHES] || is_rewritten);
    assert_ok(test, pdlvm_vm_create(run->program, &run->vm));
    run->ir = module_from_text(test, sections[SECTION_INPUT], 0);
    check_prefilter(run);
    if (sections[SECTION_MATCHES])
        check_matches(test, run, sections[SECTION_MATCHES]);
    if (is_rewritten)
        check_rewriting(test, run, row);
    if (is_rewritten && !run->program->module.image.text)
        check_replay(test, run, row);
    if (!run->program->module.image.text)
        note_opcodes(run->program);
}

/* Each line of `expected` is `line:column: ` and the start of a message. */
static void assert_errors(const fixture *test, const char *expected) {
    buffer found = {0};
    const char *wanted = expected;
    for (const char *line = buffer_text(&test->diagnostics); *line; line = strchr(line, '\n') + 1) {
        const char *place = strchr(line, ':') + 1, *mark = strstr(line, ": error: ");
        if (!mark || mark > strchr(line, '\n'))
            continue;
        const char *message = mark + strlen(": error: ");
        buffer error = {0};
        buffer_add(&error, "%.*s: %.*s", (int)(mark - place), place, (int)strcspn(message, "\n"),
                   message);
        size_t size = strcspn(wanted, "\n");
        bool fits = size && strncmp(error.data, wanted, size) == 0;
        buffer_add(&found, "%s%.*s", found.size ? "\n" : "", (int)(fits ? size : error.size),
                   error.data);
        buffer_clear(&error);
        wanted += size + (wanted[size] != '\0');
    }
    assert_string_equal(buffer_text(&found), expected);
    buffer_clear(&found);
}

static void run_from(const table_case *row, bool is_saved) {
    fixture test;
    assert_int_equal(fixture_open(&test), PDLVM_OK);
    buffer rules = {0};
    add_rules_of(&rules, row);
    const char *more = row->sections[SECTION_MORE_RULES];
    pdlvm_input files[] = {text_input(rules_name_of(row), buffer_text(&rules)),
                           text_input("rules2", more ? more : "")};
    files[0].size = rules.size; /* an image holds NULs */
    engine run = {0};
    size_t count = more ? 2 : 1;
    pdlvm_status status = PDLVM_OK;
    if (is_saved)
        run.program = load_through_image(&test, files, count);
    else
        status = pdlvm_program_load(test.context, files, count, NULL, &run.program);
    buffer_clear(&rules);
    if (row->sections[SECTION_LOAD_ERROR]) {
        assert_int_not_equal(status, PDLVM_OK);
        assert_null(run.program);
        assert_diagnostics(&test, row->sections[SECTION_LOAD_ERROR]);
    } else if (row->sections[SECTION_LOAD_ERRORS]) {
        assert_int_not_equal(status, PDLVM_OK);
        assert_null(run.program);
        assert_errors(&test, row->sections[SECTION_LOAD_ERRORS]);
    } else {
        assert_ok(&test, status);
        run_loaded(&test, &run, row);
    }
    engine_close(&run);
    fixture_close(&test);
}

static void run_case(void **state) {
    const table_case *row = *state;
    run_from(row, false);
    if (!row->sections[SECTION_LOAD_ERROR] && !row->sections[SECTION_LOAD_ERRORS])
        run_from(row, true);
}

static int run_table(const char *path) {
    table read = table_read(path);
    struct CMUnitTest *tests = calloc(read.count, sizeof *tests);
    if (!tests)
        abort();
    for (size_t i = 0; i < read.count; i++)
        tests[i] = (struct CMUnitTest){read.cases[i].title, run_case, NULL, NULL, &read.cases[i]};
    int failures = _cmocka_run_group_tests(path, tests, read.count, NULL, NULL);
    free(tests);
    table_free(&read);
    return failures;
}

static void every_opcode_is_in_a_case_that_passed(void **state) {
    (void)state;
    buffer unused = {0};
    for (uint32_t opcode = 0; opcode < BC_OPCODE_LIMIT; opcode++)
        if (bc_opcodes[opcode].mnemonic && !opcode_is_used[opcode])
            buffer_add(&unused, "%s ", bc_opcodes[opcode].mnemonic);
    assert_string_equal(buffer_text(&unused), "");
}

static void the_cases_put_the_prefilter_to_work(void **state) {
    (void)state;
    assert_true(ops_turned_away > 0);
}

int main(void) {
    glob_t paths;
    if (glob("tests/tables/*.cases", 0, NULL, &paths) != 0)
        return EXIT_FAILURE;
    int failures = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++)
        failures += run_table(paths.gl_pathv[i]);
    globfree(&paths);
    const struct CMUnitTest coverage[] = {cmocka_unit_test(every_opcode_is_in_a_case_that_passed),
                                          cmocka_unit_test(the_cases_put_the_prefilter_to_work)};
    failures += cmocka_run_group_tests(coverage, NULL, NULL);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
