#include "vm/regions.h"

#include "ir/definition.h"
#include "ir/nesting.h"
#include "vm/ranges.h"
#include "vm/rewriter.h"

/* Where the root is, which is outside all that the rewrite builds. But if new ops go beside an op
 * that holds the root, it is beside that op, whose contents may then move into the region. */
static ir_position place_for_loose_region(pdlvm_vm *vm) {
    const ir_journal *journal = &vm->ir->journal;
    uint32_t count = journal->outer_cursors.count;
    ir_position position = count ? journal->outer_cursors.items[0] : journal->cursor;
    for (uint32_t i = 1; i <= count && position.block; i++) {
        ir_id block = i < count ? journal->outer_cursors.items[i].block : journal->cursor.block;
        ir_id holder =
            ir_ancestor_in(&vm->job, vm->ir, ir_get(vm->ir, block), ir_get(vm->ir, position.block))
                .child->id;
        if (holder)
            position = (ir_position){block, holder};
    }
    return position;
}

/* A loose region belongs to a stand-in op, so that every edit can treat it as any other. That op
 * has properties only to say that its region needs no terminator. */
static ir_node *add_loose_region(pdlvm_vm *vm, vm_register *to, bool needs_no_terminator) {
    ir_position position = place_for_loose_region(vm);
    ir_op_parts parts = {.name = vm->job.context->names.loose_holder,
                         .properties = needs_no_terminator ? attr_unit(&vm->job) : 0};
    ir_node *region = job_ok(&vm->job) && verify_position(vm, position)
                          ? ir_region_build(&vm->job, vm->ir)
                          : NULL;
    if (!region)
        return NULL;
    parts.regions = (id_span){&region->id, 1};
    const ir_node *holder = edit_create_op(&vm->job, vm->ir, position, &parts);
    set_node(to, region);
    return holder && VEC_PUSH(&vm->job, &vm->loose_holders, holder->id) && vm_spend_edits(vm, 1)
               ? region
               : NULL;
}

static bool needs_no_terminator(const pdlvm_ir *ir, const ir_node *region) {
    const ir_node *holder = ir_parent(ir, region);
    return holder->name == ir->context->names.loose_holder
               ? holder->properties != 0
               : op_has_trait(ir->context, holder->name, TRAIT_NO_TERMINATOR);
}

bool regions_erase_loose(pdlvm_vm *vm) {
    while (vm->loose_holders.count) {
        ir_node *holder = ir_get(vm->ir, vm->loose_holders.items[--vm->loose_holders.count]);
        if (!(holder->state & IR_ERASED) && !edit_erase_op(&vm->job, vm->ir, holder))
            return false;
    }
    return true;
}

bool region_new(pdlvm_vm *vm, vm_register *to) {
    ir_node *region = add_loose_region(vm, to, false);
    return region && edit_add_block(&vm->job, vm->ir, region);
}

/* A second use would otherwise get an empty region, and the ops would be missing without a word. */
static bool verify_not_emptied(pdlvm_vm *vm, const ir_node *region, const char *role) {
    if (!verify_usable(vm, region, role))
        return false;
    bool is_listed =
        id_span_at(VEC_SPAN(&vm->ir->journal.emptied_regions), region->emptied_at) == region->id;
    return !is_listed || ir_get(vm->ir, region->first_child)->first_child ||
           REWRITE_ERROR(vm, "the %s was moved already; to use it twice, clone it first", role);
}

static bool note_emptied(pdlvm_vm *vm, const ir_node *region) {
    id_vec *emptied = &vm->ir->journal.emptied_regions;
    ir_get(vm->ir, region->id)->emptied_at = emptied->count;
    return VEC_PUSH(&vm->job, emptied, region->id);
}

bool region_move(pdlvm_vm *vm, ir_node *to, const ir_node *region) {
    return verify_not_emptied(vm, region, "region for a new op") &&
           (!region->first_child || note_emptied(vm, region)) &&
           edit_take_blocks(&vm->job, vm->ir, to, region);
}

bool region_clone(pdlvm_vm *vm, vm_register *to, const ir_node *region) {
    uint32_t edits_before = vm->ir->journal.edits.count;
    ir_node *copy = verify_not_emptied(vm, region, "region to clone")
                        ? add_loose_region(vm, to, needs_no_terminator(vm->ir, region))
                        : NULL;
    return copy && edit_clone_blocks(&vm->job, vm->ir, copy, region) &&
           vm_spend_edits(vm, vm->ir->journal.edits.count - edits_before);
}

/* NULL, after an error, if the region has none. */
static ir_node *first_block(pdlvm_vm *vm, const ir_node *region, const char *role) {
    if (!verify_usable(vm, region, role) ||
        (!region->first_child &&
         !REWRITE_ERROR(vm, "the %s has no block; was it moved already?", role)))
        return NULL;
    return ir_get(vm->ir, region->first_child);
}

bool region_add_arguments(pdlvm_vm *vm, vm_register *to, const ir_node *region, id_span types) {
    ir_node *block = first_block(vm, region, "region that gets arguments");
    ir_id *added = block ? vm_scratch(vm, types.count) : NULL;
    if (!added || !vm_spend_edits(vm, types.count))
        return false;
    for (uint32_t i = 0; i < types.count || !types.items; i++) {
        if (!id_span_at(types, i))
            return REWRITE_ERROR(vm, "the type of a block argument is null");
        const ir_node *argument = edit_add_argument(&vm->job, vm->ir, block, types.items[i]);
        if (!argument)
            return false;
        added[i] = argument->id;
    }
    set_range(to, (id_span){added, types.count});
    return true;
}

static bool verify_inlinable(pdlvm_vm *vm, const ir_node *block, id_span arguments) {
    if (block->next)
        return REWRITE_ERROR(vm, "only a region of one block can be inlined");
    if (ir_lies_within(&vm->job, vm->ir, ir_get(vm->ir, vm->ir->journal.cursor.block), block))
        return REWRITE_ERROR(vm, "a region cannot be inlined into itself");
    if (!job_ok(&vm->job))
        return false;
    return block->argument_count == arguments.count ||
           REWRITE_ERROR(vm, "the region has %u argument%s, but is inlined with %u value%s",
                         block->argument_count, PLURAL(block->argument_count), arguments.count,
                         PLURAL(arguments.count));
}

/* Null where the last op is one of the region's work, which must not be erased. */
static ir_node *terminator_to_erase(const pdlvm_ir *ir, const ir_node *block) {
    ir_node *last = ir_get(ir, block->last_child);
    bool is_terminator =
        definition_of(ir->context, last->name)
            ? op_has_trait(ir->context, last->name, TRAIT_TERMINATOR)
            : !last->result_count && !needs_no_terminator(ir, ir_parent(ir, block));
    return is_terminator ? last : ir_get(ir, 0);
}

const uint32_t *region_inline(pdlvm_vm *vm, vm_register *frame, const uint32_t *pc) {
    bc_inline_region_fields in = BC_READ(inline_region, pc);
    if (!gather_values(vm, frame, in.arguments, "argument", 0))
        return NULL;
    id_span arguments = VEC_SPAN(&vm->operands);
    const ir_node *region = register_at(frame, in.region)->node;
    pdlvm_ir *ir = vm->ir;
    const ir_position *cursor = &ir->journal.cursor;
    const ir_node *block = first_block(vm, region, "region to inline");
    if (!block || !verify_not_emptied(vm, region, "region to inline") ||
        !verify_position(vm, *cursor) || !verify_inlinable(vm, block, arguments))
        return NULL;
    ir_node *terminator = terminator_to_erase(ir, block);
    bool ok = note_emptied(vm, region) &&
              edit_inline_block(&vm->job, ir, block, arguments, terminator, *cursor);
    set_range(register_at(frame, in.out),
              terminator->id ? ir_operands(ir, terminator) : (id_span){&block->id, 0});
    return ok ? in.next : NULL;
}

bool cursor_enter(pdlvm_vm *vm, const ir_node *place, bool at_end) {
    ir_journal *journal = &vm->ir->journal;
    ir_position position = {place->parent, at_end ? place->next : place->id};
    if (ir_kind(place) == IR_REGION || ir_kind(place) == IR_BLOCK) {
        const ir_node *block =
            ir_kind(place) == IR_BLOCK ? place : first_block(vm, place, "region to put ops in");
        if (!block || !verify_usable(vm, block, "block to put ops in"))
            return false;
        position = (ir_position){block->id, at_end ? 0 : block->first_child};
    } else if (!verify_usable(vm, place, "place for new ops")) {
        return false;
    } else if (!position.block) {
        return REWRITE_ERROR(vm, "no op can be put beside the outermost one");
    }
    if (!VEC_PUSH(&vm->job, &journal->outer_cursors, journal->cursor))
        return false;
    journal->cursor = position;
    return true;
}

void cursor_leave(pdlvm_vm *vm) {
    ir_journal *journal = &vm->ir->journal;
    if (journal->outer_cursors.count)
        journal->cursor = journal->outer_cursors.items[--journal->outer_cursors.count];
}
