/* The matcher passes only ops and natives' results. The rewriter fetches the rest from those before
 * it changes anything, so a match that loses has cost next to nothing.
 *
 * Values that leave a block or go round a loop pass through registers that only moves touch. A
 * block's or loop's own holder is the first of those. */
#include "compile/actions.h"

#include "compile/analysis.h"
#include "compile/questions.h"
#include "compile/steps.h"

static void draft_steps(actions *self, node_ref first, node_ref end);

typedef void input_visitor(actions *self, node_ref ref);

/* Visits each mention, in the nodes from `first` to `end`, of a node before them. */
static void visit_inputs(actions *self, node_ref first, node_ref end, input_visitor *visit) {
    for (node_ref ref = first; ref < end; ref++) {
        node_mentions mentions = mentions_of(rule_get(self->rule, ref));
        FOR_EACH_MENTION (mentioned, mentions)
            if (*mentioned < first)
                visit(self, *mentioned);
    }
}

static void declare_parameter(actions *self, node_ref ref) {
    compiler *compiler = self->compiler;
    path_id id = self->facts[ref].path;
    for (path_id input; path_kind(&compiler->paths, id) != PDLVM_KIND_OP &&
                        path_inputs(&compiler->paths, id, &input) == 1;)
        id = input;
    uint32_t opcode = interned_words(&compiler->paths, id).items[0];
    if (opcode == BC_LOAD || opcode == BC_LOAD_TYPES ||
        path_register(&compiler->rewriter_paths, id))
        return;
    path_provide(compiler->job, &compiler->rewriter_paths, id,
                 draft_new_parameter(self->code, path_kind(&compiler->paths, id)));
    (void)VEC_PUSH(compiler->job, &compiler->recorded_paths, id);
}

static void load_node(actions *self, node_ref ref) {
    self->code->origin = rule_get(self->rule, ref)->origin;
    self->facts[ref].holder = path_load(self->code, &self->compiler->paths,
                                        &self->compiler->rewriter_paths, self->facts[ref].path);
}

/* A path of its own, so that nothing read before the IR changed is taken for current. */
static void offer_to_match(actions *self, node_ref ref) {
    compiler *compiler = self->compiler;
    self->facts[ref].path =
        path_given(compiler->job, &compiler->paths, rule_get(self->rule, ref)->kind, 0, ref);
    path_provide(compiler->job, &compiler->rewriter_paths, self->facts[ref].path,
                 holder_of(self, ref));
}

static void draft_match(actions *self, node_ref ref) {
    compiler *compiler = self->compiler;
    const rule_node *node = rule_get(self->rule, ref);
    uint32_t mark = compiler->rewriter_paths.trail.count;
    visit_inputs(self, ref + 1, node->end, offer_to_match);
    uint32_t first = analyse_nested(compiler, self->rule, self->facts, ref, self->loop_depth);
    draft_label found = draft_new_label(self->code);
    draft_label failed =
        node->target ? self->facts[node->target].exit : draft_new_label(self->code);
    asker asker = {compiler, self->code, &compiler->rewriter_paths};
    open_match match;
    match_open(&asker, first, compiler->nested_tests.count - first, failed, &match);
    for (node_ref inner = ref + 1; inner < node->end && job_ok(compiler->job);
         inner = rule_skip(self->rule, inner))
        if (rule_get(self->rule, inner)->kind)
            load_node(self, inner);
    self->code->origin = node->origin;
    DRAFT_ADD(self->code, BC_JUMP, found);
    match_close(&asker, &match);
    path_cache_rewind(&compiler->rewriter_paths, mark);
    if (!node->target) {
        draft_place_label(self->code, failed);
        draft_failure(self, node->complaint);
    }
    draft_place_label(self->code, found);
}

/* `outputs` are the nodes that get the values in the end. */
static void open_exit(actions *self, node_ref ref, node_ref outputs, uint32_t count) {
    self->facts[ref].exit = draft_new_label(self->code);
    self->facts[ref].holder = self->code->kinds.count + 1;
    for (uint32_t i = 0; i < count; i++)
        draft_new_register(self->code, rule_get(self->rule, outputs + i)->kind);
}

static void store_values(actions *self, node_ref target, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        DRAFT_ADD(self->code, BC_MOVE, self->facts[target].holder + i,
                  holder_of(self, values.items[i]));
}

static void fetch_values(actions *self, node_ref source, node_ref outputs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        self->facts[outputs + i].holder =
            draft_compute(self->code, BC_MOVE, rule_get(self->rule, outputs + i)->kind,
                          WORDS(self->facts[source].holder + i));
}

static void draft_block(actions *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    open_exit(self, ref, ref + 1, node->index);
    draft_steps(self, ref + 1 + node->index, node->end);
    draft_place_label(self->code, self->facts[ref].exit);
    fetch_values(self, ref, ref + 1, node->index);
}

static void draft_loop(actions *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    uint32_t count = node->operands.count;
    node_ref carried = ref + 3;
    if (self->loop_depth == BC_LOOP_DEPTH_LIMIT) {
        (void)JOB_FAIL(self->compiler->job, PDLVM_ERR_LIMIT,
                       bc_place(self->compiler->module, node->origin),
                       "foreach nests deeper than the limit of %d", BC_LOOP_DEPTH_LIMIT);
        return;
    }
    open_exit(self, ref, carried, count);
    store_values(self, ref, node->operands);
    draft_register range = holder_of(self, node->parent);
    self->facts[ref + 1].holder = draft_compute(self->code, BC_FOREACH, node[1].kind, WORDS(range));
    self->facts[ref + 2].holder =
        draft_compute(self->code, BC_GET_INDEX, PDLVM_KIND_ATTR, (id_span){0});
    fetch_values(self, ref, carried, count);
    self->loop_depth++;
    draft_steps(self, carried + 2 * count, node->end);
    self->loop_depth--;
    self->code->origin = node->origin;
    draft_place_label(self->code, self->facts[ref].exit);
    DRAFT_ADD(self->code, BC_CONTINUE);
    fetch_values(self, ref, carried + count, count);
}

static void draft_steps(actions *self, node_ref first, node_ref end) {
    for (node_ref ref = first; ref < end && job_ok(self->compiler->job);
         ref = rule_skip(self->rule, ref)) {
        const rule_node *node = rule_get(self->rule, ref);
        self->code->origin = node->origin;
        if (node->form == NODE_MATCH) {
            draft_match(self, ref);
        } else if (node->form == NODE_BLOCK) {
            draft_block(self, ref);
        } else if (node->form == NODE_LOOP) {
            draft_loop(self, ref);
        } else if (node->form == NODE_EXIT) {
            store_values(self, node->target, node->operands);
            DRAFT_ADD(self->code, BC_JUMP, self->facts[node->target].exit);
        } else {
            draft_step(self, ref);
        }
    }
}

bool draft_rewriter(compiler *self, const rule *rule, node_facts *facts) {
    actions state = {self, &self->rewriter, rule, facts, 0};
    path_cache_rewind(&self->rewriter_paths, 0);
    visit_inputs(&state, rule->first_rewrite, rule->nodes.count, declare_parameter);
    visit_inputs(&state, rule->first_rewrite, rule->nodes.count, load_node);
    draft_steps(&state, rule->first_rewrite, rule->nodes.count);
    state.code->origin = rule->origin;
    DRAFT_ADD(state.code, BC_FINALIZE);
    return job_ok(self->job);
}

bool draft_procedure(compiler *self, const rule *procedure, node_facts *facts) {
    actions state = {self, &self->rewriter, procedure, facts, 0};
    path_cache_rewind(&self->rewriter_paths, 0);
    for (node_ref ref = 1; ref < procedure->first_rewrite; ref++)
        facts[ref].holder = draft_new_parameter(state.code, rule_get(procedure, ref)->kind);
    draft_steps(&state, procedure->first_rewrite, procedure->nodes.count);
    state.code->origin = procedure->origin;
    DRAFT_ADD(state.code, BC_RETURN);
    add_holders(&state, procedure->results);
    return job_ok(self->job);
}
