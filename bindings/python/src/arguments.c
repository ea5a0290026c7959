#include "arguments.h"

#include "boxes.h"

enum { MOST_ARGUMENTS = 12 };

static bool is_instance(PyObject *object, PyTypeObject *type) {
    return Py_IS_TYPE(object, type) ||
           PyErr_Format(PyExc_TypeError, "expected %R, not %R", type, Py_TYPE(object));
}

static bool read_number(PyObject *given, uint64_t *number) {
    *number = PyLong_AsUnsignedLongLong(given);
    return *number != UINT64_MAX || !PyErr_Occurred();
}

static bool read_id(PyObject *given, uint32_t *id) {
    uint64_t number;
    bool ok = read_number(given, &number);
    *id = (uint32_t)number;
    return ok;
}

static bool read_handle(PyObject *given, argument *read) {
    if (!read_number(given, &read->number))
        return false;
    read->op = HANDLE_FROM_BITS(pdlvm_op, read->number);
    read->value = HANDLE_FROM_BITS(pdlvm_value, read->number);
    read->block = HANDLE_FROM_BITS(pdlvm_block, read->number);
    read->region = HANDLE_FROM_BITS(pdlvm_region, read->number);
    read->type.id = read->attr.id = (uint32_t)read->number;
    return true;
}

static bool require_live(const pdlvm_ir *ir, char letter, const argument *read) {
    if (letter == 'o')
        return pdlvm_op_is_live(ir, read->op) || refuse("the op has been erased");
    if (letter == 'v')
        return pdlvm_value_type(ir, read->value).id || refuse("the value has been erased");
    if (letter == 'b')
        return pdlvm_block_region(ir, read->block).id || refuse("the block has been erased");
    return pdlvm_region_op(ir, read->region).id || refuse("the region has been erased");
}

static bool read_bytes(PyObject *given, const char **data, size_t *size) {
    char *bytes;
    Py_ssize_t length;
    if (PyBytes_AsStringAndSize(given, &bytes, &length) < 0)
        return false;
    *data = bytes;
    *size = (size_t)length;
    return true;
}

static bool read_string(PyObject *given, argument *keeper, const char **text) {
    if (!PyUnicode_Check(given))
        return is_instance(given, &PyUnicode_Type);
    if (!keeper->kept)
        keeper->kept = PyList_New(0);
    PyObject *bytes =
        keeper->kept ? PyUnicode_AsEncodedString(given, "utf-8", "surrogateescape") : NULL;
    char *data = NULL;
    bool ok = bytes && PyList_Append(keeper->kept, bytes) == 0 &&
              PyBytes_AsStringAndSize(bytes, &data, NULL) == 0;
    Py_XDECREF(bytes);
    *text = data;
    return ok;
}

/* The handles of ops, values and blocks are laid out alike, and so are types and attributes. */
static bool read_item(char letter, argument *list, Py_ssize_t index) {
    if (letter == 'D' || letter == 'F') {
        PyObject *name = PyTuple_GetItem(list->object, 2 * index);
        PyObject *value = PyTuple_GetItem(list->object, 2 * index + 1);
        if (letter == 'D') {
            pdlvm_named_attr *entry = (pdlvm_named_attr *)list->items + index;
            return read_string(name, list, &entry->name) && read_id(value, &entry->value.id);
        }
        pdlvm_input *input = (pdlvm_input *)list->items + index;
        return read_string(name, list, &input->name) &&
               (value == Py_None || read_bytes(value, &input->text, &input->size));
    }
    PyObject *item = PyTuple_GetItem(list->object, index);
    if (letter == 'S')
        return read_string(item, list, (const char **)list->items + index);
    if (letter == 'T')
        return read_id(item, (uint32_t *)list->items + index);
    uint64_t bits;
    bool ok = read_number(item, &bits);
    memcpy((pdlvm_op *)list->items + index, &HANDLE_FROM_BITS(pdlvm_op, bits), sizeof(pdlvm_op));
    return ok;
}

/* A tuple holds the items, since another thread could change a list once the GIL is released. */
static bool read_list(char letter, size_t item_size, argument *list) {
    PyObject *items = PySequence_Tuple(list->object);
    Py_DECREF(list->object);
    list->object = items;
    if (!items)
        return false;
    Py_ssize_t count = PyTuple_Size(items) / (letter == 'D' || letter == 'F' ? 2 : 1);
    list->count = (size_t)count;
    list->items = PyMem_Calloc(list->count, item_size);
    bool ok = list->items || PyErr_NoMemory();
    for (Py_ssize_t i = 0; ok && i < count; i++)
        ok = read_item(letter, list, i);
    return ok;
}

static bool read_program(const visit *self, PyObject *given, argument *read) {
    if (!is_instance(given, program_type))
        return false;
    read->program = ((program_object *)given)->program;
    return ((program_object *)given)->context == self->context ||
           refuse("the program is of another context");
}

bool read_argument(const visit *self, char letter, PyObject *given, argument *read) {
    *read = (argument){.object = Py_NewRef(given)};
    switch (letter) {
    case 'o':
    case 'v':
    case 'b':
    case 'r':
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only visits to IR take these */
        return read_handle(given, read) && require_live(self->module->ir, letter, read);
    case 'h':
        return read_handle(given, read);
    case 'd':
        read->real = PyFloat_AsDouble(given);
        return !PyErr_Occurred();
    case 's':
        return read_string(given, read, &read->text);
    case 'y':
        return read_bytes(given, &read->text, &read->count);
    case 'S':
        return read_list(letter, sizeof(const char *), read);
    case 'H':
        return read_list(letter, sizeof(pdlvm_op), read);
    case 'T':
        return read_list(letter, sizeof(pdlvm_type), read);
    case 'D':
        return read_list(letter, sizeof(pdlvm_named_attr), read);
    case 'F':
        return read_list(letter, sizeof(pdlvm_input), read);
    case 'P':
        return read_program(self, given, read);
    default:
        return true;
    }
}

void free_argument(argument *read) {
    PyMem_Free(read->items);
    Py_XDECREF(read->kept);
    Py_XDECREF(read->object);
}

PyObject *invoke(const char *format, function_body *body, PyObject *const *given,
                 Py_ssize_t count) {
    if ((size_t)count != strlen(format))
        return PyErr_Format(PyExc_TypeError, "expected %zu arguments", strlen(format));
    bool is_of_context = *format == 'C' || *format == 'c';
    if (!is_instance(given[0], is_of_context ? context_type : ir_type))
        return NULL;
    ir_object *module = is_of_context ? NULL : (ir_object *)given[0];
    visit self;
    if (!visit_begin(&self, module ? module->context : (context_object *)given[0], *format != 'c'))
        return NULL;
    self.module = module;
    bool ok = *format != 'N' || module->call || refuse("the native has returned");
    argument arguments[MOST_ARGUMENTS];
    Py_ssize_t read = 0;
    for (; ok && read + 1 < count; read++)
        ok = read_argument(&self, format[read + 1], given[read + 1], &arguments[read]);
    PyObject *result = visit_end(&self, ok ? body(&self, arguments) : NULL);
    while (read--)
        free_argument(&arguments[read]);
    return result;
}
