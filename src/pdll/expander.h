/* Expands a checked Pattern into the rule model. A call is replaced by the callee's body, unless
 * that calls itself: then it becomes a procedure. */
#ifndef PDLVM_PDLL_EXPANDER_H
#define PDLVM_PDLL_EXPANDER_H

#include "pdll/ast.h"
#include "pdll/pdll.h"

typedef struct expander expander;

expander *expander_create(job *job, rule_set *rules);
void expander_destroy(expander *self);

/* Adds a Pattern, a Conversion or an Illegal to the open phase. It is then the last of the set,
 * after any procedures that it is the first to call. */
bool expand_rule(expander *self, callable *subject);

#endif
