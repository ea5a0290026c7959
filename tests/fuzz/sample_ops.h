/* Uses what a dialect file has defined, as a fuzzer seldom changes a definition and a use alike. */
#ifndef PDLVM_FUZZ_SAMPLE_OPS_H
#define PDLVM_FUZZ_SAMPLE_OPS_H

#include "session.h"

/* Prints and reads ops of the last few definitions that the session added. */
void check_sample_ops(session *self);

/* Tests types and attributes against the last few constraints. */
void check_constraints(session *self);

#endif
