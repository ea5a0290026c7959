/* Rewrites a scope by one phase: whole, or a function at a time while that is in the cache, or on
 * threads. */
#ifndef PDLVM_DRIVER_SCOPE_H
#define PDLVM_DRIVER_SCOPE_H

#include "driver/sweep.h"

/* A failure is left in the VM's job. */
void rewrite_scope(applier *self);

#endif
