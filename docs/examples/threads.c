/* Rewrites three modules at once, with one program. */
#include <pdlvm/pdlvm.h>

#include <pthread.h>
#include <string.h>

typedef struct {
    const pdlvm_program *program;
    pdlvm_ir *ir;
    pdlvm_status status;
    pthread_t thread;
} task;

static void *rewrite(void *argument) {
    task *self = argument;
    pdlvm_vm *vm;
    self->status = pdlvm_vm_create(self->program, &vm);
    if (!self->status)
        self->status = pdlvm_apply(vm, self->ir, NULL);
    pdlvm_vm_destroy(vm);
    return NULL;
}

static pdlvm_status read_square(pdlvm_context *context, int side, pdlvm_ir **ir) {
    char text[128];
    snprintf(text, sizeof text,
             "%%side = arith.constant %d : i32\n"
             "%%area = arith.muli %%side, %%side : i32\n"
             "\"demo.use\"(%%area) : (i32) -> ()\n",
             side);
    pdlvm_input input = {.name = "square.mlir", .text = text, .size = strlen(text)};
    return pdlvm_ir_read(context, &input, NULL, ir);
}

enum { TASK_COUNT = 3 };

int main(void) {
    pdlvm_context_options options = {.struct_size = sizeof options,
                                     .on_diagnostic = pdlvm_print_diagnostic,
                                     .diagnostic_user = stderr};
    pdlvm_input rules = {.name = PATTERNS_DIR "/arith.pdll"};
    pdlvm_context *context = NULL;
    pdlvm_program *program = NULL;
    bool failed = pdlvm_context_create(&options, &context) ||
                  pdlvm_program_load(context, &rules, 1, NULL, &program);

    task tasks[TASK_COUNT] = {{0}};
    int started = 0;
    while (!failed && started < TASK_COUNT) {
        task *next = &tasks[started];
        next->program = program;
        failed = read_square(context, started + 2, &next->ir) ||
                 pthread_create(&next->thread, NULL, rewrite, next);
        started += !failed;
    }
    for (task *each = tasks; each < tasks + started; each++) {
        pthread_join(each->thread, NULL);
        pdlvm_op first = pdlvm_block_first_op(each->ir, pdlvm_ir_body(each->ir));
        failed |=
            each->status || pdlvm_op_print(each->ir, first, NULL, pdlvm_write_to_file, stdout);
    }

    for (int i = 0; i < TASK_COUNT; i++)
        pdlvm_ir_destroy(tasks[i].ir);
    pdlvm_program_destroy(program);
    pdlvm_context_destroy(context);
    return failed;
}
