/* What the command shows on standard error: diagnostics, the trace and the progress line. */
#include "cli/cli.h"
#include "cli/sink.h"

#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 1000, REDRAW_MS = 100 };

static const char erase_line[] = "\r\033[K";

static bool is_terminal, has_color, color_is_auto;
static int64_t started_ms, next_draw_ms;
static volatile sig_atomic_t shows_progress;
static sem_t activity_is_done;

static bool has_had_error;
static pdlvm_diagnostic_handler diversion;
static void *diversion_user;

int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void erase_progress_and_stop(int number) {
    terminal_erase_progress();
    signal(number, SIG_DFL);
    raise(number);
}

void terminal_open(void) {
    const char *kind = getenv("TERM");
    is_terminal = isatty(STDERR_FILENO) && kind && *kind && strcmp(kind, "dumb") != 0;
    started_ms = now_ms();
    next_draw_ms = started_ms + QUIET_MS;
    if (is_terminal && signal(SIGINT, erase_progress_and_stop) == SIG_IGN)
        signal(SIGINT, SIG_IGN);
    sem_init(&activity_is_done, 0, 0);
    terminal_choose_color("auto");
}

bool terminal_choose_color(const char *when) {
    const char *no_color = getenv("NO_COLOR");
    color_is_auto = strcmp(when, "auto") == 0;
    has_color =
        color_is_auto ? is_terminal && !(no_color && *no_color) : strcmp(when, "always") == 0;
    return color_is_auto || has_color || strcmp(when, "never") == 0;
}

bool output_has_color(const cli_options *options) {
    return has_color && (!color_is_auto || (!options->output && isatty(STDOUT_FILENO)));
}

/* A signal handler calls it, so it goes around the stream, which has no buffer. */
void terminal_erase_progress(void) {
    if (shows_progress && write(STDERR_FILENO, erase_line, sizeof erase_line - 1) > 0)
        shows_progress = false;
}

/* A line that wrapped could not be erased. */
static int usable_width(void) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col ? size.ws_col - 1 : 79;
}

static void draw_line(const char *state) {
    int64_t now = now_ms();
    if (now < next_draw_ms)
        return;
    next_draw_ms = now + REDRAW_MS;
    char line[128];
    snprintf(line, sizeof line, "pdlvm: %.1f s, %s", (double)(now - started_ms) / 1000, state);
    flockfile(stderr);
    shows_progress = true;
    fprintf(stderr, "%s%.*s", erase_line, usable_width(), line);
    funlockfile(stderr);
}

static pdlvm_status draw_progress(const pdlvm_report *so_far, void *user) {
    (void)user;
    char state[64];
    snprintf(state, sizeof state, "ops: %" PRIu64 ", %s: %" PRIu64, so_far->ops,
             so_far->matches ? "matches" : "rewrites", so_far->matches + so_far->rewrites);
    draw_line(state);
    return PDLVM_OK;
}

static void *draw_until_done(void *activity) {
    for (struct timespec until;; draw_line(activity)) {
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += REDRAW_MS * 1000000L;
        until.tv_sec += until.tv_nsec / 1000000000;
        until.tv_nsec %= 1000000000;
        if (sem_timedwait(&activity_is_done, &until) == 0)
            return NULL;
    }
}

/* The thread takes no signals, since whoever writes a file must be able to hold them back. */
void terminal_show_activity(const char *activity) {
    static pthread_t drawer;
    static bool is_drawing;
    if (is_drawing) {
        sem_post(&activity_is_done);
        pthread_join(drawer, NULL);
        next_draw_ms = shows_progress ? 0 : next_draw_ms;
        terminal_erase_progress();
    }
    is_drawing = false;
    if (!activity || !is_terminal)
        return;
    sigset_t all, blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &blocked);
    is_drawing = pthread_create(&drawer, NULL, draw_until_done, (void *)activity) == 0;
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

static pdlvm_status print_trace(const char *data, size_t size, void *user) {
    (void)user;
    terminal_erase_progress();
    return pdlvm_write_to_file(data, size, stderr);
}

void terminal_watch(pdlvm_run_options *run, bool with_trace) {
    run->on_progress = is_terminal ? draw_progress : NULL;
    run->trace = with_trace ? print_trace : NULL;
    run->flags |= has_color ? PDLVM_RUN_TRACE_IN_COLOR : 0;
}

FILE *terminal_lines(void) {
    static sink lines;
    if (!lines.stream && sink_open(&lines, stderr))
        setvbuf(lines.stream, NULL, _IOLBF, 0);
    return lines.stream ? lines.stream : stderr;
}

void terminal_report(const pdlvm_diagnostic *diagnostic, void *user) {
    (void)user;
    flockfile(stderr);
    terminal_erase_progress();
    has_had_error |= diagnostic->severity == PDLVM_ERROR;
    if (diversion)
        diversion(diagnostic, diversion_user);
    else
        (has_color ? pdlvm_print_diagnostic_in_color : pdlvm_print_diagnostic)(diagnostic, stderr);
    funlockfile(stderr);
}

bool terminal_has_had_error(void) {
    return has_had_error;
}

void terminal_divert(pdlvm_diagnostic_handler handler, void *user) {
    diversion = handler;
    diversion_user = user;
}

void write_visibly(FILE *file, const char *data, size_t size) {
    static unsigned char previous; /* a character may span two calls */
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)data[i];
        bool is_control = (byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7F;
        bool ends_wide_control = previous == 0xC2 && byte >= 0x80 && byte < 0xA0;
        fputc(is_control ? '?' : ends_wide_control ? 0xBF : byte, file);
        previous = byte;
    }
}
