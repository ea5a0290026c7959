#include "ir/dependence.h"

#include "ir/nesting.h"
#include "ir/verify.h"
#include "ir/walk.h"

static bool list_captures_of(job *job, pdlvm_ir *ir, const ir_node *region, const ir_node *top,
                             id_map *met, id_vec *values) {
    for (const ir_node *op = top; op->id; op = ir_next_preorder(ir, op, top)) {
        id_span operands = ir_operands(ir, op);
        ir->journal.steps += 1 + operands.count;
        for (uint32_t i = 0; i < operands.count; i++) {
            const ir_node *value = ir_get(ir, operands.items[i]);
            if (ir_value_owner(ir, value)->parent == op->parent || (value->state & IR_ERASED) ||
                map_get(met, value->id))
                continue;
            if (!map_put(job, met, value->id, true) ||
                (!ir_lies_within(job, ir, value, region) && !VEC_PUSH(job, values, value->id)))
                return false;
        }
    }
    return job_ok(job);
}

bool ir_list_captures(job *job, pdlvm_ir *ir, const ir_node *region, id_vec *values) {
    id_map met = {0};
    bool ok = true;
    for (ir_id block = region->first_child; ok && block; block = ir_get(ir, block)->next)
        for (ir_id op = ir_get(ir, block)->first_child; ok && op; op = ir_get(ir, op)->next)
            ok = list_captures_of(job, ir, region, ir_get(ir, op), &met, values);
    map_free(job, &met);
    return ok;
}

static bool list_inputs(job *job, pdlvm_ir *ir, const ir_node *op, id_vec *values) {
    bool ok = id_vec_append(job, values, ir_operands(ir, op));
    id_span regions = ir_regions(ir, op);
    for (uint32_t i = 0; ok && i < regions.count; i++)
        ok = ir_list_captures(job, ir, ir_get(ir, regions.items[i]), values);
    return ok;
}

/* A breadth-first search, so that a near source is found soon. */
typedef struct {
    job *job;
    pdlvm_ir *ir;
    ir_item source;
    const ir_node *barrier; /* no op before this one in its block depends on the source */
    id_vec values;
    id_map met;
} search;

/* In valid IR, only a graph region or an unreachable block has uses before their definitions. */
static const ir_node *barrier_for(const pdlvm_ir *ir, ir_item source) {
    const ir_node *owner = ir_value_owner(ir, source.node), *block = ir_parent(ir, owner);
    bool is_ordered =
        ir_is_known_valid(ir) && !block->prev && !ir_is_graph_region(ir, ir_parent(ir, block));
    return is_ordered ? owner : ir_get(ir, 0);
}

static bool add_inputs(search *self, const ir_node *op) {
    pdlvm_ir *ir = self->ir;
    if (!op->id || map_get(&self->met, op->id) ||
        (op->parent == self->barrier->parent && ir_comes_before(ir, op, self->barrier)))
        return true;
    return map_put(self->job, &self->met, op->id, true) &&
           list_inputs(self->job, ir, op, &self->values);
}

bool ir_depends_on(job *job, pdlvm_ir *ir, ir_item item, ir_item source) {
    enum { STEPS_PER_VALUE = 4 };
    search self = {job, ir, source, .barrier = barrier_for(ir, source)};
    bool ok =
        item.is_value ? VEC_PUSH(job, &self.values, item.node->id) : add_inputs(&self, item.node);
    bool is_found = false;
    for (uint32_t i = 0; ok && !is_found && i < self.values.count; i++) {
        const ir_node *value = ir_get(ir, self.values.items[i]), *op = ir_defining_op(ir, value);
        is_found = (source.is_value ? value : op) == source.node;
        ok = is_found || add_inputs(&self, op);
    }
    ir->journal.steps += (uint64_t)self.values.count * STEPS_PER_VALUE;
    VEC_FREE(job, &self.values);
    map_free(job, &self.met);
    return is_found;
}

/* A depth-first search. An op waits on the stack, under a 0, until its inputs are listed. */
bool ir_list_backward_slice(job *job, pdlvm_ir *ir, id_span ops, id_vec *slice) {
    id_vec stack = {0}, inputs = {0};
    id_map met = {0};
    bool ok = id_vec_append(job, &stack, ops);
    for (id_vec_reverse(&stack); ok && stack.count; ir->journal.steps++) {
        ir_id op = stack.items[--stack.count];
        if (!op) {
            ok = VEC_PUSH(job, slice, stack.items[--stack.count]);
        } else if (!map_get(&met, op)) {
            inputs.count = 0;
            ok = map_put(job, &met, op, true) && id_vec_append(job, &stack, WORDS(op, 0)) &&
                 list_inputs(job, ir, ir_get(ir, op), &inputs);
            for (uint32_t i = inputs.count; ok && i--;) {
                const ir_node *source = ir_defining_op(ir, ir_get(ir, inputs.items[i]));
                ok =
                    !source->id || (source->state & IR_ERASED) || VEC_PUSH(job, &stack, source->id);
            }
        }
    }
    VEC_FREE(job, &stack);
    VEC_FREE(job, &inputs);
    map_free(job, &met);
    return ok;
}
