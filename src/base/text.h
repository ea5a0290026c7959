/* Text being written. Appending never returns a failure: it sticks in the job. */
#ifndef PDLVM_BASE_TEXT_H
#define PDLVM_BASE_TEXT_H

#include "base/job.h"

#include <string.h>

/* With a writer, the text drains to it whenever the buffer fills. Without, it accumulates. */
typedef struct {
    job *job;
    pdlvm_writer writer;
    void *writer_user;
    char *data;
    size_t size, capacity;
} text;

bool text_make_room(text *out, size_t size);

/* Makes room for `size` bytes at `out->data + out->size`. */
static inline bool text_reserve(text *out, size_t size) {
    return !FAILS_ON_PURPOSE(out->job) &&
           (LIKELY(size < out->capacity - out->size) || text_make_room(out, size));
}

static inline void text_add_bytes(text *out, const char *data, size_t size) {
    if (text_reserve(out, size)) {
        char *end = out->data + out->size;
        out->size += size;
        memcpy(end, data, size);
    }
}

static inline void text_add(text *out, const char *string) {
    text_add_bytes(out, string, strlen(string));
}

static inline void text_add_char(text *out, char character) {
    if (text_reserve(out, 1))
        out->data[out->size++] = character;
}

/* A pdlvm_writer that appends to `out`, a text. */
pdlvm_status text_receive(const char *data, size_t size, void *out);

void text_add_number(text *out, uint64_t number);
void text_add_format(text *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* In double quotes, with MLIR's escapes: `\\`, and `\XX` for all but printable ASCII. */
void text_add_quoted(text *out, const char *data, size_t size);

/* Users' text for one line of a message: trimmed, with a space for each run of blanks and control
 * characters, and cut with "..." past `most` bytes. */
void text_add_excerpt(text *out, const char *data, size_t size, size_t most);

/* For text that has a writer: gives that the bytes as they lie, after all before them. */
void text_pass_on(text *out, const char *data, size_t size);

/* What has accumulated, terminated; "" if memory ran out. */
const char *text_string(text *out);

/* Drains the rest to the writer, if there is one, and frees the buffer. Gives job_ok. */
bool text_finish(text *out);

#endif
