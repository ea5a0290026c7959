#include "cycles/sight.h"

#include "cycles/suspects.h"

/* The built-ins that take ops or values, but can tell only so many states of the IR apart. */
static const char near_built_ins[] =
    " are_distinct argument_index block_of constant_value dominates element_at encloses enclosing"
    " entry_block error get_attr get_attr_or has_attr has_one_use inferred_type is_before"
    " is_block_argument is_near_entry is_pure is_unused length location_of lookup_symbol move_after"
    " move_before previous_op region_at region_count region_of remove_attr replace_uses "
    "result_index"
    " set_attr set_location set_operand set_operands set_type symbol_signature warning ";

typedef struct {
    uint32_t in_match, in_rewrite; /* how often it is mentioned */
    term_id attribute;             /* of which it is the value in an op */
    uint32_t as_attribute;         /* how many new ops have it as that attribute */
} node_uses;

typedef struct {
    const pdlvm_context *context;
    const rule *rule;
    node_uses *uses; /* by node */
    sight seen;
} rule_survey;

static void widen(sight *seen, sight more) {
    *seen = (sight){seen->tested | more.tested, seen->mixes || more.mixes,
                    seen->counts || more.counts, seen->is_unknown || more.is_unknown,
                    seen->depth > more.depth ? seen->depth : more.depth};
}

static void count_uses(rule_survey *self) {
    for (node_ref ref = 1; ref < self->rule->node_count; ref++) {
        const rule_node *node = rule_get(self->rule, ref);
        node_mentions mentions = mentions_of(node);
        FOR_EACH_MENTION (each, mentions)
            ++*(ref < self->rule->first_rewrite ? &self->uses[*each].in_match
                                                : &self->uses[*each].in_rewrite);
        for (uint32_t i = 0; i < node->parts->attribute_values.count; i++) {
            node_uses *value = &self->uses[node->parts->attribute_values.items[i]];
            term_id name = id_span_at(node->parts->attribute_names, i);
            value->attribute = value->attribute ? value->attribute : name;
            value->as_attribute += node->form == NODE_CREATE && value->attribute == name;
        }
    }
}

static bool takes_only_terms(const rule_survey *self, const rule_node *node) {
    for (uint32_t i = 0; i < node->operands.count; i++) {
        item_kind kind = kind_element(rule_get(self->rule, node->operands.items[i])->kind);
        if (kind != PDLVM_KIND_TYPE && kind != PDLVM_KIND_ATTR)
            return false;
    }
    return true;
}

static bool looks_far(const rule_survey *self, const rule_node *node) {
    if (node->form == NODE_PRIMITIVE)
        return node->primitive == PRIMITIVE_GET_USERS || node->primitive == PRIMITIVE_GET_OPS ||
               node->primitive == PRIMITIVE_GET_BLOCKS;
    if (node->form != NODE_CALL)
        return node->form == NODE_INVOKE ||
               (node->form == NODE_LOOP && !takes_only_terms(self, node));
    char word[32];
    snprintf(word, sizeof word, " %s ", name_text(self->context, node->name));
    return !takes_only_terms(self, node) && !strstr(near_built_ins, word);
}

static feature_set tested_by(const rule_survey *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    const node_uses *uses = &self->uses[ref];
    if (node->form == NODE_PRIMITIVE && node->primitive == PRIMITIVE_GET_ATTRIBUTE)
        return feature_of_attribute(node->parts->names.items[0]);
    if (node->form == NODE_PRIMITIVE || node->form == NODE_EACH || node->form == NODE_LOOP ||
        node->form == NODE_INVOKE || (node->form == NODE_CALL && !takes_only_terms(self, node)))
        return ALL_FEATURES;
    feature_set tested = 0;
    for (uint32_t i = 0; i < node->parts->attribute_values.count; i++) {
        node_ref value = node->parts->attribute_values.items[i];
        const rule_node *held = rule_get(self->rule, value);
        if (held->form != NODE_VARIABLE || held->constant || held->parent ||
            self->uses[value].in_match > 1)
            tested |= feature_of_attribute(node->parts->attribute_names.items[i]);
    }
    bool is_compared = node->form != NODE_VARIABLE || node->constant || uses->in_match > 1;
    if (is_compared && kind_element(node->kind) == PDLVM_KIND_TYPE)
        tested |= FEATURE_TYPES;
    if ((is_compared && kind_is_range(node->kind)) || node->operands.count >= SHORT_LIST ||
        node->parts->types.count >= SHORT_LIST)
        tested |= FEATURE_LENGTHS;
    return tested;
}

/* Whether the call only computes an attribute anew from itself, as a counter does. */
static bool updates_one_attribute(const rule_survey *self, node_ref ref) {
    const rule_node *call = rule_get(self->rule, ref);
    if (call->form != NODE_CALL || call->index != 1)
        return false;
    const node_uses *result = &self->uses[ref + 1];
    bool updates = result->attribute && result->as_attribute == result->in_rewrite;
    for (uint32_t i = 0; i < call->operands.count; i++) {
        node_ref argument = call->operands.items[i];
        updates &= rule_get(self->rule, argument)->constant ||
                   self->uses[argument].attribute == result->attribute;
    }
    return updates;
}

static void survey_node(rule_survey *self, node_ref ref, bool lacks_parameter) {
    const rule_node *node = rule_get(self->rule, ref);
    bool is_parameter = node->form == NODE_PRIMITIVE && node->primitive == PRIMITIVE_GET_PARAMETER;
    sight *seen = &self->seen;
    seen->counts |= looks_far(self, node);
    seen->is_unknown |= lacks_parameter && (is_parameter || node->form == NODE_INVOKE);
    seen->depth += node->kind == PDLVM_KIND_OP && node->form != NODE_CREATE;
    if (ref < self->rule->first_rewrite)
        seen->tested |= tested_by(self, ref);
    else if (node->end || node->form == NODE_INVOKE || (node->form == NODE_CREATE && node->parent))
        seen->tested = ALL_FEATURES;
    else if (node->form == NODE_CALL || node->form == NODE_PRIMITIVE)
        seen->mixes |= !updates_one_attribute(self, ref);
}

static sight sight_of(job *job, const rule *rule, bool lacks_parameter) {
    if (rule->role != RULE_PATTERN)
        return (sight){ALL_FEATURES, .counts = rule->role != RULE_CONSTRAINT,
                       .is_unknown = lacks_parameter};
    rule_survey self = {
        job->context, rule, job_alloc_zeroed(job, rule->node_count, sizeof(node_uses)), {0}};
    if (self.uses)
        count_uses(&self);
    for (node_ref ref = 1; self.uses && ref < rule->node_count; ref++)
        survey_node(&self, ref, lacks_parameter);
    job_free(job, self.uses);
    return self.seen;
}

/* Where phases repeat, any of them may be the one to end a run. */
static uint64_t key_for(const sight_table *table, size_t phase, term_id name) {
    return map_key(table->has_repeats ? 1 : (uint32_t)phase + 1, name);
}

static void add_sight(job *job, sight_table *table, uint64_t key, sight more) {
    uint32_t *index = map_cell(job, &table->by_key, key);
    if (index && !*index && VEC_PUSH(job, &table->sights, (sight){0}))
        *index = table->sights.count - 1;
    if (index)
        widen(&table->sights.items[*index], more);
}

static bool fill(job *job, sight_table *table, const pdlvm_program *program) {
    const rule_set *rules = program->rules;
    bool lacks_parameter = false;
    for (uint32_t i = 0; i < program->module.parameters.count; i++)
        lacks_parameter |= !program->module.parameters.items[i].value;
    for (uint32_t i = 0; i < rules->schedule.count; i++)
        table->has_repeats |= rules->schedule.items[i] == STEP_REPEAT;
    if (!VEC_PUSH(job, &table->sights, (sight){0}))
        return false;
    for (uint32_t phase = 0; phase < rules->phases.count; phase++) {
        id_span members = phase_members(rules, &rules->phases.items[phase]);
        for (uint32_t i = 0; i < members.count; i++) {
            const rule *member = &rules->rules.items[members.items[i]];
            sight seen = sight_of(job, member, lacks_parameter);
            id_span names = member->role == RULE_PATTERN ? anchor_names(member) : (id_span){0};
            for (uint32_t k = 0; k < names.count + !names.count; k++)
                add_sight(job, table, key_for(table, phase, id_span_at(names, k)), seen);
        }
    }
    return job_ok(job);
}

bool sight_include(job *job, sight_table *table, const pdlvm_program *program, size_t phase,
                   term_id name, sight *seen) {
    if (!job_ok(job) || (!table->sights.count && !fill(job, table, program)))
        return false;
    widen(seen, table->sights.items[map_get(&table->by_key, key_for(table, phase, 0))]);
    widen(seen, table->sights.items[map_get(&table->by_key, key_for(table, phase, name))]);
    return true;
}

void sight_table_free(const job *job, sight_table *table) {
    VEC_FREE(job, &table->sights);
    map_free(job, &table->by_key);
}
