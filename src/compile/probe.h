/* Lays out the tests of one pattern after another, so that each test cites its own pattern's line.
 */
#ifndef PDLVM_COMPILE_PROBE_H
#define PDLVM_COMPILE_PROBE_H

#include "compile/compiler.h"

/* Appends them, and the matcher's end, to the compiler's `matcher`. */
bool emit_probe(compiler *self, id_span members);

#endif
