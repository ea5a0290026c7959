#include "ir/storage.h"

#include <assert.h>

enum {
    CACHE_LINE = 64,
    NULL_WORDS = 4,
    LEAST_TO_PREPARE = 3 * sizeof(ir_chunk),
    MOST_SLAB_PAGES = 16
};
enum { LAST_GENERATION = UINT32_MAX >> IR_GENERATION_SHIFT };

static_assert(sizeof(ir_node) == CACHE_LINE, "a node is one cache line");
static_assert(sizeof(ir_chunk) % CACHE_LINE == 0, "chunks follow one another in a slab");

static char *allocate_aligned(job *job, pdlvm_ir *ir, size_t size, size_t alignment) {
    if (!VEC_RESERVE(job, &ir->allocations, 1))
        return NULL;
    char *block = job_alloc(job, size + alignment, 1);
    if (!block)
        return NULL;
    ir->allocations.items[ir->allocations.count++] = block;
    return block + -(uintptr_t)block % alignment;
}

/* Page faults take a sixth of the time to read large IR, so its chunks are cut from slabs of huge
 * pages. Small IR would not fill one. */
static void *allocate_chunk(job *job, pdlvm_ir *ir, size_t size) {
    size_t held = ir->chunks.count * sizeof(ir_chunk);
    if (size > sizeof(ir_chunk) || held < LEAST_TO_PREPARE)
        return allocate_aligned(job, ir, size, CACHE_LINE);
    if (size > ir->slab_room) {
        bool is_large = held >= HUGE_PAGE / 2;
        size_t pages = 1 + held / HUGE_PAGE / 2;
        size_t room =
            is_large ? HUGE_PAGE * (pages < MOST_SLAB_PAGES ? pages : MOST_SLAB_PAGES) : size;
        char *slab = allocate_aligned(job, ir, room, is_large ? HUGE_PAGE : CACHE_LINE);
        if (!slab)
            return NULL;
        prefer_huge_pages(slab, room);
        ir->slab = slab;
        ir->slab_room = room;
    }
    ir->slab_room -= size;
    ir->slab += size;
    expect_writes(ir->slab - size, size);
    return ir->slab - size;
}

static bool fail_as_full(job *job) {
    return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE, "the IR has outgrown its 32-bit indices");
}

static ir_chunk *append_node_chunk(job *job, pdlvm_ir *ir) {
    size_t first = (size_t)ir->chunks.count << IR_CHUNK_SHIFT;
    ir_chunk *chunk = VEC_RESERVE(job, &ir->chunks, 1) && VEC_RESERVE(job, &ir->cold_chunks, 1)
                          ? allocate_chunk(job, ir, sizeof *chunk)
                          : NULL;
    if (chunk) {
        ir->chunks.items[ir->chunks.count++] = (uintptr_t)chunk->nodes - first * sizeof(ir_node);
        ir->cold_chunks.items[ir->cold_chunks.count++] =
            (uintptr_t)chunk->cold - first * sizeof(ir_cold);
    }
    return chunk;
}

static bool add_node_chunk(job *job, pdlvm_ir *ir) {
    if (ir->next_node >> IR_CHUNK_SHIFT < ir->chunks.count)
        return true;
    if (ir->next_node > INT32_MAX - IR_CHUNK_NODES)
        return fail_as_full(job);
    return append_node_chunk(job, ir) != NULL;
}

static bool catch_up(job *job, chunk_table *own, const chunk_table *whole) {
    while (own->count < whole->count)
        if (!VEC_PUSH(job, own, whole->items[own->count]))
            return false;
    return true;
}

bool ir_storage_catch_up(job *job, pdlvm_ir *view) {
    const pdlvm_ir *whole = view->whole;
    return catch_up(job, &view->chunks, &whole->chunks) &&
           catch_up(job, &view->cold_chunks, &whole->cold_chunks) &&
           catch_up(job, &view->word_chunks, &whole->word_chunks);
}

/* A view takes all that the whole has free, or else a chunk. */
bool ir_storage_find_nodes(job *job, pdlvm_ir *ir) {
    pdlvm_ir *whole = ir->whole;
    if (!whole)
        return add_node_chunk(job, ir);
    pthread_mutex_lock(ir->whole_lock);
    ir->free_nodes = whole->free_nodes;
    whole->free_nodes.first = 0;
    bool ok = ir->free_nodes.first || add_node_chunk(job, whole);
    if (ok && !ir->free_nodes.first) {
        ir_id first = whole->next_node;
        whole->next_node += IR_CHUNK_NODES;
        ok = ir_storage_catch_up(job, ir);
        if (ok)
            ir->next_node = first;
        else
            whole->next_node = first;
    }
    pthread_mutex_unlock(ir->whole_lock);
    return ok;
}

/* Puts `more`, which is not empty, first. `link` is where its last item keeps the next. */
static inline void add_free(free_list *list, free_list more, uint32_t *link) {
    *link = list->first;
    *list = (free_list){more.first, list->first ? list->last : more.last};
}

void ir_node_release(pdlvm_ir *ir, ir_node *node) {
    uint32_t generation = (node->state >> IR_GENERATION_SHIFT) + 1;
    node->state = generation << IR_GENERATION_SHIFT;
    node->name = 0;
    /* A slot that has used up its generations is retired, so no stale handle comes back to life. */
    if (LIKELY(generation < LAST_GENERATION))
        add_free(&ir->free_nodes, (free_list){node->id, node->id}, &node->next);
}

static uint32_t size_class(size_t count) {
    if (LIKELY(count <= IR_EXACT_WORDS))
        return (uint32_t)count;
    uint32_t index = IR_EXACT_WORDS;
    for (size_t capacity = IR_EXACT_WORDS; capacity < count; capacity *= 2)
        index++;
    return index;
}

size_t ir_words_capacity(size_t count) {
    return count <= IR_EXACT_WORDS ? count
                                   : (size_t)IR_EXACT_WORDS << (size_class(count) - IR_EXACT_WORDS);
}

/* A long run takes several entries of the chunk table but one allocation, so it is contiguous. */
static bool add_word_chunks(job *job, pdlvm_ir *ir, size_t capacity) {
    size_t count = (capacity + IR_WORD_CHUNK_SIZE - 1) >> IR_WORD_CHUNK_SHIFT;
    if (ir->word_chunks.count + count > INT32_MAX >> IR_WORD_CHUNK_SHIFT)
        return fail_as_full(job);
    if (!VEC_RESERVE(job, &ir->word_chunks, count))
        return false;
    uint32_t *words = allocate_chunk(job, ir, count * IR_WORD_CHUNK_SIZE * sizeof *words);
    if (!words)
        return false;
    ir->next_word = ir->word_chunks.count << IR_WORD_CHUNK_SHIFT;
    for (size_t i = 0; i < count; i++)
        ir->word_chunks.items[ir->word_chunks.count++] =
            (uintptr_t)words - ir->next_word * sizeof *words;
    ir->word_limit = ir->word_chunks.count << IR_WORD_CHUNK_SHIFT;
    return true;
}

static void keep_spare_words(pdlvm_ir *whole, pdlvm_ir *from) {
    if (from->word_limit - from->next_word >= 2) {
        ir_words(whole, from->next_word)[0] = whole->spare_words;
        ir_words(whole, from->next_word)[1] = from->word_limit;
        whole->spare_words = from->next_word;
    }
    from->next_word = from->word_limit = 0;
}

static bool open_word_range(job *job, pdlvm_ir *ir, size_t capacity) {
    while (ir->spare_words) {
        ir->next_word = ir->spare_words;
        ir->spare_words = ir_words(ir, ir->next_word)[0];
        ir->word_limit = ir_words(ir, ir->next_word)[1];
        if (capacity <= ir->word_limit - ir->next_word)
            return true;
    }
    return add_word_chunks(job, ir, capacity);
}

/* A view takes the runs that the whole has free, and a range. */
static NOINLINE bool find_more_words(job *job, pdlvm_ir *ir, size_t capacity) {
    pdlvm_ir *whole = ir->whole;
    if (!whole)
        return open_word_range(job, ir, capacity);
    pthread_mutex_lock(ir->whole_lock);
    bool ok = open_word_range(job, whole, capacity) && ir_storage_catch_up(job, ir);
    if (ok) {
        ir->next_word = whole->next_word;
        ir->word_limit = whole->word_limit;
        whole->next_word = whole->word_limit = 0;
    }
    for (uint32_t i = 0; i < IR_WORD_CLASSES; i++)
        if (!ir->free_words[i].first) {
            ir->free_words[i] = whole->free_words[i];
            whole->free_words[i].first = 0;
        }
    pthread_mutex_unlock(ir->whole_lock);
    return ok;
}

ir_words_id ir_words_take_any(job *job, pdlvm_ir *ir, size_t count) {
    if (UNLIKELY(count > INT32_MAX))
        return fail_as_full(job);
    free_list *list = &ir->free_words[size_class(count)];
    ir_words_id words = list->first;
    if (words) {
        list->first = *ir_words(ir, words);
        return words;
    }
    size_t capacity = ir_words_capacity(count);
    if (UNLIKELY(capacity > ir->word_limit - ir->next_word) && !find_more_words(job, ir, capacity))
        return 0;
    words = ir->next_word;
    ir->next_word += (uint32_t)capacity;
    return words;
}

void ir_words_release(pdlvm_ir *ir, ir_words_id words, size_t count) {
    if (words)
        add_free(&ir->free_words[size_class(count)], (free_list){words, words},
                 ir_words(ir, words));
}

void ir_storage_round_off(pdlvm_ir *ir) {
    for (; ir->next_node % IR_CHUNK_NODES; ir->next_node++) {
        ir_node *node = ir_get(ir, ir->next_node);
        *node = (ir_node){.id = ir->next_node};
        add_free(&ir->free_nodes, (free_list){node->id, node->id}, &node->next);
    }
    keep_spare_words(ir->whole ? ir->whole : ir, ir);
}

void ir_storage_give_back(pdlvm_ir *view) {
    pdlvm_ir *whole = view->whole;
    ir_storage_round_off(view);
    if (view->free_nodes.first)
        add_free(&whole->free_nodes, view->free_nodes, &ir_get(whole, view->free_nodes.last)->next);
    for (uint32_t i = 0; i < IR_WORD_CLASSES; i++)
        if (view->free_words[i].first)
            add_free(&whole->free_words[i], view->free_words[i],
                     ir_words(whole, view->free_words[i].last));
}

bool ir_storage_init(job *job, pdlvm_ir *ir) {
    if (!ir_node_take(job, ir, IR_FREE) || !add_word_chunks(job, ir, NULL_WORDS))
        return false;
    memset(ir_words(ir, 0), 0, NULL_WORDS * sizeof(uint32_t));
    ir->next_word = NULL_WORDS;
    return true;
}

/* A run of words may span chunks, so the copy has them all in one allocation. */
bool ir_storage_copy(job *job, pdlvm_ir *copy, const pdlvm_ir *ir) {
    for (uint32_t i = 0; i < ir->chunks.count; i++) {
        ir_chunk *chunk = append_node_chunk(job, copy);
        if (!chunk)
            return false;
        memcpy(chunk, ir_get(ir, i << IR_CHUNK_SHIFT), sizeof *chunk);
    }
    if (!add_word_chunks(job, copy, (size_t)ir->word_chunks.count << IR_WORD_CHUNK_SHIFT))
        return false;
    for (uint32_t i = 0; i < ir->word_chunks.count; i++)
        memcpy(ir_words(copy, i << IR_WORD_CHUNK_SHIFT), ir_words(ir, i << IR_WORD_CHUNK_SHIFT),
               IR_WORD_CHUNK_SIZE * sizeof(uint32_t));
    copy->next_node = ir->next_node;
    copy->free_nodes = ir->free_nodes;
    copy->next_word = ir->next_word;
    copy->word_limit = ir->word_limit;
    copy->spare_words = ir->spare_words;
    memcpy(copy->free_words, ir->free_words, sizeof ir->free_words);
    return true;
}

void ir_storage_free(const job *job, pdlvm_ir *ir) {
    for (uint32_t i = 0; i < ir->allocations.count; i++)
        job_free(job, ir->allocations.items[i]);
    VEC_FREE(job, &ir->allocations);
    VEC_FREE(job, &ir->chunks);
    VEC_FREE(job, &ir->cold_chunks);
    VEC_FREE(job, &ir->word_chunks);
}
