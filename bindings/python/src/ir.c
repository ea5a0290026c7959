/* Makes, checks and lists the parts of IR, and reads numbers. */
#include "bodies.h"
#include "boxes.h"

PyObject *create_ir(visit *self, const argument *a) {
    (void)a;
    pdlvm_ir *ir;
    return succeeded(self, pdlvm_ir_create(self->context->context, &ir)) ? own_ir(self->context, ir)
                                                                         : NULL;
}

PyObject *copy_ir(visit *self, const argument *a) {
    (void)a;
    pdlvm_ir *copy;
    release_gil(self);
    return succeeded(self, pdlvm_ir_copy(self->module->ir, &copy)) ? own_ir(self->context, copy)
                                                                   : NULL;
}

PyObject *verify(visit *self, const argument *a) {
    (void)a;
    release_gil(self);
    return succeeded(self, pdlvm_ir_verify(self->module->ir)) ? Py_NewRef(Py_None) : NULL;
}

PyObject *check_types(visit *self, const argument *a) {
    release_gil(self);
    pdlvm_status status = pdlvm_ir_check_types(self->module->ir, a[0].number);
    return succeeded(self, status) ? Py_NewRef(Py_None) : NULL;
}

/* An empty name stands for any. */
PyObject *op_walk(visit *self, const argument *a) {
    const pdlvm_ir *ir = self->module->ir;
    pdlvm_op top = a[0].op;
    bool is_postorder = a[1].number;
    const char *name = a[2].text;
    PyObject *ops = PyList_New(0);
    for (pdlvm_op op = is_postorder ? pdlvm_walk_postorder_first(ir, top) : top; ops && op.id;
         op = (is_postorder ? pdlvm_walk_postorder : pdlvm_walk_preorder)(ir, top, op))
        if (!*name || strcmp(name, pdlvm_op_name(ir, op)) == 0)
            append(&ops, box(op));
    return ops;
}

PyObject *op_create(visit *self, const argument *a) {
    pdlvm_position position = {a[0].block, a[1].op};
    pdlvm_op_spec spec = {.struct_size = sizeof spec,
                          .name = a[2].text,
                          .operands = a[3].items,
                          .operand_count = a[3].count,
                          .result_types = a[4].items,
                          .result_count = a[4].count,
                          .attributes = a[5].items,
                          .attribute_count = a[5].count,
                          .successors = a[6].items,
                          .successor_count = a[6].count,
                          .region_count = a[7].number,
                          .location = a[8].attr};
    pdlvm_op op;
    return succeeded(self, pdlvm_op_create(self->module->ir, position, &spec, &op)) ? box(op)
                                                                                    : NULL;
}

/* The mapping is given as a `from` and a `to`, again and again. */
PyObject *op_clone(visit *self, const argument *a) {
    pdlvm_op copy;
    pdlvm_status status =
        pdlvm_op_clone(self->module->ir, a[0].op, (pdlvm_position){a[1].block, a[2].op}, a[3].items,
                       a[3].count / 2, &copy);
    return succeeded(self, status) ? box(copy) : NULL;
}

PyObject *value_uses(visit *self, const argument *a) {
    const pdlvm_ir *ir = self->module->ir;
    PyObject *uses = PyList_New(0);
    for (pdlvm_use use = pdlvm_value_first_use(ir, a[0].value); uses && use.user.id;
         use = pdlvm_use_next(ir, use))
        append(&uses, Py_BuildValue("NN", box(use.user), box(use.operand)));
    return uses;
}

PyObject *block_ops(visit *self, const argument *a) {
    const pdlvm_ir *ir = self->module->ir;
    PyObject *ops = PyList_New(0);
    for (pdlvm_op op = pdlvm_block_first_op(ir, a[0].block); ops && op.id;
         op = pdlvm_op_next(ir, op))
        append(&ops, box(op));
    return ops;
}

PyObject *block_predecessors(visit *self, const argument *a) {
    const pdlvm_ir *ir = self->module->ir;
    PyObject *blocks = PyList_New(0);
    for (pdlvm_edge edge = pdlvm_block_first_edge(ir, a[0].block); blocks && edge.branch.id;
         edge = pdlvm_edge_next(ir, edge))
        append(&blocks, box(pdlvm_op_block(ir, edge.branch)));
    return blocks;
}

PyObject *region_blocks(visit *self, const argument *a) {
    const pdlvm_ir *ir = self->module->ir;
    PyObject *blocks = PyList_New(0);
    for (pdlvm_block block = pdlvm_region_first_block(ir, a[0].region); blocks && block.id;
         block = pdlvm_block_next(ir, block))
        append(&blocks, box(block));
    return blocks;
}

/* None for what is no number, and for an integer that is too wide. */
PyObject *attr_number(visit *self, const argument *a) {
    int64_t integer;
    double real;
    if (pdlvm_attr_integer_value(self->context->context, a[0].attr, &integer))
        return box(integer);
    if (pdlvm_attr_float_value(self->context->context, a[0].attr, &real))
        return PyFloat_FromDouble(real);
    return Py_NewRef(Py_None);
}

PyObject *attr_data(visit *self, const argument *a) {
    size_t size;
    const void *data = pdlvm_attr_data(self->context->context, a[0].attr, &size);
    return data ? PyBytes_FromStringAndSize(data, (Py_ssize_t)size) : Py_NewRef(Py_None);
}
