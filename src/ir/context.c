#include "ir/context.h"

#include "ir/term_bulk.h"

#include <stdlib.h>

void *resize_with_libc(void *block, size_t size, void *user) {
    (void)user;
    if (size)
        return realloc(block, size);
    free(block);
    return NULL;
}

pdlvm_status context_create_bare(const pdlvm_context_options *options, pdlvm_context **created) {
    *created = NULL;
    job job = {0};
    pdlvm_context_options chosen;
    if (!job_read_options(&job, options, &chosen, sizeof chosen))
        return job.status;
    job.heap =
        (allocator){chosen.allocator ? chosen.allocator : resize_with_libc, chosen.allocator_user};
    job.report = chosen.on_diagnostic;
    job.report_user = chosen.diagnostic_user;
    limit_set limits;
    if (!limits_read(&job, chosen.limits, chosen.limit_count, &limits))
        return job.status;
    pdlvm_context *context = job_alloc_zeroed(&job, 1, sizeof *context);
    if (!context)
        return job.status;
    context->limits = limits;
    context->cap = (memory_cap){job.heap, (size_t)limits.of[LIMIT_MEMORY], sizeof *context, false};
    if (context->cap.most)
        job.heap = (allocator){resize_within_cap, &context->cap};
    job.context = context;
    context->reporter =
        (host_reporter){job.report, job.report_user, PTHREAD_MUTEX_INITIALIZER, NULL};
    job.report = job.report ? report_unless_muted : NULL;
    job.report_user = &context->reporter;
    context->prototype = job;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&context->shipped.lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    if (interner_init(&job, &context->terms, &context->limits, term_estimate_bulk))
        context->names = (known_names){
            .module = name_of(&job, "builtin.module"),
            .sym_name = name_of(&job, "sym_name"),
            .value = name_of(&job, "value"),
            .operand_segment_sizes = name_of(&job, "operandSegmentSizes"),
            .result_segment_sizes = name_of(&job, "resultSegmentSizes"),
            .opaque_properties = name_of(&job, "pdlvm.properties"),
            .loose_holder = name_of(&job, "pdlvm.loose_region"),
            .pure = name_of(&job, "pure"),
            .cast = name_of(&job, "builtin.unrealized_conversion_cast"),
        };
    if (job_ok(&job))
        *created = context;
    else
        pdlvm_context_destroy(context);
    return job.status;
}

void pdlvm_context_destroy(pdlvm_context *context) {
    if (!context)
        return;
    job job = context_job(context);
    interner_free(&job, &context->terms);
    pool_free(&job, &context->storage);
    pool_free(&job, &context->shipped.storage);
    pthread_mutex_destroy(&context->shipped.lock);
    pthread_mutex_destroy(&context->reporter.lock);
    job_free(&job, context->definitions.items);
    job_free(&job, context->constraints.items);
    map_free(&job, &context->constraint_by_name);
    map_free(&job, &context->complete_dialects);
    job_free(&job, context->dialect_files.items);
    map_free(&job, &context->dialect_file_by_key);
    job_free(&job, context->natives.items);
    job.heap = context->cap.inner;
    job_free(&job, context);
}

size_t pdlvm_context_stack_size(const pdlvm_context *context) {
    return limits_stack_size(&context->limits);
}
