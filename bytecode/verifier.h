/* Proves what the executor takes on trust: every index is in range, every register has the kind
 * its instruction needs and is written before it is read, jumps go forward and never into a loop,
 * loops nest, and no function runs off its end. */
#ifndef PDLVM_BYTECODE_VERIFIER_H
#define PDLVM_BYTECODE_VERIFIER_H

#include "bytecode/module.h"
#include "bytecode/numbers.h"

/* Says what a word of an instruction is. That of a register is its kind. */
typedef uint8_t bc_tag;
enum { TAG_PLAIN = KIND_MASK + 1, TAG_CONSTANT, TAG_TARGET };

/* Starts with its job and module, and zeros. Its memory serves one function after another. */
typedef struct {
    job *job;
    const bc_module *module;
    /* The instruction last verified. The matcher's `select` also stays at the start of `buffer`. */
    uint32_t *words;
    VEC(bc_tag) tags; /* for each word */

    const bc_function *function;
    bool is_matcher;
    uint32_t forbidden_flags; /* of opcodes, in this function */
    uint32_t index;           /* of the next instruction */
    byte_reader bytes;
    id_vec buffer;
    VEC(struct arrival) arrivals; /* by instruction */
    VEC(uint64_t) sets;           /* of registers, as bits; the first is what is defined now */
    uint32_t set_size, free_set;  /* a free set starts with the place of the next, or 0 */
    uint32_t depth;
    struct {
        uint32_t body;                /* its first instruction */
        uint32_t set;                 /* what is defined ahead of it */
    } loops[BC_LOOP_DEPTH_LIMIT + 1]; /* the first stands for the function */
} bc_verifier;

/* Verifies everything but the code. */
bool bc_verify_tables(job *job, const bc_module *module);

/* These decode and verify a function of a module with sound tables. The second is called for each
 * instruction, so that no more than one is held as words. */
bool bc_verify_begin(bc_verifier *self, uint32_t function);
bool bc_verify_next(bc_verifier *self);
bool bc_verify_end(bc_verifier *self);
void bc_verifier_free(bc_verifier *self);

/* For the verifier: checks the guards against a `select` with that many cases. */
bool bc_verify_guards(job *job, const bc_module *module, uint32_t phase, uint32_t case_count);

#endif
