#include "prove/counterexample.h"

#include "ir/bits.h"
#include "pdlvm/dialects.h"

/* An input, or an attribute whose value the solver chooses. */
typedef struct {
    item *item;
    uint32_t place; /* in the model */
    pdlvm_value argument;
} unknown;

typedef struct {
    path *path;
    pdlvm_context *context;
    counterexample *made;
    VEC(unknown) unknowns;
    item *order[PATH_OP_LIMIT]; /* each op after those that it uses */
    pdlvm_op built[PATH_OP_LIMIT];
    uint32_t op_count;
    smt_term wanted;
} example_builder;

static unknown *find_unknown(const example_builder *self, const item *wanted) {
    for (uint32_t i = 0; i < self->unknowns.count; i++)
        if (self->unknowns.items[i].item == wanted)
            return &self->unknowns.items[i];
    return NULL;
}

static void add_unknown(example_builder *self, item *found) {
    smt *smt = self->path->smt;
    if (find_unknown(self, found))
        return;
    evaluation inputs = {.path = self->path};
    uint32_t place =
        found->form == ITEM_VALUE ? watch_value(smt, evaluate_value(&inputs, found))
        : found->form == ITEM_FLAGS
            ? smt_watch(smt, found->number.bits, FLAG_BITS)
            : smt_watch(smt, found->number.bits, scalar_of(smt, found->number.type).width);
    (void)VEC_PUSH(self->path->job, &self->unknowns, (unknown){found, .place = place});
}

static void list_op(example_builder *self, item *op) {
    if (op->visit == self->path->visit || op->is_new)
        return;
    op->visit = self->path->visit;
    for (uint32_t i = 0; i < op->before.operands.count; i++) {
        item *operand = resolve(op->before.operands.items[i]);
        if (known_producer(operand))
            list_op(self, known_producer(operand));
        else
            add_unknown(self, operand);
    }
    for (const named_item *each = op->before.attributes; each; each = each->next)
        if (resolve(each->value)->form == ITEM_NUMBER || resolve(each->value)->form == ITEM_FLAGS)
            add_unknown(self, resolve(each->value));
    self->order[self->op_count++] = op;
}

/* An op goes after the root wherever the match may allow that, since it is of no use there. */
static void list_ops(example_builder *self) {
    path *path = self->path;
    path->visit++;
    for (uint32_t i = 0; i < path->op_count; i++)
        if (resolve(path->ops[i])->dominates_root)
            list_op(self, resolve(path->ops[i]));
    list_op(self, path->root);
    for (uint32_t i = 0; i < path->op_count; i++)
        list_op(self, resolve(path->ops[i]));
}

/* Keeps the wish if the solver soon finds values that grant it. */
static bool prefer(example_builder *self, smt_term wish) {
    enum { SHARE_OF_TIME = 10 };
    smt *smt = self->path->smt;
    smt_term narrower = smt_and(smt, self->wanted, wish);
    bool is_granted =
        narrower == self->wanted ||
        smt_ask(smt, narrower, smt->options->milliseconds / SHARE_OF_TIME + 1) == SMT_SATISFIABLE;
    self->wanted = is_granted ? narrower : self->wanted;
    return is_granted;
}

static smt_term is_one_of(smt *smt, symbolic_number number, const double *values, size_t count) {
    scalar_type scalar = scalar_of(smt, number.type);
    smt_term any = SMT_FALSE;
    for (size_t i = 0; i < count; i++) {
        smt_value encoded = {{0}};
        smt_term bits = scalar.format && float_from_double(scalar.format, values[i], encoded.bytes)
                            ? smt_bits(smt, scalar.width, encoded.bytes)
                            : smt_resize(smt, smt_integer(smt, 64, (uint64_t)(int64_t)values[i]),
                                         64, scalar.width, true);
        any = smt_or(smt, any, smt_equal(smt, number.bits, bits));
    }
    return any;
}

/* A reader is best served by no poison, no flags, a result that can be seen, and small numbers. */
static void simplify(example_builder *self, const refinement *found) {
    static const double small[] = {1, 2, 3, 0, -1, -2, -3, 4, 5, -0.0};
    smt *smt = self->path->smt;
    const unknown *first = self->unknowns.items;
    for (uint32_t i = 0; i < self->unknowns.count; i++)
        if (first[i].item->form == ITEM_VALUE)
            prefer(self, smt_not(smt, first[i].item->poison));
    prefer(self, found->is_visible);
    for (uint32_t i = 0; i < self->unknowns.count; i++) {
        smt_term bits = first[i].item->number.bits, zero = smt_integer(smt, FLAG_BITS, 0);
        if (first[i].item->form == ITEM_FLAGS && !prefer(self, smt_equal(smt, bits, zero)))
            prefer(self, smt_make(smt, "(= t%u (bvand t%u (bvneg t%u)))", bits, bits, bits));
    }
    for (uint32_t i = 0; i < self->unknowns.count; i++) {
        symbolic_number number = first[i].item->number;
        if (first[i].item->form == ITEM_FLAGS || prefer(self, is_one_of(smt, number, small, 3)) ||
            prefer(self, is_one_of(smt, number, small, COUNT_OF(small))))
            continue;
        if (scalar_of(smt, number.type).format)
            prefer(self, smt_not(smt, float_test(smt, "isNaN", number.type, number.bits)));
    }
}

static pdlvm_attr attribute_in_model(const example_builder *self, const item *attribute) {
    path *path = self->path;
    const unknown *found = find_unknown(self, attribute);
    pdlvm_attr made = {attribute->term};
    if (attribute->form == ITEM_UNKNOWN && !made.id)
        made.id = attr_unit(path->job);
    if (found && attribute->form == ITEM_NUMBER)
        made.id = number_in_model(path, found->place, attribute->number.type);
    if (found && attribute->form == ITEM_FLAGS)
        job_heed(path->job,
                 pdlvm_flags_from_bits(
                     self->context, made,
                     bits_get(path->smt->model.items[found->place].bytes, 0, FLAG_BITS), &made));
    return made;
}

static pdlvm_value value_built_for(const example_builder *self, item *value) {
    value = resolve(value);
    const item *op = known_producer(value);
    for (uint32_t i = 0; op && i < self->op_count; i++)
        for (uint32_t k = 0; self->order[i] == op && k < op->list.count; k++)
            if (resolve(op->list.items[k]) == value)
                return pdlvm_op_result(self->made->ir, self->built[i], k);
    const unknown *input = find_unknown(self, value);
    return input ? input->argument : (pdlvm_value){0};
}

static bool add(example_builder *self, pdlvm_block block, pdlvm_op_spec spec, pdlvm_op *made) {
    spec.struct_size = sizeof spec;
    return job_ok(self->path->job) &&
           job_heed(self->path->job,
                    pdlvm_op_create(self->made->ir, (pdlvm_position){.block = block}, &spec, made));
}

static bool build_op(example_builder *self, pdlvm_block block, const item *op, pdlvm_op *made) {
    pdlvm_value operands[PART_LIMIT];
    pdlvm_type types[PART_LIMIT];
    pdlvm_named_attr attributes[2 * PART_LIMIT];
    size_t count = 0;
    for (uint32_t i = 0; i < op->before.operands.count; i++)
        operands[i] = value_built_for(self, op->before.operands.items[i]);
    for (uint32_t i = 0; i < op->list.count; i++)
        types[i].id = op->list.items[i]->number.type;
    for (const named_item *each = op->before.attributes; each && count < COUNT_OF(attributes);
         each = each->next) {
        attributes[count] = (pdlvm_named_attr){path_name(self->path, each->name),
                                               attribute_in_model(self, resolve(each->value))};
        count += attributes[count].value.id != 0;
    }
    return add(self, block,
               (pdlvm_op_spec){.name = path_name(self->path, op->term),
                               .operands = operands,
                               .operand_count = op->before.operands.count,
                               .result_types = types,
                               .result_count = op->list.count,
                               .attributes = attributes,
                               .attribute_count = count},
               made);
}

static bool add_arguments(example_builder *self, pdlvm_block block, id_vec *types) {
    job *job = self->path->job;
    for (uint32_t i = 0; i < self->unknowns.count && job_ok(job); i++) {
        unknown *each = &self->unknowns.items[i];
        term_id type = each->item->number.type;
        if (each->item->form == ITEM_VALUE && VEC_PUSH(job, types, type) &&
            VEC_PUSH(job, &self->made->arguments, value_in_model(self->path, each->place, type)))
            job_heed(job, pdlvm_block_add_argument(self->made->ir, block, (pdlvm_type){type},
                                                   &each->argument));
    }
    return job_ok(job);
}

typedef struct {
    pdlvm_value values[2 * PART_LIMIT];
    term_id types[2 * PART_LIMIT];
    uint32_t count;
} returned_values;

static void add_returned(const example_builder *self, returned_values *returned, item *value) {
    if (returned->count == COUNT_OF(returned->values))
        return;
    returned->values[returned->count] = value_built_for(self, value);
    returned->types[returned->count++] = value->number.type;
}

static bool build_body(example_builder *self, pdlvm_block block, id_span inputs) {
    job *job = self->path->job;
    const item *root = self->path->root;
    for (uint32_t i = 0; i < self->op_count; i++) {
        if (!build_op(self, block, self->order[i], &self->built[i]))
            return false;
        if (self->order[i] == root && self->path->sandbox->rule->root)
            self->made->root = self->built[i];
    }
    returned_values returned = {0};
    for (uint32_t i = 0; i < root->list.count; i++)
        if (!resolve(root->list.items[i])->is_unused)
            add_returned(self, &returned, root->list.items[i]);
    for (uint32_t i = 0; i < self->op_count; i++)
        for (uint32_t k = 0; self->order[i] != root && k < self->order[i]->list.count; k++)
            if (resolve(self->order[i]->list.items[k])->has_other_use)
                add_returned(self, &returned, self->order[i]->list.items[k]);
    for (uint32_t i = 0; i < self->unknowns.count; i++)
        if (self->unknowns.items[i].item->has_other_use)
            add_returned(self, &returned, self->unknowns.items[i].item);
    pdlvm_attr signature = {
        attr_of_type(job, type_function(job, inputs, (id_span){returned.types, returned.count}))};
    return add(self, block,
               (pdlvm_op_spec){.name = "func.return",
                               .operands = returned.values,
                               .operand_count = returned.count},
               NULL) &&
           job_heed(job, pdlvm_op_set_attribute(self->made->ir, self->made->function,
                                                "function_type", signature));
}

static bool build_function(example_builder *self) {
    job *job = self->path->job;
    counterexample *made = self->made;
    pdlvm_block block;
    id_vec inputs = {0};
    bool ok = job_heed(job, pdlvm_ir_create(self->context, &made->ir)) &&
              add(self, pdlvm_ir_body(made->ir),
                  (pdlvm_op_spec){.name = "func.func", .region_count = 1}, &made->function) &&
              job_heed(job, pdlvm_region_add_block(
                                made->ir, pdlvm_op_region(made->ir, made->function, 0), &block)) &&
              add_arguments(self, block, &inputs) && build_body(self, block, VEC_SPAN(&inputs));
    VEC_FREE(job, &inputs);
    return ok;
}

bool build_counterexample(path *path, const refinement *found, counterexample *made) {
    smt *smt = path->smt;
    example_builder self = {path, path->job->context, made,
                            .wanted = smt_and(smt, path->holds, found->is_wrong)};
    list_ops(&self);
    bool is_found = smt_ask(smt, self.wanted, smt->options->milliseconds) == SMT_SATISFIABLE;
    if (is_found)
        simplify(&self, found);
    is_found = is_found && job_ok(path->job) && build_function(&self);
    VEC_FREE(path->job, &self.unknowns);
    return is_found;
}

void counterexample_free(job *job, counterexample *made) {
    pdlvm_ir_destroy(made->ir);
    VEC_FREE(job, &made->arguments);
    VEC_FREE(job, &made->results);
    text_finish(&made->before);
    text_finish(&made->after);
    text_finish(&made->reason);
    *made = (counterexample){.before.job = job, .after.job = job, .reason.job = job};
}
