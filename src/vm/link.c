#include "base/recovery.h"
#include "bytecode/guards.h"
#include "bytecode/verifier.h"
#include "ir/foreign.h"
#include "ir/type.h"
#include "mlir/terms.h"
#include "rules/resolver.h"
#include "vm/creation.h"
#include "vm/parameters.h"
#include "vm/procedures.h"
#include "vm/program.h"
#include "vm/switch_table.h"

typedef struct {
    uint32_t opcode, element;
    uint32_t head_at; /* of its linked_loop in the code, which the body follows */
} open_loop;

typedef struct {
    job *job;
    pdlvm_program *program;
    link_options options;
    term_id *constants;
    id_map bindings;       /* by role and constant: the index in the program's natives, plus 1 */
    id_map parameters;     /* by name: its value, plus 1 */
    id_map attribute_uses; /* by name: past the start of the last instruction that sets it */

    const bc_function *function;
    bc_verifier verifier;
    bool is_observed;
    id_vec targets; /* places in the code that still hold the index of an instruction */
    id_vec cases;
    open_loop loops[BC_LOOP_DEPTH_LIMIT];
    uint32_t depth;
} linker;

term_id program_read_constant(job *job, const bc_module *module, uint32_t index,
                              const resource_table *resources) {
    term_setting setting = {.resources = resources};
    const bc_constant *constant = &module->constants.items[index];
    const char *spelling = bc_constant_text(module, index);
    if (constant->kind == KIND_NAME)
        return op_name_intern(job, spelling, constant->text_size);
    if (constant->kind == PDLVM_KIND_ATTR)
        return mlir_read_attribute(job, spelling, constant->text_size, setting);
    term_id type = mlir_read_type(job, spelling, constant->text_size, setting);
    if (constant->kind == PDLVM_KIND_TYPES && type_kind(job->context, type) != PDLVM_TYPE_TUPLE)
        return BC_MALFORMED(job, "constant %u is no list of types", index);
    return type;
}

/* A rule's name is interned only if the code uses it too. Gives 0 on failure. */
static inline term_id term_of(linker *self, uint32_t constant) {
    if (UNLIKELY(!self->constants[constant]))
        self->constants[constant] = program_read_constant(self->job, &self->program->module,
                                                          constant, self->options.resources);
    return self->constants[constant];
}

static pdlvm_place place_of(const linker *self, uint32_t index) {
    const bc_module *module = &self->program->module;
    return bc_place(module, bc_origin_of(module, self->function, index));
}

static void report_unbound(linker *self, uint32_t index, term_id name, bool is_rewrite) {
    const pdlvm_context *context = self->job->context;
    spelling search = {.written = name_text(context, name)};
    name_provider provider = resolve_name(context, name, true, false).provider;
    bool is_declared = provider == BY_DIALECT, has_other_role = provider < BY_DIALECT;
    if (provider == BY_NOTHING)
        suggest_names(context, is_rewrite, &search);
    job_report(self->job, self->options.allow_unbound ? PDLVM_WARNING : PDLVM_ERROR,
               PDLVM_ERR_NATIVE, place_of(self, index), "native %s '%s' is unbound: %s%s%s%s",
               is_rewrite ? "rewrite" : "constraint", search.written,
               has_other_role ? "that name is registered as a rewrite only"
               : is_declared  ? "its dialect gives it no condition, so a host must register it"
                              : "no built-in or registered native has that name",
               SPELLING_HINT(search));
}

static bool verify_side(linker *self, uint32_t index, const native *callee, const native_side *side,
                        const bc_list *registers, const char *what) {
    const char *name = name_text(self->job->context, callee->name);
    uint32_t least = side->kinds.count - side->last_repeats;
    if (registers->count < least || (registers->count > least && !side->last_repeats))
        return JOB_FAIL(self->job, PDLVM_ERR_NATIVE, place_of(self, index),
                        "native '%s' has %s%u %s%s, but this call has %u", name,
                        side->last_repeats ? "at least " : "", least, what, PLURAL(least),
                        registers->count);
    for (uint32_t i = 0; i < registers->count; i++) {
        kind_set kinds = side->kinds.items[i < least ? i : least];
        item_kind kind =
            bc_register_kind(&self->program->module, self->function, registers->items[i]);
        if (!kind_in(kind, kinds))
            return JOB_FAIL(self->job, PDLVM_ERR_NATIVE, place_of(self, index),
                            "%s %u of native '%s' is %s, but this call has %s", what, i, name,
                            describe_kinds(kinds).text, kind_phrase(kind));
    }
    return true;
}

static uint32_t bind_native(linker *self, uint32_t index, const uint32_t *words) {
    pdlvm_program *program = self->program;
    bool is_rewrite = words[0] == BC_CALL_REWRITE;
    bc_call_site call = bc_read_call_site(words);
    uint32_t *binding = map_cell(self->job, &self->bindings, map_key(1U + is_rewrite, call.callee));
    if (!binding || !job_ok(self->job))
        return 0;
    if (!*binding) {
        term_id name = self->constants[call.callee];
        const pdlvm_program *like = self->options.binds_like;
        const native *found =
            like ? native_find(like->natives.items, like->natives.count, name, is_rewrite) : NULL;
        native bound =
            found ? *found : resolve_name(program->context, name, is_rewrite, false).native;
        if (!bound.is_parallel)
            program->far_call = name_text(program->context, name);
        if (bound.reads_outer_ops)
            program->outer_call = name_text(program->context, name);
        if (!bound.function)
            report_unbound(self, index, name, is_rewrite);
        if (!VEC_PUSH(self->job, &program->natives, bound))
            return 0;
        *binding = program->natives.count;
    }
    const native *callee = &program->natives.items[*binding - 1];
    if (callee->function &&
        verify_side(self, index, callee, &callee->arguments, call.arguments, "argument"))
        verify_side(self, index, callee, &callee->results, call.results, "result");
    if (self->job->status == PDLVM_ERR_NATIVE)
        job_recover(self->job);
    return *binding - 1;
}

static bool link_cases(linker *self, const bc_branch *branch) {
    self->cases.count = 0;
    if (!id_vec_append(self->job, &self->cases, (id_span){branch->cases, 2 * branch->case_count}))
        return false;
    for (uint32_t i = 0; branch->key_role == FIELD_CONSTANT && i < self->cases.count; i += 2)
        self->cases.items[i] = term_of(self, self->cases.items[i]);
    return switch_table_append(self->job, &self->program->code, VEC_SPAN(&self->cases),
                               &self->targets);
}

/* The caller has reserved room in the code and in the targets. */
static ALWAYS_INLINE void link_words(linker *self, const uint32_t *words, const bc_tag *tags,
                                     uint32_t size) {
    id_vec *code = &self->program->code;
    uint32_t start = code->count;
    uint32_t *linked = code->items + start;
    linked[0] = words[0];
    for (size_t i = 1; i < size; i++) {
        uint32_t word = words[i];
        if (tags[i] < TAG_PLAIN)
            word = word * REGISTER_SIZE + tags[i];
        else if (tags[i] == TAG_CONSTANT)
            word = term_of(self, word);
        else if (tags[i] == TAG_TARGET)
            self->targets.items[self->targets.count++] = start + (uint32_t)i;
        linked[i] = word;
    }
    code->count = start + size;
}

/* Takes words for a struct at the end of the code, which has room. */
#define APPEND(code, type) \
    ((type *)((code)->items + ((code)->count += sizeof(type) / sizeof(uint32_t))) - 1)

/* Adds to the instruction at `start`, which is the last in the code. */
static void link_loop(linker *self, uint32_t start) {
    id_vec *code = &self->program->code;
    uint32_t opcode = code->items[start];
    if (opcode_is(opcode, BC_OPENS_LOOP)) {
        self->loops[self->depth] =
            (open_loop){opcode, BC_AS(getter, code->items + start)->out, code->count};
        APPEND(code, linked_loop)->depth = self->depth++;
        if (self->depth > self->program->loop_depth)
            self->program->loop_depth = self->depth;
    } else if (opcode_is(opcode, BC_IN_LOOP)) {
        *APPEND(code, uint32_t) = self->depth - 1;
    } else {
        const open_loop *loop = &self->loops[--self->depth];
        linked_loop *head = (linked_loop *)(code->items + loop->head_at);
        code->count = start;
        *APPEND(code, linked_continue) = (linked_continue){
            loop->opcode == BC_FOREACH_USER ? LINKED_CONTINUE_USER : BC_CONTINUE, loop->element,
            self->depth, (uint32_t)((uint32_t *)(head + 1) - code->items)};
        head->exit = code->count;
    }
}

/* Two constants may spell one name, so the bytecode verifier cannot check this. */
static bool verify_attribute_names(linker *self, uint32_t start, const bc_pairs *pairs) {
    const pdlvm_context *context = self->job->context;
    for (uint32_t i = 0; i < pairs->count; i++) {
        term_id name = pairs->items[i].key;
        uint32_t *last_use = map_cell(self->job, &self->attribute_uses, map_key(1, name));
        if (!last_use)
            return false;
        if (*last_use == start + 1 || !name_string(context, name).size)
            return BC_MALFORMED(self->job, "a new op's attribute '%s' is unnamed or given twice",
                                name_text(context, name));
        *last_use = start + 1;
    }
    return true;
}

/* A new op must have names that MLIR text can hold. */
static bool verify_creation(linker *self, uint32_t index, uint32_t start) {
    const uint32_t *linked = self->program->code.items + start;
    bc_creation op = bc_read_creation(linked);
    if (linked[0] == BC_CREATE_OP && !can_name_op(self->job->context, op.name))
        return JOB_FAIL(self->job, PDLVM_ERR_INVALID_RULES, place_of(self, index),
                        "an op's name cannot be empty or hold a NUL");
    /* An image has not been through a front end. */
    return (linked[0] == BC_CREATE_OP ? host_meet_op(self->job, op.name)
                                      : host_meet_any_op(self->job)) &&
           verify_attribute_names(self, start, op.attributes);
}

static bool link_parameter(linker *self, bc_get_parameter *linked) {
    uint32_t value = map_get(&self->parameters, linked->name);
    linked->name = value - 1;
    return value || BC_MALFORMED(self->job, "a parameter is read, but not declared");
}

static ALWAYS_INLINE bool link_instruction(linker *self, uint32_t index) {
    enum {
        MOST_ADDED_WORDS = (sizeof(linked_observe) + sizeof(linked_continue)) / sizeof(uint32_t)
    };
    const uint32_t *words = self->verifier.words;
    const bc_tag *tags = self->verifier.tags.items;
    uint32_t size = self->verifier.tags.count;
    id_vec *code = &self->program->code;
    id_vec *starts = &self->program->instruction_starts;
    if (!VEC_RESERVE(self->job, code, size + MOST_ADDED_WORDS) ||
        !VEC_RESERVE(self->job, &self->targets, 1))
        return false;
    starts->items[starts->count++] = code->count;
    if (UNLIKELY(self->is_observed))
        *APPEND(code, linked_observe) = (linked_observe){LINKED_OBSERVE, index};
    uint32_t start = code->count;
    uint32_t flags = bc_opcodes[words[0]].flags;
    if (flags & BC_ENDS && size > 1) {
        bc_branch branch = bc_branch_of(words);
        link_words(self, words, tags, branch.cases ? (uint32_t)(branch.cases - words) - 1 : size);
        return !branch.cases || link_cases(self, &branch);
    }
    link_words(self, words, tags, size);
    if (flags & (BC_OPENS_LOOP | BC_CLOSES_LOOP | BC_IN_LOOP)) {
        link_loop(self, start);
    } else if (words[0] == BC_GET_PARENT) {
        self->program->outer_call = "parent";
    } else if (words[0] == BC_GET_PARAMETER) {
        return link_parameter(self, (bc_get_parameter *)(code->items + start));
    } else if (opcode_creates_op(words[0])) {
        return verify_creation(self, index, start);
    } else if (bc_opcodes[words[0]].fields[0].role == FIELD_NATIVE) {
        ((bc_call_rewrite *)(code->items + start))->callee = bind_native(self, index, words);
        return job_ok(self->job);
    }
    return true;
}

static bool link_select(linker *self, uint32_t phase, const uint32_t *select,
                        const uint32_t *starts) {
    pdlvm_program *program = self->program;
    id_span guards = bc_phase_guards(&program->module, phase);
    bc_branch branch = bc_branch_of(select);
    for (uint32_t i = 0; i < branch.case_count; i++)
        term_of(self, bc_case_key(&branch, i));
    for (size_t at = 0; at < guards.count; at += guard_size(guards.items + at))
        for (size_t i = GUARD_CONSTANTS; i < guard_size(guards.items + at); i++)
            term_of(self, guards.items[at + i]);
    program->phases[phase].default_branch = starts[branch.target];
    if (self->function->register_count > program->matcher_registers)
        program->matcher_registers = self->function->register_count;
    return job_ok(self->job) && prefilter_build(self->job, &program->phases[phase].prefilter,
                                                guards, select, starts, self->constants);
}

static bool link_function(linker *self, uint32_t function) {
    pdlvm_program *program = self->program;
    self->function = &program->module.functions.items[function];
    self->targets.count = 0;
    uint32_t first = program->instruction_starts.count;
    uint32_t count = self->function->instruction_count;
    bc_verifier *verifier = &self->verifier;
    if (!bc_verify_begin(verifier, function) ||
        !VEC_RESERVE(self->job, &program->instruction_starts, count))
        return false;
    program->entries.items[program->entries.count++] = program->code.count;
    bool is_matcher = bc_is_matcher(&program->module, function);
    self->is_observed = is_matcher && program->is_observed;
    if (is_matcher) {
        if (!bc_verify_next(verifier))
            return false;
        program->instruction_starts.items[program->instruction_starts.count++] =
            program->code.count;
    }
    for (uint32_t index = is_matcher; index < count; index++)
        if (!bc_verify_next(verifier) || !link_instruction(self, index))
            return false;
    if (!bc_verify_end(verifier))
        return false;
    for (uint32_t i = 0; i < self->targets.count; i++) {
        uint32_t *target = &program->code.items[self->targets.items[i]];
        *target = program->instruction_starts.items[first + *target];
    }
    if (is_matcher)
        return link_select(self, function - program->module.matcher, verifier->buffer.items,
                           program->instruction_starts.items + first);
    if (self->function->register_count > program->rewriter_registers)
        program->rewriter_registers = self->function->register_count;
    return job_ok(self->job) && (!program->stubs || !program->stubs[function] ||
                                 procedure_link_stub(self->job, program, function));
}

/* The linked code has at least two words for every three bytes. Room that goes unused is never
 * touched. */
static bool make_room(job *job, pdlvm_program *program) {
    const bc_module *module = &program->module;
    uint32_t rule_names = module->rules.count < module->constants.count ? module->rules.count : 0;
    if (!interner_reserve(job, &job->context->terms, module->constants.count - rule_names) ||
        !VEC_PREPARE(job, &program->entries, module->functions.count) ||
        !VEC_PREPARE(job, &program->instruction_starts, module->origins.count) ||
        !VEC_RESERVE(job, &program->code, (size_t)module->code.count + module->code.count / 2))
        return false;
    expect_writes(program->code.items,
                  (size_t)module->code.count * 2 / 3 * sizeof *program->code.items);
    return true;
}

static bool read_constants(linker *self) {
    enum { LEFT_OUT = 1, FETCHED_AHEAD = 16 };
    const bc_module *module = &self->program->module;
    for (uint32_t i = 0; i < module->rules.count; i++)
        self->constants[module->rules.items[i].name] = LEFT_OUT;
    for (uint32_t i = 0; i < module->constants.count && job_ok(self->job); i++) {
        uint32_t soon = i + FETCHED_AHEAD;
        if (soon < module->constants.count && self->constants[soon] != LEFT_OUT)
            interner_prefetch(&self->job->context->terms,
                              &(term_key){TERM_NAME, .data = bc_constant_text(module, soon),
                                          .data_size = module->constants.items[soon].text_size});
        self->constants[i] =
            self->constants[i] == LEFT_OUT
                ? 0
                : program_read_constant(self->job, module, i, self->options.resources);
    }
    return job_ok(self->job);
}

/* It marks the functions that need stubs. */
static bool open_phases(job *job, pdlvm_program *program) {
    const bc_module *module = &program->module;
    program->phases = job_alloc_zeroed(job, module->phases.count, sizeof *program->phases);
    if (module->phase_procedures.count)
        program->stubs = job_alloc_zeroed(job, module->functions.count, sizeof *program->stubs);
    for (uint32_t i = 0; i < module->phases.count && job_ok(job); i++) {
        linked_phase *phase = &program->phases[i];
        phase->procedures = bc_phase_procedures(module, i);
        for (uint32_t k = 0; k < phase->procedures.count; k++) {
            program->stubs[phase->procedures.items[k]] = true;
            phase->converts |= bc_purpose_of(module, phase->procedures.items[k]) == FOR_CONVERSION;
        }
    }
    return job_ok(job);
}

bool program_link(job *job, pdlvm_program *program, link_options options) {
    const bc_module *module = &program->module;
    linker self = {job, program, options, .verifier = {.job = job, .module = module}};
    self.constants = program->constants =
        job_alloc_zeroed(job, module->constants.count, sizeof(term_id));
    bool ok = self.constants && bc_verify_tables(job, module) && make_room(job, program) &&
              open_phases(job, program) && read_constants(&self) &&
              parameters_read(job, options.binds_like ? &options.binds_like->module : module,
                              options, &self.parameters);

    for (uint32_t i = 0; ok && i < module->functions.count; i++)
        ok = link_function(&self, i);
    for (uint32_t i = 0; ok && i < module->rules.count; i++)
        ok = VEC_PUSH(job, &program->rewriters,
                      program->entries.items[module->rules.items[i].rewriter]);
    map_free(job, &self.bindings);
    map_free(job, &self.parameters);
    map_free(job, &self.attribute_uses);
    bc_verifier_free(&self.verifier);
    VEC_FREE(job, &self.targets);
    VEC_FREE(job, &self.cases);
    return ok;
}
