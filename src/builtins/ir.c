/* Built-ins on values and ops. */
#include "builtins/arguments.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { OF_ARGUMENT, OF_RESULT };

/* The uses of the first argument's values, or of its results. Counting may stop at `enough`. */
static pdlvm_status count_uses(const invocation *self, size_t enough, size_t *uses) {
    pdlvm_call *call = self->call;
    bool is_op = kind_of_items(call, 0) == PDLVM_KIND_OP;
    pdlvm_op op = is_op ? pdlvm_call_op(call, 0) : (pdlvm_op){0};
    size_t left = is_op ? pdlvm_op_result_count(self->ir, op) : pdlvm_call_length(call, 0);
    for (*uses = 0; left-- && *uses < enough;) {
        pdlvm_value value =
            is_op ? pdlvm_op_result(self->ir, op, left) : pdlvm_call_value_at(call, 0, left);
        size_t count;
        PROPAGATE(pdlvm_value_use_count(self->ir, value, &count));
        *uses += count;
    }
    return PDLVM_OK;
}

static pdlvm_status use_count(invocation *self) {
    size_t uses;
    PROPAGATE(count_uses(self, SIZE_MAX, &uses));
    return give_count(self, uses);
}

static pdlvm_status has_use_count(invocation *self) {
    size_t wanted = (size_t)self->variant, uses;
    /* The usual question, which need not look at any user. */
    if (wanted == 1 && pdlvm_call_argument_kind(self->call, 0) == PDLVM_KIND_VALUE)
        return holds_if(pdlvm_value_has_one_use(self->ir, pdlvm_call_value(self->call, 0)));
    PROPAGATE(count_uses(self, wanted + 1, &uses));
    return holds_if(uses == wanted);
}

static pdlvm_status is_block_argument(invocation *self) {
    return holds_if(!pdlvm_value_defining_op(self->ir, pdlvm_call_value(self->call, 0)).id);
}

static pdlvm_status value_index(invocation *self) {
    REQUIRE((is_block_argument(self) == PDLVM_OK) == (self->variant == OF_ARGUMENT),
            self->variant == OF_ARGUMENT ? "the value is a result"
                                         : "the value is a block argument");
    return give_count(self, pdlvm_value_index(self->ir, pdlvm_call_value(self->call, 0)));
}

static pdlvm_status constant_value(invocation *self) {
    self->attr = pdlvm_value_constant(self->ir, pdlvm_call_value(self->call, 0));
    REQUIRE(self->attr.id, "the value is no constant");
    return PDLVM_OK;
}

static pdlvm_status is_pure(invocation *self) {
    return holds_if(pdlvm_op_is_pure(self->ir, pdlvm_call_op(self->call, 0)));
}

static pdlvm_status is_before(invocation *self) {
    pdlvm_op first = pdlvm_call_op(self->call, 0), beside;
    PROPAGATE(pdlvm_op_ancestor_in(self->ir, pdlvm_call_op(self->call, 1),
                                   pdlvm_op_block(self->ir, first), &beside));
    return holds_if(pdlvm_op_is_before(self->ir, first, beside));
}

static pdlvm_status block_encloses(invocation *self) {
    pdlvm_op holder;
    PROPAGATE(pdlvm_op_ancestor_in(self->ir, pdlvm_call_op(self->call, 1),
                                   pdlvm_call_block(self->call, 0), &holder));
    return holds_if(holder.id);
}

static pdlvm_status encloses(invocation *self) {
    if (kind_of_items(self->call, 0) == PDLVM_KIND_BLOCK)
        return block_encloses(self);
    pdlvm_op outer = pdlvm_call_op(self->call, 0), beside;
    pdlvm_op parent = pdlvm_op_parent(self->ir, pdlvm_call_op(self->call, 1));
    /* The outermost op lies in no block. */
    if (outer.id == pdlvm_ir_root(self->ir).id)
        return holds_if(parent.id);
    PROPAGATE(pdlvm_op_ancestor_in(self->ir, parent, pdlvm_op_block(self->ir, outer), &beside));
    return holds_if(beside.id && beside.id == outer.id);
}

static pdlvm_status enclosing(invocation *self) {
    const char *name = name_in(self, attr_argument(self, 1));
    REQUIRE(name, NOT_A_NAME);
    pdlvm_op op = pdlvm_call_op(self->call, 0);
    do
        op = pdlvm_op_parent(self->ir, op);
    while (op.id && strcmp(pdlvm_op_name(self->ir, op), name) != 0);
    REQUIRE(op.id, "no op of that name is around it");
    return pdlvm_call_set_op(self->call, 0, op);
}

/* The last op of a walk in pre-order that starts at `op`. */
static pdlvm_op last_within(const pdlvm_ir *ir, pdlvm_op op) {
    for (pdlvm_op last = op; last.id;) {
        op = last;
        last = (pdlvm_op){0};
        for (size_t i = 0; i < pdlvm_op_region_count(ir, op); i++)
            for (pdlvm_block block = pdlvm_region_first_block(ir, pdlvm_op_region(ir, op, i));
                 block.id; block = pdlvm_block_next(ir, block))
                last = pdlvm_block_last_op(ir, block).id ? pdlvm_block_last_op(ir, block) : last;
    }
    return op;
}

static bool is_among(const invocation *self, const char *name, attr_list names) {
    for (size_t i = 0; i < names.count; i++) {
        const char *listed = name_in(self, names.items[i]);
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

/* It stops at the first other op, where a rule's loop over a region's ops would list them all. */
static pdlvm_status holds_only(invocation *self) {
    const pdlvm_ir *ir = self->ir;
    attr_list names;
    size_t most, entered = 0;
    PROPAGATE(holds_if(index_argument(self, 1, INT64_MAX, &most)));
    PROPAGATE(gather_attrs(self, 2, &names));
    pdlvm_op top = pdlvm_call_op(self->call, 0);
    for (pdlvm_op op = top; op.id; op = pdlvm_walk_preorder(ir, top, op)) {
        bool is_entered = pdlvm_op_name(ir, op) == pdlvm_op_name(ir, top);
        PROPAGATE(holds_if(is_entered ? entered++ <= most
                                      : is_among(self, pdlvm_op_name(ir, op), names)));
        op = is_entered ? op : last_within(ir, op);
    }
    return PDLVM_OK;
}

static pdlvm_status is_left_over(invocation *self) {
    return holds_if(pdlvm_call_has_settled(self->call));
}

static pdlvm_status find_symbol(const invocation *self, pdlvm_op *found) {
    PROPAGATE(
        pdlvm_lookup_symbol(self->ir, pdlvm_call_op(self->call, 0), attr_argument(self, 1), found));
    REQUIRE(found->id, "no op has that symbol");
    return PDLVM_OK;
}

static pdlvm_status lookup_symbol(invocation *self) {
    pdlvm_op found;
    PROPAGATE(find_symbol(self, &found));
    return pdlvm_call_set_op(self->call, 0, found);
}

/* Makes `stem_N`, or the stem itself for 0, and tells whether a symbol has that name. */
static pdlvm_status try_symbol_name(const invocation *self, const char *stem, uint64_t number,
                                    pdlvm_attr *name, bool *is_taken) {
    size_t size = strlen(stem) + sizeof "_18446744073709551615";
    char *text = pdlvm_call_scratch(self->call, size, 1);
    if (!text)
        return PDLVM_ERR_NO_MEMORY;
    int length = number ? snprintf(text, size, "%s_%" PRIu64, stem, number)
                        : snprintf(text, size, "%s", stem);
    pdlvm_attr symbol;
    pdlvm_op found;
    PROPAGATE(pdlvm_attr_string(self->context, text, (size_t)length, name));
    PROPAGATE(pdlvm_attr_symbol(self->context, (const char *const[]){text}, 1, &symbol));
    PROPAGATE(pdlvm_lookup_symbol(self->ir, pdlvm_call_op(self->call, 0), symbol, &found));
    *is_taken = found.id;
    return PDLVM_OK;
}

/* Doubles the number and then bisects, so that N names take N log N look-ups, not N squared. */
static pdlvm_status unique_symbol_name(invocation *self) {
    const char *stem = name_in(self, attr_argument(self, 1));
    REQUIRE(stem, NOT_A_NAME);
    uint64_t low = 0, unused = UINT64_MAX; /* the number below `low` is taken */
    while (low < unused) {
        uint64_t number = unused == UINT64_MAX ? 2 * low : low + (unused - low) / 2;
        pdlvm_attr name;
        bool is_taken;
        PROPAGATE(try_symbol_name(self, stem, number, &name, &is_taken));
        if (is_taken) {
            low = number + 1;
        } else {
            unused = number;
            self->attr = name;
        }
    }
    return PDLVM_OK;
}

static pdlvm_status symbol_signature(invocation *self) {
    const pdlvm_context *context = self->context;
    pdlvm_op function;
    PROPAGATE(find_symbol(self, &function));
    pdlvm_type type =
        pdlvm_attr_type_value(context, pdlvm_op_attribute(self->ir, function, "function_type"));
    REQUIRE(pdlvm_type_kind_of(context, type) == PDLVM_TYPE_FUNCTION,
            "the symbol has no function type");
    PROPAGATE(give_types(self, 0, type, pdlvm_type_input_count(context, type), pdlvm_type_input));
    return give_types(self, 1, type, pdlvm_type_result_count(context, type), pdlvm_type_result);
}

static pdlvm_status inferred_type(invocation *self) {
    pdlvm_value value = pdlvm_call_value(self->call, 0);
    PROPAGATE(pdlvm_op_inferred_type(self->ir, pdlvm_value_defining_op(self->ir, value),
                                     pdlvm_value_index(self->ir, value), &self->type));
    REQUIRE(self->type.id, "no definition gives the value a type");
    return PDLVM_OK;
}

static bool are_alike(const pdlvm_ir *ir, pdlvm_op a, pdlvm_op b) {
    return a.id && b.id && pdlvm_op_name(ir, a) == pdlvm_op_name(ir, b) &&
           pdlvm_op_properties(ir, a).id == pdlvm_op_properties(ir, b).id &&
           pdlvm_op_attributes(ir, a).id == pdlvm_op_attributes(ir, b).id &&
           pdlvm_op_operand_count(ir, a) == pdlvm_op_operand_count(ir, b) &&
           !pdlvm_op_region_count(ir, a) && !pdlvm_op_region_count(ir, b) &&
           pdlvm_op_is_pure(ir, a);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `ops_left`. */
static bool compute_the_same(const pdlvm_ir *ir, pdlvm_value a, pdlvm_value b, size_t *ops_left) {
    if (a.id == b.id)
        return true;
    pdlvm_op left = pdlvm_value_defining_op(ir, a), right = pdlvm_value_defining_op(ir, b);
    if (!*ops_left || pdlvm_value_index(ir, a) != pdlvm_value_index(ir, b) ||
        pdlvm_value_type(ir, a).id != pdlvm_value_type(ir, b).id || !are_alike(ir, left, right))
        return false;
    --*ops_left;
    for (size_t i = pdlvm_op_operand_count(ir, left); i--;)
        if (!compute_the_same(ir, pdlvm_op_operand(ir, left, i), pdlvm_op_operand(ir, right, i),
                              ops_left))
            return false;
    return true;
}

static pdlvm_status are_equivalent(invocation *self) {
    size_t ops_left = 64;
    return holds_if(compute_the_same(self->ir, pdlvm_call_value(self->call, 0),
                                     pdlvm_call_value(self->call, 1), &ops_left));
}

const builtin ir_builtins[] = {
    {"use_count", "op|value|values -> attr", use_count, 0, CONSTRAINT},
    {"is_unused", "op|value|values", has_use_count, 0, CONSTRAINT},
    {"has_one_use", "op|value|values", has_use_count, 1, CONSTRAINT},
    {"is_block_argument", "value", is_block_argument, 0, CONSTRAINT},
    {"argument_index", "value -> attr", value_index, OF_ARGUMENT, CONSTRAINT},
    {"result_index", "value -> attr", value_index, OF_RESULT, CONSTRAINT},
    {"constant_value", "value -> attr", constant_value, 0, CONSTRAINT},
    {"is_pure", "op", is_pure, 0, CONSTRAINT},
    {"are_equivalent", "value, value", are_equivalent, 0, CONSTRAINT},
    {"inferred_type", "value -> type", inferred_type, 0, CONSTRAINT},
    {"is_before", "op, op", is_before, 0, CONSTRAINT},
    {"encloses", "op|block, op", encloses, 0, CONSTRAINT},
    {"enclosing", "op, attr -> op", enclosing, 0, OUTER_CONSTRAINT},
    {"holds_only", "op, attr, attr|attrs...", holds_only, 0, CONSTRAINT},
    {"is_left_over", "op", is_left_over, 0, CONSTRAINT},
    {"lookup_symbol", "op, attr -> op", lookup_symbol, 0, OUTER_CONSTRAINT},
    {"unique_symbol_name", "op, attr -> attr", unique_symbol_name, 0, OUTER_CONSTRAINT},
    {"symbol_signature", "op, attr -> types, types", symbol_signature, 0, OUTER_CONSTRAINT},
    {0},
};
