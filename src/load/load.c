/* Loads rule files, or an image, as a linked program. */
#include "base/recovery.h"
#include "base/stream.h"
#include "bytecode/image.h"
#include "compile/compile.h"
#include "cycles/cycles.h"
#include "dialects/dialect_file.h"
#include "dialects/shipped.h"
#include "ir/definition.h"
#include "ir/term_arguments.h"
#include "lint/lint.h"
#include "pdll/pdll.h"
#include "rules/mlir_rules.h"
#include "rules/phases.h"
#include "vm/parameters.h"

#include <sys/stat.h>

/* An input whose first byte has been looked at. */
typedef struct {
    pdlvm_input input;
    bool is_image;
    FILE *opened; /* to be closed, or NULL */
} peeked_input;

/* A pipe can be opened only once, so it is read on from here. An ordinary file is left to its
 * reader, which also says why it cannot be opened. */
static peeked_input peek(const pdlvm_input *input) {
    peeked_input peeked = {*input, has_extension(input->name, ".pdlbc"), NULL};
    if (input->text) {
        peeked.is_image |= input->size && *input->text == *IMAGE_MAGIC;
        return peeked;
    }
    FILE *stream = input->stream;
    if (!stream && input->name)
        stream = peeked.opened = stream_open(input->name);
    if (!stream)
        return peeked;
    unsigned char first;
    if (stream_read(stream, &first, 1))
        peeked.is_image |= ungetc(first, stream) == (unsigned char)*IMAGE_MAGIC;
    struct stat facts;
    if (fstat(fileno(stream), &facts) == 0 && !S_ISREG(facts.st_mode))
        peeked.input.stream = stream;
    return peeked;
}

static void close_peeked(const peeked_input *peeked) {
    if (peeked->opened)
        fclose(peeked->opened);
}

static bool read_input(job *job, rule_set *rules, pdll_reader *reader, const peeked_input *peeked) {
    const pdlvm_input *input = &peeked->input;
    if (peeked->is_image)
        return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, (pdlvm_place){.file = input->name},
                        "an image is a whole rule set, and cannot be loaded with other rules; "
                        "compile all the rule files into one image");
    return (has_extension(input->name, ".pdll") ? pdll_read(reader, input)
                                                : read_mlir_rules(job, rules, input)) ||
           job_recover(job);
}

static bool is_defined_by_user(pdlvm_context *context, const char *name) {
    const op_definition *definition = definition_of(context, name_find(context, name));
    return definition && definition->origin == ORIGIN_USER;
}

/* The code relies on these definitions, so its image must not run without them. */
static bool list_defined_ops(job *job, bc_module *module) {
    for (uint32_t i = 0; i < module->constants.count; i++)
        if (module->constants.items[i].kind == KIND_NAME &&
            is_defined_by_user(job->context, bc_constant_text(module, i)) &&
            !VEC_PUSH(job, &module->defined_ops, i))
            return false;
    return true;
}

static bool require_defined_ops(job *job, const bc_module *module) {
    for (uint32_t i = 0; i < module->defined_ops.count; i++) {
        const char *name = bc_constant_text(module, module->defined_ops.items[i]);
        if (!is_defined_by_user(job->context, name))
            return JOB_FAIL(job, PDLVM_ERR_INVALID_RULES, NOWHERE,
                            "this image was compiled with a dialect file that defines '%s'; load "
                            "that file first, as with --dialect",
                            name);
    }
    return true;
}

/* `first` stands for the first of the inputs. */
static bool read_rules(job *job, rule_set *rules, const peeked_input *first,
                       const pdlvm_input *inputs, size_t count, const pdlvm_load_options *options) {
    pdll_reader *reader = pdll_open(job, rules, options, NULL);
    bool ok = reader && (!count || read_input(job, rules, reader, first));
    for (size_t i = 1; ok && i < count; i++) {
        peeked_input next = peek(&inputs[i]);
        ok = read_input(job, rules, reader, &next);
        close_peeked(&next);
    }
    pdll_close(reader);
    return ok && schedule_finish(job, rules);
}

static bool load_rules(job *job, pdlvm_program *program, const peeked_input *first,
                       const pdlvm_input *inputs, size_t count, const pdlvm_load_options *options) {
    rule_set *rules = program->rules = job_alloc_zeroed(job, 1, sizeof *rules);
    program->saves_probe = options->flags & PDLVM_LOAD_EXPLAINABLE;
    if (!rules)
        return false;
    rules->keeps_name_uses = options->flags & PDLVM_LOAD_LINT;
    return read_rules(job, rules, first, inputs, count, options) &&
           compile_rules(job, rules, &program->module) && list_defined_ops(job, &program->module) &&
           (!(options->flags & PDLVM_LOAD_LINT) || lint_rules(job, rules));
}

static bool add_definitions(job *job, const included_definitions *included) {
    if (included->text)
        return dialect_load(job,
                            &(pdlvm_input){included->name, included->text, .size = included->size});
    bool is_shipped;
    return dialects_include_shipped(job, included->name, &is_shipped) &&
           (is_shipped ||
            BC_MALFORMED(job, "no shipped definitions stand for '%s'", included->name));
}

static pdlvm_place place_of_image(const void *module) {
    return (pdlvm_place){.file = ((const bc_module *)module)->image.name};
}

static bool load_image(job *job, bc_module *module, const pdlvm_input *input,
                       const pdlvm_load_options *options) {
    if (!source_load_bytes(job, input, &module->image))
        return false;
    job->where = (locator){place_of_image, module};
    if (!bc_read_image(job, module))
        return false;
    if (options->flags & PDLVM_LOAD_EXPLAINABLE && !bc_require_probe(job, module))
        return false;
    if (options->prelude_count)
        job_report(job, PDLVM_WARNING, PDLVM_ERR_ARGUMENT, NOWHERE,
                   "a prelude has no effect on an image; give it when the rules are compiled");
    for (uint32_t i = 0; i < module->definitions.count; i++)
        if (!add_definitions(job, &module->definitions.items[i]))
            return false;
    return require_defined_ops(job, module);
}

static bool load_module(job *job, pdlvm_program *program, const pdlvm_input *inputs, size_t count,
                        const pdlvm_load_options *options) {
    peeked_input first = count ? peek(inputs) : (peeked_input){0};
    bool ok = first.is_image && count == 1
                  ? load_image(job, &program->module, &first.input, options)
                  : load_rules(job, program, &first, inputs, count, options);
    close_peeked(&first);
    return ok;
}

/* Gives the count if no source has a name at that address. In an image the names lie in order,
 * which keeps many warnings about many files from taking quadratic time. */
static uint32_t find_source(const source_list *files, bool is_image, const char *name) {
    const source_file *sources = files->items;
    uint32_t at = 0;
    for (uint32_t end = is_image ? files->count : 0; at < end;) {
        uint32_t middle = at + (end - at) / 2;
        if ((uintptr_t)sources[middle].source.name < (uintptr_t)name)
            at = middle + 1;
        else
            end = middle;
    }
    while (at < files->count && sources[at].source.name != name)
        at++;
    return at;
}

/* An error in an included file is followed by the includes that led to it, whichever phase finds
 * it. */
static void report_with_includes(const pdlvm_diagnostic *diagnostic, void *user) {
    const pdlvm_program *program = user;
    const bc_module *module = &program->module;
    job host = context_job(program->context);
    host.report(diagnostic, host.report_user);
    if (diagnostic->severity == PDLVM_NOTE || !diagnostic->place.line)
        return;
    const source_list *files = program->rules ? &program->rules->sources : &module->sources;
    uint32_t file = find_source(files, !program->rules, diagnostic->place.file);
    for (const origin *at; (at = sources_includer(files, file)); file = at->file)
        (void)JOB_NOTE(&host, program->rules ? sources_place(files, *at) : bc_place(module, *at),
                       "included from here");
}

static bool check_arguments(job *job, const pdlvm_input *inputs, size_t count,
                            const pdlvm_load_options *options) {
    enum {
        KNOWN_FLAGS = PDLVM_LOAD_ALLOW_UNBOUND | PDLVM_LOAD_LINT | PDLVM_LOAD_EXPLAINABLE |
                      PDLVM_LOAD_KEEP_FOLDERS
    };
    bool ok = job_check_flags(job, options->flags, KNOWN_FLAGS) &&
              require_pointer(job, inputs, count, "inputs") && pdll_check_options(job, options) &&
              require_pointer(job, options->defines, options->define_count, "defines");
    for (size_t i = 0; ok && i < options->define_count; i++)
        ok = require(job, options->defines[i].name && options->defines[i].value
                              ? NULL
                              : "the name or the value of a define is NULL");
    return ok;
}

pdlvm_status pdlvm_program_load(pdlvm_context *context, const pdlvm_input *inputs, size_t count,
                                const pdlvm_load_options *options, pdlvm_program **program) {
    job job = context_job(context);
    pdlvm_load_options chosen;
    *program = NULL;
    if (!job_read_options(&job, options, &chosen, sizeof chosen) ||
        !check_arguments(&job, inputs, count, &chosen))
        return job.status;
    pdlvm_program *loaded = job_alloc_zeroed(&job, 1, sizeof *loaded);
    if (!loaded)
        return job.status;
    loaded->context = context;
    loaded->saves_folders = chosen.flags & PDLVM_LOAD_KEEP_FOLDERS;
    job.report = job.report ? report_with_includes : NULL;
    job.report_user = loaded;
    error_log errors;
    job_begin_recovery(&job, &errors);
    /* A define may be for a parameter whose declaration had an error. */
    if (load_module(&job, loaded, inputs, count, &chosen) &&
        !(chosen.define_count && job_has_recovered(&job)) &&
        parameters_define(&job, loaded, chosen.defines, chosen.define_count))
        program_link(&job, loaded,
                     (link_options){.allow_unbound = chosen.flags & PDLVM_LOAD_ALLOW_UNBOUND});
    /* A rule that had an error is left out, and might have broken a cycle. */
    if (job_end_recovery(&job) &&
        (!(chosen.flags & PDLVM_LOAD_LINT) || !loaded->rules || warn_of_cycles(&job, loaded)))
        *program = loaded;
    else
        pdlvm_program_destroy(loaded);
    return job.status;
}
