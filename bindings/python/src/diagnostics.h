/* Keeps diagnostics, which come without the GIL, until Python can have them. */
#ifndef PDLVM_PYTHON_DIAGNOSTICS_H
#define PDLVM_PYTHON_DIAGNOSTICS_H

#include <Python.h>

#include <pdlvm/core.h>

/* A zeroed list is empty. */
typedef struct {
    struct kept_diagnostic *_Atomic last;
    _Atomic pdlvm_status first_error;
} diagnostic_list;

/* Several threads may call it at once. The diagnostic is lost if memory runs out. */
void diagnostics_add(diagnostic_list *list, const pdlvm_diagnostic *diagnostic);

/* Empties the list into one of (severity, message, place, text). The text is as the command prints
 * it. */
PyObject *diagnostics_take(diagnostic_list *list);

#endif
