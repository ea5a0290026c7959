/* pdlvm explain: says why each rule does or does not match the ops on a line. */
#include "cli/cli.h"

#include <jansson.h>
#include <stdarg.h>
#include <string.h>

typedef struct {
    workspace *work;
    held_output held;
    json_t *entries;          /* NULL unless JSON is asked for */
    pdlvm_op op, scope;       /* the scope is none unless rules are embedded for one module */
    size_t told, passed_over; /* rules, for the current op */
    size_t phase;             /* of the last rule that was met for it, plus 1 */
} account;

static void say(const account *self, pdlvm_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void say(const account *self, pdlvm_place place, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (self->held.has_color ? pdlvm_print_diagnostic_in_color : pdlvm_print_diagnostic)(
        &(pdlvm_diagnostic){PDLVM_NOTE, PDLVM_OK, message, place}, self->held.stream);
}

static bool is_in_scope(const account *self) {
    pdlvm_op around = self->op;
    do
        around = pdlvm_op_parent(self->work->ir, around);
    while (around.id && around.id != self->scope.id);
    return around.id == self->scope.id;
}

static void introduce_op(const account *self, size_t winner) {
    const workspace *work = self->work;
    pdlvm_place place = pdlvm_op_place(work->ir, self->op);
    const char *name = pdlvm_op_name(work->ir, self->op);
    if (winner == PDLVM_NO_RULE)
        say(self, place, "no rule matches this '%s'", name);
    else
        say(self, place, "rule '%s' is the one for this '%s'",
            pdlvm_program_rule_name(work->program, winner), name);
    place.line_text = NULL;
    if (!is_in_scope(self))
        say(self, place, "it is outside module @ir, so no rule is tried on it");
    else if (pdlvm_op_is_dead(work->ir, self->op))
        say(self, place, "it is pure and unused, so a greedy driver removes it and tries no rule");
}

static void tell_as_text(const account *self, const pdlvm_explanation *told, const char *rule) {
    const pdlvm_ir *ir = self->work->ir;
    if (told->verdict == PDLVM_RULE_WINS)
        say(self, told->in_rules, "rule '%s' matches, with benefit %u", rule, told->benefit);
    else if (told->verdict == PDLVM_RULE_LOSES)
        say(self, told->in_rules, "rule '%s' matches, but loses: %s", rule, told->reason);
    else
        say(self, told->in_rules, "rule '%s' does not match: %s", rule, told->reason);
    /* What a pattern calls is defined before it. */
    pdlvm_place start = pdlvm_program_rule_place(self->work->program, told->rule);
    bool is_same_file =
        start.file && told->in_rules.file && strcmp(told->in_rules.file, start.file) == 0;
    if (!is_same_file || told->in_rules.line < start.line)
        say(self, start, "the rule is here");
    if (told->subject.id != self->op.id)
        say(self, pdlvm_op_place(ir, told->subject), "that '%s' is here",
            pdlvm_op_name(ir, told->subject));
}

static json_t *place_as_json(pdlvm_place place) {
    return json_pack("{s:s?, s:I, s:I}", "file", place.file, "line", (json_int_t)place.line,
                     "column", (json_int_t)place.column);
}

static bool tell_as_json(const account *self, const pdlvm_explanation *told, const char *rule) {
    static const char *const verdicts[] = {"wins", "loses", "fails", "elsewhere"};
    const workspace *work = self->work;
    const char *phase = pdlvm_program_phase_name(work->program, told->phase);
    json_error_t error;
    json_t *entry = json_pack_ex(
        &error, 0, "{s:s, s:o, s:s, s:I, s:s, s:s, s:o, s:o, s:s*}", "op",
        pdlvm_op_name(work->ir, self->op), "place",
        place_as_json(pdlvm_op_place(work->ir, self->op)), "rule", rule, "benefit",
        (json_int_t)told->benefit, "verdict", verdicts[told->verdict], "reason", told->reason,
        "in_rules", place_as_json(told->in_rules), "subject",
        place_as_json(pdlvm_op_place(work->ir, told->subject)), "phase", *phase ? phase : NULL);
    return (entry && json_array_append_new(self->entries, entry) == 0) ||
           complain(NULL, "rule '%s' cannot be written as JSON: %s", rule, error.text);
}

static pdlvm_status tell(const pdlvm_explanation *told, void *user) {
    account *self = user;
    const char *chosen = self->work->options->rule;
    const char *rule = pdlvm_program_rule_name(self->work->program, told->rule);
    if (!self->entries && self->phase != told->phase + 1) {
        if (has_phases(self->work->program)) {
            write_phase_name(self->held.stream, self->work->program, told->phase);
            fputs(":\n", self->held.stream);
        }
        introduce_op(self, told->winner);
    }
    self->phase = told->phase + 1;
    if (chosen ? strcmp(chosen, rule) != 0 : told->verdict == PDLVM_RULE_ELSEWHERE) {
        self->passed_over += !chosen;
        return PDLVM_OK;
    }
    self->told++;
    if (self->entries)
        return tell_as_json(self, told, rule) ? PDLVM_OK : PDLVM_ERR_IO;
    tell_as_text(self, told, rule);
    return PDLVM_OK;
}

static bool explain_op(account *self, pdlvm_op op) {
    workspace *work = self->work;
    self->op = op;
    self->told = self->passed_over = self->phase = 0;
    if (pdlvm_explain(work->vm, work->ir, op, &work->options->run, tell, self) != PDLVM_OK)
        return false;
    if (self->entries)
        return true;
    if (!pdlvm_program_rule_count(work->program))
        introduce_op(self, PDLVM_NO_RULE);
    if (self->passed_over)
        fprintf(self->held.stream, "%zu %srule%s for ops of other names%s.\n", self->passed_over,
                self->told ? "more " : "", self->passed_over == 1 ? " is" : "s are",
                self->told ? "" : "; --rule NAME shows which one a rule wants");
    return true;
}

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

static bool explain_line(account *self) {
    const cli_options *options = self->work->options;
    const pdlvm_ir *ir = self->work->ir;
    pdlvm_op root = pdlvm_ir_root(ir);
    pdlvm_place nearest = {0};
    uint64_t least = UINT64_MAX;
    for (pdlvm_op op = root; (op = pdlvm_walk_preorder(ir, root, op)).id;) {
        pdlvm_place place = pdlvm_op_place(ir, op);
        uint64_t away = distance(place.line, options->line) << 32 |
                        (options->column ? distance(place.column, options->column) : 0);
        if (!away && !least && !self->entries)
            fputc('\n', self->held.stream);
        if (!away && !explain_op(self, op))
            return false;
        nearest = away < least ? place : nearest;
        least = away < least ? away : least;
    }
    const char *file = options->input ? options->input : "<stdin>";
    return !least ||
           (nearest.file
                ? complain(file, "no op starts where --line points; the nearest is at %u:%u",
                           nearest.line, nearest.column)
                : complain(file, "there is no op to explain"));
}

bool has_rule(const pdlvm_program *program, const char *name) {
    for (size_t rule = 0; rule < pdlvm_program_rule_count(program); rule++)
        if (strcmp(pdlvm_program_rule_name(program, rule), name) == 0)
            return true;
    return complain(NULL, "no rule is called '%s'", name);
}

static bool explain_input(workspace *work, pdlvm_run_options *run, void *user) {
    const char *rule = work->options->rule;
    account *self = user;
    if (!run || (rule && !has_rule(work->program, rule)))
        return false;
    self->scope = run->scope;
    return explain_line(self);
}

bool run_explain(workspace *work) {
    const cli_options *options = work->options;
    account self = {.work = work};
    if (!hold_output(&self.held))
        return false;
    self.held.has_color = !options->json && output_has_color(options);
    self.entries = options->json ? json_array() : NULL;
    bool ok = (self.entries || !options->json || complain(NULL, "out of memory")) &&
              for_each_piece(work, PDLVM_LOAD_EXPLAINABLE, explain_input, &self);
    if (ok && self.entries) {
        json_dumpf(self.entries, self.held.stream, JSON_INDENT(2));
        fputc('\n', self.held.stream);
    }
    json_decref(self.entries);
    return release_output(work, &self.held, ok);
}
