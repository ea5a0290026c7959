/* The ways to write a program out. */
#include "bytecode/disassembler.h"
#include "bytecode/drawing.h"
#include "bytecode/image.h"
#include "compile/compile.h"
#include "vm/program.h"

static pdlvm_status write_with(void (*write)(text *out, const pdlvm_program *program),
                               const pdlvm_program *program, pdlvm_writer writer, void *user) {
    job job = context_job(program->context);
    text out = {.job = &job, .writer = writer, .writer_user = user};
    if (job_check_writer(&job, writer))
        write(&out, program);
    text_finish(&out);
    return job.status;
}

static void write_rules(text *out, const pdlvm_program *program) {
    if (program->rules)
        rule_set_print(out, program->rules);
    else
        (void)JOB_FAIL(out->job, PDLVM_ERR_ARGUMENT,
                       (pdlvm_place){.file = program->module.image.name},
                       "an image holds only bytecode; give its rule files instead");
}

static void write_bytecode(text *out, const pdlvm_program *program) {
    bc_disassemble(out, &program->module);
}

static void write_drawing(text *out, const pdlvm_program *program) {
    bc_draw_matcher(out, &program->module);
}

static void write_image(text *out, const pdlvm_program *program) {
    bc_module saved = program->module, probe = {0};
    text probe_image = {.job = out->job};
    saved.keeps_folders = program->saves_folders;
    if (program->saves_probe && compile_probe(out->job, program->rules, &probe)) {
        probe.keeps_folders = program->saves_folders;
        bc_write_image(&probe_image, &probe);
        saved.probe_image = (pdlvm_string){probe_image.data, probe_image.size};
    }
    if (job_ok(out->job))
        bc_write_image(out, &saved);
    text_finish(&probe_image);
    bc_module_free(out->job, &probe);
}

pdlvm_status pdlvm_program_print_rules(const pdlvm_program *program, pdlvm_writer writer,
                                       void *user) {
    return write_with(write_rules, program, writer, user);
}

pdlvm_status pdlvm_program_disassemble(const pdlvm_program *program, pdlvm_writer writer,
                                       void *user) {
    return write_with(write_bytecode, program, writer, user);
}

pdlvm_status pdlvm_program_draw(const pdlvm_program *program, pdlvm_writer writer, void *user) {
    return write_with(write_drawing, program, writer, user);
}

pdlvm_status pdlvm_program_save(const pdlvm_program *program, pdlvm_writer writer, void *user) {
    return write_with(write_image, program, writer, user);
}
