/* Times a run by the branch, by the rewrite and by the native. */
#ifndef PDLVM_PROFILE_STOPWATCH_H
#define PDLVM_PROFILE_STOPWATCH_H

#include "pdlvm/profile.h"
#include "vm/vm.h"

/* Times are in nanoseconds, and a short one may come out below 0. */
typedef struct {
    struct stopwatch *watch;
    native timed;
    double time;
    uint64_t calls, successes;
    uint32_t worst_site; /* the call that it declined most, as an index in the code */
} native_record;

typedef struct stopwatch {
    vm_meter meter;
    const pdlvm_vm *vm;
    double reading_cost, overhead; /* of the clock: for one reading, and for all so far */
    double total, since, *running;
    double *branch_times;  /* by the index in the code at which a branch starts */
    uint64_t *declines;    /* by that of a call */
    double *rewrite_times; /* by rule */
    native_record *natives;
} stopwatch;

/* Puts itself in the place of the program's natives. It must start as zeros, and stay where it is.
 */
bool stopwatch_wrap_natives(job *job, stopwatch *self, pdlvm_program *program);

/* The VM must be of that program, and bound to the resources of the IR. */
bool stopwatch_time_run(job *job, stopwatch *self, pdlvm_vm *vm, pdlvm_ir *ir,
                        const pdlvm_run_options *options);

void stopwatch_free(const job *job, stopwatch *self);

#endif
