/* Programs to and from images, for tests. */
#ifndef PDLVM_TESTS_IMAGES_H
#define PDLVM_TESTS_IMAGES_H

#include "engine.h"

/* The caller clears the buffer. */
buffer image_of(fixture *test, const pdlvm_program *program);

/* The input is called "image". */
pdlvm_status load_image(fixture *test, const buffer *image, uint64_t flags,
                        pdlvm_program **program);

/* Compiles the rules in a context of its own, and loads their image in the fixture's. It checks
 * that this program gives the same image again, and has the same guards, whose loss no result would
 * show. */
pdlvm_program *load_through_image(fixture *test, const pdlvm_input *files, size_t count);

void assert_same_image(const buffer *found, const buffer *expected);

#endif
