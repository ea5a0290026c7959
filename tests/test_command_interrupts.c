/* A signal leaves no partial or temporary output, whether it comes during the work or the writing.
 * The command is held at the wanted point by a pipe, so nothing here depends on timing. */
#include "engine.h"
#include "shell.h"

#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

/* The last runs on a thread of its own, for its stack. */
static const char *const commands[] = {"apply in.mlir -o old -p", "apply in.mlir -o new -p",
                                       "compile -o old", "compile -o new",
                                       "apply in.mlir -o old --limit region-depth=50000 -p"};

static void prepare(shell *sh) {
    assert_runs(sh, "yes '\"t.a\"() : () -> ()' | head -n 500 >in.mlir; echo old >old\n"
                    "seq -f 'Pattern => erase op<t.b%g>;' 200 >rules.pdll; mkfifo slow.pdll");
}

static void assert_untouched(shell *sh) {
    assert_prints(sh, "ls -A; cat old", "in.mlir\nold\nrules.pdll\nslow.pdll\nold\n");
}

/* No file may grow past a block, so writing the output fails halfway. */
static pid_t start(const shell *sh, const char *command, const char *rules, int errors) {
    buffer line = {0};
    buffer_add(&line, "ulimit -c 0; ulimit -f 1; exec '%s/../../pdlvm' %s %s", sh->folder.data,
               command, rules);
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        for (size_t i = 0; i < LENGTH_OF(signals); i++)
            signal(signals[i], SIG_DFL);
        dup2(errors, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", line.data, (char *)NULL);
        _exit(127);
    }
    buffer_clear(&line);
    return child;
}

static void assert_ended_by(pid_t child, int number) {
    int outcome = 0;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_true(WIFSIGNALED(outcome));
    assert_int_equal(WTERMSIG(outcome), number);
}

static void a_signal_during_the_work(void **state) {
    prepare(*state);
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        for (size_t j = 0; j < LENGTH_OF(signals); j++) {
            pid_t child = start(*state, commands[i], "slow.pdll", STDERR_FILENO);
            int rules = open("slow.pdll", O_WRONLY); /* returns once the command reads them */
            kill(child, signals[j]);
            assert_ended_by(child, signals[j]);
            close(rules);
            assert_untouched(*state);
        }
}

static void await_temporary(pid_t child) {
    glob_t found;
    while (glob(".pdlvm-*", 0, NULL, &found) != 0) {
        assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
        sched_yield();
    }
    globfree(&found);
}

/* Standard error is full, so the command stays in its complaint, with the partial file there.
 * The signal comes twice, as it does from `timeout`. */
static void a_signal_during_the_writing(void **state) {
    prepare(*state);
    int errors[2];
    assert_int_equal(pipe(errors), 0);
    fcntl(errors[1], F_SETFL, O_NONBLOCK);
    while (write(errors[1], "x", 1) > 0)
        ;
    fcntl(errors[1], F_SETFL, 0);
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        for (size_t j = 0; j < LENGTH_OF(signals); j++) {
            pid_t child = start(*state, commands[i], "rules.pdll", errors[1]);
            await_temporary(child);
            kill(child, signals[j]);
            kill(child, signals[j]);
            assert_ended_by(child, signals[j]);
            assert_untouched(*state);
        }
    close(errors[0]);
    close(errors[1]);
}

static void a_closed_pipe_for_the_errors(void **state) {
    prepare(*state);
    int errors[2];
    assert_int_equal(pipe(errors), 0);
    close(errors[0]);
    for (size_t i = 0; i < LENGTH_OF(commands); i++) {
        assert_ended_by(start(*state, commands[i], "rules.pdll", errors[1]), SIGPIPE);
        assert_untouched(*state);
    }
    close(errors[1]);
}

static void an_image_that_does_not_fit(void **state) {
    prepare(*state);
    assert_refused(*state, 1, "ulimit -f 1; pdlvm compile rules.pdll -o old", "File too large");
    assert_refused(*state, 1, "ulimit -f 1; pdlvm compile rules.pdll -o new", "File too large");
    assert_refused(*state, 1, "pdlvm compile rules.pdll -o /dev/full", "No space left on device");
    assert_untouched(*state);
}

static void a_closed_pipe_is_an_error_if_its_signal_is_ignored(void **state) {
    assert_runs(*state, "mkfifo pipe");
#define CLOSED_PIPE "trap '' PIPE; exec 3<>pipe 4>pipe 3<&-; "
    assert_refused(*state, 1, CLOSED_PIPE "pdlvm apply >&4", "Broken pipe");
    assert_refused(*state, 1, CLOSED_PIPE "pdlvm compile arith >&4", "Broken pipe");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_signal_during_the_work),
        SHELL_TEST(a_signal_during_the_writing),
        SHELL_TEST(a_closed_pipe_for_the_errors),
        SHELL_TEST(an_image_that_does_not_fit),
        SHELL_TEST(a_closed_pipe_is_an_error_if_its_signal_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
