#include "vm/parameters.h"

#include "base/spelling.h"
#include "ir/attribute.h"
#include "mlir/terms.h"

typedef struct {
    job *job;
    const char *name;
    pdlvm_place place;
} value_site;

static pdlvm_place place_of(const bc_module *module, const parameter *declared) {
    return module->image.text ? NOWHERE : bc_place(module, declared->origin);
}

static void report_at_parameter(const pdlvm_diagnostic *cause, void *user) {
    const value_site *site = user;
    if (cause->status == PDLVM_ERR_NO_MEMORY)
        job_report_no_memory(site->job);
    else if (cause->severity == PDLVM_ERROR)
        (void)JOB_FAIL(site->job, PDLVM_ERR_ARGUMENT, site->place,
                       "the value of parameter '%s' is no attribute, such as 4, true or \"text\" "
                       "with its quotes: %s",
                       site->name, cause->message);
}

static term_id read_value(job *job, const bc_module *module, const parameter *declared,
                          const char *value, const resource_table *resources) {
    value_site site = {job, declared->name, place_of(module, declared)};
    struct job inner = {job->context, job->heap, report_at_parameter, &site, .status = PDLVM_OK};
    return mlir_read_attribute(&inner, value, strlen(value),
                               (term_setting){.resources = resources});
}

static bool is_boolean(const pdlvm_context *context, term_id attribute) {
    return attr_kind(context, attribute) == PDLVM_ATTR_INTEGER &&
           type_as_scalar(context, attr_type(context, attribute)).width == 1;
}

/* A value of another kind would only make the rules fail to match, without a word. */
static bool may_stand_for(const pdlvm_context *context, term_id value, term_id usual) {
    pdlvm_attr_kind kind = attr_kind(context, value), wanted = attr_kind(context, usual);
    return (kind == wanted || (kind == PDLVM_ATTR_INTEGER && wanted == PDLVM_ATTR_FLOAT)) &&
           is_boolean(context, value) == is_boolean(context, usual);
}

static parameter *find_parameter(job *job, bc_module *module, const char *name) {
    parameter_list *list = &module->parameters;
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return &list->items[i];
    spelling search = {.written = name};
    for (uint32_t i = 0; i < list->count; i++)
        spelling_consider(&search, list->items[i].name);
    pdlvm_place file = {.file = module->sources.count && !module->image.text
                                    ? module->sources.items[0].source.name
                                    : NULL};
    (void)JOB_FAIL(job, PDLVM_ERR_ARGUMENT, file, "the rules have no parameter '%s'%s%s%s", name,
                   SPELLING_HINT(search));
    return NULL;
}

static bool verify_define(job *job, bc_module *module, const pdlvm_define *define) {
    const parameter *declared = find_parameter(job, module, define->name);
    term_id value = declared ? read_value(job, module, declared, define->value, NULL) : 0;
    term_id usual =
        value && declared->value ? read_value(job, module, declared, declared->value, NULL) : 0;
    return job_ok(job) &&
           (!usual || may_stand_for(job->context, value, usual) ||
            JOB_FAIL(job, PDLVM_ERR_ARGUMENT, place_of(module, declared),
                     "parameter '%s' takes the kind of attribute that %.200s is, not %.200s",
                     declared->name, declared->value, define->value));
}

bool parameters_define(job *job, pdlvm_program *program, const pdlvm_define *defines,
                       size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!verify_define(job, &program->module, &defines[i]))
            return false;
    for (size_t i = 0; i < count; i++)
        find_parameter(job, &program->module, defines[i].name)->value = pool_copy(
            job, &program->defined_values, defines[i].value, strlen(defines[i].value) + 1);
    return job_ok(job);
}

bool parameters_read(job *job, const bc_module *module, link_options options, id_map *values) {
    for (uint32_t i = 0; i < module->parameters.count && job_ok(job); i++) {
        const parameter *each = &module->parameters.items[i];
        if (!each->value && !options.allow_unbound)
            return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, place_of(module, each),
                            "parameter '%s' has no value; give it one with --define "
                            "%s=ATTRIBUTE, or in the options of the load",
                            each->name, each->name);
        term_id value =
            each->value ? read_value(job, module, each, each->value, options.resources) : 0;
        term_id name = job_ok(job) ? name_of(job, each->name) : 0;
        if (name)
            map_put(job, values, name, value + 1);
    }
    return job_ok(job);
}
