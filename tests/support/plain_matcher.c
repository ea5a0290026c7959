#include "plain_matcher.h"

#include <string.h>

plain_view plain_view_of(fixture *test, const pdlvm_ir *ir, const dice *spellings) {
    plain_view view = {.ir = ir, .spellings = spellings};
    for (uint32_t i = 0; i < LITERAL_COUNT; i++) {
        buffer text = {0};
        buffer_add(&text, "%%0 = \"t.x\"() {k = %s} : () -> %s", spellings->attributes[i],
                   type_spellings[i]);
        pdlvm_ir *sample = module_from_text(test, text.data, 0);
        pdlvm_op op = op_named(sample, "t.x");
        view.attributes[i] = pdlvm_op_attribute(sample, op, "k");
        view.types[i] = pdlvm_value_type(sample, pdlvm_op_result(sample, op, 0));
        pdlvm_ir_destroy(sample);
        buffer_clear(&text);
    }
    return view;
}

bool has_name_among(const plain_view *view, pdlvm_op op, uint32_t names) {
    for (uint32_t i = 0; i < NAME_COUNT; i++)
        if ((names >> i & 1) && !strcmp(pdlvm_op_name(view->ir, op), view->spellings->names[i]))
            return true;
    return false;
}

static size_t segment_size(const pdlvm_context *context, pdlvm_attr sizes, size_t group) {
    int64_t size = 0;
    assert_true(pdlvm_attr_dense_integer(context, sizes, group, &size));
    return (size_t)size;
}

operand_group find_operand_group(const pdlvm_ir *ir, pdlvm_op op, size_t group, size_t range_at,
                                 size_t group_count) {
    pdlvm_context *context = pdlvm_ir_context(ir);
    pdlvm_attr sizes = pdlvm_op_attribute(ir, op, "operandSegmentSizes");
    size_t total = pdlvm_op_operand_count(ir, op);
    operand_group found = {.exists = sizes.id ? group < pdlvm_attr_dense_count(context, sizes)
                                              : op.id && total + 1 >= group_count};
    for (size_t i = 0; found.exists && i <= group; i++) {
        found.start += found.count;
        found.count = sizes.id        ? segment_size(context, sizes, i)
                      : i == range_at ? total + 1 - group_count
                                      : 1;
    }
    return found;
}

/* Each choice works on a copy. Ids are 0 until they are bound. */
typedef struct {
    pdlvm_op ops[MOST_OPS];
    pdlvm_value variables[MOST_VARIABLES];
    uint32_t attribute, type;
} bindings;

static bool bind_op(bindings *known, uint32_t id, pdlvm_op op) {
    if (!known->ops[id].id)
        known->ops[id] = op;
    return op.id && known->ops[id].id == op.id;
}

static bool bind_term(pattern_term term, uint32_t found, uint32_t literal, uint32_t *shared) {
    if (term.form == TERM_SHARED && !*shared)
        *shared = found;
    return term.form == TERM_OPEN ||
           (found && found == (term.form == TERM_LITERAL ? literal : *shared));
}

static bool bind_operand(const pdlvm_ir *ir, bindings *known, pattern_operand wanted, pdlvm_op op,
                         operand_group group) {
    if (!group.exists || wanted.form == OPERAND_ANY_RANGE)
        return group.exists;
    pdlvm_value value = pdlvm_op_operand(ir, op, group.start);
    pdlvm_op producer = pdlvm_value_defining_op(ir, value);
    if (wanted.form == OPERAND_ALL_RESULTS) {
        for (size_t i = 0; i < group.count; i++)
            if (pdlvm_op_operand(ir, op, group.start + i).id != pdlvm_op_result(ir, producer, i).id)
                return false;
        return group.count == pdlvm_op_result_count(ir, producer) &&
               bind_op(known, wanted.id, producer);
    }
    if (group.count != 1)
        return false;
    if (wanted.form == OPERAND_RESULT)
        return pdlvm_value_index(ir, value) == wanted.result && bind_op(known, wanted.id, producer);
    if (!known->variables[wanted.id].id)
        known->variables[wanted.id] = value;
    return known->variables[wanted.id].id == value.id;
}

/* Single operands ahead of the range go by position, as in MLIR, whatever the segment sizes. */
static bool bind_operands(const pdlvm_ir *ir, bindings *known, const pattern_op *wanted,
                          pdlvm_op op, bool is_swapped) {
    size_t count = pdlvm_op_operand_count(ir, op);
    if (wanted->range_at == wanted->operand_count ? count != wanted->operand_count
                                                  : count + 1 < wanted->operand_count)
        return false;
    for (uint32_t i = 0; i < wanted->operand_count; i++) {
        operand_group group = {true, is_swapped ? 1 - i : i, i < wanted->range_at ? 1 : count};
        if (i >= wanted->range_at && wanted->operand_count > 1)
            group = find_operand_group(ir, op, i, wanted->range_at, wanted->operand_count);
        if (!bind_operand(ir, known, wanted->operands[i], op, group))
            return false;
    }
    return true;
}

static size_t count_uses(const pdlvm_ir *ir, pdlvm_op op) {
    size_t count = 0;
    for (size_t i = 0; i < pdlvm_op_result_count(ir, op); i++)
        for (pdlvm_use use = pdlvm_value_first_use(ir, pdlvm_op_result(ir, op, i)); use.user.id;
             use = pdlvm_use_next(ir, use))
            count++;
    return count;
}

static bool bind_all_but_operands(const plain_view *view, bindings *known, const pattern_op *wanted,
                                  pdlvm_op op) {
    const pdlvm_ir *ir = view->ir;
    for (uint32_t i = 0; i < KEY_COUNT; i++)
        if (!bind_term(wanted->attributes[i], pdlvm_op_attribute(ir, op, attribute_keys[i]).id,
                       view->attributes[wanted->attributes[i].literal].id, &known->attribute))
            return false;
    pdlvm_value only =
        pdlvm_op_result(ir, op, 1).id ? (pdlvm_value){0} : pdlvm_op_result(ir, op, 0);
    return bind_term(wanted->type, pdlvm_value_type(ir, only).id,
                     view->types[wanted->type.literal].id, &known->type) &&
           (wanted->uses == USES_OPEN || (count_uses(ir, op) == 1) == (wanted->uses == USES_ONE));
}

static bool match_from(const plain_view *view, const pattern *rule, uint32_t id,
                       const bindings *before);

static bool match_as(const plain_view *view, const pattern *rule, uint32_t id, pdlvm_op op,
                     const bindings *before) {
    const pattern_op *wanted = &rule->ops[id];
    if (wanted->names && !has_name_among(view, op, wanted->names))
        return false;
    for (int is_swapped = 0; is_swapped <= wanted->is_commutative; is_swapped++) {
        bindings known = *before;
        known.ops[id] = op;
        if (bind_operands(view->ir, &known, wanted, op, is_swapped) &&
            bind_all_but_operands(view, &known, wanted, op) &&
            match_from(view, rule, id + 1, &known))
            return true;
    }
    return false;
}

static bool match_from(const plain_view *view, const pattern *rule, uint32_t id,
                       const bindings *before) {
    if (id == rule->op_count)
        return true;
    const pattern_op *wanted = &rule->ops[id];
    if (!wanted->is_user)
        return match_as(view, rule, id, before->ops[id], before);
    pattern_operand link = wanted->operands[wanted->link];
    pdlvm_value value = link.form == OPERAND_VARIABLE
                            ? before->variables[link.id]
                            : pdlvm_op_result(view->ir, before->ops[link.id], link.result);
    for (pdlvm_use use = pdlvm_value_first_use(view->ir, value); use.user.id;
         use = pdlvm_use_next(view->ir, use))
        if (match_as(view, rule, id, use.user, before))
            return true;
    return false;
}

bool plainly_matches(const plain_view *view, const pattern *rule, pdlvm_op root) {
    static const bindings nothing;
    return (rule->ops[0].names || !pdlvm_op_attribute(view->ir, root, "done").id) &&
           match_as(view, rule, 0, root, &nothing);
}
