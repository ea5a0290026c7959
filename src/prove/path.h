/* One path through a rule, by symbolic execution with lazy initialisation.
 *
 * The rule runs on IR that is made up as the rule looks at it. Names, types and enums are chosen,
 * and numbers and flags are the solver's variables. Every real match and rewrite must follow some
 * path. So where the prover cannot tell how a test comes out, it follows both outcomes. Some paths
 * are then impossible, which is why a counterexample is always tried on the engine. */
#ifndef PDLVM_PROVE_PATH_H
#define PDLVM_PROVE_PATH_H

#include "prove/choices.h"
#include "prove/numbers.h"
#include "prove/sandbox.h"

enum { PATH_OP_LIMIT = 100 };

/* Types and attributes come before ITEM_VALUE. */
typedef enum {
    ITEM_NULL,
    ITEM_UNKNOWN,    /* anything; `reason` says why */
    ITEM_TERM,       /* the type or attribute `term` */
    ITEM_NUMBER,     /* an attribute */
    ITEM_FLAGS,      /* an attribute like `term`, with the bits of `number` */
    ITEM_DICTIONARY, /* `attributes` */
    ITEM_VALUE,
    ITEM_OP,
    ITEM_RANGE
} item_form;

enum { FLAG_BITS = 32 };

typedef struct item item;

typedef struct {
    item **items;
    uint32_t count;
} item_list;

typedef struct named_item {
    term_id name;
    item *value;
    const struct named_item *next; /* an earlier entry hides a later one of its name */
} named_item;

/* What a rewrite may change of an op. */
typedef struct {
    item_list operands;
    const named_item *attributes;
} op_state;

/* What a node of the rule stands for. */
struct item {
    item_form form;
    item *merged_into; /* once it has turned out to be the same as another */
    /* An op's name is 0 until the rule asks. An unknown attribute has a likely value, or 0. */
    term_id term;
    const char *reason;     /* also of an op whose meaning is not known */
    symbolic_number number; /* a value has its type here, and an input its bits */
    item_list list;         /* of a range; or the results of an op */

    item *producer;      /* of a value; NULL until the rule asks */
    smt_term poison;     /* of an input */
    bool is_input;       /* also of a number that a matched op holds */
    bool dominates_root; /* of a matched op or value, once the path has come to its end */

    /* What the match has found of a value's uses. */
    bool is_unused, has_one_use;
    bool has_other_use;    /* only a hint: the counterexample returns the value too */
    uint32_t unused_until; /* the rewrite found it unused, which lasts until `uses_added` is this */

    const op_definition *definition; /* of an op that has a meaning */
    op_state before, now;
    item *asked_by; /* the value whose producer it is, while it has no name */
    bool is_new, is_changed, is_erased;
    uint32_t visit;                  /* the last walk that came to it */
    struct computed_value *computed; /* its results in that walk; NULL while they are underway */
};

typedef struct dominance {
    item *earlier, *later;
    const struct dominance *next;
} dominance;

typedef enum {
    HOLDS,
    FAILS,
    EXITS, /* it holds, and leaves a block or ends a round of a loop */
    WAITS, /* for other nodes of the match */
    ENDS   /* the path is impossible, or has a gap, or the job has failed */
} outcome;

typedef struct {
    job *job;
    sandbox *sandbox;
    smt *smt;
    id_span types; /* to choose from */
    choices choices;
    pool storage;
    uint64_t steps; /* of all paths */

    /* The rest is of one path. */
    uint32_t last_type;    /* the highest place in `types` that was chosen */
    smt_term holds;        /* what the numbers and flags must be like for this path */
    smt_term breaks;       /* where the rewrite fails, or leaves invalid IR */
    bool must_hold;        /* a test that fails now ends the path */
    uint32_t facts_learnt; /* counts what has narrowed the IR down */
    uint32_t uses_added;   /* counts the steps of the rewrite that may give a value a use */
    const dominance *dominances;
    uint32_t visit;
    const char *gap;   /* why the path cannot be followed, or NULL */
    const char *doubt; /* why it cannot be proved, though it may yet be refuted; or NULL */
    const char *guess; /* the first test that may not come out as it was taken, or NULL */
    item *ops[PATH_OP_LIMIT];
    uint32_t op_count;
    item *root;
    item_list results; /* what the users of the root's results see */
    item null;
} path;

/* Starts the next path. */
void path_reset(path *self);

/* These give the null item, an empty list and "" on failure. */
item *new_item(path *self, item made);
item_list new_list(path *self, uint32_t count);
const char *path_words(path *self, const char *format, ...) PRINTF_LIKE(2, 3);

static inline item *resolve(item *found) {
    while (found->merged_into)
        found = found->merged_into;
    return found;
}

static inline item *term_item(path *self, term_id term) {
    return term ? new_item(self, (item){ITEM_TERM, .term = term}) : &self->null;
}

static inline item *unknown_item(path *self, const char *reason) {
    return new_item(self, (item){ITEM_UNKNOWN, .reason = reason});
}

static inline item *range_item(path *self, item_list list) {
    return new_item(self, (item){ITEM_RANGE, .list = list});
}

item *range_of_terms(path *self, id_span terms);

/* An i64 attribute, as counts and indices are. */
item *count_item(path *self, uint32_t count);

item *number_item(path *self, symbolic_number number);
bool item_as_number(path *self, const item *attribute, symbolic_number *number);

/* The bits of flags, which may be null, or words that name flags like `like`. */
bool item_as_flags(path *self, const item *flags, term_id like, smt_term *bits);

static inline const char *path_name(const path *self, term_id name) {
    return name_text(self->job->context, name);
}

static inline uint32_t path_choose(path *self, uint32_t count) {
    return choose(self->job, &self->choices, count);
}

term_id path_choose_type(path *self);

static inline outcome holds_if(bool condition) {
    return condition ? HOLDS : FAILS;
}

/* Follows one outcome of a test on numbers. */
outcome path_test(path *self, smt_term condition);

/* Follows one outcome of a test that the prover cannot make. */
outcome path_guess(path *self, const char *reason);

static inline outcome path_gap(path *self, const char *reason) {
    self->gap = reason;
    return ENDS;
}

#endif
