/* Tries a counterexample on the engine. Only IR that the rule really rewrites wrongly is shown. */
#include "ir/handle.h"
#include "pdlvm/text.h"
#include "prove/counterexample.h"

typedef struct {
    path *path;
    counterexample *example;
    item_list inputs;
    VEC(item *) values;
    id_map value_by_id; /* counted from 1 */
} replay;

static bool print_function(const replay *self, const char *name, text *out) {
    job *job = self->path->job;
    const counterexample *example = self->example;
    pdlvm_attr symbol = {attr_string(job, name_of(job, name))};
    return job_ok(job) &&
           job_heed(job,
                    pdlvm_op_set_attribute(example->ir, example->function, "sym_name", symbol)) &&
           job_heed(job, pdlvm_op_print(example->ir, example->function, NULL, text_receive, out));
}

static void remember(replay *self, ir_id id, item *value) {
    if (VEC_PUSH(self->path->job, &self->values, value))
        map_put(self->path->job, &self->value_by_id, id, self->values.count);
}

static item_list import_values(const replay *self, id_span ids) {
    item_list values = new_list(self->path, ids.count);
    for (uint32_t i = 0; i < values.count && self->values.items && job_ok(self->path->job); i++)
        values.items[i] = self->values.items[map_get(&self->value_by_id, ids.items[i]) - 1];
    return values;
}

static bool import_op(replay *self, const ir_node *node, bool is_new) {
    path *path = self->path;
    const pdlvm_ir *ir = self->example->ir;
    if (why_no_meaning(path, node->name))
        return false;
    const op_definition *definition = definition_of(ir->context, node->name);
    id_span results = ir_results(ir, node);
    op_state state = {.operands = import_values(self, ir_operands(ir, node))};
    for (uint32_t i = definition->roles[ROLE_ATTRIBUTE].first; i < definition->part_count; i++) {
        term_id name = definition->parts[i].name;
        state.attributes = with_attribute(path, state.attributes, name,
                                          term_item(path, op_attribute(ir->context, node, name)));
    }
    item *op = new_item(
        path, (item){ITEM_OP, .term = node->name, .list = new_list(path, results.count),
                     .definition = definition, .before = state, .now = state, .is_new = is_new});
    for (uint32_t i = 0; i < op->list.count; i++) {
        term_id type = ir_get(ir, results.items[i])->type;
        if (!type_is_modelled(ir->context, type))
            return false;
        remember(self, results.items[i], op->list.items[i] = new_value(path, type, op));
    }
    return add_op(path, op) == HOLDS;
}

/* Adds the function's ops to the path, and gives what it returns. */
static bool import_function(replay *self, bool is_new, item_list *returned) {
    const pdlvm_ir *ir = self->example->ir;
    pdlvm_block block =
        pdlvm_region_first_block(ir, pdlvm_op_region(ir, self->example->function, 0));
    for (uint32_t i = 0; i < self->inputs.count; i++)
        remember(self, pdlvm_block_argument(ir, block, i).id, self->inputs.items[i]);
    pdlvm_op op = pdlvm_block_first_op(ir, block);
    for (; pdlvm_op_next(ir, op).id; op = pdlvm_op_next(ir, op))
        if (!import_op(self, node_of_op(ir, op), is_new))
            return false;
    *returned = import_values(self, ir_operands(ir, node_of_op(ir, op)));
    return job_ok(self->path->job);
}

static void set_inputs(replay *self) {
    path *path = self->path;
    self->inputs = new_list(path, self->example->arguments.count);
    for (uint32_t i = 0; i < self->inputs.count; i++) {
        pdlvm_proof_value given = self->example->arguments.items[i];
        item input = {ITEM_VALUE, .poison = !given.number.id, .is_input = true};
        term_id zero = zero_of(path->smt, given.type.id);
        number_from_attribute(path->smt, given.number.id ? given.number.id : zero, &input.number);
        self->inputs.items[i] = new_item(path, input);
    }
}

static bool read_results(replay *self, const refinement *found, pdlvm_proof *proof) {
    path *path = self->path;
    smt *smt = path->smt;
    counterexample *example = self->example;
    uint32_t undefined = smt_watch(smt, smt_bit_of(smt, found->is_undefined), 1);
    for (uint32_t i = 0; i < 2 * found->count; i++)
        watch_value(smt, found->expected[i]);
    if (smt_ask(smt, found->is_wrong, smt->options->milliseconds) != SMT_SATISFIABLE ||
        !VEC_RESERVE(path->job, &example->results, 2 * found->count + 1))
        return false;
    pdlvm_proof_value *results = example->results.items;
    bool gives_poison = false, is_undefined = *smt->model.items[undefined].bytes & 1;
    for (uint32_t i = 0; i < 2 * found->count; i++) {
        results[i] = value_in_model(path, undefined + 1 + 2 * i, found->expected[i].number.type);
        gives_poison |=
            i >= found->count && !results[i].number.id && results[i - found->count].number.id;
    }
    proof->expected = results;
    proof->actual = is_undefined ? NULL : results + found->count;
    proof->result_count = found->count;
    text_add(&example->reason, is_undefined   ? "it brings in undefined behaviour"
                               : gives_poison ? "it turns a result into poison"
                                              : "it changes a result");
    return true;
}

static bool goes_wrong(replay *self, pdlvm_proof *proof) {
    path *path = self->path;
    sandbox *sandbox = path->sandbox;
    counterexample *example = self->example;
    item_list old_results;
    refinement found;
    set_inputs(self);
    if (!print_function(self, "before", &example->before) ||
        !sandbox_verify(sandbox, example->ir, example->function) ||
        !import_function(self, false, &old_results))
        return false;
    call_outcome rewritten =
        sandbox_rewrite(sandbox, example->ir, example->function, example->root);
    if (rewritten == CALL_FAILED)
        text_add_format(&example->reason, "its rewrite fails: %s", sandbox->complaint);
    if (rewritten != CALL_HOLDS || !print_function(self, "after", &example->after))
        return rewritten == CALL_FAILED;
    proof->after = text_string(&example->after);
    if (!sandbox_verify(sandbox, example->ir, example->function)) {
        text_add_format(&example->reason, "after it, %s", sandbox->complaint);
        return true;
    }
    return import_function(self, true, &path->results) &&
           compare_results(path, old_results, &found) && !found.uninterpreted &&
           read_results(self, &found, proof);
}

bool replay_counterexample(path *path, counterexample *made, pdlvm_proof *proof) {
    path_reset(path);
    replay self = {.path = path, .example = made};
    pdlvm_proof found = {PDLVM_WRONG, .arguments = made->arguments.items,
                         .argument_count = made->arguments.count};
    bool is_wrong = goes_wrong(&self, &found);
    found.before = text_string(&made->before);
    found.reason = text_string(&made->reason);
    job_free(path->job, (void *)self.values.items);
    map_free(path->job, &self.value_by_id);
    if (is_wrong && job_ok(path->job))
        *proof = found;
    return is_wrong && job_ok(path->job);
}
