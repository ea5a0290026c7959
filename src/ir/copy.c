/* Copies a whole IR. Ids are indices, so the arena is copied as it lies. */
#include "ir/build.h"
#include "ir/storage.h"
#include "ir/touches.h"
#include "pdlvm/ir.h"

static bool copy_parts(job *job, pdlvm_ir *copy, const pdlvm_ir *ir) {
    return ir_storage_copy(job, copy, ir) && source_copy(job, &copy->source, &ir->source) &&
           touches_copy(job, &copy->touches, &ir->touches) &&
           map_copy(job, &copy->symbols, &ir->symbols) &&
           ir_observations_add(job, &copy->observed, &ir->observed);
}

static bool can_copy(job *job, const pdlvm_ir *ir) {
    if (ir->journal.frozen_by || ir->whole)
        return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                        "the IR cannot be copied during a run on it");
    return !ir->host.struct_size ||
           JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, "the mirror of a host's IR cannot be copied");
}

pdlvm_status pdlvm_ir_copy(pdlvm_ir *ir, pdlvm_ir **created) {
    job job = context_job(ir->context);
    *created = NULL;
    pdlvm_ir *copy = can_copy(&job, ir) ? job_alloc_zeroed(&job, 1, sizeof *copy) : NULL;
    if (!copy)
        return job.status;
    /* Nodes have flags that say what the caches hold. */
    ir_forget_caches(&job, ir);
    copy->context = ir->context;
    if (!copy_parts(&job, copy, ir)) {
        pdlvm_ir_destroy(copy);
        return job.status;
    }
    copy->root = ir->root;
    copy->resources = ir->resources;
    copy->aliases = ir->aliases;
    copy->is_verified = ir->is_verified;
    copy->definitions_version = ir->definitions_version;
    copy->notation_name = ir->notation_name;
    *created = copy;
    return PDLVM_OK;
}
