/* A path leads from the root of a match to something: "the op that defines operand 1". A question
 * is a test on paths, without its expected answer. Both are interned across a rule set, which is
 * how rules come to share loads and tests. Their ids follow the order of the rules alone. */
#ifndef PDLVM_COMPILE_PATHS_H
#define PDLVM_COMPILE_PATHS_H

#include "base/intern.h"
#include "compile/draft.h"

typedef uint32_t path_id;
typedef uint32_t question_id;

enum {
    /* In place of an opcode: the root, a loop's element or a native's result. The numbers are the
     * question that provides it and an index; 0 and 0 for the root. */
    PATH_GIVEN = BC_OPCODE_LIMIT,
    PATH_MOST_NUMBERS = 3
};

/* The pure instruction that takes the last step. */
typedef struct {
    uint32_t opcode, kind;
    path_id parent; /* 0 for a constant or a given path */
    uint32_t number_count, numbers[PATH_MOST_NUMBERS];
} path;

/* These give 0 on failure, and path 0 reads as all zeros. */
path_id path_step(job *job, interner *table, uint32_t opcode, bc_kind kind, path_id parent,
                  id_span numbers);
path_id path_given(job *job, interner *table, bc_kind kind, question_id question, uint32_t index);
const path *path_get(const interner *table, path_id id);

/* A question's words are its opcode's fields up to the answer, with paths for registers. For a call
 * they are the native, the negation, the count of arguments, their paths and the results' kinds.
 * For a loop they are the range, and how many loops came before it. */
question_id question_of(job *job, interner *table, bc_opcode opcode, id_span words);

static inline bc_opcode question_opcode(const interner *table, question_id id) {
    return (bc_opcode)interner_get(table, id)->kind;
}

static inline id_span question_words(const interner *table, question_id id) {
    const term *found = interner_get(table, id);
    return (id_span){term_data(found), found->data_size / (uint32_t)sizeof(uint32_t)};
}

/* Which paths are in registers at the point that a draft has reached. Start it zeroed. */
typedef struct {
    id_vec registers; /* by path */
    id_vec trail;     /* a path and its former register, for each change */
    id_vec pending;
} path_cache;

draft_register path_register(const path_cache *cache, path_id id);
void path_provide(job *job, path_cache *cache, path_id id, draft_register holder);

/* Adds the steps that are missing. The given path that they start from must be provided. */
draft_register path_load(draft *code, const interner *table, path_cache *cache, path_id id);

/* Forgets what was loaded since `trail.count` was `mark`. */
void path_cache_rewind(path_cache *cache, uint32_t mark);
void path_cache_free(const job *job, path_cache *cache);

#endif
