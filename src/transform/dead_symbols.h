/* Removes the private symbols that no other op leads to, even if they refer to each other. */
#ifndef PDLVM_TRANSFORM_DEAD_SYMBOLS_H
#define PDLVM_TRANSFORM_DEAD_SYMBOLS_H

#include "transform/transform.h"

/* It makes at most one change, and gives false only if the run is to end. */
bool remove_dead_symbols(const transform *work);

#endif
