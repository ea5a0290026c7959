/* One pass serves: targets lie ahead, and a loop's later rounds know what its first did. */
#include "compile/guards.h"

#include "bytecode/guards.h"

typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_OP,
    HOLDS_ITS_VALUE, /* a value that the op defines */
    HOLDS_ITS_GROUP, /* a range that starts with one */
    HOLDS_OPERANDS,
    HOLDS_RESULTS,  /* or one of them */
    HOLDS_ITS_TYPE, /* the type of the value that the feature is about */
    HOLDS_KEY       /* the type or attribute that the feature is about */
} holding;

/* What a register holds, in terms of the op that a feature names. */
typedef struct {
    uint8_t role, feature;
    bool assumes_no_segments;
    uint32_t extract; /* the last register on the way to it that was taken from a group; or 0 */
} provenance;

/* What is known at an instruction is a chain of these, which starts with its branch's. */
typedef struct {
    uint32_t parent, depth, branch;
    uint32_t feature, constant; /* FEATURE_COUNT for a pair */
    uint32_t features;          /* of the whole chain, as in a guard */
    uint32_t extract;           /* a register that this shows not to be null; or 0 */
    bool is_guarded;
} fact;

typedef struct {
    const code_builder *code;
    provenance *provenances; /* by register */
    uint32_t *known;         /* by instruction: a fact, or 0 if it is not reached */
    VEC(fact) facts;
    id_vec *guards;
} guard_finder;

static provenance producer_of(provenance op, uint32_t operand, holding role) {
    uint32_t near = op.feature - (uint32_t)FEATURE_PRODUCER;
    if (op.role == HOLDS_OP && op.feature == FEATURE_NAME && operand < NEAR_OPERANDS)
        op.feature = (uint8_t)(FEATURE_PRODUCER + operand);
    else if (op.role == HOLDS_OP && near < FAR_OPERANDS && operand < FAR_OPERANDS)
        op.feature = (uint8_t)(FEATURE_FAR_PRODUCER + near * FAR_OPERANDS + operand);
    else if (op.role == HOLDS_OP && op.feature == FEATURE_SOME_USER && !op.assumes_no_segments)
        op.feature = FEATURE_USERS_PRODUCER;
    else
        role = HOLDS_UNKNOWN;
    op.role = (uint8_t)role;
    return op;
}

static provenance when(bool condition, holding role, uint32_t feature, provenance source) {
    return (provenance){(uint8_t)(condition ? role : HOLDS_UNKNOWN), (uint8_t)feature,
                        source.assumes_no_segments, source.extract};
}

static provenance attribute_of(provenance op) {
    return when(op.role == HOLDS_OP && op.feature <= NEAR_OPERANDS, HOLDS_KEY,
                FEATURE_ATTRIBUTE + op.feature, op);
}

static bool is_root(provenance op) {
    return op.role == HOLDS_OP && op.feature == FEATURE_NAME;
}

/* Of the output of an instruction whose first input means `from`. */
static provenance provenance_of_output(const uint32_t *words, provenance from) {
    switch (words[0]) {
    case BC_GET_OPERAND:
        return producer_of(from, BC_AS(get_operand, words)->index, HOLDS_ITS_VALUE);
    case BC_GET_PRODUCER:
    case BC_CHECK_PRODUCER:
    case BC_SWITCH_PRODUCER:
        return producer_of(from, BC_AS(get_producer, words)->index, HOLDS_OP);
    case BC_GET_OPERAND_GROUP: {
        const bc_get_operand_group *in = BC_AS(get_operand_group, words);
        from.assumes_no_segments = true;
        return producer_of(from, in->group,
                           in->group <= in->variadic_group ? HOLDS_ITS_GROUP : HOLDS_UNKNOWN);
    }
    case BC_EXTRACT:
    case BC_EXTRACT_ONLY:
        from.extract = BC_AS(getter, words)->out;
        return when(from.role == HOLDS_ITS_GROUP &&
                        (words[0] == BC_EXTRACT_ONLY || !BC_AS(extract, words)->index),
                    HOLDS_ITS_VALUE, from.feature, from);
    case BC_GET_DEFINING_OP:
    case BC_CHECK_DEFINING_OP:
        return when(from.role == HOLDS_ITS_VALUE, HOLDS_OP, from.feature, from);
    case BC_GET_OPERANDS:
        return when(is_root(from), HOLDS_OPERANDS, 0, from);
    case BC_FOREACH:
        return when(from.role == HOLDS_OPERANDS, HOLDS_ITS_VALUE, FEATURE_SOME_PRODUCER, from);
    case BC_GET_OTHER_OPERAND:
        return when(is_root(from), HOLDS_ITS_VALUE, FEATURE_SOME_PRODUCER, from);
    case BC_GET_RESULTS:
    case BC_GET_RESULT:
        return when(is_root(from), HOLDS_RESULTS, 0, from);
    case BC_FOREACH_USER:
        return when(from.role == HOLDS_RESULTS, HOLDS_OP, FEATURE_SOME_USER, from);
    case BC_GET_RESULT_TYPE:
        return when(is_root(from) && !BC_AS(get_result_type, words)->index, HOLDS_KEY,
                    FEATURE_RESULT_TYPE, from);
    case BC_GET_TYPE:
        return when(from.role == HOLDS_ITS_VALUE, HOLDS_ITS_TYPE, from.feature, from);
    case BC_GET_ATTRIBUTE:
        return attribute_of(from);
    default:
        return (provenance){0};
    }
}

/* What the instruction compares with its constants. It also notes the provenance of its output. */
static provenance subject_of(guard_finder *self, const uint32_t *words) {
    const bc_getter *getter = BC_AS(getter, words);
    if (opcode_has_source(words[0]))
        return self->provenances[getter->out] =
                   provenance_of_output(words, self->provenances[getter->source]);
    provenance input = bc_opcodes[words[0]].fields[0].role == FIELD_IN
                           ? self->provenances[BC_AS(test, words)->subject]
                           : (provenance){0};
    switch (words[0]) {
    case BC_CHECK_NAME:
    case BC_SWITCH_NAME:
    case BC_CHECK_CONSTANT:
    case BC_SWITCH_CONSTANT:
        return input;
    case BC_CHECK_ATTRIBUTE:
    case BC_SWITCH_ATTRIBUTE:
        return attribute_of(input);
    case BC_CHECK_RESULT_TYPE:
        return when(is_root(input) && !BC_AS(check_result_type, words)->index, HOLDS_KEY,
                    FEATURE_RESULT_TYPE, input);
    default:
        return (provenance){0};
    }
}

/* Its number among the compared values; or more than any. */
static uint32_t compared_number(provenance value) {
    uint32_t near = value.feature - (uint32_t)FEATURE_PRODUCER;
    uint32_t far = value.feature - (uint32_t)FEATURE_FAR_PRODUCER;
    return value.role != HOLDS_ITS_VALUE           ? COMPARED_VALUES
           : near < FAR_OPERANDS                   ? near
           : value.feature >= FEATURE_FAR_PRODUCER ? FAR_OPERANDS + far
                                                   : COMPARED_VALUES;
}

/* A group of the wrong size gives null where the op has an operand, and two nulls are equal. A
 * fact that rules this out has also made the guard assume that there are no segment sizes. */
static bool may_be_falsely_null(const guard_finder *self, uint32_t known, provenance value) {
    while (known && self->facts.items[known].extract != value.extract)
        known = self->facts.items[known].parent;
    return value.extract && !known;
}

static bool is_kept_type(provenance result, provenance operand) {
    return result.role == HOLDS_KEY && result.feature == FEATURE_RESULT_TYPE &&
           operand.role == HOLDS_ITS_TYPE && operand.feature == FEATURE_PRODUCER;
}

/* The bits of a guard that say what the instruction finds the same; or 0. */
static uint32_t pair_tested_by(const guard_finder *self, uint32_t known, const uint32_t *words) {
    provenance a, b;
    if (words[0] == BC_CHECK_SAME_OPERANDS) {
        const bc_check_same_operands *in = BC_AS(check_same_operands, words);
        a = producer_of(self->provenances[in->op], in->index, HOLDS_ITS_VALUE);
        b = producer_of(self->provenances[in->other], in->other_index, HOLDS_ITS_VALUE);
    } else if (words[0] == BC_CHECK_EQUAL) {
        a = self->provenances[BC_AS(check_equal, words)->left];
        b = self->provenances[BC_AS(check_equal, words)->right];
    } else {
        return 0;
    }
    if (may_be_falsely_null(self, known, a) || may_be_falsely_null(self, known, b))
        return 0;
    if (is_kept_type(a, b) || is_kept_type(b, a))
        return GUARD_KEEPS_TYPE;
    uint32_t sides = 1U << compared_number(a) | 1U << compared_number(b);
    for (uint32_t pair = 0; pair < PAIR_COUNT; pair++)
        if (sides == (1U << compared_pairs[pair][0] | 1U << compared_pairs[pair][1]))
            return (uint32_t)GUARD_FIRST_PAIR << pair;
    return 0;
}

static uint32_t add_fact(guard_finder *self, fact added) {
    return VEC_PUSH(self->code->job, &self->facts, added) ? self->facts.count - 1 : 0;
}

/* Of `added`, it takes the feature, the constant, the extract and the bits of `features`. */
static uint32_t extend(guard_finder *self, uint32_t known, fact added) {
    fact last = self->facts.items[known];
    if (!(added.features & ~last.features & ~(uint32_t)GUARD_ASSUMES_NO_SEGMENTS))
        return known;
    return add_fact(self, (fact){known, last.depth + 1, last.branch, added.feature, added.constant,
                                 last.features | added.features, added.extract, false});
}

/* A guard has room for one constant a feature, and takes the first. */
static uint32_t learn(guard_finder *self, uint32_t known, provenance subject, uint32_t constant) {
    uint32_t flag = subject.assumes_no_segments ? GUARD_ASSUMES_NO_SEGMENTS : 0;
    bool is_known = subject.role && subject.role != HOLDS_ITS_TYPE;
    return extend(self, known,
                  (fact){.feature = subject.feature,
                         .constant = constant,
                         .features = is_known ? 1U << subject.feature | flag : 0,
                         .extract = subject.extract});
}

/* Where paths meet, what they have in common is known. Branches meet only at the matcher's end.
 */
static void flow_to(guard_finder *self, uint32_t target, uint32_t arriving) {
    const fact *facts = self->facts.items;
    uint32_t there = self->known[target] ? self->known[target] : arriving;
    while (there != arriving)
        if (facts[there].depth >= facts[arriving].depth)
            there = facts[there].parent;
        else
            arriving = facts[arriving].parent;
    self->known[target] = there;
}

static void follow_instruction(guard_finder *self, uint32_t index, const uint32_t *words) {
    uint32_t before = self->known[index];
    provenance subject = subject_of(self, words);
    uint32_t pair = pair_tested_by(self, before, words);
    uint32_t passed = extend(self, before, (fact){.feature = FEATURE_COUNT, .features = pair});
    if (bc_branch_of(words).target) {
        FOR_EACH_FIELD (cursor, words) {
            bool is_key = cursor.spec->role == FIELD_CONSTANT &&
                          cursor.spec[1].role == FIELD_TARGET &&
                          (cursor.list || !opcode_is(words[0], BC_ENDS));
            if (is_key)
                passed = learn(self, before, subject, words[cursor.at]);
            else if (cursor.spec->role == FIELD_TARGET)
                flow_to(self, words[cursor.at], cursor.list ? passed : before);
        }
    }
    if (!opcode_is(words[0], BC_ENDS))
        flow_to(self, index + 1, passed);
}

/* One that asks for more than an earlier one of its branch would add nothing. */
static void add_guard(guard_finder *self, uint32_t known) {
    fact *facts = self->facts.items;
    uint32_t constants[FEATURE_COUNT + 1] = {0};
    for (uint32_t at = known; at; at = facts[at].parent) {
        if (facts[at].is_guarded)
            return;
        if (facts[at].parent)
            constants[facts[at].feature] = facts[at].constant;
    }
    facts[known].is_guarded = true;
    job *job = self->code->job;
    id_vec_append(job, self->guards, WORDS(facts[known].branch, facts[known].features));
    for (uint32_t feature = 0; feature < FEATURE_COUNT; feature++)
        if (facts[known].features >> feature & 1)
            (void)VEC_PUSH(job, self->guards, constants[feature]);
}

static void follow_all(guard_finder *self) {
    const code_builder *code = self->code;
    bc_branch select = bc_branch_of(code_words(code, 0));
    self->provenances[BC_AS(select, code_words(code, 0))->root] =
        (provenance){.role = HOLDS_OP, .feature = FEATURE_NAME};
    for (uint32_t i = 0; i <= select.case_count; i++)
        self->known[i ? bc_case_target(&select, i - 1) : select.target] =
            add_fact(self, (fact){.depth = 1, .branch = i});
    uint32_t loops[BC_LOOP_DEPTH_LIMIT] = {0}, depth = 0;
    for (uint32_t index = 1; index < code->instructions.count && job_ok(code->job); index++) {
        const uint32_t *words = code_words(code, index);
        uint32_t known = self->known[index];
        if (!code->instructions.items[index].size) {
            if (known)
                flow_to(self, index + 1, known);
            continue;
        }
        if (opcode_is(words[0], BC_OPENS_LOOP))
            loops[depth++] = known;
        if (opcode_is(words[0], BC_CLOSES_LOOP) && loops[--depth])
            flow_to(self, index + 1, loops[depth]);
        if (known && (words[0] == BC_RECORD_MATCH || opcode_calls_constraint(words[0])))
            add_guard(self, known);
        if (known)
            follow_instruction(self, index, words);
    }
}

bool find_guards(const code_builder *matcher, bc_module *module) {
    job *job = matcher->job;
    guard_finder self = {matcher, .guards = &module->guards};
    self.provenances =
        job_alloc_zeroed(job, (size_t)matcher->kinds.count + 1, sizeof *self.provenances);
    self.known = job_alloc_zeroed(job, (size_t)matcher->instructions.count + 1, sizeof *self.known);
    if (self.provenances && self.known && VEC_PUSH(job, &self.facts, (fact){0}))
        follow_all(&self);
    job_free(job, self.provenances);
    job_free(job, self.known);
    VEC_FREE(job, &self.facts);
    return job_ok(job);
}
