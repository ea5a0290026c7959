/* The fuzz targets. Each aborts if the library breaks a promise.
 *
 * An input has up to three parts, with PART_SEPARATOR between them: the text or image under test,
 * IR to use it on, and the file that every `#include` gets. */
#ifndef PDLVM_FUZZ_TARGETS_H
#define PDLVM_FUZZ_TARGETS_H

#include <stddef.h>

#define PART_SEPARATOR "\n-----\n"

typedef enum { FUZZ_MLIR, FUZZ_PDLL, FUZZ_GTIR, FUZZ_DIALECT, FUZZ_IMAGE, FUZZ_COUNT } fuzz_target;

extern const char *const fuzz_target_names[FUZZ_COUNT];

/* Ends the program if there is none of that name. */
fuzz_target fuzz_target_named(const char *name);

size_t fuzz_first_part_size(const char *data, size_t size);

void fuzz_run(fuzz_target target, const char *data, size_t size);

#endif
