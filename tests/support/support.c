#include "support.h"

#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The capacity is implied: the power of two above the size. */
static char *buffer_extend(buffer *to, size_t size) {
    size_t capacity = 64;
    while (capacity <= to->size + size)
        capacity *= 2;
    if (!to->data || (capacity > 64 && to->size < capacity / 2)) {
        char *grown = realloc(to->data, capacity);
        if (!grown)
            abort();
        to->data = grown;
    }
    to->size += size;
    to->data[to->size] = '\0';
    return to->data + to->size - size;
}

void buffer_add(buffer *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_extend(to, size), size + 1, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const buffer *from) {
    return from->data ? from->data : "";
}

void buffer_clear(buffer *emptied) {
    free(emptied->data);
    *emptied = (buffer){0};
}

pdlvm_status buffer_write(const char *data, size_t size, void *to) {
    memcpy(buffer_extend(to, size), data, size);
    return PDLVM_OK;
}

static void record_diagnostic(const pdlvm_diagnostic *diagnostic, void *user) {
    static const char *const severities[] = {"error", "warning", "note"};
    const pdlvm_place *place = &diagnostic->place;
    buffer_add(user, "%s:%u:%u: %s: %s\n", place->file ? place->file : "", place->line,
               place->column, severities[diagnostic->severity], diagnostic->message);
}

static void *counted_resize(void *block, size_t size, void *user) {
    fixture *test = user;
    if (!size) {
        test->live_blocks--;
        free(block);
        return NULL;
    }
    test->allocations++;
    if (sweep_refuses(size))
        return NULL;
    test->live_blocks += !block;
    return realloc(block, size);
}

pdlvm_status fixture_create_context(fixture *test, const pdlvm_limit *limits, size_t count) {
    pdlvm_context_options options = {
        sizeof options, record_diagnostic, &test->diagnostics,  counted_resize,
        test,           .limits = limits,  .limit_count = count};
    return pdlvm_context_create(&options, &test->context);
}

pdlvm_status fixture_open(fixture *test) {
    return fixture_open_with_limits(test, NULL, 0);
}

pdlvm_status fixture_open_with_limits(fixture *test, const pdlvm_limit *limits, size_t count) {
    *test = (fixture){0};
    return fixture_create_context(test, limits, count);
}

void fixture_close(fixture *test) {
    pdlvm_context_destroy(test->context);
    buffer_clear(&test->diagnostics);
    buffer_clear(&test->output);
    assert_int_equal(test->live_blocks, 0);
}

int fixture_set_up(void **state) {
    *state = malloc(sizeof(fixture));
    return *state && fixture_open(*state) == PDLVM_OK ? 0 : -1;
}

int fixture_tear_down(void **state) {
    fixture_close(*state);
    free(*state);
    return 0;
}

pdlvm_input text_input(const char *name, const char *content) {
    return (pdlvm_input){.name = name, .text = content, .size = strlen(content)};
}

void check_ok(const fixture *test, pdlvm_status status, const char *file, int line) {
    if (status == PDLVM_OK)
        return;
    print_error("%s\n%s", pdlvm_status_text(status), buffer_text(&test->diagnostics));
    _fail(file, line);
}

void check_contains(const char *haystack, const char *needle, const char *file, int line) {
    if (strstr(haystack, needle))
        return;
    print_error("wanted:\n%s\n", needle);
    fprintf(stderr, "within:\n%s\n", haystack);
    _fail(file, line);
}
