/* Going on after an error in the input, so that one call can report them all.
 *
 * A job with an error log may set a failure aside and carry on. Whoever does that first puts its
 * own state in order. Running out of memory and passing a limit always end the job. */
#ifndef PDLVM_BASE_RECOVERY_H
#define PDLVM_BASE_RECOVERY_H

#include "base/job.h"

enum { ERROR_LIMIT = 100 };

typedef struct error_log {
    const job *owner;  /* a copy of that job does not share the log */
    pdlvm_status last; /* of the errors so far */
    bool is_muted;     /* the present failure was not reported, so its notes are not either */
    bool is_adrift;    /* the parser may have lost its way, so syntax errors are not reported */
    bool has_no_limit; /* for a job whose errors nobody sees */
    uint32_t count;
    uint64_t places[ERROR_LIMIT]; /* hashed */
} error_log;

/* Whether a job may go on after such an error. */
bool is_fault_of_input(pdlvm_status status);

void job_begin_recovery(job *job, error_log *log);

static inline bool job_has_log(const job *job) {
    return job->errors && job->errors->owner == job;
}

/* Sets the job's failure aside if it is a fault of the input. Gives whether the job may go on. */
bool job_recover(job *job);

/* Fails with no diagnostic, for what may only follow from an earlier error. Gives false. */
bool job_fail_quietly(job *job);

static inline bool job_has_recovered(const job *job) {
    return job_has_log(job) && job->errors->last != PDLVM_OK;
}

/* Ends the log, and fails the job if an error was set aside. Gives job_ok. */
bool job_end_recovery(job *job);

/* For job_report: whether to pass the diagnostic on. A place gets one error at most, since the text
 * there may be reached again, as a Constraint is by each rule that calls it. */
bool error_log_admit(job *job, pdlvm_diagnostic *diagnostic);

#endif
