/* Runs a rule's nodes along one path. */
#ifndef PDLVM_PROVE_EXECUTE_H
#define PDLVM_PROVE_EXECUTE_H

#include "prove/graph.h"

enum { PROOF_STEP_LIMIT = 400 * 1000 * 1000 };

typedef struct {
    item *bound; /* or NULL */
    bool is_done;
} node_state;

typedef struct {
    node_ref ref;
    node_state before;
} node_change;

/* Set the first three fields, and zero the rest. */
typedef struct {
    path *path;
    const rule *rule;
    const id_map *parameters; /* their values plus 1, by name */
    node_ref root;
    node_state *nodes;
    VEC(node_change) trail; /* to undo a match that fails */
    choices *search;        /* of the innermost match */
    bool is_rewriting;      /* and not in a match within the rewrite */
    bool cannot_wait;       /* nothing more will be learnt of ops that have no name */
    node_ref exit_target;   /* after EXITS */
    item_list exit_values;
} executor;

/* Call it first. Gives why the rule cannot be followed, or NULL. */
const char *executor_choose_root(executor *self);

/* Matches and rewrites. Gives whether the path has come to its end. */
bool execute_path(executor *self);
void executor_free(executor *self);

static inline const rule_node *node_at(const executor *self, node_ref ref) {
    return rule_get(self->rule, ref);
}

/* NULL if the node is not bound yet. */
static inline item *bound_to(const executor *self, node_ref ref) {
    return self->nodes[ref].bound ? resolve(self->nodes[ref].bound) : NULL;
}

void set_node_state(executor *self, node_ref ref, node_state state);

/* Binds the node, or tests that it is bound to the same already. */
outcome bind_item(executor *self, node_ref ref, item *found);

/* The same for a node that computes its item, which may then be null or not by the rule. */
outcome bind_computed(executor *self, node_ref ref, item *found);

/* Gives false if one of them is not bound. */
bool gather_items(executor *self, id_span refs, item_list *gathered);

/* Joins single items and ranges. It gives the first unknown item instead, if there is one. */
item *join_items(path *self, item_list parts);

/* In match.c. Each step gives WAITS if it has done nothing. */
outcome run_match_nodes(executor *self, node_ref first, node_ref end);
outcome run_node(executor *self, node_ref ref);

/* In control.c. */
outcome run_control(executor *self, node_ref ref);
outcome run_nodes(executor *self, node_ref first, node_ref end);

/* In primitives.c. */
outcome run_primitive(executor *self, node_ref ref, item_list operands);
item *select_results(executor *self, const rule_node *node, item *op);

/* In calls.c. */
outcome run_call(executor *self, node_ref ref, item_list arguments);

/* In edits.c. These give FAILS where the engine would fail. */
outcome run_edit(executor *self, node_ref ref);
outcome replace_uses(path *self, item *from, item *to);
outcome change_op(path *self, item *op, op_state state);

/* An enum's case may be named by a string. */
item *attribute_for(path *self, term_id op, term_id name, item *value);

#endif
