#include "prove/validity.h"

void note_dominance(path *self, item *earlier, item *later) {
    dominance added = {earlier, later, self->dominances};
    self->dominances = pool_copy(self->job, &self->storage, &added, sizeof added);
    self->facts_learnt++;
}

static void mark_dominating(path *self, item *op_or_value);

static void mark_all_before(path *self, const item *op) {
    for (uint32_t i = 0; i < op->before.operands.count; i++)
        mark_dominating(self, op->before.operands.items[i]);
    for (const dominance *each = self->dominances; each; each = each->next)
        if (resolve(each->later) == op)
            mark_dominating(self, each->earlier);
}

static void mark_dominating(path *self, item *op_or_value) {
    item *found = resolve(op_or_value);
    if (found->dominates_root || found == self->root)
        return;
    found->dominates_root = true;
    if (found->form == ITEM_OP)
        mark_all_before(self, found);
    else if (known_producer(found))
        mark_dominating(self, known_producer(found));
}

void mark_what_dominates_root(path *self) {
    mark_all_before(self, self->root);
}

bool uses_erased_op(item_list values) {
    for (uint32_t i = 0; i < values.count; i++) {
        const item *producer = known_producer(values.items[i]);
        if (producer && producer->is_erased)
            return true;
    }
    return false;
}

static bool is_among(item_list list, const item *wanted) {
    for (uint32_t i = 0; i < list.count; i++)
        if (resolve(list.items[i]) == wanted)
            return true;
    return false;
}

/* Whether a value may be there for an op that follows the first `count` of the path's. New ops
 * stand just before the root, in the order in which they were made. */
static bool may_be_defined(path *self, item *value, uint32_t count) {
    const item *op = known_producer(value);
    if (op && (op->is_erased || op == self->root))
        return false;
    if (op && op->is_new)
        return is_among((item_list){self->ops, count}, op);
    if (!(op ? op : resolve(value))->dominates_root)
        self->doubt = "it uses a value that is not known to come before its root";
    return true;
}

static bool keeps_results(path *self) {
    for (uint32_t i = 0; i < self->results.count; i++) {
        const item *old = resolve(self->root->list.items[i]);
        item *value = resolve(self->results.items[i]);
        if (old->is_unused)
            continue;
        if (value->number.type != old->number.type ||
            (known_producer(value) == self->root ? self->root->is_erased
                                                 : !may_be_defined(self, value, self->op_count)))
            return false;
    }
    return true;
}

/* The op is new, or it is the root. `count` is as for may_be_defined. */
static bool may_be_valid(path *self, const item *op, uint32_t count) {
    for (uint32_t i = 0; i < op->now.operands.count; i++)
        if (!may_be_defined(self, op->now.operands.items[i], count))
            return false;
    op_sample sample = sample_of(self, op);
    if ((op->is_new || op->is_changed) && !sandbox_can_tell(self->sandbox, &sample))
        self->doubt = path_words(self, "a verify statement of '%s' depends on more than types",
                                 path_name(self, op->term));
    return sandbox_accepts(self->sandbox, &sample);
}

/* may_be_valid tells whether the root still uses the value. */
static bool has_lost_only_use(const path *self, const item *value) {
    for (uint32_t i = 0; value->has_one_use && i < self->op_count; i++) {
        const item *user = resolve(self->ops[i]);
        if (is_among(user->before.operands, value) && (user->is_erased || user == self->root))
            return true;
    }
    return false;
}

/* Two ops of a match may be one, and the engine refuses to erase that twice. */
static bool may_be_erased_twice(const path *self, const item *op) {
    for (uint32_t i = 0; i < self->op_count; i++) {
        const item *other = resolve(self->ops[i]);
        if (other != op && other->is_erased && other->dominates_root && other->term == op->term)
            return true;
    }
    return false;
}

/* The op is a matched one other than the root, so it may have users that are not matched. */
static bool is_left_unused(path *self, const item *op) {
    if (!op->dominates_root)
        self->doubt = "it erases an op that is not known to come before its root";
    for (uint32_t i = 0; i < op->list.count; i++) {
        item *result = resolve(op->list.items[i]);
        if (has_lost_only_use(self, result))
            continue;
        if (!result->is_unused && result->unused_until != self->uses_added + 1) {
            result->has_other_use = true;
            self->doubt = "it erases an op that is not known to be unused";
            return false;
        }
        if (may_be_erased_twice(self, op))
            self->doubt = "it erases two ops that may be the same";
    }
    return true;
}

bool leaves_valid_ir(path *self) {
    bool is_valid = keeps_results(self);
    for (uint32_t i = 0; i < self->op_count && is_valid; i++) {
        const item *op = resolve(self->ops[i]);
        if (op->is_new || op == self->root)
            is_valid = op->is_erased || may_be_valid(self, op, op->is_new ? i : self->op_count);
        else if (op->is_erased)
            is_valid = is_left_unused(self, op);
    }
    return is_valid;
}
