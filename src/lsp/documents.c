#include "lsp/documents.h"

#include "cli/cli.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static size_t size_of_mark(const document *self) {
    size_t size = strlen(byte_order_mark);
    return strncmp(self->text, byte_order_mark, size) == 0 ? size : 0;
}

document *document_find(document *all, const char *uri) {
    while (all && (!uri || strcmp(all->uri, uri) != 0))
        all = all->next;
    return all;
}

/* What is no file, such as a new buffer, is named as if it lay in the current folder. */
static char *name_for(const char *uri, const char *language) {
    char *name = calloc(strlen(uri) + sizeof ".pdll", 1);
    if (!name)
        return NULL;
    const char *at = uri;
    bool is_file = strncasecmp(uri, "file:", strlen("file:")) == 0;
    at += is_file ? strlen("file:") : 0;
    at += is_file && strncmp(at, "//", 2) == 0 ? 2 + strcspn(at + 2, "/") : 0;
    char *end = name;
    for (; *at; at++, end++) {
        *end = *at;
        if (!is_file && *at == '/')
            *end = '_';
        if (is_file && *at == '%' && isxdigit((unsigned char)at[1]) &&
            isxdigit((unsigned char)at[2])) {
            *end = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
    }
    if (!ends_in(name, ".pdll") && !ends_in(name, ".mlir") && !ends_in(name, ".dialect"))
        stpcpy(end, strcmp(language, "mlir") == 0 ? ".mlir" : ".pdll");
    return name;
}

document *document_open(document **all, const char *uri, const char *language) {
    document_close(all, document_find(*all, uri));
    document *opened = malloc(sizeof *opened);
    if (!opened)
        return NULL;
    *opened = (document){*all, strdup(uri), name_for(uri, language), .text = strdup("")};
    *all = opened;
    if (opened->uri && opened->name && opened->text)
        return opened;
    document_close(all, opened);
    return NULL;
}

void document_close(document **all, document *closed) {
    if (!closed)
        return;
    while (*all != closed)
        all = &(*all)->next;
    *all = closed->next;
    json_decref(closed->diagnostics);
    free(closed->uri);
    free(closed->name);
    free(closed->text);
    free(closed);
}

/* What a byte of UTF-8 adds to the length in UTF-16. */
static size_t units_of(char byte) {
    unsigned char code = (unsigned char)byte;
    return (code & 0xC0) == 0x80 ? 0 : code >= 0xF0 ? 2 : 1;
}

bool document_place(const document *self, json_t *position, pdlvm_place *place) {
    json_int_t line, units;
    if (json_unpack(position, "{s:I, s:I}", "line", &line, "character", &units) != 0 || line < 0 ||
        units < 0)
        return false;
    const char *start = self->text, *end = self->text + self->size;
    uint32_t number = 0;
    for (const char *next; number < line && (next = memchr(start, '\n', (size_t)(end - start)));
         number++)
        start = next + 1;
    const char *at = number < line ? end : start;
    for (; at < end && *at != '\n' && *at != '\r' && (units > 0 || !units_of(*at)); at++)
        units -= (json_int_t)units_of(*at);
    size_t size = (size_t)(at - start), mark = number || !size ? 0 : size_of_mark(self);
    *place = (pdlvm_place){self->name, number + 1, (uint32_t)(size - mark) + 1, start, size};
    return true;
}

static bool find_offset(const document *self, json_t *position, size_t *offset) {
    pdlvm_place place;
    if (!document_place(self, position, &place))
        return false;
    *offset = (size_t)(place.line_text - self->text) + place.line_size;
    return true;
}

bool document_change(document *self, json_t *change) {
    json_t *range = json_object_get(change, "range");
    const char *added;
    size_t size, start = 0, end = self->size;
    if (json_unpack(change, "{s:s%}", "text", &added, &size) != 0 ||
        (json_is_object(range) && !(find_offset(self, json_object_get(range, "start"), &start) &&
                                    find_offset(self, json_object_get(range, "end"), &end))) ||
        end < start)
        return false;
    size_t total = self->size - (end - start) + size;
    char *text = malloc(total + 1);
    if (!text)
        return false;
    memcpy(text, self->text, start);
    memcpy(text + start, added, size);
    memcpy(text + start + size, self->text + end, self->size - end + 1);
    /* A carriage return alone ends a line for the protocol, but not for the library. */
    for (char *at = text; (at = memchr(at, '\r', total - (size_t)(at - text))); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    free(self->text);
    self->text = text;
    self->size = total;
    return true;
}

static const document *document_named(const document *all, const char *name) {
    while (all && strcmp(all->name, name) != 0)
        all = all->next;
    return all;
}

static size_t count_units(position_counter *counter, const char *line, size_t bytes) {
    enum { SHORT_LINE = 1024 };
    if (counter->line != line || bytes < SHORT_LINE)
        *counter = (position_counter){counter->all, .line = line};
    for (; counter->bytes < bytes; counter->bytes++)
        counter->units += units_of(line[counter->bytes]);
    for (; counter->bytes > bytes; counter->bytes--)
        counter->units -= units_of(line[counter->bytes - 1]);
    return counter->units;
}

static json_t *position_of(position_counter *counter, pdlvm_place place) {
    size_t units = place.column ? place.column - 1 : 0;
    if (place.line_text)
        units = count_units(counter, place.line_text,
                            units < place.line_size ? units : place.line_size);
    const document *open = place.line == 1 ? document_named(counter->all, place.file) : NULL;
    units += open && size_of_mark(open);
    return json_pack("{s:I, s:I}", "line", (json_int_t)(place.line ? place.line - 1 : 0),
                     "character", (json_int_t)units);
}

json_t *range_of(position_counter *counter, pdlvm_span span) {
    return json_pack("{s:o, s:o}", "start", position_of(counter, span.start), "end",
                     position_of(counter, span.end));
}

static json_t *uri_of(const document *all, const char *file) {
    const document *open = document_named(all, file);
    char path[PATH_MAX], other[PATH_MAX];
    if (!open && !realpath(file, path))
        return NULL;
    for (const document *each = all; each && !open; each = each->next)
        open = realpath(each->name, other) && strcmp(path, other) == 0 ? each : NULL;
    if (open)
        return json_string(open->uri);
    char uri[sizeof "file://" + 3 * sizeof path], *end = stpcpy(uri, "file://");
    for (const char *at = path; *at; at++)
        end += snprintf(end, sizeof "%00",
                        isalnum((unsigned char)*at) || strchr("/-._~", *at) ? "%c" : "%%%02X",
                        (unsigned char)*at);
    return json_string(uri);
}

json_t *location_of(position_counter *counter, pdlvm_span span) {
    json_t *uri = span.start.file ? uri_of(counter->all, span.start.file) : NULL;
    return uri ? json_pack("{s:o, s:o}", "uri", uri, "range", range_of(counter, span)) : NULL;
}
