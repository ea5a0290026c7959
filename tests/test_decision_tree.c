/* The merged matcher must find just what each rule finds alone, on random rules and IR. */
#include "engine.h"

#include <string.h>

enum { ROUNDS = 60, RULES = 24, OPS = 200, NAMES = 3, MOST_VARIABLES = 64 };

typedef struct {
    uint32_t names[MOST_VARIABLES];
    uint32_t count;
} variables;

typedef struct {
    uint64_t seed;
    buffer text;
    uint32_t last_name;
    variables values, types, attributes;
} generator;

static bool one_in(generator *self, uint32_t count) {
    return !random_below(&self->seed, count);
}

/* Starts a statement, and gives the number in its result's name. */
static uint32_t declare(generator *self, const char *statement) {
    buffer_add(&self->text, "\n%%x%u = %s", ++self->last_name, statement);
    return self->last_name;
}

static uint32_t keep(variables *known, uint32_t name) {
    return known->names[known->count++] = name;
}

static uint32_t any_of(generator *self, const variables *known) {
    return known->names[random_below(&self->seed, known->count)];
}

static uint32_t add_type(generator *self) {
    static const char *const forms[] = {"type", "type", "type : i1", "type : i8"};
    if (self->types.count && one_in(self, 3))
        return any_of(self, &self->types);
    return keep(&self->types, declare(self, forms[random_below(&self->seed, LENGTH_OF(forms))]));
}

static uint32_t add_attribute(generator *self) {
    static const char *const forms[] = {"attribute", "attribute = 1", "attribute = 3"};
    if (self->attributes.count && one_in(self, 2))
        return any_of(self, &self->attributes);
    return keep(&self->attributes,
                declare(self, forms[random_below(&self->seed, LENGTH_OF(forms))]));
}

static uint32_t add_operation(generator *self, uint32_t depth, uint32_t first_operand);

static uint32_t add_value(generator *self, uint32_t depth) {
    if (self->values.count && one_in(self, 5))
        return any_of(self, &self->values);
    if (!depth || one_in(self, 2))
        return keep(&self->values, declare(self, "operand"));
    uint32_t producer = add_operation(self, depth - 1, 0);
    declare(self, "result 0 of ");
    buffer_add(&self->text, "%%x%u", producer);
    return keep(&self->values, self->last_name);
}

static uint32_t add_operation(generator *self, uint32_t depth, uint32_t first_operand) {
    uint32_t first = first_operand ? first_operand : add_value(self, depth);
    bool has_range = one_in(self, 2);
    uint32_t second = has_range         ? declare(self, "operands")
                      : one_in(self, 2) ? add_value(self, depth)
                                        : 0;
    uint32_t attribute = one_in(self, 3) ? add_attribute(self) : 0;
    uint32_t type = add_type(self);
    uint32_t op = declare(self, "operation ");
    if (!one_in(self, 4))
        buffer_add(&self->text, "\"t.n%u\"", random_below(&self->seed, NAMES));
    if (second)
        buffer_add(&self->text, "(%%x%u, %%x%u : !pdl.value, !pdl.%s)", first, second,
                   has_range ? "range<value>" : "value");
    else
        buffer_add(&self->text, "(%%x%u : !pdl.value)", first);
    if (attribute)
        buffer_add(&self->text, " {\"k\" = %%x%u}", attribute);
    buffer_add(&self->text, " -> (%%x%u : !pdl.type)", type);
    if (one_in(self, 6))
        buffer_add(&self->text,
                   "\napply_native_constraint \"has_one_use\"(%%x%u : !pdl.operation) "
                   "is_negated = %s",
                   op, one_in(self, 2) ? "true" : "false");
    return op;
}

static void write_rule(generator *self) {
    buffer_clear(&self->text);
    self->values.count = self->types.count = self->attributes.count = self->last_name = 0;
    buffer_add(&self->text, "pdl.pattern : benefit(%u) {", random_below(&self->seed, 3));
    uint32_t root = add_operation(self, random_below(&self->seed, 3), 0);
    for (uint32_t i = 0; i < 2 && one_in(self, 3); i++)
        add_operation(self, 0, any_of(self, &self->values));
    buffer_add(&self->text, "\nrewrite %%x%u { erase %%x%u } }\n", root, root);
}

static void write_ir(generator *self) {
    bool is_wide[OPS] = {false};
    buffer_clear(&self->text);
    buffer_add(&self->text, "%%v0 = \"t.source\"() : () -> i1\n");
    for (uint32_t i = 1; i < OPS; i++) {
        buffer types = {0};
        buffer_add(&self->text, "%%v%u = \"t.n%u\"(", i, random_below(&self->seed, NAMES));
        for (uint32_t left = random_below(&self->seed, 4); left--;) {
            uint32_t operand = i - 1 - random_below(&self->seed, i < 3 ? i : 3);
            buffer_add(&self->text, "%%v%u%s", operand, left ? ", " : "");
            buffer_add(&types, "%s%s", is_wide[operand] ? "i8" : "i1", left ? ", " : "");
        }
        is_wide[i] = one_in(self, 2);
        buffer_add(&self->text, ") {%s = %u} : (%s) -> %s\n", one_in(self, 4) ? "other" : "k",
                   1 + random_below(&self->seed, 3), buffer_text(&types), is_wide[i] ? "i8" : "i1");
        buffer_clear(&types);
    }
}

typedef struct {
    const pdlvm_ir *ir;
    size_t first_rule;
    uint32_t counts[RULES][OPS]; /* by rule, and by the line of the root */
    pdlvm_match_info last;
} tally;

static pdlvm_status count_match(const pdlvm_match_info *match, void *user) {
    tally *found = user;
    const pdlvm_match_info *last = &found->last;
    if (last->root.id == match->root.id)
        assert_true(last->benefit > match->benefit ||
                    (last->benefit == match->benefit && last->rule <= match->rule));
    found->last = *match;
    found->counts[found->first_rule + match->rule]
                 [pdlvm_op_place(found->ir, match->root).line - 1]++;
    return PDLVM_OK;
}

static uint64_t add_matches(fixture *test, const char *rules, pdlvm_ir *ir, tally *found) {
    engine run = engine_open(test, rules, "");
    found->ir = ir;
    found->last = (pdlvm_match_info){0};
    assert_ok(test, pdlvm_match(run.vm, ir, NULL, count_match, found));
    uint64_t count = pdlvm_vm_report(run.vm)->matches;
    engine_close(&run);
    return count;
}

static void the_tree_finds_what_each_rule_finds_alone(void **state) {
    fixture *test = *state;
    generator random = {0};
    size_t rules_that_match = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        write_ir(&random);
        pdlvm_ir *ir = module_from_text(test, random.text.data, 0);
        tally alone = {0};
        tally merged = {0};
        buffer all_rules = {0};
        for (; alone.first_rule < RULES; alone.first_rule++) {
            write_rule(&random);
            buffer_add(&all_rules, "%s", random.text.data);
            rules_that_match += add_matches(test, random.text.data, ir, &alone) != 0;
        }
        add_matches(test, all_rules.data, ir, &merged);
        if (memcmp(merged.counts, alone.counts, sizeof alone.counts) != 0)
            fail_msg("the matches differ in round %u", round);
        buffer_clear(&all_rules);
        pdlvm_ir_destroy(ir);
    }
    assert_true(rules_that_match > ROUNDS * RULES / 3);
    buffer_clear(&random.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(the_tree_finds_what_each_rule_finds_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
