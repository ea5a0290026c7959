/* Warnings about the names of ops and attributes that their dialects lack. */
#ifndef PDLVM_LINT_NAMES_H
#define PDLVM_LINT_NAMES_H

#include "rules/rule_set.h"

/* Of the set's `name_uses`, which cover definitions that no rule calls too. */
bool lint_names(job *job, const rule_set *rules);

#endif
