/* The dialect files that are compiled into the library. */
#ifndef PDLVM_DIALECTS_SHIPPED_H
#define PDLVM_DIALECTS_SHIPPED_H

#include "base/job.h"

bool dialects_load_shipped(job *job);

#endif
