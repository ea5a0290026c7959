#include "vm/prefilter.h"

#include <assert.h>

static_assert((int)NEAR_OPERANDS <= (int)IR_HEAD_OPERANDS, "near operands lie in the op's node");

/* What a pass works with. It tests only those features that some guard has `asked` about. */
typedef struct {
    const pdlvm_ir *ir;
    uint32_t asked;
    const ir_node *op;
    const guard_set *rows;
    const prefilter_details *details;
} subject;

static ALWAYS_INLINE const ir_node *producer_of(const subject *of, uint32_t operand) {
    return ir_value_owner(of->ir, ir_get(of->ir, of->op->head_operands[operand]));
}

static ALWAYS_INLINE guard_set passing(const subject *of, uint32_t feature, uint8_t digest) {
    return of->details->any[feature] | prefilter_allows(of->rows, feature, digest);
}

/* This is arithmetic because a compiler might turn a conditional into a branch. */
static ALWAYS_INLINE guard_set all_if(bool condition) {
    return (guard_set)0 - condition;
}

static ALWAYS_INLINE guard_set passing_pair(const subject *of, uint32_t pair, ir_id a, ir_id b) {
    return of->details->if_different[pair] | all_if(a == b);
}

static ALWAYS_INLINE guard_set allowed_by_some_producer(const subject *of, uint32_t feature,
                                                        const ir_node *op) {
    guard_set allowed = all_if(op->operand_count > NEAR_OPERANDS);
#pragma GCC unroll 3
    for (uint32_t i = 0; i < NEAR_OPERANDS; i++)
        allowed |= prefilter_allows(of->rows, feature, op->shape.producers[i]);
    return allowed;
}

static ALWAYS_INLINE guard_set by_producers(const subject *of) {
    const ir_node *first = ir_get(of->ir, of->op->head_operands[0]);
    guard_set kept = all_if(true);
    if (of->asked & GUARD_KEEPS_TYPE)
        kept = of->details->if_retyped | all_if(first->type == of->op->type);
#pragma GCC unroll 2
    for (uint32_t i = 0; i < FAR_OPERANDS; i++) {
        const ir_shape *shape = &producer_of(of, i)->shape;
        kept &= passing(of, FEATURE_ATTRIBUTE + 1 + i, shape->attribute);
#pragma GCC unroll 2
        for (uint32_t k = 0; k < FAR_OPERANDS; k++)
            kept &= passing(of, FEATURE_FAR_PRODUCER + i * FAR_OPERANDS + k, shape->producers[k]);
    }
    return kept;
}

static ALWAYS_INLINE guard_set by_near_features(const subject *of) {
    const ir_node *op = of->op;
    guard_set kept = of->asked & BY_PRODUCERS ? by_producers(of) : all_if(true);
    if (of->asked & 1 << FEATURE_RESULT_TYPE)
        kept &= passing(of, FEATURE_RESULT_TYPE, term_digest(op->type));
    if (of->asked & 1 << FEATURE_ATTRIBUTE)
        kept &= passing(of, FEATURE_ATTRIBUTE, op->shape.attribute);
    if (of->asked & GUARD_FIRST_PAIR)
        kept &= passing_pair(of, 0, op->head_operands[0], op->head_operands[1]);
    if (of->asked & 1 << FEATURE_SOME_PRODUCER)
        kept &= of->details->any[FEATURE_SOME_PRODUCER] |
                allowed_by_some_producer(of, FEATURE_SOME_PRODUCER, op);
    return kept;
}

static ALWAYS_INLINE guard_set by_far_features(const subject *of) {
    const ir_node *ops[] = {of->op, producer_of(of, 0), producer_of(of, 1)};
    guard_set kept = all_if(true);
#pragma GCC unroll 10
    for (uint32_t pair = 1; pair < PAIR_COUNT; pair++) {
        uint32_t a = compared_pairs[pair][0], b = compared_pairs[pair][1];
        kept &= passing_pair(of, pair, ops[a / FAR_OPERANDS]->head_operands[a % FAR_OPERANDS],
                             ops[b / FAR_OPERANDS]->head_operands[b % FAR_OPERANDS]);
    }
    if (of->asked & BY_LAST_PRODUCER)
        kept &= passing(of, FEATURE_ATTRIBUTE + NEAR_OPERANDS,
                        producer_of(of, NEAR_OPERANDS - 1)->shape.attribute);
    return kept;
}

/* The first uses are taken without a jump: past the last, the null use has the null user. */
static ALWAYS_INLINE guard_set by_users(const subject *of) {
    enum { USUAL_USES = 2, MOST_USES = 16 };
    guard_set by_name = of->details->any[FEATURE_SOME_USER];
    guard_set by_producer = of->details->any[FEATURE_USERS_PRODUCER];
    ir_words_id use = of->op->first_use;
    for (uint32_t seen = 0; seen < USUAL_USES || (use && seen < MOST_USES); seen++) {
        const ir_use *link = ir_get_use(of->ir, use);
        const ir_node *user = ir_get(of->ir, link->user);
        by_name |= prefilter_allows(of->rows, FEATURE_SOME_USER, term_digest(user->name));
        by_producer |= allowed_by_some_producer(of, FEATURE_USERS_PRODUCER, user);
        use = link->next;
    }
    return (by_name & by_producer) | all_if(use | (of->op->result_count > 1));
}

static ALWAYS_INLINE bool has_segment_sizes(const subject *of) {
    return of->op->shape.attribute == SHAPE_SEGMENT_SIZES ||
           producer_of(of, 0)->shape.attribute == SHAPE_SEGMENT_SIZES ||
           producer_of(of, 1)->shape.attribute == SHAPE_SEGMENT_SIZES;
}

typedef guard_set pass(const subject *of);

static ALWAYS_INLINE guard_set run_on(pass *filter, uint32_t asked, const pdlvm_ir *ir,
                                      const ir_node *op, const prefilter_root *root) {
    const subject of = {ir, asked, op, root->rows, root->details};
    guard_set allowed = filter(&of);
    if ((asked & GUARD_ASSUMES_NO_SEGMENTS) && UNLIKELY(has_segment_sizes(&of)))
        allowed |= root->if_segmented;
    return allowed;
}

static ALWAYS_INLINE filtered_op *run_on_all(pass *filter, uint32_t asked, const pdlvm_ir *ir,
                                             filtered_op *first, const filtered_op *end) {
    filtered_op *kept = first;
    for (const filtered_op *each = first; each < end; each++) {
        guard_set left = each->left & run_on(filter, asked, ir, each->op, each->root);
        *kept = (filtered_op){each->op, each->root, left};
        kept += left != 0;
    }
    return kept;
}

enum {
    NEAR_FEATURES = BY_OWN_NODE | 1 << FEATURE_SOME_PRODUCER | BY_PRODUCERS,
    FAR_FEATURES = BY_FAR_PAIRS | BY_LAST_PRODUCER
};

filtered_op *prefilter_by_details(const prefilter *self, const pdlvm_ir *ir, filtered_op *first,
                                  filtered_op *end) {
    uint32_t asked = self->asked;
    if (asked & NEAR_FEATURES)
        end = run_on_all(by_near_features, asked, ir, first, end);
    if (asked & FAR_FEATURES)
        end = run_on_all(by_far_features, asked, ir, first, end);
    if (asked & BY_USERS) {
        for (const filtered_op *each = first; each < end; each++)
            PREFETCH(ir_get_use(ir, each->op->first_use));
        end = run_on_all(by_users, asked, ir, first, end);
    }
    return end;
}

guard_set prefilter_one_by_details(const prefilter *self, const pdlvm_ir *ir, const ir_node *op,
                                   const prefilter_root *root, guard_set left) {
    uint32_t asked = self->asked;
    left &= run_on(by_near_features, asked, ir, op, root);
    if ((asked & FAR_FEATURES) && left)
        left &= run_on(by_far_features, asked, ir, op, root);
    return (asked & BY_USERS) && left ? left & run_on(by_users, asked, ir, op, root) : left;
}
