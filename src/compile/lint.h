/* Warnings about patterns that compile, but are unlikely to do what their author meant. Natives are
 * taken to answer alike for like arguments. Where the answer depends on what they do, or on IR that
 * the rule does not describe, there is no warning. */
#ifndef PDLVM_COMPILE_LINT_H
#define PDLVM_COMPILE_LINT_H

#include "compile/facts.h"
#include "compile/implication.h"

/* Of a pattern whose rewrite is sure to create an op that it matches. */
bool lint_own_output(compiler *self, const rule *rule, const node_facts *facts, node_ref root);

/* Of the compiler's `tree_rules` that cannot match, cannot win, or overlap at equal benefit. */
bool lint_rivals(compiler *self);

/* Whether some op is sure to pass the tests of both patterns. */
bool lint_overlap(compiler *self, test_list later, test_list earlier);

#define LINT_WARN(self, origin, ...) \
    job_report((self)->job, PDLVM_WARNING, PDLVM_OK, bc_place((self)->module, origin), __VA_ARGS__)

#endif
