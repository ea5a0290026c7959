/* The instructions that change IR. Each takes the linked instruction, and checks what the verifier
 * cannot: that no op, value or type it is given is null or erased. */
#ifndef PDLVM_VM_REWRITER_H
#define PDLVM_VM_REWRITER_H

#include "vm/vm.h"

/* These two give the next instruction, or NULL on failure. */
const uint32_t *rewrite_create(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);
const uint32_t *rewrite_replace(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);

bool rewrite_replace_with_op(pdlvm_vm *vm, const ir_node *op, const ir_node *replacement);
bool rewrite_erase(pdlvm_vm *vm, const ir_node *op);

#endif
