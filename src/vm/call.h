/* Calls of natives. */
#ifndef PDLVM_VM_CALL_H
#define PDLVM_VM_CALL_H

#include "vm/vm.h"

typedef enum { CALL_FAILED, CALL_HOLDS, CALL_DOES_NOT_HOLD } call_outcome;

/* `lists` are the linked arguments and then the results, each after its count. The results are
 * null unless the native holds. */
call_outcome call_native(pdlvm_vm *vm, vm_register *frame, uint32_t native_index,
                         const uint32_t *lists);

#endif
