/* The types and attributes that are tried for a sketch's unknowns, the likeliest first. */
#ifndef PDLVM_CYCLES_CANDIDATES_H
#define PDLVM_CYCLES_CANDIDATES_H

#include "cycles/sketch.h"
#include "ir/definition.h"

enum { MOST_CANDIDATES = 64 };

typedef struct {
    term_id items[MOST_CANDIDATES];
    uint32_t count;
} candidate_list;

/* What has been read so far. Start it zeroed, and free it with the map. */
typedef id_map term_cache;

/* Adds one, unless it is 0 or there already. */
void candidates_add(candidate_list *list, term_id term);

/* The types that go with another: itself, its element type, and so on. */
void candidates_add_kin(job *job, candidate_list *list, term_id type);

/* Those that the sketch names, and then common ones. */
void candidates_add_types(sketch *from, term_cache *cache, candidate_list *list);

typedef struct {
    term_id type;               /* that the attribute must have, or 0 */
    const attribute_form *form; /* may be NULL */
    uint32_t ordinal;           /* unknowns differ in it, and so in their first candidates */
} attribute_need;

/* Cases of an enum, small numbers, those near the sketch's own, and then other attributes. */
void candidates_add_attributes(sketch *from, term_cache *cache, attribute_need need,
                               candidate_list *list);

#endif
