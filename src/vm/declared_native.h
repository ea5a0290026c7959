/* Lets rules call a constraint that a dialect file declares. */
#ifndef PDLVM_VM_DECLARED_NATIVE_H
#define PDLVM_VM_DECLARED_NATIVE_H

#include "rules/registry.h"

/* Its `function` is NULL unless a constraint of that name is declared with a condition. */
native declared_native(const pdlvm_context *context, term_id name);

#endif
