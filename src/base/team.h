/* Shares numbered tasks among threads. The calling thread is worker 0, and tasks begin in order. */
#ifndef PDLVM_BASE_TEAM_H
#define PDLVM_BASE_TEAM_H

#include "base/job.h"

/* Work is cut finer than the threads need, so that they end at about the same time. */
enum { MOST_WORKERS = 256, TASKS_PER_WORKER = 64, TASKS_AHEAD_PER_WORKER = 8 };

typedef struct {
    uint32_t worker_count, task_count;
    size_t stack_size; /* the least that a thread needs */

    /* If this gives false, no further task begins. */
    bool (*perform)(void *state, uint32_t worker, uint32_t task);

    /* May be NULL. The calling thread gives it each task in order, once that is performed. Workers
     * then keep within TASKS_AHEAD_PER_WORKER each of it. It stops them by giving false. */
    bool (*collect)(void *state, uint32_t task);

    /* May be NULL. The calling thread calls it now and then, while it waits for the others. */
    void (*on_wait)(void *state);
    void *state;
} team_plan;

/* How many workers there should be, if a host allows `jobs`. It is at least 1. */
static inline uint32_t team_size(uint64_t jobs, uint64_t most) {
    most = most < MOST_WORKERS ? most : MOST_WORKERS;
    return (uint32_t)(!jobs || !most ? 1 : jobs < most ? jobs : most);
}

/* It cannot fail: the work of a thread that does not start falls to the others. */
void team_run(const team_plan *plan);

#endif
