/* Tests whether two items are the same. Where they are, two parts of the IR become one. Where they
 * are not, nothing is learnt, since different values may hold equal numbers. */
#include "prove/graph.h"

static bool leads_to(path *self, item *op, const item *value) {
    if (!op || op->visit == self->visit)
        return false;
    op->visit = self->visit;
    for (uint32_t i = 0; i < op->before.operands.count; i++) {
        item *operand = resolve(op->before.operands.items[i]);
        if (operand == value || leads_to(self, known_producer(operand), value))
            return true;
    }
    return false;
}

/* Only ops that never run can be computed from their own results. */
static bool is_computed_from(path *self, item *value, const item *source) {
    self->visit++;
    return leads_to(self, known_producer(value), source);
}

static outcome test_lists(path *self, item_list one, item_list other) {
    outcome result = holds_if(one.count == other.count);
    for (uint32_t i = 0; result == HOLDS && i < one.count; i++)
        result = test_same(self, one.items[i], other.items[i]);
    return result;
}

static void merge_value(item *gone, item *kept) {
    if (gone != kept)
        gone->merged_into = kept;
    kept->is_unused |= gone->is_unused;
    kept->has_one_use |= gone->has_one_use;
    kept->has_other_use |= gone->has_other_use;
}

static outcome merge_named_ops(path *self, item *gone, item *kept) {
    if (gone->term != kept->term)
        return ENDS;
    if (gone->is_changed || kept->is_changed)
        return path_gap(self, "it compares an op after it has changed it");
    for (uint32_t i = 0; i < kept->list.count; i++) {
        item *one = resolve(gone->list.items[i]), *other = resolve(kept->list.items[i]);
        if (one->number.type != other->number.type || is_computed_from(self, one, other) ||
            is_computed_from(self, other, one))
            return ENDS;
        merge_value(one, other);
    }
    gone->merged_into = kept;
    outcome result = test_lists(self, gone->before.operands, kept->before.operands);
    for (const named_item *each = gone->before.attributes; each && result == HOLDS;
         each = each->next)
        result = test_same(self, each->value, attribute_of(self, kept, each->name));
    return result;
}

/* Keeps the op of which more is known. */
static outcome merge_ops(path *self, item *gone, item *kept) {
    if (gone == kept)
        return HOLDS;
    if (gone->term && !kept->term)
        return merge_ops(self, kept, gone);
    if (gone->term)
        return merge_named_ops(self, gone, kept);
    gone->merged_into = kept;
    if (!gone->asked_by)
        return HOLDS;
    item *value = resolve(gone->asked_by);
    value->producer = NULL;
    if (!kept->definition)
        return path_guess(self, "it compares ops of which it knows nothing");
    return kept->list.count
               ? test_same(self, value, kept->list.items[path_choose(self, kept->list.count)])
               : ENDS;
}

static outcome merge_values(path *self, item *gone, item *kept) {
    if (known_producer(gone) && known_producer(kept)) {
        outcome result = merge_ops(self, known_producer(gone), known_producer(kept));
        return result == HOLDS && resolve(gone) != resolve(kept) ? ENDS : result;
    }
    if (known_producer(gone) || (gone->producer && !kept->producer))
        return merge_values(self, kept, gone);
    if (is_computed_from(self, kept, gone))
        return ENDS;
    merge_value(gone, kept);
    if (!gone->producer)
        return HOLDS;
    resolve(gone->producer)->asked_by = NULL;
    return merge_ops(self, resolve(gone->producer), resolve(kept->producer));
}

static bool is_new(item *op_or_value) {
    const item *op = op_or_value->form == ITEM_OP ? op_or_value : known_producer(op_or_value);
    return op && op->is_new;
}

static outcome test_parts_of_ir(path *self, item *one, item *other) {
    if (is_new(one) || is_new(other) || one->number.type != other->number.type ||
        (!self->must_hold && path_choose(self, 2)))
        return FAILS;
    bool must_hold = self->must_hold;
    self->must_hold = true;
    self->facts_learnt++;
    outcome result = (one->form == ITEM_OP ? merge_ops : merge_values)(self, one, other);
    self->must_hold = must_hold;
    return result == HOLDS ? HOLDS : ENDS;
}

static outcome test_attributes(path *self, item *one, item *other) {
    symbolic_number a, b;
    if (one->form == ITEM_DICTIONARY || other->form == ITEM_DICTIONARY)
        return path_guess(self, "it compares dictionaries of attributes");
    if (one->form == ITEM_TERM && other->form == ITEM_TERM)
        return holds_if(one->term == other->term);
    if (item_as_number(self, one, &a) && item_as_number(self, other, &b))
        return a.type == b.type ? path_test(self, smt_equal(self->smt, a.bits, b.bits)) : FAILS;
    const item *flags = one->form == ITEM_FLAGS ? one : other;
    const item *rest = one->form == ITEM_FLAGS ? other : one;
    return flags->form == ITEM_FLAGS && !attr_string_name(self->job->context, rest->term) &&
                   item_as_flags(self, rest, flags->term, &b.bits)
               ? path_test(self, smt_equal(self->smt, flags->number.bits, b.bits))
               : FAILS;
}

static outcome test_unknown(path *self, item *unknown, const item *other) {
    outcome result = path_guess(self, unknown->reason);
    if (result == HOLDS && other->form == ITEM_TERM)
        unknown->term = other->term;
    return result;
}

outcome test_same(path *self, item *one, item *other) {
    one = resolve(one);
    other = resolve(other);
    self->steps++;
    if (one->form == ITEM_UNKNOWN)
        return test_unknown(self, one, other);
    if (other->form == ITEM_UNKNOWN)
        return test_unknown(self, other, one);
    if (one == other || one->form == ITEM_NULL || other->form == ITEM_NULL)
        return holds_if(one->form == other->form);
    if (one->form < ITEM_VALUE && other->form < ITEM_VALUE)
        return test_attributes(self, one, other);
    if (one->form != other->form)
        return FAILS;
    return one->form == ITEM_RANGE ? test_lists(self, one->list, other->list)
                                   : test_parts_of_ir(self, one, other);
}
