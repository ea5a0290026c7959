/* Numbers the distinct words of one text from 0, in the order they are first seen. It borrows their
 * bytes, takes no lock, and compares a word of up to 8 bytes as one integer. Zeroed, it is empty.
 */
#ifndef PDLVM_MLIR_WORD_TABLE_H
#define PDLVM_MLIR_WORD_TABLE_H

#include "mlir/scanner.h"

typedef struct {
    struct word_slot *slots;
    uint32_t count, capacity;
} word_table;

/* A new word gets the number `table->count` had. The word must lie in a source's text, and must
 * not be empty. */
bool word_table_number(job *job, word_table *table, slice word, uint32_t *number);
void word_table_free(const job *job, word_table *table);

#endif
