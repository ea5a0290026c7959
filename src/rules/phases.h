/* Deals the rules of a set into phases, and puts those in order, as the front ends read them. */
#ifndef PDLVM_RULES_PHASES_H
#define PDLVM_RULES_PHASES_H

#include "rules/rule_set.h"

/* Starts a phase, and adds it to the schedule. `name` is 0 for rules that stand in none. */
bool phase_open(job *job, rule_set *set, term_id name, origin origin, phase_settings settings);

/* Adds a rule to the open phase, or to a new one without a name. */
bool phase_add_rule(job *job, rule_set *set, rule_index added);

/* Adds a step, which closes the open phase. */
bool schedule_add(job *job, rule_set *set, uint32_t step, origin origin);

/* Gives a set that has no phase an empty one, so that every program has a matcher. */
bool schedule_finish(job *job, rule_set *set);

/* Adds a parameter. `value` may be 0. Several rule files may declare one alike. */
bool rule_set_add_parameter(job *job, rule_set *set, term_id name, term_id value, origin origin);

#endif
