#include "compile/interp.h"

#include "compile/interp_ops.h"

/* A carried value has a register that only moves touch, so that all others are written once. */
typedef struct interp_loop {
    const ir_node *op;
    id_span results;
    virtual_register first_carried;
    code_label next_element;
    uint32_t depth;
} interp_loop;

/* A block's translation while the search is within it. Then it gets its label. */
#define BEING_SEARCHED UINT32_MAX

static void lower_region(interp_lowering *self, const ir_node *entry);

static const ir_node *entry_block(const rule_file *file, const ir_node *op) {
    const ir_node *region = ir_get(file->ir, id_span_at(ir_regions(file->ir, op), 0));
    if (!region->first_child)
        (void)RULE_ERROR(file, op, "'%s' needs a body", ir_op_name(file->ir, op));
    return ir_get(file->ir, region->first_child);
}

/* Appends the reachable blocks in post-order. The reverse of that has every branch going forward,
 * and as the last successor is searched first, a check is followed by its success. */
static bool order_blocks(interp_lowering *self, const ir_node *entry) {
    const rule_file *file = &self->file;
    id_vec stack = {0}; /* a block, and how many of its successors were seen */
    file->translations[entry->id] = BEING_SEARCHED;
    id_vec_append(file->job, &stack, WORDS(entry->id, 0));
    while (stack.count && job_ok(file->job)) {
        const ir_node *block = ir_get(file->ir, stack.items[stack.count - 2]);
        const ir_node *last = ir_get(file->ir, block->last_child);
        id_span successors = ir_successors(file->ir, last);
        if (VEC_LAST(&stack) == successors.count) {
            file->translations[block->id] = code_new_label(self->code);
            (void)VEC_PUSH(file->job, &self->blocks, block->id);
            stack.count -= 2;
            continue;
        }
        ir_id next = successors.items[successors.count - ++VEC_LAST(&stack)];
        if (file->translations[next] == BEING_SEARCHED) {
            (void)RULE_ERROR(file, last,
                             "this branch closes a cycle; only 'pdl_interp.foreach' may loop");
        } else if (ir_get(file->ir, next)->argument_count) {
            (void)RULE_ERROR(file, last,
                             "this branches to a block with arguments, but passes none");
        } else if (!file->translations[next]) {
            file->translations[next] = BEING_SEARCHED;
            id_vec_append(file->job, &stack, WORDS(next, 0));
        }
    }
    VEC_FREE(file->job, &stack);
    return job_ok(file->job);
}

/* Checks that `values`, which `op` has as its `role`, are like the loop's results. */
static bool verify_carried(interp_lowering *self, const ir_node *op, id_span values,
                           id_span results, const char *role) {
    const rule_file *file = &self->file;
    if (values.count != results.count)
        return RULE_ERROR(
            file, op, "the number of values differs: foreach has %u result%s, but %u %s%s",
            results.count, PLURAL(results.count), values.count, role, PLURAL(values.count));
    for (uint32_t i = 0; i < values.count; i++) {
        item_kind kind = expect_kind(file, op, values.items[i], KINDS_ANY);
        item_kind wanted = expect_kind(file, op, results.items[i], KINDS_ANY);
        if (kind != wanted)
            return RULE_ERROR(file, op,
                              "the kinds differ: result %u of foreach is %s, but %s %u is %s", i,
                              kind_phrase(wanted), role, i, kind_phrase(kind));
    }
    return job_ok(file->job);
}

static void store_carried(interp_lowering *self, const interp_loop *loop, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        EMIT(self->code, BC_MOVE, loop->first_carried + i,
             self->file.translations[values.items[i]]);
}

static void load_carried(interp_lowering *self, const interp_loop *loop, id_span values) {
    for (uint32_t i = 0; i < values.count; i++) {
        virtual_register copy = define_value(self, loop->op, values.items[i], KINDS_ANY);
        EMIT(self->code, BC_MOVE, copy, loop->first_carried + i);
    }
}

static void lower_continue(interp_lowering *self, const ir_node *op) {
    const interp_loop *loop = self->loop;
    id_span yielded = ir_operands(self->file.ir, op);
    if (!loop) {
        (void)RULE_ERROR(&self->file, op, "'pdl_interp.continue' is outside any foreach");
    } else if (verify_carried(self, op, yielded, loop->results, "yielded value")) {
        store_carried(self, loop, yielded);
        EMIT(self->code, BC_JUMP, loop->next_element);
    }
}

/* Gives the body's arguments for the carried values, if the loop's header is sound. */
static bool verify_header(interp_lowering *self, const interp_loop *loop, id_span arguments,
                          bool is_indexed, id_span *carried) {
    const rule_file *file = &self->file;
    const ir_node *op = loop->op;
    uint32_t leading = 1U + is_indexed;
    if (loop->depth > BC_LOOP_DEPTH_LIMIT)
        return OP_FAIL(file->job, PDLVM_ERR_LIMIT, file->ir, op,
                       "foreach nests deeper than the limit of %d", BC_LOOP_DEPTH_LIMIT);
    if (arguments.count < leading)
        return RULE_ERROR(file, op, "the body of this foreach needs an argument for the element%s",
                          is_indexed ? " and one for the index" : "");
    item_kind range = expect_kind(file, op, ir_operand(file->ir, op, 0), KINDS_RANGE);
    *carried = (id_span){arguments.items + leading, arguments.count - leading};
    return range && expect_kind(file, op, arguments.items[0], 1U << kind_element(range)) &&
           verify_carried(self, op, op_operand_group(file->ir, op, 1), loop->results,
                          "initial value") &&
           verify_carried(self, op, *carried, loop->results, "carried argument");
}

static void lower_foreach(interp_lowering *self, const ir_node *op) {
    const rule_file *file = &self->file;
    code_builder *code = self->code;
    interp_loop *outer = self->loop;
    interp_loop loop = {op, ir_results(file->ir, op), code->kinds.count + 1, code_new_label(code),
                        outer ? outer->depth + 1 : 1};
    const ir_node *body = entry_block(file, op);
    id_span arguments = ir_arguments(file->ir, body);
    bool is_indexed = flag_property(file, op, "indexed");
    id_span carried;
    if (!verify_header(self, &loop, arguments, is_indexed, &carried))
        return;
    for (uint32_t i = 0; i < carried.count; i++)
        code_new_register(code, expect_kind(file, op, carried.items[i], KINDS_ANY));
    store_carried(self, &loop, op_operand_group(file->ir, op, 1));
    virtual_register element = define_value(self, op, arguments.items[0], KINDS_SINGLE);
    EMIT(code, BC_FOREACH, element, file->translations[ir_operand(file->ir, op, 0)]);
    if (is_indexed) {
        virtual_register index = define_value(self, op, arguments.items[1], KINDS_ATTR);
        EMIT(code, BC_GET_INDEX, index);
    }
    load_carried(self, &loop, carried);

    self->loop = &loop;
    lower_region(self, body);
    self->loop = outer;

    code->origin = origin_of(file, op);
    code_place_label(code, loop.next_element);
    EMIT(code, BC_CONTINUE);
    load_carried(self, &loop, loop.results);
    EMIT(code, BC_JUMP, successor_label(self, op, 0));
}

static void lower_op(interp_lowering *self, const ir_node *op) {
    const char *name = ir_op_name(self->file.ir, op);
    self->code->origin = origin_of(&self->file, op);
    if (strcmp(name, "pdl_interp.foreach") == 0)
        lower_foreach(self, op);
    else if (strcmp(name, "pdl_interp.continue") == 0)
        lower_continue(self, op);
    else
        lower_plain_op(self, op);
}

static void lower_region(interp_lowering *self, const ir_node *entry) {
    const rule_file *file = &self->file;
    uint32_t outer_count = self->blocks.count;
    if (!job_ok(file->job) || !order_blocks(self, entry))
        return;
    while (self->blocks.count > outer_count) {
        const ir_node *block = ir_get(file->ir, self->blocks.items[--self->blocks.count]);
        code_place_label(self->code, file->translations[block->id]);
        for (ir_id id = block->first_child; id && job_ok(file->job);
             id = ir_get(file->ir, id)->next)
            lower_op(self, ir_get(file->ir, id));
    }
}

static bool lower_rewriter(interp_lowering *self, const ir_node *function) {
    const rule_file *file = &self->file;
    self->code = &self->compiler->rewriter;
    self->matcher_end = 0;
    const ir_node *entry = entry_block(file, function);
    id_span parameters = ir_arguments(file->ir, entry);
    for (uint32_t i = 0; i < parameters.count; i++)
        file->translations[parameters.items[i]] = code_new_parameter(
            self->code, expect_kind(file, function, parameters.items[i], KINDS_ANY));
    lower_region(self, entry);
    return job_ok(file->job);
}

static bool lower_matcher(interp_lowering *self, const ir_node *function, uint32_t rank) {
    const rule_file *file = &self->file;
    self->code = &self->compiler->matcher;
    self->matcher_end = code_new_label(self->code);
    self->rank = rank;
    const ir_node *entry = entry_block(file, function);
    id_span parameters = ir_arguments(file->ir, entry);
    if (parameters.count != 1 ||
        ir_get(file->ir, parameters.items[0])->type != file->kind_types[PDLVM_KIND_OP])
        return RULE_ERROR(file, function, "the matcher must take one argument, a !pdl.operation");
    file->translations[parameters.items[0]] = self->compiler->root;
    lower_region(self, entry);
    code_place_label(self->code, self->matcher_end);
    return job_ok(file->job);
}

/* A matcher may name any rewriter of its file, even a later one. */
static bool open_file(interp_lowering *self, rule_index function) {
    const compiler *compiler = self->compiler;
    const rule *rules = compiler->rules->rules.items;
    uint32_t number = rules[function].origin.file;
    rule_index first = function;
    while (first && rules[first - 1].origin.file == number)
        first--;
    job_free(compiler->job, self->file.translations);
    if (!rule_file_open(&self->file, compiler->job, rules[function].file, number))
        return false;
    for (rule_index at = first;
         at < compiler->rules->rules.count && rules[at].origin.file == number; at++)
        if (rules[at].role == RULE_INTERP_REWRITER)
            self->file.translations[rules[at].function] = compiler->plans[at].number + 1;
    return true;
}

bool lower_function(interp_lowering *self, rule_index function) {
    const rule *lowered = &self->compiler->rules->rules.items[function];
    if (self->file.ir != lowered->file && !open_file(self, function))
        return false;
    const ir_node *op = ir_get(lowered->file, lowered->function);
    return lowered->role == RULE_INTERP_MATCHER
               ? lower_matcher(self, op, self->compiler->plans[function].rank)
               : lower_rewriter(self, op);
}

void interp_lowering_free(interp_lowering *self) {
    job *job = self->compiler->job;
    job_free(job, self->file.translations);
    map_free(job, &self->rows);
    VEC_FREE(job, &self->blocks);
    VEC_FREE(job, &self->names);
}
