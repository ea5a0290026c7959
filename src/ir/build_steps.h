/* The steps of building an op. They are inline for the mirror, which builds many in one loop. */
#ifndef PDLVM_IR_BUILD_STEPS_H
#define PDLVM_IR_BUILD_STEPS_H

#include "ir/build.h"
#include "ir/storage.h"
#include "ir/use_count.h"

/* Room for 24 halvings between neighbours before any op is renumbered. */
#define ORDER_STRIDE ((uint64_t)1 << 24)

static inline size_t use_words(size_t operand_count) {
    return operand_count * IR_USE_WORDS + (operand_count > IR_HEAD_OPERANDS ? operand_count : 0);
}

static inline void link_use(pdlvm_ir *ir, ir_words_id use, ir_use *link, ir_node *value,
                            ir_words_id prev) {
    ir_words_id *from = prev ? &ir_get_use(ir, prev)->next : &value->first_use;
    value->state |= value->first_use ? IR_USED_AGAIN : 0;
    link->prev = prev;
    link->next = *from;
    *from = use;
    if (link->next)
        ir_get_use(ir, link->next)->prev = use;
    if (UNLIKELY(value->state & IR_COUNTED))
        ir_use_count_gain(ir, use, value);
}

static ALWAYS_INLINE void unlink_use(pdlvm_ir *ir, const ir_use *link, ir_node *value) {
    *(link->prev ? &ir_get_use(ir, link->prev)->next : &value->first_use) = link->next;
    if (link->next)
        ir_get_use(ir, link->next)->prev = link->prev;
    /* If one use is left, it is this one's only neighbour, and has no other. */
    const ir_use *neighbour = ir_get_use(ir, link->prev ? link->prev : link->next);
    if (!(neighbour->prev | neighbour->next))
        value->state &= ~(uint32_t)IR_USED_AGAIN;
    if (UNLIKELY(value->state & IR_COUNTED))
        ir_use_count_lose(ir, link, value);
}

static inline void store_operand(pdlvm_ir *ir, ir_node *op, uint32_t index, const ir_node *value) {
    if (index < IR_HEAD_OPERANDS) {
        op->head_operands[index] = value->id;
        op->shape.producers[index] = term_digest(ir_value_owner(ir, value)->name);
    }
    if (UNLIKELY(op->operand_count > IR_HEAD_OPERANDS))
        ir_words(ir, ir_use_of_operand(ir, op, op->operand_count))[index] = value->id;
}

/* The nodes taken so far stay unreachable in the arena, and no handle can name the op. */
static inline ir_node *abandon(ir_node *op) {
    op->state |= IR_ERASED;
    return NULL;
}

/* An op with room for its operands, which are yet to be added. */
static ALWAYS_INLINE ir_node *start_op(job *job, pdlvm_ir *ir, term_id name, uint32_t operand_count,
                                       id_span result_types, ir_words_id *uses) {
    ir_node *op = ir_node_take(job, ir, IR_OP);
    if (!op)
        return NULL;
    op->name = name;
    op->type = id_span_at(result_types, 0);
    op->operand_count = operand_count;
    op->result_count = result_types.count;
    *uses = 0;
    if (operand_count && !(*uses = ir_words_take(job, ir, use_words(operand_count))))
        return abandon(op);
    ir_get_cold(ir, op->id)->uses = *uses;
    return op;
}

/* Gives it its regions, successors and later results. Nothing may fail after this, since it links
 * the edges. */
bool ir_op_build_extras(job *job, pdlvm_ir *ir, ir_node *op, const ir_op_parts *parts);

/* `links` is where the op's `uses` lie. */
static ALWAYS_INLINE void add_operand(pdlvm_ir *ir, ir_node *op, ir_words_id uses, ir_use *links,
                                      uint32_t index, ir_node *value) {
    links[index].user = op->id;
    link_use(ir, uses + index * IR_USE_WORDS, &links[index], value, 0);
    store_operand(ir, op, index, value);
}

#endif
