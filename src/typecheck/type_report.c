/* Puts what the type check found into words, with the rules that are to blame. */
#include "typecheck/checker.h"

#include "ir/location.h"
#include "ir/symbols.h"
#include "ir/walk.h"
#include "mlir/terms.h"

/* Gives its number among the authors, from 1; or 0 on failure. */
static uint32_t keep_author(job *job, touch_log *log, const pdlvm_program *program, uint32_t rule) {
    touch_author author = {pdlvm_program_rule_name(program, rule),
                           pdlvm_program_rule_place(program, rule)};
    return touches_add_author(job, log, author) ? log->authors.count : 0;
}

/* The entries of this run come last, and those before them are done. If memory runs out the entries
 * stay, without their rules. */
void keep_authors(job *job, pdlvm_ir *ir, const pdlvm_program *program) {
    touch_log *log = &ir->touches;
    struct job keeper = context_job(ir->context);
    keeper.report = job_ok(job) ? keeper.report : NULL;
    id_map author_of_rule = {0};
    for (uint32_t i = log->entries.count; i-- && !log->entries.items[i].is_kept;) {
        touch *entry = &log->entries.items[i];
        entry->is_kept = true;
        if (entry->rule == TOUCHED_BY_NO_RULE)
            continue;
        uint32_t *author =
            job_ok(&keeper) ? map_cell(&keeper, &author_of_rule, entry->rule + 1) : NULL;
        if (author && !*author)
            *author = keep_author(&keeper, log, program, entry->rule);
        entry->rule = author && *author ? *author - 1 : TOUCHED_BY_NO_RULE;
    }
    map_free(&keeper, &author_of_rule);
    job_heed(job, keeper.status);
}

/* Its name is NULL if no rule is to blame. */
static touch_author author_of(const type_checker *self, uint32_t entry) {
    const touch_log *log = &self->ir->touches;
    const touch *logged = entry ? &log->entries.items[entry - 1] : NULL;
    if (!logged || logged->rule == TOUCHED_BY_NO_RULE)
        return (touch_author){0};
    return logged->is_kept ? log->authors.items[logged->rule]
                           : (touch_author){pdlvm_program_rule_name(self->program, logged->rule),
                                            pdlvm_program_rule_place(self->program, logged->rule)};
}

static void describe(type_checker *self, const type_fault *fault, const ir_node *op, text *out) {
    if (fault->lost_reference) {
        text_add(out, "it refers to ");
        mlir_write_term(out, fault->lost_reference);
        text_add(out, ", which no longer exists");
    } else if (fault->namesake) {
        pdlvm_string name = name_string(self->ir->context, ir_symbol_name(self->ir, op));
        text_add(out, "another symbol is also called ");
        text_add_quoted(out, name.data, name.size);
    } else {
        describe_broken_invariant(&self->verifier, op, out);
    }
}

static void note_authors(type_checker *self, const type_fault *fault) {
    static const char *const deeds[] = {[CAUSE_ITSELF] = "last changed the op",
                                        [CAUSE_SYMBOL] = "last changed the symbol",
                                        [CAUSE_NEIGHBOUR] =
                                            "last changed what the op is checked against"};
    for (uint32_t kind = 0; kind < CAUSE_COUNT; kind++) {
        touch_author author = author_of(self, fault->causes[kind]);
        bool is_repeat = false;
        for (uint32_t earlier = 0; earlier < kind; earlier++)
            is_repeat |= author.name == author_of(self, fault->causes[earlier]).name;
        if (author.name && !is_repeat)
            (void)JOB_NOTE(self->job, author.place, "rule '%s' %s", author.name, deeds[kind]);
    }
}

static const type_fault *first_fault(const type_checker *self) {
    const ir_node *root = ir_get(self->ir, self->ir->root), *op = root;
    while (!map_get(&self->fault_of_op, op->id))
        op = ir_next_preorder(self->ir, op, root);
    return &self->faults.items[map_get(&self->fault_of_op, op->id) - 1];
}

void report_type_faults(type_checker *self, pdlvm_severity severity) {
    job *job = self->job;
    const pdlvm_ir *ir = self->ir;
    const type_fault *fault = first_fault(self);
    const ir_node *op = ir_get(ir, fault->op);
    touch_author author = {0};
    for (uint32_t kind = 0; kind < CAUSE_COUNT && !author.name; kind++)
        author = author_of(self, fault->causes[kind]);
    text message = {.job = job};
    if (author.name)
        text_add_format(&message, "rule '%s' leaves '%s' invalid: ", author.name,
                        ir_op_name(ir, op));
    else
        text_add_format(&message, "'%s' is invalid: ", ir_op_name(ir, op));
    describe(self, fault, op, &message);
    const char *words = text_string(&message);
    if (job_ok(job)) {
        pdlvm_place place = ir_place_of(ir, op);
        job_report(job, severity, severity == PDLVM_ERROR ? PDLVM_ERR_INVALID_IR : PDLVM_OK,
                   place.file ? place : author.place, "%s", words);
        ir_note_location(job, ir, op);
        if (fault->namesake)
            (void)JOB_NOTE(job, ir_place_of(ir, ir_get(ir, fault->namesake)), "the other is here");
        note_authors(self, fault);
        if (self->faults.count > 1)
            (void)JOB_NOTE(job, NOWHERE, "%u more op%s invalid", self->faults.count - 1,
                           self->faults.count > 2 ? "s are" : " is");
    }
    text_finish(&message);
}
