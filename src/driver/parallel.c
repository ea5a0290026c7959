/* Each thread has a VM and a view of the IR to itself, and takes the next units in turn. The
 * calling thread is one of them. Diagnostics wait until all have ended, and are then given in
 * order. */
#include "driver/parallel.h"

#include "base/team.h"
#include "driver/sweep.h"
#include "ir/touches.h"
#include "ir/view.h"

#include <pthread.h>
#include <stdatomic.h>

enum { CACHE_LINE = 64 };

typedef struct {
    uint32_t unit;
    pdlvm_diagnostic diagnostic;
} held_diagnostic;

typedef struct team team;

typedef struct {
    team *team;
    pdlvm_vm *vm;
    pdlvm_ir view;
    applier applier;
    uint32_t unit;
    job keeper; /* for holding diagnostics, which goes on after the VM's job has failed */
    VEC(held_diagnostic) held;
    uint32_t held_given;
    pool messages;
    uint64_t ops_told, rewrites_told;
    char apart[CACHE_LINE];
} worker;

struct team {
    const applier *caller;
    run *run;
    id_span units;
    uint32_t turn_size, worker_count;
    worker *workers;
    pthread_mutex_t lock;      /* of the IR's storage */
    _Atomic uint32_t end_unit; /* past the first that has failed so far; 0 if the host cancelled */
    _Atomic uint64_t ops, rewrites; /* for the host's progress */
};

static void hold_diagnostic(const pdlvm_diagnostic *diagnostic, void *user) {
    worker *self = user;
    held_diagnostic held = {self->unit, *diagnostic};
    held.diagnostic.message = pool_copy(&self->keeper, &self->messages, diagnostic->message,
                                        strlen(diagnostic->message) + 1);
    if (held.diagnostic.message)
        (void)VEC_PUSH(&self->keeper, &self->held, held);
}

static void end_at(team *self, uint32_t end) {
    for (uint32_t known = self->end_unit; end < known;)
        if (atomic_compare_exchange_weak(&self->end_unit, &known, end))
            break;
}

static pdlvm_status share_progress(const pdlvm_report *own, void *user) {
    worker *self = user;
    team *team = self->team;
    pdlvm_vm *host_vm = team->run->vm;
    const pdlvm_run_options *options = &team->run->options;
    team->ops += own->ops - self->ops_told;
    team->rewrites += own->rewrites - self->rewrites_told;
    self->ops_told = own->ops;
    self->rewrites_told = own->rewrites;
    if (self == team->workers && options->on_progress && job_ok(&host_vm->job)) {
        pdlvm_report all = *team->run->report;
        all.ops += team->ops;
        all.rewrites = team->rewrites;
        host_vm->job.status = options->on_progress(&all, options->user);
        if (!job_ok(&host_vm->job))
            end_at(team, 0);
    }
    return self->unit < team->end_unit ? PDLVM_OK : PDLVM_ERR_CANCELLED;
}

static bool take_turn(void *state, uint32_t number, uint32_t turn) {
    team *team = state;
    worker *self = &team->workers[number];
    uint32_t first = turn * team->turn_size;
    for (self->unit = first; self->unit < first + team->turn_size; self->unit++)
        if (self->unit >= team->end_unit ||
            !rewrite_unit(&self->applier, team->units.items[self->unit])) {
            end_at(team, self->unit + 1);
            return false;
        }
    return true;
}

/* So that the host can still cancel. */
static void report_while_waiting(void *state) {
    worker *caller = ((team *)state)->workers;
    share_progress(caller->applier.run.report, caller);
}

static bool open_worker(team *team, worker *self) {
    run *whole = team->run;
    job *job = &whole->vm->job;
    pdlvm_run_options options = whole->options;
    options.struct_size = sizeof options;
    options.on_progress = share_progress;
    options.user = self;
    self->team = team;
    self->keeper = (struct job){.heap = job->heap};
    if (!ir_view_open(job, &self->view, whole->ir, &team->lock))
        return false;
    job->status = pdlvm_vm_create(whole->vm->program, &self->vm);
    if (job_ok(job))
        job->status = run_begin(&self->applier.run, self->vm, &self->view, &options);
    if (!job_ok(job))
        return false;
    applier_open(&self->applier);
    vm_enter_phase(self->vm, vm_phase_number(whole->vm));
    self->applier.cleaner.steps = team->caller->cleaner.steps;
    if (self->vm->host.report) {
        self->vm->host.report = hold_diagnostic;
        self->vm->host.report_user = self;
    }
    return true;
}

static void add_report(run *to, const run *from) {
    to->report->ops += from->report->ops;
    to->report->rewrites += from->report->rewrites;
    to->report->dead_ops += from->report->dead_ops;
    to->report->clean_ups += from->report->clean_ups;
    to->report->changed |= from->report->changed;
    for (uint32_t rule = 0; rule < to->vm->program->module.rules.count; rule++)
        to->rule_counts[rule] += from->rule_counts[rule];
}

static void close_worker(team *team, worker *self) {
    pdlvm_vm *host_vm = team->run->vm;
    /* This comes first, or the failure whose message was lost would silence it. */
    if (!job_ok(&self->keeper))
        job_report_no_memory(&host_vm->job);
    if (self->vm && self->vm->ir) {
        applier_close(&self->applier);
        pdlvm_status status = run_end(&self->applier.run);
        add_report(team->run, &self->applier.run);
        if (!team->caller->is_repeating)
            budget_grant(&team->run->budget, self->applier.run.budget.size);
        if (job_ok(&host_vm->job) && self->unit + 1 == team->end_unit)
            host_vm->job.status = status;
        touches_hand_over(&host_vm->job, &self->view);
    }
    pdlvm_vm_destroy(self->vm);
    ir_view_close(&host_vm->job, &self->view);
    VEC_FREE(&host_vm->job, &self->held);
    pool_free(&host_vm->job, &self->messages);
}

/* Merges the workers' diagnostics by unit. Those of each worker are in order already. */
static void give_diagnostics(team *self) {
    const job *host = &self->run->vm->host;
    for (;;) {
        worker *first = NULL;
        uint32_t least = self->end_unit;
        for (worker *each = self->workers; each < self->workers + self->worker_count; each++)
            if (each->held_given < each->held.count &&
                each->held.items[each->held_given].unit < least) {
                first = each;
                least = each->held.items[each->held_given].unit;
            }
        if (!first)
            return;
        host->report(&first->held.items[first->held_given++].diagnostic, host->report_user);
    }
}

static void run_workers(team *self) {
    enum { NATIVES_STACK = 1 << 20 };
    team_run(&(team_plan){self->worker_count, 1 + (self->units.count - 1) / self->turn_size,
                          pdlvm_context_stack_size(self->run->ir->context) + NATIVES_STACK,
                          take_turn, .on_wait = report_while_waiting, .state = self});
    give_diagnostics(self);
}

void rewrite_in_parallel(applier *caller, id_span units) {
    run *whole = &caller->run;
    job *job = &whole->vm->job;
    uint32_t count = team_size(whole->options.jobs, units.count);
    team self = {caller,
                 whole,
                 units,
                 1 + units.count / (count * TASKS_PER_WORKER),
                 count,
                 job_alloc_zeroed(job, count, sizeof(worker)),
                 PTHREAD_MUTEX_INITIALIZER,
                 .end_unit = units.count};
    bool ok = self.workers != NULL;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = open_worker(&self, &self.workers[i]);
    if (ok)
        run_workers(&self);
    for (uint32_t i = 0; self.workers && i < count; i++) {
        caller->has_left_work |= self.workers[i].applier.has_left_work;
        close_worker(&self, &self.workers[i]);
    }
    job_free(job, self.workers);
    pthread_mutex_destroy(&self.lock);
}
