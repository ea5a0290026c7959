/* Growable arrays. A zeroed one is empty. The macros evaluate `vec` more than once. */
#ifndef PDLVM_BASE_VEC_H
#define PDLVM_BASE_VEC_H

#include "base/job.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a type */
#define VEC(item)                 \
    struct {                      \
        item *items;              \
        uint32_t count, capacity; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

typedef VEC(uint32_t) id_vec;

/* A borrowed run of ids. */
typedef struct {
    const uint32_t *items;
    uint32_t count;
} id_span;

/* A span of the arguments, which lasts to the end of the enclosing block. */
#define WORDS(...)                              \
    ((id_span){(const uint32_t[]){__VA_ARGS__}, \
               sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})

/* Gives the array, moved if need be. On failure it gives the old one and leaves `capacity`. */
void *vec_grow(job *job, void *items, uint32_t *capacity, size_t wanted, size_t item_size);

#define VEC_HAS_ROOM(vec, more) ((size_t)((vec)->capacity - (vec)->count) >= (size_t)(more))

/* Makes room for `more` items past the count. Gives false on failure, as do the next two. */
#define VEC_RESERVE(job, vec, more)                                                  \
    (!FAILS_ON_PURPOSE(job) &&                                                       \
     (LIKELY(VEC_HAS_ROOM(vec, more)) ||                                             \
      ((vec)->items = vec_grow((job), (vec)->items, &(vec)->capacity,                \
                               (size_t)(vec)->count + (more), sizeof *(vec)->items), \
       VEC_HAS_ROOM(vec, more))))

/* For an empty list that is about to be filled. */
#define VEC_PREPARE(job, vec, more) \
    (VEC_RESERVE(job, vec, more) && \
     (expect_writes((vec)->items, (size_t)(more) * sizeof *(vec)->items), true))

#define VEC_PUSH(job, vec, ...)                                                                    \
    (VEC_RESERVE(job, vec, 1) ? ((vec)->items[(vec)->count] = (__VA_ARGS__), (vec)->count++, true) \
                              : false)

static inline bool id_vec_append(job *job, id_vec *vec, id_span more) {
    if (!VEC_RESERVE(job, vec, more.count))
        return false;
    uint32_t first = vec->count;
    for (size_t i = 0; i < more.count; i++)
        vec->items[first + i] = more.items[i];
    vec->count = first + more.count;
    return true;
}

void id_vec_reverse(id_vec *vec);

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_SPAN(vec) ((id_span){(vec)->items, (vec)->count})
#define VEC_FREE(job, vec) \
    (job_free((job), (vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

#endif
