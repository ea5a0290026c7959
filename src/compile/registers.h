/* Packs a draft's registers into as few as will do, in linear time. */
#ifndef PDLVM_COMPILE_REGISTERS_H
#define PDLVM_COMPILE_REGISTERS_H

#include "compile/draft.h"

/* Renumbers the registers in place, and declares them in the module for `function`. */
bool allocate_registers(draft *code, bc_module *module, bc_function *function);

#endif
