/* Turns away, without a branch, most ops that no rule can match.
 *
 * The matcher's time goes on mispredicted jumps. So each place in it that has an effect gets a bit,
 * and hashed tables say which bits the names of an op, and of the producers of its first operands,
 * allow. If none is left the matcher need not run. Collisions only let more ops through. */
#ifndef PDLVM_VM_SIEVE_H
#define PDLVM_VM_SIEVE_H

#include "bytecode/module.h"
#include "ir/arena.h"

typedef struct {
    uint32_t allowed;      /* by the op's name */
    uint32_t if_segmented; /* those for which segment sizes may move the operands */
    uint32_t any_producer[IR_HEAD_OPERANDS]; /* those that do not ask what defines the operand */
} sieve_root;

typedef struct {
    sieve_root *roots; /* NULL if a sieve would not help */
    uint32_t *producers;
    uint32_t root_shift, producer_shift;
} sieve;

/* `matcher` is verified, and `constants` are the terms of its module's constants. */
bool sieve_build(job *job, sieve *made, const bc_listing *matcher, const term_id *constants);
void sieve_free(const job *job, sieve *self);

static ALWAYS_INLINE uint32_t sieve_hash_root(term_id name) {
    return name * 0x9E3779B1U;
}

static ALWAYS_INLINE uint32_t *sieve_producer(const sieve *self, uint32_t root_hash,
                                              uint32_t operand, term_id name) {
    return &self->producers[((root_hash + name * IR_HEAD_OPERANDS + operand) * 0x85EBCA6BU) >>
                            self->producer_shift];
}

static ALWAYS_INLINE bool sieve_passes(const sieve *self, const pdlvm_ir *ir, const ir_node *op) {
    if (!self->roots)
        return true;
    uint32_t hash = sieve_hash_root(op->name);
    const sieve_root *root = &self->roots[hash >> self->root_shift];
    uint32_t allowed = root->allowed;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < IR_HEAD_OPERANDS; i++) {
        const ir_node *value = ir_get(ir, op->head_operands[i]);
        if (UNLIKELY(ir_kind(value) == IR_RESULT))
            value = ir_parent(ir, value);
        allowed &= root->any_producer[i] | *sieve_producer(self, hash, i, value->name);
    }
    uint32_t may_be_segmented = 0U - ((op->properties | op->attributes) != 0);
    return (allowed | (root->if_segmented & may_be_segmented)) != 0;
}

#endif
