/* The functions of functions.def that take more than a line. The stub _core.pyi names their
 * arguments. */
#ifndef PDLVM_PYTHON_BODIES_H
#define PDLVM_PYTHON_BODIES_H

#include "arguments.h"

#define BODY(name, format) function_body name;
#define QUERY(name, format, value)
#define LIST(name, format, count, item)
#define CHANGE(name, format, call)
#define MAKER(name, format, type, call)
#include "functions.def"

/* It has no owner, and takes a dictionary of limits. */
PyObject *create_context(PyObject *module, PyObject *limits);

#endif
