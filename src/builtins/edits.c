/* Built-ins that edit ops and blocks in place. */
#include "builtins/arguments.h"

enum { BEFORE, AFTER, HERE };

typedef struct {
    pdlvm_value *items;
    size_t count;
} value_list;

/* The items of the arguments from `first` up to `end`. */
static pdlvm_status gather_values(const invocation *self, size_t first, size_t end,
                                  value_list *list) {
    list->count = 0;
    list->items =
        pdlvm_call_scratch(self->call, count_items(self, first, end), sizeof *list->items);
    if (!list->items)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t argument = first; argument < end; argument++)
        for (size_t i = 0; i < pdlvm_call_length(self->call, argument); i++)
            list->items[list->count++] = pdlvm_call_value_at(self->call, argument, i);
    return PDLVM_OK;
}

static pdlvm_status gather_other_values(const invocation *self, value_list *list) {
    return gather_values(self, 1, pdlvm_call_argument_count(self->call), list);
}

static pdlvm_status replace_uses(invocation *self) {
    return pdlvm_value_replace_uses(self->ir, pdlvm_call_value(self->call, 0),
                                    pdlvm_call_value(self->call, 1));
}

static pdlvm_status set_operand(invocation *self) {
    pdlvm_op op = pdlvm_call_op(self->call, 0);
    size_t index;
    REQUIRE(index_argument(self, 1, INT64_MAX, &index), OUT_OF_RANGE);
    return pdlvm_op_set_operand(self->ir, op, index, pdlvm_call_value(self->call, 2));
}

static pdlvm_status set_operands(invocation *self) {
    value_list values;
    PROPAGATE(gather_other_values(self, &values));
    return pdlvm_op_set_operands(self->ir, pdlvm_call_op(self->call, 0), values.items,
                                 values.count);
}

static pdlvm_status set_successor(invocation *self) {
    pdlvm_op op = pdlvm_call_op(self->call, 0);
    size_t index;
    REQUIRE(index_argument(self, 1, INT64_MAX, &index), OUT_OF_RANGE);
    return pdlvm_op_set_successor(self->ir, op, index, pdlvm_call_block(self->call, 2));
}

static pdlvm_status set_type(invocation *self) {
    return pdlvm_value_set_type(self->ir, pdlvm_call_value(self->call, 0), type_argument(self, 1));
}

/* A block argument is located at the op that holds its block. */
static pdlvm_op op_located_by(const invocation *self, size_t argument, size_t index) {
    if (kind_of_items(self->call, argument) == PDLVM_KIND_OP)
        return pdlvm_call_op_at(self->call, argument, index);
    pdlvm_value value = pdlvm_call_value_at(self->call, argument, index);
    pdlvm_op op = pdlvm_value_defining_op(self->ir, value);
    return op.id ? op
                 : pdlvm_region_op(
                       self->ir, pdlvm_block_region(self->ir, pdlvm_value_block(self->ir, value)));
}

static pdlvm_status set_location(invocation *self) {
    pdlvm_call *call = self->call;
    size_t end = pdlvm_call_argument_count(call), count = 0;
    if (end == 2 && kind_of_items(call, 1) == PDLVM_KIND_ATTR)
        return pdlvm_op_set_location(self->ir, pdlvm_call_op(call, 0), attr_argument(self, 1));
    pdlvm_op *sources = pdlvm_call_scratch(call, count_items(self, 1, end), sizeof *sources);
    if (!sources)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t argument = 1; argument < end; argument++) {
        if (kind_of_items(call, argument) == PDLVM_KIND_ATTR)
            return pdlvm_call_fail(call,
                                   "a location must be given alone; only ops and values are fused");
        for (size_t i = 0; i < pdlvm_call_length(call, argument); i++)
            sources[count++] = op_located_by(self, argument, i);
    }
    return pdlvm_op_fuse_locations(self->ir, pdlvm_call_op(call, 0), sources, count);
}

static pdlvm_status move_op(invocation *self) {
    pdlvm_position position = pdlvm_call_position(self->call);
    if (self->variant != HERE) {
        pdlvm_op beside = pdlvm_call_op(self->call, 1);
        position =
            (pdlvm_position){pdlvm_op_block(self->ir, beside),
                             self->variant == BEFORE ? beside : pdlvm_op_next(self->ir, beside)};
    }
    pdlvm_op op = pdlvm_call_op(self->call, 0);
    /* It is in place already, but what comes next must follow it. */
    if (self->variant == HERE && position.before.id == op.id)
        return pdlvm_ir_set_position(self->ir,
                                     (pdlvm_position){position.block, pdlvm_op_next(self->ir, op)});
    return pdlvm_op_move(self->ir, op, position);
}

static pdlvm_status clone_with(invocation *self) {
    value_list from, to;
    PROPAGATE(gather_values(self, 1, 2, &from));
    PROPAGATE(gather_values(self, 2, 3, &to));
    if (from.count != to.count)
        return pdlvm_call_fail(self->call, "there must be one new value for each old one");
    pdlvm_replacement *mapping = pdlvm_call_scratch(self->call, from.count, sizeof *mapping);
    if (!mapping)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t i = 0; i < from.count; i++)
        mapping[i] = (pdlvm_replacement){from.items[i], to.items[i]};
    pdlvm_op copy;
    PROPAGATE(pdlvm_op_clone(self->ir, pdlvm_call_op(self->call, 0),
                             pdlvm_call_position(self->call), mapping, from.count, &copy));
    return pdlvm_call_set_op(self->call, 0, copy);
}

/* Beside a block, as the variant says; or at the end of a region. */
static pdlvm_block_position block_position(const invocation *self, size_t argument) {
    if (kind_of_items(self->call, argument) == PDLVM_KIND_REGION)
        return (pdlvm_block_position){.region = pdlvm_call_region(self->call, argument)};
    pdlvm_block beside = pdlvm_call_block(self->call, argument);
    return (pdlvm_block_position){pdlvm_block_region(self->ir, beside),
                                  self->variant == BEFORE ? beside
                                                          : pdlvm_block_next(self->ir, beside)};
}

static pdlvm_status add_block(invocation *self) {
    type_list types;
    pdlvm_block block;
    PROPAGATE(gather_types(self, 1, pdlvm_call_argument_count(self->call), &types));
    PROPAGATE(pdlvm_block_create(self->ir, block_position(self, 0), &block));
    for (size_t i = 0; i < types.count; i++)
        PROPAGATE(pdlvm_block_add_argument(self->ir, block, types.items[i], NULL));
    return pdlvm_call_set_block(self->call, 0, block);
}

static pdlvm_status split_block(invocation *self) {
    pdlvm_op first = pdlvm_call_op(self->call, 0);
    pdlvm_block rest;
    PROPAGATE(pdlvm_block_split(self->ir, (pdlvm_position){pdlvm_op_block(self->ir, first), first},
                                &rest));
    return pdlvm_call_set_block(self->call, 0, rest);
}

static pdlvm_status merge_block(invocation *self) {
    value_list values;
    PROPAGATE(gather_other_values(self, &values));
    return pdlvm_block_merge(self->ir, pdlvm_call_block(self->call, 0),
                             pdlvm_call_position(self->call), values.items, values.count);
}

static pdlvm_status move_blocks(invocation *self) {
    pdlvm_block_position position = block_position(self, 1);
    return kind_of_items(self->call, 0) == PDLVM_KIND_REGION
               ? pdlvm_region_move_blocks(self->ir, pdlvm_call_region(self->call, 0), position)
               : pdlvm_block_move(self->ir, pdlvm_call_block(self->call, 0), position);
}

static pdlvm_status erase_block(invocation *self) {
    return pdlvm_block_erase(self->ir, pdlvm_call_block(self->call, 0));
}

static pdlvm_status add_argument(invocation *self) {
    pdlvm_block block = pdlvm_call_block(self->call, 0);
    size_t last = pdlvm_call_argument_count(self->call) - 1,
           index = pdlvm_block_argument_count(self->ir, block);
    pdlvm_value added;
    REQUIRE(last == 1 || index_argument(self, 1, INT64_MAX, &index), OUT_OF_RANGE);
    PROPAGATE(
        pdlvm_block_insert_argument(self->ir, block, index, type_argument(self, last), &added));
    return pdlvm_call_set_value(self->call, 0, added);
}

static pdlvm_status erase_argument(invocation *self) {
    pdlvm_value argument = pdlvm_call_value(self->call, 0);
    if (pdlvm_value_defining_op(self->ir, argument).id)
        return pdlvm_call_fail(self->call,
                               "the value is the result of an op, and no block argument");
    return pdlvm_block_erase_argument(self->ir, pdlvm_value_block(self->ir, argument),
                                      pdlvm_value_index(self->ir, argument));
}

const builtin edit_builtins[] = {
    {"replace_uses", "value, value", replace_uses, 0, REWRITE},
    {"set_operand", "op, attr, value", set_operand, 0, REWRITE},
    {"set_operands", "op, value|values...", set_operands, 0, REWRITE},
    {"set_successor", "op, attr, block", set_successor, 0, REWRITE},
    {"set_type", "value, type", set_type, 0, REWRITE},
    {"set_location", "op, op|ops|value|values|attr...", set_location, 0, REWRITE},
    {"move_before", "op, op", move_op, BEFORE, REWRITE},
    {"move_after", "op, op", move_op, AFTER, REWRITE},
    {"move_here", "op", move_op, HERE, REWRITE},
    {"clone_with", "op, value|values, value|values -> op", clone_with, 0, REWRITE},
    {"add_block", "region, type|types... -> block", add_block, 0, REWRITE},
    {"add_block_before", "block, type|types... -> block", add_block, BEFORE, REWRITE},
    {"add_block_after", "block, type|types... -> block", add_block, AFTER, REWRITE},
    {"split_block", "op -> block", split_block, 0, REWRITE},
    {"merge_block", "block, value|values...", merge_block, 0, REWRITE},
    {"move_blocks_before", "block|region, block", move_blocks, BEFORE, REWRITE},
    {"move_blocks_after", "block|region, block", move_blocks, AFTER, REWRITE},
    {"move_blocks_into", "block|region, region", move_blocks, 0, REWRITE},
    {"erase_block", "block", erase_block, 0, REWRITE},
    {"add_argument", "block, type -> value", add_argument, 0, REWRITE},
    {"insert_argument", "block, attr, type -> value", add_argument, 0, REWRITE},
    {"erase_argument", "value", erase_argument, 0, REWRITE},
    {0},
};
