/* Warns of rules that never settle, each time with IR on which the real driver shows that.
 *
 * For each rule that could lie on a cycle, it builds a few examples of what the rule matches, and
 * runs all the rules on them. Where a run ends, it asks what the example would have needed for
 * another rule to fire, and tries again with that. This is narrowing, with the engine as the judge.
 * The work for each rule is bounded, so it may miss a cycle. */
#ifndef PDLVM_CYCLES_CYCLES_H
#define PDLVM_CYCLES_CYCLES_H

#include "vm/program.h"

/* The program must be linked, and have its rules. */
bool warn_of_cycles(job *job, const pdlvm_program *program);

#endif
