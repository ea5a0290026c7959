/* pdlvm bench: times each phase, in CPU time, and rewriting in wall time too. */
#include "cli/cli.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FEWEST_PASSES = 3, MOST_PASSES = 20, ENOUGH_MS = 1000 };

typedef struct {
    double load_ms, parse_ms, verify_ms, match_ms, rewrite_ms, rewrite_wall_ms, print_ms;
    uint64_t ops, matches, rewrites;
    long peak_rss_kb;
} figures;

static double clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The milliseconds of CPU time since the last call with the same `mark`. */
static double lap(double *mark) {
    double before = *mark;
    *mark = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    return *mark - before;
}

static pdlvm_status discard(const char *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    return PDLVM_OK;
}

/* Matching changes nothing, so it is repeated and the best pass counts. */
static bool time_matching(workspace *work, figures *seen) {
    double mark = 0;
    double total = 0;
    lap(&mark);
    for (int pass = 0; pass < FEWEST_PASSES || (pass < MOST_PASSES && total < ENOUGH_MS); pass++) {
        if (pdlvm_match(work->vm, work->ir, &work->options->run, NULL, NULL) != PDLVM_OK)
            return false;
        double time = lap(&mark);
        seen->match_ms = pass && seen->match_ms < time ? seen->match_ms : time;
        total += time;
    }
    seen->ops = pdlvm_vm_report(work->vm)->ops;
    seen->matches = pdlvm_vm_report(work->vm)->matches;
    return true;
}

/* Not from getrusage, whose figure starts at that of the process that started this one. */
static long peak_rss_kb(void) {
    static const char label[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return 0;
    long peak = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, label, strlen(label)) == 0)
            peak = strtol(line + strlen(label), NULL, 10);
    fclose(status);
    return peak;
}

static bool measure(workspace *work, figures *seen) {
    double mark = 0;
    lap(&mark);
    bool ok = open_program(work, 0);
    seen->load_ms = lap(&mark);
    ok = ok && open_ir(work, PDLVM_READ_UNVERIFIED);
    seen->parse_ms = lap(&mark);
    ok = ok && pdlvm_ir_verify(work->ir) == PDLVM_OK;
    seen->verify_ms = lap(&mark);
    ok = ok && time_matching(work, seen);
    lap(&mark);
    double wall_start = clock_ms(CLOCK_MONOTONIC);
    ok = ok && pdlvm_apply(work->vm, work->ir, &work->options->run) == PDLVM_OK;
    seen->rewrite_wall_ms = clock_ms(CLOCK_MONOTONIC) - wall_start;
    seen->rewrite_ms = lap(&mark);
    ok = ok && print_ir(work, discard, NULL);
    seen->print_ms = lap(&mark);
    seen->peak_rss_kb = peak_rss_kb();
    seen->rewrites = ok ? pdlvm_vm_report(work->vm)->rewrites : 0;
    return ok;
}

static double match_ns_per_op(const figures *seen) {
    return seen->ops ? seen->match_ms * 1e6 / (double)seen->ops : 0;
}

static bool print_json(workspace *work, FILE *file, void *user) {
    const figures *seen = user;
    json_t *object = json_pack(
        "{s:I, s:I, s:I, s:f, s:f, s:f, s:f, s:I, s:f, s:I, s:f, s:I, s:f}", "ops",
        (json_int_t)seen->ops, "rules", (json_int_t)pdlvm_program_rule_count(work->program),
        "code_bytes", (json_int_t)pdlvm_program_code_size(work->program), "load_rules_ms",
        seen->load_ms, "parse_ms", seen->parse_ms, "verify_ms", seen->verify_ms, "match_ns_per_op",
        match_ns_per_op(seen), "matches", (json_int_t)seen->matches, "rewrite_ms", seen->rewrite_ms,
        "rewrites", (json_int_t)seen->rewrites, "print_ms", seen->print_ms, "peak_rss_kb",
        (json_int_t)seen->peak_rss_kb, "rewrite_wall_ms", seen->rewrite_wall_ms);
    if (!object)
        return complain(NULL, "out of memory");
    json_dumpf(object, file, JSON_REAL_PRECISION(6));
    fputc('\n', file);
    json_decref(object);
    return true;
}

static bool print_table(workspace *work, FILE *file, void *user) {
    const figures *seen = user;
    double per_op = match_ns_per_op(seen);
    fprintf(file, "load    %10.3f ms  %zu rules, %zu bytes of code\n", seen->load_ms,
            pdlvm_program_rule_count(work->program), pdlvm_program_code_size(work->program));
    fprintf(file, "parse   %10.3f ms  %" PRIu64 " ops\n", seen->parse_ms, seen->ops);
    fprintf(file, "verify  %10.3f ms\n", seen->verify_ms);
    fprintf(file,
            "match   %10.3f ms  %" PRIu64 " matches; %.1f ns an op, %.1f million ops a second\n",
            seen->match_ms, seen->matches, per_op, per_op > 0 ? 1e3 / per_op : 0);
    fprintf(file, "rewrite %10.3f ms  %" PRIu64 " rewrites; %.3f ms of wall time\n",
            seen->rewrite_ms, seen->rewrites, seen->rewrite_wall_ms);
    print_why_one_thread(work, file);
    fprintf(file, "print   %10.3f ms\n", seen->print_ms);
    fprintf(file, "memory  %10.1f MB at its peak\n", (double)seen->peak_rss_kb * 1.024e-3);
    return true;
}

bool run_bench(workspace *work) {
    if (work->options->profile)
        return run_profile(work);
    figures seen = {0};
    return measure(work, &seen) &&
           write_output(work, work->options->json ? print_json : print_table, &seen);
}
