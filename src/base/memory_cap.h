/* An allocator that holds another to a number of bytes. Threads may share it. */
#ifndef PDLVM_BASE_MEMORY_CAP_H
#define PDLVM_BASE_MEMORY_CAP_H

#include "base/job.h"

#include <stdatomic.h>

typedef struct {
    allocator inner;
    size_t most;
    _Atomic size_t held;
    _Atomic bool was_reached; /* by the last request that failed */
} memory_cap;

/* A pdlvm_allocator, whose `user` is the cap. */
void *resize_within_cap(void *block, size_t size, void *user);

/* The cap, if there is one and it is why the last request failed; else 0. */
size_t memory_cap_reached(allocator heap);

#endif
