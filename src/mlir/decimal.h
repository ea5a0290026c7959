/* Floats in decimal, whatever the host's locale. */
#ifndef PDLVM_MLIR_DECIMAL_H
#define PDLVM_MLIR_DECIMAL_H

#include "ir/float_format.h"

enum { DECIMAL_CAPACITY = 64 };

/* The double nearest to a well-formed literal without a sign, such as `1.5e-3`. */
double decimal_to_double(const char *literal, size_t size);

/* Spells a float as MLIR does, and gives the size; or 0 if that would not read back exactly. */
size_t decimal_from_float(const float_format *format, const uint8_t *bytes,
                          char spelling[DECIMAL_CAPACITY]);

#endif
