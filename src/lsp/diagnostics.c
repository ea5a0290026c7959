/* Checks a document as `pdlvm check` does, and publishes what that says.
 *
 * The library asks for memory all through a load. So the allocator is where a long check looks up
 * from its work: to publish what it has so far, or to give up for a message by refusing. */
#include "cli/json_text.h"
#include "lsp/server.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SLOW_MILLISECONDS = 50, LOOK_MILLISECONDS = 5, PUBLISH_MILLISECONDS = 300 };
enum { MOST_DIAGNOSTICS = 1000 };

typedef struct {
    server *server;
    document *text;
    position_counter counter;
    json_t *diagnostics;
    json_t *last;        /* which takes the notes that follow; or NULL */
    bool last_is_placed; /* in the document */
    bool may_yield, has_yielded;
    int64_t start, next_look, next_publication;
} check;

static void publish(check *self) {
    document *text = self->text;
    if (!text->is_edited && json_equal(text->diagnostics, self->diagnostics))
        return;
    json_decref(text->diagnostics);
    text->diagnostics = json_deep_copy(self->diagnostics);
    channel_send(&self->server->channel,
                 json_pack("{s:s, s:{s:s, s:I, s:O}}", "method", "textDocument/publishDiagnostics",
                           "params", "uri", text->uri, "version", text->version, "diagnostics",
                           self->diagnostics));
}

static void look_up(check *self) {
    int64_t now = now_ms();
    if (now < self->next_look || self->has_yielded)
        return;
    self->next_look = now + LOOK_MILLISECONDS;
    self->has_yielded = channel_has_input(&self->server->channel, 0);
    if (self->has_yielded || now < self->next_publication || !self->text->is_edited)
        return;
    self->next_publication = now + 2 * (now - self->start);
    publish(self);
}

static void *resize_unless_wanted_elsewhere(void *block, size_t size, void *user) {
    check *self = user;
    if (!size) {
        free(block);
        return NULL;
    }
    if (self->may_yield)
        look_up(self);
    return self->has_yielded ? NULL : realloc(block, size);
}

static size_t word_size(const char *at, size_t most, bool takes_dots) {
    size_t size = 0;
    while (size < most &&
           (isalnum((unsigned char)at[size]) || at[size] == '_' || (takes_dots && at[size] == '.')))
        size++;
    return size;
}

static bool quotes(const char *message, const char *word, size_t size) {
    for (const char *at = message; (at = strchr(at, '\'')); at++)
        if (strncmp(at + 1, word, size) == 0 && at[1 + size] == '\'')
            return true;
    return false;
}

/* A diagnostic has only a point, so the token there is its range. Dots belong to that if the
 * message has them too, as in the name of an op. */
static pdlvm_span span_of(const pdlvm_diagnostic *diagnostic) {
    pdlvm_span span = {diagnostic->place, diagnostic->place};
    if (!span.start.line_text || span.start.column > span.start.line_size)
        return span;
    const char *at = span.start.line_text + span.start.column - 1;
    size_t most = span.start.line_size - (span.start.column - 1);
    const char *quote = *at == '"' ? memchr(at + 1, '"', most - 1) : NULL;
    size_t size = word_size(at, most, true);
    if (quote)
        size = (size_t)(quote + 1 - at);
    else if (!quotes(diagnostic->message, at, size))
        size = word_size(at, most, false);
    span.end.column += size ? (uint32_t)size : 1;
    return span;
}

static void add_related(check *self, const pdlvm_diagnostic *diagnostic) {
    json_t *location = location_of(&self->counter, span_of(diagnostic));
    if (location)
        json_array_append_new(json_object_get(self->last, "relatedInformation"),
                              json_pack("{s:o, s:o}", "location", location, "message",
                                        json_text(diagnostic->message)));
}

static json_t *message_with_place(const pdlvm_diagnostic *diagnostic) {
    const pdlvm_place *place = &diagnostic->place;
    const char *slash = place->file ? strrchr(place->file, '/') : NULL;
    char text[2048], line[16] = "";
    if (place->line)
        snprintf(line, sizeof line, ":%u", place->line);
    snprintf(text, sizeof text, "%s%s: %s",
             slash         ? slash + 1
             : place->file ? place->file
                           : "pdlvm",
             line, diagnostic->message);
    return json_text(text);
}

/* What lies in another file is shown at the first of its notes that lies in this one. That is the
 * `#include` that leads there. Without one, it is shown at the top. */
static void collect(const pdlvm_diagnostic *diagnostic, void *user) {
    enum { ERROR = 1, WARNING = 2 };
    check *self = user;
    const char *file = diagnostic->place.file;
    bool is_here = file && strcmp(file, self->text->name) == 0;
    if (diagnostic->severity == PDLVM_NOTE && self->last && is_here && !self->last_is_placed) {
        json_object_set_new(self->last, "range", range_of(&self->counter, span_of(diagnostic)));
        self->last_is_placed = true;
        return;
    }
    if (diagnostic->severity == PDLVM_NOTE) {
        if (self->last)
            add_related(self, diagnostic);
        return;
    }
    self->last = NULL;
    if (diagnostic->severity != PDLVM_ERROR &&
        json_array_size(self->diagnostics) >= MOST_DIAGNOSTICS)
        return;
    json_t *added = json_pack(
        "{s:o, s:i, s:s, s:o, s:[]}", "range",
        range_of(&self->counter, is_here ? span_of(diagnostic) : (pdlvm_span){.start.line = 0}),
        "severity", diagnostic->severity == PDLVM_ERROR ? ERROR : WARNING, "source", "pdlvm",
        "message", is_here ? json_text(diagnostic->message) : message_with_place(diagnostic),
        "relatedInformation");
    self->last = json_array_append_new(self->diagnostics, added) == 0 ? added : NULL;
    self->last_is_placed = is_here;
    if (self->last && !is_here)
        add_related(self, diagnostic);
}

static pdlvm_status load(workspace *work, const pdlvm_input *inputs, size_t count,
                         pdlvm_load_options options, void *user) {
    (void)user;
    options.flags = PDLVM_LOAD_ALLOW_UNBOUND | PDLVM_LOAD_LINT;
    return ends_in(inputs->name, ".dialect")
               ? pdlvm_dialect_load(work->context, inputs)
               : pdlvm_program_load(work->context, inputs, count, &options, &work->program);
}

void check_document(server *self, document *text, bool may_yield) {
    int64_t start = now_ms();
    check state = {self,
                   text,
                   {.all = self->documents},
                   json_array(),
                   .may_yield = may_yield,
                   .start = start,
                   .next_look = start + (text->is_slow ? 0 : SLOW_MILLISECONDS),
                   .next_publication = start + PUBLISH_MILLISECONDS};
    terminal_divert(collect, &state);
    read_document(self, text, resize_unless_wanted_elsewhere, load, &state);
    terminal_divert(NULL, NULL);
    text->is_slow = state.has_yielded || now_ms() - start > SLOW_MILLISECONDS;
    if (!state.has_yielded) {
        publish(&state);
        text->is_edited = text->is_stale = false;
    }
    json_decref(state.diagnostics);
}
