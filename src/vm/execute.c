/* The executor. The verifier has proved jumps, kinds and definition before use, and the null node
 * makes every read safe, so the handlers check only what the rule asks. */
#include "ir/definition.h"
#include "vm/call.h"
#include "vm/creation.h"
#include "vm/op_attributes.h"
#include "vm/procedures.h"
#include "vm/ranges.h"
#include "vm/regions.h"
#include "vm/rewriter.h"
#include "vm/structure.h"
#include "vm/switch_table.h"

#if defined(__GNUC__) && !defined(PDLVM_SWITCH_DISPATCH)
#define LABEL(mnemonic) handle_##mnemonic:
#define DISPATCH() goto *handlers[*pc] /* NOLINT(bugprone-macro-parentheses): a statement */
#define BEGIN_HANDLERS() DISPATCH();
#else
enum {
#define OPCODE(NAME, mnemonic, number, flags, fields, effect) number_of_##mnemonic = (number),
#include "bytecode/opcodes.def"
    number_of_continue_user = LINKED_CONTINUE_USER,
    number_of_observe = LINKED_OBSERVE
};
#define LABEL(mnemonic) case number_of_##mnemonic:
#define DISPATCH() goto dispatch
#define BEGIN_HANDLERS() \
    dispatch:            \
    switch (*pc)
#endif

/* `in` has the fields of the handler's row, up to any list. The loop only opens a scope for it,
 * since every handler ends with a jump. */
#define LINKED_HANDLER(mnemonic, type) \
    LABEL(mnemonic) for (const type *const in = (const type *)pc;; (void)in)
#define HANDLER(mnemonic) LINKED_HANDLER(mnemonic, bc_##mnemonic)

/* The register in a field. Where its kind is known, taking that off costs no instruction. */
#define OF_KIND(field, kind) ((vm_register *)((char *)frame + in->field - PDLVM_KIND_##kind))
#define ANY(field) register_at(frame, in->field)
#define OP(field) (OF_KIND(field, OP)->node)
#define VALUE(field) (OF_KIND(field, VALUE)->node)
#define REGION(field) (OF_KIND(field, REGION)->node)
#define RANGE(field) ((id_span){ANY(field)->items, ANY(field)->count})
#define ITEMS(field) register_items(frame, in->field)

#define GO_TO(next)  \
    do {             \
        pc = (next); \
        DISPATCH();  \
    } while (0)
#define NEXT() GO_TO(PAST(in))
#define JUMP(target) GO_TO(code + (target))
#define PAST(pointer) ((const uint32_t *)((pointer) + 1))

#define CHECK(condition)     \
    do {                     \
        if (condition)       \
            NEXT();          \
        JUMP(in->otherwise); \
    } while (0)

/* The linker has put a table in place of the cases. */
#define SWITCH(key) JUMP(switch_table_find(PAST(in), (key), in->otherwise))

/* For a step that can fail, so that its error can cite the instruction. */
#define TRY(step)              \
    do {                       \
        vm->pc = pc;           \
        if (UNLIKELY(!(step))) \
            return false;      \
    } while (0)

/* An instruction with lists is left to a function, which reads it with BC_READ and gives the next
 * one, or NULL on failure. Reading it here would cost every handler a machine register. */
#define RUN(function)                      \
    do {                                   \
        TRY(pc = function(vm, frame, pc)); \
        DISPATCH();                        \
    } while (0)

/* Stores the op that defines a value, and gives its name. A block argument has no name, so the
 * caller need not wait for the choice between it and null, which is made without a branch. */
static ALWAYS_INLINE term_id set_defining_op(const pdlvm_ir *ir, vm_register *to,
                                             const ir_node *value, const ir_node *null) {
    value = ir_value_owner(ir, value);
    uintptr_t keep = (uintptr_t)0 - (value->name != 0);
    uintptr_t chosen = (uintptr_t)null ^ (((uintptr_t)null ^ (uintptr_t)value) & keep);
    set_node(to, (const ir_node *)chosen); /* NOLINT(performance-no-int-to-ptr) */
    return value->name;
}

static ALWAYS_INLINE const ir_node *operand_of(const pdlvm_ir *ir, const ir_node *op,
                                               uint32_t index) {
    return ir_get(ir, ir_operand(ir, op, index));
}

static ALWAYS_INLINE const ir_node *result_of(const pdlvm_ir *ir, const ir_node *op,
                                              uint32_t index) {
    if (LIKELY(!index && op->result_count))
        return op;
    return ir_get(ir, id_span_at(ir_results(ir, op), index));
}

static ALWAYS_INLINE id_span unless_null(const ir_node *op, id_span values) {
    return LIKELY(op->id) ? values : (id_span){0};
}

/* Gives the user of the loop's next use, or 0 when there is none. */
static ALWAYS_INLINE ir_id next_user(const pdlvm_ir *ir, vm_loop *loop) {
    while (!loop->next_use) {
        if (loop->next_value == loop->range.count)
            return 0;
        loop->next_use = ir_get(ir, loop->range.items[loop->next_value++])->first_use;
    }
    const ir_use *use = ir_get_use(ir, loop->next_use);
    loop->next_use = use->next;
    return use->user;
}

static bool keep_arguments(pdlvm_vm *vm, vm_register *frame, const bc_list *located,
                           const bc_list *arguments) {
    vm->best_located.count = 0;
    if (!VEC_RESERVE(&vm->job, &vm->best_located, located->count))
        return false;
    for (uint32_t i = 0; i < located->count; i++)
        vm->best_located.items[i] = register_at(frame, located->items[i])->id;
    vm->best_located.count = located->count;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const vm_register *argument = register_at(frame, arguments->items[i]);
        vm_register *parameter = &vm->rewrite_frame[i];
        parameter->node = argument->node;
        parameter->id = argument->id;
        if (kind_is_range(arguments->items[i]) && !range_detach(vm, parameter))
            return false;
    }
    return true;
}

/* Only a match that is the best so far needs its arguments kept. */
static const uint32_t *record_match(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    bc_record_match_fields in = BC_READ(record_match, pc);
    vm_match match = {(uint64_t)in.benefit << PRIORITY_BENEFIT_SHIFT | (~in.rank | 1U << 31),
                      in.rule, vm->matches.count};
    if (vm->lists_matches && !VEC_PUSH(&vm->job, &vm->matches, match))
        return NULL;
    if (match.priority <= vm->best.priority)
        return in.next;
    vm->best = match;
    return vm->lists_matches || keep_arguments(vm, frame, in.located, in.arguments) ? in.next
                                                                                    : NULL;
}

bool vm_execute(pdlvm_vm *vm, const uint32_t *pc, vm_register *frame) {
#if defined(__GNUC__) && !defined(PDLVM_SWITCH_DISPATCH)
    static const void *const handlers[LINKED_OPCODE_LIMIT] = {
#define OPCODE(NAME, mnemonic, number, flags, fields, effect) [number] = &&handle_##mnemonic,
#include "bytecode/opcodes.def"
        [LINKED_CONTINUE_USER] = &&handle_continue_user, [LINKED_OBSERVE] = &&handle_observe};
#endif
    const uint32_t *const code = vm->program->code.items;
    const pdlvm_ir *const ir = vm->ir;
    const ir_node *const null = ir_get(ir, 0);

    BEGIN_HANDLERS() {
        HANDLER(jump) {
            JUMP(in->target);
        }
        HANDLER(move) {
            *ANY(out) = *ANY(source);
            NEXT();
        }
        LINKED_HANDLER(foreach, linked_foreach) {
            id_span range = RANGE(fields.range);
            if (!range.count)
                JUMP(in->loop.exit);
            TRY(vm_spend_steps(vm, range.count));
            vm->loops[in->loop.depth].range = range;
            vm->loops[in->loop.depth].index = 0;
            set_single(ir, frame, in->fields.out, range.items[0]);
            NEXT();
        }
        LINKED_HANDLER(continue, linked_continue) {
            vm_loop *loop = &vm->loops[in->depth];
            if (++loop->index == loop->range.count)
                NEXT();
            set_single(ir, frame, in->out, loop->range.items[loop->index]);
            JUMP(in->body);
        }
        LINKED_HANDLER(foreach_user, linked_foreach_user) {
            vm_loop *loop = &vm->loops[in->loop.depth];
            /* A single value is not kept as a range, since its register may be written again. */
            *loop = kind_is_range(in->fields.values)
                        ? (vm_loop){.range = RANGE(fields.values)}
                        : (vm_loop){.next_use = VALUE(fields.values)->first_use};
            ir_id user = next_user(ir, loop);
            if (!user)
                JUMP(in->loop.exit);
            TRY(vm_spend_steps(vm, 1));
            set_node(OF_KIND(fields.out, OP), ir_get(ir, user));
            NEXT();
        }
        LINKED_HANDLER(continue_user, linked_continue) {
            vm_loop *loop = &vm->loops[in->depth];
            ir_id user = next_user(ir, loop);
            if (!user)
                NEXT();
            TRY(vm_spend_steps(vm, 1));
            loop->index++;
            set_node(OF_KIND(out, OP), ir_get(ir, user));
            JUMP(in->body);
        }
        LINKED_HANDLER(get_index, linked_get_index) {
            TRY(OF_KIND(fields.out, ATTR)->id = vm_number(vm, vm->loops[in->depth].index));
            NEXT();
        }
        LABEL(get_parameter)
        HANDLER(load) {
            ANY(out)->id = in->constant;
            NEXT();
        }
        HANDLER(load_types) {
            set_range(ANY(out), term_children(term_get(ir->context, in->constant)));
            NEXT();
        }

        LABEL(try_call)
        HANDLER(call) {
            TRY(frame = procedure_enter(vm, frame, pc));
            JUMP(vm->program->entries.items[in->callee]);
        }
        HANDLER(return) {
            vm_resumption caller = procedure_return(vm, frame, pc);
            frame = caller.frame;
            GO_TO(caller.pc);
        }
        HANDLER(decline) {
            vm_resumption caller = procedure_decline(vm);
            frame = caller.frame;
            GO_TO(caller.pc);
        }
        HANDLER(fail) {
            vm->pc = pc;
            return JOB_FAIL(&vm->job, PDLVM_ERR_INVALID_IR, NOWHERE, "%s",
                            name_text(ir->context, in->message));
        }

        HANDLER(get_operand) {
            set_node(OF_KIND(out, VALUE), operand_of(ir, OP(op), in->index));
            NEXT();
        }
        HANDLER(get_result) {
            set_node(OF_KIND(out, VALUE), result_of(ir, OP(op), in->index));
            NEXT();
        }
        HANDLER(get_operands) {
            set_range(OF_KIND(out, VALUES), unless_null(OP(op), ir_operands(ir, OP(op))));
            NEXT();
        }
        HANDLER(get_results) {
            set_range(OF_KIND(out, VALUES), unless_null(OP(op), ir_results(ir, OP(op))));
            NEXT();
        }
        HANDLER(get_operand_group) {
            set_range(ANY(out), range_group(ir, OP(op), ir_operands(ir, OP(op)),
                                            ir->context->names.operand_segment_sizes, in));
            NEXT();
        }
        HANDLER(get_result_group) {
            set_range(ANY(out), range_group(ir, OP(op), ir_results(ir, OP(op)),
                                            ir->context->names.result_segment_sizes,
                                            BC_AS(get_operand_group, pc)));
            NEXT();
        }
        HANDLER(get_defining_op) {
            set_defining_op(ir, OF_KIND(out, OP), VALUE(value), null);
            NEXT();
        }
        HANDLER(get_users) {
            TRY(range_of_users(vm, ANY(out), ITEMS(values)));
            NEXT();
        }
        HANDLER(count_uses) {
            TRY(OF_KIND(out, ATTR)->id = count_of_users(vm, ITEMS(values)));
            NEXT();
        }
        HANDLER(get_user) {
            TRY(user_at(vm, ANY(out), ITEMS(values), ANY(index)->id));
            NEXT();
        }
        HANDLER(get_attribute) {
            OF_KIND(out, ATTR)->id = op_attribute(ir->context, OP(op), in->name);
            NEXT();
        }
        HANDLER(get_attribute_type) {
            OF_KIND(out, TYPE)->id = attr_type(ir->context, OF_KIND(attribute, ATTR)->id);
            NEXT();
        }
        HANDLER(get_type) {
            OF_KIND(out, TYPE)->id = VALUE(value)->type;
            NEXT();
        }
        HANDLER(get_types) {
            TRY(range_of_types(vm, ANY(out), RANGE(values)));
            NEXT();
        }
        HANDLER(extract) {
            set_single(ir, frame, in->out, id_span_at(RANGE(range), in->index));
            NEXT();
        }
        HANDLER(extract_only) {
            set_single(ir, frame, in->out, ANY(range)->count == 1 ? ANY(range)->items[0] : 0);
            NEXT();
        }
        HANDLER(concatenate) {
            RUN(range_concatenate);
        }

        HANDLER(check_not_null) {
            CHECK(ANY(item)->id);
        }
        HANDLER(check_range_not_null) {
            CHECK(ANY(range)->items);
        }
        HANDLER(check_equal) {
            CHECK(ANY(left)->id == ANY(right)->id);
        }
        HANDLER(check_ranges_equal) {
            CHECK(ranges_are_equal(RANGE(left), RANGE(right)));
        }
        HANDLER(check_name) {
            CHECK(OP(op)->name == in->name);
        }
        HANDLER(check_constant) {
            CHECK(ANY(item)->id == in->constant);
        }
        HANDLER(check_types) {
            CHECK(
                ranges_are_equal(RANGE(types), term_children(term_get(ir->context, in->constant))));
        }
        HANDLER(check_operand_count) {
            CHECK(OP(op)->operand_count == in->count && OP(op) != null);
        }
        HANDLER(check_result_count) {
            CHECK(OP(op)->result_count == in->count && OP(op) != null);
        }
        HANDLER(check_least_operands) {
            CHECK(OP(op)->operand_count >= in->count && OP(op) != null);
        }
        HANDLER(check_least_results) {
            CHECK(OP(op)->result_count >= in->count && OP(op) != null);
        }

        HANDLER(switch_name) {
            SWITCH(OP(op)->name);
        }
        HANDLER(switch_constant) {
            SWITCH(ANY(item)->id);
        }
        HANDLER(switch_types) {
            SWITCH(range_find_tuple(ir->context, RANGE(types)));
        }
        HANDLER(switch_operand_count) {
            if (OP(op) == null)
                JUMP(in->otherwise);
            SWITCH(OP(op)->operand_count);
        }
        HANDLER(switch_result_count) {
            if (OP(op) == null)
                JUMP(in->otherwise);
            SWITCH(OP(op)->result_count);
        }

        HANDLER(call_constraint) {
            RUN(call_constraint);
        }
        HANDLER(call_rewrite) {
            RUN(call_rewrite);
        }
        HANDLER(record_match) {
            RUN(record_match);
        }
        LABEL(create_op)
        HANDLER(build_op) {
            RUN(create_op);
        }
        HANDLER(build_branch) {
            RUN(create_op);
        }
        HANDLER(clone_op) {
            TRY(clone_op(vm, ANY(out), OP(op)));
            NEXT();
        }
        HANDLER(erase) {
            TRY(rewrite_erase(vm, OP(op)));
            NEXT();
        }
        HANDLER(replace) {
            RUN(rewrite_replace);
        }

        HANDLER(get_producer) {
            set_defining_op(ir, OF_KIND(out, OP), operand_of(ir, OP(op), in->index), null);
            NEXT();
        }
        HANDLER(check_producer) {
            const ir_node *value = operand_of(ir, OP(op), in->index);
            CHECK(set_defining_op(ir, OF_KIND(out, OP), value, null) == in->name);
        }
        HANDLER(switch_producer) {
            const ir_node *value = operand_of(ir, OP(op), in->index);
            SWITCH(set_defining_op(ir, OF_KIND(out, OP), value, null));
        }
        HANDLER(check_defining_op) {
            CHECK(set_defining_op(ir, OF_KIND(out, OP), VALUE(value), null) == in->name);
        }
        HANDLER(check_attribute) {
            CHECK(op_attribute(ir->context, OP(op), in->name) == in->constant);
        }
        HANDLER(switch_attribute) {
            SWITCH(op_attribute(ir->context, OP(op), in->name));
        }
        HANDLER(check_arity) {
            const ir_node *op = OP(op);
            CHECK(op->operand_count == in->operand_count && op->result_count == in->result_count &&
                  op != null);
        }
        HANDLER(check_same_operands) {
            CHECK(ir_operand(ir, OP(op), in->index) == ir_operand(ir, OP(other), in->other_index));
        }
        HANDLER(check_is_result) {
            CHECK(ir_operand(ir, OP(op), in->index) ==
                  result_of(ir, OP(other), in->other_index)->id);
        }
        HANDLER(check_are_results) {
            CHECK(ranges_are_equal(RANGE(values), unless_null(OP(op), ir_results(ir, OP(op)))));
        }
        HANDLER(get_result_type) {
            OF_KIND(out, TYPE)->id = result_of(ir, OP(op), in->index)->type;
            NEXT();
        }
        HANDLER(get_result_types) {
            TRY(range_of_types(vm, ANY(out), unless_null(OP(op), ir_results(ir, OP(op)))));
            NEXT();
        }
        HANDLER(check_result_type) {
            CHECK(result_of(ir, OP(op), in->index)->type == in->constant);
        }
        HANDLER(replace_with_op) {
            TRY(rewrite_replace_with_op(vm, OP(op), OP(replacement)));
            NEXT();
        }

        HANDLER(get_length) {
            ANY(out)->id = 0;
            TRY(!ANY(range)->items || (ANY(out)->id = vm_number(vm, ANY(range)->count)));
            NEXT();
        }
        HANDLER(extract_at) {
            set_single(ir, frame, in->out,
                       range_element_at(ir->context, RANGE(range), ANY(index)->id));
            NEXT();
        }
        HANDLER(slice) {
            set_range(ANY(out),
                      range_slice(ir->context, RANGE(range), ANY(start)->id, ANY(end)->id));
            NEXT();
        }
        HANDLER(get_elements) {
            bool is_array = attr_kind(ir->context, ANY(array)->id) == PDLVM_ATTR_ARRAY;
            set_range(ANY(out),
                      is_array ? attr_array_elements(ir->context, ANY(array)->id) : (id_span){0});
            NEXT();
        }
        HANDLER(get_other_operand) {
            set_node(OF_KIND(out, VALUE),
                     operand_of(ir, OP(op), OP(op)->head_operands[0] == VALUE(value)->id));
            NEXT();
        }
        HANDLER(get_other_attributes) {
            RUN(other_attributes);
        }
        HANDLER(get_name) {
            ANY(out)->id = 0;
            TRY(OP(op) == null || (ANY(out)->id = attr_string(&vm->job, OP(op)->name)));
            NEXT();
        }
        HANDLER(get_parent) {
            set_node(ANY(out), op_around(ir, ANY(child)->node));
            NEXT();
        }
        HANDLER(get_region) {
            if (ir_is_out_of_bounds(ir, OP(op)) && OP(op)->id != ir->confined_to)
                TRY(ir_escape(&vm->job, vm->ir));
            set_node(ANY(out), ir_get(ir, id_span_at(ir_regions(ir, OP(op)), in->index)));
            NEXT();
        }
        HANDLER(get_arguments) {
            TRY(body_arguments(vm, ANY(out), ANY(body)->node));
            NEXT();
        }
        HANDLER(get_terminator) {
            set_node(ANY(out), body_terminator(ir, ANY(body)->node));
            NEXT();
        }
        HANDLER(get_ops) {
            TRY(body_ops(vm, ANY(out), ANY(body)->node));
            NEXT();
        }
        HANDLER(get_blocks) {
            TRY(region_blocks(vm, ANY(out), REGION(region)));
            NEXT();
        }
        HANDLER(get_successors) {
            TRY(op_successors(vm, ANY(out), OP(op)));
            NEXT();
        }

        HANDLER(new_region) {
            TRY(region_new(vm, ANY(out)));
            NEXT();
        }
        HANDLER(clone_region) {
            TRY(region_clone(vm, ANY(out), REGION(region)));
            NEXT();
        }
        HANDLER(add_arguments) {
            TRY(region_add_arguments(vm, ANY(out), REGION(region), ITEMS(types)));
            NEXT();
        }
        HANDLER(inline_region) {
            RUN(region_inline);
        }
        HANDLER(enter) {
            TRY(cursor_enter(vm, ANY(place)->node, in->is_after));
            NEXT();
        }
        HANDLER(leave) {
            cursor_leave(vm);
            NEXT();
        }
        LINKED_HANDLER(observe, linked_observe) {
            TRY(!vm->observer.see || vm->observer.see(vm->observer.state, in->index));
            NEXT();
        }
        LABEL(select) /* links to the prefilter, and to no code */
        LABEL(finalize) {}
    }
    vm->pc = NULL;
    return true;
}
