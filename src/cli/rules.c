/* Loads the rule files that the options name, and imports the .td files that those include. */
#include "cli/expectations.h"
#include "cli/expressions.h"
#include "cli/libraries.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool find_in(const char *folder, const char *name, const char *extension, file_path found) {
    struct stat facts;
    return snprintf(found, sizeof(file_path), "%s%s%s%s", folder, *folder ? "/" : "", name,
                    extension) < PATH_MAX &&
           stat(found, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

/* Looks in the current folder, and then in the others. */
static bool find_file(const word_list *folders, const char *name, const char *extension,
                      file_path found) {
    bool is_found = find_in("", name, extension, found);
    for (size_t i = 0; !is_found && i < folders->count; i++)
        is_found = find_in(folders->items[i], name, extension, found);
    return is_found;
}

static bool can_find(const word_list *folders, const char *name) {
    file_path found;
    return find_file(folders, name, "", found);
}

/* A path that starts with `/`, `./` or `../` says where the file is. */
static bool may_be_shipped(const char *name) {
    return *name != '/' && *name != '.';
}

static bool looks_like_library(const char *name) {
    const char *extension = strrchr(name, '.');
    return !strchr(name, '/') && (!extension || strcmp(extension, LIBRARY_EXTENSION) == 0);
}

/* The user's files win over those in `shipped`, the folder of the rule libraries. Gives NULL once
 * it has reported an unknown library. Why a file cannot be read is left for the loader to say. */
static const char *find_rules(const word_list *folders, const char *shipped, const char *name,
                              file_path found) {
    if (find_file(folders, name, "", found) || find_file(folders, name, LIBRARY_EXTENSION, found))
        return found;
    if (*shipped && may_be_shipped(name) &&
        (find_in(shipped, name, "", found) || find_in(shipped, name, LIBRARY_EXTENSION, found)))
        return found;
    if (!looks_like_library(name) || access(name, F_OK) == 0 || errno != ENOENT)
        return name;
    report_unknown_library(shipped, name);
    return NULL;
}

typedef struct {
    cli_options options; /* with the including file's folder ahead of the -I folders */
    char *dialect_text;
} importer;

/* A dialect file that stands where the .td file would is left for the library to find. */
static pdlvm_status import_included(const char *name, const char *includer, pdlvm_input *found,
                                    void *user) {
    importer *self = user;
    if (!ends_in(name, ".td"))
        return PDLVM_NO_MATCH;
    const char *extension = strrchr(name, '.');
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

/* A pipe has a name that says nothing. */
static void note_unclear_names(const pdlvm_input *inputs, size_t count) {
    for (const pdlvm_input *each = inputs; each < inputs + count; each++)
        if (!each->text && !ends_in(each->name, ".pdll") && !ends_in(each->name, ".mlir"))
            terminal_report(&(pdlvm_diagnostic){PDLVM_NOTE, PDLVM_OK,
                                                "rules are read as PDLL only if their file's name "
                                                "ends in .pdll",
                                                .place.file = each->name},
                            NULL);
}

/* Beside the -I folders: the including file's before them, and the current one and that of the rule
 * libraries after them. */
enum { EXTRA_FOLDERS = 3 };

/* `inputs` has the preludes, and then the rule files. */
static bool load(workspace *work, const pdlvm_input *inputs, size_t rule_file_count,
                 const char **folders, const char *shipped, rule_reader *read, void *user) {
    const cli_options *options = work->options;
    importer importer = {*options, NULL};
    size_t given = options->include_dirs.count;
    importer.options.include_dirs = (word_list){folders, given + 1};
    memcpy(folders + 1, options->include_dirs.items, given * sizeof *folders);
    folders[given + 1] = "";
    folders[given + 2] = shipped;
    pdlvm_load_options chosen = {.struct_size = sizeof chosen,
                                 .include_dirs = folders + 1,
                                 .include_dir_count = given + EXTRA_FOLDERS - 1,
                                 .on_include = import_included,
                                 .include_user = &importer,
                                 .preludes = inputs,
                                 .prelude_count = options->preludes.count,
                                 .defines = options->defines,
                                 .define_count = options->define_count};
    pdlvm_status status =
        read(work, inputs + options->preludes.count, rule_file_count, chosen, user);
    free(importer.dialect_text);
    return status == PDLVM_OK;
}

bool read_rules(workspace *work, const word_list *files, const pdlvm_input *more, rule_reader *read,
                void *user) {
    const cli_options *options = work->options;
    size_t count = options->preludes.count + files->count;
    pdlvm_input *inputs = calloc(count + 2, sizeof *inputs);
    file_path *paths = calloc(count + 1, sizeof *paths);
    const char **folders = calloc(options->include_dirs.count + EXTRA_FOLDERS, sizeof *folders);
    file_path shipped;
    find_library_folder(shipped);
    bool ok = inputs && paths && folders;
    if (!ok)
        complain(NULL, "out of memory");
    for (size_t i = 0; ok && i < count; i++) {
        const char *name = i < options->preludes.count ? options->preludes.items[i]
                                                       : files->items[i - options->preludes.count];
        inputs[i].name = find_rules(&options->include_dirs, shipped, name, paths[i]);
        ok = inputs[i].name != NULL;
    }
    held_output typed = {0};
    if (ok && options->expressions.count) {
        ok = join_expressions(&options->expressions, &typed);
        inputs[count++] = (pdlvm_input){EXPRESSIONS_FILE, typed.text, .size = typed.size};
    }
    for (size_t i = 0; ok && i < count; i++)
        expect_from_file(work, &inputs[i]);
    if (ok && more)
        inputs[count++] = *more;
    ok = ok && load(work, inputs, count - options->preludes.count, folders, shipped, read, user);
    free(typed.text);
    free(inputs);
    free(paths);
    free(folders);
    return ok;
}

static pdlvm_status load_program(workspace *work, const pdlvm_input *inputs, size_t count,
                                 pdlvm_load_options options, void *flags) {
    options.flags = *(const uint64_t *)flags;
    pdlvm_status status =
        pdlvm_program_load(work->context, inputs, count, &options, &work->program);
    if (status == PDLVM_ERR_SYNTAX && !work->options->verifies)
        note_unclear_names(inputs, count);
    return status == PDLVM_OK ? pdlvm_vm_create(work->program, &work->vm) : status;
}

bool open_program_with(workspace *work, const word_list *files, const pdlvm_input *more,
                       uint64_t load_flags) {
    pdlvm_vm_destroy(work->vm);
    pdlvm_program_destroy(work->program);
    work->vm = NULL;
    work->program = NULL;
    return read_rules(work, files, more, load_program, &load_flags);
}

bool open_program(workspace *work, uint64_t load_flags) {
    return open_program_with(work, &work->options->rules, NULL, load_flags);
}

bool has_phases(const pdlvm_program *program) {
    return pdlvm_program_phase_count(program) > 1 || *pdlvm_program_phase_name(program, 0);
}

void write_phase_name(FILE *file, const pdlvm_program *program, size_t phase) {
    const char *name = pdlvm_program_phase_name(program, phase);
    fputs(*name ? "phase '" : "outside any phase", file);
    write_visibly(file, name, strlen(name));
    fputs(*name ? "'" : "", file);
}
