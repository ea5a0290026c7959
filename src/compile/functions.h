/* The second phase: emits all code but the patterns' tests. */
#ifndef PDLVM_COMPILE_FUNCTIONS_H
#define PDLVM_COMPILE_FUNCTIONS_H

#include "compile/compiler.h"

/* Adds the rewriters and procedures to the module, and hand-written matchers to the compiler's. */
bool emit_functions(compiler *self);

/* Starts the compiler's `matcher`, with the hand-written matchers among a phase's members. */
bool open_matcher(compiler *self, id_span members);

#endif
