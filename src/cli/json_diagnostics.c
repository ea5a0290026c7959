#include "cli/json_diagnostics.h"

#include "cli/json_text.h"

#include <string.h>

typedef struct {
    json_t *entries;
    json_t *latest; /* the error or warning that notes belong to */
    bool lacks_memory;
} diagnostic_list;

static json_t *position_as_json(uint32_t position) {
    return position ? json_integer(position) : json_null();
}

static json_t *diagnostic_as_json(const pdlvm_diagnostic *diagnostic) {
    const pdlvm_place *place = &diagnostic->place;
    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "severity", severity_word(diagnostic->severity),
                     "message", json_text(diagnostic->message), "file", json_text(place->file),
                     "line", position_as_json(place->line), "column",
                     position_as_json(place->column));
}

static void collect(const pdlvm_diagnostic *diagnostic, void *user) {
    diagnostic_list *self = user;
    json_t *entry = diagnostic_as_json(diagnostic);
    if (diagnostic->status == PDLVM_COUNTEREXAMPLE)
        self->lacks_memory |=
            json_object_set_new(self->latest, "counterexample",
                                json_text(strchr(diagnostic->message, '\n') + 1)) != 0;
    if (diagnostic->severity == PDLVM_NOTE && self->latest) {
        self->lacks_memory |=
            json_array_append_new(json_object_get(self->latest, "notes"), entry) != 0;
        return;
    }
    self->lacks_memory |= json_object_set_new(entry, "notes", json_array()) != 0;
    self->latest = json_array_append_new(self->entries, entry) == 0 ? entry : NULL;
    self->lacks_memory |= !self->latest;
}

static bool print_entries(workspace *work, FILE *file, void *entries) {
    (void)work;
    json_dumpf(entries, file, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', file);
    return true;
}

bool run_with_json_diagnostics(workspace *work, bool (*run)(workspace *work)) {
    diagnostic_list self = {json_array(), .lacks_memory = false};
    terminal_divert(collect, &self);
    bool ok = run(work);
    terminal_divert(NULL, NULL);
    ok = (!self.entries || self.lacks_memory ? complain(NULL, "out of memory")
                                             : write_output(work, print_entries, self.entries)) &&
         ok;
    json_decref(self.entries);
    return ok;
}
