#include "driver/batch.h"

#include "ir/walk.h"
#include "rules/rule_ops.h"

void batch_start(const run *self, op_batch *batch) {
    batch->next = ir_first_nested(self->ir, self->scope);
}

static void take_ops(const run *self, op_batch *batch) {
    const pdlvm_ir *ir = self->ir;
    const ir_node *op = batch->next;
    uint64_t count = 0, operands = 0;
    for (; count < BATCH_SIZE && op->id; op = ir_next_preorder(ir, op, self->scope)) {
        batch->ops[count++] = op;
        operands += op->operand_count;
    }
    batch->next = op;
    batch->op_count = count;
    batch->operand_count = operands;
}

static uint64_t filter_all_by_summary(prefilter filter, op_batch *batch) {
    candidate *end = batch->candidates;
    for (uint64_t i = 0, count = batch->op_count; i < count; i++) {
        const ir_node *op = batch->ops[i];
        const prefilter_root *root = prefilter_root_of(&filter, op->name);
        guard_set left = prefilter_by_summary(root, op);
        *end = (candidate){op, root, left};
        end += left != 0;
    }
    return (uint64_t)(end - batch->candidates);
}

static uint64_t filter_all_by_details(const pdlvm_vm *vm, candidate *ops, uint64_t count) {
    const prefilter *filter = &vm->phase->prefilter;
    if (filter->asks_about_users)
        for (uint64_t i = 0; i < count; i++)
            PREFETCH(ir_get_use(vm->ir, ops[i].op->first_use));
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i++) {
        candidate each = ops[i];
        if (each.root->detailed)
            each.left = prefilter_by_details(filter, each.root, vm->ir, each.op, each.left);
        ops[kept] = each;
        kept += each.left != 0;
    }
    return kept;
}

static COLD uint64_t drop_rule_ops(const pdlvm_ir *ir, candidate *ops, uint64_t count) {
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i++)
        if (!is_rule_op(ir, ops[i].op))
            ops[kept++] = ops[i];
    return kept;
}

bool batch_advance(const run *self, op_batch *batch) {
    take_ops(self, batch);
    uint64_t count = filter_all_by_summary(self->vm->phase->prefilter, batch);
    count = filter_all_by_details(self->vm, batch->candidates, count);
    if (self->options.flags & PDLVM_RUN_SKIP_RULE_OPS)
        count = drop_rule_ops(self->ir, batch->candidates, count);
    for (uint64_t i = 0; i < count; i++)
        vm_fetch_branch(self->vm, batch->candidates[i].root, batch->candidates[i].left);
    batch->candidate_count = count;
    return batch->op_count != 0;
}
