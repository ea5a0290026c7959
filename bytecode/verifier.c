/* Jumps only go forward, and a loop's body can only add to what is defined, so one pass in order
 * sees every path. It decodes as it goes, since this pass is most of the cost of loading an image.
 */
#include "bytecode/verifier.h"

#include <string.h>

/* The sets that wait at the targets of jumps may take 64 MiB, and more as the code grows. */
enum { SET_WORDS_LIMIT = 1 << 23, SET_WORDS_PER_BYTE = 8, SET_WORD_BITS = 64 };

struct arrival {
    uint32_t set;        /* where `sets` holds what all jumps to it define; 0 if there are none */
    uint32_t first_jump; /* the instruction */
};

/* The state that each field needs, apart so that it can stay in registers. */
typedef struct {
    byte_reader bytes;
    const item_kind *kinds;
    uint32_t register_count;
    uint32_t *words; /* of this instruction, as are the rest */
    bc_tag *tags;
    size_t size;
    uint32_t index;
    bool jumps;
} decoder;

static COLD bool refuse(const bc_verifier *self, uint32_t index, const char *problem) {
    return BC_MALFORMED(self->job, "instruction %u (%s) %s", index,
                        bc_opcodes[*self->words].mnemonic, problem);
}

static ALWAYS_INLINE void define(bc_verifier *self, uint32_t index) {
    self->sets.items[index / SET_WORD_BITS] |= (uint64_t)1 << index % SET_WORD_BITS;
}

static ALWAYS_INLINE bool is_defined(const bc_verifier *self, uint32_t index) {
    return self->sets.items[index / SET_WORD_BITS] >> index % SET_WORD_BITS & 1;
}

static ALWAYS_INLINE void intersect(bc_verifier *self, uint32_t set, uint32_t other) {
    uint64_t *sets = self->sets.items;
    sets[set] &= sets[other];
    for (uint32_t i = 1; UNLIKELY(i < self->set_size); i++)
        sets[set + i] &= sets[other + i];
}

static bool add_free_set(bc_verifier *self) {
    if (self->sets.count >
        SET_WORDS_LIMIT + (uint64_t)SET_WORDS_PER_BYTE * self->function->code_size)
        return JOB_FAIL(self->job, PDLVM_ERR_LIMIT, NOWHERE,
                        "a function has too many registers and jumps to verify within the limit "
                        "of 64 MiB");
    if (!VEC_RESERVE(self->job, &self->sets, self->set_size))
        return false;
    self->free_set = self->sets.count;
    self->sets.items[self->free_set] = 0;
    self->sets.count += self->set_size;
    return true;
}

/* Copies what is defined now. Gives 0 on failure. */
static inline uint32_t save_set(bc_verifier *self) {
    if (!self->free_set && !add_free_set(self))
        return 0;
    uint32_t set = self->free_set;
    uint64_t *sets = self->sets.items;
    self->free_set = (uint32_t)sets[set];
    sets[set] = sets[0];
    if (UNLIKELY(self->set_size > 1))
        memcpy(sets + set, sets, self->set_size * sizeof *sets);
    return set;
}

/* Control may also come here with that set, which is then free. */
static inline void merge_set(bc_verifier *self, uint32_t set) {
    intersect(self, 0, set);
    self->sets.items[set] = self->free_set;
    self->free_set = set;
}

static ALWAYS_INLINE void fill_defined(bc_verifier *self, uint8_t bits) {
    self->sets.items[0] = bits ? UINT64_MAX : 0;
    if (UNLIKELY(self->set_size > 1))
        memset(self->sets.items, bits, self->set_size * sizeof(uint64_t));
}

/* A kind that is relative is so to the first field, which is then a register. */
static ALWAYS_INLINE bool has_kind(const decoder *in, item_kind kind, kind_set kinds) {
    return LIKELY(kinds >> kind & 1) ||
           (kinds >= KINDS_SAME && resolve_kinds(kinds, in->tags[1]) >> kind & 1);
}

#define CUT_SHORT "is cut short"
#define WRONG_KIND "has an operand of the wrong kind"

/* The functions from here on that give a string give what is wrong, or NULL. */
static ALWAYS_INLINE const char *take_register(bc_verifier *self, decoder *in, field_spec spec,
                                               uint32_t word) {
    if (UNLIKELY(word >= in->register_count))
        return "names a register that does not exist";
    if (spec.role == FIELD_IN && UNLIKELY(!is_defined(self, word)))
        return "reads a register that may be unset";
    /* An output that comes first must wait until the inputs have been read. */
    if (spec.role == FIELD_OUT && in->size > 1)
        define(self, word);
    item_kind kind = in->kinds[word];
    in->tags[in->size++] = kind;
    return has_kind(in, kind, spec.kinds) ? NULL : WRONG_KIND;
}

static ALWAYS_INLINE const char *take_field(bc_verifier *self, decoder *in, field_spec spec) {
    uint32_t word;
    if (UNLIKELY(!leb_read(&in->bytes, &word)))
        return CUT_SHORT;
    in->words[in->size] = word;
    if (LIKELY(spec.role <= FIELD_OUT))
        return take_register(self, in, spec, word);
    const bc_module *module = self->module;
    if (spec.role <= FIELD_NATIVE) {
        in->tags[in->size++] = TAG_CONSTANT;
        return word >= module->constants.count ? "names a constant that does not exist"
               : has_kind(in, module->constants.items[word].kind, spec.kinds) ? NULL
                                                                              : WRONG_KIND;
    }
    if (spec.role == FIELD_TARGET) {
        in->jumps = true;
        in->words[in->size] = word + in->index + 1;
        in->tags[in->size++] = TAG_TARGET;
        return word < self->function->instruction_count - in->index - 1 ? NULL
                                                                        : "jumps past the end";
    }
    in->tags[in->size++] = TAG_PLAIN;
    if (spec.role == FIELD_RULE && word >= module->rules.count)
        return "names a rule that does not exist";
    if (spec.role == FIELD_FUNCTION &&
        (word >= module->functions.count || !module->functions.items[word].procedure_name))
        return "names a procedure that does not exist";
    return NULL;
}

static ALWAYS_INLINE const char *take_fields(bc_verifier *self, decoder *in,
                                             const field_spec *spec) {
    const char *problem = NULL;
    for (; spec->role; spec++) {
        if (LIKELY(spec->role < FIELD_LIST)) {
            if (UNLIKELY(problem = take_field(self, in, *spec)))
                return problem;
            continue;
        }
        uint32_t count;
        if (UNLIKELY(!leb_read(&in->bytes, &count)))
            return CUT_SHORT;
        in->words[in->size] = count;
        in->tags[in->size++] = TAG_PLAIN;
        bool is_pairs = spec->role == FIELD_PAIRS;
        for (; count; count--)
            if (UNLIKELY((problem = take_field(self, in, spec[1])) ||
                         (is_pairs && (problem = take_field(self, in, spec[2])))))
                return problem;
        spec += 1 + is_pairs;
    }
    return NULL;
}

/* Whether a list of registers has the kinds that `other` declares from `first` on. */
static bool list_fits(const bc_verifier *self, const bc_list *list, const bc_function *other,
                      uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count && list->count == count; i++)
        if (bc_register_kind(self->module, self->function, list->items[i]) !=
            bc_register_kind(self->module, other, first + i))
            return false;
    return list->count == count;
}

static bool results_fit(const bc_verifier *self, const bc_list *list,
                        const bc_function *procedure) {
    return procedure->procedure_name &&
           list_fits(self, list, procedure, procedure->register_count, procedure->result_count);
}

#define BAD_NUMBER "has a number that means nothing"

static const char *check_record(const bc_verifier *self, const uint32_t *words) {
    const bc_module *module = self->module;
    bc_record_match_fields match = BC_READ(record_match, words);
    const bc_function *rewriter =
        &module->functions.items[module->rules.items[match.rule].rewriter];
    if (!list_fits(self, match.arguments, rewriter, 0, rewriter->parameter_count))
        return "passes arguments that its rewriter does not take";
    return match.benefit > BC_BENEFIT_LIMIT ? "has a benefit past the limit" : NULL;
}

static const char *check_creation(const bc_verifier *self, const uint32_t *words) {
    const bc_constant *constants = self->module->constants.items;
    bc_creation op = bc_read_creation(words);
    bool has_empty_name = words[0] == BC_CREATE_OP && !constants[op.name].text_size;
    for (uint32_t i = 0; i < op.attributes->count; i++)
        has_empty_name |= !constants[op.attributes->items[i].key].text_size;
    return has_empty_name                             ? "has an empty name"
           : op.type_source > TYPES_INFERRED_IF_KNOWN ? BAD_NUMBER
                                                      : NULL;
}

static const char *check_call(const bc_verifier *self, const uint32_t *words) {
    bc_call_site call = bc_read_call_site(words);
    const bc_function *callee = &self->module->functions.items[call.callee];
    if (call.is_negated > 1)
        return BAD_NUMBER;
    return callee->is_constraint == (words[0] == BC_TRY_CALL) &&
                   list_fits(self, call.arguments, callee, 0, callee->parameter_count) &&
                   results_fit(self, call.results, callee)
               ? NULL
               : "does not fit the procedure that it calls";
}

/* What the table of opcodes cannot say. Any number that is not checked here is safe. */
static inline const char *check_numbers(const bc_verifier *self, const uint32_t *words) {
    switch (words[0]) {
    case BC_RECORD_MATCH:
        return check_record(self, words);
    case BC_CALL:
    case BC_TRY_CALL:
        return check_call(self, words);
    case BC_FINALIZE:
        return self->function->is_constraint ? "is in a constraint" : NULL;
    case BC_DECLINE:
        return self->function->is_constraint ? NULL : "is in no constraint";
    case BC_RETURN:
        return results_fit(self, BC_READ(return, words).results, self->function)
                           ? NULL
                           : "does not give the results of a procedure";
    case BC_CREATE_OP:
    case BC_BUILD_OP:
    case BC_BUILD_BRANCH:
        return check_creation(self, words);
    case BC_CALL_CONSTRAINT:
        return BC_AS(call_constraint, words)->is_negated > 1 ? BAD_NUMBER : NULL;
    case BC_ENTER:
        return BC_AS(enter, words)->is_after > 1 ? BAD_NUMBER : NULL;
    default:
        return NULL;
    }
}

static bool follow_loop(bc_verifier *self, uint32_t index, uint32_t flags) {
    if (flags & BC_OPENS_LOOP) {
        if (self->depth == BC_LOOP_DEPTH_LIMIT)
            return refuse(self, index, "nests too deep");
        self->loops[++self->depth].body = index + 1;
        self->loops[self->depth].set = save_set(self);
        return self->loops[self->depth].set != 0;
    }
    if (!self->depth)
        return refuse(self, index, "is outside any loop");
    /* A loop may run no times, so what it defines does not count after it. */
    if (flags & BC_CLOSES_LOOP)
        merge_set(self, self->loops[self->depth--].set);
    return true;
}

/* Control may reach each of the instruction's targets with what is defined now. */
static ALWAYS_INLINE bool follow_jumps(bc_verifier *self, const decoder *in) {
    /* The target of a check is its last word, and only a switch has more. */
    for (size_t at = in->size - 1; at; at--) {
        if (in->tags[at] != TAG_TARGET)
            continue;
        struct arrival *arrival = &self->arrivals.items[in->words[at]];
        if (arrival->set)
            intersect(self, arrival->set, 0);
        else
            *arrival = (struct arrival){save_set(self), in->index};
        if (!arrival->set)
            return false;
        if (!opcode_is(in->words[0], BC_ENDS))
            break;
    }
    return true;
}

static ALWAYS_INLINE bool verify_instruction(bc_verifier *self, decoder *in, bool is_matcher) {
    uint32_t index = in->index;
    struct arrival arrival = self->arrivals.items[index];
    if (arrival.set) {
        if (arrival.first_jump < self->loops[self->depth].body)
            return BC_MALFORMED(self->job, "instruction %u jumps into a loop", arrival.first_jump);
        merge_set(self, arrival.set);
    }
    uint32_t opcode;
    if (!leb_read(&in->bytes, &opcode) || opcode >= BC_OPCODE_LIMIT || !bc_opcodes[opcode].mnemonic)
        return BC_MALFORMED(self->job, "instruction %u is unknown or missing", index);
    const opcode_info *info = &bc_opcodes[opcode];
    in->words[0] = opcode;
    in->size = 1;
    in->jumps = false;
    if (info->flags & self->forbidden_flags)
        return refuse(self, index,
                      is_matcher                      ? "is in the matcher"
                      : self->function->is_constraint ? "is in a constraint"
                                                      : "is in a rewriter");
    if ((opcode == BC_SELECT) != (is_matcher && !index))
        return refuse(self, index, "breaks the rule that select starts the matcher, and only it");
    const char *problem = take_fields(self, in, info->fields);
    if (problem || (!(info->flags & BC_PURE) && (problem = check_numbers(self, in->words))))
        return refuse(self, index, problem);
    if (info->flags & (BC_OPENS_LOOP | BC_CLOSES_LOOP | BC_IN_LOOP) &&
        !follow_loop(self, index, info->flags))
        return false;
    if (info->fields[0].role == FIELD_OUT)
        define(self, BC_AS(getter, in->words)->out);
    if (in->jumps && !follow_jumps(self, in))
        return false;
    /* With everything defined, the next instruction takes exactly what its jumps bring. */
    if (info->flags & BC_ENDS)
        fill_defined(self, UINT8_MAX);
    return true;
}

bool bc_verify_begin(bc_verifier *self, uint32_t index) {
    job *job = self->job;
    const bc_module *module = self->module;
    const bc_function *function = self->function = &module->functions.items[index];
    if ((uint64_t)function->code_start + function->code_size > module->code.count ||
        function->instruction_count > function->code_size || !function->instruction_count)
        return BC_MALFORMED(job, "a function lies outside the code, or is empty");
    self->tags.count = self->sets.count = self->free_set = self->depth = self->index = 0;
    self->set_size = function->register_count / SET_WORD_BITS + 1;
    /* No word takes less than a byte. */
    if (!VEC_RESERVE(job, &self->buffer, function->code_size) ||
        !VEC_RESERVE(job, &self->tags, function->code_size) ||
        !VEC_RESERVE(job, &self->arrivals, function->instruction_count) ||
        !VEC_RESERVE(job, &self->sets, self->set_size))
        return false;
    const uint8_t *code = module->code.items + function->code_start;
    self->bytes = (byte_reader){code, code + function->code_size};
    self->words = self->buffer.items;
    self->is_matcher = bc_is_matcher(module, index);
    self->forbidden_flags =
        self->is_matcher ? BC_REWRITES : BC_MATCHES | (function->is_constraint ? BC_REWRITES : 0);
    zero_fresh(self->arrivals.items, function->instruction_count * sizeof(struct arrival));
    self->sets.count = self->set_size;
    fill_defined(self, 0);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        define(self, i);
    return true;
}

bool bc_verify_next(bc_verifier *self) {
    if (UNLIKELY(self->index == 1) && self->is_matcher)
        self->words += self->tags.count;
    decoder in = {self->bytes,
                  self->module->registers.items + self->function->first_register,
                  self->function->register_count,
                  self->words,
                  self->tags.items,
                  .index = self->index++};
    if (!verify_instruction(self, &in, self->is_matcher))
        return false;
    self->bytes.at = in.bytes.at;
    self->tags.count = (uint32_t)in.size;
    return true;
}

bool bc_verify_end(bc_verifier *self) {
    if (self->bytes.at != self->bytes.end)
        return BC_MALFORMED(self->job, "bytes follow a function's last instruction");
    if (self->depth)
        return BC_MALFORMED(self->job, "the loop of instruction %u has no continue",
                            self->loops[self->depth].body - 1);
    if (!opcode_is(*self->words, BC_ENDS))
        return refuse(self, self->index - 1, "runs off the end");
    const bc_module *module = self->module;
    uint32_t phase = (uint32_t)(self->function - module->functions.items) - module->matcher;
    return !self->is_matcher ||
           bc_verify_guards(self->job, module, phase, bc_branch_of(self->buffer.items).case_count);
}

void bc_verifier_free(bc_verifier *self) {
    VEC_FREE(self->job, &self->buffer);
    VEC_FREE(self->job, &self->tags);
    VEC_FREE(self->job, &self->arrivals);
    VEC_FREE(self->job, &self->sets);
}
