/* The rule model: what a front end makes of a pattern.
 *
 * A rule is a list of nodes, each of which refers to earlier ones only. The first part is a match,
 * which describes IR in no particular order. The rest is the rewrite, which runs in order. A node
 * with an `end` holds the nodes up to there. */
#ifndef PDLVM_RULES_RULE_H
#define PDLVM_RULES_RULE_H

#include "base/kinds.h"
#include "base/sources.h"
#include "ir/arena.h"

enum { RULE_BENEFIT_LIMIT = INT16_MAX, RULE_MATCH_NODE_LIMIT = 10000, NO_INDEX = INT32_MAX };

typedef enum {
#define PRIMITIVE(name, word, flags) PRIMITIVE_##name,
#include "rules/primitives.def"
#undef PRIMITIVE
    PRIMITIVE_COUNT
} primitive_id;

enum {
    PRIMITIVE_EXISTS = 1 << 0, /* its result is null only if an operand is */
    PRIMITIVE_CHANGES_IR = 1 << 1,
    PRIMITIVE_HAS_INDEX = 1 << 2
};

typedef struct {
    const char *word;
    uint32_t flags;
} primitive_info;

extern const primitive_info primitives[PRIMITIVE_COUNT];

/* The bytes that something was written as, in the file of its origin. Messages point at the origin,
 * which may lie within them, as an operator does. */
typedef struct {
    uint32_t start, end;
} source_range;

/* A place among the rules of a set. */
typedef uint32_t rule_index;

/* An index in the rule's nodes. Node 0 is unused, so that 0 is "none". */
typedef uint32_t node_ref;

typedef enum {
    /* Anywhere. */
    NODE_VARIABLE,  /* anything of its kind; or `constant`; or whatever has the type `parent` */
    NODE_RESULT,    /* result `index` of `parent` */
    NODE_RESULTS,   /* group `index` of the results of `parent`; all of them for NO_INDEX */
    NODE_RANGE,     /* `operands`, joined. A match may also take a range apart this way. */
    NODE_PRIMITIVE, /* `primitive` on `operands` */
    NODE_CALL,      /* of the native `name` on `operands`, with `index` outputs */
    NODE_INVOKE,    /* the same for the procedure whose rule_index is `target` */
    NODE_OUTPUT,    /* of the node that it follows */
    NODE_MATCH, /* holds a match, which must succeed; in another, with `is_negated`, it must not */

    /* Control, anywhere too. Within a match what these hold is a match, and one that may exit waits
     * for all before it. Only another such node, or a NODE_MATCH, may follow it there. */
    NODE_BLOCK, /* has `index` outputs, and holds nodes that exit it with their values */
    /* Holds a NODE_MATCH, and then what is done if that succeeds. The first success counts. */
    NODE_CASE,
    /* Holds what is done for each element of `parent`, and carries `operands` along. Its outputs
     * are the element, the index, the carried values in the body, and those after the loop. */
    NODE_LOOP,
    NODE_EXIT, /* leaves the block `target`, or goes on with that loop, with `operands` */

    /* In a match. */
    NODE_OPERATION, /* an op with `operands` and `parts` */
    NODE_SAME,      /* the two `operands` are one thing */
    NODE_EACH,      /* an element of the range `parent`. Its one output is the index. */

    /* In a rewrite. */
    NODE_CREATE, /* an op, as NODE_OPERATION. Without a name, the string `parent` names it. */
    NODE_ERASE,  /* `parent` */
    NODE_REPLACE /* `parent`, with `operands`: values, or one op */
} node_form;

/* How an op without segment sizes is cut into groups: into `group_count` of them, of which the one
 * at `range_at` takes what the single ones leave. The count is 0 if no cut is known. */
typedef struct {
    uint32_t range_at, group_count;
} group_cut;

/* What only ops have, and the names that a primitive takes. */
typedef struct {
    id_span names; /* a matched op has one of them, if there are any */
    id_span types, attribute_names, attribute_values;
    id_span dictionaries, regions, successors; /* of a created op */
} rule_parts;

typedef struct {
    uint8_t form;   /* a node_form */
    item_kind kind; /* of what the node stands for */
    uint8_t primitive;
    bool is_negated : 1;
    bool is_commutative : 1; /* the two operands match in either order */
    bool may_be_null : 1;    /* of a primitive in a match */
    bool has_cut : 1;
    bool is_either : 1; /* a block of cases, each of which can give a match by itself */
    bool is_filler : 1; /* a variable for the operands or types that an op leaves open */
    origin origin;
    source_range range;
    term_id name;     /* of what it calls, or of a variable if it has one */
    term_id constant; /* for a range of types, the tuple of them */
    /* In a rewrite, what fails it when a primitive gives null, or a match that is no case's. */
    term_id complaint;
    node_ref parent, end;
    uint32_t target, index;
    group_cut cut;
    id_span operands;
    const rule_parts *parts; /* never NULL */
} rule_node;

typedef enum {
    RULE_PATTERN,
    /* Procedures, which call themselves and so cannot be expanded. Their parameters come first. */
    RULE_REWRITE,
    RULE_CONSTRAINT,
    /* These are code already, so they have no nodes. */
    RULE_INTERP_MATCHER,
    RULE_INTERP_REWRITER,
    /* What is left of a rule with an error, in a set that is compiled only to find more errors. */
    RULE_DROPPED
} rule_role;

typedef struct rule {
    rule_role role;
    term_id name; /* `file:line` if it is unnamed */
    bool is_unnamed;
    uint32_t benefit;
    origin origin;
    source_range range;
    node_ref root; /* 0 leaves the choice to the compiler */
    node_ref first_rewrite;
    uint32_t node_count;
    const rule_node *nodes;
    uint32_t parameter_count; /* of a procedure, as are the results */
    id_span results;
    pdlvm_ir *file; /* of a `pdl_interp` function, which is an op there */
    ir_id function;
} rule;

/* The lists in which a node refers to others. */
typedef struct {
    id_span lists[7];
} node_mentions;

static inline node_mentions mentions_of(const rule_node *node) {
    return (node_mentions){{{&node->parent, node->parent != 0},
                            node->operands,
                            node->parts->types,
                            node->parts->attribute_values,
                            node->parts->dictionaries,
                            node->parts->regions,
                            node->parts->successors}};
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
    return rule->nodes[ref].end ? rule->nodes[ref].end : ref + 1;
}

static inline const rule_node *rule_get(const rule *rule, node_ref ref) {
    return &rule->nodes[ref];
}

static inline bool is_result(const rule_node *node) {
    return node->form == NODE_RESULT || node->form == NODE_RESULTS;
}

/* The outputs of a block or loop that are there when it has ended. */
typedef struct {
    node_ref first;
    uint32_t count;
} node_run;

static inline node_run rule_final_outputs(const rule *rule, node_ref ref) {
    const rule_node *node = rule_get(rule, ref);
    return node->form == NODE_LOOP
               ? (node_run){ref + 3 + node->operands.count, node->operands.count}
           : node->form == NODE_BLOCK ? (node_run){ref + 1, node->index}
                                      : (node_run){0};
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

#endif
