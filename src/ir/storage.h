/* Hands out the arena's nodes and words, and takes them back. */
#ifndef PDLVM_IR_STORAGE_H
#define PDLVM_IR_STORAGE_H

#include "ir/arena.h"

/* Sets up node 0 and word 0. */
bool ir_storage_init(job *job, pdlvm_ir *ir);

/* Gives zeroed IR the nodes and words of another, under the same ids. */
bool ir_storage_copy(job *job, pdlvm_ir *copy, const pdlvm_ir *ir);
void ir_storage_free(const job *job, pdlvm_ir *ir);

bool ir_storage_find_nodes(job *job, pdlvm_ir *ir);

/* Zeroed but for its id and state, and so is its cold part. */
static ALWAYS_INLINE ir_node *ir_node_take(job *job, pdlvm_ir *ir, uint32_t kind) {
    if (FAILS_ON_PURPOSE(job))
        return NULL;
    if (UNLIKELY(!(ir->next_node % IR_CHUNK_NODES)) && !ir->free_nodes.first &&
        !ir_storage_find_nodes(job, ir))
        return NULL;
    ir_id id = ir->free_nodes.first ? ir->free_nodes.first : ir->next_node++;
    ir_node *node = ir_get(ir, id);
    *ir_get_cold(ir, id) = (ir_cold){0};
    uint32_t generation = 0;
    if (ir->free_nodes.first) {
        ir->free_nodes.first = node->next;
        generation = node->state;
    }
    memset(node, 0, sizeof *node);
    node->id = id;
    node->state = generation | kind;
    return node;
}

void ir_node_release(pdlvm_ir *ir, ir_node *node);

/* Runs up to this length have a free list per size, and longer ones per power of two. */
enum { IR_EXACT_WORDS = 32 };

ir_words_id ir_words_take_any(job *job, pdlvm_ir *ir, size_t count);

/* A run of at least one word, not zeroed. Gives 0 on failure. */
static ALWAYS_INLINE ir_words_id ir_words_take(job *job, pdlvm_ir *ir, size_t count) {
    if (FAILS_ON_PURPOSE(job))
        return 0;
    if (count > IR_EXACT_WORDS || ir->free_words[count].first ||
        count > ir->word_limit - ir->next_word)
        return ir_words_take_any(job, ir, count);
    ir->next_word += (uint32_t)count;
    return ir->next_word - (uint32_t)count;
}

void ir_words_release(pdlvm_ir *ir, ir_words_id words, size_t count);

/* How many words a run that was taken for `count` really has. */
size_t ir_words_capacity(size_t count);

/* For views. Frees the rest of the chunks in use, so that others may have it. */
void ir_storage_round_off(pdlvm_ir *ir);

/* Lets the view reach the chunks that the whole has now. */
bool ir_storage_catch_up(job *job, pdlvm_ir *view);
void ir_storage_give_back(pdlvm_ir *view);

#endif
