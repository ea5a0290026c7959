/* Proves what the executor takes on trust: every index is in range, every register has the kind
 * its instruction needs and is written before it is read, jumps go forward and never into a loop,
 * loops nest, and no function runs off its end. */
#ifndef PDLVM_BYTECODE_VERIFIER_H
#define PDLVM_BYTECODE_VERIFIER_H

#include "bytecode/module.h"

/* Verifies everything but the code. */
bool bc_verify_tables(job *job, const bc_module *module);

/* Decodes a function of a module with sound tables into `listing`, and verifies it. */
bool bc_verify_function(job *job, const bc_module *module, uint32_t function, bc_listing *listing);

#endif
