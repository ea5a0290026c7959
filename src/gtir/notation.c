#include "gtir/notation.h"

#include "ir/type.h"

#define BINARY(name, level, token) \
    { name, FORM_BINARY, level, token, NULL, GTIR_CALL, 2, true }
#define UNARY(name, token, gives_scalar) \
    { name, FORM_UNARY, LEVEL_UNARY, token, NULL, GTIR_CALL, 1, gives_scalar }
#define BRACKETS(name, token, closer, op) \
    { name, FORM_BRACKETS, LEVEL_POSTFIX, token, closer, op, ANY_ARITY, false }
#define NAMED(name, op, arity) \
    { name, FORM_NAMED, LEVEL_POSTFIX, NULL, NULL, op, arity, false }

const gtir_function gtir_functions[] = {
    BINARY("or_", 2, "∨"),
    BINARY("and_", 3, "∧"),
    BINARY("eq", 4, "=="),
    BINARY("less", 4, "<"),
    BINARY("greater", 4, ">"),
    BINARY("less_equal", 4, "<="),
    BINARY("greater_equal", 4, ">="),
    BINARY("plus", 5, "+"),
    BINARY("minus", 5, "-"),
    BINARY("multiplies", 6, "×"),
    BINARY("divides", 6, "/"),
    UNARY("deref", "·", false),
    UNARY("not_", "¬", true),
    UNARY("lift", "↑", false),
    UNARY("as_fieldop", "⇑", false),
    BRACKETS("make_tuple", "{", "}", GTIR_MAKE),
    BRACKETS("shift", "⟪", "⟫", GTIR_CALL),
    BRACKETS("cartesian_domain", "c⟨", "⟩", GTIR_CALL),
    BRACKETS("unstructured_domain", "u⟨", "⟩", GTIR_CALL),
    NAMED("named_range", GTIR_CALL, 3),
    NAMED("tuple_get", GTIR_GET, 2),
    NAMED("if_", GTIR_IF, 3),
    NAMED("concat_where", GTIR_CONCAT_WHERE, 3),
    NAMED("map_tuple", GTIR_MAPPING, 1),
    NAMED("tree_map_tuple", GTIR_TREE_MAPPING, 1),
    {0},
};

const gtir_function *gtir_function_named(const char *name) {
    for (const gtir_function *row = gtir_functions; row->name; row++)
        if (*row->name == *name && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

const gtir_function *gtir_function_of_op(gtir_op op) {
    for (const gtir_function *row = gtir_functions; row->name; row++)
        if (row->op == op)
            return row;
    return NULL;
}

static term_id dialect_type(job *job, const char *spelling) {
    return type_opaque(job, spelling, strlen(spelling));
}

bool gtir_terms_intern(job *job, gtir_terms *terms) {
    static const char *const op_names[GTIR_OP_COUNT] = {
        [GTIR_PROGRAM] = "gtir.program",  [GTIR_SYMBOL] = "gtir.symbol",
        [GTIR_LITERAL] = "gtir.literal",  [GTIR_LAMBDA] = "lambda.func",
        [GTIR_YIELD] = "lambda.yield",    [GTIR_CALL] = "lambda.call",
        [GTIR_MAKE] = "tuple.make",       [GTIR_GET] = "tuple.get",
        [GTIR_IF] = "tuple.if",           [GTIR_CONCAT_WHERE] = "tuple.concat_where",
        [GTIR_MAPPING] = "tuple.mapping", [GTIR_TREE_MAPPING] = "tuple.tree_mapping",
        [GTIR_MAP] = "tuple.map",         [GTIR_TREE_MAP] = "tuple.tree_map"};
    for (size_t i = 0; i < GTIR_OP_COUNT; i++)
        terms->ops[i] = name_of(job, op_names[i]);
    terms->declarations = name_of(job, "declarations");
    terms->name = name_of(job, "name");
    terms->text = name_of(job, "text");
    terms->value = name_of(job, "value");
    terms->names = name_of(job, "names");
    terms->index = name_of(job, "index");
    terms->callee = name_of(job, "callee");
    terms->inner = name_of(job, "inner");
    terms->any = dialect_type(job, "lambda.any");
    terms->opaque = dialect_type(job, "lambda.opaque");
    terms->function = dialect_type(job, "lambda.function");
    terms->scalar = dialect_type(job, "gtir.scalar");
    return job_ok(job);
}
