/* The driver that only matches. */
#include "driver/run.h"
#include "ir/handle.h"
#include "ir/walk.h"

#include <stdlib.h>

enum { BATCH_SIZE = 128 };

static int compare_matches(const void *left, const void *right) {
    const vm_match *a = left;
    const vm_match *b = right;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return a->number < b->number ? -1 : a->number > b->number;
}

static bool report_matches(pdlvm_vm *vm, pdlvm_match_handler on_match, void *user) {
    qsort(vm->matches.items, vm->matches.count, sizeof(vm_match), compare_matches);
    for (uint32_t i = 0; i < vm->matches.count && job_ok(&vm->job); i++) {
        const vm_match *match = &vm->matches.items[i];
        pdlvm_match_info info = {op_handle(vm->root), match->rule,
                                 (uint32_t)(match->priority >> PRIORITY_BENEFIT_SHIFT)};
        pdlvm_status status = on_match(&info, user);
        vm->job.status = job_ok(&vm->job) ? status : vm->job.status;
    }
    return job_ok(&vm->job);
}

typedef struct {
    const ir_node *op;
    const sieve_root *root;
    guard_set left;
} candidate;

static bool match_one(pdlvm_vm *vm, candidate found, pdlvm_match_handler on_match, void *user) {
    if (!vm_run_matcher(vm, found.op, found.root, found.left))
        return false;
    if (!vm->matches.count)
        return true;
    vm->report.matches += vm->matches.count;
    for (uint32_t i = 0; i < vm->matches.count; i++)
        vm->rule_counts[vm->matches.items[i].rule]++;
    bool ok = !on_match || report_matches(vm, on_match, user);
    vm->matches.count = 0;
    return ok;
}

static COLD uint64_t drop_rule_ops(const pdlvm_ir *ir, candidate *ops, uint64_t count) {
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i++)
        if (!is_rule_op(ir, ops[i].op))
            ops[kept++] = ops[i];
    return kept;
}

static uint64_t sift_candidates(const sieve *filter, const pdlvm_ir *ir, candidate *ops,
                                uint64_t count) {
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i++) {
        candidate each = ops[i];
        if (each.root->detailed)
            each.left = sift_finely(filter, each.root, ir, each.op, each.left);
        ops[kept] = each;
        kept += each.left != 0;
    }
    return kept;
}

/* Nothing changes, so a batch of ops can be sifted with no branch on the outcome. */
static void match_all(run *self, pdlvm_match_handler on_match, void *user) {
    pdlvm_vm *vm = self->vm;
    const pdlvm_ir *ir = self->ir;
    const sieve filter = vm->program->sieve;
    for (const ir_node *op = ir_first_nested(ir, self->scope); op->id;) {
        candidate candidates[BATCH_SIZE];
        uint64_t ops = 0, operands = 0, candidate_count = 0;
        for (; op->id && ops < BATCH_SIZE; op = ir_next_preorder(ir, op, self->scope), ops++) {
            operands += op->operand_count;
            const sieve_root *root = sieve_root_of(&filter, op->name);
            guard_set left = sift_roughly(root, op);
            candidates[candidate_count] = (candidate){op, root, left};
            candidate_count += left != 0;
        }
        candidate_count = sift_candidates(&filter, ir, candidates, candidate_count);
        for (uint64_t i = 0; i < candidate_count; i++)
            vm_fetch_branch(vm, candidates[i].root, candidates[i].left);
        if (self->options.flags & PDLVM_RUN_SKIP_RULE_OPS)
            candidate_count = drop_rule_ops(ir, candidates, candidate_count);
        vm->report.ops += ops;
        run_grant_budgets(self, ops + operands);
        if (!run_note_work(self, (uint32_t)ops * STEPS_PER_VISIT))
            return;
        for (uint64_t i = 0; i < candidate_count; i++)
            if (!match_one(vm, candidates[i], on_match, user))
                return;
    }
}

pdlvm_status pdlvm_match(pdlvm_vm *vm, pdlvm_ir *ir, const pdlvm_run_options *options,
                         pdlvm_match_handler on_match, void *user) {
    run self;
    pdlvm_status status = run_begin(&self, vm, ir, options);
    if (status != PDLVM_OK)
        return status;
    vm->lists_matches = true;
    vm->matches.count = 0;
    match_all(&self, on_match, user);
    vm->lists_matches = false;
    return run_end(&self);
}
