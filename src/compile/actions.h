/* Drafts the rewriter of a pattern. */
#ifndef PDLVM_COMPILE_ACTIONS_H
#define PDLVM_COMPILE_ACTIONS_H

#include "compile/analysis.h"

/* Fills the compiler's `rewriter`, and appends the paths of its arguments to `recorded_paths`. */
bool draft_actions(compiler *self, const rule *rule, node_facts *facts);

#endif
