#include "compile/probe.h"

#include "compile/predicates.h"

static void emit_pattern(const test_emitter *emitter, rule_index index) {
    const compiler *self = emitter->compiler;
    const rule_plan *plan = &self->plans[index];
    code_label next = code_new_label(emitter->code);
    open_match match;
    match_open(emitter, planned_tests(self, plan), next, &match);
    emit_record(emitter, index);
    EMIT(emitter->code, BC_JUMP, match.labels[match.depth]);
    match_close(emitter, &match);
    code_place_label(emitter->code, next);
}

bool emit_probe(compiler *self, id_span members) {
    job *job = self->job;
    position_cache cache = {0};
    test_emitter emitter = {self, &self->matcher, &cache, .exits = NULL};
    EMIT(emitter.code, BC_SELECT, self->root, self->default_branch, 0);
    code_move_last(emitter.code, 0);
    position_provide(job, &cache, position_given(job, &self->positions, PDLVM_KIND_OP, 0, 0),
                     self->root);
    for (uint32_t i = 0; i < members.count; i++)
        if (self->rules->rules.items[members.items[i]].role == RULE_PATTERN)
            emit_pattern(&emitter, members.items[i]);
    EMIT(emitter.code, BC_FINALIZE);
    position_cache_free(job, &cache);
    return job_ok(job);
}
