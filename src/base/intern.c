/* New terms come in chains: a name, the string of it, a dictionary that holds the string. Each
 * later link hangs on its newest child, which is still in the cache. Only terms without children,
 * and those whose newest child is taken, go in the hash index. */
#include "base/intern.h"

#include "base/bytes.h"

#include <assert.h>
#include <stddef.h>

enum { FIRST_CAPACITY = 1024, TERM_COUNT_LIMIT = 1 << 30, SHORT_NAME_SIZE = 16 };

static_assert(offsetof(term, children) % 8 == sizeof(term_id), "term_data aligns from here");

/* At most half full. */
typedef struct term_index {
    uint32_t mask, count;
    _Atomic uint64_t slots[]; /* a hash in the high half and an id in the low one, or 0 */
} term_index;

static ALWAYS_INLINE uint32_t hash_key(const term_key *key) {
    uint64_t hash = hash_step(0, key->kind);
    for (uint32_t i = 0; i < key->children.count; i++)
        hash = hash_step(hash, key->children.items[i]);
    return hash_key_bytes(key->data, key->data_size, hash);
}

static ALWAYS_INLINE bool has_key(const term *term, const term_key *key) {
    return term->kind == key->kind && term->child_count == key->children.count &&
           term->data_size == key->data_size &&
           bytes_equal(term->children, key->children.items, term->child_count * sizeof(term_id)) &&
           bytes_equal(term_data(term), key->data, key->data_size);
}

/* NULL if all are null. */
static ALWAYS_INLINE term *newest_child(const interner *table, const term_key *key) {
    term_id newest = 0;
    for (uint32_t i = 0; i < key->children.count; i++)
        newest = key->children.items[i] > newest ? key->children.items[i] : newest;
    return newest ? interner_get(table, newest) : NULL;
}

static ALWAYS_INLINE term_id look_up(interner *table, const term_key *key) {
    term *child = newest_child(table, key);
    if (child) {
        term_id parent = atomic_load_explicit(&child->first_parent, memory_order_acquire);
        if (!parent || has_key(interner_get(table, parent), key))
            return parent;
    }
    uint32_t hash = hash_key(key);
    term_index *index = atomic_load_explicit(&table->index, memory_order_acquire);
    for (uint32_t at = hash;; at++) {
        uint64_t slot = atomic_load_explicit(&index->slots[at & index->mask], memory_order_acquire);
        if (!slot || (slot >> 32 == hash && has_key(interner_get(table, (term_id)slot), key)))
            return (term_id)slot;
    }
}

/* Most terms have children or data but not both, and each of those cases gets its own code. */
term_id interner_find(interner *table, const term_key *key) {
    if (!key->children.count)
        return look_up(table, &(term_key){key->kind, {0}, key->data, key->data_size});
    if (!key->data_size)
        return look_up(table, &(term_key){key->kind, key->children, "", 0});
    return look_up(table, key);
}

void interner_prefetch(interner *table, const term_key *key) {
    term_index *index = atomic_load_explicit(&table->index, memory_order_acquire);
    PREFETCH((const void *)&index->slots[hash_key(key) & index->mask]);
}

static void index_add(term_index *index, uint64_t slot) {
    uint32_t at = (uint32_t)(slot >> 32);
    while (atomic_load_explicit(&index->slots[at & index->mask], memory_order_relaxed))
        at++;
    atomic_store_explicit(&index->slots[at & index->mask], slot, memory_order_release);
    index->count++;
}

static size_t capacity_for(size_t count) {
    size_t capacity = FIRST_CAPACITY;
    while (capacity < count)
        capacity *= 2;
    return capacity;
}

static bool make_room_in_index(job *job, interner *table, uint32_t more) {
    term_index *old = table->index;
    size_t wanted = 2 * ((size_t)more + (old ? old->count : 0));
    if (LIKELY(old && wanted <= (size_t)old->mask + 1))
        return true;
    size_t size = capacity_for(wanted);
    size_t bytes = sizeof *old + size * sizeof *old->slots;
    term_index *grown = pool_alloc(job, &table->storage, bytes);
    if (!grown)
        return false;
    zero_fresh(grown, bytes);
    grown->mask = (uint32_t)size - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++) {
        uint64_t slot = atomic_load_explicit(&old->slots[i], memory_order_relaxed);
        if (slot)
            index_add(grown, slot);
    }
    atomic_store_explicit(&table->index, grown, memory_order_release);
    return true;
}

static bool make_room_for_terms(job *job, interner *table, uint32_t more) {
    size_t wanted = (size_t)table->count + more;
    if (LIKELY(wanted <= table->capacity))
        return true;
    if (wanted > TERM_COUNT_LIMIT)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE,
                        "the context is at its limit of %d names, types and attributes",
                        TERM_COUNT_LIMIT);
    uint32_t capacity = (uint32_t)capacity_for(wanted);
    term **terms = pool_alloc(job, &table->storage, capacity * sizeof *terms);
    if (!terms)
        return false;
    if (table->capacity)
        memcpy(terms, table->terms, table->count * sizeof *terms);
    table->capacity = capacity;
    atomic_store_explicit(&table->terms, terms, memory_order_release);
    return true;
}

static bool measure(job *job, interner *table, const term_key *key, term *header) {
    uint32_t depth = 0;
    uint64_t weight = 1 + key->data_size / TERM_BYTES_PER_WEIGHT;
    for (uint32_t i = 0; i < key->children.count; i++) {
        const term *child = interner_get(table, key->children.items[i]);
        depth = child->depth < depth ? depth : child->depth + 1U;
        weight += child->weight;
    }
    if (depth > table->limits->of[LIMIT_TYPE_DEPTH])
        return FAIL_AT_LIMIT(job, table->limits, LIMIT_TYPE_DEPTH, NOWHERE,
                             "a type or attribute nests deeper than");
    if (weight > table->limits->of[LIMIT_TYPE_SIZE])
        return FAIL_AT_LIMIT(job, table->limits, LIMIT_TYPE_SIZE, NOWHERE,
                             "a type or attribute expands to more parts than");
    if (key->data_size > INT32_MAX)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE,
                        "a string or constant is larger than the limit of 2 GiB");
    *header = (term){.kind = (uint8_t)key->kind,
                     .bulk = table->sizer ? table->sizer(table, key) : 0,
                     .depth = (uint16_t)depth,
                     .weight = (uint32_t)weight,
                     .child_count = key->children.count,
                     .data_size = (uint32_t)key->data_size};
    return true;
}

static bool append(job *job, interner *table, const term_key *key) {
    term header;
    if (!measure(job, table, key, &header) || !make_room_for_terms(job, table, 1))
        return false;
    size_t children_size = (header.child_count | 1) * sizeof(term_id);
    term *added = pool_alloc(job, &table->storage,
                             offsetof(term, children) + children_size + key->data_size + 1);
    if (!added)
        return false;
    *added = header;
    for (uint32_t i = 0; i < header.child_count; i++)
        added->children[i] = key->children.items[i];
    char *data = (char *)added->children + children_size;
    if (key->data_size)
        memcpy(data, key->data, key->data_size);
    data[key->data_size] = '\0';
    table->terms[table->count] = added;
    atomic_store_explicit(&table->count, table->count + 1, memory_order_release);
    return true;
}

bool interner_init(job *job, interner *table, const limit_set *limits, term_sizer *sizer) {
    *table = (interner){.lock = PTHREAD_MUTEX_INITIALIZER, .limits = limits};
    if (!make_room_in_index(job, table, 1) || !append(job, table, &(term_key){0}))
        return false;
    table->sizer = sizer; /* the null term has no bulk */
    return true;
}

void interner_free(const job *job, interner *table) {
    pool_free(job, &table->storage);
    pthread_mutex_destroy(&table->lock);
}

/* The prefilter tells terms apart by their lowest byte. An op whose name looked like none would
 * pass wherever a block argument does, which can make matching half as slow again. */
static bool skip_id_like_null(job *job, interner *table) {
    if (LIKELY((uint8_t)table->count))
        return true;
    if (!make_room_for_terms(job, table, 1))
        return false;
    table->terms[table->count] = table->terms[0];
    atomic_store_explicit(&table->count, table->count + 1, memory_order_release);
    return true;
}

static term_id add_new(job *job, interner *table, const term_key *key) {
    if (!skip_id_like_null(job, table))
        return 0;
    term_id id = table->count;
    term *child = newest_child(table, key);
    bool is_indexed = !child || child->first_parent;
    if (!make_room_in_index(job, table, is_indexed) || !append(job, table, key))
        return 0;
    if (is_indexed)
        index_add(table->index, (uint64_t)hash_key(key) << 32 | id);
    else
        atomic_store_explicit(&child->first_parent, id, memory_order_release);
    return id;
}

term_id interner_add_missing(job *job, interner *table, const term_key *key) {
    pthread_mutex_lock(&table->lock);
    term_id id = interner_find(table, key);
    id = id ? id : add_new(job, table, key);
    pthread_mutex_unlock(&table->lock);
    return id;
}

bool interner_reserve(job *job, interner *table, uint32_t count) {
    pthread_mutex_lock(&table->lock);
    uint32_t more = count > table->count ? count - table->count : 0;
    bool ok = make_room_for_terms(job, table, more) && make_room_in_index(job, table, more) &&
              pool_prepare(job, &table->storage, more * (sizeof(term) + SHORT_NAME_SIZE));
    pthread_mutex_unlock(&table->lock);
    return ok;
}
