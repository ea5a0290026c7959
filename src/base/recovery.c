#include "base/recovery.h"

#include "base/hash.h"

#include <assert.h>
#include <string.h>

bool is_fault_of_input(pdlvm_status status) {
    return status == PDLVM_ERR_SYNTAX || status == PDLVM_ERR_IO || status == PDLVM_ERR_INVALID_IR ||
           status == PDLVM_ERR_INVALID_RULES || status == PDLVM_ERR_NATIVE;
}

void job_begin_recovery(job *job, error_log *log) {
    *log = (error_log){.owner = job};
    job->errors = log;
}

bool job_recover(job *job) {
    if (job_has_recovered(job) && is_fault_of_input(job->status)) {
        job->status = PDLVM_OK;
        job->errors->is_muted = false;
    }
    return job_ok(job);
}

bool job_fail_quietly(job *job) {
    job->errors->is_muted |= job_ok(job);
    job->errors->last = job->errors->last ? job->errors->last : PDLVM_ERR_INVALID_RULES;
    return job_heed(job, PDLVM_ERR_INVALID_RULES);
}

bool job_end_recovery(job *job) {
    if (job_ok(job) || job->errors->is_muted)
        job->status = job->errors->last;
    job->errors = NULL;
    return job_ok(job);
}

static uint64_t hash_string(const char *string, uint64_t seed) {
    return string ? hash_bytes(string, strlen(string), seed) : seed;
}

/* Two inputs may have one name, so the line's text counts too. */
static uint64_t hash_place(const pdlvm_diagnostic *diagnostic) {
    const pdlvm_place *place = &diagnostic->place;
    uint64_t hash = hash_string(place->file, (uint64_t)place->line << 32 | place->column);
    return place->line_text ? hash_bytes(place->line_text, place->line_size, hash)
                            : hash_string(diagnostic->message, hash);
}

static bool is_repeated(const error_log *log, uint64_t place) {
    for (uint32_t i = 0; i < log->count; i++)
        if (log->places[i] == place)
            return true;
    return false;
}

bool error_log_admit(job *job, pdlvm_diagnostic *diagnostic) {
    error_log *log = job->errors;
    if (diagnostic->severity != PDLVM_ERROR)
        return !log->is_muted;
    uint64_t place = hash_place(diagnostic);
    log->is_muted = (job->status == PDLVM_ERR_SYNTAX && log->is_adrift) ||
                    (is_fault_of_input(job->status) && is_repeated(log, place));
    if (log->is_muted)
        return false;
    if (log->count < ERROR_LIMIT) {
        log->places[log->count++] = place;
    } else if (is_fault_of_input(job->status) && !log->has_no_limit) {
        static_assert(ERROR_LIMIT == 100, "the message names it");
        diagnostic->message = "stopping here, as there are more errors than the limit of 100";
        diagnostic->status = job->status = PDLVM_ERR_LIMIT;
        log->is_muted = true;
    }
    log->last = job->status;
    return true;
}
