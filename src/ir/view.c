#include "ir/view.h"

#include "ir/audit.h"
#include "ir/build.h"
#include "ir/storage.h"

bool ir_view_open(job *job, pdlvm_ir *view, pdlvm_ir *whole, pthread_mutex_t *lock) {
    ir_storage_round_off(whole);
    ir_forget_caches(job, whole); /* they would not learn of the edits */
    *view =
        (pdlvm_ir){.context = whole->context,
                   .root = whole->root,
                   .source = whole->source,
                   .resources = whole->resources,
                   .aliases = whole->aliases,
                   .is_verified = true,
                   .definitions_version = whole->definitions_version,
                   .observed.has_undeclared_properties = whole->observed.has_undeclared_properties,
                   .next_node = whole->next_node,
                   .whole = whole,
                   .whole_lock = lock};
    return ir_storage_catch_up(job, view);
}

void ir_view_close(const job *job, pdlvm_ir *view) {
    ir_forget_caches(job, view);
    if (view->whole) {
        view->whole->observed.has_undeclared_properties |= view->observed.has_undeclared_properties;
        audit_take_over(view);
        ir_storage_give_back(view);
    }
    ir_observations_free(job, &view->observed);
    ir_storage_free(job, view);
    VEC_FREE(job, &view->journal.edits);
    VEC_FREE(job, &view->journal.outer_cursors);
    VEC_FREE(job, &view->journal.emptied_regions);
    VEC_FREE(job, &view->journal.suspects);
}
