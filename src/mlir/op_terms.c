/* Counts the bulky terms that a module's ops will write, since aliases are defined ahead of it.
 * Aliases are numbered in the order of this walk, which is MLIR's. */
#include "ir/location.h"
#include "ir/term_bulk.h"
#include "ir/walk.h"
#include "mlir/op_printer.h"

/* A place in the IR's own text is short, and seldom that of many ops. */
static void count_location(op_printer *printer, const ir_node *node) {
    if (LIKELY(!(printer->flags & PDLVM_PRINT_LOCATIONS)))
        return;
    ir_location location = ir_get_cold(printer->ir, node->id)->location;
    if (!(location & IR_LOCATION_IN_TEXT))
        count_occurrence(&printer->terms,
                         ir_location_attribute(printer->job, printer->ir, location));
}

static void count_types(op_printer *printer, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        count_occurrence(&printer->terms, ir_get(printer->ir, values.items[i])->type);
}

/* An op's dictionary is written in place, with no alias. */
static void count_entries(op_printer *printer, term_id attributes) {
    const term *found = term_get(printer->context, attributes);
    if (attributes && attr_kind(printer->context, attributes) != PDLVM_ATTR_DICTIONARY)
        count_occurrence(&printer->terms, attributes);
    else
        for (uint32_t i = 1; i < found->child_count; i += 2)
            count_occurrence(&printer->terms, found->children[i]);
}

static bool has_bulky_type(const op_printer *printer, id_span values) {
    for (uint32_t i = 0; i < values.count; i++)
        if (term_is_bulky(printer->context, ir_get(printer->ir, values.items[i])->type))
            return true;
    return false;
}

static bool may_write_bulky_term(const op_printer *printer, const ir_node *op) {
    return (op->state & IR_HAS_REGIONS) || term_is_bulky(printer->context, op->properties) ||
           term_is_bulky(printer->context, op->attributes) ||
           has_bulky_type(printer, ir_operands(printer->ir, op)) ||
           has_bulky_type(printer, ir_results(printer->ir, op));
}

/* Gives the region that comes next, or 0 at the end of the op. Only printing tells which terms
 * custom syntax shows, and which it takes apart. */
static ir_id continue_op(op_view *view) {
    op_printer *printer = view->printer;
    if (view->definition)
        return continue_custom_op(view);
    ir_fetch_for_later_regions(printer->ir, view->op);
    ir_id region = id_span_at(ir_regions(printer->ir, view->op), view->regions_done);
    if (!region) {
        count_types(printer, ir_operands(printer->ir, view->op));
        count_types(printer, ir_results(printer->ir, view->op));
        count_entries(printer, view->op->properties);
        count_entries(printer, view->op->attributes);
    }
    return region;
}

/* Gives the first op of the blocks from `id` on. */
static ir_id enter_blocks(op_printer *printer, ir_id id) {
    for (; id; id = ir_get(printer->ir, id)->next) {
        const ir_node *block = ir_get(printer->ir, id);
        id_span arguments = ir_arguments(printer->ir, block);
        uint32_t named = block->prev ? 0 : VEC_LAST(&printer->open_ops).arguments_named;
        for (uint32_t i = named; i < arguments.count; i++) {
            count_types(printer, (id_span){arguments.items + i, 1});
            count_location(printer, ir_get(printer->ir, arguments.items[i]));
        }
        if (block->first_child)
            return block->first_child;
    }
    return 0;
}

static void count_tree(op_printer *printer, const ir_node *op) {
    const pdlvm_ir *ir = printer->ir;
    for (op_view view; job_ok(printer->job);) {
        ir_id region = 0;
        if (!op->id) {
            view = printer->open_ops.items[--printer->open_ops.count];
            finish_region(&view);
            op = view.op;
            region = continue_op(&view);
        } else if (may_write_bulky_term(printer, op)) {
            view = (op_view){.printer = printer, .op = op};
            if (!(printer->flags & PDLVM_PRINT_GENERIC))
                choose_custom_syntax(&view);
            region = continue_op(&view);
        }
        if (region) {
            if (VEC_PUSH(printer->job, &printer->open_ops, view))
                op = ir_get(ir, enter_blocks(printer, ir_get(ir, region)->first_child));
            continue;
        }
        count_location(printer, op);
        if (!printer->open_ops.count)
            return;
        op = op->next ? ir_next_in_block(ir, op)
                      : ir_get(ir, enter_blocks(printer, ir_parent(ir, op)->next));
    }
}

static pdlvm_status discard(const char *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    return PDLVM_OK;
}

void count_terms(op_printer *printer, const ir_node *root) {
    if (!(printer->flags & PDLVM_PRINT_LOCATIONS) && !context_has_bulky_terms(printer->context))
        return;
    pdlvm_writer writer = printer->out.writer;
    printer->out.writer = discard;
    printer->terms.is_counting = true;
    count_tree(printer, root);
    printer->terms.is_counting = false;
    printer->out.writer = writer;
    printer->out.size = 0;
}
