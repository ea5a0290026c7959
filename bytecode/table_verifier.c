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

static bool is_sound_matcher(const bc_module *module, uint64_t index) {
    const bc_function *function =
        index < module->functions.count ? &module->functions.items[index] : NULL;
    return function && function->parameter_count == 1 && !function->procedure_name &&
           bc_register_kind(module, function, 0) == PDLVM_KIND_OP;
}

static bool verify_phases(job *job, const bc_module *module) {
    bc_phase last = {0};
    for (uint32_t i = 0; i < module->phases.count; last = module->phases.items[i++]) {
        const bc_phase *phase = &module->phases.items[i];
        if (!is_sound_matcher(module, (uint64_t)module->matcher + i))
            return BC_MALFORMED(job, "there is no matcher that takes one operation");
        if ((phase->name && !is_name(module, phase->name - 1)) ||
            phase->settings.driver > DRIVER_OF_RUN ||
            phase->settings.clean_up > PDLVM_CLEAN_UP_ALL || phase->guards_end < last.guards_end ||
            phase->guards_end > module->guards.count ||
            phase->procedures_end < last.procedures_end ||
            phase->procedures_end > module->phase_procedures.count)
            return BC_MALFORMED(job, "phase %u has a bad header", i);
    }
    for (uint32_t i = 0; i < module->phase_procedures.count; i++) {
        uint32_t function = module->phase_procedures.items[i];
        if (function >= module->functions.count || !bc_purpose_of(module, function))
            return BC_MALFORMED(job, "a phase lists a function that it cannot call");
    }
    return true;
}

static bool is_sound_schedule(const bc_module *module) {
    uint32_t depth = 0;
    for (uint32_t i = 0; i < module->schedule.count; i++) {
        uint32_t step = module->schedule.items[i];
        depth += step == STEP_REPEAT;
        depth -= step == STEP_END;
        if (depth > REPEAT_DEPTH_LIMIT ||
            (step >= STEP_RUN && step - STEP_RUN >= module->phases.count))
            return false;
    }
    return !depth && module->phases.count && module->phases.count <= module->schedule.count &&
           module->schedule.count <= SCHEDULE_STEP_LIMIT;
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
            bc_is_matcher(module, rule->rewriter) || (i && rule->rewriter <= rule[-1].rewriter) ||
            module->functions.items[rule->rewriter].procedure_name)
            return BC_MALFORMED(job, "rule %u has a bad name or rewriter", i);
    }
    return verify_phases(job, module) &&
           (is_sound_schedule(module) || BC_MALFORMED(job, "the order of the phases is unsound"));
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
bool bc_verify_guards(job *job, const bc_module *module, uint32_t phase, uint32_t case_count) {
    id_span guards = bc_phase_guards(module, phase);
    for (size_t at = 0, branch = 0; at < guards.count; at += guard_size(guards.items + at)) {
        const uint32_t *guard = guards.items + at;
        if (!is_sound_guard(module, guard, guards.count - at) || guard[GUARD_BRANCH] < branch ||
            guard[GUARD_BRANCH] > case_count)
            return BC_MALFORMED(job, "a guard is cut short, out of order or names nothing");
        branch = guard[GUARD_BRANCH];
    }
    return true;
}
