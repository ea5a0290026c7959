/* A path leads from the root of a match to something: "the op that defines operand 1". A question
 * is a test on paths, without its expected answer. Both are interned across a rule set, which is
 * how rules come to share loads and tests. Their ids follow the order of the rules alone. */
#ifndef PDLVM_COMPILE_PATHS_H
#define PDLVM_COMPILE_PATHS_H

#include "base/intern.h"
#include "compile/draft.h"

typedef uint32_t path_id;
typedef uint32_t question_id;

/* Each is the words of an instruction, with a path for each input and a kind for each output.
 * A path's is the pure instruction that takes its last step. A question's target is 0 for failure
 * and 1 for success; it ends early if it has an answer; and a loop's has one more word, which says
 * how many loops are around it. Two more forms have no opcode: */
enum {
    /* The root, a loop's element or index, a native's result, or what a rewriter holds: a kind, the
     * question that provides it or 0, and a number. */
    PATH_GIVEN = BC_OPCODE_LIMIT,
    /* Whether it is negated, and the start and count of its tests among the nested ones. */
    QUESTION_MATCH
};

/* Gives 0 on failure, which reads as a given path of no kind. */
static inline uint32_t words_intern(job *job, interner *table, id_span words) {
    term_key key = {.kind = 1, .data = words.items, .data_size = words.count * sizeof(uint32_t)};
    return job_ok(job) ? interner_add(job, table, &key) : 0;
}

static inline id_span interned_words(const interner *table, uint32_t id) {
    static const uint32_t nothing[] = {PATH_GIVEN, PDLVM_KIND_NONE, 0, 0};
    const term *found = interner_get(table, id);
    return id ? (id_span){term_data(found), found->data_size / (uint32_t)sizeof(uint32_t)}
              : (id_span){nothing, COUNT_OF(nothing)};
}

path_id path_given(job *job, interner *table, bc_kind kind, question_id question, uint32_t number);

static inline bc_kind path_kind(const interner *table, path_id id) {
    return (bc_kind)interned_words(table, id).items[1];
}

/* Gives how many inputs the path has, and the last of them. */
uint32_t path_inputs(const interner *table, path_id id, path_id *last);

/* Which paths are in registers at the point that a draft has reached. Start it zeroed. */
typedef struct {
    id_vec registers; /* by path */
    id_vec trail;     /* a path and its former register, for each change */
    id_vec pending;
} path_cache;

static inline draft_register path_register(const path_cache *cache, path_id id) {
    return id < cache->registers.count ? cache->registers.items[id] : 0;
}

void path_provide(job *job, path_cache *cache, path_id id, draft_register holder);

/* Adds the steps that are missing. The given path that they start from must be provided. */
draft_register path_load(draft *code, const interner *table, path_cache *cache, path_id id);

/* Forgets what was loaded since `trail.count` was `mark`. */
void path_cache_rewind(path_cache *cache, uint32_t mark);
void path_cache_free(const job *job, path_cache *cache);

#endif
