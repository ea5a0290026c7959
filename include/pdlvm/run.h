/* Running a program on IR. */
#ifndef PDLVM_RUN_H
#define PDLVM_RUN_H

#include "edits.h"
#include "ir.h"
#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A virtual machine: the registers and working memory for running one program, which are reused
 * from run to run. Only one thread at a time may use it. */
typedef struct pdlvm_vm pdlvm_vm;

/* Creates a VM for a program. The caller owns the VM, and the program must outlive it. */
PDLVM_API pdlvm_status pdlvm_vm_create(const pdlvm_program *program, pdlvm_vm **created);

/* Frees the VM. NULL is ignored. */
PDLVM_API void pdlvm_vm_destroy(pdlvm_vm *vm);

/* The driver decides in which order ops are tried, and when a run ends. */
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

/* Returns the name of one PDLVM_CLEAN_UP_* step, such as "cse"; or NULL if `step` is not one. */
PDLVM_API const char *pdlvm_clean_up_name(uint64_t step);

/* Returns the PDLVM_CLEAN_UP_* step that the `size` bytes at `name` spell, or 0. */
PDLVM_API uint64_t pdlvm_clean_up_named(const char *name, size_t size);

/* The counts of a run. Later releases may add fields at the end. */
typedef struct {
    uint64_t ops;                /* the ops of the scope that the run reached */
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

/* Stands in place of a rule's number where there is no rule, as when an unused op is removed. */
#define PDLVM_NO_RULE SIZE_MAX

/* What made a change: a rule, or one of the driver's own steps. */
typedef int32_t pdlvm_change_kind;
enum {
    PDLVM_CHANGE_REWRITE = 0, /* the only kind that has a rule */
    PDLVM_CHANGE_REMOVAL = 1, /* of an unused op */
    PDLVM_CHANGE_CLEAN_UP = 2,
    PDLVM_CHANGE_CONVERSION = 3
};

/* One change to the IR: a rewrite that has been verified, or a change that the driver makes itself.
 * The lists hold its net effect, so no op is in two of them, and an op that was both created and
 * erased is in none. `created` and `erased` include nested ops. An op counts as modified if it
 * moved, or if its operands, successors, attributes, result types, location, blocks or block
 * arguments changed. Later releases may add fields at the end. */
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

/* Is told of a change, and must not change the IR. Any status but PDLVM_OK, such as
 * PDLVM_ERR_CANCELLED, ends the run with that status and no diagnostic, and leaves valid IR. */
typedef pdlvm_status (*pdlvm_change_handler)(const pdlvm_change *change, void *user);

/* Is called periodically during a run, and must not change the IR. It ends the run in the same way
 * as a pdlvm_change_handler. */
typedef pdlvm_status (*pdlvm_progress_handler)(const pdlvm_report *so_far, void *user);

/* The flags of pdlvm_run_options. */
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

/* The options of a run. The budgets `max_rewrites`, `max_edits` and `max_steps` stop rules that
 * never reach a fixed point, with PDLVM_ERR_LIMIT. In their defaults, N is the number of the
 * input's ops and operands that the run has visited so far. Each thread has the default budgets to
 * itself. */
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

/* Rewrites the IR, by running the program's phases in order. The IR must be valid, and stays valid.
 * After a failure, the rewrite that failed is undone and earlier ones remain. If a phase leaves
 * behind what it declares illegal, the status is PDLVM_ERR_INVALID_IR.
 *
 * When the rules are done, the types of the ops that they touched are checked: see
 * docs/reference/type-checks.md. A type error gives PDLVM_ERR_INVALID_IR, and all rewrites remain.
 * In a run that stops early it is only a warning. */
PDLVM_API pdlvm_status pdlvm_apply(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options);

/* The flags of pdlvm_ir_check_types. */
enum {
    /* Also checks the ops that no run has touched. */
    PDLVM_CHECK_EVERY_OP = 1 << 0
};

/* Runs the type check that earlier runs left undone, because they deferred it, stopped early or
 * failed. Afterwards the IR forgets which ops they touched, whether or not the check passed.
 * `flags` are PDLVM_CHECK_*. */
PDLVM_API pdlvm_status pdlvm_ir_check_types(pdlvm_ir *ir, uint64_t flags);

/* One match that pdlvm_match has found. Later releases may add fields at the end. */
typedef struct {
    pdlvm_op root;
    size_t rule;
    uint32_t benefit;
    size_t phase;
} pdlvm_match_info;

/* Receives each match. Any status but PDLVM_OK ends the run with that status. */
typedef pdlvm_status (*pdlvm_match_handler)(const pdlvm_match_info *match, void *user);

/* Finds every match, and changes nothing. For each phase in turn, ops are reported in pre-order,
 * and an op's first match is the one that would be applied. If `on_match` is NULL, the matches are
 * only counted. */
PDLVM_API pdlvm_status pdlvm_match(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options,
                                   pdlvm_match_handler on_match, void *user);

/* Returns the counts of the last run, even if that failed. The VM owns the report, and the next run
 * overwrites it. */
PDLVM_API const pdlvm_report *pdlvm_vm_report(const pdlvm_vm *vm);

/* Returns one phase's share of the last pdlvm_apply, or NULL if there is no such phase. `ops` and
 * `rule_counts` are not set in it. */
PDLVM_API const pdlvm_report *pdlvm_vm_phase_report(const pdlvm_vm *vm, size_t phase);

#ifdef __cplusplus
}
#endif
#endif
