/* Turns rules into a bytecode module: one matcher for them all, and a rewriter for each. */
#ifndef PDLVM_COMPILE_COMPILER_H
#define PDLVM_COMPILE_COMPILER_H

#include "compile/constants.h"
#include "compile/paths.h"
#include "rules/rule.h"

/* A question with the answer that a rule needs. A rule's stages run in order; the tests within one
 * may run in any. */
typedef struct {
    question_id question;
    uint32_t answer, stage;
    origin origin;
} rule_test;

/* A pattern, reduced to what the decision tree needs. */
typedef struct {
    uint32_t next_test, end_test; /* those it has yet to pass, in the compiler's `tests` */
    uint32_t rule, benefit, rank;
    uint32_t first_path, located_count, argument_count; /* in the compiler's `recorded_paths` */
} tree_rule;

typedef struct {
    job *job;
    bc_module *module;
    bool lints;
    constant_pool constants;
    draft matcher, rewriter;
    draft_register root; /* the matcher's parameter */
    draft_label default_branch;
    uint32_t next_rank; /* patterns and hand-written matchers take one each, as they are written */

    interner paths;
    VEC(rule_test) tests, nested_tests;
    VEC(tree_rule) tree_rules;
    id_vec recorded_paths;

    /* Reused from one pattern to the next. */
    id_vec node_facts, worklist, words;
    VEC(rule_test) late_tests;
    path_cache rewriter_paths;
} compiler;

/* Close the compiler even if this fails. The module is the caller's. */
bool compiler_open(compiler *self, job *job, bc_module *module);
void compiler_close(compiler *self);

/* The rule's origins must lie in the module's sources. */
bool compile_rule(compiler *self, const rule *rule);

/* The same as a pattern_taker, whose state is the compiler. */
bool compiler_take_pattern(void *self, const rule *pattern);

/* Gives the number by which rules invoke it. */
bool compile_procedure(compiler *self, const rule *procedure, uint32_t *function);

/* Makes the drafted rewriter the module's next rule. Without a name it is called `file:line`. */
bool compiler_add_rewriter(compiler *self, term_id name, origin origin);

/* Completes the matcher. */
bool compiler_finish(compiler *self);

#define COMPILE_ERROR(self, origin, ...) \
    JOB_FAIL((self)->job, PDLVM_ERR_INVALID_RULES, bc_place((self)->module, origin), __VA_ARGS__)

#endif
