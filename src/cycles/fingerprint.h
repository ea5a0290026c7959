/* Hashes of IR that do not depend on where its nodes lie. */
#ifndef PDLVM_CYCLES_FINGERPRINT_H
#define PDLVM_CYCLES_FINGERPRINT_H

#include "cycles/sight.h"

/* Larger IR has no fingerprint. */
enum { MOST_STATE_SIZE = 300 };

typedef struct {
    uint64_t hash; /* 0 if the IR is too large */
    uint32_t size; /* its ops, operands, results and attributes, up to just past the limit */
} state_print;

/* `numbers` is memory to work in. */
state_print fingerprint_state(job *job, const pdlvm_ir *ir, id_vec *numbers);

/* Of an op's name, the names of its attributes and producers, and those of its features. */
uint64_t fingerprint_op(const pdlvm_ir *ir, const ir_node *op, feature_set features);

#endif
