#include "ir/mirror.h"

#include "ir/build_steps.h"
#include "ir/definition.h"
#include "ir/edit_list.h"
#include "ir/handle.h"
#include "ir/properties.h"
#include "ir/symbols.h"
#include "ir/term_arguments.h"

static bool divide_header(job *job, pdlvm_op_header *header) {
    VEC(attr_entry) entries = {0};
    const term_id dictionaries[] = {header->properties.id, header->attributes.id};
    for (size_t i = 0; i < COUNT_OF(dictionaries); i++) {
        id_span pairs =
            term_children(attr_term(job->context, dictionaries[i], PDLVM_ATTR_DICTIONARY));
        for (uint32_t k = 0; k < pairs.count; k += 2)
            if (!i || !attr_dictionary_get(job->context, header->properties.id, pairs.items[k]))
                (void)VEC_PUSH(job, &entries, (attr_entry){pairs.items[k], pairs.items[k + 1]});
    }
    if (job_ok(job))
        op_divide_attributes(job, header->name, entries.items, entries.count,
                             &header->properties.id, &header->attributes.id);
    VEC_FREE(job, &entries);
    return job_ok(job);
}

/* An op holds no empty dictionary. */
static term_id unless_empty(job *job, pdlvm_attr attr) {
    term_id known = attr.id ? require_attr(job, attr) : 0;
    const term *dictionary = attr_term(job->context, known, PDLVM_ATTR_DICTIONARY);
    return dictionary->kind && !dictionary->child_count ? 0 : known;
}

pdlvm_status pdlvm_op_header_make(pdlvm_context *context, const char *name, pdlvm_attr properties,
                                  pdlvm_attr attributes, pdlvm_op_header *out) {
    job job = context_job(context);
    *out = (pdlvm_op_header){.properties = {unless_empty(&job, properties)},
                             .attributes = {unless_empty(&job, attributes)}};
    if (require(&job, name && *name ? NULL : "an op needs a name") &&
        require(&job, !out->attributes.id ||
                              attr_kind(context, out->attributes.id) == PDLVM_ATTR_DICTIONARY
                          ? NULL
                          : "the attributes are no dictionary") &&
        (out->name = op_name_of(&job, name)) && definition_of(context, out->name))
        divide_header(&job, out);
    if (job_ok(&job))
        out->summary = ir_attributes_digest(context, out->properties.id, out->attributes.id);
    return job.status;
}

static ALWAYS_INLINE bool has_terms_of(const pdlvm_context *context, const pdlvm_op_header *header,
                                       id_span types) {
    uint32_t count = atomic_load_explicit(&context->terms.count, memory_order_acquire);
    if (header->name >= count || header->properties.id >= count || header->attributes.id >= count ||
        term_get(context, header->name)->kind != TERM_NAME)
        return false;
    for (uint32_t i = 0; i < types.count; i++)
        if (types.items[i] >= count || !term_is_type(term_get(context, types.items[i])))
            return false;
    return true;
}

/* Few headers serve many ops, so each is looked into about once. */
static ALWAYS_INLINE bool note_header(job *job, pdlvm_ir *ir, const pdlvm_op_header *header) {
    uint32_t *noted = ir->noted_headers[(header->name + header->properties.id) % IR_NOTED_HEADERS];
    if (LIKELY(noted[0] == header->name && noted[1] == header->properties.id))
        return true;
    noted[0] = header->name;
    noted[1] = header->properties.id;
    return definition_of(ir->context, header->name) ||
           ir_note_properties(job, ir, header->name, header->properties.id);
}

static NOINLINE bool add_extras(job *job, pdlvm_ir *ir, ir_node *made, const pdlvm_mirrored_op *op,
                                const pdlvm_block *successors, id_span result_types) {
    ir_id few[IR_EXACT_WORDS];
    size_t count = (size_t)op->successor_count + op->region_count;
    ir_id *ids = count <= COUNT_OF(few) ? few : job_alloc(job, count, sizeof *ids);
    for (size_t i = 0; i < count && job_ok(job); i++) {
        const ir_node *part =
            i < op->successor_count ? node_of_block(ir, successors[i]) : ir_region_build(job, ir);
        if (part && require(job, part->id ? NULL : "a successor is erased or not of this IR"))
            ids[i] = part->id;
    }
    if (job_ok(job))
        ir_op_build_extras(
            job, ir, made,
            &(ir_op_parts){.result_types = result_types,
                           .successors = {ids, op->successor_count},
                           .regions = {ids + op->successor_count, op->region_count}});
    if (ids != few)
        job_free(job, ids);
    return job_ok(job);
}

/* Takes what the op needs from the front of the lists. */
static ALWAYS_INLINE ir_node *mirror_op(job *job, pdlvm_ir *ir, const pdlvm_mirrored_op *op,
                                        pdlvm_op_run *rest) {
    id_span types = {(const term_id *)rest->result_types, op->result_count};
    uint32_t operand_count = op->operand_count;
    ir_words_id uses;
    if (UNLIKELY(!has_terms_of(ir->context, &op->header, types))) {
        require(job, "a header or a type is not of this context");
        return NULL;
    }
    ir_node *made = start_op(job, ir, op->header.name, operand_count, types, &uses);
    if (!made || (op->header.properties.id && !note_header(job, ir, &op->header)))
        return NULL;
    made->properties = op->header.properties.id;
    made->attributes = op->header.attributes.id;
    made->shape.attribute = (uint8_t)op->header.summary;
    ir_use *links = ir_get_use(ir, uses);
    for (uint32_t i = 0; i < operand_count; i++) {
        uint32_t place = *rest->operands++;
        ir_node *value = place < rest->value_count ? node_of_value(ir, rest->values[place]) : NULL;
        if (UNLIKELY(!value || !value->id)) {
            require(job, "an operand is erased or not of this IR");
            return NULL;
        }
        add_operand(ir, made, uses, links, i, value);
    }
    rest->result_types += types.count;
    if (types.count)
        rest->values[rest->value_count++] = value_handle(made);
    if (UNLIKELY(op->successor_count | op->region_count | (types.count > 1))) {
        if (!add_extras(job, ir, made, op, rest->successors, types))
            return NULL;
        if (op->successor_count)
            rest->successors += op->successor_count;
        for (uint32_t i = 1; i < types.count; i++)
            rest->values[rest->value_count++] =
                value_handle(ir_get(ir, ir_results(ir, made).items[i]));
    }
    return made;
}

/* The run is a copy, which the compiler can keep in registers. */
static void mirror_ops(job *job, pdlvm_ir *ir, ir_node *block, pdlvm_op_run run) {
    ir_id *from_last =
        block->last_child ? &ir_get(ir, block->last_child)->next : &block->first_child;
    uint64_t order = ir_get_cold(ir, block->last_child)->order;
    for (size_t i = 0; i < run.op_count; i++) {
        ir_node *made = mirror_op(job, ir, &run.ops[i], &run);
        if (!made)
            return;
        made->parent = block->id;
        made->prev = block->last_child;
        *from_last = block->last_child = made->id;
        from_last = &made->next;
        ir_get_cold(ir, made->id)->order = order += ORDER_STRIDE;
        run.created[i] = op_handle(made);
    }
}

pdlvm_status pdlvm_block_mirror_ops(pdlvm_ir *ir, pdlvm_block block, const pdlvm_op_run *run) {
    job job = context_job(ir->context);
    ir_node *parent = node_of_block(ir, block);
    pdlvm_op_run chosen;
    if (job_read_options(&job, run, &chosen, sizeof chosen) &&
        require(&job, ir->journal.frozen_by || ir->is_verified ? "the IR is not being mirrored"
                      : !parent->id ? "the block is erased or not of this IR"
                                    : NULL))
        mirror_ops(&job, ir, parent, chosen);
    return job.status;
}

pdlvm_status pdlvm_ir_set_host(pdlvm_ir *ir, const pdlvm_ir_host *host) {
    job job = context_job(ir->context);
    pdlvm_ir_host chosen;
    if (job_read_options(&job, host, &chosen, sizeof chosen) &&
        require(&job, ir->journal.frozen_by ? "a run is under way on the IR" : NULL)) {
        ir->host = chosen;
        ir->is_verified = true;
        ir_forget_caches(&job, ir);
    }
    return job.status;
}

pdlvm_status pdlvm_ir_take_edits(pdlvm_ir *ir, pdlvm_edit_handler handler, void *user) {
    ir_journal *journal = &ir->journal;
    job *job = journal->frozen_by;
    if (!job || !journal->root || !job_ok(job))
        return job ? job->status : PDLVM_OK;
    pdlvm_edit_list list = {ir, .rule = SIZE_MAX, .root = op_handle(ir_get(ir, journal->root))};
    pool memory = {0};
    bool is_listed = handler && list_edits(job, ir, &memory, journal->matched, &list);
    journal->taken_count = journal->edits.count;
    journal->is_shared = true;
    if (is_listed)
        job_heed(job, handler(&list, user));
    pool_free(job, &memory);
    return job->status;
}

pdlvm_status pdlvm_ir_set_position(pdlvm_ir *ir, pdlvm_position position) {
    job job = context_job(ir->context);
    const ir_node *block = node_of_block(ir, position.block),
                  *before = node_of_op(ir, position.before);
    bool is_valid = block->id && (!position.before.id || before->parent == block->id);
    if (require(&job, !ir->journal.rewrite ? "no rewrite is under way"
                      : !is_valid          ? "the position is not in a block of this IR"
                                           : NULL))
        ir->journal.cursor = (ir_position){block->id, before->id};
    return job.status;
}

uint32_t host_removal_traits(const pdlvm_ir *ir, const ir_node *op) {
    pdlvm_effects effects =
        ir->host.effects ? ir->host.effects(op_handle(op), ir->host.user) : PDLVM_HAS_EFFECTS;
    return effects == PDLVM_PURE ? TRAIT_PURE : effects == PDLVM_REMOVABLE ? TRAIT_REMOVABLE : 0;
}

bool host_infer_results(job *job, const pdlvm_ir *ir, term_id name, id_span operands,
                        term_id properties, term_id attributes, id_vec *types) {
    pdlvm_value *values = job_alloc(job, operands.count + 1, sizeof *values);
    if (!values)
        return false;
    for (uint32_t i = 0; i < operands.count; i++)
        values[i] = value_handle(ir_get(ir, operands.items[i]));
    const char *text = name_text(ir->context, name);
    const pdlvm_type *found = NULL;
    size_t count = 0;
    pdlvm_status status =
        ir->host.infer ? ir->host.infer(text, values, operands.count, (pdlvm_attr){properties},
                                        (pdlvm_attr){attributes}, &found, &count, ir->host.user)
                       : PDLVM_NO_MATCH;
    job_free(job, values);
    if (status != PDLVM_OK)
        return JOB_FAIL(job, PDLVM_ERR_INVALID_IR, NOWHERE,
                        "the result types of '%s' cannot be inferred from what it is given", text);
    for (size_t i = 0; i < count && require_type(job, found[i]); i++)
        (void)VEC_PUSH(job, types, found[i].id);
    return job_ok(job);
}

bool host_shows_table(job *job, const pdlvm_ir *ir, const ir_node *table, const ir_node *inner) {
    const ir_node *around = node_of_op(ir, ir->host.whole);
    while (around->id && (around = ir_parent_op(ir, around)) != table)
        ;
    if (!around->id || (inner && ir_symbol_is_private(ir, inner)))
        return true;
    /* The run's own job knows the op and the rule to cite. */
    (void)JOB_FAIL(ir->journal.frozen_by ? ir->journal.frozen_by : job, PDLVM_ERR_ARGUMENT, NOWHERE,
                   "a search for symbols leaves the op that the rules run on; run them on the "
                   "'%s' around it",
                   ir_op_name(ir, table));
    return job_heed(job, PDLVM_ERR_ARGUMENT);
}
