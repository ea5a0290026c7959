/* Takes the messages in turn, and checks documents while none is waiting. */
#include "lsp/server.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMETERS = -32602,
    NOT_INITIALIZED = -32002
};

/* The pause in typing after which slow checks, and those of other documents, begin. */
enum { PAUSE_MILLISECONDS = 150 };

static void reply(server *self, json_t *id, json_t *result) {
    channel_send(&self->channel, json_pack("{s:O, s:o?}", "id", id, "result", result));
}

static void refuse(server *self, json_t *id, int code, const char *message) {
    channel_send(&self->channel, json_pack("{s:O?, s:{s:i, s:s}}", "id", id, "error", "code", code,
                                           "message", message));
}

static bool lists_markdown(json_t *formats) {
    for (size_t i = 0; i < json_array_size(formats); i++) {
        const char *format = json_string_value(json_array_get(formats, i));
        if (format && strcmp(format, "markdown") == 0)
            return true;
    }
    return false;
}

static json_t *initialize(server *self, json_t *parameters) {
    enum { INCREMENTAL = 2 };
    json_t *can = json_object_get(json_object_get(parameters, "capabilities"), "textDocument");
    json_t *item = json_object_get(json_object_get(can, "completion"), "completionItem");
    self->hover_is_markdown =
        lists_markdown(json_object_get(json_object_get(can, "hover"), "contentFormat"));
    self->completion_is_markdown = lists_markdown(json_object_get(item, "documentationFormat"));
    self->outline_is_nested = json_is_true(json_object_get(json_object_get(can, "documentSymbol"),
                                                           "hierarchicalDocumentSymbolSupport"));
    self->stage = SERVES;
    json_t *capabilities = json_pack(
        "{s:{s:b, s:i, s:b}, s:{s:[sssss]}, s:b, s:b, s:b, s:b}", "textDocumentSync", "openClose",
        true, "change", INCREMENTAL, "save", true, "completionProvider", "triggerCharacters", ".",
        "<", "{", "\"", "/", "hoverProvider", true, "definitionProvider", true,
        "referencesProvider", true, "documentSymbolProvider", true);
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities", capabilities, "serverInfo", "name",
                     "pdlvm", "version", pdlvm_version());
}

static void shut_down(server *self) {
    for (document *each = self->documents; each; each = each->next)
        if (each->is_edited)
            check_document(self, each, false);
    self->stage = IS_SHUT_DOWN;
}

static const char *uri_in(json_t *parameters) {
    return json_string_value(json_object_get(json_object_get(parameters, "textDocument"), "uri"));
}

static const struct {
    const char *method;
    json_t *(*answer)(const request *asked);
    bool has_position;
} questions[] = {{"textDocument/completion", answer_completion, true},
                 {"textDocument/hover", answer_hover, true},
                 {"textDocument/definition", answer_definition, true},
                 {"textDocument/references", answer_references, true},
                 {"textDocument/documentSymbol", answer_outline, false}};

enum { QUESTION_COUNT = sizeof questions / sizeof *questions };

static void answer_question(server *self, json_t *id, const char *method, json_t *parameters) {
    size_t row = 0;
    while (row < QUESTION_COUNT && strcmp(questions[row].method, method) != 0)
        row++;
    request asked = {self, document_find(self->documents, uri_in(parameters)),
                     .parameters = parameters};
    if (row == QUESTION_COUNT)
        refuse(self, id, METHOD_NOT_FOUND, "pdlvm does not know this method");
    else if (!asked.text)
        refuse(self, id, INVALID_PARAMETERS, "the document is not open");
    else if (questions[row].has_position &&
             !document_place(asked.text, json_object_get(parameters, "position"), &asked.place))
        refuse(self, id, INVALID_PARAMETERS, "the position needs a line and a character");
    else
        reply(self, id, ends_in(asked.text->name, ".pdll") ? questions[row].answer(&asked) : NULL);
}

static void take_request(server *self, json_t *id, const char *method, json_t *parameters) {
    bool is_start = strcmp(method, "initialize") == 0;
    if (self->stage == AWAITS_START && is_start) {
        reply(self, id, initialize(self, parameters));
    } else if (self->stage == AWAITS_START) {
        refuse(self, id, NOT_INITIALIZED, "the first request must be 'initialize'");
    } else if (self->stage == IS_SHUT_DOWN || is_start) {
        refuse(self, id, INVALID_REQUEST,
               is_start ? "the server has been initialized" : "the server has been shut down");
    } else if (strcmp(method, "shutdown") == 0) {
        shut_down(self);
        reply(self, id, NULL);
    } else {
        answer_question(self, id, method, parameters);
    }
}

/* Any document may include the file that has changed. */
static void mark_all_stale(server *self) {
    for (document *each = self->documents; each; each = each->next)
        each->is_stale = true;
}

static void edit(server *self, document *text, json_t *item, json_t *changes) {
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!document_change(text, json_array_get(changes, i)))
            complain(text->name, "a change cannot be applied; close the file and open it again");
    text->version = json_integer_value(json_object_get(item, "version"));
    text->is_edited = true;
    mark_all_stale(self);
    if (!text->is_slow)
        check_document(self, text, true);
}

static void open_document(server *self, const char *uri, json_t *item) {
    const char *language = json_string_value(json_object_get(item, "languageId"));
    document *text = document_open(&self->documents, uri, language ? language : "");
    json_t *changes = json_pack("[O]", item);
    if (text)
        edit(self, text, item, changes);
    json_decref(changes);
}

static void close_document(server *self, document *text) {
    channel_send(&self->channel,
                 json_pack("{s:s, s:{s:s, s:[]}}", "method", "textDocument/publishDiagnostics",
                           "params", "uri", text->uri, "diagnostics"));
    document_close(&self->documents, text);
    mark_all_stale(self);
}

static void take_notification(server *self, const char *method, json_t *parameters) {
    json_t *item = json_object_get(parameters, "textDocument");
    const char *uri = uri_in(parameters);
    document *text = document_find(self->documents, uri);
    if (uri && strcmp(method, "textDocument/didOpen") == 0)
        open_document(self, uri, item);
    else if (text && strcmp(method, "textDocument/didChange") == 0)
        edit(self, text, item, json_object_get(parameters, "contentChanges"));
    else if (text && strcmp(method, "textDocument/didClose") == 0)
        close_document(self, text);
    else if (strcmp(method, "textDocument/didSave") == 0 ||
             strcmp(method, "workspace/didChangeWatchedFiles") == 0)
        mark_all_stale(self);
}

/* Gives false at `exit`. */
static bool take_message(server *self, json_t *message) {
    json_t *id = json_object_get(message, "id"), *parameters = json_object_get(message, "params");
    const char *method = json_string_value(json_object_get(message, "method"));
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (!message)
        refuse(self, NULL, PARSE_ERROR, "the message is not JSON, or is larger than 256 MiB");
    else if (!method && !is_response)
        refuse(self, id, INVALID_REQUEST, "the message has no method");
    else if (method && strcmp(method, "exit") == 0)
        return false;
    else if (method && id)
        take_request(self, id, method, parameters);
    else if (method && self->stage == SERVES)
        take_notification(self, method, parameters);
    return true;
}

/* One that was edited comes first. */
static document *next_to_check(const server *self) {
    document *stale = NULL;
    for (document *each = self->documents; each && self->stage == SERVES; each = each->next)
        if (each->is_stale && (!stale || each->is_edited))
            stale = each;
    return stale;
}

static void serve(server *self) {
    for (bool goes_on = true; goes_on;) {
        for (int pause = PAUSE_MILLISECONDS;
             next_to_check(self) && !channel_has_input(&self->channel, pause); pause = 0)
            check_document(self, next_to_check(self), true);
        json_t *message;
        goes_on = channel_receive(&self->channel, &message) && take_message(self, message);
        json_decref(message);
    }
}

bool run_lsp(workspace *work) {
    server *self = calloc(1, sizeof *self);
    if (!self || !channel_open(&self->channel)) {
        free(self);
        return complain(NULL, "cannot start the server");
    }
    self->options = work->options;
    serve(self);
    bool is_orderly = self->stage == IS_SHUT_DOWN;
    while (self->documents)
        document_close(&self->documents, self->documents);
    fclose(self->channel.out);
    free(self);
    return is_orderly || complain(NULL, "the client left without a 'shutdown' request");
}
