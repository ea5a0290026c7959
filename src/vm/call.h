/* Calls of natives. */
#ifndef PDLVM_VM_CALL_H
#define PDLVM_VM_CALL_H

#include "vm/vm.h"

/* Each runs the instruction of its name, and gives the next to run, or NULL on failure. */
const uint32_t *call_constraint(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);
const uint32_t *call_rewrite(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);

typedef enum { CALL_FAILED, CALL_HOLDS, CALL_DOES_NOT_HOLD } call_outcome;

enum { MOST_CALL_TERMS = 8 };

/* A type or an attribute, which may be 0, or a range of them. */
typedef struct {
    item_kind kind;
    term_id term;
    id_span range; /* a result's lasts until the VM next begins a match */
} call_term;

/* Calls a constraint from outside any code. The results follow the arguments, and come with their
 * kinds. The VM must be attached, and the native must need no root. */
call_outcome call_on_terms(pdlvm_vm *vm, const native *callee, call_term *terms,
                           uint32_t argument_count, uint32_t result_count);

#endif
