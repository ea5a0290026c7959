#include "mlir/word_table.h"

enum { FIRST_CAPACITY = 64 };

bool word_table_grow(job *job, word_table *table) {
    word_table grown = {.count = table->count,
                        .capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY};
    grown.slots = job_alloc_zeroed(job, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const word_slot *slot = &table->slots[i];
        if (slot->size)
            *word_table_slot(&grown, slot->key, (slice){slot->data, slot->size}) = *slot;
    }
    job_free(job, table->slots);
    *table = grown;
    return true;
}

void word_table_free(const job *job, word_table *table) {
    job_free(job, table->slots);
    *table = (word_table){0};
}
