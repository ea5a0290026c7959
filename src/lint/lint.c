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
    id_map reported = {0};
    for (uint32_t i = 0; ok && i < rules->phases.count; i++)
        ok = list_tree_rules(&self, phase_members(rules, &rules->phases.items[i])) &&
             lint_rivals(&self, &reported);
    map_free(job, &reported);
    compiler_close(&self);
    bc_module_free(job, &unused);
    return ok;
}
