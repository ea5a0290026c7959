#include "driver/batch.h"

#include "ir/walk.h"
#include "rules/rule_ops.h"

void batch_start(const run *self, op_batch *batch) {
    batch->next = ir_first_nested(self->ir, self->scope);
}

/* The walk waits for one load after another, and meanwhile the first pass costs nothing. */
static NOINLINE void take_ops(const run *self, prefilter filter, op_batch *batch) {
    const pdlvm_ir *ir = self->ir;
    const ir_node *op = batch->next, *scope = self->scope;
    filtered_op *end = batch->candidates;
    uint64_t count = 0, operands = 0;
    for (; count < BATCH_SIZE && op->id; op = ir_next_nested(ir, op, scope), count++) {
        end = prefilter_append(&filter, op, end);
        operands += op->operand_count;
    }
    batch->next = op;
    batch->end = end;
    batch->op_count = count;
    batch->operand_count = operands;
}

static COLD filtered_op *drop_rule_ops(const pdlvm_ir *ir, filtered_op *first,
                                       const filtered_op *end) {
    filtered_op *kept = first;
    for (; first < end; first++)
        if (!is_rule_op(ir, first->op))
            *kept++ = *first;
    return kept;
}

filtered_op *batch_refine(const run *self, filtered_op *first, filtered_op *end) {
    end = prefilter_by_details(&self->vm->phase->prefilter, self->ir, first, end);
    if (self->options.flags & PDLVM_RUN_SKIP_RULE_OPS)
        end = drop_rule_ops(self->ir, first, end);
    for (const filtered_op *each = first; each < end; each++)
        vm_fetch_branch(self->vm, each);
    return end;
}

bool batch_advance(const run *self, op_batch *batch) {
    take_ops(self, self->vm->phase->prefilter, batch);
    batch->end = batch_refine(self, batch->candidates, batch->end);
    return batch->op_count != 0;
}
