#include "base/spelling.h"

#include <string.h>

enum { LONGEST_NAME = 96 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_size; j++) {
            size_t replaced = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_size];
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
