#include "dialects/constraints.h"

const dialect_constraint *dialect_constraint_find(const pdlvm_context *context, term_id name) {
    uint32_t found = name ? map_get(&context->constraint_by_name, name) : 0;
    return found ? context->constraints.items[found - 1] : NULL;
}

bool constraints_reserve(job *job, const dialect_constraint *const *constraints, uint32_t count) {
    pdlvm_context *context = job->context;
    for (uint32_t i = 0; i < count; i++)
        if (!map_cell(job, &context->constraint_by_name, constraints[i]->name))
            return false;
    return VEC_RESERVE(job, &context->constraints, count);
}

void constraints_install(job *job, const dialect_constraint *const *constraints, uint32_t count) {
    pdlvm_context *context = job->context;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *position = map_known_cell(&context->constraint_by_name, constraints[i]->name);
        if (!*position)
            *position = ++context->constraints.count;
        context->constraints.items[*position - 1] = constraints[i];
    }
}
