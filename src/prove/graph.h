/* The IR of a path: making it up as a rule asks, and changing it. */
#ifndef PDLVM_PROVE_GRAPH_H
#define PDLVM_PROVE_GRAPH_H

#include "prove/path.h"

static inline item *new_value(path *self, term_id type, item *producer) {
    return new_item(self, (item){ITEM_VALUE, .number.type = type, .producer = producer});
}

/* An op that has no name yet. */
static inline item *new_op(path *self) {
    return new_item(self, (item){.form = ITEM_OP});
}

/* The op of a value that has a meaning, or NULL if the value is an input. */
item *known_producer(item *value);

/* It may be a new op without a name. */
item *producer_of(path *self, item *value);

/* Why an op of that name cannot be reasoned about, or NULL if it can. */
const char *why_no_meaning(path *self, term_id name);

/* Gives a nameless op its name, and chooses its types and attributes. */
outcome name_op(path *self, item *op, term_id name);

/* Counts an op among those of the path. */
outcome add_op(path *self, item *op);

/* The null item if it has none. */
item *find_attribute(path *self, const named_item *attributes, term_id name);
const named_item *with_attribute(path *self, const named_item *attributes, term_id name,
                                 item *value);

/* Also makes up an attribute that the definition does not name. */
item *attribute_of(path *self, item *op, term_id name);

/* The type of a value or an attribute, or the types of a range. */
item *type_of_item(path *self, item *typed);

/* The op as it is now, for the sandbox. Its results need not exist yet. */
op_sample sample_of(path *self, const item *op);

/* In unify.c. Follows one outcome of the test whether two items are the same. */
outcome test_same(path *self, item *one, item *other);

#endif
