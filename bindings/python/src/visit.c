#include "visit.h"

#include <pthread.h>

enum { MICROSECONDS_BETWEEN_SIGNAL_CHECKS = 50000 };

static _Thread_local visit *innermost;

visit *innermost_visit(void) {
    return innermost;
}

static PyObject *errors_member(const char *name) {
    PyObject *errors = PyImport_ImportModule("pdlvm._errors");
    PyObject *member = errors ? PyObject_GetAttrString(errors, name) : NULL;
    Py_XDECREF(errors);
    return member;
}

PyObject *refuse(const char *format, ...) {
    PyObject *error = errors_member("Error");
    va_list arguments;
    va_start(arguments, format);
    if (error)
        PyErr_FormatV(error, format, arguments);
    va_end(arguments);
    Py_XDECREF(error);
    return NULL;
}

/* SIZE_MAX if that is not known, as on a stack that a coroutine library has made. */
static size_t stack_room(void) {
    static _Thread_local void *lowest;
    static _Thread_local size_t size;
    static _Thread_local bool has_asked;
    pthread_attr_t facts;
    if (!has_asked && pthread_getattr_np(pthread_self(), &facts) == 0) {
        pthread_attr_getstack(&facts, &lowest, &size);
        pthread_attr_destroy(&facts);
    }
    has_asked = true;
    size_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return room < size ? room : SIZE_MAX;
}

static bool has_enough_stack(const context_object *context) {
    size_t needed = context->context ? pdlvm_context_stack_size(context->context) : 0;
    size_t room = stack_room();
    return needed <= room ||
           refuse("the limits call for %zu KiB of stack, and this thread has %zu KiB left; use a "
                  "thread that is started after a call of threading.stack_size",
                  needed >> 10, room >> 10);
}

static void note_awaited(context_object *awaited) {
    for (const visit *each = innermost; each; each = each->outer)
        if (each->context->visit == each)
            each->context->holder_awaits = awaited;
}

static bool would_deadlock(const context_object *wanted, unsigned long thread) {
    while (wanted && wanted->holder != thread)
        wanted = wanted->holder_awaits;
    return wanted != NULL;
}

static bool take_lock(context_object *context, unsigned long thread) {
    bool is_taken = PyThread_acquire_lock(context->lock, NOWAIT_LOCK);
    while (!is_taken) {
        if (PyErr_CheckSignals() < 0)
            return false;
        if (would_deadlock(context, thread))
            return refuse("natives on two threads each wait for the other's module");
        note_awaited(context);
        PyThreadState *released = PyEval_SaveThread();
        is_taken = PyThread_acquire_lock_timed(context->lock, MICROSECONDS_BETWEEN_SIGNAL_CHECKS,
                                               true) == PY_LOCK_ACQUIRED;
        PyEval_RestoreThread(released);
        note_awaited(NULL);
    }
    context->holder = thread;
    return true;
}

bool visit_begin(visit *self, context_object *context, bool needs_lock) {
    if (!has_enough_stack(context))
        return false;
    *self = (visit){context, .outer = innermost};
    if (needs_lock) {
        unsigned long thread = PyThread_get_thread_ident();
        if (context->holder != thread && !take_lock(context, thread))
            return false;
        if (context->visit && context->visit->is_sealed)
            return refuse("a run is under way in this context, and only its natives may use it");
        self->outer_here = context->visit;
        context->visit = self;
    }
    innermost = self;
    return true;
}

/* A change that is refused fails the run, even if the native catches the error and goes on. So the
 * run's visit may need what an inner one was told. */
static PyObject *take_diagnostics(visit *self, bool has_raised) {
    bool has_error = self->diagnostics.first_error != PDLVM_OK;
    PyObject *diagnostics = diagnostics_take(&self->diagnostics);
    if (diagnostics && has_error && self->outer_here) {
        Py_XDECREF(self->outer_here->inner_diagnostics);
        self->outer_here->inner_diagnostics = Py_NewRef(diagnostics);
    }
    if (!diagnostics || has_error || has_raised || !self->status || !self->inner_diagnostics)
        return diagnostics;
    PyObject *both = PySequence_Concat(diagnostics, self->inner_diagnostics);
    Py_DECREF(diagnostics);
    return both;
}

/* Python warns of the warnings and raises the error. If an exception has ended the visit, that gets
 * the error as a note instead. */
static bool conclude(visit *self) {
    PyObject *type, *raised, *traceback;
    PyErr_Fetch(&type, &raised, &traceback);
    PyErr_NormalizeException(&type, &raised, &traceback);
    pdlvm_status status = self->status ? self->status : self->diagnostics.first_error;
    PyObject *diagnostics = take_diagnostics(self, raised != NULL);
    PyObject *hook = diagnostics ? errors_member("conclude") : NULL;
    PyObject *answer =
        hook ? PyObject_CallFunction(hook, "zOO", status ? pdlvm_status_text(status) : NULL,
                                     diagnostics, raised ? raised : Py_None)
             : NULL;
    bool ok = answer && !raised;
    Py_XDECREF(answer);
    Py_XDECREF(hook);
    Py_XDECREF(diagnostics);
    if (raised)
        PyErr_Restore(type, raised, traceback);
    return ok;
}

PyObject *visit_end(visit *self, PyObject *result) {
    context_object *context = self->context;
    innermost = self->outer;
    if (context->visit == self) {
        context->visit = self->outer_here;
        if (!context->visit) {
            context->holder = 0;
            PyThread_release_lock(context->lock);
        }
    }
    if ((self->status || self->diagnostics.last) && !conclude(self))
        Py_CLEAR(result);
    Py_XDECREF(self->inner_diagnostics);
    return result;
}

void release_gil(visit *self) {
    if (!self->released)
        self->released = PyEval_SaveThread();
}

void take_gil(visit *self) {
    if (self->released)
        PyEval_RestoreThread(self->released);
    self->released = NULL;
}

bool succeeded(visit *self, pdlvm_status status) {
    take_gil(self);
    self->status = status;
    return status == PDLVM_OK;
}

/* The threads of a run's `jobs` make no visits of their own. */
void report_to_visit(const pdlvm_diagnostic *diagnostic, void *context) {
    visit *self =
        innermost && innermost->context == context ? innermost : ((context_object *)context)->visit;
    if (self)
        diagnostics_add(&self->diagnostics, diagnostic);
}
