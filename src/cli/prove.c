/* pdlvm prove: gives each rule a verdict. */
#include "cli/json_text.h"
#include "cli/solver.h"

#include <stdlib.h>
#include <string.h>

static const char *const verdict_words[] = {
    [PDLVM_NOT_COVERED] = "not covered", [PDLVM_PROVED] = "proved", [PDLVM_WRONG] = "wrong"};

typedef struct {
    workspace *work;
    FILE *stream;
    size_t rule, told;
    size_t counts[sizeof verdict_words / sizeof *verdict_words];
} account;

static void write_value(const account *self, FILE *file, pdlvm_proof_value value) {
    if (value.number.id)
        pdlvm_attr_print(self->work->context, value.number, pdlvm_write_to_file, file);
    else
        fputs("poison", file);
}

static void write_values(const account *self, const pdlvm_proof_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", self->stream);
        write_value(self, self->stream, values[i]);
    }
}

static void write_indented(FILE *file, const char *lines) {
    while (lines && *lines) {
        size_t size = strcspn(lines, "\n");
        fprintf(file, "  %.*s\n", (int)size, lines);
        lines += size + (lines[size] != '\0');
    }
}

static void write_call(const account *self, const char *function, const pdlvm_proof *proof) {
    fprintf(self->stream, "  // @%s(", function);
    write_values(self, proof->arguments, proof->argument_count);
    fputs(") ", self->stream);
}

static void write_counterexample(const account *self, const pdlvm_proof *proof) {
    write_indented(self->stream, proof->before);
    write_indented(self->stream, proof->after);
    if (!proof->expected)
        return;
    write_call(self, "before", proof);
    fputs("returns ", self->stream);
    write_values(self, proof->expected, proof->result_count);
    fputc('\n', self->stream);
    write_call(self, "after", proof);
    fputs(proof->actual ? "returns " : "is undefined", self->stream);
    write_values(self, proof->actual, proof->actual ? proof->result_count : 0);
    fputc('\n', self->stream);
}

static pdlvm_status tell_as_text(const pdlvm_proof *proof, void *user) {
    account *self = user;
    pdlvm_place place = pdlvm_program_rule_place(self->work->program, self->rule);
    self->counts[proof->verdict]++;
    fprintf(self->stream, "%s:%u:%u: '%s': %s%s%s", place.file, place.line, place.column,
            pdlvm_program_rule_name(self->work->program, self->rule), verdict_words[proof->verdict],
            proof->verdict == PDLVM_PROVED ? " for " : ": ", proof->reason);
    for (size_t i = 0; i < proof->type_count; i++) {
        fputs(i ? ", " : "", self->stream);
        pdlvm_type_print(self->work->context, proof->types[i], pdlvm_write_to_file, self->stream);
    }
    fputc('\n', self->stream);
    write_counterexample(self, proof);
    return PDLVM_OK;
}

/* The text of a value, or without one that of the type. */
static json_t *json_of(const account *self, pdlvm_type type, const pdlvm_proof_value *value) {
    held_output held;
    if (!hold_output(&held))
        return NULL;
    if (value)
        write_value(self, held.stream, *value);
    else
        pdlvm_type_print(self->work->context, type, pdlvm_write_to_file, held.stream);
    json_t *made = fflush(held.stream) == 0 ? json_text(held.text) : NULL;
    release_output(self->work, &held, false);
    return made;
}

/* Takes both, and gives NULL on failure. */
static json_t *appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *json_of_values(const account *self, const pdlvm_proof_value *values, size_t count) {
    json_t *all = json_array();
    for (size_t i = 0; i < count; i++)
        all = appended(all, json_of(self, values[i].type, &values[i]));
    return all;
}

static json_t *json_of_counterexample(const account *self, const pdlvm_proof *proof) {
    if (!proof->before)
        return json_null();
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o}", "before", json_text(proof->before), "after",
        json_text(proof->after), "arguments",
        json_of_values(self, proof->arguments, proof->argument_count), "expected",
        proof->expected ? json_of_values(self, proof->expected, proof->result_count) : json_null(),
        "actual",
        proof->actual ? json_of_values(self, proof->actual, proof->result_count) : json_null());
}

static pdlvm_status tell_as_json(const pdlvm_proof *proof, void *user) {
    account *self = user;
    const pdlvm_program *program = self->work->program;
    pdlvm_place place = pdlvm_program_rule_place(program, self->rule);
    json_t *types = json_array();
    for (size_t i = 0; i < proof->type_count; i++)
        types = appended(types, json_of(self, proof->types[i], NULL));
    json_t *entry = json_pack("{s:o, s:o, s:I, s:I, s:s, s:o, s:o, s:o}", "rule",
                              json_text(pdlvm_program_rule_name(program, self->rule)), "file",
                              json_text(place.file), "line", (json_int_t)place.line, "column",
                              (json_int_t)place.column, "verdict", verdict_words[proof->verdict],
                              "reason", json_text(*proof->reason ? proof->reason : NULL), "types",
                              types, "counterexample", json_of_counterexample(self, proof));
    if (!entry) {
        complain(NULL, "out of memory");
        return PDLVM_ERR_NO_MEMORY;
    }
    self->counts[proof->verdict]++;
    fputs(self->told ? ",\n  " : "\n  ", self->stream);
    json_dumpf(entry, self->stream, 0);
    json_decref(entry);
    return PDLVM_OK;
}

static void write_summary(const account *self) {
    static const pdlvm_proof_verdict order[] = {PDLVM_PROVED, PDLVM_WRONG, PDLVM_NOT_COVERED};
    const char *separator = ": ";
    fprintf(self->stream, "%zu rule%s", self->told, self->told == 1 ? "" : "s");
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        if (!self->counts[order[i]])
            continue;
        fprintf(self->stream, "%s%zu %s", separator, self->counts[order[i]],
                verdict_words[order[i]]);
        separator = ", ";
    }
    fputc('\n', self->stream);
}

static bool prove_rules(account *self, const pdlvm_prove_options *options) {
    const pdlvm_program *program = self->work->program;
    const cli_options *given = self->work->options;
    bool ok = true;
    fputs(given->json ? "[" : "", self->stream);
    for (; ok && self->rule < pdlvm_program_rule_count(program); self->rule++) {
        if (given->rule && strcmp(given->rule, pdlvm_program_rule_name(program, self->rule)) != 0)
            continue;
        char activity[80];
        snprintf(activity, sizeof activity, "proving rule %zu of %zu", self->rule + 1,
                 pdlvm_program_rule_count(program));
        terminal_show_activity(activity);
        ok = pdlvm_prove(program, self->rule, options, given->json ? tell_as_json : tell_as_text,
                         self) == PDLVM_OK;
        terminal_show_activity(NULL);
        self->told++;
    }
    if (given->json)
        fputs(self->told ? "\n]\n" : "]\n", self->stream);
    else
        write_summary(self);
    return ok;
}

/* `types` has room for a type a byte. */
static bool read_types(workspace *work, const char *list, pdlvm_type *types, size_t *count) {
    for (const char *at = list; at; at = *at ? at + 1 : NULL) {
        char name[64];
        size_t size = strcspn(at, ",");
        snprintf(name, sizeof name, "%.*s", (int)size, at);
        if (pdlvm_type_parse(work->context, name, &types[(*count)++]) != PDLVM_OK)
            return complain(NULL, "--types takes a list such as i8,i32,f32, not '%s'", list);
        at += size;
    }
    return true;
}

bool run_prove(workspace *work) {
    const cli_options *given = work->options;
    solver z3 = {0};
    pdlvm_type *types = calloc(given->types ? strlen(given->types) + 1 : 1, sizeof *types);
    pdlvm_prove_options options = {sizeof options, solver_answer, &z3, given->timeout_ms,
                                   .types = types};
    held_output held;
    bool ok = (types || complain(NULL, "out of memory")) &&
              read_types(work, given->types, types, &options.type_count) &&
              open_program(work, PDLVM_LOAD_ALLOW_UNBOUND) &&
              (!given->rule || has_rule(work->program, given->rule)) && solver_start(&z3) &&
              hold_output(&held);
    if (ok) {
        account self = {work, .stream = held.stream};
        ok = release_output(work, &held, prove_rules(&self, &options)) && !self.counts[PDLVM_WRONG];
    }
    solver_close(&z3);
    free(types);
    return ok;
}
