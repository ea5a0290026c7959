/* A text that was read. Positions in it are byte offsets, turned into lines only when shown. */
#ifndef PDLVM_BASE_SOURCE_H
#define PDLVM_BASE_SOURCE_H

#include "base/vec.h"

enum {
    SOURCE_SIZE_LIMIT = INT32_MAX - 1024,
    SOURCE_SHOWN_PAST_PLACE = 1024, /* where a place cuts a long line */
    SOURCE_PADDING = 32 /* NULs after the text, so that scanners need not test for its end */
};

typedef struct {
    char *name;
    char *text; /* without any byte-order mark */
    uint32_t size;
    /* The line and its start at every SOURCE_MARK_STRIDE bytes, to bound a look-up. */
    VEC(struct source_mark) marks;
} source;

bool source_load(job *job, const pdlvm_input *input, source *loaded);

/* Loads the name and the bytes just as they are, for what is no text and has no places. */
bool source_load_bytes(job *job, const pdlvm_input *input, source *loaded);

/* `copy` must be zeroed, and stays so if `original` is. */
bool source_copy(job *job, source *copy, const source *original);
void source_free(const job *job, source *source);
pdlvm_place source_place(const source *source, uint32_t offset);

/* Gives the size of the UTF-8 character at `at`, or 0 if there is none. */
int decode_character(const unsigned char *at, unsigned *code);

typedef struct {
    char text[64];
} character_description;

/* Names, for an error, the character at `at` that is no printable ASCII: most are hard to see. */
character_description describe_character(const char *at);

/* In any case of letters. `extension` has its dot, and `name` may be NULL. */
bool has_extension(const char *name, const char *extension);

#endif
