/* The extension pdlvm._core: the public C API, made safe to call from Python. The package's classes
 * are written in Python, on top of it. */
#include "bodies.h"
#include "boxes.h"

#define CONTEXT (self->context->context)
#define IR (self->module->ir)
#define CALL (self->module->call)

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define BODY(name, format)                                                                     \
    static PyObject *call_##name(PyObject *module, PyObject *const *given, Py_ssize_t count) { \
        (void)module;                                                                          \
        return invoke(format, name, given, count);                                             \
    }
#define DEFINE(name, format, ...)                                                              \
    static PyObject *name(visit *self, const argument *a) {                                    \
        (void)self, (void)a;                                                                   \
        __VA_ARGS__                                                                            \
    }                                                                                          \
    static PyObject *call_##name(PyObject *module, PyObject *const *given, Py_ssize_t count) { \
        (void)module;                                                                          \
        return invoke(format, name, given, count);                                             \
    }
#define QUERY(name, format, value) DEFINE(name, format, return box(value);)
#define LIST(name, format, count, item)                  \
    DEFINE(name, format, PyObject *list = PyList_New(0); \
           for (size_t i = 0; list && i < (count); i++) append(&list, box(item)); return list;)
#define CHANGE(name, format, call) \
    DEFINE(name, format, return succeeded(self, call) ? Py_NewRef(Py_None) : NULL;)
#define MAKER(name, format, type, call) \
    DEFINE(name, format, type out; return succeeded(self, call) ? box(out) : NULL;)
/* NOLINTEND(bugprone-macro-parentheses) */
#include "functions.def"

#define ENTRY(name, ...) {#name, (PyCFunction)(void (*)(void))call_##name, METH_FASTCALL, NULL},
#define BODY ENTRY
#define QUERY ENTRY
#define LIST ENTRY
#define CHANGE ENTRY
#define MAKER ENTRY
static PyMethodDef functions[] = {
#include "functions.def"
    {"create_context", create_context, METH_O, NULL}, {0}};

static PyObject *clean_up_steps(void) {
    PyObject *steps = PyList_New(0);
    for (uint64_t step = 1; steps && step & PDLVM_CLEAN_UP_ALL; step <<= 1)
        append(&steps, box(pdlvm_clean_up_name(step)));
    return steps;
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "pdlvm._core", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    PyObject *steps = module ? clean_up_steps() : NULL;
    if (!steps || PyModule_AddObjectRef(module, "CLEAN_UP_STEPS", steps) < 0 ||
        PyModule_AddStringConstant(module, "VERSION", pdlvm_version()) < 0 ||
        !add_owner_types(module))
        Py_CLEAR(module);
    Py_XDECREF(steps);
    return module;
}
