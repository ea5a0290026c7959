#include "cli/json_text.h"
#include "lsp/server.h"

#include <string.h>

/* The protocol's kind of item for each role. A character that triggers completion also has other
 * uses, as `{` opens a block. So it brings only the names that are particular to a place. */
static const struct {
    int kind;
    bool is_particular;
} roles[] = {
    [PDLVM_NAME_KEYWORD] = {14, false},   [PDLVM_NAME_VARIABLE] = {6, false},
    [PDLVM_NAME_PARAMETER] = {21, false}, [PDLVM_NAME_PATTERN] = {7, false},
    [PDLVM_NAME_CONSTRAINT] = {3, false}, [PDLVM_NAME_REWRITE] = {2, false},
    [PDLVM_NAME_PHASE] = {9, false},      [PDLVM_NAME_BUILT_IN] = {3, false},
    [PDLVM_NAME_TYPE] = {7, false},       [PDLVM_NAME_OP] = {22, true},
    [PDLVM_NAME_ATTRIBUTE] = {10, true},  [PDLVM_NAME_MEMBER] = {5, true},
    [PDLVM_NAME_CASE] = {20, true},       [PDLVM_NAME_FILE] = {17, true},
    [PDLVM_NAME_FOLDER] = {19, true},
};

typedef struct {
    const request *asked;
    position_counter counter;
    bool is_triggered;
    json_t *items;
} completion;

/* The library offers what is nearest first, and that order is kept. */
static void add_item(const pdlvm_name *name, void *user) {
    completion *self = user;
    if (self->is_triggered && !roles[name->role].is_particular)
        return;
    char rank[24], detail[256];
    snprintf(rank, sizeof rank, "%06zu", json_array_size(self->items));
    snprintf(detail, sizeof detail, "%.*s", (int)strcspn(name->signature, "\n"), name->signature);
    bool says_more = strlen(detail) < strlen(name->signature) || *name->comment ||
                     name->role == PDLVM_NAME_BUILT_IN;
    json_array_append_new(
        self->items,
        json_pack("{s:o, s:i, s:s, s:o*, s:o*, s:{s:o, s:o}}", "label", json_text(name->name),
                  "kind", roles[name->role].kind, "sortText", rank, "detail",
                  *detail ? json_text(detail) : NULL, "documentation",
                  says_more ? describe(name, self->asked->server->completion_is_markdown) : NULL,
                  "textEdit", "range", range_of(&self->counter, name->span), "newText",
                  json_text(name->name)));
}

static pdlvm_status list_completions(workspace *work, const pdlvm_input *input, size_t count,
                                     pdlvm_load_options options, void *user) {
    (void)count;
    const pdlvm_place *place = &((completion *)user)->asked->place;
    return pdlvm_source_completions(work->context, input, &options, place->line, place->column,
                                    add_item, user);
}

json_t *answer_completion(const request *asked) {
    enum { TRIGGER_CHARACTER = 2 };
    json_t *trigger = json_object_get(json_object_get(asked->parameters, "context"), "triggerKind");
    completion self = {asked,
                       {.all = asked->server->documents},
                       json_integer_value(trigger) == TRIGGER_CHARACTER,
                       json_array()};
    read_document(asked->server, asked->text, NULL, list_completions, &self);
    return json_pack("{s:b, s:o}", "isIncomplete", false, "items", self.items);
}
