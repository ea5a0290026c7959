/* Reads an example back into a sketch, after rules have run on it. */
#include "cycles/example.h"

#include "ir/attribute.h"
#include "ir/handle.h"
#include "ir/walk.h"

typedef struct {
    sketch *sketch;
    const pdlvm_ir *ir;
    cell_id old_count; /* the cells below this are those that the example was built from */
    imported_ops *ops;
    cell_id values[MOST_IMPORTED_NODES]; /* by node */
} importer;

static cell_id built_as(const importer *self, item_kind kind, const ir_node *node) {
    /* A node that was freed and used again is of a later generation than the root. */
    if (op_handle(node).generation != pdlvm_ir_root(self->ir).generation)
        return 0;
    for (cell_id id = 1; id < self->old_count; id++)
        if (sketch_own(self->sketch, id, kind) && sketch_at(self->sketch, id)->node == node->id)
            return id;
    return 0;
}

/* A term that equals an unknown is taken to be a copy of it. Any other attribute may have been
 * computed from one, if there is one. */
static cell_id import_term(importer *self, item_kind kind, term_id term) {
    bool may_be_computed = false;
    for (cell_id id = 1; id < self->old_count; id++) {
        const cell *unknown = sketch_own(self->sketch, id, kind);
        if (!unknown || unknown->is_fixed || !unknown->term)
            continue;
        if (unknown->term == term)
            return id;
        may_be_computed = kind == PDLVM_KIND_ATTR;
    }
    return may_be_computed ? sketch_add(self->sketch, kind)
                           : sketch_add_term(self->sketch, kind, term);
}

/* `like` is the value that it may have its type from, or 0. */
static cell_id import_value(importer *self, ir_id node, cell_id like) {
    sketch *out = self->sketch;
    term_id type = ir_get(self->ir, node)->type;
    cell_id value = sketch_add(out, PDLVM_KIND_VALUE), known = sketch_at(out, like)->type;
    sketch_unify(out, sketch_type_of(out, value),
                 like && sketch_at(out, known)->term == type
                     ? known
                     : import_term(self, PDLVM_KIND_TYPE, type));
    return self->values[node] = value;
}

static cell_id operand_for(importer *self, ir_id node) {
    if (!self->values[node])
        self->values[node] = built_as(self, PDLVM_KIND_VALUE, ir_get(self->ir, node));
    return self->values[node] ? self->values[node] : import_value(self, node, 0);
}

/* An op whose result is returned stands for the one whose result was returned in that place. */
static cell_id find_origin(const importer *self, const ir_node *op, const pdlvm_ir *before) {
    cell_id survivor = built_as(self, PDLVM_KIND_OP, op);
    if (survivor || !before || !op->first_use)
        return survivor;
    id_span now = ir_operands(self->ir, example_end(self->ir));
    id_span then = ir_operands(before, example_end(before));
    for (uint32_t i = 0; i < now.count && i < then.count; i++)
        for (cell_id id = 1; now.items[i] == op->id && id < self->old_count; id++)
            if (sketch_own(self->sketch, id, PDLVM_KIND_OP) &&
                sketch_at(self->sketch, id)->node == then.items[i])
                return id;
    return 0;
}

static void import_attributes(importer *self, cell_id op, term_id dictionary) {
    const term *entries = attr_term(self->ir->context, dictionary, PDLVM_ATTR_DICTIONARY);
    for (uint32_t i = 0; i < entries->child_count; i += 2) {
        cell_id value = import_term(self, PDLVM_KIND_ATTR, entries->children[i + 1]);
        sketch_unify(self->sketch, sketch_attribute(self->sketch, op, entries->children[i]), value);
    }
}

static void import_op(importer *self, const ir_node *op, const pdlvm_ir *before) {
    sketch *out = self->sketch;
    cell_id id = sketch_add(out, PDLVM_KIND_OP), origin = find_origin(self, op, before);
    cell *added = sketch_at(out, id);
    added->term = op->name;
    id_span operands = ir_operands(self->ir, op), results = ir_results(self->ir, op);
    added->operands = sketch_empty_list(out, PDLVM_KIND_VALUES);
    for (uint32_t i = operands.count; i-- && !out->is_void;)
        added->operands =
            sketch_prepend(out, operand_for(self, operands.items[i]), added->operands);
    cell_list replaced = sketch_list(out, sketch_at(out, origin)->results);
    added->results = sketch_empty_list(out, PDLVM_KIND_VALUES);
    for (uint32_t i = results.count; i-- && !out->is_void;) {
        cell_id like = i < replaced.count ? replaced.items[i] : 0;
        added->results =
            sketch_prepend(out, import_value(self, results.items[i], like), added->results);
    }
    import_attributes(self, id, op->properties);
    import_attributes(self, id, op->attributes);
    added->is_fixed = added->is_absent = before != NULL;
    added->origin = origin;
    self->ops->of[op->id] = id;
}

static bool import_ops(sketch *out, const pdlvm_ir *ir, const pdlvm_ir *before, imported_ops *ops) {
    importer self = {out, ir, out->cells.count, ops, {0}};
    *ops = (imported_ops){{0}};
    out->is_void |= ir->next_node > MOST_IMPORTED_NODES;
    const ir_node *end = example_end(ir);
    for (const ir_node *op = ir_first_nested(ir, example_function(ir));
         op->id && op != end && !out->is_void; op = ir_get(ir, op->next))
        import_op(&self, op, before);
    for (uint32_t i = 0; !before && !out->is_void && i < end->operand_count; i++)
        sketch_at(out, self.values[ir_operand(ir, end, i)])->is_kept = true;
    sketch_propagate(out);
    return !out->is_void;
}

bool example_import_run(sketch *self, const pdlvm_ir *before, const pdlvm_ir *ir,
                        imported_ops *ops) {
    return import_ops(self, ir, before, ops);
}

bool example_import(sketch *self, const pdlvm_ir *ir) {
    imported_ops ops;
    return import_ops(self, ir, NULL, &ops);
}
