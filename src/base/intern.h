/* An append-only table of terms. A term is a kind, child terms and bytes; equal terms get equal
 * ids. Terms never move. Only adding a new one takes a lock. */
#ifndef PDLVM_BASE_INTERN_H
#define PDLVM_BASE_INTERN_H

#include "base/limits.h"
#include "base/pool.h"
#include "base/vec.h"

#include <pthread.h>
#include <stdatomic.h>

/* 0 is the null term: kind 0, with no children and no bytes. A child may be null. Every other
 * id whose lowest byte is 0 is unused, and reads as the null term too. */
typedef uint32_t term_id;

enum { TERM_BYTES_PER_WEIGHT = 64 };

typedef struct {
    const void *attachment; /* what the term stands for; an op name's is its definition */
    uint8_t kind;
    uint8_t bulk; /* what the table's sizer gave, or 0 */
    uint16_t depth;
    uint32_t weight; /* terms and bytes in it, counting shared ones each time */
    uint32_t child_count, data_size;
    _Atomic term_id first_parent; /* the first term to have this one as its newest child */
    term_id children[];           /* then the data: aligned to 8 bytes, and followed by a NUL */
} term;

typedef struct {
    uint32_t kind;
    id_span children;
    const void *data;
    size_t data_size;
} term_key;

typedef struct interner interner;
typedef uint8_t term_sizer(interner *table, const term_key *key);

struct interner {
    term **_Atomic terms; /* by id; outgrown arrays stay in the pool for readers that hold them */
    _Atomic uint32_t count;
    uint32_t capacity;
    struct term_index *_Atomic index; /* outgrown ones stay likewise */
    pool storage;
    pthread_mutex_t lock;
    const limit_set *limits;
    term_sizer *sizer;            /* may be NULL */
    _Atomic bool has_bulky_terms; /* the sizer's to set */
};

bool interner_init(job *job, interner *table, const limit_set *limits, term_sizer *sizer);
void interner_free(const job *job, interner *table);

/* Makes room for `count` terms in all, which spares growing step by step. */
bool interner_reserve(job *job, interner *table, uint32_t count);

/* The id if the term exists, else 0. It allocates nothing. */
term_id interner_find(interner *table, const term_key *key);

/* For a key without children that will soon be looked for. */
void interner_prefetch(interner *table, const term_key *key);

/* Takes the lock and looks again, since another thread may have added the term meanwhile. */
term_id interner_add_missing(job *job, interner *table, const term_key *key);

static inline term_id interner_add(job *job, interner *table, const term_key *key) {
    if (FAILS_ON_PURPOSE(job))
        return 0;
    term_id id = interner_find(table, key);
    return LIKELY(id) ? id : interner_add_missing(job, table, key);
}

static inline term *interner_get(const interner *table, term_id id) {
    return atomic_load_explicit(&table->terms, memory_order_acquire)[id];
}

static inline id_span term_children(const term *term) {
    return (id_span){term->children, term->child_count};
}

static inline const void *term_data(const term *term) {
    return term->children + (term->child_count | 1);
}

#endif
