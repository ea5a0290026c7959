/* An op is read as a term: its operands' terms, and for each region that of its terminator. A block
 * argument is named by its position and by the height of its op's term. An op is higher than all
 * that it holds or uses, so no inner argument can be taken for an outer one. */
#include "transform/equivalence.h"

#include "ir/purity.h"

#include <stdlib.h>

typedef enum { UNSEEN, MEASURING, MEASURED, NUMBERING, NUMBERED } progress;

typedef struct op_facts {
    uint32_t height, number;
    progress progress;
    bool has_effects;
    bool is_opaque; /* it equals no other op */
} op_facts;

enum { OPAQUE_VALUE, ARGUMENT_VALUE, RESULT_VALUE, WHOLE_OP };

static int compare_words(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* The operands are the last words. */
static inline void sort_if_commutative(const op_definition *definition, const ir_node *op,
                                       id_vec *words) {
    uint32_t *operands = words->items + words->count - op->operand_count;
    if (!(definition->traits & TRAIT_COMMUTATIVE) || op->operand_count < 2)
        return;
    uint32_t first = operands[0], second = operands[1];
    operands[0] = first < second ? first : second;
    operands[1] = first < second ? second : first;
    if (op->operand_count > 2)
        qsort(operands, op->operand_count, sizeof *operands, compare_words);
}

static bool add_types(job *job, const pdlvm_ir *ir, id_span values, id_vec *words) {
    if (!VEC_RESERVE(job, words, values.count + 1))
        return false;
    words->items[words->count++] = values.count;
    for (uint32_t i = 0; i < values.count; i++)
        words->items[words->count++] = ir_get(ir, values.items[i])->type;
    return true;
}

static inline bool add_header(job *job, const pdlvm_ir *ir, const op_definition *definition,
                              const ir_node *op, id_vec *words) {
    term_id cosmetic = definition->cosmetic_attribute;
    id_span entries =
        cosmetic ? term_children(term_get(ir->context, op->properties)) : (id_span){0};
    bool ok = id_vec_append(job, words, WORDS(op->name, op->attributes, op->operand_count));
    for (uint32_t i = 0; ok && i + 1 < entries.count; i += 2)
        ok = entries.items[i] == cosmetic ||
             id_vec_append(job, words, (id_span){entries.items + i, 2});
    return ok && VEC_PUSH(job, words, cosmetic ? 0 : op->properties) &&
           add_types(job, ir, ir_results(ir, op), words);
}

bool form_of(job *job, const pdlvm_ir *ir, const ir_node *op, id_vec *words) {
    const op_definition *definition = definition_of(ir->context, op->name);
    words->count = 0;
    if (!add_header(job, ir, definition, op, words) ||
        (UNLIKELY(definition->traits & TRAIT_CONTEXTUAL) && !VEC_PUSH(job, words, op->parent)) ||
        !id_vec_append(job, words, ir_operands(ir, op)))
        return false;
    sort_if_commutative(definition, op, words);
    return true;
}

typedef struct {
    job *job;
    pdlvm_ir *ir;
    value_numbering *known;
} numberer;

/* It lasts until another op's are added. After a failure it is that of no op. */
static op_facts *facts_of(const numberer *self, const ir_node *op) {
    value_numbering *known = self->known;
    uint32_t *place = map_cell(self->job, &known->facts_of, op->id);
    if (place && !*place && VEC_PUSH(self->job, &known->facts, (op_facts){0}))
        *place = known->facts.count;
    return &known->facts.items[place && *place ? *place - 1 : 0];
}

static const ir_node *first_block(const pdlvm_ir *ir, ir_id region) {
    return ir_get(ir, ir_get(ir, region)->first_child);
}

/* What the op's own traits and shape tell. */
static op_facts judge_alone(const pdlvm_ir *ir, const ir_node *op) {
    const op_definition *definition = definition_of(ir->context, op->name);
    uint32_t traits = definition ? removal_traits(ir, op, definition) : 0;
    op_facts facts = {.progress = MEASURING, .has_effects = !traits || (traits & TRAIT_REMOVABLE)};
    id_span regions = ir_regions(ir, op);
    facts.is_opaque = facts.has_effects || ir_successors(ir, op).count;
    for (uint32_t i = 0; i < regions.count; i++)
        if (!ir_has_at_most_one_block(ir_get(ir, regions.items[i])))
            facts.is_opaque = facts.has_effects = true;
    return facts;
}

/* Stacks the op if it has yet to come that far. */
static void require(const numberer *self, const ir_node *op, progress wanted) {
    self->ir->journal.steps++;
    if (op->id && facts_of(self, op)->progress < wanted - 1)
        (void)VEC_PUSH(self->job, &self->known->stack, op->id);
}

/* One that is still being measured lies on a cycle. */
static void take_in(const numberer *self, const ir_node *part, bool is_held, op_facts *whole) {
    if (!part->id)
        return;
    op_facts facts = *facts_of(self, part);
    whole->height = facts.height > whole->height ? facts.height : whole->height;
    whole->is_opaque |= facts.progress == MEASURING || (is_held && facts.has_effects);
    whole->has_effects |= is_held && facts.has_effects;
}

/* With `whole`, it takes in the ops that this one uses or holds. Otherwise it stacks them. */
static void visit_parts(const numberer *self, const ir_node *op, op_facts *whole) {
    const pdlvm_ir *ir = self->ir;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const ir_node *source = ir_defining_op(ir, ir_get(ir, ir_operand(ir, op, i)));
        whole ? take_in(self, source, false, whole) : require(self, source, MEASURED);
    }
    id_span regions = ir_regions(ir, op);
    for (uint32_t i = 0; i < regions.count; i++)
        for (const ir_node *held = ir_get(ir, first_block(ir, regions.items[i])->first_child);
             held->id; held = ir_get(ir, held->next))
            whole ? take_in(self, held, true, whole) : require(self, held, MEASURED);
}

static op_facts measure(const numberer *self, const ir_node *top) {
    id_vec *stack = &self->known->stack;
    uint32_t bottom = stack->count;
    for (require(self, top, MEASURED); stack->count > bottom && job_ok(self->job);) {
        const ir_node *op = ir_get(self->ir, VEC_LAST(stack));
        op_facts facts = *facts_of(self, op);
        if (facts.progress == UNSEEN) {
            facts = *facts_of(self, op) = judge_alone(self->ir, op);
            if (!facts.is_opaque)
                visit_parts(self, op, NULL);
            continue;
        }
        stack->count--;
        if (facts.progress != MEASURING)
            continue;
        if (!facts.is_opaque) {
            visit_parts(self, op, &facts);
            facts.has_effects &= !op_has_trait(self->ir->context, op->name, TRAIT_PURE);
        }
        facts.height = facts.is_opaque ? 0 : facts.height + !!(op->state & IR_HAS_REGIONS);
        facts.progress = MEASURED;
        *facts_of(self, op) = facts;
    }
    stack->count = bottom;
    return *facts_of(self, top);
}

static uint32_t intern_words(const numberer *self, id_span words) {
    term_key key = {.kind = 1, .data = words.items, .data_size = words.count * sizeof(uint32_t)};
    return job_ok(self->job) ? interner_add(self->job, &self->known->classes, &key) : 0;
}

/* `index` tells the block's arguments apart, and what else belongs to it. */
static uint32_t number_within(const numberer *self, const ir_node *block, uint32_t index) {
    const pdlvm_ir *ir = self->ir;
    const ir_node *holder = ir_parent(ir, ir_parent(ir, block));
    op_facts facts = measure(self, holder);
    uint32_t region = 0;
    while (!facts.is_opaque && ir_regions(ir, holder).items[region] != block->parent)
        region++;
    return facts.is_opaque ? intern_words(self, WORDS(OPAQUE_VALUE, block->id, index))
                           : intern_words(self, WORDS(ARGUMENT_VALUE, facts.height, region, index));
}

/* The value's op has been numbered. */
static uint32_t number_of_value(const numberer *self, const ir_node *value) {
    const ir_node *op = ir_defining_op(self->ir, value);
    if (!op->id)
        return number_within(self, ir_parent(self->ir, value), value->number);
    uint32_t number = facts_of(self, op)->number;
    return !number       ? intern_words(self, WORDS(OPAQUE_VALUE, value->id))
           : value == op ? number
                         : intern_words(self, WORDS(RESULT_VALUE, number, value->number));
}

static uint32_t number_of_whole(const numberer *self, const ir_node *op) {
    const pdlvm_ir *ir = self->ir;
    const op_definition *definition = definition_of(ir->context, op->name);
    id_vec *words = &self->known->words;
    uint32_t context = definition->traits & TRAIT_CONTEXTUAL
                           ? number_within(self, ir_parent(ir, op), UINT32_MAX)
                           : 0;
    words->count = 0;
    bool ok = id_vec_append(self->job, words, WORDS(WHOLE_OP, context)) &&
              add_header(self->job, ir, definition, op, words);
    id_span regions = ir_regions(ir, op);
    for (uint32_t i = 0; ok && i < regions.count; i++) {
        const ir_node *block = first_block(ir, regions.items[i]);
        const ir_node *end = ir_get(ir, block->last_child);
        bool is_clear = !block->id || (op_has_trait(ir->context, end->name, TRAIT_TERMINATOR) &&
                                       facts_of(self, end)->number);
        uint32_t result = end->id ? facts_of(self, end)->number : 0;
        ok = is_clear && add_types(self->job, ir, ir_arguments(ir, block), words) &&
             VEC_PUSH(self->job, words, result);
    }
    for (uint32_t i = 0; ok && i < op->operand_count; i++) {
        uint32_t operand = number_of_value(self, ir_get(ir, ir_operand(ir, op, i)));
        ok = VEC_PUSH(self->job, words, operand);
    }
    if (ok)
        sort_if_commutative(definition, op, words);
    return ok ? intern_words(self, VEC_SPAN(words)) : 0;
}

static void require_numbered_parts(const numberer *self, const ir_node *op) {
    const pdlvm_ir *ir = self->ir;
    for (uint32_t i = 0; i < op->operand_count; i++)
        require(self, ir_defining_op(ir, ir_get(ir, ir_operand(ir, op, i))), NUMBERED);
    id_span regions = ir_regions(ir, op);
    for (uint32_t i = 0; i < regions.count; i++)
        require(self, ir_get(ir, first_block(ir, regions.items[i])->last_child), NUMBERED);
}

uint32_t number_of_op(job *job, pdlvm_ir *ir, value_numbering *self, const ir_node *op) {
    const numberer work = {job, ir, self};
    if (!self->has_classes) {
        self->has_classes = true;
        if (interner_init(job, &self->classes, &ir->context->limits, NULL))
            (void)VEC_PUSH(job, &self->facts, (op_facts){.progress = NUMBERED, .is_opaque = true});
    }
    if (!job_ok(job))
        return 0;
    measure(&work, op);
    for (require(&work, op, NUMBERED); self->stack.count && job_ok(job);) {
        const ir_node *next = ir_get(ir, VEC_LAST(&self->stack));
        op_facts facts = *facts_of(&work, next);
        if (facts.progress == MEASURED && !facts.is_opaque) {
            facts_of(&work, next)->progress = NUMBERING;
            require_numbered_parts(&work, next);
            continue;
        }
        self->stack.count--;
        facts.number = facts.progress == NUMBERING ? number_of_whole(&work, next) : facts.number;
        facts.progress = NUMBERED;
        *facts_of(&work, next) = facts;
    }
    self->stack.count = 0;
    return job_ok(job) ? facts_of(&work, op)->number : 0;
}

void value_numbering_free(const job *job, value_numbering *self) {
    if (self->has_classes)
        interner_free(job, &self->classes);
    map_free(job, &self->facts_of);
    VEC_FREE(job, &self->facts);
    VEC_FREE(job, &self->stack);
    VEC_FREE(job, &self->words);
    self->has_classes = false;
}
