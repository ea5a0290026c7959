/* Between nodes and the public handles. A handle that is none, stale or of another kind gives the
 * null node. */
#ifndef PDLVM_IR_HANDLE_H
#define PDLVM_IR_HANDLE_H

#include "ir/arena.h"
#include "pdlvm/ir.h"

#define HANDLE_OF(type, node) ((type){(node)->id, (node)->state >> IR_GENERATION_SHIFT})

static inline ir_node *node_of_handle(const pdlvm_ir *ir, ir_id id, uint32_t generation,
                                      uint32_t kinds) {
    ir_node *node = ir_get(ir, id < ir->next_node ? id : 0);
    bool is_live = node->state >> IR_GENERATION_SHIFT == generation && !(node->state & IR_ERASED);
    return LIKELY(is_live && (kinds >> ir_kind(node) & 1)) ? node : ir_get(ir, 0);
}

static inline ir_node *node_of_op(const pdlvm_ir *ir, pdlvm_op op) {
    return node_of_handle(ir, op.id, op.generation, 1 << IR_OP);
}

static inline ir_node *node_of_value(const pdlvm_ir *ir, pdlvm_value value) {
    ir_node *node = node_of_handle(ir, value.id, value.generation,
                                   1 << IR_OP | 1 << IR_RESULT | 1 << IR_ARGUMENT);
    return LIKELY(node->type) ? node : ir_get(ir, 0);
}

static inline ir_node *node_of_block(const pdlvm_ir *ir, pdlvm_block block) {
    return node_of_handle(ir, block.id, block.generation, 1 << IR_BLOCK);
}

static inline ir_node *node_of_region(const pdlvm_ir *ir, pdlvm_region region) {
    return node_of_handle(ir, region.id, region.generation, 1 << IR_REGION);
}

static inline pdlvm_op op_handle(const ir_node *node) {
    return HANDLE_OF(pdlvm_op, node);
}

static inline pdlvm_value value_handle(const ir_node *node) {
    return HANDLE_OF(pdlvm_value, node);
}

static inline pdlvm_block block_handle(const ir_node *node) {
    return HANDLE_OF(pdlvm_block, node);
}

static inline pdlvm_region region_handle(const ir_node *node) {
    return HANDLE_OF(pdlvm_region, node);
}

#endif
