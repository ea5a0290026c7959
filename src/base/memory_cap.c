#include "base/memory_cap.h"

/* Comes before each block, since an allocator is not told the old size. */
typedef struct {
    _Alignas(max_align_t) size_t size; /* its own included */
} block_header;

static bool claim(memory_cap *cap, size_t size) {
    size_t held = cap->held;
    while (held <= cap->most && size <= cap->most - held)
        if (atomic_compare_exchange_weak(&cap->held, &held, held + size))
            return true;
    return false;
}

void *resize_within_cap(void *block, size_t size, void *user) {
    memory_cap *cap = user;
    block_header *header = block ? (block_header *)block - 1 : NULL;
    size_t before = header ? header->size : 0;
    size_t after = size ? size + sizeof *header : 0;
    size_t growth = after > before ? after - before : 0;
    if (growth && !claim(cap, growth)) {
        cap->was_reached = true;
        return NULL;
    }
    header = cap->inner.resize(header, after, cap->inner.user);
    if (after && !header) {
        cap->held -= growth;
        cap->was_reached = false;
        return NULL;
    }
    cap->held -= before + growth - after;
    if (!after)
        return NULL;
    header->size = after;
    return header + 1;
}

size_t memory_cap_reached(allocator heap) {
    const memory_cap *cap = heap.resize == resize_within_cap ? heap.user : NULL;
    return cap && cap->was_reached ? cap->most : 0;
}
