/* Calls of natives. */
#ifndef PDLVM_VM_CALL_H
#define PDLVM_VM_CALL_H

#include "vm/vm.h"

/* Each runs the instruction of its name, and gives the next to run, or NULL on failure. */
const uint32_t *call_constraint(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);
const uint32_t *call_rewrite(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc);

enum { MOST_CALL_TERMS = 8 };

/* The arguments of a call and then its results, which are all single types or attributes. */
typedef struct {
    uint32_t argument_count, result_count;
    item_kind kinds[MOST_CALL_TERMS];
    term_id terms[MOST_CALL_TERMS];
} term_call;

/* Calls a constraint from outside any code, and gives whether it holds. Check the job if not. The
 * VM must be attached, and the native must need no root. */
bool call_on_terms(pdlvm_vm *vm, const native *callee, term_call *call);

#endif
