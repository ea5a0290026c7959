/* Drafts the code that asks questions: one for the decision tree, or a whole match in a row. */
#ifndef PDLVM_COMPILE_QUESTIONS_H
#define PDLVM_COMPILE_QUESTIONS_H

#include "compile/compiler.h"

typedef struct {
    compiler *compiler;
    draft *code;
    path_cache *cache;
} asker;

/* The switch that asks a question for several answers at once; or the opcode itself, if the answer
 * is just yes or no. */
bc_opcode switch_for(uint32_t opcode);

void load_inputs(const asker *self, question_id question);

/* The inputs must be loaded. A loop is only opened, and does not use `otherwise`. */
void ask(const asker *self, question_id question, uint32_t answer, draft_label otherwise);

/* Where each level of a match goes on failure: outermost first, and then each loop's `continue`. */
typedef struct {
    draft_label labels[BC_LOOP_DEPTH_LIMIT + 1];
    uint32_t depth, cache_mark;
} open_match;

/* Drafts nested tests. What follows runs on the first success, and must jump away before
 * match_close. */
void match_open(const asker *self, uint32_t first, uint32_t count, draft_label otherwise,
                open_match *match);
void match_close(const asker *self, const open_match *match);

#endif
