/* pdlvm bench --profile: tells what each rule and each native costs. */
#include "cli/cli.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    pdlvm_cost *costs;
    size_t count, capacity, untried_count;
    uint64_t nanoseconds;
} profile;

static pdlvm_status keep_cost(const pdlvm_cost *cost, void *user) {
    profile *self = user;
    self->untried_count += cost->kind == PDLVM_COST_OF_RULE && !cost->tries;
    self->nanoseconds += cost->kind == PDLVM_COST_OF_NATIVE ? 0 : cost->nanoseconds;
    if (self->count == self->capacity) {
        self->capacity = 2 * self->capacity + 1;
        pdlvm_cost *grown = realloc(self->costs, self->capacity * sizeof *grown);
        if (!grown) {
            complain(NULL, "out of memory");
            return PDLVM_ERR_NO_MEMORY;
        }
        self->costs = grown;
    }
    self->costs[self->count++] = *cost;
    return PDLVM_OK;
}

static int compare_costs(const void *one, const void *other) {
    const pdlvm_cost *a = one, *b = other;
    int order = (a->nanoseconds < b->nanoseconds) - (a->nanoseconds > b->nanoseconds);
    return order ? order : strcmp(a->name, b->name);
}

static double share_of(const profile *self, uint64_t nanoseconds) {
    return self->nanoseconds ? (double)nanoseconds / (double)self->nanoseconds : 0;
}

static void print_text(FILE *file, const char *text) {
    write_visibly(file, text, strlen(text));
}

static void print_name_and_failures(FILE *file, const pdlvm_cost *cost) {
    fputs("  ", file);
    print_text(file, cost->name);
    if (cost->failures_there && cost->fails_most_at.file) {
        fprintf(file, "  (%" PRIu64 " %s at ", cost->failures_there,
                cost->kind == PDLVM_COST_OF_NATIVE ? "declined" : "failed");
        print_text(file, cost->fails_most_at.file);
        fprintf(file, ":%u:%u)", cost->fails_most_at.line, cost->fails_most_at.column);
    }
    fputc('\n', file);
}

static void print_rules(const profile *self, FILE *file) {
    fputs(" share  matching      tried    matched    applied  rule\n", file);
    for (const pdlvm_cost *cost = self->costs; cost < self->costs + self->count; cost++) {
        double share = 100 * share_of(self, cost->nanoseconds);
        if (cost->kind == PDLVM_COST_OF_DRIVER)
            fprintf(file, "%5.1f%%%45s(the driver)\n", share, "");
        if (cost->kind != PDLVM_COST_OF_RULE || !cost->tries)
            continue;
        fprintf(file, "%5.1f%% %8.1f%% %10" PRIu64 " %10" PRIu64 " %10" PRIu64, share,
                100 * share_of(self, cost->nanoseconds - cost->rewrite_nanoseconds), cost->tries,
                cost->successes, cost->rewrites);
        print_name_and_failures(file, cost);
    }
}

static void print_natives(const profile *self, FILE *file) {
    const char *heading = "\n share     called  succeeded  native\n";
    for (const pdlvm_cost *cost = self->costs; cost < self->costs + self->count; cost++) {
        if (cost->kind != PDLVM_COST_OF_NATIVE || !cost->tries)
            continue;
        fprintf(file, "%s%5.1f%% %10" PRIu64 " %10" PRIu64, heading,
                100 * share_of(self, cost->nanoseconds), cost->tries, cost->successes);
        print_name_and_failures(file, cost);
        heading = "";
    }
}

static bool print_table(workspace *work, FILE *file, void *user) {
    const profile *self = user;
    size_t rule_count = pdlvm_program_rule_count(work->program);
    fprintf(file, "%.3f ms; %zu of %zu rule%s tried\n\n", (double)self->nanoseconds / 1e6,
            rule_count - self->untried_count, rule_count, rule_count == 1 ? " was" : "s were");
    print_rules(self, file);
    print_natives(self, file);
    return true;
}

static json_t *cost_as_json(const profile *self, const pdlvm_cost *cost, json_error_t *error) {
    static const char *const kinds[] = {"rule", "native", "driver"};
    pdlvm_place place = cost->fails_most_at;
    return json_pack_ex(
        error, 0, "{s:s, s:s, s:f, s:f, s:f, s:I, s:I, s:I, s:I, s:s?, s:I, s:I}", "kind",
        kinds[cost->kind], "name", cost->name, "share", share_of(self, cost->nanoseconds), "ms",
        (double)cost->nanoseconds / 1e6, "rewrite_ms", (double)cost->rewrite_nanoseconds / 1e6,
        "tries", (json_int_t)cost->tries, "successes", (json_int_t)cost->successes, "rewrites",
        (json_int_t)cost->rewrites, "failures", (json_int_t)cost->failures_there, "file",
        place.file, "line", (json_int_t)place.line, "column", (json_int_t)place.column);
}

static bool add_json(const profile *self, FILE *file) {
    for (size_t i = 0; i < self->count; i++) {
        json_error_t error;
        json_t *entry = cost_as_json(self, &self->costs[i], &error);
        if (!entry)
            return complain(NULL, "the profile cannot be written as JSON: %s", error.text);
        fputs(i ? ",\n  " : "[\n  ", file);
        json_dumpf(entry, file, JSON_REAL_PRECISION(6));
        json_decref(entry);
    }
    fputs("\n]\n", file);
    return true;
}

static bool write_profile(workspace *work, profile *self) {
    qsort(self->costs, self->count, sizeof *self->costs, compare_costs);
    if (!work->options->json)
        return write_output(work, print_table, self);
    held_output held;
    return hold_output(&held) && release_output(work, &held, add_json(self, held.stream));
}

bool run_profile(workspace *work) {
    profile self = {0};
    bool ok =
        open_program(work, 0) && open_ir(work, 0) &&
        pdlvm_profile(work->program, work->ir, &work->options->run, keep_cost, &self) == PDLVM_OK &&
        write_profile(work, &self);
    free(self.costs);
    return ok;
}
