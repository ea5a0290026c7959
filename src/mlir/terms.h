/* Types and attributes as MLIR text, each by itself: for constants in bytecode, and messages. */
#ifndef PDLVM_MLIR_TERMS_H
#define PDLVM_MLIR_TERMS_H

#include "base/text.h"
#include "ir/context.h"

/* Writes a type or attribute in full, so that it reads back as the same term; but a `distinct`
 * one from a file reads back as another. Aliases that dialect bodies use are defined ahead of it.
 */
void mlir_write_term(text *out, term_id type_or_attribute);

/* The whole text must be one type, or one attribute, after any definitions of aliases.
 * These give 0 on failure. */
term_id mlir_read_type(job *job, const char *data, size_t size);
term_id mlir_read_attribute(job *job, const char *data, size_t size);

#endif
