/* Finds the guards of a matcher, whether it was drafted from patterns or written by hand. */
#ifndef PDLVM_COMPILE_GUARDS_H
#define PDLVM_COMPILE_GUARDS_H

#include "compile/draft.h"

/* Fills the module's guards from a draft that is optimised, but has its own registers still. */
bool find_guards(const draft *matcher, bc_module *module);

#endif
