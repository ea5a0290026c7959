/* A function being compiled: instructions over any number of registers, with labels for targets.
 *
 * Every register is written in one place, but for those that only `move` touches. Labels lie ahead
 * of their uses. Building leaves a failure in the job, and code_finish checks that. */
#ifndef PDLVM_COMPILE_BUILDER_H
#define PDLVM_COMPILE_BUILDER_H

#include "bytecode/module.h"

/* Both count from 1, so that 0 is "none". */
typedef uint32_t virtual_register;
typedef uint32_t code_label;

typedef struct {
    uint32_t start, size; /* in `words`; the size is 0 once the instruction is deleted */
    origin origin;
} built_instruction;

typedef struct {
    job *job;
    origin origin; /* of the instructions added next */
    VEC(built_instruction) instructions;
    id_vec words;
    VEC(item_kind) kinds; /* by register, less 1 */
    id_vec labels;        /* the instruction at each, by label less 1 */
    uint32_t parameter_count;
    id_vec scratch; /* for the passes */
} code_builder;

static inline virtual_register code_new_register(code_builder *code, item_kind kind) {
    return VEC_PUSH(code->job, &code->kinds, kind) ? code->kinds.count : 0;
}

/* Parameters must be made before any other register. */
virtual_register code_new_parameter(code_builder *code, item_kind kind);

code_label code_new_label(code_builder *code);
void code_place_label(code_builder *code, code_label label);

/* Starts an instruction with its opcode and first fields; emit_field gives it more. */
static inline void emit(code_builder *code, id_span words) {
    built_instruction added = {code->words.count, words.count, code->origin};
    if (id_vec_append(code->job, &code->words, words))
        (void)VEC_PUSH(code->job, &code->instructions, added);
}

static inline void emit_field(code_builder *code, uint32_t word) {
    if (job_ok(code->job) && VEC_PUSH(code->job, &code->words, word))
        VEC_LAST(&code->instructions).size++;
}

#define EMIT(code, ...) emit((code), WORDS(__VA_ARGS__))

/* Puts the last instruction in the place of an earlier one. */
void code_move_last(code_builder *code, uint32_t index);

/* Adds an instruction whose first field is a new register, and gives that register. */
virtual_register emit_computation(code_builder *code, bc_opcode opcode, item_kind kind,
                                  id_span inputs);

typedef enum { FUNCTION_MATCHER, FUNCTION_REWRITER } function_role;

/* Optimises the code, appends it to the module's functions, and empties the builder for the next.
 */
bool code_finish(code_builder *code, bc_module *module, function_role role);
void code_clear(code_builder *code);
void code_free(code_builder *code);

static inline uint32_t *code_words(const code_builder *code, uint32_t index) {
    return code->words.items + code->instructions.items[index].start;
}

/* For the passes: `count` zeroed words, valid until the next call. */
uint32_t *code_scratch(code_builder *code, size_t count);

#endif
