#include "engine.h"

#include <string.h>

engine engine_open_file(fixture *test, pdlvm_input file, const char *input) {
    engine opened;
    assert_ok(test, pdlvm_program_load(test->context, &file, 1, NULL, &opened.program));
    assert_ok(test, pdlvm_vm_create(opened.program, &opened.vm));
    opened.ir = module_from_text(test, input, 0);
    return opened;
}

engine engine_open(fixture *test, const char *rules, const char *input) {
    return engine_open_file(test, text_input("rules", rules), input);
}

void engine_close(engine *opened) {
    pdlvm_ir_destroy(opened->ir);
    pdlvm_vm_destroy(opened->vm);
    pdlvm_program_destroy(opened->program);
    *opened = (engine){0};
}

/* `places` has each op's place in the walk, by its id, which does not count. */
static void add_uses(buffer *to, const pdlvm_ir *ir, const uint32_t *places, pdlvm_value value) {
    buffer_add(to, "\nuses:");
    for (pdlvm_use use = pdlvm_value_first_use(ir, value); use.user.id;
         use = pdlvm_use_next(ir, use))
        buffer_add(to, " %u.%zu", places[use.user.id], use.operand);
}

static void add_uses_of_blocks(buffer *to, const pdlvm_ir *ir, const uint32_t *places,
                               pdlvm_region region) {
    for (pdlvm_block block = pdlvm_region_first_block(ir, region); block.id;
         block = pdlvm_block_next(ir, block)) {
        for (size_t i = 0; i < pdlvm_block_argument_count(ir, block); i++)
            add_uses(to, ir, places, pdlvm_block_argument(ir, block, i));
        buffer_add(to, "\nedges:");
        for (pdlvm_edge edge = pdlvm_block_first_edge(ir, block); edge.branch.id;
             edge = pdlvm_edge_next(ir, edge))
            buffer_add(to, " %u.%zu", places[edge.branch.id], edge.successor);
    }
}

void add_snapshot(buffer *to, const pdlvm_ir *ir) {
    pdlvm_print_options options = {sizeof options,
                                   .flags = PDLVM_PRINT_GENERIC | PDLVM_PRINT_LOCATIONS};
    assert_int_equal(pdlvm_ir_print(ir, &options, buffer_write, to), PDLVM_OK);
    pdlvm_op root = pdlvm_ir_root(ir);
    uint32_t last_id = 0, count = 0;
    for (pdlvm_op op = root; op.id; op = pdlvm_walk_preorder(ir, root, op))
        last_id = op.id > last_id ? op.id : last_id;
    uint32_t *places = test_calloc((size_t)last_id + 1, sizeof *places);
    for (pdlvm_op op = root; op.id; op = pdlvm_walk_preorder(ir, root, op))
        places[op.id] = count++;
    for (pdlvm_op op = root; op.id; op = pdlvm_walk_preorder(ir, root, op)) {
        for (size_t i = 0; i < pdlvm_op_result_count(ir, op); i++)
            add_uses(to, ir, places, pdlvm_op_result(ir, op, i));
        for (size_t i = 0; i < pdlvm_op_region_count(ir, op); i++)
            add_uses_of_blocks(to, ir, places, pdlvm_op_region(ir, op, i));
    }
    test_free(places);
}

void assert_same_text(const char *found, const char *expected) {
    if (strcmp(found, expected) == 0)
        return;
    fprintf(stderr, "expected:\n%s\nfound:\n%s\n", expected, found);
    fail();
}

void assert_module_is(fixture *test, const pdlvm_ir *ir, const char *expected) {
    pdlvm_ir *model = module_from_text(test, expected, 0);
    buffer wanted = {0};
    buffer_add(&wanted, "%s", module_text(test, model, PDLVM_PRINT_GENERIC));
    pdlvm_ir_destroy(model);
    assert_same_text(module_text(test, ir, PDLVM_PRINT_GENERIC), buffer_text(&wanted));
    buffer_clear(&wanted);
}

pdlvm_op op_named(const pdlvm_ir *ir, const char *name) {
    pdlvm_op op = pdlvm_ir_root(ir);
    while (op.id && strcmp(pdlvm_op_name(ir, op), name) != 0)
        op = pdlvm_walk_preorder(ir, pdlvm_ir_root(ir), op);
    assert_int_not_equal(op.id, 0);
    return op;
}

size_t count_ops_named(const pdlvm_ir *ir, const char *name) {
    size_t count = 0;
    pdlvm_op root = pdlvm_ir_root(ir);
    for (pdlvm_op op = root; op.id; op = pdlvm_walk_preorder(ir, root, op))
        count += strcmp(pdlvm_op_name(ir, op), name) == 0;
    return count;
}

bool add_file(buffer *to, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char piece[4096];
    while (!feof(file) && !ferror(file))
        buffer_write(piece, fread(piece, 1, sizeof piece, file), to);
    fclose(file);
    return true;
}

uint32_t random_below(uint64_t *seed, size_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return bound ? (uint32_t)((*seed >> 33) % bound) : 0;
}
