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
    const struct prefilter_details *details;
    const uint32_t *entries; /* for each bit, where its branch starts in the code */
    const guard_set *rows;   /* by feature and digest. Those of all roots overlap in one table. */
} prefilter_root;

typedef struct prefilter_details {
    guard_set any[FEATURE_COUNT];       /* those that do not ask about it */
    guard_set if_retyped;               /* those that do not need GUARD_KEEPS_TYPE */
    guard_set if_different[PAIR_COUNT]; /* those that do not need the pair to be the same */
} prefilter_details;

/* The bits of a guard, by what the prefilter must read to test them. */
enum {
    BY_OWN_NODE = 1 << FEATURE_RESULT_TYPE | 1 << FEATURE_ATTRIBUTE | GUARD_FIRST_PAIR,
    BY_PRODUCERS = ((1 << FAR_OPERANDS * FAR_OPERANDS) - 1) << FEATURE_FAR_PRODUCER |
                   ((1 << FAR_OPERANDS) - 1) << (FEATURE_ATTRIBUTE + 1) | GUARD_KEEPS_TYPE,
    BY_LAST_PRODUCER = 1 << (FEATURE_ATTRIBUTE + NEAR_OPERANDS),
    BY_FAR_PAIRS = ((1 << PAIR_COUNT) - 2) * GUARD_FIRST_PAIR,
    BY_USERS = 1 << FEATURE_SOME_USER | 1 << FEATURE_USERS_PRODUCER,
    BY_NEIGHBOURS = BY_PRODUCERS | BY_LAST_PRODUCER | BY_FAR_PAIRS,
    BY_DETAILS = BY_OWN_NODE | 1 << FEATURE_SOME_PRODUCER | BY_NEIGHBOURS | BY_USERS
};

typedef struct {
    const prefilter_root **root_of; /* by name, from `least_name` on; the last is for all others */
    term_id least_name;
    uint32_t name_count;
    VEC(prefilter_root) roots; /* the first is for names that no guard has */
    VEC(prefilter_details) details;
    id_vec entries;
    guard_set *table;
    uint32_t asked;         /* the bits that any guard has */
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
    return self->root_of[at < self->name_count ? at : self->name_count];
}

/* Whether a rule could ever have as its root an op of that name that has no results. */
static inline bool prefilter_may_take_bare_op(const prefilter *self, term_id name) {
    return self->takes_any_bare_op || prefilter_root_of(self, name)->all >> self->takes_any_name;
}

enum { ROW_SIZE = 256 };

static ALWAYS_INLINE guard_set prefilter_allows(const guard_set *rows, uint32_t feature,
                                                uint8_t digest) {
    return rows[feature * ROW_SIZE + digest];
}

/* An op, and the guards that may hold for it. */
typedef struct {
    const ir_node *op;
    const prefilter_root *root;
    guard_set left;
} filtered_op;

/* The first pass filters by the names of the op and of its producers. */
static ALWAYS_INLINE filtered_op prefilter_by_summary(const prefilter *self, const ir_node *op) {
    const prefilter_root *root = prefilter_root_of(self, op->name);
    guard_set left = root->all;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < NEAR_OPERANDS; i++)
        left &= root->any_producer[i] |
                prefilter_allows(root->rows, FEATURE_PRODUCER + i, op->shape.producers[i]);
    if (UNLIKELY(op->shape.attribute == SHAPE_SEGMENT_SIZES))
        left |= root->if_segmented;
    return (filtered_op){op, root, left};
}

/* Writes the op at `end`, and gives the new end: the same if the first pass rules the op out. */
static ALWAYS_INLINE filtered_op *prefilter_append(const prefilter *self, const ir_node *op,
                                                   filtered_op *end) {
    filtered_op found = prefilter_by_summary(self, op);
    *end = found;
    return end + (found.left != 0);
}

/* Runs the later passes, each over all candidates, so that no jump depends on what they find. It
 * drops those that have no guard left, and gives the new end. */
filtered_op *prefilter_by_details(const prefilter *self, const pdlvm_ir *ir, filtered_op *first,
                                  filtered_op *end);

/* Gives the guards that the later passes leave of one op's. */
guard_set prefilter_one_by_details(const prefilter *self, const pdlvm_ir *ir, const ir_node *op,
                                   const prefilter_root *root, guard_set left);

static ALWAYS_INLINE filtered_op prefilter_op(const prefilter *self, const pdlvm_ir *ir,
                                              const ir_node *op) {
    filtered_op found = prefilter_by_summary(self, op);
    if (found.left && (self->asked & BY_DETAILS))
        found.left = prefilter_one_by_details(self, ir, op, found.root, found.left);
    return found;
}

#endif
