#include "explain/probe.h"

#include "bytecode/image.h"
#include "compile/compile.h"
#include "driver/runner.h"

/* Explanations number the rules as the program does, and read only a probe's instructions. */
static bool read_probe(job *job, const bc_module *holder, bc_module *probe) {
    pdlvm_input input = {holder->image.name, holder->probe_image.data,
                         .size = holder->probe_image.size};
    return bc_require_probe(job, holder) && source_load_bytes(job, &input, &probe->image) &&
           bc_read_image(job, probe) &&
           ((probe->is_probe && probe->rules.count == holder->rules.count &&
             probe->phases.count == holder->phases.count) ||
            BC_MALFORMED(job, "the image's explanations are for other rules"));
}

pdlvm_program *link_probe(job *job, const pdlvm_program *program) {
    if (program->module.is_probe)
        return program_link_again(job, program, &program->module, NULL, true);
    bc_module probe = {0};
    bool is_made = program->rules ? compile_probe(job, program->rules, &probe)
                                  : read_probe(job, &program->module, &probe);
    pdlvm_program *linked = is_made ? program_link_again(job, program, &probe, NULL, true) : NULL;
    if (!linked)
        bc_module_free(job, &probe);
    return linked;
}

pdlvm_vm *probe_of(job *job, pdlvm_vm *vm) {
    runner *owner = runner_of(vm);
    if (!owner->probe_program)
        owner->probe_program = link_probe(job, vm->loaded_program);
    if (owner->probe_program && !owner->probe)
        job_heed(job, pdlvm_vm_create(owner->probe_program, &owner->probe));
    return owner->probe;
}
