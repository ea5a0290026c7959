/* The state that the compiler's passes share. */
#ifndef PDLVM_COMPILE_COMPILER_H
#define PDLVM_COMPILE_COMPILER_H

#include "compile/constants.h"
#include "compile/positions.h"
#include "rules/rule_set.h"

/* A predicate with the answer that a rule needs. A rule's stages run in order; the tests within one
 * may run in any. */
typedef struct {
    predicate_id predicate;
    uint32_t answer, stage;
    origin origin;
} rule_test;

typedef struct {
    const rule_test *items;
    uint32_t count;
} test_list;

/* A run of the compiler's `nested_tests`. */
typedef struct {
    uint32_t first, count;
} test_range;

/* A block, case, loop or exit within a match. */
typedef struct {
    node_ref node;        /* the block or loop; of an exit, that which it leaves */
    test_range condition; /* of a case */
    test_range body;
    id_span inputs;  /* positions: an exit's values; a loop's range and initial values */
    id_span outputs; /* positions: as in the rule, and then those of a block's borrowed nodes */
} control_step;

typedef struct {
    position_id position;
    uint32_t rise; /* of a matched op: the fewest steps up through its users to one that has none */
    uint32_t mentions;       /* how often other nodes refer to it */
    virtual_register holder; /* in the rewriter */
    code_label exit;         /* of a block or loop */
    node_ref replaces;       /* of a created op: the op that it directly replaces */
    node_ref borrower;       /* the block that last listed it among those that it may bind */
    bool may_exit;           /* it leaves a block around it, or holds what does */
    bool is_tested;          /* in a match: it needs no more tests */
    bool awaits_operands;    /* of a commutative op that is found, but whose operands are not */
} node_facts;

typedef struct {
    node_facts *facts; /* by node */
    uint32_t function; /* its place among the module's functions, if it becomes one */
    uint32_t number;   /* its place among the module's rules, if it is one */
    uint32_t rank;     /* patterns and hand-written matchers take one each, as they are written */
    uint32_t first_test, end_test; /* of a pattern or constraint, in the compiler's `tests` */
    /* Of a pattern. */
    node_ref root;
    /* In the compiler's `recorded_positions`: the matched ops, then the rewriter's arguments. */
    uint32_t first_recorded, located_count, argument_count;
} rule_plan;

/* A pattern on its way down the decision tree. */
typedef struct {
    uint32_t next_test, end_test; /* those that it has yet to pass, in the compiler's `tests` */
    rule_index rule;
    uint32_t benefit;
} tree_rule;

typedef struct {
    job *job;
    const rule_set *rules;
    bc_module *module;
    rule_plan *plans;  /* by rule */
    node_facts *facts; /* for all the plans */
    constant_pool constants;
    code_builder matcher, rewriter;
    virtual_register root; /* the matcher's parameter */
    code_label default_branch;

    interner positions;
    VEC(rule_test) tests, nested_tests;
    VEC(control_step) controls;
    pool control_lists;
    VEC(tree_rule) tree_rules;
    id_vec recorded_positions;
    id_vec faulty_rules; /* those with an error, after which the job has recovered */

    /* Reused from one pattern to the next. */
    id_vec worklist, words;
    id_vec borrowed; /* the nodes of outer matches that inner ones have bound, for the time being */
    VEC(rule_test) late_tests;
    position_cache rewriter_positions;
} compiler;

static inline test_list nested_tests_in(const compiler *self, test_range range) {
    return (test_list){self->nested_tests.items + range.first, range.count};
}

static inline test_list planned_tests(const compiler *self, const rule_plan *plan) {
    return (test_list){self->tests.items + plan->first_test, plan->end_test - plan->first_test};
}

/* Where a node's value is that no position leads to, such as a block's output. */
static inline position_id position_held_by(compiler *self, const rule *rule, node_ref ref) {
    return position_given(self->job, &self->positions, rule_get(rule, ref)->kind, 0, ref);
}

/* Close the compiler even if this fails. The module is the caller's, and must be empty. */
bool compiler_open(compiler *self, job *job, const rule_set *rules, bc_module *module);
void compiler_close(compiler *self);

/* After an error in that rule. Gives whether other rules may still be tried, to find their errors.
 */
bool compiler_recover(compiler *self, rule_index faulty);

#define COMPILE_ERROR(self, origin, ...) \
    JOB_FAIL((self)->job, PDLVM_ERR_INVALID_RULES, bc_place((self)->module, origin), __VA_ARGS__)

#endif
