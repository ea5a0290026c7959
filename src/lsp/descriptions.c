/* The text that hover and completion show for a name. */
#include "cli/json_text.h"
#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

/* The rows of the manual's tables of built-ins: see cmake/BuiltinRows.cmake. */
extern const unsigned char builtin_rows[];

/* The first row that has a call of that name in its first cell; or NULL. */
static const char *find_row(const char *name) {
    const char *rows = (const char *)builtin_rows;
    char call[128];
    snprintf(call, sizeof call, "`%s(", name);
    for (const char *at = rows; (at = strstr(at, call)); at++) {
        const char *bar = at;
        while (*bar != '|')
            bar--;
        if (bar[-1] == '\n')
            return bar;
    }
    return NULL;
}

/* Links lead to other pages of the manual, so only their words are kept. */
static void write_cell(FILE *out, const char *at, const char *end) {
    for (bool is_code = false; at < end; at++) {
        is_code ^= *at == '`';
        if (!is_code && at[0] == ']' && at[1] == '(')
            at += strcspn(at, ")\n");
        else if ((is_code || *at != '[') && !(at[0] == '\\' && at[1] == '|'))
            fputc(*at, out);
    }
}

/* The calls in the first cell, and the sentence in the last. */
static void write_row(FILE *out, const char *row) {
    const char *end = row + strcspn(row, "\r\n") - strlen(" |"), *last = end;
    while (last[-1] != ' ' || last[-2] != '|' || last[-3] != ' ')
        last--;
    write_cell(out, row + strlen("| "), strstr(row, " | "));
    fputs(": ", out);
    write_cell(out, last, end);
}

/* Code in backticks is the only markup that a comment has. */
static void write_comment(FILE *out, const char *comment, bool is_markdown) {
    for (bool is_code = false; *comment; comment++) {
        is_code ^= *comment == '`' && (is_code || strchr(comment + 1, '`'));
        if (is_markdown && !is_code && strchr("\\<>[]*_#&~", *comment))
            fputc('\\', out);
        fputc(*comment, out);
    }
}

json_t *describe(const pdlvm_name *name, bool is_markdown) {
    held_output text;
    if (!*name->signature || !hold_output(&text))
        return NULL;
    const char *row = name->role == PDLVM_NAME_BUILT_IN ? find_row(name->name) : NULL;
    fprintf(text.stream, is_markdown ? "```pdll\n%s\n```" : "%s", name->signature);
    fputs(row || *name->comment ? "\n\n" : "", text.stream);
    if (row)
        write_row(text.stream, row);
    write_comment(text.stream, name->comment, is_markdown);
    json_t *content = fclose(text.stream) != 0
                          ? NULL
                          : json_pack("{s:s, s:o}", "kind", is_markdown ? "markdown" : "plaintext",
                                      "value", json_text(text.text));
    free(text.text);
    return content;
}
