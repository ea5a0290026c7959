#include "cli/solver.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define PROGRAM_VARIABLE "PDLVM_Z3"
#define END_MARK "end of reply"

/* Z3 does not look at its clock in every step, so it may overrun its time-out. */
enum { GRACE_MILLISECONDS = 2000, LONGEST_REPLY = 1 << 24 };

static const char *program_name(void) {
    const char *named = getenv(PROGRAM_VARIABLE);
    return named && *named ? named : "z3";
}

/* Gives an errno. */
static int spawn(solver *self, int channel) {
    char *arguments[] = {(char *)program_name(), "-smt2", "-in", "-memory:4096", NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, channel, stream);
    if (!error)
        error = posix_spawnp(&self->process, *arguments, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* A socket serves both directions, and writing to it can be kept from raising SIGPIPE. */
bool solver_start(solver *self) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return complain(NULL, "cannot run '%s': %s", program_name(), strerror(errno));
    int error = spawn(self, ends[1]);
    close(ends[1]);
    self->channel = ends[0];
    if (!error)
        return true;
    close(self->channel);
    self->process = 0;
    return complain(NULL,
                    "cannot run '%s': %s; proofs need the Z3 solver, so install it (the package is "
                    "z3, or z3-solver for pip), or set " PROGRAM_VARIABLE " to its path",
                    program_name(), strerror(error));
}

static void stop(solver *self) {
    if (!self->process)
        return;
    close(self->channel);
    kill(self->process, SIGKILL);
    while (waitpid(self->process, NULL, 0) < 0 && errno == EINTR)
        ;
    self->process = 0;
}

void solver_close(solver *self) {
    stop(self);
    free(self->reply);
}

typedef enum { GOING_ON, ANSWERED, TOO_LATE, BROKEN } exchange_state;

static exchange_state receive(solver *self) {
    enum { PIECE = 4096 };
    if (self->capacity - self->size <= PIECE) {
        size_t capacity = 2 * (self->capacity + PIECE);
        char *larger = capacity < LONGEST_REPLY ? realloc(self->reply, capacity) : NULL;
        if (!larger)
            return BROKEN;
        self->reply = larger;
        self->capacity = capacity;
    }
    ssize_t count = recv(self->channel, self->reply + self->size, PIECE, MSG_DONTWAIT);
    self->size += count > 0 ? (size_t)count : 0;
    self->reply[self->size] = '\0';
    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR) ? GOING_ON : BROKEN;
    const char *mark = strstr(self->reply, END_MARK);
    return mark && strchr(mark, '\n') ? ANSWERED : GOING_ON;
}

/* It reads while it writes, so that neither side can be left waiting for the other. */
static exchange_state exchange(solver *self, pdlvm_string script, int64_t deadline) {
    static const char ending[] = "(echo \"" END_MARK "\")\n(reset)\n";
    pdlvm_string parts[] = {script, {ending, sizeof ending - 1}}, *next = parts;
    exchange_state state = GOING_ON;
    self->size = 0;
    while (state == GOING_ON) {
        int64_t left = deadline - now_ms();
        struct pollfd wanted = {self->channel, next < parts + 2 ? POLLIN | POLLOUT : POLLIN, 0};
        if (left <= 0)
            return TOO_LATE;
        if (poll(&wanted, 1, left < INT32_MAX ? (int)left : INT32_MAX) < 0 && errno != EINTR)
            return BROKEN;
        ssize_t sent = wanted.revents & POLLOUT ? send(self->channel, next->data, next->size,
                                                       MSG_DONTWAIT | MSG_NOSIGNAL)
                                                : 0;
        if (sent > 0) {
            *next = (pdlvm_string){next->data + sent, next->size - (size_t)sent};
            next += !next->size;
        }
        if (wanted.revents & ~POLLOUT)
            state = receive(self);
    }
    return state;
}

pdlvm_status solver_answer(pdlvm_string script, uint64_t milliseconds, pdlvm_string *reply,
                           void *user) {
    solver *self = user;
    if (!self->process && !solver_start(self))
        return PDLVM_ERR_IO;
    exchange_state state =
        exchange(self, script, now_ms() + (int64_t)milliseconds + GRACE_MILLISECONDS);
    *reply = (pdlvm_string){self->size ? self->reply : "", self->size};
    bool gave_up = state == TOO_LATE || strstr(reply->data, "out of memory");
    if (gave_up || state == BROKEN)
        stop(self);
    if (gave_up)
        *reply = (pdlvm_string){"unknown", strlen("unknown")};
    if (gave_up || state == ANSWERED)
        return PDLVM_OK;
    complain(NULL, "'%s' ended without an answer%s%.*s", program_name(), reply->size ? ": " : "",
             (int)strcspn(reply->data, "\n"), reply->data);
    return PDLVM_ERR_IO;
}
