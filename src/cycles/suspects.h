/* Finds the few rules that could keep a run going, from the names of ops alone.
 *
 * A run can go on for ever only if ops keep being made for rules to use up. So in the graph that
 * leads from a rule to the ops that it makes, and from an op to the rules that use it up, the rules
 * of such a run lie on a cycle. A rule that may use up nothing is a cycle by itself. */
#ifndef PDLVM_CYCLES_SUSPECTS_H
#define PDLVM_CYCLES_SUSPECTS_H

#include "rules/rule_set.h"

/* The op of its match that a pattern is sure to replace or erase; or else its root. */
node_ref rule_anchor(const rule *pattern);

static inline id_span anchor_names(const rule *pattern) {
    node_ref anchor = rule_anchor(pattern);
    return anchor ? rule_get(pattern, anchor)->parts->names : (id_span){0};
}

/* A rule, and a name for its anchor or 0. */
typedef struct {
    rule_index rule;
    term_id name;
} suspect;

typedef VEC(suspect) suspect_list;

/* Lists them as they are written. With several phases, an example may have to pass through earlier
 * ones, so the rules that lead to a cycle are listed too. */
bool find_suspects(job *job, const rule_set *rules, suspect_list *suspects);

#endif
