/* Hover, definition, references and the outline, all from the names that a text has. */
#include "cli/json_text.h"
#include "lsp/server.h"

#include <string.h>

typedef struct search search;
typedef void name_user(search *self, const pdlvm_name *name);

struct search {
    const request *asked;
    name_user *use;
    uint32_t line; /* that of the cursor, for the name there alone; or 0 for all names */
    position_counter counter;
    json_t *result;
    json_t *subject, *seen; /* for references */
};

/* A cursor at the end of a name is on it too. */
static void take_name(const pdlvm_name *name, void *user) {
    search *self = user;
    uint32_t column = self->asked->place.column;
    if (!self->line ||
        (!self->result && name->span.start.column <= column && column <= name->span.end.column))
        self->use(self, name);
}

static pdlvm_status list_names(workspace *work, const pdlvm_input *input, size_t count,
                               pdlvm_load_options options, void *user) {
    (void)count;
    return pdlvm_source_names(work->context, input, &options, ((search *)user)->line, take_name,
                              user);
}

static json_t *run_search(search self) {
    self.counter.all = self.asked->server->documents;
    read_document(self.asked->server, self.asked->text, NULL, list_names, &self);
    return self.result;
}

static json_t *use_name_at_cursor(const request *asked, name_user *use) {
    return run_search((search){asked, use, .line = asked->place.line});
}

static void make_hover(search *self, const pdlvm_name *name) {
    self->result =
        json_pack("{s:o, s:o}", "contents", describe(name, self->asked->server->hover_is_markdown),
                  "range", range_of(&self->counter, name->span));
}

json_t *answer_hover(const request *asked) {
    return use_name_at_cursor(asked, make_hover);
}

static void find_definition(search *self, const pdlvm_name *name) {
    self->result = location_of(&self->counter, name->definition);
}

json_t *answer_definition(const request *asked) {
    return use_name_at_cursor(asked, find_definition);
}

/* Equal for two uses of one thing. */
static json_t *identity_of(const pdlvm_name *name) {
    const pdlvm_place *defined = &name->definition.start;
    return json_pack("[o, o, I, I, o]", json_text(name->name), json_text(defined->file),
                     (json_int_t)defined->line, (json_int_t)defined->column,
                     json_text(defined->file ? NULL : name->comment));
}

static void find_identity(search *self, const pdlvm_name *name) {
    self->result = identity_of(name);
}

static bool is_definition(const pdlvm_name *name) {
    const pdlvm_place *own = &name->span.start, *defined = &name->definition.start;
    return defined->file == own->file && defined->line == own->line &&
           defined->column == own->column;
}

/* A variable that both sides of an `or` declare comes twice. */
static void add_reference(search *self, const pdlvm_name *name) {
    json_t *context = json_object_get(self->asked->parameters, "context");
    if (is_definition(name) && json_is_false(json_object_get(context, "includeDeclaration")))
        return;
    char place[32];
    snprintf(place, sizeof place, "%u:%u", name->span.start.line, name->span.start.column);
    json_t *identity = identity_of(name);
    if (json_equal(identity, self->subject) && !json_object_get(self->seen, place)) {
        json_object_set_new(self->seen, place, json_true());
        json_array_append_new(self->result, location_of(&self->counter, name->span));
    }
    json_decref(identity);
}

json_t *answer_references(const request *asked) {
    search all = {asked, add_reference, .subject = use_name_at_cursor(asked, find_identity)};
    if (!all.subject)
        return NULL;
    all.result = json_array();
    all.seen = json_object();
    run_search(all);
    json_decref(all.subject);
    json_decref(all.seen);
    return all.result;
}

static int symbol_kind(pdlvm_name_role role) {
    enum { MODULE = 2, CLASS = 5, METHOD = 6, FUNCTION = 12, CONSTANT = 14 };
    return role == PDLVM_NAME_PHASE        ? MODULE
           : role == PDLVM_NAME_PATTERN    ? CLASS
           : role == PDLVM_NAME_REWRITE    ? METHOD
           : role == PDLVM_NAME_CONSTRAINT ? FUNCTION
                                           : CONSTANT;
}

static json_int_t start_of(json_t *symbol) {
    json_int_t line = 0, character = 0;
    json_unpack(symbol, "{s:{s:{s:I, s:I}}}", "range", "start", "line", &line, "character",
                &character);
    return line << 32 | character;
}

/* A declaration comes after those that it holds, so they are the last in the list. */
static void adopt_children(json_t *symbols, json_t *parent) {
    size_t first = json_array_size(symbols);
    while (first && start_of(json_array_get(symbols, first - 1)) > start_of(parent))
        first--;
    json_t *children = json_array();
    for (size_t i = first; i < json_array_size(symbols); i++)
        json_array_append(children, json_array_get(symbols, i));
    while (json_array_size(symbols) > first)
        json_array_remove(symbols, json_array_size(symbols) - 1);
    json_object_set_new(parent, "children", children);
}

/* A declaration without a name goes by the start of its text. */
static void add_symbol(search *self, const pdlvm_name *name) {
    if (!name->extent.start.file)
        return;
    bool is_unnamed = name->span.start.line == name->extent.start.line &&
                      name->span.start.column == name->extent.start.column;
    json_t *symbol =
        json_pack("{s:o, s:i}", "name", json_text(is_unnamed ? name->signature : name->name),
                  "kind", symbol_kind(name->role));
    if (self->asked->server->outline_is_nested) {
        json_object_set_new(symbol, "detail", json_text(is_unnamed ? "" : name->signature));
        json_object_set_new(symbol, "range", range_of(&self->counter, name->extent));
        json_object_set_new(symbol, "selectionRange", range_of(&self->counter, name->span));
        adopt_children(self->result, symbol);
    } else {
        json_object_set_new(symbol, "location", location_of(&self->counter, name->extent));
    }
    json_array_append_new(self->result, symbol);
}

json_t *answer_outline(const request *asked) {
    return run_search((search){asked, add_symbol, .result = json_array()});
}
