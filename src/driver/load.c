/* From rule files to a linked program. */
#include "compile/mlir_rules.h"
#include "vm/program.h"

static bool compile_inputs(job *job, bc_module *module, const pdlvm_input *inputs, size_t count) {
    compiler compiler;
    bool ok = compiler_open(&compiler, job, module);
    for (size_t i = 0; ok && i < count; i++)
        ok = compile_mlir_rules(&compiler, &inputs[i]);
    ok = ok && compiler_finish(&compiler);
    compiler_close(&compiler);
    return ok;
}

pdlvm_status pdlvm_program_load(pdlvm_context *context, const pdlvm_input *inputs, size_t count,
                                const pdlvm_load_options *options, pdlvm_program **program) {
    job job = context_job(context);
    pdlvm_load_options chosen;
    *program = NULL;
    if (!job_read_options(&job, options, &chosen, sizeof chosen))
        return job.status;
    pdlvm_program *loaded = job_alloc_zeroed(&job, 1, sizeof *loaded);
    if (!loaded)
        return job.status;
    loaded->context = context;
    if (compile_inputs(&job, &loaded->module, inputs, count) &&
        program_link(&job, loaded, chosen.flags & PDLVM_LOAD_ALLOW_UNBOUND))
        *program = loaded;
    else
        pdlvm_program_destroy(loaded);
    return job.status;
}
