#include "base/spelling.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 96 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A swap of two neighbours counts as one edit. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    uint8_t rows[3][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_size; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3], *farther = rows[(i + 1) % 3];
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b_size; j++) {
            size_t best = !i ? j
                             : smaller((size_t)above[j - 1] + (a[i - 1] != b[j - 1]),
                                       smaller(above[j], row[j - 1]) + 1);
            bool is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            row[j] = (uint8_t)(is_swap ? smaller(best, (size_t)farther[j - 2] + 1) : best);
        }
    }
    return rows[a_size % 3][b_size];
}

void spelling_consider(spelling *search, const char *candidate) {
    size_t written_size = strlen(search->written);
    size_t candidate_size = strlen(candidate);
    if (written_size > LONGEST_NAME || candidate_size > LONGEST_NAME)
        return;
    size_t distance = edit_distance(search->written, written_size, candidate, candidate_size);
    if (distance < written_size && distance <= smaller(written_size / 4 + 1, 4) &&
        (!search->nearest || distance < search->distance)) {
        search->nearest = candidate;
        search->distance = distance;
    }
}
