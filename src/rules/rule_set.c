#include "rules/rule_set.h"

#include "rules/phases.h"

void rule_set_free(const job *job, rule_set *set) {
    for (uint32_t i = 0; i < set->interp_files.count; i++) {
        /* Its text is among the sources. */
        set->interp_files.items[i]->source = (source){0};
        pdlvm_ir_destroy(set->interp_files.items[i]);
    }
    for (uint32_t i = 0; i < set->sources.count; i++)
        source_free(job, &set->sources.items[i].source);
    for (uint32_t i = 0; i < set->definitions.count; i++)
        job_free(job, set->definitions.items[i].name);
    VEC_FREE(job, &set->rules);
    VEC_FREE(job, &set->sources);
    VEC_FREE(job, &set->definitions);
    VEC_FREE(job, &set->interp_files);
    VEC_FREE(job, &set->name_uses);
    VEC_FREE(job, &set->phases);
    VEC_FREE(job, &set->members);
    VEC_FREE(job, &set->schedule);
    VEC_FREE(job, &set->parameters);
    map_free(job, &set->parameter_by_name);
    pool_free(job, &set->storage);
}

/* The text follows the name in one block, and loses the CR of each CRLF. */
bool rule_set_add_definitions(job *job, rule_set *set, const char *name, const source *text) {
    size_t name_size = strlen(name) + 1;
    if (!VEC_RESERVE(job, &set->definitions, 1))
        return false;
    included_definitions kept = {.name = job_alloc(job, name_size + (text ? text->size : 0), 1)};
    if (!kept.name)
        return false;
    memcpy(kept.name, name, name_size);
    kept.text = text ? kept.name + name_size : NULL;
    for (uint32_t i = 0; text && i < text->size; i++)
        if (text->text[i] != '\r' || text->text[i + 1] != '\n')
            kept.text[kept.size++] = text->text[i];
    set->definitions.items[set->definitions.count++] = kept;
    return true;
}

bool rule_set_note_includes(job *job, const rule_set *set, origin include) {
    for (const origin *at = &include; at; at = sources_includer(&set->sources, at->file))
        (void)JOB_NOTE(job, sources_place(&set->sources, *at), "included from here");
    return false;
}

term_id rule_set_name_after_place(job *job, const rule_set *set, origin origin) {
    pdlvm_place place = sources_place(&set->sources, origin);
    text name = {.job = job};
    text_add_format(&name, "%s:%u", place.file, place.line);
    term_id interned = name_of(job, text_string(&name));
    text_finish(&name);
    return interned;
}

void rule_set_add_name_use(job *job, rule_set *set, name_use use) {
    if (!use.ops.count || !job_ok(job))
        return;
    use.ops.items = pool_copy(job, &set->storage, use.ops.items, use.ops.count * sizeof(term_id));
    if (use.ops.items)
        (void)VEC_PUSH(job, &set->name_uses, use);
}

static const rule_parts no_parts;
static const rule_node no_node = {.parts = &no_parts};
static const rule dropped_rule = {RULE_DROPPED, .node_count = 1, .nodes = &no_node};

void rule_set_drop(rule_set *set, rule_index dropped) {
    set->rules.items[dropped] = dropped_rule;
}

static bool calls_dropped_rule(const rule_set *set, const rule *caller) {
    for (const rule_node *node = caller->nodes; node < caller->nodes + caller->node_count; node++)
        if (node->form == NODE_INVOKE && set->rules.items[node->target].role == RULE_DROPPED)
            return true;
    return false;
}

/* Most callers follow what they call, so few rounds are needed. */
void rule_set_drop_callers(rule_set *set) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (rule_index index = 0; index < set->rules.count; index++)
            if (calls_dropped_rule(set, &set->rules.items[index])) {
                rule_set_drop(set, index);
                has_changed = true;
            }
    }
}

void rule_begin(rule_builder *self, rule_role role, term_id name, origin origin,
                source_range range) {
    self->rule = (rule){role, .name = name, .origin = origin, .range = range};
    self->nodes.count = 0;
    rule_add_node(self, (rule_node){0});
}

node_ref rule_add_node(rule_builder *self, rule_node node) {
    node.parts = node.parts ? node.parts : &no_parts;
    if (!job_ok(self->job) || !VEC_PUSH(self->job, &self->nodes, node))
        return 0;
    self->rule.nodes = self->nodes.items;
    return self->rule.node_count++;
}

const rule_parts *rule_keep_parts(rule_builder *self, rule_parts parts) {
    return pool_copy(self->job, &self->set->storage, &parts, sizeof parts);
}

id_span rule_keep_list(rule_builder *self, id_span items) {
    const uint32_t *copy =
        pool_copy(self->job, &self->set->storage, items.items, items.count * sizeof *copy);
    return (id_span){copy, copy ? items.count : 0};
}

rule_index rule_reserve(rule_builder *self) {
    return VEC_PUSH(self->job, &self->set->rules, dropped_rule) ? self->set->rules.count - 1 : 0;
}

bool rule_finish_at(rule_builder *self, rule_index place) {
    rule finished = self->rule;
    finished.nodes = pool_copy(self->job, &self->set->storage, finished.nodes,
                               finished.node_count * sizeof *finished.nodes);
    if (!finished.name) {
        finished.name = rule_set_name_after_place(self->job, self->set, finished.origin);
        finished.is_unnamed = true;
    }
    if (job_ok(self->job))
        self->set->rules.items[place] = finished;
    return job_ok(self->job);
}

bool rule_finish(rule_builder *self) {
    rule_index place = rule_reserve(self);
    return rule_finish_at(self, place) && phase_add_rule(self->job, self->set, place);
}

void rule_builder_free(rule_builder *self) {
    VEC_FREE(self->job, &self->nodes);
}
