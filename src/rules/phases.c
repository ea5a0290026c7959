#include "rules/phases.h"

#include "mlir/terms.h"

bool schedule_add(job *job, rule_set *set, uint32_t step, origin origin) {
    set->open_phase = 0;
    set->repeat_depth += step == STEP_REPEAT;
    set->repeat_depth -= step == STEP_END;
    if (set->repeat_depth > REPEAT_DEPTH_LIMIT)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, sources_place(&set->sources, origin),
                        "`Repeat` nests deeper than the limit of %d", REPEAT_DEPTH_LIMIT);
    if (set->schedule.count == SCHEDULE_STEP_LIMIT)
        return JOB_FAIL(job, PDLVM_ERR_LIMIT, sources_place(&set->sources, origin),
                        "the phases to run are more than the limit of %d", SCHEDULE_STEP_LIMIT);
    return VEC_PUSH(job, &set->schedule, step);
}

bool phase_open(job *job, rule_set *set, term_id name, origin origin, phase_settings settings) {
    if (!schedule_add(job, set, STEP_RUN + set->phases.count, origin) ||
        !VEC_PUSH(job, &set->phases,
                  (rule_phase){name, origin, settings, .first_member = set->members.count}))
        return false;
    set->open_phase = set->phases.count;
    return true;
}

static bool open_unnamed(job *job, rule_set *set, origin origin) {
    return phase_open(job, set, 0, origin, (phase_settings){.driver = DRIVER_OF_RUN});
}

bool phase_add_rule(job *job, rule_set *set, rule_index added) {
    if ((!set->open_phase && !open_unnamed(job, set, set->rules.items[added].origin)) ||
        !VEC_PUSH(job, &set->members, added))
        return false;
    VEC_LAST(&set->phases).member_count++;
    return true;
}

bool schedule_finish(job *job, rule_set *set) {
    return set->phases.count || open_unnamed(job, set, (origin){0});
}

static const char *keep_text_of(job *job, rule_set *set, term_id attribute) {
    text spelling = {.job = job};
    mlir_write_constant(&spelling, attribute);
    const char *kept = pool_copy(job, &set->storage, text_string(&spelling), spelling.size + 1);
    text_finish(&spelling);
    return kept;
}

bool rule_set_add_parameter(job *job, rule_set *set, term_id name, term_id value, origin origin) {
    parameter added = {name_text(job->context, name), value ? keep_text_of(job, set, value) : NULL,
                       origin};
    uint32_t *known = job_ok(job) ? map_cell(job, &set->parameter_by_name, name) : NULL;
    if (!known || (!*known && !VEC_PUSH(job, &set->parameters, added)))
        return false;
    *known = *known ? *known : set->parameters.count;
    const parameter *first = &set->parameters.items[*known - 1];
    return (first->value && added.value ? strcmp(first->value, added.value) == 0
                                        : first->value == added.value) ||
           JOB_FAIL(job, PDLVM_ERR_INVALID_RULES, sources_place(&set->sources, origin),
                    "parameter '%s' has another default in an earlier rule file", added.name) ||
           JOB_NOTE(job, sources_place(&set->sources, first->origin), "it is declared here");
}
