/* What rules can tell apart. A run that does the same again and again, as far as they can tell,
 * will go on so for ever. */
#ifndef PDLVM_CYCLES_SIGHT_H
#define PDLVM_CYCLES_SIGHT_H

#include "vm/program.h"

/* The lower bits of a set are for attributes, by their names. */
typedef uint64_t feature_set;
#define FEATURE_TYPES ((feature_set)1 << 62)
#define FEATURE_LENGTHS ((feature_set)1 << 63)
#define ALL_FEATURES UINT64_MAX

/* Lists up to this length are told apart in any case. */
enum { SHORT_LIST = 8 };

static inline feature_set feature_of_attribute(term_id name) {
    return (feature_set)1 << name % 62;
}

typedef struct {
    feature_set tested;
    bool mixes;      /* it may compute one feature from another */
    bool counts;     /* it looks arbitrarily far, as by counting uses, so growth may stop it */
    bool is_unknown; /* it depends on a parameter that has no value */
    uint32_t depth;  /* or else it looks at no more than this many ops */
} sight;

static inline feature_set visible_features(sight seen) {
    return seen.tested && seen.mixes ? ALL_FEATURES : seen.tested;
}

/* Start it zeroed. It is filled at the first question. */
typedef struct {
    VEC(sight) sights; /* the first is empty */
    id_map by_key;     /* a phase, and an op's name or 0 for any */
    bool has_repeats;
} sight_table;

/* Widens `seen` by the rules that could fire in that phase where there is an op of that name. */
bool sight_include(job *job, sight_table *table, const pdlvm_program *program, size_t phase,
                   term_id name, sight *seen);
void sight_table_free(const job *job, sight_table *table);

#endif
