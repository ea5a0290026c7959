#include "prove/refinement.h"

static void evaluate_results(evaluation *run, item_list old_results, item_list values,
                             computed_value *computed) {
    for (uint32_t i = 0; i < values.count; i++)
        if (!resolve(old_results.items[i])->is_unused)
            *computed++ = evaluate_value(run, values.items[i]);
}

static evaluation run_after(path *self, item_list old_results, refinement *found) {
    evaluation run = evaluation_begin(self, false, 0);
    evaluate_results(&run, old_results, self->results, found->actual);
    for (uint32_t i = 0; i < self->op_count; i++) {
        item *op = resolve(self->ops[i]);
        if (!op->is_erased && (op->is_new || op == self->root))
            evaluate_op(&run, op);
    }
    return run;
}

/* A matched op that the rewrite has used comes before the root, so it has run by then. */
static evaluation run_before(path *self, item_list old_results, const bool *is_used,
                             uint32_t allowed, computed_value *computed) {
    evaluation run = evaluation_begin(self, true, allowed);
    evaluate_results(&run, old_results, old_results, computed);
    for (uint32_t i = 0; i < self->op_count; i++) {
        item *op = resolve(self->ops[i]);
        if (!op->is_new && (is_used[i] || op == self->root || !self->root))
            evaluate_op(&run, op);
    }
    return run;
}

static smt_term differs(smt *smt, const refinement *found, const computed_value *expected) {
    smt_term any = found->is_undefined;
    for (uint32_t i = 0; i < found->count; i++) {
        computed_value actual = found->actual[i];
        smt_term is_other = smt_not(smt, numbers_agree(smt, expected[i].number, actual.number));
        if (actual.poison != expected[i].poison)
            is_other = smt_or(smt, is_other, actual.poison);
        any = smt_or(smt, any, smt_and(smt, smt_not(smt, expected[i].poison), is_other));
    }
    return any;
}

bool compare_results(path *self, item_list old_results, refinement *found) {
    smt *smt = self->smt;
    *found = (refinement){.is_wrong = SMT_TRUE, .is_visible = SMT_TRUE};
    if (self->breaks == SMT_TRUE)
        return true;
    for (uint32_t i = 0; i < old_results.count; i++)
        found->count += !resolve(old_results.items[i])->is_unused;
    computed_value *values =
        pool_alloc(self->job, &self->storage, 3 * sizeof *values * found->count);
    if (!values)
        return false;
    found->expected = values;
    found->actual = values + found->count;
    evaluation after = run_after(self, old_results, found);
    if (after.has_cycle || self->gap)
        return !self->gap && job_ok(self->job);
    bool is_used[PATH_OP_LIMIT] = {0};
    for (uint32_t i = 0; i < self->op_count; i++)
        is_used[i] = resolve(self->ops[i])->visit == self->visit;
    found->is_undefined = after.undefined;
    found->uninterpreted = after.uninterpreted;
    /* The IR before may give any result that it is allowed, so the new one must differ from all. */
    smt_term is_other = SMT_TRUE, is_approximate = SMT_FALSE, was_defined = SMT_TRUE;
    for (uint32_t allowed = 0, ways = 1; allowed < ways && !self->gap; allowed++) {
        computed_value *expected = allowed ? found->actual + found->count : found->expected;
        evaluation before = run_before(self, old_results, is_used, allowed, expected);
        ways = 1U << (before.allows_count < MOST_ALLOWS ? before.allows_count : MOST_ALLOWS);
        was_defined = smt_and(smt, was_defined, smt_not(smt, before.undefined));
        is_other = smt_and(smt, is_other, differs(smt, found, expected));
        is_approximate = smt_or(smt, is_approximate, before.approximate);
        found->uninterpreted = before.uninterpreted ? before.uninterpreted : found->uninterpreted;
    }
    is_other = smt_and(smt, is_other, was_defined);
    found->is_wrong =
        smt_or(smt, self->breaks, smt_and(smt, is_other, smt_not(smt, is_approximate)));
    found->is_doubtful =
        smt_if(smt, is_approximate, is_other,
               after.approximate == is_approximate ? SMT_FALSE
                                                   : smt_and(smt, was_defined, after.approximate));
    found->is_visible = smt_not(smt, after.undefined);
    for (uint32_t i = 0; i < found->count; i++)
        found->is_visible = smt_and(smt, found->is_visible, smt_not(smt, found->actual[i].poison));
    return !self->gap && job_ok(self->job);
}
