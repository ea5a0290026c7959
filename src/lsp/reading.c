#include "lsp/server.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    rule_reader *read;
    void *user;
    pdlvm_input *unsaved;
    size_t unsaved_count;
} reading;

static pdlvm_input input_for(const document *text) {
    return (pdlvm_input){text->name, text->text, .size = text->size};
}

static pdlvm_status read_with_unsaved(workspace *work, const pdlvm_input *inputs, size_t count,
                                      pdlvm_load_options options, void *user) {
    const reading *self = user;
    options.unsaved = self->unsaved;
    options.unsaved_count = self->unsaved_count;
    return self->read(work, inputs, count, options, self->user);
}

void read_document(server *self, const document *text, pdlvm_allocator allocator, rule_reader *read,
                   void *user) {
    reading state = {read, user, .unsaved = NULL};
    size_t count = 1;
    for (const document *each = self->documents; each; each = each->next)
        count++;
    state.unsaved = calloc(count, sizeof *state.unsaved);
    for (const document *each = self->documents; state.unsaved && each; each = each->next)
        state.unsaved[state.unsaved_count++] = input_for(each);
    /* Given by its name, a file is known again if something includes it. */
    struct stat facts;
    bool is_file =
        ends_in(text->name, ".pdll") && stat(text->name, &facts) == 0 && S_ISREG(facts.st_mode);
    pdlvm_input input = is_file ? (pdlvm_input){.name = text->name} : input_for(text);
    workspace work = {.options = self->options};
    pdlvm_context_options chosen = {
        sizeof chosen,         terminal_report,           NULL, allocator, user,
        self->options->limits, self->options->limit_count};
    if (state.unsaved && pdlvm_context_create(&chosen, &work.context) == PDLVM_OK &&
        open_extensions(&work))
        read_rules(&work, &(word_list){0}, &input, read_with_unsaved, &state);
    close_workspace(&work);
    free(state.unsaved);
}
