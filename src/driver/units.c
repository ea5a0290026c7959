#include "driver/units.h"

#include "ir/definition.h"
#include "ir/walk.h"

/* No value leads into it or out of it, and the op itself stays as it is. */
static bool is_unit(const run *self, const ir_node *op) {
    return !op->operand_count && !op->result_count && !ir_parent(self->ir, op)->argument_count &&
           !sieve_root_of(&self->vm->program->sieve, op->name)->all &&
           !op_has_trait(self->ir->context, op->name, TRAIT_PURE | TRAIT_RECURSIVELY_PURE);
}

bool find_units(run *self, id_vec *units) {
    const pdlvm_ir *ir = self->ir;
    if (!self->vm->program->stays_in_function ||
        (self->scope->parent && !op_has_trait(ir->context, self->scope->name, TRAIT_ISOLATED)))
        return true;
    for (const ir_node *op = ir_first_nested(ir, self->scope); op->id;
         op = ir_next_sibling(ir, op)) {
        if (!is_unit(self, op)) {
            units->count = 0;
            break;
        }
        if (!VEC_PUSH(&self->vm->job, units, op->id))
            return false;
    }
    if (self->options.driver == PDLVM_GREEDY)
        id_vec_reverse(units);
    return true;
}
