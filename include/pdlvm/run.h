/* Running a program on IR. */
#ifndef PDLVM_RUN_H
#define PDLVM_RUN_H

#include "edits.h"
#include "ir.h"
#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A program's registers and working memory, kept from run to run. One thread at a time. */
typedef struct pdlvm_vm pdlvm_vm;

/* The caller owns the VM, which borrows the program for as long as it lives. */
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

/* The steps of clean-up: see docs/guides/phases.md. */
enum {
    PDLVM_CLEAN_UP_CSE = 1 << 0,       /* merges equal pure ops */
    PDLVM_CLEAN_UP_CONSTANTS = 1 << 1, /* merges constants, and hoists them */
    PDLVM_CLEAN_UP_CASTS = 1 << 2,     /* removes conversion casts that cancel */
    PDLVM_CLEAN_UP_BLOCKS = 1 << 3,    /* removes unreachable blocks */
    PDLVM_CLEAN_UP_ARGUMENTS = 1 << 4, /* removes dead block arguments */
    PDLVM_CLEAN_UP_SYMBOLS = 1 << 5,   /* removes unused private symbols */
    PDLVM_CLEAN_UP_ALL = (1 << 6) - 1
};

/* The word for one step, such as "cse"; or NULL. */
PDLVM_API const char *pdlvm_clean_up_name(uint64_t step);

/* The step that a word of `size` bytes names; or 0. */
PDLVM_API uint64_t pdlvm_clean_up_named(const char *name, size_t size);

/* Later releases may add fields at the end. */
typedef struct {
    uint64_t ops;                /* that were in the scope, as far as the run came */
    uint64_t matches;            /* found by pdlvm_match */
    uint64_t rewrites;           /* that changed the IR */
    uint64_t dead_ops;           /* removed as unused */
    const uint64_t *rule_counts; /* by rule: its rewrites, or after pdlvm_match its matches */
    bool changed;
    bool stopped_early; /* by PDLVM_RUN_STOP_AT_MAX_REWRITES */
    /* For people: why pdlvm_apply kept to one thread though `jobs` allowed more. Otherwise NULL. */
    const char *why_one_thread;
    uint64_t clean_ups;   /* changes that a step of clean-up made */
    uint64_t conversions; /* ops and blocks whose types the driver converted */
    uint64_t phase_runs;  /* how often a phase began */
} pdlvm_report;

/* In place of a rule's number, as for a change that removes an unused op. */
#define PDLVM_NO_RULE SIZE_MAX

typedef int32_t pdlvm_change_kind;
enum {
    PDLVM_CHANGE_REWRITE = 0, /* the only kind that has a rule */
    PDLVM_CHANGE_REMOVAL = 1, /* of an unused op */
    PDLVM_CHANGE_CLEAN_UP = 2,
    PDLVM_CHANGE_CONVERSION = 3
};

/* A rewrite that has been found valid, or a change that the driver makes. The lists hold its net
 * effect: no op is in two of them, and one that it both created and erased is in none. `created`
 * and `erased` include nested ops. An op is modified if it moved, or if its operands, successors,
 * attributes, result types, location, blocks or block arguments changed.
 * It is valid during the callback only. Later releases may add fields at the end. */
typedef struct {
    const pdlvm_ir *ir;
    const pdlvm_program *program; /* which `rule` is of */
    size_t rule;
    uint64_t number; /* of a rewrite, from 1; of any other change, that of the last rewrite */
    pdlvm_op root;
    const pdlvm_op *created, *modified, *erased;
    size_t created_count, modified_count, erased_count;
    const pdlvm_replacement *replaced; /* some or all uses of each `from` went to its `to` */
    size_t replaced_count;
    size_t phase;
    pdlvm_change_kind kind;
    uint32_t clean_up; /* the PDLVM_CLEAN_UP_* that made it, or 0 */
} pdlvm_change;

/* These callbacks cannot change the IR. Any status but PDLVM_OK, such as PDLVM_ERR_CANCELLED, ends
 * the run with that status and no diagnostic. The IR is then valid. */
typedef pdlvm_status (*pdlvm_change_handler)(const pdlvm_change *change, void *user);
typedef pdlvm_status (*pdlvm_progress_handler)(const pdlvm_report *so_far, void *user);

enum {
    /* `max_rewrites` is taken as it is, even if 0. A run that needs more ends there with PDLVM_OK,
     * and a warning that names the next rule. */
    PDLVM_RUN_STOP_AT_MAX_REWRITES = 1 << 0,
    /* For IR that holds its own rules: ops of `pdl` and `pdl_interp`, and modules called @patterns
     * or @rewriters, are neither tried as roots nor removed as unused. */
    PDLVM_RUN_SKIP_RULE_OPS = 1 << 1,
    /* The trace has a terminal's colour codes. */
    PDLVM_RUN_TRACE_IN_COLOR = 1 << 2,
    /* For a lowering in several runs: types are not checked when this one ends. The IR remembers
     * what it touched, for the next run without this flag or for pdlvm_ir_check_types. */
    PDLVM_RUN_DEFER_TYPE_CHECK = 1 << 3
};

/* The budgets stop rules that never settle, with PDLVM_ERR_LIMIT. In their defaults, N is the
 * number of ops and operands that the run has come to so far, as they were before it. Each thread
 * has the default budgets to itself. */
typedef struct {
    size_t struct_size;
    pdlvm_op scope;        /* the rules run on the ops within it; by default the root */
    uint64_t max_rewrites; /* default 1,000,000 + 20 N */
    uint64_t max_edits;    /* ops, operands and results made or changed; 16,000,000 + 100 N */
    uint64_t max_steps;    /* loop iterations, range elements, and 8 a visit; 10^9 + 1,000 N */
    pdlvm_driver driver;   /* of the phases that name none; ignored by pdlvm_match */
    uint32_t flags;        /* PDLVM_RUN_* */

    /* Sees the IR as it was: erased ops are still live, and created ones not yet. The change is
     * then certain, unless this callback ends the run, which leaves it unmade. */
    pdlvm_change_handler before_change;
    /* Sees the IR with the change made for good. Handles of erased ops are stale by then. */
    pdlvm_change_handler after_change;
    /* Called every 65,536 steps or so, by pdlvm_match too. That may be in the middle of a rewrite,
     * so it must leave the IR alone. Ending the run undoes that rewrite. */
    pdlvm_progress_handler on_progress;
    /* Receives each change that is made, in one piece: a heading with the rule and the root, and a
     * small diff. It is for people, and its layout may change between releases. */
    pdlvm_writer trace;
    void *user; /* for these four, and for `on_edits` */

    /* The most threads on which pdlvm_apply rewrites the scope's functions; 0 is one. The result is
     * the same for any number, unless a budget runs out. The context's allocator and diagnostic
     * callback must then be safe to call from several threads; `on_progress` is called from the
     * caller's only. A run keeps to one thread if it has a listener, a trace or a budget of its
     * own, or if a rule may reach outside its function: see docs/reference/drivers.md. */
    uint64_t jobs;

    /* A listener that gets the edits of each change in order, once it is made for good, and before
     * `after_change` hears of it. */
    pdlvm_edit_handler on_edits;

    uint64_t clean_up; /* PDLVM_CLEAN_UP_*, for the last phase, beside those that it asks for */
} pdlvm_run_options;

/* Runs the phases in their order. The IR must be valid, and stays so. After a failure the rewrite
 * that failed is undone, and those before it remain. What a phase declares illegal and leaves
 * behind gives PDLVM_ERR_INVALID_IR.
 * When the rules are done, the types of what they touched are checked: see
 * docs/reference/type-checks.md. A fault is PDLVM_ERR_INVALID_IR, and all rewrites remain. A run
 * that stops early only warns of one.
 */
PDLVM_API pdlvm_status pdlvm_apply(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options);

enum {
    /* Also the ops that no run has touched. */
    PDLVM_CHECK_EVERY_OP = 1 << 0
};

/* Makes the check of types that earlier runs have left undone, because they put it off, stopped
 * early or failed. Whether it passes or finds a fault, what they touched is then forgotten.
 * `flags` are PDLVM_CHECK_*. */
PDLVM_API pdlvm_status pdlvm_ir_check_types(pdlvm_ir *ir, uint64_t flags);

/* Valid during the callback only. Later releases may add fields at the end. */
typedef struct {
    pdlvm_op root;
    size_t rule;
    uint32_t benefit;
    size_t phase;
} pdlvm_match_info;

/* Any status but PDLVM_OK ends the run with that status. */
typedef pdlvm_status (*pdlvm_match_handler)(const pdlvm_match_info *match, void *user);

/* Finds every match and changes nothing. For each phase in turn, ops come in pre-order, and an op's
 * matches with the one that would be applied first. With no handler the matches are only counted.
 */
PDLVM_API pdlvm_status pdlvm_match(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options,
                                   pdlvm_match_handler on_match, void *user);

/* What the last run did, even if it failed. The VM owns it, and the next run overwrites it. */
PDLVM_API const pdlvm_report *pdlvm_vm_report(const pdlvm_vm *vm);

/* The share of one phase in the changes of the last pdlvm_apply. It has no `ops` and no
 * `rule_counts`. NULL if there is no such phase. */
PDLVM_API const pdlvm_report *pdlvm_vm_phase_report(const pdlvm_vm *vm, size_t phase);

#ifdef __cplusplus
}
#endif
#endif
