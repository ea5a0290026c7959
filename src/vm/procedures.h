/* Calls of procedures. Their frames lie on the heap, so recursion costs the host no stack. */
#ifndef PDLVM_VM_PROCEDURES_H
#define PDLVM_VM_PROCEDURES_H

#include "vm/vm.h"

typedef struct {
    vm_register *frame;
    const uint32_t *pc;
} vm_resumption;

/* `pc` is the `call` or `try_call`. Gives the callee's frame, or NULL on failure. */
vm_register *procedure_enter(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);

/* These two leave the innermost procedure. `pc` is the `return`. */
vm_resumption procedure_return(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);
vm_resumption procedure_decline(pdlvm_vm *vm);

/* Appends the code through which procedure_call reaches one of a phase's procedures. */
bool procedure_link_stub(job *job, pdlvm_program *program, uint32_t function);

/* Calls such a procedure on an op or a type, even in the middle of a match or a rewrite. Gives
 * whether it holds; check the job if not. `types` gets any result, which lies in scratch. */
bool procedure_call(pdlvm_vm *vm, uint32_t function, uint32_t argument, id_span *types);

/* Where a procedure is declared. */
pdlvm_place procedure_place(const pdlvm_program *program, uint32_t function);

#endif
