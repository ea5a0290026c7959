#include "base/team.h"

#include <pthread.h>
#include <time.h>

enum { NO_TASK = INT32_MAX };

typedef struct team team;

typedef struct {
    team *team;
    pthread_t thread;
    uint32_t task; /* the one under way, or NO_TASK */
} member;

struct team {
    const team_plan *plan;
    pthread_mutex_t lock; /* of the members' tasks, and of all below */
    pthread_cond_t has_moved_on;
    uint32_t begun, collected, end;
    member members[MOST_WORKERS];
};

/* The functions below are called with the lock held. */

static bool may_begin_task(const team *self) {
    const team_plan *plan = self->plan;
    return self->begun < self->end &&
           (!plan->collect ||
            self->begun - self->collected < plan->worker_count * TASKS_AHEAD_PER_WORKER);
}

static void note_outcome(team *self, bool goes_on) {
    self->end = goes_on ? self->end : self->begun;
    pthread_cond_broadcast(&self->has_moved_on);
}

static void perform_next(team *self, member *worker) {
    uint32_t task = worker->task = self->begun++;
    pthread_mutex_unlock(&self->lock);
    bool goes_on = self->plan->perform(self->plan->state, (uint32_t)(worker - self->members), task);
    pthread_mutex_lock(&self->lock);
    worker->task = NO_TASK;
    note_outcome(self, goes_on);
}

static uint32_t first_unfinished(const team *self) {
    uint32_t first = self->begun;
    for (uint32_t i = 0; i < self->plan->worker_count; i++)
        first = self->members[i].task < first ? self->members[i].task : first;
    return first;
}

static void collect_next(team *self) {
    pthread_mutex_unlock(&self->lock);
    bool goes_on = !self->plan->collect || self->plan->collect(self->plan->state, self->collected);
    pthread_mutex_lock(&self->lock);
    self->collected = goes_on ? self->collected + 1 : self->begun;
    note_outcome(self, goes_on);
}

static void wait_a_while(team *self) {
    enum { PAUSE_NS = 20000000, SECOND_NS = 1000000000 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + PAUSE_NS) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + PAUSE_NS) % SECOND_NS;
    pthread_cond_timedwait(&self->has_moved_on, &self->lock, &until);
    if (!self->plan->on_wait)
        return;
    pthread_mutex_unlock(&self->lock);
    self->plan->on_wait(self->plan->state);
    pthread_mutex_lock(&self->lock);
}

static void *follow(void *state) {
    team *self = ((member *)state)->team;
    pthread_mutex_lock(&self->lock);
    while (self->begun < self->end) {
        if (may_begin_task(self))
            perform_next(self, state);
        else
            pthread_cond_wait(&self->has_moved_on, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void lead(team *self) {
    pthread_mutex_lock(&self->lock);
    while (self->collected < self->end) {
        if (self->collected < first_unfinished(self))
            collect_next(self);
        else if (may_begin_task(self))
            perform_next(self, self->members);
        else
            wait_a_while(self);
    }
    pthread_mutex_unlock(&self->lock);
}

void team_run(const team_plan *plan) {
    team self = {plan, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                 .end = plan->task_count};
    for (uint32_t i = 0; i < plan->worker_count; i++)
        self.members[i] = (member){&self, .task = NO_TASK};
    size_t usual = 0;
    pthread_attr_t options;
    pthread_attr_init(&options);
    pthread_attr_getstacksize(&options, &usual);
    pthread_attr_setstacksize(&options, usual > plan->stack_size ? usual : plan->stack_size);
    member *past = self.members + 1;
    while (past < self.members + plan->worker_count &&
           pthread_create(&past->thread, &options, follow, past) == 0)
        past++;
    pthread_attr_destroy(&options);
    lead(&self);
    while (--past != self.members)
        pthread_join(past->thread, NULL);
    pthread_cond_destroy(&self.has_moved_on);
    pthread_mutex_destroy(&self.lock);
}
