#include "compile/mlir_rules.h"

#include "compile/interp.h"
#include "ir/symbols.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "mlir/module.h"
#include "rules/pdl.h"
#include "rules/pdl_text.h"

typedef struct {
    compiler *compiler;
    rule_file file;
    pdl_reader patterns;
    interp_lowering functions;
    id_vec matchers; /* each with its rank; they wait until all rewriters are known */
    const ir_node *first_rewriter;
    uint32_t patterns_taken; /* from the text, and yet to be passed over in the IR */
} file_compiler;

static bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static bool take_function(file_compiler *self, const ir_node *function) {
    const pdlvm_ir *ir = self->file.ir;
    if (strcmp(name_text(ir->context, ir_symbol_name(ir, function)), "matcher") == 0 &&
        strcmp(name_text(ir->context, ir_symbol_name(ir, ir_parent_op(ir, function))),
               "rewriters") != 0) {
        uint32_t rank = self->compiler->next_rank++;
        return id_vec_append(self->file.job, &self->matchers, WORDS(function->id, rank));
    }
    self->first_rewriter = self->first_rewriter ? self->first_rewriter : function;
    return lower_rewriter(&self->functions, function);
}

/* Ops of other dialects are passed over, so that rules may share a file with IR. */
static bool take_op(file_compiler *self, const ir_node *op) {
    const char *name = ir_op_name(self->file.ir, op);
    bool is_pattern = strcmp(name, "pdl.pattern") == 0;
    if (is_pattern && self->patterns_taken) {
        self->patterns_taken--;
        return true;
    }
    if (is_pattern)
        return pdl_read_pattern(&self->patterns, &self->file, op) &&
               compile_rule(self->compiler, &self->patterns.rule);
    if (strcmp(name, "pdl_interp.func") == 0)
        return take_function(self, op);
    if (starts_with(name, "pdl.") || starts_with(name, "pdl_interp."))
        return RULE_ERROR(&self->file, op, "'%s' is outside any 'pdl.pattern' or 'pdl_interp.func'",
                          name);
    return true;
}

static bool take_all(file_compiler *self) {
    const pdlvm_ir *ir = self->file.ir;
    const ir_node *root = ir_get(ir, ir->root);
    for (const ir_node *op = root; op->id;) {
        if (!take_op(self, op))
            return false;
        op = op->name == ir->context->names.module ? ir_next_preorder(ir, op, root)
                                                   : ir_skip_preorder(ir, op, root);
    }
    if (self->first_rewriter && !self->matchers.count)
        return RULE_ERROR(&self->file, self->first_rewriter,
                          "nothing can call this function: the file has none named @matcher");
    for (uint32_t i = 0; i < self->matchers.count; i += 2)
        if (!lower_matcher(&self->functions, ir_get(ir, self->matchers.items[i]),
                           self->matchers.items[i + 1]))
            return false;
    return true;
}

static bool take_file(file_compiler *self) {
    rule_file *file = &self->file;
    return pdl_take_plain_text(file, compiler_take_pattern, self->compiler,
                               &self->patterns_taken) ||
           (job_ok(file->job) && mlir_read_module(file->job, file->ir) &&
            ir_verify(file->job, file->ir) && rule_file_make_meanings(file) && take_all(self));
}

static bool compile_file(compiler *self, pdlvm_ir *ir) {
    file_compiler state = {.compiler = self};
    state.functions = (interp_lowering){.compiler = self, .file = &state.file};
    bool ok = rule_file_open(&state.file, self->job, ir, self->module->sources.count - 1) &&
              take_file(&state);
    pdl_reader_free(self->job, &state.patterns);
    interp_lowering_free(&state.functions);
    VEC_FREE(self->job, &state.matchers);
    rule_file_close(&state.file);
    return ok;
}

bool compile_mlir_rules(compiler *self, const pdlvm_input *input) {
    pdlvm_ir *ir = mlir_load_text(self->job, input);
    bool ok = ir && VEC_PUSH(self->job, &self->module->sources, (bc_source){.source = ir->source});
    if (ok) {
        ok = compile_file(self, ir);
        ir->source = (source){0};
    }
    pdlvm_ir_destroy(ir);
    return ok;
}
