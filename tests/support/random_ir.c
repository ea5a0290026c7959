#include "random_calls.h"

#include <string.h>

static void query_op(caller *self, pdlvm_op op, size_t index) {
    pdlvm_ir *ir = self->ir;
    bool says_something =
        strlen(pdlvm_op_name(ir, op)) | pdlvm_op_operand_count(ir, op) |
        pdlvm_op_result_count(ir, op) | pdlvm_op_region_count(ir, op) |
        pdlvm_op_successor_count(ir, op) | pdlvm_op_operand(ir, op, index).id |
        pdlvm_op_result(ir, op, index).id | pdlvm_op_region(ir, op, index).id |
        pdlvm_op_successor(ir, op, index).id | pdlvm_op_attribute(ir, op, pick_name(self)).id |
        pdlvm_op_properties(ir, op).id | pdlvm_op_attributes(ir, op).id |
        pdlvm_op_place(ir, op).line | pdlvm_op_block(ir, op).id | pdlvm_op_parent(ir, op).id |
        pdlvm_op_next(ir, op).id | pdlvm_op_previous(ir, op).id |
        pdlvm_op_is_before(ir, op, pick_op(self)) | pdlvm_op_is_pure(ir, op) |
        pdlvm_op_is_dead(ir, op) | pdlvm_use_next(ir, (pdlvm_use){op, index}).user.id |
        pdlvm_edge_next(ir, (pdlvm_edge){op, index}).branch.id |
        pdlvm_walk_preorder(ir, pick_op(self), op).id | pdlvm_walk_postorder_first(ir, op).id |
        pdlvm_walk_postorder(ir, pick_op(self), op).id;
    assert_int_equal(says_something, pdlvm_op_is_live(ir, op));

    pdlvm_attr location;
    pdlvm_type type;
    pdlvm_op found;
    pdlvm_print_options options = {sizeof options, .flags = pick_below(self, 5)};
    ATTEMPT(self, pdlvm_op_location(ir, op, &location));
    ATTEMPT(self, pdlvm_op_inferred_type(ir, op, index, &type));
    ATTEMPT(self, pdlvm_lookup_symbol(ir, op, pick_attr(self), &found));
    assert_true(!found.id || pdlvm_op_is_live(ir, found));
    ATTEMPT(self, pdlvm_op_print(ir, op, &options, picks_fault(self) ? NULL : buffer_write,
                                 &self->test->output));
}

static pdlvm_item pick_item(caller *self) {
    return (pdlvm_item){pick_below(self, 2) ? pick_op(self) : (pdlvm_op){0}, pick_value(self)};
}

static void search(caller *self) {
    pdlvm_ir *ir = self->ir;
    bool answer;
    size_t count;
    pdlvm_value values[LONGEST_LIST] = {0};
    pdlvm_op ops[LONGEST_LIST] = {0};
    ATTEMPT(self, pdlvm_dominates(ir, pick_item(self), pick_op(self), &answer));
    ATTEMPT(self, pdlvm_depends_on(ir, pick_item(self), pick_item(self), &answer));
    ATTEMPT(self, pdlvm_region_captures(ir, pick_region(self), picks_fault(self) ? NULL : values,
                                        pick_below(self, LONGEST_LIST + 1), &count));
    assert_true(!values->id || pdlvm_value_type(ir, *values).id);
    ATTEMPT(self, pdlvm_symbol_users(ir, pick_op(self), picks_fault(self) ? NULL : ops,
                                     pick_below(self, LONGEST_LIST + 1), &count));
    assert_true(!ops->id || pdlvm_op_is_live(ir, *ops));
}

void query_random_ir(caller *self) {
    pdlvm_ir *ir = self->ir;
    size_t index = pick_index(self);
    query_op(self, pick_op(self), index);
    search(self);

    pdlvm_value value = pick_value(self);
    bool says_something = pdlvm_value_defining_op(ir, value).id | pdlvm_value_block(ir, value).id |
                          pdlvm_value_index(ir, value) | pdlvm_value_first_use(ir, value).user.id |
                          pdlvm_value_has_one_use(ir, value);
    assert_int_equal(says_something, pdlvm_value_type(ir, value).id != 0);

    pdlvm_block block = pick_block(self);
    says_something = pdlvm_block_argument_count(ir, block) |
                     pdlvm_block_argument(ir, block, index).id |
                     pdlvm_block_first_op(ir, block).id | pdlvm_block_last_op(ir, block).id |
                     pdlvm_block_next(ir, block).id | pdlvm_block_previous(ir, block).id |
                     pdlvm_block_first_edge(ir, block).branch.id;
    assert_true(!says_something || pdlvm_block_region(ir, block).id);

    pdlvm_region region = pick_region(self);
    assert_true(
        !(pdlvm_region_first_block(ir, region).id | pdlvm_region_last_block(ir, region).id) ||
        pdlvm_region_op(ir, region).id);
    ATTEMPT(self, pdlvm_ir_verify(ir));
    ATTEMPT(self, pdlvm_gtir_print(ir, NULL, picks_fault(self) ? NULL : buffer_write,
                                   &self->test->output));
}

static pdlvm_position pick_position(caller *self) {
    return (pdlvm_position){pick_block(self), pick_below(self, 3) ? pick_op(self) : (pdlvm_op){0}};
}

static pdlvm_block_position pick_block_position(caller *self) {
    return (pdlvm_block_position){pick_region(self),
                                  pick_below(self, 3) ? pick_block(self) : (pdlvm_block){0}};
}

static pdlvm_replacement pick_replacement(caller *self) {
    return (pdlvm_replacement){pick_value(self), pick_value(self)};
}

static pdlvm_named_attr pick_entry(caller *self) {
    return (pdlvm_named_attr){pick_name(self), pick_attr(self)};
}

static size_t pick_rare_count(caller *self) {
    return pick_below(self, 3) ? 0 : pick_count(self);
}

static pdlvm_status create_op(caller *self) {
    pdlvm_op_spec spec = {picks_fault(self) ? sizeof(size_t) * pick_below(self, 12) : sizeof spec,
                          pick_name(self),
                          PICK_LIST(self, pdlvm_value, pick_value),
                          pick_rare_count(self),
                          PICK_LIST(self, pdlvm_type, pick_type),
                          pick_count(self),
                          PICK_LIST(self, pdlvm_named_attr, pick_entry),
                          pick_rare_count(self),
                          PICK_LIST(self, pdlvm_block, pick_block),
                          pick_rare_count(self),
                          pick_rare_count(self),
                          picks_fault(self) ? pick_attr(self) : (pdlvm_attr){0},
                          picks_fault(self) ? pick_attr(self) : (pdlvm_attr){0}};
    pdlvm_op created;
    pdlvm_status status =
        pdlvm_op_create(self->ir, pick_position(self), picks_fault(self) ? NULL : &spec, &created);
    assert_int_equal(pdlvm_op_is_live(self->ir, created), status == PDLVM_OK);
    return status;
}

static pdlvm_status change(caller *self) {
    pdlvm_ir *ir = self->ir;
    switch (pick_below(self, 30)) {
    case 0:
        return pdlvm_region_add_block(ir, pick_region(self), NULL);
    case 1:
        return pdlvm_block_add_argument(ir, pick_block(self), pick_type(self), NULL);
    case 2:
        return pdlvm_op_erase(ir, pick_op(self));
    case 3:
        return pdlvm_op_replace(ir, pick_op(self), PICK_LIST(self, pdlvm_value, pick_value),
                                pick_count(self));
    case 4:
    case 5:
        return pdlvm_op_move(ir, pick_op(self), pick_position(self));
    case 6:
        return pdlvm_op_set_operand(ir, pick_op(self), pick_index(self), pick_value(self));
    case 7:
        return pdlvm_op_set_successor(ir, pick_op(self), pick_index(self), pick_block(self));
    case 8:
        return pdlvm_op_set_attribute(ir, pick_op(self), pick_name(self), pick_attr(self));
    case 9:
        return pdlvm_value_set_type(ir, pick_value(self), pick_type(self));
    case 10:
        return pdlvm_value_replace_uses(ir, pick_value(self), pick_value(self));
    case 11:
        return pdlvm_region_take_blocks(ir, pick_region(self), pick_region(self));
    case 12:
        return pdlvm_region_clone_blocks(ir, pick_region(self), pick_region(self));
    case 13:
        return pdlvm_block_create(ir, pick_block_position(self), NULL);
    case 14:
        return pdlvm_block_split(ir, pick_position(self), NULL);
    case 15:
        return pdlvm_block_merge(ir, pick_block(self), pick_position(self),
                                 PICK_LIST(self, pdlvm_value, pick_value), pick_rare_count(self));
    case 16:
        return pdlvm_block_erase(ir, pick_block(self));
    case 17:
        return pdlvm_block_move(ir, pick_block(self), pick_block_position(self));
    case 18:
        return pdlvm_block_insert_argument(ir, pick_block(self), pick_index(self), pick_type(self),
                                           NULL);
    case 19:
        return pdlvm_block_erase_argument(ir, pick_block(self), pick_index(self));
    case 20:
        return pdlvm_region_move_blocks(ir, pick_region(self), pick_block_position(self));
    case 21:
        return pdlvm_op_set_operands(ir, pick_op(self), PICK_LIST(self, pdlvm_value, pick_value),
                                     pick_count(self));
    case 22:
        return pdlvm_op_clone(ir, pick_op(self), pick_position(self),
                              PICK_LIST(self, pdlvm_replacement, pick_replacement),
                              pick_count(self), NULL);
    case 23:
        return pdlvm_op_set_location(ir, pick_op(self), pick_attr(self));
    case 24:
        return pdlvm_op_fuse_locations(ir, pick_op(self), PICK_LIST(self, pdlvm_op, pick_op),
                                       pick_count(self));
    default:
        return create_op(self);
    }
}

pdlvm_status make_random_change(caller *self) {
    return ATTEMPT(self, change(self));
}
