/* From rule files to a linked program. */
#include "compile/mlir_rules.h"
#include "pdll/pdll.h"
#include "vm/program.h"

#include <strings.h>

static bool take_pattern(void *state, const rule *pattern) {
    return compile_rule(state, pattern);
}

static bool take_procedure(void *state, const rule *procedure, uint32_t *function) {
    return compile_procedure(state, procedure, function);
}

static bool is_pdll(const pdlvm_input *input) {
    const char *extension = input->name ? strrchr(input->name, '.') : NULL;
    return extension && strcasecmp(extension, ".pdll") == 0;
}

static bool compile_inputs(job *job, bc_module *module, const pdlvm_input *inputs, size_t count,
                           const pdlvm_load_options *options) {
    compiler compiler;
    rule_sink sink = {module, take_pattern, take_procedure, &compiler};
    pdll_reader *reader =
        compiler_open(&compiler, job, module) ? pdll_open(job, &sink, options) : NULL;
    bool ok = reader != NULL;
    compiler.lints = options->flags & PDLVM_LOAD_LINT;
    module->is_explainable = options->flags & PDLVM_LOAD_EXPLAINABLE;
    for (size_t i = 0; ok && i < count; i++)
        ok = is_pdll(&inputs[i]) ? pdll_read(reader, &inputs[i])
                                 : compile_mlir_rules(&compiler, &inputs[i]);
    pdll_close(reader);
    ok = ok && compiler_finish(&compiler);
    compiler_close(&compiler);
    return ok;
}

/* Whichever stage finds a fault in an included file, the way to that file follows it. */
static void report_with_includes(const pdlvm_diagnostic *diagnostic, void *user) {
    const pdlvm_program *program = user;
    const bc_module *module = &program->module;
    job host = context_job(program->context);
    host.report(diagnostic, host.report_user);
    for (uint32_t i = 0; diagnostic->severity != PDLVM_NOTE && i < module->sources.count; i++) {
        const bc_source *file = &module->sources.items[i];
        if (file->is_included && file->source.name == diagnostic->place.file)
            bc_note_includes(&host, module, file->included_at);
    }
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
    job.report = job.report ? report_with_includes : NULL;
    job.report_user = loaded;
    if (compile_inputs(&job, &loaded->module, inputs, count, &chosen) &&
        program_link(&job, loaded, chosen.flags & PDLVM_LOAD_ALLOW_UNBOUND))
        *program = loaded;
    else
        pdlvm_program_destroy(loaded);
    return job.status;
}
