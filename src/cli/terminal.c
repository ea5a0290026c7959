/* What the command shows on standard error: diagnostics, the trace and the progress line. */
#include "cli/cli.h"

#include <inttypes.h>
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

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void terminal_open(void) {
    setvbuf(stderr, NULL, _IOLBF, 0); /* rules may warn of every op */
    const char *kind = getenv("TERM");
    is_terminal = isatty(STDERR_FILENO) && kind && *kind && strcmp(kind, "dumb") != 0;
    started_ms = now_ms();
    next_draw_ms = started_ms + QUIET_MS;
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

/* A signal handler calls it, so it goes around the stream, which is flushed after each drawing. */
void terminal_erase_progress(void) {
    if (shows_progress && write(STDERR_FILENO, erase_line, sizeof erase_line - 1) > 0)
        shows_progress = false;
}

static void erase_progress_and_stop(int number) {
    terminal_erase_progress();
    signal(number, SIG_DFL);
    raise(number);
}

/* A line that wrapped could not be erased. */
static int usable_width(void) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col ? size.ws_col - 1 : 79;
}

static pdlvm_status draw_progress(const pdlvm_report *so_far, void *user) {
    (void)user;
    int64_t now = now_ms();
    if (now < next_draw_ms)
        return PDLVM_OK;
    next_draw_ms = now + REDRAW_MS;
    if (signal(SIGINT, erase_progress_and_stop) == SIG_IGN)
        signal(SIGINT, SIG_IGN);
    char line[128];
    snprintf(line, sizeof line, "pdlvm: %.1f s, ops: %" PRIu64 ", %s: %" PRIu64,
             (double)(now - started_ms) / 1000, so_far->ops,
             so_far->matches ? "matches" : "rewrites", so_far->matches + so_far->rewrites);
    shows_progress = true;
    fprintf(stderr, "%s%.*s", erase_line, usable_width(), line);
    fflush(stderr);
    return PDLVM_OK;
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

void terminal_report(const pdlvm_diagnostic *diagnostic, void *user) {
    (void)user;
    terminal_erase_progress();
    (has_color ? pdlvm_print_diagnostic_in_color : pdlvm_print_diagnostic)(diagnostic, stderr);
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
