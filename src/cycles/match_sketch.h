/* Puts what a rule's match asks for in a sketch. */
#ifndef PDLVM_CYCLES_MATCH_SKETCH_H
#define PDLVM_CYCLES_MATCH_SKETCH_H

#include "cycles/sketch.h"

/* A larger match has no sketch. */
enum { MOST_MATCH_NODES = 400 };

/* Gives the cell of the node `wanted`. Of alternatives it takes one, and it leaves out loops and
 * what is negated. */
cell_id sketch_add_match(sketch *self, const rule *rule, node_ref wanted);

#endif
