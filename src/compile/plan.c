#include "compile/plan.h"

#include "compile/analysis.h"

static void number_rules(compiler *self) {
    rule_plan next = {.facts = self->facts};
    for (rule_index index = 0; index < self->rules->rules.count; index++) {
        const rule *each = &self->rules->rules.items[index];
        self->plans[index] = next;
        next.facts += each->node_count;
        next.function += each->role != RULE_INTERP_MATCHER && each->role != RULE_DROPPED;
        next.number += each->role == RULE_PATTERN || each->role == RULE_INTERP_REWRITER;
        next.rank += each->role == RULE_PATTERN || each->role == RULE_INTERP_MATCHER;
    }
    self->module->matcher = next.function;
}

static bool plan_rule(compiler *self, const rule *planned, rule_plan *plan) {
    gather_facts(planned, plan->facts);
    plan->first_test = self->tests.count;
    if (planned->role == RULE_PATTERN)
        plan->root = analyse_pattern(self, planned, plan->facts);
    else if (planned->role == RULE_CONSTRAINT)
        analyse_constraint(self, planned, plan->facts);
    plan->end_test = self->tests.count;
    return job_ok(self->job);
}

bool plan_rules(compiler *self) {
    const rule *rules = self->rules->rules.items;
    uint32_t count = self->rules->rules.count;
    size_t node_count = 0;
    for (rule_index index = 0; index < count; index++)
        node_count += rules[index].node_count;
    self->plans = job_alloc(self->job, count, sizeof *self->plans);
    self->facts = job_alloc_zeroed(self->job, node_count, sizeof *self->facts);
    if (!self->plans || !self->facts)
        return false;
    number_rules(self);
    for (rule_index index = 0; index < count; index++)
        if (!plan_rule(self, &rules[index], &self->plans[index]) && !compiler_recover(self, index))
            return false;
    return !self->faulty_rules.count;
}
