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
    };
    return (uint32_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

static void print_visibly(FILE *file, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        fputc(visible_byte(data[i - (i > 0)], data[i]), file);
}

static void print_excerpt(FILE *file, const pdlvm_place *place, bool in_color) {
    const char *line = place->line_text;
    size_t caret = place->column - 1 < place->line_size ? place->column - 1 : place->line_size;
    size_t from = caret > SHOWN_BEFORE_CARET ? caret - SHOWN_BEFORE_CARET : 0;
    size_t to =
        place->line_size - caret > SHOWN_AFTER_CARET ? caret + SHOWN_AFTER_CARET : place->line_size;
    while (from < caret && continues_character(line[from]))
        from++;
    while (to > caret && to < place->line_size && continues_character(line[to]))
        to--;
    fputs(from ? "..." : "", file);
    print_visibly(file, line + from, to - from);
    fputs(to < place->line_size ? "...\n" : "\n", file);
    fputs(from ? "   " : "", file);
    for (size_t at = from; at < caret; at++)
        if (!continues_character(line[at]))
            fputc(line[at] == '\t' ? '\t' : ' ', file);
    fputs(in_color ? STYLE_BOLD STYLE_GREEN "^" STYLE_PLAIN "\n" : "^\n", file);
}

static void print_diagnostic(FILE *file, const pdlvm_diagnostic *diagnostic, bool in_color) {
    static const char *const severities[] = {"error", "warning", "note"};
    static const char *const colors[] = {STYLE_RED, STYLE_MAGENTA, STYLE_CYAN};
    const pdlvm_place *place = &diagnostic->place;
    const char *subject = place->file ? place->file : "pdlvm";
    fputs(in_color ? STYLE_BOLD : "", file);
    print_visibly(file, subject, strlen(subject));
    if (place->line)
        fprintf(file, ":%u:%u", place->line, place->column);
    fprintf(file, ": %s%s:%s ", in_color ? colors[diagnostic->severity] : "",
            severities[diagnostic->severity], in_color ? STYLE_PLAIN : "");
    print_visibly(file, diagnostic->message, strlen(diagnostic->message));
    fputc('\n', file);
    if (place->line_text)
        print_excerpt(file, place, in_color);
}

void pdlvm_print_diagnostic(const pdlvm_diagnostic *diagnostic, void *file) {
    print_diagnostic(file, diagnostic, false);
}

void pdlvm_print_diagnostic_in_color(const pdlvm_diagnostic *diagnostic, void *file) {
    print_diagnostic(file, diagnostic, true);
}

pdlvm_status pdlvm_write_to_file(const char *data, size_t size, void *file) {
    return fwrite(data, 1, size, file) == size ? PDLVM_OK : PDLVM_ERR_IO;
}
