/* Gives a program's parameters their values. */
#ifndef PDLVM_VM_PARAMETERS_H
#define PDLVM_VM_PARAMETERS_H

#include "vm/program.h"

/* Puts the host's values in the place of the module's defaults. */
bool parameters_define(job *job, pdlvm_program *program, const pdlvm_define *defines, size_t count);

/* Maps the name of each to its value, plus 1. */
bool parameters_read(job *job, const bc_module *module, link_options options, id_map *values);

#endif
