#include "base/vec.h"

void *vec_grow(job *job, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > INT32_MAX) {
        job_report(job, PDLVM_ERROR, PDLVM_ERR_LIMIT, NOWHERE,
                   "a list would pass the limit of %d items", INT32_MAX);
        return items;
    }
    /* Moving a list of middling size touches fresh pages, while spare room is never touched. */
    enum { MIDDLING_FROM = 4 << 10, MIDDLING_TO = 1 << 20 };
    size_t size = *capacity * item_size;
    size_t usual = *capacity < 8
                       ? 16
                       : (size_t)*capacity * (size >= MIDDLING_FROM && size <= MIDDLING_TO ? 8 : 2);
    size_t count = wanted > usual ? wanted : usual;
    void *grown = job_resize(job, items, count, item_size);
    if (!grown)
        return items;
    *capacity = (uint32_t)count;
    return grown;
}

void id_vec_reverse(id_vec *vec) {
    for (uint32_t low = 0, high = vec->count; low + 1 < high; low++) {
        uint32_t swapped = vec->items[--high];
        vec->items[high] = vec->items[low];
        vec->items[low] = swapped;
    }
}
