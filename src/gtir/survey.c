#include "gtir/survey.h"

#include "gtir/declarations.h"
#include "gtir/expressible.h"
#include "ir/definition.h"
#include "ir/location.h"
#include "ir/walk.h"

#define INEXPRESSIBLE(job, ir, op, cause)                                                 \
    OP_FAIL(job, PDLVM_ERR_INVALID_IR, ir, op, "this '%s' cannot be printed as GTIR: %s", \
            ir_op_name(ir, op), cause)

gtir_op survey_form(const gtir_survey *survey, const ir_node *node) {
    gtir_op form = 0;
    while (form < GTIR_OP_COUNT && survey->terms.ops[form] != node->name)
        form++;
    return form;
}

term_id string_property(const pdlvm_ir *ir, const ir_node *op, term_id name) {
    return attr_string_name(ir->context, op_attribute(ir->context, op, name));
}

term_id parameter_name(const gtir_survey *survey, const pdlvm_ir *ir, const ir_node *argument) {
    term_id names = op_attribute(ir->context, ir_parent_op(ir, argument), survey->terms.names);
    return attr_string_name(ir->context,
                            id_span_at(attr_array_elements(ir->context, names), argument->number));
}

uint32_t count_parameters(const gtir_survey *survey, const pdlvm_ir *ir) {
    const ir_node *block = block_of(ir, survey->program, 0);
    uint32_t count = block->argument_count;
    for (const ir_node *op = ir_get(ir, block->first_child); count && op->id;
         op = ir_get(ir, op->next))
        count -= op->name == survey->terms.ops[GTIR_TEMPORARY];
    return count;
}

pdlvm_string literal_text(const gtir_survey *survey, const pdlvm_ir *ir, ir_id value) {
    const ir_node *op = ir_get(ir, value);
    return name_string(ir->context, survey_form(survey, op) == GTIR_LITERAL
                                        ? string_property(ir, op, survey->terms.text)
                                        : 0);
}

bool is_range(const gtir_survey *survey, const pdlvm_ir *ir, const ir_node *op) {
    if (survey_form(survey, op) != GTIR_CALL || op->operand_count != 4)
        return false;
    id_span operands = ir_operands(ir, op);
    const ir_node *callee = ir_get(ir, operands.items[0]);
    pdlvm_string axis = literal_text(survey, ir, operands.items[1]);
    return axis.size && token_at(axis.data, axis.data + axis.size).size == axis.size &&
           !string_property(ir, ir_get(ir, operands.items[1]), survey->terms.type) &&
           survey_form(survey, callee) == GTIR_SYMBOL &&
           strcmp(name_text(ir->context, string_property(ir, callee, survey->terms.name)),
                  "named_range") == 0;
}

static ir_id lambda_around(const gtir_survey *survey, ir_id block) {
    ir_id outer = map_get(&survey->lambda_of_branch, block);
    return outer ? outer : block;
}

/* A use under a lambda counts as many, since that may be called any number of times. One in a
 * branch does not: the value is then written there, and so is computed no more often than before.
 */
static void count_operands(gtir_survey *survey, const pdlvm_ir *ir, const ir_node *op) {
    uint8_t own = needs_let(survey, op) || !survey->mentions[op->id] ? MENTIONED_ONCE
                                                                     : survey->mentions[op->id];
    id_span operands = ir_operands(ir, op);
    for (uint32_t i = 0; i < operands.count; i++) {
        const ir_node *value = ir_get(ir, operands.items[i]);
        uint8_t *mentions = &survey->mentions[value->id];
        bool is_inner = value->parent != op->parent;
        bool is_in_branch = is_inner || own == MENTIONED_IN_BRANCH;
        bool is_often = *mentions || own == MENTIONED_OFTEN ||
                        (is_inner && lambda_around(survey, value->parent) !=
                                         lambda_around(survey, op->parent)) ||
                        (is_in_branch && value->name &&
                         attr_dictionary_find(ir->context, value->attributes, "gtir.pinned"));
        *mentions = is_often       ? MENTIONED_OFTEN
                    : is_in_branch ? MENTIONED_IN_BRANCH
                                   : MENTIONED_ONCE;
    }
}

static bool reserve_name(job *job, gtir_survey *survey, term_id name, uint32_t reservation) {
    uint32_t *held = name ? map_cell(job, &survey->reserved, name) : NULL;
    if (held && *held < reservation)
        *held = reservation;
    const gtir_function *known = held && reservation > NAME_IN_USE
                                     ? gtir_function_named(name_text(job->context, name))
                                     : NULL;
    if (known && known->op != GTIR_CALL)
        survey->is_hidden[known->op] = true;
    return held != NULL;
}

/* A symbol, or a literal that is a bare name, keeps its meaning only while nothing binds that name.
 */
static bool reserve_word(job *job, const pdlvm_ir *ir, gtir_survey *survey, const ir_node *op,
                         gtir_op form) {
    bool is_symbol = form == GTIR_SYMBOL;
    term_id word = string_property(ir, op, is_symbol ? survey->terms.name : survey->terms.text);
    if (!is_symbol && (!is_gtir_name(name_string(ir->context, word)) ||
                       string_property(ir, op, survey->terms.type)))
        return true;
    return map_get(&survey->reserved, word) < (is_symbol ? NAME_OF_PROGRAM : NAME_DECLARED)
               ? reserve_name(job, survey, word, NAME_IN_USE)
               : INEXPRESSIBLE(job, ir, op, "the program gives its name another meaning");
}

static bool survey_live_op(job *job, const pdlvm_ir *ir, gtir_survey *survey, const ir_node *op,
                           gtir_op form) {
    const char *fault = find_gtir_fault(survey, ir, op, form);
    if (fault)
        return INEXPRESSIBLE(job, ir, op, fault);
    count_operands(survey, ir, op);
    for (uint32_t i = 0; form == GTIR_IF && i < 2; i++)
        if (!map_put(job, &survey->lambda_of_branch, block_of(ir, op, i)->id,
                     lambda_around(survey, op->parent)))
            return false;
    return (form != GTIR_SYMBOL && form != GTIR_LITERAL) || reserve_word(job, ir, survey, op, form);
}

/* The last op in the regions before `end`, or in all if that is 0. */
static const ir_node *last_op_before(const pdlvm_ir *ir, const ir_node *holder, ir_id end) {
    id_span regions = ir_regions(ir, holder);
    ir_id last = 0;
    for (uint32_t i = 0; i < regions.count && regions.items[i] != end; i++)
        last = block_of(ir, holder, i)->last_child ? block_of(ir, holder, i)->last_child : last;
    return ir_get(ir, last);
}

/* The op before this one in a walk that takes an op before what it holds; or the null node. */
static const ir_node *step_back(const pdlvm_ir *ir, const ir_node *op, const ir_node *top) {
    for (; op != top; op = ir_parent_op(ir, op)) {
        const ir_node *before =
            op->prev ? ir_get(ir, op->prev)
                     : last_op_before(ir, ir_parent_op(ir, op), ir_parent(ir, op)->parent);
        if (before->id)
            return before;
    }
    return ir_get(ir, 0);
}

/* Backwards, so that each op is reached after all its users. What nothing mentions is passed over.
 */
static bool survey_ops(job *job, const pdlvm_ir *ir, gtir_survey *survey) {
    for (const ir_node *op = last_op_before(ir, survey->program, 0); op->id;) {
        gtir_op form = survey_form(survey, op);
        bool is_live = survey->mentions[op->id] || op->result_count != 1 || form >= GTIR_PROGRAM;
        if (is_live && !survey_live_op(job, ir, survey, op, form))
            return false;
        const ir_node *nested =
            is_live && (op->state & IR_HAS_REGIONS) ? last_op_before(ir, op, 0) : NULL;
        op = nested && nested->id ? nested : step_back(ir, op, survey->program);
    }
    return true;
}

static bool reserve_declared(job *job, const pdlvm_ir *ir, gtir_survey *survey) {
    const pdlvm_context *context = ir->context;
    term_id declarations = op_attribute(context, survey->program, survey->terms.declarations);
    text trial = {.job = job};
    bool is_sound = write_declarations(&trial, declarations);
    if (!text_finish(&trial) ||
        (!is_sound && !INEXPRESSIBLE(job, ir, survey->program,
                                     "a declaration is not a name and one of its types")))
        return false;
    id_span entries = attr_array_elements(context, declarations);
    for (uint32_t i = 0; i < entries.count; i++) {
        term_id name =
            attr_string_name(context, attr_array_elements(context, entries.items[i]).items[0]);
        if (map_get(&survey->reserved, name))
            return INEXPRESSIBLE(job, ir, survey->program, "it declares a name twice");
        if (!reserve_name(job, survey, name, NAME_DECLARED))
            return false;
    }
    return true;
}

static bool reserve_for_program(job *job, const pdlvm_ir *ir, gtir_survey *survey,
                                const ir_node *op, term_id name) {
    return is_gtir_name(name_string(ir->context, name)) &&
                   map_get(&survey->reserved, name) != NAME_OF_PROGRAM
               ? reserve_name(job, survey, name, NAME_OF_PROGRAM)
               : INEXPRESSIBLE(job, ir, op,
                               "each parameter, function and temporary needs a name of its own");
}

/* Its parameters, functions and temporaries keep their names, so all else gives way to them. */
static bool reserve_names(job *job, const pdlvm_ir *ir, gtir_survey *survey) {
    const ir_node *block = block_of(ir, survey->program, 0);
    id_span fields = ir_arguments(ir, block);
    bool ok = reserve_declared(job, ir, survey);
    for (uint32_t i = 0; ok && i < fields.count; i++)
        ok = reserve_for_program(job, ir, survey, survey->program,
                                 parameter_name(survey, ir, ir_get(ir, fields.items[i])));
    ir_id first = ends_in_yield(survey, ir, block) ? 0 : block->first_child;
    for (const ir_node *op = ir_get(ir, first); ok && op->id; op = ir_get(ir, op->next))
        ok = op->name != survey->terms.ops[GTIR_DEFINE] ||
             reserve_for_program(job, ir, survey, op, string_property(ir, op, survey->terms.name));
    for (const gtir_function *row = gtir_functions; ok && row->name; row++)
        ok = reserve_name(job, survey, name_of(job, row->name), NAME_IN_USE);
    return ok;
}

bool survey_module(job *job, const pdlvm_ir *ir, gtir_survey *survey) {
    *survey = (gtir_survey){job, .program = ir_first_nested(ir, ir_get(ir, ir->root))};
    const ir_node *program = survey->program;
    if (!gtir_terms_intern(job, &survey->terms))
        return false;
    if (survey_form(survey, program) != GTIR_PROGRAM || program->next)
        return INEXPRESSIBLE(job, ir, ir_get(ir, ir->root),
                             "it must hold one 'gtir.program' and nothing else");
    const char *fault = find_gtir_fault(survey, ir, program, GTIR_PROGRAM);
    if (fault)
        return INEXPRESSIBLE(job, ir, program, fault);
    survey->mentions = job_alloc_zeroed(job, ir->next_node, 1);
    return survey->mentions && reserve_names(job, ir, survey) && survey_ops(job, ir, survey);
}

void survey_free(const job *job, gtir_survey *survey) {
    job_free(job, survey->mentions);
    map_free(job, &survey->reserved);
    map_free(job, &survey->lambda_of_branch);
}
