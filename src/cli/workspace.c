/* Opens what the options name: plugins, dialects, rules and IR. */
#include "cli/cli.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef char file_path[PATH_MAX];

bool complain(const char *subject, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pdlvm_print_diagnostic(&(pdlvm_diagnostic){.message = message, .place.file = subject}, stderr);
    return false;
}

static bool open_plugin(pdlvm_context *context, const char *name, void **library) {
    /* Without a slash, dlopen would search the system's folders and not this one. */
    file_path path;
    snprintf(path, sizeof path, "%s%s", strchr(name, '/') ? "" : "./", name);
    *library = dlopen(path, RTLD_NOW);
    if (!*library)
        return complain(name, "cannot load the plugin: %s", dlerror());
    pdlvm_status (*initialise)(pdlvm_context *);
    *(void **)&initialise = dlsym(*library, "pdlvm_plugin_init");
    if (!initialise)
        return complain(name, "the plugin does not define pdlvm_plugin_init");
    pdlvm_status status = initialise(context);
    return status == PDLVM_OK ||
           complain(name, "the plugin failed to start: %s", pdlvm_status_text(status));
}

bool open_context(workspace *work) {
    const cli_options *options = work->options;
    pdlvm_context_options chosen = {sizeof chosen, pdlvm_print_diagnostic, stderr, NULL, NULL};
    work->plugins = calloc(options->plugins.count + 1, sizeof *work->plugins);
    if (!work->plugins)
        return complain(NULL, "out of memory");
    bool ok = pdlvm_context_create(&chosen, &work->context) == PDLVM_OK;
    for (size_t i = 0; ok && i < options->dialects.count; i++)
        ok = pdlvm_dialect_load(work->context,
                                &(pdlvm_input){.name = options->dialects.items[i]}) == PDLVM_OK;
    for (size_t i = 0; ok && i < options->plugins.count; i++)
        ok = open_plugin(work->context, options->plugins.items[i], &work->plugins[i]);
    return ok;
}

/* The name itself, unless only one of the -I folders has the file. */
static const char *find_rule_file(const cli_options *options, const char *name, file_path found) {
    for (size_t i = 0; i < options->include_dirs.count && access(name, F_OK) != 0; i++) {
        snprintf(found, sizeof(file_path), "%s/%s", options->include_dirs.items[i], name);
        if (access(found, F_OK) == 0)
            return found;
    }
    return name;
}

bool open_program(workspace *work, uint64_t load_flags) {
    const word_list *rules = &work->options->rules;
    pdlvm_input *inputs = calloc(rules->count + 1, sizeof *inputs);
    file_path *paths = calloc(rules->count + 1, sizeof *paths);
    bool ok = inputs && paths;
    if (!ok)
        complain(NULL, "out of memory");
    for (size_t i = 0; ok && i < rules->count; i++)
        inputs[i].name = find_rule_file(work->options, rules->items[i], paths[i]);
    pdlvm_load_options chosen = {sizeof chosen, load_flags};
    ok = ok &&
         pdlvm_program_load(work->context, inputs, rules->count, &chosen, &work->program) ==
             PDLVM_OK &&
         pdlvm_vm_create(work->program, &work->vm) == PDLVM_OK;
    free(inputs);
    free(paths);
    return ok;
}

bool open_ir(workspace *work, uint64_t read_flags) {
    pdlvm_input input = {.name = work->options->input ? work->options->input : "<stdin>"};
    input.stream = work->options->input ? NULL : stdin;
    pdlvm_read_options chosen = {sizeof chosen, read_flags};
    return pdlvm_ir_read(work->context, &input, &chosen, &work->ir) == PDLVM_OK;
}

void close_workspace(workspace *work) {
    pdlvm_ir_destroy(work->ir);
    pdlvm_vm_destroy(work->vm);
    pdlvm_program_destroy(work->program);
    pdlvm_context_destroy(work->context);
    for (void **library = work->plugins; library && *library; library++)
        dlclose(*library);
    free(work->plugins);
}
