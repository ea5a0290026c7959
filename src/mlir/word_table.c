#include "mlir/word_table.h"

#include "base/hash.h"

enum { FIRST_CAPACITY = 64, KEY_SIZE = sizeof(uint64_t) };

struct word_slot {
    uint64_t key; /* a short word's bytes, or a long one's hash */
    const char *data;
    uint32_t size, number;
};

static uint64_t key_of(slice word) {
    static const unsigned char masks[2 * KEY_SIZE] = {255, 255, 255, 255, 255, 255, 255, 255};
    if (word.size > KEY_SIZE)
        return hash_bytes(word.data, word.size, 0);
    uint64_t bytes;
    uint64_t mask;
    memcpy(&bytes, word.data, KEY_SIZE); /* the source's padding covers what lies past the word */
    memcpy(&mask, masks + KEY_SIZE - word.size, KEY_SIZE);
    return bytes & mask;
}

static ALWAYS_INLINE struct word_slot *find_slot(const word_table *table, uint64_t key,
                                                 slice word) {
    uint64_t mixed = (key ^ key >> 29) * 0x9E3779B97F4A7C15U;
    for (uint32_t at = (uint32_t)(mixed >> 32);; at++) {
        struct word_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->size ||
            (slot->key == key && slot->size == word.size &&
             (word.size <= KEY_SIZE || memcmp(slot->data, word.data, word.size) == 0)))
            return slot;
    }
}

static NOINLINE bool grow(job *job, word_table *table) {
    word_table grown = {.count = table->count,
                        .capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY};
    grown.slots = job_alloc_zeroed(job, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const struct word_slot *slot = &table->slots[i];
        if (slot->size)
            *find_slot(&grown, slot->key, (slice){slot->data, slot->size}) = *slot;
    }
    job_free(job, table->slots);
    *table = grown;
    return true;
}

bool word_table_number(job *job, word_table *table, slice word, uint32_t *number) {
    if (UNLIKELY(table->count >= table->capacity / 2) && !grow(job, table))
        return false;
    uint64_t key = key_of(word);
    struct word_slot *slot = find_slot(table, key, word);
    if (UNLIKELY(!slot->size))
        *slot = (struct word_slot){key, word.data, (uint32_t)word.size, table->count++};
    *number = slot->number;
    return true;
}

void word_table_free(const job *job, word_table *table) {
    job_free(job, table->slots);
    *table = (word_table){0};
}
