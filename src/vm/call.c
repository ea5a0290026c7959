#include "vm/call.h"

#include "ir/confinement.h"
#include "ir/handle.h"
#include "ir/location.h"
#include "vm/conversion.h"
#include "vm/excerpts.h"

struct pdlvm_call {
    pdlvm_vm *vm;
    vm_register *frame;
    const native *callee;
    const bc_list *arguments, *results; /* linked registers */
};

#define NATIVE_ERROR(call, format, ...)                                          \
    JOB_FAIL(&(call)->vm->job, PDLVM_ERR_NATIVE, NOWHERE, "native '%s' " format, \
             name_text((call)->vm->job.context, (call)->callee->name), __VA_ARGS__)

static ALWAYS_INLINE bool verify_results_are_set(pdlvm_call *call) {
    for (uint32_t i = 0; i < call->results->count; i++) {
        uint32_t field = call->results->items[i];
        const vm_register *result = register_at(call->frame, field);
        if (kind_is_range(field) ? !result->items : !result->id)
            return NATIVE_ERROR(call, "did not set result %u, which the rule declares as %s", i,
                                kind_phrase(register_kind(field)));
    }
    return true;
}

static bool has_null_argument(const pdlvm_call *call) {
    for (uint32_t i = 0; i < call->arguments->count; i++) {
        uint32_t field = call->arguments->items[i];
        if (!kind_is_range(field) && !register_at(call->frame, field)->id)
            return true;
    }
    return false;
}

/* A native that is given an outer op could change it, or look into it. */
static NOINLINE pdlvm_status call_while_confined(pdlvm_call *call) {
    pdlvm_ir *ir = call->vm->ir;
    for (uint32_t i = 0; !call->callee->reads_outer_ops && i < call->arguments->count; i++) {
        uint32_t field = call->arguments->items[i];
        id_span ops = kind_element(register_kind(field)) == PDLVM_KIND_OP
                          ? register_items(call->frame, field)
                          : (id_span){0};
        for (uint32_t k = 0; k < ops.count; k++)
            ir->has_escaped |= ir_is_out_of_bounds(ir, ir_get(ir, ops.items[k]));
    }
    pdlvm_status status =
        ir->has_escaped ? PDLVM_OK : call->callee->function(call, call->callee->user);
    if (!ir->has_escaped)
        return status;
    ir->has_escaped = false;
    ir_escape(&call->vm->job, ir);
    return PDLVM_NO_MATCH;
}

/* The results are null unless the native holds. */
static ALWAYS_INLINE call_outcome call_native(pdlvm_vm *vm, vm_register *frame,
                                              const native *callee, const bc_list *arguments,
                                              const bc_list *results) {
    pdlvm_call call = {vm, frame, callee, arguments, results};
    if (UNLIKELY(!callee->function)) {
        (void)NATIVE_ERROR(&call, "is %s", "unbound");
        return CALL_FAILED;
    }
    clear_registers(vm->ir, frame, results);
    /* A constraint may not change the IR, even when a rewriter calls it. */
    ir_journal *journal = &vm->ir->journal;
    job *rewrite = journal->rewrite;
    uint64_t walked = journal->steps;
    journal->rewrite = callee->is_rewrite ? rewrite : NULL;
    pdlvm_status status = callee->takes_no_nulls && UNLIKELY(has_null_argument(&call))
                              ? PDLVM_NO_MATCH
                          : UNLIKELY(vm->ir->confined_to) ? call_while_confined(&call)
                                                          : callee->function(&call, callee->user);
    journal->rewrite = rewrite;

    if (status == PDLVM_NO_MATCH)
        clear_registers(vm->ir, frame, results);
    else if (LIKELY(status == PDLVM_OK))
        verify_results_are_set(&call);
    else if (status == PDLVM_ERR_NO_MEMORY)
        job_report_no_memory(&vm->job);
    else
        (void)NATIVE_ERROR(&call, "failed with status %d (%s)", status, pdlvm_status_text(status));
    if (!job_ok(&vm->job) || !vm_pay_for_walks(vm, walked, vm->fuel.steps_per_native))
        return CALL_FAILED;
    return status == PDLVM_OK ? CALL_HOLDS : CALL_DOES_NOT_HOLD;
}

const uint32_t *call_constraint(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    bc_call_constraint_fields in = BC_READ(call_constraint, pc);
    call_outcome outcome =
        call_native(vm, frame, &vm->program->natives.items[in.callee], in.arguments, in.results);
    if (outcome == CALL_FAILED)
        return NULL;
    return (outcome == CALL_HOLDS) == !in.is_negated ? in.next
                                                     : vm->program->code.items + in.otherwise;
}

static COLD NOINLINE void fail_without_answer(const pdlvm_call *call) {
    pdlvm_vm *vm = call->vm;
    const char *reason = call->callee->takes_no_nulls && has_null_argument(call)
                             ? "an argument is null"
                             : vm->reason;
    text words = {.job = &vm->job};
    excerpt_call(&words, vm->ir, name_text(vm->job.context, call->callee->name), call->frame,
                 (id_span){call->arguments->items, call->arguments->count});
    text_add(&words, call->results->count || call->callee->is_rewrite ? " has no answer"
                                                                      : " does not hold");
    if (reason)
        text_add_format(&words, ": %s", reason);
    (void)JOB_FAIL(&vm->job, PDLVM_ERR_NATIVE, NOWHERE, "%s", text_string(&words));
    text_finish(&words);
}

const uint32_t *call_rewrite(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    bc_call_rewrite_fields in = BC_READ(call_rewrite, pc);
    vm->reason = NULL;
    const native *callee = &vm->program->natives.items[in.callee];
    call_outcome outcome = call_native(vm, frame, callee, in.arguments, in.results);
    if (outcome == CALL_DOES_NOT_HOLD)
        fail_without_answer(&(pdlvm_call){vm, frame, callee, in.arguments, in.results});
    return outcome == CALL_HOLDS ? in.next : NULL;
}

call_outcome call_on_terms(pdlvm_vm *vm, const native *callee, call_term *terms,
                           uint32_t argument_count, uint32_t result_count) {
    vm_register frame[MOST_CALL_TERMS] = {0};
    uint32_t given = argument_count, count = given + result_count;
    /* The words are two lists of registers, as they would stand in the code. */
    uint32_t words[MOST_CALL_TERMS + 2] = {given};
    words[given + 1] = result_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t field = words[i + 1 + (i >= given)] = i * REGISTER_SIZE + terms[i].kind;
        if (kind_is_range(field))
            set_range(&frame[i], terms[i].range);
        else
            set_single(vm->ir, frame, field, terms[i].term);
    }
    call_outcome outcome =
        call_native(vm, frame, callee, (const bc_list *)words, (const bc_list *)&words[given + 1]);
    for (uint32_t i = given; i < count; i++)
        if (kind_is_range(terms[i].kind))
            terms[i].range = (id_span){frame[i].items, frame[i].count};
        else
            terms[i].term = frame[i].id;
    return outcome;
}

pdlvm_ir *pdlvm_call_ir(const pdlvm_call *call) {
    return call->vm->ir;
}

pdlvm_context *pdlvm_call_context(const pdlvm_call *call) {
    return call->vm->job.context;
}

pdlvm_op pdlvm_call_root(const pdlvm_call *call) {
    return op_handle(call->vm->root);
}

bool pdlvm_call_has_settled(pdlvm_call *call) {
    return call->vm->client.has_converged(call->vm->client.state);
}

pdlvm_position pdlvm_call_position(const pdlvm_call *call) {
    const pdlvm_ir *ir = call->vm->ir;
    return (pdlvm_position){block_handle(ir_get(ir, ir->journal.cursor.block)),
                            op_handle(ir_get(ir, ir->journal.cursor.before))};
}

size_t pdlvm_call_argument_count(const pdlvm_call *call) {
    return call->arguments->count;
}

size_t pdlvm_call_result_count(const pdlvm_call *call) {
    return call->results->count;
}

pdlvm_kind pdlvm_call_argument_kind(const pdlvm_call *call, size_t argument) {
    return argument < call->arguments->count ? register_kind(call->arguments->items[argument])
                                             : PDLVM_KIND_NONE;
}

pdlvm_kind pdlvm_call_result_kind(const pdlvm_call *call, size_t result) {
    return result < call->results->count ? register_kind(call->results->items[result])
                                         : PDLVM_KIND_NONE;
}

static COLD NOINLINE id_span refuse_argument(pdlvm_call *call, size_t argument, kind_set kinds) {
    uint32_t kind = (uint32_t)pdlvm_call_argument_kind(call, argument);
    if (kind)
        (void)NATIVE_ERROR(call, "takes %s as argument %zu, but the rule passes %s",
                           describe_kinds(kinds).text, argument, kind_phrase(kind));
    else
        (void)NATIVE_ERROR(call, "reads argument %zu, but the rule passes only %u", argument,
                           call->arguments->count);
    return (id_span){0};
}

/* Empty, after an error, if the argument is none of the kinds. */
static ALWAYS_INLINE id_span argument_items(pdlvm_call *call, size_t argument, kind_set kinds) {
    return LIKELY(argument < call->arguments->count &&
                  kinds >> register_kind(call->arguments->items[argument]) & 1)
               ? register_items(call->frame, call->arguments->items[argument])
               : refuse_argument(call, argument, kinds);
}

static inline uint32_t single_argument(pdlvm_call *call, size_t argument, kind_set kinds) {
    return id_span_at(argument_items(call, argument, kinds), 0);
}

static inline uint32_t argument_item(pdlvm_call *call, size_t argument, size_t index,
                                     kind_set kinds) {
    id_span items = argument_items(call, argument, kinds | kinds << PDLVM_KIND_RANGE);
    return index < items.count ? items.items[index] : 0;
}

pdlvm_op pdlvm_call_op(pdlvm_call *call, size_t argument) {
    return op_handle(ir_get(call->vm->ir, single_argument(call, argument, KINDS_OP)));
}

pdlvm_value pdlvm_call_value(pdlvm_call *call, size_t argument) {
    return value_handle(ir_get(call->vm->ir, single_argument(call, argument, KINDS_VALUE)));
}

pdlvm_type pdlvm_call_type(pdlvm_call *call, size_t argument) {
    return (pdlvm_type){single_argument(call, argument, KINDS_TYPE)};
}

pdlvm_attr pdlvm_call_attr(pdlvm_call *call, size_t argument) {
    return (pdlvm_attr){single_argument(call, argument, KINDS_ATTR)};
}

pdlvm_region pdlvm_call_region(pdlvm_call *call, size_t argument) {
    return region_handle(ir_get(call->vm->ir, single_argument(call, argument, KINDS_REGION)));
}

pdlvm_block pdlvm_call_block(pdlvm_call *call, size_t argument) {
    return block_handle(ir_get(call->vm->ir, single_argument(call, argument, KINDS_BLOCK)));
}

size_t pdlvm_call_length(pdlvm_call *call, size_t argument) {
    return argument_items(call, argument, KINDS_ANY).count;
}

pdlvm_op pdlvm_call_op_at(pdlvm_call *call, size_t argument, size_t index) {
    return op_handle(ir_get(call->vm->ir, argument_item(call, argument, index, KINDS_OP)));
}

pdlvm_value pdlvm_call_value_at(pdlvm_call *call, size_t argument, size_t index) {
    return value_handle(ir_get(call->vm->ir, argument_item(call, argument, index, KINDS_VALUE)));
}

pdlvm_type pdlvm_call_type_at(pdlvm_call *call, size_t argument, size_t index) {
    return (pdlvm_type){argument_item(call, argument, index, KINDS_TYPE)};
}

pdlvm_attr pdlvm_call_attr_at(pdlvm_call *call, size_t argument, size_t index) {
    return (pdlvm_attr){argument_item(call, argument, index, KINDS_ATTR)};
}

pdlvm_block pdlvm_call_block_at(pdlvm_call *call, size_t argument, size_t index) {
    return block_handle(ir_get(call->vm->ir, argument_item(call, argument, index, KINDS_BLOCK)));
}

/* The id of handle `index` in an array of handles of that kind; 0 if it names nothing. */
static uint32_t checked_id(const pdlvm_ir *ir, item_kind kind, const void *handles, size_t index) {
    if (kind == PDLVM_KIND_OP)
        return node_of_op(ir, ((const pdlvm_op *)handles)[index])->id;
    if (kind == PDLVM_KIND_VALUE)
        return node_of_value(ir, ((const pdlvm_value *)handles)[index])->id;
    if (kind == PDLVM_KIND_REGION)
        return node_of_region(ir, ((const pdlvm_region *)handles)[index])->id;
    if (kind == PDLVM_KIND_BLOCK)
        return node_of_block(ir, ((const pdlvm_block *)handles)[index])->id;
    if (kind == PDLVM_KIND_TYPE) {
        term_id type = ((const pdlvm_type *)handles)[index].id;
        return term_is_type(term_get_checked(ir->context, type)) ? type : 0;
    }
    term_id attribute = ((const pdlvm_attr *)handles)[index].id;
    return term_is_attr(term_get_checked(ir->context, attribute)) ? attribute : 0;
}

static bool store_result(pdlvm_call *call, size_t result, item_kind kind, const void *handles,
                         size_t count) {
    pdlvm_vm *vm = call->vm;
    uint32_t declared = (uint32_t)pdlvm_call_result_kind(call, result);
    if (declared != kind)
        return NATIVE_ERROR(call, "gives %s as result %zu, but the rule declares %s there",
                            kind_phrase(kind), result, kind_phrase(declared));
    if (count && !handles)
        return NATIVE_ERROR(call, "gives NULL for the items of result %zu", result);
    uint32_t single = 0;
    uint32_t *ids = kind_is_range(kind) ? vm_scratch(vm, count) : &single;
    if (!ids)
        return false;
    for (size_t i = 0; i < count; i++) {
        ids[i] = checked_id(vm->ir, kind_element(kind), handles, i);
        if (!ids[i])
            return NATIVE_ERROR(call, "gives %s that is null or erased in result %zu",
                                kind_phrase(kind_element(kind)), result);
    }
    uint32_t field = call->results->items[result];
    if (kind_is_range(kind))
        set_range(register_at(call->frame, field), (id_span){ids, (uint32_t)count});
    else
        set_single(vm->ir, call->frame, field, single);
    return true;
}

static pdlvm_status set_result(pdlvm_call *call, size_t result, item_kind kind, const void *handles,
                               size_t count) {
    store_result(call, result, kind, handles, count);
    return call->vm->job.status;
}

pdlvm_status pdlvm_call_set_op(pdlvm_call *call, size_t result, pdlvm_op op) {
    return set_result(call, result, PDLVM_KIND_OP, &op, 1);
}

pdlvm_status pdlvm_call_set_value(pdlvm_call *call, size_t result, pdlvm_value value) {
    return set_result(call, result, PDLVM_KIND_VALUE, &value, 1);
}

pdlvm_status pdlvm_call_set_type(pdlvm_call *call, size_t result, pdlvm_type type) {
    return set_result(call, result, PDLVM_KIND_TYPE, &type, 1);
}

pdlvm_status pdlvm_call_set_attr(pdlvm_call *call, size_t result, pdlvm_attr attr) {
    return set_result(call, result, PDLVM_KIND_ATTR, &attr, 1);
}

pdlvm_status pdlvm_call_set_region(pdlvm_call *call, size_t result, pdlvm_region region) {
    return set_result(call, result, PDLVM_KIND_REGION, &region, 1);
}

pdlvm_status pdlvm_call_set_block(pdlvm_call *call, size_t result, pdlvm_block block) {
    return set_result(call, result, PDLVM_KIND_BLOCK, &block, 1);
}

pdlvm_status pdlvm_call_set_blocks(pdlvm_call *call, size_t result, const pdlvm_block *blocks,
                                   size_t count) {
    return set_result(call, result, PDLVM_KIND_BLOCKS, blocks, count);
}

pdlvm_status pdlvm_call_set_ops(pdlvm_call *call, size_t result, const pdlvm_op *ops,
                                size_t count) {
    return set_result(call, result, PDLVM_KIND_OPS, ops, count);
}

pdlvm_status pdlvm_call_set_values(pdlvm_call *call, size_t result, const pdlvm_value *values,
                                   size_t count) {
    return set_result(call, result, PDLVM_KIND_VALUES, values, count);
}

pdlvm_status pdlvm_call_set_types(pdlvm_call *call, size_t result, const pdlvm_type *types,
                                  size_t count) {
    return set_result(call, result, PDLVM_KIND_TYPES, types, count);
}

pdlvm_status pdlvm_call_set_attrs(pdlvm_call *call, size_t result, const pdlvm_attr *attrs,
                                  size_t count) {
    return set_result(call, result, PDLVM_KIND_ATTRS, attrs, count);
}

/* A conversion that asks for another takes as much stack as several levels of a type do. */
static id_span convert_for_native(pdlvm_call *call, term_id type) {
    enum { LEVELS = 8 };
    pdlvm_vm *vm = call->vm;
    if (!type) {
        (void)NATIVE_ERROR(call, "asks to convert what is %s", "null or erased");
        return (id_span){0};
    }
    uint32_t levels = vm->conversions.depth ? LEVELS : 0;
    vm->conversions.depth += levels;
    id_span types = convert_type(vm, type);
    vm->conversions.depth -= levels;
    return types;
}

pdlvm_status pdlvm_call_convert_type(pdlvm_call *call, pdlvm_type type, const pdlvm_type **types,
                                     size_t *count) {
    id_span converted =
        convert_for_native(call, checked_id(call->vm->ir, PDLVM_KIND_TYPE, &type, 0));
    *types = (const pdlvm_type *)converted.items;
    *count = converted.count;
    return call->vm->job.status;
}

pdlvm_status pdlvm_call_convert_value(pdlvm_call *call, pdlvm_value value,
                                      const pdlvm_value **values, size_t *count) {
    pdlvm_vm *vm = call->vm;
    const ir_node *node = node_of_value(vm->ir, value);
    id_span converted = {0};
    *count = 0;
    if (!convert_for_native(call, node->type).items ||
        !convert_value(vm, node, *vm->pc == BC_CALL_REWRITE, &converted))
        return job_ok(&vm->job) ? pdlvm_call_decline(call, "the value is not converted yet")
                                : vm->job.status;
    pdlvm_value *handles = pdlvm_call_scratch(call, converted.count, sizeof *handles);
    for (; handles && *count < converted.count; ++*count)
        handles[*count] = value_handle(ir_get(vm->ir, converted.items[*count]));
    *values = handles;
    return vm->job.status;
}

pdlvm_status pdlvm_call_spend(pdlvm_call *call, uint64_t steps) {
    const uint64_t most = SIZE_MAX / 4; /* which cannot overflow the budget's count */
    vm_spend_steps(call->vm, (size_t)(steps < most ? steps : most));
    return call->vm->job.status;
}

pdlvm_status pdlvm_call_decline(pdlvm_call *call, const char *reason) {
    call->vm->reason = reason;
    return PDLVM_NO_MATCH;
}

void *pdlvm_call_scratch(pdlvm_call *call, size_t count, size_t item_size) {
    size_t size = item_size && count > SIZE_MAX / item_size ? SIZE_MAX : count * item_size;
    return vm_scratch(call->vm, size / sizeof(uint32_t) + 1);
}

pdlvm_status pdlvm_call_fail(pdlvm_call *call, const char *message) {
    (void)(message ? JOB_FAIL(&call->vm->job, PDLVM_ERR_NATIVE, NOWHERE, "%s", message)
                   : NATIVE_ERROR(call, "gives %s for a message", "NULL"));
    return call->vm->job.status;
}

pdlvm_status pdlvm_call_fail_at(pdlvm_call *call, pdlvm_op op, const char *message) {
    pdlvm_vm *vm = call->vm;
    const ir_node *root = vm->root, *chosen = node_of_op(vm->ir, op);
    vm->root = chosen->id ? chosen : root;
    pdlvm_call_fail(call, message);
    vm->root = root;
    return vm->job.status;
}

static bool is_first_warning(pdlvm_vm *vm) {
    uint32_t site = (uint32_t)(vm->pc - vm->program->code.items);
    uint32_t *warned = map_cell(&vm->job, &vm->warned, map_key(site, vm->root->id));
    uint32_t mark = op_handle(vm->root).generation + 1;
    if (!warned || *warned == mark)
        return false;
    *warned = mark;
    return true;
}

pdlvm_status pdlvm_call_warn(pdlvm_call *call, const char *message) {
    if (!message)
        return pdlvm_call_fail(call, NULL);
    pdlvm_vm *vm = call->vm;
    job host = vm->host;
    if (!host.report || !job_ok(&vm->job) || !is_first_warning(vm))
        return vm->job.status;
    const char *op = ir_op_name(vm->ir, vm->root);
    pdlvm_place at_root = ir_place_of(vm->ir, vm->root);
    pdlvm_place in_rules = program_place_of(vm->program, vm->pc);
    pdlvm_place place = at_root.file ? at_root : in_rules;
    if (vm->is_rewriting)
        job_report(&host, PDLVM_WARNING, PDLVM_OK, place, "rule '%s' on '%s': %s",
                   pdlvm_program_rule_name(vm->program, vm->best.rule), op, message);
    else
        job_report(&host, PDLVM_WARNING, PDLVM_OK, place, "while matching '%s': %s", op, message);
    ir_note_location(&host, vm->ir, vm->root);
    if (at_root.file && in_rules.file)
        (void)JOB_NOTE(&host, in_rules, "at this step of the rule");
    return PDLVM_OK;
}
