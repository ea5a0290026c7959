/* The lines and places of an image. They are its largest tables and are seldom needed, so they stay
 * as bytes, with a bookmark every few items. */
#ifndef PDLVM_BYTECODE_IMAGE_PLACES_H
#define PDLVM_BYTECODE_IMAGE_PLACES_H

#include "bytecode/module.h"
#include "bytecode/numbers.h"

/* These check and pass `count` items, and leave bookmarks in the module. They give false for bad
 * bytes without a report. */
bool image_pass_lines(job *job, bc_module *module, byte_reader *bytes, uint32_t count);
bool image_pass_places(job *job, bc_module *module, byte_reader *bytes, uint32_t count);

/* Gives the place with that number, and the index of its source; or NOWHERE and UINT32_MAX. */
pdlvm_place image_place(const bc_module *module, uint32_t number, uint32_t *file);

#endif
