/* Writes a subcommand's output, so that no failure leaves a partial file or harms an old one. */
#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The signal handler must find it. */
static char temporary[PATH_MAX + sizeof ".XXXXXX"];

static void remove_temporary_and_stop(int number) {
    unlink(temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static bool fail_to_write(const char *name) {
    return complain(name, "cannot write the output: %s", strerror(errno));
}

/* Closes the file. */
static bool fill(workspace *work, FILE *file, const char *name, output_producer *produce,
                 void *user) {
    if (!file)
        return fail_to_write(name);
    bool is_produced = produce(work, file, user);
    bool is_written = !ferror(file);
    is_written = fclose(file) == 0 && is_written;
    return (is_written || fail_to_write(name)) && is_produced;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return (mode_t)0666 & ~mask;
}

static bool replace_file(workspace *work, const char *path, mode_t mode, output_producer *produce,
                         void *user) {
    static const int stopping[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    const char *name = work->options->output;
    snprintf(temporary, sizeof temporary, "%.*s.XXXXXX", PATH_MAX, path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return fail_to_write(name);
    for (size_t i = 0; i < sizeof stopping / sizeof *stopping; i++)
        if (signal(stopping[i], remove_temporary_and_stop) == SIG_IGN)
            signal(stopping[i], SIG_IGN);
    fchmod(descriptor, mode);
    bool ok = fill(work, fdopen(descriptor, "wb"), name, produce, user) &&
              (rename(temporary, path) == 0 || fail_to_write(name));
    if (!ok)
        unlink(temporary);
    return ok;
}

bool write_output(workspace *work, output_producer *produce, void *user) {
    const char *name = work->options->output;
    if (!name)
        return fill(work, stdout, NULL, produce, user);
    struct stat facts;
    if (stat(name, &facts) != 0)
        return replace_file(work, name, default_mode(), produce, user);
    /* A device or pipe must not be replaced, and a link must keep pointing where it did. */
    if (!S_ISREG(facts.st_mode))
        return fill(work, fopen(name, "wb"), name, produce, user);
    char target[PATH_MAX];
    if (!realpath(name, target) || access(target, W_OK) != 0)
        return fail_to_write(name);
    return replace_file(work, target, facts.st_mode & 0777, produce, user);
}

pdlvm_status write_to_output(const char *data, size_t size, void *file) {
    if (!ferror(file))
        fwrite(data, 1, size, file);
    return PDLVM_OK;
}
