#include "diagnostics.h"

#include "boxes.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct kept_diagnostic {
    struct kept_diagnostic *earlier;
    pdlvm_severity severity;
    uint32_t line, column;
    char *strings; /* the message, the file and the text, each with a NUL after it */
} kept_diagnostic;

static char *write_strings(const pdlvm_diagnostic *diagnostic) {
    char *strings = NULL;
    size_t size;
    FILE *file = open_memstream(&strings, &size);
    if (!file)
        return NULL;
    const char *name = diagnostic->place.file;
    fprintf(file, "%s%c%s%c", diagnostic->message, 0, name ? name : "", 0);
    pdlvm_print_diagnostic(diagnostic, file);
    bool has_failed = ferror(file);
    if (fclose(file) == 0 && !has_failed)
        return strings;
    free(strings);
    return NULL;
}

void diagnostics_add(diagnostic_list *list, const pdlvm_diagnostic *diagnostic) {
    pdlvm_status none = PDLVM_OK;
    if (diagnostic->severity == PDLVM_ERROR)
        atomic_compare_exchange_strong(&list->first_error, &none, diagnostic->status);
    char *strings = write_strings(diagnostic);
    kept_diagnostic *kept = strings ? malloc(sizeof *kept) : NULL;
    if (!kept) {
        free(strings);
        return;
    }
    *kept = (kept_diagnostic){NULL, diagnostic->severity, diagnostic->place.line,
                              diagnostic->place.column, strings};
    kept->earlier = atomic_exchange(&list->last, kept);
}

static PyObject *box_diagnostic(const kept_diagnostic *kept) {
    const char *message = kept->strings;
    const char *file = message + strlen(message) + 1;
    const char *text = file + strlen(file) + 1;
    pdlvm_place place = {.file = *file ? file : NULL, kept->line, kept->column};
    return Py_BuildValue("iNNN", kept->severity, box(message), box(place), box(text));
}

PyObject *diagnostics_take(diagnostic_list *list) {
    PyObject *taken = PyList_New(0);
    for (kept_diagnostic *kept = list->last, *earlier; kept; kept = earlier) {
        if (taken)
            append(&taken, box_diagnostic(kept));
        earlier = kept->earlier;
        free(kept->strings);
        free(kept);
    }
    list->last = NULL;
    if (taken)
        PyList_Reverse(taken);
    return taken;
}
