/* Verifies the ops of the root on several threads. They only tell whether all is well. If not, one
 * thread verifies it all again, so that the error is always the first. */
#include "base/team.h"
#include "ir/verify.h"
#include "ir/view.h"
#include "ir/walk.h"

#include <stdatomic.h>

enum { LEAST_NODES = 4 * IR_CHUNK_NODES };

typedef struct {
    pdlvm_ir *views;
    id_vec ops;
    uint32_t ops_per_task;
    _Atomic bool has_failed;
} verification;

static bool verify_task(void *state, uint32_t worker, uint32_t task) {
    verification *self = state;
    pdlvm_ir *view = &self->views[worker];
    job silent = context_job(view->context);
    silent.report = NULL;
    uint32_t first = task * self->ops_per_task;
    for (uint32_t i = first; i < first + self->ops_per_task && i < self->ops.count; i++)
        if (!ir_verify_tree(&silent, view, ir_get(view, self->ops.items[i]))) {
            self->has_failed = true;
            return false;
        }
    return true;
}

static bool are_all_valid(job *job, pdlvm_ir *ir, verification *self, uint32_t worker_count) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    self->ops_per_task = 1 + self->ops.count / (worker_count * TASKS_PER_WORKER);
    self->views = job_alloc_zeroed(job, worker_count, sizeof *self->views);
    for (uint32_t i = 0; job_ok(job) && i < worker_count; i++)
        ir_view_open(job, &self->views[i], ir, &lock);
    if (job_ok(job))
        team_run(&(team_plan){worker_count, 1 + (self->ops.count - 1) / self->ops_per_task,
                              pdlvm_context_stack_size(ir->context), verify_task, .state = self});
    for (uint32_t i = 0; self->views && i < worker_count; i++)
        ir_view_close(job, &self->views[i]);
    job_free(job, self->views);
    pthread_mutex_destroy(&lock);
    return job_ok(job) && !self->has_failed;
}

bool ir_verify_on_threads(job *job, pdlvm_ir *ir, uint64_t jobs) {
    const ir_node *root = ir_get(ir, ir->root), *first = ir_first_nested(ir, root);
    const ir_node *region = ir_parent(ir, ir_parent(ir, first));
    /* Threads would share the dominator tree of several blocks. */
    if (jobs <= 1 || ir->next_node < LEAST_NODES || !first->next || region->next ||
        !ir_has_at_most_one_block(region))
        return ir_verify(job, ir);
    verification self = {0};
    for (ir_id id = first->id; id && VEC_PUSH(job, &self.ops, id);)
        id = ir_get(ir, id)->next;
    ir->is_verified = job_ok(job) && ir_verify_op(job, ir, root) &&
                      are_all_valid(job, ir, &self, team_size(jobs, self.ops.count));
    VEC_FREE(job, &self.ops);
    return ir->is_verified || (job_ok(job) && ir_verify(job, ir));
}
