/* Makes contexts, loads things into them, and lends them to other extensions.
 *
 * Loading keeps the GIL, which holds off the visits that do not take the context's lock. */
#include "bodies.h"
#include "boxes.h"

#include <dlfcn.h>

static PyObject *create_with_limits(const pdlvm_limit *limits, size_t count) {
    context_object *context = new_context_object();
    visit self;
    if (!context || !visit_begin(&self, context, true)) {
        Py_XDECREF((PyObject *)context);
        return NULL;
    }
    pdlvm_context_options options = {sizeof options, report_to_visit, context, .limits = limits,
                                     .limit_count = count};
    succeeded(&self, pdlvm_context_create(&options, &context->context));
    return visit_end(&self, &context->base);
}

PyObject *create_context(PyObject *module, PyObject *limits) {
    (void)module;
    Py_ssize_t count = PyDict_Size(limits), at = 0;
    if (count < 0)
        return NULL;
    pdlvm_limit *chosen = PyMem_Calloc((size_t)count, sizeof *chosen);
    if (!chosen)
        return PyErr_NoMemory();
    PyObject *name, *value;
    for (size_t i = 0; !PyErr_Occurred() && PyDict_Next(limits, &at, &name, &value); i++) {
        chosen[i].name = PyUnicode_AsUTF8AndSize(name, NULL);
        chosen[i].value = chosen[i].name ? PyLong_AsUnsignedLongLong(value) : 0;
    }
    PyObject *context = PyErr_Occurred() ? NULL : create_with_limits(chosen, (size_t)count);
    PyMem_Free(chosen);
    return context;
}

/* The capsule gets another name afterwards, so that PyCapsule_GetPointer refuses one that is kept.
 */
static PyObject *lend(void *pointer, const char *name, PyObject *borrower) {
    PyObject *capsule = PyCapsule_New(pointer, name, NULL);
    if (!capsule)
        return NULL;
    PyObject *result = PyObject_CallFunctionObjArgs(borrower, capsule, NULL);
    PyCapsule_SetName(capsule, "expired");
    Py_DECREF(capsule);
    return result;
}

PyObject *lend_context(visit *self, const argument *a) {
    return lend(self->context->context, "pdlvm_context", a[0].object);
}

PyObject *lend_ir(visit *self, const argument *a) {
    return lend(self->module->ir, "pdlvm_ir", a[0].object);
}

PyObject *is_running(visit *self, const argument *a) {
    (void)a;
    while (self && !self->dispatch)
        self = self->outer_here;
    return PyBool_FromLong(self != NULL);
}

PyObject *load_dialect(visit *self, const argument *a) {
    pdlvm_status status =
        pdlvm_dialect_load(self->context->context, a[0].count ? a[0].items : NULL);
    return succeeded(self, status) ? Py_NewRef(Py_None) : NULL;
}

/* A plugin of the command links no library, and expects the API among the global symbols. */
static bool export_api(void) {
    Dl_info library;
    return dladdr(pdlvm_version(), &library) &&
           dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

/* It is never unloaded, since programs point into it. */
PyObject *load_plugin(visit *self, const argument *a) {
    void *library = export_api() ? dlopen(a[0].text, RTLD_NOW) : NULL;
    if (!library) {
        const char *cause = dlerror();
        return refuse("cannot load the plugin: %s", cause ? cause : a[0].text);
    }
    pdlvm_status (*initialise)(pdlvm_context *);
    *(void **)&initialise = dlsym(library, "pdlvm_plugin_init");
    if (!initialise)
        return refuse("the plugin %s does not define pdlvm_plugin_init", a[0].text);
    pdlvm_status status = initialise(self->context->context);
    return status
               ? refuse("the plugin %s failed to start: %s", a[0].text, pdlvm_status_text(status))
               : Py_NewRef(Py_None);
}

/* The defines are given as a name and a value, again and again. */
PyObject *load_program(visit *self, const argument *a) {
    const char *const *words = a[3].items;
    size_t define_count = a[3].count / 2;
    pdlvm_define *defines = PyMem_Calloc(define_count, sizeof *defines);
    if (!defines)
        return PyErr_NoMemory();
    for (size_t i = 0; i < define_count; i++)
        defines[i] = (pdlvm_define){words[2 * i], words[2 * i + 1]};
    pdlvm_load_options options = {.struct_size = sizeof options,
                                  .flags = a[4].number,
                                  .include_dirs = a[2].items,
                                  .include_dir_count = a[2].count,
                                  .preludes = a[1].items,
                                  .prelude_count = a[1].count,
                                  .defines = defines,
                                  .define_count = define_count};
    pdlvm_program *program;
    bool ok = succeeded(self, pdlvm_program_load(self->context->context, a[0].items, a[0].count,
                                                 &options, &program));
    PyMem_Free(defines);
    return ok ? own_program(self->context, program) : NULL;
}
