#include "mlir/print_ahead.h"

#include "base/team.h"

/* The text of so many is still in the cache when it is written. */
enum { NODES_PER_TASK = 2048 };

typedef struct {
    text lines;
    bool is_complete;
} buffer;

typedef struct {
    job job;
    op_printer printer;
} helper;

typedef struct {
    op_printer *leader;
    id_vec ops;
    uint32_t ops_per_task, written, buffer_count;
    helper *helpers;
    buffer *buffers; /* a ring */
} printing;

static id_span ops_of_task(const printing *self, uint32_t task) {
    uint32_t first = task * self->ops_per_task, left = self->ops.count - first;
    return (id_span){self->ops.items + first,
                     left < self->ops_per_task ? left : self->ops_per_task};
}

static bool print_task(void *state, uint32_t worker, uint32_t task) {
    printing *self = state;
    op_printer *printer = &self->helpers[worker].printer;
    buffer *to = &self->buffers[task % self->buffer_count];
    id_span ops = ops_of_task(self, task);
    printer->out = (text){printer->job, .data = to->lines.data, .capacity = to->lines.capacity};
    for (uint32_t i = 0; i < ops.count; i++)
        write_tree(printer, ir_get(printer->ir, ops.items[i]), 1);
    *to = (buffer){printer->out,
                   job_ok(printer->job) && !term_writer_depends_on_order(&printer->terms)};
    return to->is_complete;
}

static bool write_task(void *state, uint32_t task) {
    printing *self = state;
    const buffer *from = &self->buffers[task % self->buffer_count];
    if (!from->is_complete)
        return false;
    text_pass_on(&self->leader->out, from->lines.data, from->lines.size);
    self->written += ops_of_task(self, task).count;
    return job_ok(self->leader->job);
}

static bool open_helper(const op_printer *leader, helper *self) {
    self->job = context_job(leader->context);
    self->job.report = NULL;
    op_printer *printer = &self->printer;
    op_printer_open(printer, &self->job, leader->ir, leader->flags);
    printer->numbers = leader->numbers;
    printer->extra_depth = leader->extra_depth;
    return VEC_PUSH(leader->job, &printer->open_ops, VEC_LAST(&leader->open_ops)) &&
           term_writer_copy_aliases(leader->job, &printer->terms, &leader->terms);
}

static void print_on_threads(printing *self, uint32_t helper_count, uint32_t task_count) {
    job *job = self->leader->job;
    self->buffer_count = helper_count * TASKS_AHEAD_PER_WORKER;
    self->buffers = job_alloc_zeroed(job, self->buffer_count, sizeof *self->buffers);
    self->helpers = self->buffers ? job_alloc(job, helper_count, sizeof *self->helpers) : NULL;
    uint32_t opened = 0;
    while (self->helpers && job_ok(job) && opened < helper_count)
        open_helper(self->leader, &self->helpers[opened++]);
    if (job_ok(job))
        team_run(&(team_plan){helper_count, task_count, pdlvm_context_stack_size(job->context),
                              print_task, write_task, .state = self});
    while (opened)
        op_printer_close(&self->helpers[--opened].printer);
    for (uint32_t i = 0; self->buffers && i < self->buffer_count; i++)
        job_free(job, self->buffers[i].lines.data);
    job_free(job, self->buffers);
    job_free(job, self->helpers);
}

ir_id print_ahead(op_printer *printer, ir_id first, uint64_t jobs) {
    const pdlvm_ir *ir = printer->ir;
    printing self = {.leader = printer};
    ir_id past = first;
    while (past && past != VEC_LAST(&printer->open_ops).elided_op &&
           VEC_PUSH(printer->job, &self.ops, past))
        past = ir_get(ir, past)->next;
    self.ops_per_task = 1 + (uint32_t)((uint64_t)self.ops.count * NODES_PER_TASK / ir->next_node);
    uint32_t task_count = (self.ops.count + self.ops_per_task - 1) / self.ops_per_task;
    if (task_count > 1 && job_ok(printer->job))
        print_on_threads(&self, team_size(jobs, task_count), task_count);
    ir_id next = self.written < self.ops.count ? self.ops.items[self.written] : past;
    VEC_FREE(printer->job, &self.ops);
    return next;
}
