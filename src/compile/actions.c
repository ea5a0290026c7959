/* The matcher passes only ops and natives' results. The rewriter fetches the rest from those before
 * it changes anything, so a match that loses has cost next to nothing. */
#include "compile/actions.h"

#include "ir/definition.h"

typedef struct {
    compiler *compiler;
    draft *code;
    const rule *rule;
    node_facts *facts;
} actions;

typedef void input_visitor(actions *self, node_ref ref);

static void visit_matched(actions *self, id_span refs, input_visitor *visit) {
    for (uint32_t i = 0; i < refs.count; i++)
        if (refs.items[i] && refs.items[i] < self->rule->first_rewrite)
            visit(self, refs.items[i]);
}

/* Visits each mention, in the rewrite, of a node of the match. */
static void visit_inputs(actions *self, input_visitor *visit) {
    for (node_ref ref = self->rule->first_rewrite; ref < self->rule->nodes.count; ref++) {
        const rule_node *node = rule_get(self->rule, ref);
        visit_matched(self, WORDS(node->parent), visit);
        visit_matched(self, node->operands, visit);
        visit_matched(self, node->attribute_values, visit);
        visit_matched(self, node->types, visit);
    }
}

static void declare_parameter(actions *self, node_ref ref) {
    compiler *compiler = self->compiler;
    path_id id = self->facts[ref].path;
    const path *step = path_get(&compiler->paths, id);
    while (id && step->kind != PDLVM_KIND_OP && step->opcode != PATH_GIVEN) {
        id = step->parent;
        step = path_get(&compiler->paths, id);
    }
    if (!id || path_register(&compiler->rewriter_paths, id))
        return;
    path_provide(compiler->job, &compiler->rewriter_paths, id,
                 draft_new_parameter(self->code, (bc_kind)step->kind));
    (void)VEC_PUSH(compiler->job, &compiler->recorded_paths, id);
}

static void load_input(actions *self, node_ref ref) {
    self->code->origin = rule_get(self->rule, ref)->origin;
    self->facts[ref].holder = path_load(self->code, &self->compiler->paths,
                                        &self->compiler->rewriter_paths, self->facts[ref].path);
}

static uint32_t name_constant(actions *self, term_id name) {
    return constant_number(&self->compiler->constants, KIND_NAME, name);
}

static draft_register holder_of(actions *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    if (!self->facts[ref].holder)
        return COMPILE_ERROR(self->compiler, node->origin,
                             "this variable is unbound: in a rewrite, %s needs a constant value",
                             kind_phrase(node->kind));
    return self->facts[ref].holder;
}

static void add_list(actions *self, id_span refs) {
    draft_add_field(self->code, refs.count);
    for (uint32_t i = 0; i < refs.count; i++)
        draft_add_field(self->code, holder_of(self, refs.items[i]));
}

typedef enum { TYPES_GIVEN, TYPES_INFERRED, TYPES_OF_REPLACED } type_source;

static type_source type_source_of(const actions *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    bool all_bound = node->types.count != 0;
    for (uint32_t i = 0; i < node->types.count; i++)
        all_bound = all_bound && self->facts[node->types.items[i]].holder;
    if (all_bound)
        return TYPES_GIVEN;
    const op_definition *definition = definition_of(self->compiler->job->context, node->name);
    if (definition && definition_infers_results(definition))
        return TYPES_INFERRED;
    node_ref replaced = self->facts[ref].replaces;
    return replaced && replaced < ref ? TYPES_OF_REPLACED : TYPES_GIVEN;
}

static draft_register draft_create(actions *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    if (!node->name)
        return COMPILE_ERROR(self->compiler, node->origin, "an op that is created needs a name");
    type_source source = type_source_of(self, ref);
    draft_register replaced_types =
        source == TYPES_OF_REPLACED
            ? draft_compute(self->code, BC_GET_RESULT_TYPES, PDLVM_KIND_TYPES,
                            WORDS(self->facts[self->facts[ref].replaces].holder))
            : 0;
    draft_register op =
        draft_compute(self->code, BC_CREATE_OP, PDLVM_KIND_OP,
                      WORDS(name_constant(self, node->name), source == TYPES_INFERRED));
    add_list(self, node->operands);
    draft_add_field(self->code, node->attribute_values.count);
    for (uint32_t i = 0; i < node->attribute_values.count; i++) {
        draft_add_field(self->code, name_constant(self, node->attribute_names.items[i]));
        draft_add_field(self->code, holder_of(self, node->attribute_values.items[i]));
    }
    if (source == TYPES_GIVEN)
        add_list(self, node->types);
    else
        draft_add_field(self->code, replaced_types != 0);
    if (replaced_types)
        draft_add_field(self->code, replaced_types);
    return op;
}

static draft_register draft_results(actions *self, const rule_node *node) {
    const rule_node *parent = rule_get(self->rule, node->parent);
    draft_register op = holder_of(self, node->parent);
    if (parent->form == NODE_OPERATION && node->parent >= self->rule->first_rewrite &&
        !parent->types.count && type_source_of(self, node->parent) == TYPES_GIVEN)
        return COMPILE_ERROR(self->compiler, parent->origin,
                             "the results of this '%s' are used, but their types are neither given "
                             "nor can they be inferred",
                             name_text(self->compiler->job->context, parent->name));
    if (node->form == NODE_RESULT)
        return draft_compute(self->code, BC_GET_RESULT, PDLVM_KIND_VALUE, WORDS(op, node->index));
    if (node->index == NO_INDEX)
        return draft_compute(self->code, BC_GET_RESULTS, PDLVM_KIND_VALUES, WORDS(op));
    group_cut cut = rule_cut_of_results(self->rule, node);
    draft_register group = draft_compute(self->code, BC_GET_RESULT_GROUP, PDLVM_KIND_VALUES,
                                         WORDS(op, node->index, cut.range_at, cut.group_count));
    return kind_is_range(node->kind)
               ? group
               : draft_compute(self->code, BC_EXTRACT_ONLY, PDLVM_KIND_VALUE, WORDS(group));
}

static void draft_call(actions *self, node_ref ref) {
    const rule_node *call = rule_get(self->rule, ref);
    DRAFT_ADD(self->code, BC_CALL_REWRITE, name_constant(self, call->name));
    add_list(self, call->operands);
    draft_add_field(self->code, call->index);
    for (uint32_t i = 1; i <= call->index; i++) {
        self->facts[ref + i].holder = draft_new_register(self->code, call[i].kind);
        draft_add_field(self->code, self->facts[ref + i].holder);
    }
}

static void draft_replace(actions *self, const rule_node *node) {
    const rule_node *replaced = rule_get(self->rule, node->parent);
    node_ref first = id_span_at(node->operands, 0);
    draft_register op = holder_of(self, node->parent);
    if (rule_get(self->rule, first)->kind != PDLVM_KIND_OP) {
        DRAFT_ADD(self->code, BC_REPLACE, op);
        add_list(self, node->operands);
    } else if (replaced->form == NODE_OPERATION && node->parent < self->rule->first_rewrite &&
               !replaced->types.count) {
        DRAFT_ADD(self->code, BC_ERASE, op);
    } else {
        DRAFT_ADD(self->code, BC_REPLACE_WITH_OP, op, holder_of(self, first));
    }
}

static void draft_node(actions *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    draft_register *holder = &self->facts[ref].holder;
    self->code->origin = node->origin;
    switch (node->form) {
    case NODE_VARIABLE:
        if (node->constant)
            *holder = draft_compute(
                self->code, kind_is_range(node->kind) ? BC_LOAD_TYPES : BC_LOAD, node->kind,
                WORDS(constant_number(&self->compiler->constants, node->kind, node->constant)));
        break;
    case NODE_OPERATION:
        *holder = draft_create(self, ref);
        break;
    case NODE_RESULT:
    case NODE_RESULTS:
        *holder = draft_results(self, node);
        break;
    case NODE_CALL:
        draft_call(self, ref);
        break;
    case NODE_CALL_RESULT:
        break;
    case NODE_RANGE:
        *holder = draft_compute(self->code, BC_CONCATENATE, node->kind, (id_span){0});
        add_list(self, node->operands);
        break;
    case NODE_ERASE:
        DRAFT_ADD(self->code, BC_ERASE, holder_of(self, node->parent));
        break;
    case NODE_REPLACE:
        draft_replace(self, node);
        break;
    }
}

bool draft_actions(compiler *self, const rule *rule, node_facts *facts) {
    actions state = {self, &self->rewriter, rule, facts};
    path_cache_rewind(&self->rewriter_paths, 0);
    visit_inputs(&state, declare_parameter);
    visit_inputs(&state, load_input);
    for (node_ref ref = rule->first_rewrite; ref < rule->nodes.count && job_ok(self->job); ref++)
        draft_node(&state, ref);
    state.code->origin = rule->origin;
    DRAFT_ADD(state.code, BC_FINALIZE);
    return job_ok(self->job);
}
