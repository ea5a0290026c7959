/* Opens what the options name: plugins, dialects and IR. */
#include "cli/expectations.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

__attribute__((format(printf, 2, 0))) static void
report_error(pdlvm_place place, const char *format, va_list arguments) {
    char message[2048];
    vsnprintf(message, sizeof message, format, arguments);
    terminal_report(&(pdlvm_diagnostic){.message = message, .place = place}, NULL);
}

bool complain(const char *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error((pdlvm_place){.file = subject}, format, arguments);
    va_end(arguments);
    return false;
}

bool complain_at(pdlvm_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error(place, format, arguments);
    va_end(arguments);
    return false;
}

const char *severity_word(pdlvm_severity severity) {
    static const char *const words[] = {"error", "warning", "note", "remark"};
    return words[severity];
}

void warn_at(pdlvm_place place, const char *message) {
    terminal_report(&(pdlvm_diagnostic){PDLVM_WARNING, PDLVM_OK, message, place}, NULL);
}

bool ends_in(const char *name, const char *extension) {
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}

static bool open_plugin(pdlvm_context *context, const char *name, void **library) {
    /* Without a slash, dlopen would search the system's folders and not this one. */
    char path[PATH_MAX];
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

pdlvm_status open_context(workspace *work) {
    pdlvm_context_options chosen = {sizeof chosen, expectations_report, work,
                                    .limits = work->options->limits,
                                    .limit_count = work->options->limit_count};
    return pdlvm_context_create(&chosen, &work->context);
}

bool open_extensions(workspace *work) {
    const cli_options *options = work->options;
    work->plugins = calloc(options->plugins.count + 1, sizeof *work->plugins);
    if (!work->plugins)
        return complain(NULL, "out of memory");
    bool ok = true;
    for (size_t i = 0; ok && i < options->dialects.count; i++) {
        pdlvm_input file = {.name = options->dialects.items[i]};
        expect_from_file(work, &file);
        ok = pdlvm_dialect_load(work->context, &file) == PDLVM_OK;
    }
    for (size_t i = 0; ok && i < options->plugins.count; i++)
        ok = open_plugin(work->context, options->plugins.items[i], &work->plugins[i]);
    return ok;
}

bool open_ir(workspace *work, uint64_t read_flags) {
    pdlvm_input input = {.name = work->options->input ? work->options->input : "<stdin>"};
    input.stream = work->options->input ? NULL : stdin;
    input = work->piece.text ? work->piece : input;
    pdlvm_read_options chosen = {sizeof chosen, read_flags, work->options->run.jobs};
    return (work->options->from == NOTATION_GTIR ? pdlvm_gtir_read : pdlvm_ir_read)(
               work->context, &input, &chosen, &work->ir) == PDLVM_OK;
}

bool print_ir(workspace *work, pdlvm_writer writer, void *user) {
    pdlvm_print_options chosen = work->options->print;
    chosen.jobs = work->options->run.jobs;
    return (work->options->to == NOTATION_GTIR
                ? pdlvm_gtir_print(work->ir, NULL, writer, user)
                : pdlvm_ir_print(work->ir, &chosen, writer, user)) == PDLVM_OK;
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

void print_why_one_thread(const workspace *work, FILE *file) {
    const char *reason = pdlvm_vm_report(work->vm)->why_one_thread;
    if (!reason)
        return;
    terminal_erase_progress();
    fputs("one thread: ", file);
    write_visibly(file, reason, strlen(reason));
    fputc('\n', file);
}
