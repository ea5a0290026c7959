#include "explain/phrases.h"

#include "dialects/enums.h"
#include "ir/type.h"
#include "vm/excerpts.h"

/* Past LONGEST_PATH steps, saying what a thing is reads better than saying how it was reached. */
enum { LONGEST_PATH = 6 };

/* `$op` is the field of that name in the opcode's row. " of $op" is left out for the root. */
static const char *const path_phrases[BC_OPCODE_LIMIT] = {
    [BC_MOVE] = "$source",
    [BC_FOREACH] = "one of $range",
    [BC_GET_INDEX] = "the loop's index",
    [BC_GET_OPERAND] = "operand $index of $op",
    [BC_GET_RESULT] = "result $index of $op",
    [BC_GET_OPERANDS] = "the operands of $op",
    [BC_GET_RESULTS] = "the results of $op",
    [BC_GET_OPERAND_GROUP] = "operand group $group of $op",
    [BC_GET_RESULT_GROUP] = "result group $group of $op",
    [BC_GET_DEFINING_OP] = "the producer of $value",
    [BC_GET_USERS] = "the users of $values",
    [BC_GET_ATTRIBUTE] = "attribute '$name' of $op",
    [BC_GET_ATTRIBUTE_TYPE] = "the type of $attribute",
    [BC_GET_TYPE] = "the type of $value",
    [BC_GET_TYPES] = "the types of $values",
    [BC_GET_RESULT_TYPES] = "the result types of $op",
    [BC_EXTRACT] = "element $index of $range",
    [BC_EXTRACT_ONLY] = "the only element of $range",
    [BC_CONCATENATE] = "the range that the rule builds",
    [BC_GET_LENGTH] = "the length of $range",
    [BC_EXTRACT_AT] = "element $index of $range",
    [BC_SLICE] = "the slice of $range",
    [BC_GET_ELEMENTS] = "the elements of $array",
    [BC_GET_OTHER_OPERAND] = "the other operand of $op",
    [BC_GET_OTHER_ATTRIBUTES] = "the other attributes of $op",
    [BC_GET_NAME] = "the name of $op",
    [BC_GET_PARENT] = "the parent of $child",
    [BC_GET_REGION] = "region $index of $op",
    [BC_GET_ARGUMENTS] = "the arguments of $body",
    [BC_GET_TERMINATOR] = "the terminator of $body",
    [BC_GET_OPS] = "the ops of $body",
    [BC_GET_BLOCKS] = "the blocks of $region",
    [BC_GET_SUCCESSORS] = "the successors of $op",
};

static const uint32_t *words_at(const phraser *self, uint32_t index) {
    return bc_instruction(self->matcher, index);
}

#define INPUT(self, mnemonic, words, field) reading_of(self, &BC_AS(mnemonic, words)->field)

/* The root reads as written by a `finalize`. */
static const uint32_t *writer_of(const phraser *self, const reading *input) {
    static const uint32_t none[] = {BC_FINALIZE};
    return input->writer ? words_at(self, input->writer - 1) : none;
}

static bool is_null(const reading *input) {
    return kind_is_range(input->kind) ? !input->held.items : !input->held.id;
}

static bool is_constant(const phraser *self, const reading *input) {
    return *writer_of(self, input) == BC_LOAD || *writer_of(self, input) == BC_LOAD_TYPES;
}

/* Whether it is an `i64`, which a rule writes without its type. */
static bool as_plain_number(const phraser *self, pdlvm_attr attr, int64_t *number) {
    const pdlvm_context *context = self->vm->ir->context;
    return pdlvm_attr_integer_value(context, attr, number) &&
           attr_type(context, attr.id) == type_integer(self->out->job, 64, PDLVM_SIGNLESS);
}

/* The word for a number that is a case of the enum which `input` was read from; or NULL. */
static const char *case_word(const phraser *self, const reading *input, pdlvm_attr number) {
    const uint32_t *words = writer_of(self, input);
    pdlvm_context *context = self->vm->ir->context;
    if (*words != BC_GET_ATTRIBUTE || pdlvm_attr_kind_of(context, number) != PDLVM_ATTR_INTEGER)
        return NULL;
    const reading *op = INPUT(self, get_attribute, words, op);
    term_id name = self->vm->program->constants[BC_AS(get_attribute, words)->name];
    const op_part *part =
        is_null(op) ? NULL : enum_attribute_of(context, op->held.node->name, name);
    term_id word = part ? enum_name_of_case(self->out->job, &part->form, number.id) : 0;
    return word ? name_text(context, word) : NULL;
}

/* Writes what `input` holds, or is compared with, as a rule would: a length is a plain number, and
 * a case is its name. */
static void add_attribute(const phraser *self, const reading *input, pdlvm_attr attr) {
    const char *word = case_word(self, input, attr);
    int64_t length;
    if (word)
        text_add_format(self->out, "\"%s\"", word);
    else if (*writer_of(self, input) == BC_GET_LENGTH && as_plain_number(self, attr, &length))
        text_add_format(self->out, "%lld", (long long)length);
    else
        excerpt_term(self->out, attr.id);
}

static void add_content(const phraser *self, const reading *input) {
    if (is_null(input))
        text_add(self->out, "nothing");
    else if (input->kind == PDLVM_KIND_ATTR)
        add_attribute(self, input, (pdlvm_attr){input->held.id});
    else if (kind_is_range(input->kind))
        excerpt_items(self->out, self->vm->ir, kind_element(input->kind),
                      (id_span){input->held.items, input->held.count});
    else
        excerpt_item(self->out, self->vm->ir, input->kind, input->held.id);
}

static void add_constant(const phraser *self, uint32_t index) {
    const pdlvm_program *program = self->vm->program;
    term_id term = program->constants[index];
    item_kind kind = program->module.constants.items[index].kind;
    if (kind == KIND_NAME)
        text_add_excerpt(self->out, bc_constant_text(&program->module, index),
                         program->module.constants.items[index].text_size, EXCERPT_WIDTH);
    else if (kind == PDLVM_KIND_TYPES)
        excerpt_items(self->out, self->vm->ir, PDLVM_KIND_TYPE,
                      term_children(term_get(program->context, term)));
    else
        excerpt_term(self->out, term);
}

static void add_path(const phraser *self, const reading *input, uint32_t steps);

static void add_owner(const phraser *self, const reading *owner, uint32_t steps) {
    if (!owner->writer)
        return;
    text_add(self->out, " of ");
    add_path(self, owner, steps + 1);
}

static void add_key(const phraser *self, field_role role, uint32_t word) {
    if (role == FIELD_NUMBER)
        text_add_number(self->out, word);
    else if (role == FIELD_FUNCTION)
        add_constant(self, self->vm->program->module.functions.items[word].procedure_name - 1);
    else
        add_constant(self, word);
}

/* A position is a plain number, though the rule holds it as an attribute. */
static bool as_position(const phraser *self, const reading *input, int64_t *position) {
    return input->kind == PDLVM_KIND_ATTR &&
           pdlvm_attr_integer_value(self->vm->ir->context, (pdlvm_attr){input->held.id}, position);
}

static void add_template(const phraser *self, const char *at, const uint32_t *words,
                         uint32_t steps) {
    static const char owner[] = " of $";
    for (; *at; at++) {
        bool is_owner = strncmp(at, owner, strlen(owner)) == 0;
        if (!is_owner && *at != '$') {
            text_add_char(self->out, *at);
            continue;
        }
        const char *name = at + (is_owner ? strlen(owner) : 1);
        size_t name_size = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        uint32_t field = bc_field_named(words[0], name, name_size);
        field_role role = bc_opcodes[words[0]].fields[field - 1].role;
        int64_t position;
        at = name + name_size - 1;
        if (is_owner)
            add_owner(self, reading_of(self, words + field), steps);
        else if (words[0] == BC_EXTRACT_AT &&
                 as_position(self, INPUT(self, extract_at, words, index), &position))
            text_add_format(self->out, "%lld", (long long)position);
        else if (role == FIELD_IN)
            add_path(self, reading_of(self, words + field), steps + 1);
        else
            add_key(self, role, words[field]);
    }
}

/* Where an element stands in the range that it was taken from; false if it was not. */
static bool find_position(const phraser *self, const reading *element, int64_t *position) {
    const uint32_t *step = writer_of(self, element);
    *position = *step == BC_EXTRACT   ? BC_AS(extract, step)->index
                : *step == BC_FOREACH ? element->output
                                      : 0;
    if (*step != BC_EXTRACT_AT)
        return *step == BC_EXTRACT || *step == BC_EXTRACT_ONLY || *step == BC_FOREACH;
    bool is_known = as_position(self, INPUT(self, extract_at, step, index), position);
    *position += *position < 0 ? INPUT(self, extract_at, step, range)->held.count : 0;
    return is_known;
}

/* However a rule comes by an operand or result, the user knows it by its number. */
static bool add_as_numbered(const phraser *self, const reading *value, uint32_t steps) {
    const uint32_t *step = writer_of(self, value);
    bool is_other = *step == BC_GET_OTHER_OPERAND;
    int64_t position = 0;
    if (is_null(value) || !(is_other || find_position(self, value, &position)))
        return false;
    const reading *range = INPUT(self, getter, step, source);
    const uint32_t *getter = is_other ? step : writer_of(self, range);
    while (*getter == BC_SLICE)
        getter = writer_of(self, INPUT(self, slice, getter, range));
    bool is_result = *getter == BC_GET_RESULTS || *getter == BC_GET_RESULT_GROUP;
    if (!is_other && !is_result && *getter != BC_GET_OPERANDS && *getter != BC_GET_OPERAND_GROUP)
        return false;
    const reading *op = INPUT(self, getter, getter, source);
    id_span all = (is_result ? ir_results : ir_operands)(self->vm->ir, op->held.node);
    uint32_t number =
        is_other ? id_span_at(all, 0) == INPUT(self, get_other_operand, step, value)->held.id
                 : (uint32_t)(range->held.items - all.items);
    number += (uint32_t)position;
    while (number < all.count && all.items[number] != value->held.id)
        number++;
    text_add_format(self->out, "%s %u", is_result ? "result" : "operand", number);
    add_owner(self, op, steps);
    return true;
}

/* For an element of a list that the rule builds, as it does for `commutative`: what it put there.
 */
static const reading *listed_item(const phraser *self, const reading *element) {
    int64_t position;
    if (is_null(element) || !find_position(self, element, &position))
        return NULL;
    const uint32_t *list = writer_of(self, INPUT(self, getter, writer_of(self, element), source));
    const bc_list *parts = *list == BC_CONCATENATE ? BC_READ(concatenate, list).parts : NULL;
    for (uint32_t i = 0; parts && i < parts->count; i++) {
        const reading *part = reading_of(self, &parts->items[i]);
        position -= kind_is_range(part->kind) ? part->held.count : 1;
        if (position < 0)
            return kind_is_range(part->kind) ? NULL : part;
    }
    return NULL;
}

/* The symbol of the binary operator that the instruction calls, or NULL. */
static const char *operator_of(const phraser *self, const uint32_t *words) {
    if (!opcode_calls_constraint(words[0]))
        return NULL;
    const pdlvm_program *program = self->vm->program;
    uint32_t field = bc_field_named(words[0], "callee", strlen("callee"));
    if (bc_opcodes[words[0]].fields[field - 1].role == FIELD_FUNCTION)
        return NULL;
    const char *name = name_text(program->context, program->constants[words[field]]);
    return is_binary_operator(name, bc_read_call_site(words).arguments->count) ? name : NULL;
}

static const reading *side_of(const phraser *self, const uint32_t *call, uint32_t side) {
    return reading_of(self, &bc_read_call_site(call).arguments->items[side]);
}

/* An integer literal beside an operator takes the other side's type, so its own is left out. */
static void add_side(const phraser *self, const reading *side) {
    int64_t number;
    if (is_constant(self, side) && as_plain_number(self, (pdlvm_attr){side->held.id}, &number))
        text_add_format(self->out, "%lld", (long long)number);
    else
        add_content(self, side);
}

static void add_arithmetic(const phraser *self, const uint32_t *call) {
    add_side(self, side_of(self, call, 0));
    text_add_format(self->out, " %s ", operator_of(self, call));
    add_side(self, side_of(self, call, 1));
}

/* A value has no name to end a path with, so it gets one more step, to its op. */
static bool is_too_far(const reading *input, uint32_t steps) {
    return steps >= LONGEST_PATH + (uint32_t)(input->kind == PDLVM_KIND_VALUE);
}

static void add_path(const phraser *self, const reading *input, uint32_t steps) {
    const uint32_t *words = writer_of(self, input);
    if (!input->writer) {
        text_add(self->out, "the op");
    } else if (operator_of(self, words)) {
        add_arithmetic(self, words);
    } else if (opcode_calls_constraint(words[0])) {
        if (bc_read_call_site(words).results->count > 1)
            text_add_format(self->out, "result %u", input->output);
        else
            text_add(self->out, "the result");
        add_template(self, " of '$callee'", words, steps);
    } else if (is_too_far(input, steps) || !path_phrases[words[0]]) {
        add_content(self, input);
    } else if (listed_item(self, input)) {
        add_path(self, listed_item(self, input), steps + 1);
    } else if (!add_as_numbered(self, input, steps)) {
        add_template(self, path_phrases[words[0]], words, steps);
    }
}

static void add_path_and_content(const phraser *self, const reading *input) {
    add_path(self, input, 0);
    if (is_constant(self, input) || !input->writer)
        return;
    text_add(self->out, " (");
    add_content(self, input);
    text_add_char(self->out, ')');
}

/* What a step reads from, or NULL. */
static const reading *source_of(const phraser *self, const reading *input) {
    const uint32_t *words = writer_of(self, input);
    return words[0] != BC_MOVE && opcode_has_source(words[0]) ? INPUT(self, getter, words, source)
                                                              : NULL;
}

/* A list with several ranges has no cut of its own. */
static bool lacks_segments(const phraser *self, const reading *absent) {
    const uint32_t *words = writer_of(self, absent);
    return (words[0] == BC_GET_OPERAND_GROUP || words[0] == BC_GET_RESULT_GROUP) &&
           !BC_AS(get_operand_group, words)->group_count;
}

/* Null spreads along a path, so the step to tell of is the first that gave it. */
static const reading *first_absent(const phraser *self, const reading *input) {
    while (source_of(self, input) && is_null(source_of(self, input)))
        input = source_of(self, input);
    return input;
}

static void add_absence(const phraser *self, const reading *input) {
    uint32_t opcode = *writer_of(self, input);
    if (opcode == BC_GET_DEFINING_OP) {
        add_path(self, source_of(self, input), 0);
        text_add(self->out, " is a block argument");
    } else if (opcode == BC_EXTRACT_ONLY || opcode == BC_EXTRACT) {
        uint32_t count = source_of(self, input)->held.count;
        text_add_format(self->out, "there %s %u element%s in ", count == 1 ? "is" : "are", count,
                        PLURAL(count));
        add_path(self, source_of(self, input), 0);
        text_add(self->out, opcode == BC_EXTRACT_ONLY ? " where the rule takes one" : "");
    } else {
        add_path(self, input, 0);
        text_add(self->out, opcode == BC_GET_ELEMENTS ? " do not exist" : " does not exist");
        if (lacks_segments(self, input))
            text_add(self->out, " (several ranges in one list need segment sizes on the op)");
    }
}

/* Whether what a test wants can be said of the step that gave null. A value may stand for its type
 * or its producer. */
static bool can_state_expectation(const phraser *self, const reading *tested,
                                  const reading *absent) {
    uint32_t step = *writer_of(self, tested);
    return tested == absent ||
           (source_of(self, tested) == absent &&
            (step == BC_GET_TYPE || step == BC_GET_TYPES || step == BC_GET_DEFINING_OP));
}

static const reading *first_argument(const phraser *self, const uint32_t *call) {
    const bc_list *arguments = bc_read_call_site(call).arguments;
    return arguments->count ? reading_of(self, &arguments->items[0]) : NULL;
}

/* A value that a loop carries may come from the instruction that reads it, so the way can be a
 * cycle. */
static const ir_node *op_concerned(const phraser *self, const reading *input) {
    for (uint32_t left = self->matcher->starts.count; input && left; left--) {
        if (input->kind == PDLVM_KIND_OP && !is_null(input))
            return input->held.node;
        const uint32_t *words = writer_of(self, input);
        input = opcode_calls_constraint(words[0]) ? first_argument(self, words)
                                                  : source_of(self, input);
    }
    return self->vm->root;
}

static const char *relation_of(const char *symbol) {
    static const char *const relations[][2] = {{"==", "equal to"},
                                               {"<", "less than"},
                                               {"<=", "at most"},
                                               {">", "greater than"},
                                               {">=", "at least"}};
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (strcmp(relations[i][0], symbol) == 0)
            return relations[i][1];
    return NULL;
}

static void add_compared(const phraser *self, const reading *side) {
    (is_constant(self, side) ? add_side : add_path_and_content)(self, side);
}

static void add_operator_call(const phraser *self, const uint32_t *words, bool holds) {
    const char *relation = relation_of(operator_of(self, words));
    if (relation) {
        add_compared(self, side_of(self, words, 0));
        text_add_format(self->out, " is %s%s ", holds ? "" : "not ", relation);
        add_compared(self, side_of(self, words, 1));
    } else {
        add_arithmetic(self, words);
        text_add(self->out, holds ? " has an answer" : " has no answer");
    }
}

static void add_named_call(const phraser *self, const uint32_t *words, bool holds) {
    const bc_list *arguments = bc_read_call_site(words).arguments;
    add_template(self, "constraint '$callee' ", words, 0);
    text_add(self->out, holds ? "holds" : "does not hold");
    for (uint32_t i = 0; i < arguments->count; i++) {
        text_add(self->out, i ? " and " : " for ");
        add_path_and_content(self, reading_of(self, &arguments->items[i]));
    }
}

static const ir_node *add_call(const phraser *self, const uint32_t *words, bool has_failed) {
    bool holds = has_failed != !bc_read_call_site(words).is_negated;
    (operator_of(self, words) ? add_operator_call : add_named_call)(self, words, holds);
    if (self->vm->reason)
        text_add_format(self->out, " (%s)", self->vm->reason);
    return op_concerned(self, first_argument(self, words));
}

static void add_count(const phraser *self, const reading *op, uint32_t count, const char *what) {
    add_path(self, op, 0);
    text_add_format(self->out, " has %u %s%s", count, what, PLURAL(count));
}

static void add_present(const phraser *self, uint32_t opcode, const reading *input) {
    switch (opcode) {
    case BC_CHECK_NAME:
    case BC_SWITCH_NAME: {
        bool is_producer = *writer_of(self, input) == BC_GET_DEFINING_OP;
        add_path(self, is_producer ? source_of(self, input) : input, 0);
        text_add(self->out, is_producer ? " is produced by " : " is ");
        excerpt_name(self->out, input->held.node->name);
        break;
    }
    case BC_CHECK_OPERAND_COUNT:
    case BC_CHECK_LEAST_OPERANDS:
    case BC_SWITCH_OPERAND_COUNT:
        add_count(self, input, input->held.node->operand_count, "operand");
        break;
    case BC_CHECK_RESULT_COUNT:
    case BC_CHECK_LEAST_RESULTS:
    case BC_SWITCH_RESULT_COUNT:
        add_count(self, input, input->held.node->result_count, "result");
        break;
    case BC_FOREACH:
        text_add(self->out, "there is nothing to search in ");
        add_path(self, input, 0);
        break;
    default:
        add_path(self, input, 0);
        if (*writer_of(self, input) == BC_GET_REGION) {
            text_add(self->out, " exists");
            break;
        }
        text_add(self->out, kind_is_range(input->kind) ? " are " : " is ");
        add_content(self, input);
    }
}

const ir_node *phrase_finding(const phraser *self, uint32_t index, bool has_failed,
                              bool *says_all) {
    const uint32_t *words = words_at(self, index);
    *says_all = false;
    if (opcode_calls_constraint(words[0]))
        return add_call(self, words, has_failed);
    const reading *input = words[0] == BC_FOREACH ? INPUT(self, foreach, words, range)
                                                  : INPUT(self, test, words, subject);
    bool compares = words[0] == BC_CHECK_EQUAL || words[0] == BC_CHECK_RANGES_EQUAL;
    const reading *other = compares ? INPUT(self, check_equal, words, right) : input;
    if (is_null(input) || is_null(other)) {
        other = is_null(input) ? input : other;
        const reading *absent = first_absent(self, other);
        add_absence(self, absent);
        *says_all = has_failed &&
                    (words[0] == BC_CHECK_NOT_NULL || !can_state_expectation(self, other, absent));
        if (*says_all && *writer_of(self, absent) == BC_GET_DEFINING_OP)
            text_add(self->out, ", not the result of an op");
    } else if (compares) {
        bool is_swapped = is_constant(self, input);
        add_path_and_content(self, is_swapped ? other : input);
        text_add(self->out, has_failed ? " should be the same as " : " is the same as ");
        add_path_and_content(self, is_swapped ? input : other);
    } else {
        add_present(self, words[0], input);
    }
    return op_concerned(self, other);
}

static void add_wanted(const phraser *self, const uint32_t *test, field_role role, uint32_t word) {
    const pdlvm_program *program = self->vm->program;
    if (role == FIELD_CONSTANT && program->module.constants.items[word].kind == PDLVM_KIND_ATTR)
        add_attribute(self, INPUT(self, test, test, subject),
                      (pdlvm_attr){program->constants[word]});
    else
        add_key(self, role, word);
}

void phrase_expectation(const phraser *self, uint32_t index, uint32_t target) {
    const uint32_t *words = words_at(self, index);
    bc_branch branch = bc_branch_of(words);
    field_role key_role = bc_opcodes[words[0]].fields[1].role;
    if (opcode_calls_constraint(words[0])) {
        if ((target == branch.target) == !bc_read_call_site(words).is_negated)
            text_add(self->out,
                     operator_of(self, words) ? ", which the rule excludes" : ", but must not");
    } else if (target == branch.target) {
        text_add(self->out, ", which the rule excludes");
    } else if (branch.cases) {
        const char *separator = ", wanted ";
        for (uint32_t i = 0; i < branch.case_count; i++) {
            if (bc_case_target(&branch, i) != target)
                continue;
            text_add(self->out, separator);
            add_wanted(self, words, branch.key_role, bc_case_key(&branch, i));
            separator = " or ";
        }
    } else if (key_role == FIELD_CONSTANT || key_role == FIELD_NUMBER) {
        bool is_least = words[0] == BC_CHECK_LEAST_OPERANDS || words[0] == BC_CHECK_LEAST_RESULTS;
        text_add(self->out, is_least ? ", wanted at least " : ", wanted ");
        add_wanted(self, words, key_role, BC_AS(test, words)->key);
    }
}
