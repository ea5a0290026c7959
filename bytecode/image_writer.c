/* Everything is numbered in the order of the module's tables, and as a rule no folder is named, so
 * the same rules give the same bytes. */
#include "base/hash.h"
#include "bytecode/guards.h"
#include "bytecode/image.h"
#include "bytecode/image_output.h"

#include <stdio.h>

static const char *saved_name(const bc_module *module, const char *path) {
    const char *slash = module->keeps_folders ? NULL : strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void put_definitions(text *out, const bc_module *module) {
    put_number(out, module->definitions.count);
    for (uint32_t i = 0; i < module->definitions.count; i++) {
        const included_definitions *each = &module->definitions.items[i];
        const char *name = each->text ? saved_name(module, each->name) : each->name;
        put_string(out, name, strlen(name));
        put_string(out, each->text, each->size);
    }
}

/* A rule without a name is called after its place, which is about to lose its folder. */
static uint32_t folder_size_in_name(const bc_module *module, const bc_rule *rule) {
    const char *name = bc_constant_text(module, rule->name);
    pdlvm_place place = strchr(name, '/') ? bc_place(module, rule->origin) : NOWHERE;
    if (!place.file || strncmp(name, place.file, strlen(place.file)) != 0)
        return 0;
    char line[sizeof ":4294967295"];
    snprintf(line, sizeof line, ":%u", place.line);
    return strcmp(name + strlen(place.file), line) == 0
               ? (uint32_t)(saved_name(module, place.file) - place.file)
               : 0;
}

static void put_constants(text *out, const bc_module *module) {
    uint32_t *skipped = job_alloc_zeroed(out->job, module->constants.count, sizeof *skipped);
    if (!skipped)
        return;
    for (uint32_t i = 0; i < module->rules.count; i++)
        skipped[module->rules.items[i].name] = folder_size_in_name(module, &module->rules.items[i]);
    put_number(out, module->constants.count);
    for (uint32_t i = 0; i < module->constants.count; i++) {
        put_number(out, module->constants.items[i].kind);
        put_string(out, bc_constant_text(module, i) + skipped[i],
                   module->constants.items[i].text_size - skipped[i]);
    }
    job_free(out->job, skipped);
}

static void put_list(text *out, id_span numbers) {
    put_number(out, numbers.count);
    for (uint32_t i = 0; i < numbers.count; i++)
        put_number(out, numbers.items[i]);
}

static void put_functions(text *out, const bc_module *module) {
    put_number(out, module->functions.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const bc_function *function = &module->functions.items[i];
        put_number(out, function->procedure_name);
        if (function->procedure_name)
            put_number(out, function->is_constraint);
        put_number(out, function->parameter_count);
        put_number(out, function->register_count);
        put_number(out, function->result_count);
        put_number(out, function->instruction_count);
        put_number(out, function->code_size);
    }
    put_number(out, module->matcher);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const bc_function *function = &module->functions.items[i];
        put_bytes(out, module->registers.items + function->first_register,
                  (size_t)function->register_count + function->result_count);
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const bc_function *function = &module->functions.items[i];
        put_bytes(out, module->code.items + function->code_start, function->code_size);
    }
}

/* Features and flags are two numbers, so that either can be added to. */
static void put_guards(text *out, id_span guards) {
    uint32_t count = 0, branch = 0;
    for (size_t at = 0; at < guards.count; at += guard_size(guards.items + at))
        count++;
    put_number(out, count);
    for (size_t at = 0; at < guards.count; at += guard_size(guards.items + at)) {
        const uint32_t *guard = guards.items + at;
        put_change(out, &branch, guard[GUARD_BRANCH]);
        put_number(out, guard[GUARD_FEATURES] & FEATURE_BITS);
        put_number(out, guard[GUARD_FEATURES] >> FEATURE_COUNT);
        for (size_t i = GUARD_CONSTANTS; i < guard_size(guard); i++)
            put_number(out, guard[i]);
    }
}

static void put_phases(text *out, const bc_module *module) {
    put_number(out, module->phases.count);
    for (uint32_t i = 0; i < module->phases.count; i++) {
        const bc_phase *phase = &module->phases.items[i];
        put_number(out, phase->name);
        put_number(out, phase->settings.driver);
        put_number(out, phase->settings.clean_up);
        put_list(out, bc_phase_procedures(module, i));
    }
    put_list(out, VEC_SPAN(&module->schedule));
}

static void put_parameters(text *out, const parameter_list *parameters) {
    put_number(out, parameters->count);
    for (const parameter *each = parameters->items; each < parameters->items + parameters->count;
         each++) {
        put_string(out, each->name, strlen(each->name));
        put_string(out, each->value, each->value ? strlen(each->value) : 0);
    }
}

static void put_rules(text *out, const bc_module *module) {
    uint32_t name = 0, rewriter = 0;
    put_number(out, module->rules.count);
    for (uint32_t i = 0; i < module->rules.count; i++) {
        put_change(out, &name, module->rules.items[i].name);
        put_change(out, &rewriter, module->rules.items[i].rewriter);
    }
}

static void put_sources(text *out, const bc_module *module) {
    put_number(out, module->sources.count);
    for (uint32_t i = 0; i < module->sources.count; i++) {
        const source_file *file = &module->sources.items[i];
        const char *name = saved_name(module, file->source.name);
        put_string(out, name, strlen(name));
        put_number(out, file->is_included ? file->included_at.file + 1 : 0);
    }
}

static void store_little_endian(char *to, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = (char)(number >> 8 * i);
}

void bc_seal_image(char *image, uint32_t size) {
    store_little_endian(image + IMAGE_AT_SIZE, size, sizeof size);
    store_little_endian(image + IMAGE_AT_CHECKSUM,
                        hash_bytes(image + IMAGE_HEADER_SIZE, size - IMAGE_HEADER_SIZE, 0),
                        sizeof(uint64_t));
}

void bc_write_image(text *out, const bc_module *module) {
    job *job = out->job;
    text image = {.job = job};
    char header[IMAGE_HEADER_SIZE] = IMAGE_MAGIC;
    store_little_endian(header + IMAGE_AT_VERSION, IMAGE_VERSION, sizeof(uint32_t));
    put_bytes(&image, header, sizeof header);
    put_number(&image, (module->is_probe ? IMAGE_IS_PROBE : 0) |
                           (module->defined_ops.count ? IMAGE_HAS_DEFINED_OPS : 0) |
                           (bc_has_phases(module) ? IMAGE_HAS_PHASES : 0) |
                           (module->parameters.count ? IMAGE_HAS_PARAMETERS : 0) |
                           (module->probe_image.size ? IMAGE_HAS_PROBE : 0));
    put_definitions(&image, module);
    put_constants(&image, module);
    if (module->defined_ops.count)
        put_list(&image, VEC_SPAN(&module->defined_ops));
    put_functions(&image, module);
    if (bc_has_phases(module))
        put_phases(&image, module);
    if (module->parameters.count)
        put_parameters(&image, &module->parameters);
    for (uint32_t phase = 0; phase < module->phases.count; phase++)
        put_guards(&image, bc_phase_guards(module, phase));
    put_rules(&image, module);
    put_sources(&image, module);
    put_places(&image, module);
    if (module->probe_image.size)
        put_string(&image, module->probe_image.data, module->probe_image.size);
    if (image.size > SOURCE_SIZE_LIMIT)
        (void)JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE, "the image would pass the limit of 2 GiB");
    if (job_ok(job)) {
        bc_seal_image(image.data, (uint32_t)image.size);
        put_bytes(out, image.data, image.size);
    }
    text_finish(&image);
}
