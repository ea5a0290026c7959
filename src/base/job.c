#include "base/job.h"

#include "base/limits.h"
#include "base/memory_cap.h"
#include "base/recovery.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

void job_report(job *job, pdlvm_severity severity, pdlvm_status status, pdlvm_place place,
                const char *format, ...) {
    if (severity == PDLVM_ERROR) {
        /* A job that would go on must know that memory ran out meanwhile. */
        if (!(status == PDLVM_ERR_NO_MEMORY ? job_recover(job) : job_ok(job)))
            return;
        job->status = status;
    }
    if (!job->report && !job_has_log(job))
        return;
    if (!place.file && job->where.find)
        place = job->where.find(job->where.state);
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (size >= (int)sizeof message)
        memcpy(message + sizeof message - sizeof "...", "...", sizeof "...");
    pdlvm_diagnostic diagnostic = {severity, status, message, place};
    if ((!job_has_log(job) || error_log_admit(job, &diagnostic)) && job->report)
        job->report(&diagnostic, job->report_user);
}

void job_report_no_memory(job *job) {
    size_t cap = memory_cap_reached(job->heap);
    job_report(job, PDLVM_ERROR, PDLVM_ERR_NO_MEMORY, NOWHERE, "out of memory%s%s",
               cap ? ": the bytes in use would pass " : "",
               cap ? describe_limit(LIMIT_MEMORY, cap).text : "");
}

void *job_resize(job *job, void *block, size_t count, size_t item_size) {
    void *resized = NULL;
    if (count <= PTRDIFF_MAX / item_size)
        resized = job->heap.resize(block, count ? count * item_size : 1, job->heap.user);
    if (!resized)
        job_report_no_memory(job);
    return resized;
}

void *job_alloc(job *job, size_t count, size_t item_size) {
    return job_resize(job, NULL, count, item_size);
}

static void advise_pages(void *block, size_t size, size_t page, int advice) {
    size_t skipped = -(uintptr_t)block % page;
    if (size >= skipped + page)
        madvise((char *)block + skipped, (size - skipped) / page * page, advice);
}

void prefer_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    advise_pages(block, size, HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

void expect_writes(void *block, size_t size) {
    prefer_huge_pages(block, size);
#ifdef MADV_POPULATE_WRITE
    enum { PAGE = 4096, LEAST_PAGES = 8 };
    if (size >= (size_t)LEAST_PAGES * PAGE)
        advise_pages(block, size, PAGE, MADV_POPULATE_WRITE);
#endif
}

void *zero_fresh(void *block, size_t size) {
    expect_writes(block, size);
    return memset(block, 0, size);
}

void *job_alloc_zeroed(job *job, size_t count, size_t item_size) {
    void *block = job_alloc(job, count, item_size);
    return block ? zero_fresh(block, count * item_size) : NULL;
}

void job_free(const job *job, void *block) {
    if (block)
        job->heap.resize(block, 0, job->heap.user);
}

#ifdef PDLVM_FAILURE_POINTS
bool (*failure_point_hook)(uintptr_t site);

NOINLINE bool job_fails_on_purpose(job *job) {
    bool fails = !job->is_never_starved && failure_point_hook &&
                 failure_point_hook((uintptr_t)__builtin_return_address(0));
    if (fails)
        job_report_no_memory(job);
    return fails;
}
#endif

bool job_read_options(job *job, const void *theirs, void *ours, size_t our_size) {
    memset(ours, 0, our_size);
    if (!theirs)
        return true;
    size_t their_size = *(const size_t *)theirs;
    if (their_size < sizeof(size_t))
        return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                        "struct_size is %zu: set it to the size of the struct", their_size);
    for (size_t at = our_size; at < their_size; at++)
        if (((const char *)theirs)[at])
            return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                            "an option is set that pdlvm " PDLVM_VERSION " does not know");
    memcpy(ours, theirs, their_size < our_size ? their_size : our_size);
    return true;
}

bool job_check_flags(job *job, uint64_t flags, uint64_t known) {
    return !(flags & ~known) ||
           JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                    "a flag is set that pdlvm " PDLVM_VERSION " does not know");
}

bool job_check_writer(job *job, pdlvm_writer writer) {
    return writer || JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, "the writer is NULL");
}
