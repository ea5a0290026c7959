/* Bytecode as text for people. */
#ifndef PDLVM_BYTECODE_DISASSEMBLER_H
#define PDLVM_BYTECODE_DISASSEMBLER_H

#include "base/text.h"
#include "bytecode/module.h"

/* The module must be a verified one. */
void bc_disassemble(text *out, const bc_module *module);

#endif
