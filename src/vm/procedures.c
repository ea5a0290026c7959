#include "vm/procedures.h"

/* The callee's loops follow its registers. */
typedef struct vm_activation {
    vm_register *caller_frame;
    vm_loop *caller_loops;
    const uint32_t *call;
    uint32_t register_count;
    vm_register frame[];
} vm_activation;

/* Each depth keeps its activation, which grows to fit the largest procedure that is called there.
 */
static vm_activation *make_room(pdlvm_vm *vm, const bc_function *callee) {
    uint32_t register_count = callee->register_count;
    if (vm->call_depth == vm->activations.count) {
        if (vm->call_depth == limit_of(&vm->job, LIMIT_CALL_DEPTH)) {
            (void)JOB_PAST_LIMIT(&vm->job, LIMIT_CALL_DEPTH, NOWHERE,
                                 callee->is_constraint ? "a Constraint calls itself deeper than"
                                                       : "a Rewrite calls itself deeper than");
            return NULL;
        }
        if (!VEC_RESERVE(&vm->job, &vm->activations, 1))
            return NULL;
    }
    vm_activation *made = job_alloc_zeroed(&vm->job, 1,
                                           sizeof *made + register_count * sizeof(vm_register) +
                                               vm->program->loop_depth * sizeof(vm_loop));
    if (!made)
        return NULL;
    made->register_count = register_count;
    if (vm->call_depth == vm->activations.count)
        vm->activations.count++;
    else
        job_free(&vm->job, vm->activations.items[vm->call_depth]);
    return vm->activations.items[vm->call_depth] = made;
}

vm_register *procedure_enter(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    if (!vm_spend_steps(vm, STEPS_PER_VISIT))
        return NULL;
    bc_call_site call = bc_read_call_site(pc);
    const bc_function *function = &vm->program->module.functions.items[call.callee];
    vm_activation *callee =
        vm->call_depth < vm->activations.count ? vm->activations.items[vm->call_depth] : NULL;
    if (UNLIKELY(!callee || callee->register_count < function->register_count))
        callee = make_room(vm, function);
    if (!callee)
        return NULL;
    vm->call_depth++;
    for (uint32_t i = 0; i < call.arguments->count; i++)
        callee->frame[i] = *register_at(frame, call.arguments->items[i]);
    callee->call = pc;
    callee->caller_frame = frame;
    callee->caller_loops = vm->loops;
    vm->loops = (vm_loop *)(callee->frame + callee->register_count);
    return callee->frame;
}

static const vm_activation *pop_activation(pdlvm_vm *vm) {
    const vm_activation *callee = vm->activations.items[--vm->call_depth];
    vm->loops = callee->caller_loops;
    return callee;
}

vm_resumption procedure_return(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    const bc_list *results = BC_READ(return, pc).results;
    const vm_activation *callee = pop_activation(vm);
    vm_register *caller = callee->caller_frame;
    bc_call_site call = bc_read_call_site(callee->call);
    for (uint32_t i = 0; i < results->count; i++)
        *register_at(caller, call.results->items[i]) = *register_at(frame, results->items[i]);
    return (vm_resumption){caller,
                           call.is_negated ? vm->program->code.items + call.otherwise : call.next};
}

vm_resumption procedure_decline(pdlvm_vm *vm) {
    const vm_activation *callee = pop_activation(vm);
    bc_try_call_fields call = BC_READ(try_call, callee->call);
    clear_registers(vm->ir, callee->caller_frame, call.results);
    return (vm_resumption){callee->caller_frame,
                           call.is_negated ? call.next : vm->program->code.items + call.otherwise};
}

enum { STUB_ARGUMENT, STUB_RESULT, STUB_VERDICT, STUB_REGISTERS };

static uint32_t stub_register(uint32_t number, item_kind kind) {
    return number * REGISTER_SIZE + kind;
}

static uint32_t argument_register(const bc_module *module, uint32_t function) {
    return stub_register(STUB_ARGUMENT,
                         bc_register_kind(module, &module->functions.items[function], 0));
}

bool procedure_link_stub(job *job, pdlvm_program *program, uint32_t function) {
    const bc_module *module = &program->module;
    uint32_t result_count = module->functions.items[function].result_count;
    id_vec *code = &program->code;
    uint32_t end = code->count;
    program->stubs[function] = end + 1;
    return id_vec_append(job, code,
                         WORDS(BC_FINALIZE, BC_TRY_CALL, function, false, 1,
                               argument_register(module, function), result_count)) &&
           (!result_count || VEC_PUSH(job, code, stub_register(STUB_RESULT, PDLVM_KIND_TYPES))) &&
           id_vec_append(job, code,
                         WORDS(end, BC_LOAD, stub_register(STUB_VERDICT, PDLVM_KIND_ATTR), true,
                               BC_FINALIZE));
}

bool procedure_call(pdlvm_vm *vm, uint32_t function, uint32_t argument, id_span *types) {
    const pdlvm_program *program = vm->program;
    vm_register frame[STUB_REGISTERS] = {0};
    set_single(vm->ir, frame, argument_register(&program->module, function), argument);
    const uint32_t *pc = vm->pc;
    bool ok = vm_execute(vm, program->code.items + program->stubs[function], frame);
    vm->pc = pc;
    if (types)
        *types = (id_span){frame[STUB_RESULT].items, frame[STUB_RESULT].count};
    return ok && frame[STUB_VERDICT].id;
}

pdlvm_place procedure_place(const pdlvm_program *program, uint32_t function) {
    return program_place_of(program, program->code.items + program->stubs[function]);
}
