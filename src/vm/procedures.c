#include "vm/procedures.h"

/* The callee's loops follow its registers. */
typedef struct vm_activation {
    vm_register *caller_frame;
    vm_loop *caller_loops;
    const uint32_t *caller_results;
    vm_register frame[];
} vm_activation;

static bool add_activation(pdlvm_vm *vm) {
    const pdlvm_program *program = vm->program;
    if (vm->call_depth == CALL_DEPTH_LIMIT)
        return JOB_FAIL(&vm->job, PDLVM_ERR_LIMIT, NOWHERE,
                        "a Rewrite has called itself past the depth limit of %d", CALL_DEPTH_LIMIT);
    if (!VEC_RESERVE(&vm->job, &vm->activations, 1))
        return false;
    vm_activation *added =
        job_alloc_zeroed(&vm->job, 1,
                         sizeof *added + program->rewriter_registers * sizeof(vm_register) +
                             program->loop_depth * sizeof(vm_loop));
    if (added)
        vm->activations.items[vm->activations.count++] = added;
    return added != NULL;
}

vm_register *procedure_enter(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    if (!vm_spend_steps(vm, STEPS_PER_VISIT) ||
        (vm->call_depth == vm->activations.count && !add_activation(vm)))
        return NULL;
    vm_activation *callee = vm->activations.items[vm->call_depth++];
    const uint32_t *arguments = pc + 2;
    for (uint32_t i = 0; i < arguments[0]; i++)
        callee->frame[i] = *register_at(frame, arguments[1 + i]);
    callee->caller_frame = frame;
    callee->caller_loops = vm->loops;
    callee->caller_results = past_list(arguments);
    vm->loops = (vm_loop *)(callee->frame + vm->program->rewriter_registers);
    return callee->frame;
}

vm_resumption procedure_leave(pdlvm_vm *vm, vm_register *frame, const uint32_t *results) {
    const vm_activation *callee = vm->activations.items[--vm->call_depth];
    for (uint32_t i = 1; i <= results[0]; i++)
        *register_at(callee->caller_frame, callee->caller_results[i]) =
            *register_at(frame, results[i]);
    vm->loops = callee->caller_loops;
    return (vm_resumption){callee->caller_frame, past_list(callee->caller_results)};
}
