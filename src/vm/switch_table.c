#include "vm/switch_table.h"

#include <string.h>

/* Past SMALL_TABLE cases no multiplier is likely to be free of collisions, so the first
 * that makes no long run of probes is taken. */
enum { SMALL_TABLE = 96, LONG_RUN = 32, ATTEMPTS_PER_SIZE = 24, MOST_DOUBLINGS = 3 };

#define GOLDEN_MULTIPLIER 0x9E3779B1U

/* Gives the number of pairs in use, or 0 if a key needs more than `most_probes`. Probing runs on
 * past the last slot rather than wrap around. */
static size_t fill(uint32_t *table, id_span cases, uint32_t multiplier, uint32_t bits,
                   uint32_t most_probes) {
    size_t slots = (size_t)1 << bits;
    uint32_t *pairs = memset(table + TABLE_PAIRS, 0xFF, (2 * slots + cases.count) * sizeof *table);
    table[TABLE_MULTIPLIER] = multiplier;
    table[TABLE_SHIFT] = 32 - bits;
    table[TABLE_PROBES] = 0;
    for (uint32_t i = 0; i < cases.count; i += 2) {
        uint32_t key = cases.items[i];
        uint32_t *pair = pairs + 2 * (size_t)(key * multiplier >> table[TABLE_SHIFT]);
        uint32_t probes = 0;
        for (; pair[0] != TABLE_NO_KEY && pair[0] != key; pair += 2)
            if (++probes > most_probes)
                return 0;
        if (pair[0] == key)
            continue;
        pair[0] = key;
        pair[1] = cases.items[i + 1];
        table[TABLE_PROBES] = probes > table[TABLE_PROBES] ? probes : table[TABLE_PROBES];
    }
    return slots + table[TABLE_PROBES];
}

static uint32_t next_multiplier(uint32_t multiplier) {
    return (multiplier * 0x2C9277B5U + 0xAC564B06U) | 1;
}

static size_t fill_best(uint32_t *table, id_span cases, uint32_t bits) {
    size_t used = 0;
    uint32_t multiplier = GOLDEN_MULTIPLIER;
    for (uint32_t attempt = 0;
         !used && attempt < ATTEMPTS_PER_SIZE * MOST_DOUBLINGS && cases.count <= 2 * SMALL_TABLE;
         attempt++, multiplier = next_multiplier(multiplier))
        used = fill(table, cases, multiplier, bits + attempt / ATTEMPTS_PER_SIZE, 0);
    /* Keys can be chosen to collide under one multiplier, but not under many. */
    multiplier = GOLDEN_MULTIPLIER;
    for (uint32_t most = LONG_RUN; !used;
         most += LONG_RUN, multiplier = next_multiplier(multiplier))
        used = fill(table, cases, multiplier, bits + 1, most);
    return used;
}

bool switch_table_append(job *job, id_vec *code, id_span cases, id_vec *targets) {
    uint32_t bits = 1;
    while (bits < 32 - MOST_DOUBLINGS && (size_t)1 << bits < cases.count * (size_t)3 / 4)
        bits++;
    if (!VEC_RESERVE(job, code, TABLE_PAIRS + ((size_t)1 << (bits + MOST_DOUBLINGS)) + cases.count))
        return false;
    size_t used = fill_best(code->items + code->count, cases, bits);
    code->count += TABLE_PAIRS;
    for (; used--; code->count += 2)
        if (code->items[code->count] != TABLE_NO_KEY && !VEC_PUSH(job, targets, code->count + 1))
            return false;
    return true;
}
