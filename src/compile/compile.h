/* Turns a rule set into a bytecode module: one matcher for all rules, and a rewriter for each. */
#ifndef PDLVM_COMPILE_COMPILE_H
#define PDLVM_COMPILE_COMPILE_H

#include "bytecode/module.h"
#include "rules/rule_set.h"

/* The module must be empty, and borrows from the rule set. If the job may recover, rules with
 * errors are dropped from the set. */
bool compile_rules(job *job, rule_set *rules, bc_module *module);

/* The same, but as a probe for `explain`. */
bool compile_probe(job *job, const rule_set *rules, bc_module *module);

#endif
