#include "compile/questions.h"

bc_opcode switch_for(uint32_t opcode) {
    switch (opcode) {
    case BC_CHECK_NAME:
        return BC_SWITCH_NAME;
    case BC_CHECK_CONSTANT:
        return BC_SWITCH_CONSTANT;
    case BC_CHECK_TYPES:
        return BC_SWITCH_TYPES;
    case BC_CHECK_OPERAND_COUNT:
        return BC_SWITCH_OPERAND_COUNT;
    case BC_CHECK_RESULT_COUNT:
        return BC_SWITCH_RESULT_COUNT;
    default:
        return (bc_opcode)opcode;
    }
}

static void load(const asker *self, path_id id) {
    path_load(self->code, &self->compiler->paths, self->cache, id);
}

void load_inputs(const asker *self, question_id question) {
    const uint32_t *words = interned_words(&self->compiler->paths, question).items;
    if (words[0] >= BC_OPCODE_LIMIT)
        return;
    if (switch_for(words[0]) != words[0]) {
        load(self, words[1]);
        return;
    }
    FOR_EACH_FIELD (cursor, words) {
        if (cursor.spec->role == FIELD_IN)
            load(self, words[cursor.at]);
    }
}

static draft_register provide(const asker *self, uint32_t kind, question_id question,
                              uint32_t number) {
    job *job = self->code->job;
    draft_register holder = draft_new_register(self->code, (bc_kind)kind);
    path_provide(job, self->cache,
                 path_given(job, &self->compiler->paths, (bc_kind)kind, question, number), holder);
    return holder;
}

static void ask_match(const asker *self, const uint32_t *words, draft_label otherwise) {
    bool is_negated = words[1];
    draft_label passed = draft_new_label(self->code);
    open_match match;
    match_open(self, words[2], words[3], is_negated ? passed : otherwise, &match);
    DRAFT_ADD(self->code, BC_JUMP, is_negated ? otherwise : passed);
    match_close(self, &match);
    draft_place_label(self->code, passed);
}

static void ask_instruction(const asker *self, question_id question, const uint32_t *words,
                            draft_label otherwise) {
    draft_label passed = opcode_is(words[0], BC_ENDS) ? draft_new_label(self->code) : 0;
    uint32_t outputs = 0;
    DRAFT_ADD(self->code, words[0]);
    FOR_EACH_FIELD (cursor, words) {
        uint32_t word = words[cursor.at];
        if (cursor.spec->role == FIELD_IN)
            word = path_register(self->cache, word);
        else if (cursor.spec->role == FIELD_OUT)
            word = provide(self, word, question, outputs++);
        else if (cursor.spec->role == FIELD_TARGET)
            word = word ? passed : otherwise;
        draft_add_field(self->code, word);
    }
    draft_place_label(self->code, passed);
    if (words[0] == BC_FOREACH) {
        draft_register index = provide(self, PDLVM_KIND_ATTR, question, outputs);
        DRAFT_ADD(self->code, BC_GET_INDEX, index);
    }
}

void ask(const asker *self, question_id question, uint32_t answer, draft_label otherwise) {
    const uint32_t *words = interned_words(&self->compiler->paths, question).items;
    if (words[0] == QUESTION_MATCH)
        ask_match(self, words, otherwise);
    else if (switch_for(words[0]) != words[0])
        DRAFT_ADD(self->code, words[0], path_register(self->cache, words[1]), answer, otherwise);
    else
        ask_instruction(self, question, words, otherwise);
}

void match_open(const asker *self, uint32_t first, uint32_t count, draft_label otherwise,
                open_match *match) {
    match->labels[0] = otherwise;
    match->depth = 0;
    match->cache_mark = self->cache->trail.count;
    for (uint32_t i = first; i < first + count && job_ok(self->code->job); i++) {
        const rule_test *test = &self->compiler->nested_tests.items[i];
        self->code->origin = test->origin;
        load_inputs(self, test->question);
        ask(self, test->question, test->answer, match->labels[match->depth]);
        if (interned_words(&self->compiler->paths, test->question).items[0] == BC_FOREACH)
            match->labels[++match->depth] = draft_new_label(self->code);
    }
}

void match_close(const asker *self, const open_match *match) {
    for (uint32_t depth = match->depth; depth; depth--) {
        draft_place_label(self->code, match->labels[depth]);
        DRAFT_ADD(self->code, BC_CONTINUE);
        DRAFT_ADD(self->code, BC_JUMP, match->labels[depth - 1]);
    }
    path_cache_rewind(self->cache, match->cache_mark);
}
