/* What the prover leaves to the engine itself: built-ins on known arguments, the checks of op
 * definitions, and running a rule. A failure of these is an answer, so nothing here reports it. */
#ifndef PDLVM_PROVE_SANDBOX_H
#define PDLVM_PROVE_SANDBOX_H

#include "dialects/condition.h"
#include "ir/definition.h"
#include "ir/muting.h"
#include "vm/call.h"

typedef struct {
    job *job;
    const pdlvm_program *program;
    const rule *rule;
    pdlvm_vm vm;
    muted_thread mute;
    pdlvm_ir *ir;                     /* for ops that are only checked */
    id_map value_by_type;             /* their operands: arguments of its block, counted from 1 */
    id_map built_in_by_name;          /* counted from 1 */
    pdlvm_program *rule_alone;        /* made when it is first needed */
    char complaint[MESSAGE_CAPACITY]; /* the last failure */
} sandbox;

/* Set the first three fields, and zero the rest. Close it even if this fails. */
bool sandbox_open(sandbox *self);
void sandbox_close(sandbox *self);

/* The built-in, even if a host has registered a native of that name. NULL if there is none. */
const native *sandbox_built_in(sandbox *self, const char *name);

/* As call_on_terms. */
call_outcome sandbox_call(sandbox *self, const native *callee, call_term *items,
                          uint32_t argument_count, uint32_t result_count);

/* Whether two numbers of one type can fare differently in the test. */
bool condition_reads_value(const pdlvm_context *context, const condition *test);

/* An op by its types. */
typedef struct {
    const op_definition *definition;
    term_id terms[PART_LIMIT]; /* for each part, its type or its attribute */
    part_set are_stand_ins;    /* the attributes whose true values are not known */
    part_set are_numbers;      /* those of them that are numbers of the right type */
} op_sample;

/* Fills in the types of the results. Gives false if the definition does not tell them. */
bool sandbox_infer_results(sandbox *self, op_sample *op);

/* Whether the op's `verify` statements may hold. */
bool sandbox_accepts(sandbox *self, const op_sample *op);

/* Whether sandbox_accepts tests all of them. */
bool sandbox_can_tell(const sandbox *self, const op_sample *op);

/* Whether an op and all that it holds fit their definitions. */
bool sandbox_verify(sandbox *self, pdlvm_ir *ir, pdlvm_op top);

/* Applies the rule once to an op, or with none to the first op within `top` that it matches. */
call_outcome sandbox_rewrite(sandbox *self, pdlvm_ir *ir, pdlvm_op top, pdlvm_op root);

#endif
