/* Reads the arguments of a function of pdlvm._core, and runs it within a visit.
 *
 * A format has a letter for each argument. The first is that of the owner:
 *
 *     C  a context      c  a context, for its types and attributes alone
 *     I  IR             N  IR on which a Python native is running
 *
 * The others are:
 *
 *     o v b r  an op, a value, a block or a region, which must not be erased
 *     h        any handle or none, a type, an attribute or an unsigned number
 *     d        a float
 *     s        a string without NULs      S  a list of those
 *     y        bytes
 *     H        a list of handles          T  a list of types or attributes
 *     D        a list of a name and an attribute, again and again
 *     F        a list of a name and its bytes, or None for a file to read, again and again
 *     P        a program of the same context
 *     x        any object */
#ifndef PDLVM_PYTHON_ARGUMENTS_H
#define PDLVM_PYTHON_ARGUMENTS_H

#include "visit.h"

typedef struct {
    uint64_t number; /* this and the handles after it are readings of one integer */
    pdlvm_op op;
    pdlvm_value value;
    pdlvm_block block;
    pdlvm_region region;
    pdlvm_type type;
    pdlvm_attr attr;
    double real;
    const char *text;
    void *items;
    size_t count; /* of items, or of the bytes of the text */
    const pdlvm_program *program;
    PyObject *object;
    PyObject *kept; /* what the text or the items point into */
} argument;

/* `a` has the arguments after the owner. */
typedef PyObject *function_body(visit *self, const argument *a);

PyObject *invoke(const char *format, function_body *body, PyObject *const *given, Py_ssize_t count);

/* Reads one argument. Free it afterwards, even if this gives false. */
bool read_argument(const visit *self, char letter, PyObject *given, argument *read);
void free_argument(argument *read);

#endif
