/* Builders: the expressions that give implied bodies. docs/reference/formats.md describes their
 * language. */
#ifndef PDLVM_DIALECTS_BUILDER_H
#define PDLVM_DIALECTS_BUILDER_H

#include "dialects/invariant.h"
#include "ir/implied_body.h"

typedef struct body_builder body_builder;

typedef enum {
    BUILDS_PARAMETER, /* `detail` is its number */
    BUILDS_PART,      /* `detail` is its name; an attribute stands for one of its `choices` */
    BUILDS_TYPE,
    BUILDS_BUILDER,
    BUILDS_CALL, /* of the first of `inner`, with the others */
    BUILDS_OP    /* `detail` is its name */
} body_expression_kind;

enum { MOST_BODY_ATTRIBUTES = 8 };

/* One without a builder ends a list of these. */
typedef struct {
    term_id attribute;
    const body_builder *builder;
} builder_choice;

typedef struct body_expression {
    body_expression_kind kind;
    uint32_t detail;
    term_id attributes;         /* of an op */
    const invariant_node *type; /* an op's is inferred if it has none */
    const body_builder *builder;
    const builder_choice *choices;
    const struct body_expression *inner, *next;
} body_expression;

typedef struct builder_case {
    const body_expression *value;
    const invariant_node *test; /* may be NULL */
    const struct builder_case *next;
} builder_case;

struct body_builder {
    uint32_t parameter_count;
    const builder_case *cases;
};

ir_id compute_implied_body(const implied_body *body, body_sink *sink);

#endif
