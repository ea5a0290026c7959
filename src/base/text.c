#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 256, DRAINED_CAPACITY = 1 << 16 };

static void give_to_writer(text *out, const char *data, size_t size) {
    if (size && job_ok(out->job) && out->writer(data, size, out->writer_user) != PDLVM_OK)
        job_report(out->job, PDLVM_ERROR, PDLVM_ERR_IO, NOWHERE, "cannot write the output");
}

static void drain(text *out) {
    give_to_writer(out, out->data, out->size);
    out->size = 0;
}

void text_pass_on(text *out, const char *data, size_t size) {
    drain(out);
    give_to_writer(out, data, size);
}

bool text_make_room(text *out, size_t size) {
    if (out->writer)
        drain(out);
    if (size < out->capacity - out->size)
        return true;
    size_t capacity = out->capacity * 2 + size + (out->writer ? DRAINED_CAPACITY : FIRST_CAPACITY);
    char *data = job_resize(out->job, out->data, capacity, 1);
    if (!data)
        return false;
    out->data = data;
    out->capacity = capacity;
    return true;
}

pdlvm_status text_receive(const char *data, size_t size, void *out) {
    text_add_bytes(out, data, size);
    return PDLVM_OK;
}

void text_add_number(text *out, uint64_t number) {
    char digits[20];
    size_t at = sizeof digits;
    do
        digits[--at] = (char)('0' + number % 10);
    while (number /= 10);
    text_add_bytes(out, digits + at, sizeof digits - at);
}

void text_add_format(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (size < 0 || !text_reserve(out, (size_t)size))
        return;
    va_start(arguments, format);
    out->size += (size_t)vsnprintf(out->data + out->size, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

void text_add_quoted(text *out, const char *data, size_t size) {
    static const char hex[] = "0123456789ABCDEF";
    text_add_char(out, '"');
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)data[i];
        if (byte == '\\')
            text_add(out, "\\\\");
        else if (byte >= ' ' && byte <= '~' && byte != '"')
            text_add_char(out, data[i]);
        else
            text_add_bytes(out, (char[]){'\\', hex[byte >> 4], hex[byte & 15]}, 3);
    }
    text_add_char(out, '"');
}

void text_add_excerpt(text *out, const char *data, size_t size, size_t most) {
    size_t written = 0;
    bool follows_blank = false;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)data[i];
        bool continues_character = (byte & 0xC0) == 0x80;
        if (byte <= ' ' || byte == 0x7F) {
            follows_blank = written != 0;
            continue;
        }
        if (written >= most && !continues_character) {
            text_add(out, "...");
            return;
        }
        if (follows_blank)
            text_add_char(out, ' ');
        text_add_char(out, data[i]);
        written += 1U + follows_blank;
        follows_blank = false;
    }
}

const char *text_string(text *out) {
    if (!out->capacity && !text_reserve(out, 0))
        return "";
    out->data[out->size] = '\0';
    return out->data;
}

bool text_finish(text *out) {
    if (out->writer)
        drain(out);
    job_free(out->job, out->data);
    out->data = NULL;
    out->size = out->capacity = 0;
    return job_ok(out->job);
}
