#include "ir/properties.h"

#include "ir/definition.h"

bool ir_note_properties(job *job, pdlvm_ir *ir, term_id op_name, term_id properties) {
    ir->observed.has_undeclared_properties = true;
    /* What one rewrite builds must not change what others do, for their order may vary. */
    if (ir->journal.rewrite)
        return true;
    id_span pairs = term_children(attr_term(ir->context, properties, PDLVM_ATTR_DICTIONARY));
    for (uint32_t i = 0; i < pairs.count; i += 2) {
        uint64_t key = map_key(op_name, pairs.items[i]);
        if (UNLIKELY(!map_get(&ir->observed.property_names, key)) &&
            !map_put(job, &ir->observed.property_names, key, true))
            return false;
    }
    return true;
}

bool ir_belongs_in_properties(const pdlvm_ir *ir, term_id op_name, term_id name,
                              attribute_origin origin) {
    const pdlvm_context *context = ir->context;
    bool is_copied = false;
    /* The root comes last, and has the first say. */
    for (uint32_t i = ir->journal.matched.count; i--;) {
        const ir_node *op = ir_get(ir, ir->journal.matched.items[i]);
        term_id property = attr_dictionary_get(context, op->properties, name);
        if (op->name == op_name && op_attribute(context, op, name))
            return property != 0;
        is_copied |= origin == GIVEN_IN_DICTIONARY && property && !definition_of(context, op->name);
    }
    return (is_copied && !definition_of(context, op_name)) ||
           (origin != GIVEN_BY_NAME &&
            map_get(&ir_whole(ir)->observed.property_names, map_key(op_name, name)));
}
