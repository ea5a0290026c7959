/* Drafts the rewrite of a pattern, or a procedure, in the compiler's `rewriter`. */
#ifndef PDLVM_COMPILE_ACTIONS_H
#define PDLVM_COMPILE_ACTIONS_H

#include "compile/facts.h"

/* Also appends the paths of the rewriter's arguments to `recorded_paths`. */
bool draft_rewriter(compiler *self, const rule *rule, node_facts *facts);

bool draft_procedure(compiler *self, const rule *procedure, node_facts *facts);

#endif
