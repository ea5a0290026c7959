/* The linked form of the matcher's `select` and its guards: finds the branches that an op may
 * match.
 *
 * A matcher spends most of its time on mispredicted jumps, and the prefilter makes almost none.
 * Each guard for a root's name has a bit. For each feature of the op, a table says which bits its
 * value allows. The bits that are left name the branches to run. A hash collision can only let more
 * bits through. */
#ifndef PDLVM_VM_PREFILTER_H
#define PDLVM_VM_PREFILTER_H

#include "bytecode/guards.h"
#include "bytecode/module.h"
#include "ir/arena.h"

typedef uint64_t guard_set;

/* The guards for one root name. The first pass reads nothing else. */
typedef struct {
    guard_set all;
    guard_set any_producer[NEAR_OPERANDS]; /* those that do not ask what defines the operand */
    guard_set if_segmented;                /* those that segment sizes would overrule */
    guard_set detailed;                    /* those that ask about further features */
    uint32_t details;                      /* in the prefilter's */
    uint32_t first_entry;
    const guard_set *rows; /* by feature and digest. Those of all roots overlap in one table. */
} prefilter_root;

typedef struct {
    guard_set any[FEATURE_COUNT];       /* those that do not ask about it */
    guard_set if_different[PAIR_COUNT]; /* those that do not need the pair to be the same */
    guard_set asks_rare;                /* those that ask about a feature in RARE_FEATURES */
} prefilter_details;

enum {
    RARE_FEATURES = 1 << FEATURE_SOME_PRODUCER | 1 << FEATURE_SOME_USER |
                    1 << FEATURE_USERS_PRODUCER | 1 << FEATURE_ATTRIBUTE |
                    1 << (FEATURE_ATTRIBUTE + NEAR_OPERANDS)
};

typedef struct {
    uint32_t *root_numbers; /* by name, from `least_name` on; the last is for all others */
    term_id least_name;
    uint32_t name_count;
    VEC(prefilter_root) roots; /* the first is for names that no guard has */
    VEC(prefilter_details) details;
    id_vec entries; /* for each bit of each root, where its branch starts in the code */
    guard_set *table;
    bool asks_about_users;
    bool takes_any_name;    /* some guard does, and then the first bit of each root is for those */
    bool takes_any_bare_op; /* and it asks for no result */
} prefilter;

/* `select` is the first instruction of the guards' matcher, and `starts` has the place of each in
 * the code. `constants` are the terms of the module's. */
bool prefilter_build(job *job, prefilter *made, id_span guards, const uint32_t *select,
                     const uint32_t *starts, const term_id *constants);
void prefilter_free(const job *job, prefilter *self);

static ALWAYS_INLINE const prefilter_root *prefilter_root_of(const prefilter *self, term_id name) {
    uint32_t at = name - self->least_name;
    return &self->roots.items[self->root_numbers[at < self->name_count ? at : self->name_count]];
}

/* Whether a rule could ever have as its root an op of that name that has no results. */
static inline bool prefilter_may_take_bare_op(const prefilter *self, term_id name) {
    return self->takes_any_bare_op || prefilter_root_of(self, name)->all >> self->takes_any_name;
}

enum { ROW_SIZE = 256 };

static ALWAYS_INLINE guard_set prefilter_allows(const prefilter_root *root, uint32_t feature,
                                                uint8_t digest) {
    return root->rows[feature * ROW_SIZE + digest];
}

/* The first pass filters by the names of the op and of its producers. */
static ALWAYS_INLINE guard_set prefilter_by_summary(const prefilter_root *root, const ir_node *op) {
    guard_set left = root->all;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < NEAR_OPERANDS; i++)
        left &= root->any_producer[i] |
                prefilter_allows(root, FEATURE_PRODUCER + i, op->shape.producers[i]);
    return UNLIKELY(op->shape.attribute == SHAPE_SEGMENT_SIZES) ? left | root->if_segmented : left;
}

/* The second pass filters by all the other features. */
guard_set prefilter_by_details(const prefilter *filter, const prefilter_root *root,
                               const pdlvm_ir *ir, const ir_node *op, guard_set left);

static ALWAYS_INLINE guard_set prefilter_op(const prefilter *self, const prefilter_root *root,
                                            const pdlvm_ir *ir, const ir_node *op) {
    guard_set left = prefilter_by_summary(root, op);
    return left & root->detailed ? prefilter_by_details(self, root, ir, op, left) : left;
}

#endif
