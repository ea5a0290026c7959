#include "rule_runs.h"

#include "bytecode/image.h"
#include "explain/probe.h"
#include "pdlvm/source.h"
#include "round_trip.h"

#include <string.h>

enum { EXPLAINED_OPS = 8 };

static const char stock_module[] =
    "func.func @f(%x: i32, %y: f32) -> i32 {\n"
    "  %zero = arith.constant 0 : i32\n"
    "  %sum = arith.addi %x, %zero : i32\n"
    "  %p:2 = \"t.p\"() {k = 1 : i32, ks = [1, \"a\"]} : () -> (i32, tensor<2xf32>)\n"
    "  %r = \"t.root\"(%p#0, %sum) ({\n"
    "  ^body(%a: i32):\n"
    "    \"t.yield\"(%a, %y) : (i32, f32) -> ()\n"
    "  }) {value = 2.5 : f32} : (i32, i32) -> i32\n"
    "  return %r : i32\n"
    "}";

static pdlvm_status discard(const char *data, size_t size, void *user) {
    (void)user;
    buffer copy = {0}; /* so that the sanitizer sees the bytes being read */
    buffer_write(data, size, &copy);
    buffer_clear(&copy);
    return PDLVM_OK;
}

static pdlvm_run_options small_budgets(void) {
    return (pdlvm_run_options){.struct_size = sizeof(pdlvm_run_options),
                               .max_rewrites = 24,
                               .max_edits = 1000,
                               .max_steps = 10000};
}

static bool apply_with(session *self, const pdlvm_program *program, pdlvm_ir *ir,
                       const pdlvm_run_options *options) {
    pdlvm_vm *vm;
    bool settled = must_succeed(self, pdlvm_vm_create(program, &vm), "a VM is made", NULL) &&
                   succeeded(self, pdlvm_apply(vm, ir, options));
    pdlvm_vm_destroy(vm);
    must_succeed(self, pdlvm_ir_verify(ir), "the IR is valid after a run", NULL);
    return settled;
}

void apply_briefly(session *self, const pdlvm_program *program, pdlvm_ir *ir) {
    pdlvm_run_options options = small_budgets();
    (void)apply_with(self, program, ir, &options);
}

static pdlvm_status serve_include(const char *name, const char *includer, pdlvm_input *found,
                                  void *included) {
    (void)includer;
    *found = *(const pdlvm_input *)included;
    found->name = name;
    return PDLVM_OK;
}

static pdlvm_status load(session *self, const rule_trial *trial, uint64_t flags,
                         pdlvm_program **program) {
    pdlvm_input included = trial->included;
    pdlvm_load_options options = {.struct_size = sizeof options,
                                  .flags = flags | PDLVM_LOAD_ALLOW_UNBOUND,
                                  .on_include = serve_include,
                                  .include_user = &included};
    return pdlvm_program_load(self->context, &trial->rules, 1, &options, program);
}

/* NULL if the rules have redefined the stock module's ops so that it cannot be read either. */
static pdlvm_ir *read_ir(session *self, const rule_trial *trial) {
    pdlvm_ir *ir = NULL;
    pdlvm_input stock = text_input("stock.mlir", stock_module);
    if (!trial->ir.size || !succeeded(self, pdlvm_ir_read(self->context, &trial->ir, NULL, &ir)))
        (void)succeeded(self, pdlvm_ir_read(self->context, &stock, NULL, &ir));
    return ir;
}

static pdlvm_status hear_explanation(const pdlvm_explanation *explanation, void *user) {
    discard(explanation->reason, strlen(explanation->reason), user);
    const pdlvm_place *place = &explanation->in_rules;
    return place->line_text ? discard(place->line_text, place->line_size, user) : PDLVM_OK;
}

static void match_and_explain(session *self, const pdlvm_program *program, pdlvm_ir *ir,
                              bool explains) {
    pdlvm_run_options options = small_budgets();
    pdlvm_vm *vm;
    if (!must_succeed(self, pdlvm_vm_create(program, &vm), "a VM is made", NULL))
        return;
    (void)succeeded(self, pdlvm_match(vm, ir, &options, NULL, NULL));
    pdlvm_op root = pdlvm_ir_root(ir), op = root;
    for (int i = 0; explains && i < EXPLAINED_OPS && (op = pdlvm_walk_preorder(ir, root, op)).id;
         i++)
        (void)succeeded(self, pdlvm_explain(vm, ir, op, &options, hear_explanation, NULL));
    pdlvm_vm_destroy(vm);
}

static void show(session *self, const pdlvm_program *program) {
    must_succeed(self, pdlvm_program_disassemble(program, discard, NULL), "a program is listed",
                 NULL);
    must_succeed(self, pdlvm_program_draw(program, discard, NULL), "a program is drawn", NULL);
    for (size_t rule = 0; rule < pdlvm_program_rule_count(program); rule++)
        hear_explanation(&(pdlvm_explanation){.reason = pdlvm_program_rule_name(program, rule),
                                              .in_rules = pdlvm_program_rule_place(program, rule)},
                         NULL);
}

/* The input's size picks the driver, so that the fuzzer tries all and each finding repeats. */
static pdlvm_run_options options_for(const rule_trial *trial) {
    pdlvm_run_options options = small_budgets();
    options.driver = (pdlvm_driver)(trial->ir.size % (PDLVM_SINGLE_WALK + 1));
    return options;
}

static bool is_explainable(const pdlvm_program *program) {
    return program->rules || program->module.is_probe || program->module.probe_image.size;
}

/* Leaves `result` empty unless the rules settle. A thorough run also traces and explains. */
static void run(session *self, const pdlvm_program *program, const rule_trial *trial,
                bool is_thorough, buffer *result) {
    pdlvm_ir *ir = read_ir(self, trial);
    if (!ir)
        return;
    pdlvm_run_options options = options_for(trial);
    if (is_thorough) {
        match_and_explain(self, program, ir, is_explainable(program));
        options.trace = discard;
    }
    if (!apply_with(self, program, ir, &options) ||
        !print_mlir(self, ir, PDLVM_PRINT_GENERIC, result))
        buffer_clear(result);
    else if (is_thorough)
        check_mlir_round_trip(self, ir);
    pdlvm_ir_destroy(ir);
}

/* For rules that have loaded in another way. The budgets count differently, so either may stop. */
static void check_agrees(const rule_trial *trial, bool as_probe, const buffer *expected) {
    session *self = session_open();
    pdlvm_program *program;
    buffer result = {0};
    if (must_succeed(self, load(self, trial, 0, &program), "the rules load again", NULL)) {
        job job = context_job(program->context);
        pdlvm_program *probe =
            as_probe && is_explainable(program) ? link_probe(&job, program) : NULL;
        run(self, probe ? probe : program, trial, as_probe, &result);
        pdlvm_program_destroy(probe);
    }
    if (result.size && expected->size)
        require_same(expected, &result, "the rules give the same IR however they are loaded");
    buffer_clear(&result);
    pdlvm_program_destroy(program);
    session_close(self);
}

void check_rules(const rule_trial *trial) {
    session *self = session_open();
    pdlvm_program *program;
    buffer image = {0}, result = {0};
    bool loads = succeeded(self, load(self, trial, PDLVM_LOAD_LINT, &program));
    if (loads) {
        must_succeed(self, pdlvm_program_save(program, buffer_write, &image), "rules save", NULL);
        if (program->rules)
            must_succeed(self, pdlvm_program_print_rules(program, discard, NULL), "rules print",
                         NULL);
        run(self, program, trial, false, &result);
    } else if (!trial->rules.size || *trial->rules.text != *IMAGE_MAGIC) {
        require(!self->found_malformed_code, "the compiler makes only bytecode that verifies");
    }
    pdlvm_program_destroy(program);
    session_close(self);
    if (loads) {
        rule_trial saved = *trial;
        saved.rules = (pdlvm_input){"rules.pdlbc", buffer_text(&image), .size = image.size};
        check_agrees(&saved, false, &result);
        check_agrees(trial, true, &result);
    }
    buffer_clear(&image);
    buffer_clear(&result);
}

void check_image(const rule_trial *trial) {
    session *self = session_open();
    pdlvm_program *program;
    if (succeeded(self, load(self, trial, 0, &program))) {
        buffer result = {0};
        show(self, program);
        must_succeed(self, pdlvm_program_save(program, discard, NULL), "an image saves", NULL);
        run(self, program, trial, true, &result);
        buffer_clear(&result);
    }
    pdlvm_program_destroy(program);
    session_close(self);
}

static void check_name(const pdlvm_name *name, void *user) {
    const pdlvm_place *start = &name->span.start, *end = &name->span.end;
    *(size_t *)user += strlen(name->name) + strlen(name->signature) + strlen(name->comment);
    require(start->line && (start->line < end->line ||
                            (start->line == end->line && start->column <= end->column)),
            "a name has a span");
}

/* Completion reads up to the end of the text, which is as good as any other place. */
void check_for_editor(const rule_trial *trial) {
    session *self = session_open();
    pdlvm_input included = trial->included;
    pdlvm_load_options options = {
        .struct_size = sizeof options, .on_include = serve_include, .include_user = &included};
    size_t bytes = 0;
    must_succeed(self,
                 pdlvm_source_names(self->context, &trial->rules, &options, 0, check_name, &bytes),
                 "any text has its names listed", NULL);
    must_succeed(self,
                 pdlvm_source_completions(self->context, &trial->rules, &options, UINT32_MAX,
                                          UINT32_MAX, check_name, &bytes),
                 "any text has completions", NULL);
    session_close(self);
}
