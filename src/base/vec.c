#include "base/vec.h"

void *vec_grow(job *job, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > INT32_MAX) {
        job_report(job, PDLVM_ERROR, PDLVM_ERR_LIMIT, NOWHERE,
                   "a list would pass the limit of %d items", INT32_MAX);
        return items;
    }
    size_t doubled = *capacity < 8 ? 16 : (size_t)*capacity * 2;
    size_t count = wanted > doubled ? wanted : doubled;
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
