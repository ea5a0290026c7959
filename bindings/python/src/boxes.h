/* The library's values as Python objects. A handle, a type and an attribute are integers there. */
#ifndef PDLVM_PYTHON_BOXES_H
#define PDLVM_PYTHON_BOXES_H

#include <Python.h>

#include <pdlvm/pdlvm.h>
#include <string.h>

#define HANDLE_BITS(handle) ((uint64_t)(handle).generation << 32 | (handle).id)
#define HANDLE_FROM_BITS(type, bits) ((type){(uint32_t)(bits), (uint32_t)((bits) >> 32)})

#define DEFINE_HANDLE_BOX(kind)                                                  \
    static inline PyObject *box_##kind(pdlvm_##kind handle) {                    \
        return PyLong_FromUnsignedLongLong(handle.id ? HANDLE_BITS(handle) : 0); \
    }

DEFINE_HANDLE_BOX(op)
DEFINE_HANDLE_BOX(value)
DEFINE_HANDLE_BOX(block)
DEFINE_HANDLE_BOX(region)

static inline PyObject *box_type(pdlvm_type type) {
    return PyLong_FromUnsignedLong(type.id);
}

static inline PyObject *box_attr(pdlvm_attr attr) {
    return PyLong_FromUnsignedLong(attr.id);
}

/* Bytes that are not UTF-8 become lone surrogates, as in the names of files. */
static inline PyObject *box_string(pdlvm_string string) {
    return PyUnicode_DecodeUTF8(string.data, (Py_ssize_t)string.size, "surrogateescape");
}

/* NULL is None. */
static inline PyObject *box_text(const char *text) {
    return text ? box_string((pdlvm_string){text, strlen(text)}) : Py_NewRef(Py_None);
}

static inline PyObject *box_place(pdlvm_place place) {
    return Py_BuildValue("NII", box_text(place.file), place.line, place.column);
}

static inline PyObject *box_named_attr(pdlvm_named_attr entry) {
    return Py_BuildValue("NI", box_text(entry.name), entry.value.id);
}

static inline PyObject *box_position(pdlvm_position position) {
    return Py_BuildValue("NN", box_block(position.block), box_op(position.before));
}

/* clang-format off */
#define box(x) _Generic((x),                          \
    pdlvm_op: box_op,                                 \
    pdlvm_value: box_value,                           \
    pdlvm_block: box_block,                           \
    pdlvm_region: box_region,                         \
    pdlvm_type: box_type,                             \
    pdlvm_attr: box_attr,                             \
    pdlvm_string: box_string,                         \
    const char *: box_text,                           \
    pdlvm_place: box_place,                           \
    pdlvm_named_attr: box_named_attr,                 \
    pdlvm_position: box_position,                     \
    bool: PyBool_FromLong,                            \
    int32_t: PyLong_FromLong,                         \
    int64_t: PyLong_FromLongLong,                     \
    uint32_t: PyLong_FromUnsignedLong,                \
    uint64_t: PyLong_FromUnsignedLongLong)(x)
/* clang-format on */

/* Takes over `item`, which may be NULL. On failure it drops the list and sets it to NULL. */
static inline void append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

#endif
