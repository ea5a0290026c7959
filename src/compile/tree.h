/* Merges the tests of all patterns into one decision tree. */
#ifndef PDLVM_COMPILE_TREE_H
#define PDLVM_COMPILE_TREE_H

#include "compile/compiler.h"

/* Fills the compiler's `tree_rules` with the patterns among a phase's members. The tree does this
 * itself. */
bool list_tree_rules(compiler *self, id_span members);

/* Appends the tree, and the matcher's end, to the compiler's `matcher`. */
bool emit_tree(compiler *self, id_span members);

#endif
