#include "rules/mlir_rules.h"

#include "base/recovery.h"
#include "ir/symbols.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "mlir/module.h"
#include "rules/pdl.h"

typedef struct {
    rule_builder builder;
    rule_file file;
    pdl_reader patterns;
    const ir_node *first_rewriter;
    bool has_matcher;
} file_reader;

static bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static bool is_named(const pdlvm_ir *ir, const ir_node *op, const char *symbol) {
    return strcmp(name_text(ir->context, ir_symbol_name(ir, op)), symbol) == 0;
}

static bool take_function(file_reader *self, const ir_node *function) {
    pdlvm_ir *ir = self->file.ir;
    bool is_matcher =
        is_named(ir, function, "matcher") && !is_named(ir, ir_parent_op(ir, function), "rewriters");
    self->has_matcher |= is_matcher;
    if (!is_matcher && !self->first_rewriter)
        self->first_rewriter = function;
    rule_begin(&self->builder, is_matcher ? RULE_INTERP_MATCHER : RULE_INTERP_REWRITER,
               ir_symbol_name(ir, function), origin_of(&self->file, function),
               range_of(&self->file, function));
    self->builder.rule.file = ir;
    self->builder.rule.function = function->id;
    return rule_finish(&self->builder);
}

/* Ops of other dialects are passed over, so that rules may share a file with IR. */
static bool take_op(file_reader *self, const ir_node *op) {
    const char *name = ir_op_name(self->file.ir, op);
    if (strcmp(name, "pdl.pattern") == 0)
        return pdl_read_pattern(&self->patterns, op);
    if (strcmp(name, "pdl_interp.func") == 0)
        return take_function(self, op);
    if (starts_with(name, "pdl.") || starts_with(name, "pdl_interp."))
        return RULE_ERROR(&self->file, op, "'%s' is outside any 'pdl.pattern' or 'pdl_interp.func'",
                          name);
    return true;
}

static bool take_all(file_reader *self) {
    const pdlvm_ir *ir = self->file.ir;
    const ir_node *root = ir_get(ir, ir->root);
    for (const ir_node *op = root; op->id;) {
        if (!take_op(self, op) && !job_recover(self->file.job))
            return false;
        op = op->name == ir->context->names.module ? ir_next_preorder(ir, op, root)
                                                   : ir_skip_preorder(ir, op, root);
    }
    return !self->first_rewriter || self->has_matcher ||
           RULE_ERROR(&self->file, self->first_rewriter,
                      "nothing can call this function: the file has none named @matcher");
}

/* Gives whether the set refers to the IR. Check the job. */
static bool read_file(job *job, rule_set *set, pdlvm_ir *ir) {
    file_reader self = {.builder = {job, .set = set}};
    self.patterns = (pdl_reader){&self.builder, &self.file, .names = {0}};
    if (mlir_read_module(job, ir, 1) && ir_verify(job, ir) &&
        rule_file_open(&self.file, job, ir, set->sources.count - 1))
        take_all(&self);
    pdl_reader_free(&self.patterns);
    rule_builder_free(&self.builder);
    job_free(job, self.file.translations);
    return self.has_matcher;
}

bool read_mlir_rules(job *job, rule_set *set, const pdlvm_input *input) {
    pdlvm_ir *ir = mlir_load_text(job, input);
    rule_index first = set->rules.count;
    if (ir && VEC_PUSH(job, &set->sources, (source_file){.source = ir->source})) {
        if (read_file(job, set, ir) && VEC_PUSH(job, &set->interp_files, ir))
            return job_ok(job);
        for (rule_index index = first; index < set->rules.count; index++)
            if (set->rules.items[index].file)
                rule_set_drop(set, index);
        ir->source = (source){0};
    }
    pdlvm_ir_destroy(ir);
    return job_ok(job);
}
