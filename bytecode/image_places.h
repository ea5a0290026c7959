/* The lines and places of an image. They would be its largest tables and only messages need them,
 * so they are packed, and stay so until one is asked for. */
#ifndef PDLVM_BYTECODE_IMAGE_PLACES_H
#define PDLVM_BYTECODE_IMAGE_PLACES_H

#include "bytecode/module.h"
#include "bytecode/numbers.h"

/* The most bytes that a line may take from an earlier one which differs from it. */
enum { IMAGE_MOST_SHARED = 512 };

typedef struct image_places image_places;

typedef struct {
    uint32_t lines, places, text_size;
} image_place_counts;

/* Takes the memory for unpacking, so that asking for a place cannot fail. Gives NULL, without a
 * report, if the counts are more than the bytes could hold. */
image_places *image_places_open(job *job, byte_reader packed, image_place_counts counts);
void image_places_close(const job *job, image_places *self);

/* Gives the place with that number, and the index of its source. If it has none, or the section is
 * malformed, it gives NOWHERE and UINT32_MAX. Threads may ask at once. */
pdlvm_place image_place(const bc_module *module, uint32_t number, uint32_t *file);

#endif
