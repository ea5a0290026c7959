/* Gives a subcommand the stack that its limits call for, whatever `ulimit -s` says. */
#include "cli/cli.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

/* For the command's own frames, and for the arguments and the environment. */
enum { OWN_STACK = 512 << 10 };

typedef struct {
    workspace *work;
    bool (*run)(workspace *work);
    sigset_t blocked;
    bool ok;
} errand;

static void *run_errand(void *state) {
    errand *self = state;
    pthread_sigmask(SIG_SETMASK, &self->blocked, NULL);
    self->ok = self->run(self->work);
    return NULL;
}

/* Signals go to the new thread alone, so that it can hold them back as the first one would. */
static int run_on_thread(errand *self, const pthread_attr_t *options) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &self->blocked);
    pthread_t thread;
    int error = pthread_create(&thread, options, run_errand, self);
    if (!error)
        pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &self->blocked, NULL);
    return error;
}

bool run_with_enough_stack(workspace *work, bool (*run)(workspace *work)) {
    size_t size = pdlvm_context_stack_size(work->context) + OWN_STACK;
    struct rlimit allowed;
    if (getrlimit(RLIMIT_STACK, &allowed) == 0 && size <= allowed.rlim_cur)
        return run(work);
    errand self = {.work = work, .run = run};
    pthread_attr_t options;
    pthread_attr_init(&options);
    int error = pthread_attr_setstacksize(&options, size);
    error = error ? error : run_on_thread(&self, &options);
    pthread_attr_destroy(&options);
    return error ? complain(NULL, "cannot get the %zu KiB of stack that the limits call for: %s",
                            size >> 10, strerror(error))
                 : self.ok;
}
