#include "images.h"

#include "vm/program.h"

buffer image_of(fixture *test, const pdlvm_program *program) {
    buffer image = {0};
    assert_ok(test, pdlvm_program_save(program, buffer_write, &image));
    return image;
}

pdlvm_status load_image(fixture *test, const buffer *image, uint64_t flags,
                        pdlvm_program **program) {
    pdlvm_input input = {.name = "image", .text = image->data, .size = image->size};
    pdlvm_load_options options = {.struct_size = sizeof options, .flags = flags};
    return pdlvm_program_load(test->context, &input, 1, &options, program);
}

void assert_same_image(const buffer *found, const buffer *expected) {
    assert_int_equal(found->size, expected->size);
    assert_memory_equal(found->data, expected->data, expected->size);
}

pdlvm_program *load_through_image(fixture *test, const pdlvm_input *files, size_t count) {
    fixture elsewhere;
    pdlvm_program *compiled, *program;
    assert_int_equal(fixture_open(&elsewhere), PDLVM_OK);
    assert_ok(&elsewhere, pdlvm_program_load(elsewhere.context, files, count, NULL, &compiled));
    buffer image = image_of(&elsewhere, compiled);
    assert_ok(test, load_image(test, &image, 0, &program));
    const id_vec *guards = &compiled->module.guards;
    assert_int_equal(program->module.guards.count, guards->count);
    assert_memory_equal(program->module.guards.items, guards->items,
                        guards->count * sizeof *guards->items);
    pdlvm_program_destroy(compiled);
    fixture_close(&elsewhere);

    buffer again = image_of(test, program);
    assert_same_image(&again, &image);
    buffer_clear(&again);
    buffer_clear(&image);
    return program;
}
