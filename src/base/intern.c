#include "base/intern.h"

#include "base/hash.h"

#include <string.h>

enum { FIRST_CAPACITY = 1024, TERM_COUNT_LIMIT = 1 << 30 };

/* There are two slots for each entry of `terms`. */
struct intern_slot {
    uint32_t hash;
    term_id id;
};

static uint32_t hash_key(const term_key *key) {
    uint64_t hash = key->kind;
    if (key->children.count)
        hash = hash_bytes(key->children.items, key->children.count * sizeof(term_id), hash);
    if (key->data_size)
        hash = hash_bytes(key->data, key->data_size, hash);
    return (uint32_t)hash;
}

static bool has_key(const term *term, const term_key *key) {
    if (term->kind != key->kind || term->child_count != key->children.count ||
        term->data_size != key->data_size)
        return false;
    for (uint32_t i = 0; i < term->child_count; i++)
        if (term->children[i] != key->children.items[i])
            return false;
    return !key->data_size || memcmp(term_data(term), key->data, key->data_size) == 0;
}

static struct intern_slot *find_slot(const interner *table, const term_key *key, uint32_t hash) {
    uint32_t mask = table->capacity * 2 - 1;
    for (uint32_t at = hash;; at++) {
        struct intern_slot *slot = &table->slots[at & mask];
        if (!slot->id || (slot->hash == hash && has_key(interner_get(table, slot->id), key)))
            return slot;
    }
}

static bool grow(job *job, interner *table) {
    if (table->capacity >= TERM_COUNT_LIMIT)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE,
                        "the context is at its limit of %d names, types and attributes",
                        TERM_COUNT_LIMIT);
    uint32_t capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY;
    term **terms = pool_alloc(job, &table->storage, capacity * sizeof *terms);
    struct intern_slot *slots = terms ? job_alloc_zeroed(job, capacity, 2 * sizeof *slots) : NULL;
    if (!slots)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        terms[i] = interner_get(table, i);
    uint32_t mask = capacity * 2 - 1;
    for (uint32_t i = 0; i < table->capacity * 2; i++) {
        uint32_t at = table->slots[i].hash;
        while (table->slots[i].id && slots[at & mask].id)
            at++;
        if (table->slots[i].id)
            slots[at & mask] = table->slots[i];
    }
    job_free(job, table->slots);
    table->slots = slots;
    table->capacity = capacity;
    atomic_store_explicit(&table->terms, terms, memory_order_release);
    return true;
}

static bool measure(job *job, const interner *table, const term_key *key, term *header) {
    uint32_t depth = 0;
    uint64_t weight = 1 + key->data_size / TERM_BYTES_PER_WEIGHT;
    for (uint32_t i = 0; i < key->children.count; i++) {
        const term *child = interner_get(table, key->children.items[i]);
        depth = child->depth < depth ? depth : child->depth + 1U;
        weight += child->weight;
    }
    if (depth > TERM_DEPTH_LIMIT)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE,
                        "a type or attribute nests deeper than the limit of %d", TERM_DEPTH_LIMIT);
    if (weight > TERM_WEIGHT_LIMIT || key->data_size > INT32_MAX)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE,
                        "a type or attribute expands past the limit of %d parts or 2 GiB",
                        TERM_WEIGHT_LIMIT);
    *header = (term){.kind = (uint16_t)key->kind,
                     .depth = (uint16_t)depth,
                     .weight = (uint32_t)weight,
                     .child_count = key->children.count,
                     .data_size = (uint32_t)key->data_size};
    return true;
}

static bool append(job *job, interner *table, const term_key *key) {
    term header;
    if (!measure(job, table, key, &header) ||
        (table->count == table->capacity && !grow(job, table)))
        return false;
    size_t children_size = ((header.child_count + 1) & ~1U) * sizeof(term_id);
    term *added =
        pool_alloc(job, &table->storage, sizeof header + children_size + key->data_size + 1);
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

bool interner_init(job *job, interner *table) {
    *table = (interner){.lock = PTHREAD_MUTEX_INITIALIZER};
    return append(job, table, &(term_key){0});
}

void interner_free(const job *job, interner *table) {
    job_free(job, table->slots);
    pool_free(job, &table->storage);
    pthread_mutex_destroy(&table->lock);
}

term_id interner_add(job *job, interner *table, const term_key *key) {
    uint32_t hash = hash_key(key);
    pthread_mutex_lock(&table->lock);
    term_id id = find_slot(table, key, hash)->id;
    if (!id && append(job, table, key)) {
        id = table->count - 1;
        *find_slot(table, key, hash) = (struct intern_slot){hash, id};
    }
    pthread_mutex_unlock(&table->lock);
    return id;
}

term_id interner_find(interner *table, const term_key *key) {
    uint32_t hash = hash_key(key);
    pthread_mutex_lock(&table->lock);
    term_id id = find_slot(table, key, hash)->id;
    pthread_mutex_unlock(&table->lock);
    return id;
}
