/* Running a program on IR. */
#ifndef PDLVM_RUN_H
#define PDLVM_RUN_H

#include "ir.h"
#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A program's registers and working memory, kept from run to run. One thread at a time. */
typedef struct pdlvm_vm pdlvm_vm;

/* The caller owns the VM. */
PDLVM_API pdlvm_status pdlvm_vm_create(const pdlvm_program *program, pdlvm_vm **created);

/* NULL is ignored. */
PDLVM_API void pdlvm_vm_destroy(pdlvm_vm *vm);

typedef int32_t pdlvm_driver;
enum {
    /* Rewrites until nothing changes, last op first, and removes unused pure ops. */
    PDLVM_GREEDY = 0,
    /* The same, first op first. */
    PDLVM_GREEDY_TOP_DOWN = 1,
    /* Tries each op once, in post-order. It visits no new op and removes no unused one. */
    PDLVM_SINGLE_WALK = 2
};

/* The budgets stop rules that never settle, with PDLVM_ERR_LIMIT. In their defaults, N is the
 * number of ops and operands in the scope. */
typedef struct {
    size_t struct_size;
    pdlvm_op scope;        /* the rules run on the ops within it; by default the root */
    uint64_t max_rewrites; /* default 1,000,000 + 20 N */
    uint64_t max_edits;    /* ops, operands and results made or changed; 16,000,000 + 100 N */
    uint64_t max_steps;    /* loop iterations, range elements, and 8 a visit; 10^9 + 1,000 N */
    pdlvm_driver driver;   /* ignored by pdlvm_match */
    uint32_t flags;        /* none yet */
} pdlvm_run_options;

/* Rewrites the IR, which must be valid and stays so. After a failure the rewrite that failed is
 * undone, and those before it remain. */
PDLVM_API pdlvm_status pdlvm_apply(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options);

typedef struct {
    pdlvm_op root;
    size_t rule;
    uint32_t benefit;
} pdlvm_match_info;

/* Any status but PDLVM_OK ends the run with that status. */
typedef pdlvm_status (*pdlvm_match_handler)(const pdlvm_match_info *match, void *user);

/* Finds every match and changes nothing. Ops come in pre-order, and an op's matches with the one
 * that would be applied first. With no handler the matches are only counted. */
PDLVM_API pdlvm_status pdlvm_match(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options,
                                   pdlvm_match_handler on_match, void *user);

/* Later releases may add fields at the end. */
typedef struct {
    uint64_t ops;                /* in the scope when the run began */
    uint64_t matches;            /* found by pdlvm_match */
    uint64_t rewrites;           /* that changed the IR */
    uint64_t dead_ops;           /* removed as unused */
    const uint64_t *rule_counts; /* by rule: its rewrites, or after pdlvm_match its matches */
    bool changed;
} pdlvm_report;

/* What the last run did, even if it failed. The VM owns it, and the next run overwrites it. */
PDLVM_API const pdlvm_report *pdlvm_vm_report(const pdlvm_vm *vm);

#ifdef __cplusplus
}
#endif
#endif
