/* Where the search runs a program: unheard by the host, on a small budget, and with none of the
 * host's natives, since nothing is known of what those do. A run that calls one fails. */
#ifndef PDLVM_CYCLES_LAB_H
#define PDLVM_CYCLES_LAB_H

#include "ir/muting.h"
#include "pdlvm/run.h"
#include "vm/program.h"

typedef struct {
    struct lab *lab;
    const native *native;
} counted_native;

typedef struct lab {
    job job; /* it reports nothing, and fails only for want of memory or the like */
    muted_thread mute;
    pdlvm_program program;   /* it borrows all but its natives */
    counted_native *counted; /* by native */
    uint32_t call_count;
    pdlvm_vm *vm;
    pdlvm_ir *empty;
    bool is_lenient; /* examples need not obey `verify` statements */
    pdlvm_run_options limits;
    id_map terms;  /* see candidates.h */
    uint64_t work; /* so far; a unit takes about as long as a rewrite */
} lab;

/* The lab must not move, and is to be closed even if this fails. */
bool lab_open(lab *self, const pdlvm_program *program);
void lab_close(lab *self);

/* Whether a call into the library has succeeded. Its failure is the lab's only if memory ran out.
 */
static inline bool lab_succeeds(lab *self, pdlvm_status status) {
    if (status == PDLVM_ERR_NO_MEMORY)
        job_heed(&self->job, status);
    return status == PDLVM_OK;
}

#endif
