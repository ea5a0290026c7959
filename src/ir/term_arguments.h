/* Checks on the types and attributes that a host passes in. */
#ifndef PDLVM_IR_TERM_ARGUMENTS_H
#define PDLVM_IR_TERM_ARGUMENTS_H

#include "ir/attribute.h"

/* The handle's term, or 0 if it names no type, or no attribute, of this context. */
static inline term_id known_type(const pdlvm_context *context, pdlvm_type type) {
    return term_is_type(term_get_checked(context, type.id)) ? type.id : 0;
}

static inline term_id known_attr(const pdlvm_context *context, pdlvm_attr attr) {
    return term_is_attr(term_get_checked(context, attr.id)) ? attr.id : 0;
}

static inline term_id item_or_none(id_span ids, size_t index) {
    return index < ids.count ? ids.items[index] : 0;
}

/* The `require` functions report PDLVM_ERR_ARGUMENT, and give false or 0. */

static inline bool require(job *job, const char *fault) {
    return !fault || JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, "%s", fault);
}

/* NULL may stand for an array of no items. */
static inline bool require_pointer(job *job, const void *items, size_t count, const char *name) {
    if (count > INT32_MAX)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE, "'%s' has %zu items, past the limit of %d",
                        name, count, INT32_MAX);
    return items || !count || JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, "'%s' is NULL", name);
}

static inline term_id require_type(job *job, pdlvm_type type) {
    return known_type(job->context, type) ? type.id
                                          : require(job, "a handle names no type of this context");
}

static inline term_id require_attr(job *job, pdlvm_attr attr) {
    return known_attr(job->context, attr)
               ? attr.id
               : require(job, "a handle names no attribute of this context");
}

#endif
