#include "random_patterns.h"

#include "ir/handle.h"

const char *const attribute_keys[KEY_COUNT] = {"k", "m"};
const char *const type_spellings[LITERAL_COUNT] = {"i1", "i8", "f32"};

uint32_t roll(dice *random, size_t bound) {
    return random_below(&random->seed, bound);
}

bool one_in(dice *random, uint32_t count) {
    return !roll(random, count);
}

static const ir_node *numbered_op(const pdlvm_ir *ir, uint32_t number) {
    pdlvm_op op = pdlvm_block_first_op(ir, pdlvm_ir_body(ir));
    while (number--)
        op = pdlvm_op_next(ir, op);
    return ir_get(ir, op.id);
}

static uint8_t digest_of(const ir_node *op, bool is_of_name) {
    return is_of_name ? term_digest(op->name) : op->shape.attribute;
}

/* The number of another op whose name, or whose attribute, the prefilter cannot tell from this
 * one's. */
static uint32_t find_lookalike(const pdlvm_ir *ir, uint32_t number, bool is_of_name) {
    uint8_t wanted = digest_of(numbered_op(ir, number), is_of_name);
    uint32_t other = 0;
    for (const ir_node *op = numbered_op(ir, 0);
         other == number || digest_of(op, is_of_name) != wanted; other++) {
        op = ir_get(ir, pdlvm_op_next(ir, op_handle(op)).id);
        assert_true(op->id);
    }
    return other;
}

dice dice_for_round(fixture *test, uint32_t round) {
    enum { FIRST = 100, CHOICES = 256, LAST = FIRST + 3 * CHOICES };
    buffer text = {0};
    for (uint32_t i = 0; i < LAST; i++)
        buffer_add(&text, "\"t.n%u\"() {k = %u} : () -> ()\n", i, i);
    pdlvm_ir *ir = module_from_text(test, text.data, 0);
    dice random = {.seed = round};
    uint32_t first = FIRST + roll(&random, CHOICES);
    for (uint32_t i = 0; i < NAME_COUNT; i++)
        snprintf(random.names[i], SPELLING_SIZE, "t.n%u",
                 i + 1 < NAME_COUNT ? first + i : find_lookalike(ir, first, true));
    for (uint32_t i = 0; i < LITERAL_COUNT; i++)
        snprintf(random.attributes[i], SPELLING_SIZE, "%u",
                 i + 1 < LITERAL_COUNT ? first + i : find_lookalike(ir, first, false));
    pdlvm_ir_destroy(ir);
    buffer_clear(&text);
    return random;
}

typedef struct {
    dice *random;
    pattern made;
    bool is_finished[MOST_OPS];
} pattern_maker;

static uint32_t random_names(dice *random, uint32_t among) {
    uint32_t names = 1U << roll(random, among);
    return one_in(random, 8) ? names | 1U << roll(random, NAME_COUNT) : names;
}

static pattern_term random_term(dice *random) {
    if (!one_in(random, 5))
        return (pattern_term){TERM_OPEN, 0};
    uint32_t literal = roll(random, LITERAL_COUNT);
    return (pattern_term){one_in(random, 4) ? TERM_SHARED : TERM_LITERAL, literal};
}

static uint32_t add_op(pattern_maker *self, uint32_t names, uint32_t depth);

static uint32_t add_producer(pattern_maker *self, uint32_t depth) {
    uint32_t earlier = roll(self->random, self->made.op_count);
    if (self->is_finished[earlier] && !self->made.ops[earlier].is_user && one_in(self->random, 4))
        return earlier;
    return add_op(self, one_in(self->random, 8) ? 0 : random_names(self->random, NAME_COUNT),
                  depth - 1);
}

static pattern_operand random_operand(pattern_maker *self, uint32_t depth, bool is_range,
                                      bool is_last) {
    dice *random = self->random;
    bool has_producer = depth && self->made.op_count < MOST_OPS && one_in(random, 2);
    if (is_range && has_producer && is_last) {
        /* An op that is known to have one result stands for a single value. */
        uint32_t op = add_producer(self, depth);
        self->made.ops[op].type.form = TERM_OPEN;
        return (pattern_operand){OPERAND_ALL_RESULTS, op, 0};
    }
    if (is_range)
        return (pattern_operand){OPERAND_ANY_RANGE, 0, 0};
    if (has_producer) {
        uint32_t op = add_producer(self, depth);
        return (pattern_operand){OPERAND_RESULT, op,
                                 self->made.ops[op].type.form == TERM_OPEN && one_in(random, 5)};
    }
    uint32_t *count = &self->made.variable_count;
    return (pattern_operand){OPERAND_VARIABLE,
                             *count && one_in(random, 3) ? roll(random, *count) : (*count)++, 0};
}

static uint32_t add_op(pattern_maker *self, uint32_t names, uint32_t depth) {
    static const uint32_t operand_counts[] = {1, 1, 2, 2, 2, 2, 3, 3, 4, MOST_OPERANDS};
    dice *random = self->random;
    uint32_t id = self->made.op_count++;
    pattern_op *op = &self->made.ops[id];
    op->names = names;
    op->range_at = op->operand_count = operand_counts[roll(random, LENGTH_OF(operand_counts))];
    /* A root of any name needs an operand, so that it is no function and no terminator. */
    if (one_in(random, 3) && (names || op->operand_count > 1))
        op->range_at = one_in(random, 3) ? roll(random, op->operand_count) : op->operand_count - 1;
    op->is_commutative = op->operand_count == 2 && op->range_at == 2 && one_in(random, 5);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op->operands[i] =
            random_operand(self, depth, i == op->range_at, i + 1 == op->operand_count);
    for (uint32_t i = 0; i < KEY_COUNT; i++)
        op->attributes[i] = random_term(random);
    op->type = random_term(random);
    if (one_in(random, 12))
        op->uses = one_in(random, 2) ? USES_ONE : USES_NOT_ONE;
    self->is_finished[id] = true;
    return id;
}

/* It uses a result of the root, or a variable. What it adds to the pattern lies past its link. */
static void add_user(pattern_maker *self) {
    dice *random = self->random;
    pattern *made = &self->made;
    pattern_operand link = {OPERAND_RESULT, 0, made->ops[0].type.form == TERM_OPEN};
    link.result &= one_in(random, 5);
    if (made->variable_count && one_in(random, 3))
        link = (pattern_operand){OPERAND_VARIABLE, roll(random, made->variable_count), 0};
    pattern_op *user = &made->ops[made->op_count++];
    *user = (pattern_op){.names = random_names(random, NAME_COUNT), .is_user = true};
    user->range_at = user->operand_count = 1 + roll(random, MOST_OPERANDS);
    user->link = roll(random, user->operand_count);
    for (uint32_t i = 0; i < user->operand_count; i++)
        user->operands[i] = i == user->link ? link : random_operand(self, 1, false, false);
}

pattern random_pattern(dice *random, uint32_t root_names) {
    pattern_maker self = {.random = random, .made.benefit = roll(random, 8)};
    uint32_t names = root_names > 1 && one_in(random, 16) ? 0 : random_names(random, root_names);
    add_op(&self, names, 1 + roll(random, 3));
    while (self.made.op_count < MOST_OPS && one_in(random, 5))
        add_user(&self);
    return self.made;
}

typedef struct {
    buffer *to;
    dice *random;
    const pattern *rule;
    bool is_written[MOST_OPS], has_attribute, has_type;
} pattern_writer;

static void write_operand(buffer *to, pattern_operand operand) {
    if (operand.form == OPERAND_VARIABLE)
        buffer_add(to, "v%u", operand.id);
    else if (operand.form == OPERAND_ANY_RANGE)
        buffer_add(to, "_: ValueRange");
    else if (operand.form == OPERAND_RESULT)
        buffer_add(to, "o%u.%u", operand.id, operand.result);
    else
        buffer_add(to, "o%u", operand.id);
}

static void write_attributes(pattern_writer *self, const pattern_op *op, bool needs_fresh_op) {
    const char *separator = " {";
    for (uint32_t i = 0; i < KEY_COUNT; i++) {
        pattern_term term = op->attributes[i];
        if (term.form == TERM_OPEN)
            continue;
        buffer_add(self->to, "%s%s = ", separator, attribute_keys[i]);
        if (term.form == TERM_LITERAL)
            buffer_add(self->to, "%s", self->random->attributes[term.literal]);
        else
            buffer_add(self->to, "%s", self->has_attribute ? "a" : "a: Attr");
        self->has_attribute |= term.form == TERM_SHARED;
        separator = ", ";
    }
    if (needs_fresh_op)
        buffer_add(self->to, "%snot done", separator);
    buffer_add(self->to, "%s", needs_fresh_op || *separator == ',' ? "}" : "");
}

static void write_op(pattern_writer *self, uint32_t id) {
    const pattern_op *op = &self->rule->ops[id];
    buffer *to = self->to;
    if (self->is_written[id])
        return;
    self->is_written[id] = true;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op->operands[i].form == OPERAND_RESULT || op->operands[i].form == OPERAND_ALL_RESULTS)
            write_op(self, op->operands[i].id);
    buffer_add(to, "  let o%u = op<", id);
    for (uint32_t name = 0; name < NAME_COUNT; name++)
        if (op->names >> name & 1)
            buffer_add(to, "%s%s", self->random->names[name], op->names >> name > 1 ? " | " : "");
    buffer_add(to, ">(%s", op->is_commutative ? "commutative(" : "");
    for (uint32_t i = 0; i < op->operand_count; i++) {
        buffer_add(to, "%s", i ? ", " : "");
        write_operand(to, op->operands[i]);
    }
    buffer_add(to, "%s)", op->is_commutative ? ")" : "");
    write_attributes(self, op, !id && !op->names);
    if (op->type.form == TERM_LITERAL)
        buffer_add(to, " -> (type<\"%s\">)", type_spellings[op->type.literal]);
    else if (op->type.form == TERM_SHARED)
        buffer_add(to, " -> (%s)", self->has_type ? "t" : "t: Type");
    self->has_type |= op->type.form == TERM_SHARED;
    buffer_add(to, ";\n");
    if (op->uses != USES_OPEN)
        buffer_add(to, "  %shas_one_use(o%u);\n", op->uses == USES_ONE ? "" : "not ", id);
}

/* The new op has a later name than the root can, or one that only a root of any name takes. */
static void write_replacement(pattern_writer *self) {
    dice *random = self->random;
    const pattern_op *root = &self->rule->ops[0];
    uint32_t name = roll(random, NAME_COUNT);
    bool is_later = root->names && root->names < 1U << name;
    buffer_add(self->to, "  replace o0 with op<%s>(", is_later ? random->names[name] : "t.end");
    const char *separator = "";
    for (uint32_t left = roll(random, MOST_OPERANDS); left--;) {
        pattern_operand operand = root->operands[roll(random, root->operand_count)];
        if (operand.form == OPERAND_ANY_RANGE)
            continue;
        buffer_add(self->to, "%s", separator);
        write_operand(self->to, operand);
        separator = ", ";
    }
    buffer_add(self->to, ") {%s = %s};\n", root->names ? attribute_keys[0] : "done",
               random->attributes[roll(random, LITERAL_COUNT)]);
}

/* A change in place takes an attribute away, or moves an operand to an earlier value. */
static void write_rewrite(pattern_writer *self) {
    const pattern_op *root = &self->rule->ops[0];
    uint32_t key = roll(self->random, KEY_COUNT), at = roll(self->random, root->operand_count);
    const pattern_op *producer = &self->rule->ops[root->operands[at].id % MOST_OPS];
    if (root->attributes[key].form != TERM_OPEN) {
        buffer_add(self->to, "  rewrite o0 with { remove_attr(o0, \"%s\"); };\n",
                   attribute_keys[key]);
    } else if (at < root->range_at && !root->is_commutative &&
               root->operands[at].form == OPERAND_RESULT && producer->range_at) {
        buffer_add(self->to, "  rewrite o0 with { set_operand(o0, %u, ", at);
        write_operand(self->to, producer->operands[0]);
        buffer_add(self->to, "); };\n");
    } else {
        write_replacement(self);
    }
}

void add_pattern_as_pdll(buffer *to, dice *random, const pattern *rule) {
    pattern_writer self = {.to = to, .random = random, .rule = rule};
    buffer_add(to, "Pattern with benefit(%u) {\n", rule->benefit);
    for (uint32_t i = 0; i < rule->variable_count; i++)
        buffer_add(to, "  let v%u: Value;\n", i);
    for (uint32_t id = 0; id < rule->op_count; id++)
        write_op(&self, id);
    write_rewrite(&self);
    buffer_add(to, "}\n");
}
