#include "compile/draft.h"

#include "compile/guards.h"
#include "compile/optimize.h"
#include "compile/registers.h"

#include <string.h>

draft_register draft_new_parameter(draft *code, bc_kind kind) {
    code->parameter_count++;
    return draft_new_register(code, kind);
}

draft_label draft_new_label(draft *code) {
    return VEC_PUSH(code->job, &code->labels, 0) ? code->labels.count : 0;
}

void draft_place_label(draft *code, draft_label label) {
    if (label)
        code->labels.items[label - 1] = code->instructions.count;
}

void draft_move_last(draft *code, uint32_t index) {
    if (job_ok(code->job))
        code->instructions.items[index] = code->instructions.items[--code->instructions.count];
}

draft_register draft_compute(draft *code, bc_opcode opcode, bc_kind kind, id_span inputs) {
    draft_register output = draft_new_register(code, kind);
    DRAFT_ADD(code, opcode, output);
    for (uint32_t i = 0; i < inputs.count; i++)
        draft_add_field(code, inputs.items[i]);
    return output;
}

uint32_t *draft_scratch(draft *code, size_t count) {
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
static bool encode(draft *code, bc_module *module, bc_function *function) {
    uint32_t *numbers = draft_scratch(code, code->instructions.count);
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
        uint32_t *words = draft_words(code, i);
        if (code->labels.count)
            renumber_targets(words, numbers);
        if (!bc_encode(code->job, module, words, numbers[i], code->instructions.items[i].origin))
            return false;
    }
    function->code_size = module->code.count - function->code_start;
    return true;
}

bool draft_finish(draft *code, bc_module *module, bool is_matcher) {
    bc_function function = {0};
    bool ok = job_ok(code->job) && optimize(code, is_matcher, !module->is_explainable) &&
              (!is_matcher || find_guards(code, module)) &&
              allocate_registers(code, module, &function) && encode(code, module, &function) &&
              VEC_PUSH(code->job, &module->functions, function);
    code->instructions.count = code->words.count = code->kinds.count = code->labels.count = 0;
    code->parameter_count = 0;
    return ok;
}

void draft_free(draft *code) {
    VEC_FREE(code->job, &code->instructions);
    VEC_FREE(code->job, &code->words);
    VEC_FREE(code->job, &code->kinds);
    VEC_FREE(code->job, &code->labels);
    VEC_FREE(code->job, &code->scratch);
}
