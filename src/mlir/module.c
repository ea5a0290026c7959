#include "mlir/module.h"

#include "ir/build.h"
#include "ir/location.h"
#include "mlir/conversion_advice.h"
#include "mlir/read_ahead.h"
#include "pdlvm/ir.h"

static bool read_top_level(op_reader *reader, ir_node *block) {
    scanner *in = reader->in;
    scope_mark mark = scope_enter(&reader->names);
    while (!scan_at_end(in)) {
        bool is_read;
        if (*in->at == '#' || *in->at == '!')
            is_read = read_alias_definition(&reader->terms);
        else if (*in->at == '{')
            is_read = skip_trailer(&reader->terms);
        else
            is_read = read_next_ops(reader, &reader->file, block);
        if (!is_read)
            return false;
    }
    return scope_leave(&reader->names, mark) && scopes_check_resolved(&reader->names);
}

static bool resolve_later_locations(op_reader *reader) {
    for (uint32_t i = 0; i < reader->later_locations.count; i++) {
        later_location later = reader->later_locations.items[i];
        term_id attribute = resolve_location_alias(&reader->terms, later.alias);
        if (!attribute)
            return false;
        ir_location_resolve(reader->ir, later.location, attribute);
    }
    return true;
}

/* Whether the op can be the root as it stands, even if the IR is never verified. */
static bool is_whole_module(const pdlvm_ir *ir, const ir_node *op) {
    id_span regions = ir_regions(ir, op);
    return op->name == ir->context->names.module && !op->next && !op->operand_count &&
           regions.count == 1 && ir_get(ir, regions.items[0])->first_child;
}

static bool set_root(job *job, pdlvm_ir *ir, ir_node *block) {
    ir_node *root = ir_get(ir, block->first_child);
    if (is_whole_module(ir, root)) {
        ir_unlink(ir, root);
        root->parent = 0;
        ir_block_release(ir, block);
    } else {
        ir_node *region = ir_region_build(job, ir);
        if (!region)
            return false;
        ir_link(ir, block, region, 0);
        root = ir_op_build(job, ir,
                           &(ir_op_parts){.name = ir->context->names.module,
                                          .location = ir_location_at(0),
                                          .regions = {&region->id, 1}});
        if (!root)
            return false;
    }
    ir->root = root->id;
    return true;
}

static bool read_file(op_reader *reader) {
    job *job = reader->job;
    pdlvm_ir *ir = reader->ir;
    ir_node *block = ir_block_build(job, ir);
    if (block && read_trailers(&reader->terms, NULL) && read_top_level(reader, block) &&
        resolve_later_locations(reader) && set_root(job, ir, block)) {
        ir->aliases = term_reader_body_aliases(&reader->terms);
        ir->resources = resource_table_pack(job, &reader->terms.resources);
    }
    return job_ok(job);
}

/* MLIR takes a NUL between tokens for a space, and the scanner takes it for the end. */
static void blank_out_nuls(source *file) {
    char *end = file->text + file->size;
    if (LIKELY(!memchr(file->text, '\0', file->size)))
        return;
    enum { BETWEEN, IN_STRING, IN_COMMENT } state = BETWEEN;
    for (char *at = file->text; at < end; at++) {
        if (*at == '\n')
            state = BETWEEN;
        else if (state == IN_STRING && *at == '\\')
            at++;
        else if (state != IN_COMMENT && *at == '"')
            state = state == IN_STRING ? BETWEEN : IN_STRING;
        else if (state == BETWEEN && at[0] == '/' && at[1] == '/')
            state = IN_COMMENT;
        else if (state == BETWEEN && !*at)
            *at = ' ';
    }
}

pdlvm_ir *mlir_load_text(job *job, const pdlvm_input *input) {
    pdlvm_ir *ir = ir_create_empty(job);
    if (!ir || !source_load(job, input, &ir->source) || !require_text(job, &ir->source)) {
        pdlvm_ir_destroy(ir);
        return NULL;
    }
    blank_out_nuls(&ir->source);
    return ir;
}

bool mlir_read_module(job *job, pdlvm_ir *ir, uint64_t jobs) {
    op_reader reader;
    op_reader_open(&reader, job, ir);
    reader.jobs = jobs;
    bool is_read = job_ok(job) && read_file(&reader);
    op_reader_close(&reader);
    return is_read;
}
