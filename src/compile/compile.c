/* The compiler's passes, in order. */
#include "compile/compile.h"

#include "base/recovery.h"
#include "compile/functions.h"
#include "compile/plan.h"
#include "compile/probe.h"
#include "compile/tree.h"

typedef bool matcher_emitter(compiler *self, id_span members);

static bool add_phase(compiler *self, const rule_phase *phase) {
    bc_module *module = self->module;
    id_span members = phase_members(self->rules, phase);
    for (uint32_t i = 0; i < members.count; i++)
        if (self->rules->rules.items[members.items[i]].role == RULE_CONSTRAINT)
            (void)VEC_PUSH(self->job, &module->phase_procedures,
                           self->plans[members.items[i]].function);
    uint32_t name = phase->name ? constant_number(&self->constants, KIND_NAME, phase->name) + 1 : 0;
    return job_ok(self->job) && VEC_PUSH(self->job, &module->phases,
                                         (bc_phase){name, phase->settings, module->guards.count,
                                                    module->phase_procedures.count});
}

/* The tests of all the phase's patterns become one function. */
static bool emit_phase(compiler *self, const rule_phase *phase, matcher_emitter *emit_matcher) {
    id_span members = phase_members(self->rules, phase);
    return open_matcher(self, members) && emit_matcher(self, members) &&
           code_finish(&self->matcher, self->module, FUNCTION_MATCHER) && add_phase(self, phase);
}

static bool run_passes(compiler *self, matcher_emitter *emit_matcher) {
    const rule_set *rules = self->rules;
    bool ok = plan_rules(self) &&   /* matches become tests of predicates on positions */
              emit_functions(self); /* rewriters and procedures */
    for (uint32_t i = 0; ok && i < rules->phases.count; i++)
        ok = emit_phase(self, &rules->phases.items[i], emit_matcher);
    for (uint32_t i = 0; ok && i < rules->parameters.count; i++)
        ok = VEC_PUSH(self->job, &self->module->parameters, rules->parameters.items[i]);
    return ok && id_vec_append(self->job, &self->module->schedule, VEC_SPAN(&rules->schedule));
}

/* A pass that finds errors in rules goes through all the others. Then the compiler starts anew
 * without the faulty ones, so that later passes can find theirs. */
bool compile_rules(job *job, rule_set *rules, bc_module *module) {
    for (;;) {
        if (job_has_recovered(job))
            rule_set_drop_callers(rules);
        compiler self;
        bool ok = compiler_open(&self, job, rules, module) && run_passes(&self, emit_tree);
        bool tries_again = self.faulty_rules.count && job_ok(job);
        for (uint32_t i = 0; i < self.faulty_rules.count; i++)
            rule_set_drop(rules, self.faulty_rules.items[i]);
        compiler_close(&self);
        if (!tries_again)
            return ok;
        bc_module_free(job, module);
        *module = (bc_module){0};
    }
}

bool compile_probe(job *job, const rule_set *rules, bc_module *module) {
    module->is_probe = true;
    compiler self;
    bool ok = compiler_open(&self, job, rules, module) && run_passes(&self, emit_probe);
    compiler_close(&self);
    return ok;
}
