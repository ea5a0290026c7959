#include "transform/dead_symbols.h"

#include "ir/definition.h"
#include "ir/symbol_users.h"
#include "ir/symbols.h"

/* Both are counted from 1, and 0 stands for all that is no candidate. */
typedef struct {
    uint32_t symbol;
    uint32_t next; /* from the same candidate */
} reference;

typedef struct {
    ir_id op;
    uint32_t first_reference;
    bool is_live;
} candidate;

typedef struct {
    const transform *work;
    job *job;
    pdlvm_ir *ir;
    VEC(candidate) candidates;
    VEC(reference) references;
    id_map number_of; /* by op: its number as a candidate */
    id_vec ops;
} symbol_graph;

/* An op that has no definition, or whose results are used, may matter for more than its name. */
static bool is_candidate(const pdlvm_ir *ir, const ir_node *op) {
    if (LIKELY(!op_has_trait(ir->context, ir_parent_op(ir, op)->name, TRAIT_SYMBOL_TABLE)))
        return false;
    return definition_of(ir->context, op->name) && !op->result_count &&
           !op_has_trait(ir->context, op->name, TRAIT_TERMINATOR) && ir_symbol_name(ir, op) &&
           ir_symbol_is_private(ir, op);
}

static bool find_candidates(symbol_graph *self) {
    bool ok = VEC_PUSH(self->job, &self->candidates, (candidate){.is_live = true});
    for (const ir_node *op = self->work->scope; ok && (op = transform_next_op(self->work, op))->id;)
        if (!op->result_count && is_candidate(self->ir, op))
            ok = map_put(self->job, &self->number_of, op->id, self->candidates.count) &&
                 VEC_PUSH(self->job, &self->candidates, (candidate){.op = op->id});
    return job_ok(self->job);
}

/* The nearest candidate that is the op, or holds it. */
static uint32_t owner_of(symbol_graph *self, const ir_node *op) {
    for (; op->id && !map_get(&self->number_of, op->id); op = ir_parent_op(self->ir, op))
        self->ir->journal.steps++;
    return op->id ? map_get(&self->number_of, op->id) : 0;
}

static bool add_references_to(symbol_graph *self, uint32_t symbol) {
    uint64_t steps = self->ir->journal.steps;
    self->ops.count = 0;
    if (!ir_list_symbol_users_within(self->job, self->ir,
                                     ir_get(self->ir, self->candidates.items[symbol].op),
                                     self->work->scope, &self->ops))
        return false;
    for (uint32_t i = 0; i < self->ops.count; i++) {
        candidate *from =
            &self->candidates.items[owner_of(self, ir_get(self->ir, self->ops.items[i]))];
        if (!VEC_PUSH(self->job, &self->references, (reference){symbol, from->first_reference}))
            return false;
        from->first_reference = self->references.count;
    }
    return vm_pay_for_walks(self->work->vm, steps, 0);
}

static bool mark_live(symbol_graph *self) {
    id_vec *pending = &self->ops;
    pending->count = 0;
    for (bool ok = VEC_PUSH(self->job, pending, 0); ok && pending->count;)
        for (uint32_t at = self->candidates.items[pending->items[--pending->count]].first_reference;
             ok && at; at = self->references.items[at - 1].next) {
            uint32_t symbol = self->references.items[at - 1].symbol;
            ok = self->candidates.items[symbol].is_live || VEC_PUSH(self->job, pending, symbol);
            self->candidates.items[symbol].is_live = true;
        }
    return job_ok(self->job);
}

/* They go in one change, so that no reference dangles in between. */
static bool erase_dead(symbol_graph *self) {
    pdlvm_vm *vm = self->work->vm;
    bool has_begun = false;
    for (uint32_t i = 1; i < self->candidates.count && job_ok(self->job); i++) {
        ir_node *op = ir_get(self->ir, self->candidates.items[i].op);
        if (self->candidates.items[i].is_live || (op->state & IR_ERASED))
            continue;
        if (has_begun || vm_begin_change(vm, op))
            edit_erase_op(self->job, self->ir, op);
        has_begun = true;
    }
    return !has_begun || finish_clean_up(self->work, job_ok(self->job), PDLVM_CLEAN_UP_SYMBOLS);
}

bool remove_dead_symbols(const transform *work) {
    job *job = &work->vm->job;
    symbol_graph self = {work, job, .ir = work->vm->ir};
    bool ok = find_candidates(&self);
    for (uint32_t i = 1; ok && i < self.candidates.count; i++)
        ok = add_references_to(&self, i);
    symbol_users_forget(job, self.ir); /* or every later edit would keep the index up to date */
    ok = ok && mark_live(&self) && erase_dead(&self);
    VEC_FREE(job, &self.candidates);
    VEC_FREE(job, &self.references);
    map_free(job, &self.number_of);
    VEC_FREE(job, &self.ops);
    return ok;
}
