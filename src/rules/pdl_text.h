/* A short cut from the usual text of `pdl` patterns to the rule model, which builds no IR.
 *
 * It knows the common statements in custom syntax, and reports no mistake. At the first thing that
 * it does not know, or that is wrong, it stops and leaves the rest of the file to the general
 * reader. For what it takes, it must give just what pdl.h gives. */
#ifndef PDLVM_RULES_PDL_TEXT_H
#define PDLVM_RULES_PDL_TEXT_H

#include "rules/rule.h"
#include "rules/rule_file.h"

/* Gives true if it took the whole file, of which only the text is needed. Otherwise check the job;
 * `taken` is how many patterns it took from the start. */
bool pdl_take_plain_text(const rule_file *file, pattern_taker *take, void *state, uint32_t *taken);

#endif
