/* The Python objects that own a context, IR or a program.
 *
 * IR and programs hold their context, and nothing here holds any other Python object. So they are
 * in no cycle, and a context ends last whatever the order of garbage collection. */
#ifndef PDLVM_PYTHON_OWNERS_H
#define PDLVM_PYTHON_OWNERS_H

#include <Python.h>

#include <pdlvm/pdlvm.h>

typedef struct context_object {
    PyObject base;
    pdlvm_context *context;
    /* See visit.h. The GIL guards the two fields after the lock. */
    PyThread_type_lock lock;
    unsigned long holder;                 /* the thread that has the lock, or 0 */
    struct context_object *holder_awaits; /* the context whose lock that thread waits for */
    struct visit *visit;                  /* the holder's innermost */
} context_object;

typedef struct {
    PyObject base;
    context_object *context;
    pdlvm_ir *ir;
    pdlvm_call *call; /* of the Python native that is running on it, or NULL */
} ir_object;

typedef struct {
    PyObject base;
    context_object *context;
    pdlvm_program *program;
} program_object;

extern PyTypeObject *context_type, *ir_type, *program_type;

bool add_owner_types(PyObject *module);

/* It has a lock, but no pdlvm_context yet. */
context_object *new_context_object(void);

/* These two take over what they are given, and destroy it if they fail. */
PyObject *own_ir(context_object *context, pdlvm_ir *ir);
PyObject *own_program(context_object *context, pdlvm_program *program);

#endif
