/* The constraints that dialect files declare. Rules call them as natives of one argument. */
#ifndef PDLVM_DIALECTS_CONSTRAINTS_H
#define PDLVM_DIALECTS_CONSTRAINTS_H

#include "dialects/condition.h"
#include "pdlvm/natives.h"

/* It lasts as long as its context, even once a later declaration replaces it. */
typedef struct dialect_constraint {
    term_id name;
    pdlvm_kind subject;         /* PDLVM_KIND_TYPE, PDLVM_KIND_ATTR or PDLVM_KIND_OP */
    const condition *condition; /* NULL if only a host's native can decide it */
} dialect_constraint;

/* NULL if there is none. The context's `constraints` lists them all, for suggesting near names. */
const dialect_constraint *dialect_constraint_find(const pdlvm_context *context, term_id name);

/* Takes the memory that installing needs, so that it can be all or nothing. */
bool constraints_reserve(job *job, const dialect_constraint *const *constraints, uint32_t count);

/* Each replaces any earlier one of its name. */
void constraints_install(job *job, const dialect_constraint *const *constraints, uint32_t count);

#endif
