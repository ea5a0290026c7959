#include "owners.h"

PyTypeObject *context_type, *ir_type, *program_type;

static void free_object(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PyObject_Free(object);
    Py_DECREF((PyObject *)type);
}

static void end_context(PyObject *object) {
    context_object *self = (context_object *)object;
    pdlvm_context_destroy(self->context);
    if (self->lock)
        PyThread_free_lock(self->lock);
    free_object(object);
}

/* These two change nothing in the context, so they need not wait for its lock. */

static void end_ir(PyObject *object) {
    ir_object *self = (ir_object *)object;
    pdlvm_ir_destroy(self->ir);
    Py_DECREF(&self->context->base);
    free_object(object);
}

static void end_program(PyObject *object) {
    program_object *self = (program_object *)object;
    pdlvm_program_destroy(self->program);
    Py_DECREF(&self->context->base);
    free_object(object);
}

static PyTypeObject *add_type(PyObject *module, const char *name, int size, destructor end) {
    PyType_Slot slots[] = {{Py_tp_dealloc, (void *)end}, {0}};
    PyType_Spec spec = {name, size, .slots = slots,
                        .flags = Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE};
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(&spec);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

bool add_owner_types(PyObject *module) {
    context_type = add_type(module, "pdlvm._core.Context", sizeof(context_object), end_context);
    if (context_type)
        ir_type = add_type(module, "pdlvm._core.Ir", sizeof(ir_object), end_ir);
    if (ir_type)
        program_type = add_type(module, "pdlvm._core.Program", sizeof(program_object), end_program);
    return program_type != NULL;
}

context_object *new_context_object(void) {
    context_object *self = (context_object *)PyType_GenericAlloc(context_type, 0);
    if (!self)
        return NULL;
    self->lock = PyThread_allocate_lock();
    if (self->lock)
        return self;
    Py_DECREF(&self->base);
    PyErr_NoMemory();
    return NULL;
}

PyObject *own_ir(context_object *context, pdlvm_ir *ir) {
    ir_object *self = (ir_object *)PyType_GenericAlloc(ir_type, 0);
    if (!self) {
        pdlvm_ir_destroy(ir);
        return NULL;
    }
    self->context = (context_object *)Py_NewRef(&context->base);
    self->ir = ir;
    return &self->base;
}

PyObject *own_program(context_object *context, pdlvm_program *program) {
    program_object *self = (program_object *)PyType_GenericAlloc(program_type, 0);
    if (!self) {
        pdlvm_program_destroy(program);
        return NULL;
    }
    self->context = (context_object *)Py_NewRef(&context->base);
    self->program = program;
    return &self->base;
}
