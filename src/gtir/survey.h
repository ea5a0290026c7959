/* Finds out, before anything is printed, whether the notation can express a module and which of its
 * values need a let. */
#ifndef PDLVM_GTIR_SURVEY_H
#define PDLVM_GTIR_SURVEY_H

#include "gtir/notation.h"
#include "ir/arena.h"

/* Why a name is reserved. */
enum { NAME_IN_USE = 1, NAME_DECLARED, NAME_OF_PROGRAM };

/* How a value would be written if it had no name. In a branch it is written once too, but the
 * branch is not where it is computed. */
enum { MENTIONED_ONCE = 1, MENTIONED_IN_BRANCH, MENTIONED_OFTEN };

typedef struct {
    job *job;
    gtir_terms terms;
    const ir_node *program;
    uint8_t *mentions; /* by node: one of those, or 0 */
    id_map reserved;   /* the names that no parameter or let may take, each with its reservation */
    id_map lambda_of_branch;       /* by block: that of the innermost lambda or the program */
    bool is_hidden[GTIR_OP_COUNT]; /* by op: whether the name of its function means another */
} gtir_survey;

bool survey_module(job *job, const pdlvm_ir *ir, gtir_survey *survey);
void survey_free(const job *job, gtir_survey *survey);

/* GTIR_OP_COUNT for any other op, and for a parameter. */
gtir_op survey_form(const gtir_survey *survey, const ir_node *node);

/* Symbols, literals and selections are written out each time; all else that is shared is bound. */
static inline bool needs_let(const gtir_survey *survey, const ir_node *op) {
    gtir_op form =
        survey->mentions[op->id] == MENTIONED_OFTEN ? survey_form(survey, op) : GTIR_SYMBOL;
    return form != GTIR_SYMBOL && form != GTIR_LITERAL && form != GTIR_GET;
}

/* Empty for any other op. */
pdlvm_string literal_text(const gtir_survey *survey, const pdlvm_ir *ir, ir_id value);

/* Whether the op is a call that is written `axis: [start, stop[`. */
bool is_range(const gtir_survey *survey, const pdlvm_ir *ir, const ir_node *op);

/* The block of one of the op's regions. */
static inline const ir_node *block_of(const pdlvm_ir *ir, const ir_node *op, uint32_t region) {
    return ir_get(ir, ir_get(ir, ir_regions(ir, op).items[region])->first_child);
}

/* Whether the block is an expression, and holds no statements. */
static inline bool ends_in_yield(const gtir_survey *survey, const pdlvm_ir *ir,
                                 const ir_node *block) {
    return survey_form(survey, ir_get(ir, block->last_child)) == GTIR_YIELD;
}

/* The name that the op's `names` gives an argument of its block; or 0. */
term_id parameter_name(const gtir_survey *survey, const pdlvm_ir *ir, const ir_node *argument);

/* How many of the program's arguments are parameters. The rest are its temporaries, in order. */
uint32_t count_parameters(const gtir_survey *survey, const pdlvm_ir *ir);

/* A string attribute of the op, as a name; or 0. */
term_id string_property(const pdlvm_ir *ir, const ir_node *op, term_id name);

#endif
