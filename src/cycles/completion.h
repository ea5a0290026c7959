/* Decides the shape of each op of a sketch, which leaves only types and attributes unknown. */
#ifndef PDLVM_CYCLES_COMPLETION_H
#define PDLVM_CYCLES_COMPLETION_H

#include "cycles/sketch.h"

/* Gives each op a name, ends its lists, and adds what its definition asks for. Gives false if the
 * sketch is void. */
bool sketch_complete(sketch *self);

#endif
