#include "transform/conversion_plan.h"

#include "ir/symbol_users.h"
#include "ir/symbols.h"
#include "transform/forwarding.h"
#include "vm/conversion.h"

static const op_definition *forwarder(const pdlvm_ir *ir, const ir_node *op) {
    const op_definition *definition = definition_of(ir->context, op->name);
    return definition && definition->forwarding_count ? definition : NULL;
}

static bool has_converted_type(pdlvm_vm *vm, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        if (type_is_converted(vm, ir_get(vm->ir, values.items[i])->type))
            return true;
    return false;
}

/* Whether it hands its operands to the op around it. */
static bool is_exit(const pdlvm_ir *ir, const ir_node *op) {
    const op_definition *definition = definition_of(ir->context, op->name);
    return !op->next && !ir_successors(ir, op).count &&
           (!definition || (definition->traits & TRAIT_TERMINATOR));
}

/* A function may be called there, so it must become what its signature does. */
static bool stays_single(pdlvm_vm *vm, term_id type) {
    id_span types = convert_type(vm, type);
    return types.count == 1 && types.items[0] == convert_held_type(vm, type);
}

/* A group that is not variadic has room for only one value. */
static bool has_room(pdlvm_vm *vm, const ir_node *op, const op_definition *definition) {
    for (uint32_t i = 0; i < definition->forwarding_count; i++) {
        const op_part *part = definition_find_part(definition, definition->forwardings[i].part);
        id_span group = part->role <= ROLE_RESULT && part->arity != ARITY_VARIADIC
                            ? op_group(vm->ir, op, definition, part)
                            : (id_span){0};
        if (group.count && !stays_single(vm, ir_get(vm->ir, group.items[0])->type))
            return false;
    }
    return true;
}

static bool can_convert_exits(pdlvm_vm *vm, const ir_node *region) {
    const pdlvm_ir *ir = vm->ir;
    for (const ir_node *block = ir_get(ir, region->first_child); block->id;
         block = ir_get(ir, block->next)) {
        const ir_node *last = ir_get(ir, block->last_child);
        if (last->id && is_exit(ir, last) &&
            (forwarder(ir, last) ? !has_room(vm, last, forwarder(ir, last))
                                 : has_converted_type(vm, ir_operands(ir, last))))
            return false;
    }
    return true;
}

static bool can_convert_part(pdlvm_vm *vm, const ir_node *op, const op_definition *definition,
                             const op_part *part) {
    if (part->role == ROLE_ATTRIBUTE) {
        term_id type =
            attr_type_value(vm->job.context, op_attribute(vm->job.context, op, part->name));
        return !type || convert_held_type(vm, type);
    }
    id_span regions =
        part->role == ROLE_REGION ? op_group(vm->ir, op, definition, part) : (id_span){0};
    for (uint32_t i = 0; i < regions.count; i++)
        if (!can_convert_exits(vm, ir_get(vm->ir, regions.items[i])))
            return false;
    return true;
}

/* As far as the op itself tells. */
static bool is_ready(pdlvm_vm *vm, const ir_node *op) {
    const op_definition *definition = forwarder(vm->ir, op);
    vm_begin_match(vm, op);
    for (uint32_t i = 0; definition && i < definition->forwarding_count; i++)
        if (!can_convert_part(vm, op, definition,
                              definition_find_part(definition, definition->forwardings[i].part)))
            return false;
    return definition && has_room(vm, op, definition);
}

static const ir_node *first_unready(pdlvm_vm *vm, id_span ops) {
    for (uint32_t i = 0; i < ops.count; i++)
        if (!is_ready(vm, ir_get(vm->ir, ops.items[i])))
            return ir_get(vm->ir, ops.items[i]);
    return ir_get(vm->ir, 0);
}

static bool list_users(const transform *work, const ir_node *symbol, id_vec *users) {
    pdlvm_vm *vm = work->vm;
    uint64_t steps = vm->ir->journal.steps;
    users->count = 0;
    return ir_list_symbol_users_within(&vm->job, vm->ir, symbol, work->scope, users) &&
           vm_pay_for_walks(vm, steps, 0);
}

const ir_node *find_unconvertible_user(const transform *work, const ir_node *symbol) {
    pdlvm_vm *vm = work->vm;
    id_vec users = {0};
    if (forwarder(vm->ir, symbol) && ir_symbol_name(vm->ir, symbol))
        list_users(work, symbol, &users);
    const ir_node *found = first_unready(vm, VEC_SPAN(&users));
    VEC_FREE(&vm->job, &users);
    return found;
}

/* Approves each symbol that can be converted, and the ops that refer to it. */
static bool approve_symbols(const transform *work, id_map *approved) {
    pdlvm_vm *vm = work->vm;
    id_vec users = {0};
    for (const ir_node *op = work->scope; (op = transform_next_op(work, op))->id;) {
        if (!forwarder(vm->ir, op) || !ir_symbol_name(vm->ir, op) ||
            !ir_may_be_symbol_table(vm->ir, ir_parent_op(vm->ir, op)) || !is_ready(vm, op) ||
            !list_users(work, op, &users) || first_unready(vm, VEC_SPAN(&users))->id)
            continue;
        map_put(&vm->job, approved, op->id, true);
        for (uint32_t i = 0; i < users.count; i++)
            if (!ir_symbol_name(vm->ir, ir_get(vm->ir, users.items[i])))
                map_put(&vm->job, approved, users.items[i], true);
    }
    VEC_FREE(&vm->job, &users);
    symbol_users_forget(&vm->job, vm->ir); /* or every edit would keep the index up to date */
    return job_ok(&vm->job);
}

static bool involves_symbol(const pdlvm_ir *ir, const ir_node *op) {
    id_span entries = term_children(term_get(ir->context, op->properties));
    for (uint32_t i = 1; i < entries.count; i += 2)
        if (attr_kind(ir->context, entries.items[i]) == PDLVM_ATTR_SYMBOL)
            return true;
    return ir_symbol_name(ir, op) != 0;
}

/* An exit follows the op around it, which has approved the regions that it converts. */
static bool can_convert_op(pdlvm_vm *vm, const ir_node *op, const id_map *approved) {
    const pdlvm_ir *ir = vm->ir;
    if (is_exit(ir, op))
        return map_get(approved, ir_parent(ir, op)->parent) && is_ready(vm, op);
    return involves_symbol(ir, op) ? map_get(approved, op->id) : is_ready(vm, op);
}

static bool approve_regions(pdlvm_vm *vm, const ir_node *op, id_map *approved) {
    const op_definition *definition = definition_of(vm->job.context, op->name);
    for (uint32_t i = 0; i < definition->forwarding_count; i++) {
        const op_part *part = definition_find_part(definition, definition->forwardings[i].part);
        id_span regions =
            part->role == ROLE_REGION ? op_group(vm->ir, op, definition, part) : (id_span){0};
        for (uint32_t k = 0; k < regions.count; k++)
            map_put(&vm->job, approved, regions.items[k], true);
    }
    return job_ok(&vm->job);
}

static bool can_convert_block(pdlvm_vm *vm, const ir_node *block) {
    const pdlvm_ir *ir = vm->ir;
    for (ir_words_id edge = block->first_use; edge; edge = ir_get_use(ir, edge)->next) {
        const ir_node *branch = ir_get(ir, ir_get_use(ir, edge)->user);
        if (!forwards_to_successor(ir, branch, ir_successor_of_edge(ir, branch, edge)) ||
            !is_ready(vm, branch))
            return false;
    }
    return true;
}

bool plan_conversion(const transform *work, conversion_plan *plan) {
    pdlvm_vm *vm = work->vm;
    id_map approved = {0};
    bool ok = approve_symbols(work, &approved);
    for (const ir_node *op = work->scope; ok && (op = transform_next_op(work, op))->id;) {
        const ir_node *block = ir_parent(vm->ir, op);
        if (!op->prev && block->prev && can_convert_block(vm, block))
            ok = VEC_PUSH(&vm->job, &plan->chosen, block->id) &&
                 map_put(&vm->job, &plan->convertible, block->id, true);
        if (ok && forwarder(vm->ir, op) && can_convert_op(vm, op, &approved))
            ok = VEC_PUSH(&vm->job, &plan->chosen, op->id) && approve_regions(vm, op, &approved);
    }
    map_free(&vm->job, &approved);
    return job_ok(&vm->job);
}

void conversion_plan_free(const job *job, conversion_plan *plan) {
    VEC_FREE(job, &plan->chosen);
    map_free(job, &plan->convertible);
}
