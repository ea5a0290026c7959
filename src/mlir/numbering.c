#include "mlir/numbering.h"

#include "ir/walk.h"

/* How many of `%0` and of `%arg0` are taken. */
typedef struct {
    uint32_t values, arguments;
} counters;

typedef struct {
    ir_id region;
    counters taken; /* by the regions around it */
} waiting_region;

typedef struct {
    job *job;
    const pdlvm_ir *ir;
    numbering *numbers;
    counters taken;
    VEC(waiting_region) waiting;
} numberer;

static inline bool set_entry(numberer *work, ir_id node, uint32_t entry) {
    uint32_t **chunk = &work->numbers->chunks[node >> IR_CHUNK_SHIFT];
    if (UNLIKELY(!*chunk))
        *chunk = job_alloc_zeroed(work->job, IR_CHUNK_NODES, sizeof **chunk);
    if (UNLIKELY(!*chunk))
        return false;
    (*chunk)[node & (IR_CHUNK_NODES - 1)] = entry;
    return true;
}

static inline bool number_op(numberer *work, const ir_node *op) {
    if (op->result_count && !set_entry(work, op->id, ++work->taken.values))
        return false;
    if (LIKELY(!(op->state & IR_HAS_REGIONS)))
        return true;
    id_span regions = ir_regions(work->ir, op);
    for (uint32_t i = 0; i < regions.count; i++)
        if (!VEC_PUSH(work->job, &work->waiting, (waiting_region){.region = regions.items[i]}))
            return false;
    return true;
}

static bool number_block(numberer *work, const ir_node *block, uint32_t number) {
    const pdlvm_ir *ir = work->ir;
    if (!VEC_PUSH(work->job, &work->numbers->labels, (block_label){.number = number}) ||
        !set_entry(work, block->id, work->numbers->labels.count))
        return false;
    uint32_t *taken = number ? &work->taken.values : &work->taken.arguments;
    id_span arguments = ir_arguments(ir, block);
    for (uint32_t i = 0; i < arguments.count; i++)
        if (!set_entry(work, arguments.items[i], ++*taken))
            return false;
    for (const ir_node *op = ir_get(ir, block->first_child); op->id; op = ir_get(ir, op->next))
        if (!number_op(work, op))
            return false;
    return true;
}

static bool link_edges(numberer *work, const ir_node *block, const ir_node *op) {
    numbering *numbers = work->numbers;
    uint32_t source_number = numbering_label(numbers, block->id)->number;
    id_span successors = ir_successors(work->ir, op);
    for (uint32_t i = 0; i < successors.count; i++) {
        if (ir_get(work->ir, successors.items[i])->parent != block->parent ||
            !numbering_entry(numbers, successors.items[i]))
            continue;
        block_label *target = numbering_label(numbers, successors.items[i]);
        if (!VEC_PUSH(work->job, &numbers->edges, (block_edge){source_number, target->first_edge}))
            return false;
        target->first_edge = numbers->edges.count - 1;
        target->predecessor_count++;
    }
    return true;
}

static bool number_region(numberer *work, const ir_node *region) {
    const pdlvm_ir *ir = work->ir;
    uint32_t number = 0;
    for (ir_id block = region->first_child; block; block = ir_get(ir, block)->next)
        if (!number_block(work, ir_get(ir, block), number++))
            return false;
    /* Backwards, since each edge goes to the front. In valid IR only a last op has successors. */
    for (ir_id id = region->last_child; id; id = ir_get(ir, id)->prev) {
        const ir_node *block = ir_get(ir, id);
        for (ir_id op = block->last_child; op; op = ir->is_verified ? 0 : ir_get(ir, op)->prev)
            if (!link_edges(work, block, ir_get(ir, op)))
                return false;
    }
    return true;
}

static bool is_in_scope(const pdlvm_ir *ir, const ir_node *value, const ir_node *user) {
    const ir_node *definer = ir_kind(value) == IR_RESULT ? ir_parent(ir, value) : value;
    ir_id region = ir_parent(ir, definer)->parent;
    while (user->id && ir_parent(ir, user)->parent != region)
        user = ir_parent_op(ir, user);
    return user->id != 0;
}

/* In invalid IR an op may use a value of a region beside its own, which a reused number hides. */
static bool may_reuse_numbers(const pdlvm_ir *ir, const ir_node *top) {
    if (ir->is_verified)
        return true;
    for (const ir_node *op = top; op->id; op = ir_next_preorder(ir, op, top)) {
        id_span operands = ir_operands(ir, op);
        for (uint32_t i = 0; i < operands.count; i++)
            if (!is_in_scope(ir, ir_get(ir, operands.items[i]), op))
                return false;
    }
    return true;
}

bool numbering_build(job *job, numbering *numbers, const pdlvm_ir *ir, const ir_node *top,
                     bool is_unique) {
    *numbers = (numbering){.chunks = job_alloc_zeroed(job, ir->chunks.count, sizeof(uint32_t *))};
    if (!numbers->chunks)
        return false;
    numbers->chunk_count = ir->chunks.count;
    bool reuses = !is_unique && may_reuse_numbers(ir, top);
    numberer work = {.job = job, .ir = ir, .numbers = numbers};
    uint32_t first_new = 0;
    for (bool is_done = number_op(&work, top); is_done && work.waiting.count;) {
        for (uint32_t i = first_new; i < work.waiting.count; i++)
            work.waiting.items[i].taken = work.taken;
        first_new = --work.waiting.count;
        waiting_region next = work.waiting.items[first_new];
        work.taken = reuses ? next.taken : work.taken;
        is_done = number_region(&work, ir_get(ir, next.region));
    }
    VEC_FREE(job, &work.waiting);
    return job_ok(job);
}

void numbering_free(const job *job, numbering *numbers) {
    for (uint32_t i = 0; i < numbers->chunk_count; i++)
        job_free(job, numbers->chunks[i]);
    job_free(job, (void *)numbers->chunks);
    VEC_FREE(job, &numbers->labels);
    VEC_FREE(job, &numbers->edges);
}
