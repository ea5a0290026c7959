/* pdlvm apply: rewrites the IR and prints it. */
#include "cli/cli.h"

#include <inttypes.h>

static bool print_result(workspace *work, FILE *file, void *user) {
    (void)user;
    return print_ir(work, write_to_output, file);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void print_stats(const workspace *work) {
    const pdlvm_report *report = pdlvm_vm_report(work->vm);
    fprintf(stderr, "%s: %" PRIu64 " rewrite%s, %" PRIu64 " unused op%s removed\n",
            report->changed ? "changed" : "unchanged", report->rewrites, plural(report->rewrites),
            report->dead_ops, plural(report->dead_ops));
    for (size_t rule = 0; rule < pdlvm_program_rule_count(work->program); rule++)
        fprintf(stderr, "%10" PRIu64 "  %s\n", report->rule_counts[rule],
                pdlvm_program_rule_name(work->program, rule));
}

bool run_apply(workspace *work) {
    const cli_options *options = work->options;
    if (!open_program(work, 0) || !open_ir(work, 0))
        return false;
    /* With no rules, even unused ops stay. */
    bool ok = !options->rules.count || pdlvm_apply(work->vm, work->ir, &options->run) == PDLVM_OK;
    if (options->stats)
        print_stats(work);
    return ok && write_output(work, print_result, NULL);
}
