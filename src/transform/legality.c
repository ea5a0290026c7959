#include "transform/legality.h"

#include "ir/location.h"
#include "mlir/terms.h"
#include "transform/conversion_plan.h"
#include "vm/conversion.h"
#include "vm/procedures.h"

enum { NOTED_OPS = 8, LEGAL = 1 };

typedef struct {
    const ir_node *op;
    uint32_t declaration; /* the procedure that holds, plus 1; 0 if the op is legal */
    term_id type;         /* 0 if the op itself is illegal */
    const char *holder;   /* of the type */
} offence;

typedef struct {
    pdlvm_vm *vm;
    id_map verdicts; /* by term: LEGAL, plus the declaration that forbids it */
    offence first[1 + NOTED_OPS], first_cast;
    uint64_t count;
} inspection;

static uint32_t find_declaration(pdlvm_vm *vm, bc_purpose purpose, uint32_t subject) {
    id_span procedures = vm->phase->procedures;
    for (uint32_t i = 0; i < procedures.count && job_ok(&vm->job); i++)
        if (bc_purpose_of(&vm->program->module, procedures.items[i]) == purpose &&
            procedure_call(vm, procedures.items[i], subject, NULL))
            return procedures.items[i] + 1;
    return 0;
}

/* A type is illegal if one of its parts is. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth of a type is limited. */
static uint32_t judge_type(inspection *self, term_id type) {
    pdlvm_vm *vm = self->vm;
    uint32_t known = map_get(&self->verdicts, type);
    if (known)
        return known - LEGAL;
    uint32_t declaration = find_declaration(vm, FOR_ILLEGAL_TYPE, type);
    id_span parts = term_children(term_get(vm->job.context, type));
    for (uint32_t i = 0; !declaration && i < parts.count && job_ok(&vm->job); i++)
        if (term_is_type(term_get(vm->job.context, parts.items[i])))
            declaration = judge_type(self, parts.items[i]);
    map_put(&vm->job, &self->verdicts, type, LEGAL + declaration);
    return declaration;
}

/* The first illegal type that the attribute is, or holds in arrays and dictionaries; or 0. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth of an attribute is limited. */
static term_id find_illegal_type(inspection *self, term_id attribute) {
    const pdlvm_context *context = self->vm->job.context;
    pdlvm_attr_kind kind = attr_kind(context, attribute);
    term_id type = attr_type_value(context, attribute);
    if (kind != PDLVM_ATTR_ARRAY && kind != PDLVM_ATTR_DICTIONARY)
        return type && judge_type(self, type) ? type : 0;
    if (map_get(&self->verdicts, attribute))
        return 0;
    id_span parts = term_children(term_get(context, attribute));
    for (uint32_t i = 0; !type && i < parts.count && job_ok(&self->vm->job); i++)
        type = find_illegal_type(self, parts.items[i]);
    if (!type)
        map_put(&self->vm->job, &self->verdicts, attribute, LEGAL);
    return type;
}

static void check_type(inspection *self, term_id type, const char *holder, offence *found) {
    if (type && !found->declaration)
        *found = (offence){found->op, judge_type(self, type), type, holder};
}

static void check_values(inspection *self, id_span values, const char *holder, offence *found) {
    for (uint32_t i = 0; i < values.count; i++)
        check_type(self, ir_get(self->vm->ir, values.items[i])->type, holder, found);
}

static offence check_op(inspection *self, const ir_node *op) {
    const pdlvm_ir *ir = self->vm->ir;
    vm_begin_match(self->vm, op);
    offence found = {op, .declaration = find_declaration(self->vm, FOR_ILLEGAL_OP, op->id)};
    check_values(self, ir_operands(ir, op), "an operand", &found);
    check_values(self, ir_results(ir, op), "a result", &found);
    id_span regions = ir_regions(ir, op);
    for (uint32_t i = 0; i < regions.count; i++)
        for (const ir_node *block = ir_get(ir, ir_get(ir, regions.items[i])->first_child);
             block->id; block = ir_get(ir, block->next))
            check_values(self, ir_arguments(ir, block), "a block argument", &found);
    check_type(self, find_illegal_type(self, op->properties), "an attribute", &found);
    check_type(self, find_illegal_type(self, op->attributes), "an attribute", &found);
    return found;
}

static void report(pdlvm_vm *vm, const offence *found) {
    const char *phase = bc_phase_name(&vm->program->module, vm_phase_number(vm));
    text cause = {.job = &vm->job};
    if (found->type) {
        text_add_format(&cause, "has %s of the illegal type ", found->holder);
        mlir_write_term(&cause, found->type);
    } else {
        text_add(&cause, "is illegal");
    }
    (void)OP_FAIL(&vm->job, PDLVM_ERR_INVALID_IR, vm->ir, found->op,
                  "'%s' is left after %s%s%s, but %s", ir_op_name(vm->ir, found->op),
                  *phase ? "phase '" : "the rules", phase, *phase ? "'" : "", text_string(&cause));
    text_finish(&cause);
    (void)JOB_NOTE(&vm->job, procedure_place(vm->program, found->declaration - 1),
                   "that is declared illegal here");
}

static void report_all(inspection *self, const transform *work) {
    pdlvm_vm *vm = self->vm;
    const offence *first = self->count ? self->first : &self->first_cast;
    const ir_node *user = vm->phase->converts ? find_unconvertible_user(work, first->op) : NULL;
    vm->root = NULL;
    if (!job_ok(&vm->job))
        return;
    report(vm, first);
    if (user && user->id)
        (void)JOB_NOTE(&vm->job, ir_place_of(vm->ir, user),
                       "it is not converted, since this '%s' refers to it and cannot be",
                       ir_op_name(vm->ir, user));
    for (uint32_t i = 1; i < self->count && i <= NOTED_OPS; i++)
        (void)JOB_NOTE(&vm->job, ir_place_of(vm->ir, self->first[i].op), "this '%s' is left too%s",
                       ir_op_name(vm->ir, self->first[i].op),
                       i == NOTED_OPS && self->count > i + 1 ? ", and so are more" : "");
}

/* A cast is there only for the sake of another op, so it is blamed last. */
bool verify_legality(const transform *work) {
    pdlvm_vm *vm = work->vm;
    inspection self = {.vm = vm};
    for (const ir_node *op = work->scope;
         job_ok(&vm->job) && (op = transform_next_op(work, op))->id;) {
        offence found = check_op(&self, op);
        if (!found.declaration)
            continue;
        if (is_cast(vm->ir, op))
            self.first_cast = self.first_cast.op ? self.first_cast : found;
        else if (self.count++ <= NOTED_OPS)
            self.first[self.count - 1] = found;
    }
    if (job_ok(&vm->job) && (self.count || self.first_cast.op))
        report_all(&self, work);
    map_free(&vm->job, &self.verdicts);
    return job_ok(&vm->job);
}
