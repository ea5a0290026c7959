/* The rule model: what a front end makes of a pattern, and what the compiler takes.
 *
 * A rule is a list of nodes, each of which refers to earlier ones only. The first part is a match,
 * which describes IR in no particular order. The rest is the rewrite, which runs in order. A node
 * with an `end` holds the nodes up to there. */
#ifndef PDLVM_RULES_RULE_H
#define PDLVM_RULES_RULE_H

#include "bytecode/module.h"
#include "ir/context.h"

enum { RULE_BENEFIT_LIMIT = BC_BENEFIT_LIMIT, RULE_MATCH_NODE_LIMIT = 10000, NO_INDEX = INT32_MAX };

/* An index in the rule's nodes. Node 0 is unused, so that 0 is "none". */
typedef uint32_t node_ref;

typedef enum {
    /* Anywhere. */
    NODE_VARIABLE,    /* anything of its kind; or `constant`; or whatever has the type `parent` */
    NODE_RESULT,      /* result `index` of `parent` */
    NODE_RESULTS,     /* group `index` of the results of `parent`; all of them for NO_INDEX */
    NODE_RANGE,       /* `operands`, joined. A match may also take a range apart this way. */
    NODE_INSTRUCTION, /* `opcode`, with `operands`, `index` and the names for its fields */
    NODE_CALL,        /* of the native `name` on `operands`, with `index` outputs */
    NODE_OUTPUT,      /* of the node that it follows */
    NODE_MATCH, /* holds a match, which must succeed; in another, with `is_negated`, it must not */

    /* In a match. */
    NODE_OPERATION, /* one of `names` if there are any, with `operands`, attributes and `types` */
    NODE_SAME,      /* the two `operands` are one thing */
    NODE_EACH,      /* an element of the range `parent`. Its one output is the index. */

    /* In a rewrite. */
    NODE_CREATE,  /* an op, as NODE_OPERATION. Without a name, the string `parent` names it. */
    NODE_ERASE,   /* `parent` */
    NODE_REPLACE, /* `parent`, with `operands`: values, or one op */
    NODE_INVOKE,  /* the procedure `function` on `operands`, with `index` outputs */
    NODE_BLOCK,   /* holds steps, and has `index` outputs */
    /* Holds steps for each element of `parent`, and carries `operands` along. Its outputs are the
     * element, the index, the carried values in the body, and those after the loop. */
    NODE_LOOP,
    NODE_EXIT /* leaves the block `target`, or goes on with that loop, with `operands` */
} node_form;

/* How an op without segment sizes is cut into groups: see `get_operand_group`. */
typedef struct {
    uint32_t range_at, group_count;
} group_cut;

enum { THIS_PROCEDURE = INT32_MAX };

typedef struct {
    node_form form;
    bc_kind kind; /* of what the node stands for */
    uint8_t opcode;
    bool is_negated : 1;
    bool is_commutative : 1; /* the two operands match in either order */
    bool may_be_null : 1;    /* of an instruction in a match */
    bool has_cut : 1;
    bool is_filler : 1; /* a variable for the operands or types that an op leaves open */
    origin origin;
    term_id name;     /* of a native, or of a variable if it has one */
    term_id constant; /* for a range of types, the tuple of them */
    /* In a rewrite, what fails it when an instruction gives null, or a match has no `target` to
     * leave on failure. */
    term_id complaint;
    node_ref parent, end, target;
    uint32_t index, function;
    group_cut cut;
    id_span names, operands, types, attribute_names, attribute_values;
    id_span dictionaries, regions; /* of a created op */
} rule_node;

/* A procedure has no match: the nodes before its rewrite are its parameters. */
typedef struct {
    term_id name; /* 0 if it has none */
    uint32_t benefit;
    origin origin;
    node_ref root; /* 0 leaves the choice to the compiler */
    node_ref first_rewrite;
    id_span results; /* of a procedure */
    VEC(rule_node) nodes;
    pool lists;
} rule;

/* Receives each pattern from a front end. The pattern lasts for the call. */
typedef bool pattern_taker(void *state, const rule *pattern);

/* The lists in which a node refers to others. */
typedef struct {
    id_span lists[6];
} node_mentions;

static inline node_mentions mentions_of(const rule_node *node) {
    return (node_mentions){{{&node->parent, node->parent != 0},
                            node->operands,
                            node->types,
                            node->attribute_values,
                            node->dictionaries,
                            node->regions}};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `ref` is declared here */
#define FOR_EACH_MENTION(ref, mentions)                                  \
    for (const id_span *list_ = (mentions).lists;                        \
         list_ < (mentions).lists + COUNT_OF((mentions).lists); list_++) \
        for (const node_ref *ref = list_->items;                         \
             list_->count && ref < list_->items + list_->count; ref++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The next node that is not held by this one. */
static inline node_ref rule_skip(const rule *rule, node_ref ref) {
    return rule->nodes.items[ref].end ? rule->nodes.items[ref].end : ref + 1;
}

static inline const rule_node *rule_get(const rule *rule, node_ref ref) {
    return &rule->nodes.items[ref];
}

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
