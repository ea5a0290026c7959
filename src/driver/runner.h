/* The drivers keep this state from run to run. Every `pdlvm_vm` is the start of one of these, so
 * that the VM itself needs to know nothing of drivers. */
#ifndef PDLVM_DRIVER_RUNNER_H
#define PDLVM_DRIVER_RUNNER_H

#include "pdlvm/run.h"
#include "vm/vm.h"

typedef struct {
    pdlvm_vm vm;
    id_vec worklist_memory;

    /* `explain` makes these at its first call. */
    pdlvm_program *probe_program;
    pdlvm_vm *probe;

    char why_one_thread[200];
    pdlvm_report report;
    pdlvm_report *phase_reports; /* they follow the counts, in the same block */
    uint64_t rule_counts[];
} runner;

static inline runner *runner_of(pdlvm_vm *vm) {
    return (runner *)vm;
}

#endif
