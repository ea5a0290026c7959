#include "cli/splitter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_all(splitter *self, FILE *file) {
    enum { FIRST_READ_SIZE = 1 << 16 };
    struct stat facts;
    size_t expected = fstat(fileno(file), &facts) == 0 ? (size_t)facts.st_size : 0;
    for (size_t capacity = expected + FIRST_READ_SIZE; expected <= INT32_MAX; capacity *= 2) {
        char *text = realloc(self->text, capacity);
        if (!text)
            return complain(self->name, "out of memory");
        self->text = text;
        expected = self->size += fread(text + self->size, 1, capacity - self->size, file);
        if (self->size < capacity && self->size <= INT32_MAX)
            return !ferror(file) ||
                   complain(self->name, "cannot read the file: %s", strerror(errno));
    }
    return complain(self->name, "the input is larger than the limit of 2 GiB");
}

bool splitter_open(splitter *self, const char *name, const char *marker) {
    *self = (splitter){.name = name ? name : "<stdin>", .marker = marker};
    FILE *file = name ? fopen(name, "rb") : stdin;
    if (!file)
        return complain(name, "cannot read the file: %s", strerror(errno));
    bool ok = read_all(self, file);
    if (name)
        fclose(file);
    if (!ok)
        splitter_close(self);
    return ok;
}

void splitter_close(splitter *self) {
    free(self->text);
    self->text = NULL;
}

/* As in mlir-opt, a marker counts wherever it stands. Gives the text's size if there is none. */
static size_t find_marker(const splitter *self, size_t from) {
    size_t marker_size = self->marker ? strlen(self->marker) : 0;
    for (size_t at = from; marker_size && at + marker_size <= self->size; at++)
        if (self->text[at] == *self->marker &&
            memcmp(self->text + at, self->marker, marker_size) == 0)
            return at;
    return self->size;
}

static void count_lines(splitter *self, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) {
        self->line_count += self->text[at] == '\n';
        self->line_size = self->text[at] == '\n' ? 0 : self->line_size + 1;
    }
}

bool splitter_next(splitter *self, pdlvm_input *piece) {
    if (self->has_started && self->given == self->size)
        return false;
    size_t start = self->has_started ? self->given + strlen(self->marker) : 0;
    count_lines(self, self->given, start);
    /* The blank space overwrites what stood before it on its line. */
    char *padded = memset(self->text + start - self->line_size, ' ', self->line_size);
    size_t lines_before = self->line_count;
    self->given = find_marker(self, start);
    self->has_started = true;
    count_lines(self, start, self->given);
    *piece = (pdlvm_input){.name = self->name,
                           .text = padded,
                           .size = (size_t)(self->text + self->given - padded),
                           .lines_before = lines_before};
    return true;
}
