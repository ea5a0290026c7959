/* A module saved as bytes. docs/internals/bytecode.md describes the format. */
#ifndef PDLVM_BYTECODE_IMAGE_H
#define PDLVM_BYTECODE_IMAGE_H

#include "base/text.h"
#include "bytecode/module.h"

/* No UTF-8 text starts with the first byte, and a change of line ends damages the last two. */
#define IMAGE_MAGIC "\x89PDLBC\r\n"

enum { IMAGE_VERSION = 2 };

/* Where the header's parts start. Every version has the first two. */
enum { IMAGE_AT_VERSION = 8, IMAGE_AT_SIZE = 12, IMAGE_AT_CHECKSUM = 16, IMAGE_HEADER_SIZE = 24 };

enum {
    IMAGE_IS_PROBE = 1 << 0,
    IMAGE_HAS_DEFINED_OPS = 1 << 1,
    IMAGE_HAS_PROBE = 1 << 2,
    IMAGE_HAS_PHASES = 1 << 3,
    IMAGE_HAS_PARAMETERS = 1 << 4,
    IMAGE_FLAGS = (1 << 5) - 1
};

/* The module must have been verified. */
void bc_write_image(text *out, const bc_module *module);

/* Fills in an empty module from its `image`. The module is then still to be verified. */
bool bc_read_image(job *job, bc_module *module);

/* Fails unless the module, which is from an image, is a probe or holds one. */
bool bc_require_probe(job *job, const bc_module *module);

/* Sets the size and the checksum in the header. */
void bc_seal_image(char *image, uint32_t size);

#endif
