/* Chooses a sketch's types and attributes, so that its ops obey their `verify` statements and its
 * built-in constraints hold. It is a backtracking search with conflict-directed backjumping. */
#ifndef PDLVM_CYCLES_SOLVER_H
#define PDLVM_CYCLES_SOLVER_H

#include "cycles/candidates.h"
#include "cycles/lab.h"

/* The sketch must be complete. Its first variant prefers the terms that the unknowns had before. */
bool sketch_solve(sketch *unsolved, lab *lab);

#endif
