/* A visit is one call from Python into the library.
 *
 * Most hold the lock of a context, so threads take turns with the IR and the programs in it. Types
 * and attributes need no lock, so natives on several threads may pass those to each other.
 *
 * A native that calls back in makes a visit within the visit. Each collects its own diagnostics,
 * and hands them to Python when it ends. */
#ifndef PDLVM_PYTHON_VISIT_H
#define PDLVM_PYTHON_VISIT_H

#include "diagnostics.h"
#include "owners.h"

typedef struct visit {
    context_object *context;
    ir_object *module;        /* NULL unless the visit is to IR */
    struct visit *outer;      /* of this thread */
    struct visit *outer_here; /* of those that hold this lock */
    PyThreadState *released;  /* while the GIL is released */
    pdlvm_status status;
    diagnostic_list diagnostics;
    PyObject *inner_diagnostics; /* of the last visit within this one that failed */
    PyObject *dispatch;          /* of a run: the function that calls its natives */
    bool is_sealed;              /* Python code is running while the IR is in no state to be seen */
} visit;

/* The visit that this thread is making, or NULL. */
visit *innermost_visit(void);

/* Gives false with an exception set. */
bool visit_begin(visit *self, context_object *context, bool needs_lock);

/* Gives `result`, which may be NULL; or raises what the visit has met, and drops `result`. */
PyObject *visit_end(visit *self, PyObject *result);

/* Either does nothing if that is so already. */
void release_gil(visit *self);
void take_gil(visit *self);

/* Takes the GIL and notes the status. Gives whether that is PDLVM_OK. */
bool succeeded(visit *self, pdlvm_status status);

/* The pdlvm_diagnostic_handler of a context_object. */
void report_to_visit(const pdlvm_diagnostic *diagnostic, void *context);

/* Raises pdlvm.Error, and gives NULL. */
PyObject *refuse(const char *format, ...);

#endif
