/* Expands whole patterns and procedures. */
#include "pdll/expansion.h"

expander *expander_create(job *job, const rule_sink *sink) {
    expander *self = job_alloc(job, 1, sizeof *self);
    if (self)
        *self = (expander){.job = job,
                           .sink = sink,
                           .most_depth = (uint32_t)limit_of(job, LIMIT_EXPANSION_DEPTH),
                           .most_size = (uint32_t)limit_of(job, LIMIT_EXPANSION_SIZE)};
    return self;
}

void expander_destroy(expander *self) {
    if (!self)
        return;
    rule_free(self->job, &self->rule);
    VEC_FREE(self->job, &self->refs);
    job_free(self->job, self);
}

void report_expansion_limit(expander *self) {
    const bc_module *module = self->sink->module;
    bool is_large = self->size > self->most_size;
    if (job_ok(self->job))
        (void)(JOB_PAST_LIMIT(self->job, is_large ? LIMIT_EXPANSION_SIZE : LIMIT_EXPANSION_DEPTH,
                              bc_place(module, self->subject->origin),
                              is_large ? "with its calls expanded, this has more parts than"
                                       : "with its calls expanded, this has more levels than") ||
               JOB_NOTE(self->job, bc_place(module, self->origin), "the limit was reached here"));
}

bool enter_expansion(expander *self) {
    if (++self->size > self->most_size || self->depth >= self->most_depth)
        report_expansion_limit(self);
    self->depth += job_ok(self->job);
    return job_ok(self->job);
}

static void begin_rule(expander *self, const callable *subject) {
    rule *rule = &self->rule;
    rule->nodes.count = 0;
    pool_reset(self->job, &rule->lists);
    rule->name = subject->name;
    rule->origin = self->origin = subject->origin;
    self->subject = subject;
    self->is_rewrite = false;
    self->match_start = self->size = 0;
    add_node(self, (rule_node){0});
}

/* An op that is only derived, such as a user, cannot be the root. The op it comes from is. */
static node_ref root_for(const expander *self, node_ref op) {
    while (op && node_at(self, op)->form != NODE_OPERATION) {
        while (node_at(self, op)->form == NODE_OUTPUT)
            op--;
        const rule_node *node = node_at(self, op);
        op = node->parent ? node->parent : id_span_at(node->operands, 0);
    }
    return op;
}

void begin_rewrite(expander *self, node_ref op) {
    rule *rule = &self->rule;
    node_ref last_op = 0;
    uint32_t op_count = 0;
    for (node_ref ref = 1; ref < rule->nodes.count && job_ok(self->job); ref = rule_skip(rule, ref))
        if (rule_get(rule, ref)->form == NODE_OPERATION) {
            last_op = ref;
            op_count++;
        }
    rule->root = root_for(self, op) ? root_for(self, op) : last_op;
    rule->benefit = self->subject->benefit == NO_INDEX ? op_count : self->subject->benefit;
    rule->first_rewrite = rule->nodes.count;
    self->is_rewrite = true;
}

bool expand_pattern(expander *self, const callable *pattern) {
    begin_rule(self, pattern);
    activate(self, pattern, NULL, NULL);
    return job_ok(self->job) && self->sink->take_pattern(self->sink->state, &self->rule);
}

static bool expand_procedure(expander *self, callable *callee) {
    begin_rule(self, callee);
    meaning *arguments = new_meanings(self, callee->parameters.count);
    if (!arguments)
        return false;
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        arguments[i] = meaning_of(
            self, add_node(self, (rule_node){NODE_VARIABLE, callee->parameters.items[i]->type.kind,
                                             .index = 0}));
    self->rule.first_rewrite = self->rule.nodes.count;
    self->is_rewrite = true;
    self->rule.results = spread(self, activate(self, callee, NULL, arguments), callee->result_type);
    uint32_t function = 0;
    if (!job_ok(self->job) ||
        !self->sink->take_procedure(self->sink->state, &self->rule, &function))
        return false;
    callee->function = function + 1;
    return true;
}

uint32_t procedure_of(expander *self, callable *callee) {
    if (callee == self->subject)
        return THIS_PROCEDURE;
    expander *inner =
        callee->function || !job_ok(self->job) ? NULL : expander_create(self->job, self->sink);
    if (inner) {
        inner->depth = self->depth;
        expand_procedure(inner, callee);
    }
    expander_destroy(inner);
    return callee->function - 1;
}
