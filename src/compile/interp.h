/* Lowers functions of the `pdl_interp` dialect. */
#ifndef PDLVM_COMPILE_INTERP_H
#define PDLVM_COMPILE_INTERP_H

#include "compile/compiler.h"
#include "rules/rule_file.h"

/* Serves the functions of one file. Set the first two fields, and zero the rest. */
typedef struct {
    compiler *compiler;
    const rule_file *file;
    id_map rows; /* by op name: its row in the table of lowerings, plus 1 */
    draft *code;
    uint32_t rank;
    draft_label matcher_end; /* 0 in a rewriter */
    struct interp_loop *loop;
    id_vec blocks, names;
} interp_lowering;

/* Adds the function as a rule. Do this before any matcher that refers to it. */
bool lower_rewriter(interp_lowering *self, const ir_node *function);

/* Appends the function to the matcher of the whole rule set. */
bool lower_matcher(interp_lowering *self, const ir_node *function, uint32_t rank);

void interp_lowering_free(interp_lowering *self);

#endif
