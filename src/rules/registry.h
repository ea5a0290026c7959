/* The natives that a context knows, by name. */
#ifndef PDLVM_RULES_REGISTRY_H
#define PDLVM_RULES_REGISTRY_H

#include "base/kinds.h"
#include "ir/context.h"

/* The kinds that each of a native's arguments, or each of its results, may have. */
typedef struct {
    id_span kinds;
    bool last_repeats;
} native_side;

typedef struct native {
    term_id name;
    bool is_rewrite, is_built_in, is_parallel, reads_outer_ops, takes_no_nulls;
    bool has_results_only_if_declared;
    pdlvm_native function;
    void *user;
    native_side arguments, results;
} native;

/* Marks all that is registered so far as built in. */
void natives_mark_built_in(pdlvm_context *context);

/* Which of them a call in that role reaches, or NULL. A rewrite falls back on a constraint.
 * A host's native hides the built-ins of its name. */
const native *native_find(const native *natives, uint32_t count, term_id name, bool is_rewrite);

#endif
