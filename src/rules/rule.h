/* The rule model: what a front end makes of a pattern, and what the compiler takes.
 * A rule is a list of nodes, each of which refers to earlier ones only. The first part describes
 * the IR to match, and the rest is the rewrite, in the order in which it runs. */
#ifndef PDLVM_RULES_RULE_H
#define PDLVM_RULES_RULE_H

#include "bytecode/module.h"
#include "ir/context.h"

enum { RULE_BENEFIT_LIMIT = 32767, RULE_MATCH_NODE_LIMIT = 10000, NO_INDEX = INT32_MAX };

/* An index in the rule's nodes. Node 0 is unused, so that 0 is "none". */
typedef uint32_t node_ref;

typedef enum {
    NODE_VARIABLE,  /* anything of its kind; or `constant`; or whatever has the type `parent` */
    NODE_OPERATION, /* matched or created: `name` if it has one, `operands`, attributes, `types` */
    NODE_RESULT,    /* result `index` of `parent` */
    NODE_RESULTS,   /* group `index` of the results of `parent`; all of them for NO_INDEX */
    NODE_CALL,      /* of the native `name` on `operands`. Its `index` results follow it. */
    NODE_CALL_RESULT,
    NODE_RANGE,  /* `operands`, joined */
    NODE_ERASE,  /* `parent` */
    NODE_REPLACE /* `parent`, with `operands`: values, or one op */
} node_form;

typedef struct {
    node_form form;
    bc_kind kind; /* of what the node stands for */
    bool is_negated;
    origin origin;
    term_id name;
    term_id constant; /* for a range of types, the tuple of them */
    node_ref parent;
    uint32_t index;
    id_span operands, types, attribute_names, attribute_values;
} rule_node;

typedef struct {
    term_id name; /* 0 if it has none */
    uint32_t benefit;
    origin origin;
    node_ref root; /* 0 leaves the choice to the compiler */
    node_ref first_rewrite;
    VEC(rule_node) nodes;
    pool lists;
} rule;

static inline const rule_node *rule_get(const rule *rule, node_ref ref) {
    return &rule->nodes.items[ref];
}

/* How an op without segment sizes is cut into groups: see `get_operand_group`. */
typedef struct {
    uint32_t range_at, group_count;
} group_cut;

/* MLIR's reading, for when nothing is known of the groups: from `index` to the end. */
static inline group_cut cut_from(uint32_t index) {
    return (group_cut){index, index + 1};
}

/* The cut that a list of operands or result types implies. With no range in the list, `range_at` is
 * its length. With several, only segment sizes can tell them apart. */
group_cut rule_cut_of_list(const rule *rule, id_span list);

/* The cut for a NODE_RESULTS that names a group. */
group_cut rule_cut_of_results(const rule *rule, const rule_node *results);

void rule_free(const job *job, rule *rule);

#endif
