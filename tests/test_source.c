/* What the front end tells an editor: pdlvm/source.h. */
#include "engine.h"
#include "sweep.h"

#include <stdlib.h>
#include <string.h>

/* `@` marks the cursor. */
#define LIBRARY                                                       \
    "Parameter width = 4;\n"                                          \
    "// Not this one.\n\n"                                            \
    "// Small enough\r\n"                                             \
    "/// to fit.\n"                                                   \
    "Constraint Small(a: Attr) => a < width;\n"                       \
    "Constraint Pair(a: Value, b: Value) => (left = a, right = b);\n" \
    "Rewrite Make(x: Value, f: Rewrite(Value) -> Op) => f(x);\n"
#define ROOT "  let root = op<arith.cmpi>(x: Value, y: Value) {predicate = p: Attr};\n"
#define IN_RULE LIBRARY "Pattern P {\n" ROOT "  "

typedef struct {
    char *text;
    pdlvm_input input;
    uint32_t line, column;
    buffer said;
} question;

static question pose(const char *marked) {
    question asked = {strdup(marked), .line = 1, .column = 1};
    char *cursor = strchr(asked.text, '@');
    for (const char *at = asked.text; at < cursor; at++) {
        asked.line += *at == '\n';
        asked.column = *at == '\n' ? 1 : asked.column + 1;
    }
    memmove(cursor, cursor + 1, strlen(cursor));
    asked.input = text_input("patterns/new.pdll", asked.text);
    return asked;
}

static void forget(question *asked) {
    free(asked->text);
    buffer_clear(&asked->said);
}

static void list_name(const pdlvm_name *name, void *said) {
    buffer_add(said, "%s ", name->name);
}

static pdlvm_status complete(fixture *test, question *asked) {
    buffer_clear(&asked->said);
    buffer_add(&asked->said, " ");
    return pdlvm_source_completions(test->context, &asked->input, NULL, asked->line, asked->column,
                                    list_name, &asked->said);
}

static const struct {
    const char *text;
    const char *offered; /* all of them; or with `absent`, a run among them */
    const char *absent;
} completions[] = {
    {"@", "Pattern Constraint Rewrite #include Phase Repeat Parameter Conversion Illegal", NULL},
    {"Phase a {\n  #inc@", "#include", "let"},
    {"Pattern A with benefit(1), @", "benefit recursion commutative", NULL},
    {"Pattern => @", "erase replace rewrite", NULL},
    {"Phase a {} Phase b with clean_up(c@", "cse constants casts blocks arguments symbols", NULL},
    {"Phase a {} Phase @", "a", NULL},
    {"#include \"ari@\"", "arith.pdll", "Pattern"},
    {"#include \"tuple/@", "maps.pdll", "arith.pdll"},
    {IN_RULE "@", "root p y x Pair Small width type_of", "Make"},
    {IN_RULE "le@", "let", "set_attr"},
    {IN_RULE "not@", "root", "yield"},
    {IN_RULE "rewrite root with { @", "Make", "return"},
    {IN_RULE "rewrite root with { let v = foreach (e in (x, y)) { @", "yield", "P"},
    {IN_RULE "if (is_zero(p)) { let inner = p; } 1 > @", "root", "inner"},
    {IN_RULE "let z: @", "Small Op Value", "Pair"},
    {IN_RULE "let z: [Attr, is@]", "is_zero", "add"},
    {IN_RULE "replace root w@", "with", NULL},
    {IN_RULE "op<cf.@>;", "cf.br", "arith.addi"},
    {IN_RULE "op<arith.addi | ad@", "stablehlo.add", "root"},
    {IN_RULE "op<my.own>; _: Op<my.@", "my.own", NULL},
    {IN_RULE "op<arith.cmpf> {@}", "predicate fastmath", NULL},
    {IN_RULE "op<arith.cmpf> {predicate = _: Attr, not f@}", "fastmath", NULL},
    {IN_RULE "op<arith.cmpi> {predicate = \"@\"}", "eq ne slt sle sgt sge ult ule ugt uge", NULL},
    {IN_RULE "op<arith.cmpi> {predicate = @", "\"uge\" root", "uge"},
    {IN_RULE "op<arith.addi> {overflowFlags = \"nsw, n@", "none nsw nuw", NULL},
    {IN_RULE "p == \"s@", "sgt", "root"},
    {IN_RULE "let q = root.predicate; q != \"@", "sgt", "root"},
    {IN_RULE "has_flags(op<arith.addi>.overflowFlags, \"@", "none nsw nuw", NULL},
    {IN_RULE "get_attr(root, \"@", "predicate", NULL},
    {IN_RULE "rewrite root with { set_attr(root, \"predicate\", \"@", "eq", "predicate"},
    {IN_RULE "root.@", "lhs rhs result predicate", NULL},
    {IN_RULE "Pair(x, y).r@", "left right", NULL},
    {IN_RULE "op<a.b> regions(r: Region); r.@", "arguments terminator ops blocks", NULL},
    {IN_RULE "let broken = op<a.b>(z: Value,\n  let\n  is_zero(@", "z broken root", "Make"},
    {"Pattern { 1 +\nConstraint Fine(a: Attr) => a;\nPattern { _: @", "Fine", "a"},
    {IN_RULE "op<arith.cmpf> {not @}", "predicate fastmath", NULL},
    {IN_RULE "op<a.b>(z: Value w: Value, op<cf.@", "cf.br", "arith.addi"},
    {IN_RULE "if x {\n    root.@", "lhs rhs result predicate", NULL},
    {IN_RULE "rewrite root {\n    @", "Make", "return"},
    {IN_RULE "rewite root with {\n    @", "Make", "return"},
    {"Patern P {\n" ROOT "  root.@", "lhs rhs result predicate", NULL},
    {"Rewrite R(x Value) {\n  @", "set_attr", "yield"},
    {"Phse a {\n  Pattern {\n" ROOT "  root.@", "lhs rhs result predicate", NULL},
    {IN_RULE "// no@", "", NULL},
    {IN_RULE "warning(\"no@", "", NULL},
    {IN_RULE "let @", "", NULL},
    {IN_RULE "let na@", "", NULL},
    {"Constraint @", "", NULL},
};

static void completions_fit_their_place(void **state) {
    for (size_t i = 0; i < LENGTH_OF(completions); i++) {
        question asked = pose(completions[i].text);
        buffer wanted = {0}, unwanted = {0};
        buffer_add(&wanted, *completions[i].offered ? " %s " : " %s", completions[i].offered);
        buffer_add(&unwanted, " %s ", completions[i].absent ? completions[i].absent : "");
        assert_ok(*state, complete(*state, &asked));
        if (completions[i].absent
                ? !strstr(asked.said.data, wanted.data) || strstr(asked.said.data, unwanted.data)
                : strcmp(asked.said.data, wanted.data) != 0)
            fail_msg("for\n%s\ngot%.400s", completions[i].text, asked.said.data);
        buffer_clear(&wanted);
        buffer_clear(&unwanted);
        forget(&asked);
    }
}

static void describe_name_at_cursor(const pdlvm_name *name, void *user) {
    question *asked = user;
    assert_int_equal(name->span.start.line, asked->line);
    if (name->span.start.column <= asked->column && asked->column < name->span.end.column)
        buffer_add(&asked->said, "%s|%s|%u:%u", name->signature, name->comment,
                   name->definition.start.line, name->definition.start.column);
}

static pdlvm_status describe(fixture *test, question *asked) {
    buffer_clear(&asked->said);
    return pdlvm_source_names(test->context, &asked->input, NULL, asked->line,
                              describe_name_at_cursor, asked);
}

static const struct {
    const char *text, *said;
} descriptions[] = {
    {IN_RULE "S@mall(p);", "Constraint Small(a: Attr)|Small enough\nto fit.|6:12"},
    {IN_RULE "_: S@mall;", "Constraint Small(a: Attr)|Small enough\nto fit.|6:12"},
    {IN_RULE "@Pair(x, y);",
     "Constraint Pair(a: Value, b: Value) -> (left: Value, right: Value)||7:12"},
    {IN_RULE "rewrite root with { @Make",
     "Rewrite Make(x: Value, f: Rewrite(Value) -> Op) -> Op||8:9"},
    {IN_RULE "p == @width;", "Parameter width: Attr||1:11"},
    {IN_RULE "@root;", "root: Op<arith.cmpi>||10:7"},
    {IN_RULE "// Why.\n  let @t = type_of(x);", "t: Type|Why.|12:7"},
    {IN_RULE "// Why.\n  let t = op<a.b>(@z: Value);", "z: Value||12:19"},
    {IN_RULE "root.@lhs;", "operand lhs|Of `arith.cmpi`.|0:0"},
    {IN_RULE "Pair(x, y).@left;", "left: Value||0:0"},
    {IN_RULE "@dim(type_of(x), 0);", "Constraint dim(Type, Attr) -> Attr||0:0"},
    {IN_RULE "@users(x);", "users(ValueRange) -> OpRange\nusers(Value) -> OpRange||0:0"},
    {IN_RULE "op<arith.a@ddi>;",
     "op arith.addi\n  operand lhs\n  operand rhs\n  result result\n  attribute overflowFlags: "
     "\"none\" | \"nsw\" | \"nuw\" default #arith.overflow<none>\n  traits pure, commutative||0:0"},
    {IN_RULE "op<\"my.o@p\">;", "op my.op|No definition of this op is known.|0:0"},
    {IN_RULE "let a = ;\n  is_zero(@a);", "a: ?||11:7"},
    {IN_RULE "@nothing;", ""},
    {"Phase one {}\nPhase @one;", "Phase one||1:7"},
    {"#include \"ar@ith.pdll\"", "patterns/arith.pdll||1:1"},
};

static void names_are_described(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(descriptions); i++) {
        question asked = pose(descriptions[i].text);
        assert_ok(test, describe(test, &asked));
        assert_string_equal(buffer_text(&asked.said), descriptions[i].said);
        forget(&asked);
    }
    assert_string_equal(buffer_text(&test->diagnostics), "");
}

static void list_declaration(const pdlvm_name *name, void *said) {
    if (name->extent.start.file)
        buffer_add(said, "%s %u-%u\n", name->name, name->extent.start.line, name->extent.end.line);
}

static void assert_declarations(fixture *test, const char *rules, const char *listed) {
    pdlvm_input input = text_input("a.pdll", rules);
    assert_ok(test,
              pdlvm_source_names(test->context, &input, NULL, 0, list_declaration, &test->output));
    assert_string_equal(test->output.data, listed);
}

static void half_written_declarations_are_listed_too(void **state) {
    assert_declarations(*state,
                        "Constraint Open(\nPhase a {\nPattern B {\n  let\n"
                        "Pattern =>\n  erase op<t.a>;\n}\nRewrite",
                        "Open 1-1\nB 3-4\nPattern 5-6\na 2-7\nRewrite 8-8\n");
}

static void a_misspelt_group_keeps_its_declarations(void **state) {
    assert_declarations(*state,
                        "Repat {\n  Phase a {\n    Pattern A => erase op<t.a>;\n"
                        "  }\n}\nPattern B => erase op<t.b>;",
                        "A 3-3\na 2-4\nB 6-6\n");
}

static void errors_are_not_counted(void **state) {
    fixture *test = *state;
    for (int i = 0; i < 300; i++)
        buffer_add(&test->output, "Pattern => erase ;\n");
    buffer_add(&test->output, "Pattern => erase op<cf.br>.@");
    question asked = pose(test->output.data);
    assert_ok(test, complete(test, &asked));
    assert_contains(asked.said.data, " dest ");
    forget(&asked);
}

static void failures_are_reported(void **state) {
    fixture *test = *state;
    pdlvm_input missing = {.name = "nowhere.pdll"}, empty = text_input("a.pdll", "");
    pdlvm_context *context = test->context;
    assert_int_equal(pdlvm_source_names(context, &missing, NULL, 0, list_name, NULL), PDLVM_ERR_IO);
    assert_reported(test, "cannot read the file");
    assert_int_equal(pdlvm_source_names(context, &empty, NULL, 0, NULL, NULL), PDLVM_ERR_ARGUMENT);
    assert_reported(test, "the handler is NULL");
    assert_int_equal(pdlvm_source_completions(context, &empty, NULL, 1, 0, list_name, NULL),
                     PDLVM_ERR_ARGUMENT);
    assert_reported(test, "count from 1");
    pdlvm_load_options options = {
        .struct_size = sizeof options, .unsaved = &missing, .unsaved_count = 1};
    assert_int_equal(pdlvm_source_names(context, &empty, &options, 0, list_name, NULL),
                     PDLVM_ERR_ARGUMENT);
    assert_reported(test, "needs a name and a text");
}

static void memory_may_run_out(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < LENGTH_OF(completions); i++) {
        question asked = pose(completions[i].text);
        SWEEP(test, complete(test, &asked));
        forget(&asked);
    }
    for (size_t i = 0; i < LENGTH_OF(descriptions); i++) {
        question asked = pose(descriptions[i].text);
        SWEEP(test, describe(test, &asked));
        forget(&asked);
    }
}

static void count_bytes(const pdlvm_name *name, void *bytes) {
    assert_non_null(name->span.start.file);
    *(size_t *)bytes += strlen(name->name) + strlen(name->signature) + strlen(name->comment);
}

static const char *const real_files[] = {"tests/cases/every-extension/rules.pdll",
                                         "patterns/unroll_tuple_maps.pdll",
                                         "patterns/pooling.pdll"};

/* Includes are left out, since they would take most of the time. */
static pdlvm_status include_nothing(const char *name, const char *includer, pdlvm_input *found,
                                    void *user) {
    (void)name, (void)includer, (void)user;
    *found = text_input("empty.pdll", "");
    return PDLVM_OK;
}

static void assert_survives(fixture *test, const char *text, size_t size) {
    pdlvm_input input = {"a.pdll", text, .size = size};
    pdlvm_load_options options = {.struct_size = sizeof options,
                                  .flags = PDLVM_LOAD_ALLOW_UNBOUND,
                                  .on_include = include_nothing};
    size_t bytes = 0;
    assert_ok(test, pdlvm_source_names(test->context, &input, &options, 0, count_bytes, &bytes));
    assert_ok(test, pdlvm_source_completions(test->context, &input, &options, UINT32_MAX,
                                             UINT32_MAX, count_bytes, &bytes));
    pdlvm_program *program;
    pdlvm_status status = pdlvm_program_load(test->context, &input, 1, &options, &program);
    const char *said = buffer_text(&test->diagnostics);
    if ((status != PDLVM_OK) != (strstr(said, ": error: ") != NULL) || strstr(said, "malformed"))
        fail_msg("for\n%.*s\ngot\n%s", (int)size, text, said);
    pdlvm_program_destroy(program);
    buffer_clear(&test->diagnostics);
}

static void every_prefix_of_real_rules_is_survived(void **state) {
    fixture *test = *state;
    assert_true(add_file(&test->output, real_files[0]));
    for (size_t size = 0; size <= test->output.size; size++)
        assert_survives(test, test->output.data, size);
}

/* A few runs of bytes each give way to a run from elsewhere in the text. */
static void mutants_of_real_rules_are_survived(void **state) {
    enum { MUTANTS = 300, LONGEST_RUN = 24 };
    uint64_t seed = 1;
    for (size_t i = 0; i < MUTANTS * LENGTH_OF(real_files); i++) {
        buffer text = {0};
        assert_true(add_file(&text, real_files[i % LENGTH_OF(real_files)]));
        for (uint32_t edits = 1 + random_below(&seed, 3); edits; edits--) {
            buffer edited = {0};
            uint32_t at = random_below(&seed, text.size - LONGEST_RUN);
            const char *run = text.data + random_below(&seed, text.size);
            int added = (int)random_below(&seed, LONGEST_RUN);
            buffer_add(&edited, "%.*s%.*s%s", (int)at, text.data, added, run,
                       text.data + at + random_below(&seed, LONGEST_RUN));
            buffer_clear(&text);
            text = edited;
        }
        assert_survives(*state, text.data, text.size);
        buffer_clear(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(completions_fit_their_place),
        FIXTURE_TEST(names_are_described),
        FIXTURE_TEST(half_written_declarations_are_listed_too),
        FIXTURE_TEST(a_misspelt_group_keeps_its_declarations),
        FIXTURE_TEST(errors_are_not_counted),
        FIXTURE_TEST(failures_are_reported),
        FIXTURE_TEST(memory_may_run_out),
        FIXTURE_TEST(every_prefix_of_real_rules_is_survived),
        FIXTURE_TEST(mutants_of_real_rules_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
