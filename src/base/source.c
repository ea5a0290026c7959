#include "base/source.h"

#include "base/stream.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { SOURCE_MARK_STRIDE = 1024, FIRST_READ_SIZE = 1 << 16 };

struct source_mark {
    uint32_t line, line_start;
};

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static_assert(SOURCE_MARK_STRIDE <= UINT16_MAX, "the lines of a stride are counted in 16 bits");

static bool fits(job *job, const char *name, size_t size) {
    return size <= SOURCE_SIZE_LIMIT || JOB_FAIL(job, PDLVM_ERR_LIMIT, (pdlvm_place){.file = name},
                                                 "the input is larger than the limit of 2 GiB");
}

static bool fail_to_read(job *job, const char *name) {
    return JOB_FAIL(job, PDLVM_ERR_IO, (pdlvm_place){.file = name}, "cannot read the file: %s",
                    strerror(errno));
}

static bool read_stream(job *job, FILE *file, source *loaded) {
    struct stat facts;
    size_t expected = fstat(fileno(file), &facts) == 0 ? (size_t)facts.st_size : 0;
    if (!fits(job, loaded->name, expected))
        return false;
    /* A pipe reports no size, so the buffer doubles until a read leaves room. */
    for (size_t capacity = expected + FIRST_READ_SIZE;; capacity *= 2) {
        char *text = job_resize(job, loaded->text, capacity + SOURCE_PADDING, 1);
        if (!text)
            return false;
        loaded->text = text;
        expect_writes(text, loaded->size ? 0 : expected);
        size_t size =
            loaded->size + stream_read(file, text + loaded->size, capacity - loaded->size);
        if (!fits(job, loaded->name, size))
            return false;
        loaded->size = (uint32_t)size;
        if (size < capacity)
            return !ferror(file) || fail_to_read(job, loaded->name);
    }
}

static bool read_file(job *job, source *loaded) {
    FILE *file = stream_open(loaded->name);
    if (!file)
        return fail_to_read(job, loaded->name);
    bool ok = read_stream(job, file, loaded);
    fclose(file);
    return ok;
}

static bool copy_text(job *job, const pdlvm_input *input, source *loaded) {
    if (!fits(job, loaded->name, input->size))
        return false;
    loaded->text = job_alloc(job, input->size + SOURCE_PADDING, 1);
    if (!loaded->text)
        return false;
    expect_writes(loaded->text, input->size);
    memcpy(loaded->text, input->text, input->size);
    loaded->size = (uint32_t)input->size;
    return true;
}

/* Compilers make vector code of the count, which is much quicker than a search for each line. */
static struct source_mark advance(const source *source, struct source_mark mark, uint32_t from,
                                  uint32_t to) {
    const char *text = source->text + from;
    uint16_t count = 0;
    for (size_t i = 0; i < to - from; i++)
        count = (uint16_t)(count + (text[i] == '\n'));
    while (count && source->text[to - 1] != '\n')
        to--;
    return (struct source_mark){mark.line + count, count ? to : mark.line_start};
}

static bool mark_lines(job *job, source *source, size_t lines_before) {
    struct source_mark mark = {(uint32_t)lines_before + 1, 0};
    for (uint32_t at = 0; VEC_PUSH(job, &source->marks, mark); at += SOURCE_MARK_STRIDE) {
        if (source->size - at < SOURCE_MARK_STRIDE)
            return true;
        mark = advance(source, mark, at, at + SOURCE_MARK_STRIDE);
    }
    return false;
}

static bool load_bytes(job *job, const pdlvm_input *input, source *loaded) {
    if (!input || (!input->name && !input->text && !input->stream))
        return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                        "an input needs a text, a stream or a file name");
    const char *name = input->name ? input->name : "<text>";
    loaded->name = job_alloc(job, strlen(name) + 1, 1);
    if (!loaded->name)
        return false;
    memcpy(loaded->name, name, strlen(name) + 1);
    if (!(input->text     ? copy_text(job, input, loaded)
          : input->stream ? read_stream(job, input->stream, loaded)
                          : read_file(job, loaded)))
        return false;
    memset(loaded->text + loaded->size, 0, SOURCE_PADDING);
    return true;
}

static void drop_byte_order_mark(source *loaded) {
    uint32_t mark_size = sizeof byte_order_mark - 1;
    if (loaded->size >= mark_size && memcmp(loaded->text, byte_order_mark, mark_size) == 0) {
        loaded->size -= mark_size;
        memmove(loaded->text, loaded->text + mark_size, (size_t)loaded->size + SOURCE_PADDING);
    }
}

bool source_load_bytes(job *job, const pdlvm_input *input, source *loaded) {
    *loaded = (source){0};
    if (load_bytes(job, input, loaded))
        return true;
    source_free(job, loaded);
    return false;
}

bool source_load(job *job, const pdlvm_input *input, source *loaded) {
    if (!source_load_bytes(job, input, loaded))
        return false;
    drop_byte_order_mark(loaded);
    if (mark_lines(job, loaded, input->lines_before))
        return true;
    source_free(job, loaded);
    return false;
}

bool has_extension(const char *name, const char *extension) {
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}

bool source_copy(job *job, source *copy, const source *original) {
    pdlvm_input input = {original->name, original->text, .size = original->size};
    return !original->text || (source_load_bytes(job, &input, copy) &&
                               mark_lines(job, copy, original->marks.items[0].line - 1));
}

void source_free(const job *job, source *source) {
    job_free(job, source->name);
    job_free(job, source->text);
    job_free(job, source->marks.items);
    memset(source, 0, sizeof *source);
}

pdlvm_place source_place(const source *source, uint32_t offset) {
    uint32_t nearest = offset / SOURCE_MARK_STRIDE;
    struct source_mark mark =
        advance(source, source->marks.items[nearest], nearest * SOURCE_MARK_STRIDE, offset);
    /* The line is cut a little past the offset, so that a file of one long line costs no more. */
    uint32_t rest = source->size - offset;
    rest = rest < SOURCE_SHOWN_PAST_PLACE ? rest : SOURCE_SHOWN_PAST_PLACE;
    const char *start = source->text + mark.line_start;
    const char *end = memchr(source->text + offset, '\n', rest);
    end = end ? end : source->text + offset + rest;
    end -= end > start && end[-1] == '\r';
    return (pdlvm_place){source->name, mark.line, offset - mark.line_start + 1, start,
                         (size_t)(end - start)};
}

int decode_character(const unsigned char *at, unsigned *code) {
    int size = *at < 0x80   ? 1
               : *at < 0xC2 ? 0
               : *at < 0xE0 ? 2
               : *at < 0xF0 ? 3
               : *at < 0xF5 ? 4
                            : 0;
    *code = size > 1 ? *at & (0x7FU >> size) : *at;
    for (int i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3FU);
    }
    return size;
}

character_description describe_character(const char *at) {
    character_description said;
    unsigned code;
    if (!decode_character((const unsigned char *)at, &code))
        snprintf(said.text, sizeof said.text, "the byte 0x%02X, so the text is not UTF-8",
                 (unsigned char)*at);
    else
        snprintf(said.text, sizeof said.text, "the character U+%04X%s", code,
                 code == 0xA0                       ? " (a no-break space)"
                 : code == 0x1B                     ? " (a terminal's colour code)"
                 : code == 0xFEFF                   ? " (a byte-order mark)"
                 : code >= 0x2018 && code <= 0x201F ? " (a typographic quote)"
                                                    : "");
    return said;
}
