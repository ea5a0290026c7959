/* The compiler's passes, in order. */
#include "compile/compile.h"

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

static bool compile_with(job *job, const rule_set *rules, bc_module *module,
                         matcher_emitter *emit_matcher) {
    compiler self;
    bool ok = compiler_open(&self, job, rules, module) &&
              plan_rules(&self) &&   /* matches become tests of predicates on positions */
              emit_functions(&self); /* rewriters and procedures */
    for (uint32_t i = 0; ok && i < rules->phases.count; i++)
        ok = emit_phase(&self, &rules->phases.items[i], emit_matcher);
    for (uint32_t i = 0; ok && i < rules->parameters.count; i++)
        ok = VEC_PUSH(job, &module->parameters, rules->parameters.items[i]);
    compiler_close(&self);
    return ok && id_vec_append(job, &module->schedule, VEC_SPAN(&rules->schedule));
}

bool compile_rules(job *job, const rule_set *rules, bc_module *module) {
    return compile_with(job, rules, module, emit_tree);
}

bool compile_probe(job *job, const rule_set *rules, bc_module *module) {
    module->is_probe = true;
    return compile_with(job, rules, module, emit_probe);
}
