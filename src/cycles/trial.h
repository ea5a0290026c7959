/* Runs the rules on an example, and judges whether they ever settle.
 *
 * They do not if the run is periodic: for hundreds of rewrites, the same rules make and change ops
 * that no rule can tell apart. The IR must also be the same after each period. Or else no rule may
 * count, and there must be more periods than the IR had parts to use up. */
#ifndef PDLVM_CYCLES_TRIAL_H
#define PDLVM_CYCLES_TRIAL_H

#include "cycles/fingerprint.h"
#include "cycles/lab.h"

/* Rules are numbered as the program numbers them. */
typedef struct {
    uint32_t rule;
    uint32_t supply; /* the ops after it, and the unseen items of the longest list so far */
    uint64_t effect; /* a hash of the rule, and of what it made and changed */
    uint64_t state;  /* the fingerprint of the IR after it, and of the phase; or 0 */
} rewrite_record;

typedef enum {
    TO_EXPLORE, /* the run ends where an earlier one has been */
    TO_COMPARE,
    /* A cycle keeps the driver from the other ops, until that changes its order after thousands of
     * rewrites. They may then end the cycle, so this run goes on past that point. */
    TO_CONFIRM
} trial_purpose;

enum { MOST_TOUCHED = 8 };

/* Start it zeroed, but for the lab. */
typedef struct {
    lab *lab;
    sight_table sights;
    id_map explored; /* by state: the number of the first trial that came to it */
    uint32_t trial_count, long_runs;
    id_vec numbers;

    trial_purpose purpose;

    /* Of the last run. */
    VEC(rewrite_record) rewrites;
    pdlvm_op touched[MOST_TOUCHED]; /* by its last rewrite */
    uint32_t touched_count, op_count, longest_list;
    size_t phase;
    sight seen;
    bool gathers_sight, stops_if_explored;

    /* Of a run that never settles: its rewrites from `start` on repeat after `period`. */
    uint32_t start, period;
} trial;

typedef enum {
    TRIAL_ENDS,      /* the rules settle, or fail */
    TRIAL_EXPLORED,  /* they come to IR that an earlier trial came to */
    TRIAL_UNDECIDED, /* they go on and on, but might yet settle */
    TRIAL_NEVER_SETTLES
} trial_verdict;

/* `ir` is left as it is. */
trial_verdict trial_judge(trial *self, pdlvm_ir *ir, trial_purpose purpose);

/* Gives a copy of the IR as it is after that many rewrites; or NULL. */
pdlvm_ir *trial_state_after(trial *self, pdlvm_ir *ir, uint32_t rewrites);

uint32_t count_ops(const pdlvm_ir *ir);

void trial_free(trial *self);

#endif
