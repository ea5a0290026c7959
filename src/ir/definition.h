/* Op definitions: what is known of an op by its name. An op without one is legal and opaque. */
#ifndef PDLVM_IR_DEFINITION_H
#define PDLVM_IR_DEFINITION_H

#include "ir/arena.h"
#include "ir/attribute.h"

enum {
    TRAIT_PURE = 1 << 0, /* it has no effects */
    TRAIT_COMMUTATIVE = 1 << 1,
    TRAIT_TERMINATOR = 1 << 2,
    TRAIT_ISOLATED = 1 << 3,      /* its regions use no value from outside */
    TRAIT_GRAPH_REGION = 1 << 4,  /* in a region of one block, a use may precede its definition */
    TRAIT_NO_TERMINATOR = 1 << 5, /* a region of one block needs no terminator */
    TRAIT_SYMBOL_TABLE = 1 << 6,  /* symbol references within it resolve among its ops */
    TRAIT_OPERAND_SEGMENTS = 1 << 7, /* `operandSegmentSizes` gives the size of each group */
    TRAIT_RESULT_SEGMENTS = 1 << 8,
    TRAIT_RECURSIVELY_PURE = 1 << 9, /* it has the effects of the ops in its regions */
    TRAIT_REMOVABLE = 1 << 10, /* its own effects matter only through its results, as a load's */
    TRAIT_PURE_IF_MARKED = 1 << 11,  /* it has no effects while it has the attribute `pure` */
    TRAIT_PURE_ON_TENSORS = 1 << 12, /* its own effects are on the memrefs among its operands */
    TRAIT_CONTEXTUAL = 1 << 13,      /* its results depend on the op around it */
    TRAIT_HOST_EFFECTS = 1 << 14,    /* the IR's host is asked for these three */
    TRAIT_HOST_CONSTANT = 1 << 15,
    TRAIT_HOST_INFERS = 1 << 16,
    TRAIT_HOST_DEFINED = 1 << 17, /* a variadic group stands for whatever the op has */
    TRAITS_OF_HOST = TRAIT_HOST_EFFECTS | TRAIT_HOST_CONSTANT | TRAIT_HOST_INFERS,
    TRAITS_OF_REMOVAL = TRAIT_PURE | TRAIT_RECURSIVELY_PURE | TRAIT_REMOVABLE |
                        TRAIT_PURE_IF_MARKED | TRAIT_PURE_ON_TENSORS | TRAIT_HOST_EFFECTS
};

/* A definition's parts are its inherent attributes and its groups of everything else. */
typedef enum {
    ROLE_OPERAND,
    ROLE_RESULT,
    ROLE_REGION,
    ROLE_SUCCESSOR,
    ROLE_ATTRIBUTE,
    ROLE_COUNT
} part_role;

typedef enum { ARITY_ONE, ARITY_OPTIONAL, ARITY_VARIADIC } part_arity;

/* A bit for each part, by its index. */
typedef uint64_t part_set;
enum { PART_LIMIT = 64 };

typedef enum {
    RULE_NONE,
    RULE_FORMULA,
    RULE_FIXED,
    RULE_SAME, /* the source's types */
    RULE_BOOLEAN_LIKE,
    RULE_ELEMENT, /* of the source's shaped or complex type */
    RULE_INPUTS,  /* of the source's function type */
    RULE_RESULTS,
    RULE_LOOKUP /* what `table` pairs with the source's first type */
} rule_kind;

/* Gives a group's types where they are not stated. The source is another part: its types are
 * those of its values, of its attribute, or of its region's arguments. */
typedef struct {
    rule_kind kind;
    uint32_t source;
    term_id fixed;
    id_span table; /* from, to, from, to and so on */
    const struct formula *formula;
    part_set sources; /* of the formula */
    bool is_default;  /* a new op that replaces another has that one's result types instead */
} type_rule;

typedef enum {
    FORM_ANY,
    FORM_TYPED, /* a number of the type `detail`, which is left out */
    FORM_STRING,
    FORM_SYMBOL_NAME, /* a string, written as `@name` */
    FORM_SYMBOL,
    FORM_TYPE,
    FORM_ARRAY,
    FORM_UNIT,
    FORM_ENUM,
    FORM_FLAGS,   /* `#detail<a, b>`, written as `<a, b>` */
    FORM_CASES,   /* an array of an enum's cases, written as `["a", "b"]` */
    FORM_ARRAY_OF /* `array<detail: 1, 2>`, written as `[1, 2]` */
} form_kind;

/* How custom syntax writes an attribute. An attribute of another form is still valid IR. */
typedef struct {
    form_kind kind;
    term_id detail;
    id_span cases;         /* of an enum: word, attribute, word, attribute and so on */
    bool is_flags;         /* the enum's cases are integers, whose bits may be combined */
    bool is_unstable;      /* the enum's numbers differ between releases of its dialect */
    uint32_t stable_count; /* but for that many of its first cases */
} attribute_form;

typedef struct {
    term_id name;
    part_role role;
    part_arity arity;
    uint32_t flexible_before;        /* earlier groups of its role that are optional or variadic */
    type_rule type;                  /* of values; or the formula of an attribute that is implied */
    bool is_single_block;            /* this and the next three are of regions */
    term_id terminator;              /* the op that custom syntax may leave out at the end; or 0 */
    const struct implied_body *body; /* what it holds if the text or a rule gives none; or NULL */
    bool elides_terminator;          /* printing leaves it out too */
    attribute_form form;             /* this and the rest are of attributes */
    term_id default_value;
    term_id unset_value;   /* what generic syntax may write for an absent one; or 0 */
    term_id assumed_value; /* means the same as an absent one, so custom syntax omits it; or 0 */
    term_id alias;         /* another name that text may give it */
} op_part;

typedef struct {
    uint32_t first, count, flexible_count;
} part_range;

/* A format may name all of an op's operands, or all its results, as if they were one part. */
enum { WHOLE_PARTS = ROLE_RESULT + 1 };

typedef enum {
    ORIGIN_USER,
    ORIGIN_SHIPPED,
    ORIGIN_SHIPPED_IMPORT /* from TableGen, which does not tell what C++ computes */
} definition_origin;

/* A `forwards` statement: the op only passes on what a part holds, whatever its types. All but the
 * number are names of parts, or 0. */
typedef struct {
    term_id part;
    term_id successor;   /* that takes these operands as its arguments */
    term_id sizes;       /* how many of them each of several successors takes */
    term_id lists[2];    /* arrays with an item for each value; or each input, and each result */
    uint32_t kept_count; /* the first arguments of a region, which are the op's own */
} forwarding;

typedef struct op_definition {
    term_id name;
    uint32_t traits;
    const op_part *parts; /* ordered by role; with a format, WHOLE_PARTS more follow them */
    uint32_t part_count;
    part_range roles[ROLE_COUNT];
    term_id default_dialect;          /* whose prefix its regions' ops may leave out; or 0 */
    const struct format_step *format; /* NULL: generic syntax only */
    id_span result_names;             /* printed in place of numbers */
    term_id naming_attribute;         /* or the constant that its one result is named after */
    term_id naming_prefix;            /* takes the place of the `c` in `%c1`; or 0 */
    id_span argument_names;           /* a word and a group of operands, and so on */
    term_id naming_factor;      /* the op that a product with a constant is named after; or 0 */
    term_id cache_attribute;    /* one that a reader drops; or 0 */
    term_id cosmetic_attribute; /* one that does not bear on what the op means; or 0 */
    const forwarding *forwardings;
    uint32_t forwarding_count;
    bool has_implied_body;
    term_id integer_name;     /* takes the place of `result_names` for a result of integers; or 0 */
    term_id effect_attribute; /* the op is pure unless this one is true; or 0 */
    term_id constant_attribute;  /* holds the value of a constant's result; or 0 */
    part_set implied_attributes; /* custom syntax leaves out what their formulas give */
    const struct invariant *const *invariants; /* checked when a run ends */
    uint32_t invariant_count;
    uint32_t invariants_read;                /* all that they read: see invariant.h */
    const struct meaning_statement *meaning; /* what it computes, for proofs */
    uint32_t meaning_count;
    definition_origin origin;
    struct {
        term_id file; /* 0 unless it is a user's dialect file */
        uint32_t line, column;
    } written;
    bool is_default;   /* it gives way to an earlier definition that can stand for it */
    uint32_t position; /* among the context's definitions */
} op_definition;

static inline bool may_have_definition(const pdlvm_context *context, term_id name) {
    return atomic_load_explicit(&context->may_be_defined[name % COUNT_OF(context->may_be_defined)],
                                memory_order_relaxed);
}

/* NULL for an unknown op. */
static inline const op_definition *definition_of(const pdlvm_context *context, term_id name) {
    return may_have_definition(context, name) ? term_get(context, name)->attachment : NULL;
}

static inline bool op_has_trait(const pdlvm_context *context, term_id name, uint32_t trait) {
    const op_definition *definition = definition_of(context, name);
    return definition && (definition->traits & trait);
}

/* Looks in the properties first, then in the attributes. */
static inline term_id op_attribute(const pdlvm_context *context, const ir_node *op, term_id name) {
    term_id found = op->properties ? attr_dictionary_get(context, op->properties, name) : 0;
    return found ? found : attr_dictionary_get(context, op->attributes, name);
}

static inline part_set part_bit(uint32_t part) {
    return (part_set)1 << part;
}

static inline uint32_t part_range_end(part_range range) {
    return range.first + range.count;
}

/* What an op holds for the attribute when it is given `value`, or 0 for nothing. */
static inline term_id part_held_value(const op_part *attribute, term_id value) {
    if (!value)
        return attribute->default_value;
    return value == attribute->unset_value ? 0 : value;
}

/* "operand", "result" and so on. */
const char *role_noun(part_role role);

/* The name of the attribute that gives the sizes of the role's groups, or 0. */
static inline term_id definition_segments_name(const pdlvm_context *context,
                                               const op_definition *definition, part_role role) {
    if (role == ROLE_OPERAND && (definition->traits & TRAIT_OPERAND_SEGMENTS))
        return context->names.operand_segment_sizes;
    if (role == ROLE_RESULT && (definition->traits & TRAIT_RESULT_SEGMENTS))
        return context->names.result_segment_sizes;
    return 0;
}

/* These give NULL if there is none. */
const op_part *definition_find_part(const op_definition *definition, term_id name);
const op_part *definition_find_attribute(const op_definition *definition, term_id name);

/* Whether the engine relies on the op's definition, so that nothing may replace it. */
bool definition_is_fixed(const pdlvm_context *context, term_id name);

/* Makes the definitions known, all or none. Each replaces any earlier one of its name. */
bool definitions_install(job *job, op_definition *const *definitions, uint32_t count);

/* Divides attributes as an op of that name holds them: the inherent ones, and the defaults of
 * those left out, become properties. Either result is 0 when empty. The names must differ, and
 * `entries` is reordered. */
bool op_divide_attributes(job *job, term_id name, attr_entry *entries, uint32_t count,
                          term_id *properties, term_id *attributes);

static inline bool definition_is_inherent(const op_definition *definition, term_id attribute_name) {
    return definition_find_attribute(definition, attribute_name) != NULL;
}

/* The segment sizes of `count` operands or results, if their groups can share them in only one
 * way. Otherwise, and on failure, 0. */
term_id definition_evident_segments(job *job, const op_definition *definition, part_role role,
                                    uint32_t count);

/* The value of a constant op's result; 0 for any other op. */
term_id op_constant_value(const pdlvm_ir *ir, const ir_node *op);

/* Whether it ends in `.constant` or `.const`. */
bool is_named_as_constant(const char *op_name);

bool definition_infers_results(const op_definition *definition);

/* Whether its rules give way to the result types of an op that a new one replaces. */
bool definition_prefers_replaced_types(const op_definition *definition);

/* Appends the result types of an op about to be built with these operands and attributes. */
bool definition_infer_results(job *job, const op_definition *definition, const pdlvm_ir *ir,
                              id_span operands, term_id properties, term_id attributes,
                              id_vec *types);

/* A part's share of `all` of its role. Empty if the op does not fit its definition. */
id_span definition_group(const pdlvm_context *context, const op_definition *definition,
                         const op_part *part, id_span all, term_id properties);

/* The values, regions or blocks of a part that is no attribute. */
id_span op_group(const pdlvm_ir *ir, const ir_node *op, const op_definition *definition,
                 const op_part *part);

/* The values of one of the definition's groups. The op must fit its definition. */
id_span op_operand_group(const pdlvm_ir *ir, const ir_node *op, uint32_t group);

/* Checks the counts of operands, results, regions and successors, segment sizes and required
 * attributes. A misfit is PDLVM_ERR_INVALID_IR, at the op. */
bool op_fits_definition(job *job, const pdlvm_ir *ir, const ir_node *op,
                        const op_definition *definition);

#endif
