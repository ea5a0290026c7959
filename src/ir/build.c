#include "ir/build.h"

#include "ir/attribute.h"
#include "ir/audit.h"
#include "ir/build_steps.h"
#include "ir/flow.h"
#include "ir/nesting.h"
#include "ir/symbol_users.h"
#include "ir/touches.h"
#include "ir/use_count.h"
#include "pdlvm/ir.h"

enum { EXTRAS_HEADER = 2 };

pdlvm_ir *ir_create_empty(job *job) {
    pdlvm_ir *ir = job_alloc_zeroed(job, 1, sizeof *ir);
    if (!ir)
        return NULL;
    ir->context = job->context;
    ir->definitions_version = job->context->definitions_version;
    if (ir_storage_init(job, ir))
        return ir;
    pdlvm_ir_destroy(ir);
    return NULL;
}

void ir_forget_caches(const job *job, pdlvm_ir *ir) {
    ir_use_counts_forget(job, ir);
    ir_nesting_free(job, ir);
    flow_free(job, ir);
    symbol_users_forget(job, ir);
}

void pdlvm_ir_destroy(pdlvm_ir *ir) {
    if (!ir)
        return;
    if (ir->journal.frozen_by) {
        (void)JOB_FAIL(ir->journal.frozen_by, PDLVM_ERR_ARGUMENT, NOWHERE,
                       "the IR cannot be destroyed during a run on it");
        return;
    }
    audit_before_destruction(ir);
    job job = context_job(ir->context);
    ir_forget_caches(&job, ir);
    ir_storage_free(&job, ir);
    source_free(&job, &ir->source);
    job_free(&job, ir->journal.edits.items);
    job_free(&job, ir->journal.outer_cursors.items);
    job_free(&job, ir->journal.emptied_regions.items);
    job_free(&job, ir->journal.suspects.items);
    touches_forget(&job, ir);
    map_free(&job, &ir->symbols);
    ir_observations_free(&job, &ir->observed);
    job_free(&job, ir);
}

static size_t extra_words(size_t region_count, size_t successor_count, size_t result_count) {
    size_t count =
        region_count + successor_count * (1 + IR_USE_WORDS) + (result_count > 1 ? result_count : 0);
    return count ? count + EXTRAS_HEADER : 0;
}

static uint8_t digest_entries(const pdlvm_context *context, uint8_t digest, term_id dictionary) {
    const term *found = term_get(context, dictionary);
    if (found->kind != TERM_ATTR + PDLVM_ATTR_DICTIONARY)
        return digest;
    id_span entries = term_children(found);
    for (uint32_t i = 0; i < entries.count && digest != SHAPE_SEGMENT_SIZES; i += 2)
        digest = entries.items[i] == context->names.operand_segment_sizes ? SHAPE_SEGMENT_SIZES
                 : digest                                                 ? SHAPE_SEVERAL_ATTRIBUTES
                          : attribute_digest(entries.items[i + 1]);
    return digest;
}

uint8_t ir_attributes_digest(const pdlvm_context *context, term_id properties, term_id attributes) {
    return digest_entries(context, digest_entries(context, 0, properties), attributes);
}

void ir_op_set_attributes(const pdlvm_ir *ir, ir_node *op, term_id properties, term_id attributes) {
    op->properties = properties;
    op->attributes = attributes;
    op->shape.attribute = ir_attributes_digest(ir->context, properties, attributes);
}

void ir_use_link(pdlvm_ir *ir, ir_words_id use, ir_node *value, ir_words_id prev) {
    ir_use *link = ir_get_use(ir, use);
    ir_node *user = ir_get(ir, link->user);
    store_operand(ir, user, ir_operand_of_use(ir, user, use), value);
    link_use(ir, use, link, value, prev);
}

void ir_edge_link(pdlvm_ir *ir, ir_words_id edge, ir_node *block, ir_words_id prev) {
    ir_use *link = ir_get_use(ir, edge);
    const ir_node *op = ir_get(ir, link->user);
    ir_extras(ir,
              op)[EXTRAS_HEADER + ir_regions(ir, op).count + ir_successor_of_edge(ir, op, edge)] =
        block->id;
    link_use(ir, edge, link, block, prev);
}

ir_words_id ir_operands_build(job *job, pdlvm_ir *ir, const ir_node *op, uint32_t count) {
    ir_words_id uses = count ? ir_words_take(job, ir, use_words(count)) : 0;
    for (uint32_t i = 0; uses && i < count; i++)
        ir_get_use(ir, uses)[i] = (ir_use){.user = op->id};
    return uses;
}

void ir_operands_attach(pdlvm_ir *ir, ir_node *op, ir_words_id uses, uint32_t count) {
    ir_get_cold(ir, op->id)->uses = uses;
    op->operand_count = count;
    memset(op->head_operands, 0, sizeof op->head_operands);
    memset(op->shape.producers, 0, sizeof op->shape.producers);
}

void ir_operands_release(pdlvm_ir *ir, ir_words_id uses, uint32_t count) {
    ir_words_release(ir, uses, use_words(count));
}

void ir_use_unlink(pdlvm_ir *ir, ir_words_id use, ir_node *value) {
    unlink_use(ir, ir_get_use(ir, use), value);
}

static ir_node *build_value(job *job, pdlvm_ir *ir, uint32_t kind, term_id type, ir_id parent,
                            uint32_t number) {
    ir_node *value = ir_node_take(job, ir, kind);
    if (value) {
        value->type = type;
        value->parent = parent;
        value->number = number;
    }
    return value;
}

bool ir_op_build_extras(job *job, pdlvm_ir *ir, ir_node *op, const ir_op_parts *parts) {
    ir_words_id extras = ir_words_take(
        job, ir, extra_words(parts->regions.count, parts->successors.count, op->result_count));
    if (!extras)
        return false;
    uint32_t *word = ir_words(ir, extras);
    *word++ = parts->regions.count;
    *word++ = parts->successors.count;
    for (uint32_t i = 0; i < parts->regions.count; i++) {
        ir_node *region = ir_get(ir, parts->regions.items[i]);
        region->parent = op->id;
        region->next = id_span_at(parts->regions, i + 1);
        op->state |= IR_HAS_REGIONS;
        *word++ = region->id;
    }
    word += parts->successors.count;
    for (uint32_t i = 0; op->result_count > 1 && i < op->result_count; i++) {
        const ir_node *result =
            i ? build_value(job, ir, IR_RESULT, parts->result_types.items[i], op->id, i) : op;
        if (!result)
            return false;
        *word++ = result->id;
    }
    ir_get_cold(ir, op->id)->extras = extras;
    for (uint32_t i = 0; i < parts->successors.count; i++) {
        ir_words_id edge = ir_edge_of_successor(ir, op, i);
        ir_get_use(ir, edge)->user = op->id;
        ir_edge_link(ir, edge, ir_get(ir, parts->successors.items[i]), 0);
    }
    return true;
}

ir_node *ir_op_build(job *job, pdlvm_ir *ir, const ir_op_parts *parts) {
    ir_words_id uses;
    ir_node *op = start_op(job, ir, parts->name, parts->operands.count, parts->result_types, &uses);
    if (!op)
        return NULL;
    if (parts->properties | parts->attributes)
        ir_op_set_attributes(ir, op, parts->properties, parts->attributes);
    ir_get_cold(ir, op->id)->location = parts->location;
    if (UNLIKELY(parts->regions.count | parts->successors.count | (op->result_count > 1)) &&
        !ir_op_build_extras(job, ir, op, parts))
        return abandon(op);
    ir_use *links = ir_get_use(ir, uses);
    for (uint32_t i = 0; i < parts->operands.count; i++)
        add_operand(ir, op, uses, links, i, ir_get(ir, parts->operands.items[i]));
    return op;
}

ir_node *ir_region_build(job *job, pdlvm_ir *ir) {
    return ir_node_take(job, ir, IR_REGION);
}

ir_node *ir_block_build(job *job, pdlvm_ir *ir) {
    return ir_node_take(job, ir, IR_BLOCK);
}

ir_node *ir_argument_build(job *job, pdlvm_ir *ir, ir_node *block, term_id type,
                           ir_location location) {
    uint32_t count = block->argument_count;
    ir_node *argument = build_value(job, ir, IR_ARGUMENT, type, block->id, count);
    if (!argument)
        return NULL;
    ir_cold *cold = ir_get_cold(ir, block->id);
    if (count == cold->argument_capacity) {
        ir_words_id grown = ir_words_take(job, ir, (size_t)count + 1);
        if (!grown)
            return NULL;
        memcpy(ir_words(ir, grown), ir_words(ir, block->arguments), count * sizeof(ir_id));
        ir_words_release(ir, block->arguments, count);
        block->arguments = grown;
        cold->argument_capacity = (uint32_t)ir_words_capacity((size_t)count + 1);
    }
    ir_words(ir, block->arguments)[block->argument_count++] = argument->id;
    ir_get_cold(ir, argument->id)->location = location;
    return argument;
}

void ir_argument_unlink(pdlvm_ir *ir, const ir_node *argument) {
    ir_node *block = ir_parent(ir, argument);
    ir_id *list = ir_words(ir, block->arguments);
    block->argument_count--;
    for (uint32_t i = argument->number; i < block->argument_count; i++) {
        list[i] = list[i + 1];
        ir_get(ir, list[i])->number = i;
    }
}

void ir_argument_link(pdlvm_ir *ir, const ir_node *argument) {
    ir_node *block = ir_parent(ir, argument);
    ir_id *list = ir_words(ir, block->arguments);
    for (uint32_t i = block->argument_count++; i > argument->number; i--) {
        list[i] = list[i - 1];
        ir_get(ir, list[i])->number = i;
    }
    list[argument->number] = argument->id;
}

ir_node *ir_placeholder_build(job *job, pdlvm_ir *ir, term_id type) {
    return build_value(job, ir, IR_ARGUMENT, type, 0, 0);
}

void ir_placeholder_resolve(pdlvm_ir *ir, ir_node *placeholder, ir_node *value) {
    while (placeholder->first_use) {
        ir_words_id use = placeholder->first_use;
        ir_use_unlink(ir, use, placeholder);
        ir_use_link(ir, use, value, 0);
    }
    ir_node_release(ir, placeholder);
}

/* Numbers an op just linked. Where there is no gap, the ops that follow are spread out over the
 * first stretch of n ops that spans more than n squared: Dietz and Sleator's rule, which costs
 * O(log n) for each insertion, amortised. */
static void number_op(pdlvm_ir *ir, const ir_node *op) {
    uint64_t order = ir_get_cold(ir, op->prev)->order;
    uint64_t stride = ORDER_STRIDE;
    ir_id end = op->next;
    for (uint64_t count = 1; end; end = ir_get(ir, end)->next, count++) {
        uint64_t span = ir_get_cold(ir, end)->order - order;
        if (span > count * count) {
            stride = span / (count + 1);
            break;
        }
    }
    for (ir_id id = op->id; id != end; id = ir_get(ir, id)->next)
        ir_get_cold(ir, id)->order = order += stride;
}

void ir_link(pdlvm_ir *ir, ir_node *node, ir_node *parent, ir_id before) {
    ir_id *from_next = before ? &ir_get(ir, before)->prev : &parent->last_child;
    node->parent = parent->id;
    node->next = before;
    node->prev = *from_next;
    *from_next = node->id;
    *(node->prev ? &ir_get(ir, node->prev)->next : &parent->first_child) = node->id;
    if (node->name)
        number_op(ir, node);
}

void ir_unlink(pdlvm_ir *ir, ir_node *node) {
    ir_node *parent = ir_parent(ir, node);
    *(node->prev ? &ir_get(ir, node->prev)->next : &parent->first_child) = node->next;
    *(node->next ? &ir_get(ir, node->next)->prev : &parent->last_child) = node->prev;
}

void ir_block_release(pdlvm_ir *ir, ir_node *block) {
    id_span arguments = ir_arguments(ir, block);
    for (uint32_t i = 0; i < arguments.count; i++)
        ir_node_release(ir, ir_get(ir, arguments.items[i]));
    ir_words_release(ir, block->arguments, ir_get_cold(ir, block->id)->argument_capacity);
    ir_node_release(ir, block);
}

static void release_extras(pdlvm_ir *ir, const ir_node *op, ir_words_id extras) {
    id_span regions = ir_regions(ir, op);
    id_span results = ir_results(ir, op);
    for (uint32_t i = 0; i < regions.count; i++) {
        ir_node *region = ir_get(ir, regions.items[i]);
        for (ir_id id = region->first_child; id;) {
            ir_node *block = ir_get(ir, id);
            id = block->next;
            ir_block_release(ir, block);
        }
        ir_node_release(ir, region);
    }
    for (uint32_t i = 1; i < results.count; i++)
        ir_node_release(ir, ir_get(ir, results.items[i]));
    ir_words_release(ir, extras,
                     extra_words(regions.count, ir_successors(ir, op).count, results.count));
}

void ir_op_release(pdlvm_ir *ir, ir_node *op) {
    ir_words_id extras = ir_get_cold(ir, op->id)->extras;
    if (UNLIKELY(extras))
        release_extras(ir, op, extras);
    ir_words_release(ir, ir_get_cold(ir, op->id)->uses, use_words(op->operand_count));
    ir_node_release(ir, op);
}
