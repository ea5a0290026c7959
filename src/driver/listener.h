/* Tells the host of each change, as the journal's edits in order and as their net effect. */
#ifndef PDLVM_DRIVER_LISTENER_H
#define PDLVM_DRIVER_LISTENER_H

#include "driver/run.h"
#include "trace/trace.h"
#include "transform/transform.h"

typedef VEC(pdlvm_op) op_vec;

/* It starts as zeros, but for `run`. */
typedef struct {
    run *run;
    tracer *tracer; /* made at the first change */
    pdlvm_change change;
    uint32_t edit_count;
    op_vec created, modified, erased;
    VEC(pdlvm_replacement) replaced;
    pdlvm_edit_list edits;
    pool edit_memory;
} listener;

static inline bool watches_net_effects(const pdlvm_run_options *options) {
    return options->before_change || options->after_change || options->trace;
}

static inline bool watches_changes(const pdlvm_run_options *options) {
    return watches_net_effects(options) || options->on_edits;
}

/* Comes just before the commit, which must not happen if this fails. */
bool listener_announce(listener *self, const ir_node *root, change_cause cause);

/* Comes just after it. */
bool listener_confirm(listener *self);

void listener_free(listener *self);

#endif
