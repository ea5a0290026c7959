#include "table.h"

#include "engine.h"

#include <stdlib.h>
#include <string.h>

static const char *const section_names[SECTION_COUNT] = {
    "rules",  "pdll",   "rules-file", "matcher",    "rewriter",    "input", "more-rules",
    "driver", "output", "matches",    "load-error", "load-errors", "error", "warnings"};

static _Noreturn void give_up(const char *problem, const char *subject) {
    fprintf(stderr, "%s: %s\n", problem, subject);
    exit(EXIT_FAILURE);
}

/* Ends `text` at the separator, and gives what follows that; or NULL. */
static char *cut_at(char *text, const char *separator) {
    char *found = strstr(text, separator);
    if (!found)
        return NULL;
    *found = '\0';
    return found + strlen(separator);
}

static void read_section(table_case *row, char *text) {
    size_t name_size = strcspn(text, " \n");
    for (size_t end = strlen(text); end > name_size && text[end - 1] == '\n'; end--)
        text[end - 1] = '\0';
    const char *content = text + name_size + (text[name_size] != '\0');
    text[name_size] = '\0';
    size_t which = 0;
    while (which < SECTION_COUNT && strcmp(section_names[which], text) != 0)
        which++;
    if (which == SECTION_COUNT || row->sections[which])
        give_up("a section is unknown or repeated", text);
    row->sections[which] = content;
}

static void inherit(table_case *row, const table_case *previous) {
    const char **sections = row->sections;
    bool has_rules = false;
    for (section which = SECTION_RULES; which <= SECTION_REWRITER; which++)
        has_rules = has_rules || sections[which];
    for (section which = SECTION_RULES; !has_rules && which <= SECTION_REWRITER; which++)
        sections[which] = previous->sections[which];
    if (!sections[SECTION_INPUT])
        sections[SECTION_INPUT] = previous->sections[SECTION_INPUT];
}

table table_read(const char *path) {
    table read = {0};
    buffer_add(&read.text, "\n");
    if (!add_file(&read.text, path))
        give_up("cannot read", path);
    for (char *text = cut_at(read.text.data, "\n=== "), *next; text; text = next) {
        next = cut_at(text, "\n=== ");
        table_case row = {.title = text};
        for (char *part = cut_at(text, "\n--- "), *rest; part; part = rest) {
            rest = cut_at(part, "\n--- ");
            read_section(&row, part);
        }
        if (read.count)
            inherit(&row, &read.cases[read.count - 1]);
        table_case *grown = realloc(read.cases, (read.count + 1) * sizeof row);
        if (!grown)
            abort();
        read.cases = grown;
        read.cases[read.count++] = row;
    }
    if (!read.count)
        give_up("there are no cases in", path);
    return read;
}

void table_free(table *read) {
    buffer_clear(&read->text);
    free(read->cases);
}

/* Each body starts on the first line, so that errors cite its own line numbers. */
void add_rules_of(buffer *to, const table_case *row) {
    const char *const *sections = row->sections;
    if (sections[SECTION_RULES])
        buffer_add(to, "%s", sections[SECTION_RULES]);
    else if (sections[SECTION_PDLL])
        buffer_add(to, "%s", sections[SECTION_PDLL]);
    else if (sections[SECTION_RULES_FILE])
        assert_true(add_file(to, sections[SECTION_RULES_FILE]));
    else if (sections[SECTION_MATCHER])
        buffer_add(
            to,
            "pdl_interp.func @matcher(%%op: !pdl.operation) { %s\n"
            "^yes: pdl_interp.record_match @rewriters::@yes : benefit(1), loc([%%op]) -> ^no\n"
            "^no: pdl_interp.finalize }\n"
            "module @rewriters { pdl_interp.func @yes() { pdl_interp.finalize } }",
            sections[SECTION_MATCHER]);
    else
        buffer_add(to,
                   "module @rewriters { pdl_interp.func @rewrite(%%op: !pdl.operation) { %s\n"
                   "pdl_interp.finalize } }\n"
                   "pdl_interp.func @matcher(%%op: !pdl.operation) {\n"
                   "pdl_interp.check_operation_name of %%op is \"t.root\" -> ^yes, ^no\n"
                   "^yes: pdl_interp.record_match @rewriters::@rewrite(%%op : !pdl.operation)\n"
                   ": benefit(1), loc([%%op]) -> ^no\n"
                   "^no: pdl_interp.finalize }",
                   sections[SECTION_REWRITER]);
}

const char *rules_name_of(const table_case *row) {
    const char *file = row->sections[SECTION_RULES_FILE];
    return row->sections[SECTION_PDLL] ? "rules.pdll" : file ? file : "rules";
}
