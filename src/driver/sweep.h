/* The drivers that rewrite. The greedy one sweeps until the rules converge, and the other once. */
#ifndef PDLVM_DRIVER_SWEEP_H
#define PDLVM_DRIVER_SWEEP_H

#include "driver/idle_ops.h"
#include "driver/listener.h"
#include "driver/run.h"
#include "driver/worklist.h"
#include "ir/purity.h"
#include "transform/clean_up.h"

enum { REMEMBERED_RULES = 256 };

typedef struct {
    run run;
    worklist worklist;
    idle_ops idle;
    listener *listener; /* NULL unless the host watches the run */
    uint64_t sweeps;
    bool is_in_unit;
    bool has_left_work; /* in a unit from which the rules escaped */
    bool is_repeating;  /* the phase, so that the budgets have had what is due for it */
    bool is_sweeping;   /* so that the worklist follows each change */
    cleaner cleaner;
    purity_memo purity;
    uint32_t recent_rules[REMEMBERED_RULES]; /* a ring, for naming those that keep firing */
} applier;

static inline uint64_t change_count(const pdlvm_report *report) {
    return report->rewrites + report->dead_ops + report->clean_ups + report->conversions;
}

/* The applier must be zeros, but for its run, which has begun. */
void applier_open(applier *self);
void applier_close(applier *self);

/* For the changes that the driver makes by itself, within the run's present scope. */
transform applier_transform(applier *self);

/* Takes the phase's local steps of clean-up, until they change nothing. It gives false on failure.
 */
bool clean_up_within(applier *self);

/* Rewrites the ops within `scope`. It gives false on failure, and if the run is to stop early. */
bool rewrite_within(applier *self, const ir_node *scope);

/* The same for a unit, to which the rules are confined if they could look out of it. */
bool rewrite_unit(applier *self, ir_id unit);

#endif
