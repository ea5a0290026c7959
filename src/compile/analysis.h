/* Turns the match part of a pattern into tests, and finds the path to each of its nodes. */
#ifndef PDLVM_COMPILE_ANALYSIS_H
#define PDLVM_COMPILE_ANALYSIS_H

#include "compile/compiler.h"

typedef struct {
    path_id path;
    uint32_t rise; /* of a matched op: the fewest steps up through its users to one that has none */
    uint32_t mentions;     /* how often other nodes refer to it */
    draft_register holder; /* in the rewriter */
    node_ref replaces;     /* of a created op: the op that it directly replaces */
} node_facts;

/* Appends to the compiler's tests. Gives facts for all the rule's nodes, which last until the next
 * call, or NULL on failure. */
node_facts *analyse_match(compiler *self, const rule *rule);

#endif
