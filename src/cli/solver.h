/* Z3, as a process that answers one script after another. */
#ifndef PDLVM_CLI_SOLVER_H
#define PDLVM_CLI_SOLVER_H

#include "cli/cli.h"

#include <sys/types.h>

/* A zeroed one has not started yet. */
typedef struct {
    pid_t process;
    int channel;
    char *reply;
    size_t size, capacity;
} solver;

/* Gives false, and says why, if Z3 cannot be run. */
bool solver_start(solver *self);
void solver_close(solver *self);

/* A pdlvm_solver. It reports its own failures. */
pdlvm_status solver_answer(pdlvm_string script, uint64_t milliseconds, pdlvm_string *reply,
                           void *user);

#endif
