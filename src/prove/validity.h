/* Whether a rewrite leaves valid IR: no value is used after it is erased or before it is defined,
 * and each op fits its definition. The IR around the match is taken to be the worst that the match
 * allows. */
#ifndef PDLVM_PROVE_VALIDITY_H
#define PDLVM_PROVE_VALIDITY_H

#include "prove/graph.h"

/* Notes that an op or a value comes before an op on every path. */
void note_dominance(path *self, item *earlier, item *later);

/* Sets `dominates_root` of each matched op and value that surely does. */
void mark_what_dominates_root(path *self);

bool uses_erased_op(item_list values);

/* Where that cannot be told, it leaves a doubt on the path. */
bool leaves_valid_ir(path *self);

#endif
