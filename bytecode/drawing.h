/* Draws the matcher's decision tree for Graphviz. */
#ifndef PDLVM_BYTECODE_DRAWING_H
#define PDLVM_BYTECODE_DRAWING_H

#include "base/text.h"
#include "bytecode/module.h"

/* The module must be verified. */
void bc_draw_matcher(text *out, const bc_module *module);

#endif
