#include "compile/functions.h"

#include "compile/actions.h"
#include "compile/interp.h"
#include "compile/predicates.h"

static bool add_rule(compiler *self, const rule *added) {
    bc_rule entry = {constant_number(&self->constants, KIND_NAME, added->name),
                     self->module->functions.count, added->origin};
    return code_finish(&self->rewriter, self->module, FUNCTION_REWRITER) &&
           VEC_PUSH(self->job, &self->module->rules, entry);
}

static bool add_procedure(compiler *self, const rule *procedure) {
    bc_module *module = self->module;
    if (!code_finish(&self->rewriter, module, FUNCTION_REWRITER))
        return false;
    VEC_LAST(&module->functions).procedure_name =
        constant_number(&self->constants, KIND_NAME, procedure->name) + 1;
    VEC_LAST(&module->functions).is_constraint = procedure->role == RULE_CONSTRAINT;
    VEC_LAST(&module->functions).result_count = procedure->results.count;
    for (uint32_t i = 0; i < procedure->results.count; i++)
        (void)VEC_PUSH(self->job, &module->registers,
                       rule_get(procedure, procedure->results.items[i])->kind);
    return job_ok(self->job);
}

static bool emit_constraint(compiler *self, const rule *constraint, const rule_plan *plan) {
    test_emitter emitter = {self, &self->rewriter, &self->rewriter_positions, .exits = NULL};
    position_cache_rewind(emitter.cache, 0);
    for (node_ref ref = 1; ref <= constraint->parameter_count; ref++)
        position_provide(self->job, emitter.cache, position_held_by(self, constraint, ref),
                         code_new_parameter(emitter.code, rule_get(constraint, ref)->kind));
    code_label declined = code_new_label(emitter.code);
    open_match match;
    match_open(&emitter, planned_tests(self, plan), declined, &match);
    emitter.code->origin = constraint->origin;
    self->words.count = 0;
    for (uint32_t i = 0; i < constraint->results.count; i++) {
        position_id result = plan->facts[constraint->results.items[i]].position;
        virtual_register holder =
            position_load(emitter.code, &self->positions, emitter.cache, result);
        (void)VEC_PUSH(self->job, &self->words, holder);
    }
    EMIT(emitter.code, BC_RETURN, self->words.count);
    for (uint32_t i = 0; i < self->words.count; i++)
        emit_field(emitter.code, self->words.items[i]);
    match_close(&emitter, &match);
    code_place_label(emitter.code, declined);
    EMIT(emitter.code, BC_DECLINE);
    return job_ok(self->job);
}

static bool emit_function(compiler *self, interp_lowering *lowering, rule_index index) {
    const rule *each = &self->rules->rules.items[index];
    rule_plan *plan = &self->plans[index];
    switch (each->role) {
    case RULE_PATTERN:
        return emit_rewriter(self, each, plan) && add_rule(self, each);
    case RULE_REWRITE:
        return emit_procedure(self, each, plan->facts) && add_procedure(self, each);
    case RULE_CONSTRAINT:
        return emit_constraint(self, each, plan) && add_procedure(self, each);
    case RULE_INTERP_REWRITER:
        return lower_function(lowering, index) && add_rule(self, each);
    default:
        return true;
    }
}

bool emit_functions(compiler *self) {
    interp_lowering lowering = {.compiler = self};
    /* Functions of `pdl_interp` refer to each other by name, so none can be left out. */
    for (rule_index index = 0; index < self->rules->rules.count && job_ok(self->job); index++)
        if (!emit_function(self, &lowering, index) && !self->rules->rules.items[index].file)
            compiler_recover(self, index);
    interp_lowering_free(&lowering);
    return job_ok(self->job) && !self->faulty_rules.count;
}

bool open_matcher(compiler *self, id_span members) {
    self->matcher.origin = (origin){0};
    self->root = code_new_parameter(&self->matcher, PDLVM_KIND_OP);
    EMIT(&self->matcher, BC_SELECT); /* its cases are known last */
    self->default_branch = code_new_label(&self->matcher);
    code_place_label(&self->matcher, self->default_branch);
    interp_lowering lowering = {.compiler = self};
    for (uint32_t i = 0; i < members.count && job_ok(self->job); i++)
        if (self->rules->rules.items[members.items[i]].role == RULE_INTERP_MATCHER)
            lower_function(&lowering, members.items[i]);
    interp_lowering_free(&lowering);
    return job_ok(self->job);
}
