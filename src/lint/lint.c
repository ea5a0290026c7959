#include "lint/lint.h"

#include "compile/plan.h"
#include "compile/tree.h"
#include "lint/linter.h"
#include "lint/names.h"

/* Reasoning adds positions and constants, so the linter has a plan of its own. */
bool lint_rules(job *job, const rule_set *rules) {
    bc_module unused = {0};
    compiler self;
    bool ok =
        compiler_open(&self, job, rules, &unused) && lint_names(job, rules) && plan_rules(&self);
    for (rule_index index = 0; ok && index < rules->rules.count; index++)
        if (rules->rules.items[index].role == RULE_PATTERN)
            ok = lint_own_output(&self, &rules->rules.items[index], self.plans[index].facts,
                                 self.plans[index].root);
    id_map reported = {0};
    for (uint32_t i = 0; ok && i < rules->phases.count; i++)
        ok = list_tree_rules(&self, phase_members(rules, &rules->phases.items[i])) &&
             lint_rivals(&self, &reported);
    map_free(job, &reported);
    compiler_close(&self);
    bc_module_free(job, &unused);
    return ok;
}
