/* Merges the tests of all patterns into one decision tree. */
#ifndef PDLVM_COMPILE_TREE_H
#define PDLVM_COMPILE_TREE_H

#include "compile/compiler.h"

/* Appends the tree, and the matcher's end, to the compiler's `matcher`. */
bool draft_tree(compiler *self);

#endif
