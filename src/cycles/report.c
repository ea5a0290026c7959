/* Puts a cycle into words. */
#include "cycles/finding.h"

enum { MOST_NAMED = 6, MOST_NOTED = 20, LONGEST_NAME = 100 };

static void add_names(text *out, const pdlvm_program *program, id_span rules) {
    uint32_t named = rules.count > MOST_NAMED ? MOST_NAMED - 1 : rules.count;
    for (uint32_t i = 0; i < named; i++)
        text_add_format(out, "%s'%.*s'",
                        !i                     ? ""
                        : i + 1 == rules.count ? " and "
                                               : ", ",
                        LONGEST_NAME, pdlvm_program_rule_name(program, rules.items[i]));
    if (named < rules.count)
        text_add_format(out, " and %u more", rules.count - named);
}

static void note_rules(job *job, const pdlvm_program *program, id_span rules) {
    for (uint32_t i = 1; i < rules.count && i < MOST_NOTED; i++)
        (void)JOB_NOTE(job, pdlvm_program_rule_place(program, rules.items[i]),
                       "after '%.*s' comes '%.*s'%s", LONGEST_NAME,
                       pdlvm_program_rule_name(program, rules.items[i - 1]), LONGEST_NAME,
                       pdlvm_program_rule_name(program, rules.items[i]),
                       i + 1 == rules.count  ? ", and then it all starts again"
                       : i + 1 == MOST_NOTED ? ", and so on"
                                             : "");
}

/* The IR may be longer than any other message, so this goes to the handler directly. */
static void note_example(job *job, pdlvm_place place, const finding *self) {
    text note = {.job = job};
    text_add_format(&note, "%s on this IR%s:\n",
                    self->rules.count > 1 ? "they never settle" : "it never settles",
                    self->grows ? ", which grows without end" : "");
    text_add_bytes(&note, self->example.data, self->example.size - 1);
    const char *message = text_string(&note);
    if (job_ok(job) && job->report)
        job->report(&(pdlvm_diagnostic){PDLVM_NOTE, PDLVM_COUNTEREXAMPLE, message, place},
                    job->report_user);
    text_finish(&note);
}

void finding_report(job *job, const pdlvm_program *program, const finding *self, bool is_unnamed) {
    id_span rules = VEC_SPAN(&self->rules);
    pdlvm_place place = pdlvm_program_rule_place(program, rules.items[0]);
    text names = {.job = job};
    add_names(&names, program, rules);
    if (rules.count > 1)
        job_report(job, PDLVM_WARNING, PDLVM_OK, place,
                   "rules %s %s one another in a cycle, so they may never settle",
                   text_string(&names), self->repeats_state ? "undo" : "feed");
    else
        job_report(job, PDLVM_WARNING, PDLVM_OK, place,
                   "%s%s matches its own output, so it may never settle",
                   is_unnamed ? "this rule" : "rule ", is_unnamed ? "" : text_string(&names));
    text_finish(&names);
    note_rules(job, program, rules);
    place.line_text = NULL;
    if (self->op_count == NO_EXAMPLE)
        (void)JOB_NOTE(job, place, "no IR is shown, as none was found on which its ops are valid");
    else
        note_example(job, place, self);
}
