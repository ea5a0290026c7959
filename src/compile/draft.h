/* A function being compiled: instructions over any number of registers, with labels for targets.
 *
 * Every register is written in one place, but for those that only `move` touches. Labels lie ahead
 * of their uses. Building leaves a failure in the job, and draft_finish checks that. */
#ifndef PDLVM_COMPILE_DRAFT_H
#define PDLVM_COMPILE_DRAFT_H

#include "bytecode/module.h"

/* Both count from 1, so that 0 is "none". */
typedef uint32_t draft_register;
typedef uint32_t draft_label;

typedef struct {
    uint32_t start, size; /* in `words`; the size is 0 once the instruction is deleted */
    origin origin;
} draft_instruction;

typedef struct {
    job *job;
    origin origin; /* of the instructions added next */
    VEC(draft_instruction) instructions;
    id_vec words;
    VEC(bc_kind) kinds; /* by register, less 1 */
    id_vec labels;      /* the instruction at each, by label less 1 */
    uint32_t parameter_count;
    id_vec scratch; /* for the passes */
} draft;

static inline draft_register draft_new_register(draft *code, bc_kind kind) {
    return VEC_PUSH(code->job, &code->kinds, kind) ? code->kinds.count : 0;
}

/* Parameters must be made before any other register. */
draft_register draft_new_parameter(draft *code, bc_kind kind);

draft_label draft_new_label(draft *code);
void draft_place_label(draft *code, draft_label label);

/* Starts an instruction with its opcode and first fields; draft_add_field gives it more. */
static inline void draft_add(draft *code, id_span words) {
    draft_instruction added = {code->words.count, words.count, code->origin};
    if (id_vec_append(code->job, &code->words, words))
        (void)VEC_PUSH(code->job, &code->instructions, added);
}

static inline void draft_add_field(draft *code, uint32_t word) {
    if (job_ok(code->job) && VEC_PUSH(code->job, &code->words, word))
        VEC_LAST(&code->instructions).size++;
}

#define DRAFT_ADD(code, ...) draft_add((code), WORDS(__VA_ARGS__))

/* Puts the last instruction in the place of an earlier one. */
void draft_move_last(draft *code, uint32_t index);

/* Adds an instruction whose first field is a new register, and gives that register. */
draft_register draft_compute(draft *code, bc_opcode opcode, bc_kind kind, id_span inputs);

/* Optimises the draft, appends it to the module's functions, and empties it for the next. */
bool draft_finish(draft *code, bc_module *module, bool is_matcher);
void draft_free(draft *code);

static inline uint32_t *draft_words(const draft *code, uint32_t index) {
    return code->words.items + code->instructions.items[index].start;
}

/* For the passes: `count` zeroed words, valid until the next call. */
uint32_t *draft_scratch(draft *code, size_t count);

#endif
