/* What is printed reads back as the same IR. */
#ifndef PDLVM_FUZZ_ROUND_TRIP_H
#define PDLVM_FUZZ_ROUND_TRIP_H

#include "session.h"

/* The text may be anything. */
void check_mlir_text(session *self, const pdlvm_input *input);

/* The IR must be valid. */
void check_mlir_round_trip(session *self, const pdlvm_ir *ir);

/* Gives false if the notation cannot express the IR. */
bool check_gtir_round_trip(session *self, pdlvm_ir *ir);

/* Appends the text. It gives false if that is too long. */
bool print_mlir(session *self, const pdlvm_ir *ir, uint64_t flags, buffer *to);

#endif
