/* Numbers the distinct words of one text from 0, in the order they are first seen. It borrows their
 * bytes, takes no lock, and compares a word of up to 8 bytes as one integer. Zeroed, it is empty.
 */
#ifndef PDLVM_MLIR_WORD_TABLE_H
#define PDLVM_MLIR_WORD_TABLE_H

#include "base/bytes.h"
#include "mlir/scanner.h"

typedef struct {
    uint64_t key; /* a short word's bytes, or a long one's hash */
    const char *data;
    uint32_t size, number;
} word_slot;

typedef struct {
    word_slot *slots;
    uint32_t count, capacity;
} word_table;

bool word_table_grow(job *job, word_table *table);
void word_table_free(const job *job, word_table *table);

static ALWAYS_INLINE uint64_t word_key(slice word) {
    static const unsigned char masks[2 * WORD_BYTES] = {255, 255, 255, 255, 255, 255, 255, 255};
    if (word.size > WORD_BYTES)
        return hash_key_bytes(word.data, word.size, 0);
    /* The source's padding covers what lies past the word. */
    return word_at((const unsigned char *)word.data) & word_at(masks + WORD_BYTES - word.size);
}

static ALWAYS_INLINE uint32_t word_hash(uint64_t key) {
    return (uint32_t)(hash_step(key, key >> 29) >> 32);
}

/* The word's slot, or else the empty one where it belongs. */
static ALWAYS_INLINE word_slot *word_table_slot(const word_table *table, uint64_t key, slice word) {
    for (uint32_t at = word_hash(key);; at++) {
        word_slot *slot = &table->slots[at & (table->capacity - 1)];
        if ((slot->key == key && slot->size == word.size &&
             (word.size <= WORD_BYTES || bytes_equal(slot->data, word.data, word.size))) ||
            !slot->size)
            return slot;
    }
}

/* A new word gets the number `table->count` had. The word must lie in a source's text, and must
 * not be empty. */
static ALWAYS_INLINE bool word_table_number(job *job, word_table *table, slice word,
                                            uint32_t *number) {
    if (UNLIKELY(table->count >= table->capacity / 2) && !word_table_grow(job, table))
        return false;
    uint64_t key = word_key(word);
    word_slot *slot = word_table_slot(table, key, word);
    if (UNLIKELY(!slot->size))
        *slot = (word_slot){key, word.data, (uint32_t)word.size, table->count++};
    *number = slot->number;
    return true;
}

#endif
