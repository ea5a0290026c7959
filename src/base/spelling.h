/* Finds the known name that a user most likely meant. */
#ifndef PDLVM_BASE_SPELLING_H
#define PDLVM_BASE_SPELLING_H

#include <stddef.h>

typedef struct {
    const char *written;
    const char *nearest; /* NULL until a candidate comes close enough */
    size_t distance;
} spelling;

/* At equal distance the earlier candidate stays. */
void spelling_consider(spelling *search, const char *candidate);

/* For a message that ends in "%s%s%s". */
#define SPELLING_HINT(search)                                                             \
    (search).nearest ? "; did you mean '" : "", (search).nearest ? (search).nearest : "", \
        (search).nearest ? "'?" : ""

#endif
