#include "prove/sandbox.h"

#include "compile/compile.h"
#include "dialects/invariant.h"
#include "ir/handle.h"

enum { FUEL = 1 << 24 };

static void keep_complaint(const pdlvm_diagnostic *diagnostic, void *user) {
    sandbox *self = user;
    if (diagnostic->severity == PDLVM_ERROR)
        snprintf(self->complaint, sizeof self->complaint, "%s", diagnostic->message);
}

static job quiet_job(sandbox *self) {
    job quiet = context_job(self->job->context);
    quiet.report = keep_complaint;
    quiet.report_user = self;
    return quiet;
}

/* Only a lack of memory is the prover's own failure. */
static bool has_succeeded(sandbox *self, const job *quiet) {
    if (quiet->status == PDLVM_ERR_NO_MEMORY)
        job_report_no_memory(self->job);
    return job_ok(quiet);
}

static bool refuse_fuel(void *state) {
    pdlvm_vm *vm = state;
    return JOB_FAIL(&vm->job, PDLVM_ERR_LIMIT, NOWHERE, "it takes too many steps");
}

static bool has_converged(void *state) {
    (void)state;
    return true;
}

static void attach(sandbox *self, pdlvm_vm *vm, pdlvm_ir *ir) {
    vm_attach(vm, ir, (vm_client){refuse_fuel, has_converged, vm});
    vm->job = vm->host = quiet_job(self);
    vm->fuel = (vm_fuel){FUEL, FUEL, 1};
    context_mute(ir->context, &self->mute);
}

static void detach(sandbox *self, pdlvm_vm *vm) {
    context_unmute(self->job->context, &self->mute);
    vm_detach(vm);
    has_succeeded(self, &vm->job);
}

bool sandbox_open(sandbox *self) {
    return job_heed(self->job, pdlvm_ir_create(self->job->context, &self->ir)) &&
           vm_open(self->job, &self->vm, self->program);
}

void sandbox_close(sandbox *self) {
    vm_close(self->job, &self->vm);
    pdlvm_ir_destroy(self->ir);
    pdlvm_program_destroy(self->rule_alone);
    map_free(self->job, &self->value_by_type);
    map_free(self->job, &self->built_in_by_name);
}

const native *sandbox_built_in(sandbox *self, const char *name) {
    pdlvm_context *context = self->job->context;
    term_id wanted = name_find(context, name);
    uint32_t *place = wanted ? map_cell(self->job, &self->built_in_by_name, wanted) : NULL;
    for (uint32_t i = 0; place && !*place && i < context->natives.count; i++)
        if (context->natives.items[i].name == wanted && context->natives.items[i].is_built_in)
            *place = i + 1;
    return place && *place ? &context->natives.items[*place - 1] : NULL;
}

call_outcome sandbox_call(sandbox *self, const native *callee, call_term *items,
                          uint32_t argument_count, uint32_t result_count) {
    attach(self, &self->vm, self->ir);
    vm_begin_match(&self->vm, node_of_op(self->ir, pdlvm_ir_root(self->ir)));
    call_outcome outcome = call_on_terms(&self->vm, callee, items, argument_count, result_count);
    detach(self, &self->vm);
    return outcome;
}

static pdlvm_value value_of_type(sandbox *self, term_id type) {
    pdlvm_block body = pdlvm_ir_body(self->ir);
    uint32_t *place = map_cell(self->job, &self->value_by_type, type);
    if (place && !*place &&
        job_heed(self->job, pdlvm_block_add_argument(self->ir, body, (pdlvm_type){type}, NULL)))
        *place = (uint32_t)pdlvm_block_argument_count(self->ir, body);
    return pdlvm_block_argument(self->ir, body, place ? *place - 1 : 0);
}

/* Gives the null node on failure. */
static const ir_node *build(sandbox *self, const op_sample *op, bool has_results) {
    const op_definition *definition = op->definition;
    pdlvm_value operands[PART_LIMIT];
    pdlvm_type types[PART_LIMIT];
    pdlvm_named_attr attributes[PART_LIMIT];
    pdlvm_op_spec spec = {sizeof spec, name_text(self->job->context, definition->name), operands,
                          .result_types = types, .attributes = attributes};
    for (uint32_t i = 0; i < definition->part_count; i++) {
        const op_part *part = &definition->parts[i];
        if (part->role == ROLE_OPERAND)
            operands[spec.operand_count++] = value_of_type(self, op->terms[i]);
        else if (part->role == ROLE_RESULT && has_results)
            types[spec.result_count++] = (pdlvm_type){op->terms[i]};
        else if (part->role == ROLE_ATTRIBUTE && op->terms[i])
            attributes[spec.attribute_count++] =
                (pdlvm_named_attr){name_text(self->job->context, part->name), {op->terms[i]}};
    }
    pdlvm_op made = {0};
    if (job_ok(self->job))
        job_heed(self->job,
                 pdlvm_op_create(self->ir, (pdlvm_position){.block = pdlvm_ir_body(self->ir)},
                                 &spec, &made));
    return node_of_op(self->ir, made);
}

bool sandbox_infer_results(sandbox *self, op_sample *op) {
    const ir_node *made = definition_infers_results(op->definition) ? build(self, op, false) : NULL;
    if (!made || !made->id)
        return false;
    job quiet = quiet_job(self);
    id_vec types = {0};
    part_range results = op->definition->roles[ROLE_RESULT];
    bool is_known =
        definition_infer_results(&quiet, op->definition, self->ir, ir_operands(self->ir, made),
                                 made->properties, made->attributes, &types) &&
        types.count == results.count;
    for (uint32_t i = 0; is_known && i < types.count; i++)
        op->terms[results.first + i] = types.items[i];
    VEC_FREE(&quiet, &types);
    has_succeeded(self, &quiet);
    return job_heed(self->job, pdlvm_op_erase(self->ir, op_handle(made))) && is_known;
}

bool condition_reads_value(const pdlvm_context *context, const condition *test) {
    for (uint32_t i = 0; i < test->size; i++)
        if (test[i].kind == CONDITION_VALUE || test[i].kind == CONDITION_POWER_OF_TWO ||
            (test[i].kind == CONDITION_IS && attr_type(context, test[i].detail)))
            return true;
    return false;
}

/* The tree is in pre-order, so such a reader of a part stands just before it. */
static bool reads_only_type(const pdlvm_context *context, const invariant_node *reader) {
    return reader->kind == EACH_TYPE ||
           (reader->kind == TEST_CONDITION && !condition_reads_value(context, reader->condition));
}

/* A sample has no surroundings, and its stand-ins are right only in their kind and their type. */
static bool is_testable(const sandbox *self, const op_sample *op, const invariant *statement) {
    for (uint32_t i = 1; statement->nodes->kind != TEST_AS_DECLARED && i < statement->nodes->size;
         i++) {
        const invariant_node *node = &statement->nodes[i];
        const op_part *part =
            node->kind == LIST_PART ? definition_find_part(op->definition, node->detail) : NULL;
        part_set bit = part ? part_bit((uint32_t)(part - op->definition->parts)) : 0;
        if (op->are_stand_ins & bit &&
            !(op->are_numbers & bit && reads_only_type(self->job->context, node - 1)))
            return false;
    }
    return !statement->reads;
}

bool sandbox_can_tell(const sandbox *self, const op_sample *op) {
    for (uint32_t i = 0; i < op->definition->invariant_count; i++)
        if (!is_testable(self, op, op->definition->invariants[i]))
            return false;
    return true;
}

bool sandbox_accepts(sandbox *self, const op_sample *op) {
    const invariant *statements[INVARIANT_LIMIT];
    op_definition lenient = *op->definition;
    lenient.invariants = statements;
    lenient.invariant_count = 0;
    for (uint32_t i = 0; i < op->definition->invariant_count; i++) {
        const invariant *each = op->definition->invariants[i];
        if (is_testable(self, op, each))
            statements[lenient.invariant_count++] = each;
    }
    const ir_node *made = build(self, op, true);
    verifier check = {.job = self->job, .ir = self->ir};
    bool is_valid = made->id && !find_broken_invariant(&check, made, &lenient);
    verifier_free(&check);
    return made->id && job_heed(self->job, pdlvm_op_erase(self->ir, op_handle(made))) && is_valid;
}

static bool verify_op(verifier *check, const ir_node *op) {
    job *job = check->job;
    const op_definition *definition = definition_of(job->context, op->name);
    if (!definition || !op_fits_definition(job, check->ir, op, definition) ||
        !find_broken_invariant(check, op, definition))
        return job_ok(job);
    text words = {.job = job};
    describe_broken_invariant(check, op, &words);
    (void)JOB_FAIL(job, PDLVM_ERR_INVALID_IR, NOWHERE, "'%s' is invalid: %s",
                   ir_op_name(check->ir, op), text_string(&words));
    return text_finish(&words);
}

bool sandbox_verify(sandbox *self, pdlvm_ir *ir, pdlvm_op top) {
    job quiet = quiet_job(self);
    verifier check = {.job = &quiet, .ir = ir};
    for (pdlvm_op op = top; op.id && verify_op(&check, node_of_op(ir, op));)
        op = pdlvm_walk_preorder(ir, top, op);
    verifier_free(&check);
    return has_succeeded(self, &quiet);
}

static pdlvm_program *compile_rule_alone(sandbox *self) {
    const pdlvm_program *program = self->program;
    rule alone = *self->rule;
    rule_phase phase = {
        .origin = alone.origin, .settings.driver = DRIVER_OF_RUN, .member_count = 1};
    rule_set set = *program->rules;
    set.rules.items = &alone;
    set.phases.items = &phase;
    set.members.items = &(uint32_t){0};
    set.schedule.items = &(uint32_t){STEP_RUN};
    set.rules.count = set.phases.count = set.members.count = set.schedule.count = 1;
    set.parameters = program->module.parameters;
    bc_module module = {0};
    pdlvm_program *linked = compile_rules(self->job, &set, &module)
                                ? program_link_again(self->job, program, &module, NULL, false)
                                : NULL;
    if (!linked)
        bc_module_free(self->job, &module);
    return linked;
}

static call_outcome rewrite_op(pdlvm_vm *vm, const ir_node *op) {
    filtered_op found = prefilter_op(&vm->phase->prefilter, vm->ir, op);
    if (found.left && !vm_run_matcher(vm, &found))
        return CALL_FAILED;
    if (!found.left || !vm->best.priority)
        return CALL_DOES_NOT_HOLD;
    if (!vm_rewrite(vm))
        return CALL_FAILED;
    edits_commit(vm->ir);
    return CALL_HOLDS;
}

call_outcome sandbox_rewrite(sandbox *self, pdlvm_ir *ir, pdlvm_op top, pdlvm_op root) {
    pdlvm_vm vm = {0};
    if (!self->rule_alone)
        self->rule_alone = compile_rule_alone(self);
    if (!self->rule_alone || !vm_open(self->job, &vm, self->rule_alone))
        return CALL_FAILED;
    attach(self, &vm, ir);
    call_outcome outcome = CALL_DOES_NOT_HOLD;
    for (pdlvm_op op = top;
         outcome == CALL_DOES_NOT_HOLD && (op = pdlvm_walk_preorder(ir, top, op)).id;)
        if (!root.id || op.id == root.id)
            outcome = rewrite_op(&vm, node_of_op(ir, op));
    detach(self, &vm);
    vm_close(self->job, &vm);
    return outcome;
}
