/* The drivers that rewrite: greedy, and a single walk. */
#ifndef PDLVM_DRIVER_SETTLE_H
#define PDLVM_DRIVER_SETTLE_H

#include "driver/listener.h"
#include "ir/purity.h"

enum { REMEMBERED_RULES = 256 };

/* Start it zeroed, but for the run and the listener. */
typedef struct {
    run run;
    listener *listener; /* NULL unless the host watches the run */
    uint64_t sweeps;
    purity_memo purity;
    uint32_t recent_rules[REMEMBERED_RULES]; /* a ring, for naming those that keep firing */
} applier;

/* Rewrites the ops within `scope`. It gives false on failure, and if the run is to stop early. */
bool settle_within(applier *self, const ir_node *scope);
void applier_free(applier *self);

#endif
