/* A file in memory, handed out in the pieces between its markers. */
#ifndef PDLVM_CLI_SPLITTER_H
#define PDLVM_CLI_SPLITTER_H

#include "cli/cli.h"

typedef struct {
    const char *name, *marker;
    char *text;
    size_t size;
    size_t given;                 /* where the last piece ended */
    size_t line_count, line_size; /* of the text before that: whole lines, and bytes after them */
    bool has_started;
} splitter;

/* `name` is NULL for standard input. With no marker, the whole text is one piece. */
bool splitter_open(splitter *self, const char *name, const cli_options *options);
void splitter_close(splitter *self);

/* Gives false at the end. The piece lasts until the next call, and starts with blank space that
 * puts its text on the column that it has in the file. */
bool splitter_next(splitter *self, pdlvm_input *piece);

/* Whether the last piece ends before that line, and another follows. */
static inline bool splitter_is_before(const splitter *self, uint32_t line) {
    return self->line_count + 1 < line && self->given < self->size;
}

#endif
