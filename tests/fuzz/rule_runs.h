/* Whatever loads as rules is safe to show, save and run. */
#ifndef PDLVM_FUZZ_RULE_RUNS_H
#define PDLVM_FUZZ_RULE_RUNS_H

#include "session.h"

typedef struct {
    pdlvm_input rules;
    pdlvm_input ir;       /* if it is empty or cannot be read, a stock module stands in */
    pdlvm_input included; /* served for every name, so that no file is opened */
} rule_trial;

/* The rules give the same IR as they are, from their image, and as a probe. */
void check_rules(const rule_trial *trial);

/* Any PDLL text has names and completions. */
void check_for_editor(const rule_trial *trial);

void check_image(const rule_trial *trial);

/* Rewrites with small budgets, and requires valid IR afterwards, even after a failure. */
void apply_briefly(session *self, const pdlvm_program *program, pdlvm_ir *ir);

#endif
