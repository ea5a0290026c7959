/* The part of the verifier that reads no code. */
#include "bytecode/guards.h"
#include "bytecode/verifier.h"

static bool is_name(const bc_module *module, uint32_t constant) {
    return constant < module->constants.count &&
           module->constants.items[constant].kind == KIND_NAME;
}

static bool is_sound_function(const bc_module *module, const bc_function *function) {
    return (uint64_t)function->first_register + function->register_count + function->result_count <=
               module->registers.count &&
           (uint64_t)function->first_origin + function->instruction_count <=
               module->origins.count &&
           function->register_count <= BC_REGISTER_LIMIT &&
           (!function->procedure_name || is_name(module, function->procedure_name - 1)) &&
           function->parameter_count <= function->register_count;
}

/* Each file is included by an earlier one, so the way to it has an end. */
static bool has_sound_includes(const bc_module *module, uint32_t file) {
    for (uint32_t depth = 0; module->sources.items[file].is_included; depth++) {
        uint32_t includer = module->sources.items[file].included_at.file;
        if (includer >= file || depth == BC_INCLUDE_DEPTH_LIMIT)
            return false;
        file = includer;
    }
    return true;
}

bool bc_verify_tables(job *job, const bc_module *module) {
    for (uint32_t i = 0; i < module->sources.count; i++)
        if (!has_sound_includes(module, i))
            return BC_MALFORMED(job, "the includes that lead to source %u loop or nest too deep",
                                i);
    for (uint32_t i = 0; i < module->registers.count; i++)
        if (!kind_in(module->registers.items[i], KINDS_ANY))
            return BC_MALFORMED(job, "a register has an unknown kind");
    for (uint32_t i = 0; i < module->constants.count; i++) {
        const bc_constant *constant = &module->constants.items[i];
        uint64_t end = (uint64_t)constant->text_start + constant->text_size;
        if (!kind_in(constant->kind, KINDS_NAME | KINDS_TYPE | KINDS_TYPES | KINDS_ATTR) ||
            end >= module->texts.count || module->texts.items[end])
            return BC_MALFORMED(job, "constant %u has a bad kind or text", i);
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!is_sound_function(module, &module->functions.items[i]))
            return BC_MALFORMED(job, "function %u has a bad header", i);
    for (uint32_t i = 0; i < module->rules.count; i++) {
        const bc_rule *rule = &module->rules.items[i];
        if (!is_name(module, rule->name) || rule->rewriter >= module->functions.count ||
            rule->rewriter == module->matcher || (i && rule->rewriter <= rule[-1].rewriter) ||
            module->functions.items[rule->rewriter].procedure_name)
            return BC_MALFORMED(job, "rule %u has a bad name or rewriter", i);
    }
    if (module->matcher >= module->functions.count ||
        module->functions.items[module->matcher].parameter_count != 1 ||
        module->functions.items[module->matcher].procedure_name ||
        bc_register_kind(module, &module->functions.items[module->matcher], 0) != PDLVM_KIND_OP)
        return BC_MALFORMED(job, "there is no matcher that takes one operation");
    return true;
}

static kind_set kinds_of_feature(uint32_t feature) {
    return feature < FEATURE_RESULT_TYPE    ? KINDS_NAME
           : feature == FEATURE_RESULT_TYPE ? KINDS_TYPE
                                            : KINDS_ATTR;
}

static bool is_sound_guard(const bc_module *module, const uint32_t *guard, size_t room) {
    if (room < GUARD_CONSTANTS || room < guard_size(guard) || guard[GUARD_FEATURES] > GUARD_BITS)
        return false;
    const uint32_t *constant = guard + GUARD_CONSTANTS;
    for (uint32_t left = guard[GUARD_FEATURES] & FEATURE_BITS; left; left &= left - 1, constant++)
        if (*constant >= module->constants.count ||
            !kind_in(module->constants.items[*constant].kind,
                     kinds_of_feature((uint32_t)__builtin_ctz(left))))
            return false;
    return true;
}

/* A guard that is untrue can only hide a match. */
bool bc_verify_guards(job *job, const bc_module *module, uint32_t case_count) {
    const id_vec *guards = &module->guards;
    for (size_t at = 0, branch = 0; at < guards->count; at += guard_size(guards->items + at)) {
        const uint32_t *guard = guards->items + at;
        if (!is_sound_guard(module, guard, guards->count - at) || guard[GUARD_BRANCH] < branch ||
            guard[GUARD_BRANCH] > case_count)
            return BC_MALFORMED(job, "a guard is cut short, out of order or names nothing");
        branch = guard[GUARD_BRANCH];
    }
    return true;
}
