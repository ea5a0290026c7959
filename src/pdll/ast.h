/* PDLL, parsed and typed. Statements are expressions whose value is the empty tuple. */
#ifndef PDLVM_PDLL_AST_H
#define PDLVM_PDLL_AST_H

#include "rules/registry.h"
#include "rules/rule.h"

typedef struct expr expr;
typedef struct callable callable;

/* Beside the kinds of registers. The last is the type of what had an error: see recovery.c. */
enum { KIND_TUPLE = KIND_MASK + 1, KIND_CALLABLE, KIND_UNKNOWN };

/* Where an attribute comes from decides whether `==` compares it as a number, and whether it may
 * stand as a condition. */
enum { INTEGER_LITERAL = 1, FLOAT_LITERAL, COMPUTED_NUMBER, BOOLEAN };

typedef struct {
    item_kind kind;
    uint8_t number;  /* one of those, or 0 */
    term_id op_name; /* of an op, if it is known */
    uint32_t count;  /* of a tuple's fields */
    const struct tuple_field *fields;
    const callable *signature;
} pdll_type;

typedef struct tuple_field {
    term_id label; /* may be 0 */
    pdll_type type;
} tuple_field;

#define TYPE_OF_KIND(of) ((pdll_type){.kind = (item_kind)(of)})
#define NOTHING TYPE_OF_KIND(KIND_TUPLE)
#define UNKNOWN TYPE_OF_KIND(KIND_UNKNOWN)

typedef struct {
    expr **items;
    uint32_t count;
} expr_list;

typedef struct {
    term_id name;
    origin origin;
    pdll_type type;
    const callable *owner; /* whose frame holds it */
    uint32_t slot;
    id_span op_names;      /* from `Op<a.b | c.d>` */
    expr *its_type;        /* from `Value<t>` and its like */
    expr_list constraints; /* the callables in its list */
    expr *initial;
    term_id holder, attribute; /* the op and its attribute, if it is declared as that */
} variable;

typedef struct {
    variable **items;
    uint32_t count;
} variable_list;

typedef enum { CALLABLE_PATTERN, CALLABLE_CONSTRAINT, CALLABLE_REWRITE } callable_role;

struct callable {
    callable_role role;
    term_id name;
    origin origin;
    source_range range;
    variable_list parameters, results;
    pdll_type result_type;
    expr *body;               /* NULL for a native */
    callable *implementation; /* of a native that the prelude defines */
    native_side accepted;     /* in place of `parameters`, if it was never declared */
    bool is_undeclared;
    bool has_code;  /* in C++, which is skipped */
    bool has_fault; /* so it cannot be expanded */
    uint32_t slot_count;
    bool is_being_parsed, returns_early, always_fails, is_recursive;
    uint32_t procedure; /* of a recursive one, once it is called: its rule_index, plus 1 */
    /* Of a pattern. */
    uint32_t benefit; /* NO_INDEX if none is given */
    bool is_commutative;
};

typedef enum {
    ATTRIBUTE_PRESENT,
    ATTRIBUTE_OPTIONAL,
    ATTRIBUTE_ABSENT,
    ATTRIBUTE_REST
} attribute_mode;

typedef struct {
    attribute_mode mode;
    term_id name;
    expr *value;
} attribute_entry;

typedef struct {
    id_span names;
    expr *computed_name;
    expr_list operands, types, regions, successors, locations;
    const attribute_entry *attributes;
    uint32_t attribute_count;
    bool has_operands, has_types, has_regions, has_successors;
    bool is_commutative; /* its only operands are a pair that may come in either order */
} operation;

typedef struct {
    variable_list elements; /* each one's `initial` is its range */
    variable *index;
    variable_list carried;
    bool collects; /* its yields are joined into a range */
} loop_header;

typedef enum {
    EXPR_CONSTANT,   /* `term` */
    EXPR_VARIABLE,   /* `variable` */
    EXPR_DEFINITION, /* of `variable` */
    EXPR_CALLABLE,   /* `callable` */
    EXPR_CONVERSION, /* of `subject` to the type */
    EXPR_TUPLE,      /* of `list` */
    EXPR_ARRAY,      /* of `list` */
    EXPR_DICTIONARY, /* of the keys and values that `list` has in turn */
    EXPR_FIELD,      /* `number` of the tuple `subject` */
    EXPR_RESULT,     /* `number` of the op `subject` */
    EXPR_RESULTS,    /* group `number` of them, by `cut` */
    EXPR_PRIMITIVE,  /* `primitive` on `list`, with `number`, `cut` and the name `term` */
    EXPR_CALL,       /* of `subject` on `list` */
    EXPR_OPERATION,
    EXPR_COMMUTATIVE, /* two operands, in `list`, beside others */
    EXPR_SEQUENCE,    /* of the statements in `list` */
    EXPR_RETURN,      /* `subject` */
    EXPR_ERASE,       /* `subject` */
    EXPR_REPLACE,     /* `subject` with `body` */
    EXPR_REWRITE,     /* `subject` with `body` */
    EXPR_SAME,        /* `subject` == `body` */
    EXPR_NOT,         /* `body` */
    EXPR_AND,         /* of `list` */
    EXPR_OR, /* of the sides in `list`. Its `variables` take their values from the side that holds.
              */
    EXPR_SIDE, /* `body`; its first `variables` are those that the `or` has too */
    EXPR_EACH, /* these three have a `loop` and a `body` */
    EXPR_SOME,
    EXPR_ALL,
    EXPR_LOOP,   /* a foreach that runs in order, and is no search */
    EXPR_IF,     /* `list` has conditions and bodies in turn, and `body` is the last else */
    EXPR_YIELD,  /* `subject` to `target`. The target's `subject` lists its yields, by `body` */
    EXPR_REGION, /* with the loop's `elements` as arguments, and `body` */
    EXPR_PLACED  /* `body`, with new ops by `subject`; `number` as for PRIMITIVE_ENTER */
} expr_form;

struct expr {
    expr_form form;
    origin origin;
    source_range range; /* empty if the parser made it up, as it does a conversion */
    pdll_type type;
    expr *subject, *body;
    expr_list list;
    term_id term;
    uint32_t number;
    group_cut cut;
    uint8_t primitive;
    bool is_negated, never_returns;
    bool is_value;         /* of an `if` that yields go to */
    const char *complaint; /* what it means in a rewrite if the primitive gives null */
    union {
        variable *variable;
        callable *callable;
        const operation *operation;
        loop_header *loop;
        const expr *target;
        variable_list variables;
    };
};

static inline bool is_register_kind(item_kind kind) {
    return kind <= KIND_MASK;
}

static inline bool gives_nothing(pdll_type type) {
    return type.kind == KIND_TUPLE && !type.count;
}

/* Whether control never gets past it. */
bool never_continues(const expr *statement);

/* The kinds that an undeclared native takes as its argument `index`. */
static inline kind_set accepted_kinds(const callable *callee, uint32_t index) {
    id_span kinds = callee->accepted.kinds;
    return kinds.items[index < kinds.count ? index : kinds.count - 1];
}

#endif
