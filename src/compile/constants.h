/* The module's pool of constants, which are numbered in the order of their first use. */
#ifndef PDLVM_COMPILE_CONSTANTS_H
#define PDLVM_COMPILE_CONSTANTS_H

#include "base/text.h"
#include "bytecode/module.h"
#include "ir/context.h"

typedef struct {
    bc_module *module;
    id_map numbers; /* by kind and term, plus 1 */
    text spelling;
} constant_pool;

/* Check the job for failure. */
uint32_t constant_number(constant_pool *pool, bc_kind kind, term_id term);

void constant_pool_free(constant_pool *pool);

#endif
