/* Loads the rule files that the options name, and imports the .td files that those include. */
#include "cli/cli.h"
#include "cli/ods.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef char file_path[PATH_MAX];

/* The name itself, unless only one of the folders has the file. */
static const char *find_file(const word_list *folders, const char *name, file_path found) {
    for (size_t i = 0; i < folders->count && access(name, F_OK) != 0; i++) {
        if (snprintf(found, sizeof(file_path), "%s/%s", folders->items[i], name) < PATH_MAX &&
            access(found, F_OK) == 0)
            return found;
    }
    return name;
}

static bool can_find(const word_list *folders, const char *name) {
    file_path found;
    return access(find_file(folders, name, found), F_OK) == 0;
}

typedef struct {
    cli_options options; /* with the including file's folder ahead of the -I folders */
    char *dialect_text;
} importer;

/* A dialect file that stands where the .td file would is left for the library to find. */
static pdlvm_status import_included(const char *name, const char *includer, pdlvm_input *found,
                                    void *user) {
    importer *self = user;
    const char *extension = strrchr(name, '.');
    if (!extension || strcmp(extension, ".td") != 0)
        return PDLVM_NO_MATCH;
    const char *slash = strrchr(includer, '/');
    file_path folder;
    file_path dialect_name;
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash + 1 - includer) : 1,
             slash ? includer : ".");
    snprintf(dialect_name, sizeof dialect_name, "%.*s.dialect", (int)(extension - name), name);
    word_list *folders = &self->options.include_dirs;
    folders->items[0] = folder;
    free(self->dialect_text);
    self->dialect_text = NULL;
    pdlvm_status status =
        !can_find(folders, name) && can_find(folders, dialect_name)           ? PDLVM_NO_MATCH
        : import_ods(&self->options, name, &self->dialect_text, &found->size) ? PDLVM_OK
                                                                              : PDLVM_ERR_IO;
    folders->items[0] = NULL;
    found->text = self->dialect_text;
    return status;
}

/* `inputs` has the preludes, and then the rule files. */
static bool load(workspace *work, const pdlvm_input *inputs, const char **folders, uint64_t flags) {
    const cli_options *options = work->options;
    importer importer = {*options, NULL};
    importer.options.include_dirs = (word_list){folders, options->include_dirs.count + 1};
    memcpy(folders + 1, options->include_dirs.items, options->include_dirs.count * sizeof *folders);
    pdlvm_load_options chosen = {.struct_size = sizeof chosen,
                                 .flags = flags,
                                 .include_dirs = options->include_dirs.items,
                                 .include_dir_count = options->include_dirs.count,
                                 .on_include = import_included,
                                 .include_user = &importer,
                                 .preludes = inputs,
                                 .prelude_count = options->preludes.count};
    pdlvm_status status = pdlvm_program_load(work->context, inputs + options->preludes.count,
                                             options->rules.count, &chosen, &work->program);
    free(importer.dialect_text);
    return status == PDLVM_OK && pdlvm_vm_create(work->program, &work->vm) == PDLVM_OK;
}

bool open_program(workspace *work, uint64_t load_flags) {
    const cli_options *options = work->options;
    size_t count = options->preludes.count + options->rules.count;
    pdlvm_input *inputs = calloc(count + 1, sizeof *inputs);
    file_path *paths = calloc(count + 1, sizeof *paths);
    const char **folders = calloc(options->include_dirs.count + 1, sizeof *folders);
    bool ok = inputs && paths && folders;
    if (!ok)
        complain(NULL, "out of memory");
    for (size_t i = 0; ok && i < count; i++) {
        const char *name = i < options->preludes.count
                               ? options->preludes.items[i]
                               : options->rules.items[i - options->preludes.count];
        inputs[i].name = find_file(&options->include_dirs, name, paths[i]);
    }
    ok = ok && load(work, inputs, folders, load_flags);
    free(inputs);
    free(paths);
    free(folders);
    return ok;
}
