/* The dialect files that are compiled into the library. */
#ifndef PDLVM_DIALECTS_SHIPPED_H
#define PDLVM_DIALECTS_SHIPPED_H

#include "base/job.h"

/* Generated from patterns/dialects. An input without a name ends it. */
extern const pdlvm_input shipped_dialects[];

bool dialects_load_shipped(job *job);

#endif
