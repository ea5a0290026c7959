#include "vm/program.h"

pdlvm_place program_place_of(const pdlvm_program *program, const uint32_t *pc) {
    const bc_module *module = &program->module;
    uint32_t index = 0;
    for (uint32_t end = program->instruction_starts.count; end - index > 1;) {
        uint32_t middle = index + (end - index) / 2;
        *(program->code.items + program->instruction_starts.items[middle] <= pc ? &index : &end) =
            middle;
    }
    const bc_function *function = module->functions.items;
    for (; index >= function->instruction_count; function++)
        index -= function->instruction_count;
    return bc_place(module, bc_origin_of(module, function, index));
}

void pdlvm_program_destroy(pdlvm_program *program) {
    if (!program)
        return;
    job job = context_job(program->context);
    VEC_FREE(&job, &program->code);
    VEC_FREE(&job, &program->entries);
    VEC_FREE(&job, &program->rewriters);
    VEC_FREE(&job, &program->natives);
    VEC_FREE(&job, &program->instruction_starts);
    job_free(&job, program->constants);
    for (uint32_t i = 0; program->phases && i < program->module.phases.count; i++)
        prefilter_free(&job, &program->phases[i].prefilter);
    job_free(&job, program->phases);
    job_free(&job, program->stubs);
    pool_free(&job, &program->defined_values);
    if (!program->borrows_module)
        bc_module_free(&job, &program->module);
    if (program->rules)
        rule_set_free(&job, program->rules);
    job_free(&job, program->rules);
    job_free(&job, program);
}

/* The warnings about the rules were given when they were loaded. */
static void report_errors(const pdlvm_diagnostic *diagnostic, void *host) {
    if (diagnostic->severity == PDLVM_ERROR)
        (void)JOB_FAIL((job *)host, diagnostic->status, diagnostic->place, "%s",
                       diagnostic->message);
}

pdlvm_program *program_link_again(job *job, const pdlvm_program *original, const bc_module *module,
                                  const resource_table *resources, bool is_observed) {
    pdlvm_program *copy = job_alloc(job, 1, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = (pdlvm_program){.context = original->context,
                            .module = *module,
                            .borrows_module = true,
                            .is_observed = is_observed};
    struct job inner = *job;
    inner.report = report_errors;
    inner.report_user = job;
    if (!program_link(&inner, copy, (link_options){true, resources, original})) {
        pdlvm_program_destroy(copy);
        return NULL;
    }
    copy->borrows_module = module == &original->module;
    return copy;
}

size_t pdlvm_program_rule_count(const pdlvm_program *program) {
    return program->module.rules.count;
}

const char *pdlvm_program_rule_name(const pdlvm_program *program, size_t rule) {
    const bc_module *module = &program->module;
    return rule < module->rules.count ? bc_constant_text(module, module->rules.items[rule].name)
                                      : "";
}

pdlvm_place pdlvm_program_rule_place(const pdlvm_program *program, size_t rule) {
    const bc_module *module = &program->module;
    return rule < module->rules.count ? bc_place(module, module->rules.items[rule].origin)
                                      : NOWHERE;
}

size_t pdlvm_program_phase_count(const pdlvm_program *program) {
    return program->module.phases.count;
}

const char *pdlvm_program_phase_name(const pdlvm_program *program, size_t phase) {
    const bc_module *module = &program->module;
    return phase < module->phases.count ? bc_phase_name(module, (uint32_t)phase) : "";
}

size_t pdlvm_program_code_size(const pdlvm_program *program) {
    return program->module.code.count;
}
