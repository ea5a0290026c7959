/* Modules to and from text, for tests. The file is always called "in.mlir". */
#ifndef PDLVM_TESTS_MODULES_H
#define PDLVM_TESTS_MODULES_H

#include "support.h"

#include "pdlvm/text.h"

/* `flags` are PDLVM_READ_*. A failure fails the test. */
pdlvm_ir *module_from_text(fixture *test, const char *text, uint64_t flags);

/* `flags` are PDLVM_PRINT_*. The text lasts until the fixture's output is next used. */
const char *module_text(fixture *test, const pdlvm_ir *ir, uint64_t flags);

/* Reads without verifying, and prints. It checks that the output reads back as the same module. */
const char *module_reprinted(fixture *test, const char *text, uint64_t flags);

/* Asserts that reading gives `status`, and diagnostics that hold `message`. */
void assert_module_refused(fixture *test, const char *text, pdlvm_status status,
                           const char *message);

#endif
