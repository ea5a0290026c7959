/* The driver that only matches. */
#include "driver/run.h"
#include "ir/handle.h"
#include "ir/walk.h"

#include <stdlib.h>

enum { OPS_PER_GRANT = 1024, USE_BYTES_AHEAD = 512 };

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

static void match_all(run *self, pdlvm_match_handler on_match, void *user) {
    pdlvm_vm *vm = self->vm;
    const pdlvm_ir *ir = self->ir;
    uint64_t operands = 0;
    for (const ir_node *op = ir_first_nested(ir, self->scope); op->id;
         op = ir_next_preorder(ir, op, self->scope)) {
        operands += op->operand_count;
        /* The uses of the next ops lie after these, and natives often count uses. */
        PREFETCH_PAST(ir_words(ir, op->uses), USE_BYTES_AHEAD);
        if (UNLIKELY(++vm->report.ops % OPS_PER_GRANT == 0)) {
            run_grant_budgets(self, OPS_PER_GRANT + operands);
            operands = 0;
        }
        if (!vm_match_op(vm, op))
            return;
        if (!vm->matches.count)
            continue;
        vm->report.matches += vm->matches.count;
        for (uint32_t i = 0; i < vm->matches.count; i++)
            vm->rule_counts[vm->matches.items[i].rule]++;
        if (on_match && !report_matches(vm, on_match, user))
            return;
        vm->matches.count = 0;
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
