/* Expands whole patterns and procedures. */
#include "pdll/expansion.h"

expander *expander_create(job *job, rule_set *rules) {
    expander *self = job_alloc(job, 1, sizeof *self);
    if (self)
        *self = (expander){.job = job,
                           .builder = {.job = job, .set = rules},
                           .most_depth = (uint32_t)limit_of(job, LIMIT_EXPANSION_DEPTH),
                           .most_size = (uint32_t)limit_of(job, LIMIT_EXPANSION_SIZE)};
    return self;
}

void expander_destroy(expander *self) {
    if (!self)
        return;
    rule_builder_free(&self->builder);
    pool_free(self->job, &self->scratch);
    VEC_FREE(self->job, &self->refs);
    VEC_FREE(self->job, &self->enums.sources);
    VEC_FREE(self->job, &self->enums.uses);
    VEC_FREE(self->job, &self->enums.links);
    job_free(self->job, self);
}

void report_expansion_limit(expander *self) {
    const source_list *files = &self->builder.set->sources;
    bool is_large = self->size > self->most_size;
    if (job_ok(self->job))
        (void)(JOB_PAST_LIMIT(self->job, is_large ? LIMIT_EXPANSION_SIZE : LIMIT_EXPANSION_DEPTH,
                              sources_place(files, self->subject->origin),
                              is_large ? "with its calls expanded, this has more parts than"
                                       : "with its calls expanded, this has more levels than") ||
               JOB_NOTE(self->job, sources_place(files, self->origin),
                        "the limit was reached here"));
}

bool enter_expansion(expander *self) {
    if (++self->size > self->most_size || self->depth >= self->most_depth)
        report_expansion_limit(self);
    self->depth += job_ok(self->job);
    return job_ok(self->job);
}

static void begin_rule(expander *self, const callable *subject) {
    pool_reset(self->job, &self->scratch);
    rule_begin(&self->builder,
               subject->role == CALLABLE_PATTERN   ? RULE_PATTERN
               : subject->role == CALLABLE_REWRITE ? RULE_REWRITE
                                                   : RULE_CONSTRAINT,
               subject->name, subject->origin, subject->range);
    self->origin = subject->origin;
    self->range = subject->range;
    self->subject = subject;
    self->is_rewrite = false;
    self->match_start = self->size = 0;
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
    rule *rule = &self->builder.rule;
    node_ref last_op = 0;
    uint32_t op_count = 0;
    for (node_ref ref = 1; ref < rule->node_count && job_ok(self->job); ref = rule_skip(rule, ref))
        if (rule_get(rule, ref)->form == NODE_OPERATION) {
            last_op = ref;
            op_count++;
        }
    rule->root = root_for(self, op) ? root_for(self, op) : last_op;
    rule->benefit = self->subject->benefit == NO_INDEX ? op_count : self->subject->benefit;
    rule->first_rewrite = rule->node_count;
    self->is_rewrite = true;
}

static void expand_procedure(expander *self, callable *callee) {
    begin_rule(self, callee);
    denotation *arguments = new_denotations(self, callee->parameters.count);
    if (!arguments)
        return;
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        arguments[i] = denotation_of(
            self, add_node(self, (rule_node){NODE_VARIABLE, callee->parameters.items[i]->type.kind,
                                             .index = 0}));
    rule *procedure = &self->builder.rule;
    procedure->parameter_count = callee->parameters.count;
    self->is_rewrite = callee->role == CALLABLE_REWRITE;
    self->match_start = procedure->parameter_count;
    /* A caller applies the constraints of the signature, unless it is the driver. */
    denotation result = callee->is_recursive
                            ? activate(self, callee, NULL, arguments)
                            : call_callable(self, (denotation){KIND_CALLABLE, .callable = callee},
                                            arguments, callee->parameters.count, false);
    procedure->results = spread(self, result, callee->result_type);
    procedure->first_rewrite =
        self->is_rewrite ? 1 + procedure->parameter_count : procedure->node_count;
}

bool expand_rule(expander *self, callable *subject) {
    /* The last rule may have failed half way. */
    self->refs.count = self->depth = self->yield_target = self->outermost_exit = 0;
    do {
        if (subject->role == CALLABLE_PATTERN) {
            begin_rule(self, subject);
            activate(self, subject, NULL, NULL);
        } else {
            expand_procedure(self, subject);
        }
    } while (needs_second_expansion(self));
    return rule_finish(&self->builder);
}

rule_index procedure_of(expander *self, callable *callee) {
    expander *inner = callee->procedure || !job_ok(self->job)
                          ? NULL
                          : expander_create(self->job, self->builder.set);
    if (inner) {
        inner->depth = self->depth;
        callee->procedure = rule_reserve(&inner->builder) + 1;
        do {
            expand_procedure(inner, callee);
        } while (needs_second_expansion(inner));
        rule_finish_at(&inner->builder, callee->procedure - 1);
    }
    expander_destroy(inner);
    return callee->procedure - 1;
}
