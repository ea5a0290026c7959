/* Reads and writes text and images. */
#include "bodies.h"
#include "boxes.h"

#include <stdlib.h>

typedef pdlvm_status producer(visit *self, const argument *a, FILE *file);

static PyObject *collect(visit *self, const argument *a, producer *produce, bool is_text) {
    char *data = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&data, &size);
    if (!file)
        return PyErr_NoMemory();
    bool ok = succeeded(self, produce(self, a, file));
    PyObject *output = NULL;
    if (fclose(file) != 0 || !data)
        PyErr_NoMemory();
    else if (ok)
        output = is_text ? box_string((pdlvm_string){data, size})
                         : PyBytes_FromStringAndSize(data, (Py_ssize_t)size);
    free(data);
    return output;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a function's */
#define WRITER(name, is_text, ...)                                                   \
    static pdlvm_status produce_##name(visit *self, const argument *a, FILE *file) { \
        (void)a;                                                                     \
        return __VA_ARGS__;                                                          \
    }                                                                                \
    PyObject *name(visit *self, const argument *a) {                                 \
        return collect(self, a, produce_##name, is_text);                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define WITHOUT_GIL(call) (release_gil(self), (call))
#define TO_FILE pdlvm_write_to_file, file

WRITER(print_op, true,
       WITHOUT_GIL(pdlvm_op_print(
           self->module->ir, a[0].op,
           &(pdlvm_print_options){sizeof(pdlvm_print_options), .flags = a[1].number}, TO_FILE)))
WRITER(print_gtir, true, WITHOUT_GIL(pdlvm_gtir_print(self->module->ir, NULL, TO_FILE)))
WRITER(save_program, false, WITHOUT_GIL(pdlvm_program_save(a[0].program, TO_FILE)))
WRITER(type_print, true, pdlvm_type_print(self->context->context, a[0].type, TO_FILE))
WRITER(attr_print, true, pdlvm_attr_print(self->context->context, a[0].attr, TO_FILE))

PyObject *read_ir(visit *self, const argument *a) {
    pdlvm_ir *ir;
    release_gil(self);
    pdlvm_status status = (a[1].number ? pdlvm_gtir_read : pdlvm_ir_read)(
        self->context->context, a[0].count ? a[0].items : NULL, NULL, &ir);
    return succeeded(self, status) ? own_ir(self->context, ir) : NULL;
}
