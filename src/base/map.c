#include "base/map.h"

#include <string.h>

static map_entry *find_entry(const id_map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint64_t mixed = (key ^ key >> 29) * 0x9E3779B97F4A7C15U;
    for (uint32_t at = (uint32_t)(mixed >> 32);; at++) {
        map_entry *entry = &map->entries[at & mask];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

uint32_t map_get(const id_map *map, uint64_t key) {
    return map->count ? find_entry(map, key)->value : 0;
}

static bool grow(job *job, id_map *map) {
    if (map->capacity > INT32_MAX)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE, "a table would pass the limit of %u entries",
                        map->count);
    id_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.entries = job_alloc_zeroed(job, grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *find_entry(&grown, map->entries[i].key) = map->entries[i];
    job_free(job, map->entries);
    *map = grown;
    return true;
}

uint32_t *map_cell(job *job, id_map *map, uint64_t key) {
    if (FAILS_ON_PURPOSE(job) || (map->count >= map->capacity / 2 && !grow(job, map)))
        return NULL;
    map_entry *entry = find_entry(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

uint32_t *map_known_cell(id_map *map, uint64_t key) {
    return &find_entry(map, key)->value;
}

bool map_put(job *job, id_map *map, uint64_t key, uint32_t value) {
    uint32_t *cell = map_cell(job, map, key);
    if (cell)
        *cell = value;
    return cell != NULL;
}

bool map_copy(job *job, id_map *copy, const id_map *map) {
    if (!map->count)
        return true;
    map_entry *entries = job_alloc(job, map->capacity, sizeof *entries);
    if (!entries)
        return false;
    memcpy(entries, map->entries, map->capacity * sizeof *entries);
    *copy = (id_map){entries, map->count, map->capacity};
    return true;
}

bool map_merge_bits(job *job, id_map *map, const id_map *more) {
    if (!map->capacity)
        return map_copy(job, map, more);
    for (uint32_t i = 0; i < more->capacity && job_ok(job); i++) {
        uint32_t *cell = more->entries[i].key ? map_cell(job, map, more->entries[i].key) : NULL;
        if (cell)
            *cell |= more->entries[i].value;
    }
    return job_ok(job);
}

void map_clear(const job *job, id_map *map) {
    enum { SPARSE = 16 };
    if (map->count < map->capacity / SPARSE)
        map_free(job, map);
    else if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void map_free(const job *job, id_map *map) {
    job_free(job, map->entries);
    *map = (id_map){0};
}
