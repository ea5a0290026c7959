/* Keeps what one thread reports from the host, while other threads that share the context are heard
 * as ever. It is for work whose failures are expected. */
#ifndef PDLVM_IR_MUTING_H
#define PDLVM_IR_MUTING_H

#include "base/job.h"

#include <pthread.h>

typedef struct muted_thread {
    struct muted_thread *next;
    pthread_t thread;
} muted_thread;

/* The context's way to the host's handler. */
typedef struct {
    pdlvm_diagnostic_handler report;
    void *user;
    pthread_mutex_t lock;
    muted_thread *muted;
} host_reporter;

/* The handler of a context's jobs. `user` is its host_reporter. */
void report_unless_muted(const pdlvm_diagnostic *diagnostic, void *user);

/* These bracket the work. `entry` must last until its end. */
void context_mute(pdlvm_context *context, muted_thread *entry);
void context_unmute(pdlvm_context *context, const muted_thread *entry);

#endif
