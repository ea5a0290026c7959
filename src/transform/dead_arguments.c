/* Every argument and every removable op of the region starts as dead. What anything else uses is
 * live, and so is all that a live one is computed from. */
#include "ir/purity.h"
#include "transform/dead_flow.h"
#include "transform/forwarding.h"

enum { DEAD = 1, LIVE };

/* A value that a branch passes to an argument. */
typedef struct {
    ir_id value;
    uint32_t next; /* for the same argument, plus 1 */
} incoming;

typedef struct {
    pdlvm_vm *vm;
    job *job;
    pdlvm_ir *ir;
    const ir_node *region;
    id_map states; /* of arguments and ops; 0 for those that stay whatever happens */
    id_map first_incoming;
    VEC(incoming) incomings;
    id_vec pending; /* live ones whose sources are yet to be marked */
    id_vec arguments, counts, values;
    uint32_t dead_argument_count;
} liveness;

/* NOLINTBEGIN(bugprone-macro-parentheses): `node` is declared here */
#define FOR_EACH_CHILD(node, parent)                                                             \
    for (ir_node *node = ir_get(self->ir, (parent)->first_child); node->id && job_ok(self->job); \
         node = ir_get(self->ir, node->next))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Lists the argument that each operand of the branch goes to, or 0 for none that is known. */
static bool list_receivers(liveness *self, const ir_node *branch) {
    id_vec *arguments = &self->arguments;
    if (!list_destinations(self->job, self->ir, branch, arguments))
        return false;
    id_span successors = ir_successors(self->ir, branch);
    for (uint32_t i = 0, run = 0; i < arguments->count; i += run) {
        uint32_t destination = arguments->items[i];
        for (run = 1; i + run < arguments->count && arguments->items[i + run] == destination;)
            run++;
        const ir_node *block =
            ir_get(self->ir,
                   destination >= TO_SUCCESSOR ? successors.items[destination - TO_SUCCESSOR] : 0);
        for (uint32_t k = 0; k < run; k++)
            arguments->items[i + k] =
                run == block->argument_count ? ir_arguments(self->ir, block).items[k] : 0;
    }
    return true;
}

static bool note_incoming(liveness *self, ir_id argument, ir_id value) {
    uint32_t *first = map_cell(self->job, &self->first_incoming, argument);
    if (!first || !VEC_PUSH(self->job, &self->incomings, (incoming){value, *first}))
        return false;
    *first = self->incomings.count;
    return true;
}

/* Whether every edge into the block is known to pass it its arguments. */
static bool knows_all_sources(const liveness *self, const ir_node *block) {
    uint32_t next = map_get(&self->first_incoming, id_span_at(ir_arguments(self->ir, block), 0));
    ir_words_id edge = block->first_use;
    for (; edge && next && next <= self->incomings.count; edge = ir_get_use(self->ir, edge)->next)
        next = self->incomings.items[next - 1].next;
    return !edge;
}

static void assume_arguments_dead(liveness *self) {
    FOR_EACH_CHILD(block, self->region) {
        const ir_node *branch = ir_get(self->ir, block->last_child);
        if (!branch->id || !list_receivers(self, branch))
            continue;
        for (uint32_t i = 0; i < self->arguments.count; i++)
            if (self->arguments.items[i])
                note_incoming(self, self->arguments.items[i], ir_operand(self->ir, branch, i));
    }
    FOR_EACH_CHILD(block, self->region) {
        if (!block->prev || !block->argument_count || !knows_all_sources(self, block))
            continue;
        for (uint32_t i = 0; i < block->argument_count; i++)
            map_put(self->job, &self->states, ir_arguments(self->ir, block).items[i], DEAD);
        self->dead_argument_count += block->argument_count;
    }
}

static bool is_dead(const liveness *self, ir_id node) {
    return node && map_get(&self->states, node) == DEAD;
}

static void mark_live(liveness *self, ir_id value) {
    const ir_node *owner = ir_value_owner(self->ir, ir_get(self->ir, value));
    if (is_dead(self, owner->id) && VEC_PUSH(self->job, &self->pending, owner->id)) {
        *map_known_cell(&self->states, owner->id) = LIVE;
        self->dead_argument_count -= !owner->name;
    }
}

static bool ends_block_of_region(const liveness *self, const ir_node *op) {
    return !op->next && ir_parent(self->ir, op)->parent == self->region->id;
}

/* The uses by the region's own branches are judged apart. */
static void mark_if_needed(liveness *self, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        for (ir_words_id use = ir_get(self->ir, values.items[i])->first_use;
             use && is_dead(self, ir_value_owner(self->ir, ir_get(self->ir, values.items[i]))->id);
             use = ir_get_use(self->ir, use)->next) {
            const ir_node *user = ir_get(self->ir, ir_get_use(self->ir, use)->user);
            if (!map_get(&self->states, user->id) && !ends_block_of_region(self, user))
                mark_live(self, values.items[i]);
        }
}

static void find_needed(liveness *self) {
    FOR_EACH_CHILD(block, self->region)
    FOR_EACH_CHILD(op, block)
    if (op->next && !(op->state & IR_HAS_REGIONS) && op_is_removable(self->ir, op))
        map_put(self->job, &self->states, op->id, DEAD);
    FOR_EACH_CHILD(block, self->region) {
        mark_if_needed(self, ir_arguments(self->ir, block));
        FOR_EACH_CHILD(op, block) {
            mark_if_needed(self, ir_results(self->ir, op));
            for (uint32_t i = 0; !op->next && i < op->operand_count; i++)
                if ((i || list_receivers(self, op)) && job_ok(self->job) &&
                    !(self->arguments.items[i] && map_get(&self->states, self->arguments.items[i])))
                    mark_live(self, ir_operand(self->ir, op, i));
        }
    }
}

static void propagate(liveness *self) {
    while (self->pending.count && job_ok(self->job)) {
        const ir_node *live = ir_get(self->ir, self->pending.items[--self->pending.count]);
        for (uint32_t i = 0; live->name && i < live->operand_count; i++)
            mark_live(self, ir_operand(self->ir, live, i));
        for (uint32_t at = live->name ? 0 : map_get(&self->first_incoming, live->id); at;
             at = self->incomings.items[at - 1].next)
            mark_live(self, self->incomings.items[at - 1].value);
    }
}

static bool drop_dead_operands(liveness *self, ir_node *branch) {
    self->counts.count = self->values.count = 0;
    bool ok = list_receivers(self, branch);
    for (uint32_t i = 0; ok && i < branch->operand_count; i++) {
        bool stays = !is_dead(self, self->arguments.items[i]);
        ok = VEC_PUSH(self->job, &self->counts, stays) &&
             (!stays || VEC_PUSH(self->job, &self->values, ir_operand(self->ir, branch, i)));
    }
    if (!ok || self->values.count == branch->operand_count)
        return ok;
    term_id properties = branch->properties;
    return resize_groups(self->job, self->ir, branch, ROLE_OPERAND, VEC_SPAN(&self->counts),
                         &properties) &&
           edit_set_operands(self->job, self->ir, branch, VEC_SPAN(&self->values)) &&
           edit_set_attributes(self->job, self->ir, branch, properties, branch->attributes);
}

static bool erase_dead_parts(liveness *self, ir_node *block) {
    for (ir_id id = block->last_child; id;) {
        ir_node *op = ir_get(self->ir, id);
        id = op->prev;
        if (is_dead(self, op->id) && !edit_erase_op(self->job, self->ir, op))
            return false;
    }
    self->values.count = 0;
    for (uint32_t i = 0; i < block->argument_count; i++)
        if (is_dead(self, ir_arguments(self->ir, block).items[i]))
            (void)VEC_PUSH(self->job, &self->values, ir_arguments(self->ir, block).items[i]);
    return job_ok(self->job) && edit_erase_arguments(self->job, self->ir, VEC_SPAN(&self->values));
}

/* The change is rooted at a branch that passes a dead value, if there is one. */
static const ir_node *choose_root(const liveness *self) {
    FOR_EACH_CHILD(block, self->region)
    for (uint32_t i = 0; block->first_use && i < block->argument_count; i++)
        if (is_dead(self, ir_arguments(self->ir, block).items[i]))
            return ir_get(self->ir, ir_get_use(self->ir, block->first_use)->user);
    return ir_parent(self->ir, self->region);
}

static bool remove_dead(liveness *self) {
    vm_begin_change(self->vm, choose_root(self));
    FOR_EACH_CHILD(block, self->region)
    if (block->last_child)
        drop_dead_operands(self, ir_get(self->ir, block->last_child));
    FOR_EACH_CHILD(block, self->region)
    erase_dead_parts(self, block);
    return job_ok(self->job);
}

bool remove_dead_arguments(const transform *work, const ir_node *region) {
    job *job = &work->vm->job;
    liveness self = {work->vm, job, work->vm->ir, .region = region};
    assume_arguments_dead(&self);
    if (self.dead_argument_count)
        find_needed(&self);
    propagate(&self);
    bool ok = job_ok(job) && vm_spend_steps(work->vm, self.states.count) &&
              (!self.dead_argument_count ||
               finish_clean_up(work, remove_dead(&self), PDLVM_CLEAN_UP_ARGUMENTS));
    map_free(job, &self.states);
    map_free(job, &self.first_incoming);
    VEC_FREE(job, &self.incomings);
    VEC_FREE(job, &self.pending);
    VEC_FREE(job, &self.arguments);
    VEC_FREE(job, &self.counts);
    VEC_FREE(job, &self.values);
    return ok;
}
