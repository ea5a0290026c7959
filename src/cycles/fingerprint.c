#include "cycles/fingerprint.h"

#include "ir/attribute.h"
#include "ir/walk.h"

static uint64_t hash_attributes(const pdlvm_ir *ir, term_id dictionary, feature_set features) {
    const term *entries = attr_term(ir->context, dictionary, PDLVM_ATTR_DICTIONARY);
    uint64_t hash = entries->child_count ? 0 : dictionary;
    for (uint32_t i = 0; i < entries->child_count; i += 2) {
        term_id name = entries->children[i];
        hash = hash_step(
            hash,
            map_key(name, features & feature_of_attribute(name) ? entries->children[i + 1] : 0));
    }
    return hash;
}

static uint64_t hash_values(const pdlvm_ir *ir, uint64_t hash, id_span values,
                            feature_set features) {
    uint32_t count =
        features & FEATURE_LENGTHS || values.count < SHORT_LIST ? values.count : SHORT_LIST;
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *value = ir_get(ir, values.items[i]);
        hash = hash_step(hash, map_key(ir_value_owner(ir, value)->name,
                                       features & FEATURE_TYPES ? value->type : 0));
    }
    return hash_step(hash, count);
}

uint64_t fingerprint_op(const pdlvm_ir *ir, const ir_node *op, feature_set features) {
    uint64_t hash = hash_step(op->name, hash_attributes(ir, op->properties, features));
    hash = hash_step(hash, hash_attributes(ir, op->attributes, features));
    hash = hash_values(ir, hash, ir_operands(ir, op), features);
    hash = hash_values(ir, hash, ir_results(ir, op), features);
    id_span regions = ir_regions(ir, op);
    for (uint32_t i = 0; i < regions.count; i++) {
        const ir_node *entry = ir_get(ir, ir_get(ir, regions.items[i])->first_child);
        hash = hash_values(ir, hash, ir_arguments(ir, entry), features);
    }
    return hash;
}

/* Nodes are numbered as they are first met. */
typedef struct {
    uint32_t *numbers; /* by node; each is valid only if `met` agrees */
    ir_id met[4 * MOST_STATE_SIZE];
    uint32_t met_count;
    state_print print;
} state_walk;

static void meet(state_walk *self, id_span nodes) {
    for (uint32_t i = 0; i < nodes.count && self->met_count < COUNT_OF(self->met); i++) {
        uint32_t *number = &self->numbers[nodes.items[i]];
        if (*number >= self->met_count || self->met[*number] != nodes.items[i])
            self->met[ *number = self->met_count++] = nodes.items[i];
        self->print.hash = hash_step(self->print.hash, *number + 1);
    }
}

static uint32_t entry_count(const pdlvm_ir *ir, term_id dictionary) {
    return term_get(ir->context, dictionary)->child_count / 2;
}

state_print fingerprint_state(job *job, const pdlvm_ir *ir, id_vec *numbers) {
    while (numbers->count < ir->next_node)
        if (!VEC_PUSH(job, numbers, 0))
            return (state_print){0};
    state_walk self;
    self.numbers = numbers->items;
    self.met_count = 0;
    self.print = (state_print){0};
    const ir_node *root = ir_get(ir, ir->root);
    for (const ir_node *op = root; op->id; op = ir_next_preorder(ir, op, root)) {
        const ir_node *block = ir_parent(ir, op);
        id_span arguments = op->prev ? (id_span){0} : ir_arguments(ir, block);
        self.print.size += 1 + op->operand_count + op->result_count + arguments.count +
                           entry_count(ir, op->properties) + entry_count(ir, op->attributes);
        if (self.print.size > MOST_STATE_SIZE)
            return (state_print){0, MOST_STATE_SIZE + 1};
        self.print.hash = hash_step(self.print.hash, fingerprint_op(ir, op, ALL_FEATURES));
        meet(&self, WORDS(block->parent, block->id));
        meet(&self, arguments);
        meet(&self, ir_operands(ir, op));
        meet(&self, ir_results(ir, op));
        meet(&self, ir_regions(ir, op));
        meet(&self, ir_successors(ir, op));
    }
    self.print.hash |= 1;
    return self.print;
}
