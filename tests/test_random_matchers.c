/* Guards are inferred from code, so random `pdl_interp` matchers, whose branches join and cross as
 * no tree's do, must find just what stepping through them by hand finds. */
#include "images.h"
#include "plain_matcher.h"

#include <string.h>

enum { ROUNDS = 8, MATCHERS = 120, STEPS = 10, LONGEST_PATH = 2, PATTERNS = 40 };

/* From an op to one of its operands, and from there to the op that defines it. */
typedef struct {
    enum { BY_POSITION, BY_ONLY_OF_GROUP, BY_FIRST_OF_GROUP, HOP_FORMS } form;
    uint32_t index;
} hop;

typedef struct {
    hop hops[LONGEST_PATH];
    uint32_t length;
} path;

typedef enum { ASK_NAME, ASK_ATTRIBUTE, ASK_TYPE, ASK_SAME, RECORD, STEP_FORMS } step_form;

/* A step in a loop asks about each user, or each producer, and records a match if it is so. */
typedef struct {
    step_form form;
    enum { NO_LOOP, EACH_USER, EACH_PRODUCER } loop;
    path subject, other; /* ASK_SAME compares the values that the two end with */
    bool is_switch;
    uint32_t literals[2], targets[2], otherwise; /* a target of STEPS ends the matcher */
} step;

static path random_path(dice *random, uint32_t least_length) {
    path made = {.length = least_length + roll(random, LONGEST_PATH + 1 - least_length)};
    for (uint32_t i = 0; i < made.length; i++) {
        made.hops[i].form = one_in(random, 2) ? BY_POSITION : roll(random, HOP_FORMS);
        made.hops[i].index = roll(random, one_in(random, 4) ? 4 : 2);
    }
    return made;
}

/* Few records are reached by more than one way, or their guards would ask for nothing. */
static step random_step(dice *random, uint32_t at) {
    step made = {.form = at + 1 == STEPS ? RECORD : roll(random, at < 2 ? RECORD : STEP_FORMS)};
    made.form = at || one_in(random, 4) ? made.form : ASK_NAME;
    made.subject = at ? random_path(random, made.form == ASK_SAME) : (path){0};
    made.subject.length |= made.form == ASK_SAME && !at;
    made.other = random_path(random, 1);
    made.is_switch = made.form < ASK_SAME && one_in(random, 3);
    if (at && made.form != RECORD && one_in(random, 5))
        made.loop = one_in(random, 2) ? EACH_USER : EACH_PRODUCER;
    uint32_t literal_count = made.form == ASK_NAME ? NAME_COUNT : LITERAL_COUNT;
    made.literals[0] = roll(random, literal_count);
    made.literals[1] = (made.literals[0] + 1) % literal_count;
    made.targets[0] = one_in(random, 5) ? at + 1 + roll(random, STEPS - at) : at + 1;
    made.targets[1] = at + 1 + roll(random, STEPS - at);
    made.otherwise = one_in(random, 4) ? at + 1 + roll(random, STEPS - at) : STEPS;
    return made;
}

typedef struct {
    buffer *to;
    const dice *spellings;
    uint32_t last_name;
} matcher_writer;

/* Each of these takes and gives the numbers in the names of handles. The root's is 0. */
static uint32_t get(matcher_writer *self, const char *what, uint32_t of, const char *type) {
    buffer_add(self->to, "%%x%u = pdl_interp.%s of %%x%u%s%s\n", ++self->last_name, what, of,
               *type ? " : !pdl." : "", type);
    return self->last_name;
}

static uint32_t write_hop(matcher_writer *self, hop taken, uint32_t op) {
    char what[32];
    snprintf(what, sizeof what, "get_operand%s %u", taken.form ? "s" : "", taken.index);
    if (taken.form != BY_FIRST_OF_GROUP)
        return get(self, what, op, taken.form ? "value" : "");
    return get(self, "extract 0", get(self, what, op, "range<value>"), "value");
}

static uint32_t write_path(matcher_writer *self, path way, uint32_t at, bool ends_at_value) {
    for (uint32_t i = 0; i < way.length; i++) {
        at = write_hop(self, way.hops[i], at);
        if (!ends_at_value || i + 1 < way.length)
            at = get(self, "get_defining_op", at, "value");
    }
    return at;
}

static void write_literal(matcher_writer *self, step_form form, uint32_t literal) {
    if (form == ASK_NAME)
        buffer_add(self->to, "\"%s\"", self->spellings->names[literal]);
    else
        buffer_add(self->to, "%s",
                   form == ASK_TYPE ? type_spellings[literal]
                                    : self->spellings->attributes[literal]);
}

static void write_question(matcher_writer *self, const step *asked, uint32_t op) {
    static const char *const topics[] = {"operation_name of", "attribute", "type"};
    uint32_t subject = write_path(self, asked->subject, op, asked->form == ASK_SAME);
    if (asked->form == ASK_SAME) {
        uint32_t other = write_path(self, asked->other, 0, true);
        buffer_add(self->to, "pdl_interp.are_equal %%x%u, %%x%u : !pdl.value -> ^s%u, ^s%u\n",
                   subject, other, asked->targets[0], asked->otherwise);
        return;
    }
    if (asked->form == ASK_ATTRIBUTE)
        subject = get(self, "get_attribute \"k\"", subject, "");
    else if (asked->form == ASK_TYPE)
        subject = get(self, "get_value_type", get(self, "get_result 0", subject, ""), "type");
    buffer_add(self->to, "pdl_interp.%s_%s %%x%u %s", asked->is_switch ? "switch" : "check",
               topics[asked->form], subject, asked->is_switch ? "to [" : "is ");
    write_literal(self, asked->form, asked->literals[0]);
    if (asked->is_switch) {
        buffer_add(self->to, ", ");
        write_literal(self, asked->form, asked->literals[1]);
        buffer_add(self->to, "](^s%u, ^s%u) -> ^s%u\n", asked->targets[0], asked->targets[1],
                   asked->otherwise);
    } else {
        buffer_add(self->to, " -> ^s%u, ^s%u\n", asked->targets[0], asked->otherwise);
    }
}

static void write_record(matcher_writer *self, uint32_t rule, uint32_t next) {
    buffer_add(self->to,
               "pdl_interp.record_match @rewriters::@r%u : benefit(1), loc([%%x0]) -> ^s%u\n", rule,
               next);
}

static void write_loop(matcher_writer *self, step asked, uint32_t rule) {
    enum { YES = STEPS + 1, NO };
    uint32_t next = asked.targets[0];
    bool is_of_users = asked.loop == EACH_USER;
    uint32_t range = get(self, is_of_users ? "get_results" : "get_operands", 0, "range<value>");
    range = is_of_users ? get(self, "get_users", range, "range<value>") : range;
    uint32_t item = ++self->last_name;
    buffer_add(self->to, "pdl_interp.foreach %%x%u : !pdl.%s in %%x%u {\n", item,
               is_of_users ? "operation" : "value", range);
    asked.targets[0] = asked.targets[1] = YES;
    asked.otherwise = NO;
    write_question(self, &asked, is_of_users ? item : get(self, "get_defining_op", item, "value"));
    buffer_add(self->to, "^s%u:\n", YES);
    write_record(self, rule, NO);
    buffer_add(self->to, "^s%u:\npdl_interp.continue\n} -> ^s%u\n", NO, next);
}

static void write_matcher(buffer *to, const dice *spellings, const step *steps) {
    matcher_writer self = {to, spellings, 0};
    buffer_add(to, "pdl_interp.func @matcher(%%x0: !pdl.operation) {\n");
    for (uint32_t at = 0; at < STEPS; at++) {
        if (steps[at].form == RECORD)
            write_record(&self, at, steps[at].targets[0]);
        else if (steps[at].loop)
            write_loop(&self, steps[at], at);
        else
            write_question(&self, &steps[at], 0);
        buffer_add(to, "^s%u:\n", at + 1);
    }
    buffer_add(to, "pdl_interp.finalize\n}\nmodule @rewriters {\n");
    for (uint32_t at = 0; at < STEPS; at++)
        buffer_add(to, "pdl_interp.func @r%u() { pdl_interp.finalize }\n", at);
    buffer_add(to, "}\n");
}

static pdlvm_value follow(const pdlvm_ir *ir, path way, pdlvm_op *op) {
    pdlvm_value value = {0};
    for (const hop *each = way.hops; each < way.hops + way.length; each++) {
        operand_group group = {true, each->index, 1};
        if (each->form != BY_POSITION)
            group = find_operand_group(ir, *op, each->index, each->index, each->index + 1);
        bool is_found =
            group.exists && (each->form == BY_FIRST_OF_GROUP ? group.count != 0 : group.count == 1);
        value = is_found ? pdlvm_op_operand(ir, *op, group.start) : (pdlvm_value){0};
        *op = pdlvm_value_defining_op(ir, value);
    }
    return value;
}

/* Gives the case that holds, or -1. */
static int answer(const plain_view *view, const step *asked, pdlvm_op root, pdlvm_op op) {
    const pdlvm_ir *ir = view->ir;
    pdlvm_value value = follow(ir, asked->subject, &op);
    if (asked->form == ASK_SAME)
        return value.id == follow(ir, asked->other, &root).id ? 0 : -1;
    for (int i = 0; i <= asked->is_switch; i++) {
        uint32_t literal = asked->literals[i];
        if (asked->form == ASK_NAME ? has_name_among(view, op, 1U << literal)
            : asked->form == ASK_TYPE
                ? pdlvm_value_type(ir, pdlvm_op_result(ir, op, 0)).id == view->types[literal].id
                : pdlvm_op_attribute(ir, op, "k").id == view->attributes[literal].id)
            return i;
    }
    return -1;
}

static uint64_t count_in_loop(const plain_view *view, const step *asked, pdlvm_op root) {
    const pdlvm_ir *ir = view->ir;
    uint64_t count = 0;
    for (size_t i = 0; asked->loop == EACH_PRODUCER && i < pdlvm_op_operand_count(ir, root); i++)
        count += answer(view, asked, root,
                        pdlvm_value_defining_op(ir, pdlvm_op_operand(ir, root, i))) >= 0;
    for (size_t i = 0; asked->loop == EACH_USER && i < pdlvm_op_result_count(ir, root); i++)
        for (pdlvm_use use = pdlvm_value_first_use(ir, pdlvm_op_result(ir, root, i)); use.user.id;
             use = pdlvm_use_next(ir, use))
            count += answer(view, asked, root, use.user) >= 0;
    return count;
}

static void step_through(const plain_view *view, const step *steps, pdlvm_op root,
                         uint64_t *counts) {
    for (uint32_t at = 0; at < STEPS;) {
        const step *now = &steps[at];
        counts[at] += now->form == RECORD ? 1 : count_in_loop(view, now, root);
        int taken = now->form == RECORD || now->loop ? 0 : answer(view, now, root, root);
        at = taken < 0 ? now->otherwise : now->targets[taken];
    }
}

/* Destroys the program, and gives the number of matches. */
static uint64_t assert_counts(fixture *test, pdlvm_program *program, pdlvm_ir *ir,
                              const uint64_t *expected, const char *text) {
    pdlvm_vm *vm;
    assert_ok(test, pdlvm_vm_create(program, &vm));
    assert_ok(test, pdlvm_match(vm, ir, NULL, NULL, NULL));
    uint64_t found[STEPS] = {0}, total = pdlvm_vm_report(vm)->matches;
    for (size_t rule = 0; rule < pdlvm_program_rule_count(program); rule++) {
        const char *name = pdlvm_program_rule_name(program, rule);
        found[name[strlen(name) - 1] - '0'] = pdlvm_vm_report(vm)->rule_counts[rule];
    }
    if (memcmp(found, expected, sizeof found) != 0)
        fprintf(stderr, "the counts of matches are wrong for:\n%s", text);
    assert_memory_equal(found, expected, sizeof found);
    pdlvm_vm_destroy(vm);
    pdlvm_program_destroy(program);
    return total;
}

static bool check_random_matcher(fixture *test, dice *random, pdlvm_ir *ir) {
    step steps[STEPS];
    for (uint32_t at = 0; at < STEPS; at++)
        steps[at] = random_step(random, at);
    plain_view view = plain_view_of(test, ir, random);
    uint64_t expected[STEPS] = {0};
    pdlvm_op top = pdlvm_ir_root(ir);
    for (pdlvm_op op = top; (op = pdlvm_walk_preorder(ir, top, op)).id;)
        step_through(&view, steps, op, expected);
    buffer text = {0};
    write_matcher(&text, random, steps);
    pdlvm_input file = text_input("rules", text.data);
    pdlvm_program *program;
    assert_ok(test, pdlvm_program_load(test->context, &file, 1, NULL, &program));
    uint64_t matches = assert_counts(test, program, ir, expected, text.data);
    if (one_in(random, 8))
        assert_counts(test, load_through_image(test, &file, 1), ir, expected, text.data);
    buffer_clear(&text);
    return matches != 0;
}

static void a_matcher_finds_what_stepping_through_it_does(void **state) {
    fixture *test = *state;
    uint32_t matchers_that_match = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        dice random = dice_for_round(test, round);
        pattern shapes[PATTERNS];
        for (uint32_t i = 0; i < PATTERNS; i++)
            shapes[i] = random_pattern(&random, NAME_COUNT);
        buffer input = {0};
        add_planted_module(&input, &random, shapes, PATTERNS, 2, 2 * PATTERNS);
        pdlvm_ir *ir = module_from_text(test, input.data, 0);
        for (uint32_t i = 0; i < MATCHERS; i++)
            matchers_that_match += check_random_matcher(test, &random, ir);
        pdlvm_ir_destroy(ir);
        buffer_clear(&input);
    }
    assert_true(matchers_that_match > ROUNDS * MATCHERS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(a_matcher_finds_what_stepping_through_it_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
