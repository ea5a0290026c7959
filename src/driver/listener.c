#include "driver/listener.h"

#include "ir/edit_list.h"
#include "ir/handle.h"

enum { CREATED = 1, MODIFIED = 2 };

/* What the journal has shown so far. */
typedef struct {
    listener *lists;
    job *job;
    const pdlvm_ir *ir;
    id_map ops;         /* CREATED or MODIFIED */
    id_map uses, pairs; /* 1 */
} summary;

/* False after a failure too. */
static bool is_first_time(summary *self, id_map *met, uint64_t key, uint32_t mark) {
    return !map_get(met, key) && map_put(self->job, met, key, mark);
}

static void add_op(summary *self, op_vec *list, const ir_node *op, uint32_t mark) {
    if (op->id && is_first_time(self, &self->ops, op->id, mark) && !(op->state & IR_ERASED))
        (void)VEC_PUSH(self->job, list, op_handle(op));
}

/* The op itself, or the one that a result, argument, block or region is part of. */
static void add_modified(summary *self, ir_id part) {
    const ir_node *node = ir_get(self->ir, part);
    while (node->id && !node->name)
        node = ir_parent(self->ir, node);
    add_op(self, &self->lists->modified, node, MODIFIED);
}

/* The first edit of a use holds the value that it had at the start. */
static void add_replacement(summary *self, const ir_edit *edit) {
    const ir_node *user = ir_get(self->ir, edit->node);
    const ir_node *from = ir_get(self->ir, edit->value);
    const ir_node *to =
        ir_get(self->ir, ir_operand(self->ir, user, ir_operand_of_use(self->ir, user, edit->use)));
    if (to->id && map_get(&self->ops, user->id) != CREATED &&
        is_first_time(self, &self->uses, edit->use, 1) && from != to && !(to->state & IR_ERASED) &&
        is_first_time(self, &self->pairs, map_key(from->id, to->id), 1))
        (void)VEC_PUSH(self->job, &self->lists->replaced,
                       (pdlvm_replacement){value_handle(from), value_handle(to)});
}

static void add_edit(summary *self, const ir_edit *edit) {
    const ir_node *node = ir_get(self->ir, edit->node);
    switch (edit->kind) {
    case EDIT_ERASED_OP:
    case EDIT_ERASED_NESTED:
        if (map_get(&self->ops, node->id) != CREATED)
            (void)VEC_PUSH(self->job, &self->lists->erased, op_handle(node));
        break;
    case EDIT_SET_OPERAND:
        add_replacement(self, edit);
        add_modified(self, node->id);
        break;
    case EDIT_MOVED:
        add_modified(self, node->name ? 0 : edit->parent);
        add_modified(self, node->id);
        break;
    case EDIT_CREATED_BLOCK:
    case EDIT_CREATED_ARGUMENT:
    case EDIT_ERASED_BLOCK:
    case EDIT_ERASED_ARGUMENT:
    case EDIT_SET_OPERANDS:
    case EDIT_SET_SUCCESSOR:
    case EDIT_SET_LOCATION:
    case EDIT_SET_ATTRIBUTES:
    case EDIT_SET_TYPE:
        add_modified(self, node->id);
        break;
    case EDIT_CREATED_OP:
    case EDIT_DROPPED_USE:
    case EDIT_DROPPED_EDGE:
    case EDIT_ADDED_USE:
    case EDIT_READ_LOCATION:
    case EDIT_CHANGED_BLOCK_END:
        break;
    }
}

static bool summarize(listener *self, const ir_node *root, change_cause cause) {
    pdlvm_vm *vm = self->run->vm;
    summary work = {.lists = self, .job = &vm->job, .ir = vm->ir};
    self->created.count = self->modified.count = self->erased.count = self->replaced.count = 0;
    /* New ops come first, since a block may be older than the op that it ends up in. */
    const ir_edit *edits = vm->ir->journal.edits.items;
    for (uint32_t i = 0; i < self->edit_count && job_ok(&vm->job); i++)
        if (edits[i].kind == EDIT_CREATED_OP)
            add_op(&work, &self->created, ir_get(vm->ir, edits[i].node), CREATED);
    for (uint32_t i = 0; i < self->edit_count && job_ok(&vm->job); i++)
        add_edit(&work, &edits[i]);
    map_free(&vm->job, &work.ops);
    map_free(&vm->job, &work.uses);
    map_free(&vm->job, &work.pairs);
    self->change =
        (pdlvm_change){.ir = vm->ir,
                       .program = vm->program,
                       .rule = cause.rule,
                       .number = self->run->report->rewrites + (cause.kind == PDLVM_CHANGE_REWRITE),
                       .root = op_handle(root),
                       .created = self->created.items,
                       .modified = self->modified.items,
                       .erased = self->erased.items,
                       .created_count = self->created.count,
                       .modified_count = self->modified.count,
                       .erased_count = self->erased.count,
                       .replaced = self->replaced.items,
                       .replaced_count = self->replaced.count,
                       .phase = vm_phase_number(vm),
                       .kind = cause.kind,
                       .clean_up = cause.clean_up};
    return job_ok(&vm->job);
}

static bool prepare_edit_list(listener *self, const ir_node *root, change_cause cause) {
    pdlvm_vm *vm = self->run->vm;
    id_span matched =
        cause.kind == PDLVM_CHANGE_REMOVAL ? (id_span){0} : VEC_SPAN(&vm->best_located);
    self->edits = (pdlvm_edit_list){vm->ir, vm->program, cause.rule, .root = op_handle(root)};
    pool_reset(&vm->job, &self->edit_memory);
    return list_edits(&vm->job, vm->ir, &self->edit_memory, matched, &self->edits);
}

static bool tell(listener *self, pdlvm_change_handler handler) {
    return job_heed(&self->run->vm->job,
                    handler ? handler(&self->change, self->run->options.user) : PDLVM_OK);
}

static bool trace_change(listener *self) {
    self->tracer = self->tracer
                       ? self->tracer
                       : tracer_create(&self->run->vm->job, self->run->ir, &self->run->options);
    if (!self->tracer)
        return false;
    edits_rewind(self->run->ir);
    bool ok = trace_old_ops(self->tracer, &self->change, VEC_SPAN(&self->run->vm->best_located));
    edits_replay(self->run->ir);
    return ok && trace_new_ops(self->tracer, &self->change);
}

bool listener_announce(listener *self, const ir_node *root, change_cause cause) {
    const pdlvm_run_options *options = &self->run->options;
    pdlvm_ir *ir = self->run->ir;
    self->run->vm->root = NULL; /* what fails from here on is not the rule's fault */
    self->edit_count = ir->journal.edits.count;
    if (options->on_edits && !prepare_edit_list(self, root, cause))
        return false;
    if (watches_net_effects(options) && !summarize(self, root, cause))
        return false;
    if (options->trace && !trace_change(self))
        return false;
    if (!options->before_change)
        return true;
    edits_rewind(ir);
    bool ok = tell(self, options->before_change);
    edits_replay(ir);
    return ok;
}

/* The host learns of a change that was made even if an earlier callback ends the run. */
bool listener_confirm(listener *self) {
    const pdlvm_run_options *options = &self->run->options;
    if (self->tracer)
        trace_send(self->tracer);
    if (options->on_edits)
        job_heed(&self->run->vm->job, options->on_edits(&self->edits, options->user));
    return tell(self, options->after_change) &&
           budget_note_work(&self->run->budget, self->edit_count);
}

void listener_free(listener *self) {
    const job *job = &self->run->vm->job;
    tracer_destroy(self->tracer);
    VEC_FREE(job, &self->created);
    VEC_FREE(job, &self->modified);
    VEC_FREE(job, &self->erased);
    VEC_FREE(job, &self->replaced);
    pool_free(job, &self->edit_memory);
}
