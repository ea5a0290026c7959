/* Jumps only go forward, and a loop's body can only add to what is defined, so one pass in order
 * sees every path. */
#include "bytecode/verifier.h"

#include "bytecode/guards.h"

#include <string.h>

static bool is_name(const bc_module *module, uint32_t constant) {
    return constant < module->constants.count &&
           module->constants.items[constant].kind == KIND_NAME;
}

static bool is_sound_function(const bc_module *module, const bc_function *function) {
    return (uint64_t)function->first_register + function->register_count + function->result_count <=
               module->registers.count &&
           (uint64_t)function->first_origin + function->instruction_count <=
               module->origins.count &&
           function->register_count <= BC_REGISTER_LIMIT &&
           (!function->procedure_name || is_name(module, function->procedure_name - 1)) &&
           function->parameter_count <= function->register_count;
}

bool bc_verify_tables(job *job, const bc_module *module) {
    for (uint32_t i = 0; i < module->registers.count; i++)
        if (!kind_in(module->registers.items[i], KINDS_ANY))
            return BC_MALFORMED(job, "a register has an unknown kind");
    for (uint32_t i = 0; i < module->constants.count; i++) {
        const bc_constant *constant = &module->constants.items[i];
        uint64_t end = (uint64_t)constant->text_start + constant->text_size;
        if (!kind_in(constant->kind, KINDS_NAME | KINDS_TYPE | KINDS_TYPES | KINDS_ATTR) ||
            end >= module->texts.count || module->texts.items[end])
            return BC_MALFORMED(job, "constant %u has a bad kind or text", i);
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!is_sound_function(module, &module->functions.items[i]))
            return BC_MALFORMED(job, "function %u has a bad header", i);
    for (uint32_t i = 0; i < module->rules.count; i++) {
        const bc_rule *rule = &module->rules.items[i];
        if (!is_name(module, rule->name) || rule->rewriter >= module->functions.count ||
            rule->rewriter == module->matcher ||
            module->functions.items[rule->rewriter].procedure_name)
            return BC_MALFORMED(job, "rule %u has a bad name or rewriter", i);
    }
    if (module->matcher >= module->functions.count ||
        module->functions.items[module->matcher].parameter_count != 1 ||
        module->functions.items[module->matcher].procedure_name ||
        bc_register_kind(module, &module->functions.items[module->matcher], 0) != PDLVM_KIND_OP)
        return BC_MALFORMED(job, "there is no matcher that takes one operation");
    return true;
}

typedef struct {
    uint32_t loop;    /* the instruction that opens the innermost loop around it, plus 1; or 0 */
    uint32_t closer;  /* of an instruction that opens a loop */
    uint32_t arrival; /* where `sets` holds what all jumps to it define; 0 if there are none */
} instruction_facts;

typedef struct {
    job *job;
    const bc_module *module;
    const bc_function *function;
    const bc_listing *listing;
    bool is_matcher;
    instruction_facts *facts;
    id_vec sets; /* sets of registers as bits; the first is what is defined now */
    id_vec free_sets;
    uint32_t set_size;
} verifier;

#define REFUSE(self, index, problem)                             \
    BC_MALFORMED((self)->job, "instruction %u (%s) %s", (index), \
                 bc_opcodes[*bc_instruction((self)->listing, index)].mnemonic, (problem))

static bool pair_loops(verifier *self) {
    uint32_t loop = 0;
    uint32_t depth = 0;
    for (uint32_t index = 0; index < self->listing->starts.count; index++) {
        uint32_t opcode = *bc_instruction(self->listing, index);
        self->facts[index].loop = loop;
        if (opcode_is(opcode, BC_CLOSES_LOOP | BC_IN_LOOP) && !loop)
            return REFUSE(self, index, "is outside any loop");
        if (opcode_is(opcode, BC_OPENS_LOOP)) {
            if (++depth > BC_LOOP_DEPTH_LIMIT)
                return REFUSE(self, index, "nests too deep");
            loop = index + 1;
        } else if (opcode_is(opcode, BC_CLOSES_LOOP)) {
            self->facts[loop - 1].closer = index;
            loop = self->facts[loop - 1].loop;
            depth--;
        }
    }
    return !loop || REFUSE(self, loop - 1, "has no continue");
}

/* Control may reach `target` with what is defined now. */
static bool flow_to(verifier *self, uint32_t target) {
    uint32_t *arrival = &self->facts[target].arrival;
    if (*arrival) {
        for (uint32_t i = 0; i < self->set_size; i++)
            self->sets.items[*arrival + i] &= self->sets.items[i];
        return true;
    }
    if (self->free_sets.count) {
        *arrival = self->free_sets.items[--self->free_sets.count];
    } else if (VEC_RESERVE(self->job, &self->sets, self->set_size)) {
        *arrival = self->sets.count;
        self->sets.count += self->set_size;
    } else {
        return false;
    }
    memcpy(self->sets.items + *arrival, self->sets.items, self->set_size * sizeof(uint32_t));
    return true;
}

static bool merge_arrivals(verifier *self, uint32_t index) {
    uint32_t arrival = self->facts[index].arrival;
    for (uint32_t i = 0; arrival && i < self->set_size; i++)
        self->sets.items[i] &= self->sets.items[arrival + i];
    return !arrival || VEC_PUSH(self->job, &self->free_sets, arrival);
}

static void define(verifier *self, uint32_t index) {
    self->sets.items[index / 32] |= 1U << index % 32;
}

static bool is_defined(const verifier *self, uint32_t index) {
    return self->sets.items[index / 32] >> index % 32 & 1;
}

/* Gives what is wrong with a field, or NULL. */
static const char *check_field(const verifier *self, uint32_t index, const field *cursor,
                               uint32_t word, bc_kind *first) {
    const bc_module *module = self->module;
    bc_kind kind = PDLVM_KIND_NONE;
    switch (cursor->spec->role) {
    case FIELD_IN:
    case FIELD_OUT:
        if (word >= self->function->register_count)
            return "names a register that does not exist";
        if (cursor->spec->role == FIELD_IN && !is_defined(self, word))
            return "reads a register that may be unset";
        kind = bc_register_kind(module, self->function, word);
        *first = *first ? *first : kind;
        break;
    case FIELD_CONSTANT:
    case FIELD_NATIVE:
        if (word >= module->constants.count)
            return "names a constant that does not exist";
        kind = module->constants.items[word].kind;
        break;
    case FIELD_RULE:
        return word < module->rules.count ? NULL : "names a rule that does not exist";
    case FIELD_FUNCTION:
        return word < module->functions.count && module->functions.items[word].procedure_name
                   ? NULL
                   : "names a procedure that does not exist";
    case FIELD_TARGET:
        return self->facts[word].loop <= index ? NULL : "jumps into a loop";
    default:
        return NULL;
    }
    return kind_in(kind, resolve_kinds(cursor->spec->kinds, *first))
               ? NULL
               : "has an operand of the wrong kind";
}

/* Whether a list of registers has the kinds that `other` declares from `first` on. */
static bool list_fits(const verifier *self, const uint32_t *list, const bc_function *other,
                      uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count && list[0] == count; i++)
        if (bc_register_kind(self->module, self->function, list[1 + i]) !=
            bc_register_kind(self->module, other, first + i))
            return false;
    return list[0] == count;
}

static bool results_fit(const verifier *self, const uint32_t *list, const bc_function *procedure) {
    return procedure->procedure_name &&
           list_fits(self, list, procedure, procedure->register_count, procedure->result_count);
}

/* Gives what is wrong with the registers that pass from one function to another, or NULL. */
static const char *check_passing(const verifier *self, const uint32_t *words) {
    const bc_function *functions = self->module->functions.items;
    if (words[0] == BC_RECORD_MATCH) {
        const bc_function *rewriter = &functions[self->module->rules.items[words[1]].rewriter];
        if (!list_fits(self, words + 5 + words[4], rewriter, 0, rewriter->parameter_count))
            return "passes arguments that its rewriter does not take";
    } else if (words[0] == BC_CALL) {
        const bc_function *callee = &functions[words[1]];
        if (!list_fits(self, words + 2, callee, 0, callee->parameter_count) ||
            !results_fit(self, words + 3 + words[2], callee))
            return "does not fit the procedure that it calls";
    } else if (words[0] == BC_RETURN && !results_fit(self, words + 1, self->function)) {
        return "does not give the results of a procedure";
    }
    return NULL;
}

static bool check_operands(verifier *self, uint32_t index, const uint32_t *words) {
    if (opcode_is(words[0], self->is_matcher ? BC_REWRITES : BC_MATCHES))
        return REFUSE(self, index, self->is_matcher ? "is in the matcher" : "is in a rewriter");
    if ((words[0] == BC_SELECT) != (self->is_matcher && !index))
        return REFUSE(self, index, "breaks the rule that select starts the matcher, and only it");
    bc_kind first = PDLVM_KIND_NONE;
    FOR_EACH_FIELD (cursor, words) {
        const char *problem = check_field(self, index, &cursor, words[cursor.at], &first);
        if (problem)
            return REFUSE(self, index, problem);
    }
    const char *problem = check_passing(self, words);
    return !problem || REFUSE(self, index, problem);
}

static bool follow(verifier *self, uint32_t index, const uint32_t *words) {
    /* A loop may run no times, so what it defines does not count after it. */
    if (opcode_is(words[0], BC_OPENS_LOOP) && !flow_to(self, self->facts[index].closer + 1))
        return false;
    FOR_EACH_FIELD (cursor, words) {
        if (cursor.spec->role == FIELD_OUT)
            define(self, words[cursor.at]);
        else if (cursor.spec->role == FIELD_TARGET && !flow_to(self, words[cursor.at]))
            return false;
    }
    /* With everything defined, the next instruction takes exactly what its jumps bring. */
    if (opcode_is(words[0], BC_ENDS))
        memset(self->sets.items, 0xFF, self->set_size * sizeof(uint32_t));
    return true;
}

static bool verify_code(verifier *self) {
    uint32_t last = self->listing->starts.count - 1;
    if (!opcode_is(*bc_instruction(self->listing, last), BC_ENDS))
        return REFUSE(self, last, "runs off the end");
    self->sets.items = job_alloc_zeroed(self->job, self->set_size, sizeof(uint32_t));
    self->sets.count = self->sets.capacity = self->set_size;
    if (!self->sets.items || !pair_loops(self))
        return false;
    for (uint32_t i = 0; i < self->function->parameter_count; i++)
        define(self, i);
    for (uint32_t index = 0; index <= last; index++) {
        const uint32_t *words = bc_instruction(self->listing, index);
        if (!merge_arrivals(self, index) || !check_operands(self, index, words) ||
            !follow(self, index, words))
            return false;
    }
    return true;
}

static kind_set kinds_of_feature(uint32_t feature) {
    return feature < FEATURE_RESULT_TYPE    ? KINDS_NAME
           : feature == FEATURE_RESULT_TYPE ? KINDS_TYPE
                                            : KINDS_ATTR;
}

static bool is_sound_guard(const bc_module *module, const uint32_t *guard, size_t room) {
    if (room < GUARD_CONSTANTS || room < guard_size(guard) ||
        guard[GUARD_FEATURES] > (FEATURE_BITS | GUARD_ASSUMES_NO_SEGMENTS))
        return false;
    const uint32_t *constant = guard + GUARD_CONSTANTS;
    for (uint32_t left = guard[GUARD_FEATURES] & FEATURE_BITS; left; left &= left - 1, constant++)
        if (*constant >= module->constants.count ||
            !kind_in(module->constants.items[*constant].kind,
                     kinds_of_feature((uint32_t)__builtin_ctz(left))))
            return false;
    return true;
}

/* A guard that is untrue can only hide a match. */
static bool verify_guards(verifier *self) {
    const id_vec *guards = &self->module->guards;
    uint32_t case_count = bc_branch_of(bc_instruction(self->listing, 0)).case_count;
    for (size_t at = 0, branch = 0; at < guards->count; at += guard_size(guards->items + at)) {
        const uint32_t *guard = guards->items + at;
        if (!is_sound_guard(self->module, guard, guards->count - at) ||
            guard[GUARD_BRANCH] < branch || guard[GUARD_BRANCH] > case_count)
            return BC_MALFORMED(self->job, "a guard is cut short, out of order or names nothing");
        branch = guard[GUARD_BRANCH];
    }
    return true;
}

bool bc_verify_function(job *job, const bc_module *module, uint32_t function, bc_listing *listing) {
    verifier self = {job, module, &module->functions.items[function], listing,
                     .is_matcher = function == module->matcher};
    if (!bc_decode(job, module, self.function, listing))
        return false;
    self.set_size = self.function->register_count / 32 + 1;
    self.facts = job_alloc_zeroed(job, listing->starts.count, sizeof *self.facts);
    bool ok = self.facts && verify_code(&self) && (!self.is_matcher || verify_guards(&self));
    job_free(job, self.facts);
    VEC_FREE(job, &self.sets);
    VEC_FREE(job, &self.free_sets);
    return ok;
}
