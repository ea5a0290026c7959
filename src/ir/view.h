/* A view of an IR, through which one thread changes some ops while other threads change others.
 *
 * It shares the nodes, but has its own journal and its own free memory, which it draws from the
 * whole IR a chunk at a time. Nothing else may use the whole while it has views. */
#ifndef PDLVM_IR_VIEW_H
#define PDLVM_IR_VIEW_H

#include "ir/arena.h"

/* To be rewritten through it, the whole must be valid. Close the view even if this fails; a zeroed
 * one may be closed too. */
bool ir_view_open(job *job, pdlvm_ir *view, pdlvm_ir *whole, pthread_mutex_t *lock);

/* Once no thread uses any view. It gives the free memory back, and cannot fail. */
void ir_view_close(const job *job, pdlvm_ir *view);

#endif
