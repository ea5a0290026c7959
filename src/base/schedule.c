#include "base/schedule.h"

#include <string.h>

const char *pdlvm_clean_up_name(uint64_t step) {
    static const char *const names[] = {"cse",    "constants", "casts",
                                        "blocks", "arguments", "symbols"};
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (step == (uint64_t)1 << bit)
            return names[bit];
    return NULL;
}

uint64_t pdlvm_clean_up_named(const char *name, size_t size) {
    for (uint64_t step = 1; name && step & PDLVM_CLEAN_UP_ALL; step *= 2)
        if (strlen(pdlvm_clean_up_name(step)) == size &&
            memcmp(pdlvm_clean_up_name(step), name, size) == 0)
            return step;
    return 0;
}
