/* Converts types by the running phase's conversions, and values by casts.
 *
 * A cast from the converted values stands where a value of the old type is still wanted, and one
 * to them where only the old value exists. Clean-up removes the pairs that cancel. */
#ifndef PDLVM_VM_CONVERSION_H
#define PDLVM_VM_CONVERSION_H

#include "vm/vm.h"

/* The list lasts as long as the phase. Its `items` are NULL only on failure. */
id_span convert_type(pdlvm_vm *vm, term_id type);

/* The one type that takes its place in an op's own structure, where a function type is a signature
 * and so is converted part by part, whatever becomes of function values. 0 if there is not just
 * one, or on failure. */
term_id convert_held_type(pdlvm_vm *vm, term_id type);

/* Check the job. */
static inline bool type_is_converted(pdlvm_vm *vm, term_id type) {
    id_span types = convert_type(vm, type);
    return types.count != 1 || types.items[0] != type;
}

/* Gives the values that stand for `value`. If there are none yet, it makes them with a cast where
 * new ops go; or without `may_cast` it gives false, though nothing has failed. */
bool convert_value(pdlvm_vm *vm, const ir_node *value, bool may_cast, id_span *converted);

/* A cast of the values to one of that type. NULL on failure. */
ir_node *cast_back(pdlvm_vm *vm, ir_position position, id_span values, term_id type);

/* As edit_replace_op, but the values may also have the converted types of the op's results. */
bool replace_with_converted(pdlvm_vm *vm, ir_node *op, id_span values);

static inline bool is_cast(const pdlvm_ir *ir, const ir_node *op) {
    return op->name == ir->context->names.cast;
}

void conversions_forget(pdlvm_vm *vm);

#endif
