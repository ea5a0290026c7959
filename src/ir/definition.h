/* Op definitions: what is known of an op by its name. An op without one is legal and opaque. */
#ifndef PDLVM_IR_DEFINITION_H
#define PDLVM_IR_DEFINITION_H

#include "ir/arena.h"
#include "ir/attribute.h"

enum {
    TRAIT_PURE = 1 << 0, /* removed when its results are unused */
    TRAIT_COMMUTATIVE = 1 << 1,
    TRAIT_TERMINATOR = 1 << 2,
    TRAIT_ISOLATED = 1 << 3,      /* its regions use no value from outside */
    TRAIT_GRAPH_REGION = 1 << 4,  /* in a region of one block, a use may precede its definition */
    TRAIT_NO_TERMINATOR = 1 << 5, /* a region of one block needs no terminator */
    TRAIT_SYMBOL_TABLE = 1 << 6   /* symbol references within it resolve among its ops */
};

typedef struct op_definition {
    term_id name;
    uint32_t traits;
} op_definition;

/* NULL for an unknown op. */
static inline const op_definition *definition_of(const pdlvm_context *context, term_id name) {
    return term_get(context, name)->attachment;
}

static inline bool op_has_trait(const pdlvm_context *context, term_id name, uint32_t trait) {
    const op_definition *definition = definition_of(context, name);
    return definition && (definition->traits & trait);
}

/* Looks in the properties first, then in the attributes. */
static inline term_id op_attribute(const pdlvm_context *context, const ir_node *op, term_id name) {
    term_id found = op->properties ? attr_dictionary_get(context, op->properties, name) : 0;
    return found ? found : attr_dictionary_get(context, op->attributes, name);
}

/* Divides attributes as an op of that name holds them: the inherent ones, and the defaults of
 * those left out, become properties. Either result is 0 when empty. The names must differ, and
 * `entries` is reordered. */
bool op_divide_attributes(job *job, term_id name, attr_entry *entries, uint32_t count,
                          term_id *properties, term_id *attributes);

bool definition_is_inherent(const op_definition *definition, term_id attribute_name);
bool definition_infers_results(const op_definition *definition);

/* Appends the result types of an op about to be built with these operands and properties. */
bool definition_infer_results(job *job, const op_definition *definition, const pdlvm_ir *ir,
                              id_span operands, term_id properties, id_vec *types);

/* The values of one of the definition's groups. The op must fit its definition. */
id_span op_operand_group(const pdlvm_ir *ir, const ir_node *op, uint32_t group);

/* Checks the counts of operands, results, regions and successors, segment sizes and required
 * attributes. A misfit is PDLVM_ERR_INVALID_IR, at the op. */
bool op_fits_definition(job *job, const pdlvm_ir *ir, const ir_node *op,
                        const op_definition *definition);

#endif
