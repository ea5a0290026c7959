/* Hands out the arena's nodes and words, and takes them back. */
#ifndef PDLVM_IR_STORAGE_H
#define PDLVM_IR_STORAGE_H

#include "ir/arena.h"

/* Sets up node 0 and word 0. */
bool ir_storage_init(job *job, pdlvm_ir *ir);
void ir_storage_free(const job *job, pdlvm_ir *ir);

/* Zeroed but for its id and state, and so is its cold part. */
ir_node *ir_node_take(job *job, pdlvm_ir *ir, uint32_t kind);
void ir_node_release(pdlvm_ir *ir, ir_node *node);

/* A run of at least one word, not zeroed. Gives 0 on failure. */
ir_words_id ir_words_take(job *job, pdlvm_ir *ir, size_t count);
void ir_words_release(pdlvm_ir *ir, ir_words_id words, size_t count);

/* How many words a run that was taken for `count` really has. */
size_t ir_words_capacity(size_t count);

/* For views. Frees the rest of the chunks in use, so that others may have it. */
void ir_storage_round_off(pdlvm_ir *ir);

/* Lets the view reach the chunks that the whole has now. */
bool ir_storage_catch_up(job *job, pdlvm_ir *view);
void ir_storage_give_back(pdlvm_ir *view);

#endif
