/* Statuses and diagnostics, put into words for people. */
#include "base/compiler.h"
#include "pdlvm/core.h"

#include <stdio.h>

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

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Control characters in a user's text must not reach the terminal. */
static void print_visibly(FILE *file, char byte) {
    bool is_control = ((unsigned char)byte < ' ' && byte != '\t') || byte == '\x7F';
    fputc(is_control ? '?' : byte, file);
}

static void print_excerpt(FILE *file, const pdlvm_place *place) {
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
    for (size_t at = from; at < to; at++)
        print_visibly(file, line[at]);
    fputs(to < place->line_size ? "...\n" : "\n", file);
    fputs(from ? "   " : "", file);
    for (size_t at = from; at < caret; at++)
        if (!continues_character(line[at]))
            fputc(line[at] == '\t' ? '\t' : ' ', file);
    fputs("^\n", file);
}

void pdlvm_print_diagnostic(const pdlvm_diagnostic *diagnostic, void *file) {
    static const char *const severities[] = {"error", "warning", "note"};
    const pdlvm_place *place = &diagnostic->place;
    fputs(place->file ? place->file : "pdlvm", file);
    if (place->line)
        fprintf(file, ":%u:%u", place->line, place->column);
    fprintf(file, ": %s: ", severities[diagnostic->severity]);
    for (const char *at = diagnostic->message; *at; at++)
        print_visibly(file, *at);
    fputc('\n', file);
    if (place->line_text)
        print_excerpt(file, place);
}

pdlvm_status pdlvm_write_to_file(const char *data, size_t size, void *file) {
    return fwrite(data, 1, size, file) == size ? PDLVM_OK : PDLVM_ERR_IO;
}
