/* Calls natives that are written in Python.
 *
 * The library knows one by a number, and the run's `dispatch` function knows the rest. It is called
 * with that number, whether the call is a rewrite's, the arguments and the kinds of the results. It
 * gives a list with a handle or a list of them for each result, or None for no match. */
#include "bodies.h"
#include "boxes.h"

static PyObject *box_item(pdlvm_call *call, pdlvm_kind kind, size_t argument, size_t index) {
    switch (kind & ~PDLVM_KIND_RANGE) {
    case PDLVM_KIND_OP:
        return box(pdlvm_call_op_at(call, argument, index));
    case PDLVM_KIND_VALUE:
        return box(pdlvm_call_value_at(call, argument, index));
    case PDLVM_KIND_TYPE:
        return box(pdlvm_call_type_at(call, argument, index));
    case PDLVM_KIND_ATTR:
        return box(pdlvm_call_attr_at(call, argument, index));
    case PDLVM_KIND_BLOCK:
        return box(pdlvm_call_block_at(call, argument, index));
    default:
        return box(pdlvm_call_region(call, argument));
    }
}

/* Each is a list of its kind, and then its items. */
static PyObject *box_arguments(pdlvm_call *call) {
    PyObject *arguments = PyList_New(0);
    for (size_t i = 0; arguments && i < pdlvm_call_argument_count(call); i++) {
        pdlvm_kind kind = pdlvm_call_argument_kind(call, i);
        size_t length = kind & PDLVM_KIND_RANGE ? pdlvm_call_length(call, i) : 1;
        PyObject *items = Py_BuildValue("[i]", kind);
        for (size_t k = 0; items && k < length; k++)
            append(&items, box_item(call, kind, i, k));
        append(&arguments, items);
    }
    return arguments;
}

static PyObject *box_result_kinds(const pdlvm_call *call) {
    PyObject *kinds = PyList_New(0);
    for (size_t i = 0; kinds && i < pdlvm_call_result_count(call); i++)
        append(&kinds, box(pdlvm_call_result_kind(call, i)));
    return kinds;
}

static pdlvm_status store(pdlvm_call *call, size_t result, pdlvm_kind kind, const argument *given) {
    switch (kind) {
    case PDLVM_KIND_OP:
        return pdlvm_call_set_op(call, result, given->op);
    case PDLVM_KIND_VALUE:
        return pdlvm_call_set_value(call, result, given->value);
    case PDLVM_KIND_TYPE:
        return pdlvm_call_set_type(call, result, given->type);
    case PDLVM_KIND_ATTR:
        return pdlvm_call_set_attr(call, result, given->attr);
    case PDLVM_KIND_REGION:
        return pdlvm_call_set_region(call, result, given->region);
    case PDLVM_KIND_BLOCK:
        return pdlvm_call_set_block(call, result, given->block);
    case PDLVM_KIND_OPS:
        return pdlvm_call_set_ops(call, result, given->items, given->count);
    case PDLVM_KIND_VALUES:
        return pdlvm_call_set_values(call, result, given->items, given->count);
    case PDLVM_KIND_TYPES:
        return pdlvm_call_set_types(call, result, given->items, given->count);
    case PDLVM_KIND_ATTRS:
        return pdlvm_call_set_attrs(call, result, given->items, given->count);
    default:
        return pdlvm_call_set_blocks(call, result, given->items, given->count);
    }
}

static char letter_of(pdlvm_kind kind) {
    if (kind == PDLVM_KIND_TYPES || kind == PDLVM_KIND_ATTRS)
        return 'T';
    return kind & PDLVM_KIND_RANGE ? 'H' : 'h';
}

/* An exception ends it early, with PDLVM_OK. */
static pdlvm_status store_results(const visit *self, pdlvm_call *call, PyObject *results) {
    pdlvm_status status = PDLVM_OK;
    for (size_t i = 0; !status && !PyErr_Occurred() && i < pdlvm_call_result_count(call); i++) {
        pdlvm_kind kind = pdlvm_call_result_kind(call, i);
        PyObject *result = PyList_GetItem(results, (Py_ssize_t)i);
        argument given = {0};
        if (result && read_argument(self, letter_of(kind), result, &given))
            status = store(call, i, kind, &given);
        free_argument(&given);
    }
    return status;
}

/* These natives are not parallel, so they are called on the thread of the run's visit.
 *
 * The GIL stays taken until the next progress callback outside a native. To give it up after each
 * call would cost a switch interval each time, if another thread is busy. An exception stays set.
 */
static pdlvm_status call_native(pdlvm_call *call, void *number, bool is_rewrite) {
    visit *self = innermost_visit();
    take_gil(self);
    self->module->call = call;
    PyObject *results = PyObject_CallFunction(self->dispatch, "nONN", (Py_ssize_t)number,
                                              is_rewrite ? Py_True : Py_False, box_arguments(call),
                                              box_result_kinds(call));
    pdlvm_status status =
        results && results != Py_None ? store_results(self, call, results) : PDLVM_NO_MATCH;
    self->module->call = NULL;
    Py_XDECREF(results);
    return PyErr_Occurred() ? pdlvm_call_fail(call, "a native raised an exception") : status;
}

static pdlvm_status call_constraint(pdlvm_call *call, void *number) {
    return call_native(call, number, false);
}

static pdlvm_status call_rewrite(pdlvm_call *call, void *number) {
    return call_native(call, number, true);
}

PyObject *register_native(visit *self, const argument *a) {
    pdlvm_context *context = self->context->context;
    const char *name = a[0].text;
    void *number = (void *)(uintptr_t)a[1].number; /* NOLINT(performance-no-int-to-ptr) */
    pdlvm_native_options options = {sizeof options, a[2].text, PDLVM_NATIVE_NO_NULLS};
    if (a[3].number)
        options.flags |= PDLVM_NATIVE_NO_RESULTS_UNLESS_DECLARED;
    bool ok =
        succeeded(self,
                  pdlvm_register_constraint(context, name, call_constraint, number, &options)) &&
        succeeded(self, pdlvm_register_rewrite(context, name, call_rewrite, number, &options));
    return ok ? Py_NewRef(Py_None) : NULL;
}

PyObject *unregister_natives(visit *self, const argument *a) {
    (void)a;
    pdlvm_unregister_natives(self->context->context);
    return Py_NewRef(Py_None);
}
