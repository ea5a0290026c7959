#include "seeds.h"

#include "engine.h"
#include "table.h"

#include <glob.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

typedef struct seed_source seed_source;

/* Takes the next piece of a text, and gives where to go on; or NULL if there was none. */
typedef const char *(*piece_finder)(const char *at, buffer *piece);

struct seed_source {
    const char *pattern;
    void (*gather)(const seed_source *source, const char *path, seed_handler on_seed);
    fuzz_target target; /* unless the file tells */
    piece_finder find;
};

static void give(seed_handler on_seed, fuzz_target target, const buffer *first, const char *ir) {
    buffer seed = {0};
    buffer_write(buffer_text(first), first->size, &seed);
    if (ir)
        buffer_add(&seed, PART_SEPARATOR "%s", ir);
    on_seed(target, &seed);
    buffer_clear(&seed);
}

static void give_text(seed_handler on_seed, fuzz_target target, const char *text) {
    give(on_seed, target, &(buffer){(char *)text, strlen(text)}, NULL);
}

static void give_images(seed_handler on_seed, const pdlvm_input *rules, const char *ir) {
    static const uint64_t flags[] = {0, PDLVM_LOAD_EXPLAINABLE};
    pdlvm_context *context;
    assert_int_equal(pdlvm_context_create(NULL, &context), PDLVM_OK);
    for (size_t i = 0; i < LENGTH_OF(flags); i++) {
        pdlvm_load_options options = {.struct_size = sizeof options,
                                      .flags = flags[i] | PDLVM_LOAD_ALLOW_UNBOUND};
        pdlvm_program *program;
        buffer image = {0};
        if (pdlvm_program_load(context, rules, 1, &options, &program) == PDLVM_OK &&
            pdlvm_program_save(program, buffer_write, &image) == PDLVM_OK)
            give(on_seed, FUZZ_IMAGE, &image, ir);
        buffer_clear(&image);
        pdlvm_program_destroy(program);
    }
    pdlvm_context_destroy(context);
}

static void give_rules(seed_handler on_seed, const char *name, const buffer *rules,
                       const char *ir) {
    if (!strstr(name, ".pdlbc"))
        give(on_seed, strstr(name, ".pdll") ? FUZZ_PDLL : FUZZ_MLIR, rules, ir);
    give_images(on_seed, &(pdlvm_input){name, buffer_text(rules), .size = rules->size}, ir);
    if (ir)
        give_text(on_seed, FUZZ_MLIR, ir);
}

static void table_rows(const seed_source *source, const char *path, seed_handler on_seed) {
    (void)source;
    table read = table_read(path);
    for (const table_case *row = read.cases; row < read.cases + read.count; row++) {
        buffer rules = {0};
        add_rules_of(&rules, row);
        give_rules(on_seed, rules_name_of(row), &rules, row->sections[SECTION_INPUT]);
        buffer_clear(&rules);
    }
    table_free(&read);
}

static void case_folder(const seed_source *source, const char *path, seed_handler on_seed) {
    (void)source;
    buffer rules = {0}, ir_path = {0}, ir = {0};
    buffer_add(&ir_path, "%.*s/input.mlir", (int)(strrchr(path, '/') - path), path);
    if (add_file(&rules, path) && add_file(&ir, ir_path.data))
        give_rules(on_seed, path, &rules, buffer_text(&ir));
    buffer_clear(&rules);
    buffer_clear(&ir_path);
    buffer_clear(&ir);
}

static void whole_file(const seed_source *source, const char *path, seed_handler on_seed) {
    buffer text = {0};
    assert_true(add_file(&text, path));
    on_seed(source->target, &text);
    buffer_clear(&text);
}

/* Of C, with the literals that it is joined to. */
static const char *find_literal(const char *at, buffer *piece) {
    while ((at = strchr(at, '"')) && at[-1] == '\'')
        at++;
    for (; at && *at == '"'; at += strspn(at, " \n")) {
        for (at++; *at && *at != '"'; at++) {
            bool is_escaped = *at == '\\' && *++at;
            buffer_write(is_escaped && *at == 'n' ? "\n" : at, 1, piece);
        }
        at += *at == '"';
    }
    return at;
}

static const char *find_attribute(const char *at, buffer *piece) {
    buffer_add(piece, "\"t.p\"() {a = ");
    at = find_literal(at, piece);
    buffer_add(piece, "} : () -> ()");
    return at;
}

static const char *find_expression(const char *at, buffer *piece) {
    buffer_add(piece, "a : f\nt : tuple[f, f]\nr : tuple[f, tuple[f, f]]\ne : tuple[]\n");
    return find_literal(at, piece);
}

static const char *find_line(const char *at, buffer *piece) {
    size_t size = strcspn(at, "\n");
    buffer_write(at, size, piece);
    return at[size] ? at + size + 1 : NULL;
}

static const char *find_code_block(const char *at, buffer *piece) {
    const char *start = (at = strstr(at, "```")) ? strchr(at, '\n') : NULL;
    const char *end = start ? strstr(start, "```") : NULL;
    if (end)
        buffer_write(start + 1, (size_t)(end - start - 1), piece);
    return end ? end + strlen("```") : NULL;
}

static const char *find_word(const char *at, buffer *piece) {
    while ((at = find_literal(at, piece)) &&
           (piece->size > LONGEST_WORD || strpbrk(buffer_text(piece), "%/")))
        buffer_clear(piece);
    return at;
}

static void pieces(const seed_source *source, const char *path, seed_handler on_seed) {
    buffer text = {0}, piece = {0};
    assert_true(add_file(&text, path));
    for (const char *at = buffer_text(&text); at; buffer_clear(&piece))
        if ((at = source->find(at, &piece)) && piece.size)
            on_seed(source->target, &piece);
    buffer_clear(&text);
}

/* A seed for each op and constraint, after the other declarations that come before it. */
static void declarations(const seed_source *source, const char *path, seed_handler on_seed) {
    buffer text = {0}, shared = {0};
    assert_true(add_file(&text, path));
    for (const char *at = buffer_text(&text), *end; *at; at = end) {
        for (end = at + 1; *end && (end[-1] != '\n' || strchr(" }\n", *end));)
            end++;
        size_t shared_size = shared.size;
        if (*at != '/')
            buffer_write(at, (size_t)(end - at), &shared);
        if (strstr(at, "op ") == at || strstr(at, "extend ") == at ||
            strstr(at, "constraint ") == at) {
            on_seed(source->target, &shared);
            shared.size = shared_size;
        }
    }
    buffer_clear(&text);
    buffer_clear(&shared);
}

/* A seed for each op of a function, with the file's aliases and the function's arguments. */
static void ops_alone(const seed_source *source, const char *path, seed_handler on_seed) {
    buffer text = {0}, seed = {0};
    assert_true(add_file(&text, path));
    const char *start = buffer_text(&text), *first = strstr(start, "func.func");
    for (const char *head = first, *body; head && (body = strstr(head, "{\n"));
         head = strstr(body, "\nfunc.func")) {
        body += strlen("{\n");
        for (const char *at = body, *end; *at == ' '; at = end, buffer_clear(&seed)) {
            for (end = at + 1; *end && (end[-1] != '\n' || (*end == ' ' && strchr(" }^", end[2])));)
                end++;
            buffer_write(start, (size_t)(first - start), &seed);
            buffer_write(head, (size_t)(body - head), &seed);
            buffer_write(at, (size_t)(end - at), &seed);
            buffer_add(&seed, "\"t.end\"() : () -> ()\n}\n");
            on_seed(source->target, &seed);
        }
    }
    buffer_clear(&text);
}

static void gather(const seed_source *source, seed_handler on_seed) {
    glob_t found = {0};
    if (glob(source->pattern, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            source->gather(source, found.gl_pathv[i], on_seed);
    globfree(&found);
}

void gather_files(fuzz_target target, const char *pattern, seed_handler on_file) {
    gather(&(seed_source){pattern, whole_file, target, NULL}, on_file);
}

void gather_seeds(seed_handler on_seed) {
    static const seed_source sources[] = {
        {"tests/tables/*.cases", .gather = table_rows},
        {"tests/cases/*/rules.*", .gather = case_folder},
        {"patterns/examples/*.mlir", whole_file, FUZZ_MLIR, NULL},
        {"tests/syntax/*.mlir", whole_file, FUZZ_MLIR, NULL},
        {"tests/syntax/*.mlir", ops_alone, FUZZ_MLIR, NULL},
        {"tests/syntax/jax/*.mlir", ops_alone, FUZZ_MLIR, NULL},
        {"tests/ods/*.mlir", whole_file, FUZZ_MLIR, NULL},
        {"tests/syntax/terms.mlir", pieces, FUZZ_MLIR, find_line},
        {"docs/*/*.md", pieces, FUZZ_MLIR, find_code_block},
        {"tests/test_reading.c", pieces, FUZZ_MLIR, find_literal},
        {"tests/test_printing.c", pieces, FUZZ_MLIR, find_literal},
        {"tests/test_control_syntax.c", pieces, FUZZ_MLIR, find_literal},
        {"tests/test_term_text.c", pieces, FUZZ_MLIR, find_attribute},
        {"patterns/*.pdll", whole_file, FUZZ_PDLL, NULL},
        {"patterns/tuple/*.pdll", whole_file, FUZZ_PDLL, NULL},
        {"docs/*/*.md", pieces, FUZZ_PDLL, find_code_block},
        {"tests/test_lint.c", pieces, FUZZ_PDLL, find_literal},
        {"tests/test_explain.c", pieces, FUZZ_PDLL, find_literal},
        {"patterns/examples/*.gtir", whole_file, FUZZ_GTIR, NULL},
        {"docs/reference/gtir.md", pieces, FUZZ_GTIR, find_code_block},
        {"tests/test_gtir.c", pieces, FUZZ_GTIR, find_literal},
        {"tests/test_tuple_rules.c", pieces, FUZZ_GTIR, find_expression},
        {"patterns/dialects/*.dialect", declarations, FUZZ_DIALECT, NULL},
        {"patterns/dialects/constraints/*.dialect", declarations, FUZZ_DIALECT, NULL},
        {"tests/ods/*.dialect", whole_file, FUZZ_DIALECT, NULL},
        {"docs/reference/dialects.md", pieces, FUZZ_DIALECT, find_code_block},
        {"docs/reference/fields.md", pieces, FUZZ_DIALECT, find_code_block},
        {"docs/reference/formats.md", pieces, FUZZ_DIALECT, find_code_block},
        {"docs/reference/verify.md", pieces, FUZZ_DIALECT, find_code_block},
        {"tests/test_dialects.c", pieces, FUZZ_DIALECT, find_literal},
        {"tests/test_extensions.c", pieces, FUZZ_DIALECT, find_literal},
        {"tests/test_formats.c", pieces, FUZZ_DIALECT, find_literal},
        {"tests/test_constraints.c", pieces, FUZZ_DIALECT, find_literal},
    };
    for (size_t i = 0; i < LENGTH_OF(sources); i++)
        gather(&sources[i], on_seed);
}

void gather_words(seed_handler on_word) {
    static const seed_source sources[] = {
        {"src/mlir/*.c", pieces, FUZZ_MLIR, find_word},
        {"src/compile/interp*.c", pieces, FUZZ_MLIR, find_word},
        {"src/pdll/*.c", pieces, FUZZ_PDLL, find_word},
        {"src/builtins/*.c", pieces, FUZZ_PDLL, find_word},
        {"src/gtir/*.c", pieces, FUZZ_GTIR, find_word},
        {"src/dialects/*.c", pieces, FUZZ_DIALECT, find_word},
        {"src/mlir/directive*.c", pieces, FUZZ_DIALECT, find_word},
        {"src/builtins/*.c", pieces, FUZZ_IMAGE, find_word},
    };
    for (size_t i = 0; i < LENGTH_OF(sources); i++)
        gather(&sources[i], on_word);
}
