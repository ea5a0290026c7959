#include "vm/vm.h"

#include "ir/location.h"
#include "ir/type.h"
#include "vm/conversion.h"

#include <assert.h>

static_assert(sizeof(vm_register) == REGISTER_SIZE, "a register's kind fits below its offset");

enum { LONGEST_RANGE = 1 << 28 };

bool vm_open(job *job, pdlvm_vm *vm, const pdlvm_program *program) {
    size_t register_count = (size_t)program->matcher_registers + program->rewriter_registers;
    vm->match_frame = job_alloc_zeroed(job, register_count, sizeof(vm_register));
    if (!vm->match_frame)
        return false;
    vm->rewrite_frame = vm->match_frame + program->matcher_registers;
    vm->program = vm->loaded_program = program;
    return true;
}

void vm_close(job *job, pdlvm_vm *vm) {
    pdlvm_program_destroy(vm->bound_program);
    job_free(job, vm->match_frame);
    VEC_FREE(job, &vm->best_located);
    VEC_FREE(job, &vm->matches);
    pool_free(job, &vm->scratch);
    VEC_FREE(job, &vm->operands);
    VEC_FREE(job, &vm->types);
    VEC_FREE(job, &vm->entries);
    VEC_FREE(job, &vm->numbers);
    VEC_FREE(job, &vm->loose_holders);
    for (uint32_t i = 0; i < vm->activations.count; i++)
        job_free(job, vm->activations.items[i]);
    VEC_FREE(job, &vm->activations);
}

static bool is_same_place(pdlvm_place a, pdlvm_place b) {
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

/* A failure during a match or a rewrite is reported at the root, with the rule and its line. */
static void report_in_context(const pdlvm_diagnostic *cause, void *user) {
    const pdlvm_vm *vm = user;
    const pdlvm_program *program = vm->program;
    job host = vm->host;
    if (cause->severity != PDLVM_ERROR || !vm->root) {
        host.report(cause, host.report_user);
        return;
    }
    const char *op = ir_op_name(vm->ir, vm->root);
    const char *rule = pdlvm_program_rule_name(program, vm->best.rule);
    pdlvm_place at_root = ir_place_of(vm->ir, vm->root);
    pdlvm_place in_rules = vm->pc             ? program_place_of(program, vm->pc)
                           : vm->is_rewriting ? pdlvm_program_rule_place(program, vm->best.rule)
                                              : NOWHERE;
    pdlvm_place place = at_root.file ? at_root : in_rules;
    if (vm->is_rewriting)
        (void)JOB_FAIL(&host, cause->status, place, "rule '%s' failed on '%s': %s", rule, op,
                       cause->message);
    else
        (void)JOB_FAIL(&host, cause->status, place, "while matching '%s': %s", op, cause->message);
    /* An error at the root itself comes with these notes already. */
    if (!cause->place.file || !is_same_place(cause->place, at_root))
        ir_note_location(&host, vm->ir, vm->root);
    if (at_root.file && in_rules.file)
        (void)JOB_NOTE(&host, in_rules, vm->pc ? "at this step of the rule" : "the rule is here");
    if (cause->place.file && !is_same_place(cause->place, at_root))
        (void)JOB_NOTE(&host, cause->place, "the op concerned is here");
}

bool vm_bind_resources(job *job, pdlvm_vm *vm, term_id resources) {
    if (LIKELY(resources == vm->bound_resources))
        return true;
    pdlvm_program *bound = program_bind_resources(job, vm->loaded_program, resources);
    if (!job_ok(job))
        return false;
    pdlvm_program_destroy(vm->bound_program);
    vm->bound_program = bound;
    vm->bound_resources = resources;
    vm->program = bound ? bound : vm->loaded_program;
    return true;
}

void vm_attach(pdlvm_vm *vm, pdlvm_ir *ir, vm_client client) {
    vm->ir = ir;
    vm->client = client;
    vm->root = NULL;
    vm->pc = NULL;
    vm_leave_procedures(vm);
    vm->phase = vm->program->phases;
    vm->job = vm->host = context_job(ir->context);
    vm->host.report = vm->meter ? NULL : vm->host.report;
    vm->job.report = vm->host.report ? report_in_context : NULL;
    vm->job.report_user = vm;
    ir->journal.frozen_by = &vm->job;
}

void vm_enter_phase(pdlvm_vm *vm, uint32_t phase) {
    vm->phase = &vm->program->phases[phase];
    conversions_forget(vm);
}

void vm_detach(pdlvm_vm *vm) {
    conversions_forget(vm);
    map_free(&vm->job, &vm->warned);
    map_free(&vm->job, &vm->rest_sources);
    vm->ir->journal.frozen_by = NULL;
    vm->ir = NULL;
}

bool vm_refuel(pdlvm_vm *vm) {
    return vm->client.refuel(vm->client.state);
}

term_id vm_intern_number(pdlvm_vm *vm, uint32_t number) {
    term_id type = type_integer(&vm->job, 64, PDLVM_SIGNLESS);
    term_id attribute = type ? attr_integer(&vm->job, type, number) : 0;
    while (vm->numbers.count <= number)
        if (!VEC_PUSH(&vm->job, &vm->numbers, 0))
            return 0;
    return vm->numbers.items[number] = attribute;
}

uint32_t *vm_scratch(pdlvm_vm *vm, size_t count) {
    if (UNLIKELY(count > LONGEST_RANGE)) {
        (void)JOB_FAIL(&vm->job, PDLVM_ERR_LIMIT, NOWHERE,
                       "a range has outgrown the limit of 1 GiB");
        return NULL;
    }
    vm->scratch_is_used = true;
    return vm_spend_steps(vm, count) ? pool_alloc(&vm->job, &vm->scratch, count * sizeof(uint32_t))
                                     : NULL;
}
