/* Loads dialect files into a context. */
#ifndef PDLVM_DIALECTS_DIALECT_FILE_H
#define PDLVM_DIALECTS_DIALECT_FILE_H

#include "ir/definition.h"

/* Installs all that the file declares, or nothing. Programs may still point to what is replaced,
 * so that lasts as long as the context; but a text that was loaded before takes no more memory. */
bool dialect_load(job *job, const pdlvm_input *input);

/* For a shipped file, which is loaded once. Constraints that are declared stay as they are. */
bool dialect_load_shipped(job *job, const pdlvm_input *input, definition_origin origin);

/* How a dialect file writes the trait with that bit; NULL past the last that it can. */
const char *trait_word(uint32_t bit);

#endif
