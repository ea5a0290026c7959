/* Writes a subcommand's output, so that no failure leaves a partial file or harms an old one. */
#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

#define TEMPORARY_NAME ".pdlvm-XXXXXX"

/* The signal handler must find it. */
static char temporary[PATH_MAX + sizeof TEMPORARY_NAME];

static const FILE *terminal_output; /* the output, if it is a terminal */

static void remove_temporary_and_stop(int number) {
    unlink(temporary);
    terminal_erase_progress();
    signal(number, SIG_DFL);
    raise(number);
}

/* No signal comes between the file's making and the handlers, nor interrupts one of those. */
static int open_temporary(void) {
    static const int stopping[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                   SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2, SIGABRT};
    struct sigaction removal = {.sa_handler = remove_temporary_and_stop}, old;
    sigset_t blocked;
    sigfillset(&removal.sa_mask);
    pthread_sigmask(SIG_SETMASK, &removal.sa_mask, &blocked);
    int descriptor = mkstemp(temporary);
    for (size_t i = 0; descriptor >= 0 && i < sizeof stopping / sizeof *stopping; i++)
        if (sigaction(stopping[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(stopping[i], &removal, NULL);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    return descriptor;
}

static bool fail_to_write(const char *name) {
    return complain(name, "cannot write the output: %s", strerror(errno));
}

/* Closes the file. */
static bool fill(workspace *work, FILE *file, const char *name, output_producer *produce,
                 void *user) {
    if (!file)
        return fail_to_write(name);
    terminal_output = isatty(fileno(file)) ? file : NULL;
    bool is_produced = produce(work, file, user);
    terminal_output = NULL;
    bool is_written = !ferror(file);
    is_written = fclose(file) == 0 && is_written;
    return (is_written || fail_to_write(name)) && is_produced;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return (mode_t)0666 & ~mask;
}

/* With its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath, this also finds the end of a link whose target does not exist yet. */
static bool follow_links(const char *name, char path[PATH_MAX]) {
    char link[PATH_MAX];
    int length = snprintf(path, PATH_MAX, "%s", name);
    for (int followed = 0; length < PATH_MAX && followed <= MOST_LINKS; followed++) {
        ssize_t size = readlink(path, link, sizeof link);
        if (size < 0)
            return true;
        int kept = link[0] == '/' ? 0 : folder_length(path);
        length = kept + snprintf(path + kept, (size_t)(PATH_MAX - kept), "%.*s", (int)size, link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

/* A link keeps pointing where it did. */
static bool replace_file(workspace *work, mode_t mode, output_producer *produce, void *user) {
    const char *name = work->options->output;
    char path[PATH_MAX];
    if (!follow_links(name, path))
        return fail_to_write(name);
    snprintf(temporary, sizeof temporary, "%.*s" TEMPORARY_NAME, folder_length(path), path);
    int descriptor = open_temporary();
    if (descriptor < 0)
        return fail_to_write(name);
    fchmod(descriptor, mode);
    terminal_show_activity("writing the output");
    bool ok = fill(work, fdopen(descriptor, "wb"), name, produce, user) &&
              (rename(temporary, path) == 0 || fail_to_write(name));
    terminal_show_activity(NULL);
    if (!ok)
        unlink(temporary);
    return ok;
}

static bool is_standard_output(const struct stat *facts) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == facts->st_dev &&
           standard.st_ino == facts->st_ino;
}

bool write_output(workspace *work, output_producer *produce, void *user) {
    const char *name = work->options->output;
    terminal_erase_progress();
    /* Passing the limit on file sizes is then a failure like any other. */
    signal(SIGXFSZ, SIG_IGN);
    struct stat facts;
    if (name && stat(name, &facts) != 0)
        return errno == ENOENT ? replace_file(work, default_mode(), produce, user)
                               : fail_to_write(name);
    /* `-o /dev/stdout >> log` must not replace the log. */
    if (!name || is_standard_output(&facts))
        return fill(work, stdout, name, produce, user);
    /* Nor may a device or a pipe be replaced. */
    if (!S_ISREG(facts.st_mode))
        return fill(work, fopen(name, "wb"), name, produce, user);
    if (access(name, W_OK) != 0)
        return fail_to_write(name);
    return replace_file(work, facts.st_mode & 0777, produce, user);
}

pdlvm_status write_to_output(const char *data, size_t size, void *file) {
    if (file == terminal_output)
        write_visibly(file, data, size);
    else if (!ferror(file))
        fwrite(data, 1, size, file);
    return PDLVM_OK;
}

bool hold_output(held_output *held) {
    *held = (held_output){0};
    held->stream = open_memstream(&held->text, &held->size);
    return held->stream || complain(NULL, "out of memory");
}

static bool print_held(workspace *work, FILE *file, void *user) {
    (void)work;
    const held_output *held = user;
    terminal_output = held->has_color ? NULL : terminal_output;
    return write_to_output(held->text, held->size, file) == PDLVM_OK;
}

bool release_output(workspace *work, held_output *held, bool is_wanted) {
    bool is_whole = !ferror(held->stream);
    is_whole = fclose(held->stream) == 0 && is_whole;
    bool ok = is_wanted && (is_whole || complain(NULL, "out of memory")) &&
              write_output(work, print_held, held);
    free(held->text);
    return ok;
}
