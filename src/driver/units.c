#include "driver/units.h"

#include "ir/definition.h"
#include "ir/symbols.h"
#include "ir/walk.h"

/* No value may lead into a unit or out of it, and the op itself must stay as it is. */
static const char *why_no_unit(const run *self, const ir_node *op) {
    if (op->operand_count || op->result_count || ir_parent(self->ir, op)->argument_count)
        return "may share values with the ops beside it";
    if (prefilter_may_take_bare_op(&self->vm->phase->prefilter, op->name))
        return "may itself be the root of a rule";
    if (op_has_trait(self->ir->context, op->name, TRAITS_OF_REMOVAL))
        return "may itself be removed as unused";
    return NULL;
}

/* Confined rules may leave work for a second pass, which a single walk does not have. */
static const char *call_that_reaches_out(const run *self) {
    const pdlvm_program *program = self->vm->program;
    bool can_confine = !self->scope->parent && self->options.driver != PDLVM_SINGLE_WALK;
    return program->far_call || can_confine ? program->far_call : program->outer_call;
}

bool find_units(run *self, id_vec *units) {
    pdlvm_ir *ir = self->ir;
    if (call_that_reaches_out(self))
        return run_keep_to_one_thread(self, call_that_reaches_out(self),
                                      "is called by the rules, and may reach outside a function");
    if (self->scope->parent && !op_has_trait(ir->context, self->scope->name, TRAIT_ISOLATED))
        return run_keep_to_one_thread(self, ir_op_name(ir, self->scope),
                                      "is the scope, and is not isolated");
    for (const ir_node *op = ir_first_nested(ir, self->scope); op->id;
         op = ir_next_sibling(ir, op)) {
        const char *obstacle = why_no_unit(self, op);
        if (obstacle) {
            units->count = 0;
            return run_keep_to_one_thread(self, ir_op_name(ir, op), obstacle);
        }
        if (!VEC_PUSH(&self->vm->job, units, op->id))
            return false;
    }
    if (self->vm->program->outer_call && units->count == 1) {
        units->count = 0;
        return run_keep_to_one_thread(self, ir_op_name(ir, self->scope), "holds only one op");
    }
    if (self->vm->program->outer_call &&
        !ir_symbols_list_outer(&self->vm->job, ir, VEC_SPAN(units)))
        return false;
    if (self->options.driver == PDLVM_GREEDY)
        id_vec_reverse(units);
    return true;
}

bool pdlvm_program_stays_within(const pdlvm_program *program, const char *name) {
    const bc_module *module = &program->module;
    for (uint32_t i = 0; i < module->phases.count; i++)
        if ((module->phases.items[i].settings.clean_up & PDLVM_CLEAN_UP_SYMBOLS) ||
            prefilter_may_take_bare_op(&program->phases[i].prefilter,
                                       name_find(program->context, name)))
            return false;
    return !program->far_call && !program->outer_call && !module->phase_procedures.count;
}
