/* The VM matches one op at a time, and rewrites it with the best match. Which ops, in what order
 * and for how long is up to its client. */
#ifndef PDLVM_VM_VM_H
#define PDLVM_VM_VM_H

#include "ir/attribute.h"
#include "ir/edit.h"
#include "pdlvm/run.h"
#include "vm/program.h"

/* Ranges lie in the IR, in a term or in the VM's scratch. None of those moves during a match and
 * its rewrite, and scratch is reclaimed only afterwards. */
typedef struct {
    _Alignas(REGISTER_SIZE) union {
        const ir_node *node;   /* of an op, value or region; the null node for null */
        const uint32_t *items; /* of a range; NULL for null */
    };
    union {
        uint32_t id; /* of anything single; 0 for null */
        uint32_t count;
    };
    uint32_t room; /* of a range: spare words after its items */
} vm_register;

typedef struct {
    id_span range;
    uint32_t index;
    uint32_t next_value; /* in a loop over users: of the range, once the uses of one run out */
    ir_words_id next_use;
} vm_loop;

typedef struct {
    uint64_t priority; /* the benefit, then the rank inverted; never 0 */
    uint32_t rule, number;
} vm_match;

enum { PRIORITY_BENEFIT_SHIFT = 32 };

static inline uint32_t match_benefit(const vm_match *match) {
    return (uint32_t)(match->priority >> PRIORITY_BENEFIT_SHIFT);
}

/* Matching an op, or calling a procedure, costs this many steps. */
enum { STEPS_PER_VISIT = 8 };

/* The VM spends steps and edits as it works. When either goes below 0, it asks its client for
 * more. */
typedef struct {
    int64_t steps, edits;
    uint32_t steps_per_native; /* what a call costs, beside the work that the native does */
} vm_fuel;

/* The VM reaches whoever runs it only through these callbacks. */
typedef struct {
    bool (*refuel)(void *state);        /* gives false after reporting why there is no more */
    bool (*has_converged)(void *state); /* answers pdlvm_call_has_settled */
    void *state;
} vm_client;

typedef enum { DRIVING, RUNNING_BRANCH, REWRITING } vm_activity;

/* It hears what a run turns to: `which` is where the branch starts in the code, or the rule. */
typedef struct {
    void (*turn_to)(void *state, vm_activity activity, uint32_t which);
    void *state;
} vm_meter;

/* What the running phase converts types to: see conversion.h. */
typedef struct {
    id_map known; /* by type: its place in `lists`, plus 1 */
    VEC(id_span) lists;
    pool storage;
    id_vec stack;
    uint32_t depth;
} vm_conversions;

struct pdlvm_vm {
    const pdlvm_program *program;
    const linked_phase *phase;
    pdlvm_ir *ir; /* NULL between runs */
    vm_register *match_frame, *rewrite_frame;
    vm_fuel fuel;
    bool scratch_is_used, lists_matches;

    vm_match best; /* its arguments are in `rewrite_frame` */
    id_vec best_located;
    VEC(vm_match) matches; /* all of them, if `lists_matches` */

    /* These say where an error is reported. */
    job job, host; /* the first reports to the second, with the rule and the root */
    const ir_node *root;
    bool is_rewriting;
    const uint32_t *pc; /* the instruction that may be failing, or NULL */
    const char *reason; /* from pdlvm_call_decline; whoever reads it clears it before the call */
    id_map warned;      /* by call and op slot: the generation last warned about, plus 1 */

    pool scratch;
    id_vec operands, types; /* of the op being created */
    VEC(attr_entry) entries;
    id_map rest_sources;  /* by a `...rest` of this match: the dictionaries of its op, plus 1 */
    id_vec numbers;       /* the i64 attributes of small counts, as they come to be needed */
    id_vec loose_holders; /* the ops that hold this rewrite's loose regions */
    vm_loop *loops;       /* of the running function */
    vm_loop outermost_loops[BC_LOOP_DEPTH_LIMIT];
    VEC(struct vm_activation *) activations; /* of procedures; kept for their memory */
    uint32_t call_depth;

    vm_client client;
    vm_conversions conversions;

    /* An observed matcher tells this the index of each instruction, before running it. */
    struct {
        bool (*see)(void *state, uint32_t index);
        void *state;
    } observer;
    const vm_meter *meter; /* NULL unless the run is timed, and then it reports nothing */

    /* `program` is the second of these if there is one, and else the first. */
    const pdlvm_program *loaded_program;
    pdlvm_program *bound_program;
    term_id bound_resources;
};

/* The VM must start as zeros. If this fails, there is nothing to close. */
bool vm_open(job *job, pdlvm_vm *vm, const pdlvm_program *program);
void vm_close(job *job, pdlvm_vm *vm);

/* Before a run on a module, this binds the resources that rules cite by key to that module's
 * own. */
bool vm_bind_resources(job *job, pdlvm_vm *vm, term_id resources);

/* Between these two calls the IR changes only through the VM, and failures go to `vm->job`. */
void vm_attach(pdlvm_vm *vm, pdlvm_ir *ir, vm_client client);
void vm_detach(pdlvm_vm *vm);

/* The VM matches by one phase at a time, at first the one numbered 0. */
void vm_enter_phase(pdlvm_vm *vm, uint32_t phase);

static inline uint32_t vm_phase_number(const pdlvm_vm *vm) {
    return (uint32_t)(vm->phase - vm->program->phases);
}

bool vm_execute(pdlvm_vm *vm, const uint32_t *pc, vm_register *frame);

/* Code that fails, or ends within a procedure, leaves its calls open. */
static inline void vm_leave_procedures(pdlvm_vm *vm) {
    vm->call_depth = 0;
    vm->loops = vm->outermost_loops;
}

static inline void vm_begin_match(pdlvm_vm *vm, const ir_node *op) {
    vm->best.priority = 0;
    vm->root = op;
    if (UNLIKELY(vm->scratch_is_used)) {
        pool_reset(&vm->job, &vm->scratch);
        map_free(&vm->job, &vm->rest_sources);
        vm->scratch_is_used = false;
    }
}

static inline bool vm_run_branch(pdlvm_vm *vm, uint32_t entry) {
    vm->match_frame->node = vm->root;
    vm->match_frame->id = vm->root->id;
    return vm_execute(vm, vm->program->code.items + entry, vm->match_frame);
}

/* Prefetches the code of the first branch that the prefilter has left. */
static inline void vm_fetch_branch(const pdlvm_vm *vm, const filtered_op *found) {
    const uint32_t *code =
        vm->program->code.items + found->root->entries[__builtin_ctzll(found->left)];
    PREFETCH(code);
    PREFETCH_PAST(code, 64);
    PREFETCH_PAST(code, 128);
}

static ALWAYS_INLINE void meter_turn_to(const vm_meter *meter, vm_activity activity,
                                        uint32_t which) {
    if (UNLIKELY(meter))
        meter->turn_to(meter->state, activity, which);
}

/* Runs the branches whose guards the prefilter has left. There must be at least one. Afterwards,
 * `vm->best.priority` is 0 unless a rule has matched. */
static ALWAYS_INLINE bool vm_run_metered_matcher(pdlvm_vm *vm, const filtered_op *found,
                                                 const vm_meter *meter) {
    const uint32_t *entries = found->root->entries;
    guard_set left = found->left;
    uint32_t last = UINT32_MAX;
    vm_begin_match(vm, found->op);
    do {
        uint32_t entry = entries[__builtin_ctzll(left)];
        if (entry == last)
            continue;
        meter_turn_to(meter, RUNNING_BRANCH, entry);
        if (!vm_run_branch(vm, entry))
            return false;
        last = entry;
    } while (left &= left - 1);
    meter_turn_to(meter, DRIVING, 0);
    return true;
}

static inline bool vm_run_matcher(pdlvm_vm *vm, const filtered_op *found) {
    return vm_run_metered_matcher(vm, found, NULL);
}

/* Applies the best match and verifies the result. The caller must commit the edits, which are
 * undone on failure. A rewrite that runs into a cycle leaves no edits: see ir/cycle.h. */
bool vm_rewrite(pdlvm_vm *vm);

/* For a change that no rule makes. Between these two, new ops go before `root` and get its
 * location. The second takes whether the edits were made, and then acts as vm_rewrite. */
bool vm_begin_change(pdlvm_vm *vm, const ir_node *root);
bool vm_end_change(pdlvm_vm *vm, bool is_made);

/* The rest is for the executor's helpers. */

/* `field` is a linked register: its offset plus its kind. */
static ALWAYS_INLINE vm_register *register_at(vm_register *frame, uint32_t field) {
    return (vm_register *)((char *)frame + (field & ~(uint32_t)KIND_MASK));
}

static inline item_kind register_kind(uint32_t field) {
    return field & KIND_MASK;
}

static inline bool kind_is_node(uint32_t kind) {
    return (KINDS_OP | KINDS_VALUE | KINDS_REGION | KINDS_BLOCK) >> kind & 1;
}

/* A single item reads as a range of one. */
static inline id_span register_items(vm_register *frame, uint32_t field) {
    const vm_register *held = register_at(frame, field);
    return kind_is_range(field) ? (id_span){held->items, held->count} : (id_span){&held->id, 1};
}

static ALWAYS_INLINE void set_node(vm_register *to, const ir_node *node) {
    to->node = node;
    to->id = node->id;
}

static ALWAYS_INLINE void set_single(const pdlvm_ir *ir, vm_register *frame, uint32_t field,
                                     uint32_t id) {
    vm_register *to = register_at(frame, field);
    to->node = ir_get(ir, kind_is_node(register_kind(field)) ? id : 0);
    to->id = id;
}

static ALWAYS_INLINE void set_range(vm_register *to, id_span range) {
    *to = (vm_register){.items = range.items, .count = range.count};
}

static inline void clear_registers(const pdlvm_ir *ir, vm_register *frame,
                                   const bc_list *registers) {
    for (uint32_t i = 0; i < registers->count; i++)
        if (kind_is_range(registers->items[i]))
            set_range(register_at(frame, registers->items[i]), (id_span){0});
        else
            set_single(ir, frame, registers->items[i], 0);
}

COLD bool vm_refuel(pdlvm_vm *vm);

static inline bool vm_spend_steps(pdlvm_vm *vm, size_t steps) {
    vm->fuel.steps -= (int64_t)steps;
    return LIKELY(vm->fuel.steps >= 0) || vm_refuel(vm);
}

/* Spends `steps`, plus the steps that queries of the IR have taken since the journal counted
 * `before`. */
static inline bool vm_pay_for_walks(pdlvm_vm *vm, uint64_t before, size_t steps) {
    steps += vm->ir->journal.steps - before;
    vm->ir->journal.steps = before;
    return vm_spend_steps(vm, steps);
}

static inline bool vm_spend_edits(pdlvm_vm *vm, size_t edits) {
    vm->fuel.edits -= (int64_t)edits;
    return LIKELY(vm->fuel.edits >= 0) || vm_refuel(vm);
}

term_id vm_intern_number(pdlvm_vm *vm, uint32_t number);

/* Gives the number as an i64 attribute, or 0 on failure. */
static inline term_id vm_number(pdlvm_vm *vm, uint32_t number) {
    term_id known = number < vm->numbers.count ? vm->numbers.items[number] : 0;
    return LIKELY(known) ? known : vm_intern_number(vm, number);
}

/* Gives words that last until the next op is matched. Each costs a step. */
uint32_t *vm_scratch(pdlvm_vm *vm, size_t count);

#endif
