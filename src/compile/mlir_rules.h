/* Compiles the `pdl` and `pdl_interp` rules in an MLIR file. */
#ifndef PDLVM_COMPILE_MLIR_RULES_H
#define PDLVM_COMPILE_MLIR_RULES_H

#include "compile/compiler.h"

/* The file's text becomes one of the module's sources. */
bool compile_mlir_rules(compiler *self, const pdlvm_input *input);

#endif
