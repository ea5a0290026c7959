/* The instructions that create ops, and that collect attributes for them. */
#ifndef PDLVM_VM_CREATION_H
#define PDLVM_VM_CREATION_H

#include "vm/vm.h"

/* `pc` is a `create_op` or a `build_op`. Gives the next instruction, or NULL on failure. */
const uint32_t *create_op(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);

bool other_attributes(pdlvm_vm *vm, vm_register *to, const ir_node *op, id_span left_out);

/* Whether the name is neither empty nor holds a NUL. */
bool can_name_op(const pdlvm_context *context, term_id name);

#endif
