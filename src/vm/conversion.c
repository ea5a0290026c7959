#include "vm/conversion.h"

#include "mlir/terms.h"
#include "vm/procedures.h"
#include "vm/rewriter.h"

#define UNDER_WAY UINT32_MAX

static COLD NOINLINE bool fail_at_type(pdlvm_vm *vm, term_id type, const char *cause) {
    text spelling = {.job = &vm->job};
    mlir_write_term(&spelling, type);
    (void)JOB_FAIL(&vm->job, PDLVM_ERR_INVALID_RULES, NOWHERE, "the conversion of %.300s %s",
                   text_string(&spelling), cause);
    text_finish(&spelling);
    return false;
}

/* The first conversion that holds counts. Check the job if none does. */
static NOINLINE bool ask_conversions(pdlvm_vm *vm, term_id type, id_span *answer) {
    id_span procedures = vm->phase->procedures;
    for (uint32_t i = 0; i < procedures.count && job_ok(&vm->job); i++)
        if (bc_purpose_of(&vm->program->module, procedures.items[i]) == FOR_CONVERSION &&
            procedure_call(vm, procedures.items[i], type, answer)) {
            for (uint32_t k = 0; k < answer->count; k++)
                if (!answer->items[k])
                    return fail_at_type(vm, type, "gives a null type");
            return true;
        }
    return false;
}

/* NOLINTBEGIN(misc-no-recursion): convert_type counts the depth. */

static bool push_converted(pdlvm_vm *vm, id_span types) {
    for (uint32_t i = 0; i < types.count; i++) {
        id_span converted = convert_type(vm, types.items[i]);
        if (!converted.items || !vm_spend_steps(vm, converted.count) ||
            !id_vec_append(&vm->job, &vm->conversions.stack, converted))
            return false;
        if (vm->conversions.stack.count > limit_of(&vm->job, LIMIT_TYPE_SIZE))
            return JOB_PAST_LIMIT(&vm->job, LIMIT_TYPE_SIZE, NOWHERE,
                                  "a type is converted to more types than");
    }
    return true;
}

/* A function keeps to one type, whose inputs and results are converted. */
static NOINLINE bool push_function(pdlvm_vm *vm, term_id type) {
    const pdlvm_context *context = vm->job.context;
    id_vec *stack = &vm->conversions.stack;
    uint32_t inputs = stack->count;
    if (!VEC_RESERVE(&vm->job, stack, 1) ||
        !push_converted(vm, type_function_inputs(context, type)))
        return false;
    uint32_t results = stack->count;
    if (!push_converted(vm, type_function_results(context, type)))
        return false;
    term_id converted = type_function(&vm->job, (id_span){stack->items + inputs, results - inputs},
                                      (id_span){stack->items + results, stack->count - results});
    stack->count = inputs;
    return converted && VEC_PUSH(&vm->job, stack, converted);
}

/* What a conversion gives is converted in turn, unless it is the type itself. */
static bool push_conversion_of(pdlvm_vm *vm, term_id type) {
    id_span answer;
    bool is_answered = ask_conversions(vm, type, &answer);
    if (is_answered && (answer.count != 1 || answer.items[0] != type))
        return push_converted(vm, answer);
    if (!job_ok(&vm->job))
        return false;
    return !is_answered && type_kind(vm->job.context, type) == PDLVM_TYPE_FUNCTION
               ? push_function(vm, type)
               : VEC_PUSH(&vm->job, &vm->conversions.stack, type);
}

/* Remembers the top of the stack, from `first` on, as the type's conversion. */
static NOINLINE bool remember(pdlvm_vm *vm, term_id type, uint32_t first) {
    vm_conversions *self = &vm->conversions;
    uint32_t count = self->stack.count - first;
    term_id *kept = pool_alloc(&vm->job, &self->storage, (count + 1) * sizeof *kept);
    for (uint32_t i = 0; kept && i < count; i++)
        kept[i] = self->stack.items[first + i];
    return kept && VEC_PUSH(&vm->job, &self->lists, (id_span){kept, count}) &&
           map_put(&vm->job, &self->known, type, self->lists.count);
}

id_span convert_type(pdlvm_vm *vm, term_id type) {
    vm_conversions *self = &vm->conversions;
    uint32_t known = map_get(&self->known, type), first = self->stack.count;
    if (LIKELY(known && known != UNDER_WAY))
        return self->lists.items[known - 1];
    if (known)
        fail_at_type(vm, type, "leads back to that type");
    else if (self->depth > limit_of(&vm->job, LIMIT_TYPE_DEPTH))
        (void)JOB_PAST_LIMIT(&vm->job, LIMIT_TYPE_DEPTH, NOWHERE,
                             "each conversion leads to another, deeper than");
    self->depth++;
    bool ok = job_ok(&vm->job) && map_put(&vm->job, &self->known, type, UNDER_WAY) &&
              push_conversion_of(vm, type) && remember(vm, type, first);
    self->depth--;
    self->stack.count = first;
    return ok ? VEC_LAST(&self->lists) : (id_span){0};
}

/* NOLINTEND(misc-no-recursion) */

term_id convert_held_type(pdlvm_vm *vm, term_id type) {
    id_vec *stack = &vm->conversions.stack;
    uint32_t first = stack->count;
    bool ok = type_kind(vm->job.context, type) == PDLVM_TYPE_FUNCTION
                  ? push_function(vm, type)
                  : push_converted(vm, WORDS(type));
    term_id converted = ok && stack->count == first + 1 ? VEC_LAST(stack) : 0;
    stack->count = first;
    return converted;
}

static bool have_types(const pdlvm_ir *ir, id_span values, id_span types) {
    for (uint32_t i = 0; i < values.count && i < types.count; i++)
        if (ir_get(ir, values.items[i])->type != types.items[i])
            return false;
    return values.count == types.count;
}

static ir_node *create_cast(pdlvm_vm *vm, ir_position position, id_span values, id_span types) {
    ir_op_parts parts = {vm->job.context->names.cast,
                         .location = edit_inherited_location(&vm->job, vm->ir), .operands = values,
                         .result_types = types};
    return job_ok(&vm->job) && verify_position(vm, position)
               ? edit_create_op(&vm->job, vm->ir, position, &parts)
               : NULL;
}

bool convert_value(pdlvm_vm *vm, const ir_node *value, bool may_cast, id_span *converted) {
    pdlvm_ir *ir = vm->ir;
    id_span types = convert_type(vm, value->type);
    const ir_node *source = ir_defining_op(ir, value);
    if (!types.items || !vm_spend_steps(vm, types.count))
        return false;
    *converted = (id_span){&value->id, types.count != 0};
    if (have_types(ir, *converted, types))
        return true;
    *converted = ir_operands(ir, source);
    if (is_cast(ir, source) && source->result_count == 1 && have_types(ir, *converted, types))
        return true;
    const ir_node *cast =
        may_cast ? create_cast(vm, ir->journal.cursor, WORDS(value->id), types) : NULL;
    if (cast)
        *converted = ir_results(ir, cast);
    return cast != NULL;
}

ir_node *cast_back(pdlvm_vm *vm, ir_position position, id_span values, term_id type) {
    return create_cast(vm, position, values, WORDS(type));
}

/* Before the op that is replaced, unless a value is made after it. */
static ir_position place_for_cast(const pdlvm_ir *ir, const ir_node *op, id_span values) {
    const ir_node *last = op;
    for (uint32_t i = 0; i < values.count; i++) {
        const ir_node *source = ir_defining_op(ir, ir_get(ir, values.items[i]));
        if (source->parent == op->parent && ir_comes_before(ir, last, source))
            last = source;
    }
    return (ir_position){op->parent, last == op ? op->id : last->next};
}

static COLD bool fail_to_fit(pdlvm_vm *vm, const ir_node *op, id_span values, id_span wanted) {
    text words = {.job = &vm->job};
    for (uint32_t i = 0; i < values.count && words.size < MESSAGE_CAPACITY / 4; i++) {
        text_add(&words, i ? ", " : "");
        mlir_write_term(&words, ir_get(vm->ir, values.items[i])->type);
    }
    text_add(&words, "), but its results are converted to (");
    for (uint32_t i = 0; i < wanted.count && words.size < MESSAGE_CAPACITY / 2; i++) {
        text_add(&words, i ? ", " : "");
        mlir_write_term(&words, wanted.items[i]);
    }
    (void)REWRITE_ERROR(vm, "'%s' is replaced with values of (%s)", ir_op_name(vm->ir, op),
                        text_string(&words));
    text_finish(&words);
    return false;
}

static bool replace_through_casts(pdlvm_vm *vm, ir_node *op, id_span values) {
    pdlvm_ir *ir = vm->ir;
    id_span results = ir_results(ir, op);
    for (uint32_t i = 0, next = 0; i < results.count; i++) {
        ir_node *result = ir_get(ir, results.items[i]);
        uint32_t count = convert_type(vm, result->type).count;
        id_span own = {count ? values.items + next : NULL, count};
        next += count;
        if (!result->first_use)
            continue;
        ir_node *value = count != 1 || type_is_converted(vm, result->type)
                             ? cast_back(vm, place_for_cast(ir, op, own), own, result->type)
                             : ir_get(ir, own.items[0]);
        if (!value || !edit_replace_uses(&vm->job, ir, result, value))
            return false;
    }
    return edit_erase_op(&vm->job, ir, op);
}

bool replace_with_converted(pdlvm_vm *vm, ir_node *op, id_span values) {
    pdlvm_ir *ir = vm->ir;
    id_span results = ir_results(ir, op);
    id_vec *stack = &vm->conversions.stack;
    bool keeps_types = values.count == results.count, has_converted = false;
    for (uint32_t i = 0; i < results.count && job_ok(&vm->job); i++) {
        term_id type = ir_get(ir, results.items[i])->type;
        keeps_types = keeps_types && ir_get(ir, values.items[i])->type == type;
        has_converted |= type_is_converted(vm, type);
    }
    if (!job_ok(&vm->job) || keeps_types || !has_converted)
        return job_ok(&vm->job) && edit_replace_op(&vm->job, ir, op, values);
    for (uint32_t i = 0; i < results.count; i++)
        id_vec_append(&vm->job, stack, convert_type(vm, ir_get(ir, results.items[i])->type));
    bool fits = job_ok(&vm->job) && (have_types(ir, values, VEC_SPAN(stack)) ||
                                     fail_to_fit(vm, op, values, VEC_SPAN(stack)));
    stack->count = 0;
    return fits && replace_through_casts(vm, op, values);
}

void conversions_forget(pdlvm_vm *vm) {
    vm_conversions *self = &vm->conversions;
    map_free(&vm->job, &self->known);
    VEC_FREE(&vm->job, &self->lists);
    VEC_FREE(&vm->job, &self->stack);
    pool_free(&vm->job, &self->storage);
}
