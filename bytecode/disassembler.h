/* Bytecode as text for people. */
#ifndef PDLVM_BYTECODE_DISASSEMBLER_H
#define PDLVM_BYTECODE_DISASSEMBLER_H

#include "base/text.h"
#include "bytecode/module.h"

/* The module must be a verified one. */
void bc_disassemble(text *out, const bc_module *module);

/* An instruction without its targets and cases. */
void bc_spell_instruction(text *out, const bc_module *module, const bc_function *function,
                          const uint32_t *words);

/* The key of a switch's case. */
void bc_spell_case(text *out, const bc_module *module, const bc_branch *branch, uint32_t index);

#endif
