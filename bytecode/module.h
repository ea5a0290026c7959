/* A compiled rule set. It refers to no context: names, types and attributes are kept as text.
 *
 * In `code` every word of an instruction is an unsigned LEB128 number, so most take one byte and
 * none has a ceiling below 2^32. A target is stored as the number of instructions it skips. */
#ifndef PDLVM_BYTECODE_MODULE_H
#define PDLVM_BYTECODE_MODULE_H

#include "base/limits.h"
#include "base/schedule.h"
#include "bytecode/instructions.h"

enum {
    BC_REGISTER_LIMIT = 1 << 16,
    BC_LOOP_DEPTH_LIMIT = 64,
    BC_BENEFIT_LIMIT = INT16_MAX,
    BC_INCLUDE_DEPTH_LIMIT = INCLUDE_DEPTH_CEILING
};

/* A list of types is written as the tuple of them. */
typedef struct {
    item_kind kind;
    uint32_t text_start, text_size; /* in `texts`, where a NUL follows it */
} bc_constant;

/* Each register has one kind. The parameters come first, and the kinds of a procedure's results
 * follow those of its registers. */
typedef struct {
    uint32_t code_start, code_size;
    uint32_t first_origin, instruction_count;
    uint32_t first_register, register_count, parameter_count, result_count;
    uint32_t procedure_name; /* a constant, plus 1; 0 for matchers and rewriters */
    bool is_constraint;      /* a procedure that changes nothing, and may decline */
} bc_function;

typedef struct {
    uint32_t name; /* a constant */
    uint32_t rewriter;
    origin origin;
} bc_rule;

/* Its guards and its procedures start where those of the phase before it end. */
typedef struct {
    uint32_t name; /* a constant, plus 1; or 0 */
    phase_settings settings;
    uint32_t guards_end, procedures_end;
} bc_phase;

/* What a constraint that a phase lists is for. Its signature tells. */
typedef enum { FOR_NOTHING, FOR_CONVERSION, FOR_ILLEGAL_TYPE, FOR_ILLEGAL_OP } bc_purpose;

typedef struct {
    VEC(uint8_t) code;
    VEC(origin) origins; /* one for each instruction; with an image, only the count is set */
    VEC(item_kind) registers;
    VEC(bc_function) functions;
    /* Each phase has a function that takes the root, and they follow each other from this one on.
     * The others are rewriters and procedures. */
    uint32_t matcher;
    id_vec guards; /* see guards.h */
    VEC(bc_phase) phases;
    id_vec phase_procedures, schedule;
    parameter_list parameters;
    VEC(bc_rule) rules;
    VEC(bc_constant) constants;
    VEC(char) texts;
    id_vec defined_ops; /* constants: the ops that it was compiled with dialect files for */
    /* Unless the module was read from an image, these two belong to its rule set. */
    source_list sources;
    definitions_list definitions;
    /* A probe is what `explain` watches: its matcher tries the patterns one by one, with nothing
     * fused. An image may hold the image of one. */
    bool is_probe;
    pdlvm_string probe_image;
    bool keeps_folders; /* in the names of files, when it is written as an image */

    /* If the module was read from an image, its code, registers and every text lie in that. */
    source image;
    struct image_places *places;
} bc_module;

/* A function's instructions as words, with each target the index of an instruction. */
typedef struct {
    id_vec words;
    id_vec starts;
} bc_listing;

void bc_module_free(const job *job, bc_module *module);
void bc_listing_free(const job *job, bc_listing *listing);

/* Appends an instruction to the code, as the one at `index` in its function. */
bool bc_encode(job *job, bc_module *module, const uint32_t *words, uint32_t index, origin origin);

/* Replaces the listing's content. It checks only that the bytes are whole instructions. */
bool bc_decode(job *job, const bc_module *module, const bc_function *function, bc_listing *listing);

/* The index of the origin's source; past the last if it lies in none. */
uint32_t bc_source_of(const bc_module *module, origin origin);

/* An image has the places of its sources' includes, then of its rules, then of its instructions. */
static inline origin bc_origin_of(const bc_module *module, const bc_function *function,
                                  uint32_t instruction) {
    uint32_t index = function->first_origin + instruction;
    return module->image.text
               ? (origin){.offset = module->sources.count + module->rules.count + index}
               : module->origins.items[index];
}

/* NOWHERE for an origin that lies in no source. */
pdlvm_place bc_place(const bc_module *module, origin origin);

static inline bool bc_is_matcher(const bc_module *module, uint32_t function) {
    return function - module->matcher < module->phases.count;
}

id_span bc_phase_guards(const bc_module *module, uint32_t phase);
id_span bc_phase_procedures(const bc_module *module, uint32_t phase);

/* "" if it has none. */
const char *bc_phase_name(const bc_module *module, uint32_t phase);

/* Whether there is more to its phases than one that stands for a plain list of patterns. */
bool bc_has_phases(const bc_module *module);

bc_purpose bc_purpose_of(const bc_module *module, uint32_t function);

static inline const uint32_t *bc_instruction(const bc_listing *listing, uint32_t index) {
    return listing->words.items + listing->starts.items[index];
}

static inline const char *bc_constant_text(const bc_module *module, uint32_t constant) {
    return module->texts.items + module->constants.items[constant].text_start;
}

static inline item_kind bc_register_kind(const bc_module *module, const bc_function *function,
                                         uint32_t index) {
    return module->registers.items[function->first_register + index];
}

#define BC_MALFORMED(job, ...) \
    JOB_FAIL(job, PDLVM_ERR_INVALID_RULES, NOWHERE, "malformed bytecode: " __VA_ARGS__)

#endif
