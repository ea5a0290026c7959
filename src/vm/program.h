/* A linked program: bytecode spread out into words that the executor can use as they are.
 *
 * An instruction keeps its fields, with these changes:
 * - a register is its byte offset in the frame, plus its kind
 * - a constant is a term, a native is an index in `natives`, and a target is an index in `code`
 * - a switch's cases are a table: see switch_table.h
 * - the instructions of loops gain the words that the structs below give them
 * - `get_parameter` has the value in place of the name
 * - `select` becomes the prefilter */
#ifndef PDLVM_VM_PROGRAM_H
#define PDLVM_VM_PROGRAM_H

#include "bytecode/module.h"
#include "ir/resource.h"
#include "pdlvm/program.h"
#include "rules/registry.h"
#include "rules/rule_set.h"
#include "vm/prefilter.h"

enum { LINKED_CONTINUE_USER = BC_OPCODE_LIMIT, LINKED_OBSERVE, LINKED_OPCODE_LIMIT };
enum { REGISTER_SIZE = KIND_MASK + 1 };

/* `depth` counts the loops around this one, and `exit` is the place after its `continue`. */
typedef struct {
    uint32_t depth, exit;
} linked_loop;

typedef struct {
    bc_foreach fields;
    linked_loop loop;
} linked_foreach;

typedef struct {
    bc_foreach_user fields;
    linked_loop loop;
} linked_foreach_user;

typedef struct {
    bc_get_index fields;
    uint32_t depth;
} linked_get_index;

/* The opcode is LINKED_CONTINUE_USER in a loop over users. `out` is the loop's element. */
typedef struct {
    uint32_t opcode, out, depth, body;
} linked_continue;

/* In a matcher that is observed, this comes before each instruction and gives its index. */
typedef struct {
    uint32_t opcode, index;
} linked_observe;

typedef struct {
    prefilter prefilter;
    uint32_t default_branch; /* of its matcher */
    id_span procedures;      /* see bc_purpose */
    bool converts;
} linked_phase;

struct pdlvm_program {
    id_vec code;
    id_vec entries;       /* by function */
    id_vec rewriters;     /* their entries again, by rule */
    uint32_t *stubs;      /* by function: the code that calls a phase's procedure for the driver */
    linked_phase *phases; /* as many as the module has */
    pool defined_values;  /* of the parameters that the host has set */
    uint32_t matcher_registers, rewriter_registers,
        loop_depth; /* the most that any function needs */
    VEC(native) natives;
    const char *far_call;      /* a native of the rules that is not parallel, or NULL */
    const char *outer_call;    /* what they call that may give an op around a function, or NULL */
    id_vec instruction_starts; /* for errors */
    term_id *constants;        /* the terms of the module's that the code or a guard uses */
    pdlvm_context *context;
    bc_module module;
    bool borrows_module, is_observed;
    rule_set *rules; /* what the module was compiled from; NULL for an image or a copy */
    bool saves_folders;
    bool saves_probe; /* in its image, so that that can be explained */
};

typedef struct {
    bool allow_unbound;
    const resource_table *resources; /* what constants mean by a key that they give no data for */
    const pdlvm_program *binds_like; /* to take its natives, whatever has been registered since */
} link_options;

/* Verifies the program's module and fills in the rest. */
bool program_link(job *job, pdlvm_program *program, link_options options);

/* Links a module of the same rules again, without repeating the warnings. The new program owns the
 * module, unless that is the original's. Gives NULL on failure. */
pdlvm_program *program_link_again(job *job, const pdlvm_program *original, const bc_module *module,
                                  const resource_table *resources, bool is_observed);

term_id program_read_constant(job *job, const bc_module *module, uint32_t index,
                              const resource_table *resources);

/* Gives a copy of the program that is linked for a module with these packed resources, and borrows
 * from the original. Gives NULL if no copy is needed, or on failure. */
pdlvm_program *program_bind_resources(job *job, const pdlvm_program *program, term_id resources);

/* Gives the place in the rule files that the instruction at `pc` came from. */
pdlvm_place program_place_of(const pdlvm_program *program, const uint32_t *pc);

#endif
