#include "compile/builder.h"

#include "compile/guards.h"
#include "compile/optimize.h"
#include "compile/registers.h"

#include <string.h>

virtual_register code_new_parameter(code_builder *code, item_kind kind) {
    code->parameter_count++;
    return code_new_register(code, kind);
}

code_label code_new_label(code_builder *code) {
    return VEC_PUSH(code->job, &code->labels, 0) ? code->labels.count : 0;
}

void code_place_label(code_builder *code, code_label label) {
    if (label)
        code->labels.items[label - 1] = code->instructions.count;
}

void code_move_last(code_builder *code, uint32_t index) {
    if (job_ok(code->job))
        code->instructions.items[index] = code->instructions.items[--code->instructions.count];
}

virtual_register emit_computation(code_builder *code, bc_opcode opcode, item_kind kind,
                                  id_span inputs) {
    virtual_register output = code_new_register(code, kind);
    EMIT(code, opcode, output);
    for (uint32_t i = 0; i < inputs.count; i++)
        emit_field(code, inputs.items[i]);
    return output;
}

uint32_t *code_scratch(code_builder *code, size_t count) {
    if (!VEC_RESERVE(code->job, &code->scratch, count + 1))
        return NULL;
    return memset(code->scratch.items, 0, count * sizeof(uint32_t));
}

static void renumber_targets(uint32_t *words, const uint32_t *numbers) {
    FOR_EACH_FIELD (cursor, words) {
        if (cursor.spec->role == FIELD_TARGET)
            words[cursor.at] = numbers[words[cursor.at]];
    }
}

/* Encodes the instructions that are left. A deleted one passes its jumps on to the next. */
static bool encode(code_builder *code, bc_module *module, bc_function *function) {
    uint32_t *numbers = code_scratch(code, code->instructions.count);
    if (!numbers)
        return false;
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        numbers[i] = function->instruction_count;
        function->instruction_count += code->instructions.items[i].size != 0;
    }
    function->code_start = module->code.count;
    function->first_origin = module->origins.count;
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        if (!code->instructions.items[i].size)
            continue;
        uint32_t *words = code_words(code, i);
        if (code->labels.count)
            renumber_targets(words, numbers);
        if (!bc_encode(code->job, module, words, numbers[i], code->instructions.items[i].origin))
            return false;
    }
    function->code_size = module->code.count - function->code_start;
    return true;
}

bool code_finish(code_builder *code, bc_module *module, function_role role) {
    bool is_matcher = role == FUNCTION_MATCHER;
    bc_function function = {0};
    bool ok = job_ok(code->job) && optimize(code, is_matcher, !module->is_probe) &&
              (!is_matcher || find_guards(code, module)) &&
              allocate_registers(code, module, &function) && encode(code, module, &function) &&
              VEC_PUSH(code->job, &module->functions, function);
    code_clear(code);
    return ok;
}

void code_clear(code_builder *code) {
    code->instructions.count = code->words.count = code->kinds.count = code->labels.count = 0;
    code->parameter_count = 0;
}

void code_free(code_builder *code) {
    VEC_FREE(code->job, &code->instructions);
    VEC_FREE(code->job, &code->words);
    VEC_FREE(code->job, &code->kinds);
    VEC_FREE(code->job, &code->labels);
    VEC_FREE(code->job, &code->scratch);
}
