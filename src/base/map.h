/* A hash map from nonzero 64-bit keys to 32-bit values, where an absent key reads as 0.
 * A zeroed map is empty. There is no iteration, so hash order cannot reach any output. */
#ifndef PDLVM_BASE_MAP_H
#define PDLVM_BASE_MAP_H

#include "base/job.h"

typedef struct {
    uint64_t key;
    uint32_t value;
} map_entry;

typedef struct {
    map_entry *entries;
    uint32_t count, capacity;
} id_map;

static inline uint64_t map_key(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

uint32_t map_get(const id_map *map, uint64_t key);

/* The value's cell, added as 0 if need be. It is valid until the next addition. */
uint32_t *map_cell(job *job, id_map *map, uint64_t key);
/* For a key that has a cell already. It needs no memory. */
uint32_t *map_known_cell(id_map *map, uint64_t key);

bool map_put(job *job, id_map *map, uint64_t key, uint32_t value);

/* `copy` must be empty. */
bool map_copy(job *job, id_map *copy, const id_map *map);

/* Sets in each of the map's values the bits that `more` has under the same key. */
bool map_merge_bits(job *job, id_map *map, const id_map *more);

/* Empties the map, at a cost in step with what it held. It may keep its memory. */
void map_clear(const job *job, id_map *map);
void map_free(const job *job, id_map *map);

#endif
