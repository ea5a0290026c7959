/* pdlvm apply: rewrites the IR and prints it. */
#include "cli/expectations.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    held_output pieces; /* of a split input */
    size_t piece_count;
    bool has_printed_piece; /* the last one */
    pdlvm_report total;
    uint64_t *rule_counts; /* NULL until a run is counted */
    pdlvm_report *phases;
} application;

static bool print_result(workspace *work, FILE *file, void *user) {
    (void)user;
    return print_ir(work, write_to_output, file);
}

/* After an error that was expected, an older output must not pass for this run's. */
static bool print_nothing(workspace *work, FILE *file, void *user) {
    (void)work, (void)file, (void)user;
    return true;
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void add_report(pdlvm_report *sum, const pdlvm_report *more) {
    sum->changed |= more->changed;
    sum->rewrites += more->rewrites;
    sum->dead_ops += more->dead_ops;
    sum->clean_ups += more->clean_ups;
    sum->conversions += more->conversions;
    sum->phase_runs += more->phase_runs;
}

static void forget_counts(application *self) {
    free(self->rule_counts);
    free(self->phases);
    self->rule_counts = NULL;
    self->phases = NULL;
    self->total = (pdlvm_report){0};
}

static bool count_run(application *self, const workspace *work) {
    const pdlvm_report *report = pdlvm_vm_report(work->vm);
    size_t rule_count = pdlvm_program_rule_count(work->program);
    size_t phase_count = pdlvm_program_phase_count(work->program);
    if (!self->rule_counts) {
        self->rule_counts = calloc(rule_count + 1, sizeof *self->rule_counts);
        self->phases = calloc(phase_count, sizeof *self->phases);
    }
    if (!self->rule_counts || !self->phases) {
        forget_counts(self);
        return complain(NULL, "out of memory");
    }
    print_why_one_thread(work, terminal_lines());
    add_report(&self->total, report);
    for (size_t phase = 0; phase < phase_count; phase++)
        add_report(&self->phases[phase], pdlvm_vm_phase_report(work->vm, phase));
    for (size_t rule = 0; rule < rule_count; rule++)
        self->rule_counts[rule] += report->rule_counts[rule];
    return true;
}

static void print_changes(const pdlvm_report *report) {
    FILE *file = terminal_lines();
    fprintf(file, "%" PRIu64 " rewrite%s, %" PRIu64 " unused op%s removed", report->rewrites,
            plural(report->rewrites), report->dead_ops, plural(report->dead_ops));
    if (report->conversions)
        fprintf(file, ", %" PRIu64 " conversion%s", report->conversions,
                plural(report->conversions));
    if (report->clean_ups)
        fprintf(file, ", %" PRIu64 " clean-up%s", report->clean_ups, plural(report->clean_ups));
    fputc('\n', file);
}

static void print_phases(const application *self, const pdlvm_program *program) {
    for (size_t phase = 0; has_phases(program) && phase < pdlvm_program_phase_count(program);
         phase++) {
        const pdlvm_report *report = &self->phases[phase];
        write_phase_name(terminal_lines(), program, phase);
        fprintf(terminal_lines(), ": %" PRIu64 " run%s, ", report->phase_runs,
                plural(report->phase_runs));
        print_changes(report);
    }
}

/* Gives how many it printed. */
static size_t print_rules(const application *self, const pdlvm_program *program, bool that_fired) {
    size_t printed = 0;
    for (size_t rule = 0; rule < pdlvm_program_rule_count(program); rule++) {
        if ((self->rule_counts[rule] != 0) != that_fired)
            continue;
        const char *name = pdlvm_program_rule_name(program, rule);
        fprintf(terminal_lines(), "%10" PRIu64 "  ", self->rule_counts[rule]);
        write_visibly(terminal_lines(), name, strlen(name));
        fputc('\n', terminal_lines());
        printed++;
    }
    return printed;
}

/* Prints what has been counted, if anything, and starts afresh. */
static void flush_stats(application *self, const pdlvm_program *program) {
    if (!self->rule_counts)
        return;
    terminal_erase_progress();
    fputs(self->total.changed ? "changed: " : "unchanged: ", terminal_lines());
    print_changes(&self->total);
    print_phases(self, program);
    size_t rule_count = pdlvm_program_rule_count(program);
    size_t idle_count = rule_count - print_rules(self, program, true);
    if (idle_count)
        fprintf(terminal_lines(), "never fired: %zu of %zu rule%s\n", idle_count, rule_count,
                plural(rule_count));
    print_rules(self, program, false);
    forget_counts(self);
}

static void warn_of_rules_in_input(const pdlvm_ir *ir) {
    pdlvm_op root = pdlvm_ir_root(ir);
    for (pdlvm_op op = root; (op = pdlvm_walk_preorder(ir, root, op)).id;) {
        const char *name = pdlvm_op_name(ir, op);
        if (strcmp(name, "pdl.pattern") == 0 || strcmp(name, "pdl_interp.func") == 0) {
            pdlvm_op_warn(ir, op, "the rules in the input are applied only with --embedded-rules");
            return;
        }
    }
}

static bool rewrite(application *self, workspace *work, const pdlvm_run_options *run) {
    const cli_options *options = work->options;
    /* With no rules, even unused ops stay. */
    bool has_rules = names_rules(options) || run->clean_up;
    bool ok = !has_rules || pdlvm_apply(work->vm, work->ir, run) == PDLVM_OK;
    if (ok && options->checks_every_op)
        ok = pdlvm_ir_check_types(work->ir, PDLVM_CHECK_EVERY_OP) == PDLVM_OK;
    if (ok && !options->embedded_rules && !pdlvm_vm_report(work->vm)->rewrites)
        warn_of_rules_in_input(work->ir);
    if (options->stats)
        ok = count_run(self, work) && ok;
    if (options->embedded_rules)
        flush_stats(self, work->program);
    return ok;
}

/* So that --keep-partial loses nothing of a piece that cannot be read. */
static void copy_piece(const pdlvm_input *piece, FILE *to) {
    size_t start = 0;
    while (start < piece->size && isspace((unsigned char)piece->text[start]))
        start++;
    fwrite(piece->text + start, 1, piece->size - start, to);
}

static bool apply_to_piece(workspace *work, pdlvm_run_options *run, void *user) {
    application *self = user;
    const cli_options *options = work->options;
    if (self->piece_count++)
        fprintf(self->pieces.stream, "%s%s\n", self->has_printed_piece ? "\n" : "",
                options->marker);
    self->has_printed_piece = options->keep_partial;
    if (!run && options->marker && options->keep_partial)
        copy_piece(&work->piece, self->pieces.stream);
    if (!run)
        return false;
    bool ok = rewrite(self, work, run);
    if (options->marker && (ok || options->keep_partial))
        ok = print_result(work, self->pieces.stream, NULL) && ok;
    self->has_printed_piece |= ok;
    return ok;
}

bool run_apply(workspace *work) {
    const cli_options *options = work->options;
    application self = {0};
    if (options->marker && !hold_output(&self.pieces))
        return false;
    bool has_result = for_each_piece(work, 0, apply_to_piece, &self);
    bool ok = expectations_finish(work, has_result);
    flush_stats(&self, work->program);
    bool is_partial = options->keep_partial && (options->marker ? self.piece_count : !!work->ir);
    if (options->marker)
        return release_output(work, &self.pieces, ok || is_partial) && ok;
    output_producer *print = has_result || is_partial ? print_result : print_nothing;
    return (ok || is_partial) && write_output(work, print, NULL) && ok;
}
