/* A job is one call into the library: where it gets memory and where it reports.
 *
 * A function that can fail takes the job and gives false, NULL or 0 once the cause is reported.
 * The first failure sticks in `status` and silences later ones, so a run of steps that only write
 * may be checked once, at its end. */
#ifndef PDLVM_BASE_JOB_H
#define PDLVM_BASE_JOB_H

#include "base/compiler.h"
#include "pdlvm/context.h"

typedef struct {
    pdlvm_allocator resize;
    void *user;
} allocator;

/* Says where the work stands, for errors raised by code that knows no place. */
typedef struct {
    pdlvm_place (*find)(const void *state); /* may be NULL */
    const void *state;
} locator;

typedef struct job {
    pdlvm_context *context;
    allocator heap;
    pdlvm_diagnostic_handler report; /* may be NULL */
    void *report_user;
    locator where;
    pdlvm_status status;
    bool is_never_starved;    /* FAILS_ON_PURPOSE spares it */
    struct error_log *errors; /* NULL unless it may go on after an error: see recovery.h */
} job;

/* Longer messages are cut, so that reporting never needs memory. */
enum { MESSAGE_CAPACITY = 1024 };

#define NOWHERE ((pdlvm_place){0})

static inline bool job_ok(const job *job) {
    return job->status == PDLVM_OK;
}

/* Takes on what a host's callback gave, with no diagnostic, unless the job has failed already. */
static inline bool job_heed(job *job, pdlvm_status status) {
    job->status = job_ok(job) ? status : job->status;
    return job_ok(job);
}

COLD void job_report(job *job, pdlvm_severity severity, pdlvm_status status, pdlvm_place place,
                     const char *format, ...) PRINTF_LIKE(5, 6);

/* Names the cap on memory, if that was the cause. */
COLD NOINLINE void job_report_no_memory(job *job);

/* These give false, for `return JOB_FAIL(...)`. As macros, they show that to the analyzer. */
#define JOB_FAIL(job, status, place, ...) \
    (job_report((job), PDLVM_ERROR, (status), (place), __VA_ARGS__), false)
#define JOB_NOTE(job, place, ...) \
    (job_report((job), PDLVM_NOTE, (job)->status, (place), __VA_ARGS__), false)

/* Memory for `count` items. The size is checked for overflow, and may be zero. */
void *job_resize(job *job, void *block, size_t count, size_t item_size);
void *job_alloc(job *job, size_t count, size_t item_size);
void *job_alloc_zeroed(job *job, size_t count, size_t item_size);

enum { HUGE_PAGE = 1 << 21 };

/* A hint that the block will be used from its start on, with no gaps. */
void prefer_huge_pages(void *block, size_t size);

/* A hint that all of a new block is about to be written. Its pages then come in one call, not in a
 * fault each. */
void expect_writes(void *block, size_t size);
void *zero_fresh(void *block, size_t size);

void job_free(const job *job, void *block);

/* Lists and pools seldom allocate, so few of the steps that can fail ever would in a test. Each
 * such step asks this first. It is false but in builds for tests: see tests/support/sweep.h. */
#ifdef PDLVM_FAILURE_POINTS
extern bool (*failure_point_hook)(uintptr_t site);
bool job_fails_on_purpose(job *job);
#define FAILS_ON_PURPOSE(job) job_fails_on_purpose(job)
#else
#define FAILS_ON_PURPOSE(job) false
#endif

/* Fills `ours` from a caller's options struct of any age, or with zeros for NULL. */
bool job_read_options(job *job, const void *theirs, void *ours, size_t our_size);

/* These two refuse with PDLVM_ERR_ARGUMENT. */
bool job_check_flags(job *job, uint64_t flags, uint64_t known);
bool job_check_writer(job *job, pdlvm_writer writer);

#endif
