/* Statuses and diagnostics, put into words for people. */
#include "base/compiler.h"
#include "base/terminal.h"
#include "pdlvm/core.h"

#include <stdio.h>
#include <string.h>

/* A long line is shown as a window around the caret. */
enum { SHOWN_BEFORE_CARET = 120, SHOWN_AFTER_CARET = 120 };

const char *pdlvm_version(void) {
    return PDLVM_VERSION;
}

const char *pdlvm_status_text(pdlvm_status status) {
    static const char *const texts[] = {
        [PDLVM_OK] = "success",
        [PDLVM_ERR_NO_MEMORY] = "out of memory",
        [PDLVM_ERR_SYNTAX] = "syntax error",
        [PDLVM_ERR_LIMIT] = "limit exceeded",
        [PDLVM_ERR_IO] = "input or output failed",
        [PDLVM_ERR_ARGUMENT] = "bad argument",
        [PDLVM_ERR_INVALID_IR] = "invalid IR",
        [PDLVM_ERR_INVALID_RULES] = "invalid rules",
        [PDLVM_ERR_NATIVE] = "native failed",
        [PDLVM_NO_MATCH] = "no match",
        [PDLVM_ERR_CANCELLED] = "cancelled",
        [PDLVM_COUNTEREXAMPLE] = "counterexample",
    };
    return (uint32_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

/* A diagnostic on its way to a file, which most often gets it in one write. */
typedef struct {
    FILE *file;
    size_t size;
    char data[2048];
} pending_text;

static void flush(pending_text *out) {
    (void)pdlvm_write_to_file(out->data, out->size, out->file);
    out->size = 0;
}

static void print_byte(pending_text *out, int byte) {
    if (out->size == sizeof out->data)
        flush(out);
    out->data[out->size++] = (char)byte;
}

static void print(pending_text *out, const char *string) {
    while (*string)
        print_byte(out, *string++);
}

static void print_visibly(pending_text *out, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        print_byte(out, visible_byte(data[i - (i > 0)], data[i]));
}

static void print_excerpt(pending_text *out, const pdlvm_place *place, bool in_color) {
    const char *line = place->line_text;
    size_t caret = place->column - 1 < place->line_size ? place->column - 1 : place->line_size;
    size_t from = caret > SHOWN_BEFORE_CARET ? caret - SHOWN_BEFORE_CARET : 0;
    size_t to =
        place->line_size - caret > SHOWN_AFTER_CARET ? caret + SHOWN_AFTER_CARET : place->line_size;
    while (from < caret && continues_character(line[from]))
        from++;
    while (to > caret && to < place->line_size && continues_character(line[to]))
        to--;
    print(out, from ? "..." : "");
    print_visibly(out, line + from, to - from);
    print(out, to < place->line_size ? "...\n" : "\n");
    print(out, from ? "   " : "");
    for (size_t at = from; at < caret; at++)
        if (!continues_character(line[at]))
            print_byte(out, line[at] == '\t' ? '\t' : ' ');
    print(out, in_color ? STYLE_BOLD STYLE_GREEN "^" STYLE_PLAIN "\n" : "^\n");
}

/* Any other message may hold a user's newline, which must not pass for the start of another. */
static void print_message(pending_text *out, const pdlvm_diagnostic *diagnostic) {
    const char *breaks = diagnostic->status == PDLVM_COUNTEREXAMPLE ? "\n" : "";
    for (const char *line = diagnostic->message; line;) {
        size_t size = strcspn(line, breaks);
        print_visibly(out, line, size);
        print_byte(out, '\n');
        line = line[size] ? line + size + 1 : NULL;
    }
}

static void print_diagnostic(FILE *file, const pdlvm_diagnostic *diagnostic, bool in_color) {
    static const char *const severities[] = {"error", "warning", "note"};
    static const char *const colors[] = {STYLE_RED, STYLE_MAGENTA, STYLE_CYAN};
    const pdlvm_place *place = &diagnostic->place;
    const char *subject = place->file ? place->file : "pdlvm";
    pending_text out = {.file = file};
    char position[32] = "";
    if (place->line)
        snprintf(position, sizeof position, ":%u:%u", place->line, place->column);
    print(&out, in_color ? STYLE_BOLD : "");
    print_visibly(&out, subject, strlen(subject));
    print(&out, position);
    print(&out, ": ");
    print(&out, in_color ? colors[diagnostic->severity] : "");
    print(&out, severities[diagnostic->severity]);
    print(&out, in_color ? ":" STYLE_PLAIN " " : ": ");
    print_message(&out, diagnostic);
    if (place->line_text)
        print_excerpt(&out, place, in_color);
    flush(&out);
}

void pdlvm_print_diagnostic(const pdlvm_diagnostic *diagnostic, void *file) {
    print_diagnostic(file, diagnostic, false);
}

void pdlvm_print_diagnostic_in_color(const pdlvm_diagnostic *diagnostic, void *file) {
    print_diagnostic(file, diagnostic, true);
}
