/* Builds the ops for the parts of an expression, in the order in which they are read.
 * A function that gives a value gives 0 on failure. `at` is an offset in the text. */
#ifndef PDLVM_GTIR_BUILDER_H
#define PDLVM_GTIR_BUILDER_H

#include "gtir/notation.h"
#include "ir/build.h"

typedef struct {
    job *job;
    pdlvm_ir *ir;
    gtir_terms terms;
    ir_node *program_block, *block; /* the outermost, and the one that new ops go in */
    id_map declared;                /* by name: its type */
    id_map symbols;                 /* by name: the one op for it */
    id_map arguments;               /* by name: the innermost parameter */
    id_vec hidden; /* for each parameter in scope: its name, and what that meant before */
    id_vec scratch;
} gtir_builder;

/* Starts the program's block. */
bool builder_open(gtir_builder *self, job *job, pdlvm_ir *ir);

/* Makes the IR's root, which holds the program. */
bool builder_finish(gtir_builder *self, term_id declarations, ir_id result, uint32_t at);
void builder_free(gtir_builder *self);

/* A parameter in scope, or else a free symbol. */
ir_id build_name(gtir_builder *self, term_id name, uint32_t at);
ir_id build_literal(gtir_builder *self, const char *spelling, size_t size, uint32_t at);

/* `operands` are the function and then its arguments. */
ir_id build_call(gtir_builder *self, id_span operands, uint32_t at);

/* A call of one of the notation's functions. The first of `operands` is spare, and is overwritten.
 */
ir_id build_known_call(gtir_builder *self, const gtir_function *function, uint32_t *operands,
                       uint32_t count, uint32_t at);

/* Whether the name means that function here. */
bool means_function(const gtir_builder *self, term_id name);

/* Between these two, new ops go in the lambda's body. The first gives the block to go back to. */
ir_id open_lambda(gtir_builder *self);
bool add_parameter(gtir_builder *self, term_id name, uint32_t at);
ir_id close_lambda(gtir_builder *self, ir_id outer_block, ir_id result, uint32_t at);

#endif
