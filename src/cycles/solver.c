#include "cycles/solver.h"

#include "cycles/example.h"
#include "dialects/invariant.h"
#include "driver/run.h"
#include "ir/walk.h"
#include "rules/resolver.h"
#include "vm/call.h"

enum { MOST_CHOICES = 64, MOST_STEPS = 192, MOST_TRIES = 600, TRIES_PER_WORK = 4 };

/* A bit for each choice. */
typedef uint64_t choice_set;

/* It chooses a type or attribute, or it checks a call or an op. */
typedef struct {
    cell_id subject;
    choice_set own;      /* of a choice */
    choice_set causes;   /* the choices on which its candidates or its answer depend */
    uint32_t outputs;    /* of a call: a bit for each result that it sets, and does not compare */
    attribute_need need; /* but for the type */
    term_id preferred;
    native callee;
} solver_step;

typedef struct {
    sketch *sketch;
    lab *lab;
    pdlvm_ir *ir; /* for the checks of ops; NULL until one is planned */
    verifier verifier;
    run run; /* for the checks of calls; it has no VM until one is made */
    solver_step steps[MOST_STEPS];
    uint32_t step_count, choice_count, attribute_count, tries_left;
    cell_id first_type;
    bool keeps_to_kin; /* of the first type, for the other types */
    bool has_narrowed;
    struct {
        choice_set causes;
        bool is_needed, is_planned;
    } facts[MOST_CELLS];
} solver;

static bool is_term(const cell *found) {
    return found->kind == PDLVM_KIND_TYPE || found->kind == PDLVM_KIND_ATTR;
}

static solver_step *add_step(solver *self, solver_step step) {
    self->sketch->is_void |= self->step_count == MOST_STEPS;
    self->step_count -= self->step_count == MOST_STEPS;
    self->steps[self->step_count] = step;
    return &self->steps[self->step_count++];
}

/* Gives the choices that the term depends on. An attribute is chosen after its type. */
static choice_set plan_term(solver *self, cell_id id, const attribute_form *form) {
    id = sketch_find(self->sketch, id);
    const cell *term = sketch_at(self->sketch, id);
    if (!id || term->is_fixed || self->facts[id].is_planned)
        return self->facts[id].causes;
    self->facts[id].is_planned = true;
    solver_step choice = {id, .causes = plan_term(self, term->type, NULL), .need.form = form,
                          .preferred = self->sketch->variant ? 0 : term->term};
    self->sketch->is_void |= self->choice_count == MOST_CHOICES;
    choice.own = (choice_set)1 << self->choice_count++ % MOST_CHOICES;
    if (term->kind == PDLVM_KIND_ATTR)
        choice.need.ordinal = self->attribute_count++;
    else if (self->first_type)
        choice.causes |= self->facts[self->first_type].causes;
    else
        self->first_type = id;
    add_step(self, choice);
    return self->facts[id].causes = choice.own;
}

typedef choice_set term_visitor(solver *self, cell_id term, const attribute_form *form);

static choice_set visit_types(solver *self, cell_id list, term_visitor *visit) {
    cell_list values = sketch_list(self->sketch, list);
    choice_set causes = 0;
    for (uint32_t i = 0; i < values.count; i++)
        causes |= visit(self, sketch_at(self->sketch, values.items[i])->type, NULL);
    return causes;
}

static choice_set visit_terms(solver *self, const cell *op, term_visitor *visit) {
    const op_definition *definition = definition_of(self->lab->job.context, op->term);
    choice_set causes = visit_types(self, op->operands, visit);
    causes |= visit_types(self, op->results, visit);
    cell_list regions = sketch_list(self->sketch, op->regions);
    for (uint32_t i = 0; i < regions.count; i++)
        causes |= visit_types(self, sketch_at(self->sketch, regions.items[i])->results, visit);
    cell_list attributes = sketch_list(self->sketch, op->attributes);
    for (uint32_t i = attributes.count; i--;) {
        const op_part *part =
            definition ? definition_find_attribute(definition, attributes.names[i]) : NULL;
        causes |= visit(self, attributes.items[i], part ? &part->form : NULL);
    }
    return causes;
}

/* A given attribute gives its type too. */
static choice_set note_need(solver *self, cell_id id, const attribute_form *form) {
    (void)form;
    const cell *term = sketch_at(self->sketch, id);
    term_id type = term->is_fixed ? attr_type(self->lab->job.context, term->term) : 0;
    if (type && term->type)
        sketch_unify(self->sketch, term->type,
                     sketch_add_term(self->sketch, PDLVM_KIND_TYPE, type));
    self->facts[sketch_find(self->sketch, id)].is_needed = true;
    self->facts[sketch_find(self->sketch, term->type)].is_needed = true;
    return 0;
}

/* These two need the rule and the phase that call them. */
static bool works_by_itself(const char *built_in) {
    return strcmp(built_in, "warning") != 0 && strcmp(built_in, "converted_types") != 0;
}

static native callee_of(const solver *self, const cell *call) {
    const pdlvm_context *context = self->lab->job.context;
    resolved_name found = resolve_name(context, call->term, false, false);
    return found.provider != BY_HOST && works_by_itself(name_text(context, call->term))
               ? found.native
               : (native){0};
}

/* Only a call on the example's types and attributes can be checked here. */
static bool takes_known_terms(solver *self, const cell *call) {
    cell_list arguments = sketch_list(self->sketch, call->operands);
    cell_list results = sketch_list(self->sketch, call->results);
    bool can = arguments.count + results.count <= MOST_CALL_TERMS;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const cell *argument = sketch_at(self->sketch, arguments.items[i]);
        can &=
            is_term(argument) && (argument->is_fixed || self->facts[arguments.items[i]].is_needed);
    }
    for (uint32_t i = 0; i < results.count; i++)
        can &= is_term(sketch_at(self->sketch, results.items[i]));
    return can;
}

static void plan_call(solver *self, cell_id id) {
    const cell *call = sketch_at(self->sketch, id);
    cell_list arguments = sketch_list(self->sketch, call->operands);
    cell_list results = sketch_list(self->sketch, call->results);
    solver_step check = {id, .callee = callee_of(self, call)};
    if (!check.callee.function)
        return;
    for (uint32_t i = 0; i < arguments.count; i++)
        check.causes |= plan_term(self, arguments.items[i], NULL);
    for (uint32_t i = 0; i < results.count; i++) {
        cell_id result = results.items[i];
        bool is_set = !sketch_at(self->sketch, result)->is_fixed && !self->facts[result].is_planned;
        check.outputs |= (uint32_t)is_set << i;
        check.causes |= self->facts[result].causes;
        if (is_set)
            self->facts[result].causes = check.causes;
        self->facts[result].is_planned = self->facts[result].is_needed = true;
    }
    add_step(self, check);
}

/* The function has its type only once all is chosen. */
static bool reads_function_type(const op_definition *definition) {
    return definition->invariants_read &
           (READS_SYMBOLS | READS_OUTER_SYMBOLS |
            (definition->traits & TRAIT_TERMINATOR ? READS_PARENT : 0));
}

static void plan_op(solver *self, cell_id id) {
    const cell *op = sketch_at(self->sketch, id);
    const op_definition *definition = definition_of(self->lab->job.context, op->term);
    choice_set causes = visit_terms(self, op, plan_term);
    if (!definition ||
        !(definition->has_implied_body || (definition->invariant_count && !self->lab->is_lenient &&
                                           !reads_function_type(definition))))
        return;
    self->ir = self->ir ? self->ir : example_build(self->sketch);
    if (self->ir && op->node)
        add_step(self, (solver_step){id, .causes = causes});
}

/* A form, such as an enum's cases, is known only from its op. So that asks before any call does. */
static choice_set plan_if_formed(solver *self, cell_id id, const attribute_form *form) {
    return form && form->kind != FORM_ANY ? plan_term(self, id, form) : 0;
}

static void plan(solver *self) {
    sketch *from = self->sketch;
    term_visitor *const rounds[] = {note_need, plan_if_formed};
    for (size_t round = 0; round < COUNT_OF(rounds); round++)
        for (cell_id id = 1; id < from->cells.count; id++)
            if (sketch_own(from, id, PDLVM_KIND_OP))
                visit_terms(self, sketch_at(from, id), rounds[round]);
    for (cell_id id = 1; id < from->cells.count; id++)
        if (sketch_own(from, id, CELL_CALL) && takes_known_terms(self, sketch_at(from, id)))
            plan_call(self, id);
    for (cell_id id = from->cells.count; --id;)
        if (sketch_own(from, id, PDLVM_KIND_OP))
            plan_op(self, id);
}

/* An implied body follows from the types, so the IR is built anew for such an op. */
static bool op_is_valid(solver *self, cell_id id) {
    const cell *op = sketch_at(self->sketch, id);
    const op_definition *definition = definition_of(self->lab->job.context, op->term);
    if (definition->has_implied_body) {
        verifier_free(&self->verifier);
        pdlvm_ir_destroy(self->ir);
        self->ir = example_build(self->sketch);
        self->verifier = (verifier){.job = &self->lab->job, .ir = self->ir};
        self->lab->work++;
    }
    return self->ir && example_update_op(self->sketch, self->ir, id) &&
           (self->lab->is_lenient ||
            !find_broken_invariant(&self->verifier, ir_get(self->ir, op->node), definition)) &&
           (!definition->has_implied_body ||
            ir_first_nested(self->ir, ir_get(self->ir, op->node))->id);
}

static bool call_holds(solver *self, const solver_step *check) {
    lab *lab = self->lab;
    const cell *call = sketch_at(self->sketch, check->subject);
    cell_list arguments = sketch_list(self->sketch, call->operands);
    cell_list results = sketch_list(self->sketch, call->results);
    call_term terms[MOST_CALL_TERMS] = {{0}};
    for (uint32_t i = 0; i < arguments.count + results.count; i++) {
        const cell *each =
            sketch_at(self->sketch, i < arguments.count ? arguments.items[i]
                                                        : results.items[i - arguments.count]);
        terms[i] = (call_term){each->kind, .term = each->term};
    }
    if (!self->run.vm &&
        !lab_succeeds(lab, run_begin(&self->run, lab->vm, lab->empty, &lab->limits)))
        self->run.vm = NULL;
    bool holds = self->run.vm && call_on_terms(lab->vm, &check->callee, terms, arguments.count,
                                               results.count) == CALL_HOLDS;
    bool has_failed = !lab_succeeds(lab, lab->vm->job.status);
    lab->vm->job.status = PDLVM_OK;
    for (uint32_t i = 0; holds && i < results.count; i++) {
        cell *result = sketch_at(self->sketch, results.items[i]);
        if (check->outputs >> i & 1)
            result->term = terms[arguments.count + i].term;
        holds = result->term == terms[arguments.count + i].term;
    }
    return !has_failed && holds != call->is_negated;
}

static void list_candidates(solver *self, const solver_step *choice, candidate_list *list) {
    const cell *unknown = sketch_at(self->sketch, choice->subject);
    attribute_need need = choice->need;
    need.type = unknown->type ? sketch_at(self->sketch, unknown->type)->term : 0;
    list->count = 0;
    if (!need.type || attr_type(self->lab->job.context, choice->preferred) == need.type)
        candidates_add(list, choice->preferred);
    if (unknown->kind == PDLVM_KIND_ATTR) {
        candidates_add_attributes(self->sketch, &self->lab->terms, need, list);
        return;
    }
    bool is_first = choice->subject == self->first_type;
    if (!is_first)
        candidates_add_kin(&self->lab->job, list, sketch_at(self->sketch, self->first_type)->term);
    self->has_narrowed |= !is_first && self->keeps_to_kin;
    if (is_first || !self->keeps_to_kin)
        candidates_add_types(self->sketch, &self->lab->terms, list);
}

/* After a failure, `conflict` has the choices that are to blame. The others need not be retried. */
static bool solve_from(solver *self, uint32_t at, choice_set *conflict) {
    for (; at < self->step_count && !self->steps[at].own; at++) {
        const solver_step *check = &self->steps[at];
        *conflict = check->causes;
        if (sketch_at(self->sketch, check->subject)->kind == CELL_CALL
                ? !call_holds(self, check)
                : !op_is_valid(self, check->subject))
            return false;
    }
    if (at == self->step_count)
        return true;
    const solver_step *choice = &self->steps[at];
    candidate_list list;
    list_candidates(self, choice, &list);
    bool follows_first = choice->subject != self->first_type &&
                         sketch_at(self->sketch, choice->subject)->kind == PDLVM_KIND_TYPE;
    uint32_t first =
        follows_first && self->sketch->variant < 4 ? 0 : sketch_choose(self->sketch, list.count);
    choice_set blamed = choice->causes;
    for (uint32_t i = 0; i < list.count && self->tries_left && job_ok(&self->lab->job); i++) {
        self->tries_left--;
        sketch_at(self->sketch, choice->subject)->term = list.items[(first + i) % list.count];
        if (solve_from(self, at + 1, conflict))
            return true;
        if (!(*conflict & choice->own))
            return false;
        blamed |= *conflict;
    }
    *conflict = blamed & ~choice->own;
    return false;
}

static bool search(solver *self, bool keeps_to_kin) {
    choice_set conflict;
    self->keeps_to_kin = keeps_to_kin;
    self->tries_left = MOST_TRIES;
    bool is_solved = solve_from(self, 0, &conflict);
    self->lab->work += (MOST_TRIES - self->tries_left) / TRIES_PER_WORK;
    return is_solved;
}

/* Most ops have one type throughout, so that is tried first, for each type. */
bool sketch_solve(sketch *unsolved, lab *lab) {
    solver *self = job_alloc_zeroed(&lab->job, 1, sizeof *self);
    if (!self)
        return false;
    self->sketch = unsolved;
    self->lab = lab;
    plan(self);
    self->verifier = (verifier){.job = &lab->job, .ir = self->ir};
    bool is_solved = !unsolved->is_void && job_ok(&lab->job) &&
                     (search(self, true) || (self->has_narrowed && search(self, false)));
    if (self->run.vm)
        run_end(&self->run);
    verifier_free(&self->verifier);
    pdlvm_ir_destroy(self->ir);
    job_free(&lab->job, self);
    return is_solved && job_ok(&lab->job);
}
