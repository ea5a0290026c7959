#include "vm/sieve.h"

#include <assert.h>

static_assert((int)NEAR_OPERANDS <= (int)IR_HEAD_OPERANDS, "near operands lie in the op's node");

typedef struct {
    const sieve *sieve;
    const pdlvm_ir *ir;
    term_id name;
} sifting;

static ALWAYS_INLINE guard_set allowed_by(sifting self, uint32_t feature, term_id value) {
    return *sieve_cell(self.sieve, self.name, feature, value);
}

static ALWAYS_INLINE const ir_node *producer(sifting self, const ir_node *op, uint32_t operand) {
    return ir_value_owner(self.ir, ir_get(self.ir, op->head_operands[operand]));
}

/* An op that rules tell by an attribute, such as a constant, mostly has just that one. With more,
 * all guards pass. */
static ALWAYS_INLINE guard_set allowed_by_attribute(sifting self, uint32_t feature,
                                                    const ir_node *op) {
    static const term_id none = 0;
    const term *entries =
        term_get(self.ir->context, op->properties ? op->properties : op->attributes);
    const term_id *value = entries->child_count ? &entries->children[1] : &none;
    bool has_more = (entries->child_count > 2) | ((op->properties != 0) & (op->attributes != 0));
    return allowed_by(self, feature, *value) | all_if(has_more);
}

static guard_set allowed_by_some_producer(sifting self, const ir_node *op) {
    guard_set allowed = all_if(op->operand_count > NEAR_OPERANDS);
    for (uint32_t i = 0; i < NEAR_OPERANDS; i++)
        allowed |= allowed_by(self, FEATURE_SOME_PRODUCER, producer(self, op, i)->name);
    return allowed;
}

static guard_set allowed_by_some_user(sifting self, const ir_node *op) {
    enum { MOST_USES = 16 };
    guard_set allowed = 0;
    ir_words_id use = op->first_use;
    for (uint32_t seen = 0; use && seen < MOST_USES; seen++) {
        const ir_use *link = ir_get_use(self.ir, use);
        allowed |= allowed_by(self, FEATURE_SOME_USER, ir_get(self.ir, link->user)->name);
        use = link->next;
    }
    return allowed | all_if(use || op->result_count > 1);
}

guard_set sift_finely(const sieve *filter, const sieve_root *root, const pdlvm_ir *ir,
                      const ir_node *op, guard_set left) {
    sifting self = {filter, ir, op->name};
    const guard_set *any = filter->details.items[root->details].any;
    guard_set overruled = all_if(op->properties | op->attributes);
    guard_set kept = any[FEATURE_RESULT_TYPE] | allowed_by(self, FEATURE_RESULT_TYPE, op->type);
    if (UNLIKELY(left & ~any[FEATURE_ATTRIBUTE]))
        kept &= any[FEATURE_ATTRIBUTE] | allowed_by_attribute(self, FEATURE_ATTRIBUTE, op);
#pragma GCC unroll 3
    for (uint32_t i = 0; i < NEAR_OPERANDS; i++) {
        const ir_node *near = producer(self, op, i);
        kept &= any[FEATURE_ATTRIBUTE + 1 + i] |
                allowed_by_attribute(self, FEATURE_ATTRIBUTE + 1 + i, near);
        if (i >= FAR_OPERANDS)
            continue;
        overruled |=
            all_if(((near->properties | near->attributes) != 0) & (near->head_operands[0] != 0));
#pragma GCC unroll 2
        for (uint32_t k = 0; k < FAR_OPERANDS; k++) {
            uint32_t feature = FEATURE_FAR_PRODUCER + i * FAR_OPERANDS + k;
            kept &= any[feature] | allowed_by(self, feature, producer(self, near, k)->name);
        }
    }
    left &= kept | (root->if_segmented & overruled);
    if (left & ~any[FEATURE_SOME_PRODUCER])
        left &= any[FEATURE_SOME_PRODUCER] | allowed_by_some_producer(self, op);
    if (left & ~any[FEATURE_SOME_USER])
        left &= any[FEATURE_SOME_USER] | allowed_by_some_user(self, op);
    return left;
}
