/* An op's invariants: what the `verify` statements of its definition say.
 * docs/reference/verify.md describes their language.
 *
 * An invariant is a test of lists. A list holds types, attributes, numbers, ops or blocks. It may
 * be unknown, as is the rank of `i32`, and a test of an unknown list is undecided. */
#ifndef PDLVM_DIALECTS_INVARIANT_H
#define PDLVM_DIALECTS_INVARIANT_H

#include "base/text.h"
#include "dialects/condition.h"
#include "ir/inference.h"
#include "ir/symbol_scopes.h"

enum {
    INVARIANT_LIMIT = 256,
    INVARIANT_VARIABLE_LIMIT = 4,
    VARIABLE_LIMIT = 8 /* a builder has more than a loop */,
    MOST_LIST_ARGUMENTS = 3
};

/* A splat and a range are longer than what they are made from, so a huge one stays unknown. */
enum { LONGEST_EXPANSION = 1 << 16 };

typedef enum { SORT_TYPE, SORT_ATTRIBUTE, SORT_NUMBER, SORT_OP, SORT_BLOCK } list_sort;

typedef enum {
    /* Tests, of tests. */
    TEST_AND,
    TEST_OR,
    TEST_NOT,
    TEST_IF,
    TEST_FOR, /* `detail` lists, and then the test */
    /* Tests of lists. */
    TEST_COMPARE, /* `detail` holds the orders that pass */
    TEST_CONDITION,
    TEST_SAME,
    TEST_COMPATIBLE,
    TEST_COMPATIBLE_SHAPES,
    TEST_COMPATIBLE_SIZES,
    TEST_SIZES_AGREE,
    TEST_RESOLVES,
    TEST_VISIBLE,
    /* Tests of the op. */
    TEST_ELEMENTWISE,
    TEST_AS_DECLARED, /* of the parts that follow, or of all */
    /* Lists that stand alone. */
    LIST_PART, /* `detail` is its name */
    LIST_OPERANDS,
    LIST_RESULTS,
    LIST_PARENT,
    LIST_VARIABLE, /* `detail` is its number */
    LIST_NUMBER,   /* or a type or an attribute, by its id */
    LIST_DECLARED, /* what the rule of the part that follows gives it */
    LIST_EITHER,
    /* Lists made of whole lists. */
    LIST_JOINED,
    LIST_COUNT,
    LIST_DYNAMIC_COUNT,
    LIST_SUM,
    LIST_PRODUCT,
    LIST_RANGE,
    LIST_TAKE,
    LIST_DROP,
    LIST_PICK,
    LIST_WITHOUT,
    LIST_SIZES_AT,
    /* Lists that join what each item of one list gives. */
    EACH_PART, /* `detail` is its name */
    EACH_OPERANDS,
    EACH_RESULTS,
    EACH_SYMBOL,
    EACH_ENTRY,
    EACH_ARGUMENTS,
    EACH_TERMINATOR,
    EACH_ITEMS,
    EACH_VALUES,
    EACH_TYPE,
    EACH_INPUTS,
    EACH_OUTPUTS,
    EACH_ELEMENT,
    EACH_COMPONENT,
    EACH_MEMBERS,
    EACH_BOOLEAN_LIKE,
    EACH_WIDTH,
    EACH_RANK,
    EACH_SHAPE,
    EACH_ENCODING,
    EACH_LAYOUT,
    EACH_MEMORY_SPACE,
    EACH_SCALABLE,
    EACH_TENSOR,
    EACH_FIELD, /* `detail` is its name */
    EACH_DIMENSIONS,
    EACH_DIMENSION_COUNT,
    EACH_SYMBOL_COUNT,
    /* Lists that are computed from up to three others. */
    MADE_PLUS,
    MADE_MINUS,
    MADE_TIMES,
    MADE_QUOTIENT,
    MADE_MAXIMUM,
    MADE_POSITIONS,
    MADE_OMIT,
    MADE_REPEAT,
    MADE_ORDER,
    MADE_MEMBER,
    MADE_WITH_FIELD, /* `detail` is its name */
    MADE_BROADCAST,
    MADE_TENSOR,
    MADE_VECTOR,
    MADE_COMPLEX,
    MADE_TUPLE,
    MADE_WITH_SHAPE,
    MADE_WITH_ELEMENT,
    MADE_ARRAY,
    MADE_MINOR_IDENTITY
} invariant_kind;

/* A tree in pre-order, as a condition is. */
typedef struct invariant_node {
    uint8_t kind; /* an invariant_kind */
    uint8_t sort; /* of a list: a list_sort */
    uint32_t size, detail;
    union {
        int64_t number;
        const condition *condition;
    };
} invariant_node;

/* What an invariant reads beyond its op, with its regions and successors. */
enum { READS_PARENT = 1, READS_SYMBOLS = 2, READS_OUTER_SYMBOLS = 4 };

typedef struct invariant {
    uint32_t reads;
    bool has_message;
    pdlvm_string words; /* its message, or else its text */
    invariant_node nodes[];
} invariant;

/* Start it zeroed, but for the job and the IR. It is valid while the IR does not change. */
typedef struct {
    job *job;
    pdlvm_ir *ir;
    symbol_scopes scopes;
    VEC(int64_t) stack; /* the items of the lists at hand */
    id_vec types;
    const ir_node *op;
    const op_outline *outline; /* in place of the op, for a formula */
    const op_definition *definition;
    int64_t variables[VARIABLE_LIMIT];
    text *finding; /* if set, gets what the last test that failed has found */
} verifier;

/* The first invariant that the op surely breaks, or NULL. Check the job. */
const invariant *find_broken_invariant(verifier *self, const ir_node *op,
                                       const op_definition *definition);

/* False if the test is undecided. */
bool verifier_surely_holds(verifier *self, const invariant_node *test);

/* Writes what the op should have been like, and what it is like. */
void describe_broken_invariant(verifier *self, const ir_node *op, text *out);

void verifier_free(verifier *self);

/* In invariant_lists.c. These push a list's items, and give false if it is unknown, or on failure.
 */
bool verifier_push_list(verifier *self, const invariant_node *list);
bool verifier_push_part(verifier *self, const ir_node *op, const op_definition *definition,
                        const op_part *part);

/* In invariant.c. Pushes the types that the part's rule gives its `count` values. */
bool verifier_push_declared(verifier *self, const op_part *part, uint32_t count);

/* In invariant_makers.c. The arguments lie on the stack, from each of `bounds` to the next. */
bool verifier_push_made(verifier *self, invariant_kind kind, const uint32_t *bounds);

/* In invariant_fields.c. The same, for the lists that take dialect types apart or make them. */
bool verifier_push_member(verifier *self, const uint32_t *bounds);
bool verifier_push_with_field(verifier *self, const invariant_node *list, const uint32_t *bounds);

/* In formula.c. */
bool formula_evaluate(job *job, const formula *self, const op_outline *op, id_vec *terms);
part_set formula_sources(const formula *self, const op_definition *definition);

/* Resolves a reference that the op at hand holds. */
symbol_lookup verifier_resolve(verifier *self, term_id reference, bool looks_outwards);

#endif
