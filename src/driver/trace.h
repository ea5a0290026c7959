/* Writes each change as a heading and a small diff. */
#ifndef PDLVM_DRIVER_TRACE_H
#define PDLVM_DRIVER_TRACE_H

#include "driver/run.h"

typedef struct tracer tracer;

/* NULL on failure. */
tracer *tracer_create(run *run);
void tracer_destroy(tracer *self);

/* These two see the IR before and after the change, and only gather the text. */
bool trace_old_ops(tracer *self, const pdlvm_change *change);
bool trace_new_ops(tracer *self, const pdlvm_change *change);

/* Hands the text to the host, once the change is made for good. */
bool trace_send(tracer *self);

#endif
