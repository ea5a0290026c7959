/* Functions on numbers, as rules and meanings both call them. */
#ifndef PDLVM_PROVE_FUNCTIONS_H
#define PDLVM_PROVE_FUNCTIONS_H

#include "prove/path.h"

/* Runs the built-in if the arguments are known, and otherwise gives a formula. Gives false if it
 * can do neither. */
bool apply_function(path *self, calculation *work, const number_function *function,
                    item *const *arguments, symbolic_number *result);

/* The outcome of a test as an i1. A number stays as it is. */
symbolic_number test_as_bit(path *self, symbolic_number outcome);

#endif
